"""Rules, decks and deals drawn at random, across every option in the table of options."""

from functools import cache

from hypothesis import assume, settings
from hypothesis import strategies as st

from warchain import Deck, Rules
from warchain.game.cap import CAPPED_AS
from warchain.game.options import OPTIONS
from warchain.game.rules import value_of
from warchain.game.setup import set_up

seeds = st.integers(0, 2**64 - 1)


def caps(rounds):
    """A cap of so many rounds or none, as keyword arguments of the public functions."""
    capped = st.fixed_dictionaries({"cap": rounds, "capped_as": st.sampled_from([*CAPPED_AS])})
    return st.sampled_from([capped] * 3 + [st.just({"cap": None, "capped_as": None})]).flatmap(
        lambda chosen: chosen
    )


def examples(thorough):
    """Draw so many under the thorough profile, and fewer in proportion under the quick one."""
    return settings(max_examples=thorough * settings.default.max_examples // 100)


def _one_or_two(values):
    one = st.sampled_from(values)
    return one | st.tuples(one, one)


def weights(ranks):
    """A user's own strategy. The numbers are few, so that hand minus pile often hits the bar."""
    numbers = st.sampled_from([0, 1, 2, -1, "1/2", "-1/3"])
    by_rank = st.lists(numbers, min_size=ranks, max_size=ranks)
    return st.fixed_dictionaries({"weights": by_rank, "threshold": numbers})


# Drawn besides the table's values: extremes, and more of the defaults that leave wars to be tested.
ALSO = {
    "face-down": [1, 0, 8],
    "shuffle-chance": ["0"] * 4 + ["1"],
    "strategy": ["none"] * 8,
    "fault": ["none"] * 5,
    "low-beats-high": [False],
    "suits-ranked": [False] * 6,
    "both-short": ["more-cards"] * 2,
    "on-tie": ["war"] * 11,
    "one-pass": [False] * 8,
    "shuffle-hands": [False] * 5,
}


def _values(name, random):
    values = [*ALSO.get(name, []), *OPTIONS[name].values]
    values = [value for value in values if random or not Rules({name: value}).random]
    if isinstance(value_of(Rules(), name), tuple):
        return _one_or_two(values)
    return st.sampled_from(values)


@cache
def rules(random):
    """Only fixed rules, or any."""
    return st.fixed_dictionaries({name: _values(name, random) for name in OPTIONS}).map(_allowed)


def _allowed(chosen):
    """If one player has a strategy then both must, and it brings its own pile."""
    if chosen["shuffle-hands"]:
        return Rules(chosen, strategy="none", discard="none")
    if "none" in chosen["strategy"]:
        return Rules(chosen, strategy="none")
    return Rules(chosen, discard="none")


@st.composite
def setups(draw, random, cards, dealt=("deck", "holding", "deal")):
    """A setup with from half that many cards up to that many."""
    chosen = draw(rules(random))
    size, most = draw(st.integers(max(2, cards // 2), cards)), draw(st.integers(1, 4))
    counts = []
    while sum(counts) < size:
        counts.append(min(draw(st.sampled_from([most, most, 1, 2])), size - sum(counts)))
    assume(len(counts) >= 3 or not chosen.low_beats_high)
    if chosen.strategy[0] != "none":
        own = weights(len(counts))
        chosen = Rules(chosen, strategy=[draw(st.just(name) | own) for name in chosen.strategy])
    setup = set_up(Deck(counts), chosen)
    how = draw(st.sampled_from(dealt))
    if how == "deck":
        return set_up(Deck(counts), chosen, hand_size=draw(st.none() | st.integers(1, size - 1)))
    names = list(setup.variant.write(setup.variant.cards))
    draw(st.randoms(use_true_random=True)).shuffle(names)
    cut = draw(st.just(size // 2) | st.integers(1, size - 1))
    if how == "holding":
        hand_size = draw(st.none() | st.integers(cut, size - 1))
        return set_up(Deck(counts), chosen, holding=names[:cut], hand_size=hand_size)
    return set_up(None, chosen, deal=f"{' '.join(names[:cut])} / {' '.join(names[cut:])}")


def arguments(setup):
    """The setup as keyword arguments of the public functions."""
    dealt = {"deal": setup.deal} if setup.deal else setup.question.dealing
    return {"deck": setup.variant.deck, "rules": setup.variant.rules, **dealt}
