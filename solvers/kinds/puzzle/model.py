"""A sliding puzzle: its boards, its name, whether it can be solved, and the replay of a solution."""

import contextlib
import functools
import itertools
import random
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from solvers.kinds.puzzle import ABILITIES
from solvers.runtime.cache import fingerprint
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import Ability, heuristics_for
from solvers.search.directions import COLUMN_STEP, NAMES, REVERSE, ROW_STEP, cell_offsets, unspell
from solvers.search.face import Replay
from solvers.search.problem import UNCITED, Citation, Identity, Problem
from solvers.search.result import Limits, Run
from solvers.search.rules import USUAL, Ordering, SearchRules

Board = tuple[int, ...]  # the tiles in reading order; 0 is the blank
Rows = tuple[tuple[int, ...], ...]

LARGEST_SIDE = 100
_TABLES_MEMORY = 300_000_000
TILE_CHARACTERS = "0123456789abcdefghijklmnopqrstuvwxyz"
USUAL_GOALS = ("blank-last", "blank-first", "snail")


def check_shape(rows: int, columns: int) -> None:
    if min(rows, columns) < 2:
        raise InputError(f"a {rows}×{columns} board is too small. A board has at least 2 rows and 2 columns.")
    if max(rows, columns) > LARGEST_SIDE:
        raise InputError(f"a {rows}×{columns} board is past the limit of {LARGEST_SIDE}×{LARGEST_SIDE}.")


def usual_goal(name: str, rows: int, columns: int) -> Board:
    cells = rows * columns
    if name == "blank-first":
        return tuple(range(cells))
    order = list(range(cells)) if name == "blank-last" else _spiral(rows, columns)
    tile_at = {cell: (place + 1) % cells for place, cell in enumerate(order)}
    return tuple(tile_at[cell] for cell in range(cells))


def _spiral(rows: int, columns: int) -> list[int]:
    grid = [tuple(range(row * columns, (row + 1) * columns)) for row in range(rows)]
    order: list[int] = []
    while grid:
        order += grid[0]
        grid = list(zip(*grid[1:]))[::-1]
    return order


@functools.lru_cache(maxsize=8)
def neighbours(rows: int, columns: int) -> list[dict[int, int]]:
    """For each cell, where each legal move takes the blank."""
    return [
        {
            move: (row + ROW_STEP[move]) * columns + column + COLUMN_STEP[move]
            for move in range(4)
            if 0 <= row + ROW_STEP[move] < rows and 0 <= column + COLUMN_STEP[move] < columns
        }
        for row in range(rows)
        for column in range(columns)
    ]


