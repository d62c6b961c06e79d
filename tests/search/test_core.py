"""Algorithms as values, and the compiled code as a neighbour and under a debugger."""

import json
import os
import subprocess
import sys
import time
from collections import namedtuple

import numba
import pytest

import solvers
from solvers import InputError
from solvers.kinds.table import KINDS, algorithms_named, kinds_for
from solvers.runtime import code_cache
from solvers.search.catalogue import HEURISTICS, SEARCHES
from tests import reference
from tests.support import PROJECT, rejection_of

SAMPLES = {
    "level": "# maze collect=C push=$:o\n#######\n#SC$o.#\n#..E..#\n#######",
    "tour": "graph S -- A 1; S -- B 2; start S; goal A B visit=all",
    "puzzle": "152483760",
    "maze": "maze random size=9x9 generator=scatter moves=8 seed=2",
    "graph": "graph random",
}
EVERY_RUN = f"""
import json, solvers
from solvers.kinds.table import solver_for
from solvers.search.problem import plan
from solvers.search.settings import Settings
found = []
for line in {list(SAMPLES.values())!r}:
    problem, = solvers.parse(line)
    solver = solver_for(problem, Settings(trace=5))
    for name in plan(problem, None):
        if "dfs" not in name or problem.kind != "puzzle":
            run = solver.run(name)
            found.append([name, run.cost, run.moves, run.path, run.expanded, run.generated, solver.record(run)])
print(json.dumps(found))
"""


def test_plain_python_gives_what_the_compiled_code_gives():
    def results(interpreted):
        environment = {**os.environ, "NUMBA_DISABLE_JIT": interpreted}
        command = [sys.executable, "-W", "error::RuntimeWarning", "-c", EVERY_RUN]
        return json.loads(subprocess.run(command, cwd=PROJECT, env=environment, stdout=subprocess.PIPE).stdout)

    plain = results("1")
    assert plain == results("0")
    assert all(cost for _, cost, *_ in plain) and {"ida-pdb", "jps-octile"} <= {name for name, *_ in plain}


def test_a_users_own_named_tuples_are_left_alone():
    solvers.solve(solvers.make_maze("S.#\n..E"))
    price = namedtuple("Price", "close push estimate")(1.0, 2.0, 4.0)
    assert numba.njit(lambda price: price.close + price.push + price.estimate)(price) == 7


def test_only_old_compiled_code_is_removed(tmp_path, monkeypatch):
    for name in ("code-old", "code-in-use", "tables"):
        (tmp_path / name).mkdir()
    for name in ("code-old", "tables"):
        os.utime(tmp_path / name, (time.time() - 10**6,) * 2)
    monkeypatch.setattr(code_cache, "cache_folder", lambda: tmp_path)
    own = code_cache.code_folder.__wrapped__()
    assert {folder.name for folder in tmp_path.iterdir()} == {own.name, "code-in-use", "tables"}


def test_every_entry_of_the_catalogue_has_its_code():
    assert {*SAMPLES, "custom"} == {name for name, kind in KINDS.items() if kind.solver}
    for kind, line in SAMPLES.items():
        (problem,) = solvers.parse(line)
        names = [
            search.name for search in SEARCHES.values() if kind in kinds_for(search) and search.frontier != "climb"
        ]
        assert (solvers.compare(problem, names)["status"] == "solved").sum() == len(names)
        names = [f"astar-{heuristic.name}" for heuristic in HEURISTICS if heuristic.kind == kind]
        assert (solvers.compare(problem, names)["status"] == "solved").sum() == len(names)


def test_a_search_that_a_kind_cannot_do_is_refused():
    with pytest.raises(solvers.InputError, match="does not apply to this maze"):
        solvers.solve(solvers.make_maze("S.#\n..E"), "beam")


@pytest.mark.parametrize("weight", [0.5, 1, 1.2, 1.5, 3, 10])
def test_weighted_astar_stays_within_its_bound(weight):
    problems = solvers.parse("puzzle random count=12\nmaze random generator=terrain size=30x30 count=12")
    optima = solvers.compare(problems, "dijkstra")["cost"]
    for name in ("weighted-astar", "weighted-astar-pdb"):
        costs = solvers.compare(problems, f"{name}@{weight}")["cost"]
        assert (costs <= max(weight, 1) * optima[: len(costs)]).all() and len(costs) >= 12
        assert weight < 3 or (costs > optima[: len(costs)]).any()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("weighted-astar@0", "weight of weighted-astar must be a number above 0"),
        ("weighted-astar@x", "not .x."),
        ("weighted-astar@1.5/", "must be a number"),
        ("weighted-astar@nan", "must be a number"),
        ("beam@2.5", "whole number"),
        ("bfs@2", "bfs takes no value"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(name, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        algorithms_named(name)
    assert str(refusal.value) in rejection_of(f"123405678 algorithms={name}")


def test_a_sweep_has_a_row_a_page_and_a_chart(site):
    site.run("puzzle random count=2 seed=4", "--algorithms", "weighted-astar@1.2/1.50/3,beam@100,beam")
    rows = site.rows()
    weighted = [f"weighted-astar-manhattan@{weight}" for weight in (1.2, 1.5, 3)]
    assert [row["algorithm"] for row in rows[:5]] == [*weighted, "beam-manhattan", "beam-manhattan@100"]
    folder = rows[0]["directory"]
    assert "f = g + 1.5h" in site.page(f"{folder}/weighted-astar-manhattan-at-1.5.html")
    for page, chart in (
        (f"{folder}/index.html", f"{folder}/sweep.svg"),
        ("index.html", "figures/3x3-puzzles-sweep.svg"),
    ):
        assert "sweep.svg" in site.page(page) and "@1.2" in site.page(chart)
    assert "states expanded, geometric mean" in site.page("figures/3x3-puzzles-sweep.svg")
    sweep = "weighted-astar@1.5/3"
    assert "stands for 2" in site.run("1203", "--algorithms", f"{sweep},bfs", "--versus", f"{sweep},bfs", status=2)


def test_python_takes_a_heuristic_function():
    def tiles_away(state, goal):
        return reference.manhattan(sum(state, ()), sum(goal, ()), 3)

    puzzle = solvers.make_puzzle("528417360")
    own, built_in = solvers.solve(puzzle, heuristic=tiles_away), solvers.solve(puzzle)
    assert (own.algorithm, own.optimal) == ("astar-tiles_away", True)
    assert (own.moves, own.expanded) == (built_in.moves, built_in.expanded)
    hills = solvers.make_maze([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2), costs=True)
    table = solvers.compare(hills, ["dijkstra", "astar"], heuristic=lambda cell, goal: 99 * cell[0])
    assert table[["algorithm", "cost", "optimal"]].values.tolist() == [["dijkstra", 4, True], ["astar-own", 10, False]]
    with pytest.raises(InputError, match="no chosen algorithm would use"):
        solvers.solve(hills, "bfs", heuristic=max)


@pytest.mark.parametrize(("name", "foreign"), [("jps-foo", "pdb"), ("jps-pdb", "misplaced"), ("beam-octil", "octile")])
def test_only_the_heuristics_that_a_search_can_use_are_offered(name, foreign):
    with pytest.raises(InputError) as refusal:
        algorithms_named(name, ("mine",))
    assert "mine" in str(refusal.value)
    assert foreign not in str(refusal.value)
