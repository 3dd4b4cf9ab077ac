"""What a user asks about: the deck, the rules, the dealing, and how games are stopped and timed.

`PARAMETERS` is the only list of these, beside `OPTIONS` for the rules. Flags, help and keywords
come from it, and so does the reading of their values.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeAlias

from warchain import limits
from warchain.errors import InputError
from warchain.game.cap import CAPPED_AS, USUAL_SECONDS_A_ROUND, Time, read_cap
from warchain.game.deal import Deal, DealToMany
from warchain.game.deck import Deck, plain_counts
from warchain.game.notation import LETTERS, Cards, read_cards
from warchain.game.options import split_flags
from warchain.game.rules import RuleOptions, Rules, RulesLike, has_piles, settings_of
from warchain.game.seating import read_players, refuse_for_many
from warchain.game.variant import Variant
from warchain.parsing import keyword_of, read_count, read_name
from warchain.reports.minutes import read_seconds_a_round

DeckLike: TypeAlias = Deck | str | int | Iterable[int]


class Parameter(NamedTuple):
    # A command takes all or none of a group.
    group: Literal["cards", "seating", "dealing", "capping", "counting"]
    read: Callable[[Any, str], object]  # called with the value and the parameter's name
    placeholder: str | None  # None for a switch
    help: str
    meanings: Mapping[str, str] = {}  # of the values that have names, for --help
    default: object = None


# A new parameter has a default that changes nothing, so that stored files keep their meaning.
PARAMETERS = {
    "deck": Parameter(
        "cards",
        lambda value, _: Deck(value),
        "DECK",
        "32 is the usual pack from 7 to A; 3x4 is 3 ranks with 4 cards of each; 4,4,3,1 counts "
        "each rank, lowest first; +2 after any adds two jokers (13x4, the usual 52 cards)",
    ),
    "deal": Parameter(
        "cards",
        lambda value, _: str(value),  # it is read once the number of players is known
        "DEAL",
        "just this deal: P1's hand and P2's, top card first, as in \"A K 3 / 2 5 9\"",
    ),
    "players": Parameter(
        "seating",
        read_players,
        "N",
        f"how many play, from 2 to {limits.PLAYERS} (2)",
        default=2,
    ),
    "holding": Parameter(
        "dealing",
        lambda value, _: " ".join(read_cards(value)),
        "CARDS",
        "P1 has these cards and P2 the rest, both shuffled",
    ),
    "hand-size": Parameter(
        "dealing",
        read_count,
        "N",
        "deal P1 this many cards (half); with --holding, those and random others; `compare` "
        "takes a range, such as 26..40",
    ),
    "cap": Parameter(
        "capping",
        read_cap,
        "N",
        "stop a game that is still going after this many rounds, or after a time such as 20min",
    ),
    "capped-as": Parameter(
        "capping",
        lambda value, name: read_name(value, CAPPED_AS, name),
        "NAME",
        "what a game stopped by --cap counts as (undecided)",
        meanings=CAPPED_AS,
    ),
    "wars": Parameter(
        "counting",
        lambda value, _: bool(value),
        None,
        "also count the wars in a game: those with one pair of equal cards, with two, and so on",
        default=False,
    ),
    "seconds-a-round": Parameter(
        "counting",
        lambda value, _: read_seconds_a_round(value),
        "S",
        f"give lengths in minutes, at this pace ({USUAL_SECONDS_A_ROUND:g} if --cap is a time)",
    ),
}
SEATING = tuple(name for name, each in PARAMETERS.items() if each.group == "seating")
DEALING = tuple(name for name, each in PARAMETERS.items() if each.group == "dealing")
CAPPING = tuple(name for name, each in PARAMETERS.items() if each.group == "capping")
COUNTING = tuple(name for name, each in PARAMETERS.items() if each.group == "counting")
_KEYWORDS = frozenset(map(keyword_of, PARAMETERS))


# The same groups as keywords, for type checkers, which cannot read a table.
class DealingOptions(RuleOptions, total=False):
    holding: Cards | None
    hand_size: int | str | None


class PlayOptions(DealingOptions, total=False):
    players: int | str | None
    cap: int | str | None
    capped_as: str | None


class OddsOptions(PlayOptions, total=False):
    wars: bool
    seconds_a_round: float | str | None


@dataclass(frozen=True, init=False, repr=False)
class Question:
    """What a result is about, checked and frozen. Each result has its own as `question`.

    Functions such as `exact` and `simulate` take the attributes below as keywords, and a number may
    then be text, such as "1k".

    Parameters
    ----------
    deck : Deck, str or iterable of int, optional
        Ranks x cards of each, such as "3x4", or the count of each rank. The default is "13x4", or
        the cards of `deal`.
    rules : Rules, str, path or mapping, default "standard"
        A preset's name, flags such as "--pickup shuffled", or anything else that `Rules` takes.
    deal : Deal or str, optional
        Start from just this deal, such as "A K 3 / 2 5 9".
    **options
        Any other of the attributes below, and any option of `Rules`, which changes `rules`.

    Attributes
    ----------
    deck : Deck
        The cards in play.
    rules : Rules
        The rules that are played.
    deal : Deal or None
        The deal, if the question is about just one.
    players : int
        How many play, from 2, which is the default, to 8. More than two take only some options.
    holding : str or None
        P1 gets these cards and P2 the rest, with both hands shuffled. Not with `deal`.
    hand_size : int or None
        P1 is dealt so many cards, and P2 the rest. With `holding`, P1's other cards are random.
    cap : int or None
        A game that is still going after so many rounds is stopped, even one that would loop. A time
        such as "20min" stands for the rounds that fit in it.
    capped_as : {"undecided", "leader", "draw", "p1", "p2"} or None
        What a capped game counts as. The leader is the player with more cards, and equal numbers
        draw. Unless it is undecided, which is the default, the game counts as `cap` rounds long.
    wars : bool
        Whether to count the wars in the games that end, which takes longer.
    seconds_a_round : float or None
        How long a round takes at the table. A result then has its lengths in minutes too. If `cap`
        is given as a time, the default is 5.

    Examples
    --------
    >>> Question("3x4", pickup="winner", cap="1k")
    Question(deck='3x4', rules='--pickup winner', cap=1000, capped_as='undecided')
    """

    deck: Deck
    rules: Rules
    deal: Deal | None
    players: int
    holding: str | None
    hand_size: int | None
    cap: int | None
    capped_as: str | None
    wars: bool
    seconds_a_round: float | None

    def __init__(
        self,
        deck: DeckLike | None = None,
        rules: RulesLike = "standard",
        deal: Deal | str | None = None,
        **options: Any,
    ) -> None:
        options |= {"deck": deck, "deal": deal}
        rule_options = {key: options.pop(key) for key in list(options) if key not in _KEYWORDS}
        rules = Rules(rules, **rule_options)
        settings = settings_of(rules)
        if deal is not None:
            settings.pop("deck", None)  # a deal names its own cards
        for name, parameter in PARAMETERS.items():
            typed = options.get(keyword_of(name))
            typed = settings.get(name) if typed is None else typed
            value = parameter.default if typed is None else parameter.read(typed, name)
            self._set(keyword_of(name), value)
        self._set("rules", Rules(rules.to_dict()) if settings_of(rules) else rules)
        self._check_options_for_players()
        self._settle_deal()
        self._set("deck", self.variant.deck)
        if self.players > self.deck.cards:
            raise InputError(
                f"--players {self.players} is more than the {self.deck.cards} cards of deck "
                f"{self.deck}; give fewer players or a larger deck"
            )
        self._settle_dealing()
        self._settle_cap()

    @cached_property
    def variant(self) -> Variant:
        """The cards, numbered as the rules rank them."""
        if self.deal is None:
            return Variant.of_deck(self.deck or Deck(), self.rules)
        deal = self.deal
        variant = Variant.of_cards(chain(*deal.hands, *deal.piles, deal.lost), self.rules)
        # The deal names its own cards, so the jokers of a deck may be typed as 15, say.
        deck = self.deck or variant.deck
        if deck.counts != variant.deck.counts:
            raise InputError(
                f"the deal's cards make deck {variant.deck}, not {deck}; leave out --deck"
            )
        return replace(variant, deck=deck)

    @property
    def dealing(self) -> dict[str, Any]:
        """The keywords that were given to say how random deals are made."""
        return {keyword_of(name): value for name, value in self.stated(DEALING).items()}

    def stated(self, names: Iterable[str] = PARAMETERS) -> dict[str, Any]:
        """Those of these parameters that are not at their defaults, under their flags' names."""
        values = {name: getattr(self, keyword_of(name)) for name in names}
        return {name: value for name, value in values.items() if value != PARAMETERS[name].default}

    def changed(self, **changes: Any) -> "Question":
        """The same question with some parameters or rule options changed, and checked again.

        Examples
        --------
        >>> Question("3x4", "casual").changed(deck="4x4", face_down=3)
        Question(deck='4x4', rules='--face-down 3 --pickup shuffled')
        """
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        if "cap" in changes and changes["cap"] is None:
            values["capped_as"] = None
        return Question(**values | changes)

    def with_deal(self, deal: Deal) -> "Question":
        """The same question about one deal, in place of random ones."""
        return self.changed(deal=deal, **dict.fromkeys(self.dealing))

    def __repr__(self) -> str:
        values = {"deck": None, "rules": self.rules.flags or "standard"} | self.stated()
        keywords = (
            f"{keyword_of(name)}={str(value) if isinstance(value, Deck | Deal) else value!r}"
            for name, value in values.items()
        )
        return f"Question({', '.join(keywords)})"

    def _set(self, attribute: str, value: object) -> None:
        object.__setattr__(self, attribute, value)

    def _check_options_for_players(self) -> None:
        if self.players > 2:
            refuse_for_many(split_flags(self.rules.flags) | self.stated())

    def _settle_deal(self) -> None:
        if self.deal is None:
            return
        text = str(self.deal)
        self._set("deal", Deal(text) if self.players == 2 else DealToMany(text, self.players))
        for name in self.stated(DEALING):
            raise InputError(f"a deal and --{name} both say what P1 holds; give one of them")
        if any(self.deal.piles) and not has_piles(self.rules):
            raise InputError(
                "the deal has a pile after '|'; that needs --discard, --strategy or --one-pass"
            )

    def _settle_dealing(self) -> None:
        deck, size = self.deck, self.hand_size
        if size is not None and size >= deck.cards:
            raise InputError(
                f"--hand-size {size:,} leaves P2 none of deck {deck}'s {deck.cards} cards; "
                f"give from 1 to {deck.cards - 1}"
            )
        if self.holding is None:
            return
        held = _held_cards(self.holding.split(), self.variant)
        if size is not None and size < len(held):
            raise InputError(
                f"--holding has {len(held)} cards, which do not fit in --hand-size {size}; "
                f"give from {len(held)} to {deck.cards - 1}"
            )
        self._set("holding", " ".join(self.variant.write(held)))

    def _settle_cap(self) -> None:
        cap: object = self.cap
        if isinstance(cap, Time):
            seconds = self.seconds_a_round or USUAL_SECONDS_A_ROUND
            self._set("seconds_a_round", seconds)
            self._set("cap", cap.rounds(seconds))
        if self.cap is not None:
            self._set("capped_as", self.capped_as or "undecided")
        elif self.capped_as is not None:
            raise InputError("--capped-as says how a capped game counts; add --cap N, in rounds")


