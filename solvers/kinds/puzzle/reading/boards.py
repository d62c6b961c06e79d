"""Boards: from cells to tiles, and the ways of writing one or two on a line."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from solvers.kinds.puzzle.model import TILE_CHARACTERS, check_shape
from solvers.runtime.errors import InputError, Mend, quoted

Shape = tuple[int, int]
BLANKS = ("", "_", "x", "X", ".", "-", "*")
_ARROW = re.compile(r"-{1,9}>|=>|→| to ")
_SEPARATORS = re.compile(r"[\s,;\"'()\[\]{}]+")
_LENGTH = re.compile("[0-9]{1,3}")  # of a solution, in moves
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0*)?")


@dataclass(frozen=True)
class Tiles:
    """One board, as it was written."""

    rows: int
    columns: int
    tiles: tuple[int, ...]


@dataclass(frozen=True)
class PuzzleDraft:
    start: Tiles
    goal: Tiles | None = None
    notes: tuple[str, ...] = ()
    line: int = 1
    choices: tuple[str, ...] = ()
    length: int | None = None  # its published optimum
    label: str = ""

    kind: ClassVar[str] = "puzzle"


class TileError(InputError):
    def __init__(self, message: str, cell: int) -> None:
        super().__init__(message)
        self.cell = cell


def _tile(cell: str) -> int | None:
    if cell in BLANKS:
        return 0
    if whole := _WHOLE_NUMBER.fullmatch(cell):
        return int(whole[1])
    if re.fullmatch(r"[0-9]\.?[0-9]*[eE]\+?0?[0-9]", cell) and float(cell).is_integer():
        return int(float(cell))
    return None


def _tiles(cells: Sequence[str]) -> list[int | None]:
    """Letters count where they are just what the numbers lack: the blank, or the tiles from 10 up."""
    tiles = [_tile(cell) for cell in cells]
    letters = sorted(cell.lower() for cell, tile in zip(cells, tiles) if tile is None)
    if not letters or len(letters) > len(TILE_CHARACTERS):
        return tiles
    lacking = sorted(set(range(len(cells))) - set(tiles))
    is_the_blank = lacking == [0] and len(letters) == 1 and len(cells) > 4 and not re.search(r"\d", letters[0])
    if not is_the_blank and letters != [TILE_CHARACTERS[tile : tile + 1] for tile in lacking]:
        return tiles
    meaning = dict(zip(letters, lacking))
    return [meaning[cell.lower()] if tile is None else tile for cell, tile in zip(cells, tiles)]


def missing_tiles(cells: Sequence[str]) -> list[int]:
    """The tiles that these cells lack to be a board. Where there is no 0, the highest number is the blank."""
    tiles = set(_tiles(cells))
    first = 0 if 0 in tiles or len(cells) not in tiles else 1
    return [tile for tile in range(first, first + len(cells)) if tile not in tiles]


def is_nearly_a_board(cells: Sequence[str]) -> bool:
    """A slip or two of the finger away from one: one wrong tile, or one in eight on a large board."""
    is_varied = 4 <= len(cells) <= 1_000_000 and 2 * len(set(cells)) > len(cells)
    return is_varied and len(missing_tiles(cells)) <= max(1, len(cells) // 8)


def board_of(cells: Sequence[str], rows: int, columns: int) -> Tiles:
    check_shape(rows, columns)
    tiles = _tiles(cells)
    if None in tiles:
        cell = tiles.index(None)
        raise TileError(f"{quoted(cells[cell])} is not a tile. Write whole numbers, and 0 for the blank.", cell)
    if missing := missing_tiles(cells):
        last_cell = {tile: cell for cell, tile in enumerate(tiles)}
        twice = next((tile for cell, tile in enumerate(tiles) if last_cell[tile] != cell), None)
        if twice is None:
            wrong = max(filter(None, tiles))
            fault = f"does not fit a {rows}×{columns} board"
        else:
            wrong = twice
            fault = "appears twice"
        mend = f"A board holds each of 0 to {len(tiles) - 1} once."
        raise TileError(f"tile {wrong} {fault}, and {missing[0]} is missing. {mend}", last_cell[wrong])
    return Tiles(rows, columns, tuple((tile or 0) % len(tiles) for tile in tiles))


def _words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(text) if word]


def _characters(word: str, cells: int) -> list[str]:
    """A board without separators has one character a tile; past 9 they are letters, as in a folder's name."""
    letters = TILE_CHARACTERS[10:cells]
    return [str(TILE_CHARACTERS.index(mark)) if mark in letters else mark for mark in word.lower()]


def _flat_cells(text: str) -> list[str]:
    """Between commas, an empty cell is the blank."""
    inside = text.strip(" \t\"'()[]{}")
    if "," in inside and not re.search(r"[^,\s]\s+[^,\s]", inside):
        return [cell.strip(" \t\"'") for cell in inside.split(",")]
    return _words(text)


def _written_rows(text: str) -> list[list[str]]:
    parts = re.split(r"/|[\])}][\s,]*[\[({]", text.strip())
    rows = [_flat_cells(part) for part in parts]
    if all(len(row) == 1 for row in rows):
        cells = sum(len(row[0]) for row in rows)
        return [_characters(row[0], cells) for row in rows]
    return rows


