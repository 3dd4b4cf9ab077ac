"""How the loops come about, in words and tables: locks, other kinds, and winning in turn."""

from collections.abc import Callable, Sequence

from warchain import limits
from warchain.cycles.explanations.figures import (
    LoopKind,
    Pass,
    clearly_above,
    count_loops,
    count_loops_in_turn,
)
from warchain.cycles.explanations.locks import Lock
from warchain.cycles.explanations.rate_text import Hint
from warchain.cycles.explanations.stacking import HIGH_FIRST, LOW_FIRST, Stacking, stacking
from warchain.game.rules import Rules
from warchain.game.variant import Variant
from warchain.reports.digits import cells, known_text, value_text
from warchain.reports.quantity import Quantity
from warchain.reports.report import Prose, Report, Table
from warchain.result import counted

_LOCKS_LISTED = 30  # enough for every lock of 60 cards
_DIGITS = 15

_THEOREM = (
    "A lock is a loop in which the players win in turn, and equal cards never meet. In a lock, "
    "half the cards win every time they are played, and stay with their owners. The others lose "
    "every time, and pass from hand to hand. Each card only ever meets certain others, and "
    "together they are called a group. The sizes of the hands decide how many groups there are. "
    "The lock theorem says that the players win in turn for ever exactly when, in each group, "
    "every winning card is higher than every losing card."
)
_KINDS_LISTED = 10
_FATES = {"looping": "games that loop", "ending": "games that end"}
_READING = (
    "Each figure is the share of a pass's rounds won by whoever lost the round before, among "
    "sampled games that outlast the pass. Tossing a coin would give 50%."
)


def locks_report(
    locks: Sequence[Lock], locked: Quantity | None, examined: int, power: Callable[[int], str]
) -> Report:
    """`power` writes the power of ten of a long count."""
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
    rounded = any((lock.states or 0) >= 10**_DIGITS for lock in locks)
    if rounded:
        text += " Long counts are rounded here."
    commonest = sorted(locks, key=lambda lock: (-lock.loops, -lock.groups))[:_LOCKS_LISTED]
    rows = [_lock_row(lock, power) for lock in locks if lock in commonest]
    header = ["P1's cards", "P2's cards", "groups", "period", "locked states", "loops seen"]
    parts: Report = [Prose(_THEOREM), Prose(text), Table(header, rows, ">>>>>>")]
    seen = sum(lock.loops for lock in locks)
    if len(locks) > _LOCKS_LISTED:
        loops = counted(seen - sum(lock.loops for lock in commonest), "loop")
        parts.append(f"... and {len(locks) - _LOCKS_LISTED:,} more, with {loops}.")
    if rounded or len(locks) > _LOCKS_LISTED:
        parts.append(Hint("--json has every row and every digit."))
    if locked:
        share = (
            f"Locks account for {seen:,} of the {counted(examined, 'loop')} examined, which is "
            f"{value_text(locked, percent=True)} (95% interval "
            f"{known_text(locked, percent=True)})."
        )
        parts.append(Prose(share))
    return parts


def _lock_row(lock: Lock, power: Callable[[int], str]) -> list[str]:
    sizes = (f"{size:,}" for size in (*lock.hands, lock.groups, lock.period))
    return [*sizes, _count(lock.states, power), f"{lock.loops:,}"]


def _count(states: int | None, power: Callable[[int], str]) -> str:
    if states is None:
        return "not counted"
    if states < 10**_DIGITS:
        return f"{states:,}"
    digits, _, exponent = f"{states:.2e}".partition("e+")
    return digits + power(int(exponent))


def kinds_report(kinds: Sequence[LoopKind], rules: Rules, locks: bool, stalemates: bool) -> Report:
    """The loops that are not told of elsewhere, as locks or as stalemates."""
    kinds = [kind for kind in kinds if not (locks and kind.alternating)]
    if not kinds:
        return []
    elsewhere = {"locks": locks, "stalemates": stalemates}
    others = " or ".join(name for name, present in elsewhere.items() if present)
    which = f"that are not {others}" if others else "that were examined"
    text = (
        f"Here are the loops {which}, {count_loops(kinds):,} in all. A loop's "
        "period is the number of rounds after which the cards are in the same order again."
    )
    wars = rules.on_tie == "war" and not rules.suits_ranked
    rows = [[_pattern(kind, wars), f"{kind.period:,}", f"{kind.loops:,}"] for kind in kinds]
    if rest := kinds[_KINDS_LISTED:]:
        loops = count_loops(rest)
        rows[_KINDS_LISTED:] = [["", counted(len(rest), "other kind"), f"{loops:,}"]]
    if rules.random:  # such loops are told apart by their periods alone
        return [Prose(text), Table(["period", "loops"], [row[1:] for row in rows], ">>")]
    text += " Its pattern is the shortest run of rounds whose results keep repeating."
    if not locks:
        in_turn = count_loops_in_turn(kinds)
        many = f"{in_turn:,} of these loops" if in_turn else "none of these loops do"
        no_war = " with no war" if wars else ""
        text += f" In {many} the players win strictly in turn{no_war}."
    return [Prose(text), Table(["pattern", "period", "loops"], rows, "<>>")]


