"""The games that a lesson lets its reader step through.

A *tiny* game is small enough to follow card by card, and goes as the full-size games do.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations
from typing import NamedTuple

from warchain.cycles.explanations.cards import card_words, listed, order_of_ranks
from warchain.cycles.explanations.deal_result import are_in_turn
from warchain.cycles.explanations.endings import cards_held, outcome_text, why_it_ended
from warchain.cycles.explanations.figures import Cause
from warchain.cycles.explanations.rules_result import RulesExplanation, setup_of
from warchain.engine.playing.play import play, play_game
from warchain.engine.playing.result import PlayResult
from warchain.engine.stalemate import is_stalemate
from warchain.errors import InputError
from warchain.game.chance import Stream
from warchain.game.changes import changes_by_flag
from warchain.game.round import Round
from warchain.game.rules import Rules
from warchain.game.setup import Setup, set_up
from warchain.game.whole_game import Ending, play_out, rounds_of

# Smallest first. Their suits are for rules that rank them.
_DECKS = (
    "KS 3H 4C QD",
    "KS 3H 4C KD",
    "KS 3H 3C KD",
    "KS 3H 7D 4C QD",
    "KS 3H 7D 3C KD",
    "KS 3H KC KD KH",
    "KS 3H 9S 7D 4C QD",
    "KS 3H 7S 7D 3C KD",
    "KS 3H KC 3D 3C KD",
    "KS 3H KC KH 4C KD",
)
_ROUNDS = 16
_SEED = 1
_RANDOM_GAME_ROUNDS = 100_000
_TITLES = {"loop": "A tiny game that never ends", "draw": "A tiny draw", "end": "A tiny game"}


class Example(NamedTuple):
    title: str
    text: str
    game: PlayResult


class Trial(NamedTuple):
    """A tiny deal, and how its first rounds go."""

    setup: Setup
    ending: Ending

    @property
    def rounds(self) -> list[Round]:
        length = self.ending.rounds or (self.ending.entry or 0) + (self.ending.period or 0)
        return list(islice(rounds_of(self.setup.start, self.setup.variant, Stream(_SEED)), length))


def example(result: RulesExplanation, explains: str, cause: Cause | None) -> Example | None:
    """A tiny game that shows the cause of a "loop", "draw" or "end"; or else a full-size one."""
    if tiny := _tiny_example(result, explains, cause):
        return tiny
    if explains != "end":
        return None
    game = _random_game(result)
    text = f"Here is a deal of all {game.deck.cards} cards. {outcome_text(game)}"
    return Example("One game, step by step", text, game)


def full_size_loop(loop: PlayResult) -> Example:
    opening = "This deal leads to the commonest kind of loop among those examined."
    return Example(
        f"A loop with all {loop.deck.cards} cards", f"{opening} {outcome_text(loop)}", loop
    )


def _tiny_example(result: RulesExplanation, explains: str, cause: Cause | None) -> Example | None:
    rules, cards = result.rules, result.deck.cards
    if explains == "end" and cause:
        change = changes_by_flag(setup_of(result))[cause.change]
        if game := tiny_game(rules, cards, partial(would_loop, change.rules)):
            return _introduced(game, explains, f"The same deal never ends if {change.clause}")
    shows = _what_to_show(explains, cause)
    game = tiny_game(rules, cards, shows)
    if game is None:
        return None
    if explains == "draw":
        remark = why_it_ended(_trial(str(game.deal), rules).rounds[-1], rules)
    elif shows is shows_stalemate and game.period:
        remark = "Both players hold the top rank, so neither can run out."
    else:
        remark = _roles(game)
    return _introduced(game, explains, remark)


def _what_to_show(explains: str, cause: Cause | None) -> Callable[[Trial], bool]:
    by_cause = {
        "stalemate": shows_stalemate,
        "opposite-orders": loops_in_turn,
        "one-short": leaves_one_short,
    }
    if cause and cause.name in by_cause:
        return by_cause[cause.name]
    return {"loop": loops, "draw": is_drawn, "end": is_won}[explains]


def _introduced(game: PlayResult, explains: str, remark: str) -> Example:
    sentences = [f"Here are the same rules with {game.deck.cards} cards."]
    if game.rules.low_beats_high or game.rules.on_tie == "return":  # these speak of the extremes
        sentences.append(order_of_ranks(set_up(None, game.rules, game.deal).variant))
    sentences.append(outcome_text(game))
    if remark:
        sentences.append(remark)
    return Example(f"{_TITLES[explains]}, step by step", " ".join(sentences), game)


def _random_game(result: RulesExplanation) -> PlayResult:
    return play_game(result.question, min(result.max_rounds, _RANDOM_GAME_ROUNDS), result.seed)


def _roles(game: PlayResult) -> str:
    """What to watch for in a loop in which some cards always win."""
    if game.entry is None:
        return ""
    winning, losing = set(), set()
    for played in list(game.trace())[game.entry :]:
        if len(played.stages) > 1 or played.winner not in ("p1", "p2"):
            return ""
        (p1_card,), (p2_card,) = played.stages[0]
        winning.add(p1_card if played.winner == "p1" else p2_card)
        losing.add(p2_card if played.winner == "p1" else p1_card)
    if winning & losing:
        return ""
    names = set_up(None, game.rules, game.deal).variant.names
    high = listed([f"the {card_words(card)}" for card in reversed(names) if card in winning])
    return (
        f"Watch {high}. In the loop such cards win every time, and those that they beat only pass "
        "from hand to hand."
    )


def tiny_game(rules: Rules, cards: int, shows: Callable[[Trial], bool]) -> PlayResult | None:
    """A game that shows what is wanted, from the smallest deck that has one, or None.

    An odd deck loops in other ways than an even one, so the deck is odd if `cards` is.

    >>> tiny_game(Rules(), 52, loops_in_turn)
    PlayResult(outcome='loop', entry=2, period=4)
    """
    for deck in map(str.split, _DECKS):
        if len(deck) % 2 == cards % 2:
            with suppress(InputError):  # some rules do not suit some decks
                if fitting := list(filter(shows, _trials(deck, rules))):
                    deal = max(fitting, key=_interest).setup.deal
                    return play(deal, rules, max_rounds=_ROUNDS, rng=_SEED)
    return None


def _trials(deck: list[str], rules: Rules) -> Iterator[Trial]:
    names = deck if rules.suits_ranked else [name[0] for name in deck]
    half = (len(deck) + 1) // 2
    for order in dict.fromkeys(permutations(names)):
        yield _trial(f"{' '.join(order[:half])} / {' '.join(order[half:])}", rules)


def _trial(deal: str, rules: Rules) -> Trial:
    setup = set_up(None, rules, deal)
    return Trial(setup, play_out(setup.start, setup.variant, _SEED, _ROUNDS))


def _interest(trial: Trial) -> int:
    """How much it has to show: a way in, or a few rounds."""
    return min(trial.ending.entry or 0, 2) + min(trial.ending.rounds or 0, 6)


def is_won(trial: Trial) -> bool:
    return trial.ending.outcome in ("p1", "p2")


def is_drawn(trial: Trial) -> bool:
    return trial.ending.outcome == "draw"


def loops(trial: Trial) -> bool:
    return trial.ending.outcome == "loop" and not is_stalemate(trial.setup)


def loops_in_turn(trial: Trial) -> bool:
    if not loops(trial):
        return False
    cycle = trial.rounds[trial.ending.entry :]
    in_turn = are_in_turn([played.winner_name for played in cycle])
    return in_turn and not any(played.war_stages for played in cycle)


def shows_stalemate(trial: Trial) -> bool:
    """It has a round in which the top rank wins, and one in which it meets itself."""
    top = trial.setup.variant.lowest_of_top(1)
    if not is_stalemate(trial.setup):
        return False
    tops = {sum(laid.up == (top,) for laid in played.stages[0]) for played in trial.rounds}
    return tops >= {1, 2}


def leaves_one_short(trial: Trial) -> bool:
    """It is drawn although one player has more cards."""
    if not is_drawn(trial):
        return False
    p1, p2 = cards_held(trial.rounds[-1].after)
    return p1 != p2


def would_loop(other_rules: Rules, trial: Trial) -> bool:
    """It is won, but under the other rules the same deal loops."""
    return is_won(trial) and _trial(str(trial.setup.deal), other_rules).ending.outcome == "loop"
