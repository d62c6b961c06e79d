"""The files that hold several levels: Sokoban's collections, and LDtk's projects."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from solvers.formats import ldtk, sokoban
from solvers.formats.grid import check_size_of_a_level
from solvers.formats.outline import regions_of
from solvers.formats.symbols import listed
from solvers.formats.table import Table
from solvers.formats.tiled.tilesets import Opener
from solvers.kinds.hints import Hints
from solvers.kinds.maze.model import Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.mechanics import Mechanics, Pieces
from solvers.runtime.errors import InputError, quoted

_PUSHING = Mechanics.of({"push": "$:."})


class Member(NamedTuple):
    title: str
    key: str  # tells it from the others in a baseline, if anything does
    line: int
    read: Callable[[], MazeDraft]


@dataclass(frozen=True)
class Collection:
    members: list[Member]

    kind: ClassVar[str] = "maze"

    def __post_init__(self) -> None:
        if not self.members:
            raise InputError("the file has no level.")

    def chosen(self, wanted: str | None) -> list[Member]:
        """By level=: titles, or places from 1, or ranges of those."""
        if wanted is None:
            return self.members
        found = []
        for item in [wanted] if self._titled(wanted) else map(str.strip, wanted.split(",")):
            if span := re.fullmatch(r"([0-9]{1,9})(?:\.\.([0-9]{1,9}))?", item):
                first, last = int(span[1]), int(span[2] or span[1])
                some = self.members[first - 1 : last] if 0 < first <= last <= len(self.members) else []
            else:
                some = self._titled(item)
            if not some:
                titles = listed([member.title for member in self.members])
                raise InputError(f"the file has no level {quoted(item)}. Its {len(self.members):,} are {titles}.")
            found += some
        return found

    def _titled(self, title: str) -> list[Member]:
        return [
            member for member in self.members if member.title.casefold() == title.casefold() and not title.isdecimal()
        ]


def read_sokoban(boards: list[sokoban.Board]) -> Collection:
    return Collection([
        Member(board.title or str(number), board.key, board.lines[0].number, functools.partial(_pushing, board))
        for number, board in enumerate(boards, 1)
    ])  # fmt: skip


def _pushing(board: sokoban.Board) -> MazeDraft:
    rows = board.rows
    table = Table.of_rows(rows, [board.lines[min(row, len(board.lines) - 1)].number for row in range(len(rows))])
    for symbol in {*table.words, *table.numbers.tolist()} - {"", *"#@+$*."}:
        raise InputError(
            f"{listed([symbol])} is none of Sokoban's symbols, # @ + $ * and a dot.", table.line_of(symbol)
        )
    check_size_of_a_level(table.ids.size)
    players, boxes, targets = table.places("@", "+"), table.places("$", "*"), table.places(".", "*", "+")
    if len(players) != 1:
        raise InputError(f"the level has {len(players)} players. Give it one @.")
    if not boxes or len(boxes) < len(targets):
        raise InputError(
            f"the level has boxes for only {len(boxes)} of its {len(targets)} targets. Give it as many of each."
        )
    regions = regions_of(~table.mask("#"))
    is_open = (regions == regions[players[0]]) | table.mask("$", "*", ".")  # what lies outside its walls is no floor
    pieces: Pieces = {"$": [(cell,) for cell in boxes], ".": [(cell,) for cell in targets]}
    draft = MazeDraft(Terrain.of(np.asarray(is_open)), ("Read as a Sokoban level.",), players[0], line=table.lines[0])
    return replace(draft, mechanics=_PUSHING, pieces=pieces, solution=board.solution)


def read_ldtk(text: str, hints: Hints, opener: Opener) -> Collection:
    from solvers.kinds.maze.reading.tiled.walls import maze_of_map  # large, and few batches need it

    def read(level: ldtk.LdtkLevel) -> MazeDraft:
        return maze_of_map(level.read(), hints, "an LDtk level")

    return Collection(
        [Member(one.name, one.key, 1, functools.partial(read, one)) for one in ldtk.read_ldtk(text, opener)]
    )
