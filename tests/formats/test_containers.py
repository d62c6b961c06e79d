"""One maze in each container: source code, JSON, NumPy, workbooks, Tiled and pyamaze."""

import base64
import gzip
import io
import json
import random
import tracemalloc
import zipfile
import zlib

import numpy as np
import openpyxl
import pytest
import zstandard
from openpyxl.styles import Border, PatternFill, Side
from openpyxl.styles.colors import Color

from solvers.formats.entries import Entry
from solvers.kinds.reading.shared_options import parse_shared
from tests.formats import drawing
from tests.support import problem_of, read, rejection_of

TEXT = "#######\n#S#...#\n#.#.#.#\n#...#E#\n#######"
MAZE = problem_of(TEXT)
WALLS = (~MAZE.terrain.open).astype(int)
ROWS = WALLS.tolist()


def with_options(data, options):
    (item,) = read(data, shared=parse_shared(options))
    return item.problem if isinstance(item, Entry) else item.message


@pytest.mark.parametrize(
    "text",
    [
        f"maze = {ROWS}\nstart = (1, 1)\ngoal = (3, 5)\nmoves = [(0, 1), (1, 0), (0, -1), (-1, 0)]",
        f"import numpy as np\n\n# it's a maze\ngrid = np.array({ROWS})\nstart = [1, 1]\nend = [3, 5]",
        "int[][] maze = new int[][] {\n" + "".join(f"  {{{str(row)[1:-1]}}}, // row\n" for row in ROWS) + "};\n"
        "/* from */ Point start = new Point(1, 1), goal = {3, 5};\nstart = {1, 1}",
        "char *maze[] = {\n" + "".join(f'  "{line}",\n' for line in TEXT.splitlines()) + "};",
        f"maze = {ROWS}\nstart, end = (1, 1), (3, 5)",
        f"maze = {ROWS}\nstart_x, start_y = 1, 1\nend_x, end_y = 5, 3",
        f"const maze = {ROWS};\nconst start = {{x: 1, y: 1}}, goal = {{x: 5, y: 3}};",
        f"int maze[5][7] = {ROWS};\nint startRow = 1, startCol = 1;\nint endRow = 3;\nint endCol = 5;",
        "maze = [" + ";\n".join(str(row)[1:-1] for row in ROWS) + "];\nstart = [1 1];\ngoal = [3 5];",
        "maze = [\n" + "".join(f'    list("{line}"),\n' for line in TEXT.splitlines()) + "]",
        f'MAZE = """\n{TEXT}\n"""',
        f"maze = {[list(line) for line in TEXT.splitlines()]}",
        str(np.array([list(line) for line in TEXT.splitlines()])),
        "\n".join(str(list(line)) for line in TEXT.splitlines()),
        json.dumps(TEXT.replace("#", "█").splitlines(), indent=2),
        json.dumps({"level": {"grid": (WALLS > 0).tolist(), "start": {"x": 1, "y": 1}, "exit": {"x": 5, "y": 3}}}),
    ],
)
def test_array_literals(text):
    assert problem_of(text) == MAZE


def test_several_arrays_are_told_apart_by_name():
    text = json.dumps({"easy": [[0, 0, 0], [0, 0, 0]], "hard": TEXT.splitlines()})
    assert "layer=" in rejection_of(text) and with_options(text, "layer=hard") == MAZE
    assert "never closed" in rejection_of("maze = [[0, 0, 0],\n[0, 1, 0]")
    assert "row 1 of the array" in rejection_of("[[0, 0, 0], [0, 1]]")


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("dtype", ["u1", ">i4", "f2", "f8", "?"])
def test_numpy_files(dtype):
    assert with_options(npy(np.asfortranarray(WALLS.astype(dtype))), "start=1,1 goal=3,5") == MAZE


