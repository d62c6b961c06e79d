"""A maze as the shared loops see it: cells in reading order, each with a mask of the moves it allows."""

import functools
import math
from typing import NamedTuple

import numpy as np

from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, WATER, Maze, Terrain
from solvers.runtime.compiled import Array, compiled_class, helper, signed, unsigned
from solvers.runtime.instructions import call_address
from solvers.search.directions import COLUMN_STEP, DOWN, LEFT, NO_MOVE, REVERSE, RIGHT, ROW_STEP, UP, cell_offsets
from solvers.search.engine.compass import Compass
from solvers.search.engine.landmarks import NO_BOUNDS, Bounds
from solvers.search.engine.space import NOWHERE
from solvers.search.rules import USUAL

# √2 rounded to 32 binary places. Sums of it are exact, so paths of equal cost tie on every machine.
DIAGONAL = round(math.sqrt(2) * 2**32) / 2**32


@compiled_class
class Measure(NamedTuple):
    """The distance on open ground, from the rows and the columns between two cells."""

    longer: float  # for each step along the longer side
    shorter: float  # and along the shorter
    straight: bool = False  # the straight line instead


MEASURES = {
    None: Measure(0.0, 0.0),
    "manhattan": Measure(1.0, 1.0),
    "euclidean": Measure(1.0, 1.0, straight=True),
    "octile": Measure(1.0, DIAGONAL - 1),
    "chebyshev": Measure(1.0, 0.0),
}
_RECIPROCAL_BITS = 38  # exact for every cell of the largest maze, and no product overflows
_USUAL_ORDER = USUAL.moves()
_WIDEST_SPREAD = 10_000
_MOST_TARGETS = 64  # past this many goals, estimates aim at the box that they fill, or else come from a table


def diagonal_of(terrain: Terrain) -> float:
    """Beside very dear cells, what DIAGONAL rounds away could outweigh a cheap step."""
    return math.sqrt(2) if terrain.dearest > _WIDEST_SPREAD * terrain.cheapest else DIAGONAL


def _beyond(plane: Array, move: int) -> Array:
    """For each cell, the plane's value one move away; nothing off the grid."""
    shifted, parts = (
        np.zeros_like(plane),
        {-1: (np.s_[1:], np.s_[:-1]), 0: (np.s_[:], np.s_[:]), 1: (np.s_[:-1], np.s_[1:])},
    )
    (rows, their_rows), (columns, their_columns) = parts[ROW_STEP[move]], parts[COLUMN_STEP[move]]
    shifted[rows, columns] = plane[their_rows, their_columns]
    return shifted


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


@functools.lru_cache(maxsize=2)
def _costs_of(terrain: Terrain) -> tuple[Array, Array]:
    """The costs as floats or as bytes, and the other array empty. Both are empty on even ground."""
    costs = terrain.costs.ravel() if terrain.weighted and terrain.costs is not None else np.frombuffer(b"")
    if terrain.whole_costs and terrain.dearest <= 255:
        return costs[:0], costs.astype(np.uint8)
    return costs, np.empty(0, np.uint8)


@helper
def open_ground_distance(measure: Measure, down: int, across: int) -> float:
    if measure.straight:
        return math.sqrt(down * down + across * across)
    return measure.longer * max(down, across) + measure.shorter * min(down, across)


