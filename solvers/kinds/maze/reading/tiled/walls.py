"""A Tiled map as a maze: which layers, tiles and objects are its walls."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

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
from solvers.kinds.maze.reading.legend import Legend, legend_of
from solvers.kinds.maze.reading.marks import Marks
from solvers.kinds.maze.reading.tiled.doubts import doubts_of, unpaired
from solvers.kinds.maze.reading.tiled.ends import End, find_end
from solvers.kinds.maze.reading.tiled.names import (
    COLLISIONS,
    WALLS,
    is_a_wall,
    is_among,
    is_settled,
    layers_among,
    mentions,
)
from solvers.kinds.maze.reading.tiled.pieces import Named
from solvers.kinds.mechanics import Pieces
from solvers.runtime.errors import InputError, Mend, quoted

_MOST_TILES = 10_000
_MOST_LAYERS = 10
_HOW_TO_MARK = "Add objects named start and exit, or name other objects or tiles with start=NAME and goal=NAME"


class _LayerRoles(NamedTuple):
    """A map's layers, by what each says about the walls."""

    by_number: list[Layer]  # the options sort their tiles into walls and ground
    whole: list[Layer]  # all that is in them is wall
    others: list[Layer]  # the rest of those that are read
    are_chosen: bool  # whether layer= named any

    @property
    def choices(self) -> tuple[str, ...]:
        choices = []
        if self.by_number:
            choices.append(f"The tiles are those of the layer {_names(self.by_number)}.")
        if self.whole:
            choices.append(f"The walls are all that is in the layer {_names(self.whole)}.")
        return tuple(choices)


def maze_of_map(level: TiledMap, hints: Hints, editor: str = "a Tiled map") -> MazeDraft:
    # First find all that is no wall: the ends, and the keys, doors and the like that the rules name.
    ignored = layers_among(hints.ignored, level.layers)
    start = find_end("start", level, ignored, hints)
    goal = find_end("goal", level, ignored, hints)
    named = Named.of(level, ignored, hints)
    ends = start.objects + goal.objects + named.all_objects
    marks = start.tiles + goal.tiles
    if marks:  # they are ground, in whichever layer they lie
        hints = replace(hints, costs=(*hints.costs, *((float(tile), 1.0) for tile in marks)))

    layers = _layers_to_read(level, ignored, named, hints)
    roles = _roles_of(level, layers, ends, marks, hints)
    costs, doubts = _costs_by_number(level, roles.by_number, hints)
    walls = _single_walls(level, layers + ignored, ends, hints)
    for layer in roles.whole:
        walls |= _covered(level, layer, ends, marks)
    if not roles.are_chosen:
        walls |= _under_wall_numbers(level, ignored, hints)
    _check_walls_were_found(level, roles, walls)
    costs = costs * ~walls

    first = None if hints.start_is_placed else start.one_cell(costs > 0)
    goals = goal.all_cells(costs > 0)
    pieces = named.pieces(costs > 0)
    if level.is_infinite:
        inside = _painted_part(level, roles.whole + roles.by_number, ends_of(first, goals), pieces)
        costs = costs * inside
    doubts += doubts_of(level, roles.others, ends, marks, named, costs > 0, hints)
    doubts += unpaired(level, named, hints)
    if level.is_infinite:  # cut only below and to the right, so that no cell changes its row or column
        rows, columns = box_of(inside)
        costs = costs[: rows.stop, : columns.stop]

    guesses = _guesses(start, goal)
    return MazeDraft(
        Terrain.of(costs),
        (f"Read as {editor}.",),
        first,
        goals,
        choices=roles.choices,
        doubts=(*guesses.values(), *doubts),
        guessed_ends=tuple(guesses),
        replaced_ends=("start",) if hints.start_is_placed and start.exists else (),
        how_to_mark=_HOW_TO_MARK,
        mechanics=hints.mechanics,
        pieces=pieces,
    )


def _layers_to_read(level: TiledMap, ignored: list[Layer], named: Named, hints: Hints) -> list[Layer]:
    """Those that neither ignore= nor open= names."""
    called_open = _words(hints.open)
    kept = [layer for layer in level.layers if layer not in ignored and not is_among(called_open, *layer.names)]
    return [_without(named, layer) for layer in kept]


