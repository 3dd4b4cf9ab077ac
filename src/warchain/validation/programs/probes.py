"""Probes: deals chosen so that, between them, a simulator has to apply every rule."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, product
from typing import cast

import numpy as np

from warchain import limits
from warchain.engine.recording import RECORDING
from warchain.errors import InputError
from warchain.game.chance import Stream
from warchain.game.deck import Deck, plain_counts
from warchain.game.notation import SUITS
from warchain.game.options import OPTIONS
from warchain.game.round import OUTCOMES
from warchain.game.rules import Rules
from warchain.game.setup import Setup, set_up
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of
from warchain.jobs.arrays import Array
from warchain.validation.evidence.games import Hands
from warchain.validation.judging.following import Deals, decide, first_repeats

_DECKS = ("3x4", "3x2", "5x1", "7x1", "2x4", "5x4", "3x8", "13x4")
_EACH = 60  # deals of a deck
_SEARCHED = 75  # deals, for each card of a deck, in which to look for rare endings
_RAREST = 4  # deals kept for each outcome
_QUICK_ROUNDS = 50_000
_SAFE_CARDS = 14  # with 15, and tied cards going back, a loop can take 100,000 rounds to show
_DEEPEST = 3  # ties in a row, in the deepest war that is built on purpose
# The cards of each rank. With few pairs, a war is seldom followed by another that would blur it.
_MIXED_DECKS = [
    tuple(map(int, counts))
    for group in (
        "1111 11111 1111111 111111111",
        "2 22 211 1121 222 2121 11211 333 12221 2222 444 22222",
        "1111112 121111111 111111111121 1111211111111",
        "1121111211 2111111111112 1212121212121 1131131131112 2222222222221",
    )
    for counts in group.split()
]
_MIXED_EACH = 8  # deals of a deck for each number of cards face down


def card_names(deck: Deck, rules: Rules, spread: bool = True) -> list[str]:
    """A deck's cards, lowest first, as integers.

    Few ranks are spread over 2 to 14, so that a program finds its lowest rank and its ace where it
    expects them, and meets ranks of one digit and of two. Jokers are the next number up.
    """
    counts = plain_counts(deck)
    ranks = list(range(1, len(counts) + 1))
    if deck.stripped:  # its cards keep their values, and the ace is 14 or 1
        below_ace = list(range(15 - len(counts), 14))
        ranks = [1, *below_ace] if rules.ace_low else [*below_ace, 14]
    elif len(counts) == 13 or (spread and len(counts) < 13):
        steps = max(len(counts) - 1, 1)
        ranks = [2 - rules.ace_low + rank * 12 // steps for rank in range(len(counts))]
    ranks += [ranks[-1] + 1] if deck.jokers else []
    return [
        f"{rank}{SUITS[copy] if rules.suits_ranked else ''}"
        for rank, count in zip(ranks, deck.counts, strict=True)
        for copy in range(count)
    ]


def named(p1: Sequence[int], p2: Sequence[int], rules: Rules) -> Hands | None:
    """Hands of ranks as cards, or None if the rules allow no such deck."""
    ranks = [*p1, *p2]
    counts = tuple(count for _, count in sorted(Counter(ranks).items()))
    if not _allows(rules, counts):
        return None
    places = sorted(range(len(ranks)), key=ranks.__getitem__)
    cards = [name for _, name in sorted(zip(places, card_names(Deck(counts), rules), strict=True))]
    return cards[: len(p1)], cards[len(p1) :]


def random_deals(setup: Setup, games: int, rng: random.Random, spread: bool) -> list[Hands]:
    names = card_names(setup.variant.deck, setup.variant.rules, spread)
    half = len(setup.start.hands[0])
    return [(cards[:half], cards[half:]) for cards in (_shuffled(names, rng) for _ in range(games))]


def probes(rules: Rules, deck: Deck | None, rng: random.Random, effort: float = 1) -> list[Hands]:
    """If a deck is given, all are whole deals of it. Under random rules, none depends on chance.

    `effort` scales the search for rare endings.
    """
    deals = wars(rules, deck, rng)
    for setup in [] if rules.random else _setups(rules, deck):
        deals += random_deals(setup, _EACH * (5 if deck else 1) // 2, rng, spread=not deck)
        searched = int(_SEARCHED * effort * min(setup.variant.deck.cards, 52))
        deals += _rare(random_deals(setup, searched, rng, spread=not deck), rules)
    return decided(list(dict.fromkeys((tuple(p1), tuple(p2)) for p1, p2 in deals)), rules)


def wars(rules: Rules, deck: Deck | None, rng: random.Random) -> list[Hands]:
    """Deals that open with a war: of the deck if one is given, and otherwise of many sizes."""
    deals: list[Hands] = []
    for setup in _setups(rules, deck):
        names = card_names(setup.variant.deck, rules, spread=not deck)
        count = _EACH * (5 if deck else 1)
        half = len(setup.start.hands[0])
        deals += (_with_war(names, rules.face_down, rng, half, bool(deck)) for _ in range(count))
    if not deck:
        deals += filter(
            None, (named(*hands, rules) for hands in _short_wars(rules.face_down, _DEEPEST, rng))
        )
    return deals


def is_safe(deal: Hands) -> bool:
    """Whether it is too small to take long, whatever the rules."""
    return len(deal[0]) + len(deal[1]) <= _SAFE_CARDS


def mixed_deals(rules: Rules, rng: random.Random, times: int = 1) -> list[Hands]:
    """Small deals with games of every kind, however many cards a war turns out to take."""
    downs = cast(Sequence[int], OPTIONS["face-down"].values)
    short = (hands for down in [*downs] * times for hands in _short_wars(down, 1, rng))
    deals = [deal for hands in short if (deal := named(*hands, rules))]
    for counts in _MIXED_DECKS:
        if _allows(rules, counts):
            names = card_names(Deck(counts), rules)
            deals += (_with_war(names, down, rng) for down in [*downs] * _MIXED_EACH * times)
    distinct: list[Hands] = list(dict.fromkeys((tuple(p1), tuple(p2)) for p1, p2 in deals))
    return rng.sample(distinct, len(distinct))


def decided(deals: Sequence[Hands], rules: Rules) -> list[Hands]:
    """The deals that a program can be expected to decide, and in just one way."""
    if rules.random:
        return [deal for deal in deals if after_one_round(deal, rules) not in (None, "undecided")]
    endings = play_deals(deals, rules, limits.PROBE_ROUNDS, exact_beyond=limits.PROBE_ROUNDS)
    quick = endings["rounds"] <= limits.PROBE_ROUNDS
    quick &= endings["outcome"] != OUTCOMES.index("undecided")
    return list(compress(deals, quick))


def quickest(deals: Sequence[Hands], rules: Rules) -> list[Hands]:
    """As many as a slow program can play in a few seconds, and the longest games that end."""
    endings = play_deals(deals, rules, limits.PROBE_ROUNDS)
    order = np.argsort(endings["rounds"], kind="stable")
    quick = order[endings["rounds"][order].cumsum() <= _QUICK_ROUNDS]
    longest = order[endings["outcome"][order] < OUTCOMES.index("loop")][-_RAREST:]
    return [deals[at] for at in np.union1d(quick, longest)]


def after_one_round(deal: Hands, rules: Rules) -> str | None:
    """The outcome after one round, or None if that round drew a random number."""
    stream = Stream(0)
    played = next(rounds_of(*_start(deal, _fixed_pickup(rules)), stream))
    return None if stream.events else played.outcome or "undecided"


def as_deals(deals: Sequence[Hands], rules: Rules) -> Deals:
    groups = defaultdict(list)
    for at, (p1, p2) in enumerate(deals):
        groups[tuple(sorted((*p1, *p2)))].append(at)
    numbered = []
    for names, places in groups.items():
        variant = Variant.of_cards(names, rules)
        number = dict(zip(names, variant.read(names), strict=True))
        cards = np.array([[number[card] for hand in deals[at] for card in hand] for at in places])
        numbered.append((variant, cards, np.array([len(deals[at][0]) for at in places])))
    return Deals.of(numbered).part(np.argsort(np.concatenate(list(groups.values()))))


def play_deals(
    deals: Sequence[Hands], rules: Rules, max_rounds: int, exact_beyond: float = np.inf
) -> Array:
    """Rows of `RECORDING`. A loop with more `rounds` than `exact_beyond` gets its first repeat."""
    if not deals:
        return np.zeros(0, RECORDING)
    numbered = as_deals(deals, rules)
    found = decide(numbered, rules, max_rounds)
    loops = (found["outcome"] == OUTCOMES.index("loop")) & (found["rounds"] > exact_beyond)
    found["rounds"][loops] = first_repeats(numbered.part(loops), rules, max_rounds)
    return found


def _setups(rules: Rules, deck: Deck | None) -> list[Setup]:
    decks = [deck] if deck else [d for d in map(Deck, _DECKS) if _allows(rules, d.counts)]
    return [set_up(each, rules) for each in decks]


@lru_cache(maxsize=1024)
def _allows(rules: Rules, counts: tuple[int, ...]) -> bool:
    try:
        Variant.of_deck(Deck(counts), rules)
    except InputError:
        return False
    return True


def _start(deal: Hands, rules: Rules) -> tuple[State, Variant]:
    variant = Variant.of_cards((*deal[0], *deal[1]), rules)
    return State((variant.read(deal[0]), variant.read(deal[1]))), variant


@lru_cache(maxsize=8)
def _fixed_pickup(rules: Rules) -> Rules:
    """The rules with a fixed pick-up, which cannot change how the first round ends."""
    return Rules(rules, pickup="p1", shuffle_chance=0)


def _shuffled(names: list[str], rng: random.Random) -> list[str]:
    return rng.sample(names, len(names))


def _with_war(
    names: list[str], face_down: int, rng: random.Random, half: int = 0, halved: bool = False
) -> Hands:
    """A deal whose first round is a war, as deep as chance and the cards allow.

    P1 gets `half` the cards (by default rounded either way) if `halved`, or else half the time.
    """
    cards = _shuffled(names, rng)
    half = half or (len(cards) + rng.randrange(2)) // 2
    split = half if halved or rng.random() < 0.5 else rng.randrange(1, len(cards))
    ups = range(0, min(split, len(cards) - split), face_down + 1)
    fixed: set[int] = set()
    for up in ups[: rng.choice((1, 2, _DEEPEST, len(ups)))]:
        free = [at for at in range(len(cards)) if at not in fixed]
        counts = Counter(cards[at] for at in free)
        card = next((cards[at] for at in free if counts[cards[at]] > 1), None)
        for place in (up, split + up) if card else ():
            source = next(at for at in free if cards[at] == card and at not in fixed)
            cards[place], cards[source] = cards[source], cards[place]
            fixed.add(place)
    return cards[:split], cards[split:]


def _short_wars(
    face_down: int, deepest: int, rng: random.Random
) -> Iterator[tuple[list[int], list[int]]]:
    """Wars of each depth, after which each player has none, too few or just enough cards."""
    down = min(face_down, 20)
    left = sorted({0, 1, down, down + 1, down + 2})
    for depth, p1_left, p2_left in product(range(deepest), left, left):
        ties = [rng.randrange(5) for _ in range(depth + 1)]
        p1, p2 = (
            [rng.randrange(5) for _ in range(1 + depth * (down + 1) + extra)]
            for extra in (p1_left, p2_left)
        )
        for stage, rank in enumerate(ties):
            p1[stage * (down + 1)] = p2[stage * (down + 1)] = rank
        yield p1, p2


def _rare(deals: list[Hands], rules: Rules) -> Iterator[Hands]:
    """The longest games of each outcome, to test a cap; for loops, the soonest to repeat."""
    first = play_deals(deals[:100], rules, limits.PROBE_ROUNDS)
    deals = deals[: max(int(len(deals) * 3_000 / first["rounds"].mean()), 100)]
    endings = play_deals(deals, rules, limits.PROBE_ROUNDS, exact_beyond=0)
    lengths = np.where(endings["outcome"] == OUTCOMES.index("loop"), -1, 1) * endings["rounds"]
    for outcome in range(OUTCOMES.index("undecided")):
        places = np.flatnonzero(endings["outcome"] == outcome)
        yield from (deals[at] for at in places[np.argsort(lengths[places])[-_RAREST:]])
