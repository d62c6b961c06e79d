"""Pathfolio's solvers for sliding puzzles, mazes, levels, graphs and problems of your own. See docs/python.md."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solvers.api.checking import Audit, Diagnosis, audit, check
    from solvers.api.making import make_graph, make_maze, make_problem, make_puzzle, parse, read, read_grids
    from solvers.api.results import Result
    from solvers.api.site import report
    from solvers.api.solving import compare, solve
    from solvers.kinds.graph.model import Graph
    from solvers.kinds.level.model import Level
    from solvers.kinds.maze.model import Maze
    from solvers.kinds.puzzle.model import Puzzle
    from solvers.runtime.errors import InputError, UserCodeError

_HOMES = {
    "api.checking": ("Audit", "Diagnosis", "audit", "check"),
    "api.making": ("make_graph", "make_maze", "make_problem", "make_puzzle", "parse", "read", "read_grids"),
    "api.results": ("Result",),
    "api.site": ("report",),
    "api.solving": ("compare", "solve"),
    "kinds.graph.model": ("Graph",),
    "kinds.level.model": ("Level",),
    "kinds.maze.model": ("Maze",),
    "kinds.puzzle.model": ("Puzzle",),
    "runtime.errors": ("InputError", "UserCodeError"),
}
__all__ = [
    "Audit", "Diagnosis", "Graph", "InputError", "Level", "Maze", "Puzzle", "Result", "UserCodeError", "audit", "check",
    "compare", "make_graph", "make_maze", "make_problem", "make_puzzle", "parse", "read", "read_grids", "report",
    "solve",
]  # fmt: skip


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command and its workers import only what they need.
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"solvers.{home}"), name)
    raise AttributeError(f"module 'solvers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
