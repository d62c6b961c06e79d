"""A maze as numbers: codes for walls and ends, or the cost of each cell."""

import re

import numpy as np

from solvers.formats.entries import MazeDraft
from solvers.formats.marks import cells_where
from solvers.formats.number_rows import NUMBER, Block
from solvers.formats.text import Line
from solvers.maze.model import DEAREST_CELL, Terrain, check_shape
from solvers.search.errors import InputError, quoted

AS_COSTS = "If this is a maze of costs, list it as: maze FILE cells=costs"


def values_of(block: Block) -> np.ndarray:
    check_shape(len(block.rows), len(block.rows[0]))
    values = np.empty((len(block.rows), len(block.rows[0])))
    decimal_commas = any("," in cell for row in block.rows for cell in set(row))
    for place, (line, row) in enumerate(zip(*block)):
        if decimal_commas and (pointed := next((cell for cell in row if "." in cell), None)):
            message = (
                f"{quoted(pointed)} has a point, and other cells a decimal comma. Use one mark, and none for thousands."
            )
            raise InputError(message, line.number)
        meaning = {cell: _cost(cell, line) for cell in dict.fromkeys(row)}
        values[place] = [meaning[cell] for cell in row]
    return values


def _cost(cell: str, line: Line) -> float:
    if not NUMBER.fullmatch(cell):
        fault = f"{quoted(cell)} is not a number" if cell else "a cell is empty"
        raise InputError(f"{fault}. Give every cell a number.", line.number)
    if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", cell):
        raise InputError(
            f"{cell} may be a fraction or thousands. Write {cell.replace(',', '.')} or {cell.replace(',', '')}.",
            line.number,
        )
    cost = float(cell.replace(",", "."))
    if cost < 0:
        raise InputError(f"the cost {cell} is negative. Write a cost above 0, or 0 for a wall.", line.number)
    if cost and not 1 / DEAREST_CELL <= cost <= DEAREST_CELL:
        raise InputError(
            f"the cost {quoted(cell)} is past the limits of 1e-12 and 1e12. Write 0 for a wall.", line.number
        )
    return cost


def read_number_maze(block: Block, cells: str | None, wall: str | None, notes: list[str]) -> MazeDraft:
    values, line = values_of(block), block.lines[0].number
    is_code = np.isin(values, (0, 1, 2, 3))
    looks_coded = is_code.all() and (values.min() == 0 or values.max() == 1)
    has_both_marks = values.min() == 0 and [(values == mark).sum() for mark in (2, 3)] == [1, 1]
    is_mistyped = has_both_marks and values.size >= 9 and is_code.sum() == values.size - 1 and not wall
    if cells == "costs" or not (looks_coded or is_mistyped or cells or wall == "1"):
        note = "Read as a grid of costs, each paid on entering its cell; 0 is a wall."
        return MazeDraft(Terrain.of(values), (note, *notes), line=line)
    if not is_code.all():
        row = int(np.argmin(is_code.all(axis=1)))
        raise InputError(f"a maze of walls holds only 0, 1, 2 and 3. {AS_COSTS}", block.lines[row].number)
    if values.min() == values.max() == 1 and not wall:
        raise InputError(f"every cell is 1, a wall. If 1 is open, add wall=0. {AS_COSTS}", line)
    wall_value = int(wall or 1)
    note = f"Read as a grid of numbers: {wall_value} is a wall and {1 - wall_value} is open."
    terrain = Terrain.of(values != wall_value)
    starts, goals = (int((values == mark).sum()) for mark in (2, 3))
    if not starts and not goals:
        return MazeDraft(terrain, (note, *notes), line=line)
    if max(starts, goals) > 1 or (starts != goals and cells != "walls"):
        last_mark = np.flatnonzero((values == (2 if starts > 1 or not goals else 3)).any(axis=1))[-1]
        marks = f"{starts} start{'s' * (starts != 1)} (2) and {goals} end{'s' * (goals != 1)} (3)"
        raise InputError(f"the grid has {marks}, and needs one of each. {AS_COSTS}", block.lines[last_mark].number)
    note += " 2 is the start and 3 the end."
    return MazeDraft(
        terrain, (note, *notes), next(iter(cells_where(values == 2)), None), tuple(cells_where(values == 3)), line
    )
