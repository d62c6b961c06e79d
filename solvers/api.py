"""The solvers, from Python. `import solvers` offers these names."""

import io
import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from solvers.formats.arrays import table_of_array
from solvers.formats.entries import Rejection
from solvers.formats.grid import Cell
from solvers.formats.hints import Hints
from solvers.formats.options import allow_only
from solvers.formats.table import Table
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import composed
from solvers.kinds.graph.reading.python_graphs import read_python_graph
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.ends import complete_maze, placed_ends, reading_for
from solvers.kinds.maze.reading.mazes import maze_of
from solvers.kinds.puzzle.model import Puzzle
from solvers.kinds.puzzle.reading.boards import PuzzleDraft, Tiles, board_of, parse_board
from solvers.kinds.puzzle.reading.goals import complete_puzzle
from solvers.kinds.reading.reader import Item, Reader
from solvers.kinds.reading.recognise import recognise
from solvers.kinds.reading.shared_options import parse_shared
from solvers.kinds.table import algorithms_named, solver_for
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Citation, Problem, plan
from solvers.search.records import State
from solvers.search.result import Limits, Run, Status, Verdict, mark_optimal
from solvers.search.rules import RULE_OPTIONS
from solvers.search.settings import Settings
from solvers.search.user_heuristic import UserHeuristic

if TYPE_CHECKING:
    import pandas as pd

Estimate = Callable[[Any, Any], float]  # from a state and the goal
Grid = Sequence[Sequence[float]] | Sequence[float] | Sequence[str] | np.ndarray
_COLUMNS = ["algorithm", "status", "cost", "steps", "optimal", "expanded", "generated", "peak_frontier", "seconds"]


@dataclass(frozen=True)
class Result:
    """The fields from `algorithm` to `seconds` are the columns of results.csv."""

    problem: Problem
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
    _run: Run = field(repr=False, compare=False)

    @property
    def path(self) -> list[State]:
        """Every board, cell or node from the start to the goal; empty unless solved."""
        return self.problem.states_along(self._run) if self.status == "solved" else []


def make_puzzle(start: str | Grid, goal: str | Grid = "blank-last") -> Puzzle:
    """Boards are rows of tiles, or text as in a problem list. The goal may be a usual one by name."""
    draft = PuzzleDraft(_tiles(start), None if isinstance(goal, str) else _tiles(goal))
    return complete_puzzle(draft, goal if isinstance(goal, str) else None)


def _tiles(board: str | Grid) -> Tiles:
    if isinstance(board, str) or _is_lines(board):
        return parse_board(board if isinstance(board, str) else "/".join(map(str, board)))
    table = _table(board)
    side = math.isqrt(table.ids.size)
    is_flat_square = table.shape == (1, side * side)
    return board_of(table.texts(), *((side, side) if is_flat_square else table.shape))


def make_maze(
    grid: str | Grid,
    start: Cell | None = None,
    goal: Cell | list[Cell] | None = None,
    *,
    moves: int = 4,
    costs: bool = False,
) -> Maze:
    """The grid is text in any maze format, or rows of numbers: 1 for a wall, or with `costs` the cost of each cell."""
    ends = {name: _as_option(cell) for name, cell in (("start", start), ("goal", goal)) if cell is not None}
    options = {"moves": str(moves), **ends} | ({"cells": "costs"} if costs else {})
    hints = Hints.of(options, "maze")
    if isinstance(grid, str) or _is_lines(grid):
        draft = recognise((grid if isinstance(grid, str) else "\n".join(map(str, grid))).encode(), hints).content
    else:
        table = _table(grid)
        draft = maze_of(table, replace(hints, cells=hints.cells or (None if table.words else "walls")), "", False)
    if not isinstance(draft, MazeDraft):
        raise InputError("this is no maze. Read a problem list with parse().")
    return complete_maze(reading_for(draft, *placed_ends(options)), options, "maze").maze


def make_graph(
    graph: Any,
    start: object,
    goal: object,
    *,
    h: Mapping[Any, float] | None = None,
    at: Mapping[Any, Any] | None = None,
) -> Graph:
    """The graph is a dict of dicts of costs, or networkx's. The goal may be a list or a set of several."""
    goals = goal if isinstance(goal, list) else sorted(goal, key=str) if isinstance(goal, Set) else [goal]
    if not goals:
        raise InputError("the graph has no goal. Name one.")
    names = tuple(dict.fromkeys(composed(str(goal)) for goal in goals))
    return Graph(read_python_graph(graph, h, at).network, composed(str(start)), names)


def _as_option(cells: object) -> str:
    """One cell or several as a list's line would give them, whose reader then says what is wrong."""
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        return str(cells)
    parts = list(cells)
    return (
        "/".join(map(_as_option, parts))
        if any(isinstance(part, Iterable) and not isinstance(part, str) for part in parts)
        else ",".join(map(str, parts))
    )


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


def read(file: str | os.PathLike[str], goal: str | None = None, *, options: str = "") -> list[Problem]:
    """The puzzles, mazes and graphs in a file of any format that the command reads. `options` are those of --with."""
    return _problems(Reader(goal, shared=parse_shared(options)).read_file(Path(file)))


