"""An .xlsx workbook: each sheet as lines that bring their own cells, or as a drawing in borders.

A filled cell with no value holds its colour.
"""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np

from solvers.formats.containers.drawings import Drawing
from solvers.formats.containers.text import Line
from solvers.formats.containers.titles import Captions
from solvers.formats.entries import LARGEST_FILE
from solvers.formats.refusals import NoProblem
from solvers.formats.symbols import COLOUR
from solvers.formats.table import Table
from solvers.maze.model import LARGEST_SIDE
from solvers.search.errors import InputError

# Office's own theme, in the order in which a cell numbers its colours.
_THEME = ["ffffff", "000000", "e7e6e6", "44546a", "4472c4", "ed7d31", "a5a5a5", "ffc000", "5b9bd5", "70ad47"]
_SIDES, _MOST_MARKS = ("top", "bottom", "left", "right"), 8
_MOST_ROWS = 1 << 20
_MOST_CELLS = 2 * LARGEST_SIDE**2


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes) -> dict[str, list[Line] | Drawing]:
    """The visible sheets that are not empty, by name."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names, unpacked = archive.namelist(), sum(member.file_size for member in archive.infolist())
        if "xl/workbook.xml" not in names:
            raise NoProblem("this is a zip archive, but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.")
        if unpacked > LARGEST_FILE:
            raise InputError(f"the workbook unpacks to more than the limit of {LARGEST_FILE >> 20} MB.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of features that have no bearing on a cell's value
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {
                sheet.title: _drawing(sheet) or _lines(sheet)
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except InputError:
        raise
    except Exception:  # openpyxl lets the errors of its zip and XML readers through
        raise InputError("the workbook is damaged or cut off. Save or copy it again.") from None
    return {name: lines for name, lines in sheets.items() if lines}


def _lines(sheet: Any) -> list[Line]:
    rows = [[_text_of(cell) for cell in row] for row in _rows(sheet)]
    painted = sum(bool(COLOUR.fullmatch(cell)) for row in rows for cell in row)
    typed = sum(len(cell) > 3 for row in rows for cell in row) - painted
    for row in rows:  # fills behind words only decorate them
        if painted <= typed or any(
            len(cell) > 5 and not COLOUR.fullmatch(cell) and not cell[0].isdigit() for cell in row
        ):
            row[:] = ["" if COLOUR.fullmatch(cell) else cell for cell in row]
    used = [place for row in rows for place, cell in enumerate(row) if cell]
    if not used:
        return []
    left, right = min(used), max(used) + 1
    lines = []
    for number, row in enumerate(rows, 1):
        cells = (row + [""] * right)[left:right] if any(row) else []
        text = "\t".join(cell.replace("\n", "/") for cell in cells)
        lines.append(Line(number, text, cells if right - left > 1 else None))
    return lines


def _drawing(sheet: Any) -> Drawing | None:
    """Where the cells hold only marks, and their borders are the walls."""
    sides, marks = [], {}
    for row, cells in enumerate(_rows(sheet)):
        for column, cell in enumerate(cells):
            drawn = [bool(getattr(getattr(cell.border, side, None), "style", None)) for side in _SIDES]
            sides += [(row, column, *drawn)] * any(drawn)
            if text := _text_of(cell):
                marks[row, column] = text
        if len(marks) > _MOST_MARKS:
            return None
    if len(sides) < 4:
        return None
    rows, columns, *drawn_at = np.transpose(sides)
    flat, upright = np.zeros((2, rows.max() + 2, columns.max() + 2), np.bool_)
    for walls, is_drawn, down, across in zip((flat, flat, upright, upright), drawn_at, (0, 1, 0, 0), (0, 0, 0, 1)):
        walls[rows[is_drawn > 0] + down, columns[is_drawn > 0] + across] = True
    if not flat.any() or not upright.any():
        return None
    (top, bottom), (left, right) = (
        np.flatnonzero(flat.any(axis=1))[[0, -1]],
        np.flatnonzero(upright.any(axis=0))[[0, -1]],
    )
    flat, upright = flat[top : bottom + 1, left:right], upright[top:bottom, left : right + 1]
    contents = [[marks.get((row, column), "") for column in range(left, right)] for row in range(top, bottom)]
    is_ruled = flat[1:-1].all() or not (flat[1:-1].any() or upright[:, 1:-1].any())  # a table's lines, or a frame
    return None if is_ruled else Drawing(flat, upright, Table.of_rows(contents, range(top + 1, bottom + 1)), Captions())


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # a sheet may claim any size
    count = 0
    for number, row in enumerate(sheet.iter_rows()):
        count += len(row)
        if number > _MOST_ROWS or count > _MOST_CELLS:
            raise InputError(f"the sheet {sheet.title} is past the limit of {LARGEST_SIDE}×{LARGEST_SIDE} cells.")
        yield row


def _text_of(cell: Any) -> str:
    return ("" if cell.value is None else str(cell.value).strip()) or _fill_of(cell)


def _fill_of(cell: Any) -> str:
    from openpyxl.styles.colors import COLOR_INDEX

    if getattr(cell.fill, "fill_type", None) is None or not hasattr(cell.fill, "fgColor"):
        return ""
    colour = cell.fill.fgColor
    named = {"theme": _THEME, "indexed": COLOR_INDEX}.get(colour.type)
    code = colour.rgb if named is None else named[colour.value] if colour.value < len(named) else "000000"
    towards = 255 if colour.tint > 0 else 0
    tinted = bytes(round(part + (towards - part) * abs(colour.tint)) for part in bytes.fromhex(code[-6:]))
    return "" if min(tinted) == 255 else f"#{tinted.hex()}"
