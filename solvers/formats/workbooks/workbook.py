"""An .xlsx workbook: each sheet as lines that bring their own cells, or as a drawing in borders.

A filled cell with no value holds its colour.
"""

import io
import itertools
import re
import warnings
import zipfile
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from solvers.formats.drawings import Drawing
from solvers.formats.refusals import NoProblem
from solvers.formats.symbols import COLOUR, colour_name
from solvers.formats.table import Table
from solvers.formats.text import LARGEST_FILE, Line
from solvers.formats.titles import Captions
from solvers.formats.workbooks.fills import Fills
from solvers.formats.workbooks.worksheet import Worksheet, read_worksheet
from solvers.runtime.errors import InputError

_BOOK = "xl/workbook.xml"
_MOST_MARKS = 8


class Sheet(NamedTuple):
    lines: list[Line]
    unread: str  # formatting, in words


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes) -> dict[str, Sheet | Drawing | InputError]:
    """The visible sheets that are not empty, by name. A fault of one sheet is no fault of the others."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            unpacked = sum(member.file_size for member in archive.infolist())
        if _BOOK not in names:
            raise NoProblem("this is a zip archive, but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.")
        if unpacked > LARGEST_FILE:
            raise InputError(f"the workbook unpacks to more than the limit of {LARGEST_FILE >> 20} MB.")
        is_uncalculated = bool(re.search(rb'fullCalcOnLoad="(1|true)"', zipfile.ZipFile(io.BytesIO(data)).read(_BOOK)))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of features that have no bearing on a cell's value
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            fills = Fills(book)
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            sheets = {sheet.title: _content(sheet, fills, is_uncalculated) for sheet in visible}
    except InputError:
        raise
    except Exception:  # openpyxl lets the errors of its zip and XML readers through
        raise InputError("the workbook is damaged or cut off. Save or copy it again.") from None
    return {name: sheet for name, sheet in sheets.items() if not isinstance(sheet, Sheet) or sheet.lines}


def _content(stored: Any, fills: Fills, is_uncalculated: bool) -> Sheet | Drawing | InputError:
    try:
        sheet = read_worksheet(stored, fills, is_uncalculated)
    except InputError as error:
        return error
    return _drawing(sheet) or Sheet(_lines(sheet), _unread_formatting(sheet))


def _unread_formatting(sheet: Worksheet) -> str:
    """What the sheet shows besides its values and its empty cells' fills, and what may be walls."""
    if sheet.has_rules:
        return "conditional formats"
    if _darkens_part_of_a_symbol(sheet):
        return "dark fills behind only some cells of a symbol"
    if _has_some_inner_borders(sheet):
        return "borders between some cells"
    return ""


def _darkens_part_of_a_symbol(sheet: Worksheet) -> bool:
    dark = Counter(
        sheet.rows[row][column] for (row, column), fill in sheet.behind.items() if colour_name(fill) == "dark"
    )
    if not dark:
        return False
    every = Counter(text for row in sheet.rows for text in row if text in dark)
    return any(count < every[text] and (text == "." or count > 1) for text, count in dark.items())


def _has_some_inner_borders(sheet: Worksheet) -> bool:
    """On fewer than half of the inner cells. More would only rule the sheet."""
    if not sheet.borders:
        return False
    used = [(number, column) for number, row in enumerate(sheet.rows) for column, text in enumerate(row) if text]
    if not used:
        return False
    top, left = np.min(used, axis=0)
    bottom, right = np.max(used, axis=0)
    inner_cells = (bottom - top - 1) * (right - left - 1)
    with_borders = sum(top < row < bottom and left < column < right for row, column, *_ in sheet.borders)
    return bool(0 < 2 * with_borders < inner_cells)


def _lines(sheet: Worksheet) -> list[Line]:
    rows = _without_decoration(sheet)
    used = [place for row in rows for place, cell in enumerate(row) if cell]
    if not used:
        return []
    left = min(used)
    right = max(used) + 1
    is_one_column = right - left == 1  # its cells are lines of text, which are still to be split
    lines = []
    for number, row in enumerate(rows, 1):
        cells = (row + [""] * right)[left:right] if any(row) else []
        text = "\t".join(cell.replace("\n", "/") for cell in cells)
        lines.append(Line(number, text, None if is_one_column else cells))
    return lines


def _without_decoration(sheet: Worksheet) -> list[list[str]]:
    """The rows, less the fills that are no cells of a maze."""
    is_a_table = _has_more_words_than_fills(sheet.rows)
    rows = []
    for number, row in enumerate(sheet.rows):
        titles = (place for place, cell in enumerate(row) if len(cell) > 5 and not cell[0].isdigit())
        decoration = {sheet.behind.get((number, place)) for place in titles}  # a title's fill decorates its row
        rows.append(["" if cell in decoration or (is_a_table and COLOUR.fullmatch(cell)) else cell for cell in row])
    return rows


def _has_more_words_than_fills(rows: list[list[str]]) -> bool:
    """Or as many."""
    long_cells = [cell for row in rows for cell in row if len(cell) > 3]
    fills = len(list(filter(COLOUR.fullmatch, long_cells)))
    words = len(long_cells) - fills
    return words >= fills


def _drawing(sheet: Worksheet) -> Drawing | None:
    """Where the cells hold only marks, and their borders are the walls."""
    written = (((r, c), text) for r, row in enumerate(sheet.rows) for c, text in enumerate(row) if text)
    marks = dict(itertools.islice(written, _MOST_MARKS + 1))
    if len(sheet.borders) < 4 or len(marks) > _MOST_MARKS:
        return None
    rows, columns, *sides = np.transpose(sheet.borders)
    has_top, has_bottom, has_left, has_right = (side > 0 for side in sides)
    flat, upright = np.zeros((2, rows.max() + 2, columns.max() + 2), np.bool_)
    flat[rows[has_top], columns[has_top]] = True
    flat[rows[has_bottom] + 1, columns[has_bottom]] = True
    upright[rows[has_left], columns[has_left]] = True
    upright[rows[has_right], columns[has_right] + 1] = True
    if not flat.any() or not upright.any():
        return None
    top, bottom = np.flatnonzero(flat.any(axis=1))[[0, -1]]
    left, right = np.flatnonzero(upright.any(axis=0))[[0, -1]]
    flat = flat[top : bottom + 1, left:right]
    upright = upright[top:bottom, left : right + 1]
    contents = [[marks.get((row, column), "") for column in range(left, right)] for row in range(top, bottom)]
    is_ruled = flat[1:-1].all() or not (flat[1:-1].any() or upright[:, 1:-1].any())  # a table's lines, or a frame
    return None if is_ruled else Drawing(flat, upright, Table.of_rows(contents, range(top + 1, bottom + 1)), Captions())
