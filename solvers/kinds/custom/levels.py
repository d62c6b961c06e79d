"""The levels of a file, for a user's class: each as its text, or as a grid."""

import functools
import itertools
import re
from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from solvers.formats import ldtk, sokoban
from solvers.formats.grid import check_size_of_a_level
from solvers.formats.text import Line, delimiter_of, lines_of, split_cells
from solvers.formats.tiled.maps import TiledMap, is_tiled, read_tiled
from solvers.formats.tiled.objects import Shape, tags_by_property
from solvers.formats.tiled.tilesets import Opener
from solvers.kinds.custom.grid import Grid
from solvers.runtime.errors import InputError, quoted

_SEPARATED = (".csv", ".tsv")
_REMARK = re.compile(r"\s*;|[A-Za-z]{3,}:(?=\s|$)")
_TITLE = re.compile(r"\s*;|title:", re.IGNORECASE)
EMPTY_LINES = ("part", "rows")


class Member(NamedTuple):
    title: str  # empty if it is the whole file
    key: str  # tells it from the others in a baseline, if anything does
    line: int
    read: Callable[[], Grid | str]


def texts_in(text: str, file: PurePath) -> list[Member]:
    """Only a Sokoban collection is known to hold several. A user's function may split any other."""
    boards = _sokoban_boards(text) if file.suffix.lower() in sokoban.SUFFIXES else []
    if not boards:
        return [Member("", "", 1, lambda: "\n".join(text.splitlines()) + "\n")]
    return _members(boards, lambda board, _: "\n".join(board.rows) + "\n")


def grids_in(text: str, file: PurePath, opener: Opener, empty_lines: str | None = None) -> list[Member]:
    if ldtk.is_ldtk(text):
        levels = ldtk.read_ldtk(text, opener)
        return [Member(one.name, one.key, 1, functools.partial(_of_a_map, one.read, one.name)) for one in levels]
    if is_tiled(text):
        return [Member("", "", 1, lambda: _of_a_map(lambda: read_tiled(text, opener), file.stem))]
    lines = lines_of(text)
    if file.suffix.lower() in _SEPARATED:
        delimiter = delimiter_of(lines)
        rows = [[cell or " " for cell in split_cells(line, delimiter)] for line in lines if line.text.strip()]
        return [Member("", "", 1, lambda: _of_symbols(rows, file.stem))] if rows else []
    is_sokoban = file.suffix.lower() in sokoban.SUFFIXES or sokoban.is_sokoban(lines)
    if boards := _sokoban_boards(text) if is_sokoban else []:
        return _members(boards, lambda board, title: _of_symbols(list(map(list, board.rows)), title or file.stem))
    return _members(
        _blocks(lines, empty_lines),
        lambda board, title: _of_symbols([list(line.text.rstrip()) for line in board.lines], title or file.stem),
    )


def _members(boards: list[sokoban.Board], read: Callable[[sokoban.Board, str], Grid | str]) -> list[Member]:
    return [
        Member(
            board.title or str(number), board.key, board.lines[0].number, functools.partial(read, board, board.title)
        )
        for number, board in enumerate(boards, 1)
    ]


def _sokoban_boards(text: str) -> list[sokoban.Board]:
    """None if Sokoban's reader would leave out a row, as it does those with a game's own symbols."""
    if sokoban.is_xml(text):
        return sokoban.read_xml(text)
    lines = lines_of(text)
    boards = sokoban.read_boards(lines)
    read = {line.number for board in boards for line in board.lines}
    rows = (line for line in lines if line.text.lstrip().startswith("#") and line.text.rstrip().endswith("#"))
    return boards if all(line.number in read for line in rows) else []


def _blocks(lines: list[Line], empty_lines: str | None) -> list[sokoban.Board]:
    """Remarks part the levels. A title belongs to the level that it touches, or else to the next."""

    def sort_of(line: Line) -> str:
        return "remark" if _REMARK.match(line.text) else "rows" if line.text.strip() else "empty"

    runs = [(sort, list(run)) for sort, run in itertools.groupby(lines, sort_of)]
    sorts = ["", "", *(sort for sort, _ in runs), ""]
    boards, title = list[sokoban.Board](), ""
    for place, (sort, run) in enumerate(runs):
        earlier, before, _, after = sorts[place : place + 4]
        if sort == "rows" and (earlier, before) == ("rows", "empty") and empty_lines != "part":
            gap = runs[place - 1][1]
            if not empty_lines:
                raise InputError(
                    "this empty line may part two levels, or be a row of one. Begin each level with a line such as "
                    '"; Level 2", or add --with empty-lines=part or empty-lines=rows.',
                    gap[0].number,
                )
            boards[-1].lines.extend(gap + run)
        elif sort == "rows":
            boards.append(sokoban.Board(title, run))
            title = ""
        elif sort == "remark":
            titles = (_TITLE.sub("", line.text, count=1).strip()[:80] for line in run if _TITLE.match(line.text))
            title = next(titles, title)
            if before == "rows" and after != "rows":
                boards[-1], title = boards[-1]._replace(title=boards[-1].title or title), ""
    return boards


def _of_symbols(rows: list[list[str]], title: str) -> Grid:
    check_size_of_a_level(len(rows) * max(map(len, rows)))
    return Grid.of_symbols(title, rows)


def _of_a_map(read: Callable[[], TiledMap], title: str) -> Grid:
    level = read()
    check_size_of_a_level(level.shape[0] * level.shape[1])
    names = [[set[str]() for _ in range(level.shape[1])] for _ in range(level.shape[0])]
    for layer in level.layers:
        for number in layer.numbers:
            own = {*layer.names, *_names_of_a_tile(level, number)} - {""}
            for row, column in np.argwhere(layer.tiles == number).tolist():
                names[row][column] |= own
        for item in layer.objects:
            cells = [] if item.is_upright_rectangle or item.is_a_line else item.cells(level.shape)
            for row, column in cells or item.footprint(level.shape):
                names[row][column] |= {*layer.names, *_names_of(item), "collides" if item.collides else ""} - {""}
    return Grid.of(title, names)


def _names_of(item: Shape) -> list[str]:
    """A property that holds a point or a reference names nothing."""
    return [name for name in item.names if ".{" not in name]


def _names_of_a_tile(level: TiledMap, number: int) -> list[str]:
    tile = level.tile(number)
    if tile.absent:
        raise InputError(
            f"the tileset {quoted(tile.absent)} is not there, so its tiles have no names. Put it in place."
        )
    tags = [tag for tags in tags_by_property(tile.properties).values() for tag in tags]
    tagged = [f"{tile.kind}.{tag}" if tile.kind else tag for tag in tags]
    return [str(number), tile.kind, "collides" if tile.collides else "", *tagged]
