"""Diagnosing from deals: search, have the program play deals that test what was found, repeat."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

import numpy as np

from warchain import limits
from warchain.game.options import OPTIONS
from warchain.game.round import OUTCOMES
from warchain.game.rules import Rules, value_of
from warchain.game.setup import set_up
from warchain.jobs.arrays import Array
from warchain.validation.diagnosis.by_cause import CauseSearch, Fit
from warchain.validation.evidence.counting import base_unit
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import Games, Hands
from warchain.validation.judging.following import Deals, Follower
from warchain.validation.judging.sample import Sampling, TimeUp
from warchain.validation.programs.probes import (
    as_deals,
    is_safe,
    mixed_deals,
    play_deals,
    probes,
    quickest,
    random_deals,
)
from warchain.validation.programs.program import deal_line

_QUESTIONS = 6  # times that a program is given more deals
_TELLING = 5  # deals given for each rival
_RIVALS = 24
_SHUFFLED, _NEAR_CAP = 3_000, 20  # deals searched for games as long as a cap, and those kept
_POOL_SIZE, _POOL_ROUNDS = 6, 2_000  # times the deals that a program gets first
_ONE_CARD_NOTE = (
    "Deals that give a player just one card were left out. The simulator seems to stop at one "
    "card, and so may end those games before their first round, which the rules always play."
)


@dataclass
class Finding:
    """The `rivals` fit as well as the first of `fits`, but play some other deals differently."""

    fits: list[Fit] = field(default_factory=list)
    rivals: list[Fit] = field(default_factory=list)
    nearest: Fit | None = None
    tried: int = 0
    unfinished: int = 0
    timed_out: bool = False

    @property
    def open_options(self) -> tuple[str, ...]:
        """The flags on which the rivals and the first fit differ."""
        if not self.fits:
            return ()
        first = self.fits[0]
        names = [
            name
            for name in OPTIONS
            if any(
                value_of(each.rules, name) != value_of(first.rules, name) for each in self.rivals
            )
        ]
        if first.caps or any(each.counting != first.counting for each in self.rivals):
            names.append("cap")
        return tuple(f"--{name}" for name in names)


def by_deals(
    evidence: Evidence, most_changes: int | None, sampling: Sampling, overtime: Sampling
) -> Finding:
    """The evidence's games grow by those that its program is given here.

    If the search runs out of time, `overtime` has a little more in which to sum up.
    """
    finding, rng = Finding(), random.Random(sampling.seed)
    asked: set[object] = set()
    fewest = 1  # cards in a hand that the program is given
    try:
        for question in range(_QUESTIONS + 1):
            assert evidence.games is not None
            search = CauseSearch(evidence, evidence.games, most_changes, sampling)
            _search(search, finding)
            finding.nearest = None if finding.fits else search.nearest()
            if question == _QUESTIONS or not evidence.ask:
                break
            nearest, more = finding.nearest, []
            if fewest == 1 and nearest and nearest.rules.fault == "stops-at-one-card":
                # A program with `while len(hand) > 1` stops even before the first round.
                fewest = 2
                evidence.notes.append(_ONE_CARD_NOTE)
            elif not (more := next(filter(None, _questions(finding, asked, rng)), [])):
                break
            deals = dict.fromkeys([*_hands(evidence.games), *more])
            evidence.games = evidence.ask([d for d in deals if min(map(len, d)) >= fewest])
    except TimeUp:
        finding.timed_out = True
        if not (finding.fits or finding.nearest):
            with suppress(TimeUp):
                fit = search.so_far(overtime)
                finding.nearest = fit
                finding.fits = [fit] if fit and not fit.replayed.differing else []
    return finding


def cap_notes(finding: Finding, evidence: Evidence) -> list[str]:
    """What the deals leave unknown about the first fit's cap."""
    if not (finding.fits and evidence.games) or evidence.counting.cap:
        return []
    first = finding.fits[0]
    if first.caps:
        (least, most), counting = first.caps, first.counting
        if most:
            return [f"Any cap from {least:,} to {most:,} {counting.cap_unit} fits as well."]
        return [
            f"Only endless games were cut off, so any cap of {least:,} rounds or more fits as "
            f"well. So does a simulator that spots a loop and calls it '{counting.capped_as}'."
        ]
    if first.counting.cap or not first.replayed.longest:
        return []
    longest = first.replayed.longest
    return [f"No game that ends took over {longest:,} rounds, so a higher cap would not show."]


def told_apart_by(first: Fit, other: Fit) -> str:
    """In words, what would tell the other from the first."""
    for deal in _telling(first, other)[:1]:
        one, two = (_ending(deal, fit) for fit in (first, other))
        return f'the deal "{deal_line(deal)}": {two} against the first\'s {one}'
    if first.counting != other.counting:
        return "the simulator's own cap, and what it calls a game that reaches it"
    return "no deal that was tried"


