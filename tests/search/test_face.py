"""Every problem has the textbook's face, and what is written over that face serves any kind."""

import dataclasses
import heapq
import itertools
import random
from typing import ClassVar

import numpy as np
import pytest

import solvers
from solvers.judge.referee import Referee
from solvers.judge.replies import Reply
from solvers.kinds import table
from solvers.kinds.maze.model import Maze, Terrain
from solvers.runtime.errors import BrokenAssumption
from solvers.search.engine.deepening import SpaceDeepening
from solvers.search.engine.tally import run_in_slices
from solvers.search.problem import Problem
from solvers.search.result import Run
from solvers.search.settings import Settings


@dataclasses.dataclass(frozen=True)
class Jugs(Problem):
    start: tuple = (0, 0)
    kind: ClassVar[str] = "jugs"

    def is_goal(self, state):
        return state[0] == 2

    def successors(self, state):
        big, small = state
        there, back = min(big, 3 - small), min(small, 4 - big)
        yield from [("fill big", (4, small), 1), ("fill small", (big, 3), 1)]
        yield from [("empty big", (0, small), 1), ("empty small", (big, 0), 1)]
        if there:
            yield "pour", (big - there, small + there), 1
        if back:
            yield "pour back", (big + back, small - back), 1


def cheapest(problem):
    """The cost and the actions, by the plain face alone; None if there is no way."""
    frontier, closed, order = [(0, 0, problem.start, [])], set(), itertools.count(1)
    while frontier:
        cost, _, state, actions = heapq.heappop(frontier)
        if problem.is_goal(state):
            return cost, actions
        if state not in closed:
            closed.add(state)
            for action, after, step in problem.successors(state):
                heapq.heappush(frontier, (cost + step, next(order), after, [*actions, action]))
    return None, None


@pytest.fixture
def jugs(monkeypatch):
    monkeypatch.setitem(table.KINDS, "jugs", table.Kind())


def test_a_kind_of_three_members_is_searched_and_gets_its_pages(jugs, tmp_path):
    results = solvers.compare(Jugs(), ["bfs", "dijkstra", "iddfs"])
    assert set(results["cost"]) == {cheapest(Jugs())[0]} and results["optimal"].all()
    assert "Solved at a cost of 6, proven cheapest" in solvers.report(Jugs(), tmp_path).read_text("utf-8")
    (folder,) = tmp_path.glob("jugs-*")
    assert {"index.html", "bfs.html", "bfs.gif", "graph.png", "bfs-tree.svg"} <= {
        file.name for file in folder.iterdir()
    }
    assert "pour back" in (folder / "bfs.html").read_text("utf-8")


def test_a_kinds_own_method_is_its_heuristic(jugs):
    class Guided(Jugs):
        def heuristic(self, state):
            return 0 if self.is_goal(state) else 1

    result = solvers.solve(Guided())
    assert (result.algorithm, result.cost, result.optimal) == ("astar-given", 6, True)


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "astar", "bidirectional-bfs", "ida", "rbfs"])
def test_a_search_whose_costs_are_not_the_plain_faces_has_no_result(monkeypatch, algorithm):
    monkeypatch.setattr(Maze, "cost_of", lambda maze, path: len(path) + 2)
    with pytest.raises(BrokenAssumption, match="to cost 3, but it costs 5"):
        solvers.solve(solvers.make_maze("S..\n#.E"), algorithm)


BEST = "fill small, pour back, fill small, pour back, empty big, pour back"


@pytest.mark.parametrize(
    ("answer", "status", "optimal", "said"),
    [
        (BEST, "solved", True, ""),
        (f"empty big, {BEST}", "solved", False, "Move 1, empty big from (0, 0), is the first to leave every shortest"),
        ("fill small, pour", "wrong", None, "Move 2 is illegal: pour from (0, 3) is not allowed."),
        ("fill big, pour", "wrong", None, "it is at (1, 3), which is not the goal. From there the goal is reached"),
        (", ".join(BEST.split(", ")[::-1]), "wrong", None, "in reverse order"),
        ("unsolvable", "wrong", None, "it can be solved at a cost of 6"),
    ],
)
def test_a_kind_with_only_the_plain_face_has_its_paths_replayed_and_judged(jugs, answer, status, optimal, said):
    run = Referee(table.checker_of(Jugs()), table.solver_for, Settings()).judge(Reply("ann", "answer", answer))
    assert (run.status, run.optimal) == (status, optimal) and said in run.message
    if status == "solved":
        assert Jugs().states_along(run)[-1] == "(2, 0)" and Jugs().costs_along(run).sum() == run.cost


def rough_maze(seed):
    """With costs, water, fences and any rule of moves."""
    chance = np.random.default_rng(seed)
    costs = chance.choice([0, 1, 1, 1, 1, 1 + seed % 3], (6, 7))
    costs[0, 0] = costs[-1, -1] = 1
    features = (chance.random((6, 7, 3)) < 0.12) @ np.array([2, 4, 8]) * (costs > 0)
    return Maze(Terrain.of(costs, features.astype(np.uint8)), (0, 0), ((5, 6),), seed % 4 > 0, seed % 4 > 2)


PROBLEMS = [
    *solvers.parse("puzzle random size=2x3 count=8\npuzzle random moves=9 count=4\ngraph random count=12"),
    *map(rough_maze, range(60)),
]


def test_a_compiled_space_and_a_quick_replay_agree_with_the_plain_face():
    chance = random.Random(1)
    for problem in PROBLEMS:
        result = solvers.solve(problem, "dijkstra")
        assert result.cost == pytest.approx(cheapest(problem)[0])
        assert result.cost is None or problem.is_goal(Problem.replay(problem, result.moves).state)
        names = problem.network.names if problem.kind == "graph" else ["U", "L", "R", "D", "UL", "DR", "DL", "UR"]
        for cut in range(len(result.moves) + 1):
            actions = [*result.moves[:cut], *chance.choices(names, k=3)]
            plain, quick = Problem.replay(problem, actions), problem.replay(actions)
            assert quick[:2] == plain[:2] and quick.cost == pytest.approx(plain.cost)
            legal = actions[: plain.legal]
            assert problem.states_after(legal, cut) == Problem.states_after(problem, legal, cut)


@pytest.mark.parametrize("line", ["puzzle random moves=24 count=5", "maze random size=9x9 loops=0.3 count=5"])
def test_ida_star_runs_over_any_space(line):
    for problem in solvers.parse(line):
        solver, run = table.solver_for(problem, Settings()), Run("ida-manhattan")
        search = SpaceDeepening(run.entry, solver.setup(run), solver.words, None)
        run_in_slices(run, search, None)
        assert solver.enter_path(run, search.route) == solvers.solve(problem).cost
