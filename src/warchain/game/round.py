"""One round of War: one pick-up, its wars included."""

from typing import NamedTuple

from warchain.game.chance import Chance
from warchain.game.pickup import Laid, Stage, pick_up
from warchain.game.player import Player
from warchain.game.rules import Rules, has_piles
from warchain.game.state import State
from warchain.game.variant import Variant

# The kernels number outcomes by position. The first two are also the seats.
OUTCOMES = ("p1", "p2", "draw", "loop", "undecided")


class Round(NamedTuple):
    stages: list[Stage]  # one comparison each
    flips: int
    winner: int | None  # None if the game ended in mid-war
    won: list[int]
    after: State
    outcome: str | None  # None if the game goes on


def play_round(state: State, variant: Variant, chance: Chance) -> Round:
    rules = variant.rules
    players = [Player(list(hand), list(pile)) for hand, pile in zip(*state, strict=True)]
    stages: list[Stage] = []
    face_up = [0, 0]
    counts, flips = [1, 1], 0
    while True:
        p1, p2 = (_lay(players[seat], counts[seat], rules, chance) for seat in (0, 1))
        stages.append((p1, p2))
        flips += counts[0]
        for seat, laid in enumerate((p1, p2)):
            if laid.up:
                face_up[seat] = laid.up[0]
        if face_up[0] != face_up[1]:
            break
        held = [player.cards for player in players]
        if outcome := ends_short(held, rules):
            return Round(stages, flips + min(held), None, [], _state(players), outcome)
        need = rules.face_down + 1
        counts = [min(need, min(held) if rules.short == "shrink" else own) for own in held]
        _apply_strategies(players, need, variant, chance)

    winner = 0 if variant.beats(*face_up) else 1
    won = pick_up(stages, winner, rules, chance)
    (players[winner].pile if has_piles(rules) else players[winner].hand).extend(won)
    if not players[1 - winner].cards:
        return Round(stages, flips, winner, won, _state(players), OUTCOMES[winner])

    # A state is taken after any refill, so make ready for the next round now.
    _apply_strategies(players, 1, variant, chance)
    for player in players:
        player.refill(rules.discard, chance)
    return Round(stages, flips, winner, won, _state(players), None)


def _lay(player: Player, count: int, rules: Rules, chance: Chance) -> Laid:
    cards = tuple(player.draw(rules.discard, chance) for _ in range(count))
    return Laid(down=cards[:-1], up=cards[-1:])


def ends_short(held: list[int], rules: Rules) -> str | None:
    """The outcome, if the players hold too few cards for the war to go on."""
    if needs_full_stage(rules):
        goes_on = min(held) > rules.face_down
    else:
        goes_on = any(held) if rules.short == "reuse" else all(held)
    if goes_on:
        return None
    if rules.short == "draw" or held[0] == held[1]:
        return "p2" if rules.fault == "draw-to-p2" else "draw"
    return "p1" if held[0] > held[1] else "p2"


def needs_full_stage(rules: Rules) -> bool:
    """Whether a war ends the game as soon as a player cannot lay all its cards."""
    return rules.short in ("lose", "draw")


def _apply_strategies(players: list[Player], need: int, variant: Variant, chance: Chance) -> None:
    if variant.rules.strategy[0] != "none" and any(len(player.hand) < need for player in players):
        for player, strategy in zip(players, variant.rules.strategy, strict=True):
            player.apply_strategy(strategy, need, variant, chance)


def _state(players: list[Player]) -> State:
    p1, p2 = players
    return State((tuple(p1.hand), tuple(p2.hand)), (tuple(p1.pile), tuple(p2.pile)))