def _is_square(count: int) -> bool:
    return count >= 4 and math.isqrt(count) ** 2 == count


def parse_board(text: str, shape: Shape | None = None) -> Tiles:
    rows = _written_rows(text)
    cells = [cell for row in rows for cell in row]
    if len(rows) > 1:
        if len({len(row) for row in rows}) > 1:
            raise InputError(
                f"the rows of {quoted(text.strip())} differ in length. Give each the same number of tiles."
            )
        return board_of(cells, len(rows), len(rows[0]))
    if shape and shape[0] * shape[1] == len(cells):
        return board_of(cells, *shape)
    if not _is_square(len(cells)):
        mend = "Add the missing cell, or give a rectangle's size=ROWSxCOLUMNS."
        if "0" not in cells and _is_square(len(cells) + 1):
            mend = "Add the missing cell; a spreadsheet drops a leading 0 unless its column is formatted as text."
        raise InputError(f"{quoted(text.strip())} has {len(cells)} cells, which is no square board. {mend}")
    return board_of(cells, math.isqrt(len(cells)), math.isqrt(len(cells)))


def _is_board_text(text: str) -> bool:
    return is_nearly_a_board([cell for row in _written_rows(text) for cell in row])


class BoardLine(NamedTuple):
    boards: list[str]  # one or two
    before: Sequence[str] = ()  # such as an id
    after: Sequence[str] = ()  # such as a length and counts of nodes


def split_boards(text: str, shape: Shape | None = None) -> BoardLine:
    """The ways of writing a line are tried in order, the surest first. Each gives None if the line is not its own."""
    text = text.strip(" \t,;")
    if line := _boards_around_arrows(text):
        return line
    if line := _boards_as_nested_lists(text):
        return line
    if line := _boards_in_fields(text):
        return line
    words = _words(text)
    if line := _boards_without_separators(words):
        return line
    if _has_marked_rows(text) or _is_exactly_a_board(words, shape):
        return BoardLine([text])
    if line := _two_boards_end_to_end(words, shape):
        return line
    if line := _board_with_id_or_length(words, shape):
        return line
    if line := _board_with_id_and_length(words, shape):
        return line
    return BoardLine([text])  # parse_board will say what is wrong with it


def _boards_around_arrows(text: str) -> BoardLine | None:
    """123405786 -> 123456780"""
    if not _ARROW.search(text):
        return None
    return BoardLine([part.strip(" \t,;") for part in _ARROW.split(text)])


def _boards_as_nested_lists(text: str) -> BoardLine | None:
    """[[1, 2], [0, 3]], [[1, 2], [3, 0]]"""
    boards = re.split(r"(?<=[\])]{2})[\s,;\"]*(?=[\[(]{2})", text)
    return BoardLine(boards) if len(boards) > 1 else None


def _boards_in_fields(text: str) -> BoardLine | None:
    """A spreadsheet's row, with a board in one field and numbers in the others: 7;1 2 3 4 0 5 7 8 6;2"""
    fields = _fields(text)
    if len(fields) < 2:
        return None
    boards = [field for field in fields if len(field) >= 7 and _is_board_text(field)]
    if boards and len(_words(boards[0])) > 9:  # beside a large board, a long number is a count of nodes
        boards = [board for board in boards if not board.strip().isdigit()]
    if not boards:
        return None
    others = [field.strip(" ,") for field in fields if field not in boards]
    # A number of eight or nine digits is more likely a mistyped board than an id or a count.
    if not all(re.fullmatch(r"[0-9]{1,7}|[0-9]{10,}", other) for other in others[:2]):
        return None
    first = fields.index(boards[0])
    return BoardLine(boards, before=others[:first], after=others[first:])


def _fields(text: str) -> list[str]:
    """Quotes, tabs and semicolons separate fields. Commas do so only where spaces separate the tiles."""
    fields = [in_quotes or bare for in_quotes, bare in re.findall(r'"([^"]*)"|([^\t;"]+)', text)]
    fields = [field for field in fields if field.strip(" ,")]
    if len(fields) == 1 and re.search(r"\w \w", text):
        return text.split(",")
    return fields


def _boards_without_separators(words: list[str]) -> BoardLine | None:
    """A word for each board, perhaps with an id before and a length after: 7 123405786 123456780 2"""
    if len(words) > 4 or "/" in words:
        return None
    shortest_board = 8 if any(len(word) >= 8 for word in words) else 4
    places = [place for place, word in enumerate(words) if len(word) >= shortest_board]
    if not places:
        return None
    first = places[0]
    end = places[-1] + 1
    before = words[:first]
    after = words[end:]
    if before and _is_a_board_of_another_size(before[-1]):
        return BoardLine(words[first - 1 : end])
    are_adjacent = len(places) == end - first
    if are_adjacent and all(map(_LENGTH.fullmatch, after)):
        return BoardLine(words[first:end], before, after)
    return None


