"""Adding a cap and counts of wars to a batch of games, by way of `replays`."""

import numpy as np

from warchain.engine.deciding import Batch
from warchain.engine.encode import blank_games, encode_rules
from warchain.engine.layout import LOOP, UNDECIDED
from warchain.engine.replays import replay_games
from warchain.game.round import OUTCOMES
from warchain.game.setup import Setup
from warchain.support.arrays import Array

_ROUND_SECONDS = 100e-6  # in plain Python


def replayed(setup: Setup, batch: Batch, max_rounds: int, halt: Array) -> Batch:
    """The batch under the setup's cap, with its wars if the setup counts them.

    Under a cap, loops must have their entries. A game that was undecided after `max_rounds`, short
    of the cap, stays so.
    """
    cap, endings = setup.cap, batch.endings.copy()
    last = cap.rounds if cap else max_rounds
    wanted = (endings["outcome"] < LOOP) & setup.wars
    if cap:
        wanted |= endings["outcome"] == LOOP
        wanted |= (endings["outcome"] == UNDECIDED) & (last <= max_rounds)
    leads = np.zeros(len(endings), np.int64)
    wars = np.zeros((len(endings) if setup.wars else 1, setup.variant.deck.cards + 1), np.int64)
    if len(rows := np.flatnonzero(wanted)):
        laps = np.where(endings["pattern"], endings["pattern"], endings["period"])
        rounds = np.where(laps, endings["entry"] + 2 * laps, endings["rounds"])[rows]
        replay_games.unless_small(python_seconds=_ROUND_SECONDS * rounds.sum(dtype=float))(
            rule_records=encode_rules(setup.variant),
            games=blank_games(1),
            rows=rows,
            starts=batch.deals,
            seeds=batch.seeds,
            last=last,
            endings=endings,
            leads=leads,
            wars=wars,
            halt=halt,
        )
    capped = wanted & (endings["outcome"] == UNDECIDED)
    if cap:
        by_lead = [OUTCOMES.index(cap.outcome(lead, setup.variant.rules)) for lead in (-1, 0, 1)]
        endings["outcome"][capped] = np.take(by_lead, np.sign(leads[capped]) + 1)
    wars[:, 0] = 0  # the rounds that were no wars
    if setup.wars:
        wars[endings["outcome"] >= LOOP] = 0
    return batch._replace(endings=endings, wars=wars if setup.wars else None, capped=capped)
