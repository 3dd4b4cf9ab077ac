"""Rows of loops as text, CSV or JSON Lines. No cell ever needs quoting."""

import json

from warchain.cycles.loop import Loop
from warchain.cycles.search import Search
from warchain.engine.sizes import is_small
from warchain.game.deal import sides
from warchain.result import PERIOD, counted, heading
from warchain.support.digits import size_text

_CYCLE = (
    "A state is both hands as a round starts. A cycle is a run of states that repeats for ever."
)
_DEALS = "The period is the number of rounds in a cycle. Deals are counted by where they lead."


def csv_header(search: Search) -> str:
    counts = ",deals" * search.cycles + ",cycles" * search.by_period
    return "p1_hand,p2_hand,entry,period,cycle" + counts


def csv_row(loop: Loop) -> str:
    row = f"{','.join(sides(loop.deal))},{loop.entry},{loop.period},{loop.cycle}"
    if loop.deals is None:
        return row
    return f"{row},{loop.deals}" + ("" if loop.cycles is None else f",{loop.cycles}")


def json_row(loop: Loop) -> str:
    return json.dumps(loop.to_dict())


def text_header(search: Search) -> str:
    setup = search.setup
    if search.extent():
        how = (
            f"Searched: a sample with seed {search.seed}, and then patterns of wins that can repeat"
        )
    elif search.games:
        how = f"Sampled: {counted(search.games, 'game')}, seed {search.seed}"
    else:
        how = f"Exact: a census of every deal ({size_text(setup.deals)})"
    first, last = ("deals", "a state on it") if search.cycles else ("entry", "deal")
    key = f"{_CYCLE}\n{_DEALS if search.cycles else PERIOD}"
    top = heading(setup.variant.deck, setup.variant.rules, **setup.dealing, more=how)
    if search.by_period:
        return f"{top}\n\n{key}\n\n{'period':>9}  {'deals':>15}  {'cycles':>9}  a state on one"
    return f"{top}\n\n{key}\n\n{first:>9}  {'period':>9}  {'cycle':<17}  {last}"


def text_row(loop: Loop) -> str:
    if loop.cycles is not None:
        return f"{loop.period:>9,}  {loop.deals:>15,}  {loop.cycles:>9,}  {loop.deal}"
    first = loop.entry if loop.deals is None else loop.deals
    return f"{first:>9,}  {loop.period:>9,}  {loop.cycle}  {loop.deal}"


def text_footer(search: Search, rows: int) -> str:
    noun = "period" if search.by_period else "cycle" if search.cycles else "looping deal"
    only = f" with period {search.period:,}" if search.period else ""
    found = counted(rows, noun) + ("" if search.by_period else only)
    if rows == search.limit:
        return f"Stopped at the limit of {found}."
    if extent := search.extent():
        advice = "\nWithout --construct, every deal of this deck is tried, which settles it."
        return (
            f"{found if rows else 'None'} found. {extent}{advice if is_small(search.setup) else ''}"
        )
    if search.games:
        return (
            f"{found} in this sample."
            if rows
            else f"None{only} in this sample; other deals may loop."
        )
    if rows and search.by_period and only:
        return f"Only the loops{only} are counted."
    return (
        f"{found}; there are no others." if rows else f"No deal loops{only}: the census proves it."
    )
