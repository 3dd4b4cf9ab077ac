"""Working through ever longer patterns on all cores, and knowing which lengths are done."""

from collections import deque
from collections.abc import Generator
from contextlib import closing

from warchain.cycles.construction.blocks import Blocks
from warchain.cycles.construction.patterns import PatternSearch, Shape, deepest_war, shapes
from warchain.cycles.construction.ranks import Constraints
from warchain.game.state import State
from warchain.game.variant import Variant
from warchain.jobs import checkpoint
from warchain.jobs.arrays import Array
from warchain.jobs.chunks import run_chunks


class ShapeQueue:
    """The patterns in which no war has more than so many stages, shortest first."""

    def __init__(self, variant: Variant, stages: int, most_flips: int, blocks: Blocks) -> None:
        self._variant, self._stages = variant, stages
        self._most_flips, self._blocks = most_flips, blocks
        self._done: set[Shape] = set()  # of those longer than `searched`
        self._begun: deque[PatternSearch] = deque()
        lengths = range(1, most_flips + 1)
        self._fresh = (shape for flips in lengths for shape in shapes(variant, flips))
        self.searched = 0  # flips, up to which every shape is done
        self.turns = 0  # full steps taken: a measure of time that is the same in every run

    def take(self) -> PatternSearch | None:
        if self._begun:
            return self._begun.popleft()
        shape = next((shape for shape in self._fresh if not self._is_done(shape)), None)
        return shape and PatternSearch(self._variant, shape, self._stages)

    def give_back(self, search: PatternSearch) -> None:
        if search.over or self._is_done(search.shape):
            self._done.add(search.shape)
            self.catch_up()
        else:
            self._begun.append(search)
            self.turns += 1

    def catch_up(self) -> None:
        """Raise `searched` past every length whose shapes are all done."""
        while self.searched < self._most_flips:
            if not all(map(self._is_done, shapes(self._variant, self.searched + 1))):
                break
            self.searched += 1
            self._done = {shape for shape in self._done if shape.flips > self.searched}

    def _is_done(self, shape: Shape) -> bool:
        needless = shape.block and self._blocks.is_full(sum(shape.sizes))
        return shape.flips <= self.searched or shape in self._done or needless

    def state(self) -> checkpoint.State:
        return {"searched": self.searched, "done": sorted(self._done)}

    def restore(self, state: checkpoint.State) -> None:
        self.searched = state["searched"]
        self._done = {
            Shape(flips, swapped, tuple(sizes), block)
            for flips, swapped, sizes, block in state["done"]
        }


Turn = tuple[ShapeQueue, PatternSearch]


class Schedule:
    """Two queues that share the time: all patterns, and those whose wars have a single stage.

    Longer wars are most of the work, so the second queue runs ahead and often finds a loop first.
    """

    def __init__(self, variant: Variant, most_flips: int) -> None:
        self._blocks, deepest = Blocks(variant.deck.cards), deepest_war(variant)
        self.whole = ShapeQueue(variant, deepest, most_flips, self._blocks)
        self.single = (
            ShapeQueue(variant, 1, most_flips, self._blocks) if deepest > 1 else self.whole
        )

    def constraints(self, jobs: int | None) -> Generator[tuple[int, list[Constraints]], None, None]:
        """For each step of the search, its patterns' length and what it found, if anything."""
        queues = self.single, self.whole

        def take(size: int) -> Turn | None:
            """An unfinished search, or else a new one. Give it back after one step."""
            for queue in sorted(queues, key=lambda queue: queue.turns):
                if search := queue.take():
                    return queue, search
            return None

        def work(turn: Turn, halt: Array) -> tuple[Turn, list[Constraints]]:
            return turn, [] if halt[0] else turn[1].step()

        with closing(run_chunks(take, work, jobs, 1)) as steps:
            for (queue, search), patterns in steps:
                if search.shape.block:
                    patterns = [stack for block in patterns for stack in self._blocks.add(block)]
                yield search.shape.flips, patterns
                queue.give_back(search)
        for queue in queues:
            queue.catch_up()

    def state(self) -> checkpoint.State:
        blocks = [(block.state.hands, sorted(block.above)) for block in self._blocks]
        return self.whole.state() | {"single": self.single.state(), "blocks": blocks}

    def restore(self, state: checkpoint.State) -> None:
        self.single.restore(state.get("single", state))
        self.whole.restore(state)
        for (p1, p2), above in state["blocks"]:
            hands = tuple(p1), tuple(p2)
            self._blocks.add(Constraints(State(hands), frozenset(map(tuple, above))))
