"""A grid of numbers: a board, a start and a goal, a maze of walls, or a maze of costs."""

import re

import numpy as np

from solvers.formats.boards import BLANKS, board_of, is_nearly_a_board, missing_tiles
from solvers.formats.entries import MazeDraft, PuzzleDraft
from solvers.formats.text import (
    Line,
    blocks_of,
    check_widths,
    delimiter_of,
    is_ruler,
    only_block,
    split_cells,
    split_titles,
    title_notes,
)  # fmt: skip
from solvers.maze import model as maze_model
from solvers.puzzle import model as puzzle_model
from solvers.search.errors import InputError, quoted

Rows = list[list[str]]
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_COMMENT = re.compile(r"#(?=.*[^\W\d]|\D*$).*")
_BRACKETS = re.compile(r"\][\s,]*|\[")
_GOAL_LABEL = re.compile(r"\W*(goal|target|final|end)\b[\w ]*\W*|\s*(-+>|=>|→)\s*", re.IGNORECASE)
_START_LABEL = re.compile(r"\W*(start|initial)\b[\w ]*\W*", re.IGNORECASE)
_AS_COSTS = "If this is a maze of costs, list it as: maze FILE cells=costs"


def _cleaned(lines: list[Line]) -> list[Line]:
    """Without comments, and without the brackets of a printed list or array."""
    kept = [line for line in lines if not _COMMENT.match(line.text.lstrip())]
    return [Line(line.number, _BRACKETS.sub(" ", _COMMENT.sub("", line.text))) for line in kept]


def _is_title(line: Line) -> bool:
    words = re.findall(r"[^\s,;|\"']+", line.text[:10_000])
    numbers = sum(bool(_NUMBER.fullmatch(word)) or word in BLANKS for word in words)
    if len(words) > 1 and 2 * numbers != len(words):
        return 2 * numbers < len(words)
    ink = "".join(words)
    return not (len(words) == numbers) and 2 * sum(mark.isdigit() for mark in ink) < len(ink)


def declared_size(lines: list[Line]) -> tuple[int, int] | None:
    """The rows and columns that a size line above the grid gives."""
    _, body = split_titles(_cleaned(lines[:200]), _is_title)
    words = [re.findall(r"[^\s,;\"]+", line.text) for line in body if not line.is_empty]
    if len(words) < 2 or len(words[0]) > 2 or not all(re.fullmatch("[1-9][0-9]{0,8}", word) for word in words[0]):
        return None
    rows, columns = int(words[0][0]), int(words[0][-1])
    if len(words[1]) == 1:  # bare digits
        fits = len(words[1][0]) == columns > len(words[0][0]) and len(words) == min(rows + 1, len(words))
        return (rows, columns) if fits and len(words) > 2 and (len(words) > rows or len(lines) > 200) else None
    if len(words[0]) == 2:  # or it may be a short first row
        return (rows, columns) if len(words[1]) == columns != 2 and (len(words) > rows or len(lines) > 200) else None
    one_board = len(words) > 2 or len(words[1]) == rows * rows
    return (
        (rows, columns)
        if len(words[0][0]) < 7
        and one_board
        and len(words[1]) in (rows, rows - 1, rows + 1, rows * rows, len(words) - 1)
        else None
    )


def _rows_of(block: list[Line]) -> Rows:
    """Split the lines into cells, and crop the empty columns on either side."""
    maze_model.check_shape(len(block), 1)
    delimiter = delimiter_of(block)
    rows = [split_cells(line, delimiter) for line in block]
    filled = [
        [place for place, cell in enumerate(row) if cell] or [0] if "" in row else [0, len(row) - 1] for row in rows
    ]
    first, last = min(places[0] for places in filled), max(places[-1] for places in filled)
    rows = [row[first : last + 1] for row in rows]
    if delimiter and (first == last or (delimiter == "\t" and any(" " in cell for row in rows for cell in row))):
        rows = [" ".join(row).split() for row in rows]
    if all(len(row) == 1 for row in rows) and not any(
        re.fullmatch(r"\d+\.\d+(e.*)?", row[0]) for row in rows[:1] if all("." in r[0] for r in rows)
    ):
        maze_model.check_shape(len(rows), max(len(row[0]) for row in rows))
        rows = [list(row[0]) for row in rows]
    check_widths(block, [len(row) for row in rows])
    maze_model.check_shape(len(rows), len(rows[0]))
    return rows


