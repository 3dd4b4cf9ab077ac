"""Rules and states, put into the kernels' form."""

import numpy as np

from warchain import limits
from warchain.game import options
from warchain.game.chance import WORD, Stream
from warchain.game.pack import Pack
from warchain.game.pickup import Laid, pick_up
from warchain.game.player import card_worth
from warchain.game.rules import has_piles
from warchain.game.state import State
from warchain.kernels import records
from warchain.kernels.records import KEY, KEY_HEAD, LANES, SHUFFLED, Array
from warchain.kernels.windows import list_windows


def encode_rules(pack: Pack) -> Array:
    """The rules as an array of one record."""
    rules = pack.rules
    array = np.zeros(1, records.RULES)
    record = array[0]
    pickup = ("shuffled", "shuffled") if rules.shuffle_chance == 1 else rules.pickup
    record["face_down"] = min(rules.face_down, limits.CARDS)
    record["pickup"] = [options.PICKUPS.index(order) for order in pickup]
    record["layout"] = options.LAYOUTS.index(rules.layout)
    record["newest_first"] = rules.newest_first
    if 0 < rules.shuffle_chance < 1:
        record["tosses"] = True
        record["toss_below"] = int(rules.shuffle_chance * WORD)
    record["short"] = options.SHORTS.index(rules.short)
    record["discard"] = options.DISCARDS.index(rules.discard)
    record["fault"] = options.FAULTS.index(rules.fault)
    record["first_proof"] = 2 * limits.COUNT if rules.random else limits.FIRST_PROOF
    record["piles"] = has_piles(rules)
    record["low_end"] = pack.ranks.count(0) if rules.low_beats_high else 0
    record["high_start"] = pack.lowest_of_top(1) if rules.low_beats_high else records.SPAN
    for seat, strategy in enumerate(rules.strategy):
        record["strategy"][seat] = options.STRATEGIES.index(strategy)
        if strategy.startswith(("strong-", "weak-")):
            record["worth"][seat, : len(pack.ranks)] = card_worth(strategy.partition("-")[2], pack)
    if not record["tosses"] and max(record["pickup"]) < SHUFFLED and len(pack.names) <= 256:
        list_windows(array, _full_rounds(pack))
    return array


def _full_rounds(pack: Pack) -> Array:
    """By winner and depth of war: the lanes of the cards won, in order, then -1.

    They are found by handing the plain pick-up lane numbers in place of cards.
    """
    need = pack.rules.face_down + 1
    rounds = np.full((2, LANES, 2 * LANES + 1), -1)
    for winner in (0, 1):
        order = pack.rules.pickup[winner]
        if order in ("high", "low"):  # a war's order would depend on the cards
            first = winner if order == "high" else 1 - winner
            rounds[winner, 0, :2] = first * LANES, (1 - first) * LANES
            continue
        stages = []
        for depth, up in enumerate(range(0, LANES, need)):
            down = range(max(up - need + 1, 0), up)
            p1, p2 = (Laid(tuple(at + lane for lane in down), (at + up,)) for at in (0, LANES))
            stages.append((p1, p2))
            won = pick_up(stages, winner, pack.rules, Stream(0))
            rounds[winner, depth, : len(won)] = won
    return rounds


def blank_keys(count: int, pack: Pack) -> Array:
    return np.empty((count, KEY_HEAD + pack.deck.cards), KEY)


def encode_state(state: State, pack: Pack) -> Array:
    key = state.key()
    return np.array(key + (0,) * (KEY_HEAD + pack.deck.cards - len(key)), KEY)


def decode_state(key: Array) -> State:
    return State.from_key(key.tolist())


def blank_games() -> Array:
    """Room for a game, a state to compare it with, its start and a marked copy."""
    return np.zeros(4, records.GAME)