def _pattern(kind: LoopKind, wars: bool) -> str:
    if kind.pattern_rounds is None or kind.wars is None:
        return "too long to look for"
    facts = [counted(kind.pattern_rounds, "round")]
    if kind.alternating:
        facts.append("won in turn")
    if wars:
        facts.append(counted(kind.wars, "war") if kind.wars else "no war")
    return ", ".join(facts)


def alternation_report(variant: Variant, pass_rounds: int, passes: Sequence[Pass]) -> Report:
    if variant.rules.one_pass:
        return []
    orders = stacking(variant.rules, 0), stacking(variant.rules, 1)
    sentences = [
        f"The rounds are counted in passes of {pass_rounds:,}.",
        _orders(variant, orders),
        _meetings(variant, orders, passes),
        _trend(passes),
    ]
    text = Prose(" ".join(filter(None, sentences)))
    return [text, _passes_table(passes), Prose(_READING)] if passes else [text]


def _passes_table(passes: Sequence[Pass]) -> Table:
    header, align = ["pass"], ">"
    rows = [[str(each.number)] for each in passes]
    for fate, games in _FATES.items():
        shares = [getattr(each, fate) for each in passes]
        if any(shares):
            header += [games, "95% interval"]
            align += "><"
            for row, share in zip(rows, shares, strict=True):
                row += cells(share, percent=True)
    return Table(header, rows, align)


def _orders(variant: Variant, orders: tuple[Stacking, Stacking]) -> str:
    p1, p2 = orders
    text = f"Both players play a won pair back {p1}."
    if p1 != p2:
        text = f"P1 plays a won pair back {p1}, and P2 {p2}."
    if variant.rules.shuffle_chance and not (p1.may_be_random or p2.may_be_random):
        text += f" A share of {variant.rules.shuffle_chance} of pick-ups is shuffled instead."
    return text


def _meetings(variant: Variant, orders: tuple[Stacking, Stacking], passes: Sequence[Pass]) -> str:
    """Which cards those orders bring together, if won pairs are seen to be played again."""
    if len(passes) < 2 or not set(orders) <= {HIGH_FIRST, LOW_FIRST}:
        return ""
    odd = variant.deck.cards % 2 == 1
    step = "the two players' pairs line up"
    if odd:
        step = "the two players' pairs are one card out of line, as an odd deck leaves them"
    if variant.rules.shuffle_chance:
        step += " and pairs are left unshuffled"
    if (orders[0] == orders[1]) != odd:
        return f"While {step}, like meets like on the next pass."
    first, second = (each.looping or each.ending for each in passes[:2])
    rises = first and second and clearly_above(second, first)
    effect = ", so the players tend to win in turn" if rises else ""
    return f"While {step}, high cards meet low ones on the next pass{effect}."


def _trend(passes: Sequence[Pass]) -> str:
    sentences = []
    for fate, games in _FATES.items():
        shares = [(each.number, share) for each in passes if (share := getattr(each, fate))]
        if len(shares) < 2:
            continue
        start, first = shares[0]
        number, peak = max(shares[1:], key=lambda numbered: _least(numbered[1]))
        before, after = _roughly(first), _roughly(peak)
        trend = f"never clearly rises above its {before} in pass {start}"
        if first.high is None or peak.low is None:  # with no interval, say only what was seen
            trend = f"was seen in {before} of rounds in pass {start}"
            trend += f", and in {after} in pass {number}"
        elif clearly_above(peak, first):
            trend = f"rises from {before} of rounds in pass {start} to {after} in pass {number}"
        sentences.append(f"In {games}, winning in turn {trend}.")
    return " ".join(sentences) or "Too few games last two passes to show a trend."


def _roughly(share: Quantity) -> str:
    return "over 99.9%" if 0.999 < share.value < 1 else f"{share.value:.1%}"


def _least(share: Quantity) -> float:
    return share.value if share.low is None else share.low
