"""A maze as the shared loops see it: cells in reading order, each with a mask of the moves it allows."""

import functools
import math
from typing import NamedTuple

import numpy as np

from solvers.maze.model import FENCE_BELOW, FENCE_RIGHT, WATER, Maze, Terrain
from solvers.search.compiled import Array, compiled_class, helper, signed, unsigned
from solvers.search.directions import COLUMN_STEP, DOWN, LEFT, REVERSE, RIGHT, ROW_STEP, UP, cell_offsets

# √2 rounded to 32 binary places. Sums of it are exact, so paths of equal cost tie on every machine.
DIAGONAL = round(math.sqrt(2) * 2**32) / 2**32
BLIND, MANHATTAN, EUCLIDEAN, OCTILE, CHEBYSHEV, TABLE = range(6)
MEASURES = {None: BLIND, "manhattan": MANHATTAN, "euclidean": EUCLIDEAN, "octile": OCTILE, "chebyshev": CHEBYSHEV}
_MOST_TARGETS = 64  # past this many goals, estimates aim at the box around them all


def _beyond(plane: Array, move: int) -> Array:
    """For each cell, the plane's value one move away; nothing off the grid."""
    down, across, (rows, columns) = 1 + ROW_STEP[move], 1 + COLUMN_STEP[move], plane.shape
    return np.pad(plane, 1)[down : down + rows, across : across + columns]


@functools.lru_cache(maxsize=2)
def exits_of(terrain: Terrain, diagonal: bool, cuts_corners: bool) -> Array:
    """One mask serves for blocks, walls between cells, corner rules and one-way ground."""
    ground, is_open = terrain.ground, terrain.open
    moves = range(8 if diagonal else 4)
    allowed = [is_open & _beyond(is_open, move) for move in moves]
    if terrain.features & WATER:
        water = ground & WATER > 0
        allowed = [allowed[move] & (water | ~_beyond(water, move)) for move in moves]
    right, below = ground & FENCE_RIGHT > 0, ground & FENCE_BELOW > 0
    fence = [_beyond(below, UP), _beyond(right, LEFT), right, below] if terrain.fenced else None
    exits = np.zeros(ground.shape, np.uint8)
    for move in moves:
        legal = allowed[move]
        if move <= DOWN and fence:
            legal = legal & ~fence[move]
        elif move > DOWN:
            vertical, sideways = (UP if ROW_STEP[move] < 0 else DOWN), (LEFT if COLUMN_STEP[move] < 0 else RIGHT)
            if fence:
                one, other = (fence[a] | _beyond(fence[b], a) for a, b in ((vertical, sideways), (sideways, vertical)))
                legal = legal & ~(one & other if cuts_corners else one | other)
            if not cuts_corners:
                legal = legal & allowed[vertical] & allowed[sideways]
        exits |= legal.view(np.uint8) * np.uint8(1 << move)
    return exits.ravel()


@functools.lru_cache(maxsize=2)
def _entrances_of(terrain: Terrain, diagonal: bool, cuts_corners: bool) -> Array:
    """The moves that a search from the goal may make. They differ from the exits only beside water."""
    exits = exits_of(terrain, diagonal, cuts_corners)
    if not terrain.features & WATER:
        return exits
    grid = exits.reshape(terrain.rows, terrain.columns)
    return np.bitwise_or.reduce([(_beyond(grid, move) >> (move ^ REVERSE) & 1) << move for move in range(8)]).ravel()


@helper
def open_ground_distance(measure: int, down: int, across: int) -> float:
    if measure == MANHATTAN:
        return float(down + across)
    if measure == OCTILE:
        return abs(down - across) + DIAGONAL * min(down, across)
    if measure == EUCLIDEAN:
        return math.sqrt(down * down + across * across)
    return float(max(down, across))


@compiled_class
class Grid(NamedTuple):
    exits: Array
    entrances: Array
    offsets: Array  # [move] -> what it adds to a cell's number
    costs: Array  # of entering each cell; empty where all cost `cheapest`
    goal_flags: Array
    targets: Array  # boxes that hold the goals: top, left, bottom, right
    table: Array  # a user's estimates
    measure: int
    columns: int
    cheapest: float  # scales the estimates, so that they stay admissible whatever the costs
    backwards: bool = False  # a search from the goal pays for the cell that it leaves

    @classmethod
    def new(cls, maze: Maze, heuristic: str | Array | None) -> "Grid":
        terrain, goals = maze.terrain, np.array(maze.goals, np.int64)
        goal_flags = np.zeros(terrain.rows * terrain.columns, np.bool_)
        goal_flags[goals @ (terrain.columns, 1)] = True
        costs = terrain.costs.ravel() if terrain.weighted and terrain.costs is not None else np.frombuffer(b"")
        boxes = (goals, goals) if len(goals) <= _MOST_TARGETS else (goals.min(0)[None], goals.max(0)[None])
        table, measure = (heuristic, TABLE) if isinstance(heuristic, np.ndarray) else (np.empty(0), MEASURES[heuristic])
        rules = terrain, maze.diagonal, maze.cuts_corners
        offsets = np.array(cell_offsets(terrain.columns), np.int64)
        return cls(
            exits_of(*rules), _entrances_of(*rules), offsets, costs, goal_flags, np.hstack(boxes),
            table, measure, terrain.columns, terrain.cheapest,
        )  # fmt: skip

    def is_goal(self, node: int) -> bool:
        return self.goal_flags[node]

    def moves_from(self, node: int, arrival: int) -> int:
        return self.exits[node]

    def moves_back(self, node: int) -> int:
        return self.entrances[node]

    def follow(self, node: int, move: int) -> int:
        return int(node) + self.offsets[move]

    def step_cost(self, node: int, move: int, child: int) -> float:
        cost = self.costs[node if self.backwards else child] if len(self.costs) else self.cheapest
        return cost * DIAGONAL if move > DOWN else cost

    def estimate(self, node: int) -> float:
        if self.measure == BLIND:
            return 0.0
        if self.measure == TABLE:
            return self.table[node]
        row = signed(unsigned(node) // unsigned(self.columns))
        column, nearest = signed(node) - row * self.columns, math.inf
        for box in range(len(self.targets)):
            down = max(self.targets[box, 0] - row, row - self.targets[box, 2], 0)
            across = max(self.targets[box, 1] - column, column - self.targets[box, 3], 0)
            nearest = min(nearest, open_ground_distance(self.measure, down, across))
        return nearest * self.cheapest
