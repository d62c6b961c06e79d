"""Finds how a file's rows are cut into cells: at a separator, at spaces, or a character each."""

import re
from collections.abc import Callable

from solvers.formats.refusals import needs_option
from solvers.formats.symbols import NUMBER
from solvers.formats.table import Cells
from solvers.formats.text import Line, delimiter_of, split_cells
from solvers.kinds.puzzle.reading.boards import is_nearly_a_board, missing_tiles
from solvers.runtime.errors import Mend

Splitter = Callable[[Line], Cells]
Span = tuple[int, int]  # where some characters of a line begin and end
DRAWN_FLOOR = re.compile(r"[.0-9]")  # a grid with one of these has no need of spaces as cells
_ONE_CELL = re.compile(rf"""["']?(.|{NUMBER.pattern}|[a-zA-Z]{{3,}}|#[A-Z/0]+[!?]?)["']?""")
_EXAMINED = 2000  # characters of a row
_LONGEST_COST = 6  # digits; a longer run is a row


def splitter_of(rows: list[Line], cells: str | None) -> Splitter:
    """`rows` are a sample, and `cells` is the option of that name."""
    if rows[0].cells is not None:
        return lambda line: split_cells(line, None)
    delimiter = delimiter_of(rows)
    if not delimiter:
        return _at_spaces_or_characters([line._replace(text=_unquoted(line.text)) for line in rows], cells)
    split = [split_cells(line._replace(text=line.text[:_EXAMINED].strip(delimiter)), delimiter) for line in rows]
    is_one_column = 2 * sum(len(row) == 1 and len(row[0]) > 1 for row in split) > len(rows)
    is_aligned_by_tabs = delimiter == "\t" and 2 * sum(" " in "".join(row) for row in split) > len(rows)
    if not is_one_column and not is_aligned_by_tabs:
        return lambda line: _at_delimiter(line, delimiter)

    def unwrapped(line: Line) -> Line:
        return Line(line.number, _unquoted(line.text.strip(delimiter)).replace("\t", " "))

    inner = splitter_of(list(map(unwrapped, rows)), cells)
    return lambda line: inner(unwrapped(line))


def _unquoted(text: str) -> str:
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text


def _at_delimiter(line: Line, delimiter: str) -> Cells:
    text = line.text
    is_a_character_each = len(text) % 2 and text.count(delimiter) == text[1::2].count(delimiter) == len(text) // 2
    return text[::2] if is_a_character_each and '"' not in text else split_cells(line, delimiter)


def _at_spaces_or_characters(rows: list[Line], cells: str | None) -> Splitter:
    texts = [line.text[:_EXAMINED] for line in rows]
    words = [text.split() for text in texts]
    has_digits_for_walls = _has_digits_for_walls(texts)
    has_floor = any(map(DRAWN_FLOOR.search, texts)) and not has_digits_for_walls

    if all(len(row) == 1 for row in words) and _is_one_column([row[0] for row in words], cells, rows[0]):
        return lambda line: line.text.split()
    if _are_words_cells(words, has_floor, has_digits_for_walls):
        return _around_a_blank(rows) or (lambda line: _at_spaces(_unquoted(line.text)))
    indent = min(len(text) - len(text.lstrip()) for text in texts)
    if _is_spread(texts, indent):
        return lambda line: _unquoted(line.text)[indent % 2 :: 2]
    widths_without_spaces = {len(line.text) - line.text.count(" ") for line in rows}
    if has_floor and len(widths_without_spaces) == 1:  # the spaces are stray
        return lambda line: _unquoted(line.text).replace(" ", "")
    return lambda line: _unquoted(line.text)


def _is_spread(texts: list[str], indent: int) -> bool:
    """Whether there is a space after every cell, as " ".join(row) prints it."""
    if any(text[indent + 1 :: 2].strip() for text in texts):
        return False
    return any(len(text.split()) >= 3 for text in texts)


def _has_digits_for_walls(texts: list[str]) -> bool:
    """Whether runs of one digit draw the walls, as in 111 1, so that spaces are the floor."""
    digits = set(re.findall("[0-9.]", "".join(texts)))
    if digits not in ({"0"}, {"1"}):
        return False
    (wall,) = digits
    return any(wall + wall in text for text in texts)


