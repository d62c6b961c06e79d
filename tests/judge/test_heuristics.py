"""A class of heuristics, of which none holds up the rest; and one that is called only as needed."""

import pytest

from solvers import make_maze, solve
from solvers.classroom.reading.code import Finder
from solvers.judge.heuristics import read_heuristics
from solvers.runtime.errors import InputError
from tests.support import posix_only

HEAD = "def h(state, goal):\n    "
BY_ITS_HELPER = HEAD + "import utils\n    print('debugging')\n    return utils.WEIGHT * (state != goal)"
FROM_ITS_LIBRARY = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/lib')\n"
FROM_ITS_LIBRARY += BY_ITS_HELPER.replace("utils", "far")
NEEDS_THE_USUAL = (
    "import math\ndef deep(n):\n    return n and deep(n - 1)\n" + HEAD + "return deep(500) + math.dist([0], [0])"
)
CLASS = {
    "a-fair": (BY_ITS_HELPER, "2 2 2 0 0 0 true true"),
    "b-endless": (HEAD + "while True: pass", "2 0 0 0 2 0"),
    "c-unfair": (BY_ITS_HELPER, "2 2 2 0 0 0 false false"),
    "endless-load": ("import time; time.sleep(600)", "2 0 0 0 2 0"),
    "flood": (HEAD + "while True: print('x' * 1000000)", "2 0 0 0 0 2"),
    "limiter": ("import sys\nsys.setrecursionlimit(200)\n" + HEAD + "return 0", "2 2 2 0 0 0 true true"),
    "meddler": ("import math\nmath.dist = lambda *_: 9\n" + HEAD + "return 0", "2 2 2 0 0 0 true true"),
    "needs-both": (NEEDS_THE_USUAL, "2 2 2 0 0 0 true true"),
    "nested-a": (FROM_ITS_LIBRARY, "2 2 2 0 0 0 true true"),
    "nested-unfair": (FROM_ITS_LIBRARY, "2 2 2 0 0 0 false false"),
    "segfault": (HEAD + "import ctypes; ctypes.string_at(0)", "2 0 0 0 0 2"),
    "syntax": ("def h(:", "2 0 0 0 0 2"),
    "unnamed": ("def other(): pass", "2 0 0 0 0 2"),
}


@posix_only
def test_a_bad_heuristic_costs_only_itself(site, scratch):
    for name, (code, _) in CLASS.items():
        site.write(f"subs/{name}/mine.py", code)
        for helper in ("utils.py", "lib/far.py"):
            site.write(f"subs/{name}/{helper}", f"WEIGHT = {9 if 'unfair' in name else 1}")
    options = "--heuristic", "subs/*/mine.py:h", "--algorithms", "bfs", "--time-limit", 1.5, "--jobs", 1
    printed = site.run("1203\n0132", *options, "--pictures", 1, status=1)
    grades = {row.pop("who"): " ".join([*row.values()][:8]).strip() for row in site.rows("grades.csv")}
    assert grades == {name: grade for name, (_, grade) in CLASS.items()}, printed
    assert "debugging" not in printed and "while it was loaded" in printed and "SIGSEGV" in printed
    page = site.page("feedback/c-unfair.html")
    assert "It is not admissible" in page and "a-fair" not in page
    assert "fair" not in site.page("12031230/frontier.svg")
    assert not list(scratch.iterdir())


def test_heuristics_of_two_files_are_held_against_each_other(site):
    site.write("zero.py", HEAD + "return 0")
    site.write("one.py", HEAD + "return int(state != goal)")
    site.run("1203", "--heuristic", "zero.py:h", "--heuristic", "one.py:h", "--algorithms", "bfs", "--pictures", "none")
    audits = site.results("12031230")["audits"]
    assert (audits["one"]["dominates"], audits["zero"]["dominates"]) == (["zero"], [])
    assert audits["manhattan"]["dominates"][-2:] == ["zero", "one"]


@posix_only
def test_an_endless_loop_is_stopped_inside_compiled_code_and_on_a_maze(site):
    site.write("board.py", HEAD + "while state[0][0] == 5 and state[3][3] == 0:\n        pass\n    return 0")
    site.write("maze.py", "def g(cell, goal):\n    while cell == (1, 3): pass\n    return 0")
    options = "--heuristic", "board.py:h", "--maze-heuristic", "maze.py:g", "--algorithms", "bfs,ida-h,astar-g"
    batch = "5 1 2 3/9 6 7 4/13 10 11 8/14 15 12 0\nmaze random size=5x5 generator=scatter density=0"
    site.run(batch, *options, "--time-limit", 1, "--pictures", "none", status=1)
    assert [row["status"] for row in site.rows()] == ["solved", "limit"] * 2


def test_a_maze_heuristic_is_asked_only_about_the_cells_that_the_search_meets():
    asked = []

    def taxicab(cell, goal):
        asked.append(cell)
        return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])

    maze = make_maze([[0] * 300] * 300, (5, 5), (5, 45))
    own, built_in = solve(maze, heuristic=taxicab), solve(maze)
    assert (own.expanded, own.cost, own.optimal) == (built_in.expanded, 40, True)
    assert len(asked) == len(set(asked)) == own._run.heuristic_calls == 3 * 40 + 2
    hasty = solve(maze, heuristic=lambda cell, goal: 2 * taxicab(cell, goal))
    assert hasty.optimal is (hasty.cost == built_in.cost)


def test_a_requirement_audits_every_cell_even_after_a_sample_passed(site):
    site.write("far.py", "def h(cell, goal):\n    return 999 * (cell == (119, 119))")
    line = "maze random size=120x120 generator=scatter density=0 goal=0,3"
    options = "--maze-heuristic", "far.py:h", "--algorithms", "astar-h"
    assert "admissible: no counterexample in" in site.run(line, *options)
    assert "calls of the heuristic took" in site.reports()[0].read_text("utf-8")
    assert "at [119, 119]" in site.run(line, *options, "--require", "admissible", status=1)


def test_namesakes_go_by_their_paths_and_a_lone_fault_is_refused(site, monkeypatch):
    monkeypatch.chdir(site.folder)
    for file in ("ann/mine.py", "ben/mine.py", "manhattan.py"):
        site.write(file, HEAD + "return 0")
    site.write("bad.py", "def h(:")

    def names(*options):
        return [
            one.name for one in read_heuristics({"puzzle": options}, False, False, Finder((), None).heuristic_files)
        ]

    assert names("ann/mine.py:h", "ben/mine.py:h", "./ann/mine.py:h") == ["ann", "ben"]
    assert names("*.py:h") == ["bad", "own-manhattan"]
    for option, cause in (
        ("bad.py:h", "does not load"),
        ("manhattan.py:other", "no function"),
        ("x*.py:h", "matches no"),
    ):
        with pytest.raises(InputError, match=cause):
            names(option)
