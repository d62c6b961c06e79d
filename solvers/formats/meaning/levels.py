"""A Tiled map as a maze: which layer holds the walls, and which objects are the ends."""

import math
import re
from dataclasses import replace

import numpy as np

from solvers.formats.containers.tiled import Shape, TiledMap
from solvers.formats.entries import MazeDraft
from solvers.formats.hints import Hints
from solvers.formats.meaning.mazes import maze_of
from solvers.formats.refusals import needs_option
from solvers.formats.table import Table
from solvers.maze.model import Cell, Terrain
from solvers.search.errors import InputError, quoted

_COLLISIONS = {"collision", "collisions", "collide", "collider", "colliders"}
_WALLS = {"wall", "walls", "obstacle", "obstacles", "solid", "solids", "blocked", "blocking"}
_STARTS = ({"start"}, {"entrance", "player"}, {"spawn"})  # the first that any object has
_GOALS = ({"exit", "goal"}, {"finish", "end"})
_NOTE = "Read as a Tiled map."
_HOW_TO_MARK = "Add objects named start and exit"


def maze_of_map(level: TiledMap, hints: Hints) -> MazeDraft:
    names = list(dict.fromkeys([*level.layers, *(item.layer for item in level.objects)]))
    if hints.layer is not None:
        names = [name for name in names if name.lower() == hints.layer.lower()]
        if not names:
            raise needs_option(f"the map has no layer {quoted(hints.layer)}. {_contents(level)}")
    named = [symbol for symbol in hints.named if not isinstance(symbol, str)]
    holding = [name for name in names if named and name in level.layers and np.isin(level.tiles(name), named).any()]
    if len(holding) > 1:
        raise needs_option(f"several layers hold the tiles that you named. Choose one with layer=. {_contents(level)}")
    if holding or (hints.wall and len(names) == 1 and names[0] in level.layers and not _walls_by_name(names)):
        name = (holding or names)[0]
        hints = hints if hints.wall or hints.open else replace(hints, wall=(math.inf,))
        draft = maze_of(Table.of_numbers(level.tiles(name)), replace(hints, cells=None), _NOTE, has_paper=False)
        draft = replace(draft, choices=(f"The tiles are those of the layer {quoted(name)}.",))
    else:
        names = names if hints.layer else _walls_by_name(names)
        walls = np.logical_or.reduce([_covered(level, name) for name in names]) if names else None
        if walls is None or walls.all():
            raise needs_option(
                "no layer shows where the walls are. Call one Collision or Walls, name one with layer=, or name tiles "
                f"with wall= or open=. {_contents(level)}"
            )
        choice = f"The walls are all that is in the layer {' and '.join(map(quoted, names))}."
        draft = MazeDraft(Terrain.of(~walls), (_NOTE,), choices=(choice,))
    starts, goals = (_objects_named(level, tiers) for tiers in (_STARTS, _GOALS))
    if len(starts) > 1 and not hints.start_is_placed:
        raise needs_option(f"{len(starts)} objects are named as the start. Keep one, or add start=ROW,COLUMN.")
    cells = [cell for item in goals for cell in _cells_under(item, level.shape) or [_centre(item)]]
    return replace(
        draft,
        start=draft.start if hints.start is not None else next(map(_centre, starts), None),
        goals=draft.goals if hints.goal is not None else tuple(sorted(set(cells))),
        how_to_mark=_HOW_TO_MARK,
    )


def _words(*names: str) -> set[str]:
    return {word.lower() for name in names for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def _walls_by_name(names: list[str]) -> list[str]:
    """A collision layer says more than a layer that only draws walls."""
    meant = [name for name in names if not _words(name) & {"no", "non", "not"}]
    return [name for name in meant if _words(name) & _COLLISIONS] or [name for name in meant if _words(name) & _WALLS]


def _objects_named(level: TiledMap, tiers: tuple[set[str], ...]) -> list[Shape]:
    candidates = [item for item in level.objects if not _words(*item.names) & {"enemy", "monster", "npc"}]
    return next(filter(None, ([item for item in candidates if _words(*item.names) & tier] for tier in tiers)), [])


def _covered(level: TiledMap, name: str) -> np.ndarray:
    covered = level.tiles(name) > 0 if name in level.layers else np.zeros(level.shape, np.bool_)
    ends = [item for tiers in (_STARTS, _GOALS) for item in _objects_named(level, tiers)]
    for item in (item for item in level.objects if item.layer == name and item not in ends):
        box = _box(item, level.shape)
        if not item.is_rectangle or not covered[box].size:
            raise InputError(
                f"the layer {quoted(name)} has an object that is no upright rectangle over the middle of a cell. Draw "
                "the walls as tiles or such rectangles."
            )
        covered[box] = True
    return covered


def _box(item: Shape, shape: tuple[int, int]) -> tuple[slice, slice]:
    """The cells whose middle it covers."""
    rows, columns = (
        slice(*(min(max(math.ceil(edge - 0.5), 0), most) for edge in (first, first + length)))
        for first, length, most in ((item.top, item.height, shape[0]), (item.left, item.width, shape[1]))
    )
    return rows, columns


def _cells_under(item: Shape, shape: tuple[int, int]) -> list[Cell]:
    rows, columns = _box(item, shape)
    return [(row, column) for row in range(rows.start, rows.stop) for column in range(columns.start, columns.stop)]


def _centre(item: Shape) -> Cell:
    return math.floor(item.top + item.height / 2), math.floor(item.left + item.width / 2)


def _contents(level: TiledMap) -> str:
    def tiles_of(name: str) -> str:
        numbers, counts = np.unique(level.tiles(name), return_counts=True)
        commonest = numbers[np.argsort(-counts, kind="stable")].tolist()
        return ", ".join(map(str, commonest[:12])) + ", …" * (len(commonest) > 12)

    listed = "; ".join(f"{quoted(name)} has {tiles_of(name)}" for name in list(level.layers)[:10])
    return f"Its layers, with their commonest tiles first: {listed or 'none'}."
