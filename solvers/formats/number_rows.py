"""Lines of numbers as rows of cells: without titles, comments, labels, a size line or empty margins."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from solvers.formats.boards import BLANKS, missing_tiles
from solvers.formats.text import (
    CELL_ERROR,
    SAMPLED_LINES,
    Line,
    blocks_of,
    check_widths,
    delimiter_of,
    split_cells,
    split_titles,
    title_notes,
    uncommented,
)
from solvers.maze import model as maze_model
from solvers.puzzle import model as puzzle_model
from solvers.search.errors import InputError

NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_BRACKETS = re.compile(r"\][\s,]*|\[")
_GOAL_LABEL = re.compile(r"\W{0,9}(goal|target|final|desired|end)\b[a-z ]{0,20}\W{0,9}", re.IGNORECASE)
_LABEL = re.compile(
    r"\W{0,9}(start|initial)\b[a-z ]{0,20}\W{0,9}|[a-z ]{2,30}:\W{0,9}|\s*(-{1,9}>|=>|→)\s*", re.IGNORECASE
)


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


def _is_label(line: Line) -> bool:
    return bool(_GOAL_LABEL.fullmatch(line.text) or _LABEL.fullmatch(line.text))


def _cleaned(lines: list[Line], every_hash: bool) -> list[Line]:
    """Without comments, and without the brackets of a printed list or array.

    Among the rows, a # with no word after it may be meant as a wall, so it stays and is refused. With
    `every_hash`, as below a size line, it begins a comment all the same.
    """
    rows = uncommented(lines)
    first, last = (rows[0].number, rows[-1].number) if rows else (0, 0)
    cleaned = []
    for line in lines:
        text, mark, comment = line.text.partition("#")
        is_outside = not first <= line.number <= last and not re.search(r"[\s,;][\d#].*[\s,;][\d#]", comment[:200])
        is_comment = every_hash or is_outside or any(map(str.isalpha, comment[:1000]))
        if not mark or not is_comment or CELL_ERROR.match(mark + comment) or _is_label(line):
            cleaned.append(Line(line.number, _BRACKETS.sub(" ", line.text)))
        elif text.strip(' \t"'):
            cleaned.append(Line(line.number, _BRACKETS.sub(" ", text)))
    return cleaned


def _words(line: Line) -> list[str]:
    return re.findall(r"[^\s,;|\"']+", line.text[:100_000])


def _titles_and_body(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    width = len(_words(next((line for line in reversed(lines) if not line.is_empty), Line(0, ""))))

    def is_title(line: Line) -> bool:
        words, cells = (
            _words(line),
            [cell.strip(' "') for cell in re.split("[,;\t]", line.text[:100_000].strip(" ,;\t"))],
        )
        words = cells if len(cells) == width > 1 else words  # a cell may hold a space
        strangers = [word for word in words if not NUMBER.fullmatch(word) and word not in BLANKS]
        if not strangers or _is_label(line):
            return bool(strangers)
        if len(words) == width > 1:  # a header, or a row with a slip in it
            slips = all(len(word) == 1 or re.match(r"\d|inf$|nan$", word.lower()) for word in strangers)
            return len(strangers) == width or (2 * len(strangers) >= width and not slips)
        if len(words) == width:  # among rows of bare digits
            return 2 * sum(map(str.isdigit, words[0])) < len(words[0])
        return 2 * len(strangers) > len(words) or strangers[0] == words[0] != "#"

    return split_titles(lines, is_title)


def declared_size(lines: list[Line]) -> tuple[int, int] | None:
    """The rows and columns that a line `N` or `ROWS COLUMNS` above the grid gives."""
    blocks = blocks_of(_titles_and_body(_cleaned(lines[:SAMPLED_LINES], True))[1])
    body = [line for block in blocks for line in block]
    if len(body) < 2 or not re.fullmatch("[1-9][0-9]{0,6}( [1-9][0-9]{0,6})?", " ".join(size := _words(body[0]))):
        return None
    rows, columns, below = int(size[0]), int(size[-1]), _words(body[1])
    cells = [word for line in blocks[0] for word in _words(line)] if len(below) <= 3 else []
    if all(len(_words(line)) == 1 for line in body[1:3]):  # bare digits, of which the first line may be one more row
        is_size = len(below[0]) == columns > len(size[0])
    elif (
        len(below) == len(size) + 1 and len(cells) > 2 and not missing_tiles(["", *cells])
    ):  # a board's row, with an empty blank
        is_size = False
    elif len(size) == 2:  # or the first row of a grid two wide, or one that is too short
        is_size = len(below) == columns and (
            columns != 2 or (len(blocks[0]) == rows + 1 and not missing_tiles(cells[2:]))
        )
    else:  # or a board of four tiles, above others in a list
        is_size = len(size[0]) != 4 or bool(missing_tiles(list(size[0])))
    return (rows, columns) if is_size and columns > 1 else None


def _block(lines: list[Line]) -> Block:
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
    lost_a_tab = delimiter == "\t" and len(rows) > 1 and len(rows[-1]) == len(rows[0]) - 1
    if lost_a_tab and not missing_tiles(["", *(cell for row in rows for cell in row)]):
        rows[-1].append("")  # an editor trimmed the blank's empty cell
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
    titles, body = _titles_and_body(_cleaned(lines, every_hash=bool(size)))
    body = [line._replace(text="") if _is_label(line) else line for line in body]
    filled = [line.number for line in body if not line.is_empty]
    if len(filled) > maze_model.LARGEST_SIDE + 1:  # one may be a size line or a header
        maze_model.check_shape(len(filled), len(_words(next(line for line in reversed(body) if not line.is_empty))))
    if len(filled) <= bool(size):
        raise InputError("there is no board, maze or problem list here. docs/inputs.md shows the formats.")
    notes = title_notes(titles) + [f"Line {filled[0]} gives the size."] * bool(size)
    blocks = [_block(block) for block in blocks_of([line for line in body if not size or line.number > filled[0]])]
    if size:
        blocks[0] = _sized(blocks[0], size, filled[0])
    if len(blocks) == 2 and titles and _GOAL_LABEL.fullmatch(titles[-1].text):
        blocks.reverse()
    return NumberFile(blocks, notes, filled[0], bool(size))
