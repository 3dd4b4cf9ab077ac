"""What a simulator claims of one run of games."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypedDict

from warchain.errors import InputError
from warchain.game.deck import Deck
from warchain.game.notation import read_cards
from warchain.game.rules import Rules
from warchain.game.setup import Setup, set_up
from warchain.result import counted
from warchain.support.arrays import Array
from warchain.support.parsing import quote, read_count
from warchain.validation.evidence.counting import BASE_UNITS, Counting, read_counting
from warchain.validation.evidence.figures import Figure, located, read_figure, read_percentage
from warchain.validation.evidence.labels import DRAW, LOOP, P1, P2, TIE, UNDECIDED

RATES = {"p1-wins": P1, "p2-wins": P2, "draws": DRAW, "loops": LOOP, "ties": TIE}
RATES |= {"undecided": UNDECIDED}
FIGURES = (*RATES, *(f"mean-{unit}" for unit in BASE_UNITS), "longest", "p1-by-top-cards")
DEALING = ("deck", "deal", "holding", "hand-size")

Options = dict[str, Any]  # rule options by flag name


class Rate(NamedTuple):
    """A claim that between `low` and `high` of `games` games had this label.

    A count has `low == high`; a rounded percentage gives a range. If `top` is set, the claim
    covers only the games in which P1 was dealt that many cards of the top rank.
    """

    label: int
    low: int
    high: int
    games: int
    text: str
    top: int | None = None

    @classmethod
    def counted(cls, label: int, hits: int, games: int, top: int | None = None) -> "Rate":
        text = f"{hits:,} ({100 * hits / games:.4g}%)"
        return cls(label, low=hits, high=hits, games=games, text=text, top=top)

    @classmethod
    def rounded(cls, label: int, share: Figure, games: int, top: int | None = None) -> "Rate":
        low, high = ((share.value + side * share.margin) * games for side in (-1, 1))
        # If no count rounds to the figure, the counts on either side stand for it.
        least, most = sorted((math.ceil(low), math.floor(high)))
        places = len(str((share.margin * 200).denominator)) - 1
        text = f"{float(share.value * 100):.{places}f}%"
        return cls(label, low=max(least, 0), high=min(most, games), games=games, text=text, top=top)


class Lengths(NamedTuple):
    """What is claimed of game lengths, in one unit. `units` lists what it may be, likeliest first.

    Typed figures give `mean` or `longest`. A file with a row a game gives `seen`: for each label,
    how many games had each length.
    """

    units: tuple[str, ...]
    mean: Figure | None = None
    longest: int | None = None
    seen: Mapping[int, Counter[int]] | None = None


@dataclass(frozen=True, eq=False)
class Run:
    """The figures claimed for some games that were all played under the same rules.

    `own` has the rule options that set this run apart from the simulator's other runs.
    """

    games: int
    rates: tuple[Rate, ...]
    lengths: tuple[Lengths, ...] = ()
    counting: Counting = field(default_factory=Counting)
    name: str = ""
    own: Options = field(default_factory=dict)
    deck: Deck | None = None
    deal: str | None = None
    holding: str | None = None
    hand_size: int | None = None
    pooled: bool = False  # its games are also those of a run that sums several
    places: Array | None = None  # how often each card was dealt to each place

    def setup(self, shared: Options) -> Setup:
        rules = Rules(shared | self.own)
        return set_up(self.deck, rules, self.deal, self.holding, self.hand_size)


class Dealt(TypedDict):
    """The fields of `Run` that say how its games were dealt."""

    deck: Deck | None
    deal: str | None
    holding: str | None
    hand_size: int | None


def how_dealt(settings: Mapping[str, Any]) -> Dealt:
    """Read them from settings keyed by flag name."""
    deck, deal, holding, size = map(settings.get, DEALING)
    return {
        "deck": None if deck is None else Deck(deck),
        "deal": None if deal is None else str(deal),
        "holding": None if holding is None else " ".join(read_cards(holding)),
        "hand_size": None if size is None else read_count(size, "hand-size"),
    }


def typed_run(figures: Mapping[str, Any], shared: Options, own: Options | None = None) -> Run:
    """A run from figures as typed, by flag name."""
    if not figures.keys() & set(FIGURES):
        raise InputError(f"there is no figure to check; give one of {', '.join(FIGURES)}")
    if "games" not in figures:
        raise InputError("the figures need games: how many the simulator played")
    games = read_count(figures["games"], "games")
    run = Run(games, rates=(), own=own or {}, **how_dealt(figures), counting=read_counting(figures))
    rates = [_rate(name, figures[name], games) for name in RATES if name in figures]
    if "p1-by-top-cards" in figures:
        rates += _by_top_cards(figures["p1-by-top-cards"], games, run.setup(shared))
    lengths = []
    for unit in BASE_UNITS:
        if (name := f"mean-{unit}") in figures:
            with located(name):
                lengths.append(Lengths((unit,), mean=read_figure(figures[name])))
    if "longest" in figures:
        lengths = with_longest(lengths, read_count(figures["longest"], "longest"))
    return checked(replace(run, rates=tuple(rates), lengths=tuple(lengths)))


def with_longest(lengths: Sequence[Lengths], longest: int) -> list[Lengths]:
    """The longest game is in the unit of the first mean, or else in rounds."""
    first, *rest = lengths or [Lengths(("rounds",))]
    return [first._replace(longest=longest), *rest]


def counted_rate(name: str, hits: int, games: int) -> Rate:
    if hits > games:
        raise InputError(f"{name} {hits:,} is more than the {games:,} games")
    return Rate.counted(RATES[name], hits, games)


def check_games(games: int, given: Mapping[str, Any]) -> None:
    """`--games` must agree with a file that says how many it has."""
    if read_count(given.get("games", games), "games") != games:
        raise InputError(f"it has {counted(games, 'game')}, not --games {given['games']}")


def checked(run: Run) -> Run:
    """The run, if its figures can all be true at once."""
    names = {label: name for name, label in RATES.items()}
    rates = {rate.label: rate for rate in run.rates if rate.top is None}
    low = Counter({label: rate.low for label, rate in rates.items()})
    tied = low[DRAW] + low[LOOP]
    if low[P1] + low[P2] + low[UNDECIDED] + max(low[TIE], tied) > run.games:
        listed = ", ".join(f"{names[label]} {rate.text}" for label, rate in rates.items())
        raise InputError(f"the outcomes come to more than the {run.games:,} games: {listed}")
    if TIE in rates and tied > rates[TIE].high:
        raise InputError(
            f"ties {rates[TIE].text} are fewer than the draws and loops, which they include; "
            "give games that end without a winner as draws"
        )
    if low[UNDECIDED] and not run.counting.cap:
        raise InputError("some games are undecided; say after how many rounds with --cap N")
    if run.counting.unit and len(run.lengths) != 1:
        raise InputError(f"--unit needs lengths in one unit, and these come in {len(run.lengths)}")
    units = [run.counting.unit] if run.counting.unit else [each.units[0] for each in run.lengths]
    if run.counting.capped_in_mean and (units != ["rounds"] or run.lengths[0].seen):
        raise InputError("--capped-in-mean goes only with a mean in rounds, as --mean-rounds is")
    return run


def with_sums(runs: list[Run]) -> list[Run]:
    """Add a run for the sum of any that share their rules and report the same rates."""
    groups = defaultdict(list)
    for run in runs:
        figures = tuple((rate.label, rate.top) for rate in run.rates)
        dealt = run.deck, run.deal, run.holding, run.hand_size
        setting = frozenset(run.own.items()), dealt, run.counting
        groups[setting, figures or run].append(run)
    summed = []
    for first, *rest in groups.values():
        if not rest:
            summed.append(first)
            continue
        group = [first, *rest]
        rates = tuple(map(_summed, zip(*(run.rates for run in group), strict=True)))
        games, name = sum(run.games for run in group), f"{first.name} and {len(rest):,} like it"
        summed += [replace(run, pooled=True) for run in group]
        summed.append(replace(first, games=games, rates=rates, lengths=(), name=name))
    return summed


def _summed(rates: Sequence[Rate]) -> Rate:
    low, high, games = map(sum, zip(*((r.low, r.high, r.games) for r in rates), strict=True))
    text = f"{100 * low / games:.4g}% to {100 * high / games:.4g}%"
    whole = Rate.counted(rates[0].label, low, games, rates[0].top)
    return whole if low == high else whole._replace(high=high, text=text)


def _rate(name: str, value: object, games: int) -> Rate:
    if str(value).strip().endswith("%"):
        with located(name):
            return Rate.rounded(RATES[name], read_percentage(value), games)
    try:
        hits = read_count(value, name, least=0)
    except InputError:
        raise InputError(
            f"{name} must be a count, or a percentage such as 46.8%, not {quote(value)}"
        ) from None
    return counted_rate(name, hits, games)


def _by_top_cards(given: object, games: int, setup: Setup) -> list[Rate]:
    """P1's win rates by top cards. The games behind each are taken as the number expected."""
    if isinstance(given, list | tuple):
        given = dict(enumerate(given))
    if not isinstance(given, Mapping) or not given or setup.shuffled != "deck":
        raise InputError(
            'p1-by-top-cards takes cards and a percentage, such as 3 = "78%", for whole deals'
        )
    deck, hand = setup.variant.deck, len(setup.start.hands[0])
    tops, rates = deck.counts[-1], []
    for key, value in given.items():
        cards = read_count(key, "a number of top cards", least=0)
        if not hand - (deck.cards - tops) <= cards <= min(tops, hand):
            raise InputError(f"P1 cannot be dealt {cards} top cards of deck {deck}")
        if not str(value).strip().endswith("%"):
            raise InputError(f"p1-by-top-cards takes percentages, such as 78%, not {quote(value)}")
        ways = math.comb(tops, cards) * math.comb(deck.cards - tops, hand - cards)
        dealt = max(round(games * Fraction(ways, math.comb(deck.cards, hand))), 1)
        rates.append(Rate.rounded(P1, read_percentage(value), dealt, cards))
    return rates
