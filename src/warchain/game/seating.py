"""How many play, how the deck is cut for them, and the options that more than two can have."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from warchain import limits
from warchain.errors import InputError
from warchain.game.options import OPTIONS, flag_text
from warchain.game.state import Hand
from warchain.parsing import quote, read_count

OWN_GAME = "write your own game with warchain.custom (see docs/python.md)"

_ANY_VALUE = ("face-down", "shuffle-hands", "deck", "deal", "players", "cap", "seconds-a-round")
_VALUES = {
    "pickup": ("p1", "winner", "high", "low", "shuffled"),
    "short": ("lose", "last-card"),
    "discard": ("none", "shuffled"),
    "capped-as": ("undecided", "draw", "leader"),
}


def read_players(value: object, what: str) -> int:
    players = read_count(value, what, least=2)
    if players > limits.PLAYERS:
        raise InputError(
            f"{what} must be from 2 to {limits.PLAYERS}, not {quote(value)}; for more, {OWN_GAME}"
        )
    return players


def cut(cards: Sequence[int], players: int) -> tuple[Hand, ...]:
    """A hand for each player. The first players get any extra cards.

    >>> cut(range(5), 3)
    ((0, 1), (2, 3), (4,))
    """
    each, extra = divmod(len(cards), players)
    ends = accumulate((each + (seat < extra) for seat in range(players)), initial=0)
    return tuple(tuple(cards[start:stop]) for start, stop in pairwise(ends))


def refuse_more_players(players: int) -> None:
    """For a job that has no `--players`, but may be given a rules file with them."""
    if players > 2:
        raise InputError(
            f"only `play`, `exact`, `simulate` and `compare` take {players} players; "
            "take `players` out of the rules file"
        )


def refuse_for_many(stated: Mapping[str, object]) -> None:
    """Refuse any of these flags that needs two players. None and False stand for one not given."""
    for name, value in stated.items():
        if value is None or value is False or name in _ANY_VALUE or value in _VALUES.get(name, ()):
            continue
        flag = flag_text(name, value) if name in OPTIONS or name in _VALUES else f"--{name}"
        advice = f"choose from {', '.join(_VALUES[name])}" if name in _VALUES else "leave it out"
        raise InputError(f"{flag} is for two players only; {advice}, or {OWN_GAME}")
