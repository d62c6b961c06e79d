"""What the names of a level's layers and objects say, and which of them the options name."""

import re
from collections.abc import Iterable, Sequence

from solvers.formats.symbols import Symbol, spelt
from solvers.formats.tiled.maps import Layer
from solvers.formats.tiled.objects import Shape
from solvers.formats.tiled.tilesets import Tile
from solvers.kinds.hints import Hints

COLLISIONS = {"collision", "collisions", "collide", "collides", "collidable", "collider", "colliders"}
WALLS = {"wall", "walls", "obstacle", "obstacles", "solid", "solids", "blocked", "blocking"}
SCENERY = {"ground", "floor", "floors", "background", "bg", "decor", "decoration", "decorations", "shadow", "shadows"}
ENDS = {"start": ({"start"}, {"entrance", "player"}, {"spawn"}), "goal": ({"exit", "goal"}, {"finish", "end"})}
_FILLERS = {"player", "hero", "spawn", "level", "map", "point", "position", "pos", "marker", "area", "zone"}
_FILLERS |= {"tile", "layer"}


def words_of(*names: str) -> set[str]:
    return {word.lower() for name in names for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def mentions(words: set[str], *names: str) -> bool:
    return bool(words_of(*names) & words) and not words_of(*names) & {"no", "non", "not", "enemy", "monster", "npc"}


def says_only(words: set[str], *names: str) -> bool:
    """PlayerStart is a start. An exit_key is no exit."""
    return any(mentions(words, name) and words_of(name) <= words | _FILLERS for name in names)


def is_among(given: Iterable[Symbol], *names: str) -> bool:
    """Whatever the letter case. A space stands for what has no name."""
    own = {name.casefold().strip() for name in names if name} or {""}
    return any(spelt(symbol).casefold() in own for symbol in given)


def is_a_wall(item: Shape, hints: Hints) -> bool:
    """By wall=, by its class, or by its property `collides`."""
    if is_among(filter(None, hints.wall), *item.names):
        return True
    is_spared = is_among(filter(None, (*hints.ignored, *hints.open)), *item.names)
    return (item.collides or says_only(COLLISIONS, item.kind)) and not is_spared


def is_settled(tile: Tile, hints: Hints) -> bool:
    """Whether its tileset says if it collides, or ignore= or wall= names its class."""
    if tile.collides is not None:
        return True
    return bool(tile.kind) and is_among((*hints.ignored, *hints.wall), tile.kind)


def layers_among(given: Sequence[Symbol], layers: Iterable[Layer]) -> list[Layer]:
    """A name that one of a layer's objects has too stands for that object alone."""

    def stands_for(name: Symbol, layer: Layer) -> bool:
        names_of_objects = (one for item in layer.objects for one in item.names)
        return is_among([name], *layer.names) and not is_among([name], *names_of_objects)

    return [layer for layer in layers if any(stands_for(name, layer) for name in given)]
