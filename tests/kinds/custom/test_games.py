"""A folder of levels under a user's own rules."""

import json
import shutil
from xml.etree import ElementTree

import pytest

import solvers
from tests.support import PROJECT

VAULT = PROJECT / "inputs" / "problems" / "vault"
RULES = "--problem", f"{VAULT}.py:Vault"
CHECKS = "--with", "expect=solvable softlocks=none", "--algorithms", "bfs"


def test_a_folder_is_guarded_through_its_edits(site):
    levels = shutil.copytree(VAULT, site.folder / "levels")
    site.write("levels/README.md", "Our levels.")
    site.write("levels/odd.lvl", "@ E")
    said = site.run("", "levels", *RULES, *CHECKS)
    assert "8 of 8 checks passed" in said and "Left out levels/README.md" in said
    costs = {row["name"]: row["cost"] for row in site.rows()}
    assert costs == {"cellars The switch": "10", "cellars Two holes": "18", "odd": "2", "porch": "6"}
    shutil.copytree(site.out, site.folder / "before")

    cellars = (levels / "cellars.txt").read_text()
    site.write(
        "levels/cellars.txt", "; First\n@E\n\n" + cellars.replace("#!  #   #", "#!  #  E#").replace("=  E", "=   ")
    )
    site.write("levels/porch.txt", "#########\n#@ $ O E#\n##   ####\n#########")
    site.write("levels/odd.lvl", "  E")
    said = site.run("", "levels", *RULES, *CHECKS, "--baseline", "before", "--junit", "junit.xml", status=2)
    assert "porch: it has a soft lock" in said and "cellars The switch: the cheapest cost rose from 10 to 11" in said, (
        said
    )
    page = site.page("changes.html")
    assert "3 problems got worse" in page and "2 cells changed, ringed" in page and "New: 1" in page
    assert "can no longer be read" in page and "Two holes" not in page and "goal has changed" not in page
    suite = ElementTree.parse(site.folder / "junit.xml").find("testsuite")
    assert (suite.get("errors"), suite.get("failures")) == ("1", "4")


TEXTS = """
class Line:
    def __init__(self, text):
        self.start, self.want = 0, text.count("#")
    def is_goal(self, state):
        return state == self.want
    def successors(self, state):
        yield "on", state + 1, 1

def levels(text):
    return [Line(part) for part in text.split("--")]
"""


def test_a_class_of_text_gets_each_file_and_each_board(site):
    site.write("rules.py", TEXTS)
    site.write("levels/a.json", '{"walls": "##"}')
    site.write("levels/b.sok", "; One\n#####\n#@$.#\n#####\n\n; Two\n######\n#@ $.#\n######\n")
    site.write("levels/old.bak", "#")
    site.run("", "levels", "--problem", "rules.py:Line", "--algorithms", "bfs", "--with", "ignore=.bak")
    assert {row["name"]: row["cost"] for row in site.rows()} == {"a": "2", "b One": "12", "b Two": "14"}
    assert 'src="level.png"' in site.page(f"{site.rows()[1]['directory']}/index.html")
    site.run("#--###", "--problem", "rules.py:levels", "--algorithms", "bfs")
    assert [row["cost"] for row in site.rows()] == ["1", "3"]


def test_a_line_that_names_the_class_chooses_its_files(site):
    site.write("list.txt", f"problem Vault[1] file={VAULT}/cellars.txt expect=18 name=second\n1203")
    site.run("", "list.txt", *RULES, "--algorithms", "bfs", "--pictures", "none")
    assert site.rows()[0]["name"] == "second" and len(site.rows()) == 2
    assert "with --problem" in site.run("dear reader, this is prose\nand no more than that", status=2)


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ("\ufeff#@ \r\n#E\r\n\r\n", {"level": ["#@", "#E"]}),
        ("; A\n@E\n; B\n@ E\n#\n", {"A": ["@E"], "B": ["@ E", "#  "]}),
        ("@E\nTitle: A\nAuthor: me\n\n@.E\n; B\n", {"A": ["@E"], "B": ["@.E"]}),
        ("; A\n\n@E\n\n; B\n\n@.E", {"A": ["@E"], "B": ["@.E"]}),
        ("Level 1\n######\n#@ $.#\n######\n", {"Level 1": ["######", "#@ $.#", "######"]}),
        ("######\n#@ $.#\n######\n; B\n#!!#\n#@!#", {"level": ["######", "#@ $.#", "######"], "B": ["#!!#", "#@!#"]}),
        ("Level: 2\nExit: E\n\n@E", {"level": ["@E"]}),
    ],
)
def test_the_levels_of_a_text_lose_no_row(tmp_path, text, levels):
    (tmp_path / "level.txt").write_bytes(text.encode())
    grids = solvers.read_grids(tmp_path / "level.txt")
    assert {grid.title: list(map("".join, grid.symbols)) for grid in grids} == levels
    assert grids[0][-1, 0] == grids[0][0, 99] == set()


