"""What a reading did not understand is said, and the option that a message names settles it."""

import io
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw

import solvers
from solvers.formats.entries import Entry
from solvers.kinds.reading.shared_options import parse_shared
from tests.formats.tiled_maps import CORRIDOR, ENDS, EXIT, START, level, objects, point, tiles, tileset
from tests.support import entry_of, read, rejection_of

COLLIDING = tileset('<tile id="2"><objectgroup><object width="10" height="10"/></objectgroup></tile>')
UNWALKABLE = tileset('<tile id="2"><properties><property name="walkable" value="false"/></properties></tile>')
GATE = UNWALKABLE.replace("walkable", "type").replace("false", "gate")
PUDDLE = tiles("Ground", "22222 22322 22222")
ROOM = "#######\n#S  {} #\n# ### #\n#    E#\n#######"


def picture(patch, ends=((1, 1, "lime"), (1, 7, "red")), bar=None):
    """Two rooms of blocks, with a patch of this colour in the door between them."""
    pixels = np.zeros((7, 9, 3), np.uint8)
    pixels[1:6, 1:4] = pixels[1:6, 5:8] = 255
    pixels[3, 4], pixels[2, 2], pixels[4, 6] = patch, 0, 0
    image = Image.fromarray(pixels).resize((180, 140), Image.Resampling.NEAREST)
    for row, column, colour in ends:
        ImageDraw.Draw(image).ellipse([20 * column + 4, 20 * row + 4, 20 * column + 15, 20 * row + 15], colour)
    if bar:
        ImageDraw.Draw(image).rectangle([89, 60, 91, 79], bar)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def item_of(content, options):
    (item,) = read(content, shared=parse_shared(options))
    return item


