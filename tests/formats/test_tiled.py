"""A Tiled map is read as Tiled shows it."""

import json

import pytest

import solvers
from solvers import InputError
from tests.formats.tiled_maps import CORRIDOR, ENDS, EXIT, START, as_json, level, objects, point, tiles, tileset
from tests.support import problem_of, read

FIELD = tiles("Walls", "..... ..... ....1")


def cost_of(text, options=""):
    return solvers.solve(solvers.parse(text, options=options)[0]).cost


@pytest.mark.parametrize(
    ("exit", "cells"),
    [
        ('gid="2" x="20" y="20" width="10" height="10"/>', [(1, 2)]),
        ('gid="2" x="20" y="20"/>', [(1, 2)]),
        ('gid="2" x="20" y="20" width="10" height="10" rotation="90"/>', [(2, 2)]),
        ('x="30" y="0" width="20" height="10" rotation="90"/>', [(0, 2), (1, 2)]),
        ('x="40" y="0"><polygon points="0,0 -22,0 0,22"/></object>', [(0, 2), (0, 3), (1, 3)]),
        ('x="10" y="0" width="30" height="10"><ellipse/></object>', [(0, 1), (0, 2), (0, 3)]),
        ('width="10" height="10"/>', [(0, 0)]),
        ('x="30" y="20" width="20" height="10"/>', [(2, 3)]),
    ],
)
def test_an_object_covers_the_cells_where_it_is_shown(exit, cells):
    assert list(problem_of(level(tileset(), FIELD, objects(START, f'<object name="exit" {exit}'))).goals) == cells


@pytest.mark.parametrize(
    ("alignment", "cell"), [("topleft", (1, 2)), ("topright", (1, 1)), ("bottomright", (0, 1)), ("unspecified", (0, 2))]
)
def test_a_tile_object_takes_its_alignment_and_its_class_from_the_tileset(alignment, cell):
    classes = tileset('<tile id="1" type="Exit"/>', f'objectalignment="{alignment}"')
    flipped = objects(START, f'<object gid="{2 + 2**31}" x="20" y="10" width="10" height="10"/>')
    assert list(problem_of(level(classes, FIELD, flipped)).goals) == [cell]


def test_a_template_gives_its_name_tile_and_size_from_its_own_folder(site):
    site.write("parts/set.tsj", json.dumps({"objectalignment": "topleft", "tiles": [{"id": 0, "type": "exit"}]}))
    template = '<template><tileset firstgid="1" source="set.tsj"/><object gid="1" width="10" height="10"/></template>'
    file = site.write("a.tmx", level(FIELD, objects(START, '<object id="7" template="parts/door.tx" x="30" y="10"/>')))
    with pytest.raises(InputError, match="object 7 is made from the template"):
        solvers.read(file)
    site.write("parts/door.tx", template)
    assert list(solvers.read(file)[0].goals) == [(1, 3)]


def test_offsets_move_tiles_and_objects():
    gap = tiles("Walls", "..1.. ..1.. .....")
    lowered = tiles("Walls", "..... ..1.. .....", 'offsety="10"')
    assert cost_of(level(gap, ENDS)) == 6 and cost_of(level(gap, lowered, ENDS)) is None
    assert problem_of(level(f'<group offsetx="-23" offsety="4">{gap}{ENDS}</group>')) == problem_of(level(gap, ENDS))
    assert "part of a tile" in read(level(gap, lowered.replace('"10"', '"4"'), ENDS))[0].message


@pytest.mark.parametrize("ground", ["", "22222 22222 22222", "22222 22222 2.2.."])
def test_the_padding_of_an_infinite_map_is_no_way_round(ground):
    def chunked(name, drawing):
        data = [int(tile) for row in [*drawing.replace(".", "0").split(), "00000"] for tile in row]
        return {"type": "tilelayer", "name": name, "chunks": [{"x": 0, "y": 0, "width": 5, "height": 4, "data": data}]}

    ends = {"type": "objectgroup", "objects": [{"name": "start", "y": 15}, {"name": "exit", "x": 45, "y": 15}]}
    layers = [chunked("Walls", "..1.. ..1.. ..1.."), ends, *([chunked("Ground", ground)] if ground else [])]
    assert cost_of(as_json(layers=layers)) is None


def test_walls_may_lie_in_several_layers():
    upper, lower = "..1.. ..1.. .....", "..... ..... ..1.."
    assert cost_of(level(tiles("Rocks", upper), tiles("Rocks", lower), ENDS), "layer=rocks") is None
    assert cost_of(level(tiles("A", upper), tiles("B", lower), ENDS), "wall=1") is None
    assert cost_of(level(f'<group name="Collision">{tiles("A", upper)}{tiles("B", lower)}</group>', ENDS)) is None
    both = level(tiles("Collision", upper), tiles("Walls", lower), ENDS)
    assert "layer=Collision,Walls" in read(both)[0].message
    assert (cost_of(both, "layer=Collision,Walls"), cost_of(both, "ignore=Walls")) == (None, 6)


def test_the_options_name_objects_and_tiles():
    things = objects(
        point("Hero", 1, 0), point("Ladder", 1, 4), '<object type="Gate" x="20" y="10" width="10" height="10"/>'
    )
    assert cost_of(level(CORRIDOR, things), "start=hero goal=ladder") == 4
    assert cost_of(level(CORRIDOR, things), "start=hero goal=ladder wall=gate") is None
    painted = level(tileset('<tile id="2" type="stairs"/>'), CORRIDOR, tiles("Items", "..... 2..3. ....."))
    assert cost_of(painted, "start=2 goal=stairs") == 3


def test_a_start_on_the_very_edge_of_a_wall_stands_beside_it():
    assert problem_of(level(CORRIDOR, objects('<object name="start" x="5" y="20"/>', EXIT))).start == (1, 0)


def test_a_key_to_the_exit_is_no_exit():
    assert cost_of(level(CORRIDOR, objects(START, EXIT, point("exit_key", 1, 1)))) == 4


def test_a_slanted_wall_is_refused_by_name():
    ramp = objects('<object name="ramp"><polygon points="0,0 30,30 0,30"/></object>', name="Collision")
    assert "the object 'ramp' of the layer 'Collision'" in read(level(ramp, ENDS))[0].message


@pytest.mark.parametrize("flipped", [29 + 0xA0000000, 29 + 0xA0000000 - 2**32, 29 + 0x40000000])
def test_a_flipped_tile_keeps_its_number_in_an_exported_layer(flipped):
    assert cost_of(f"-1,29,-1,-1\n-1,{flipped},-1,-1\n-1,29,-1,-1", "wall=29 start=0,0 goal=0,3") is None