def test_an_empty_line_between_rows_is_not_guessed_at(site):
    file = site.write("sky.txt", "@ E\n\n@E")
    assert "sky.txt:2: error: this empty line may part two levels" in site.run("", "sky.txt", *RULES, status=2)
    site.run("", "sky.txt", *RULES, "--with", "empty-lines=part", "--algorithms", "bfs", "--pictures", "none")
    assert [row["cost"] for row in site.rows()] == ["2", "1"]
    assert [(grid.rows, grid.columns) for grid in solvers.read_grids(file, "rows")] == [(3, 3)]


def test_a_map_names_its_layers_tiles_and_objects(tmp_path):
    key = {"type": "Key", "x": 16, "y": 0, "width": 16, "height": 16, "properties": [{"name": "c", "value": "red"}]}
    layers = [
        {"type": "tilelayer", "name": "Ground", "width": 3, "height": 1, "data": [1, 0, 2]},
        {"type": "objectgroup", "name": "Things", "objects": [key, {"name": "Start", "x": 4, "y": 4, "point": True}]},
    ]
    tilesets = [{"firstgid": 1, "tiles": [{"id": 1, "type": "Lava"}]}]
    level = {"width": 3, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": layers, "tilesets": tilesets}
    (tmp_path / "map.tmj").write_text(json.dumps(level))
    (grid,) = solvers.read_grids(tmp_path / "map.tmj")
    names = [{"Ground", "1", "Things", "Start"}, {"Things", "Key", "Key.red"}, {"Ground", "2", "Lava"}]
    assert [grid[0, column] for column in range(grid.columns)] == names
    assert grid.cells("Lava", "Key.red") == [(0, 1), (0, 2)]


TABLES = """
def note(what):
    with open("built.log", "a") as log:
        print(what, file=log)

note("module")

class Far:
    def __init__(self, weight=1):
        note("object")
        self.start, self.weight = 0, weight
    def is_goal(self, state):
        return state == 9
    def successors(self, state):
        return [("on", state + 1, 1), ("back", state - 1, 1), ("leap", state + 9, 10)]
    def heuristic(self, state):
        return self.weight * abs(9 - state)
"""


def test_a_users_word_stands_until_a_path_refutes_it(site):
    site.write("far.py", TABLES)
    given = "--problem", "far.py:Far", "--max-nodes", "5000"
    assert "not proven" in site.run("problem Far expect=9", *given, "--algorithms", "astar", status=1)
    (site.folder / "built.log").unlink()
    command = site.start("problem Far expect=9", *given, "--algorithms", "astar", "--assume", "admissible")
    assert command.wait() == 0 and (site.folder / "built.log").read_text().split() == ["module", "object"]
    (row,) = site.rows()
    assert row["optimal"] == "assumed" and "cheapest if the heuristic is admissible" in site.page()
    assert "proved" not in site.page(f"{row['directory']}/index.html")

    site.run("problem Far weight=3", *given, "--algorithms", "astar,dijkstra", "--assume", "admissible")
    assert [(row["cost"], row["optimal"]) for row in site.rows()] == [("9", "true"), ("10", "false")]
    assert "not admissible, as Dijkstra found" in site.page(f"{site.rows()[0]['directory']}/index.html")
    assert "--assume audits no" in site.run("", *given, "--assume", "admissible", "--require", "admissible", status=2)
