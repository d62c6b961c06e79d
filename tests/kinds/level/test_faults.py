"""Files on which a claim, a reading or a check can go wrong, with their right answers."""

import json
from pathlib import Path

import pytest
from PIL import Image

import solvers
from solvers import InputError, solve
from solvers.kinds.reading.shared_options import parse_shared
from tests.formats.readings import cases_in, check_readings
from tests.formats.tiled_maps import CORRIDOR, ENDS, level, objects, tileset
from tests.support import read, rejection_of

FAULTS = Path(__file__).parent.parent / "faults"
LEVELS = FAULTS / "levels"
QUICK = "--algorithms", "astar", "--pictures", "none"


def test_every_line_of_the_list_gives_its_answer(tmp_path):
    check_readings(tmp_path, FAULTS, cases_in(FAULTS / "faults.tsv"))


def test_a_listing_that_was_cut_short_claims_no_nearest_soft_lock(site):
    site.run(f"maze {LEVELS / 'near-trap.txt'} softlocks=none", "--algorithms", "astar", "--max-nodes", 2000, status=1)
    page = " ".join(site.reports()[0].read_text("utf-8").split())
    assert "One is 1 move away" in page and "--max-nodes lists more" in page
    assert "The nearest" not in page and "shortest way into" not in page


@pytest.mark.parametrize("line", ["maze l.txt keys=a:A", "graph S -> A 1; S -> B 2; start S; goal A B visit=all"])
def test_what_is_unsolvable_has_no_bound(site, line):
    site.write("l.txt", "########\n#S.AaE.#\n########")
    site.run(line, "--algorithms", "astar,hill-climbing,greedy", "--pictures", "none")
    page = site.reports()[0].read_text("utf-8")
    assert "Unsolvable" in page and "the bound of" not in page


def test_large_whole_costs_are_compared_exactly(site):
    options = "--problem", f"{FAULTS / 'large-costs.py'}:Big", "--require", "admissible", *QUICK
    said = site.run("", *options, status=1)
    assert "not admissible" in said and "2,000,000,000,000, proven" not in said


@pytest.mark.parametrize("algorithm", ["dijkstra", "astar"])
@pytest.mark.parametrize("ties", ["oldest", "newest", "name"])
def test_a_tour_breaks_decimal_ties_as_whole_ones(algorithm, ties):
    def run(unit):
        edges = {"S": {"A": 1, "B": 3}, "A": {"C": 2}, "B": {"G": 4}, "C": {"G": 4}, "G": {"H": 1}}
        graph = {node: {to: cost / unit for to, cost in costs.items()} for node, costs in edges.items()}
        return solve(solvers.make_graph(graph, "S", ["G", "H"], visit="all"), algorithm, rules=f"ties={ties}")

    whole, decimal = run(1), run(10)
    assert (decimal.moves, decimal.expanded, decimal.cost) == (whole.moves, whole.expanded, 0.8)


def test_greedy_keeps_the_first_way_to_a_state_where_ties_go_to_the_oldest():
    (graph,) = solvers.parse("graph S -> B 2; S -> D 5; B -> D 1; D -> G 1; h S 3; h B 1; h D 2; start S; goal G")
    assert (solve(graph, "greedy", rules="cs188").cost, solve(graph, "greedy").cost) == (6, 4)


@pytest.mark.parametrize(
    ("content", "end"),
    [
        ((LEVELS / "sealed-exit.txt").read_text(), "goal=1,5"),
        ((LEVELS / "sealed-exit.txt").read_text(), "start=3,5"),
        ("#######\n#S.x#E#\n#.....#\n#######", "goal=x"),
        (level(CORRIDOR, ENDS), "goal=1,1"),
        (level(CORRIDOR, ENDS), "start=1,1"),
        ("S -> A 1\nG -> A 1\nstart S\ngoal G", "goal=A"),
    ],
    ids=range(6),
)
def test_an_end_for_the_whole_batch_may_not_replace_a_files_own(site, content, end):
    site.write("l.txt", content)
    assert "in --with replaces" in site.run("", "l.txt", "--with", f"{end} expect=solvable", *QUICK, status=1)
    site.run(f"{'graph' if '->' in content else 'maze'} l.txt {end}", "--with", "expect=solvable", *QUICK)


def test_keys_are_paired_by_a_property_or_it_is_said_not_to_matter(site):
    line = f"maze {LEVELS / 'swapped-colours.tmx'} spend=keys"
    site.run(f"{line} keys=Key.red:Door.red,Key.blue:Door.blue expect=unsolvable", *QUICK)
    site.run(f"{line} keys=Key:Door ignore=color expect=solvable", *QUICK)


def test_a_baseline_fails_a_level_that_is_won_at_its_start_or_gone(site):
    site.write("levels/a.xsb", "#####\n#@$.#\n#####")
    gone = site.write("levels/b.txt", "S.E")
    site.run("", "levels", "--out", "before", *QUICK)
    gone.unlink()
    site.run("", "levels", "--baseline", "before", *QUICK)
    assert "b: it is gone" in site.run("", "levels", "--baseline", "before", "--worse", "either", *QUICK, status=1)
    site.write("levels/a.xsb", "#####\n#@ *#\n#####")
    assert "won at its start" in site.run("", "levels", "--baseline", "before", *QUICK, status=1)


