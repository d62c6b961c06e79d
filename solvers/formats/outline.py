"""The outer wall of a maze: whether it has one, what lies beyond it, and where it opens."""

from collections.abc import Sequence

import numpy as np

from solvers.formats.grid import Cell
from solvers.formats.table import cells_where

WALLED_SHARE = 0.8  # of an outline; the rest is room for doors


def box_of(truths: np.ndarray) -> tuple[slice, slice]:
    """The smallest rectangle that holds them all."""
    rows, columns = (np.flatnonzero(truths.any(axis=axis)) for axis in (1, 0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def border_of(grid: np.ndarray) -> np.ndarray:
    return np.concatenate([grid[0], grid[-1], grid[1:-1, 0], grid[1:-1, -1]])


def makes_frame(walls: np.ndarray) -> bool:
    """Whether they run round the grid's own edge, with something else inside."""
    return min(walls.shape) > 2 and border_of(walls).mean() >= WALLED_SHARE and not walls[1:-1, 1:-1].all()


def rim_of(inside: np.ndarray) -> np.ndarray:
    padded = np.pad(inside, 1)
    return inside & ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:])


def enclosed_by(walls: np.ndarray, ends: Sequence[Cell] = ()) -> np.ndarray | None:
    """The outer wall and all within it, whatever its shape; None where the walls are only scattered."""
    if not walls.any():
        return None
    box, solid, inside = box_of(walls), walls.copy(), np.zeros_like(walls)
    solid[tuple(np.array(ends, int).reshape(-1, 2).T)] = True  # an end may stand in a door
    if makes_frame(solid[box]):
        inside[box] = True
        return inside
    for axis in (0, 1):
        before = np.logical_or.accumulate(solid[box], axis)
        inside[box] |= before & np.flip(np.logical_or.accumulate(np.flip(solid[box], axis), axis), axis)
    rim = rim_of(inside)
    return inside if solid[rim].mean() >= WALLED_SHARE and (inside & ~rim & ~solid).any() else None


def runs_of(truths: np.ndarray) -> list[list[Cell]]:
    """The groups of touching cells along an outline, in reading order."""
    left = dict.fromkeys(cells_where(truths))
    runs = []
    for first in list(left):
        if first not in left:
            continue
        del left[first]
        runs.append([first])
        for cell in runs[-1]:
            for neighbour in neighbours_of(cell):
                if neighbour in left:
                    del left[neighbour]
                    runs[-1].append(neighbour)
    return runs


def neighbours_of(cell: Cell) -> list[Cell]:
    row, column = cell
    return [(row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)]


def openings_of(is_open: np.ndarray) -> list[list[Cell]]:
    border = is_open.copy()
    border[1:-1, 1:-1] = False
    return runs_of(border)


def plain_ends(is_open: np.ndarray) -> tuple[Cell, Cell, str] | None:
    """The ends of a grid with no marks, and where they come from."""
    if is_open[0, 0] and is_open[-1, -1]:
        return (0, 0), (is_open.shape[0] - 1, is_open.shape[1] - 1), "the top-left and bottom-right corners"
    openings = openings_of(is_open)
    return (min(openings[0]), max(openings[1]), "the two openings in the border") if len(openings) == 2 else None


def regions_of(is_open: np.ndarray) -> np.ndarray:
    """A number for each open cell, the same for those that a path joins; 0 for a wall."""
    from scipy import ndimage  # slow to load, and few grids need it

    return ndimage.label(is_open)[0]
