"""Choosing deals for a user's simulator, and recording its answers as evidence."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from warchain import limits
from warchain.errors import InputError, LimitError
from warchain.game.deck import Deck
from warchain.game.rules import Rules
from warchain.game.setup import set_up
from warchain.jobs.waiting import working_clock
from warchain.parsing import read_count, read_seconds
from warchain.result import counted
from warchain.validation.evidence.counting import read_counting
from warchain.validation.evidence.doubts import Given
from warchain.validation.evidence.evidence import Evidence
from warchain.validation.evidence.games import Games, Hands
from warchain.validation.evidence.runs import Options, Run, checked, how_dealt
from warchain.validation.evidence.tally import Tally
from warchain.validation.files.vocabulary import Names
from warchain.validation.judging.sample import TimeUp
from warchain.validation.programs.probes import is_safe, mixed_deals, probes, random_deals
from warchain.validation.programs.program import Simulator

_SMALL_GAMES, _FULL_GAMES = 20_000, 3_000
_TIMED, _SHARE = 20, 0.3


def examine(stated: Options, given: Given, seed: int, in_search: bool, deadline: float) -> Evidence:
    """Replayable games and, under random rules, runs of random deals.

    `in_search` is set by `diagnose`, which cannot trust the stated rules to be fixed or random. It
    always asks for replayable games, and also for runs if the answers vary.
    """
    evidence = Evidence(stated, counting=read_counting(given))
    rules, rng = Rules(stated), random.Random(seed)
    deck = how_dealt(given)["deck"]
    if evidence.counting.capped_as == "dropped":
        raise InputError("a program must answer every deal, so --capped-as cannot be dropped")
    if "games" in given and not (rules.random or in_search):
        raise InputError("--games goes with --command only under random rules; leave it out")
    games = read_count(given["games"], "games") if "games" in given else None
    if games and games > limits.PROGRAM_GAMES:
        raise LimitError(f"a program can be given at most {limits.PROGRAM_GAMES:,} games")
    timeout = read_seconds(given.get("timeout", limits.DEFAULT_TIMEOUT), "timeout")
    simulator = Simulator(given["command"], timeout, Names(given))
    paced = _Paced(simulator, deadline)
    evidence.ask = None if deck else paced.ask
    if in_search and not deck:  # under unknown rules, a large deal might take for ever
        reading = Rules(suits_ranked=rules.suits_ranked, ace_low=rules.ace_low)
        deals = list(filter(is_safe, mixed_deals(reading, rng)))
    else:
        deals = probes(Rules(_without_chance(rules)) if in_search else rules, deck, rng)
    if deals := paced.affordable(deals):
        evidence.games = simulator.ask(deals)
    if deals and not in_search:
        which = " that end before luck plays a part" if rules.random else ""
        evidence.notes.append(f"The program played {counted(len(deals), 'chosen deal')}{which}.")
    evidence.varies = in_search and bool(deals) and _answers_vary(simulator, evidence, deals)
    if rules.random or evidence.varies:
        sizes = {deck or _small_deck(rules): _SMALL_GAMES}
        sizes |= {} if deck else {Deck(): _FULL_GAMES}
        for each, usual in sizes.items():
            sample = random_deals(set_up(each, rules), games or usual, rng, spread=not deck)
            evidence.runs.append(_sampled(simulator, evidence, paced.affordable(sample), each))
    if paced.cut_short:
        evidence.notes.append("The program is slow, so it got fewer deals; raise --time-limit.")
    return evidence


class _Paced:
    """Keeps a slow program within a search's time limit."""

    def __init__(self, simulator: Simulator, deadline: float) -> None:
        self._simulator, self._deadline, self._pace = simulator, deadline, 0.0
        self.cut_short = False

    def ask(self, deals: Sequence[Hands]) -> Games:
        began = working_clock()
        if began + self._pace * len(deals) > self._deadline:
            raise TimeUp
        games = self._simulator.ask(deals)
        self._pace = (working_clock() - began) / len(deals)
        return games

    def affordable(self, deals: list[Hands]) -> list[Hands]:
        """As many as take a small share of the time left. Its first few deals show its pace."""
        if self._deadline == math.inf or not deals:
            return deals
        seconds = []
        for some in (deals[:1], deals[: 1 + _TIMED]):  # the difference leaves out starting up
            began = working_clock()
            self._simulator.ask(some)
            seconds.append(working_clock() - began)
        self._pace = max(seconds[1] - seconds[0], 1e-6) / _TIMED
        most = max(int((self._deadline - working_clock()) * _SHARE / self._pace), _TIMED)
        self.cut_short |= most < len(deals)
        return deals[:most]


def _small_deck(rules: Rules) -> Deck:
    """The largest whose chain is solved in a moment."""
    if rules.suits_ranked:
        return Deck("3x2")
    return Deck("3x4" if rules.pickup == ("shuffled", "shuffled") else "3x3")


def _without_chance(rules: Rules) -> dict[str, Any]:
    if not rules.random:
        return rules.to_dict()
    fixed = {"pickup": "winner", "shuffle-chance": 0, "discard": "none", "strategy": "none"}
    return rules.to_dict() | fixed | {"shuffle-hands": False}


def _answers_vary(simulator: Simulator, evidence: Evidence, deals: list[Hands]) -> bool:
    """Whether it answers the same deals differently a second time."""
    assert evidence.games is not None
    again = simulator.ask(deals)
    return any(
        (one.labels != other.labels).any() or one.lengths.tolist() != other.lengths.tolist()
        for one, other in zip(evidence.games, again, strict=True)
    )


def _sampled(simulator: Simulator, evidence: Evidence, deals: list[Hands], deck: Deck) -> Run:
    games = simulator.ask(deals)
    tally = Tally(games.units)
    for rows in games:
        tally.add(rows.labels, rows.lengths)
        tally.add_deals(rows, *games.numbered(rows, Rules(evidence.rules)))
    games.close()
    name = f"{len(deals):,} random deals of deck {deck}"
    run = tally.run(games.meanings)
    return checked(replace(run, name=name, deck=deck, counting=evidence.counting))
