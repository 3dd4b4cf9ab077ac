"""Replaying a batch of decided games, to stop them at a cap or to count their wars."""

import numpy as np

from warchain.engine.deciding import Batch
from warchain.engine.encode import blank_games, encode_rules
from warchain.engine.layout import LOOP, UNDECIDED
from warchain.engine.recording import plans_to, record
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import Mode


def replayed(setup: Setup, batch: Batch, max_rounds: int, halt: Array, mode: Mode) -> Batch:
    """The batch under the setup's cap, with its wars if the setup counts them.

    Under a cap, loops must have their entries. A game that was undecided after `max_rounds`, short
    of the cap, stays so.
    """
    cap = setup.cap
    endings = batch.endings.copy()
    last = cap.rounds if cap else max_rounds
    wanted = (endings["outcome"] < LOOP) & setup.wars
    if cap:
        wanted |= endings["outcome"] == LOOP
        wanted |= (endings["outcome"] == UNDECIDED) & (last <= max_rounds)
    rows = np.flatnonzero(wanted)
    wars = np.zeros((len(endings) * setup.wars, setup.variant.deck.cards + 1), np.int64)
    if len(rows):
        plans = plans_to(last, len(rows))
        plans["entry"] = endings["entry"][rows]
        plans["lap"] = np.where(endings["pattern"], endings["pattern"], endings["period"])[rows]
        replayed_wars = np.zeros_like(wars[: len(rows)])
        rules = encode_rules(setup.variant)
        deals, seeds = batch.deals[rows], batch.seeds[rows]
        recordings = record(
            rules, blank_games(1), deals, seeds, plans, halt, wars=replayed_wars, mode=mode
        )
        for name in ("outcome", "rounds", "comparisons", "flips"):
            endings[name][rows] = recordings[name]
        for name in ("entry", "period", "pattern"):
            endings[name][rows] = 0
        if setup.wars:
            wars[rows] = replayed_wars
    capped = wanted & (endings["outcome"] == UNDECIDED)
    if cap and capped.any():
        by_lead = [OUTCOMES.index(cap.outcome(lead, setup.variant.rules)) for lead in (-1, 0, 1)]
        leads = recordings["lead"][capped[rows]]
        endings["outcome"][capped] = np.take(by_lead, np.sign(leads) + 1)
    if setup.wars:
        wars[endings["outcome"] >= LOOP] = 0
    return batch._replace(endings=endings, wars=wars if setup.wars else None, capped=capped)
