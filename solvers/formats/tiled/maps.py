"""A map of the Tiled editor, as .tmx or .tmj: its layers of tiles and of objects, where Tiled shows them."""

import base64
import contextlib
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from solvers.formats.grid import check_shape
from solvers.formats.text import LARGEST_FILE
from solvers.formats.tiled.files import parsed
from solvers.formats.tiled.objects import Shape
from solvers.formats.tiled.tilesets import TILE_BITS, Opener, Tile, Tilesets, collides, says_it_blocks
from solvers.runtime.errors import InputError, quoted

_BYTES_PER_TILE = 4
_DAMAGED = "this Tiled map is damaged or cut off. Save it again."


@dataclass(frozen=True, eq=False)
class Layer:
    names: tuple[str, ...]  # its own name and class, and those of the groups that hold it
    stored: dict
    objects: list[Shape]
    shape: tuple[int, int]  # of the map
    shift: tuple[float, float]  # of its tiles on the map, in rows and columns

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def has_tiles(self) -> bool:
        return self.stored["type"] == "tilelayer"

    @property
    def collides(self) -> bool:
        return bool(collides(self.stored))

    @property
    def says_it_blocks(self) -> bool:
        return says_it_blocks(self.stored)

    @cached_property
    def numbers(self) -> list[int]:
        """Of the tiles that it uses."""
        return np.unique(self.tiles[self.tiles > 0]).tolist() if self.has_tiles else []

    @cached_property
    def tiles(self) -> np.ndarray:
        """The tile numbers; 0 where it has none."""
        tiles = np.zeros(self.shape, np.uint32)
        with unless_damaged(f"the layer {quoted(self.name)} is damaged, or not of the size it states. Save it again."):
            for chunk in _chunks(self.stored):
                top, left, height, width = _span(chunk)
                numbers = _unpacked(chunk["data"], self.stored, height * width).reshape(height, width) & TILE_BITS
                top, left = top + round(self.shift[0]), left + round(self.shift[1])
                place = tiles[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
                place[:] = numbers[max(-top, 0) :, max(-left, 0) :][: place.shape[0], : place.shape[1]]
        return tiles


@dataclass(frozen=True)
class TiledMap:
    shape: tuple[int, int]
    layers: list[Layer]
    is_infinite: bool
    tilesets: Tilesets

    def tile(self, number: int) -> Tile:
        with unless_damaged(_DAMAGED):
            return self.tilesets.tile(number)


def is_tiled(text: str) -> bool:
    if text.lstrip().startswith("<"):
        return bool(re.search(r"<map\s", text[:2000]))
    return text.lstrip().startswith("{") and '"tilewidth"' in text and '"layers"' in text


def read_tiled(text: str, opener: Opener) -> TiledMap:
    with unless_damaged(_DAMAGED):
        root = parsed(text)
        if (orientation := root.get("orientation", "orthogonal")) != "orthogonal":
            raise InputError(f"the map is {quoted(str(orientation))}, and only an orthogonal map has square cells.")
        level = map_of(root, opener)
        for picture in (*level.tilesets.pictures(), *(layer.get("image") for layer in _flattened(root))):
            opener(picture or "", only_note=True)
        return level


@contextlib.contextmanager
def unless_damaged(message: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        SyntaxError,
        RecursionError,
        zlib.error,
    ):
        raise InputError(message) from None


def _flattened(group: dict, offset: tuple[float, float] = (0, 0), names: tuple[str, ...] = ()) -> Iterator[dict]:
    """A group moves all its layers, and lends them its name."""
    for layer in group.get("layers", ()):
        moved = offset[0] + float(layer.get("offsetx", 0)), offset[1] + float(layer.get("offsety", 0))
        named = str(layer.get("name", "")), str(layer.get("class", "")), *names
        yield {**layer, "offset": moved, "names": named}
        yield from _flattened(layer, moved, named)


def _chunks(layer: dict) -> list[dict]:
    is_empty = "chunks" in layer and not layer["chunks"] and not str(layer.get("data", "")).strip()
    if layer["type"] != "tilelayer" or is_empty:
        return []
    return layer.get("chunks") or [{**layer, "x": 0, "y": 0}]


def _span(chunk: dict) -> tuple[int, int, int, int]:
    return int(chunk["y"]), int(chunk["x"]), int(chunk["height"]), int(chunk["width"])


def check_unpacked(tiles: int) -> None:
    if _BYTES_PER_TILE * tiles > LARGEST_FILE:
        raise InputError(
            f"the map's layers unpack to more than the limit of {LARGEST_FILE >> 20} MB. "
            "Save a copy without those that only decorate it."
        )


def map_of(root: dict, opener: Opener) -> TiledMap:
    """From the shape of Tiled's JSON."""
    tilesets = Tilesets(root, opener)
    width, height = cell = float(root["tilewidth"]), float(root["tileheight"])
    stored = [layer for layer in _flattened(root) if layer["type"] in ("tilelayer", "objectgroup")]
    with_tiles = [layer for layer in stored if layer["type"] == "tilelayer"]
    spans = [_span(chunk) for layer in with_tiles for chunk in _chunks(layer)]
    spans = spans or [(0, 0, int(root["height"]), int(root["width"]))]
    top, left = min(span[0] for span in spans), min(span[1] for span in spans)
    shape = max(span[0] + span[2] for span in spans) - top, max(span[1] + span[3] for span in spans) - left
    check_shape(*shape)
    check_unpacked(len(with_tiles) * shape[0] * shape[1])
    check_unpacked(sum(span[2] * span[3] for span in spans))  # chunks may overlap
    offsets = {layer["offset"] for layer in stored}
    moved = offsets.pop() if len(offsets) == 1 else (0, 0)  # where everything moves alike, nothing has moved
    layers = []
    for layer in stored:
        x, y = layer["offset"][0] - moved[0] - left * width, layer["offset"][1] - moved[1] - top * height
        items = map(tilesets.completed, layer.get("objects", ()))
        objects = [Shape.of(item, tile, (x, y), cell) for item, tile in items if not item.get("text")]
        layers.append(Layer(layer["names"], layer, objects, shape, (y / height, x / width)))
    return TiledMap(shape, layers, any(layer.get("chunks") for layer in with_tiles), tilesets)


def _unpacked(data: Any, layer: dict, count: int) -> np.ndarray:
    """No more is unpacked than the layer's size allows."""
    if not isinstance(data, str):
        return np.array(data, np.uint32)
    if layer.get("encoding") != "base64":
        return np.array(data.split(","), np.uint32)
    packed, compression, most = base64.b64decode(data), layer.get("compression") or "", 4 * count + 1
    if compression == "zstd":
        import zstandard

        try:
            packed = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed)).read(most)
        except zstandard.ZstdError as error:
            raise ValueError from error
    elif compression in ("zlib", "gzip"):
        packed = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, most)  # 32: either header
    elif compression:
        raise InputError(f"the compression {quoted(compression)} is unknown. Save the layer as CSV.")
    return np.frombuffer(packed, "<u4")
