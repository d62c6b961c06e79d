"""Pathfolio's solvers for sliding puzzles, mazes and graphs. See docs/python.md."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solvers.api import (
        Graph,
        InputError,
        Maze,
        Puzzle,
        Result,
        compare,
        make_graph,
        make_maze,
        make_puzzle,
        parse,
        read,
        solve,
    )

__all__ = [
    "Graph",
    "InputError",
    "Maze",
    "Puzzle",
    "Result",
    "compare",
    "make_graph",
    "make_maze",
    "make_puzzle",
    "parse",
    "read",
    "solve",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command and its workers import only what they need.
    if name not in __all__:
        raise AttributeError(f"module 'solvers' has no attribute {name!r}")
    from solvers import api

    return getattr(api, name)
