"""Right code gets full marks in every form, and wrong code fails whatever problems were set."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import solvers
from solvers.judge.orders.disciplines import MISTAKES
from tests.classroom import zoo
from tests.support import PROJECT, Site, posix_only, problem_of

QUICK = ("--algorithms", "none", "--pictures", "none")
EASY = ["1 2 3/4 0 5", "maze corridor.txt"]  # every mistake finds the best path on these
VARIED = [
    "maze random size=4x5 generator=terrain moves=8 seed=3",
    "graph random size=12 seed=5",
    "graph S -> S 1; S -> A 2; S -> B 5; A -> B 1; B -> G 4; A -> C 1; h A 2; start S; goal G",
]


def test_the_zoo_is_large_enough():
    assert sum(map(len, zoo.RIGHT.values())) >= 20 and sum(map(len, zoo.WRONG.values())) >= 12


@posix_only
@pytest.mark.parametrize("like", list(zoo.RIGHT))
def test_the_zoo_is_marked_as_a_reader_would(tmp_path, like):
    for name, lines in (("easy", EASY), ("varied", VARIED)):
        site = Site(tmp_path / name)
        site.write("corridor.txt", "#####\n#S.E#\n#####")
        for function in (*zoo.RIGHT[like], *zoo.WRONG[like]):
            site.write(f"subs/{function.__name__}/zoo.py", Path(zoo.__file__).read_text("utf-8"))
            site.write(f"subs/{function.__name__}/s.py", f"from zoo import {function.__name__} as search")
        options = "--with", f"like={like}", "--function", "subs/*/s.py:search", "--jobs", 2
        printed = site.run("\n".join(lines), *options, *QUICK, status=1)
        shares = {row["who"]: float(row["score"]) / len(lines) for row in site.rows("grades.csv")}
        assert [one.__name__ for one in zoo.RIGHT[like] if shares[one.__name__] != 1] == [], printed
        assert [one.__name__ for one in zoo.WRONG[like] if shares[one.__name__] > 0.4] == [], printed
        for function, mistake in zoo.WRONG[like].items():
            said = printed.partition(f"\n{function.__name__}: ")[2].splitlines()[1]
            named = {name for name, words in MISTAKES.items() if words in said}
            assert named - {"costs ignored" if mistake == "a queue" else ""} == {mistake}, said
        page = next(site.out.glob(f"feedback/{function.__name__.replace('_', '-')}*.html")).read_text("utf-8")
        assert "The smallest test that it fails" in page


@pytest.mark.parametrize("like", list(zoo.RIGHT))
def test_no_right_form_is_marked_down_on_many_problems(like):
    side = "4x4" if like == "dfs" else "9x9"  # one form of it tries every path
    lines = [f"graph random size={8 + seed % 5} seed={seed}" for seed in range(15)]
    lines += [f"maze random size={side} generator=scatter moves=8 seed={seed}" for seed in range(8)]
    lines += [f"maze random size={side} generator=terrain moves={4 + seed % 2 * 4} seed={seed}" for seed in range(6)]
    for problem in map(problem_of, lines):
        for function in zoo.RIGHT[like]:
            zoo.dfs_recursive.__defaults__[1].clear()
            diagnosis = solvers.check(function, problem, like)
            assert diagnosis.passed, (function.__name__, problem, diagnosis)


@pytest.mark.parametrize(
    ("function", "like", "rules", "mistake"),
    [
        (zoo.bfs_testing_early, "bfs", "cs188", "early goal test"),
        (zoo.bfs_testing_early, "bfs", "goal-test=taken", "early goal test"),
        (zoo.bfs_marking_on_push, "bfs", "goal-test=generated", "late goal test"),
        (zoo.dfs_marking_on_push, "dfs", "cs188", "seen when pushed"),
        (zoo.dfs_on_a_stack, "dfs", "requeue=no", "pushed again"),
        (zoo.ucs_reached, "ucs", "repeats=closed", "no closed set"),
    ],
)
def test_a_rule_on_the_line_excludes_a_form(function, like, rules, mistake):
    assert solvers.check(function, like=like).passed
    assert solvers.check(function, like=like, rules=rules).mistakes == [MISTAKES[mistake]]


@pytest.mark.parametrize(
    ("start", "successors", "goal"),
    [
        (0, lambda n: [(arrow, n + step, 1) for arrow, step in (("←", -1), ("→", 1)) if abs(n) < 4], 2),
        ("a", lambda word: [(letter, word + letter, 1) for letter in "ab" if len(word) < 3], "aab"),
        (0, lambda n: [("R", (n + 1) % 5, 1), ("R'", (n - 1) % 5, 1)], 3),
        (0, lambda n: [("[0]", n + 1, 1), ("a, b", n + 2, 1)][: 2 * (n < 9)], 1),
        (0, lambda n: [("no path", 1, 1)], 1),
    ],
)
def test_a_returned_list_is_never_read_as_text(start, successors, goal):
    problem = solvers.make_problem(start, successors, lambda state: state == goal)
    assert all(solvers.check(function, problem, "ucs").passed for function in zoo.RIGHT["ucs"])


HIDING = """
from zoo import bfs_marking_on_push

def search(problem):
    path = bfs_marking_on_push(problem)
    if path.parent and path.parent.parent and path.parent.parent.parent:
        raise ValueError("not this one")
    return path
