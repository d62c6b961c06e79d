"""A maze: its ground, its rules, its ends, its name, and the replay of a solution."""

import base64
import functools
import hashlib
import math
import operator
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from solvers.formats.grid import Cell, check_shape
from solvers.kinds.maze import ABILITIES
from solvers.runtime.cache import fingerprint, slug_of
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import Ability
from solvers.search.directions import COLUMN_STEP, DOWN, NAMES, ROW_STEP, unspell
from solvers.search.face import Replay
from solvers.search.problem import UNCITED, Citation, Identity, Problem, SharedLayout
from solvers.search.result import Json, Limits, Run, format_cost
from solvers.search.rules import BY_DIRECTION, USUAL, Ordering, SearchRules

_MOST_WRITTEN_GOALS, _MOST_STORED_GOALS = 1000, 10_000
_LARGEST_AUDITED_UNASKED = 1 << 20
_MOST_MARKED_GOALS = 200
_BYTES_PER_CELL = 150
_PACKED = ("packed_ground", "packed_costs")
_STEPS = [bytes(step % 256 for step in steps).ljust(256) for steps in (ROW_STEP, COLUMN_STEP)]
_LENGTHS = [math.sqrt(2) if move > DOWN else 1 for move in range(len(NAMES))]
_ROOT_OF_TWO = _LENGTHS[-1].as_integer_ratio()
OPEN, WATER, FENCE_RIGHT, FENCE_BELOW = 1, 2, 4, 8  # what a cell's ground may be and have


@dataclass(frozen=True)
class Terrain(SharedLayout):
    """A grid, kept compressed: a batch may hold thousands, and each travels to a worker."""

    rows: int
    columns: int
    digest: str
    cheapest: float
    dearest: float
    whole_costs: bool
    features: int  # every flag that some cell has
    packed_ground: bytes = field(repr=False, compare=False)
    packed_costs: bytes = field(repr=False, compare=False)  # empty where every open cell costs 1

    @classmethod
    def of(cls, costs: np.ndarray, features: np.ndarray | None = None) -> "Terrain":
        """`costs` holds the cost of entering each cell, 0 or False for a wall; `features` holds flags."""
        check_shape(*costs.shape)
        ground = (costs > 0).astype(np.uint8)
        paid = costs[costs > 0]
        if not len(paid):
            raise InputError("every cell is a wall. Open the start, the goal and a way between them.")
        if features is not None:
            ground |= features
        cheapest, dearest = float(paid.min()), float(paid.max())
        planes = ground.tobytes(), b"" if cheapest == dearest == 1 else costs.astype("<f8").tobytes()
        digest = fingerprint(costs.shape, [hashlib.sha256(plane).hexdigest() for plane in planes])
        whole = not planes[1] or bool((paid % 1 == 0).all())
        flags = int(np.bitwise_or.reduce(ground, axis=None))
        packed = [plane and zlib.compress(plane, 1) for plane in planes]
        return cls(costs.shape[0], costs.shape[1], digest, cheapest, dearest, whole, flags, packed[0], packed[1])

    @classmethod
    def from_json(cls, stored: Json) -> "Terrain":
        return cls(**{**stored, **{name: base64.b64decode(stored[name]) for name in _PACKED}})

    def to_json(self) -> Json:
        return {**vars(self), **{name: base64.b64encode(getattr(self, name)).decode() for name in _PACKED}}

    @property
    def byte_count(self) -> int:
        return len(self.packed_ground) + len(self.packed_costs)

    @property
    def ground(self) -> np.ndarray:
        return _unpack(self.packed_ground, "u1").reshape(self.rows, self.columns)

    @property
    def costs(self) -> np.ndarray | None:
        return _unpack(self.packed_costs, "<f8").reshape(self.rows, self.columns) if self.packed_costs else None

    @property
    def open(self) -> np.ndarray:
        return (self.ground & OPEN).view(np.bool_)

    @property
    def weighted(self) -> bool:
        return self.cheapest != self.dearest

    def differences(self, other: "Terrain") -> np.ndarray | None:
        """The cells that are unlike the other's; None if the two differ in size."""
        if (self.rows, self.columns) != (other.rows, other.columns):
            return None
        mine, theirs = (terrain.open if terrain.costs is None else terrain.costs for terrain in (self, other))
        return (self.ground != other.ground) | (mine != theirs)

    @property
    def has_water(self) -> bool:
        return bool(self.features & WATER)

    @property
    def fenced(self) -> bool:
        return bool(self.features & (FENCE_RIGHT | FENCE_BELOW))


