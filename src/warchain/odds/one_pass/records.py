"""How many deals give a certain sequence of wins, losses and matches.

Here every card is told from every other. A *held* card is one that `--holding` gives to P1, and a
*free* card may go to either player. A *placement* is a set of pairs of cards, each a win or a
match, with no card used twice. The free cards 1 2 2 have four placements of one pair: either 2
beats the 1, and either 2 may be P1's card in a match.

Placements are counted from the lowest rank up, since a card then beats all the unused cards before
it, whichever those are. (These are placements of rooks on a Ferrers board.) The top rank comes
last, so that deals can be sorted by P1's share of it. Losses need no count of their own: a pair
that is neither a win nor a match is a loss.

A polynomial stands for a list of counts, so that whole lists are added and multiplied at once.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import comb, factorial, perm, prod
from typing import NamedTuple

from flint import fmpz, fmpz_mat, fmpz_poly

from warchain.game.setup import Setup


class Kind(NamedTuple):
    """Cards that are equal: a rank, or just one card if suits are ranked."""

    held: int
    free: int


# By the number of pairs and of held cards in them. The coefficient of x^m is for m matches.
Placements = dict[tuple[int, int], fmpz_poly]


def deals_by_record(setup: Setup) -> dict[tuple[int, int, int], fmpz_poly]:
    """For so many wins, losses and matches, the deals in which given pairs have just those results.

    The coefficient of x^n counts those in which P1 has n cards of the top rank.
    """
    flips, by_pairs = min(map(len, setup.start.hands)), _deals_by_placement(setup)
    deals = {}
    for pairs in range(flips + 1):
        for matches in range(pairs + 1):
            orders = factorial(matches) * factorial(pairs - matches)
            deals[pairs - matches, 0, matches] = fmpz_poly(by_pairs[pairs][matches]) * orders
    for losses in range(1, flips + 1):
        for wins in range(flips - losses + 1):
            for matches in range(flips - losses - wins + 1):
                as_win = deals[wins + 1, losses - 1, matches]
                as_match = deals[wins, losses - 1, matches + 1]
                deals[wins, losses, matches] = deals[wins, losses - 1, matches] - as_win - as_match
    return deals


def _deals_by_placement(setup: Setup) -> list[list[list[fmpz]]]:
    """By pairs, matches and P1's top cards: the deals that open with a placement, in set order."""
    variant, held = setup.variant, Counter(setup.held)
    kinds = [Kind(held[card], copies - held[card]) for card, copies in enumerate(variant.copies)]
    first_top = variant.lowest_of_top(1)
    lower, top = kinds[:first_top], kinds[first_top:]
    size1, size2 = map(len, setup.start.hands)
    flips, tops = min(size1, size2), variant.deck.counts[-1]
    upsets = variant.ranks.count(0) if variant.rules.low_beats_high else 0
    below = _with_top_cards(lower, upsets, tops, flips, spare=size1 - len(setup.held))

    # Of the cards in no pair, the held ones lie in P1's hand, and the free top cards are shared out
    # in each way. The rest may lie anywhere.
    held_tops = sum(kind.held for kind in top)
    by_matches, by_tops = defaultdict(list), defaultdict(list)
    for (pairs, used, free1, free2), placements in _whole_deck(top, below, flips).items():
        kept, loose = len(setup.held) - used, tops - held_tops - free1 - free2
        room1, room2 = size1 - pairs - kept, size2 - pairs
        if room1 < 0 or room1 + room2 < loose:
            continue
        orders = perm(size1 - pairs, kept) * factorial(loose) * factorial(room1 + room2 - loose)
        counts = (placements * orders).coeffs()
        by_matches[pairs].append(counts + [0] * (pairs + 1 - len(counts)))
        places = [comb(room1, more) * comb(room2, loose - more) for more in range(loose + 1)]
        by_tops[pairs].append([0] * (held_tops + free1) + places + [0] * free2)
    return [
        (fmpz_mat(by_matches[pairs]).transpose() * fmpz_mat(by_tops[pairs])).tolist()
        if pairs in by_matches
        else [[]] * (pairs + 1)
        for pairs in range(flips + 1)
    ]


