"""Levels from Pacman's, Sokoban's, Tiled's and LDtk's files, and their checks."""

import csv
import json

import pytest

import solvers
from tests.formats import tiled_maps as tiled
from tests.support import PROJECT, PUBLIC_DATA, Site, entry_of, needs_public_data, read, rejection_of

QUICK = ("--algorithms", "astar", "--pictures", "none")
ONE, TWO, THREE = ("######\n#@$ .#\n######", "#######\n#@ $ .#\n#######", "########\n#@  $ .#\n########")


def costs(text, **shared):
    return [(entry.title, solvers.solve(entry.problem).cost) for entry in read(text, shared=shared)]


def test_pacman_eats_every_dot_unless_told_otherwise():
    layout = "%%%%%%%\n%. P .%\n%%%%%%%"
    assert [costs(layout, **options)[0][1] for options in ({}, {"goal": "."}, {"visit": "any"})] == [6, 2, 2]


@pytest.mark.parametrize(
    "text",
    [
        f"; A set\n; by nobody\n; at all\n\n; First\n\n{ONE}\n\n; Second\n\n{TWO}\n",
        f":: notes\nCollection: Two\n\n{ONE}\nTitle: First\nAuthor: A\n\nSolution\nRR\n\n{TWO}\nTitle: Second",
        f"Title: First\n{ONE}\nTitle: Second\n{TWO}".replace(" .", "-.").replace("\n", "\r\n"),
        f"First\n{ONE}\n\nSecond\n7#|#p-b_.#|3(2#)#",
    ],
)
def test_sokobans_titles_and_spellings(text):
    assert costs(text) == [("level First", 2), ("level Second", 3)]
    assert costs(text, level="2") == costs(text, level="second") == [("level Second", 3)]


def test_a_broken_sokoban_level_costs_only_itself(site):
    site.write("set.xsb", "\n\n".join([ONE.replace("$", " "), TWO, THREE.replace("@", "?"), ONE.replace("@", " ")]))
    said = site.run("", "set.xsb", *QUICK, status=2)
    for words in ("set.xsb:1: error: in the level '1'", "only 0 of its 1 targets", "'?' is none", "0 players"):
        assert words in said
    assert [row["cost"] for row in site.rows()] == ["3"]
    assert "no level '9'" in site.run("maze set.xsb level=9", status=2)


def door(column, colour, height=10):
    properties = f'<properties><property name="colour" value="{colour}"/></properties>'
    return f'<object type="Door" x="{10 * column + 1}" y="10" width="2" height="{height}">{properties}</object>'


def test_tiled_objects_tiles_and_layers_take_mechanics():
    hall = tiled.tiles("Walls", "11111 ..... .....")
    start, key = tiled.point("start", 1, 1), tiled.point("Key", 2, 0)
    things = tiled.objects(start, tiled.EXIT, key, door(2, "red", height=20))
    assert costs(tiled.level(hall, things), keys="Key:Door") == costs(tiled.level(hall, things), keys="key:Door.red")
    assert costs(tiled.level(hall, things), keys="Key:Door")[0][1] == 7
    assert costs(tiled.level(hall, things.replace(key, "")), keys="Key:Door")[0][1] is None
    in_the_wall = tiled.tiles("Walls", "11111 ..7.. ..1..")
    assert costs(tiled.level(in_the_wall, tiled.objects(start, tiled.EXIT, key)), keys="Key:7")[0][1] == 7
    (icy,) = read(
        tiled.level(tiled.CORRIDOR, tiled.tiles("Ice", "..... .222. ....."), tiled.ENDS), shared={"ice": "Ice"}
    )
    assert (solvers.solve(icy.problem).cost, icy.doubts) == (1, ())
    (unexplained,) = read(tiled.level(hall, things), shared={"keys": "Key:Door.blue"})
    assert "'Door.red'" in unexplained.doubts[0]


def test_a_layer_is_not_left_out_with_its_door():
    text = tiled.level(
        tiled.CORRIDOR, tiled.tiles("Things", "..... .456. ....."), tiled.objects(tiled.START, tiled.EXIT, name="Ends")
    )
    assert "the tile 4." in entry_of(text, shared={"keys": "6:5"}).doubts[0]
    for option in ({"ignore": "4"}, {"open": "Things"}):
        assert costs(text, keys="6:5", **option)[0][1] is None
    (refusal,) = read(text, shared={"keys": "6:5", "ignore": "things"})
    assert "the layer 'Things' is ignored, but the rules name 6 and 5 in it" in str(refusal)
    assert costs(text, keys="6:5", ignore="Things,6,5")[0][1] == 4


