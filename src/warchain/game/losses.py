"""The face-down cards that each player loses in a game."""

from collections.abc import Iterable

from warchain.game.round import OUTCOMES, Round


def face_down_lost(rounds: Iterable[Round]) -> tuple[list[int], list[int]]:
    """P1's and P2's. A round that ends the game in mid-war is lost by the game's loser."""
    lost: tuple[list[int], list[int]] = [], []
    for played in rounds:
        if played.outcome != "draw":
            winner = OUTCOMES.index(played.outcome) if played.outcome else played.winner
            loser = 0 if winner else 1
            lost[loser].extend(card for stage in played.stages for card in stage[loser].down)
    return lost
