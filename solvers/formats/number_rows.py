"""Lines of numbers as rows of cells: without titles, comments, labels, a size line or empty margins."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from solvers.formats.boards import BLANKS, missing_tiles
from solvers.formats.text import (
    SAMPLED_LINES,
    Line,
    blocks_of,
    check_widths,
    delimiter_of,
    split_cells,
    split_titles,
    title_notes,
)
from solvers.maze import model as maze_model
from solvers.puzzle import model as puzzle_model
from solvers.search.errors import InputError

NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A|NV\b)(?=.*[^\W\d]|\D*$).*")  # but not a cell such as #DIV/0!
_BRACKETS = re.compile(r"\][\s,]*|\[")
_GOAL_LABEL = re.compile(r"\W*(goal|target|final|end)\b[a-z ]*\W*|\s*(-+>|=>|→)\s*", re.IGNORECASE)
_START_LABEL = re.compile(r"\W*(start|initial)\b[a-z ]*\W*", re.IGNORECASE)


class Block(NamedTuple):
    lines: list[Line]
    rows: list[list[str]]

    @property
    def cells(self) -> list[str]:
        return [cell for row in self.rows for cell in row]

    def part(self, rows: slice) -> "Block":
        return Block(self.lines[rows], self.rows[rows])


@dataclass(frozen=True)
class NumberFile:
    blocks: list[Block]  # a goal that is labelled so comes after the start
    notes: list[str]
    line: int
    has_size_line: bool


def _cleaned(lines: list[Line]) -> list[Line]:
    """Without comments, and without the brackets of a printed list or array."""
    kept = [line for line in lines if not _COMMENT.match(line.text.lstrip(' \t"'))]
    return [Line(line.number, _BRACKETS.sub(" ", _COMMENT.sub("", line.text))) for line in kept]


def _words(line: Line) -> list[str]:
    return re.findall(r"[^\s,;|\"']+", line.text[:100_000])


def _is_title(line: Line) -> bool:
    """By its words; or, where they are half numbers or only one, by its characters."""
    words = _words(line)
    numbers = sum(bool(NUMBER.fullmatch(word)) or word in BLANKS for word in words)
    if numbers == len(words) or (len(words) > 1 and 2 * numbers != len(words)):
        return 2 * numbers < len(words)
    ink = "".join(words)
    return 2 * sum(mark.isdigit() for mark in ink) < len(ink)


def declared_size(lines: list[Line]) -> tuple[int, int] | None:
    """The rows and columns that a line `N` or `ROWS COLUMNS` above the grid gives."""
    body = [line for line in split_titles(_cleaned(lines[:SAMPLED_LINES]), _is_title)[1] if not line.is_empty]
    if len(body) < 2 or not re.fullmatch("[1-9][0-9]{0,6}( [1-9][0-9]{0,6})?", " ".join(size := _words(body[0]))):
        return None
    rows, columns, below = int(size[0]), int(size[-1]), _words(body[1])
    if all(len(_words(line)) == 1 for line in body[1:3]):  # bare digits, of which the first line may be one more row
        is_size = len(below[0]) == columns > len(size[0])
    elif len(size) == 2:  # or the first row of a grid two wide, or one that is too short
        is_size = len(below) == columns != 2
    elif len(below) == 2:  # or the first row of a board two wide, whose blank is an empty cell
        is_size = bool(missing_tiles(["", *(word for line in body for word in _words(line))]))
    else:  # or a board of four tiles, above others in a list
        is_size = len(size[0]) != 4 or len(set(size[0])) < 4 or max(size[0]) > "4"
    return (rows, columns) if is_size else None


def _block(lines: list[Line]) -> Block:
    maze_model.check_shape(len(lines), 1)
    delimiter = delimiter_of(lines)
    rows = [split_cells(line, delimiter) for line in lines]
    if any("" in row for row in rows):  # crop the empty columns on either side
        first = min(next((place for place, cell in enumerate(row) if cell), 0) for row in rows)
        end = max(next((place for place in range(len(row), 0, -1) if row[place - 1]), 0) for row in rows)
        rows = [row[first:end] for row in rows]
    one_column = all(len(row) <= 1 for row in rows)
    if delimiter and (one_column or (delimiter == "\t" and any(" " in cell for row in rows for cell in row))):
        rows = [" ".join(row).split() for row in rows]
    if all(len(row) == 1 for row in rows) and not all("." in row[0] for row in rows):  # bare digits
        maze_model.check_shape(len(rows), max(len(row[0]) for row in rows))
        rows = [list(row[0]) for row in rows]
    check_widths(lines, [len(row) for row in rows])
    if len(rows) > 1:  # one line may hold a whole large board
        maze_model.check_shape(len(rows), len(rows[0]))
    return Block(lines, rows)


def joined(blocks: list[Block]) -> Block | None:
    """The blocks as one, if they are of one width."""
    if len({len(block.rows[0]) for block in blocks}) > 1:
        return None
    return Block([line for block in blocks for line in block.lines], [row for block in blocks for row in block.rows])


def _sized(block: Block, size: tuple[int, int], line: int) -> Block:
    (rows, columns), found = size, (len(block.rows), len(block.rows[0]))
    if found == (1, rows * columns):
        return Block(block.lines * rows, [block.rows[0][row * columns :][:columns] for row in range(rows)])
    if found not in (size, (2 * rows, columns)):
        if rows == columns > 1:
            puzzle_model.check_shape(*size)
        message = f"the size line says {rows}×{columns}, but {found[0]} rows of {found[1]} follow. Make them agree."
        raise InputError(message, line)
    return block


def read_number_rows(lines: list[Line]) -> NumberFile:
    size = declared_size(lines)
    if size:
        maze_model.check_shape(*size)
    titles, body = split_titles(_cleaned(lines), _is_title)
    is_label = [bool(_GOAL_LABEL.fullmatch(line.text) or _START_LABEL.fullmatch(line.text)) for line in body]
    body = [line._replace(text="") if label else line for line, label in zip(body, is_label)]
    filled = [line.number for line in body if not line.is_empty]
    maze_model.check_shape(max(len(filled) - 1, 1), 1)
    if len(filled) <= bool(size):
        raise InputError("there is no board, maze or problem list here. docs/inputs.md shows the formats.")
    notes = title_notes(titles) + [f"Line {filled[0]} gives the size."] * bool(size)
    blocks = [_block(block) for block in blocks_of([line for line in body if not size or line.number > filled[0]])]
    if size:
        blocks[0] = _sized(blocks[0], size, filled[0])
    if len(blocks) == 2 and titles and _GOAL_LABEL.fullmatch(titles[-1].text):
        blocks.reverse()
    return NumberFile(blocks, notes, filled[0], bool(size))
