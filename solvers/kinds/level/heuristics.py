"""A level's heuristics, compiled. They read a state as a row: its cell, a bit for each thing taken, and its boxes."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, helper, large_helper, signed
from solvers.search.result import ENDLESS

if TYPE_CHECKING:  # see space.py
    from solvers.kinds.level.distances import Distances

BLIND, SPANNING_TREE, PUSHES, THINGS_LEFT, ASKED = range(5)
BITS = 32
_NO_TABLE = np.empty((0, 0))


@helper
def is_taken(row: Array, thing: int) -> bool:
    return bool(signed(row[1 + thing // BITS]) >> thing % BITS & 1)


def first_box(things: int) -> int:
    """Its place in a row."""
    return 1 + -(-things // BITS)


@compiled_class
class Estimator(NamedTuple):
    which: int
    first_box: int
    counted: Array  # the things that it looks at
    cells: Array  # of those
    to_each: Array  # [cell, place in `counted`] -> distance
    to_the_goal: Array
    pushes: Array
    waiting: Array  # scratch, for Prim's algorithm
    links: Array

    @classmethod
    def new(cls, which: int, distances: "Distances") -> "Estimator":
        level, things = distances.level, distances.contents.things
        pickups = [number for number, thing in enumerate(things) if thing.is_picked_up]
        counted = np.array(pickups if which == THINGS_LEFT else level.contents.required, np.int64)
        has_a_tree = which == SPANNING_TREE
        return cls(
            which,
            first_box(len(things)),
            counted,
            distances.required_cells,
            distances.to_each_required if has_a_tree and len(counted) else _NO_TABLE,
            distances.to_the_goal if has_a_tree else np.empty(0),
            distances.pushes * level.terrain.cheapest,
            np.empty(len(counted), np.int64),
            np.empty(len(counted)),
        )

    def note(self, row: Array, facts: Record) -> None:
        """Give a state its estimate. `facts.tree` is NaN unless the same things were left in its parent."""
        estimate = 0.0
        if self.which == SPANNING_TREE:
            if np.isnan(facts.tree):
                facts.tree = _spanning_tree(self, row)
            estimate = facts.tree + self.to_the_nearest(row)
        elif self.which == PUSHES:
            for place in range(self.first_box, len(row)):
                estimate += self.pushes[row[place]]
        elif self.which == THINGS_LEFT:
            for place in range(self.first_box, len(row)):
                estimate += self.pushes[row[place]] > 0
            for thing in self.counted:
                estimate += not is_taken(row, thing)
        elif self.which == ASKED:
            estimate = np.nan
        facts.estimate = ENDLESS if estimate > ENDLESS else estimate

    def to_the_nearest(self, row: Array) -> float:
        """The thing that is left; or the goal, if none is."""
        nearest, is_done = np.inf, True
        for place in range(len(self.counted)):
            if not is_taken(row, self.counted[place]):
                nearest, is_done = min(nearest, self.to_each[row[0], place]), False
        return self.to_the_goal[row[0]] if is_done else nearest


@large_helper
def _spanning_tree(estimator: Estimator, row: Array) -> float:
    """Of the things left, by Prim's algorithm; and the way to the goal from the one that is nearest to it."""
    waiting, links, cells, to_each = estimator.waiting, estimator.links, estimator.cells, estimator.to_each
    count, weight = 0, np.inf
    for place in range(len(waiting)):
        if not is_taken(row, estimator.counted[place]):
            waiting[count], links[count] = place, np.inf
            weight = min(weight, estimator.to_the_goal[cells[place]])
            count += 1
    if count == 0:
        return 0.0
    count -= 1
    joined = waiting[count]
    while count > 0:
        best = 0
        for place in range(count):
            other = waiting[place]
            links[place] = min(links[place], to_each[cells[joined], other], to_each[cells[other], joined])
            if links[place] < links[best]:
                best = place
        count -= 1
        weight, joined = weight + links[best], waiting[best]
        waiting[best], links[best] = waiting[count], links[count]
    return weight
