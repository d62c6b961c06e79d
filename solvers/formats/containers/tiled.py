"""A map of the Tiled editor, as .tmx or .tmj: its layers of tiles, and its objects. No tileset is opened."""

import base64
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from solvers.formats.containers.literals import parsed_json
from solvers.formats.entries import LARGEST_FILE
from solvers.maze.model import check_shape
from solvers.search.errors import InputError, quoted

_TILE_BITS = 0x0FFFFFFF  # the top four say how a tile is flipped
_BYTES_PER_TILE = 4
_XML_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


class Shape(NamedTuple):
    """An object, measured in cells."""

    names: tuple[str, ...]
    layer: str
    top: float
    left: float
    height: float
    width: float
    is_rectangle: bool


@dataclass(frozen=True)
class TiledMap:
    shape: tuple[int, int]
    layers: dict[str, dict]  # by name, not yet unpacked
    objects: list[Shape]
    corner: tuple[int, int]  # of an infinite map, whose chunks may lie anywhere

    def tiles(self, name: str) -> np.ndarray:
        """The layer's tile numbers; 0 where it has none."""
        layer, tiles = self.layers[name], np.zeros(self.shape, np.uint32)
        try:
            for chunk in _chunks(layer):
                (top, left), size = _corner(chunk), (int(chunk["height"]), int(chunk["width"]))
                top, left = top - self.corner[0], left - self.corner[1]
                numbers = _unpacked(chunk["data"], layer, size[0] * size[1]).reshape(size)
                tiles[top : top + size[0], left : left + size[1]] = numbers & _TILE_BITS
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, OverflowError, zlib.error):
            raise InputError(
                f"the layer {quoted(name)} is damaged, or not of the size it states. Save it again."
            ) from None
        return tiles


def is_tiled(text: str) -> bool:
    if text.lstrip().startswith("<"):
        return bool(re.search(r"<map\s", text[:2000]))
    return text.lstrip().startswith("{") and '"tilewidth"' in text and '"layers"' in text


def read_tiled(text: str) -> TiledMap:
    try:
        root = _from_xml(text) if text.lstrip().startswith("<") else parsed_json(text)
        if (orientation := root.get("orientation", "orthogonal")) != "orthogonal":
            raise InputError(f"the map is {quoted(str(orientation))}, and only an orthogonal map has square cells.")
        return _map(root)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, ArithmeticError, SyntaxError, RecursionError):
        raise InputError("this Tiled map is damaged or cut off. Save it again.") from None


def _from_xml(text: str) -> dict:
    """In the shape of Tiled's JSON."""
    from defusedxml import DefusedXmlException, ElementTree

    def data_of(element: Any) -> Any:
        return [int(tile.get("gid", 0)) for tile in element.findall("tile")] or element.text or ""

    def converted(element: Any) -> dict:
        layer = {**element.attrib, "type": _XML_TYPES.get(element.tag)}
        layer["layers"] = [converted(child) for child in element if child.tag in _XML_TYPES]
        layer["objects"] = [{**item.attrib, **{part.tag: True for part in item}} for item in element.findall("object")]
        if (data := element.find("data")) is not None:
            layer |= {**data.attrib, "data": data_of(data)}
            layer["chunks"] = [{**chunk.attrib, "data": data_of(chunk)} for chunk in data.findall("chunk")]
        return layer

    try:
        return converted(ElementTree.fromstring(text.lstrip()))
    except DefusedXmlException:
        raise InputError("the map declares XML entities, which Tiled never writes. Save it again.") from None


def _flattened(group: dict, offset: tuple[float, float] = (0, 0)) -> Iterator[dict]:
    for layer in group.get("layers", ()):
        own = offset[0] + float(layer.get("offsety", 0)), offset[1] + float(layer.get("offsetx", 0))
        yield {**layer, "offset": own}
        yield from _flattened(layer, own)


def _chunks(layer: dict) -> list[dict]:
    is_empty = "chunks" in layer and not layer["chunks"] and not str(layer.get("data", "")).strip()
    return layer.get("chunks") or ([] if is_empty else [{**layer, "x": 0, "y": 0}])


def _corner(chunk: dict) -> tuple[int, int]:
    return int(chunk["y"]), int(chunk["x"])


def _map(root: dict) -> TiledMap:
    tile_height, tile_width = float(root["tileheight"]), float(root["tilewidth"])
    everything, layers = list(_flattened(root)), dict[str, dict]()
    for layer in (layer for layer in everything if layer["type"] == "tilelayer"):
        name = str(layer.get("name", ""))
        layers[name if name not in layers else f"{name} {len(layers) + 1}"] = layer
    spans = [(*_corner(c), int(c["height"]), int(c["width"])) for layer in layers.values() for c in _chunks(layer)]
    spans = spans or [(0, 0, int(root["height"]), int(root["width"]))]
    top, left = min(span[0] for span in spans), min(span[1] for span in spans)
    shape = max(span[0] + span[2] for span in spans) - top, max(span[1] + span[3] for span in spans) - left
    check_shape(*shape)
    unpacked = max(len(layers) * shape[0] * shape[1], sum(span[2] * span[3] for span in spans))  # chunks may overlap
    if _BYTES_PER_TILE * unpacked > LARGEST_FILE:
        raise InputError(
            f"the map's {len(layers):,} layers unpack to more than the limit of {LARGEST_FILE >> 20} MB. "
            "Save a copy without those that only decorate it."
        )
    objects = []
    for layer in everything:
        for item in layer.get("objects", ()):
            height, width = float(item.get("height", 0)), float(item.get("width", 0))
            y, x = float(item["y"]) + layer["offset"][0], float(item["x"]) + layer["offset"][1]
            y -= height if "gid" in item else 0  # a tile hangs from its bottom edge
            names = tuple(str(item.get(key, "")) for key in ("name", "type", "class"))
            is_plain = not float(item.get("rotation", 0)) and not any(map(item.get, ("polygon", "polyline", "ellipse")))
            place = y / tile_height - top, x / tile_width - left, height / tile_height, width / tile_width
            objects.append(Shape(names, str(layer.get("name", "")), *place, is_plain))
    return TiledMap(shape, layers, objects, (top, left))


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
