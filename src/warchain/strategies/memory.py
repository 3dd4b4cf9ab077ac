"""A player with perfect memory, on any deck, against a fixed pick-up order.

The player picks up `high` until every card has been laid. The rest of the game then has no chance
in it, so one winning line is enough. A kernel searches for that, but each game is played and
scored on the plain definition.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np

from warchain import limits
from warchain.engine.encode import blank_games, encode_state
from warchain.game.chance import Stream
from warchain.game.round import OUTCOMES, Round, play_round
from warchain.game.rules import has_piles
from warchain.game.setup import Setup
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.jobs.compiling.modes import choose_mode
from warchain.jobs.progress import progress
from warchain.reports import intervals
from warchain.reports.digits import cells
from warchain.reports.quantity import Quantity
from warchain.reports.report import Prose, Report, Table
from warchain.result import Result, answering, counted, heading
from warchain.strategies.choices import CHOICES, choosing_rules, with_habit
from warchain.strategies.entrants import seed_for
from warchain.strategies.kernels.lines import search_lines

_ORDERS = CHOICES["pickup"]
_TRIALS_A_CARD = 40
_SHORTENING = 100  # a shorter win is worth a search, since its plain replay is far slower
_ROUND_SECONDS = 3e-5  # of the search, in plain Python


@dataclass(frozen=True, kw_only=True, repr=False)
class MemoryResult(Result):
    """How a player with perfect memory did as P1, as `reply` finds it with `memory=True`.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    method : str
        Always "sampled".
    opponent : str
        P2's pick-up order.
    games : int
        How many games were played.
    counts : dict of str to int
        The games with each outcome. In a loop, the player found a way to repeat a position for
        ever. An undecided game is one that the player gave up.
    score : Quantity
        The mean score, with a 95% interval. But for sampling error, it is a lower bound on that
        of best play. A win scores 1, a draw or a loop 1/2, and an undecided game 0.
    """

    method: str = "sampled"
    opponent: str
    games: int
    counts: dict[str, int]
    score: Quantity

    _IN_REPR = ("deck", "opponent", "games", "score")

    def _report(self) -> Report:
        names = "won", "lost", "drawn", "endless", "given up (scored as lost)"
        counts = zip(self.counts.values(), names, strict=True)
        endings = ", ".join(f"{count:,} {name}" for count, name in counts if count)
        row = ["perfect memory", *cells(self.score, percent=True)]
        how = f"Sampled: {counted(self.games, 'game')} against {self.opponent}, seed {self.seed}"
        return [
            heading(self.question, more=how, varied="pickup"),
            Table(["P1", "score", "95% interval"], [row], "<><"),
            f"Games: {endings}.",
            Prose(
                "P1 picks up high until every card has been seen, and then searches for choices "
                "between high and low that win. Every win was confirmed by replaying its choices. "
                "The search can miss a win or a tie, so but for sampling error this score is a "
                "lower bound on best play. A win scores 1, and a draw or an endless game half."
            ),
        ]


class Game(NamedTuple):
    outcome: str
    orders: list[str]  # for each round: how P1 would pick up, on winning it


class MemoryPlayer:
    """Plays as P1, under rules with no chance in them. It expects to play so many games."""

    def __init__(self, variant: Variant, games: int) -> None:
        cards = variant.deck.cards
        self._variant = variant
        self._variants = {order: with_habit(variant, "pickup", order) for order in _ORDERS}
        self._rules = choosing_rules(variant, "pickup")
        self._games = blank_games(1)
        self._horizon = cards**2 + 100  # the most rounds in a line: several times a usual game
        self._lines = np.zeros((3, self._horizon), np.uint8)
        self._trials = _TRIALS_A_CARD * cards
        rounds = games * self._trials * cards
        self._mode = choose_mode(_ROUND_SECONDS * rounds, search_lines)

    def play(self, deal: State, seed: int) -> Game:
        rounds = list(self._opening(deal))
        orders = [_ORDERS[0]] * len(rounds)
        opened = rounds[-1]
        if not opened.outcome and len(rounds) < self._horizon:
            wins, line = self._plan(opened.after, seed)
            rounds += self._follow(opened.after, line)
            orders += line
            if wins and rounds[-1].outcome != "p1":
                raise ArithmeticError(f"a winning line fails on replay: {self._variant.deal(deal)}")
        if rounds[-1].outcome:
            return Game(rounds[-1].outcome, orders)
        # From a position that has come back, the same choices would bring it back for ever.
        repeats = len({played.after for played in rounds}) < len(rounds)
        return Game("loop" if repeats else "undecided", orders)

    def _opening(self, deal: State) -> Iterator[Round]:
        """The rounds until every card has been laid, or up to the horizon."""
        rules = self._variant.rules
        won_on_top = rules.fault == "won-on-top" and not has_piles(rules)
        unseen = [len(hand) for hand in deal.hands]
        before = deal
        for played in self._follow(deal, repeat(_ORDERS[0], self._horizon)):
            yield played
            for seat, hand in enumerate(before.hands):
                laid = sum(len(stage[seat].down + stage[seat].up) for stage in played.stages)
                above = len(hand) - unseen[seat] if won_on_top else 0
                unseen[seat] -= min(max(laid - above, 0), unseen[seat])
            if not any(unseen):
                return
            before = played.after

    def _plan(self, known: State, seed: int) -> tuple[bool, list[str]]:
        """The best line that the search finds, and whether it wins."""
        wins, length = self._mode.runner(search_lines)(
            rule_records=self._rules,
            games=self._games,
            key=encode_state(known, self._variant),
            stream=np.uint64(seed),
            trials=self._trials,
            most_rounds=limits.MEMORY_SEARCH_ROUNDS,
            shortening=_SHORTENING,
            lines=self._lines,
        )
        return wins, [_ORDERS[option] for option in self._lines[0, :length].tolist()]

    def _follow(self, state: State, orders: Iterable[str]) -> Iterator[Round]:
        no_chance = Stream(0)
        for order in orders:
            played = play_round(state, self._variants[order], no_chance)
            yield played
            if played.outcome:
                return
            state = played.after


def play_from_memory(setup: Setup, games: int, seed: int) -> MemoryResult:
    player = MemoryPlayer(setup.variant, games)
    counts: Counter[str] = Counter()
    with progress("games", games) as task:
        task.quicker = "fewer --games"
        for number in task.through(range(games)):
            deal = setup.draw_deal(Stream(seed_for(seed, "deal", number)))
            counts[player.play(deal, seed_for(seed, "search", number)).outcome] += 1
    return MemoryResult(
        **answering(setup.question),
        seed=seed,
        opponent=setup.variant.rules.pickup[1],
        games=games,
        counts={outcome: counts[outcome] for outcome in OUTCOMES},
        score=_score(counts["p1"], counts["draw"] + counts["loop"], games),
    )


def _score(wins: int, ties: int, games: int) -> Quantity:
    """The mean of two rates: of wins, and of wins or ties. Their intervals hold both at once."""
    ends = []
    for hits in (wins, wins + ties):
        rate = intervals.rate(hits, games, looks=2)
        assert rate is not None
        ends.append((rate.value, rate.low, rate.high))
    return Quantity(*np.mean(np.array(ends), axis=0).tolist())
