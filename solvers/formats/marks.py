"""Grids of characters as arrays, and the letters that mark a maze's ends."""

from collections.abc import Sequence

import numpy as np

from solvers.formats.text import Line
from solvers.maze.model import Cell
from solvers.search.errors import InputError, quoted

START_MARKS, GOAL_MARKS = "SAsa", "EGBegb"
MARKS = START_MARKS + GOAL_MARKS


def as_characters(rows: Sequence[str]) -> np.ndarray:
    """Short rows are filled up with spaces."""
    width = max(map(len, rows))
    return np.frombuffer("".join(row.ljust(width) for row in rows).encode("utf-32-le"), "<u4").reshape(len(rows), width)


def among(characters: np.ndarray, symbols: str) -> np.ndarray:
    return np.isin(characters, [ord(symbol) for symbol in symbols], kind="sort")


def cells_where(truths: np.ndarray) -> list[Cell]:
    return [(row, column) for row, column in np.argwhere(truths).tolist()]


def check_symbols(characters: np.ndarray, lines: Sequence[Line], symbols: str, mend: str) -> None:
    if (strangers := ~among(characters, symbols)).any():
        row, column = divmod(int(np.argmax(strangers)), strangers.shape[1])
        raise InputError(f"{quoted(chr(characters[row, column]))} has no meaning here. {mend}", lines[row].number)


def marked_ends(characters: np.ndarray, lines: Sequence[Line]) -> tuple[Cell | None, tuple[Cell, ...]]:
    starts, goals = (cells_where(among(characters, marks)) for marks in (START_MARKS, GOAL_MARKS))
    if len(starts) > 1:
        first, second = (f"{row},{column}" for row, column in starts[:2])
        raise InputError(f"there are two starts, at {first} and {second}. Keep one.", lines[starts[1][0]].number)
    letters = sorted({chr(characters[row, column]).upper() for row, column in starts + goals})
    if not any(set(letters) <= set(pair) for pair in ("SE", "SG", "AB")):
        message = f"the marks {', '.join(letters)} do not go together. Use S and E, S and G, or A and B."
        raise InputError(message, lines[goals[-1][0]].number)
    return (starts[0] if starts else None), tuple(goals)
