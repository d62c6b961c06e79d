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
    def sort_of(line: Line) -> str:
        if line.number in titles:
            return "title"
        if line.is_empty and not blank_is_floor:
            return "gap"
        return "rows"

    blocks = []
    label = ""
    follows_title = False
    for sort, run in itertools.groupby(lines, sort_of):
        group = list(run)
        if sort == "title":
            label = group[-1].text
            follows_title = "|" not in label  # a Markdown rule starts no new problem
        elif sort == "rows" and not all(line.is_empty for line in group):
            block = [rows[line.number] for line in group]
            if blank_is_floor:
                block = _spaced_rows(block, has_title=bool(label))
            blocks.append(Block(block, label, follows_title))
            label = ""
            follows_title = False
    return blocks


def _spaced_rows(rows: list[Row], has_title: bool) -> list[Row]:
    """A line of spaces is a row of open cells. An empty line may be one that an editor trimmed."""
    written = [place for place, row in enumerate(rows) if row.line.text]
    grid = rows[written[0] : written[-1] + 1]
    spans = [span_of(row.cells) for row in grid if not row.line.is_empty]
    left = min(first for first, _ in spans)
    right = max(end for _, end in spans)
    _refuse_a_second_maze(grid, left, right)
    if _has_side_walls(spans, left, right):
        return [row for row in grid if row.line.text]  # an open row would breach them
    if all(map(_may_be_trimmed, grid)):
        has_empty_line_above = written[0] > 0 and not has_title
        has_empty_line_below = written[-1] < len(rows) - 1
        if has_empty_line_above:
            _refuse_a_way_round(grid[0], left, right, empty_line=grid[0].line.number - 1)
        if has_empty_line_below:
            _refuse_a_way_round(grid[-1], left, right, empty_line=grid[-1].line.number + 1)
    return grid


def _refuse_a_second_maze(grid: list[Row], left: int, right: int) -> None:
    """An empty line between two walls may separate two mazes. A grid with a start in it is taken for one."""
    if any(mark in row.cells for row in grid for mark in "SAP@"):
        return
    least_wall = 0.8 * min(right - left, _EXAMINED)  # filled cells
    if least_wall <= 3:
        return
    for above, row, below in zip(grid, grid[1:], grid[2:]):
        if row.line.text:
            continue
        rows_above = [other.cells[left:right] for other in grid if other.line.number < row.line.number]
        is_between_walls = min(len(ink_of(above.cells)), len(ink_of(below.cells))) >= least_wall
        if is_between_walls and _has_gap(rows_above):
            raise InputError("another maze seems to begin below this empty line. Keep one to a file.", row.line.number)


