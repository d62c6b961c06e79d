"""Walls drawn between cells, in three hands: with +--+ and |, with _ and |, and with box-drawing characters."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solvers.formats.grid import LARGEST_SIDE, check_shape
from solvers.formats.table import Table
from solvers.formats.text import SAMPLED_LINES, Line, single_spaced
from solvers.formats.titles import Captions, read_captions
from solvers.runtime.errors import InputError, quoted

_POSTS = "+oO"
_BOX = "\u2500-\u257f"
_STROKES = re.compile(rf"[|_{_BOX}]|[{_POSTS}] *-|- *[{_POSTS}]|\+ +\+|o +o +o")
_WORD = re.compile(r"[^\W\d_]{3}")


class Drawing(NamedTuple):
    flat: np.ndarray  # [row, column] -> a wall above that cell; one more row than there are cells
    upright: np.ndarray  # the same to its left; one more column
    contents: Table  # what is written in the cells
    captions: Captions


def _hand_of(lines: Sequence[Line]) -> str | None:
    text = "\n".join(line.text[:1000] for line in lines[:SAMPLED_LINES] if _is_drawn(line))
    if re.search("[#█]", text):
        return None  # a grid of blocks, in a frame
    if len(re.findall(f"[{_BOX}]", text)) > 6 and re.search("[│┃║├┣╠]", text):
        return "box"
    if re.search(f"[{_POSTS}]-+[{_POSTS}]", text) and not re.search(r"\.\.|[oO]{2}", text) and "|" in text:
        return "posts"
    return "underscores" if text.count("|") > 3 and text.count("_") > 2 and not re.search(r"\d", text) else None


def _is_drawn(line: Line) -> bool:
    text = line.text[:1000]
    return bool(_STROKES.search(text)) and not (_WORD.search(text) and not re.match(rf'[\s"]*[|{_BOX}]', text))


def is_drawing(lines: Sequence[Line]) -> bool:
    return lines[0].cells is None and _hand_of(lines) is not None


def read_drawing(lines: list[Line]) -> Drawing:
    lines = single_spaced(lines)
    hand = _hand_of(lines)
    if hand is None:
        raise InputError("there is no drawing of walls between cells here.")
    drawn = [place for place, line in enumerate(lines) if _is_drawn(line)]
    body = [
        line._replace(text=line.text.rstrip(" \t,;").strip('"').expandtabs())
        for line in lines[drawn[0] : drawn[-1] + 1]
    ]
    if max(len(body), *(len(line.text) for line in body)) > 4 * LARGEST_SIDE + 1:
        check_shape(len(body) // 2, max(len(line.text) for line in body) // 2)
    for above, line, below in zip(body, body[1:], body[2:]):
        if not line.text and not re.search(r"\||  ", above.text.strip() + below.text.strip()):
            raise InputError("another drawing begins below this empty line. Keep one maze to a file.", line.number)
    width = max(len(line.text) for line in body)
    marks = np.frombuffer("".join(line.text.ljust(width) for line in body).encode("utf-32-le"), "<U1").reshape(
        -1, width
    )
    flat, upright, contents = (_with_underscores if hand == "underscores" else _with_posts)(marks, body, hand)
    return Drawing(flat, upright, contents, read_captions(lines[: drawn[0]] + lines[drawn[-1] + 1 :]))


@functools.cache
def _reaching(*directions: str) -> list[str]:
    """The box-drawing characters with an arm that way."""
    names = {chr(code): unicodedata.name(chr(code)).split() for code in range(0x2500, 0x2580)}
    return [mark for mark, name in names.items() if "DIAGONAL" not in name and set(directions) & set(name)]


def _evenly(places: np.ndarray) -> np.ndarray:
    """The widest even spacing that takes in all these places."""
    return np.arange(places[0], places[-1] + 1, max(1, np.gcd.reduce(np.diff(places))))


def _with_whole_walls(posts: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    """Posts closer together, where at this spacing a wall along the lines of `strokes` would stop half way."""
    spacing = int(posts[1] - posts[0]) if len(posts) > 1 else 0
    for pitch in (pitch for pitch in range(spacing, 1, -1) if spacing % pitch == 0):
        between = strokes[:, posts[0] : posts[-1]].reshape(len(strokes), (posts[-1] - posts[0]) // pitch, pitch)[
            ..., 1:
        ]
        if (between == between[..., :1]).all():
            return np.arange(posts[0], posts[-1] + 1, pitch)
    return posts


def _with_posts(marks: np.ndarray, body: list[Line], hand: str) -> tuple[np.ndarray, np.ndarray, Table]:
    if hand == "box":
        right, down = np.isin(marks, _reaching("RIGHT", "HORIZONTAL")), np.isin(marks, _reaching("DOWN", "VERTICAL"))
        left, up = np.isin(marks, _reaching("LEFT", "HORIZONTAL")), np.isin(marks, _reaching("UP", "VERTICAL"))
        ink = right | down | left | up
        is_post = ink & ~(left & right & ~up & ~down) & ~(up & down & ~left & ~right)
        rows = _with_whole_walls(_evenly(np.flatnonzero((is_post | right).any(axis=1))), down.T)
        columns = _with_whole_walls(_evenly(np.flatnonzero((is_post | down).any(axis=0))), right)
    else:
        right, down, is_post = marks == "-", marks == "|", np.isin(marks, list(_POSTS))
        if not right[0].any() and not is_post[0].any():
            raise InputError("the drawing must begin with a line of +--+. Add or mend its top wall.", body[0].number)
        rows, columns = (
            _evenly(np.flatnonzero(right.any(axis=1) | is_post[:, np.argmax(is_post[0])])),
            np.flatnonzero(is_post[0]),
        )
        if len(columns) < 3:  # a top wall in one piece
            columns = _evenly(np.flatnonzero((is_post[rows].any(axis=0)) | down.any(axis=0)))
        ink = right | down
        ink[rows] |= is_post[rows]
    if rows[-1] < len(body) - 1 or len(rows) < 2:
        raise InputError("the drawing must end with a line of walls. Add its bottom wall.", body[-1].number)
    check_shape(len(rows) - 1, len(columns) - 1)
    on_row, on_column = np.isin(np.arange(len(marks)), rows)[:, None], np.isin(np.arange(marks.shape[1]), columns)
    is_within = (np.arange(marks.shape[1]) >= columns[0]) & (np.arange(marks.shape[1]) <= columns[-1])
    written = ~ink & (marks != " ")
    astray = (marks != " ") & ~is_within | written & (on_row | on_column) | down & ~on_column | right & ~on_row
    _refuse_strays(marks, astray | (hand == "posts") & right & ~on_row, body)
    # Where posts stand side by side, the wall between them is an arm of the first.
    across, along = (
        right & (~on_column | (len(columns) == is_within.sum())),
        down & (~on_row | (len(rows) == len(marks))),
    )
    flat = np.logical_or.reduceat(across[rows, : columns[-1]], columns[:-1], axis=1)
    upright = np.logical_or.reduceat(along[: rows[-1], columns], rows[:-1], axis=0)
    return flat, upright, _contents(marks, written, rows, columns, body)


def _with_underscores(marks: np.ndarray, body: list[Line], _: str) -> tuple[np.ndarray, np.ndarray, Table]:
    floor, side = marks == "_", marks == "|"
    if side[0].any():
        raise InputError("the drawing must begin with a line of ___. Add or mend its top wall.", body[0].number)
    written = ~np.isin(marks, list("_| .,"))
    rows = np.arange(len(marks))
    columns = _with_whole_walls(_evenly(np.flatnonzero(side.any(axis=0))), floor[1:][~written[1:].any(axis=1)])
    if len(columns) < 2 or columns[1] - columns[0] < 2:
        raise InputError("the | and _ of this drawing do not line up. Give every cell the same width.", body[1].number)
    floors = _evenly(np.union1d(np.flatnonzero(floor.any(axis=1)), rows[[0, -1]]))
    sides = side[1:].reshape(len(floors) - 1, -1, side.shape[1])
    if columns[1] - columns[0] > 2 and (sides == sides[:, :1]).all():  # a cell is several lines high
        rows = floors
    check_shape(len(rows) - 1, len(columns) - 1)
    places = np.arange(marks.shape[1])
    between = ~np.isin(places, columns) & (places > columns[0]) & (places < columns[-1])
    _refuse_strays(marks, written & ~(between & (np.arange(len(marks)) > 0)[:, None]), body)
    flat = np.logical_or.reduceat((floor & between)[rows], columns[:-1], axis=1)
    upright = np.logical_or.reduceat(side[1:, columns], rows[:-1], axis=0)
    contents = _contents(marks, written, rows + 1, columns, body)
    flat[-1] |= ~contents.mask("")[-1]  # a letter stands where its cell's floor would be drawn
    return flat, upright, contents


def _refuse_strays(marks: np.ndarray, astray: np.ndarray, body: list[Line]) -> None:
    if astray.any():
        row, column = divmod(int(np.argmax(astray)), astray.shape[1])
        raise InputError(
            f"{quoted(str(marks[row, column]))} has no meaning here. Line the walls up with those of the top line, and "
            "write marks inside the cells.",
            body[row].number,
        )


def _contents(marks: np.ndarray, written: np.ndarray, rows: np.ndarray, columns: np.ndarray, body: list[Line]) -> Table:
    """`rows` and `columns` are where each cell begins."""
    texts: dict[int, list[str]] = {}
    for line, place in np.argwhere(written).tolist():
        row, column = (int(np.searchsorted(starts, at, "right")) - 1 for starts, at in ((rows, line), (columns, place)))
        texts.setdefault(row, [""] * (len(columns) - 1))[column] += str(marks[line, place])
    lines = [body[min(first + 1, len(body) - 1)].number for first in rows[:-1].tolist()]
    return Table.of_rows([texts.get(row, [""] * (len(columns) - 1)) for row in range(len(lines))], lines)
