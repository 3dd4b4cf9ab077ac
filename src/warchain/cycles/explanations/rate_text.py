"""Rates of ties, in words and tables. Each says whether it is exact, proved or sampled."""

from collections.abc import Mapping, Sequence

from warchain.cycles.explanations.figures import TieRate, clearly_above, fewest_ties_first
from warchain.reports.digits import cells, known_text, value_text
from warchain.reports.quantity import Quantity
from warchain.reports.report import Prose, Report, Table
from warchain.result import counted

_BOUNDS = {"sampled": "95% interval", "certified": "proved range"}


class Hint(str):
    """A line for the terminal alone. A page leaves it out."""


def percent(quantity: Quantity) -> str:
    """An exact share gets two places, unless that would round it to none or all."""
    if quantity.value in (0, 1):
        return f"{quantity.value:.0%}"
    if quantity.exact is not None and 0.001 < quantity.value < 0.999:
        return f"{quantity:.2%}"
    return value_text(quantity, percent=True)


def how_known(quantity: Quantity, rate: TieRate) -> str:
    """How one of a rate's quantities is known."""
    if not rate.games:
        return _proved_value(quantity) or "exact, over all deals"
    interval = known_text(quantity, percent=True)
    undecided = f", with {rate.undecided:,} undecided" if rate.undecided else ""
    return f"95% interval {interval}, from {counted(rate.games, 'game')}{undecided}"


def _proved_value(quantity: Quantity) -> str | None:
    """Its bounds or its fraction, or None if the fraction is too long to print."""
    known = known_text(quantity, percent=True)
    if quantity.exact is None:
        return f"proved to be {known}"
    return f"exactly {known}" if known == str(quantity.exact) else None


def answer(own: TieRate) -> str:
    loop, draw = percent(own.loop), percent(own.draw)
    if own.loop.value and own.draw.value:
        what = f"{percent(own.tie)} of games have no winner: {loop} never end"
        what += f", and {draw} end in a draw"
    elif own.loop.value:
        what = f"{loop} of games never end"
    elif own.draw.value:
        none = "none was seen to go" if own.games else "none goes"
        what = f"{draw} of games end in a draw, and {none} on for ever"
    else:
        return _no_ties(own)
    if not own.games:
        known = _proved_value(own.tie) or "exact"
        return f"Over all possible deals, {what}. The share is {known}."
    text = f"{'At least' if own.undecided else 'About'} {what}."
    if own.loop.value == 1:
        text = "Every sampled game goes on for ever."
    return f"{text} {_sample(own)}"


def _no_ties(own: TieRate) -> str:
    if not own.games:
        return "Every game has a winner. That is proved for all possible deals."
    text = "No sampled game was seen to tie, that is, to end in a draw or go on for ever."
    return f"{text} {_sample(own)}"


def _sample(own: TieRate) -> str:
    undecided = f", of which {own.undecided:,} were stopped undecided" if own.undecided else ""
    return (
        f"That is from a sample of {counted(own.games or 0, 'random deal')}{undecided}. With 95% "
        f"confidence, the true share with no winner is {known_text(own.tie, percent=True)}."
    )


def ties(
    own: TieRate, counts: Mapping[str, int], max_rounds: int, stalemate: Quantity | None
) -> Report:
    text = (
        "A draw is a game that ends with no winner. A loop is a game that is proved never to "
        "end, and a tie is either. "
    )
    if own.games:
        draws, loops = counts["draw"], counts["loop"]
        text += (
            f"The sample has {counted(draws, 'draw')} and {counted(loops, 'loop')}. Each interval "
            "is the range in which the true rate lies, with 95% confidence."
        )
    else:
        text += "These rates were worked out over every possible deal, and not from the sample."
    if own.undecided:
        text += (
            f" Another {own.undecided:,} games were undecided, which means that they had neither "
            f"ended nor been proved to loop after {max_rounds:,} rounds. The upper bounds allow "
            "for them."
        )
    if stalemate:
        text += (
            " A stalemate is a loop in which both players hold cards of the top rank that nothing "
            f"can capture. Exactly {known_text(stalemate, True)} of all deals are stalemates, "
            f"which is {percent(stalemate)}."
        )
        if own.games:
            text += " The rates use that share, so only the rest is sampled."
    named = {"draw": own.draw, "loop (never ends)": own.loop, "tie (draw or loop)": own.tie}
    rows = [[name, *cells(rate, percent=True)] for name, rate in named.items()]
    return [Prose(text), Table(["", "rate", _BOUNDS.get(own.method, "exactly")], rows, "<><")]


def under_cap(cap: int, late: Quantity, tie: Quantity, counts: Mapping[str, int]) -> Report:
    more = "at least" if counts["undecided"] else "another"
    text = (
        f"A simulator that gives up after {counted(cap, 'round')}, and calls that a tie, would "
        f"report {percent(tie)} for the {counted(sum(counts.values()), 'sampled game')}: {more} "
        f"{percent(late)} of all games end, but only later."
    )
    rows = [
        [f"ends after round {cap:,}", *cells(late, percent=True)],
        ["tie or cut off", *cells(tie, percent=True)],
    ]
    return [Prose(text), Table(["", "rate", "95% interval"], rows, "<><")]


def changes(own: TieRate, rates: Sequence[TieRate]) -> Report:
    lower = [rate for rate in rates if clearly_above(own.tie, rate.tie)]
    higher = [rate for rate in rates if clearly_above(rate.tie, own.tie)]
    text = (
        f"Each row changes one rule. Of {len(rates)} changes, {len(lower)} clearly lower the tie "
        f"rate and {len(higher)} clearly raise it."
    )
    if higher:
        top = max(higher, key=lambda rate: rate.tie.value)
        text += f" It is highest, {at_least(top.tie, top)}, with {top.label}."
    if own.loop.value and (ended := without_loops(rates)):
        text += f" No loop was found with {'; '.join(rate.label for rate in ended)}."
    meanings = Hint("`warchain explain --help-all` says what the flags mean.")
    return [Prose(text), _table("change", fewest_ties_first(rates)), meanings]


def without_loops(rates: Sequence[TieRate]) -> list[TieRate]:
    return [rate for rate in rates if not (rate.loop.value or rate.undecided)]


def decks(own: TieRate, rates: Sequence[TieRate]) -> Report:
    if not rates:
        return []
    text = (
        "These smaller decks were solved under the same rules, and the last row is the "
        "whole deck. A deck is named by its ranks and the cards of each, so the usual one is 13x4."
    )
    return [Prose(text), _table("deck", [*rates, own])]


def _table(what: str, rates: Sequence[TieRate]) -> Table:
    rows = [
        [
            rate.label,
            at_least(rate.tie, rate),
            at_least(rate.loop, rate),
            how_known(rate.tie, rate),
        ]
        for rate in rates
    ]
    return Table([what, "ties", "loops", "how the ties are known"], rows, "<>><")


def at_least(quantity: Quantity, rate: TieRate) -> str:
    """One of a rate's shares, which its undecided games might have raised."""
    if rate.undecided:
        return f"at least {percent(quantity)}" if quantity.value else "none seen"
    return percent(quantity)
