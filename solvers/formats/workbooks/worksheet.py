"""One sheet's cells as a spreadsheet shows them: each has its value, or else the colour of its fill."""

import io
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from solvers.formats.grid import LARGEST_SIDE
from solvers.formats.workbooks.fills import Fills
from solvers.runtime.errors import InputError, quoted

_SIDES = ("top", "bottom", "left", "right")
_MOST_ROWS = 1 << 20
_MOST_CELLS = 2 * LARGEST_SIDE**2
_TO_THE_EDGE = 256  # columns; a fill this wide is the sheet's background
_HAS_A_LAYOUT = re.compile(rb"""[<:](f\b|mergeCell|cfRule|col [^>]*style)|customFormat=["'][1t]|\0""")  # \0 is UTF-16's
_A_TITLE = re.compile(r"(?!#[0-9a-f]{6}$)(.{6}|.*\s)")

_Stored = list[list[str | None]]
_ColumnFills = list[tuple[int, int, str]]  # the first column, the one past the last, the fill


class _Area(NamedTuple):
    """Places count from 0. The bottom and the right are the first outside it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Worksheet:
    rows: list[list[str]] = field(default_factory=list)
    borders: list[tuple[int, ...]] = field(default_factory=list)  # row, column, and whether each side is drawn
    behind: dict[tuple[int, int], str] = field(default_factory=dict)  # the fills of the cells that have a value
    has_rules: bool = False  # conditional formats that go by a formula, and not by a cell's own value


@dataclass
class _Layout:
    """What openpyxl passes over when it reads a sheet row by row. Places count from 0."""

    columns: list[tuple[int, int, int]] = field(default_factory=list)  # the first, the one past the last, the style
    rows: dict[int, int] = field(default_factory=dict)  # the style
    merged: list[str] = field(default_factory=list)
    has_rules: bool = False


def read_worksheet(sheet: Any, fills: Fills, is_uncalculated: bool) -> Worksheet:
    """`is_uncalculated` tells that a program wrote the workbook, and may have stored 0 for each formula."""
    layout = _layout_of(sheet, is_uncalculated)
    found = Worksheet(has_rules=layout.has_rules)
    stored = _stored_cells(sheet, fills, found)
    column_fills = [(first, last, fill) for first, last, style in layout.columns if (fill := fills.of_style(style))]
    row_fills = {row: fills.of_style(style) for row, style in layout.rows.items()}
    merged = list(map(_area_of, layout.merged))
    if not (column_fills or any(row_fills.values()) or merged):
        found.rows = [[text or "" for text in row] for row in stored]
        return found
    height, width = _shown_shape(stored, column_fills, merged)
    merged_cells = sum((area.bottom - area.top) * (area.right - area.left) for area in merged)
    _check_size(sheet, height, max(height * width, merged_cells))
    found.rows = _over_fills(stored, column_fills, row_fills, height, width)
    for area in merged:
        _spread(found.rows, area)
    return found


def _area_of(reference: str) -> _Area:
    """Of a range such as B2:D5."""
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = range_boundaries(reference)
    return _Area(top - 1, left - 1, bottom, right)


def _shown_shape(stored: _Stored, column_fills: _ColumnFills, merged: list[_Area]) -> tuple[int, int]:
    """Filled columns and merged cells may reach past the stored cells."""
    height = max([len(stored), *(area.bottom for area in merged)])
    fill_ends = (last for first, last, _ in column_fills if last - first < _TO_THE_EDGE)
    width = max([0, *map(len, stored), *fill_ends, *(area.right for area in merged)])
    return height, width


def _over_fills(
    stored: _Stored, column_fills: _ColumnFills, row_fills: dict[int, str], height: int, width: int
) -> list[list[str]]:
    """A cell that is not stored shows the fill of its row, or else that of its column."""
    by_column = [""] * width
    for first, last, fill in column_fills:
        by_column[first:last] = [fill] * len(by_column[first:last])
    rows = []
    for number in range(height):
        row = stored[number] if number < len(stored) else []
        beneath = [row_fills[number]] * width if number in row_fills else by_column
        rows.append([fill if text is None else text for text, fill in zip(row, beneath)] + beneath[len(row) :])
    return rows


def _spread(rows: list[list[str]], area: _Area) -> None:
    """Merged cells all show the first one's symbol. A title stays in the first column."""
    text = rows[area.top][area.left]
    beside = "" if _A_TITLE.match(text) else text
    spread = [text] + [beside] * (area.right - area.left - 1)
    for row in rows[area.top : area.bottom]:
        row[area.left : area.right] = spread


def _stored_cells(sheet: Any, fills: Fills, found: Worksheet) -> list[list[str | None]]:
    """None for a cell that the file says nothing of. The borders are added to `found`."""
    sheet.reset_dimensions()  # a sheet may claim any size
    rows = []
    count = 0
    sides: dict[int, list[bool]] = {}  # by style: whether each side has a border
    for number, cells in enumerate(sheet.iter_rows()):
        count += len(cells)
        _check_size(sheet, number, count)
        row: list[str | None] = []
        for column, cell in enumerate(cells):
            if (style := getattr(cell, "_style_id", None)) is None:
                row.append(None)
                continue
            value = "" if cell.value is None else str(cell.value).strip()
            fill = fills.of_style(style)
            row.append(value or fill)
            if value and fill:
                found.behind[number, column] = fill
            if style not in sides:
                sides[style] = [bool(getattr(getattr(cell.border, side), "style", None)) for side in _SIDES]
            if any(sides[style]):
                found.borders.append((number, column, *sides[style]))
        rows.append(row)
    return rows


def _check_size(sheet: Any, rows: int, cells: int) -> None:
    if rows > _MOST_ROWS or cells > _MOST_CELLS:
        raise InputError(f"the sheet {quoted(sheet.title)} is past the limit of {LARGEST_SIDE}×{LARGEST_SIDE} cells.")


def _layout_of(sheet: Any, is_uncalculated: bool) -> _Layout:
    from defusedxml import ElementTree

    layout = _Layout()
    row = 0
    with sheet._get_source() as source:
        stored = source.read()
    if _HAS_A_LAYOUT.search(stored):
        for _, element in ElementTree.iterparse(io.BytesIO(stored)):
            tag = element.tag.rpartition("}")[2]
            if tag == "col":
                layout.columns.append(
                    (int(element.get("min")) - 1, int(element.get("max")), int(element.get("style", 0)))
                )
            elif tag == "mergeCell":
                layout.merged.append(element.get("ref"))
            elif tag == "cfRule":
                layout.has_rules |= element.get("type") in ("expression", "containsBlanks")
            elif tag == "row":
                row = int(element.get("r", row + 1))
                if element.get("customFormat") in ("1", "true"):
                    layout.rows[row - 1] = int(element.get("s", 0))
                for cell in element.iterfind("{*}c[{*}f]"):
                    _check_formula(sheet, cell, is_uncalculated)
                element.clear()
    return layout


def _check_formula(sheet: Any, cell: Any, is_uncalculated: bool) -> None:
    value = cell.findtext("{*}v")
    if (not value and cell.get("t") not in ("str", "inlineStr")) or (value == "0" and is_uncalculated):
        raise InputError(
            f"the formula in {cell.get('r', 'a cell')} of the sheet {quoted(sheet.title)} has no stored value. Open "
            "the workbook in a spreadsheet, and save it again."
        )
