"""One picture for the many queries of a map that have no pictures of their own. Each draws its path over that."""

from typing import NamedTuple

from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.pages.pictures import bare_png, can_show_every_cell, turns_of
from solvers.search.directions import unspell
from solvers.search.result import Run

_MOST_GOALS, _POINTS_IN_A_THUMBNAIL = 8, 14


class Sketch(NamedTuple):
    """As the macro `sketch` and assets/problem-table.js read it."""

    file: str
    rows: int
    columns: int
    points: str  # x and y of the cells along the path
    ends: list[list[int]]  # the start, then the goals


def map_file(maze: Maze) -> str | None:
    """None for a maze that cannot be drawn so."""
    fits = can_show_every_cell(maze) and len(maze.goals) <= _MOST_GOALS
    return f"assets/map-{maze.terrain.digest}.png" if fits else None


def map_png(maze: Maze) -> bytes:
    return bare_png(maze)


def sketch_of(maze: Maze, file: str, run: Run, is_small: bool) -> Sketch:
    cells = maze.cells_along(unspell(run.moves))
    kept = (
        [*cells[: -1 : len(cells) // _POINTS_IN_A_THUMBNAIL + 1].tolist(), cells[-1].tolist()]
        if is_small
        else turns_of(cells).tolist()
    )
    points = " ".join([f"{column},{row}" for row, column in kept])
    return Sketch(
        file, maze.terrain.rows, maze.terrain.columns, points, [list(end) for end in (maze.start, *maze.goals)]
    )
