"""What stands on a level's ground, as polygons. Each has a shape of its own, in SVG as in a GIF."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

from PIL import ImageColor

from solvers.formats.grid import Cell
from solvers.kinds.level.contents import Thing
from solvers.kinds.level.model import Level
from solvers.kinds.level.pages import locks
from solvers.kinds.mechanics import ROLES
from solvers.reports import palette
from solvers.reports.polygons import Shape, disc, square

SHAPES: dict[str, Shape] = {
    "player": [(palette.WALL, disc(40)), (palette.START, disc(34))],
    "goal": [(palette.GOAL, square(42))],
    **{name: shape for role in ROLES.values() for name, shape in role.sprites.items()},
}
COLOURS = sorted({*locks.COLOURS, *(colour for parts in SHAPES.values() for colour, _ in parts if colour)})
_GREYS = ((110, "#000"), (150, "#777"), (235, "#ddd"), (256, "#fff"))
_INKS = {"player": palette.WALL, "portal": palette.WALL}


class Sprite(NamedTuple):
    shape: str
    cell: Cell
    text: str = ""
    colour: str = ""  # of its lock

    @property
    def polygons(self) -> Shape:
        return [(colour or self.colour, points) for colour, points in SHAPES[self.shape]]

    @property
    def plain_polygons(self) -> Shape:
        """For a printer with black ink alone. A black goal would look like a wall."""
        if self.shape == "goal":
            return [("#000", square(42)), ("#fff", square(35))]
        return [(_as_a_grey(colour) if colour else "#000", points) for colour, points in SHAPES[self.shape]]

    @property
    def is_ground(self) -> bool:
        """A path is drawn over it, and under all else."""
        return self.shape == "ice"

    @property
    def ink(self) -> str:
        return _INKS.get(self.shape, palette.OPEN)

    @property
    def plain_ink(self) -> str:
        return "#fff" if self.colour else "#000"

    @property
    def text_x(self) -> int:
        return -20 if self.shape == "key" else 0

    @property
    def text_size(self) -> int:
        return round((38 if self.shape == "key" else 52) / max(1, len(self.text) / 1.5))


def _as_a_grey(colour: str) -> str:
    lightness = cast(int, ImageColor.getcolor(colour, "L"))
    return next(grey for below, grey in _GREYS if lightness < below)


def fixed_sprites(level: Level) -> Iterator[Sprite]:
    """Those that never change. What fills a whole cell comes first, so that it hides nothing."""
    fixtures = [one for one in level.contents.fixtures if one.role not in ("box", "block")]
    pairs = [one for one in fixtures if ROLES[one.role].comes_in_pairs]
    for one in sorted(fixtures, key=lambda one: not ROLES[one.role].covers):
        role = ROLES[one.role]
        shape = role.number_names[one.number] if role.number_names else next(iter(role.sprites))
        text = str(pairs.index(one) + 1) if role.comes_in_pairs else ""
        yield from (Sprite(shape, cell, text) for cell in one.cells)
    yield from (Sprite("goal", cell, "G") for cell in level.goals)


def sprites_of(thing: Thing, is_done: bool, by_number: Mapping[int, locks.Lock]) -> list[Sprite]:
    """Once it is done, it has its second look, if it has one. A door that needs several keys bears their count."""
    usual, *others = ROLES[thing.role].sprites
    letter, colour = by_number[thing.number] if ROLES[thing.role].has_a_lock else ("", "")
    if is_done:
        return [Sprite(others[0], cell, "", colour) for cell in thing.cells] if others else []
    text = f"{thing.needs}{letter}" if thing.needs > 1 else letter
    return [Sprite(usual, cell, text, colour) for cell in thing.cells]


def legend_of(level: Level) -> list[tuple[str, Sprite]]:
    """One sprite of each sort, with its name. A key and a door are named as the level's file has them."""
    by_number, legend = locks.locks_of(level.contents), {"start": Sprite("player", (0, 0), "S")}
    for sprite in (*fixed_sprites(level), *(box_sprite(level, box) for box in level.start.boxes)):
        legend.setdefault("one-way" if len(sprite.shape) == 1 else sprite.shape, sprite)
    things = sorted(level.contents.things, key=lambda thing: (by_number.get(thing.number, ()), thing.role != "key"))
    for thing in things:
        sprite = sprites_of(thing, False, by_number)[0]
        name = thing.sort if sprite.text else thing.role
        if sprite.text and not thing.name:
            name += f" {sprite.text}"
        legend.setdefault(f"{name}, which needs {thing.needs} keys" if thing.needs > 1 else name, sprite)
    return list(legend.items())


def box_sprite(level: Level, cell: Cell) -> Sprite:
    return Sprite("box on a target" if cell in (level.contents.targets or ()) else "box", cell)
