"""What a simulator claims of one run of games."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypedDict

from warchain import limits
from warchain.errors import InputError
from warchain.game.deck import Deck
from warchain.game.notation import Face
from warchain.game.question import DEALING, PARAMETERS
from warchain.game.rules import Rules
from warchain.game.setup import Setup, set_up
from warchain.jobs.arrays import Array
from warchain.parsing import keyword_of, quote, read_chance, read_count
from warchain.result import counted
from warchain.validation.evidence.counting import BASE_UNITS, Counting, read_counting
from warchain.validation.evidence.figures import FIGURES, RATES
from warchain.validation.evidence.labels import DRAW, LOOP, P1, P2, TIE, UNDECIDED
from warchain.validation.evidence.numbers import (
    Figure,
    exactly,
    located,
    read_figure,
    read_percentage,
    read_range,
)

LESS_LAST = ", less a last that is cut short"
WAR_UNITS: tuple[str, ...] = ("wars", "wars with each tie as one")
WAR_UNITS += tuple(unit + LESS_LAST for unit in WAR_UNITS)
MEDIAN = Fraction(1, 2)
OPEN = 2 * limits.COUNT  # the greatest length of a bin that has no end

Options = dict[str, Any]  # rule options by flag name


class Rate(NamedTuple):
    """A claim that between `low` and `high` of `games` games had this label.

    A count has `low == high`; a rounded percentage gives a range. If `top` is set, the claim
    covers only the games in which P1 was dealt that many cards of the top rank, or of `rank`.
    """

    label: int
    low: int
    high: int
    games: int
    text: str
    top: int | None = None
    rank: str | None = None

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
        text = share.text or f"{float(share.value * 100):.{places}f}%"
        return cls(label, low=max(least, 0), high=min(most, games), games=games, text=text, top=top)


class Lengths(NamedTuple):
    """What is claimed of game lengths, in one unit. It is tested in the first of `units`.

    The others are what its name may also mean.

    Typed figures give `mean`, `longest` (with `longest_to` if it is a range) or `quantiles`, by
    the share of games that are no longer, so that the shortest game is at 0. A file with a row a
    game gives `seen`: for each label, how many games had each length. A histogram gives `bins`.
    """

    units: tuple[str, ...]
    mean: Figure | None = None
    longest: int | None = None
    seen: Mapping[int, Counter[int]] | None = None
    longest_to: int | None = None
    quantiles: tuple[tuple[Fraction, Figure], ...] = ()
    bins: tuple[tuple[int, int, int], ...] = ()  # the least length, the greatest, and the games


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
    dealing: dict[str, Any] = field(default_factory=dict)  # as `Question.dealing` has it
    pooled: bool = False  # its games are also those of a run that sums several
    places: Array | None = None  # how often each card was dealt to each place
    wars: Lengths | None = None  # the wars in a game, claimed as lengths are
    stronger: Rate | None = None  # wins of the hand with the higher sum of ranks

    def setup(self, shared: Options) -> Setup:
        rules = Rules(shared | self.own)
        return set_up(self.deck, rules, self.deal, **self.dealing)


class Dealt(TypedDict):
    """The fields of `Run` that say how its games were dealt."""

    deck: Deck | None
    deal: str | None
    dealing: dict[str, Any]


def how_dealt(settings: Mapping[str, Any]) -> Dealt:
    """Read them from settings keyed by flag name."""
    deck, deal = settings.get("deck"), settings.get("deal")
    return {
        "deck": None if deck is None else Deck(deck),
        "deal": None if deal is None else str(deal),
        "dealing": {
            keyword_of(name): PARAMETERS[name].read(settings[name], name)
            for name in DEALING
            if settings.get(name) is not None
        },
    }


def typed_run(figures: Mapping[str, Any], shared: Options, own: Options | None = None) -> Run:
    """A run from figures as typed, by flag name."""
    if not figures.keys() & set(FIGURES):
        raise InputError(f"there is no figure to check; give one of {', '.join(FIGURES)}")
    games = read_count(figures["games"], "games") if "games" in figures else _sum_of(figures)
    run = Run(games, rates=(), own=own or {}, **how_dealt(figures), counting=read_counting(figures))
    rates, claims = [], {}
    for name, kind in FIGURES.items():
        if (value := figures.get(name)) is None:
            continue
        if kind.label:
            rates.append(_rate(name, value, games))
        elif kind.test == "rate":
            run = replace(run, stronger=_rate(name, value, games))
        elif kind.test == "by cards":
            rates += _by_cards(name, value, games, run.setup(shared))
        elif kind.test == "extreme":
            claims[name] = _length(name, value, lambda n: exactly(read_count(n, "it")))
        elif name != "quantile":
            claims[name] = _length(name, value, read_figure)
        elif isinstance(value, Mapping):
            for share, length in value.items():
                claims[f"quantile {share}"] = _length(name, length, read_figure)
        else:
            raise InputError('quantile takes a percentage and a length, such as "90%" = 812')
    return checked(with_lengths(replace(run, rates=tuple(rates)), claims))


def _sum_of(figures: Mapping[str, Any]) -> int:
    """The games, from the counts of all their outcomes."""
    no_winner = ["ties"] if "ties" in figures else ["draws", "loops"]
    try:
        counts = [figures[name] for name in ("p1-wins", "p2-wins", *no_winner)]
        counts.append(figures.get("undecided", 0))
        return read_count(sum(read_count(count, "a count", least=0) for count in counts), "games")
    except (KeyError, InputError):
        raise InputError(
            "the figures need --games N, which is how many the simulator played, unless they are "
            "counts of P1's wins, P2's wins and the ties"
        ) from None


def _length(name: str, value: object, read: Callable[[str], Figure]) -> Figure:
    with located(name):
        return read_range(value, read)


def units_of(name: str) -> tuple[str, ...]:
    """The units that a measure such as "flips" or "length" may be in, the plain one first."""
    return {"length": BASE_UNITS, "wars": WAR_UNITS}.get(name, (name,))


def with_lengths(run: Run, claims: Mapping[str, Figure]) -> Run:
    """Add figures such as "mean-rounds", "longest" or "quantile 90%".

    One that names no unit is in the first that is named, or else in rounds.
    """
    found: dict[str, Lengths] = {}
    named = [name.partition("-")[2] for name in claims if name.startswith(("mean-", "median-"))]
    usual = next((unit for unit in named if unit != "wars"), "rounds")
    for name, figure in claims.items():
        kind, _, rest = name.replace(" ", "-", 1).partition("-")
        unit = rest if kind in ("mean", "median") and rest else usual
        each = found.get(unit) or Lengths(units_of(unit))
        if kind == "mean":
            found[unit] = each._replace(mean=figure)
        elif kind == "longest":
            up_to = math.floor(figure.high) if figure.text else None
            found[unit] = each._replace(longest=math.ceil(figure.low), longest_to=up_to)
        else:
            share = read_chance({"median": MEDIAN, "shortest": 0}.get(kind, rest), "a quantile")
            found[unit] = each._replace(quantiles=(*sorted([*each.quantiles, (share, figure)]),))
    wars = found.pop("wars", None)
    return replace(run, lengths=tuple(found.values()), wars=wars)


def counted_rate(name: str, hits: Figure, games: int) -> Rate:
    """From a count, which may be a range or rounded."""
    low, high, label = math.ceil(hits.low), math.floor(hits.high), RATES.get(name, P1 | P2)
    if low > games:
        raise InputError(f"{name} {low:,} is more than the {games:,} games")
    if low == high:
        return Rate.counted(label, low, games)
    return Rate(label, low, min(high, games), games, hits.text or f"{low:,} to {high:,}")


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
    if run.counting.capped_in_mean and (units != [run.counting.cap_unit] or run.lengths[0].seen):
        unit = run.counting.cap_unit
        raise InputError(f"--capped-in-mean goes only with a mean in {unit}, as --mean-{unit} is")
    return run


def with_sums(runs: list[Run]) -> list[Run]:
    """Add a run for the sum of any that share their rules and report the same rates."""
    groups = defaultdict(list)
    for run in runs:
        figures = tuple((rate.label, rate.top, rate.rank) for rate in run.rates)
        dealt = run.deck, run.deal, *run.dealing.items()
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
        whole = replace(first, lengths=(), wars=None, stronger=None, places=None)
        summed.append(replace(whole, games=games, rates=rates, name=name))
    return summed


def _summed(rates: Sequence[Rate]) -> Rate:
    low, high, games = map(sum, zip(*((r.low, r.high, r.games) for r in rates), strict=True))
    text = f"{100 * low / games:.4g}% to {100 * high / games:.4g}%"
    whole = Rate.counted(rates[0].label, low, games, rates[0].top)._replace(rank=rates[0].rank)
    return whole if low == high else whole._replace(high=high, text=text)


def _rate(name: str, value: object, games: int) -> Rate:
    if "%" in str(value):
        with located(name):
            return Rate.rounded(RATES.get(name, P1 | P2), read_range(value, read_percentage), games)
    try:
        hits = read_range(value, lambda count: exactly(read_count(count, name, least=0)))
    except InputError:
        raise InputError(
            f"{name} must be a count, or a percentage such as 46.8%, or a range of either from low "
            f"to high, not {quote(value)}"
        ) from None
    return counted_rate(name, hits, games)


def cards_dealt(setup: Setup, rank: str, count: object) -> tuple[int, str | None, Fraction]:
    """A number of cards of a rank, the rank's name (None for the top), and how often P1 has them.

    With no `rank` they are of the top rank.
    """
    if setup.shuffled != "deck":
        raise InputError("wins by cards dealt go with whole deals, and not --deal or --holding")
    variant, hand = setup.variant, len(setup.start.hands[0])
    deck, cards = variant.deck, read_count(count, "a number of cards", least=0)
    names = [Face.read(name).rank for name in variant.names]
    values = [Face.read(name).value(variant.rules.ace_low) for name in (*names, rank or names[-1])]
    if values[-1] not in values[:-1]:
        raise InputError(f"deck {deck} has no rank {quote(rank)}; it has {names[0]} to {names[-1]}")
    number = variant.ranks[values.index(values[-1])]
    copies = deck.counts[number]
    if not hand - (deck.cards - copies) <= cards <= min(copies, hand):
        what = f"cards of rank {rank}" if rank else "top cards"
        raise InputError(f"P1 cannot be dealt {cards} {what} of deck {deck}")
    ways = math.comb(copies, cards) * math.comb(deck.cards - copies, hand - cards)
    chance = Fraction(ways, math.comb(deck.cards, hand))
    return cards, None if number == deck.ranks - 1 else names[values.index(values[-1])], chance


def _by_cards(name: str, given: object, games: int, setup: Setup) -> list[Rate]:
    """P1's win rates by cards dealt. The games behind each are taken as the number expected."""
    if isinstance(given, list | tuple):
        given = dict(enumerate(given))
    if not isinstance(given, Mapping) or not given:
        example = "3" if "top" in name else '"K:3"'
        raise InputError(f'{name} takes cards and a percentage, such as {example} = "78%"')
    rates = []
    for key, value in given.items():
        rank, _, count = str(key).rpartition(":")
        cards, named, chance = cards_dealt(setup, rank, count)
        if "%" not in str(value):
            raise InputError(f"{name} takes percentages, such as 78%, not {quote(value)}")
        share, dealt = read_range(value, read_percentage), max(round(games * chance), 1)
        rates.append(Rate.rounded(P1, share, dealt, cards)._replace(rank=named))
    return rates
