"""Playing backward: the states from which one round of fixed rules leads to a given state.

It lists every state that might do so, and keeps those that do when they are played forward.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, product

from warchain import limits
from warchain.errors import LimitError
from warchain.game.chance import Stream
from warchain.game.marked import by_place
from warchain.game.pickup import Laid, pick_up
from warchain.game.round import needs_full_stage, play_round
from warchain.game.rules import Rules, has_piles
from warchain.game.state import Hand, State
from warchain.game.variant import Variant

Holding = tuple[Hand, Hand]  # a hand and a pile
Stages = list[tuple[Laid, Laid]]  # of places on the table, in the order laid


def states_before(state: State, variant: Variant) -> set[State]:
    candidates = {*_won_by(0, state, variant), *_won_by(1, state, variant)}
    if variant.rules.on_tie != "war":
        candidates.update(_won_by_nobody(state, variant))
    rounds = (
        (each, play_round(each, variant, Stream(0))) for each in candidates if all(each.hands)
    )
    return {each for each, played in rounds if not played.outcome and played.after == state}


def _won_by(winner: int, state: State, variant: Variant) -> Iterator[State]:
    """Candidates for the state before a round that this player won."""
    rules = variant.rules
    sorts = rules.pickup[winner] in ("high", "low")
    lost = Counter(variant.cards) - Counter(chain(*state.hands, *state.piles))
    for holdings in _before_refills(state, rules):
        hand, pile = holdings[winner]
        end = pile if has_piles(rules) else hand
        for stages in _ways_to_lay(winner, len(end) + lost.total(), rules):
            order = pick_up(stages, winner, rules, Stream(0))
            if len(order) > len(end):
                continue
            kept, pot = end[: -len(order)], end[-len(order) :]
            if sorts and list(pot) != sorted(pot, reverse=rules.pickup[winner] == "high"):
                continue
            left = list(holdings)
            left[winner] = (hand, kept) if has_piles(rules) else (kept, ())
            for table in _tables(stages, order, pot, lost, sorts):
                yield from _taken_back(left, stages, table, rules)


def _taken_back(
    left: list[Holding], stages: Stages, table: dict[int, int], rules: Rules
) -> Iterator[State]:
    """Each way for the players to have held the cards on the table, as well as those left."""
    ways = []
    for seat, holding in enumerate(left):
        laid = tuple(table[place] for stage in stages for place in chain(*stage[seat]))
        ways.append(_before_laying(holding, laid, rules))
    for (hand1, pile1), (hand2, pile2) in product(*ways):
        yield State((hand1, hand2), (pile1, pile2))


def _won_by_nobody(state: State, variant: Variant) -> Iterator[State]:
    """Before a tie whose cards went back to their owners, or left the game."""
    rules = variant.rules
    for holdings in _before_refills(state, rules):
        # Of a hand and a pile, the pile has the last card if there is one.
        taken_back = [(hand, pile[:-1]) if pile else (hand[:-1], ()) for hand, pile in holdings]
        for card, (p1, p2) in product(range(len(variant.names)), (holdings, taken_back)):
            before = State(((card, *p1[0]), (card, *p2[0])), (p1[1], p2[1]))
            if by_place(before).count(card) <= variant.copies[card]:
                yield before


def _before_refills(state: State, rules: Rules) -> Iterator[tuple[Holding, ...]]:
    """A hand with no pile may be a pile that was just turned over."""
    ways = []
    for hand, pile in zip(state.hands, state.piles, strict=True):
        turned_over = [((), hand[::-1])] if has_piles(rules) and not pile else []
        ways.append([(hand, pile), *turned_over])
    return product(*ways)


def _before_laying(holding: Holding, laid: Hand, rules: Rules) -> Iterator[Holding]:
    hand, pile = holding
    yield laid + hand, pile
    if has_piles(rules) and not pile:  # the hand may have run out in mid-war
        yield from ((laid[:last], (laid[last:] + hand)[::-1]) for last in range(1, len(laid)))


def _ways_to_lay(winner: int, most: int, rules: Rules) -> Iterator[Stages]:
    """Each way to lay at most so many cards. Only the winner can have run short, or it is over."""
    need = rules.face_down + 1

    def after(sizes: list[tuple[int, int]], ran_out: bool) -> Iterator[list[tuple[int, int]]]:
        if sum(map(sum, sizes)) > most:
            return
        yield sizes
        if rules.on_tie != "war":
            return
        if not ran_out:
            yield from after([*sizes, (need, need)], False)
        if needs_full_stage(rules):
            return
        for own in range(min(need, most)):
            if (own and not ran_out) or (not own and rules.short == "reuse"):
                yield from after([*sizes, (own, own if rules.short == "shrink" else need)], True)

    for sizes in after([(1, 1)], False):
        places, stages = count(), []
        for own, other in sizes:
            by_seat = (own, other) if winner == 0 else (other, own)
            laid = ([next(places) for _ in range(size)] for size in by_seat)
            p1, p2 = (Laid(tuple(cards[:-1]), tuple(cards[-1:])) for cards in laid)
            stages.append((p1, p2))
        yield stages


def _tables(
    stages: Stages, order: list[int], pot: Hand, lost: Counter[int], sorts: bool
) -> Iterator[dict[int, int]]:
    """Each way to put the pot, and any cards lost, on the table so that the wars' cards tie."""
    ties, up = [], [0, 0]
    for stage in stages[:-1]:
        up = [laid.up[0] if laid.up else at for laid, at in zip(stage, up, strict=True)]
        ties.append(up)
    known = {} if sorts else dict(zip(order, pot, strict=True))
    places = dict.fromkeys(chain(*ties, (at for stage in stages for at in chain(*chain(*stage)))))
    unknown, unsorted = [at for at in places if at not in known], Counter(pot)
    tries = count()

    def fill(done: int) -> Iterator[dict[int, int]]:
        if next(tries) > limits.BACKWARD_TRIES:
            raise LimitError(
                f"a pot of {len(places)} cards can have been laid in too many ways; "
                f"backward play tries {limits.BACKWARD_TRIES:,}"
            )
        if any(a in known and b in known and known[a] != known[b] for a, b in ties):
            return
        if done == len(unknown):
            yield known
            return
        cards = unsorted if unknown[done] in order else lost
        for card in list(+cards):
            known[unknown[done]] = card
            cards[card] -= 1
            yield from fill(done + 1)
            cards[card] += 1
            del known[unknown[done]]

    if len(places) - len(order) <= lost.total():
        yield from fill(0)