def _has_side_walls(spans: list[tuple[int, int]], left: int, right: int) -> bool:
    """Whether the rows reach both sides, but for a few doors."""
    is_large_enough = min(len(spans), right - left) > 4
    doors = sum(span != (left, right) for span in spans)
    return is_large_enough and doors <= max(2, len(spans) // 5)


def _may_be_trimmed(row: Row) -> bool:
    return isinstance(row.cells, str) and not row.line.text.endswith((" ", ",", ";", "\t"))


def _refuse_a_way_round(edge: Row, left: int, right: int, empty_line: int) -> None:
    """If an outer row has two openings, a row of open cells beyond it would join them."""
    openings = re.findall("[ SEGABsegab]+", str(edge.cells)[left:].ljust(right - left))
    if len(openings) > 1:
        message = "this empty line may be a row of open cells, which would open a way round the wall."
        raise InputError(f"{message} Delete it, or write open cells as dots.", empty_line)


def _rejoined(blocks: list[Block]) -> tuple[list[Block], tuple[str, ...]]:
    """One grid with stray empty lines in it; unless the blocks look like problems of their own."""
    if len(blocks) == 1 or any(block.follows_title for block in blocks[1:]):
        return blocks, ()
    whole = [row for block in blocks for row in block.rows]
    if _are_separate_boards(blocks, whole) or _are_separate_mazes(blocks, whole):
        return blocks, ()
    return [blocks[0]._replace(rows=whole)], ("Empty lines inside the grid were skipped.",)


def _are_separate_boards(blocks: list[Block], whole: list[Row]) -> bool:
    """Whether one of the blocks is a board, and all of them together are none."""
    if len(whole) * len(whole[0].cells) > 100_000:
        return False
    if not missing_tiles(_flattened(whole)) or _has_a_lone_row(blocks):
        return False
    return any(is_nearly_a_board(_flattened(block.rows)) for block in blocks)


def _are_separate_mazes(blocks: list[Block], whole: list[Row]) -> bool:
    if _has_a_lone_row(blocks) or _has_one_start(whole):
        return False
    are_equally_high = len({len(block.rows) for block in blocks}) == 1
    tops = [ink_of(block.rows[0].cells) for block in blocks]
    each_has_a_top_wall = all(top and top.count(tops[0][0]) >= max(4, len(top) - 1) for top in tops)
    return are_equally_high or each_has_a_top_wall


def _flattened(rows: list[Row]) -> list[str]:
    return [cell for cells in _cropped(rows) for cell in cells]


def _has_a_lone_row(blocks: list[Block]) -> bool:
    return any(len(block.rows) == 1 for block in blocks)


def _has_one_start(rows: list[Row]) -> bool:
    """As S or A; or as a 2, in a grid of numbers whose goal is a 3."""

    def count(marks: str) -> int:
        return sum(row.cells.count(mark) for row in rows for mark in marks)

    return count("SsAa") == 1 or (count("2") == 1 and count("3") == 1)


def _table(block: Block, blank_is_floor: bool, size: tuple[int, int] | None) -> Table:
    lines = [row.line.number for row in block.rows]
    rows = [row.cells for row in block.rows] if blank_is_floor else _cropped(block.rows)
    if size and size[0] > 1 and len(rows) == 1:  # all on one line
        height, width = size
        rows = [rows[0][first : first + width] for first in range(0, len(rows[0]), width)]
        lines = lines * height
    if _has_a_dataframe_header(rows):
        rows[0] = ["", *rows[0]]
    may_be_ragged = blank_is_floor or _is_a_board_that_lost_a_tab(block, rows) or _is_drawn_with_spaces(rows)
    if not may_be_ragged:
        _check_widths(lines, list(map(len, rows)))
    return Table.of_rows(rows, lines, block.label)


def _has_a_dataframe_header(rows: list[Cells]) -> bool:
    """pandas numbers the columns from 0, and prints nothing above the index."""
    if len(rows) <= 2 or len(rows[0]) != len(rows[1]) - 1:
        return False
    return list(rows[0]) == [str(column) for column in range(len(rows[0]))]


def _is_a_board_that_lost_a_tab(block: Block, rows: list[Cells]) -> bool:
    """Its blank was an empty cell at the end of a row."""
    if "\t" not in block.rows[0].line.text or len(rows) > puzzle_model.LARGEST_SIDE:
        return False
    tiles = [cell for cells in rows for cell in cells[:_EXAMINED]]
    return not missing_tiles(["", *tiles])


def _is_drawn_with_spaces(rows: list[Cells]) -> bool:
    is_drawn = all(isinstance(cells, str) and not re.search("[02-9]", cells) for cells in rows)
    return is_drawn and _has_gap(rows)


def _check_widths(lines: Sequence[int], widths: Sequence[int]) -> None:
    usual = max((count, width) for width, count in Counter(widths).items())[1]
    for line, width in zip(lines, widths):
        if width != usual:
            message = f"this row is {'short' if width < usual else 'long'}: {width} wide, where others are {usual}."
            raise InputError(f"{message} Make every row the same length, with a symbol for every cell.", line)
