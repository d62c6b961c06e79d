"""Files that come near a form that Pathfolio reads, but are something else. No mend would make them right."""

import itertools
import re
from collections import Counter

from solvers.formats.symbols import NUMBER
from solvers.formats.text import SAMPLED_LINES, Line, delimiter_of, split_cells
from solvers.formats.titles import words_test

_WALLED_ROW = re.compile(r"\s*([#█%*+|Xx]|1(?![\s,;])).{2,}\1\s*")
_TWO_RECORDS = re.compile(r"\).*\(")
_MOST_TITLES = 4
_EXAMINED = 100_000  # characters of a row
_WIDE = 10  # cells; such a row may be cut off anywhere


def resembles_a_grid(lines: list[Line]) -> bool:
    """Whether a fault in it is worth a mend: it is walled in, or nearly all its rows are of one width."""
    filled = [line for line in lines[:SAMPLED_LINES] if not line.is_empty]
    has_words = words_test(filled)
    rows = [line._replace(text=line.text[:_EXAMINED]) for line in filled if not has_words(line)]
    if not rows or len(filled) - len(rows) > max(_MOST_TITLES, len(rows)):
        return False
    walled = [line for line in rows if _WALLED_ROW.fullmatch(line.text)]
    if 3 * len(walled) > 2 * len(rows):
        return True
    if any(_TWO_RECORDS.search(line.text) for line in rows):
        return False
    return _are_of_one_width(rows)


def _are_of_one_width(rows: list[Line]) -> bool:
    """In cells; or in characters, where each character may be a cell."""
    delimiter = delimiter_of(rows)
    split = [split_cells(line, delimiter) for line in rows]
    are_parted = 2 * sum(len(row) > 1 for row in split) > len(rows)
    are_numbers = are_parted and any(NUMBER.fullmatch(cell) for row in split for cell in row[:9])
    if are_parted and _agree(list(map(len, split))):
        return True
    return not delimiter and not are_numbers and _agree([len(line.text) for line in rows])


def _agree(widths: list[int]) -> bool:
    """But for a slip or two. Narrower lines above the grid may give its size and its ends."""
    usual = max((count, width) for width, count in Counter(widths).items())[1]
    if usual > 2:
        narrow_above = list(itertools.takewhile(lambda width: width <= 2, widths[:4]))
        widths = widths[len(narrow_above) :]
    odd = [width for width in widths if width != usual]
    are_slips = all(usual < 2 * width < 4 * usual for width in odd) or usual > _WIDE
    return are_slips and len(odd) <= max(1, len(widths) // 4)