def test_a_numpy_file_is_never_unpickled_or_believed():
    assert "never unpickled" in rejection_of(npy(np.array([[{}, {}]], object)))
    assert "shape (2, 2, 2)" in rejection_of(npy(np.zeros((2, 2, 2))))
    assert "cut off" in rejection_of(npy(WALLS)[:-9])
    assert "limit of 4096×4096" in rejection_of(npy(WALLS).replace(b"(5, 7), }     ", b"(500000, 7), }"))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row, cells in enumerate(rows, 2):
            for column, value in enumerate(cells, 3):
                if isinstance(value, Color):
                    sheet.cell(row, column).fill = PatternFill("solid", fgColor=value)
                else:
                    sheet.cell(row, column, value)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "cells",
    [
        {".": None},
        {"#": 1, ".": 0, "S": 2, "E": 3},
        {"#": Color(theme=1), ".": None},
        {"#": Color("FF000000"), ".": None, "S": "Start", "E": "End"},
        {"#": Color(indexed=22), ".": Color("FFFFFFFF")},
        {"#": Color("FF333333"), ".": Color("FFFFF2CC"), "S": Color("FF00B050"), "E": Color("FFFF0000")},
    ],
)
def test_workbooks_typed_or_filled(cells):
    rows = [["Level one"], [], *([cells.get(mark, mark) for mark in line] for line in TEXT.splitlines())]
    assert problem_of(workbook(Notes=[["Drawn in May"]], Level=rows)) == MAZE


def test_a_workbooks_borders_are_walls_between_cells():
    book, file, wall = openpyxl.Workbook(), io.BytesIO(), Side("thick")
    for name, sides in {"B2": "top left right", "C2": "top right", "B3": "left bottom", "C3": "right bottom"}.items():
        book.active[name].border = Border(**dict.fromkeys(sides.split(), wall))
    book.active["B2"], book.active["C2"] = "S", "G"
    book.save(file)
    assert problem_of(file.getvalue()) == problem_of(" ___\n|S|G|\n|___|")


def test_a_workbook_may_hold_puzzles_or_several_sheets():
    sheet = [["Homework"], ["name", "start", "goal"], ["first", 283164705, "123804765"]]
    assert problem_of(workbook(Boards=sheet)).directory == "283164705123804765"
    both = workbook(One=[["S", "E"]], Two=[list(line) for line in TEXT.splitlines()])
    assert "'One', 'Two'. Name one with layer=" in rejection_of(both) and with_options(both, "layer=two") == MAZE
    assert "cut off" in rejection_of(both[:-100])


