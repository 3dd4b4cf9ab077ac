"""One round of War. This is the definition that all other code is tested against.

A *stage* is one comparison with the cards laid for it: first a single card each and then, for as
long as the face-up cards are equal, some cards face down and one face up. A *seat* is 0 for P1 and
1 for P2. A player is *short* when a war asks for more cards than they have.
"""

from collections.abc import Sequence
from typing import NamedTuple

from warchain.game.chance import Randomness
from warchain.game.pickup import Laid, Stage, pick_up
from warchain.game.player import Player
from warchain.game.rules import Rules
from warchain.game.state import Hand, State
from warchain.game.variant import Variant

# The kernels number outcomes by position. The first two are also the seats.
OUTCOMES = ("p1", "p2", "draw", "loop", "undecided")


class Round(NamedTuple):
    stages: list[Stage]
    flips: int
    winner: int | None  # the seat that picked up, or None if nobody did
    won: list[int]
    after: State
    outcome: str | None  # None if the game goes on
    unfinished: bool = False  # whether the game ended in mid-war

    @property
    def war_stages(self) -> int:
        """How many were begun. An unfinished round's last could not be laid."""
        return len(self.stages) - 1 + self.unfinished

    @property
    def winner_name(self) -> str:
        return "none" if self.winner is None else OUTCOMES[self.winner]


def play_round(state: State, variant: Variant, chance: Randomness) -> Round:
    rules = variant.rules
    (hand1, hand2), (pile1, pile2) = state
    players = p1, p2 = Player([*hand1], [*pile1]), Player([*hand2], [*pile2])
    if rules.one_pass:
        return _round_of_one_pass(players, variant, chance)
    if rules.shuffle_hands:  # cards are drawn at random, so the order of a deal must not matter
        p1.hand.sort()
        p2.hand.sort()
    stages: list[Stage] = []
    face_up = [0, 0]
    counts, flips = [1, 1], 0
    while True:
        stage = _lay(p1, counts[0], rules, chance), _lay(p2, counts[1], rules, chance)
        stages.append(stage)
        flips += counts[0]
        for seat, laid in enumerate(stage):
            if laid.up:
                face_up[seat] = laid.up[0]
        if face_up[0] != face_up[1] or rules.on_tie != "war":
            break
        held = [p1.cards, p2.cards]
        if outcome := ends_short(held, rules):
            flips += min(held)
            return Round(stages, flips, None, [], _state(players), outcome, unfinished=True)
        need = rules.face_down + 1
        counts = [min(need, min(held) if rules.short == "shrink" else own) for own in held]
        _apply_strategies(players, need, variant, chance)

    winner, won = _winner(face_up, variant), []
    if winner is not None:
        won = pick_up(stages, winner, rules, chance)
        players[winner].take(won, rules)
    elif rules.on_tie == "return":
        for player, card in zip(players, face_up, strict=True):
            player.take([card], rules)
    if outcome := ends_at_one_card([p1.cards, p2.cards], rules):
        return Round(stages, flips, winner, won, _state(players), outcome)
    if not all(held := [p1.cards, p2.cards]):
        return Round(stages, flips, winner, won, _state(players), _more_cards(held, rules))

    # A state is taken after any refill, so make ready for the next round now.
    _apply_strategies(players, 1, variant, chance)
    for player in players:
        player.refill(rules.discard, chance)
    return Round(stages, flips, winner, won, _state(players), None)


def _round_of_one_pass(players: Sequence[Player], variant: Variant, chance: Randomness) -> Round:
    """A pile holds the cards that its player has won, and never becomes the hand."""
    rules, (p1, p2) = variant.rules, players
    stages: list[Stage] = []
    need, flips = 1, 0
    while True:
        stages.append((_lay(p1, need, rules, chance), _lay(p2, need, rules, chance)))
        flips += need
        face_up = [laid.up[0] for laid in stages[-1]]
        left = min(len(p1.hand), len(p2.hand))
        if face_up[0] != face_up[1] or rules.on_tie != "war":
            break
        need = rules.face_down + 1
        if left < need:
            ending = _more_cards([len(p1.pile), len(p2.pile)], rules)
            return Round(stages, flips + left, None, [], _state(players), ending, unfinished=True)

    winner, won = _winner(face_up, variant), []
    if winner is not None:
        won = pick_up(stages, winner, rules, chance)
        players[winner].take(won, rules)
    outcome = ends_at_one_card([p1.cards, p2.cards], rules)
    if not (outcome or left):
        outcome = _more_cards([len(p1.pile), len(p2.pile)], rules)
    return Round(stages, flips, winner, won, _state(players), outcome)


def _winner(face_up: list[int], variant: Variant) -> int | None:
    if face_up[0] == face_up[1]:
        return {"p1": 0, "p2": 1}.get(variant.rules.on_tie)
    return 0 if variant.beats(*face_up) else 1


def _lay(player: Player, count: int, rules: Rules, chance: Randomness) -> Laid:
    cards: Hand = ()
    for _ in range(count):
        cards += (player.draw(rules, chance),)
    return Laid(cards[:-1], cards[-1:])


def ends_short(held: list[int], rules: Rules) -> str | None:
    """The outcome, if the players hold too few cards for the war to go on."""
    too_few = rules.face_down if needs_full_stage(rules) else 0
    short = held[0] <= too_few, held[1] <= too_few
    if not (all(short) if rules.short == "reuse" else any(short)):
        return None
    if rules.short == "draw" or (all(short) and rules.both_short == "draw"):
        return _draw(rules)
    if all(short) and rules.both_short in ("p1", "p2"):
        return rules.both_short
    return _more_cards(held, rules)


def ends_at_one_card(held: list[int], rules: Rules) -> str | None:
    """The outcome, if `stops-at-one-card` ends the game after a round that leaves these cards."""
    if rules.fault != "stops-at-one-card" or min(held) > 1:
        return None
    return _more_cards(held, rules) if max(held) > 1 else "draw"


def _more_cards(held: list[int], rules: Rules) -> str:
    if held[0] == held[1]:
        return _draw(rules)
    return "p1" if held[0] > held[1] else "p2"


def _draw(rules: Rules) -> str:
    return "p2" if rules.fault == "draw-to-p2" else "draw"


def needs_full_stage(rules: Rules) -> bool:
    """Whether a war ends the game as soon as a player cannot lay all its cards."""
    return rules.short in ("lose", "draw")


def _apply_strategies(
    players: Sequence[Player], need: int, variant: Variant, chance: Randomness
) -> None:
    if variant.rules.strategy[0] != "none" and any(len(player.hand) < need for player in players):
        for player, strategy in zip(players, variant.rules.strategy, strict=True):
            player.apply_strategy(strategy, need, variant, chance)


def _state(players: Sequence[Player]) -> State:
    p1, p2 = players
    return State((tuple(p1.hand), tuple(p2.hand)), (tuple(p1.pile), tuple(p2.pile)))
