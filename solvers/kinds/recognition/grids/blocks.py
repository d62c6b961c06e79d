"""Rows to tables: where one grid ends and another begins, and which empty cells are only a margin."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from solvers.formats.symbols import NUMBER, WALLS, is_mark
from solvers.formats.table import Cells, Table
from solvers.formats.text import SAMPLED_LINES, Line
from solvers.kinds.puzzle import model as puzzle_model
from solvers.kinds.puzzle.reading.boards import is_nearly_a_board, missing_tiles
from solvers.kinds.recognition.grids.splitting import DRAWN_FLOOR
from solvers.runtime.errors import InputError

_EXAMINED = 300  # cells of a row
_BLANKS = ("", " ")


class Row(NamedTuple):
    line: Line
    cells: Cells


class Block(NamedTuple):
    """Rows with no break between them."""

    rows: list[Row]
    label: str
    follows_title: bool


def tables_of(
    lines: list[Line], rows: dict[int, Row], titles: set[int], size: tuple[int, int] | None
) -> tuple[list[Table], tuple[str, ...]]:
    """The tables, and what was chosen. `rows` and `titles` go by line number."""
    blank_is_floor = _blank_is_floor(
        [rows[line.number] for line in lines if line.number not in titles and not line.is_empty]
    )
    blocks, choices = _rejoined(_blocks(lines, rows, titles, blank_is_floor))
    return [_table(block, blank_is_floor, size) for block in blocks], choices


def ink_of(cells: Cells) -> list[str]:
    return [cell for cell in cells[:_EXAMINED] if cell not in _BLANKS]


def span_of(cells: Cells) -> tuple[int, int]:
    """Where the row's first filled cell is, and where its last one ends."""
    if isinstance(cells, str):
        return len(cells) - len(cells.lstrip(" ")), len(cells.rstrip(" "))
    first = next((place for place, cell in enumerate(cells) if cell), len(cells))
    return first, next((place for place in range(len(cells), 0, -1) if cells[place - 1]), 0)


def _blank_is_floor(rows: list[Row]) -> bool:
    """Whether spaces or empty cells are the open ground. Then they are kept, even in whole rows and columns."""
    sample = rows[:SAMPLED_LINES]
    ink = {cell for row in sample for cell in set(row.cells)} - set(_BLANKS)
    if any(DRAWN_FLOOR.fullmatch(cell) or NUMBER.fullmatch(cell) for cell in ink):
        return all(isinstance(row.cells, str) for row in sample) and ink == {"0"} and _has_gap(_cropped(rows))
    return all(cell in WALLS or is_mark(cell) for cell in ink) or _has_gap(_cropped(rows))


def _cropped(rows: list[Row]) -> list[Cells]:
    firsts, ends = zip(*(span_of(row.cells) for row in rows))
    columns = slice(min(firsts), max(ends))
    return [row.cells[columns] for row in rows]


def _has_gap(rows: list[Cells]) -> bool:
    return any((" " if isinstance(cells, str) else "") in cells for cells in rows)


def _blocks(lines: list[Line], rows: dict[int, Row], titles: set[int], blank_is_floor: bool) -> list[Block]:
    blocks, label, follows_title = [], "", False

    def sort_of(line: Line) -> str:
        return "title" if line.number in titles else "gap" if line.is_empty and not blank_is_floor else "rows"

    for sort, run in itertools.groupby(lines, sort_of):
        group = list(run)
        if sort == "title":
            label, follows_title = group[-1].text, "|" not in group[-1].text
        elif sort == "rows" and not all(line.is_empty for line in group):
            block = [rows[line.number] for line in group]
            blocks.append(Block(_spaced_rows(block, bool(label)) if blank_is_floor else block, label, follows_title))
            label, follows_title = "", False
    return blocks


