"""Making a deal that a simulator gets wrong as small as it can be."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

import numpy as np

from warchain import limits
from warchain.errors import InputError
from warchain.game.notation import Face
from warchain.game.rules import Rules
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.games import Games, Hands, Rows
from warchain.validation.judging.replay import differences
from warchain.validation.programs.probes import decided, named

_TRIED_IN_FULL = 5  # every deal of up to so many cards is tried
_BATCH = 150

Wrong = tuple[Games, Rows]  # one row, and the games that it is from


def smallest_wrong(games: Games, rules: Rules, counting: Counting) -> Wrong | None:
    """Of the games that differ, one with the fewest cards, and then the fewest rounds claimed."""
    for rows in sorted(games, key=lambda rows: rows.cards.shape[1]):
        differs, _ = differences(games, rows, rules, counting, limits.PROBE_ROUNDS)[0]
        if differs.any():
            wrong = rows.part(differs)
            return games, wrong.part(np.argsort(wrong.lengths.sum(axis=1), kind="stable")[:1])
    return None


def shrink(
    wrong: Wrong, ask: Callable[[Sequence[Hands]], Games], rules: Rules, counting: Counting
) -> tuple[Wrong, bool]:
    """A smaller deal, and whether every deal with fewer cards was tried."""

    def tried(deals: Sequence[Hands | None]) -> Wrong | None:
        playable = decided(list(filter(None, deals)), rules)
        return smallest_wrong(ask(playable), rules, counting) if playable else None

    # If the program crashes on a smaller deal, report the wrong one that is already known.
    with suppress(InputError):
        for size in range(2, min(_size(wrong), _TRIED_IN_FULL + 1)):
            if found := tried([named(*hands, rules) for hands in _every_deal(size)]):
                return found, not rules.suits_ranked and not rules.random
        while _size(wrong) > _TRIED_IN_FULL + 1:
            smaller = list(_smaller(wrong, rules))
            batches = (smaller[at : at + _BATCH] for at in range(0, len(smaller), _BATCH))
            if not (found := next(filter(None, map(tried, batches)), None)):
                return wrong, False
            wrong = found
        return wrong, not rules.suits_ranked and not rules.random
    return wrong, False


def _size(wrong: Wrong) -> int:
    return int(wrong[1].cards.shape[1])


def _every_deal(size: int) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    for ranks in product(range(size), repeat=size):
        if len(set(ranks)) == max(ranks) + 1:
            yield from ((ranks[:split], ranks[split:]) for split in range(1, size))


def _smaller(wrong: Wrong, rules: Rules) -> Iterator[Hands | None]:
    """The deal without a card of each hand, then without any one card, then any two if small."""
    deal = wrong[0].deal(wrong[1])
    cards, split = deal.p1 + deal.p2, len(deal.p1)
    pairs = [(at, split + at) for at in range(min(split, len(deal.p2)))]
    others = combinations(range(len(cards)), 2) if len(cards) <= 20 else ()
    for gone in dict.fromkeys([*pairs, *combinations(range(len(cards)), 1), *others]):
        p1, p2 = (
            [cards[at] for at in places if at not in gone]
            for places in (range(split), range(split, len(cards)))
        )
        if p1 and p2 and rules.low_beats_high:  # its lowest and highest ranks must stay so
            ranks = ([Face.read(card).value(False) for card in hand] for hand in (p1, p2))
            yield named(next(ranks), next(ranks), rules)
        elif p1 and p2:
            yield p1, p2
