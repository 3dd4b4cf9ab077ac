"""The lock theorem and its figures, in words for someone who has not met it."""

from collections.abc import Sequence

from warchain import limits
from warchain.explanations.locks import Lock, picked_up_first
from warchain.game.rules import Rules
from warchain.result import counted
from warchain.support.digits import known_text, value_text
from warchain.support.quantity import Quantity
from warchain.support.report import Prose, Report, Table

_ROWS = 30  # enough for every lock of 60 cards
_DIGITS = 15

_THEOREM = (
    "A lock is a loop in which the players win in turn, with no war. In a lock, half the cards win "
    "every time they are played, and stay with their owners. The others lose every time, and pass "
    "from hand to hand. Each card only ever meets certain others, and together they are called a "
    "group. The sizes of the hands decide how many groups there are. The lock theorem says that "
    "the players win in turn for ever exactly when, in each group, every winning card is higher "
    "than every losing card."
)


def cause(rules: Rules, locks: Sequence[Lock], examined: int) -> str:
    first, second = ("P2", "P1") if picked_up_first(rules) else ("P1", "P2")
    return (
        "The main cause is the order in which won cards are picked up. Whichever player wins a "
        f"round, player {first}'s card goes under the winner's hand first. When {first} wins, that "
        f"is the high card, and when {second} wins, it is the low one. So high cards come to meet "
        "low ones, until the players win in turn for ever and neither runs out. That is called a "
        f"lock. A game that never ends is called a loop; of {counted(examined, 'loop')} that were "
        f"examined closely, locks account for {sum(lock.loops for lock in locks):,}."
    )


def does_not_apply(need: str) -> str:
    return f"The lock theorem does not apply: it needs {need}."


def report(locks: Sequence[Lock], locked: Quantity | None, examined: int) -> Report:
    if not locks:
        return [Prose(_THEOREM), Prose("This deck has too many equal cards for any lock.")]
    text = (
        f"With this deck, that can happen at {counted(len(locks), 'size')} of P1's hand. The "
        "table gives each as it is just before a round that P1 wins. The period is the number of "
        "rounds after which every card is back in its place. A state is one order of the cards in "
        "both hands, and "
    )
    if locks[0].states is None:
        text += f"the locked states are counted only for up to {limits.LOCK_CARDS} cards."
    else:
        text += "the locked states are counted exactly."
        if any((lock.states or 0) >= 10**_DIGITS for lock in locks):
            text += " Long counts are rounded here; --json has every digit."
    commonest = sorted(locks, key=lambda lock: (-lock.loops, -lock.groups))[:_ROWS]
    rows = [_row(lock) for lock in locks if lock in commonest]
    header = ["P1's cards", "P2's cards", "groups", "period", "locked states", "loops seen"]
    parts: Report = [Prose(_THEOREM), Prose(text), Table(header, rows, ">>>>>>")]
    seen = sum(lock.loops for lock in locks)
    if len(locks) > _ROWS:
        loops = counted(seen - sum(lock.loops for lock in commonest), "loop")
        parts.append(f"... and {len(locks) - _ROWS:,} more, with {loops}; --json has them all.")
    if locked:
        share = (
            f"Locks account for {seen:,} of the {counted(examined, 'loop')} examined, which is "
            f"{value_text(locked, percent=True)} (95% interval "
            f"{known_text(locked, percent=True)})."
        )
        parts.append(Prose(share))
    return parts


def _row(lock: Lock) -> list[str]:
    sizes = (f"{size:,}" for size in (*lock.hands, lock.groups, lock.period))
    return [*sizes, _count(lock.states), f"{lock.loops:,}"]


def _count(states: int | None) -> str:
    if states is None:
        return "not counted"
    if states < 10**_DIGITS:
        return f"{states:,}"
    digits, _, power = f"{states:.2e}".partition("e+")
    return f"{digits} x 10^{power}"
