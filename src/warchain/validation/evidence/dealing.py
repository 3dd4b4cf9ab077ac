"""Whether the deals in a file are possible ones."""

from collections import Counter

import numpy as np

from warchain.errors import InputError
from warchain.game.deck import Deck, plain_counts
from warchain.game.notation import SUITS, Face
from warchain.game.rules import Rules
from warchain.game.setup import set_up
from warchain.game.variant import Variant
from warchain.jobs.arrays import Array
from warchain.parsing import quote
from warchain.validation.evidence.doubts import Answer, Doubt, Given, Unclear
from warchain.validation.evidence.games import Games, Rows
from warchain.validation.evidence.numbers import located
from warchain.validation.evidence.runs import Run
from warchain.validation.evidence.tally import Tally

_FULL = Deck()
_CHOSEN = "if the deals were chosen, add --chosen-deals"
_CHOSEN_ANSWER = Answer("the deals were chosen, and not shuffled", {"chosen-deals": True})


class Dealing:
    """Takes a file's deals in. Its first rows settle the deck, and whether they are random."""

    def __init__(
        self, rules: Rules, units: list[tuple[str, ...]], start: Run, given: Given
    ) -> None:
        """`start` has the file's settings. Deals with a holding are chosen, but all of one deck."""
        self._held = "holding" in start.dealing
        self.fixed_start = bool(start.deal) or self._held
        self.deck, self.chosen = start.deck, bool(given.get("chosen-deals") or self.fixed_start)
        self.games, self._rules = Games(units), rules
        self._settled, self._dealing = False, start.dealing
        self._p1_cards = 0  # in a whole deal of the deck, once that is known

    def notes(self) -> list[str]:
        notes = []
        if self.chosen and not self.fixed_start:
            notes.append("The deals are taken as chosen, so they are only replayed.")
        ranks = {face.rank for face in map(Face.read, self.games.names) if face.suit}
        if "0" in ranks and not ranks & {"10", "T"}:
            notes.append("A 0 with a suit is read as the lowest rank. If it is a ten, write T.")
        return notes

    def take(self, groups: list[Rows], tally: Tally) -> None:
        numbered = [self._numbered(rows) for rows in groups]
        if not self._settled:
            self._settle(groups, [variant.deck for variant, _ in numbered])
        for rows, (variant, cards) in zip(groups, numbered, strict=True):
            if self.deck is not None:
                self._check_cards(rows, variant)
            if not self.chosen:
                self._check_split(rows)
                tally.add_deals(rows, variant, cards)
            self.games.keep(rows)

    def _numbered(self, rows: Rows) -> tuple[Variant, Array]:
        with located(f"line {rows.lines[0]}"):
            return self.games.numbered(rows, self._rules)

    def _settle(self, groups: list[Rows], decks: list[Deck]) -> None:
        self._settled = True
        if self.chosen:
            self.deck = self.deck or (decks[0] if self._held else None)
            return
        counts: Counter[Deck] = Counter()
        for rows, deck in zip(groups, decks, strict=True):
            counts[deck] += len(rows.lines)
        half = counts.total() / 2
        usual, most = counts.most_common(1)[0]
        if self.deck is None:
            # What is nearly the full deck is more likely a bug than a choice.
            full = sum(n for deck, n in counts.items() if abs(deck.cards - _FULL.cards) <= 2)
            even = len(set(plain_counts(usual))) == 1
            regular = most > half and (even or usual.ranks > _FULL.ranks)
            self.deck = _FULL if full > half and not regular else usual if most > half else None
        if self.deck is None:
            # A program that deals for itself deals as many cards each time, rightly or wrongly.
            if len({deck.cards for deck in decks}) == 1:
                question = "The deals all have as many cards, but they are not of one deck."
                raise Unclear(Doubt(question, (_CHOSEN_ANSWER,)))
            self.chosen = True
            return
        setup = set_up(self.deck, self._rules, **self._dealing)
        self._p1_cards = len(setup.start.hands[0])
        ((size, most),) = Counter(n for rows in groups for n in rows.split.tolist()).most_common(1)
        if size != self._p1_cards and not self._dealing:
            question = (
                f"Deck {self.deck} gives P1 {self._p1_cards} cards, but {most:,} of the first "
                f"deals give {size}. If that was not meant, the simulator deals wrongly."
            )
            uneven = Answer(f"P1 is meant to get {size}", {"hand-size": size})
            raise Unclear(Doubt(question, (uneven, _CHOSEN_ANSWER)))

    def _check_cards(self, rows: Rows, variant: Variant) -> None:
        assert self.deck is not None
        where = f"line {rows.lines[0]}: the deal is impossible with deck {self.deck}"
        if variant.deck.counts != self.deck.counts:
            what = f"{variant.deck.cards} cards of {variant.deck.ranks} ranks"
            if variant.deck.ranks == self.deck.ranks:
                pairs = enumerate(zip(variant.deck.counts, self.deck.counts, strict=True))
                rank = next(rank for rank, (has, should) in pairs if has != should)
                name = Face.read(variant.names[variant.ranks.index(rank)]).rank
                what = f"{variant.deck.counts[rank]} cards of rank {name}"
            raise InputError(f"{where}: it has {what}; give the --deck meant or, {_CHOSEN}")
        if max(self.deck.counts) <= len(SUITS):
            names = Counter(self.games.names[code] for code in rows.cards[0].tolist())
            for name in (name for name, n in names.items() if n > 1 and Face.read(name).suit):
                raise InputError(f"{where}: card {quote(name)} comes {names[name]} times")

    def _check_split(self, rows: Rows) -> None:
        for at in np.flatnonzero(rows.split != self._p1_cards):
            raise InputError(
                f"line {rows.lines[at]}: the deal is impossible with deck {self.deck}: "
                f"P1 has {rows.split[at]} cards, not {self._p1_cards}; {_CHOSEN}"
            )
