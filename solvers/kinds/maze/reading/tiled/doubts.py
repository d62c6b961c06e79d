"""What a Tiled map holds that neither its names nor the options account for. Any of it may bar the way."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from solvers.formats.refusals import SAY_WHAT_IT_IS
from solvers.formats.symbols import Symbol, listed, spelt
from solvers.formats.tiled.maps import Layer, TiledMap
from solvers.formats.tiled.objects import Shape, tags_by_property
from solvers.formats.tiled.tilesets import Tile
from solvers.kinds.hints import Hints
from solvers.kinds.maze.reading.tiled.names import SCENERY, is_a_wall, is_among, is_settled, says_only
from solvers.kinds.maze.reading.tiled.pieces import Named

NAMELESS = "nameless"  # in ignore=, the objects with neither a name nor a class
Stranger = tuple[str, Symbol]  # its sort, and the name by which it can be ignored


def doubts_of(
    level: TiledMap,
    others: Sequence[Layer],
    explained: Sequence[Shape],
    marks: Sequence[int],
    named: Named,
    is_open: np.ndarray,
    hints: Hints,
) -> list[str]:
    """`others` are the layers that gave no walls, and that are not ignored. `marks` are the tiles of the ends."""
    with_pieces = {layer.name for tiles in named.tiles.values() for layer, _ in tiles}
    found: list[Stranger] = []
    for layer in others:
        found += [one for item in layer.objects if item not in explained for one in _strange_object(item, hints)]
        if layer.has_tiles:
            is_needed = layer.name in with_pieces or bool(marks and np.isin(layer.tiles, marks).any())
            found += _strange_tiles(level, layer, is_open, hints, is_needed)
    if not found or hints.ignores_all:
        return []
    by_sort: dict[str, dict[Symbol, None]] = {}
    for sort, name in found:
        by_sort.setdefault(sort, {})[name] = None
    told = "; ".join(f"{sort} {listed(list(names))}" for sort, names in by_sort.items())
    absent = [symbol for symbol in hints.mechanics.named if symbol not in named.symbols]
    misspelt = f" The rules name {listed(absent)}, which this map lacks: check the spelling." if absent else ""
    return [f"Nothing accounts for {told}.{misspelt} {SAY_WHAT_IT_IS}"]


def unpaired(level: TiledMap, named: Named, hints: Hints) -> Iterator[str]:
    """A lock's keys and doors must be alike, as a property such as a colour may say which fits which."""
    for key, door, _ in hints.mechanics.locks:
        told = [spelt(symbol).partition(".")[2].casefold() for symbol in (key, door)]
        if all(told) or door not in named.symbols:
            continue
        things = [item.properties for symbol in (key, door) for item in named.objects.get(symbol, ())]
        for _, number in (*named.tiles.get(key, ()), *named.tiles.get(door, ())):
            things.append(tags_by_property(level.tile(number).properties))
        differing = []
        for name in dict.fromkeys(itertools.chain(*things)):
            values = {thing.get(name, ()) for thing in things}
            is_told = any(tag.casefold() in told for tag in itertools.chain(*values))
            if len(values) > 1 and not is_told and not is_among(hints.ignored, name):
                differing.append(name)
        if differing:
            yield (
                f"The keys and doors of {spelt(key)}:{spelt(door)} differ by the property {listed(differing)}, but any "
                "key was taken to fit any door. docs/levels.md#files shows how to pair them."
            )


def _strange_object(item: Shape, hints: Hints) -> Iterator[Stranger]:
    """Where a rule names Door.red, ignore=Door is only for a plain door, so that a new Door.blue is noticed."""
    if is_a_wall(item, hints):
        return
    ruled_by_tag = [spelt(symbol).rpartition(".")[0] for symbol in hints.mechanics.named if "." in spelt(symbol)]
    if not (item.name or item.kind):
        if not is_among(hints.ignored, NAMELESS, *item.names):
            yield ("the tile", float(item.tile_number)) if item.tile_number else ("the objects that are", NAMELESS)
    elif item.tags and is_among(ruled_by_tag, item.name, item.kind):
        for names in map(item.names_with, item.tags):
            if not is_among(hints.ignored, *names):
                yield "the object", names[0]
    elif not is_among(hints.ignored, *item.names):
        yield "the object", item.kind or item.name


def _strange_tiles(
    level: TiledMap, layer: Layer, is_open: np.ndarray, hints: Hints, is_needed: bool
) -> Iterator[Stranger]:
    """A layer that is needed for an end or a rule cannot be ignored as a whole."""
    tiles = _unsettled_tiles(level, layer.tiles[is_open], hints)
    if not tiles:
        return
    may_block = layer.says_it_blocks or not says_only(SCENERY, layer.name)
    absent_file = ""
    if len(tiles) > 1:
        absent_file = next((tile.absent for tile in tiles.values() if tile.absent), "")

    if is_needed and (may_block or absent_file):
        yield from (("the tile", float(number)) for number in tiles)
    elif may_block:
        yield "the layer", layer.name
    elif absent_file:
        yield f"the tiles from the absent file {absent_file}, in the layer", layer.name
    else:
        yield from _strangers_in_scenery(tiles, hints)


def _unsettled_tiles(level: TiledMap, numbers: np.ndarray, hints: Hints) -> dict[int, Tile]:
    """Of the tiles with these numbers, those of which neither the options nor a tileset say whether they block."""
    named = (*hints.ignored, *hints.open, *dict(hints.costs))
    tiles = {number: level.tile(number) for number in np.unique(numbers).tolist() if number and number not in named}
    return {number: tile for number, tile in tiles.items() if not is_settled(tile, hints)}


def _strangers_in_scenery(tiles: dict[int, Tile], hints: Hints) -> Iterator[Stranger]:
    """In a layer such as Ground, a tile is doubted only if something about that tile says that it may block."""
    for number, tile in tiles.items():
        if tile.may_block or number in hints.wall:
            yield "the colliding tile", float(number)
        elif tile.kind and not says_only(SCENERY, tile.kind):
            yield "the tiles of the class", tile.kind