@compiled_class
class Grid(NamedTuple):
    exits: Array
    entrances: Array
    offsets: Array  # [move] -> what it adds to a cell's number
    costs: Array  # of entering each cell
    small_costs: Array  # instead of `costs`, where each fits a byte: an eighth of the cache misses
    goal_flags: Array  # from the first goal to the last
    targets: Array  # boxes that hold the goals: top, left, bottom, right
    table: Array  # distances to many goals; or a user's estimates, 0 until asked for, and then the cell in question
    landmarks: Bounds
    first_goal: int
    last_goal: int
    measure: Measure
    columns: int
    per_column: int  # 1 / columns in fixed point, as multiplying is quicker than dividing
    cheapest: float  # scales the estimates, so that they stay admissible whatever the costs
    diagonal: float
    compass: Compass
    backwards: bool = False  # a search from the goal pays for the cell that it leaves
    asker: int = 0  # the address of the function that fills in `table`

    @classmethod
    def new(cls, maze: Maze) -> "Grid":
        """With no heuristic."""
        terrain, goals = maze.terrain, maze.goal_cells
        numbers = maze.goal_numbers
        first, last = int(numbers.min()), int(numbers.max())
        goal_flags = np.zeros(last - first + 1, np.bool_)
        goal_flags[numbers - first] = True
        boxes = (goals, goals) if len(goals) <= _MOST_TARGETS else (goals.min(0)[None], goals.max(0)[None])
        rules = terrain, maze.diagonal, maze.cuts_corners
        offsets = np.array(cell_offsets(terrain.columns), np.int64)
        return cls(
            exits_of(*rules), _entrances_of(*rules), offsets, *_costs_of(terrain), goal_flags, np.hstack(boxes),
            np.empty(0), NO_BOUNDS, first, last, MEASURES[None], terrain.columns,
            (1 << _RECIPROCAL_BITS) // terrain.columns + 1, terrain.cheapest, diagonal_of(terrain),
            Compass.in_order(_USUAL_ORDER),
        )  # fmt: skip

    def every_goal_flag(self) -> Array:
        return np.pad(self.goal_flags, (self.first_goal, len(self.exits) - 1 - self.last_goal))

    def is_goal(self, node: int) -> bool:
        return self.first_goal <= node <= self.last_goal and self.goal_flags[unsigned(node - self.first_goal)]

    def moves_from(self, node: int, arrival: int) -> range:
        return self.compass.onward(self.exits[node], arrival)

    def moves_back(self, node: int, arrival: int) -> range:
        return self.compass.onward(self.entrances[node], arrival)

    def move_at(self, place: int) -> int:
        return self.compass.move_at(place)

    def result(self, node: int, move: int) -> int:
        return signed(unsigned(signed(node) + self.offsets[move]))  # so it is known at once to be somewhere

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        """By the move, which spares a cache miss at each step of a long path."""
        return NOWHERE if arrival == NO_MOVE else signed(node) - self.offsets[arrival]

    def name_precedes(self, node: int, other: int) -> bool:
        return node < other

    def with_capacity(self, capacity: int) -> "Grid":
        return self

    def in_order(self, order: tuple[int, ...]) -> "Grid":
        return self._replace(compass=Compass.in_order(order))

    def step_cost(self, node: int, move: int, entered: int) -> float:
        cell, cost = node if self.backwards else entered, self.cheapest
        if len(self.small_costs):
            cost = float(self.small_costs[cell])
        elif len(self.costs):
            cost = self.costs[cell]
        return cost * self.diagonal if move > DOWN else cost

    def place_of(self, node: int) -> tuple[int, int]:
        row = signed(node) * self.per_column >> _RECIPROCAL_BITS
        return row, signed(node) - row * self.columns

    def asked(self, node: int) -> float:
        if self.table[node] == 0:
            self.table[len(self.table) - 1] = node
            self.table[node] = call_address(self.asker)
        return self.table[node]

    def heuristic(self, node: int) -> float:
        if self.measure.longer == 0:
            return self.asked(node) if len(self.table) else 0.0
        if len(self.landmarks.distances):
            return max(self.on_open_ground(node), self.landmarks.least_from(node))
        return self.on_open_ground(node)

    def on_open_ground(self, node: int) -> float:
        row, column = self.place_of(node)
        if self.first_goal == self.last_goal:  # the usual case, in the fewest steps
            down, across = abs(self.targets[0, 0] - row), abs(self.targets[0, 1] - column)
            return open_ground_distance(self.measure, down, across) * self.cheapest
        if len(self.table):
            return self.table[node] * self.cheapest
        nearest = math.inf
        for box in range(len(self.targets)):
            down = max(self.targets[box, 0] - row, row - self.targets[box, 2], 0)
            across = max(self.targets[box, 1] - column, column - self.targets[box, 3], 0)
            nearest = min(nearest, open_ground_distance(self.measure, down, across))
        return nearest * self.cheapest