def _flat(rows: Rows) -> list[str]:
    return [cell for row in rows for cell in row]


def _is_board(rows: Rows) -> bool:
    return len(rows) * len(rows[0]) <= 1_000_000 and min(len(rows), len(rows[0])) > 1 and is_nearly_a_board(_flat(rows))


def read_numbers(lines: list[Line], cells: str | None, wall: str | None, wanted: str | None) -> PuzzleDraft | MazeDraft:
    """`cells` and `wall` are the options of those names, and `wanted` is the kind that the list asked for."""
    size = declared_size(lines)
    titles, body = split_titles(_cleaned(lines), _is_title)
    goal_first = bool(titles and _GOAL_LABEL.fullmatch(titles[-1].text))
    body = [
        line._replace(text="") if _GOAL_LABEL.fullmatch(line.text) or _START_LABEL.fullmatch(line.text) else line
        for line in body
    ]
    filled = [line for line in body if not line.is_empty]
    if not filled:
        raise InputError(
            "there is no board, maze or problem list here. See docs/inputs.md for the formats.", lines[0].number
        )
    first_line, notes = filled[0].number, title_notes(titles)
    if size:
        body = [line for line in body if line.number > first_line]
        notes.append(f"Line {first_line} gives the size.")
        maze_model.check_shape(*size)
    blocks = blocks_of(body)
    grids = [_rows_of(block) for block in blocks[:2]]
    if size:
        grids[0] = _sized(grids[0], size, first_line)

    as_board = cells == "tiles" or wanted == "puzzle"
    if as_board or not (cells or wall):
        if boards := _boards(blocks, grids, as_board):
            try:
                draft = _read_boards(boards[::-1] if goal_first else boards, notes, first_line)
                if wanted != "maze":
                    return draft
                problem = InputError("these numbers are the tiles of a sliding puzzle.", first_line)
            except InputError as error:
                problem = error
            if wanted != "maze" or not set(_flat(grids[0])) <= set("0123"):
                raise InputError(f"{problem} {_AS_COSTS}", problem.line)
    block, rows = only_block(blocks), grids[0]
    if is_ruler(rows[0]) and len(rows) > 2 and len(rows[0]) > 2 and cells != "costs":
        if _is_board(rows[1:]) and wanted != "maze":
            return _read_boards([(block[1:], rows[1:])], notes + title_notes(block[:1]), block[1].number)
        below = set(_flat(rows[1:]))
        if below <= set("0123") and "0" in below and (len(rows[0]) > 4 or below >= set("23")):
            notes, block, rows = notes + title_notes(block[:1]), block[1:], rows[1:]
        elif len(rows[0]) > 3 or rows[0][0] == "0":
            if not (rows[0] == list("0123") and below <= set("01")):
                raise InputError(
                    f"this row may be a header that numbers the columns. If so, delete it. {_AS_COSTS}", block[0].number
                )
    values = _values(block, rows)
    if size and size[0] == size[1] and not cells and wanted != "maze" and values.max() > 3:
        return _read_boards([(block, rows)], notes, first_line)  # a size line says "board", however mistyped
    return _read_maze(block, values, cells, wall, notes)


def _sized(rows: Rows, size: tuple[int, int], line: int) -> Rows:
    if len(rows) == 1 and len(rows[0]) == size[0] * size[1]:
        return [rows[0][first : first + size[1]] for first in range(0, len(rows[0]), size[1])]
    if len(rows) not in (size[0], 2 * size[0]) or len(rows[0]) != size[1]:
        if size[0] == size[1]:
            puzzle_model.check_shape(*size)
        found = f"{len(rows)} rows of {len(rows[0])}"
        raise InputError(f"the size line says {size[0]}×{size[1]}, but {found} follow. Make them agree.", line)
    return rows


