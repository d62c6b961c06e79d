"""Jump point search (Harabor and Grastien) without corner cutting: A* whose successors lie far away.

On even ground many paths tie. Of these it follows only those that go diagonally first, so it can run
along a line until a wall ends beside it and opens a way that no such path would otherwise reach.
How far each such run goes is measured once for a map, as in JPS+.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solvers.formats.grid import Cell
from solvers.kinds.maze.model import Maze, Terrain
from solvers.kinds.maze.space import Grid, exits_of
from solvers.runtime.compiled import Array, compiled_class, helper, kernel, prefetch, signed, unsigned
from solvers.search.directions import (
    COLUMN_STEP,
    DOWN,
    DOWN_LEFT,
    LEFT,
    NO_MOVE,
    RIGHT,
    ROW_STEP,
    UP,
    UP_LEFT,
    cell_offsets,
)
from solvers.search.engine.compass import has, only
from solvers.search.engine.space import NOWHERE


@helper
def _parts(diagonal: int) -> tuple[int, int]:
    return (UP if diagonal < DOWN_LEFT else DOWN), (RIGHT if diagonal & 1 else LEFT)


@helper
def _forced_turns(exits: Array, cell: int, move: int, offset: int) -> int:
    """The sides that are open here, but were walled one cell back."""
    sides = only(UP) | only(DOWN) if LEFT <= move <= RIGHT else only(LEFT) | only(RIGHT)
    return sides & signed(exits[unsigned(cell)]) & ~signed(exits[unsigned(cell - offset)])


@kernel
def _measure_runs(exits: Array, offsets: Array, is_goal: Array, runs: Array) -> None:
    """A cell's run is one longer than the next cell's, unless that is a jump point. Straight ones come first."""
    for move in range(NO_MOVE):
        offset, (vertical, sideways) = offsets[move], _parts(move)
        for place in range(len(exits)):
            cell = place if offset < 0 else len(exits) - 1 - place
            if not has(exits[cell], move):
                continue
            beyond = cell + offset
            if move <= DOWN:
                is_a_jump_point = _forced_turns(exits, beyond, move, offset) != 0
            else:
                is_a_jump_point = runs[beyond, vertical] > 0 or runs[beyond, sideways] > 0
            run = signed(runs[beyond, move])
            runs[cell, move] = 1 if is_a_jump_point or is_goal[beyond] else run + 1 if run > 0 else run - 1


@functools.lru_cache(maxsize=2)
def _runs_of(terrain: Terrain, goals: Sequence[Cell]) -> Array:
    """[cell, move] -> the steps to the next jump point or one of these goals; else minus the steps to the wall."""
    is_goal = np.zeros((terrain.rows, terrain.columns), np.bool_)
    is_goal[tuple(np.array(goals, int).reshape(-1, 2).T)] = True
    runs = np.zeros((is_goal.size, NO_MOVE), np.int16)
    _measure_runs(exits_of(terrain, True, False), np.array(cell_offsets(terrain.columns)), is_goal.ravel(), runs)
    return runs


def _natural_moves(arrival: int, forced: int) -> int:
    """Those that no path of the same cost makes sooner."""
    if arrival == NO_MOVE:
        return 255
    if arrival > DOWN:
        return only(arrival) | sum(map(only, _parts(arrival)))
    straight = only(arrival) | forced
    return straight | sum(
        only(move) for move in range(UP_LEFT, NO_MOVE) if all(has(straight, part) for part in _parts(move))
    )


_NATURAL = np.array(
    [[_natural_moves(arrival, forced) for forced in range(16)] for arrival in range(NO_MOVE + 1)], np.uint8
)
_STEPS = np.array([ROW_STEP, COLUMN_STEP], np.int64)


@compiled_class
class Jumps(NamedTuple):
    grid: Grid
    runs: Array
    goal_row: int  # of the one goal that `runs` does not know, so that all of a map's queries can share them
    goal_column: int

    @classmethod
    def new(cls, grid: Grid, maze: Maze) -> "Jumps":
        return cls(grid, _runs_of(maze.terrain, maze.goals if len(maze.goals) > 1 else ()), *map(int, maze.goals[0]))

    def is_goal(self, node: int) -> bool:
        return self.grid.is_goal(node)

    def heuristic(self, node: int) -> float:
        return self.grid.heuristic(node)

    def moves_from(self, node: int, arrival: int) -> range:
        exits = self.grid.exits
        forced = _forced_turns(exits, signed(node), arrival, self.grid.offsets[arrival]) if arrival <= DOWN else 0
        return self.grid.compass.onward(exits[node] & _NATURAL[arrival, unsigned(forced)], arrival)

    def moves_back(self, node: int, arrival: int) -> range:
        return self.moves_from(node, arrival)  # even ground is the same both ways

    def name_precedes(self, node: int, other: int) -> bool:
        return node < other

    def with_capacity(self, capacity: int) -> "Jumps":
        return self

    def move_at(self, place: int) -> int:
        return self.grid.compass.move_at(place)

    def result(self, node: int, move: int) -> int:
        """To the next jump point, unless the goal comes first, or a straight way to it."""
        run, offset, (row, column) = signed(self.runs[node, move]), self.grid.offsets[move], self.grid.place_of(node)
        down, across = self.goal_row - row, self.goal_column - column
        ahead, aside = down * _STEPS[0, move], across * _STEPS[1, move]
        if move <= DOWN:
            is_in_line = ahead + aside == abs(down) + abs(across)
            if is_in_line and 0 < ahead + aside <= abs(run):
                return signed(node) + (ahead + aside) * offset
        elif 0 < min(ahead, aside) <= abs(run):
            turn, (vertical, sideways) = signed(node) + min(ahead, aside) * offset, _parts(signed(move))
            if abs(ahead - aside) <= abs(signed(self.runs[turn, vertical if ahead > aside else sideways])):
                return turn
        if run <= 0:
            return NOWHERE
        prefetch(self.runs, (signed(node) + run * offset) * NO_MOVE)  # for when its turn comes
        return signed(node) + run * offset

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def step_cost(self, node: int, move: int, entered: int) -> float:
        cells = (signed(entered) - signed(node)) / self.grid.offsets[move]
        return cells * self.grid.step_cost(node, move, entered)
