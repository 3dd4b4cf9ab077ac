"""War for more than two players, as a game of steps."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, ClassVar

from warchain import limits
from warchain.errors import LimitError
from warchain.game.cap import Cap
from warchain.game.many_players import Position, capped_outcome, dealt, play_round, typed_position
from warchain.game.question import Question
from warchain.markov.walk import Step
from warchain.odds.base import finished_report, length_report, length_sentences
from warchain.odds.chains.ways import Scripted, TooManyWays, every_order
from warchain.odds.steps.game import StepGame
from warchain.odds.steps.result import LOOP, UNDECIDED, CustomResult
from warchain.reports.report import Details, Prose, Report
from warchain.result import Result, answering, cap_fields, heading, how_ended, outcome_label


@dataclass(frozen=True, kw_only=True, repr=False)
class PlayersResult(Result, CustomResult):
    """What `exact` and `simulate` find for more than two players.

    It has the attributes of `Result` and of `custom.CustomResult`. The keys of its `outcomes` are
    "p1", "p2", "p3" and so on, "draw" and "loop", and "undecided" under a cap or if some were.

    Attributes
    ----------
    cap : int or None
        The rounds after which a game is stopped, if the question said.
    capped_as : str or None
        What a game that is stopped there counts as.
    """

    cap: int | None = None
    capped_as: str | None = None

    _IN_REPR: ClassVar[tuple[str, ...]] = ("deck", "rules", "players", "method", "games", "seed")

    @property
    def unfinished(self) -> int:
        """The games that `max_rounds` left undecided."""
        return self.undecided or 0

    @property
    def which_ended(self) -> str:
        """What follows "games that end" to say which games are meant."""
        undecided = UNDECIDED in self.outcomes and self.outcomes[UNDECIDED].value > 0
        return how_ended(self.cap, self.capped_as, undecided, self.max_rounds)

    def _report(self) -> Report:
        names = list(self.outcomes)
        if self.cap:  # no game loops under a cap, and none is undecided if the cap decides
            impossible = {LOOP}
            if self.capped_as != "undecided" and not self.unfinished:
                impossible.add(UNDECIDED)
            names = [name for name in names if name not in impossible]
        return [
            *finished_report(self, self.cap),
            self._outcomes({name: outcome_label(name) for name in names}),
            Prose(" ".join([*self._unfinished("--max-rounds"), *length_sentences(self)])),
            heading(self.question, more=self._how_known()),
            Details(length_report(self)),
        ]


class WarOfMany(StepGame[PlayersResult]):
    """The game that a question asks about.

    Where every hand comes from a shuffle, nobody knows its order, so its cards may as well be drawn
    at random. With `merged`, positions that differ only in such orders are one state.
    """

    sampler = "`warchain simulate`"
    first_search = 8192  # few games last so long, and a search costs far more than their rounds

    def __init__(self, question: Question, merged: bool) -> None:
        self._question, self.deck, rules = question, question.deck, question.rules
        self.outcomes = (*(f"p{seat + 1}" for seat in range(question.players)), "draw")
        if question.cap and question.capped_as:
            self.cap = Cap(question.cap, question.capped_as)
        never_seen = rules.discard == "shuffled" and question.deal is None
        self._unordered = rules.shuffle_hands or (merged and never_seen)
        self._cards = question.variant.cards
        self._typed = question.deal and typed_position(question.deal, question.variant)

    @property
    def deals(self) -> int:
        return 1 if self._typed else super().deals

    def starts(self) -> Mapping[Position, int]:
        if self._typed:
            return {self._typed: 1}
        players = self._question.players
        return Counter(dealt(cards, players, self._unordered) for cards in every_order(self._cards))

    def ways(self, state: Position) -> Iterator[tuple[Hashable, Fraction, int]]:
        size = 8 * self.deck.cards + 100 * self._question.players
        script: tuple[int, ...] | None = ()
        while script is not None:
            chance = Scripted(script)
            try:
                played = play_round(state, self._question.rules, chance, self._unordered)
            except TooManyWays:
                excess = f"a shuffle has over {limits.BRIEF_WAYS:,} orders, which is the limit"
                raise LimitError(self.refuse_size(excess, state)) from None
            yield played.outcome or played.after, chance.probability, size
            script = chance.next_script()

    def random_game(self, random: Random) -> tuple[Step, Hashable]:
        rules, unordered, chance = self._question.rules, self._unordered, _QuickChance(random)

        def step(position: Position) -> tuple[Hashable, bool]:
            chance.was_used = False
            played = play_round(position, rules, chance, unordered)
            return played.outcome or played.after, chance.was_used

        cards = random.sample(self._cards, len(self._cards))
        return step, self._typed or dealt(cards, self._question.players, unordered)

    def capped(self, state: Position) -> str:
        assert self.cap is not None
        return capped_outcome(state, self.cap.capped_as)

    def result(self, **figures: Any) -> PlayersResult:
        question = self._question
        result = PlayersResult(
            **answering(question), **cap_fields(question), players=question.players, **figures
        )
        return result.at_pace(question.seconds_a_round)


class _QuickChance:
    """Python's own generator, which is several times as quick as a `Stream`."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self.was_used = False  # whether something could have gone another way

    def shuffle(self, cards: list[int]) -> None:
        if cards.count(cards[0]) < len(cards):
            self.was_used = True
            self._random.shuffle(cards)

    def happens(self, chance: Fraction) -> bool:
        self.was_used = True
        return self._random.random() < chance

    def pick(self, cards: list[int]) -> int:
        self.was_used = self.was_used or cards[0] != cards[-1]
        return self._random.randrange(len(cards))
