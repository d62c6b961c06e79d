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
        wrong = max(filter(None, tiles)) if twice is None else twice
        fault = f"does not fit a {rows}×{columns} board" if twice is None else "appears twice"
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
    text = text.strip(" \t,;")
    if _ARROW.search(text):
        return BoardLine([part.strip(" \t,;") for part in _ARROW.split(text)])
    if len(nested := re.split(r"(?<=[\])]{2})[\s,;\"]*(?=[\[(]{2})", text)) > 1:
        return BoardLine(nested)
    fields = [a or b for a, b in re.findall(r'"([^"]*)"|([^\t;"]+)', text) if (a or b).strip(" ,")]
    if len(fields) == 1 and re.search(r"\w \w", text):
        fields = text.split(",")
    boards = [field for field in fields if len(field) >= 7 and _is_board_text(field)]
    if boards and len(_words(boards[0])) > 9:  # beside a large board, a long number is a count of nodes
        boards = [board for board in boards if not board.strip().isdigit()]
    others = [field.strip(" ,") for field in fields if field not in boards]
    if boards and len(fields) > 1 and all(re.fullmatch(r"[0-9]{1,7}|[0-9]{10,}", other) for other in others[:2]):
        first = fields.index(boards[0])
        return BoardLine(boards, others[:first], others[first:])

    words = _words(text)
    least = 8 if any(len(word) >= 8 for word in words) else 4
    long = [place for place, word in enumerate(words) if len(word) >= least]
    if long and len(words) <= 4 and "/" not in words:  # boards without separators, an id before and a length after
        before, after = words[: long[0]], words[long[-1] + 1 :]
        if before and len(before[-1]) >= 4 and (not missing_tiles(before[-1]) or re.fullmatch("[0-9]{7}", before[-1])):
            return BoardLine(words[long[0] - 1 : long[-1] + 1])  # no id, but a board of the wrong size
        if len(long) == long[-1] + 1 - long[0] and all(re.fullmatch("[0-9]{1,3}", word) for word in after):
            return BoardLine(words[long[0] : long[-1] + 1], before, after)
    if "/" in text or text.count("[") > 2 or text.count("(") > 2:
        return BoardLine([text])

    def fills_a_board(count: int) -> bool:
        return (count == shape[0] * shape[1] if shape else False) or _is_square(count)

    if fills_a_board(len(words)) and not missing_tiles(words):
        return BoardLine([text])
    if not is_nearly_a_board(words) or not fills_a_board(len(words)):
        half = len(words) // 2
        if len(words) % 2 == 0 and is_nearly_a_board(words[:half]) and is_nearly_a_board(words[half:]):
            return BoardLine([" ".join(words[:half]), " ".join(words[half:])])
    if len(words) > 9 and fills_a_board(len(words) - 1):
        if missing_tiles(words[1:]) and not missing_tiles(words[:-1]):
            return BoardLine([" ".join(words[:-1])], (), words[-1:])
        if is_nearly_a_board(words[1:]):
            return BoardLine([" ".join(words[1:])], words[:1])
    if len(words) > 10 and fills_a_board(len(words) - 2) and is_nearly_a_board(words[1:-1]):
        return BoardLine([" ".join(words[1:-1])], words[:1], words[-1:])
    return BoardLine([text])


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
    length = int(after[0]) if after and re.fullmatch("[0-9]{1,3}", after[0]) else None
    label = " ".join([*before, *after[length is not None :]])
    notes = [f"{quoted(label)}, beside the board, was taken for a label."] if label else []
    if length is not None:
        notes.append(f"{length}, after the board, was taken for its published optimum.")
    return PuzzleDraft(start, goal, tuple(notes), length=length, label=" ".join(before) or label)
