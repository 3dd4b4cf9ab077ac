"""What happened in a round, in words."""

from warchain.game.notation import JOKER, Face
from warchain.game.round import Round
from warchain.game.rules import has_piles
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.result import counted

_RANKS = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace", JOKER: "joker"}
_SUITS = {"C": " of clubs", "D": " of diamonds", "H": " of hearts", "S": " of spades", "": ""}


def card_words(name: str) -> str:
    """A card's name as it is spoken.

    >>> card_words("T"), card_words("QH")
    ('10', 'queen of hearts')
    """
    face = Face.read(name)
    return _RANKS.get(face.rank, face.rank) + _SUITS[face.suit]


def narrate(before: State, played: Round, variant: Variant) -> str:
    up = [
        next(stage[seat].up[0] for stage in reversed(played.stages) if stage[seat].up)
        for seat in (0, 1)
    ]
    words = [card_words(variant.names[card]) for card in up]
    sentences = []
    if ties := played.war_stages:
        first = card_words(variant.names[played.stages[0][0].up[0]])
        again = {1: "", 2: " They tie once more."}.get(ties, f" They tie {ties - 1:,} more times.")
        sentences.append(f"{first.capitalize()} meets {first}: war!{again}")

    lost = _cards(before) - _cards(played.after)
    if played.unfinished:
        return f"{sentences[0]} There are too few cards to finish it."
    if played.winner is None:
        fate = "leave the game" if lost else "go back to their owners"
        sentences.append(f"{words[0].capitalize()} meets {words[1]}, and both {fate}.")
    else:
        winner, loser = (f"P{seat + 1}" for seat in (played.winner, 1 - played.winner))
        why = f"{winner}'s {words[played.winner]} beats {loser}'s {words[1 - played.winner]}"
        if up[0] == up[1]:
            why = f"{words[0].capitalize()} meets {words[1]}. Equal cards go to {winner}"
        taken = counted(len(played.won), "card") if ties else "both cards"
        sentences.append(f"{why}, so {winner} takes {taken}.")
        if lost:
            sentences.append(f"{counted(lost, 'card')} {'is' if lost == 1 else 'are'} lost.")
    for seat in (0, 1) if has_piles(variant.rules) else ():
        returned = played.winner is None and not lost
        added = len(played.won) if played.winner == seat else returned
        if len(played.after.piles[seat]) < len(before.piles[seat]) + added:
            sentences.append(f"P{seat + 1}'s pile comes into play.")
    return " ".join(sentences)


def _cards(state: State) -> int:
    return sum(map(len, state.hands + state.piles))
