"""Tells whether a grid of numbers is a board, a start and a goal, or a maze, and reads it so."""

from collections import Counter

from solvers.formats.boards import TileError, board_of, is_nearly_a_board, missing_tiles
from solvers.formats.entries import MazeDraft, PuzzleDraft, Tiles
from solvers.formats.number_mazes import AS_COSTS, read_number_maze, values_of
from solvers.formats.number_rows import Block, joined, read_number_rows
from solvers.formats.text import GAPS_SKIPPED, Line, is_ruler, only_block, title_notes
from solvers.puzzle.model import LARGEST_SIDE
from solvers.search.errors import InputError

_LARGEST_BOARD_CONSIDERED = 1_000_000  # cells; far past the limit, so that the limit is what gets named


def read_numbers(lines: list[Line], cells: str | None, wall: str | None, wanted: str | None) -> PuzzleDraft | MazeDraft:
    """`cells` and `wall` are the options of those names, and `wanted` is the kind that the list asked for."""
    file = read_number_rows(lines)
    blocks, notes = file.blocks, file.notes
    if cells != "costs" and _has_header(blocks[0]):
        notes = notes + title_notes(blocks[0].lines[:1])
        blocks = [blocks[0].part(slice(1, None)), *blocks[1:]]

    if len(blocks) > 1 and (whole := joined(blocks)) and cells != "costs" and _is_clearly_one(whole):
        blocks, notes = [whole], [*notes, GAPS_SKIPPED]

    told_maze = cells in ("walls", "costs") or wall or (wanted == "maze" and _holds_only_codes(blocks[0]))
    sized_board = file.has_size_line and wanted != "maze" and _is_mostly_distinct(blocks[0])
    boards = [] if told_maze else _boards(blocks, cells == "tiles" or wanted == "puzzle" or sized_board)
    if not boards:
        only_block([block.lines for block in blocks])
        if not told_maze and (fault := _hidden_boards(blocks[0])):
            raise InputError(f"{fault} {AS_COSTS}", file.line)
        return read_number_maze(blocks[0], cells, wall, notes)
    tiles = [_tiles(board) for board in boards]
    if wanted == "maze":
        raise InputError(f"these numbers are the tiles of a sliding puzzle. {AS_COSTS}", file.line)
    note = "Read as two boards, the start and the goal." if len(tiles) == 2 else "Read as a board, a row a line."
    return PuzzleDraft(tiles[0], tiles[1] if len(tiles) == 2 else None, (note, *notes), file.line)


def _is_clearly_one(block: Block) -> bool:
    """Whether the numbers show that empty lines among them part no two problems."""
    if _is_board(block):
        return not missing_tiles(block.cells)
    return _holds_only_codes(block) and [(values_of(block) == mark).sum() for mark in (2, 3)] == [1, 1]


def _is_mostly_distinct(block: Block) -> bool:
    return not _holds_only_codes(block) and 2 * len(set(block.cells)) > len(block.cells)


def _hidden_boards(block: Block) -> str:
    """Why these numbers, though no board, should not pass for costs; or nothing."""
    if len(block.rows) * len(block.rows[0]) > _LARGEST_BOARD_CONSIDERED:
        return ""
    if _lost_a_line(block):
        return "this looks like a board that lacks a row or a column. Add it."
    counts = Counter(block.cells)
    every_tile = len(counts) >= 6 and set(counts) == set(map(str, range(len(counts))))
    evenly = every_tile and max(counts.values()) <= min(counts.values()) + 1
    compact = sum(any(len(cell) == 9 and is_nearly_a_board(cell) for cell in row) for row in block.rows[:20])
    if evenly or 2 * compact >= len(block.rows[:20]):
        return "this looks like boards in a layout that cannot be read. Write a puzzle a line, as START -> GOAL."
    return ""


def _lost_a_line(block: Block) -> bool:
    """Whether these are the tiles of a square board, the blank among them, but for one row or column."""
    short, long = sorted((len(block.rows), len(block.rows[0])))
    if long != short + 1 or not 3 <= long <= LARGEST_SIDE:
        return False
    cells = set(block.cells)
    return len(cells) == short * long and "0" in cells and cells <= set(map(str, range(long * long)))


def _holds_only_codes(block: Block) -> bool:
    return all(cell.partition(".")[0] in ("0", "1", "2", "3") for row in block.rows for cell in set(row))


def _is_board(block: Block) -> bool:
    rows, columns = len(block.rows), len(block.rows[0])
    return min(rows, columns) > 1 and rows * columns <= _LARGEST_BOARD_CONSIDERED and is_nearly_a_board(block.cells)


def _has_header(block: Block) -> bool:
    """Whether the first row numbers the columns, as pandas writes it. Above costs it could be a row of them."""
    first, below = block.rows[0], block.part(slice(1, None))
    if len(first) < 3 or len(below.rows) < 2 or not is_ruler(first) or _is_board(block) or _halves(block):
        return False
    if _is_board(below) and not missing_tiles(below.cells):
        return True
    over_codes = _holds_only_codes(below) and values_of(below).min() == 0
    if over_codes and (first[-1] not in "0123" or values_of(below).max() == 3):
        return True
    if len(first) >= 8 or first[0] == "0":
        message = f"this row may be a header that numbers the columns. If so, delete it. {AS_COSTS}"
        raise InputError(message, block.lines[0].number)
    return False


def _halves(block: Block) -> list[Block]:
    """A start and a goal with no empty line between them, or nothing."""
    half, odd = divmod(len(block.rows), 2)
    halves = [block.part(slice(half)), block.part(slice(half, None))]
    if odd or not all(map(_is_board, halves)):
        return []
    return halves if len(halves[0].cells) > 4 or not any(missing_tiles(part.cells) for part in halves) else []


def _boards(blocks: list[Block], surely: bool) -> list[Block]:
    """The start, and the goal if there is one; nothing if the numbers are no tiles."""
    if len(blocks) == 1 and not _is_board(blocks[0]) and (halves := _halves(blocks[0])):
        return halves
    if not surely and not any(map(_is_board, blocks)):
        return []
    if len(blocks) > 2:
        message = "a third board begins here, but a file holds a start and at most one goal. Write a board a line."
        raise InputError(message, blocks[2].lines[0].number)
    return blocks


def _tiles(block: Block) -> Tiles:
    try:
        return board_of(block.cells, len(block.rows), len(block.rows[0]))
    except TileError as error:
        raise InputError(f"{error} {AS_COSTS}", block.lines[error.cell // len(block.rows[0])].number) from None
    except InputError as error:
        raise InputError(str(error), block.lines[0].number) from None
