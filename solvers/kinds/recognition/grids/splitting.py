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
    digits = set(re.findall("[0-9.]", "".join(texts)))
    has_digits_for_walls = digits in ({"0"}, {"1"}) and any(2 * min(digits) in text for text in texts)
    has_floor = any(map(DRAWN_FLOOR.search, texts)) and not has_digits_for_walls
    some_words = [word for row in words for word in row[:20]]
    are_cells = 4 * sum(bool(_ONE_CELL.fullmatch(word)) for word in some_words) >= 3 * len(some_words)
    has_numbers = not has_digits_for_walls and any(
        re.search(r"[0-9]|([a-z])(?!\1)[a-z]{2}", word) for word in some_words
    )
    are_parted = 2 * sum(len(row) > 1 for row in words) > len(words)

    if all(len(row) == 1 for row in words) and _is_one_column([row[0] for row in words], cells, rows[0]):
        return lambda line: line.text.split()
    if are_cells and are_parted and (has_numbers or (has_floor and len(set(map(len, words))) == 1)):
        return _around_a_blank(rows) or (lambda line: _at_spaces(_unquoted(line.text)))
    indent = min(len(text) - len(text.lstrip()) for text in texts)
    is_spread = not any(text[indent + 1 :: 2].strip() for text in texts) and max(map(len, words)) >= 3
    if is_spread:  # a space after every cell, as " ".join(row) prints it
        return lambda line: _unquoted(line.text)[indent % 2 :: 2]
    if has_floor and len({len(line.text) - line.text.count(" ") for line in rows}) == 1:
        return lambda line: _unquoted(line.text).replace(" ", "")
    return lambda line: _unquoted(line.text)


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
    width, is_ragged = max(map(len, words)), len(set(map(len, words))) > 1
    if not 1 < width <= _LONGEST_COST or cells in ("walls", "tiles") or not all(map(str.isdigit, words)):
        return False
    are_round = all(word.endswith("0") for word in words)
    if cells == "costs":
        return is_ragged or are_round or (width <= 3 and width != len(words)) or width == 2
    are_codes = width > 2 and set("".join(words)) <= set("0123")
    if not are_codes and not is_ragged and (are_round or width == 2) and not is_nearly_a_board("".join(words)):
        raise needs_option(
            "these lines may hold a number each, or a cell for each digit. Put spaces between the cells.",
            first.number,
            Mend("each digit is a cell", "cells=walls"),
            Mend("they are one column of costs", "cells=costs", may_hide=True),
        )
    return False


def _around_a_blank(rows: list[Line]) -> Splitter | None:
    """A board whose blank is only spaces: the columns of its full rows show where the gap is."""
    spans = [[word.span() for word in re.finditer(r"\S+", line.text[:_EXAMINED])] for line in rows]
    width = max(map(len, spans))
    full = [row for row in spans if len(row) == width]
    if {len(row) for row in spans} != {width, width - 1}:
        return None
    tiles = {word for line in rows for word in line.text[:_EXAMINED].split()}
    if missing_tiles(["", *tiles]):
        return None
    columns = [(min(row[place][0] for row in full), max(row[place][1] for row in full)) for place in range(width)]
    keeps_spaces = any(
        "  " in line.text.strip() for line in rows
    )  # else an editor or a browser may have closed the gap

    def split(line: Line) -> Cells:
        cells, words = [""] * width, list(re.finditer(r"\S+", line.text))
        for word in words:
            for place, (left, right) in enumerate(columns):
                cells[place] += word[0] * (word.start() < right and left < word.end())
        is_lined_up = [cell for cell in cells if cell] == [word[0] for word in words]
        is_whole = keeps_spaces or len(line.text) >= columns[-1][0]
        return cells if len(words) < width and is_lined_up and is_whole else line.text.split()

    return split
