"""A deal as a person writes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from warchain.errors import InputError
from warchain.game.deal_text import halves, hands_in
from warchain.game.notation import Cards, read_cards
from warchain.parsing import quote

Names = tuple[str, ...]


@dataclass(frozen=True, init=False, repr=False)
class Deal:
    """Two hands of cards, top card first.

    Cards are kept as names, because whether `A` is high or low is for the rules to say.

    Parameters
    ----------
    p1 : str or sequence of cards
        P1's hand. If `p2` is left out, the whole deal as text, with a slash between the hands.
    p2 : str or sequence of cards, optional
        P2's hand.
    piles : pair of (str or sequence of cards), optional
        For a position in mid-game, each player's pile of won cards. In text a pile follows "|".
    lost : str or sequence of cards, optional
        Cards that a rule fault has taken out of the game. In text they follow "lost". This and
        `piles` are read only if `p2` is given.

    Attributes
    ----------
    p1, p2 : tuple of str
        The names of the cards in each hand, top card first.
    hands : tuple of tuples of str
        Every player's hand. The deal of a result may have more than two, each with its pile.
    piles : pair of tuples of str
        The cards in P1's pile and in P2's.
    lost : tuple of str
        The cards that are out of the game.

    Examples
    --------
    >>> Deal("a k 3 / 2, 5, 9")
    Deal('A K 3 / 2 5 9')
    >>> Deal([1, 3, 5], [2, 4]).p2
    ('2', '4')
    >>> Deal("3 | 4 2 / 2 3 lost 1 1").piles
    (('4', '2'), ())
    """

    p1: Names
    p2: Names
    piles: tuple[Names, ...] = ((), ())
    lost: Names = ()

    def __init__(
        self,
        p1: Cards,
        p2: Cards | None = None,
        *,
        piles: tuple[Cards, Cards] = ((), ()),
        lost: Cards = (),
    ) -> None:
        if p2 is None:
            p1, p2, piles, lost = _split(p1)
        hands = read_cards(p1), read_cards(p2)
        _refuse_empty(hands)
        self._fill(*hands, (read_cards(piles[0]), read_cards(piles[1])), read_cards(lost))

    @property
    def hands(self) -> tuple[Names, ...]:
        """Every player's hand."""
        return self.p1, self.p2

    def _fill(self, p1: Names, p2: Names, piles: tuple[Names, ...], lost: Names) -> None:
        self.__dict__.update(p1=p1, p2=p2, piles=piles, lost=lost)

    def __str__(self) -> str:
        return " / ".join(sides(self))

    def __repr__(self) -> str:
        return f"Deal('{self}')"


@dataclass(frozen=True, init=False, repr=False)
class DealToMany(Deal):
    """A deal to more than two players, from text with a slash between the hands."""

    others: tuple[Names, ...] = ()  # the hands after P2's

    def __init__(self, text: str, players: int) -> None:
        parts = [side.partition("|") for side in hands_in(text, players)]
        hands = [read_cards(hand) for hand, _, _ in parts]
        _refuse_empty(hands)
        self._fill(hands[0], hands[1], tuple(read_cards(pile) for _, _, pile in parts), lost=())
        self.__dict__["others"] = tuple(hands[2:])

    @property
    def hands(self) -> tuple[Names, ...]:
        return self.p1, self.p2, *self.others

    def __str__(self) -> str:
        return hands_text(self.hands, self.piles)


def hands_text(hands: Iterable[Names], piles: Iterable[Names]) -> str:
    """Any number of hands, as a deal is typed. A player with no cards is "out"."""
    held = ((*hand, "|", *pile) if pile else hand for hand, pile in zip(hands, piles, strict=True))
    return " / ".join(" ".join(cards) or "out" for cards in held)


def _refuse_empty(hands: Iterable[Names]) -> None:
    for number, hand in enumerate(hands, 1):
        if not hand:
            raise InputError(f"P{number}'s hand is empty; each hand needs a card or more")


def unchecked_deal(p1: Names, p2: Names, piles: tuple[Names, ...], lost: Names) -> Deal:
    """A deal from names in standard spelling. A listing makes millions, so none is read again."""
    deal = object.__new__(Deal)
    deal._fill(p1, p2, piles, lost)
    return deal


def sides(deal: Deal) -> tuple[str, str]:
    """The text on each side of the slash."""
    p1, p2 = deal.p1, deal.p2
    if deal.piles[0]:
        p1 += ("|", *deal.piles[0])
    if deal.piles[1]:
        p2 += ("|", *deal.piles[1])
    if deal.lost:
        p2 += ("lost", *deal.lost)
    return " ".join(p1), " ".join(p2)


def _split(text: object) -> tuple[str, str, tuple[str, str], str]:
    """P1's hand, P2's hand, their piles and the lost cards, from the text of a deal."""
    if not isinstance(text, str | Deal):
        raise InputError(
            f"cannot read deal {quote(text)}; give two hands, or text with one slash between them"
        )
    held, *lost = re.split(r"\blost\b", str(text), maxsplit=1, flags=re.IGNORECASE)
    (p1, _, pile1), (p2, _, pile2) = (half.partition("|") for half in halves(held))
    return p1, p2, (pile1, pile2), "".join(lost)