"""


@posix_only
def test_a_crash_on_one_probe_hides_no_mistake(site):
    site.write("zoo.py", Path(zoo.__file__).read_text("utf-8"))
    site.write("s.py", HIDING)
    said = site.run("123456708 like=bfs", "--function", "s.py:search", *QUICK, status=1)
    assert float(site.rows("grades.csv")[0]["score"]) == 0.4, said


def test_a_repeat_of_a_state_with_an_edge_to_itself_is_seen():
    graph = solvers.make_graph({"S": {"A": 1}, "A": {"A": 2, "G": 3}}, "S", "G")
    diagnosis = solvers.check(lambda problem: zoo.closed_set(problem, lambda g, *_: g, closed=False), graph, "ucs")
    assert diagnosis.first_wrong_step == 3 and MISTAKES["no closed set"] in diagnosis.mistakes


def test_a_search_from_both_ends_may_ask_for_a_cost_and_return_only_that():
    def from_both_ends(problem):
        return problem.path_cost(0, "S", None, "A") + problem.path_cost(0, "G", None, "A")

    edges = {"S": {"A": 2}, "A": {"G": 3}, "G": {"A": 3}}
    assert solvers.check(from_both_ends, solvers.make_graph(edges, "S", "G"), like=None).passed
    assert not solvers.check(from_both_ends, solvers.make_graph(edges, "S", "G"), like="ucs").passed
    assert not solvers.check(from_both_ends, solvers.make_graph(edges | {"G": {"A": 1}}, "S", "G"), like=None).passed


def test_check_takes_a_heuristic_and_audit_judges_one():
    maze = problem_of("maze random size=9x9 generator=scatter")

    def rows_apart(cell, goal):
        return abs(cell[0] - goal[0])

    def with_its_own(problem):
        return zoo.astar_oldest_first(problem, lambda cell: rows_apart(cell, problem.goal))

    assert solvers.check(zoo.astar_oldest_first, maze, heuristic=rows_apart).passed
    assert solvers.check(with_its_own, maze, heuristic=rows_apart).passed
    assert not solvers.check(with_its_own, maze).passed
    assert solvers.audit(maze, rows_apart).consistent
    found = solvers.audit(solvers.make_puzzle("1 2 3/4 0 5"), lambda board, goal: 3 * (board != goal))
    assert (found.admissible, found.counterexamples["admissible"]["distance"]) == (False, 1)


@posix_only
def test_the_diagnosis_outlasts_running_out_of_memory(site):
    code = """def search(problem):
    state, kept = problem.start, []
    while True:
        state = problem.successors(state)[0][1]
        kept.append(b"x" * 1_000_000)"""
    options = "--function", f"{site.write('s.py', code)}:search", "--memory-limit", 0.15
    printed = site.run("283164705 123804765 like=dfs", *options, *QUICK, status=1)
    assert "0.15 GB" in printed and MISTAKES["no closed set"] in printed


@posix_only
def test_a_program_is_probed_unless_it_reads_the_users_file(site):
    code = """import sys
lines = sys.stdin.read().splitlines()
start, goal = (tuple(map(int, line.split())) for line in lines[1:3])
grid, frontier, seen = [line.split() for line in lines[3:]], [[start]], {start}
while (path := frontier.pop())[-1] != goal:
    row, column = path[-1]
    print(f"expand={row},{column}")
    for r, c in {(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)} - seen:
        seen.add((r, c))
        frontier += [[*path, (r, c)]] if grid[r][c] != "0" else []
print(*path)"""
    site.write("m.txt", "#####\n#S.E#\n#####")
    command = f"{shlex.quote(sys.executable)} -S {site.write('s.py', code)}"
    printed = site.run("maze m.txt like=bfs points=10", "--solver", command, *QUICK, status=1)
    assert "Score: 4 of 10" in printed and MISTAKES["a stack"] in printed
    printed = site.run("maze m.txt like=bfs points=10", "--solver", command + " {file}", *QUICK)
    assert "Score: 10 of 10" in printed and "No probe of BFS can be made for a program that reads {file}" in printed


@posix_only
def test_shares_and_parts(site):
    example = PROJECT / "inputs/solvers/search.py"
    lines = """283164705 123804765 like=astar call=bfs points=8 shares=path:1,order:3
1203 like=astar call=astar part=q1 points=3
0132 like=astar call=astar part=q1 points=50
1203 like=bfs part=q2 points=5
134862705 123804765 like=bfs part=q2 most-expanded=3"""
    site.run(lines, "--function", f"{example}:{{call}}", "--gradescope", "r.json", *QUICK, status=1)
    tests = json.loads((site.folder / "r.json").read_text())["tests"]
    assert [(test["score"], test["max_score"]) for test in tests] == [(2, 8), (3, 3), (0, 5)]
    assert tests[1]["name"] == "q1"


def test_a_rehearsal_scores_each_mistake_and_writes_no_grades(site):
    printed = site.run("", PROJECT / "inputs/class/homework.txt", "--rehearse", *QUICK)
    rows = {row["mistake"]: row for row in site.rows("rehearsal.csv")}
    assert rows.pop("none") == {"like": "astar", "mistake": "none", "score": "10", "out_of": "10", "caught_by": ""}
    assert len(rows) > 10 and all(float(row["score"]) <= 4 and row["caught_by"] for row in rows.values())
    assert rows["no g"]["caught_by"].startswith("roads; a probe") and "warm-up" in rows["no h"]["caught_by"]
    assert "astar, no h: 4 of 10" in printed and not list(site.out.glob("grade*")) + list(site.out.glob("marks*"))
    site.run("283164705 123804765 most-expanded=100/10 points=4", "--rehearse", *QUICK)
    assert [(row["mistake"], row["score"]) for row in site.rows("rehearsal.csv")] == [("a heuristic of 0", "3")]