def test_a_workbook_that_unpacks_past_the_limit_is_refused_unread():
    file = io.BytesIO(workbook(One=[["S", "E"]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("x", "w") as part:
        for _ in range(257):
            part.write(bytes(1 << 20))
    assert "256 MB" in rejection_of(file.getvalue())


TILES = (WALLS * 7).astype("<u4")
TILES[0, 0] |= 0xA0000000  # flipped
ENDS = '<objectgroup><object name="Start" x="24" y="24"/>'
ENDS += '<object class="exit" gid="3" x="80" y="64" width="16" height="16"/></objectgroup>'
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def packed(compression, raw=None):
    text = base64.b64encode(PACKERS[compression](raw or TILES.tobytes())).decode()
    return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'


def as_csv(tiles):
    return ",\n".join(",".join(map(str, row)) for row in tiles.tolist())


def layer(name, data):
    return f'<layer name="{name}" width="7" height="5">{data}</layer>'


def tmx(*parts, orientation="orthogonal"):
    head = f'<map orientation="{orientation}" width="7" height="5" tilewidth="16" tileheight="16">'
    return f'<?xml version="1.0"?>\n{head}<tileset firstgid="1" source="absent.tsx"/>{"".join(parts)}</map>'


GROUND = layer("Ground", f'<data encoding="csv">{as_csv(WALLS * 17 + 12)}</data>')
CHUNKS = "".join(
    f'<chunk x="{left}" y="0" width="{right - left}" height="5">{as_csv(TILES[:, left:right])}</chunk>'
    for left, right in ((0, 4), (4, 7))
)


@pytest.mark.parametrize(
    "data",
    [
        *map(packed, PACKERS),
        f'<data encoding="csv">\n{as_csv(TILES)}\n</data>',
        f'<data encoding="csv">{CHUNKS}</data>',
        "<data>" + "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in TILES.ravel()) + "</data>",
    ],
)
def test_tiled_in_every_encoding(data):
    assert problem_of(tmx(GROUND, f'<group name="Logic">{layer("wallLayer", data)}</group>', ENDS)) == MAZE


def test_tiled_as_json_and_with_rectangles_for_walls():
    boxes = [
        {"x": 16 * column, "y": 16 * row, "width": 16, "height": 16} for row, column in np.argwhere(WALLS).tolist()
    ]
    ends = {
        "type": "objectgroup",
        "offsetx": 16,
        "objects": [{"name": "spawn", "x": 8, "y": 24}, {"type": "Goal", "x": 72, "y": 56}],
    }
    for walls in (
        {"type": "tilelayer", "name": "Collisions", "width": 7, "height": 5, "data": TILES.ravel().tolist()},
        {"type": "objectgroup", "name": "Obstacles", "objects": boxes},
    ):
        level = {"width": 7, "height": 5, "tilewidth": 16, "tileheight": 16, "layers": [walls, ends]}
        assert problem_of(json.dumps(level)) == MAZE


def test_a_tiled_map_with_no_layer_of_walls_lists_what_it_has():
    level = tmx(GROUND, layer("Hedges", packed("zlib")), ENDS)
    assert "'Ground' has 29, 12; 'Hedges' has 7, 0" in rejection_of(level)
    assert {with_options(level, options) for options in ("layer=Hedges", "wall=29", "open=12", "wall=7")} == {MAZE}
    assert "objects named start and exit" in rejection_of(tmx(layer("Walls", packed(""))))


def test_a_tiled_map_that_is_unfit_is_refused():
    assert "orthogonal" in rejection_of(tmx(layer("Walls", packed("")), orientation="isometric"))
    assert "cut off" in rejection_of(tmx(GROUND)[:-20])
    large = tmx(*[layer("Walls", packed("zlib"))] * 5).replace('width="7"', 'width="4096"').replace('"5"', '"4096"')
    assert "layers unpack to more than the limit of 256 MB" in rejection_of(large)
    assert "limit of 4096×4096" in rejection_of(tmx(GROUND).replace('width="7"', 'width="70000"'))
    assert "entities" in rejection_of(tmx(GROUND).replace("\n<map", '<!DOCTYPE map [<!ENTITY a "b">]><map', 1))


@pytest.mark.parametrize("compression", ["zlib", "zstd"])
def test_a_layer_is_unpacked_no_further_than_its_size(compression):
    level = tmx(layer("Walls", packed(compression, bytes(50_000_000))))
    tracemalloc.start()
    message, (_, peak) = rejection_of(level), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "not of the size it states" in message and peak < 10_000_000


def test_pyamaze_lists_the_open_sides_of_each_cell():
    is_open = drawing.carved(random.Random(1), 3, 4).astype(int)
    rows = [
        f'"({row // 2 + 1}, {column // 2 + 1})",{is_open[row, column + 1]},{is_open[row, column - 1]},'
        f"{is_open[row - 1, column]},{is_open[row + 1, column]}"
        for column in range(1, 9, 2)
        for row in range(1, 7, 2)
    ]
    text = "\n".join(["  cell  ,E,W,N,S", *rows])
    assert problem_of(text) == problem_of("\n".join(drawing.with_posts(is_open)))
    assert "one row for each" in rejection_of(text.replace(rows[4] + "\n", ""))
    assert "disagree" in rejection_of(text.replace(rows[0], '"(1, 1)",0,0,0,0'))


def test_marks_in_each_hand():
    maze = problem_of("+--+--+\n|S |G |\n+  +  +\n|     |\n+--+--+")
    assert problem_of("┌───┬───┐\n│ S │ G │\n│   ╵   │\n│       │\n└───────┘") == maze
    assert problem_of("╔══╦══╗\n║S ║G ║\n║  ║  ║\n║     ║\n╚═════╝") == maze
    assert problem_of(" ___\n|S|G|\n|___|") == maze
