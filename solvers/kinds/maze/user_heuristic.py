"""Runs a user's heuristic inside the compiled loops, which call back for each cell when they first need it."""

import functools
from collections.abc import Sequence

import numpy as np

from solvers.formats.grid import Cell
from solvers.kinds.maze.model import Maze, Terrain
from solvers.kinds.maze.space import Grid
from solvers.runtime.compiled import Array
from solvers.search.user_heuristic import Asker, UserHeuristic


class CellAsker(Asker):
    def __init__(self, heuristic: UserHeuristic, maze: Maze) -> None:
        super().__init__(heuristic.caller())
        self.maze = maze
        self.known: dict[int, float] = {}  # the estimates so far, by cell

    def at(self, cell: int) -> float:
        if cell not in self.known:
            place = divmod(cell, self.maze.terrain.columns)
            self.known[cell] = min([self.ask(place, goal) for goal in self.maze.goals])
        return self.known[cell]

    def table(self) -> Array:
        """NaN for a cell that was not asked about."""
        table = np.full(self.maze.terrain.open.size, np.nan)
        table[list(self.known)] = list(self.known.values())
        return table

    def guiding(self, grid: Grid) -> Grid:
        """It serves for as long as this asker lives."""
        table = np.zeros(self.maze.terrain.open.size + 1)  # zeros take no time or memory until they are touched
        return grid._replace(table=table, asker=self.address_of(lambda: self.at(int(table[-1]))))


@functools.lru_cache(maxsize=4)
def every_estimate(heuristic: UserHeuristic, terrain: Terrain, goals: Sequence[Cell]) -> Array:
    """For the open cells, in reading order."""
    estimate = heuristic.caller()
    cells = ((row, column) for row, line in enumerate(terrain.open) for column in np.flatnonzero(line).tolist())
    return np.fromiter((min([estimate(cell, goal) for goal in goals]) for cell in cells), float)
