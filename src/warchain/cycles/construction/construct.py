"""Constructing looping deals: a sample first, then ever longer patterns."""

import logging
import os
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field

from warchain import limits
from warchain.cycles.certificate import check
from warchain.cycles.construction.backward import fair_deal_into
from warchain.cycles.construction.frontier import Frontier
from warchain.cycles.construction.ranks import Demands, Unsettled, assignments, needs_solver, solver
from warchain.cycles.explain_deal import explain_game
from warchain.cycles.listing import DealSearch, list_deals
from warchain.cycles.loop import Loop
from warchain.cycles.search import Search
from warchain.engine.jobs import job_of
from warchain.engine.shortcuts import treats_seats_alike
from warchain.errors import LimitError
from warchain.game.deal import Deal
from warchain.game.pattern import find_pattern
from warchain.game.round import needs_full_stage
from warchain.game.state import State, cycle_id
from warchain.playing.play import play
from warchain.result import counted
from warchain.support.checkpoint import Checkpoint
from warchain.support.progress import progress, unshown
from warchain.support.waiting import working_clock

_log = logging.getLogger(__name__)

_SAMPLED_ROUNDS = 100_000
_FRUITLESS = 300  # assignments of one pattern in a row, after which it is given up
_LONGEST_STACK = 50_000  # rounds in the pattern of stacked blocks
_QUIET_SECONDS = 5


@dataclass(kw_only=True)
class Construction(Search):
    """Its rows are fair deals, each into another cycle."""

    seconds: float
    most_flips: int
    checkpoint: str | os.PathLike[str] | None
    searched: int = 0
    _found: dict[str, Loop | None] = field(default_factory=dict)  # by cycle; None if out of reach
    _searched_single: int = 0  # as `searched`, for patterns whose wars have a single stage
    _tried: set[Demands] = field(default_factory=set)
    _began: float = 0.0
    _unsettled: int = limits.PATTERN_FLIPS + 1  # the fewest flips of a pattern that was given up

    def _rows(self) -> Generator[Iterator[Loop], None, None]:
        variant, self._began = self.setup.variant, working_clock()
        frontier = Frontier(variant, self.most_flips)
        with ExitStack() as stack:
            save_if_due = None
            if self.checkpoint is not None:
                kept = Checkpoint(self.checkpoint, job_of("construct", self.setup))
                if kept.saved:
                    with kept.checked():
                        frontier.restore(kept.saved)
                        self._unsettled = kept.saved["unsettled"]
                        deals = [Deal(deal) for deal in kept.saved["deals"]]
                        # They are replayed whatever the budget is now, so that none is lost.
                        rounds = max(self.max_rounds, limits.DEFAULT_MAX_ROUNDS)
                        rows = [self._row(deal, rounds) for deal in deals]
                    yield iter(rows)
                save_if_due = stack.enter_context(kept.keeping(lambda: self._state(frontier)))
            yield from self._sampled()
            if variant.deck.cards > limits.PATTERN_CARDS:
                return
            if needs_solver(variant):
                solver()
            advance = stack.enter_context(progress("steps of the search", None))
            for flips, found in stack.enter_context(closing(frontier.demands(self.jobs))):
                for demands in found:
                    try:
                        yield from self._constructed(demands)
                    except Unsettled:
                        self._unsettled = min(self._unsettled, flips)
                self._note(frontier)
                advance(1)
                if save_if_due:
                    save_if_due()
                if self._is_late():
                    break
            self._note(frontier)

    def _sampled(self) -> Iterator[Iterator[Loop]]:
        rounds = min(self.max_rounds, _SAMPLED_ROUNDS)
        sample = DealSearch(self.setup, self.games, self.seed, rounds, self.jobs, False, None)
        with unshown(), closing(list_deals(sample)) as batches:
            for rows in batches:
                for row in rows:
                    if row.cycle not in self._found:
                        with suppress(Unsettled):  # a sample makes no claim to be complete
                            yield iter([self._row(row.deal, self.max_rounds)])
                    if self._is_late():
                        return

    def _constructed(self, demands: Demands) -> Iterator[Iterator[Loop]]:
        if demands in self._tried:  # by the other front
            return
        self._tried.add(demands)
        variant, fruitless = self.setup.variant, 0
        for state in assignments(demands, variant):
            fruitless += 1
            for image in (state, state.mirrored())[: 1 + treats_seats_alike(variant.rules)]:
                if deal := self._deal_into(image):
                    fruitless = 0
                    yield iter([self._row(deal, self.max_rounds)])
            if fruitless > _FRUITLESS or self._is_late():
                raise Unsettled

    def _deal_into(self, state: State) -> Deal | None:
        """A fair deal, if the state's cycle is new and has one."""
        variant = self.setup.variant
        if (pattern := find_pattern(state, variant, _LONGEST_STACK)) is None:
            raise Unsettled
        if (cycle := cycle_id(pattern.least_state())) in self._found:
            return None
        self._found[cycle] = None
        start = fair_deal_into(state, variant)
        return start and variant.deal(start)

    def _row(self, deal: Deal, max_rounds: int) -> Loop:
        """The deal, once the plain definition has replayed it and its certificate is checked."""
        try:
            game = explain_game(play(deal, self.setup.variant.rules, max_rounds=max_rounds))
        except LimitError:
            raise Unsettled from None
        if game.outcome == "undecided":
            raise Unsettled
        if not (game.certificate and game.cycle and check(game.certificate).valid):
            raise ArithmeticError(f"the constructed deal {deal} does not loop")
        row = self._found[game.cycle] = Loop(
            deck=game.deck,
            rules=game.rules,
            deal=deal,
            seed=self.seed,
            entry=game.entry or 0,
            period=game.period or 0,
            cycle=game.cycle,
        )
        return row

    def _state(self, frontier: Frontier) -> dict[str, object]:
        deals = [str(row.deal) for row in self._found.values() if row]
        return frontier.state() | {"deals": deals, "unsettled": self._unsettled}

    def _note(self, frontier: Frontier) -> None:
        before, self.searched = self.searched, min(frontier.whole.searched, self._unsettled - 1)
        self._searched_single = min(frontier.single.searched, self._unsettled - 1)
        if self.searched > before and working_clock() - self._began > _QUIET_SECONDS:
            _log.info("Patterns of up to %s flips have been searched", self.searched)

    def _is_late(self) -> bool:
        return working_clock() - self._began > self.seconds

    def extent(self) -> str:
        rules = self.setup.variant.rules
        if self.setup.variant.deck.cards > limits.PATTERN_CARDS:
            return f"Decks of over {limits.PATTERN_CARDS} cards are only sampled."
        left_out = {
            "a player running short in a war": not needs_full_stage(rules),
            "the lowest rank meeting the highest": rules.low_beats_high,
            "any card lost": rules.fault.endswith("lost") or rules.on_tie == "discard",
        }
        without = " or ".join(what for what, applies in left_out.items() if applies)
        kind = without and f" without {without}"
        text = f"Patterns of up to {counted(self.searched, 'flip')}{kind} were searched completely"
        if self._searched_single > self.searched:
            text += f", and those with only single wars up to {self._searched_single}"
        return f"{text}; others may loop."
