"""Making the deals that a simulator gets wrong as small as they can be."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, product

from warchain.errors import InputError
from warchain.game.notation import Face
from warchain.game.rules import Rules
from warchain.validation.evidence.counting import Counting
from warchain.validation.evidence.games import Games, Hands
from warchain.validation.judging.replay import Example, Replayed, replay
from warchain.validation.judging.sample import Sampling, TimeUp
from warchain.validation.programs.probes import decided, named

_TRIED_IN_FULL = 5  # every deal of up to so many cards is tried
_BATCH = 150


class Shrinker:
    """`wrong` has the events that were found wrong, so that an example stays of its kind."""

    def __init__(
        self,
        ask: Callable[[Sequence[Hands]], Games],
        rules: Rules,
        counting: Counting,
        sampling: Sampling,
        wrong: int,
    ) -> None:
        self._ask, self._rules, self._counting = ask, rules, counting
        self._sampling, self._wrong = sampling, wrong
        self._of_size = cache(self._every_deal)

    def shrink(self, example: Example, kind: int, alone: bool) -> tuple[Example, bool]:
        """A smaller deal of this kind, and whether all with fewer cards were tried."""
        in_full = not self._rules.suits_ranked and not self._rules.random

        def among(replayed: Replayed | None) -> Example | None:
            return replayed.example(kind, self._wrong, alone) if replayed else None

        # If the program crashes on a smaller deal, report the wrong one that is already known.
        with suppress(InputError, TimeUp):
            for size in range(2, min(example.cards, _TRIED_IN_FULL + 1)):
                if found := among(self._of_size(size)):
                    return found, in_full
            while example.cards > _TRIED_IN_FULL + 1:
                smaller = list(_smaller(example, self._rules))
                batches = (smaller[at : at + _BATCH] for at in range(0, len(smaller), _BATCH))
                if not (found := next(filter(None, map(among, map(self._tried, batches))), None)):
                    return example, False
                example = found
            return example, in_full
        return example, False

    def _every_deal(self, size: int) -> Replayed | None:
        orders = (r for r in product(range(size), repeat=size) if len(set(r)) == max(r) + 1)
        return self._tried(
            [named(r[:split], r[split:], self._rules) for r in orders for split in range(1, size)]
        )

    def _tried(self, deals: Sequence[Hands | None]) -> Replayed | None:
        self._sampling.check_time()
        if not (playable := decided(list(filter(None, deals)), self._rules)):
            return None
        return replay(self._ask(playable), self._rules, self._counting, self._sampling)


def _smaller(example: Example, rules: Rules) -> Iterator[Hands | None]:
    """The deal without a card of each hand, then without any one card, then any two if small."""
    deal = example.games.deal(example.row)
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
