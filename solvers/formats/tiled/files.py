"""Any file of the Tiled editor, a map, a tileset or a template, in the shape of Tiled's JSON."""

from typing import Any

from solvers.formats.text import parsed_json
from solvers.runtime.errors import InputError

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}


def parsed(text: str) -> dict:
    if not text.lstrip().startswith("<"):
        return dict(parsed_json(text))

    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError("the map declares XML entities, which Tiled never writes. Save it again.") from None
    if root.tag == "tileset":
        return _tileset(root)
    tilesets = list(map(_tileset, root.findall("tileset")))
    if root.tag == "template":
        return {"object": _object(root.find("object")), "tileset": next(iter(tilesets), None)}
    return _layer(root) | {"tilesets": tilesets}


def _with_properties(element: Any) -> dict:
    return {**element.attrib, "properties": [part.attrib for part in element.findall("properties/property")]}


def _layer(element: Any) -> dict:
    layer = _with_properties(element) | {"type": _LAYER_TYPES.get(element.tag)}
    layer["layers"] = [_layer(child) for child in element if child.tag in _LAYER_TYPES]
    layer["objects"] = list(map(_object, element.findall("object")))
    if (image := element.find("image")) is not None:
        layer["image"] = image.get("source")
    if (data := element.find("data")) is not None:
        layer |= {**data.attrib, "data": _data(data)}
        layer["chunks"] = [{**chunk.attrib, "data": _data(chunk)} for chunk in data.findall("chunk")]
    return layer


def _data(element: Any) -> list[int] | str:
    return [int(tile.get("gid", 0)) for tile in element.findall("tile")] or element.text or ""


def _object(element: Any) -> dict:
    item = _with_properties(element)
    for part in (part for part in element if part.tag != "properties"):
        points = [dict(zip("xy", pair.split(","))) for pair in part.get("points", "").split()]
        item[part.tag] = points or True
    return item


def _tileset(element: Any) -> dict:
    tileset = {**element.attrib, "tiles": list(map(_tile, element.findall("tile")))}
    if (image := element.find("image")) is not None:
        tileset["image"] = image.get("source")
    offset = element.find("tileoffset")
    return tileset if offset is None else tileset | {"tileoffset": offset.attrib}


def _tile(element: Any) -> dict:
    tile = _with_properties(element) | {"objectgroup": {"objects": element.findall("objectgroup/object")}}
    if (image := element.find("image")) is not None:
        tile["image"] = image.get("source")
        tile |= {f"image{side}": image.get(side, 0) for side in ("width", "height")}
    return tile
