"""Working through ever longer patterns on all cores, and knowing which lengths are done."""

from collections import deque
from collections.abc import Generator
from contextlib import closing

from warchain.cycles.construction.blocks import Blocks
from warchain.cycles.construction.patterns import PatternSearch, Shape, shapes
from warchain.cycles.construction.ranks import Demands
from warchain.game.pack import Pack
from warchain.game.state import State
from warchain.kernels.records import Array
from warchain.work import checkpoint
from warchain.work.chunks import run_chunks


class Frontier:
    def __init__(self, pack: Pack, most_flips: int) -> None:
        self._pack, self._most_flips = pack, most_flips
        self._blocks = Blocks(pack.deck.cards)
        self._done: set[Shape] = set()  # of those longer than `searched`
        self.searched = 0  # flips, up to which every shape is done

    def demands(self, jobs: int | None) -> Generator[list[Demands], None, None]:
        """What each moment of the search finds for the whole deck: most often nothing."""
        lengths = range(self.searched + 1, self._most_flips + 1)
        fresh = (shape for flips in lengths for shape in shapes(self._pack, flips))
        begun: deque[PatternSearch] = deque()

        def take(size: int) -> PatternSearch | None:
            if begun:
                return begun.popleft()
            shape = next((shape for shape in fresh if not self._is_done(shape)), None)
            return shape and PatternSearch(self._pack, shape)

        def work(search: PatternSearch, halt: Array) -> tuple[PatternSearch, list[Demands]]:
            return search, [] if halt[0] else search.go_on()

        with closing(run_chunks(take, work, jobs, 1)) as moments:
            for search, found in moments:
                if search.shape.block:
                    found = [stack for block in found for stack in self._blocks.add(block)]
                yield found
                if search.over or self._is_done(search.shape):
                    self._done.add(search.shape)
                    self._catch_up()
                else:
                    begun.append(search)
        self._catch_up()

    def _is_done(self, shape: Shape) -> bool:
        return shape in self._done or (shape.block and self._blocks.is_full(sum(shape.sizes)))

    def _catch_up(self) -> None:
        while self.searched < self._most_flips:
            if not all(map(self._is_done, shapes(self._pack, self.searched + 1))):
                break
            self.searched += 1
            self._done = {shape for shape in self._done if shape.flips > self.searched}

    def state(self) -> checkpoint.State:
        blocks = [(block.state.hands, sorted(block.above)) for block in self._blocks]
        return {"searched": self.searched, "done": sorted(self._done), "blocks": blocks}

    def restore(self, state: checkpoint.State) -> None:
        self.searched = state["searched"]
        self._done = {Shape(a, b, tuple(sizes), c) for a, b, sizes, c in state["done"]}
        for (p1, p2), above in state["blocks"]:
            self._blocks.add(Demands(State((tuple(p1), tuple(p2))), frozenset(map(tuple, above))))
