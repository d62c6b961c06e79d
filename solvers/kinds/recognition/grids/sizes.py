"""The bare numbers around a grid that give its size and its ends."""

import itertools
import re
from collections import Counter
from typing import NamedTuple

from solvers.formats import grid as any_grid
from solvers.formats.text import SAMPLED_LINES, Line
from solvers.formats.titles import whole_numbers
from solvers.kinds.puzzle import model as puzzle_model
from solvers.kinds.puzzle.reading.boards import is_nearly_a_board, missing_tiles
from solvers.runtime.errors import InputError

_MOST_LINES_ABOVE = 4
_MOST_LINES_BELOW = 2
_ENDS = 4  # numbers


class Stated(NamedTuple):
    size: tuple[int, int] | None = None
    lines: frozenset[int] = frozenset()
    size_line: int | None = None  # where it comes after the ends


def size_and_ends(lines: list[Line], cells: str | None) -> Stated:
    """A size is one number or two, and counts only if the grid has it. Four more numbers are the ends."""
    if len(lines) < 2:
        return Stated()
    first = whole_numbers(lines[0])
    if not first or _begins_with_a_board(lines):
        return Stated()
    if stated := _size_first(lines, cells):
        return stated
    if stated := _size_after_the_ends(lines):
        return stated
    if stated := _ends_alone(lines):
        return stated
    looks_like_a_size = len(first) <= 2 and min(first) > 1
    if looks_like_a_size and all(map(_is_wide, lines[1:20])) and len(first) < _width(lines[1]) - 1:
        _refuse(lines, first[0], first[-1])
    return Stated()


def _size_first(lines: list[Line], cells: str | None) -> Stated | None:
    """The size, and perhaps the ends above or below the grid. As few lines as possible are taken for them."""
    if len(whole_numbers(lines[0])) == 3:
        return None
    margins = itertools.product(range(1, _MOST_LINES_ABOVE + 1), range(_MOST_LINES_BELOW + 1))
    for above, below in sorted(margins, key=sum):
        around = lines[:above] + lines[len(lines) - below :]
        grid = lines[above : len(lines) - below]
        size = _size_in(around)
        if grid and size and _has_size(grid, size) and _is_no_row(lines, grid, cells):
            return Stated(size, _line_numbers(around))
    return None


def _size_in(lines: list[Line]) -> tuple[int, int] | None:
    """None unless the lines hold a size, perhaps the ends, and nothing else."""
    by_line = list(map(whole_numbers, lines))
    if not all(by_line):
        return None
    numbers = list(itertools.chain(*by_line))
    if len(numbers) in (1, 1 + _ENDS):  # the side of a square
        return numbers[0], numbers[0]
    if len(numbers) in (2, 2 + _ENDS):
        return numbers[0], numbers[1]
    return None


def _size_after_the_ends(lines: list[Line]) -> Stated | None:
    """A line each for the start, the goal and the size."""
    if not _begins_with_pairs(lines, 3):
        return None
    rows, columns = whole_numbers(lines[2])
    if _has_size(lines[3:], (rows, columns)) and all(map(_is_wide, lines[3:20])):
        return Stated((rows, columns), _line_numbers(lines[:3]), size_line=lines[2].number)
    return None


def _ends_alone(lines: list[Line]) -> Stated | None:
    """A line each for the start and the goal."""
    if _begins_with_pairs(lines, 2) and all(map(_is_wide, lines[2:20])):
        return Stated(None, _line_numbers(lines[:2]))
    return None


def _begins_with_pairs(lines: list[Line], count: int) -> bool:
    """Whether so many lines hold two numbers each, and enough lines are left for a grid."""
    return len(lines) > 3 and all(len(whole_numbers(line)) == 2 for line in lines[:count])


def _line_numbers(lines: list[Line]) -> frozenset[int]:
    return frozenset(line.number for line in lines)


def _words(line: Line) -> list[str]:
    return re.findall(r"[^\s,;|\"']+", line.text[:100_000])


def _width(line: Line) -> int:
    words = _words(line)
    return len(words) if len(words) > 1 else len(words[0])


def _is_wide(line: Line) -> bool:
    return _width(line) > 2


def _begins_with_a_board(lines: list[Line]) -> bool:
    """One whose blank is an empty cell has a row that is a number short."""
    rows = [_words(line) for line in lines[: puzzle_model.LARGEST_SIDE] if len(line.text) < 1000]
    width = max(map(len, rows), default=0)
    count = 0
    if rows and len(rows[0]) < width and not re.search(r"[,;\t|]|\s\s", lines[0].text):
        return False
    for height, row in enumerate(rows, 1):
        count += len(row)
        if height > 1 and count + 1 == height * width and not missing_tiles(["", *itertools.chain(*rows[:height])]):
            return True
        if count + 1 < height * width:
            break
    return False


def _has_size(grid: list[Line], size: tuple[int, int]) -> bool:
    """Either way round. A board may be followed by its goal, or stand on one line."""
    lines_with = Counter[int]()
    for line in grid[:20]:  # whichever way it is cut
        words = _words(line)
        text = line.text.rstrip(" \t,;")
        lines_with.update({len(words), len("".join(words)), len(text), len(re.split("[,;\t]", text))} - {1})
    widths = {width for width, lines in lines_with.items() if 3 * lines >= 2 * len(grid[:20])}
    counts = [len(_words(line)) for line in grid[:20]]
    if min(counts) + 1 == max(counts) and max(counts) > 1:  # a board with an empty blank
        widths.add(max(counts))
    is_flat = len(grid) == 1 and size[0] * size[1] in widths and min(size) > 1
    return is_flat or any(len(grid) in (rows, 2 * rows) and columns in widths for rows, columns in (size, size[::-1]))


def _is_no_row(lines: list[Line], grid: list[Line], cells: str | None) -> bool:
    first = _words(lines[0])
    below = max(map(_words, grid[:2]), key=len)
    if len(first) != len(below) or len("".join(first)) + 1 < len("".join(below)) or not whole_numbers(grid[0]):
        return True
    if len(first) == 1:
        return len(first[0]) < len(below[0]) == int(first[0])
    return len(grid) == int(first[0]) > 1 and cells != "costs" and not _is_a_board(lines)  # a grid two wide


def _is_a_board(lines: list[Line]) -> bool:
    return len(lines) <= SAMPLED_LINES and is_nearly_a_board([word for line in lines for word in _words(line)])


def _refuse(lines: list[Line], rows: int, columns: int) -> None:
    if len(_words(lines[0])) == len(_words(lines[1])) == 1 and len(_words(lines[0])[0]) + 1 >= _width(lines[1]):
        return  # more likely a short row of digits
    (puzzle_model if _is_a_board(lines[1:]) else any_grid).check_shape(rows, columns)
    found = f"{len(lines) - 1} rows of {_width(lines[1])}"
    raise InputError(f"the size line says {rows}×{columns}, but {found} follow. Make them agree.", lines[0].number)
