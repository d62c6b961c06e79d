"""A Tiled map as a maze: which layers, tiles and objects are its walls."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from solvers.formats.grid import Cell
from solvers.formats.outline import box_of
from solvers.formats.refusals import SAY_WHAT_IT_IS, needs_option
from solvers.formats.symbols import Symbol, as_option, listed, shown, symbols_in
from solvers.formats.table import Table
from solvers.formats.tiled.maps import Layer, TiledMap
from solvers.formats.tiled.objects import Shape
from solvers.kinds.hints import Hints
from solvers.kinds.maze.cells import ends_of
from solvers.kinds.maze.model import Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.legend import legend_of
from solvers.kinds.maze.reading.marks import Marks
from solvers.kinds.maze.reading.tiled.doubts import doubts_of, unpaired
from solvers.kinds.maze.reading.tiled.ends import find_end
from solvers.kinds.maze.reading.tiled.names import COLLISIONS, WALLS, is_a_wall, is_among, layers_among, mentions
from solvers.kinds.maze.reading.tiled.pieces import Named
from solvers.kinds.mechanics import Pieces
from solvers.runtime.errors import InputError, Mend, quoted

_MOST_TILES, _MOST_LAYERS = 10_000, 10
_HOW_TO_MARK = "Add objects named start and exit, or name other objects or tiles with start=NAME and goal=NAME"


def maze_of_map(level: TiledMap, hints: Hints, editor: str = "a Tiled map") -> MazeDraft:
    ignored = layers_among(hints.ignored, level.layers)
    start, goal = (find_end(end, level, ignored, hints) for end in ("start", "goal"))
    named = Named.of(level, ignored, hints)
    layers = [one for one in level.layers if one not in ignored and not is_among(_words(hints.open), *one.names)]
    ends, layers = start.objects + goal.objects + named.all_objects, [_without(named, layer) for layer in layers]
    if marks := start.tiles + goal.tiles:  # they are ground, in whichever layer they lie
        hints = replace(hints, costs=(*hints.costs, *((float(tile), 1.0) for tile in marks)))
    chosen = _chosen(level, layers, hints)
    by_number = _by_number(level, chosen or layers, hints, marks)
    called_walls = [layer for layer in layers if is_among(_words(hints.wall), *layer.names)]
    whole = [
        one
        for one in dict.fromkeys([*(chosen or _named_for_walls(level, layers, ends)), *called_walls])
        if one not in by_number
    ]

    costs, doubts = _costs_by_number(level, by_number, hints)
    walls = _single_walls(level, layers + ignored, ends, hints)
    for layer in whole:
        walls |= _covered(level, layer, ends, marks)
    for layer in (layer for layer in ignored if layer.has_tiles and not chosen):
        walls |= np.isin(layer.tiles, _numbers(hints.wall))
    if not by_number and (walls.all() or not (whole or walls.any())):
        raise needs_option(
            "no layer shows where the walls are. Call one Collision or Walls, name one with layer=, or name tiles "
            f"with wall= or open=. {_contents(level)}",
            None,
            *_other_walls(level),
        )
    costs = costs * ~walls
    first = None if hints.start_is_placed else start.one_cell(costs > 0)
    goals = goal.all_cells(costs > 0)
    pieces = named.pieces(costs > 0)
    if level.is_infinite:
        inside = _painted_part(level, whole + by_number, ends_of(first, goals), pieces)
        costs = costs * inside
    others = [one for one in layers if one not in whole + by_number]
    doubts += doubts_of(level, others, ends, marks, named, costs > 0, hints)
    doubts += unpaired(level, named, hints)
    if level.is_infinite:
        costs = costs[tuple(slice(side.stop) for side in box_of(inside))]
    told = (("The tiles are those of the layer", by_number), ("The walls are all that is in the layer", whole))
    return MazeDraft(
        Terrain.of(costs),
        (f"Read as {editor}.",),
        first,
        goals,
        choices=tuple(f"{words} {_names(some)}." for words, some in told if some),
        doubts=(*filter(None, [start.doubt, goal.doubt]), *doubts),
        guessed_ends=tuple(end for end, found in (("start", start), ("goal", goal)) if found.doubt),
        replaced_ends=("start",) if hints.start_is_placed and start.exists else (),
        how_to_mark=_HOW_TO_MARK,
        mechanics=hints.mechanics,
        pieces=pieces,
    )


def _words(symbols: Sequence[Symbol]) -> list[str]:
    return [symbol for symbol in symbols if isinstance(symbol, str) and symbol]


def _numbers(symbols: Sequence[Symbol]) -> list[float]:
    """Of tiles, so 0 is none."""
    return [symbol for symbol in symbols if isinstance(symbol, float) and symbol]


def _without(named: Named, layer: Layer) -> Layer:
    """The tiles that have a mechanic are neither walls nor strangers."""
    if not (numbers := named.tiles_in(layer)):
        return layer
    rest = replace(layer)
    vars(rest)["tiles"] = np.where(np.isin(layer.tiles, numbers), 0, layer.tiles)
    return rest


def _names(layers: Sequence[Layer]) -> str:
    return listed(list(dict.fromkeys(layer.name for layer in layers)))


def _chosen(level: TiledMap, layers: list[Layer], hints: Hints) -> list[Layer]:
    """Those that layer= names, by their own name or their group's."""
    if hints.layer is None:
        return []
    is_one_name = any(is_among([hints.layer], *layer.names) for layer in layers)
    wanted = (hints.layer,) if is_one_name else symbols_in(hints.layer)
    for name in wanted:
        if not any(is_among([name], *layer.names) for layer in layers):
            raise needs_option(f"the map has no layer {shown(name)}. {_contents(level)}")
    return [layer for layer in layers if is_among(wanted, *layer.names)]