def test_a_layer_of_objects_is_not_left_out_with_its_door():
    text = tiled.level(tiled.CORRIDOR, tiled.ENDS, tiled.objects(door(2, "red"), name="Gates"))
    (refusal,) = read(text, shared={"keys": "Key:Door", "ignore": "Gates"})
    assert "the layer 'Gates' is ignored, but the rules name 'Door' in it" in str(refusal)
    assert costs(text, keys="Key:Door", ignore="Gates,door")[0][1] == 4


@pytest.mark.parametrize("wall", ["Rock", "4"])
def test_a_wall_blocks_the_way_in_an_ignored_layer(wall):
    rocks = tiled.tileset('<tile id="3" type="Rock"/>')
    for props in (
        tiled.tiles("Props", "..... .54.. ....."),
        tiled.objects('<object gid="4" x="20" y="20"/>', name="Props"),
    ):
        assert costs(tiled.level(rocks, tiled.CORRIDOR, props, tiled.ENDS), wall=wall, ignore="Props")[0][1] is None


def test_a_tile_that_is_placed_as_an_object_goes_by_its_number():
    text = tiled.level(
        tiled.tileset(), tiled.CORRIDOR, tiled.ENDS, tiled.objects(f'<object gid="{7 + 2**31}" x="20" y="20"/>')
    )
    assert "the tile 7." in entry_of(text).doubts[0]
    assert costs(text, keys="8:7")[0][1] is None
    assert costs(text, goal="7")[0][1] == 2


def test_a_templates_tile_goes_by_its_number_in_the_map(site):
    site.write("set.tsj", "{}")
    site.write("parts/door.tx", '<template><tileset firstgid="1" source="../set.tsj"/><object gid="3"/></template>')
    placed = tiled.objects('<object template="parts/door.tx" x="20" y="20"/>')
    tilesets = tiled.tileset(), '<tileset firstgid="11" source="set.tsj"/>'
    file = site.write("a.tmx", tiled.level(*tilesets, tiled.CORRIDOR, tiled.ENDS, placed))
    for options, cost in (("wall=13", None), ("keys=14:13", None), ("wall=3", 4)):
        assert solvers.solve(solvers.read(file, options=options)[0]).cost == cost


def test_an_end_in_an_ignored_layer_does_not_count():
    sketches = tiled.objects(tiled.point("exit", 1, 1), name="Sketches")
    assert costs(tiled.level(tiled.CORRIDOR, tiled.ENDS, sketches), ignore="Sketches")[0][1] == 4
    (refusal,) = read(tiled.level(tiled.CORRIDOR, tiled.objects(tiled.START), sketches), shared={"ignore": "Sketches"})
    assert "the only goal lies in the layer 'Sketches'" in str(refusal)
    marked = tiled.level(tiled.CORRIDOR, tiled.tiles("Things", "..... 2.4.3 ....."))
    assert "the tile 4." in entry_of(marked, shared={"start": "2", "goal": "3"}).doubts[0]


def test_ignoring_the_plain_doors_hides_no_locked_one():
    plain = '<object type="Door" x="10" y="10" width="10" height="10"/>'
    text = tiled.level(tiled.CORRIDOR, tiled.ENDS, tiled.objects(plain, door(2, "blue"), name="Door"))
    assert costs(text, keys="Key:Door.blue", ignore="Door")[0][1] is None
    (doubt,) = entry_of(text, shared={"keys": "Key:Door.bleu", "ignore": "Door"}).doubts
    assert "the object 'Door.blue'. The rules name 'Key' and 'Door.bleu', which this map lacks" in doubt
    assert not entry_of(text, shared={"keys": "Key:Door.red", "ignore": "Door,Door.blue"}).doubts


def ldtk_level(name, key, rows):
    entities = [
        {
            "__identifier": kind,
            "__grid": [x, y],
            "px": [8 * x + 4, 8 * y + 8],
            "__pivot": [0.5, 1],
            "width": 8,
            "height": 8,
        }
        for y, row in enumerate(rows)
        for x, letter in enumerate(row)
        if (kind := {"S": "Player", "E": "Ladder", "k": "Key", "D": "Door"}.get(letter))
    ]
    size = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": 8}
    values = [{"#": 1, "~": 2}.get(letter, 0) for row in rows for letter in row]
    layers = [
        {"__identifier": "Things", "__type": "Entities", "entityInstances": entities, **size},
        {"__identifier": "Ground", "__type": "IntGrid", "intGridCsv": values, **size},
    ]
    return {"identifier": name, "iid": key, "layerInstances": layers}