@dataclass(frozen=True, repr=False)
class Puzzle(Problem):
    rows: int
    columns: int
    start: Board
    goal: Board
    search_rules: SearchRules = USUAL
    citation: Citation = field(default=UNCITED, compare=False, repr=False)

    kind: ClassVar[str] = "puzzle"
    abilities: ClassVar[frozenset[Ability]] = ABILITIES
    skips_the_move_back: ClassVar[bool] = True
    ordering: ClassVar[Ordering] = Ordering("directions", (("cs188", "UDLR"),))
    cost_is_moves: ClassVar[bool] = True
    usual_heuristic: ClassVar[str] = "manhattan"

    def __post_init__(self) -> None:
        check_shape(self.rows, self.columns)
        if not sorted(self.start) == sorted(self.goal) == list(range(self.cells)):
            raise InputError(f"start and goal must each hold 0 to {self.cells - 1} once.")

    def is_goal(self, state: Board) -> bool:
        return state == self.goal

    def successors(self, state: Board) -> Iterator[tuple[str, Board, float]]:
        blank = state.index(0)
        exits = neighbours(self.rows, self.columns)[blank]
        for move in self.search_rules.moves():
            if move in exits:
                board = list(state)
                board[blank], board[exits[move]] = board[exits[move]], 0
                yield NAMES[move], tuple(board), 1

    def usual_estimator(self) -> Callable[[Board], float]:
        places = [divmod(cell, self.columns) for cell in range(self.cells)]
        homes = dict(zip(self.goal, places))

        def manhattan(board: Board) -> float:
            pairs = ((homes[tile], place) for tile, place in zip(board, places) if tile)
            return sum(abs(home[0] - row) + abs(home[1] - column) for home, (row, column) in pairs)

        return manhattan

    def replay(self, actions: Sequence[str]) -> Replay:
        legal, board = 0, list(self.start)
        with contextlib.suppress(ValueError):
            for _, board in self.play(unspell(" ".join(actions))):  # noqa: B007
                legal += 1
        return Replay(legal, tuple(board), legal)

    def states_after(self, actions: Sequence[str], first: int = 0) -> list[Board]:
        boards = itertools.chain([self.start], (board for _, board in self.play(unspell(" ".join(actions)))))
        return [tuple(board) for board in itertools.islice(boards, first, None)]

    def new_run(self, algorithm: str, actions: Sequence[str] | None = None) -> Run:
        return Run(algorithm, moves=" ".join(actions or ()))

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def size(self) -> str:
        return f"{self.rows}×{self.columns}"

    @functools.cached_property
    def directory(self) -> str:
        return self._content + self.search_rules.suffix

    @property
    def _content(self) -> str:
        if self.cells > len(TILE_CHARACTERS):
            return f"{self.rows}x{self.columns}-{fingerprint(self.start)}-{fingerprint(self.goal)}"
        shape = "" if self.rows == self.columns else f"{self.rows}x{self.columns}-"
        return shape + "".join(TILE_CHARACTERS[tile] for tile in self.start + self.goal)

    @property
    def identity(self) -> Identity:
        return Identity(self._content, self.size, fingerprint(self.start), fingerprint(self.goal))

    @property
    def group(self) -> str:
        return f"{self.size} puzzles"

    @property
    def ends(self) -> tuple[list[list[int]], list[list[int]]]:
        return self.as_rows(self.start), self.as_rows(self.goal)

    @property
    def is_worth_auditing(self) -> bool:
        return self.solvable

    @property
    def successor_order(self) -> str:
        moves = ", ".join(NAMES[move] for move in self.search_rules.moves() if move < 4)
        return f"The blank's moves are tried in the order {moves}, and never the one that undoes the last."

    def as_json(self, state: Sequence[int]) -> list[list[int]]:
        return self.as_rows(state)

    traced_as_json = as_json

    def memory(self, algorithms: Sequence[Algorithm], limits: Limits) -> int:
        storing = [algorithm for algorithm in algorithms if algorithm.search.loop not in ("deepening", "constructive")]
        nodes = (limits.max_nodes or self.default_budget(storing[0])) if storing else 0
        is_small = self.cells <= 9 and self.search_rules.repeats == "closed"
        return 0 if is_small else _TABLES_MEMORY + nodes * (100 + 3 * self.cells)

    def states_along(self, run: Run, most: int | None = None) -> list[Rows]:
        boards = (self.start, *(tuple(board) for _, board in self.play(unspell(run.moves)[:most])))
        return [tuple(map(tuple, self.as_rows(board))) for board in boards]

    def for_python(self, state: Sequence[int]) -> Rows:
        return tuple(map(tuple, self.as_rows(state)))

    @property
    def summary(self) -> str:
        return f"{self.size}, from {self.write(self.start)} to {self.write(self.goal)}"

    def costs_along(self, run: Run) -> np.ndarray:
        return np.ones(run.steps or 0)

    def label(self, state: Sequence[Sequence[int]]) -> str:
        return "/".join(" ".join(map(str, row)) for row in state)

    def as_rows(self, board: Sequence[int]) -> list[list[int]]:
        return [list(board[first : first + self.columns]) for first in range(0, self.cells, self.columns)]

    def write(self, board: Sequence[int]) -> str:
        """The board as a problem list spells it."""
        return self.label(self.as_rows(board))

    def supports(self, algorithm: Algorithm) -> bool:
        heuristic = heuristics_for(self.kind).get(algorithm.heuristic or "")
        fits = heuristic is None or self.cells <= (heuristic.most_cells or self.cells)
        return fits and super().supports(algorithm)

    @property
    def quick_proof(self) -> str:
        return "astar-manhattan" if self.cells <= 9 else ""

    def default_budget(self, algorithm: Algorithm) -> int:
        """Searches that store their states get fewer on large boards, so that they stay under 1 GB."""
        if algorithm.search.loop in ("deepening", "constructive"):
            is_sure_to_end = algorithm.heuristic == "pdb" and self.cells <= 16  # even on the boards of 80 moves
            return 5_000_000_000 if is_sure_to_end else 200_000_000
        return min(2_000_000, 128_000_000 // self.cells)

    @functools.cached_property
    def swaps(self) -> int:
        """The fewest swaps of any two cells that turn the start into the goal."""
        home = {tile: cell for cell, tile in enumerate(self.goal)}
        board, count = list(self.start), 0
        for cell in range(self.cells):
            while (target := home[board[cell]]) != cell:
                board[cell], board[target] = board[target], board[cell]
                count += 1
        return count

    @property
    def blank_distance(self) -> int:
        here, there = (divmod(board.index(0), self.columns) for board in (self.start, self.goal))
        return abs(here[0] - there[0]) + abs(here[1] - there[1])

    @property
    def solvable(self) -> bool:
        """A move is one swap and one step of the blank, so the two counts must be both even or both odd."""
        return self.swaps % 2 == self.blank_distance % 2

    def mended(self) -> tuple[int, int, Board]:
        """Two tiles, misplaced ones if there are any, and the start with them swapped: of the other parity."""
        tiled = [cell for cell, tile in enumerate(self.start) if tile]
        first, second = sorted(tiled, key=lambda cell: self.start[cell] == self.goal[cell])[:2]
        board = list(self.start)
        board[first], board[second] = board[second], board[first]
        return self.start[first], self.start[second], tuple(board)

    def play(self, path: bytes) -> Iterator[tuple[int, list[int]]]:
        """After each move, the tile that slid and the board, which is one list changed in place."""
        board, blank = list(self.start), self.start.index(0)
        exits = neighbours(self.rows, self.columns)
        for move in path:
            source = exits[blank].get(move)
            if source is None:
                raise ValueError("the path leaves the board")
            tile = board[blank] = board[source]
            board[source], blank = 0, source
            yield tile, board

    def boards_along(self, path: bytes, at_once: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For a legal path, some at a time: the tile that slid into each board, or 0 for the start, and the boards."""
        offsets = np.array(cell_offsets(self.columns))[np.frombuffer(path, np.uint8)]
        blanks = np.cumsum(np.append(self.start.index(0), offsets))
        board, before = array("H", self.start), np.append(blanks[0], blanks[:-1])
        for first in range(0, len(blanks), at_once):
            boards, blank = array("H"), int(before[first])
            for source in blanks[first : first + at_once].tolist():
                board[blank] = board[source]
                board[source], blank = 0, source
                boards += board
            some = np.frombuffer(boards, np.uint16).reshape(-1, self.cells)
            yield some[np.arange(len(some)), before[first : first + at_once]], some

    def after(self, path: bytes, start: Sequence[int] | None = None) -> Board:
        """The board that these moves lead to."""
        board, exits = list(start or self.start), neighbours(self.rows, self.columns)
        blank = board.index(0)
        try:
            for move in path:
                source = exits[blank][move]
                board[blank] = board[source]
                blank = source
        except KeyError:
            raise ValueError("the path leaves the board") from None
        board[blank] = 0
        return tuple(board)

    def cost_of(self, path: bytes) -> int:
        """Replay a solution in plain code that shares nothing with the searches."""
        if self.after(path) != self.goal:
            raise ValueError("the path does not end at the goal")
        return len(path)


def random_puzzle(rows: int, columns: int, goal: Board, seed: int, moves: int | None = None) -> Puzzle:
    """Uniform over the solvable boards; or `moves` random moves from the goal, none undoing the last."""
    chance, board = random.Random(seed), list(goal)

    def below(limit: int) -> int:
        return int(chance.random() * limit)  # Python promises the same numbers in every version only here

    if moves is None:
        for cell in range(len(board) - 1, 0, -1):
            other = below(cell + 1)
            board[cell], board[other] = board[other], board[cell]
        if not Puzzle(rows, columns, tuple(board), goal).solvable:
            one, two = board.index(1), board.index(2)  # pairs each unsolvable board with one solvable board
            board[one], board[two] = 2, 1
    else:
        exits, blank, undo = neighbours(rows, columns), goal.index(0), -1
        for _ in range(moves):
            options = [option for option in exits[blank].items() if option[0] != undo]
            move, source = options[below(len(options))]
            board[blank], board[source] = board[source], 0
            blank, undo = source, move ^ REVERSE
    return Puzzle(rows, columns, tuple(board), goal)
