"""What happened in a round, in words. A round does not record its shuffles, so a `Step` does."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from warchain.cycles.explanations.cards import card_words, faces_of
from warchain.cycles.explanations.endings import cards_held, deciding_cards
from warchain.game.chance import Randomness
from warchain.game.round import Round
from warchain.game.rules import Rules, has_piles, without_idle_options
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.game.whole_game import rounds_of
from warchain.result import counted

_PILES = {
    "shuffled": "is shuffled, and becomes their hand",
    "reversed": "becomes their hand, last card first",
}


class Step(NamedTuple):
    """A round, with where it began and what was left to chance in it."""

    before: State
    played: Round
    shuffled: list[set[int]]  # the faces in each shuffle
    tossed: bool  # whether `--shuffle-chance` came up

    @property
    def cards_lost(self) -> int:
        return sum(cards_held(self.before)) - sum(cards_held(self.played.after))

    def shuffled_hand(self, seat: int) -> bool:
        """Whether this player's cards were shuffled by themselves, in a war or after the round."""
        owned = set(faces_of(self.before.hands[seat] + self.before.piles[seat]))
        hand = set(faces_of(self.played.after.hands[seat]))
        return any(faces <= owned or faces == hand for faces in self.shuffled)


class _Noting:
    def __init__(self, chance: Randomness) -> None:
        self._chance = chance
        self.shuffled: list[set[int]] = []
        self.tossed = False

    def shuffle(self, cards: list[int]) -> None:
        self._chance.shuffle(cards)
        if len(cards) > 1:
            self.shuffled.append(set(faces_of(cards)))

    def happens(self, chance: Fraction) -> bool:
        self.tossed = self._chance.happens(chance)
        return self.tossed

    def pick(self, cards: list[int]) -> int:
        return self._chance.pick(cards)


def steps_of(state: State, variant: Variant, chance: Randomness) -> Iterator[Step]:
    noting = _Noting(chance)
    for played in rounds_of(state, variant, noting):
        yield Step(state, played, noting.shuffled, noting.tossed)
        state = played.after
        noting.shuffled, noting.tossed = [], False


def narrate(step: Step, variant: Variant) -> str:
    sentences = [*_war(step, variant)]
    if not step.played.unfinished:
        sentences += _result(step, variant)
    if has_piles(variant.rules):
        sentences += _piles(step, variant.rules)
    return " ".join(sentences)


def _war(step: Step, variant: Variant) -> Iterator[str]:
    played = step.played
    if ties := played.war_stages:
        first = card_words(variant.names[played.stages[0][0].up[0]])
        again = {1: "", 2: " They tie once more."}.get(ties, f" They tie {ties - 1:,} more times.")
        yield f"{first.capitalize()} meets {first}: war!{again}"
    for seat in (0, 1):
        if not played.stages[-1][seat].up:
            yield f"P{seat + 1} has no card left, so their last face-up card fights again."


def _result(step: Step, variant: Variant) -> Iterator[str]:
    played, rules = step.played, without_idle_options(variant.rules)
    up = deciding_cards(played)
    words = [card_words(variant.names[card]) for card in up]
    meeting = f"{words[0].capitalize()} meets {words[1]}"
    lost = step.cards_lost
    if played.winner is None:
        fate = "leave the game" if lost else "go back to their owners"
        yield f"{meeting}, and both {fate}."
        return
    winner, loser = (f"P{seat + 1}" for seat in (played.winner, 1 - played.winner))
    why = f"{winner}'s {words[played.winner]} beats {loser}'s {words[1 - played.winner]}"
    if up[0] == up[1]:
        why = f"{meeting}. Equal cards go to {winner}"
    taken = counted(len(played.won), "card") if played.war_stages else "both cards"
    yield f"{why}, so {winner} takes {taken}."
    if not rules.one_pass and (step.tossed or rules.pickup[played.winner].startswith("shuffled")):
        in_groups = rules.pickup[played.winner] == "shuffled-packets" and not step.tossed
        yield (
            "They are shuffled in groups."
            if in_groups and played.war_stages
            else "They are shuffled."
        )
    if rules.fault == "won-on-top" and not has_piles(rules):
        yield "They go on top of the hand."
    if lost:
        yield f"{counted(lost, 'card')} {'is' if lost == 1 else 'are'} lost."


def _piles(step: Step, rules: Rules) -> Iterator[str]:
    played = step.played
    returned = played.winner is None and not step.cards_lost
    for seat in (0, 1):
        name = f"P{seat + 1}"
        added = len(played.won) if played.winner == seat else returned
        merged = len(played.after.piles[seat]) < len(step.before.piles[seat]) + added
        shuffled = rules.strategy[seat] not in ("none", "never") and step.shuffled_hand(seat)
        if merged and shuffled:
            yield f"{name}'s pile and hand are shuffled together."
        elif shuffled:
            yield f"{name}'s hand is shuffled."
        elif merged:
            yield f"{name}'s pile {_PILES.get(rules.discard, 'goes under their hand')}."
