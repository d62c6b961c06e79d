"""A* on million-cell grids, as a fresh command and as a whole call, beside the peers."""

import math
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import solvers
from benchmarks.batches import command
from benchmarks.searches import REPEATS, Row, milliseconds, theirs
from solvers.kinds.maze import generators
from solvers.kinds.maze.as_text import maze_as_text
from solvers.kinds.maze.model import Maze, Terrain
from solvers.kinds.maze.space import exits_of

_FRESH_RUNS = 11  # on a virtual machine, fresh memory now and then costs a process some 5 ms


def million_cell_grids() -> dict[str, Maze]:
    scattered = generators.scattered(1000, 1000, 1, 0.25)
    scattered[:2, :2] = scattered[-2:, -2:] = True
    corners = (0, 0), ((999, 999),)
    return {
        "perfect maze": Maze(Terrain.of(generators.carved("dfs", 1001, 1001, 1)), (1, 1), ((999, 999),)),
        "25% walls": Maze(Terrain.of(scattered), *corners),
        "costs 1 to 9": Maze(Terrain.of(np.random.RandomState(1).randint(1, 10, (1000, 1000))), *corners),
    }


def _in_fresh_processes(maze: Maze, python: str, cost: float | None) -> tuple[float, float | None]:
    """The median of our command's `seconds`, and of pyastar2d's first call. They take turns."""
    text, options = maze_as_text(maze)
    ours, peers = [], []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "grid.csv").write_text(text)
        line = f"maze {Path(folder, 'grid.csv')} {options}"
        for _ in range(_FRESH_RUNS):
            ours.append(command(line, "--algorithms", "astar", "--pictures", "none").runs["seconds"][0])
            peers.append(theirs(python, "pyastar2d", maze, cost, 1))
    return statistics.median(ours), statistics.median(filter(None, peers)) if all(peers) else None


def _whole_call(maze: Maze) -> float:
    """With the move masks, the replay of the path and its text."""
    exits_of.cache_clear()
    began = time.perf_counter()
    solvers.solve(maze)
    return time.perf_counter() - began


def _row(work: str, ours: float, peer: str, seconds: float | None) -> Row:
    if seconds is None:
        return work, milliseconds(ours), f"{peer}: a wrong answer", ""
    return work, milliseconds(ours), f"{peer} {milliseconds(seconds)}", f"{seconds / ours:,.2f}×"


def grid_rows(python: str) -> Iterator[Row]:
    ratios = []
    for name, maze in million_cell_grids().items():
        cost = solvers.solve(maze).cost
        fresh, first = _in_fresh_processes(maze, python, cost)
        ratios.append((first or math.nan) / fresh)
        yield _row(f"{name}: `seconds` in a fresh command", fresh, "pyastar2d's first call", first)
        whole = min(_whole_call(maze) for _ in range(REPEATS))
        warm = {
            peer: theirs(python, peer, maze, cost, REPEATS)
            for peer in ("pyastar2d", "dijkstra3d", "dijkstra3d compass")
        }
        peer = min(warm, key=lambda peer: warm[peer] or math.inf)
        yield _row(f"{name}: the whole call", whole, peer, warm[peer])
        yield _row(f"{name}: the whole call", whole, "pathfinding", theirs(python, "pathfinding", maze, cost, 1))
    yield "the three grids, in a fresh command", "", "pyastar2d", f"{statistics.geometric_mean(ratios):.2f}×"
