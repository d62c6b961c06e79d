"""Published optima, reach=all, and the results of code that may depend on more than its own text."""

import pytest

from solvers import compare, make_maze
from solvers.batch import search_job
from solvers.kinds.maze.solve import MazeSolver
from solvers.runtime.user_code import UserCode

QUICK = ("--pictures", "none")
MAP = "type octile\nheight 3\nwidth 7\nmap\n.....@.\n.....@.\n.....@.\n"


def scenario(site, *rows):
    site.write("a.map", MAP)
    return site.write("a.scen", "version 1\n" + "".join(f"0 a.map 7 3 {row}\n" for row in rows))


def test_a_published_optimum_is_knowledge_until_a_run_contradicts_it(site):
    file = scenario(site, "0 2 4 0 4.82842712", "0 0 6 0 0")
    assert "2 of 2 checks passed" in site.run("", file, "--algorithms", "weighted-astar,dfs", *QUICK)
    assert [row["optimal"] for row in site.rows()] == ["false", "true", "", ""]
    site.run("", file, "--algorithms", "dfs", *QUICK)
    assert site.rows()[0]["optimal"] == "false" and "The published optimum is 4.828" in site.page()
    printed = site.run(
        "", scenario(site, "0 0 4 2 4", "0 0 1 0 2", "0 0 2 0 0"), "--algorithms", "astar", *QUICK, status=1
    )
    assert "0 of 3 checks passed" in printed and "published as 4, but the optimum is 4.828" in printed


ROWS = [f"{x} {y} 0 0 {max(x, y) + min(x, y) * (2**0.5 - 1):.8f}" for x in range(1, 5) for y in range(3)]


@pytest.mark.parametrize("seconds", [0, 60])
def test_rows_that_travel_together_are_all_reported_and_fail_alone(site, monkeypatch, seconds):
    def failing_on_one(solver, wanted):
        if solver.problem.start == (1, 2):
            raise RuntimeError("a fault of ours")
        return survey(solver, wanted)

    survey = MazeSolver.survey
    monkeypatch.setattr(MazeSolver, "survey", failing_on_one)
    monkeypatch.setattr(search_job, "_SECONDS_FOR_A_BUNDLE", seconds)
    site.run("", scenario(site, *ROWS), "--algorithms", "jps", *QUICK, status=1)
    assert [row["status"] for row in site.rows()] == ["solved"] * 4 + ["error"] + ["solved"] * 7
    assert len(site.reports()) == 12


def test_the_length_after_a_board_is_its_published_optimum(site):
    site.run("1 8 6 7 2 5 4 3 0 1 31\n2 1 2 3 4 5 6 7 0 8 1", "--algorithms", "greedy", *QUICK)
    assert [row["optimal"] for row in site.rows()] == ["false", "true"]
    assert "published as 29" in site.run("1 8 6 7 2 5 4 3 0 1 29", "--algorithms", "astar", *QUICK, status=1)


def test_huge_costs_that_differ_are_not_both_optimal():
    maze = make_maze([[1, 501.5, 1e12], [1, 1, 1.5]], (0, 0), (0, 2), costs=True)
    assert compare(maze, ["bfs", "dijkstra"])["optimal"].tolist() == [False, True]


def test_ranges_and_reach_for_a_whole_folder(site):
    for name, text in {"good": "S...E", "short": "SE...", "sealed": "S...E\n#####\n#..##"}.items():
        site.write(f"levels/{name}.txt", text)
    for _ in range(2):  # the second time from the stored results
        printed = site.run("", "levels", "--with", "expect=3..9 reach=all", "--algorithms", "bfs", *QUICK, status=1)
        assert "4 of 6 checks passed" in printed and "expected 3..9, but the optimum is 1" in printed
        assert "cannot reach 2 open cells, such as 2,1" in printed
    assert [file.parent.name[:6] for file in site.out.glob("*/sealed.png")] == ["sealed"]


@pytest.mark.parametrize(
    ("code", "file", "fair", "unfair"),
    [
        ("def h(s, g): return float(open('w.txt').read()) * (s != g)", "w.txt", "1", "9"),
        ("def h(s, g):\n    from lib.w import W\n    return W * (s != g)", "lib/w.py", "W = 1", "W = 9"),
    ],
)
def test_a_heuristic_is_run_again_when_what_it_reads_may_have_changed(site, code, file, fair, unfair):
    site.write("mine.py", code)
    for text, status in ((fair, 0), (unfair, 1), (fair, 0)):
        site.write(file, text)
        site.run(
            "1203",
            "--heuristic",
            "mine.py:h",
            "--require",
            "admissible",
            "--algorithms",
            "astar-h",
            *QUICK,
            status=status,
        )


@pytest.mark.parametrize(
    ("code", "is_reused"),
    [
        ("import math\nfrom itertools import product", True),
        ("from beside import W", True),
        ("import numpy", False),
        ("import random", False),
        ("from pathlib import Path", False),
        ("import reads", False),
        ("W = __import__('os')", False),
    ],
)
def test_only_code_that_is_sure_to_do_the_same_keeps_its_key(site, code, is_reused):
    site.write("beside.py", "W = 1")
    site.write("reads.py", "W = open('w.txt')")
    file = str(site.write("mine.py", code))
    assert (UserCode.read(file).key == UserCode.read(file).key) == is_reused