def _named_for_walls(level: TiledMap, layers: list[Layer], ends: list[Shape]) -> list[Layer]:
    """Beside a layer of collisions, a layer of walls may only draw them."""
    collisions = [layer for layer in layers if layer.collides or mentions(COLLISIONS, *layer.names)]
    walls = [layer for layer in layers if mentions(WALLS, *layer.names) and layer not in collisions]
    if not collisions:
        return walls
    covered = np.logical_or.reduce([_covered(level, layer, ends) for layer in collisions])
    if differing := [layer for layer in walls if (_covered(level, layer, ends) & ~covered).any()]:
        raise needs_option(
            f"the layers {_names(collisions + differing)} disagree on where the walls are. {SAY_WHAT_IT_IS}",
            None,
            Mend("all of them block the way", f"layer={as_option(*(layer.name for layer in collisions + walls))}"),
        )
    return collisions + walls


def _by_number(level: TiledMap, layers: list[Layer], hints: Hints, marks: list[int]) -> list[Layer]:
    """The layers whose tiles the options sort into walls and ground, one by one."""
    numbers = [number for number in hints.named if isinstance(number, float) and number not in marks]
    with_tiles = [layer for layer in layers if layer.has_tiles]
    holding = [layer for layer in with_tiles if numbers and np.isin(layer.tiles, numbers).any()]
    if len(holding) > 1 and hints.open:
        raise needs_option(f"several layers hold the tiles that you named. Choose one with layer=. {_contents(level)}")
    if not holding and numbers and hints.wall and len(with_tiles) == 1:
        return [layer for layer in with_tiles if not mentions(COLLISIONS | WALLS, *layer.names)]
    return holding


def _costs_by_number(level: TiledMap, layers: list[Layer], hints: Hints) -> tuple[np.ndarray, list[str]]:
    """A cell costs the most that any of these layers asks. Give the doubts too."""
    costs, doubts = np.ones(level.shape, np.bool_), []
    hints = replace(hints, cells=None, wall=hints.wall if hints.wall or hints.open else (math.inf,))
    for layer in map(_on_the_grid, layers):
        legend = legend_of(Table.of_numbers(layer.tiles), hints, Marks())
        tiles = {number: level.tile(int(number)) for number in legend.table.numbers.tolist() if number}
        legend.unexplained = [
            number
            for number, tile in tiles.items()
            if number in legend.unexplained or (tile.may_block and number not in (*hints.named, *hints.ignored))
            if tile.collides is None
            and legend.costs[legend.table.id_of(number)]
            and not (tile.kind and is_among((*hints.ignored, *hints.wall), tile.kind))
        ]
        own = (legend.costs if legend.costs.max() > 1 or (legend.costs % 1).any() else legend.costs > 0)[
            legend.table.ids
        ]
        costs = own if layer is layers[0] else np.maximum(costs, own) * (costs > 0) * (own > 0)
        doubts += legend.doubts(hints)
    return costs, doubts


