"""The landmarks heuristic (Goldberg and Harrelson), for any space whose states are numbered.

From a landmark L, d(L, goal) - d(L, state) is no more than the distance from the state to the goal, and so is
d(state, L) - d(goal, L). The highest such bound over a few landmarks is admissible and consistent.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, compiled_class
from solvers.runtime.instructions import larger
from solvers.runtime.machine import require_memory

_MOST_COLUMNS, _FEWEST_COLUMNS, _MOST_BYTES = 16, 4, 300_000_000
Distances = Callable[[Array, bool], Array]  # from the nearest of these states, or backwards to it; inf for no way


@compiled_class
class Bounds(NamedTuple):
    """The landmarks, as they bear on one problem's goals."""

    distances: Array  # [state, column], so that a state's lie together
    nearest: Array  # [column] -> the least of the goals' distances; -inf where they are distances to the landmark
    farthest: Array  # the greatest; inf where they are distances from it. Both hold where a way back costs the same
    margin: float  # what rounding may have added, where sums are not exact

    def least_from(self, node: int) -> float:
        least = self.margin
        for column in range(len(self.nearest)):
            distance = self.distances[node, column]
            least = larger(least, larger(self.nearest[column] - distance, distance - self.farthest[column]))
        return least - self.margin

    def least_from_each(self) -> Array:
        least = np.full(len(self.distances), self.margin)
        for distances, nearest, farthest in zip(self.distances.T, self.nearest, self.farthest):
            least = np.maximum(least, np.maximum(nearest - distances, distances - farthest))
        return least - self.margin


NO_BOUNDS = Bounds(np.empty((0, 0)), np.empty(0), np.empty(0), 0.0)


@dataclass(frozen=True)
class Landmarks:
    distances: Array
    is_symmetric: bool  # else every second column holds the distances to a landmark
    margin: float
    seconds: float

    @classmethod
    def build(cls, regions: Array, distances: Distances, is_symmetric: bool, grain: float | None) -> "Landmarks":
        """Each landmark is the state farthest from those before, and each region has its own.

        `regions` numbers the parts that no move joins, with -1 for a wall. Any `grain` divides every cost.
        """
        began, count = time.perf_counter(), len(regions)
        columns = min(_MOST_COLUMNS, max(_FEWEST_COLUMNS, _MOST_BYTES // (16 * count) * 2))
        require_memory(count * (columns + 8) * 8, "the table of landmarks")
        table, states = np.empty((count, columns)), np.flatnonzero(regions >= 0)
        regions, ways = regions[states], (False,) if is_symmetric else (False, True)

        def farthest(gaps: Array) -> Array:
            """The first in each region."""
            widest = np.zeros(regions.max() + 1)
            np.maximum.at(widest, regions, gaps)
            places = np.flatnonzero(gaps == widest[regions])
            return states[places[np.unique(regions[places], return_index=True)[1]]]

        gaps = np.minimum.reduce([distances(farthest(np.zeros(len(states))), way)[states] for way in ways])
        for column in range(0, columns, len(ways)):
            landmarks = farthest(gaps)
            found = [distances(landmarks, way) for way in ways]
            gaps = np.minimum.reduce(([gaps] if column else []) + [one[states] for one in found])
            for place, one in enumerate(found, column):
                table[:, place] = np.minimum(one, one[np.isfinite(one)].max())  # cut off so, they are still bounds
        longest = float(table.max())
        margin = 0.0 if grain and longest < grain * 2**52 else longest * (len(states) + 2) * 2**-52
        return cls(table, is_symmetric, margin, time.perf_counter() - began)

    def towards(self, goals: Array) -> Bounds:
        own = self.distances[goals]
        nearest, farthest = own.min(axis=0), own.max(axis=0)
        if not self.is_symmetric:
            nearest[1::2], farthest[::2] = -np.inf, np.inf
        return Bounds(self.distances, nearest, farthest, self.margin)
