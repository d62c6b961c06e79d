"""Tells whether tables are a board, or a start and a goal: a board holds each tile once."""

import re

from solvers.formats.refusals import AS_COSTS, needs_option
from solvers.formats.table import Table
from solvers.formats.titles import GOAL_NAME
from solvers.kinds.puzzle.model import LARGEST_SIDE
from solvers.kinds.puzzle.reading.boards import (
    PuzzleDraft,
    TileError,
    Tiles,
    board_of,
    is_nearly_a_board,
    missing_tiles,
)
from solvers.runtime.errors import InputError

_LARGEST_CONSIDERED = 1_000_000  # cells; far past the limit, so that the limit is what gets named
_GOAL_LABEL = re.compile(rf"(?<![a-z])({GOAL_NAME}|solved)", re.IGNORECASE)


def is_board(table: Table) -> bool:
    """Or a slip of the finger away from one."""
    is_varied = 2 * len(table.counts) > table.ids.size and len(table.numbers) >= len(table.words)
    return min(table.shape) > 1 and is_varied and is_nearly_a_board(table.texts())


def is_mostly_distinct(table: Table) -> bool:
    return not table.holds_only(0, 1, 2, 3) and 2 * len(table.numbers) > table.ids.size > 0 and len(table.words) < 2


def boards_among(tables: list[Table], surely: bool) -> list[Table]:
    """The start, and the goal if there is one; nothing if the numbers are no tiles."""
    if len(tables) == 1 and not is_board(tables[0]) and (halves := _halves(tables[0])):
        return halves
    if not surely and not any(map(is_board, tables)):
        return []
    if len(tables) > 2:
        message = "a third board begins here, but a file holds a start and at most one goal. Write a board a line."
        raise InputError(message, tables[2].lines[0])
    is_goal_first = len(tables) == 2 and _GOAL_LABEL.search(tables[0].label) and not _GOAL_LABEL.search(tables[1].label)
    return tables[::-1] if is_goal_first else tables


def _halves(table: Table) -> list[Table]:
    """A start and a goal with no empty line between them, or nothing."""
    half, odd = divmod(table.shape[0], 2)
    if odd or 4 * len(table.counts) < table.ids.size:
        return []
    halves = [table.part(slice(half)), table.part(slice(half, None))]
    is_telling = table.ids.size > 8 or not any(missing_tiles(part.texts()) for part in halves)
    return halves if all(map(is_board, halves)) and is_telling else []


def puzzle_of(boards: list[Table]) -> PuzzleDraft:
    start, *goal = map(_tiles, boards)
    note = "Read as two boards, the start and the goal." if goal else "Read as a board, a row a line."
    return PuzzleDraft(start, next(iter(goal), None), (note,), min(board.lines[0] for board in boards))


def _tiles(table: Table) -> Tiles:
    try:
        return board_of(table.texts() if table.ids.size <= _LARGEST_CONSIDERED else [], *table.shape)
    except TileError as error:
        raise needs_option(str(error), table.lines[error.cell // table.shape[1]], AS_COSTS) from None
    except InputError as error:
        raise InputError(str(error), table.lines[0]) from None


def refuse_hidden_boards(table: Table) -> None:
    """Numbers that are no board, but should not pass for costs either."""
    numbers = table.numbers
    counts = table.counts
    short, long = sorted(table.shape)
    if table.words or table.ids.size > _LARGEST_CONSIDERED or not table.is_whole or numbers[0] < 0:
        return
    lost_a_line = long == short + 1 and 3 <= long <= LARGEST_SIDE and counts.max() == 1
    if lost_a_line and numbers[0] == 0 and numbers[-1] < long * long:
        raise needs_option("this looks like a board that lacks a row or a column. Add it.", table.lines[0], AS_COSTS)
    has_every_tile = len(numbers) >= 6 and len(numbers) == numbers[-1] + 1
    every_tile_evenly = has_every_tile and counts.max() <= counts.min() + 1
    # A board without separators reads as one number of nine digits, or of eight if it begins with the blank.
    compact = sum(is_nearly_a_board(f"{number:09.0f}") for number in numbers[numbers > 1e7][:20].tolist())
    if every_tile_evenly or 2 * compact >= min(20, table.shape[0]):
        message = "this looks like boards in a layout that cannot be read. Write a puzzle a line, as START -> GOAL."
        raise needs_option(message, table.lines[0], AS_COSTS)
