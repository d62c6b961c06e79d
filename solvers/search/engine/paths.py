"""Tree search. Each path is a state of its own, so the shared loop meets no state twice and remembers nothing."""

from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, enlarged, record, record_type, signed, unsigned
from solvers.search.engine.space import NOWHERE, Space

ROOT = 0
_PATH = record_type(end=np.uint32, parent=np.int32, depth=np.int32)


@compiled_class
class Paths(NamedTuple):
    inner: Space
    paths: Array
    is_ancestor: Array  # [state] -> whether the path in focus passes it
    counts: Record  # paths: how many are numbered; focus: the one last expanded

    @classmethod
    def starting_at(cls, inner: Space, start: int, capacity: int) -> "Paths":
        paths = cls(
            inner, np.empty(capacity, _PATH), np.zeros(capacity, np.bool_), record(paths=np.int64, focus=np.int64)
        )
        paths.paths[ROOT], paths.is_ancestor[start], paths.counts.paths = (start, NOWHERE, 0), True, 1
        return paths

    def with_capacity(self, capacity: int) -> "Paths":
        marks = enlarged(self.is_ancestor, capacity, zeroed=True)
        return self._replace(
            inner=self.inner.with_capacity(capacity), paths=enlarged(self.paths, capacity), is_ancestor=marks
        )

    def focus_on(self, node: int) -> None:
        """Only the parts in which the two paths differ are marked anew, which in a depth-first search is little."""
        paths, old, new = self.paths, signed(self.counts.focus), signed(node)
        while old != new:
            if paths[old].depth >= paths[new].depth:
                self.is_ancestor[paths[old].end] = False
                old = signed(paths[old].parent)
            else:
                new = signed(paths[new].parent)
        new = self.counts.focus = signed(node)
        while new != old:
            self.is_ancestor[paths[new].end] = True
            new = signed(paths[new].parent)

    def is_goal(self, node: int) -> bool:
        return self.inner.is_goal(self.paths[node].end)

    def heuristic(self, node: int) -> float:
        return self.inner.heuristic(self.paths[node].end)

    def moves_from(self, node: int, arrival: int) -> range:
        self.focus_on(node)
        return self.inner.moves_from(self.paths[node].end, arrival)

    def moves_back(self, node: int, arrival: int) -> range:
        self.focus_on(node)
        return self.inner.moves_back(self.paths[node].end, arrival)

    def move_at(self, place: int) -> int:
        return self.inner.move_at(place)

    def result(self, node: int, move: int) -> int:
        state = self.inner.result(self.paths[node].end, move)
        if state == NOWHERE or self.is_ancestor[state]:
            return NOWHERE
        longer = self.paths[unsigned(self.counts.paths)]
        longer.end, longer.parent, longer.depth = state, node, self.paths[node].depth + 1
        self.counts.paths += 1
        return self.counts.paths - 1

    def step_cost(self, node: int, move: int, entered: int) -> float:
        return self.inner.step_cost(self.paths[node].end, move, self.paths[entered].end)

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(self.paths[node].parent)

    def name_precedes(self, node: int, other: int) -> bool:
        return self.inner.name_precedes(self.paths[node].end, self.paths[other].end)
