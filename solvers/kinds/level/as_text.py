"""A level as text: what an outside solver gets. It reads back as the same level."""

import re

import numpy as np

from solvers.formats.grid import Cell
from solvers.formats.table import cells_where
from solvers.formats.text import Line
from solvers.kinds.level.contents import Contents, Thing
from solvers.kinds.level.model import Level
from solvers.kinds.maze.as_text import number_rows
from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, WATER, Terrain
from solvers.kinds.mechanics import ROLES
from solvers.runtime.errors import InputError

_HEAD = re.compile(r"level ([0-9]{1,4}) ([0-9]{1,4})\s*")
_FEATURES = {"water": WATER, "wall-right": FENCE_RIGHT, "wall-below": FENCE_BELOW}


def level_as_text(level: Level) -> str:
    terrain, contents = level.terrain, level.contents

    def line(words: str, *cells: Cell) -> str:
        return " ".join([words, *(f"{row} {column}" for row, column in cells)])

    lines = [f"level {terrain.rows} {terrain.columns}", number_rows(terrain), line("start", level.start.cell)]
    lines += (line("goal", cell) for cell in level.goals)
    for piece in (*contents.things, *contents.fixtures):
        role, words = ROLES[piece.role], " ".join([piece.role, *_numbers_of(piece)])
        is_one_piece = role.is_a_thing or role.comes_in_pairs
        lines += [line(words, *piece.cells)] if is_one_piece else (line(words, cell) for cell in piece.cells)
    lines += ["spend"] if contents.spends_keys else []
    for word, flag in _FEATURES.items():
        lines += (line(word, cell) for cell in cells_where(terrain.ground & flag))
    return "\n".join([*lines, ""])


def _numbers_of(piece: Thing) -> list[str]:
    """What stands between its role and its cells."""
    role = ROLES[piece.role]
    if role.number_names:
        return [role.number_names[piece.number]]
    if piece.role == "door":
        return [str(piece.number), str(piece.needs)]
    return [str(piece.number)] if role.has_a_lock else []


def is_level_text(lines: list[Line]) -> bool:
    return bool(_HEAD.fullmatch(lines[0].text)) and any(line.text.startswith("start ") for line in lines)


def read_level_text(lines: list[Line]) -> Level:
    try:
        return _level([line.text.split() for line in lines if not line.is_empty])
    except InputError:
        raise
    except (ValueError, IndexError, KeyError):
        raise InputError("this level is damaged or cut off. Save it again.") from None


def _level(lines: list[list[str]]) -> Level:
    rows, columns = map(int, lines[0][1:])
    costs, features = np.array(lines[1 : 1 + rows], float).reshape(rows, columns), np.zeros((rows, columns), np.uint8)
    ends: dict[str, list[Cell]] = {"start": [], "goal": []}
    pieces, spends_keys = [], False
    for word, *rest in lines[1 + rows :]:
        if word == "spend":
            spends_keys = True
        elif word in ends:
            ends[word] += _cells(rest, rows, columns)
        elif word in _FEATURES:
            features[_cells(rest, rows, columns)[0]] |= _FEATURES[word]
        else:
            pieces.append(_piece(word, rest, rows, columns))
    contents = Contents.of(pieces, spends_keys)
    return Level.of(Terrain.of(costs, features), ends["start"][0], ends["goal"], contents, "level")


def _piece(word: str, rest: list[str], rows: int, columns: int) -> Thing:
    role, leading = ROLES[word], len(_numbers_of(Thing((), word)))
    numbers = map(role.number_names.index if role.number_names else int, rest[:leading])
    cells = _cells(rest[leading:], rows, columns)
    if role.comes_in_pairs and len(cells) != 2:
        raise ValueError
    return Thing(cells, word, *numbers)  # type: ignore[arg-type]


def _cells(words: list[str], rows: int, columns: int) -> tuple[Cell, ...]:
    cells = tuple(zip(map(int, words[::2]), map(int, words[1::2]), strict=True))
    if not cells or not all(0 <= row < rows and 0 <= column < columns for row, column in cells):
        raise ValueError
    return cells
