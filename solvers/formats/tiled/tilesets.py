"""What a Tiled map takes from other files: its tiles' classes and collisions, and its objects' templates."""

import functools
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from solvers.formats.text import text_of
from solvers.formats.tiled.files import parsed
from solvers.runtime.errors import InputError, quoted

TILE_BITS = 0x0FFFFFFF  # the top four say how a tile is flipped
_BLOCKS = re.compile("colli|solid|wall|lock|door|obstacle|impassable|unwalkable", re.IGNORECASE)
_LETS_THROUGH = re.compile("walk|passable|traversable", re.IGNORECASE)
_CLASSES = ("type", "class", "kind", "name")
_NO = ("false", "0", "no")
_SHAPES = ("point", "ellipse", "capsule", "polygon", "polyline", "text")


class Opener(Protocol):
    def __call__(self, path: str, /, *, only_note: bool = False) -> bytes | None:
        """A file beside the one being read, or None if there is none. One that is only noted is no level of its own."""


class Tile(NamedTuple):
    kind: str  # its class
    collides: bool | None  # what its property of that name says
    may_block: bool  # it has a collision shape, or some other property that sounds like it
    properties: dict  # all but those that give the three above
    width: float  # in pixels, as are the next two
    height: float
    offset: tuple[float, float]  # x and y
    alignment: str  # the point of it that lies at an object's place
    absent: str  # its tileset's file, if that is not there


def properties_of(thing: dict) -> dict:
    properties = thing.get("properties") or {}
    if isinstance(properties, list):  # before Tiled 1.2, JSON had them by name
        return {one.get("name", ""): one.get("value", "") for one in properties}
    return properties


def _class_of(tile: dict) -> str:
    """Older maps give it as a property."""
    places = (tile, {name.lower(): value for name, value in properties_of(tile).items()})
    return str(next(filter(None, (place.get(key) for place in places for key in _CLASSES)), ""))


def collides(thing: dict) -> bool | None:
    """What the property `collides` of a tile, an object or a layer says, if it has that."""
    said = [str(value).lower() for name, value in properties_of(thing).items() if name.lower() == "collides"]
    return said[0] not in _NO if said else None


def says_it_blocks(thing: dict) -> bool:
    """Whether a tile or a layer has a property such as solid=true or walkable=false."""
    for name, value in properties_of(thing).items():
        is_false = str(value).lower() in _NO
        if (not is_false and _BLOCKS.search(name)) or (
            is_false and _LETS_THROUGH.search(name) and not _BLOCKS.search(name)
        ):
            return True
    return False


class Tilesets:
    def __init__(self, root: dict, opener: Opener) -> None:
        self._own, self._opener = root.get("tilesets", ()), opener
        self._file = functools.cache(self._parsed)
        self._tiles: dict[int, dict[int, dict]] = {}  # by the identity of their tileset, and then by id

    def _parsed(self, path: str) -> dict | None:
        data = self._opener(path)
        try:
            return None if data is None else parsed(text_of(data))
        except (InputError, ValueError, TypeError, AttributeError, SyntaxError):
            raise InputError(f"the map needs {quoted(path)}, which is damaged or cut off. Save it again.") from None

    def pictures(self) -> Iterator[str]:
        """The paths of those that its tiles are cut from."""
        for named in self._own:
            source = named.get("source", "")
            tileset = self._file(source) if source else named
            for part in (tileset, *self._tiles_of(tileset).values()) if tileset else ():
                if part.get("image"):
                    yield posixpath.join(posixpath.dirname(source), part["image"])

    def tile(self, number: int) -> Tile:
        return self._tile(number, self._own, "")

    def _tile(self, number: int, tilesets: list[dict], folder: str) -> Tile:
        earlier = [one for one in tilesets if int(one["firstgid"]) <= number & TILE_BITS]
        named: dict = max(earlier, key=lambda one: int(one["firstgid"]), default={"firstgid": 1})
        source = posixpath.join(folder, named["source"]) if "source" in named else ""
        tileset = self._file(source) if source else named
        if tileset is None:
            return Tile("", None, False, {}, 0, 0, (0, 0), "", source)
        tile = self._tiles_of(tileset).get((number & TILE_BITS) - int(named["firstgid"]), {}) if earlier else {}
        offset = tileset.get("tileoffset", {})
        return Tile(
            _class_of(tile),
            collides(tile),
            bool(tile.get("objectgroup", {}).get("objects")) or says_it_blocks(tile),
            {name: value for name, value in properties_of(tile).items() if name.lower() not in (*_CLASSES, "collides")},
            float(tile.get("imagewidth") or tileset.get("tilewidth", 0)),
            float(tile.get("imageheight") or tileset.get("tileheight", 0)),
            (float(offset.get("x", 0)), float(offset.get("y", 0))),
            tileset.get("objectalignment", ""),
            "",
        )

    def _tiles_of(self, tileset: dict) -> dict[int, dict]:
        if id(tileset) not in self._tiles:
            tiles = tileset.get("tiles", ())
            by_id = dict(tiles) if isinstance(tiles, dict) else {tile["id"]: tile for tile in tiles}
            for number, properties in tileset.get("tileproperties", {}).items():  # before Tiled 1.2
                by_id[number] = by_id.get(number, {}) | {"properties": properties}
            self._tiles[id(tileset)] = {int(number): tile for number, tile in by_id.items()}
        return self._tiles[id(tileset)]

    def _number_in_the_map(self, number: int, tileset: dict, folder: str) -> int:
        """A template numbers its tileset's tiles by itself. 0 if the map lacks that tileset."""
        source = posixpath.normpath(posixpath.join(folder, tileset.get("source", "")))
        for own in self._own:
            if "source" in own and posixpath.normpath(own["source"]) == source:
                return (number & TILE_BITS) - int(tileset["firstgid"]) + int(own["firstgid"])
        return 0

    def completed(self, item: dict) -> tuple[dict, Tile | None]:
        """The object with all that it takes from its template, and the tile that it shows."""
        tile = self.tile(int(item["gid"])) if "gid" in item else None
        if "template" not in item:
            return item, tile
        template = self._file(item["template"])
        if template is None:
            raise InputError(
                f"the object {item.get('id', '')} is made from the template {quoted(item['template'])}, which is not "
                "there. Put it in its place, or export the map with its templates detached."
            )
        base = template["object"]
        if tile is None and "gid" in base:
            folder = posixpath.dirname(item["template"])
            tile = self._tile(int(base["gid"]), [template["tileset"]], folder)
            base = base | {"gid": self._number_in_the_map(int(base["gid"]), template["tileset"], folder)}
        if any(shape in item for shape in _SHAPES):
            base = {name: value for name, value in base.items() if name not in _SHAPES}
        return base | item | {"properties": properties_of(base) | properties_of(item)}, tile
