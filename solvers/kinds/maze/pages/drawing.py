"""A maze, or a part of one, as shapes for maze_svg.html. A cell is a unit square."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, WATER, Maze
from solvers.kinds.maze.pages.pictures import turns_of
from solvers.reports import palette
from solvers.reports.images import blend
from solvers.search.directions import COLUMN_STEP, NAMES, ROW_STEP
from solvers.search.result import format_cost

_WINDOW, _LONGEST_NUMBERED_SIDE, _SHADES = 21, 32, 6
Box = tuple[int, int, int, int]  # top, left, rows, columns


@dataclass
class Drawing:
    box: Box
    areas: list[tuple[str, str]]  # each a colour and a path
    lines: str  # thin walls
    marks: list[tuple[str, float, float]]  # S or G, x and y
    numbers: list[tuple[str, float, float]] = field(default_factory=list)  # costs
    is_ruled: bool = False  # with numbered rows and columns
    has_grid: bool = False
    is_plain: bool = False  # black and white
    is_thin: bool = False  # its lines stand for whole cells
    path: str = ""
    arrows: list[tuple[str, float, float, int, int]] = field(default_factory=list)  # colour, x, y, across, down


def _runs(truths: np.ndarray) -> list[list[int]]:
    """The row, first column and length of each run along a row."""
    rows, edges = np.nonzero(np.diff(truths.astype(np.int8), axis=1, prepend=0, append=0))
    return np.column_stack([rows[::2], edges[::2], edges[1::2] - edges[::2]]).tolist()


def _area(truths: np.ndarray, top: int, left: int) -> str:
    return "".join(f"M{left + x} {top + y}h{length}v1h-{length}z" for y, x, length in _runs(truths))


def _lines(flat: np.ndarray, upright: np.ndarray, top: float, left: float) -> str:
    """Each array tells of the line at the top, or the left, of each cell."""
    across = (f"M{left + x:g} {top + y:g}h{length}" for y, x, length in _runs(flat))
    down = (f"M{left + x:g} {top + y:g}v{length}" for x, y, length in _runs(upright.T))
    return "".join([*across, *down])


def polyline(cells: np.ndarray) -> str:
    """Through the centres of the cells, with a point only where it turns."""
    return " ".join([f"{column}.5,{row}.5" for row, column in turns_of(cells).tolist()])


def drawing_of(maze: Maze, box: Box | None = None, is_plain: bool = False, always_ruled: bool = False) -> Drawing:
    """`is_plain`: in black and white."""
    terrain = maze.terrain
    top, left, rows, columns = box = box or (0, 0, terrain.rows, terrain.columns)
    part = np.s_[top : top + rows, left : left + columns]
    ground, is_open, areas, numbers = terrain.ground[part], terrain.open[part], [], []
    is_ruled = max(rows, columns) <= _LONGEST_NUMBERED_SIDE * (2 if always_ruled or is_plain else 1)
    mud, water, wall = ("#888888", "#cccccc", "#000000") if is_plain else (palette.MUD, palette.WATER, palette.WALL)
    if terrain.weighted and terrain.costs is not None:
        costs = terrain.costs[part]
        shades = np.ceil((costs - terrain.cheapest) / (terrain.dearest - terrain.cheapest) * _SHADES)
        areas = [(blend(palette.OPEN, mud, shade / 10), shades == shade) for shade in range(1, _SHADES + 1)]
        cells = np.argwhere(is_open).tolist() if is_ruled else ()
        numbers = [(format_cost(costs[y, x]), left + x + 0.5, top + y + 0.5) for y, x in cells]
    areas += [(water, ground & WATER > 0), (wall, ~is_open)]
    if not maze.marked_goals:
        areas.append(("#555555" if is_plain else palette.GOAL, maze.goal_area[part]))
    flat, upright = np.zeros((rows + 1, columns), np.bool_), np.zeros((rows, columns + 1), np.bool_)
    flat[1:], upright[:, 1:] = ground & FENCE_BELOW, ground & FENCE_RIGHT
    flat[0], upright[:, 0] = top == 0, left == 0
    flat[-1] |= top + rows == terrain.rows
    upright[:, -1] |= left + columns == terrain.columns
    ends = [*(("G", goal) for goal in maze.marked_goals), ("S", maze.start)]
    return Drawing(
        box,
        [(colour, _area(truths, top, left)) for colour, truths in areas if truths.any()],
        _lines(flat, upright, top, left),
        [(letter, x + 0.5, y + 0.5) for letter, (y, x) in ends if 0 <= y - top < rows and 0 <= x - left < columns],
        numbers,
        is_ruled,
        is_ruled,
        is_plain,
    )


def in_thin_walls(maze: Maze, drawing: Drawing, is_numbered: bool) -> Drawing:
    """Each wall is a line through the centres of its cells. A way in and a way out are opened beside the ends."""
    rows, columns = ((side - 1) // 2 * 2 + 1 for side in maze.terrain.open.shape)
    walls = ~maze.terrain.open[:rows, :columns]
    for row, column in () if is_numbered else (maze.start, *maze.goals):
        if row in (1, rows - 2) and column % 2 and column < columns:
            walls[0 if row == 1 else rows - 1, column] = False
    lines = _lines(walls[:, :-1] & walls[:, 1:], walls[:-1] & walls[1:], 0.5, 0.5)
    return replace(
        drawing, areas=[], lines=lines, has_grid=False, is_ruled=is_numbered and drawing.is_ruled, is_thin=True
    )


def _near(maze: Maze, cell: Sequence[int]) -> Drawing:
    sides = np.array([maze.terrain.rows, maze.terrain.columns])
    shape = np.minimum(sides, _WINDOW)
    corner = np.clip(np.array(cell) - _WINDOW // 2, 0, sides - shape)
    return drawing_of(maze, (int(corner[0]), int(corner[1]), int(shape[0]), int(shape[1])))


def drawing_with(maze: Maze, middle: Sequence[int], coloured: Mapping[str, Sequence[Sequence[int]]]) -> Drawing:
    """The ground near a cell, with some cells in each of these colours."""
    drawing = _near(maze, middle)
    top, left, rows, columns = drawing.box
    for colour, cells in coloured.items():
        inside = ((y, x) for y, x in cells if 0 <= y - top < rows and 0 <= x - left < columns)
        drawing.areas.append((colour, "".join(f"M{x} {y}h1v1h-1z" for y, x in inside)))
    return drawing


def close_up(maze: Maze, middle: Sequence[int], reachable: np.ndarray, walls: Sequence[Sequence[int]]) -> Drawing:
    """What the start can reach near a cell, and the walls to remove there."""
    drawing = drawing_with(maze, middle, {palette.ATTENTION: walls})
    top, left, rows, columns = drawing.box
    drawing.areas.insert(-1, (palette.VISITED, _area(reachable[top : top + rows, left : left + columns], top, left)))
    return drawing


def drawing_around(maze: Maze, cells: Sequence[Sequence[int]], tried: str | None, better: str | None) -> Drawing:
    """The ground near the last of these cells, the path along them, and the moves from there."""
    (row, column), drawing = cells[-1], _near(maze, cells[-1])
    drawing.path = polyline(np.array(cells))
    for colour, name in ((palette.MEND, better), (palette.FAULT, tried)):
        if name:
            move = NAMES.index(name)
            drawing.arrows.append((colour, column + 0.5, row + 0.5, COLUMN_STEP[move], ROW_STEP[move]))
    return drawing