def read_games(value: object, question: Question) -> int:
    """More than two players are played in plain Python, so by default they get fewer games."""
    usual = limits.DEFAULT_GAMES if question.players == 2 else limits.CUSTOM_GAMES
    return usual if value is None else read_count(value, "games")


def read_max_rounds(value: object, question: Question) -> int:
    usual = limits.DEFAULT_MAX_ROUNDS if question.players == 2 else limits.CUSTOM_MAX_ROUNDS
    return usual if value is None else read_count(value, "max-rounds")


def _held_cards(names: list[str], variant: Variant) -> list[int]:
    """The cards of a holding, lowest first, if the deck has them and some left for P2."""
    deck = variant.deck
    ranks = len(plain_counts(deck))
    lettered = [name for name in names if name[0] in LETTERS]
    if ranks > 13 and lettered:  # A stands for 14, which here is not the ace
        raise InputError(
            f"deck {deck} has no card '{lettered[0]}'; its ranks are numbered 1 to "
            f"{ranks}. For the usual cards and two jokers, write the deck as 13x4+2"
        )
    held = variant.read(names)
    for card, count in Counter(held).items():
        if count > variant.copies[card]:
            raise InputError(
                f"--holding has {count} of card '{variant.names[card]}'; "
                f"deck {deck} has {variant.copies[card]}"
            )
    if not 0 < len(held) < deck.cards:
        raise InputError(
            f"--holding has {len(held)} cards; give from 1 to {deck.cards - 1}, "
            "so that both players have some"
        )
    return sorted(held)