def _are_words_cells(words: list[list[str]], has_floor: bool, has_digits_for_walls: bool) -> bool:
    """Whether the spaces separate the cells, and are not cells themselves."""
    sample = [word for row in words for word in row[:20]]
    look_like_cells = 4 * sum(bool(_ONE_CELL.fullmatch(word)) for word in sample) >= 3 * len(sample)
    most_rows_have_several = 2 * sum(len(row) > 1 for row in words) > len(words)
    if not look_like_cells or not most_rows_have_several:
        return False
    has_numbers = any(re.search(r"[0-9]|([a-z])(?!\1)[a-z]{2}", word) for word in sample)  # in digits, or spelt
    if has_numbers and not has_digits_for_walls:
        return True
    is_rectangle = len(set(map(len, words))) == 1
    return has_floor and is_rectangle


def _at_spaces(text: str) -> Cells:
    text = text.strip()
    is_a_character_each = text.count(" ") == text[1::2].count(" ") == len(text) // 2
    return text[::2] if is_a_character_each else split_cells(Line(0, text), None)


def _is_one_column(words: list[str], cells: str | None, first: Line) -> bool:
    """Whether lines such as 10, 20 and 30 hold a number each, and not a cell for each digit."""
    if not all(map(NUMBER.fullmatch, words)) or any(re.match("0[0-9]", word) for word in words):
        return False
    if any(re.search(r"[0-9]\.[0-9]", word) for word in words):
        return True
    width = max(map(len, words))
    if not 1 < width <= _LONGEST_COST or cells in ("walls", "tiles") or not all(map(str.isdigit, words)):
        return False
    if cells == "costs":
        is_narrow = width == 2 or (width == 3 and len(words) != 3)  # three rows of three digits are a square
        return is_narrow or _are_ragged(words) or _are_round(words)
    if _may_be_either(words, width):
        raise needs_option(
            "these lines may hold a number each, or a cell for each digit. Put spaces between the cells.",
            first.number,
            Mend("each digit is a cell", "cells=walls"),
            Mend("they are one column of costs", "cells=costs", may_hide=True),
        )
    return False


def _may_be_either(words: list[str], width: int) -> bool:
    """Whether lines of digits make as much sense as a column of costs as they do as rows."""
    are_maze_codes = width > 2 and set("".join(words)) <= set("0123")
    if are_maze_codes or _are_ragged(words):
        return False
    look_like_costs = _are_round(words) or width == 2
    return look_like_costs and not is_nearly_a_board("".join(words))


def _are_ragged(words: list[str]) -> bool:
    return len(set(map(len, words))) > 1


def _are_round(words: list[str]) -> bool:
    return all(word.endswith("0") for word in words)


def _around_a_blank(rows: list[Line]) -> Splitter | None:
    """A board whose blank is only spaces: the columns of its full rows show where the gap is."""
    spans = [[word.span() for word in re.finditer(r"\S+", line.text[:_EXAMINED])] for line in rows]
    width = max(map(len, spans))
    if set(map(len, spans)) != {width, width - 1}:
        return None
    tiles = {word for line in rows for word in line.text[:_EXAMINED].split()}
    if missing_tiles(["", *tiles]):
        return None
    full_rows = [row for row in spans if len(row) == width]
    columns = [_extent(column) for column in zip(*full_rows)]
    # With no run of spaces left, an editor or a browser may have closed the gap.
    keeps_spaces = any("  " in line.text.strip() for line in rows)
    return lambda line: _at_columns(line.text, columns, keeps_spaces)


def _extent(spans: tuple[Span, ...]) -> Span:
    lefts, rights = zip(*spans)
    return min(lefts), max(rights)


def _at_columns(text: str, columns: list[Span], keeps_spaces: bool) -> Cells:
    """A short row gets an empty cell in the column where it has no word, if its words line up with the columns."""
    words = text.split()
    cells = [""] * len(columns)
    for word in re.finditer(r"\S+", text):
        for place, (left, right) in enumerate(columns):
            if word.start() < right and left < word.end():
                cells[place] += word[0]
    is_short = len(words) < len(columns)
    is_lined_up = [cell for cell in cells if cell] == words
    shows_its_gap = keeps_spaces or len(text) >= columns[-1][0]
    return cells if is_short and is_lined_up and shows_its_gap else words