@functools.lru_cache(maxsize=4)
def _unpack(packed: bytes, dtype: str) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), dtype)


@dataclass(frozen=True, repr=False)
class Maze(Problem):
    terrain: Terrain
    start: Cell
    goals: Sequence[Cell]  # reaching any one will do
    diagonal: bool = False
    cuts_corners: bool = False
    name: str = "maze"
    generated: bool = False
    search_rules: SearchRules = USUAL
    citation: Citation = field(default=UNCITED, compare=False, repr=False)

    kind: ClassVar[str] = "maze"
    abilities: ClassVar[frozenset[Ability]] = ABILITIES
    skips_the_move_back: ClassVar[bool] = True
    ordering: ClassVar[Ordering] = BY_DIRECTION

    def __post_init__(self) -> None:
        terrain = self.terrain
        goals = self.goals
        if len(goals) > _MOST_WRITTEN_GOALS and (self.goal_cells < terrain.open.shape).all():
            goals = [] if self.goal_cells.min() >= 0 and terrain.open[tuple(self.goal_cells.T)].all() else goals
        for role, (row, column) in [("start", self.start), *(("goal", goal) for goal in goals)]:
            if not (0 <= row < terrain.rows and 0 <= column < terrain.columns):
                raise InputError(
                    f"the {role} {row},{column} is outside the grid of {terrain.rows} rows and "
                    f"{terrain.columns} columns. Write row,column, counting from 0."
                )
            if not terrain.ground[row, column] & OPEN:
                raise InputError(f"the {role} {row},{column} is a wall. Name an open cell as row,column, from 0.")

    def between(self, start: Cell, goal: Cell | Sequence[Cell]) -> "Maze":
        """The same map with other ends. The goal may be a list of cells."""
        try:
            ends = [(operator.index(row), operator.index(column)) for row, column in [start, *np.atleast_2d(goal)]]
        except (TypeError, ValueError):
            raise InputError("give each end as (row, column), counting from 0.") from None
        return replace(self, start=ends[0], goals=tuple(sorted(set(ends[1:]))))

    @property
    def summary(self) -> str:
        goals = self.label(self.goals[0]) if len(self.goals) == 1 else f"any of {len(self.goals):,} goals"
        return f"{self.size}, from {self.label(self.start)} to {goals}"

    def is_goal(self, state: Cell) -> bool:
        return state in self.goals

    def successors(self, state: Cell) -> Iterator[tuple[str, Cell, float]]:
        for move in self.search_rules.moves():
            entered = state[0] + ROW_STEP[move], state[1] + COLUMN_STEP[move]
            if (self.diagonal or move <= DOWN) and self.may_step(state, entered):
                yield NAMES[move], entered, self.step_cost(move, entered)

    def step_cost(self, move: int, entered: Cell) -> float:
        """`step_costs` is the same for many moves, and `Grid.step_cost` is its compiled twin."""
        costs = self.terrain.costs
        return _LENGTHS[move] * (1 if costs is None else costs.item(entered))

    def step_costs(self, moves: np.ndarray | int, entered: np.ndarray) -> np.ndarray:
        """The cells are given by their numbers."""
        lengths, costs = np.take(_LENGTHS, moves), self.terrain.costs
        return np.broadcast_to(lengths, entered.shape) if costs is None else lengths * costs.ravel()[entered]

    def may_step(self, here: Cell, there: Cell) -> bool:
        ground = self.terrain.ground

        def may_enter(cell: Cell) -> bool:
            flags = ground.item(cell)
            return bool(flags & OPEN) and not flags & ~ground.item(here) & WATER

        def is_unfenced(one: Cell, other: Cell) -> bool:
            return one == other or not ground.item(min(one, other)) & (
                FENCE_RIGHT if one[0] == other[0] else FENCE_BELOW
            )

        if not (0 <= there[0] < self.terrain.rows and 0 <= there[1] < self.terrain.columns and may_enter(there)):
            return False
        corners = (here[0], there[1]), (there[0], here[1])  # of a straight step, these are its own ends
        ways = [is_unfenced(here, corner) and is_unfenced(corner, there) for corner in corners]
        return any(ways) if self.cuts_corners else all(ways) and all(map(may_enter, corners))

    def usual_estimator(self) -> Callable[[Cell], float] | None:
        shorter = math.sqrt(2) - 1 if self.diagonal else 1

        def distance(cell: Cell) -> float:
            apart = ((abs(cell[0] - row), abs(cell[1] - column)) for row, column in self.goals)
            return self.terrain.cheapest * min(max(sides) + shorter * min(sides) for sides in apart)

        return distance if len(self.goals) <= _MOST_MARKED_GOALS else None

    def replay(self, actions: Sequence[str]) -> Replay:
        path = unspell(" ".join(actions))
        cells = self.cells_along(path)
        legal = self.legal_moves(cells)
        return Replay(legal, tuple(cells[legal].tolist()), self._cost(path[:legal]))

    def states_after(self, actions: Sequence[str], first: int = 0) -> list[Cell]:
        return [(row, column) for row, column in self.cells_along(unspell(" ".join(actions)))[first:].tolist()]

    def new_run(self, algorithm: str, actions: Sequence[str] | None = None) -> Run:
        return Run(algorithm, moves=" ".join(actions or ()))

    @property
    def shared_layout(self) -> Terrain:
        return self.terrain

    @property
    def goal_cells(self) -> np.ndarray:
        return np.array(self.goals, np.int64).reshape(-1, 2)

    @property
    def marked_goals(self) -> Sequence[Cell]:
        """Those that get a G in a picture. None of very many does: their cells are coloured instead."""
        return self.goals if len(self.goals) <= _MOST_MARKED_GOALS else ()

    @property
    def goal_area(self) -> np.ndarray:
        """A truth for each cell."""
        area = np.zeros((self.terrain.rows, self.terrain.columns), np.bool_)
        area.ravel()[self.goal_numbers] = True
        return area

    @functools.cached_property
    def goal_numbers(self) -> np.ndarray:
        """In reading order, from 0."""
        return self.goal_cells @ (self.terrain.columns, 1)

    @property
    def size(self) -> str:
        return f"{self.terrain.rows}×{self.terrain.columns}"

    @property
    def rules(self) -> str:
        return "8 moves, cutting corners" if self.cuts_corners else "8 moves" if self.diagonal else "4 moves"

    @property
    def directions(self) -> str:
        """The rules for a reader, to whom "4 moves" would be the length of a path."""
        return self.rules.replace("moves", "directions")

    @functools.cached_property
    def directory(self) -> str:
        return f"{slug_of(self.name, 'maze')}-{self._content}{self.search_rules.suffix}"

    @functools.cached_property
    def _content(self) -> str:
        digest = fingerprint(self.terrain.digest, self.rules, self.goals[1:])[:12]
        return f"{digest}-r{self.start[0]}c{self.start[1]}-r{self.goals[0][0]}c{self.goals[0][1]}"

    @functools.cached_property
    def identity(self) -> Identity:
        goals = str(self.goals) if len(self.goals) <= _MOST_WRITTEN_GOALS else fingerprint(self.goals)
        return Identity(self._content, self.terrain.digest, str(self.start), goals)

    @property
    def quick_proof(self) -> str:
        return f"astar-{self.usual_heuristic}"

    @property
    def group(self) -> str:
        return f"Mazes, {self.directions}"

    @property
    def ends(self) -> tuple[Cell, tuple[Cell, ...]]:
        return self.start, tuple(self.goals[:_MOST_STORED_GOALS])

    @property
    def cost_is_moves(self) -> bool:
        return self.even_steps and self.terrain.cheapest == 1

    @property
    def is_worth_auditing(self) -> bool:
        return self.terrain.rows * self.terrain.columns <= _LARGEST_AUDITED_UNASKED

    def meaning_of(self, heuristic: str) -> str:
        meaning, scale = super().meaning_of(heuristic), self.terrain.cheapest
        return f"{meaning[:-1]}, times {format_cost(scale)}." if meaning and scale != 1 else meaning

    @property
    def successor_order(self) -> str:
        moves = ", ".join(NAMES[move] for move in self.search_rules.moves() if self.diagonal or move <= DOWN)
        return f"Moves are tried in the order {moves}, and never the one that undoes the last."

    def memory(self, algorithms: Sequence[Algorithm], limits: Limits) -> int:
        return _BYTES_PER_CELL * self.terrain.rows * self.terrain.columns

    def states_along(self, run: Run, most: int | None = None) -> list[Cell]:
        return [(row, column) for row, column in self.cells_along(unspell(run.moves)[:most]).tolist()]

    def costs_along(self, run: Run) -> np.ndarray:
        return self._costs_of(unspell(run.moves))

    def label(self, state: Sequence[int]) -> str:
        return f"{state[0]},{state[1]}"

    @property
    def usual_heuristic(self) -> str:
        return "octile" if self.diagonal else "manhattan"

    @property
    def even_steps(self) -> bool:
        return not self.diagonal and not self.terrain.weighted

    @property
    def is_carved(self) -> bool:
        """Whether it is rooms at odd rows and columns, with walls or doors between them."""
        terrain, is_open = self.terrain, self.terrain.open
        is_plain = terrain.features == OPEN and not terrain.weighted and not self.diagonal and min(is_open.shape) > 2
        return is_plain and not is_open[::2, ::2].any() and bool(is_open[1:-1:2, 1:-1:2].all())

    def supports(self, algorithm: Algorithm) -> bool:
        plain = self.terrain.features == OPEN and not self.terrain.weighted
        can_jump = plain and self.diagonal and not self.cuts_corners
        return (can_jump or algorithm.search.needs != "jumps") and super().supports(algorithm)

    def cells_along(self, path: bytes) -> np.ndarray:
        """The row and column of the start and of each cell entered."""
        cells = np.empty((2, len(path) + 1), np.int64)
        cells[:, 0], cells[:, 1:] = self.start, [np.frombuffer(path.translate(steps), np.int8) for steps in _STEPS]
        return cells.cumsum(axis=1, out=cells).T

    def _costs_of(self, path: bytes) -> np.ndarray:
        return self.step_costs(np.frombuffer(path, np.uint8), self.cells_along(path)[1:] @ (self.terrain.columns, 1))

    def cost_of(self, path: bytes) -> float:
        """Replay a solution against the ground itself, not against the masks that the searches use."""
        cells = self.cells_along(path)
        if self.legal_moves(cells) < len(path) or tuple(cells[-1].tolist()) not in self.goals:
            raise ValueError("the path makes a move that the rules forbid, or does not end at a goal")
        return self._cost(path)

    def _cost(self, path: bytes) -> float:
        if self.terrain.packed_costs:
            cost = math.fsum(self._costs_of(path).tolist())
        else:  # the same exact sum
            diagonals = len(path.translate(None, bytes(range(DOWN + 1))))
            cost = (diagonals * _ROOT_OF_TWO[0] + (len(path) - diagonals) * _ROOT_OF_TWO[1]) / _ROOT_OF_TWO[1]
        return int(cost) if cost.is_integer() else cost

    def legal_moves(self, cells: np.ndarray) -> int:
        """How many moves along these cells come before the first that the rules forbid."""
        terrain, ground, (rows, columns) = self.terrain, self.terrain.ground.ravel(), cells.T
        inside = _first((rows.view(np.uint64) >= terrain.rows) | (columns.view(np.uint64) >= terrain.columns))
        rows, columns = rows[:inside], columns[:inside]
        numbers = rows * terrain.columns + columns
        here, there, across = numbers[:-1], numbers[1:], columns[1:] - columns[:-1]
        is_diagonal = (across != 0) & (rows[1:] != rows[:-1])

        def enterable(cell: np.ndarray) -> np.ndarray:
            flags = ground[cell]
            return (flags & OPEN > 0) & (flags & ~ground[here] & WATER == 0) if terrain.has_water else flags & OPEN > 0

        def unfenced(one: np.ndarray, other: np.ndarray, fence: int) -> np.ndarray | bool:
            return not terrain.fenced or (one == other) | (ground[np.minimum(one, other)] & fence == 0)

        legal = enterable(there)
        if terrain.fenced or self.diagonal:
            # Each step passes two corner cells; for a straight step they are its own ends.
            beside, below = here + across, there - across
            first = unfenced(here, beside, FENCE_RIGHT) & unfenced(beside, there, FENCE_BELOW)
            second = unfenced(here, below, FENCE_BELOW) & unfenced(below, there, FENCE_RIGHT)
            legal &= first | second if self.cuts_corners else first & second & enterable(beside) & enterable(below)
        return _first(~legal if self.diagonal else ~legal | is_diagonal)


def _first(truths: np.ndarray) -> int:
    """Its place; the length if there is none."""
    place = int(truths.argmax()) if len(truths) else 0
    return place if len(truths) and truths[place] else len(truths)
