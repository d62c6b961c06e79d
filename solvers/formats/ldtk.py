"""A project of the LDtk editor. Each level is put into the shape of a Tiled map, whose reader then serves."""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from solvers.formats.grid import check_shape
from solvers.formats.text import parsed_json, text_of
from solvers.formats.tiled.maps import TiledMap, check_unpacked, map_of, unless_damaged
from solvers.formats.tiled.tilesets import Opener
from solvers.runtime.errors import InputError, quoted

_DAMAGED = "this LDtk file is damaged or cut off, or is older than LDtk 0.8. Save it again."
_USUAL_GRID = 16
_FIRST_TILE = 100_000  # keeps the numbers of tiles apart from IntGrid values


class LdtkLevel(NamedTuple):
    name: str
    key: str  # stays the same when levels are renamed or inserted
    read: Callable[[], TiledMap]


def is_ldtk(text: str) -> bool:
    return text.lstrip().startswith("{") and '"layerInstances"' in text


def read_ldtk(text: str, opener: Opener) -> list[LdtkLevel]:
    """A .ldtkl file is a project of one level."""
    with unless_damaged(_DAMAGED):
        root = parsed_json(text)
        worlds = root.get("worlds") or [{"levels": root.get("levels", [root])}]
        names = {
            layer["identifier"]: {one["value"]: one["identifier"] for one in layer.get("intGridValues", ())}
            for layer in root.get("defs", {}).get("layers", ())
        }
        for tileset in root.get("defs", {}).get("tilesets", ()):
            opener(tileset.get("relPath") or "", only_note=True)
        return [
            LdtkLevel(
                f"{world['identifier']} {level['identifier']}" if worlds[1:] else str(level["identifier"]),
                str(level.get("iid") or level.get("uid", "")),
                functools.partial(_map, level, names, opener),
            )
            for world in worlds
            for level in world["levels"]
        ]


def _map(level: dict, names: dict[str, dict[int, str]], opener: Opener) -> TiledMap:
    with unless_damaged(_DAMAGED):
        if level["layerInstances"] is None:
            data = opener(level["externalRelPath"])
            if data is None:
                raise InputError(f"the level lies in {quoted(level['externalRelPath'])}, which is not there.")
            level = parsed_json(text_of(data))
        layers = level["layerInstances"]
        grids = [layer for layer in layers if layer["__type"] == "IntGrid" and any(layer["intGridCsv"])]
        finest = min(grids or layers, key=_grid_of)
        side, shape = _grid_of(finest), (int(finest["__cHei"]), int(finest["__cWid"]))
        check_shape(*shape)
        converted: list[dict] = []
        for layer in layers:
            for one in _layers(layer, names.get(layer["__identifier"], {}), side, shape):
                converted.append(one)
                check_unpacked(len(converted) * shape[0] * shape[1])
        root = {"tilewidth": side, "tileheight": side, "height": shape[0], "width": shape[1], "layers": converted}
        return map_of(root, opener)


def _grid_of(layer: dict) -> int:
    return int(layer.get("__gridSize", _USUAL_GRID))


def _layers(layer: dict, names: dict[int, str], side: int, shape: tuple[int, int]) -> Iterator[dict]:
    """An IntGrid gives a layer for each named value, and one for the rest. Auto-layers only decorate an IntGrid."""
    name, grid = layer["__identifier"], _grid_of(layer)
    common = {"name": name, "offsetx": layer.get("__pxTotalOffsetX", 0), "offsety": layer.get("__pxTotalOffsetY", 0)}
    with_tiles = common | {"type": "tilelayer", "height": shape[0], "width": shape[1]}
    if layer["__type"] == "Entities":
        yield common | {"type": "objectgroup", "objects": [_object(one, grid) for one in layer["entityInstances"]]}
    elif layer["__type"] == "Tiles" and layer["gridTiles"]:
        tiles, reach = np.zeros(shape, np.uint32), -(-grid // side)
        for tile in layer["gridTiles"]:
            column, row = (pixels // side for pixels in tile["px"])
            tiles[row : row + reach, column : column + reach] = _FIRST_TILE + tile["t"]
        yield with_tiles | {"data": tiles}
    elif layer["__type"] == "IntGrid" and any(layer["intGridCsv"]):
        if grid % side:
            raise InputError(f"the cells of the layer {quoted(name)} are no whole number of the finest layer's.")
        values = np.reshape(layer["intGridCsv"], (layer["__cHei"], layer["__cWid"]))
        values = values[np.ix_(*(np.arange(count) // (grid // side) for count in shape))]
        named = [value for value in np.unique(values[values > 0]).tolist() if names.get(value)]
        for value in named:
            own, other = (names[value], name) if len(names) > 1 else (name, names[value])
            yield with_tiles | {"name": own, "class": other, "data": np.where(values == value, value, 0)}
        if (rest := np.where(np.isin(values, named), 0, values)).any():
            yield with_tiles | {"data": rest}


def _object(entity: dict, grid: int) -> dict:
    size = np.array([entity.get("width", grid), entity.get("height", grid)])
    x, y = entity.get("px", np.multiply(entity["__grid"], grid)) - size * entity.get("__pivot", 0)
    fields = [{"name": field["__identifier"], "value": field["__value"]} for field in entity.get("fieldInstances", ())]
    return {"type": entity["__identifier"], "x": x, "y": y, "width": size[0], "height": size[1], "properties": fields}
