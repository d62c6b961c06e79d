"""The CSV that pyamaze saves: a row for each cell, with a 1 for each side that is open."""

import re
from dataclasses import replace

import numpy as np

from solvers.formats.grid import check_shape
from solvers.formats.symbols import symbol_of
from solvers.formats.text import Line, delimiter_of, split_cells
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.fences import fenced_maze
from solvers.runtime.errors import InputError

_HEADINGS = ("CELL", *"EWNS")


def _header_of(lines: list[Line]) -> int | None:
    def is_header(line: Line) -> bool:
        return set(_HEADINGS) <= set(re.findall("[A-Z]+", line.text[:200].upper()))

    return next((place for place, line in enumerate(lines[:10]) if is_header(line) and delimiter_of([line])), None)


def is_pyamaze(lines: list[Line]) -> bool:
    return _header_of(lines) is not None


def _record(cells: dict[str, str], line: Line) -> list[float]:
    """The cell's row and column, and its sides in the order of the headings."""
    place = [int(number) for number in re.findall("[0-9]{1,9}", cells.get("CELL", ""))]
    sides = [symbol_of(cells.get(name, "")) for name in _HEADINGS[1:]]
    if len(place) != 2 or 0 in place or not set(sides) <= {0, 1}:
        raise InputError('a row is a cell from "(1, 1)" on, and 0 or 1 for each of its four sides.', line.number)
    return [*place, *map(float, sides)]


def read_pyamaze(lines: list[Line]) -> MazeDraft:
    top = _header_of(lines)
    body = [] if top is None else [line for line in lines[top + 1 :] if not line.is_empty]
    if top is None or not body:
        raise InputError("pyamaze's file has the header cell,E,W,N,S, and then a row for each cell.")
    delimiter = delimiter_of([lines[top]])
    headings = [heading.upper() for heading in split_cells(lines[top], delimiter)]
    records = [_record(dict(zip(headings, split_cells(line, delimiter))), line) for line in body]
    table = np.array(records, int)
    rows, columns = table[:, :2].max(axis=0).tolist()
    check_shape(rows, columns)
    cells = (table[:, 0] - 1) * columns + table[:, 1] - 1
    if len(cells) != rows * columns or len(np.unique(cells)) != len(cells):
        raise InputError(
            f"a {rows}×{columns} maze needs one row for each of its cells. Save it again.", body[-1].number
        )
    order = np.argsort(cells)
    shut = {name: table[order, place].reshape(rows, columns) == 0 for place, name in enumerate(_HEADINGS[1:], 2)}
    one_sided = np.zeros((rows, columns), np.bool_)
    one_sided[:, 1:] |= shut["W"][:, 1:] != shut["E"][:, :-1]
    one_sided[1:] |= shut["N"][1:] != shut["S"][:-1]
    if one_sided.any():
        line = body[order[np.argmax(one_sided)]]
        raise InputError("this cell and the one to its west or north disagree on the wall between them.", line.number)
    flat, upright = np.vstack([shut["N"], shut["S"][-1:]]), np.hstack([shut["W"], shut["E"][:, -1:]])
    draft = fenced_maze(flat, upright, "Read as pyamaze's list of cells; its cell (1, 1) is 0,0 here.")
    return replace(draft, line=lines[top].number)
