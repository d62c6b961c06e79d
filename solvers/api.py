"""The solvers, from Python. `import solvers` offers these names."""

import io
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from solvers.batch.search_job import solver_for
from solvers.formats.boards import board_of, parse_board
from solvers.formats.containers.arrays import table_of_array
from solvers.formats.ends import complete_maze, complete_puzzle, placed_ends, reading_for
from solvers.formats.entries import MazeDraft, PuzzleDraft, Rejection, Tiles
from solvers.formats.hints import Hints
from solvers.formats.meaning.mazes import maze_of
from solvers.formats.reader import Item, Reader
from solvers.formats.recognise import recognise
from solvers.formats.shared_options import parse_shared
from solvers.formats.table import Table
from solvers.maze.model import Cell, Maze
from solvers.puzzle.model import Puzzle
from solvers.search.catalogue import Algorithm
from solvers.search.directions import unspell
from solvers.search.errors import InputError
from solvers.search.problem import plan
from solvers.search.result import Limits, Run, Status, mark_optimal
from solvers.search.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

Rows = tuple[tuple[int, ...], ...]
Grid = Sequence[Sequence[float]] | Sequence[float] | Sequence[str] | np.ndarray
_COLUMNS = ["algorithm", "status", "cost", "steps", "optimal", "expanded", "generated", "peak_frontier", "seconds"]


@dataclass(frozen=True)
class Result:
    """The fields from `algorithm` to `seconds` are the columns of results.csv."""

    problem: Puzzle | Maze
    algorithm: str
    status: Status
    cost: float | None
    steps: int | None
    optimal: bool | None
    expanded: int
    generated: int
    peak_frontier: int
    seconds: float
    moves: list[str]

    @property
    def path(self) -> list[Rows] | list[Cell]:
        """Every board, or every cell, from the start to the goal; empty unless solved."""
        problem, path = self.problem, unspell(" ".join(self.moves))
        if self.status != "solved":
            return []
        if isinstance(problem, Maze):
            return [(row, column) for row, column in problem.cells_along(path).tolist()]
        boards = [problem.start, *(tuple(board) for _, board in problem.play(path))]
        return [tuple(map(tuple, problem.as_rows(board))) for board in boards]


def make_puzzle(start: str | Grid, goal: str | Grid = "blank-last") -> Puzzle:
    """Boards are rows of tiles, or text as in a problem list. The goal may be a usual one by name."""
    draft = PuzzleDraft(_tiles(start), None if isinstance(goal, str) else _tiles(goal))
    return complete_puzzle(draft, goal if isinstance(goal, str) else None)[0]


def _tiles(board: str | Grid) -> Tiles:
    if isinstance(board, str) or _is_lines(board):
        return parse_board(board if isinstance(board, str) else "/".join(map(str, board)))
    table = _table(board)
    side = math.isqrt(table.ids.size)
    is_flat_square = table.shape == (1, side * side)
    return board_of(table.texts(), *((side, side) if is_flat_square else table.shape))


def make_maze(
    grid: str | Grid, start: Cell | None = None, goal: Cell | None = None, *, moves: int = 4, costs: bool = False
) -> Maze:
    """The grid is text in any maze format, or rows of numbers: 1 for a wall, or with `costs` the cost of each cell."""
    ends = {name: f"{cell[0]},{cell[1]}" for name, cell in (("start", start), ("goal", goal)) if cell is not None}
    options = {"moves": str(moves), **ends} | ({"cells": "costs"} if costs else {})
    hints = Hints.of(options, "maze")
    if isinstance(grid, str) or _is_lines(grid):
        draft = recognise((grid if isinstance(grid, str) else "\n".join(map(str, grid))).encode(), hints).content
    else:
        table = _table(grid)
        draft = maze_of(table, replace(hints, cells=hints.cells or (None if table.words else "walls")), "", False)
    if not isinstance(draft, MazeDraft):
        raise InputError("this is no maze. Read a problem list with parse().")
    return complete_maze(reading_for(draft, *placed_ends(options)), options, "maze")[0]


def _is_lines(grid: Grid) -> bool:
    return isinstance(grid, Sequence | np.ndarray) and len(grid) > 0 and all(isinstance(row, str) for row in grid)


def _table(grid: Grid) -> Table:
    try:
        array = np.atleast_2d(grid)
        if array.ndim == 2:
            return table_of_array(array if array.dtype.kind in "US" else array.astype(float))
    except InputError:
        raise
    except (TypeError, ValueError):
        pass
    raise InputError("give text, or rows of numbers, all of one length.")


def read(file: str | os.PathLike[str], goal: str | None = None, *, options: str = "") -> list[Puzzle | Maze]:
    """The puzzles and mazes in a file of any format that the command reads. `options` are those of --with."""
    return _problems(Reader(goal, shared=parse_shared(options)).read_file(Path(file)))


def parse(text: str, goal: str | None = None, *, options: str = "") -> list[Puzzle | Maze]:
    """The puzzles and mazes in text, read as the command reads standard input."""
    return _problems(Reader(goal, shared=parse_shared(options)).read_stream(io.BytesIO(text.encode()), "text"))


def _problems(items: Iterable[Item]) -> list[Puzzle | Maze]:
    problems = []
    for item in items:
        if isinstance(item, Rejection):
            raise InputError(str(item))
        if isinstance(item.problem, Puzzle | Maze):
            problems.append(item.problem)
    return problems


def solve(
    problem: Puzzle | Maze, algorithm: str = "astar", *, max_nodes: int | None = None, time_limit: float | None = None
) -> Result:
    """Run one algorithm. Running out of nodes or time gives the status "limit"; it raises nothing."""
    runs = _runs(problem, [algorithm], Limits(max_nodes, time_limit))
    if not runs:
        raise InputError(f"{algorithm} does not apply to this {problem.kind}.")
    return Result(problem, moves=runs[0].moves.split(), **{column: getattr(runs[0], column) for column in _COLUMNS})


def compare(
    problems: Puzzle | Maze | Iterable[Puzzle | Maze],
    algorithms: Iterable[str] | None = None,
    *,
    max_nodes: int | None = None,
    time_limit: float | None = None,
) -> "pd.DataFrame":
    """A row for each problem and each algorithm that applies to it; by default the standard ones."""
    import pandas as pd

    names = algorithms.split(",") if isinstance(algorithms, str) else None if algorithms is None else list(algorithms)
    limits = Limits(max_nodes, time_limit)
    rows = [
        {"directory": problem.directory, "kind": problem.kind, **vars(run)}
        for problem in ([problems] if isinstance(problems, Puzzle | Maze) else problems)
        for run in _runs(problem, names, limits)
    ]
    table = pd.DataFrame(rows, columns=["directory", "kind", *_COLUMNS])
    return table.astype({"cost": "float64", "steps": "Int64", "optimal": "boolean"})


def _runs(problem: Puzzle | Maze, names: list[str] | None, limits: Limits) -> list[Run]:
    if any(limit is not None and not limit > 0 for limit in (limits.max_nodes, limits.seconds)):
        raise InputError("max_nodes and time_limit must be above 0.")
    solver = solver_for(problem, Settings(limits))
    wanted = None if names is None else [Algorithm.checked(name) for name in names]
    runs = [solver.run(name) for name in plan(problem, wanted)]
    mark_optimal(runs)
    return runs
