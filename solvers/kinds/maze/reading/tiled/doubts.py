"""What a Tiled map holds that neither its names nor the options account for. Any of it may bar the way."""

from collections.abc import Iterator, Sequence

import numpy as np

from solvers.formats.hints import Hints
from solvers.formats.symbols import Symbol, as_option, listed
from solvers.formats.tiled.maps import Layer, TiledMap
from solvers.formats.tiled.objects import Shape
from solvers.kinds.maze.reading.tiled.names import SCENERY, is_among, says_only

NAMELESS = "nameless"  # in ignore=, the objects with neither a name nor a class


def doubts_of(
    level: TiledMap, others: Sequence[Layer], ends: Sequence[Shape], is_open: np.ndarray, hints: Hints, needed: set[str]
) -> list[str]:
    """`others` are the layers that gave no walls, and that are not ignored. The rules need those named in `needed`."""
    found = [one for layer in others for one in _unexplained(level, layer, ends, is_open, hints, layer.name in needed)]
    if not found or hints.ignores_all:
        return []
    by_sort: dict[str, dict[Symbol, None]] = {}
    for sort, name in found:
        by_sort.setdefault(sort, {})[name] = None
    told = "; ".join(f"{sort} {listed(list(names))}" for sort, names in by_sort.items())
    ignored = as_option(*hints.ignored, *(name for _, name in found))
    return [
        f"Nothing accounts for {told}. If none of that matters, add ignore={ignored}. "
        "Name a layer that blocks the way in layer=, and such a tile or object in wall=."
    ]


def _unexplained(
    level: TiledMap, layer: Layer, ends: Sequence[Shape], is_open: np.ndarray, hints: Hints, is_needed: bool
) -> Iterator[tuple[str, Symbol]]:
    """Each as its sort, and the name by which it can be ignored."""
    for item in layer.objects:
        if item in ends:
            continue
        names = item.names if item.name or item.kind else (NAMELESS,)
        if not is_among((*hints.ignored, *hints.wall), *names):
            yield ("the objects that are", NAMELESS) if names == (NAMELESS,) else ("the object", item.kind or item.name)
    numbers = np.unique(layer.tiles[is_open]).tolist() if layer.has_tiles else []
    tiles = {
        number: level.tile(number)
        for number in numbers
        if number and number not in (*hints.ignored, *hints.open, *dict(hints.costs))
    }
    tiles = {
        number: tile
        for number, tile in tiles.items()
        if not (tile.kind and is_among((*hints.ignored, *hints.wall), tile.kind))
    }
    may_block = tiles and (layer.says_it_blocks or not says_only(SCENERY, layer.name))
    absent = next((tile.absent for tile in tiles.values() if tile.absent), "") if len(tiles) > 1 else ""
    if is_needed and (may_block or absent):
        yield from (("the tile", float(number)) for number in tiles)
    elif may_block:
        yield "the layer", layer.name
    elif absent:
        yield f"the tiles from the absent file {absent}, in the layer", layer.name
    else:
        for number, tile in tiles.items():
            if tile.collides or number in hints.wall:
                yield "the colliding tile", float(number)
            elif tile.kind and not says_only(SCENERY, tile.kind):
                yield "the tiles of the class", tile.kind