def _roles_of(level: TiledMap, layers: list[Layer], ends: list[Shape], marks: list[int], hints: Hints) -> _LayerRoles:
    """The options decide. Without layer=, the layers' own names count too."""
    chosen = _chosen(level, layers, hints)
    by_number = _by_number(level, chosen or layers, hints, marks)
    called_walls = [layer for layer in layers if is_among(_words(hints.wall), *layer.names)]
    with_walls = chosen or _named_for_walls(level, layers, ends)
    whole = [layer for layer in dict.fromkeys(with_walls + called_walls) if layer not in by_number]
    others = [layer for layer in layers if layer not in whole + by_number]
    return _LayerRoles(by_number, whole, others, are_chosen=bool(chosen))


def _under_wall_numbers(level: TiledMap, layers: list[Layer], hints: Hints) -> np.ndarray:
    """The cells in which one of these layers has a tile that wall= names by its number."""
    walls = np.zeros(level.shape, np.bool_)
    for layer in layers:
        if layer.has_tiles:
            walls |= np.isin(layer.tiles, _numbers(hints.wall))
    return walls


def _check_walls_were_found(level: TiledMap, roles: _LayerRoles, walls: np.ndarray) -> None:
    if roles.by_number:
        return
    has_no_walls = not roles.whole and not walls.any()
    if has_no_walls or walls.all():
        raise needs_option(
            "no layer shows where the walls are. Call one Collision or Walls, name one with layer=, or name tiles "
            f"with wall= or open=. {_contents(level)}",
            None,
            *_other_walls(level),
        )


def _guesses(start: End, goal: End) -> dict[str, str]:
    """For each end that is in doubt, why."""
    doubts = {"start": start.doubt, "goal": goal.doubt}
    return {end: doubt for end, doubt in doubts.items() if doubt}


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
    """A cell costs the most that any of these layers asks, and is a wall if any says so. Give the doubts too."""
    costs = np.ones(level.shape, np.bool_)
    doubts: list[str] = []
    hints = replace(hints, cells=None)
    if not (hints.wall or hints.open):
        hints = replace(hints, wall=(math.inf,))  # a wall that no tile is, so that the legend guesses none
    for layer in map(_on_the_grid, layers):
        legend = legend_of(Table.of_numbers(layer.tiles), hints, Marks())
        legend.unexplained = _unexplained_tiles(level, legend, hints)
        is_uneven = legend.costs.max() > 1 or (legend.costs % 1).any()
        by_tile = legend.costs if is_uneven else legend.costs > 0
        own = by_tile[legend.table.ids]
        if layer is layers[0]:
            costs = own
        else:
            is_open_in_both = (costs > 0) & (own > 0)
            costs = np.maximum(costs, own) * is_open_in_both
        doubts += legend.doubts(hints)
    return costs, doubts


def _unexplained_tiles(level: TiledMap, legend: Legend, hints: Hints) -> list[Symbol]:
    """Those that became ground, although neither the options nor their tileset say that they are."""
    unexplained: list[Symbol] = []
    for number in filter(None, legend.table.numbers.tolist()):
        tile = level.tile(int(number))
        is_named = number in (*hints.named, *hints.ignored)
        is_suspect = number in legend.unexplained or (tile.may_block and not is_named)
        is_ground = legend.costs[legend.table.id_of(number)] != 0
        if is_suspect and is_ground and not is_settled(tile, hints):
            unexplained.append(number)
    return unexplained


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
    first = item.outline.min(axis=0)
    last = item.outline.max(axis=0)
    is_off_the_map = (last <= 0).any() or (first >= layer.shape).any()
    box = item.box(layer.shape)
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
        told = ", ".join(map(str, commonest[:12]))
        return f"{told}, …" if len(commonest) > 12 else told

    told = "; ".join(f"{quoted(layer.name)} has {contents_of(layer)}" for layer in level.layers[:_MOST_LAYERS])
    return f"Its layers, with their commonest tiles first: {told or 'none'}."


def _other_walls(level: TiledMap) -> Iterator[Mend]:
    used = sorted({number for layer in level.layers for number in layer.numbers})
    if solid := [float(number) for number in used[:_MOST_TILES] if level.tile(number).may_block]:
        yield Mend("the tiles that collide are the walls", f"wall={as_option(*solid)}")
    for layer in level.layers[:_MOST_LAYERS]:
        if layer.has_tiles:
            yield Mend(f"all of {quoted(layer.name)} is wall", f"layer={as_option(layer.name)}")
