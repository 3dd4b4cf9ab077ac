"""Constructing looping deals: a sample first, then ever longer patterns."""

import logging
import os
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field

from warchain import limits
from warchain.cycles.certificate import check
from warchain.cycles.construction import ranks
from warchain.cycles.construction.backward import fair_deal_into
from warchain.cycles.construction.ranks import Constraints, Unsettled
from warchain.cycles.construction.schedule import Schedule
from warchain.cycles.explanations.deal import explain_game
from warchain.cycles.listing import DealSearch, list_deals
from warchain.cycles.search import Loop, Search
from warchain.engine.jobs import job_of
from warchain.engine.playing.play import play
from warchain.engine.shortcuts import treats_seats_alike
from warchain.errors import LimitError
from warchain.game.deal import Deal
from warchain.game.pattern import find_pattern
from warchain.game.round import needs_full_stage
from warchain.game.state import State, cycle_id
from warchain.jobs.checkpoint import Checkpoint
from warchain.jobs.progress import progress, unshown
from warchain.jobs.waiting import working_clock
from warchain.result import counted

_log = logging.getLogger(__name__)

_SAMPLED_ROUNDS = 100_000
_MOST_MISSES = 300  # give a pattern up after so many assignments in a row with no new deal
_LONGEST_STACK = 50_000  # rounds in the pattern of stacked blocks
_QUIET_SECONDS = 5


@dataclass(kw_only=True)
class Construction(Search):
    """A search whose rows are fair deals, each of which falls into a different cycle."""

    seconds: float
    most_flips: int
    checkpoint: str | os.PathLike[str] | None
    searched: int = 0
    _rows_by_cycle: dict[str, Loop | None] = field(default_factory=dict)  # None if no deal yet
    searched_single: int = 0  # as `searched`, for patterns whose wars have a single stage
    _tried: set[Constraints] = field(default_factory=set)
    _began: float = 0.0
    _unsettled: int = limits.PATTERN_FLIPS + 1  # the fewest flips of a pattern that was given up

    def _rows(self) -> Generator[Iterator[Loop], None, None]:
        variant, self._began = self.setup.variant, working_clock()
        schedule = Schedule(variant, self.most_flips)
        with ExitStack() as stack:
            save_if_due = None
            if self.checkpoint is not None:
                kept = Checkpoint(self.checkpoint, job_of("construct", self.setup))
                if kept.saved:
                    with kept.checked():
                        schedule.restore(kept.saved)
                        self._unsettled = kept.saved["unsettled"]
                        deals = [Deal(deal) for deal in kept.saved["deals"]]
                        # They are replayed whatever the budget is now, so that none is lost.
                        rounds = max(self.max_rounds, limits.DEFAULT_MAX_ROUNDS)
                        rows = [self._checked_row(deal, rounds) for deal in deals]
                    yield iter(rows)
                save_if_due = stack.enter_context(kept.keeping(lambda: self._state(schedule)))
            yield from self._sampled()
            if variant.deck.cards > limits.PATTERN_CARDS:
                return
            if ranks.needs_solver(variant):
                ranks.solver()  # if it is missing, say so before the search
            task = stack.enter_context(progress("steps of the search", None))
            task.deadline, task.quicker = self._began + self.seconds, "a lower --time-limit"
            for flips, patterns in stack.enter_context(closing(schedule.constraints(self.jobs))):
                for constraints in patterns:
                    try:
                        yield from self._constructed(constraints)
                    except LimitError:
                        self._unsettled = min(self._unsettled, flips)
                self._note_progress(schedule)
                task(1)
                if save_if_due:
                    save_if_due()
                if self._is_late():
                    break
            self._note_progress(schedule)

    def _sampled(self) -> Iterator[Iterator[Loop]]:
        rounds = min(self.max_rounds, _SAMPLED_ROUNDS)
        sample = DealSearch(self.setup, self.games, self.seed, max_rounds=rounds, jobs=self.jobs)
        with unshown(), closing(list_deals(sample)) as batches:
            for rows in batches:
                for row in rows:
                    if row.cycle not in self._rows_by_cycle:
                        with suppress(LimitError):  # a sample makes no claim to be complete
                            yield iter([self._checked_row(row.deal, self.max_rounds)])
                    if self._is_late():
                        return

    def _constructed(self, constraints: Constraints) -> Iterator[Iterator[Loop]]:
        if constraints in self._tried:  # by the other queue
            return
        self._tried.add(constraints)
        variant, misses = self.setup.variant, 0
        for state in ranks.assignments(constraints, variant):
            misses += 1
            images = [state, state.mirrored()] if treats_seats_alike(variant.rules) else [state]
            for image in images:
                if deal := self._deal_into(image):
                    misses = 0
                    yield iter([self._checked_row(deal, self.max_rounds)])
            if misses > _MOST_MISSES or self._is_late():
                raise Unsettled

    def _deal_into(self, state: State) -> Deal | None:
        """A fair deal, if the state's cycle is new and has one."""
        variant = self.setup.variant
        if (pattern := find_pattern(state, variant, _LONGEST_STACK)) is None:
            raise Unsettled
        if (cycle := cycle_id(pattern.least_state())) in self._rows_by_cycle:
            return None
        self._rows_by_cycle[cycle] = None
        start = fair_deal_into(state, variant)
        return start and variant.deal(start)

    def _checked_row(self, deal: Deal, max_rounds: int) -> Loop:
        """The deal, once the plain definition has replayed it and its certificate is checked."""
        game = explain_game(play(deal, self.setup.variant.rules, max_rounds=max_rounds))
        if game.outcome == "undecided":
            raise Unsettled
        if not (game.certificate and game.cycle and check(game.certificate).valid):
            raise ArithmeticError(f"the constructed deal {deal} does not loop")
        row = self._rows_by_cycle[game.cycle] = self.row(
            deal, entry=game.entry or 0, period=game.period or 0, cycle=game.cycle
        )
        return row

    def _state(self, schedule: Schedule) -> dict[str, object]:
        deals = [str(row.deal) for row in self._rows_by_cycle.values() if row]
        return schedule.state() | {"deals": deals, "unsettled": self._unsettled}

    def _note_progress(self, schedule: Schedule) -> None:
        before, self.searched = self.searched, min(schedule.whole.searched, self._unsettled - 1)
        self.searched_single = min(schedule.single.searched, self._unsettled - 1)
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
        kind = f" without {without}" if without else ""
        text = f"Patterns of up to {counted(self.searched, 'flip')}{kind} were searched completely"
        if self.searched_single > self.searched:
            text += f", and those with only single wars up to {self.searched_single}"
        return f"{text}; others may loop."