@pytest.mark.parametrize(
    ("content", "options", "named", "settled_by", "cost"),
    [
        ("#######\n#S...K#\n#.....#\n#######", "", "'K'", "goal=K", 4),
        ("S..\n.#.\n...", "", "2,2", "goal=2,2", 4),
        ("#S.$.D.#\n#..D...#", "wall=# ignore=*", "'$'", "goal=$", 2),
        ("#########\n#S.D.K.E#\n#########", "wall=#", "'D' and 'K'", "ignore=D,K", 6),
        ("#########\n#S.D.K.E#\n#########", "wall=# ignore=K", "'D'", "wall=#,D", None),
        ("+--+--+--+\n|S |k  G |\n+  +  +  +\n|        |\n+--+--+--+", "", "'k'", "ignore=k", 4),
        (level(tiles("Walls", "..... .111. ....."), objects(START)), "", "No goal", "goal=2,4", 5),
        (level(CORRIDOR, objects(START, point("DeadEnd", 1, 2))), "", "DeadEnd", "goal=DeadEnd", 2),
        (level(CORRIDOR, objects(START, EXIT, point("door", 1, 2))), "", "'door'", "ignore=door", 4),
        (level(CORRIDOR, ENDS, objects(point("", 1, 2))), "", "nameless", "ignore=nameless", 4),
        (level(CORRIDOR, ENDS, objects(point("Odds, ends", 1, 1))), "", "Odds", "ignore=\"'Odds, ends'\"", 4),
        (level(CORRIDOR, objects(START, EXIT.replace("<object", '<object type="key"'))), "", "exit", "goal=exit", 4),
        (
            level(tiles("Map", "11111 22222 11111"), tiles("Collision", "..... ..1.. ....."), ENDS),
            *("layer=Map wall=1", "Collision", "ignore=Collision", 4),
        ),
        (level(GATE, CORRIDOR, PUDDLE, ENDS), "", "gate", "ignore=gate", 4),
        ("#######\n#S.e#E#\n#######", "ignore=*", "'e'", "goal=E", None),
        (picture((221, 221, 221)), "", "#dddddd", "ignore=#dddddd", 10),
        (picture((255, 0, 0)), "", "red marks", "ignore=*", 5),
        (picture((255, 255, 255), bar="black"), "", "3,4", "ignore=*", 10),
        (picture((255, 255, 255), bar="blue"), "", "blue line", "ignore=*", 10),
        (level(CORRIDOR, tiles("Water", "..... ..2.. ....."), ENDS), "", "Water", "ignore=Water", 4),
        (level(COLLIDING, CORRIDOR, PUDDLE, ENDS), "", "tile 3", "ignore=3", 4),
        (level(UNWALKABLE, CORRIDOR, PUDDLE, ENDS), "", "tile 3", "wall=3 ignore=2", None),
        (
            level('<tileset firstgid="1" source="absent.tsx"/>', CORRIDOR, PUDDLE, ENDS),
            "",
            "absent",
            "ignore=Ground",
            4,
        ),
        (level(tileset('<tile id="2" type="lava"/>'), CORRIDOR, PUDDLE, ENDS), "", "lava", "wall=lava", None),
        (level(tiles("Map", "11111 22322 11111"), ENDS), "wall=1", "3", "ignore=3", 4),
        (picture((255, 240, 60)), "", "#fff03c", "wall=#000000,#fff03c", None),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_what_was_not_understood_is_named_and_an_option_settles_it(content, options, named, settled_by, cost):
    item = item_of(content, options)
    message = " ".join(item.doubts) if isinstance(item, Entry) else item.message
    assert named in message and "ignore=" not in message
    (settled,) = read(content, shared=parse_shared(options) | parse_shared(settled_by))
    assert not settled.doubts and solvers.solve(settled.problem).cost == cost


@pytest.mark.parametrize(
    ("content", "costs", "under_a_check"),
    [
        (ROOM.format("T"), [6, 6, 6], 0),
        (ROOM.format(">").replace("#    E", "# >  E"), [12, None, 8], 0),
        (ROOM.format(",").replace("#    E", "# ;  E"), [12, None], 0),
        ("1,2,3\n4,O,9\n7,8,9", [23], 0),
        (level(COLLIDING, tiles("Map", "22322 22322 22222"), ENDS), [6], 1),
        (level(tiles("Rocks", "..1.. ..1.. ....."), ENDS), [6], 1),
        (picture((205, 205, 205)), [None], 1),
    ],
    ids=range(7),
)
def test_each_option_that_an_error_offers_reads_the_file(content, costs, under_a_check):
    mends = re.findall(r"If [^.]*, add (.*?)\.(?= If| Options)", item_of(content, "").message)
    mended = [item_of(content, mend) for mend in mends]
    assert [solvers.solve(one.problem).cost for one in mended if not one.doubts] == costs
    assert item_of(content, "expect=solvable").message.count(", add ") == under_a_check


@pytest.mark.parametrize(
    "content",
    ["..#\n#..\n##.", ROOM.format(" "), level(tileset(), PUDDLE, CORRIDOR, ENDS), picture((255, 255, 255))],
    ids=range(4),
)
def test_a_plain_level_leaves_no_doubt(content):
    assert not entry_of(content).doubts


@pytest.mark.parametrize(("options", "cost"), [("open=T", 6), ("wall=T", 6), ("ignore=*", 6)])
def test_an_option_for_another_symbol_leaves_the_usual_walls_and_floor(options, cost):
    maze = item_of(ROOM.format("T"), options).problem
    assert solvers.solve(maze).cost == cost and maze.terrain.open.sum() == 12 - (options == "wall=T")


def test_a_rim_round_the_start_is_no_goal():
    image = Image.open(io.BytesIO(picture((0, 0, 0), [(1, 7, "red")])))
    ImageDraw.Draw(image).ellipse([22, 22, 37, 37], "orange", "red", 3)
    image.save(file := io.BytesIO(), "PNG")
    assert list(entry_of(file.getvalue()).problem.goals) == [(1, 7)]


@pytest.mark.parametrize(
    "text",
    [
        "[5,9]\n(0,1)\n(7,0) | (8,3)\n(2,0,2,2)\n(8,0,1,2)\n(1,3,1,1)",
        "S,1\nD,3\n1,11\n2,12\n3,22\n1,2,2\n2,3,5\n1,3,3",
        "image: map.pgm\nnegate: 0\nresolution: 0.1\nfree_thresh: 0.2\nmode: trinary\norigin:\n- 0.0\n- 0.0\n- 0.0",
        "Arad 366\nBucharest 0\nCraiova 160",
        "Dear students,\nthe homework is due on Monday.\nGood luck",
        '{"name": "game", "version": 2}',
    ],
)
def test_a_file_of_another_kind_gets_one_message(text):
    assert "no form that Pathfolio reads" in rejection_of(text)


@pytest.mark.parametrize("before", ["", "; 1\n\n#####\n#@$.#\n#   #\n#####\n\n; 2\n\n"])
def test_sokoban_is_not_taken_for_a_walk_to_the_box(before):
    assert solvers.solve(solvers.parse(before + "######\n#$  .#\n#  @ #\n######")[-1]).status == "unsolvable"


@pytest.mark.parametrize(
    ("text", "options", "costs"),
    [
        ("######\n######\n\n######", "", [5]),
        (" 0000\n    0\n000 0\n0    \n0000 ", "", [8]),
        ("11111\n1PCE1\n11111", "wall=1 open=C", [2]),
        ("One move\n123456708\n\nTwo moves\n123456078\nLength 2\n120453786", "", [1, 2, 2]),
        (
            "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 0 17\n1 2 3 4 5 6 7 8 9 10 11 0 13 14 15 16 17 12",
            "size=3x6",
            [1, 1],
        ),
        ("7 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 0 17\n123456078", "size=3x6", [1, 2]),
    ],
)
def test_ordinary_files_are_read(text, options, costs):
    assert [solvers.solve(problem).cost for problem in solvers.parse(text, options=options)] == costs


def test_a_set_of_boards_gets_one_hint():
    (said,) = {entry.assumptions for entry in read("125348670\n312645708\n142375680\n123456708")}
    assert "blank-last was assumed" in said[0]
    (said,) = {entry.assumptions for entry in read("125348670\n312645708\n102345678")}
    assert "goal=blank-first" in said[0]
