"""An object of a Tiled map, as an outline on the map's cells."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from solvers.formats.grid import Cell
from solvers.formats.table import cells_where
from solvers.formats.tiled.tilesets import TILE_BITS, Tile, collides, properties_of
from solvers.runtime.errors import quoted

_UNSET = ("", "false", "none")
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_ANGLES = np.linspace(0, 2 * math.pi, 32, endpoint=False)
_CIRCLE = (np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) + 1) / 2


@dataclass(frozen=True, eq=False)
class Shape:
    name: str
    kind: str  # its class, or that of its tile
    number: str  # its id
    outline: np.ndarray  # corners as row and column, measured in cells
    is_a_line: bool
    properties: dict[str, tuple[str, ...]]  # those that are set, with its tile's; each with its tags
    collides: bool
    tile_number: int  # 0 if it shows no tile of the map's

    @classmethod
    def of(cls, item: dict, tile: Tile | None, origin: tuple[float, float], cell: tuple[float, float]) -> "Shape":
        """`origin` is where its layer's corner lies, and `cell` a cell's size: both as x and y, in pixels."""
        size = np.array([float(item.get(side, 0)) for side in ("width", "height")])
        if points := item.get("polygon") or item.get("polyline"):
            outline = np.array([(float(point["x"]), float(point["y"])) for point in points])
        elif tile:
            size = size if size.all() else np.array((tile.width, tile.height) if tile.width else cell)
            outline = (_CORNERS - _anchor(tile.alignment)) * size + tile.offset
        else:
            outline = (_CIRCLE if item.get("ellipse") or item.get("capsule") else _CORNERS) * size
        turn = math.radians(float(item.get("rotation", 0)))  # clockwise, about its place
        outline = outline @ np.array([(math.cos(turn), math.sin(turn)), (-math.sin(turn), math.cos(turn))])
        outline = (outline + origin + (float(item.get("x", 0)), float(item.get("y", 0)))) / cell
        if not np.isfinite(outline).all():
            raise ValueError
        kind = item.get("type") or item.get("class") or (tile.kind if tile else "")
        names = str(item.get("name", "")), str(kind), str(item.get("id", ""))
        is_a_line, tile_number = bool(item.get("polyline")), int(item.get("gid", 0)) & TILE_BITS
        properties = tags_by_property((tile.properties if tile else {}) | properties_of(item))
        does_collide = collides(item) if collides(item) is not None else tile and tile.collides
        return cls(*names, outline[:, ::-1].round(6), is_a_line, properties, bool(does_collide), tile_number)

    @property
    def tags(self) -> list[str]:
        return [tag for tags in self.properties.values() for tag in tags]

    @property
    def names(self) -> tuple[str, ...]:
        """All that an option may call it, such as Door, Door.silver and its tile's number."""
        tagged = (name for tag in self.tags for name in self.names_with(tag))
        return self.name, self.kind, *tagged, str(self.tile_number or "")

    def names_with(self, tag: str) -> list[str]:
        return [f"{name}.{tag}" for name in (self.kind, self.name) if name]

    @property
    def title(self) -> str:
        if self.name or self.kind:
            return f"the object {quoted(self.name or self.kind)}"
        return f"the object {self.number}" if self.number else f"the object at {self.centre[0]},{self.centre[1]}"

    @property
    def centre(self) -> Cell:
        row, column = (self.outline.min(axis=0) + self.outline.max(axis=0)) / 2
        return math.floor(row), math.floor(column)

    @property
    def is_upright_rectangle(self) -> bool:
        steps = np.roll(self.outline, 1, axis=0) - self.outline
        return len(steps) == 4 and not self.is_a_line and bool((steps == 0).any(axis=1).all())

    def box(self, shape: tuple[int, int]) -> tuple[slice, slice]:
        """The cells whose middle lies within its bounds."""
        first, last = (np.ceil(edge - 0.5).clip(0, shape) for edge in (self.outline.min(0), self.outline.max(0)))
        return slice(int(first[0]), int(last[0])), slice(int(first[1]), int(last[1]))

    def footprint(self, shape: tuple[int, int]) -> list[Cell]:
        """The cells within its bounds. Where it is thinner than a cell, those under its middle line."""
        rows, columns = (
            range(side.start, side.stop) or range(max(middle, 0), min(middle + 1, most))
            for side, middle, most in zip(self.box(shape), self.centre, shape)
        )
        return list(itertools.product(rows, columns))

    def cells(self, shape: tuple[int, int]) -> list[Cell]:
        """Those whose middle it covers: a ray from there crosses its outline an odd number of times."""
        rows, columns = self.box(shape)
        ys, xs = np.arange(rows.start, rows.stop)[:, None] + 0.5, np.arange(columns.start, columns.stop) + 0.5
        inside = np.zeros((len(ys), len(xs)), np.bool_)
        for (y0, x0), (y1, x1) in zip(self.outline, np.roll(self.outline, 1, axis=0)):
            if y0 != y1:
                inside ^= ((y0 > ys) != (y1 > ys)) & (xs < x0 + (ys - y0) * (x1 - x0) / (y1 - y0))
        return [(rows.start + row, columns.start + column) for row, column in cells_where(inside)]


def tags_by_property(properties: dict) -> dict[str, tuple[str, ...]]:
    """A property's tags are its values, or its name if it is true. One that is false or empty is not set."""
    found = {}
    for name, value in properties.items():
        texts = map(str, value if isinstance(value, list) else [value])
        tags = tuple(name if text.lower() == "true" else text for text in texts if text.lower() not in _UNSET)
        if tags:
            found[name] = tags
    return found


def _anchor(alignment: str) -> tuple[float, float]:
    """As shares of the width and the height."""
    alignment = "bottomleft" if alignment in ("", "unspecified") else alignment
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    return across, 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