def _is_a_board_of_another_size(word: str) -> bool:
    """Such a word is no id. It is kept as a board, so that the mistake is reported."""
    if len(word) < 4:
        return False
    return not missing_tiles(word) or bool(re.fullmatch("[0-9]{7}", word))


def _has_marked_rows(text: str) -> bool:
    """1 2 3 / 4 0 5 / 7 8 6, or each row in brackets."""
    return "/" in text or text.count("[") > 2 or text.count("(") > 2


def _fills_a_board(count: int, shape: Shape | None) -> bool:
    if shape and count == shape[0] * shape[1]:
        return True
    return _is_square(count)


def _is_exactly_a_board(words: list[str], shape: Shape | None) -> bool:
    """1 2 3 4 0 5 7 8 6"""
    return _fills_a_board(len(words), shape) and not missing_tiles(words)


def _two_boards_end_to_end(words: list[str], shape: Shape | None) -> BoardLine | None:
    """1 2 3 4 0 5 7 8 6 1 2 3 4 5 6 7 8 0"""
    is_one_mistyped_board = _fills_a_board(len(words), shape) and is_nearly_a_board(words)
    if is_one_mistyped_board or len(words) % 2 == 1:
        return None
    half = len(words) // 2
    start = words[:half]
    goal = words[half:]
    if is_nearly_a_board(start) and is_nearly_a_board(goal):
        return BoardLine([" ".join(start), " ".join(goal)])
    return None


def _board_with_id_or_length(words: list[str], shape: Shape | None) -> BoardLine | None:
    """One number too many. It is an id before the board, unless only a length after it leaves every tile."""
    if len(words) <= 9 or not _fills_a_board(len(words) - 1, shape):
        return None
    without_first = words[1:]
    without_last = words[:-1]
    if missing_tiles(without_first) and not missing_tiles(without_last):
        return BoardLine([" ".join(without_last)], after=words[-1:])
    if is_nearly_a_board(without_first):
        return BoardLine([" ".join(without_first)], before=words[:1])
    return None


def _board_with_id_and_length(words: list[str], shape: Shape | None) -> BoardLine | None:
    """Two numbers too many, one at each end."""
    tiles = words[1:-1]
    if len(tiles) >= 9 and _fills_a_board(len(tiles), shape) and is_nearly_a_board(tiles):
        return BoardLine([" ".join(tiles)], before=words[:1], after=words[-1:])
    return None


def without_comment(text: str) -> str:
    return text.partition("#")[0].strip()


def with_blank_written(text: str) -> str:
    """A spreadsheet's row of tiles, with a 0 in its one empty cell. Any other line stays as it is."""
    cells = [cell.strip() for cell in re.split("[,;\t]", text)] if len(text) < 100_000 else []
    is_board = _is_square(len(cells)) and cells.count("") == 1 and not missing_tiles(cells)
    return " ".join(cell or "0" for cell in cells) if is_board else text


def holds_a_board(text: str) -> bool:
    """Whether a line is meant as a problem, even if mistyped, rather than as one row of a grid."""
    if len(text) > 200_000 or 4 * len(set(words := _words(text))) < len(words):  # a long row of a grid
        return False
    if re.search(r"\d[\W_]{0,9}(->|→)", text):
        return True
    for board in split_boards(with_blank_written(text)).boards:
        rows = _written_rows(board)
        cells = [cell for row in rows for cell in row]
        if len(cells) == 4 and not missing_tiles(cells):
            return True
        whole = _is_square(len(cells)) or len(rows) > 1 or len(_words(board)) == 1
        if len(cells) > 5 and whole and is_nearly_a_board(cells):
            return True
    return False


def _sizes_for(cells: list[str]) -> tuple[Mend, ...]:
    """The two squarest that these cells fill."""
    sides = [rows for rows in range(math.isqrt(len(cells)), 1, -1) if len(cells) % rows == 0]
    return tuple(Mend(f"the board has {rows} rows", f"size={rows}x{len(cells) // rows}") for rows in sides[:2])


def parse_boards(text: str, shape: Shape | None = None) -> PuzzleDraft:
    boards, before, after = split_boards(text, shape)
    if len(boards) > 2 or not all(board.strip() for board in boards):
        raise InputError("a line holds a start and at most one goal. Write START -> GOAL.")
    if len(boards) == 2 and shape is None and len(last := _written_rows(boards[1])) > 1:
        shape = len(last), len(last[0])
    try:
        start = parse_board(boards[0], shape)
    except InputError as error:
        error.mends = () if shape else _sizes_for(_words(_ARROW.split(text)[0]))
        raise
    goal = parse_board(boards[1], (start.rows, start.columns)) if len(boards) == 2 else None
    length = None
    if after and _LENGTH.fullmatch(after[0]):
        length = int(after[0])
        after = after[1:]
    label = " ".join([*before, *after])
    notes = [f"{quoted(label)}, beside the board, was taken for a label."] if label else []
    if length is not None:
        notes.append(f"{length}, after the board, was taken for its published optimum.")
    return PuzzleDraft(start, goal, tuple(notes), length=length, label=" ".join(before) or label)
