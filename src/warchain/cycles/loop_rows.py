"""Rows of loops as text, CSV or JSON Lines. No cell ever needs quoting."""

import json

from warchain.cycles.search import Loop, Search
from warchain.engine.sizes import is_small
from warchain.game.deal import sides
from warchain.reports.digits import size_text
from warchain.reports.spreadsheet import count_cell
from warchain.result import PERIOD, counted, heading_text

_CYCLE = (
    "A state is both hands as a round starts. A cycle is a run of states that repeats for ever."
)
_DEALS = "The period is the number of rounds in a cycle. Deals are counted by where they lead."
_MIRROR = "The mirror is the cycle with the players swapped, if that is a cycle too."


def csv_header(search: Search) -> str:
    header = "p1_hand,p2_hand,entry,period,cycle"
    if search.by_period:
        return f"{header},deals,cycles"
    return f"{header},deals,mirror" if search.cycles else header


def csv_row(loop: Loop) -> str:
    row = f"{','.join(sides(loop.deal))},{loop.entry},{count_cell(loop.period)},{loop.cycle}"
    if loop.cycles is not None:
        return f"{row},{loop.deals},{loop.cycles}"
    return row if loop.deals is None else f"{row},{loop.deals},{loop.mirror or ''}"


def json_row(loop: Loop) -> str:
    return json.dumps(loop.to_dict())


def text_header(search: Search, in_full: bool) -> str:
    setup = search.setup
    if search.extent():
        how = (
            f"Searched: a sample with seed {search.seed}, and then patterns of wins that can repeat"
        )
    elif search.games:
        how = f"Sampled: {counted(search.games, 'game')}, seed {search.seed}"
    else:
        how = f"Exact: a census of every deal ({size_text(setup.deals)})"
    top = heading_text(setup.question, more=how, in_full=in_full)
    if search.by_period:
        key = _DEALS
        columns = f"{'period':>9}  {'deals':>15}  {'cycles':>9}  a state on one"
    elif search.cycles:
        key = f"{_DEALS}\n{_MIRROR}"
        columns = f"{'deals':>9}  {'period':>9}  {'cycle':<17}  {'mirror':<17}  a state on it"
    else:
        key = PERIOD
        columns = f"{'entry':>9}  {'period':>9}  {'cycle':<17}  deal"
    return f"{top}\n\n{_CYCLE}\n{key}\n\n{columns}"


def text_row(loop: Loop) -> str:
    if loop.cycles is not None:
        return f"{loop.period:>9,}  {loop.deals:>15,}  {loop.cycles:>9,}  {loop.deal}"
    if loop.deals is not None:
        mirror = loop.mirror or "none"
        return f"{loop.deals:>9,}  {loop.period:>9,}  {loop.cycle}  {mirror:<17}  {loop.deal}"
    return f"{loop.entry:>9,}  {loop.period:>9,}  {loop.cycle}  {loop.deal}"


def text_footer(search: Search, rows: int) -> str:
    only = f" with period {search.period:,}" if search.period else ""
    if search.by_period:
        listed = counted(rows, "period")
    else:
        listed = counted(rows, "cycle" if search.cycles else "looping deal") + only
    if rows == search.limit:
        return f"Stopped at the limit of {listed}."
    if extent := search.extent():
        text = f"{listed if rows else 'None'} found. {extent}"
        if is_small(search.setup):
            text += "\nWithout --construct, every deal of this deck is tried, which settles it."
        return text
    if search.games and rows:
        return f"{listed} in this sample."
    if search.games:
        return f"None{only} in this sample; other deals may loop."
    if not rows:
        return f"No deal loops{only}: the census proves it."
    if search.by_period and only:
        return f"Only the loops{only} are counted."
    return f"{listed}; there are no others."
