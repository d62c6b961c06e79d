"""Problems, from Python's values, from text and from files."""

import io
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from solvers.formats.arrays import table_of_array
from solvers.formats.entries import Item, Rejection
from solvers.formats.grid import Cell
from solvers.formats.options import allow_only, visits_all
from solvers.formats.table import Table
from solvers.formats.text import text_of
from solvers.kinds.custom.levels import grids_in
from solvers.kinds.custom.model import Custom, Live
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import composed
from solvers.kinds.graph.reading.python_graphs import read_python_graph
from solvers.kinds.hints import Hints
from solvers.kinds.level.model import Level
from solvers.kinds.level.reading.collections import Collection
from solvers.kinds.level.reading.levels import with_mechanics
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.ends import complete_maze, placed_ends, reading_for
from solvers.kinds.maze.reading.mazes import maze_of
from solvers.kinds.mechanics import MECHANICS
from solvers.kinds.puzzle.model import Puzzle
from solvers.kinds.puzzle.reading.boards import PuzzleDraft, Tiles, board_of, parse_board
from solvers.kinds.puzzle.reading.goals import complete_puzzle
from solvers.kinds.reading.files import Contents
from solvers.kinds.reading.reader import Reader
from solvers.kinds.reading.shared_options import parse_shared
from solvers.kinds.recognition.recognise import recognise
from solvers.kinds.tour.model import Tour
from solvers.runtime.errors import InputError
from solvers.search.problem import Citation, Problem
from solvers.search.records import State

Grid = Sequence[Sequence[float]] | Sequence[float] | Sequence[str] | np.ndarray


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
    **mechanics: str,
) -> Maze | Level:
    """The grid is text in any maze format, or rows of numbers: 1 for a wall, or with `costs` the cost of each cell.

    `mechanics` are a level's options, as in keys="a:A" or one_way="arrows".
    """
    if strange := [name for name, value in mechanics.items() if not isinstance(value, str | int)]:
        raise InputError(f'{strange[0]}= takes text, as a problem list does. Write it like keys="a:A,b:B".')
    rules = {name.replace("_", "-"): str(value) for name, value in mechanics.items()}
    allow_only(rules, ("visit", *MECHANICS), "make_maze")
    ends = {name: _as_option(cell) for name, cell in (("start", start), ("goal", goal)) if cell is not None}
    options = {"moves": str(moves), **ends, **rules} | ({"cells": "costs"} if costs else {})
    hints = Hints.of(options, "maze")
    if isinstance(grid, str) or _is_lines(grid):
        draft = recognise((grid if isinstance(grid, str) else "\n".join(map(str, grid))).encode(), hints).content
    else:
        table = _table(grid)
        draft = maze_of(table, replace(hints, cells=hints.cells or (None if table.words else "walls")), "", False)
    if isinstance(draft, Collection) and len(draft.members) == 1:
        draft = draft.members[0].read()
    if not isinstance(draft, MazeDraft):
        raise InputError("this is no single maze. Read a problem list, or several levels, with parse().")
    draft = reading_for(draft, *placed_ends(options))
    return with_mechanics(complete_maze(draft, options, "maze").maze, options, draft)


def make_graph(
    graph: Any,
    start: object,
    goal: object,
    *,
    h: Mapping[Any, float] | None = None,
    at: Mapping[Any, Any] | None = None,
    visit: str = "any",
) -> Graph | Tour:
    """The graph is a dict of dicts of costs, or networkx's. The goal may be a list or a set of several."""
    goals = goal if isinstance(goal, list) else sorted(goal, key=str) if isinstance(goal, Set) else [goal]
    if not goals:
        raise InputError("the graph has no goal. Name one.")
    names = tuple(dict.fromkeys(composed(str(goal)) for goal in goals))
    draft, tuples = read_python_graph(graph, h, at)
    made = Graph(draft.network, composed(str(start)), names, tuples=tuples)
    return Tour.of(made) if visits_all({"visit": visit}) else made


def make_problem(
    start: State,
    successors: Callable[[Any], Iterable[tuple[Any, Any, float]]],
    is_goal: Callable[[Any], bool],
    heuristic: Callable[[Any], float] | None = None,
    *,
    label: Callable[[Any], str] | None = None,
    draw: Callable[[Any], Any] | None = None,
    name: str = "problem",
) -> Custom:
    """A state space of your own. `successors(state)` yields each action, the state that it leads to, and its cost."""
    if not callable(successors) or not callable(is_goal) or not (heuristic is None or callable(heuristic)):
        raise InputError("successors, is_goal and heuristic are functions of a state.")
    parts = {"successors": successors, "is_goal": is_goal, "heuristic": heuristic, "label": label, "draw": draw}
    return Custom(Live(SimpleNamespace(start=start, **parts)), name)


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


def read_grids(file: str | os.PathLike[str], empty_lines: str | None = None) -> list[Any]:
    """The `grid` that a class of your own gets for each level of a file."""
    contents, path = Contents(), Path(file)
    return [
        member.read()
        for member in grids_in(text_of(contents.bytes_of(path)), path, contents.beside(path.parent), empty_lines)
    ]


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