def parse(text: str, goal: str | None = None, *, options: str = "") -> list[Problem]:
    """The puzzles, mazes and graphs in text, read as the command reads standard input."""
    return _problems(Reader(goal, shared=parse_shared(options)).read_stream(io.BytesIO(text.encode()), "text"))


def _problems(items: Iterable[Item]) -> list[Problem]:
    problems = []
    for item in items:
        if isinstance(item, Rejection):
            raise InputError(str(item))
        if item.searched:
            problems.append(replace(item.searched, citation=Citation(item.source, item.name, item.bucket)))  # type: ignore[type-var]
    return problems


def solve(
    problem: Problem,
    algorithm: str = "astar",
    *,
    heuristic: Estimate | None = None,
    rules: str = "",
    max_nodes: int | None = None,
    time_limit: float | None = None,
) -> Result:
    """Run one algorithm. Running out of nodes or time gives the status "limit"; it raises nothing."""
    problem = _under(rules, problem)
    own = _own(heuristic, [problem])
    wanted = _wanted([algorithm], own)
    if len(wanted) > 1:
        raise InputError(f"solve() runs one algorithm, and {algorithm} names {len(wanted)}. Use compare().")
    runs = _runs(problem, wanted, Settings(Limits(max_nodes, time_limit), heuristics=own))
    if not runs:
        raise InputError(f"{algorithm} does not apply to this {problem.kind}.")
    columns = {column: getattr(runs[0], column) for column in _COLUMNS}
    return Result(problem, moves=runs[0].actions, _run=runs[0], **columns)


def compare(
    problems: Problem | Iterable[Problem],
    algorithms: Iterable[str] | None = None,
    *,
    heuristic: Estimate | None = None,
    rules: str = "",
    max_nodes: int | None = None,
    time_limit: float | None = None,
) -> "pd.DataFrame":
    """A row for each problem and each algorithm that applies to it; by default the standard ones."""
    import pandas as pd

    problems = [_under(rules, problem) for problem in _listed(problems)]
    settings = Settings(Limits(max_nodes, time_limit), heuristics=_own(heuristic, problems))
    wanted = None if algorithms is None else _wanted(_listed(algorithms), settings.heuristics)
    rows = []
    for problem in problems:
        runs, place = _runs(problem, wanted, settings), {"directory": problem.directory, "kind": problem.kind}
        facts = problem.citation._asdict() | {
            "page": f"{problem.directory}/index.html",
            "optimum": Verdict.of(runs).optimum,
        }
        facts["name"] = facts["name"] or getattr(problem, "name", "")
        rows += [place | vars(run) | facts for run in runs]
    table = pd.DataFrame(rows, columns=["directory", "source", "kind", *_COLUMNS, "name", "page", "optimum", "bucket"])
    return table.astype({"cost": float, "steps": "Int64", "optimal": "boolean", "optimum": float, "bucket": "Int64"})


def _listed(one_or_many: Any) -> list[Any]:
    return (
        list(one_or_many) if isinstance(one_or_many, Iterable) and not isinstance(one_or_many, str) else [one_or_many]
    )


def _under(rules: str, problem: Problem) -> Problem:
    """`rules` are options as on a list's line; a preset may stand alone."""
    if not hasattr(problem, "search_rules"):
        raise InputError(
            f"{reprlib.repr(problem)} is no problem. Make one with make_puzzle, make_maze, make_graph, read or parse."
        )
    if not rules:
        return problem
    options = parse_shared(rules if "=" in rules.split(" ")[0] else f"rules={rules}", "rules")
    allow_only(options, RULE_OPTIONS, "rules")
    return problem.under(options)


def _own(heuristic: Estimate | None, problems: list[Problem]) -> tuple[UserHeuristic, ...]:
    if heuristic is not None and not callable(heuristic):
        raise InputError("heuristic= takes a function. Name a built-in one with the algorithm, as in astar-manhattan.")
    kinds = dict.fromkeys(problem.kind for problem in problems)
    return tuple(UserHeuristic.from_function(kind, heuristic) for kind in kinds) if heuristic else ()


def _wanted(names: Iterable[str], own: tuple[UserHeuristic, ...]) -> list[Algorithm]:
    """An informed search that names no heuristic takes the user's."""
    wanted: list[Algorithm] = []
    for name in names:
        if not isinstance(name, str):
            raise InputError('an algorithm is given by its name, such as "astar". Give a function as heuristic=.')
        wanted += algorithms_named(name, tuple(one.name for one in own))
    if not own:
        return wanted
    wanted = [replace(a, heuristic=a.heuristic or own[0].name) if a.search.informed else a for a in wanted]
    if all(algorithm.heuristic != own[0].name for algorithm in wanted):
        raise InputError("no chosen algorithm would use heuristic=. Name an informed search alone, such as astar.")
    return wanted


def _runs(problem: Problem, wanted: list[Algorithm] | None, settings: Settings) -> list[Run]:
    if any(limit is not None and not limit > 0 for limit in astuple(settings.limits)):
        raise InputError("max_nodes and time_limit must be above 0.")
    solver = solver_for(problem, settings)
    runs = [solver.run(name) for name in plan(problem, wanted, settings.own(problem.kind))]
    mark_optimal(runs)
    return runs
