"""Distances in an easier level, whose doors are open, whose boxes are gone, and whose ice is free to cross.

No true distance is shorter, so the heuristics that are made of these are admissible.
"""

import functools
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csgraph, csr_array

from solvers.formats.grid import Cell
from solvers.kinds.level.model import Level
from solvers.kinds.maze.space import exits_of
from solvers.runtime.compiled import Array
from solvers.search.directions import DOWN, cell_offsets


class Distances:
    """Cells are numbered in reading order."""

    def __init__(self, level: Level) -> None:
        self.level, self.contents, self.columns = level, level.contents, level.terrain.columns
        self.count, self.offsets = level.terrain.open.size, np.array(cell_offsets(self.columns)[: DOWN + 1])

    def numbers(self, cells: Iterable[Cell]) -> Array:
        return np.array([row * self.columns + column for row, column in cells], np.int64)

    def truths(self, cells: Iterable[Cell]) -> Array:
        truths = np.zeros(self.count, np.bool_)
        truths[self.numbers(cells)] = True
        return truths

    @functools.cached_property
    def exits(self) -> Array:
        """For each cell, a bit for each move that neither a wall nor a one-way cell forbids."""
        exits = exits_of(self.level.terrain, False, False).copy()
        arrows = np.full(self.count, -1)
        arrows[self.numbers(self.contents.arrow_at)] = list(self.contents.arrow_at.values())
        for move, offset in enumerate(self.offsets):
            is_against = (arrows >= 0) & (arrows != move)
            exits[is_against | np.roll(is_against, -offset)] &= np.uint8(255 ^ 1 << move)
        return exits

    @functools.cached_property
    def landings(self) -> Array:
        """Where entering each cell puts the player."""
        landings, twins = np.arange(self.count, dtype=np.int32), self.contents.twin_of
        landings[self.numbers(twins)] = self.numbers(twins.values())
        return landings

    @functools.cached_property
    def entry_costs(self) -> Array:
        return np.array(self.level.maze.step_costs(DOWN, np.arange(self.count)))

    def _steps(self) -> tuple[Array, Array]:
        """Each cell that can be left, once for each way; and what that adds to its number."""
        cells, moves = np.nonzero(self.exits[:, None] >> np.arange(DOWN + 1, dtype=np.uint8) & 1)
        return cells, self.offsets[moves]

    def _graph(self, tails: Array, heads: Array, costs: Array) -> csr_array:
        return csr_array((costs, (tails, heads)), shape=(self.count, self.count))

    @functools.cached_property
    def _walks(self) -> csr_array:
        tails, offsets = self._steps()
        costs = np.where(self.truths(self.contents.ice)[tails], 0.0, self.entry_costs[tails + offsets])
        return self._graph(tails, self.landings[tails + offsets], costs)

    @functools.cached_property
    def to_the_goal(self) -> Array:
        if not self.level.goals:
            return np.zeros(self.count)
        return csgraph.dijkstra(self._walks.T, indices=self.numbers(self.level.goals), min_only=True)

    @functools.cached_property
    def required_cells(self) -> Array:
        return self.numbers(self.contents.things[number].cells[0] for number in self.contents.required)

    @functools.cached_property
    def to_each_required(self) -> Array:
        """By cell, and then by dot or coin."""
        return np.ascontiguousarray(csgraph.dijkstra(self._walks.T, indices=self.required_cells).T)

    @functools.cached_property
    def pushes(self) -> Array:
        """For a box on each cell, to the nearest target. It is infinite on a dead square."""
        if not self.level.has_targets:
            return np.zeros(self.count)
        is_floor, tails, heads = ~self.truths(self.contents.barred_to_boxes), [], []
        for move, offset in enumerate(self.offsets):
            may_leave = self.exits >> move & 1 > 0
            boxes = np.flatnonzero(may_leave & np.roll(may_leave, offset) & np.roll(is_floor, -offset))
            tails.append(boxes)
            heads.append(boxes + offset)
        pulls = self._graph(np.concatenate(heads), np.concatenate(tails), np.ones(sum(map(len, tails))))
        targets = self.numbers(self.level.targets)
        return csgraph.dijkstra(pulls, indices=targets, min_only=True) if len(targets) else np.full(self.count, np.inf)

    def reach(self, shut: Iterable[Cell]) -> Array:
        """For each cell, whether the start may reach it while these cells are shut."""
        walks = self._walks.tocoo()
        kept = ~self.truths(shut)[walks.col]
        graph = self._graph(walks.row[kept], walks.col[kept], np.ones(kept.sum()))
        start, reached = self.numbers([self.level.start.cell])[0], np.zeros(self.count, np.bool_)
        reached[csgraph.breadth_first_order(graph, start, return_predecessors=False)] = True
        return reached.reshape(-1, self.columns)
