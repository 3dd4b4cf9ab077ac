"""Best play on a small deck, beside what each fixed habit scores."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

import numpy as np

from warchain import limits
from warchain.engine.encode import decode_state, encode_rules
from warchain.engine.layout import JOINED
from warchain.game.deck import orders
from warchain.game.options import STRATEGIES
from warchain.game.rules import Rules, value_of
from warchain.game.setup import Setup
from warchain.game.state import Hand
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.jobs.compiling.modes import Mode, choose_mode
from warchain.jobs.progress import in_stages, stages
from warchain.markov.absorption import BudgetExceeded
from warchain.markov.bounds import Bounds
from warchain.markov.chain import EXITS
from warchain.markov.decisions import Values, best_values
from warchain.markov.kernels import sweep_best
from warchain.reports.digits import cells, value_text
from warchain.reports.quantity import Quantity, between
from warchain.reports.report import Heading, Prose, Report, Table
from warchain.result import Result, answering, counted, heading
from warchain.strategies.choices import (
    CHOICES,
    ChoiceGame,
    choosing_rules,
    explore_choices,
    with_habit,
)
from warchain.strategies.kernels.choices import list_edges

# For P1, `p1` is the same as `winner`, and `p2` as `loser`.
_HABITS = {
    "pickup": ("high", "low", "winner", "loser", "shuffled", "shuffled-packets"),
    "strategy": STRATEGIES[:-1],
}
_WHEN = {"pickup": "at each pick-up", "strategy": "whenever either hand is too small to play on"}
_SURPRISES = 3
_ORDER_SECONDS = 0.03  # in plain Python, for each order of the deck


@dataclass(frozen=True, kw_only=True)
class Choice:
    """One of the two things that P1 can do at some point of a game.

    Attributes
    ----------
    name : str
        The habit that would do this: "high" or "low", or else "always" or "never".
    position : str
        The position that it leads to, as a deal in which braces enclose cards of unknown order.
    score : Quantity
        P1's score from there with best play.
    """

    name: str
    position: str
    score: Quantity


@dataclass(frozen=True, kw_only=True)
class Surprise:
    """A point of a game at which a habit makes the wrong choice.

    Attributes
    ----------
    usual, best : Choice
        What the habit does, and what best play does. Of the two habits that best play chooses
        between, it is the one that scores more, if that is wrong anywhere.
    """

    usual: Choice
    best: Choice


@dataclass(frozen=True, kw_only=True, repr=False)
class BestPlayResult(Result):
    """The most that P1 can score against a habit, as `reply` finds it with `exact=True`.

    The fields that all results share are listed under `Result`.

    Attributes
    ----------
    method : {"rational", "certified"}
        Whether the score is a fraction, or has proved bounds.
    option : {"pickup", "strategy"}
        The rule option that the habits are values of.
    opponent : str
        P2's habit.
    score : Quantity
        P1's mean score with best play. A win scores 1, and a draw or an endless game 1/2.
    states : int
        How many positions between rounds P1 can tell apart.
    habits : dict of str to Quantity
        What P1 scores by keeping to each habit, best first. Best play has only two choices, so
        a habit that does something else can score more.
    surprises : tuple of Surprise
        A few of the points at which habit costs the most.
    """

    method: str
    option: str
    opponent: str
    score: Quantity
    states: int
    habits: dict[str, Quantity]
    surprises: tuple[Surprise, ...]

    _IN_REPR = ("deck", "opponent", "score")

    def _report(self) -> Report:
        known = "Exact" if self.method == "rational" else "Certified"
        how = f"{known}: best play against {self.opponent}, over {counted(self.states, 'position')}"
        first, second = CHOICES[self.option]
        scores = {"best play": self.score, **self.habits}
        rows = [[name, *cells(score, percent=True)] for name, score in scores.items()]
        return [
            heading(self.question, more=how, varied=self.option),
            Table(["P1", "score", "fraction or proved bounds"], rows, "<><"),
            Prose(
                f"In best play, P1 chooses between {first} and {second} {_WHEN[self.option]}. P1 "
                "knows which cards each hand was dealt, but not their order, and remembers every "
                "card laid. A win scores 1, and a draw or an endless game scores half."
            ),
            *self._outscored(),
            *self._surprises(),
        ]

    def _outscored(self) -> Report:
        name, most = next(iter(self.habits.items()))
        if most.value <= self.score.value + limits.CERTIFIED_WIDTH:
            return []
        choices = " nor ".join(CHOICES[self.option])
        return [Prose(f"Here {name} scores more, since it can do what neither {choices} does.")]

    def _surprises(self) -> Report:
        if not self.surprises:
            return []
        rows = [
            [label, choice.name, choice.position, value_text(choice.score, percent=True)]
            for number, surprise in enumerate(self.surprises, 1)
            for label, choice in ((str(number), surprise.usual), ("", surprise.best))
        ]
        usual, best = self.surprises[0].usual.name, self.surprises[0].best.name
        return [
            Heading("Surprising choices"),
            Table(["", "choice", "leads to", "score from there"], rows, "><<>"),
            Prose(
                f"At each of these points, {usual} is wrong and {best} is right. A position is "
                "P1's cards, a slash and P2's, top card first. Any pile comes after a bar, and "
                "cards in braces are in an order that nobody has seen."
            ),
        ]


def best_play(setup: Setup, option: str) -> BestPlayResult:
    """P2 keeps to its value of the option. Raises `BudgetExceeded` if the game is too large."""
    variant = setup.variant
    if variant.deck.cards > limits.CHAIN_CARDS:
        raise BudgetExceeded(f"it has over {limits.CHAIN_CARDS} cards")
    if orders(variant.copies) > limits.DECISION_ORDERS:
        raise BudgetExceeded(f"its cards have over {limits.DECISION_ORDERS:,} orders")
    mode = choose_mode(_ORDER_SECONDS * orders(variant.copies), list_edges, sweep_best)
    with stages(2) as job:
        job.quicker = "a smaller --deck"
        with job.stage(1):
            game = explore_choices(setup, choosing_rules(variant, option), mode)
            values = best_values(game.process, mode)
        bounds = values.mean(game.starts)
        score = _score(bounds, variant.rules, setup.deals)
        if score.exact is None and bounds.high - bounds.low > limits.CERTIFIED_WIDTH:
            raise BudgetExceeded(f"floats cannot bound its score within {limits.CERTIFIED_WIDTH:g}")
        with job.stage(1):
            names = in_stages(_HABITS[option])
            habits = {name: habit_score(setup, option, name, mode) for name in names}
    return BestPlayResult(
        **answering(setup.question),
        method="certified" if score.exact is None else "rational",
        option=option,
        opponent=value_of(variant.rules, option)[1],
        score=score,
        states=len(game.keys) - EXITS,
        habits=dict(sorted(habits.items(), key=lambda item: item[1], reverse=True)),
        surprises=tuple(_surprises(game, values, variant, option, habits)),
    )


def habit_score(setup: Setup, option: str, habit: str, mode: Mode) -> Quantity:
    """P1's score with the choice taken away."""
    variant = with_habit(setup.variant, option, habit)
    game = explore_choices(setup, encode_rules(variant), mode)
    return _score(best_values(game.process, mode).mean(game.starts), variant.rules, setup.deals)