def _search(search: CauseSearch, finding: Finding) -> None:
    """Fill in the finding as fits turn up, so that it has them if the time runs out."""
    fits: list[Fit] = []
    rivals: list[Fit] = []
    try:
        for fit in islice(search.fits(), _RIVALS):
            finding.fits, finding.rivals, changes = fits, rivals, set(fit.candidate.changes)
            is_rival = bool(fits and (_telling(fits[0], fit) or fit.counting != fits[0].counting))
            rivals += [fit] if is_rival else []
            # Adding to changes that fit explains nothing more.
            adds = any(
                each.candidate.changes and changes > {*each.candidate.changes} for each in fits
            )
            simple = not fits or len(changes) <= len(fits[0].candidate.changes) + is_rival
            if simple and not adds and len(fits) < limits.SEARCH_FITS:
                fits.append(fit)
        finding.fits, finding.rivals = fits, rivals
    finally:
        finding.tried, finding.unfinished = max(finding.tried, search.tried), search.unfinished


def _questions(finding: Finding, asked: set[object], rng: random.Random) -> Iterator[list[Hands]]:
    """Lists of deals that would test the finding, the most useful first. `asked` is kept up."""

    def is_new(key: object) -> bool:
        new = key not in asked
        asked.add(key)
        return new

    if not (first := finding.fits[0] if finding.fits else finding.nearest):
        return
    # Larger deals are safe to ask for only under rules that seem to be the program's.
    larger = mixed_deals(first.rules, rng) if is_new("larger") else []
    larger = quickest([deal for deal in larger if not is_safe(deal)], first.rules)
    telling = [deal for rival in finding.rivals for deal in _telling(first, rival)]
    if finding.fits and not telling and is_new(first.rules):
        larger += quickest(probes(first.rules, None, rng, effort=1 / 4), first.rules)
    yield larger + telling
    if first.caps and is_new((first.rules, first.counting)):
        yield _near_cap(first, rng)


def _near_cap(fit: Fit, rng: random.Random) -> list[Hands]:
    """Deals whose games end within the span of caps, and nearest to the one that was found."""
    assert fit.caps is not None
    assert fit.counting.cap is not None
    (least, most), cap = fit.caps, fit.counting.cap
    deals = random_deals(set_up(None, fit.rules), _SHUFFLED, rng, spread=True)
    found = play_deals(deals, fit.rules, most or 2 * cap)
    lengths = found[fit.counting.cap_unit]
    inside = (found["outcome"] < OUTCOMES.index("loop")) & (lengths > least)
    places = np.flatnonzero(inside & (lengths < (most or np.inf)))
    places = places[np.argsort(abs(lengths[places] - cap))]
    # Some are spread over the whole span, in case the cap is not the roundest number in it.
    chosen = {*places[:_NEAR_CAP], *places[:: len(places) // _NEAR_CAP + 1]}
    return [(tuple(deals[at][0]), tuple(deals[at][1])) for at in sorted(chosen)]


def _hands(games: Games) -> Iterator[Hands]:
    for rows in games:
        for cards, split in zip(rows.cards.tolist(), rows.split.tolist(), strict=True):
            names = tuple(games.names[card] for card in cards)
            yield names[:split], names[split:]


@cache
def _pool(suits_ranked: bool) -> tuple[list[Hands], Deals]:
    """Many small deals, the smallest first."""
    rules = Rules(suits_ranked=suits_ranked)
    hands = mixed_deals(rules, random.Random(1), _POOL_SIZE)
    hands.sort(key=lambda deal: len(deal[0]) + len(deal[1]))
    return hands, as_deals(hands, rules)


def _played(deals: Deals, fit: Fit) -> Array:
    """For each deal, what the simulator would report: the outcome, and any lengths."""
    found = Follower().follow(deals, fit.rules, np.full(len(deals.keys), _POOL_ROUNDS))
    ended = found["outcome"] < OUTCOMES.index("loop")
    lengths = [(found[base] + more) * ended for base, more in map(base_unit, fit.replayed.units)]
    return np.column_stack([found["outcome"], *lengths])


def _telling(first: Fit, other: Fit) -> list[Hands]:
    """The smallest deals that the two play differently."""
    if first.rules == other.rules:
        return []
    if first.rules.suits_ranked != other.rules.suits_ranked:
        return [(("2C",), ("2S",))]
    if first.rules.ace_low != other.rules.ace_low:
        return [(("AS", "3S"), ("2S", "4S"))]
    hands, deals = _pool(first.rules.suits_ranked)
    one, two = _played(deals, first), _played(deals, other)
    differs = (one != two).any(axis=1) & deals.playable(first.rules) & deals.playable(other.rules)
    differs &= np.maximum(one[:, 0], two[:, 0]) != OUTCOMES.index("undecided")
    return [hands[at] for at in np.flatnonzero(differs)[:_TELLING]]


def _ending(deal: Hands, fit: Fit) -> str:
    reading = Rules(fit.rules, low_beats_high=False)
    outcome, *lengths = _played(as_deals([deal], reading), fit)[0].tolist()
    pairs = zip(fit.replayed.units, lengths, strict=True)
    return ", ".join([OUTCOMES[outcome], *(f"{unit} {n:,}" for unit, n in pairs if n)])