def _whole_deck(
    top: Sequence[Kind], below: dict[tuple[int, int], Placements], flips: int
) -> dict[tuple[int, int, int, int], fmpz_poly]:
    """All placements: by pairs, held cards, and free top cards on P1's side and on P2's."""
    found: dict[tuple[int, int, int, int], fmpz_poly] = defaultdict(fmpz_poly)
    options = [product(range(held + 1), range(free + 1), range(free + 1)) for held, free in top]
    for paired in product(*options):
        choices = prod(
            comb(kind.held, held) * comb(kind.free, free1 + free2) * comb(free1 + free2, free1)
            for kind, (held, free1, free2) in zip(top, paired, strict=True)
        )
        if not choices:
            continue
        sides = [Kind(held + free1, free2) for held, free1, free2 in paired]
        held, free1, free2 = map(sum, zip(*paired, strict=True))
        # Some of these top cards meet each other, and the others meet lower cards.
        for (inner, _), among_tops in _placements(sides, flips, spare=0).items():
            ways, others = among_tops * choices, (held + free1 - inner, free2 - inner)
            for (outer, used), placements in below.get(others, {}).items():
                if inner + outer <= flips:
                    found[inner + outer, used + held, free1, free2] += placements * ways
    return found


def _with_top_cards(
    lower: Sequence[Kind], upsets: int, tops: int, flips: int, spare: int
) -> dict[tuple[int, int], Placements]:
    """Placements of the lower cards with each other, and with given top cards of P1 and of P2.

    The keys are the numbers of those top cards. The first `upsets` kinds beat the top rank.
    """
    found: dict[tuple[int, int], Placements] = defaultdict(lambda: defaultdict(fmpz_poly))
    for taken, choices, rest in _removals(lower, upsets):
        free, upset = sum(kind.free for kind in rest), taken.held + taken.free
        if upset > min(tops, flips):
            continue
        for (pairs, used), placements in _placements(rest, flips - upset, spare).items():
            unused = free - (2 * pairs - used)
            for wins in range(min(unused, tops - upset, flips - upset - pairs) + 1):
                key = pairs + upset + wins, used + taken.held
                ways = choices * perm(unused, wins)
                # P1's top cards were counted as beating all lower cards. By inclusion and
                # exclusion, take back the pairs in which one meets a card that beats it.
                for beaten in range(taken.free + 1):
                    orders = (-1) ** beaten * perm(taken.free, beaten) * factorial(upset - beaten)
                    met = wins + beaten, upset - beaten
                    found[met][key] += placements * (ways * orders * comb(wins + beaten, beaten))
    return found


def _removals(kinds: Sequence[Kind], first: int) -> Iterator[tuple[Kind, int, list[Kind]]]:
    """Each way to take cards from the first kinds: how many, the choices of them, and the rest."""
    options = [product(range(held + 1), range(free + 1)) for held, free in kinds[:first]]
    for taken in product(*options):
        rest, choices = list(kinds), 1
        for at, (held, free) in enumerate(taken):
            choices *= comb(kinds[at].held, held) * comb(kinds[at].free, free)
            rest[at] = Kind(kinds[at].held - held, kinds[at].free - free)
        yield Kind(sum(held for held, _ in taken), sum(free for _, free in taken)), choices, rest


def _placements(kinds: Sequence[Kind], flips: int, spare: int) -> Placements:
    """Those of up to `flips` pairs, with at most `spare` free cards on P1's side.

    >>> _placements([Kind(held=0, free=1), Kind(held=0, free=2)], flips=1, spare=1)[1, 0]
    2*x + 2
    """

    @cache
    def partners(cards: int, equal: int, lower: int) -> fmpz_poly:
        """The ways to give each of P1's cards one of so many equal and lower cards."""
        matches = range(min(cards, equal) + 1)
        ways = [comb(cards, n) * perm(equal, n) * perm(lower, cards - n) for n in matches]
        return fmpz_poly(ways)

    found: Placements = {(0, 0): fmpz_poly([1])}
    free_below = 0
    for kind in kinds:
        earlier, found = found, defaultdict(fmpz_poly)
        for (pairs, used), placements in earlier.items():
            unused = free_below - (2 * pairs - used)
            for held in range(min(kind.held, flips - pairs) + 1):
                for free in range(min(kind.free, flips - pairs - held, spare - pairs + used) + 1):
                    if ways := partners(held + free, kind.free - free, unused):
                        choices = comb(kind.held, held) * comb(kind.free, free)
                        found[pairs + held + free, used + held] += placements * (ways * choices)
        free_below += kind.free
    return found