def _spaced_rows(rows: list[Row], has_title: bool) -> list[Row]:
    """A line of spaces is a row of open cells. An empty line may be one that an editor trimmed."""
    written = [place for place, row in enumerate(rows) if row.line.text]
    grid = rows[written[0] : written[-1] + 1]
    spans = [span_of(row.cells) for row in grid if not row.line.is_empty]
    left, right = min(first for first, _ in spans), max(end for _, end in spans)
    has_a_start = any(mark in row.cells for row in grid for mark in "SAP@")
    for above, row, below in zip(grid, grid[1:], grid[2:]) if not has_a_start else ():
        if (
            not row.line.text
            and _has_gap([other.cells[left:right] for other in grid if other.line.number < row.line.number])
            and min(len(ink_of(above.cells)), len(ink_of(below.cells))) >= 0.8 * min(right - left, _EXAMINED) > 3
        ):
            raise InputError("another maze seems to begin below this empty line. Keep one to a file.", row.line.number)
    if min(len(spans), right - left) > 4 and sum(span != (left, right) for span in spans) <= max(2, len(spans) // 5):
        return [row for row in grid if row.line.text]  # its side walls are whole, and an open row would breach them
    if all(isinstance(row.cells, str) and not row.line.text.endswith((" ", ",", ";", "\t")) for row in grid):
        edges = [(grid[0], written[0] > 0 and not has_title, -1), (grid[-1], written[-1] < len(rows) - 1, 1)]
        for edge, has_empty_line, step in edges:
            if has_empty_line and len(re.findall("[ SEGABsegab]+", str(edge.cells)[left:].ljust(right - left))) > 1:
                message = "this empty line may be a row of open cells, which would open a way round the wall."
                raise InputError(f"{message} Delete it, or write open cells as dots.", edge.line.number + step)
    return grid


def _rejoined(blocks: list[Block]) -> tuple[list[Block], tuple[str, ...]]:
    """One grid with stray empty lines in it; unless the blocks look like problems of their own."""
    whole = [row for block in blocks for row in block.rows]
    if len(blocks) == 1 or any(block.follows_title for block in blocks[1:]):
        return blocks, ()
    heights = [len(block.rows) for block in blocks]
    if len(whole) * len(whole[0].cells) <= 100_000:
        tiles = [[cell for cells in _cropped(rows) for cell in cells] for rows in (whole, *(b.rows for b in blocks))]
        if missing_tiles(tiles[0]) and min(heights) > 1 and any(map(is_nearly_a_board, tiles[1:])):
            return blocks, ()
    marks = Counter(cell.upper() for row in whole for cell in "SsAa23" for _ in range(row.cells.count(cell)))
    has_one_start = marks["S"] + marks["A"] == 1 or marks["2"] == marks["3"] == 1
    tops = [ink_of(block.rows[0].cells) for block in blocks]
    each_has_a_top_wall = all(top and top.count(tops[0][0]) >= max(4, len(top) - 1) for top in tops)
    if min(heights) > 1 and (len(set(heights)) == 1 or each_has_a_top_wall) and not has_one_start:
        return blocks, ()
    return [blocks[0]._replace(rows=whole)], ("Empty lines inside the grid were skipped.",)


def _table(block: Block, blank_is_floor: bool, size: tuple[int, int] | None) -> Table:
    lines = [row.line.number for row in block.rows]
    rows = [row.cells for row in block.rows] if blank_is_floor else _cropped(block.rows)
    if size and len(rows) == 1 < size[0]:  # all on one line
        rows, lines = [rows[0][first : first + size[1]] for first in range(0, len(rows[0]), size[1])], lines * size[0]
    if len(rows) > 2 and len(rows[0]) == len(rows[1]) - 1 and list(rows[0]) == list(map(str, range(len(rows[0])))):
        rows[0] = ["", *rows[0]]  # a printed DataFrame's header
    lost_a_tab = "\t" in block.rows[0].line.text and len(rows) <= puzzle_model.LARGEST_SIDE
    lost_a_tab = lost_a_tab and not missing_tiles(["", *(cell for cells in rows for cell in cells[:_EXAMINED])])
    is_drawn = all(isinstance(cells, str) and not re.search("[02-9]", cells) for cells in rows)
    if not blank_is_floor and not lost_a_tab and not (is_drawn and _has_gap(rows)):
        _check_widths(lines, list(map(len, rows)))
    return Table.of_rows(rows, lines, block.label)


def _check_widths(lines: Sequence[int], widths: Sequence[int]) -> None:
    usual = max((count, width) for width, count in Counter(widths).items())[1]
    for line, width in zip(lines, widths):
        if width != usual:
            message = f"this row is {'short' if width < usual else 'long'}: {width} wide, where others are {usual}."
            raise InputError(f"{message} Make every row the same length, with a symbol for every cell.", line)
