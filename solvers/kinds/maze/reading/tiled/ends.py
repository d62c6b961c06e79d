"""Which objects or tiles of a Tiled map are its start and its goals."""

import itertools
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solvers.formats.grid import Cell
from solvers.formats.refusals import needs_option
from solvers.formats.symbols import Symbol, shown
from solvers.formats.table import cells_where
from solvers.formats.tiled.maps import Layer, TiledMap
from solvers.formats.tiled.objects import Shape
from solvers.kinds.hints import Hints
from solvers.kinds.maze.reading.tiled.names import ENDS, is_among, mentions, says_only
from solvers.runtime.errors import InputError, quoted


class End(NamedTuple):
    objects: list[Shape]
    tiles: list[int]  # that mark it
    cells: list[Cell]  # where those lie
    doubt: str = ""

    @property
    def exists(self) -> bool:
        return bool(self.objects or self.tiles)

    def one_cell(self, is_open: np.ndarray) -> Cell | None:
        """For the start. A crooked outline may not cover its own centre."""
        if (count := len(self.objects) + len(self.cells)) > 1:
            raise needs_option(f"{count} objects or tiles are named as the start. Keep one, or add start=ROW,COLUMN.")
        for item in self.objects:
            covered = [] if item.is_upright_rectangle else item.cells((is_open.shape[0], is_open.shape[1]))
            return covered[0] if covered and item.centre not in covered else open_centre(item, is_open)
        return next(iter(self.cells), None)

    def all_cells(self, is_open: np.ndarray) -> tuple[Cell, ...]:
        """For the goals."""
        cells = set(self.cells)
        for item in self.objects:
            if item.is_a_line:
                raise InputError(f"{item.title} is a line, which covers no cell. Draw a goal as a point or an area.")
            covered = item.cells((is_open.shape[0], is_open.shape[1]))
            cells.update([cell for cell in covered if is_open[cell]] or covered or [open_centre(item, is_open)])
        return tuple(sorted(cells))


def open_centre(item: Shape, is_open: np.ndarray) -> Cell:
    """A centre on the very edge of a wall belongs to the open cell beside it."""
    middle = (item.outline.min(axis=0) + item.outline.max(axis=0)) / 2
    rows, columns = ({math.floor(at), math.ceil(at) - 1} & set(range(most)) for at, most in zip(middle, is_open.shape))
    return max((cell for cell in itertools.product(rows, columns) if is_open[cell]), default=item.centre)


def find_end(end: str, level: TiledMap, ignored: list[Layer], hints: Hints) -> End:
    """Outside the ignored layers, as an old exit among the sketches would let a broken level pass."""
    given, is_placed = (hints.start, hints.start_is_placed) if end == "start" else (hints.goal, hints.goal_is_placed)
    kept = [layer for layer in level.layers if layer not in ignored]
    found = _end_in(replace(level, layers=kept), end, given, is_placed, hints)
    if found.exists or is_placed:
        return found
    for layer in ignored:
        if _end_in(replace(level, layers=[layer]), end, given, is_placed, hints).exists:
            raise needs_option(
                f"the only {end} lies in the layer {quoted(layer.name)}, which is ignored. Take that layer's name out "
                "of the option."
            )
    if given is not None:
        raise InputError(f"{end}= names {shown(given)}, but the map has no such object or tile. Put one in it.")
    return found


def _end_in(level: TiledMap, end: str, given: Symbol | None, is_placed: bool, hints: Hints) -> End:
    """What the option names; else the objects whose name or class says so; else those where it only hints at it."""
    objects = [item for layer in level.layers for item in layer.objects]
    if given is not None:
        return _given(given, level, [item for item in objects if is_among([given], *item.names)])
    objects = [item for item in objects if not is_among((*hints.ignored, *hints.mechanics.named), *item.names)]
    for tier in ENDS[end]:
        hinted = [item for item in objects if mentions(tier, item.name, item.kind)]
        if found := [item for item in hinted if says_only(tier, item.kind or item.name)]:
            return End(found, [], [])
        if hinted and not is_placed:
            doubt = f"The {end} was taken to be {hinted[0].title}. Name an object {end}, or add {end}=NAME."
            return End(hinted, [], [], doubt)
    return End([], [], [])


def _given(given: Symbol, level: TiledMap, objects: list[Shape]) -> End:
    """An object's name or class; else a tile's number or class."""
    if objects and isinstance(given, str):
        return End(objects, [], [])
    layers = [layer.tiles for layer in level.layers if layer.has_tiles]
    used = {number for tiles in layers for number in np.unique(tiles).tolist() if number}
    marks = [number for number in used if number == given or is_among([given], level.tile(number).kind)]
    return End(objects, marks, cells_where(np.logical_or.reduce(np.isin(layers, marks))) if marks else [])