def _single_walls(level: TiledMap, layers: list[Layer], ends: list[Shape], hints: Hints) -> np.ndarray:
    """Under the objects and the tiles that are walls in whichever layer they lie."""

    def is_a_wall_tile(number: int) -> bool:
        tile = level.tile(number)
        if is_among(_words(hints.wall), tile.kind):
            return True
        is_spared = is_among(filter(None, (*hints.ignored, *hints.open, *dict(hints.costs))), str(number), tile.kind)
        return bool(tile.collides) and not is_spared

    walls = np.zeros(level.shape, np.bool_)
    for layer in layers:
        for item in layer.objects:
            if item not in ends and is_a_wall(item, hints):
                _cover(walls, item, layer)
        if numbers := list(filter(is_a_wall_tile, layer.numbers)):
            walls |= np.isin(_on_the_grid(layer).tiles, numbers)
    return walls


def _on_the_grid(layer: Layer) -> Layer:
    if any(abs(shift - round(shift)) > 1e-6 for shift in layer.shift):
        raise InputError(f"the layer {quoted(layer.name)} is moved by part of a tile. Make its offset whole tiles.")
    return layer


def _covered(level: TiledMap, layer: Layer, ends: list[Shape], marks: Sequence[int] = ()) -> np.ndarray:
    covered = np.zeros(layer.shape, np.bool_)
    if layer.has_tiles:
        passable = [number for number in layer.numbers if level.tile(number).collides is False]
        covered = ~np.isin(_on_the_grid(layer).tiles, [0, *marks, *passable])
    for item in (item for item in layer.objects if item not in ends):
        _cover(covered, item, layer)
    return covered


def _cover(walls: np.ndarray, item: Shape, layer: Layer) -> None:
    """A slanted or thin wall could slip between the middles of cells, and seal nothing."""
    first, last = item.outline.min(axis=0), item.outline.max(axis=0)
    box, is_off_the_map = item.box(layer.shape), (last <= 0).any() or (first >= layer.shape).any()
    if not is_off_the_map and not (item.is_upright_rectangle and walls[box].size):
        raise InputError(
            f"{item.title} of the layer {quoted(layer.name)} is no upright rectangle over the middle of a cell. Draw "
            "the walls as tiles or such rectangles."
        )
    walls[box] = True


def _painted_part(level: TiledMap, walls: list[Layer], ends: Sequence[Cell], pieces: Pieces) -> np.ndarray:
    """An infinite map is stored in chunks, whose padding is no part of it."""
    painted = np.logical_or.reduce([layer.tiles > 0 for layer in level.layers if layer.has_tiles])
    for cell in (cell for some in pieces.values() for piece in some for cell in piece):
        painted[cell] = True
    ends = [end for end in ends if 0 <= end[0] < level.shape[0] and 0 <= end[1] < level.shape[1]]
    has_ground = any(layer.has_tiles and layer.tiles.any() for layer in level.layers if layer not in walls)
    if has_ground and all(painted[end] for end in ends):
        return painted
    for end in ends:  # bare cells are the ground, as far as anything is placed
        painted[end] = True
    painted[box_of(painted) if painted.any() else ...] = True
    return painted


def _contents(level: TiledMap) -> str:
    def contents_of(layer: Layer) -> str:
        if not layer.has_tiles:
            return f"{len(layer.objects):,} objects"
        numbers, counts = np.unique(layer.tiles, return_counts=True)
        commonest = numbers[np.argsort(-counts, kind="stable")].tolist()
        return ", ".join([*map(str, commonest[:12]), *(["…"] if commonest[12:] else [])])

    told = "; ".join(f"{quoted(layer.name)} has {contents_of(layer)}" for layer in level.layers[:_MOST_LAYERS])
    return f"Its layers, with their commonest tiles first: {told or 'none'}."


def _other_walls(level: TiledMap) -> Iterator[Mend]:
    used = sorted({number for layer in level.layers for number in layer.numbers})
    if solid := [float(number) for number in used[:_MOST_TILES] if level.tile(number).may_block]:
        yield Mend("the tiles that collide are the walls", f"wall={as_option(*solid)}")
    for layer in level.layers[:_MOST_LAYERS]:
        if layer.has_tiles:
            yield Mend(f"all of {quoted(layer.name)} is wall", f"layer={as_option(layer.name)}")
