"""How a game turns out, in words: who ran short, and which rule then decided it.

A page quotes that rule (`why_it_ended`), and a terminal names its flags (`last_round_text`).
"""

from collections.abc import Iterator

from warchain.engine import stalemate
from warchain.engine.playing.result import PlayResult, is_bare_stalemate, traced_rounds
from warchain.game.changes import rule_sentences
from warchain.game.options import OPTIONS
from warchain.game.round import Round, ends_at_one_card, ends_short, needs_full_stage
from warchain.game.rules import Rules, value_of
from warchain.game.setup import set_up
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.result import counted

VERDICTS = {
    "p1": "P1 wins the game",
    "p2": "P2 wins the game",
    "draw": "The game is a draw",
    "undecided": "The game is undecided",
}
_RESULTS = {"p1": "a win for P1", "p2": "a win for P2", "draw": "a draw"}


def outcome_text(game: PlayResult) -> str:
    if game.period:
        start = (
            f"After {counted(game.entry, 'round')} the game enters" if game.entry else "The game is"
        )
        every = f"{game.period:,} rounds" if game.period > 1 else "round"
        suits = "" if game.rules.suits_ranked else ", suits aside"
        return f"{start} a loop: every {every}, the cards return to the same order{suits}."
    if is_bare_stalemate(game):
        reason = stalemate.reason(set_up(None, game.rules, game.deal))
        return f"This game can never end, because {reason} Both players hold them."
    text = f"{VERDICTS[game.outcome]} after {counted(game.rounds or 0, 'round')}."
    if game.capped:
        return f"{text} The game was still going, and the cap stopped it."
    if game.outcome == "undecided":
        return f"{text} It had not ended by then, and no loop had been found."
    return text


def cards_held(state: State) -> list[int]:
    return [len(hand + pile) for hand, pile in zip(state.hands, state.piles, strict=True)]


def deciding_cards(played: Round) -> list[int]:
    """The last card that each player turned up."""
    return [
        next(stage[seat].up[0] for stage in reversed(played.stages) if stage[seat].up)
        for seat in (0, 1)
    ]


def why_it_ended(last: Round, rules: Rules) -> str:
    """For a round that ends the game."""
    facts, options = _facts_and_options(last, rules)
    sentences = rule_sentences(rules)
    return f"{facts} The rule is: “{' '.join(sentences[option] for option in options)}”"


def _facts_and_options(last: Round, rules: Rules) -> tuple[str, list[str]]:
    """Who ran short, and the options whose sentences say what that means."""
    held = cards_held(last.after)
    # The sentence under "one-pass" says how a game ends, with that option or without it.
    option = "one-pass"
    if _stops_at_one_card(last, rules):
        return _left(held, most=1), [option]
    if rules.one_pass:
        hands = [len(hand) for hand in last.after.hands]
        p1_won, p2_won = map(len, last.after.piles)
        facts = _too_few(hands, rules.face_down + 1) if last.unfinished else _left(hands, most=0)
        facts += f" P1 has won {counted(p1_won, 'card')}, and P2 has won {p2_won}."
        level = p1_won == p2_won
    elif last.unfinished:
        need = rules.face_down + 1 if needs_full_stage(rules) else 1
        facts = _too_few(held, need)
        option = "both-short" if max(held) < need and rules.short != "draw" else "short"
        level = ends_short(held, Rules(rules, fault="none")) == "draw"
    else:
        facts = _left(held, most=0)
        level = not any(held)
    rescored = level and last.outcome != "draw"
    return facts, [option, "fault"] if rescored else [option]


def _stops_at_one_card(last: Round, rules: Rules) -> bool:
    return not last.unfinished and ends_at_one_card(cards_held(last.after), rules) is not None


def _left(held: list[int], most: int) -> str:
    return f"{_holding(held, most)} left."


def _too_few(held: list[int], need: int) -> str:
    more = counted(need, "more card")
    return f"The war needs {more} from each player, but {_holding(held, need - 1)}."


def _holding(held: list[int], most: int) -> str:
    """What each player has, of those who have no more than `most` cards."""
    return " and ".join(
        f"P{seat + 1} has {'only ' + counted(count, 'card') if count else 'no cards'}"
        for seat, count in enumerate(held)
        if count <= most
    )


def last_round_text(last: Round, variant: Variant, game: PlayResult) -> str:
    """How play stopped, whether or not the game was over."""
    rules = variant.rules
    p1, p2 = cards_held(last.after)
    if _stops_at_one_card(last, rules) and 1 in (p1, p2):
        return (
            f"The last round left {counted(p1, 'card')} to P1 and {p2} to P2. "
            f"Under --fault {rules.fault} that is {_RESULTS[game.outcome]}."
        )
    if rules.one_pass and last.outcome:
        if last.unfinished:
            return "The last round was a war that could not be finished, so nobody won its cards."
        return "The game ended when a hand had no card left to play."
    if is_bare_stalemate(game):
        rounds = counted(traced_rounds(game), "round")
        return f"The figures below are of its first {rounds}, which left P1 {p1} and P2 {p2} cards."
    if game.outcome == "loop":
        return "Nothing random happens in those rounds, so they repeat for ever."
    if last.outcome:
        return _last_meeting(last, last.outcome, variant)
    if rules.one_pass:
        return "Play stopped before the pass was over."
    return f"When play stopped, P1 had {counted(p1, 'card')} and P2 had {p2}."


def _last_meeting(last: Round, outcome: str, variant: Variant) -> str:
    rules = variant.rules
    up = variant.write(deciding_cards(last))
    if last.winner is not None and up[0] != up[1]:
        winner, loser = last.winner, 1 - last.winner
        where = " in a war" if len(last.stages) > 1 else ""
        return (
            f"In the last round P{winner + 1}'s {up[winner]} beat P{loser + 1}'s {up[loser]}"
            f"{where}, and P{loser + 1} had no card left."
        )
    held = cards_held(last.after)
    tie = f"In the last round two {up[0]}s tied"
    left = f"{counted(held[0], 'card')} left to P1 and {held[1]} to P2"
    if not last.unfinished:
        return f"{tie}. Under {rules.flags} that is {_RESULTS[outcome]}, with {left}."
    why = "The war cannot go on"
    if needs_full_stage(rules):
        why = f"A full war stage takes {rules.face_down + 1}"
    flags = " ".join(_deciding_flags(held, outcome, rules))
    return f"{tie}, with {left}. {why}, and under {flags} that is {_RESULTS[outcome]}."


def _deciding_flags(held: list[int], outcome: str, rules: Rules) -> Iterator[str]:
    """The rule on running short, and each other without which the outcome would be another."""
    yield f"--short {rules.short}"
    for name, option in OPTIONS.items():
        otherwise = ends_short(held, Rules(rules, **{name: option.default}))
        if name != "short" and otherwise not in (outcome, None):
            yield f"--{name} {value_of(rules, name)}"
