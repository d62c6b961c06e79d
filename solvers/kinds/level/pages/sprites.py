"""What stands on a level's ground, as polygons. Each has a shape of its own, in SVG as in a GIF."""

import string
from collections.abc import Iterator
from typing import NamedTuple

from solvers.formats.grid import Cell
from solvers.kinds.level.contents import Thing
from solvers.kinds.level.model import Level
from solvers.kinds.mechanics import ROLES
from solvers.reports import palette
from solvers.reports.polygons import Shape, disc, square

_LOCKS = ("#d92d20", "#12924f", "#7a2fc2", "#0b7f99", "#a15c07", "#b0309a")
SHAPES: dict[str, Shape] = {
    "player": [(palette.WALL, disc(40)), (palette.START, disc(34))],
    "goal": [(palette.GOAL, square(42))],
    **{name: shape for role in ROLES.values() for name, shape in role.sprites.items()},
}
COLOURS = sorted({*_LOCKS, *(colour for parts in SHAPES.values() for colour, _ in parts if colour)})
_INKS = {"player": palette.WALL, "portal": palette.WALL}


class Sprite(NamedTuple):
    shape: str
    cell: Cell
    text: str = ""
    lock: int = 0

    @property
    def polygons(self) -> Shape:
        return [(colour or _LOCKS[(self.lock - 1) % len(_LOCKS)], points) for colour, points in SHAPES[self.shape]]

    @property
    def ink(self) -> str:
        return _INKS.get(self.shape, palette.OPEN)

    @property
    def text_x(self) -> int:
        return -20 if self.shape == "key" else 0


def fixed_sprites(level: Level) -> Iterator[Sprite]:
    """Those that never change. What fills a whole cell comes first, so that it hides nothing."""
    fixtures = [one for one in level.contents.fixtures if one.role not in ("box", "block")]
    pairs = [one for one in fixtures if ROLES[one.role].comes_in_pairs]
    for one in sorted(fixtures, key=lambda one: not ROLES[one.role].covers):
        role = ROLES[one.role]
        shape = role.number_names[one.number] if role.number_names else next(iter(role.sprites))
        text = str(pairs.index(one) + 1) if role.comes_in_pairs else ""
        yield from (Sprite(shape, cell, text, one.number if role.has_a_lock else 0) for cell in one.cells)
    yield from (Sprite("goal", cell, "G") for cell in level.goals)


def sprites_of(thing: Thing, is_done: bool) -> list[Sprite]:
    """Once it is done, it has its second look, if it has one. A key and its door bear a letter."""
    role = ROLES[thing.role]
    usual, *others = role.sprites
    if is_done:
        return [Sprite(others[0], cell, lock=thing.number) for cell in thing.cells] if others else []
    letter = thing.name if len(thing.name) == 1 else string.ascii_uppercase[(thing.number - 1) % 26]
    return [Sprite(usual, cell, letter if role.has_a_lock else "", thing.number) for cell in thing.cells]


def box_sprite(level: Level, cell: Cell) -> Sprite:
    return Sprite("box on a target" if cell in (level.contents.targets or ()) else "box", cell)
