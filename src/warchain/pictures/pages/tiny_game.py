"""A game that is small enough to follow card by card, and goes as the full-size games do."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from warchain.errors import InputError
from warchain.game.rules import Rules
from warchain.game.setup import set_up
from warchain.game.whole_game import play_out
from warchain.playing.play import play
from warchain.playing.result import PlayResult

# Smallest first. Their suits are for rules that rank them.
_DECKS = (
    "KS 3H 4C QD",
    "KS 3H 3C KD",
    "KS 3H 7D 4C QD",
    "KS 3H 7D 3C KD",
    "KS 3H 9S 7D 4C QD",
    "KS 3H 7S 7D 3C KD",
    "KS 3H KC 3D 3C KD",
)
_ROUNDS = 16
_SEED = 1


def tiny_game(rules: Rules, cards: int, outcome: str) -> PlayResult | None:
    """A game with this outcome, from the smallest deck that has one, or None.

    An odd deck loops in other ways than an even one, so the deck is odd if `cards` is.

    >>> tiny_game(Rules(), 52, "loop")
    PlayResult(outcome='loop', entry=2, period=4)
    """
    for deck in map(str.split, _DECKS):
        if len(deck) % 2 == cards % 2:
            with suppress(InputError):  # some rules do not suit some decks
                if found := list(_deals(deck, rules, outcome)):
                    return play(max(found, key=lambda each: each[0])[1], rules, rng=_SEED)
    return None


def _deals(deck: list[str], rules: Rules, outcome: str) -> Iterator[tuple[int, str]]:
    """Each deal with this outcome, after how much it has to show: a way in, or a few rounds."""
    names = deck if rules.suits_ranked else [name[0] for name in deck]
    half = (len(deck) + 1) // 2
    for order in dict.fromkeys(permutations(names)):
        deal = f"{' '.join(order[:half])} / {' '.join(order[half:])}"
        setup = set_up(None, rules, deal)
        ending = play_out(setup.start, setup.variant, _SEED, _ROUNDS)
        if ending.outcome == outcome:
            yield min(ending.entry or 0, 2) + min(ending.rounds or 0, 6), deal