def _score(bounds: Bounds, rules: Rules, deals: int) -> Quantity:
    """Under fixed rules each deal scores 0, 1/2 or 1, so close bounds leave just one fraction."""
    least, most = math.ceil(2 * deals * bounds.low), math.floor(2 * deals * bounds.high)
    if least == most and not rules.random:
        bounds = Bounds.around(Fraction(least, 2 * deals))
    return between(bounds.low, bounds.high)


def _surprises(
    game: ChoiceGame, values: Values, variant: Variant, option: str, habits: dict[str, Quantity]
) -> Iterator[Surprise]:
    """Those at which the better habit is proved to lose most, and of them the nearest to a deal.

    It may be wrong at no one point, and lose only by never ending. The other habit is then shown.
    """
    names = CHOICES[option]
    pairs = _plain_choices(game)
    for usual in sorted(names, key=habits.__getitem__, reverse=True):
        wrong = names.index(usual)
        costs = values.bounds[pairs[:, 1 - wrong], 0] - values.bounds[pairs[:, wrong], 1]
        if (costs > 0).any():
            break
    costliest = pairs[costs > 0][np.argsort(-costs[costs > 0].round(6), kind="stable")]
    # Several rounds can offer the same choice.
    _, firsts = np.unique(costliest, axis=0, return_index=True)
    for pair in costliest[np.sort(firsts)[:_SURPRISES]].tolist():
        choices = [
            _choice(name, game.keys[state], values.mean({state: 1}), variant)
            for name, state in zip(names, pair, strict=True)
        ]
        yield Surprise(usual=choices[wrong], best=choices[1 - wrong])


def _plain_choices(game: ChoiceGame) -> Array:
    """The two states that a choice leads to, for each that leaves nothing to chance that round."""
    process, keyed = game.process, len(game.keys)
    targets = np.empty_like(process.owners)
    targets[process.actions] = process.targets
    is_plain = (np.bincount(process.actions) == 1) & (targets >= EXITS) & (targets < keyed)
    of_nodes = process.owners >= keyed
    pairs: Array = targets[of_nodes].reshape(-1, 2)[is_plain[of_nodes].reshape(-1, 2).all(axis=1)]
    return pairs


def _choice(name: str, key: Array, bounds: Bounds, variant: Variant) -> Choice:
    state = decode_state(key)
    players = [
        _written(hand, variant) + (f" | {_written(pile, variant)}" if pile else "")
        for hand, pile in zip(*state, strict=True)
    ]
    packets = chain.from_iterable(map(_packets, (*state.hands, *state.piles)))
    deals = math.prod(orders(Counter(packet).values()) for packet in packets)
    return Choice(
        name=name, position=" / ".join(players), score=_score(bounds, variant.rules, deals)
    )


def _written(cards: Hand, variant: Variant) -> str:
    texts = (" ".join(variant.write(packet)) for packet in _packets(cards))
    return " ".join(f"{{{text}}}" if " " in text else text for text in texts)


def _packets(cards: Hand) -> Iterator[list[int]]:
    """The packets in a part of a key. A card whose place is known is a packet by itself."""
    packet = []
    for card in cards:
        packet.append(card & ~JOINED)
        if not card & JOINED:
            yield packet
            packet = []
