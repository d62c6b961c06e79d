"""The objects, tiles and layers of a Tiled map that a level's mechanics name."""

from typing import NamedTuple

import numpy as np

from solvers.formats.grid import check_size_of_a_level
from solvers.formats.refusals import needs_option
from solvers.formats.symbols import Symbol, listed, spelt
from solvers.formats.table import cells_where
from solvers.formats.tiled.maps import Layer, TiledMap
from solvers.formats.tiled.objects import Shape
from solvers.kinds.hints import Hints
from solvers.kinds.maze.reading.tiled.ends import open_centre
from solvers.kinds.maze.reading.tiled.names import is_among
from solvers.kinds.mechanics import Mechanics, Piece
from solvers.runtime.errors import InputError, quoted


class Named(NamedTuple):
    """By symbol."""

    objects: dict[Symbol, list[Shape]]
    tiles: dict[Symbol, list[tuple[Layer, int]]]  # each a number in a layer

    @classmethod
    def of(cls, level: TiledMap, ignored: list[Layer], hints: Hints) -> "Named":
        """A layer is never left out with its doors unless the user says so, as a broken level would then pass."""
        for layer in ignored:
            inside = cls.among(level, [layer], hints.mechanics)
            if lost := [one for one in inside.symbols if not is_among(hints.ignored, spelt(one))]:
                raise needs_option(
                    f"the layer {quoted(layer.name)} is ignored, but the rules name {listed(lost)} in it. Take that "
                    "layer's name out of the option, or see docs/levels.md#files."
                )
        return cls.among(level, [layer for layer in level.layers if layer not in ignored], hints.mechanics)

    @classmethod
    def among(cls, level: TiledMap, layers: list[Layer], mechanics: Mechanics) -> "Named":
        """A layer's name stands for all that is in it."""
        named = cls({}, {})
        for layer in layers if mechanics.symbols else ():
            numbers = layer.numbers
            for symbol in mechanics.symbols:
                is_whole = is_among([symbol], *layer.names)
                if objects := [item for item in layer.objects if is_whole or is_among([symbol], *item.names)]:
                    named.objects.setdefault(symbol, []).extend(objects)
                if tiles := [n for n in numbers if is_whole or n == symbol or is_among([symbol], level.tile(n).kind)]:
                    named.tiles.setdefault(symbol, []).extend((layer, number) for number in tiles)
        return named

    @property
    def symbols(self) -> list[Symbol]:
        """Those that the map holds."""
        return list(self.objects | self.tiles)

    @property
    def all_objects(self) -> list[Shape]:
        return [item for objects in self.objects.values() for item in objects]

    def tiles_in(self, layer: Layer) -> list[int]:
        return [number for tiles in self.tiles.values() for its_layer, number in tiles if its_layer is layer]

    def pieces(self, is_open: np.ndarray) -> dict[Symbol, list[Piece]]:
        if self.symbols:
            check_size_of_a_level(is_open.size)
        found = {symbol: [_piece(item, is_open) for item in objects] for symbol, objects in self.objects.items()}
        for symbol, tiles in self.tiles.items():
            covered = np.logical_or.reduce([layer.tiles == number for layer, number in tiles])
            found.setdefault(symbol, []).extend((cell,) for cell in cells_where(covered))
        return found


def _piece(item: Shape, is_open: np.ndarray) -> Piece:
    covered = item.footprint((is_open.shape[0], is_open.shape[1]))
    if not covered:
        raise InputError(f"{item.title} lies outside the map. Move it.")
    middle = open_centre(item, is_open)
    return tuple(sorted(covered, key=lambda cell: (not is_open[cell], cell != middle)))