def _boards(blocks: list[list[Line]], grids: list[Rows], forced: bool) -> list[tuple[list[Line], Rows]]:
    """The start, and the goal if there is one; nothing if the numbers are no tiles."""
    if len(blocks) == 2 and (forced or any(map(_is_board, grids))):
        return list(zip(blocks, grids))
    block, rows, half = only_block(blocks), grids[0], len(grids[0]) // 2
    if not _is_board(rows) and len(rows) % 2 == 0 and half > 1:
        halves = [(block[:half], rows[:half]), (block[half:], rows[half:])]
        whole = [not missing_tiles(_flat(part)) for _, part in halves if _is_board(part)]
        if len(whole) == 2 and (all(whole) or half * len(rows[0]) > 4):
            return halves
    return [(block, rows)] if forced or _is_board(rows) else []


def _read_boards(boards: list[tuple[list[Line], Rows]], notes: list[str], line: int) -> PuzzleDraft:
    tiles = []
    for block, rows in boards:
        try:
            tiles.append(board_of(_flat(rows), len(rows), len(rows[0])))
        except InputError as error:
            blamed = re.search(r"tile (\d+)|'(.*)' is not", str(error))
            holders = [row.number for row, cells in zip(block, rows) if blamed and (blamed[1] or blamed[2]) in cells]
            raise InputError(str(error), holders[-1] if holders else block[0].number) from None
    note = "Read as two boards, the start and the goal." if len(tiles) == 2 else "Read as a board, a row a line."
    return PuzzleDraft(tiles[0], tiles[1] if len(tiles) == 2 else None, (note, *notes), line)


def _values(block: list[Line], rows: Rows) -> np.ndarray:
    values = np.empty((len(rows), len(rows[0])))
    for place, (line, row) in enumerate(zip(block, rows)):
        meaning = {cell: _cost(cell, line) for cell in dict.fromkeys(row)}
        values[place] = [meaning[cell] for cell in row]
    return values


def _cost(cell: str, line: Line) -> float:
    if not _NUMBER.fullmatch(cell):
        fault = f"{quoted(cell)} is not a number" if cell else "a cell is empty"
        raise InputError(f"{fault}. Give every cell a number.", line.number)
    if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", cell):
        raise InputError(
            f"{cell} may be a fraction or thousands. Write {cell.replace(',', '.')} or {cell.replace(',', '')}.",
            line.number,
        )
    cost = float(cell.replace(",", "."))
    if cost < 0:
        raise InputError(f"the cost {cell} is negative. Write a cost above 0, or 0 for a wall.", line.number)
    if cost and not 1 / maze_model.DEAREST_CELL <= cost <= maze_model.DEAREST_CELL:
        raise InputError(
            f"the cost {quoted(cell)} is past the limits of 1e-12 and 1e12. Write 0 for a wall.", line.number
        )
    return cost


def _read_maze(
    block: list[Line], values: np.ndarray, cells: str | None, wall: str | None, notes: list[str]
) -> MazeDraft:
    line, is_code = block[0].number, np.isin(values, (0, 1, 2, 3))
    coded = is_code.all() and (values.min() == 0 or values.max() == 1)
    if cells == "costs" or not (coded or cells or wall == "1"):
        note = "Read as a grid of costs, each paid on entering its cell; 0 is a wall."
        return MazeDraft(maze_model.Terrain.of(values), (note, *notes), line=line)
    if not is_code.all():
        row = int(np.argmin(is_code.all(axis=1)))
        raise InputError(f"a maze of walls holds only 0, 1, 2 and 3. {_AS_COSTS}", block[row].number)
    if values.min() == values.max() == 1 and not wall:
        raise InputError(f"every cell is 1, a wall. {_AS_COSTS}", line)
    wall_value = int(wall or 1)
    note = f"Read as a grid of numbers: {wall_value} is a wall and {1 - wall_value} is open."
    terrain = maze_model.Terrain.of(values != wall_value)
    starts, goals = (np.argwhere(values == mark)[:1000].tolist() for mark in (2, 3))
    if not starts and not goals:
        return MazeDraft(terrain, (note, *notes), line=line)
    if len(starts) != 1 or len(goals) != 1:
        extra = starts[1:] + goals[1:]
        message = f"the grid has {len(starts)} starts (2) and {len(goals)} ends (3), and needs one of each. {_AS_COSTS}"
        raise InputError(message, block[extra[0][0]].number if extra else line)
    return MazeDraft(
        terrain, (f"{note} 2 is the start and 3 the end.", *notes), tuple(starts[0]), (tuple(goals[0]),), line
    )
