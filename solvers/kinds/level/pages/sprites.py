"""What stands on a level's ground, as polygons. Each has a shape of its own, in SVG as in a GIF."""

import math
import string
from collections.abc import Iterator
from typing import NamedTuple

from solvers.formats.grid import Cell
from solvers.kinds.level.contents import Thing
from solvers.kinds.level.model import Level
from solvers.reports import palette
from solvers.search.directions import COLUMN_STEP, NAMES, ROW_STEP

Points = list[tuple[float, float]]  # x and y, in hundredths of a cell from its middle
_GOLD, _WOOD, _DARK_WOOD, _ICE, _GREY, _VIOLET = "#f2c230", "#d9a866", "#6b4a1f", "#d5f0fa", "#6b7280", "#b0309a"
_LOCKS = ("#d92d20", "#12924f", "#7a2fc2", "#0b7f99", "#a15c07", "#b0309a")
_OF_ITS_LOCK = ""


def _disc(radius: float, x: float = 0, y: float = 0, corners: int = 16) -> Points:
    angles = (2 * math.pi * corner / corners for corner in range(corners))
    return [(round(x + radius * math.cos(angle)), round(y + radius * math.sin(angle))) for angle in angles]


def _box(left: float, top: float, right: float, bottom: float) -> Points:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _square(half: float) -> Points:
    return _box(-half, -half, half, half)


def _cross(colour: str, reach: float, width: float) -> list[tuple[str, Points]]:
    bar = [(-reach, width - reach), (width - reach, -reach), (reach, reach - width), (reach - width, reach)]
    return [(colour, bar), (colour, [(-x, y) for x, y in bar])]


def _arrow(move: int) -> Points:
    across, down = COLUMN_STEP[move], ROW_STEP[move]
    points = [(32, 0), (0, 30), (0, 11), (-30, 11), (-30, -11), (0, -11), (0, -30)]
    return [(x * across - y * down, x * down + y * across) for x, y in points]


SHAPES: dict[str, list[tuple[str, Points]]] = {
    "player": [(palette.WALL, _disc(40)), (palette.START, _disc(34))],
    "goal": [(palette.GOAL, _square(42))],
    "dot": [(palette.GOAL, _disc(19, corners=12))],
    "coin": [(palette.WALL, _disc(34, corners=4)), (_GOLD, _disc(26, corners=4))],
    "key": [
        (_OF_ITS_LOCK, part) for part in (_disc(26, -20), _box(0, -7, 46, 7), _box(32, 0, 46, 24), _box(14, 0, 24, 19))
    ],
    "door": [(_OF_ITS_LOCK, [(-46, 46), (-46, -20), (-24, -46), (24, -46), (46, -20), (46, 46)])],
    "open door": [(_OF_ITS_LOCK, _box(-46, -46, -36, 46)), (_OF_ITS_LOCK, _box(36, -46, 46, 46))],
    "box": [(_DARK_WOOD, _square(42)), (_WOOD, _square(35)), *_cross(_DARK_WOOD, 35, 7)],
    "box on a target": [(palette.MEND, _square(42)), (palette.TILE_AT_HOME, _square(35)), (palette.MEND, _disc(18))],
    "target": [(palette.MEND, _disc(24)), (palette.OPEN, _disc(15))],
    "portal": [(_VIOLET, _disc(45, corners=8)), (palette.OPEN, _disc(31, corners=8))],
    "ice": [(_ICE, _square(50)), ("#8cc7e0", [(-26, 8), (8, -26), (13, -21), (-21, 13)])],
    **{NAMES[move]: [(_GREY, _arrow(move))] for move in range(4)},
}
COLOURS = sorted({*_LOCKS, *(colour for parts in SHAPES.values() for colour, _ in parts if colour)})
_INKS = {"player": palette.WALL, "portal": palette.WALL}


class Sprite(NamedTuple):
    shape: str
    cell: Cell
    text: str = ""
    lock: int = 0

    @property
    def polygons(self) -> list[tuple[str, Points]]:
        return [(colour or _LOCKS[(self.lock - 1) % len(_LOCKS)], points) for colour, points in SHAPES[self.shape]]

    @property
    def ink(self) -> str:
        return _INKS.get(self.shape, palette.OPEN)

    @property
    def text_x(self) -> int:
        return -20 if self.shape == "key" else 0


def fixed_sprites(level: Level) -> Iterator[Sprite]:
    """Those that never change."""
    contents = level.contents
    yield from (Sprite("ice", cell) for cell in sorted(contents.ice))
    yield from (Sprite(NAMES[move], cell) for cell, move in contents.arrows)
    yield from (Sprite("target", cell) for cell in level.targets)
    yield from (Sprite("goal", cell, "G") for cell in level.goals)
    for number, pair in enumerate(contents.portals, 1):
        yield from (Sprite("portal", cell, str(number)) for cell in pair)


def sprites_of(thing: Thing, is_done: bool) -> list[Sprite]:
    """A key and its door bear the same letter: the user's own, where that is one."""
    letter = thing.name if len(thing.name) == 1 else string.ascii_uppercase[(thing.lock - 1) % 26]
    if is_done:
        return [Sprite("open door", cell, lock=thing.lock) for cell in thing.cells if thing.role == "door"]
    return [Sprite(thing.role, cell, "" if thing.is_required else letter, thing.lock) for cell in thing.cells]


def box_sprite(level: Level, cell: Cell) -> Sprite:
    return Sprite("box on a target" if cell in (level.contents.targets or ()) else "box", cell)