@pytest.mark.parametrize(
    ("content", "named", "unnamed"),
    [
        ((LEVELS / "coins.ber").read_text(), "collect=C", "wall="),
        ((LEVELS / "advice-loop.txt").read_text(), "no meaning", "wall=k,w"),
        ("a = [[0, 0, 1], [1, 0, 0]]\nb = [[0, 1, 1], [0, 0, 0]]", "layer=b", "format="),
        ("image: map.pgm\nresolution: 0.05\norigin: [0.0, 0.0, 0.0]\nnegate: 0", "no form", "maze?"),
    ],
    ids=range(4),
)
def test_only_advice_that_works_is_given(content, named, unnamed):
    message = rejection_of(content)
    assert named in message and unnamed not in message


def test_a_tilesets_picture_is_no_level(site):
    site.write("levels/a.tmx", level(tileset('<image source="art/tiles.png"/>'), CORRIDOR, ENDS))
    (site.folder / "levels/art").mkdir()
    Image.effect_noise((64, 64), 90).save(site.folder / "levels/art/tiles.png")
    said = site.run("", "levels", "--with", "expect=4", *QUICK)
    assert "1 of 1 check passed" in said and "tiles.png" not in said


def test_an_object_that_collides_is_a_wall():
    crate = '<object name="Crate" x="20" y="10" width="10" height="10"><properties><property name="collides" value="true"/></properties></object>'  # noqa: E501
    (entry,) = read(level(CORRIDOR, ENDS, objects(crate)))
    assert not entry.doubts and solve(entry.problem).status == "unsolvable"


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ((LEVELS / "titles.sok").read_text(), ["Ash", "Birch", "Cedar"]),
        ((LEVELS / "titles-below.xsb").read_text().replace("; ", "; L"), ["L1", "L2", "L3"]),
        ((LEVELS / "titles-in-notes.sok").read_text(), ["One", "Two", "3"]),
        ((LEVELS / "solutions.sok").read_text(), ["1", "2", "3"]),
        ((LEVELS / "yard.slc").read_text(), ["one", "two"]),
        ("; A\n\n{0}\n\n; B\n\n{0}\n\n; the end", ["A", "B"]),
        ("{0}\n\n; A\n\n{0}\n\n; B\n", ["A", "B"]),
        ("Title: A\n\n{0}\n\nTitle: B\n\n{0}\n", ["A", "B"]),
        ("Title: Set\n\n{0}\n\nTitle: A\nAuthor: X\n\n{0}\n\nTitle: B\n", ["A", "B"]),
        ("A\n{0}\nAuthor: X\n\nB\n{0}\nA hard one.\n", ["A", "B"]),
    ],
    ids=range(10),
)
def test_sokobans_titles_go_to_their_own_boards(text, titles):
    assert [entry.title for entry in read(text.format("######\n#@$ .#\n######"))] == [f"level {one}" for one in titles]


def test_a_known_solution_is_replayed_and_stands_in_for_a_search(site):
    site.write("l.xsb", "########\n#@ $  .#\n########")
    cut = "--max-nodes", 2, *QUICK
    assert "not proven" in site.run("maze l.xsb expect=solvable", *cut, status=1)
    assert "Solved in 6 moves by the known solution" in site.run("maze l.xsb solution=rlr3R expect=..6", *cut)
    assert "not proven" in site.run("maze l.xsb solution=rlr3R expect=6", *cut, status=1)
    assert "does not win" in site.run("maze l.xsb solution=rR", *QUICK, status=1)
    assert "move 2 of the known solution, U, is not allowed" in site.run("maze l.xsb solution=ru", *QUICK, status=1)
    assert "is no move" in site.run("maze l.xsb solution=fly", *QUICK, status=2)
    assert [entry.solution and entry.solution.cost for entry in read((LEVELS / "solutions.sok").read_text())] == [
        1,
        2,
        None,
    ]


@pytest.mark.parametrize(
    ("text", "options", "cost"),
    [("#C.S.C#", "collect=C", 6), ("#a.S.C#", "collect=C keys=a:A visit=all", 6), ("#a.S.C#", "collect=C keys=a:A", 2)],
)
def test_a_level_with_no_exit_ends_when_all_is_taken(text, options, cost):
    (entry,) = read(f"#######\n{text}\n#######", shared=parse_shared(options))
    assert solve(entry.problem).cost == cost and "no exit" in entry.assumptions[0]


def test_an_int_grid_of_many_values_is_read_or_refused():
    def project(named):
        values = [{"value": value, "identifier": f"v{value}"} for value in range(1, named)]
        layer = {"__identifier": "Walls", "__type": "IntGrid", "__cWid": 300, "__cHei": 300}
        levels = [{"identifier": "L", "layerInstances": [layer | {"intGridCsv": [0, 0, *range(1, 89_999)]}]}]
        return json.dumps({"defs": {"layers": [{"identifier": "Walls", "intGridValues": values}]}, "levels": levels})

    assert solve(solvers.parse(project(0), options="start=0,0 goal=0,1")[0]).cost == 1
    assert "more than the limit" in rejection_of(project(90_000))


def test_a_level_past_its_limits_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr("solvers.kinds.level.contents.Contents.of", None)
    with pytest.raises(InputError, match="limit of 1,048,576 cells"):
        solvers.parse("\n".join(["#" + "~" * 1100] * 1100), options="ice=~ start=0,1 goal=0,2")
    with pytest.raises(InputError, match="larger than the limit"):
        solvers.parse("9999#" * 1000 + "\n#@$.#", options="format=sokoban")


def test_numbers_within_a_frame_of_letters_are_read():
    (entry,) = read("a,a,a,a\na,3,2,a\na,2,4,a\na,a,a,a", shared=parse_shared("ignore=a"))
    assert solve(entry.problem).cost == 6
