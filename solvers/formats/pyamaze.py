"""The CSV that pyamaze saves: a row for each cell, with a 1 for each side that is open."""

import re
from dataclasses import replace

import numpy as np

from solvers.formats.containers.text import Line
from solvers.formats.entries import MazeDraft
from solvers.formats.meaning.fences import fenced_maze
from solvers.maze.model import check_shape
from solvers.search.errors import InputError

_HEADER = re.compile(r"\W*cell" + r"\W+([EWNS])" * 4 + r"\W*", re.IGNORECASE)
_ROW = re.compile(r"\W*(\d{1,9})\W+(\d{1,9})" + r"[^\w-]+([01])(?:[.,]0+(?![,\d]))?" * 4 + r"\W*")


def _header_of(lines: list[Line]) -> int | None:
    return next((place for place, line in enumerate(lines[:10]) if _HEADER.fullmatch(line.text[:200])), None)


def is_pyamaze(lines: list[Line]) -> bool:
    return _header_of(lines) is not None


def read_pyamaze(lines: list[Line]) -> MazeDraft:
    top = _header_of(lines)
    body = [] if top is None else [line for line in lines[top + 1 :] if not line.is_empty]
    if top is None or not body:
        raise InputError("pyamaze's file has the header cell,E,W,N,S, and then a row for each cell.")
    records = []
    for line in body:
        if not (record := _ROW.fullmatch(line.text[:200])) or not int(record[1]) * int(record[2]):
            raise InputError('a row is a cell from "(1, 1)" on, then 0 or 1 for each of its four sides.', line.number)
        records.append(tuple(map(int, record.groups())))
    table = np.array(records)
    rows, columns = table[:, :2].max(axis=0).tolist()
    check_shape(rows, columns)
    cells = (table[:, 0] - 1) * columns + table[:, 1] - 1
    if len(cells) != rows * columns or len(np.unique(cells)) != len(cells):
        raise InputError(
            f"a {rows}×{columns} maze needs one row for each of its cells. Save it again.", body[-1].number
        )
    order = np.argsort(cells)
    names = re.findall("[EWNS]", lines[top].text.upper().partition("CELL")[2])
    shut = {name: table[order, 2 + place].reshape(rows, columns) == 0 for place, name in enumerate(names)}
    if len(shut) < 4:
        raise InputError("the header must name each of E, W, N and S once.", lines[top].number)
    one_sided = np.zeros((rows, columns), np.bool_)
    one_sided[:, 1:] |= shut["W"][:, 1:] != shut["E"][:, :-1]
    one_sided[1:] |= shut["N"][1:] != shut["S"][:-1]
    if one_sided.any():
        line = body[order[np.argmax(one_sided)]]
        raise InputError("this cell and the one to its west or north disagree on the wall between them.", line.number)
    flat, upright = np.vstack([shut["N"], shut["S"][-1:]]), np.hstack([shut["W"], shut["E"][:, -1:]])
    draft = fenced_maze(flat, upright, "Read as pyamaze's list of cells; its cell (1, 1) is 0,0 here.")
    return replace(draft, line=lines[top].number)
