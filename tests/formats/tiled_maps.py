"""Small Tiled maps, written out from drawings."""

import json


def tiles(name, drawing, attributes=""):
    """A digit is a tile's number, and a dot no tile."""
    rows = drawing.replace(".", "0").split()
    data = ",".join(",".join(row) for row in rows)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f'<layer name="{name}" {size} {attributes}><data encoding="csv">{data}</data></layer>'


def point(name, row, column):
    return f'<object name="{name}" x="{10 * column + 5}" y="{10 * row + 5}"><point/></object>'


def objects(*items, name="Things"):
    return f'<objectgroup name="{name}">{"".join(items)}</objectgroup>'


def tileset(content="", attributes=""):
    return f'<tileset firstgid="1" tilewidth="10" tileheight="10" {attributes}>{content}</tileset>'


def level(*parts):
    return f'<map orientation="orthogonal" width="5" height="3" tilewidth="10" tileheight="10">{"".join(parts)}</map>'


def as_json(**parts):
    return json.dumps({"width": 5, "height": 3, "tilewidth": 10, "tileheight": 10, **parts})


CORRIDOR = tiles("Walls", "11111 ..... 11111")
START, EXIT = point("start", 1, 0), point("exit", 1, 4)
ENDS = objects(START, EXIT)
