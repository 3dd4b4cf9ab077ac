"""One round of War for any number of players. With two, it is the game that `round.py` defines.

A *seat* is 0 for P1, 1 for P2 and so on. A player with no cards is out. Only those who tie for the
highest card go to war, and one who cannot play a stage leaves the war and forfeits their cards.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from warchain.game.chance import Randomness
from warchain.game.deal import Deal
from warchain.game.rules import Rules
from warchain.game.seating import cut
from warchain.game.state import Hand
from warchain.game.variant import Variant


class Position(NamedTuple):
    """Every hand and pile between two rounds. An empty hand has been refilled, if it can be."""

    hands: tuple[Hand, ...]
    piles: tuple[Hand, ...]


class Stage(NamedTuple):
    """The cards laid for one comparison, by seat."""

    down: dict[int, Hand]
    up: dict[int, int]


class Round(NamedTuple):
    stages: list[Stage]
    winner: int | None  # None if the pot left the game
    won: list[int]
    after: Position
    outcome: str | None  # None if the game goes on


def play_round(position: Position, rules: Rules, chance: Randomness, unordered: bool) -> Round:
    """If hands are `unordered`, they are kept sorted, and each card is drawn at random."""
    table = _Table(position, chance, unordered)
    up = {seat: table.draw(seat) for seat, hand in enumerate(position.hands) if hand}
    stages = [Stage({}, up)]
    at_war = _highest(up)
    while len(at_war) > 1:
        stage, at_war = _war_stage(table, at_war, rules)
        stages.append(stage)

    winner, won = None, []
    if at_war:
        winner = at_war[0]
        won = _stacked(stages, winner, "p1" if unordered else rules.pickup[0], chance)
        table.take(winner, won, on_pile=rules.discard != "none")
    still_in = [seat for seat, hand in enumerate(table.hands) if hand or table.refill(seat)]
    outcome = None if len(still_in) > 1 else _outcome(still_in)
    return Round(stages, winner, won, Position(tuple(table.hands), tuple(table.piles)), outcome)


def rounds_among(position: Position, rules: Rules, chance: Randomness) -> Iterator[Round]:
    """Every round of the game, without end if it loops."""
    while True:
        played = play_round(position, rules, chance, rules.shuffle_hands)
        yield played
        if played.outcome:
            return
        position = played.after


def dealt(cards: Sequence[int], players: int, unordered: bool) -> Position:
    hands = cut(cards, players)
    return Position(_sorted(hands) if unordered else hands, ((),) * players)


def typed_position(deal: Deal, variant: Variant) -> Position:
    hands, piles = tuple(map(variant.read, deal.hands)), tuple(map(variant.read, deal.piles))
    return Position(_sorted(hands) if variant.rules.shuffle_hands else hands, piles)


def capped_outcome(position: Position, capped_as: str) -> str:
    """Of a game that a cap stops here. A shared lead draws."""
    if capped_as != "leader":
        return capped_as
    held = {seat: len(hand + position.piles[seat]) for seat, hand in enumerate(position.hands)}
    return _outcome(_highest(held))


class _Table:
    """The players' cards during a round."""

    def __init__(self, position: Position, chance: Randomness, unordered: bool) -> None:
        self.hands, self.piles = list(position.hands), list(position.piles)
        self._chance, self._unordered = chance, unordered

    def held(self, seat: int) -> int:
        return len(self.hands[seat]) + len(self.piles[seat])

    def draw(self, seat: int) -> int:
        hand = self.hands[seat] or self.refill(seat)
        if not self._unordered:
            self.hands[seat] = hand[1:]
            return hand[0]
        place = self._chance.pick(list(hand))
        self.hands[seat] = hand[:place] + hand[place + 1 :]
        return hand[place]

    def refill(self, seat: int) -> Hand:
        """Turn the pile into the hand, which is empty."""
        if self.piles[seat]:
            cards = list(self.piles[seat])
            if not self._unordered:
                self._chance.shuffle(cards)
            self.hands[seat], self.piles[seat] = tuple(cards), ()
        return self.hands[seat]

    def forfeit(self, seat: int) -> Hand:
        cards = self.hands[seat] + self.piles[seat]
        self.hands[seat] = self.piles[seat] = ()
        return cards

    def take(self, seat: int, won: list[int], on_pile: bool) -> None:
        stacks = self.piles if on_pile else self.hands
        cards = stacks[seat] + tuple(won)
        stacks[seat] = tuple(sorted(cards)) if self._unordered else cards


def _war_stage(table: _Table, at_war: list[int], rules: Rules) -> tuple[Stage, list[int]]:
    """The next stage, and who is still in the war after it."""
    held = {seat: table.held(seat) for seat in at_war}
    too_few = rules.face_down if rules.short == "lose" else 0
    staying = [seat for seat in at_war if held[seat] > too_few]
    if not staying and len(richest := _highest(held)) == 1:
        staying = richest
    stage = Stage({seat: table.forfeit(seat) for seat in at_war if seat not in staying}, {})
    if len(staying) < 2:
        return stage, staying
    for seat in staying:
        *down, up = (table.draw(seat) for _ in range(min(rules.face_down + 1, held[seat])))
        stage.down[seat], stage.up[seat] = tuple(down), up
    return stage, _highest(stage.up)


def _stacked(stages: list[Stage], winner: int, pickup: str, chance: Randomness) -> list[int]:
    """The pot, in the order in which it will be played."""
    first = winner if pickup == "winner" else 0
    pot = []
    for down, up in stages:
        if down:
            seats = _round_the_table(down, first)
            for turn in range(max(map(len, down.values()))):
                pot += [down[seat][turn] for seat in seats if turn < len(down[seat])]
        pot += [up[seat] for seat in _round_the_table(up, first)] if first else up.values()
    if pickup == "shuffled":
        chance.shuffle(pot)
    elif pickup in ("high", "low"):
        pot.sort(reverse=pickup == "high")
    return pot


def _sorted(hands: Iterable[Hand]) -> tuple[Hand, ...]:
    return tuple(tuple(sorted(hand)) for hand in hands)


def _round_the_table(seats: Iterable[int], first: int) -> list[int]:
    return sorted(seats, key=lambda seat: (seat < first, seat))


def _highest(numbers: dict[int, int]) -> list[int]:
    """The seats that tie for the highest number."""
    top = max(numbers.values())
    return [seat for seat, number in numbers.items() if number == top]


def _outcome(seats: list[int]) -> str:
    return f"p{seats[0] + 1}" if len(seats) == 1 else "draw"
