"""Which of a rule set's options bear on its odds."""

from collections.abc import Mapping
from typing import Any

from warchain.game.options import IDLE_IN_ONE_PASS, PICKING_UP

_WAR_ORDER = ("layout", "newest-first", "deciders-first")
_FAULTS_OF_ANY_ROUND = ("won-on-top", "stops-at-one-card")  # these need no war


def options_in_effect(options: Mapping[str, Any]) -> dict[str, Any]:
    """Checked values by name, less the options that have no effect beside the others.

    Of values that play alike here, one stands for all.
    """
    values = _simplest(dict(options))
    idle = _idle(values)
    return {name: value for name, value in values.items() if name not in idle}


def _simplest(values: dict[str, Any]) -> dict[str, Any]:
    face_down = values["face-down"]
    if values["shuffle-chance"] == 1:
        values["pickup"] = ("shuffled", "shuffled")
    if values["one-pass"] and values["on-tie"] == "return":
        values["on-tie"] = "discard"
    layout = values["layout"]
    if (layout == "packets" and face_down <= 1) or (layout == "blocks" and face_down == 0):
        values["layout"] = "pairs"
    if face_down == 0 and values["short"] in ("last-card", "shrink"):
        values["short"] = "lose"
    if face_down == 0 and values["fault"] == "face-down-lost":
        values["fault"] = "none"
    piles = values["one-pass"] or values["discard"] != "none" or values["strategy"][0] != "none"
    if (piles or values["shuffle-hands"]) and values["fault"] == "won-on-top":
        values["fault"] = "none"
    if values["both-short"] == "more-cards" and (face_down == 0 or values["short"] != "lose"):
        values["both-short"] = "draw"  # neither player has a card
    return values


def _idle(values: Mapping[str, Any]) -> set[str]:
    idle = set(IDLE_IN_ONE_PASS if values["one-pass"] else ())
    pickups, strategies = set(values["pickup"]), set(values["strategy"])
    if values["suits-ranked"]:
        idle.add("on-tie")
    if values["suits-ranked"] or values["on-tie"] != "war":  # there are no wars
        idle |= {"face-down", "short", "both-short", *_WAR_ORDER}
        may_draw = values["one-pass"] or ("on-tie" not in idle and values["on-tie"] == "discard")
        changes_draws = may_draw and values["fault"] == "draw-to-p2"
        if not (changes_draws or values["fault"] in _FAULTS_OF_ANY_ROUND):
            idle.add("fault")
    if values["short"] == "draw":
        idle.add("both-short")
    if values["fault"] == "war-cards-lost":  # a card that fights again may be one of the two left
        idle |= {"layout", "newest-first"} if values["short"] == "reuse" else {*_WAR_ORDER}
    if not pickups & {"p1", "p2", "winner", "loser"}:
        idle |= {"layout", "deciders-first"} if "shuffled-packets" in pickups else {*_WAR_ORDER}
    if pickups == {"shuffled"}:
        idle.add("shuffle-chance")
    if values["discard"] == "shuffled" or strategies <= {"when-out", "always"}:
        idle |= {"pickup", "shuffle-chance", *_WAR_ORDER}  # won cards are shuffled before use
    if values["shuffle-hands"]:
        idle |= {*PICKING_UP}
    if strategies != {"none"}:
        idle.add("discard")
    return idle