def ldtk(*levels):
    values = [{"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "frost"}]
    return json.dumps({"defs": {"layers": [{"identifier": "Ground", "intGridValues": values}]}, "levels": levels})


def test_an_ldtk_project_keeps_its_levels_apart_in_a_baseline(site):
    def run(*rows, more=(), status=0):
        levels = [ldtk_level(f"Level_{place}", key, [row, "#" * len(row)]) for place, (key, row) in enumerate(rows)]
        site.write("game/world/last.ldtkl", json.dumps(levels[-1]))
        levels[-1] = levels[-1] | {"layerInstances": None, "externalRelPath": "world/last.ldtkl"}
        site.write("game/world.ldtk", ldtk(*levels))
        options = "keys=Key:Door goal=Ladder ice=frost expect=solvable"
        return site.run("", "game", "--with", options, *QUICK, *more, status=status)

    first, second, baseline = ("a", "kS.DE"), ("b", "S~~.E"), ("--baseline", "before")
    assert "2 of 2 checks passed" in run(first, second, more=("--out", "before"))
    run(("new", "S.........E"), first, second, more=baseline)
    assert "rose from 5 to 6" in run(("new", "S.E"), ("a", "k.SDE"), second, more=baseline, status=1)
    assert "the Door at 0,3 has no key" in run(("a", ".S.DE"), second, status=1)
    run(("a", ".S..E"), second, more=baseline)
    assert "fell from 5 to 3" in run(("a", ".S..E"), second, more=(*baseline, "--worse", "shorter"), status=1)
    run(("a", "k.SDE"), second, more=(*baseline, "--worse", "shorter"))
    run(("a", "k.SDE"), second, more=(*baseline, "--worse", "either"), status=1)
    assert "damaged" in rejection_of(ldtk({"identifier": "A", "layerInstances": [{}]}))


def test_a_sokoban_level_is_still_itself_when_one_is_inserted(site):
    def collection(*boards):
        site.write("set.sok", "\n\n".join(f"; {number}\n{board}" for number, board in enumerate(boards, 1)))

    collection(ONE, TWO)
    site.run("", "set.sok", *QUICK, "--out", "before")
    collection(THREE, ONE, TWO)
    site.run("", "set.sok", *QUICK, "--baseline", "before", "--worse", "either")
    assert "Add --baseline" in site.run("", "set.sok", "--worse", "shorter", status=2)


def test_soft_locks_are_a_check_for_each_kind(site):
    site.write("pit.txt", "#####\n#S.E#\n##v##\n##.##\n#####")
    site.write("pond.map", "type octile\nheight 1\nwidth 4\nmap\n.WWW\n")
    site.write("open.txt", "S.\n.E")
    site.write("dots.txt", "S" + "E." * 12 + "\n" + "." * 25)
    lines = {
        "maze pit.txt one-way=arrows": "2 of 5 states can no longer win, such as 2,2, after R D",
        "maze pond.map start=0,2 goal=0,3": "1 of 4 states can no longer win, such as 0,0, after L L",
        "graph S -> A 1; A -> B 1; A -> G 1; G -> C 1; start S; goal G": "1 of 4 states can no longer win, such as B",
        "graph S -> A 1; S -> B 1; A -> B 1; start S; goal A B visit=all": "such as B (left: A), after B",
        "maze dots.txt visit=all": "could be listed, so soft locks are not ruled out",
    }
    said = site.run(
        "\n".join([*lines, "maze open.txt"]), "--with", "softlocks=none", "--max-nodes", 999, *QUICK, status=1
    )
    assert all(words in said for words in lines.values()) and "1 of 6 checks passed" in said, said
    jugs = "--problem", f"{PROJECT / 'inputs' / 'problems' / 'jugs.py'}:Jugs"
    said = site.run(
        "problem Jugs\nproblem Jugs big=4 small=2 want=1", *jugs, "--with", "softlocks=none", *QUICK, status=1
    )
    assert "1 of 2 checks passed" in said and "6 of 6 states can no longer win" in said


def test_reach_counts_the_cells_that_the_player_can_enter(site):
    site.write("side.txt", "######\n#S~~E#\n#A####\n#.####\n######")
    assert "cannot reach 2 open cells, such as 2,1" in site.run(
        "maze side.txt keys=a:A ice=~ reach=all", *QUICK, status=1
    )


def test_levels_and_tours_are_printed_asked_and_marked(site):
    site.write("door.txt", "#######\n#aS.AE#\n#######")
    lines = "maze door.txt keys=a:A name=Door\ngraph S -- A 1; S -- B 2; start S; goal A B visit=all name=Round"
    site.run(lines, "--algorithms", "astar", "--handout")
    assert "A door needs a key" in site.page("handout.html") and "visits A, B" in site.page("handout.html")
    assert site.page("handout/1.txt").splitlines()[4:] == ["start 1 2", "goal 1 5", "key 1 1 1", "door 1 1 1 4"]
    site.write("answers.csv", "who,problem,moves\nann,Door,LRRRR\nann,Round,S A S B\nbo,Door,RRR\nbo,Round,S B S A")
    said = site.run("", "out/handout.txt", "--answers", "answers.csv", "--algorithms", "astar", status=1)
    assert "ann: 2 of 2 passed (2 optimal)" in said and "R from 1,3 lacks a key for the door at 1,4" in said
    assert "1 more than the optimum of 4" in site.page("feedback/bo.html") and len(site.reports()) == 2


def test_a_heuristic_from_the_command_is_audited_on_every_state(site):
    site.write("mine.py", "def count(cell, left):\n    return 3 * len(left)")
    options = "--maze-heuristic", "mine.py:count", "--require", "admissible", "--algorithms", "astar-count"
    assert "estimates 3 at 1,2 taken 2" in site.run("%%%%%%\n%..P %\n%%%%%%", *options, status=1)


@needs_public_data
def test_every_line_of_the_public_list_gives_its_answer(tmp_path):
    cases = [line.split("\t")[:2] for line in (PUBLIC_DATA / "levels.tsv").read_text("utf-8").splitlines()[1:]]
    for folder in PUBLIC_DATA.iterdir():
        (tmp_path / folder.name).symlink_to(folder)
    lines = [
        f"maze {line.removeprefix('maze ')} expect={answer.replace('fails:soft', 'solvable')}" for line, answer in cases
    ]
    said = Site(tmp_path).run("\n".join(lines), *QUICK, status=1)
    assert "25 of 27 checks passed" in said and "soft lock: 6 of" in said and "soft lock: 4 of" in said


@needs_public_data
def test_the_published_counts_and_moves():
    def pacman(name):
        return solvers.read(PUBLIC_DATA / "pacman" / name)[0]

    counts = {"tinyCorners": 252, "mediumCorners": 1966, "bigCorners": 7949, "trickySearch": 16688}
    assert {name: solvers.solve(pacman(f"{name}.lay"), "bfs", rules="cs188").expanded for name in counts} == counts
    assert solvers.solve(pacman("medium_with_dots.txt")).expanded < 100_000
    assert solvers.solve(pacman("bigSearch.lay"), "nearest-first").status == "solved"
    levels = solvers.read(PUBLIC_DATA / "sokoban" / "microban.xsb")
    rows = list(csv.reader((PUBLIC_DATA / "sokoban" / "microban.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(levels) == 155
    assert all(solvers.solve(levels[int(number) - 1]).cost == int(moves) for number, moves in rows[1:60])


def test_a_level_that_has_lost_a_box_fails_its_check(site):
    site.write("l.txt", "#######\n#S.x.E#\n#######")
    line = "maze l.txt push=$:x expect=solvable"
    assert "boxes for only 0 of the 1 targets" in site.run(line, "--pictures", "none", status=1)
    site.run(f"{line} ignore=x", "--pictures", "none")


def test_a_lost_door_fails_a_baseline_even_at_the_same_cost(site):
    site.write("l.txt", "#######\n#Sa.AE#\n#######")
    site.run("maze l.txt keys=a:A", "--pictures", "none", "--out", "before")
    site.write("l.txt", "#######\n#Sa..E#\n#######")
    options = "--pictures", "none", "--baseline", "before"
    site.run("maze l.txt keys=a:A", *options)
    assert "its doors fell from 1 to 0" in site.run("maze l.txt keys=a:A", *options, "--worse", "shorter", status=1)


def test_a_collections_levels_go_by_their_titles_or_by_the_lines_name(site):
    short, long = "#####\n#@$.#\n#####", "#######\n#@ $ .#\n#######"
    site.write("c.xsb", f"; Kept\n{short}\n\n; Tower\n#####\n#.$@#\n#####")
    site.run("maze c.xsb", "--pictures", "none", "--out", "before")
    file = site.write("c.xsb", f"; Kept\n{short}\n\n; Swamp\n{long}")
    assert "1 gone" in site.run("maze c.xsb", "--pictures", "none", "--baseline", "before")
    assert entry_of(f"maze {file} level=2 name=mine").title == "mine"
