"""The searches that are not in the standard set, each beside a naive twin, and what any search may carry."""

import functools
import random

import pytest

import solvers
from solvers import InputError, solve
from solvers.kinds.table import algorithms_named
from tests import reference


def seeded_problems():
    """Each with its heuristic, written apart from ours."""
    for puzzle in solvers.parse("puzzle random moves=14 count=6\npuzzle random size=2x3 moves=9 count=4"):
        yield puzzle, functools.partial(reference.manhattan, goal=puzzle.goal, columns=puzzle.columns)
    mazes = "maze random size=4x5 generator=scatter count=8\nmaze random size=3x4 generator=terrain count=8"
    for maze in solvers.parse(mazes):
        yield maze, functools.partial(apart, goal=maze.goals[0], scale=maze.terrain.cheapest)
    for graph in solvers.parse("graph random size=9 count=12"):
        yield graph, dict(zip(graph.network.names, graph.network.estimates)).get
    yield solvers.make_maze("S.#E\n..#."), functools.partial(apart, goal=(0, 3), scale=1)
    yield solvers.make_graph({"S": {"A": 0, "S": 1}, "A": {"S": 0}, "G": {"S": 1}}, "S", "G"), lambda _: 0


def apart(cell, goal, scale):
    return scale * (abs(cell[0] - goal[0]) + abs(cell[1] - goal[1]))


PROBLEMS = list(seeded_problems())


def face(problem):
    return problem.start, problem.is_goal, problem.successors


def agrees(result, order, moves):
    assert list(result.trace["state"]) == list(map(result.problem.for_python, order))
    assert (result.moves if result.status == "solved" else None) == moves
    return result.status


def test_rbfs_matches_the_textbook():
    statuses = set()
    for problem, h in PROBLEMS:
        result = solve(problem, "rbfs")
        statuses.add(agrees(result, *reference.rbfs(*face(problem), h)))
        assert result.cost == solve(problem, "ucs").cost and (result.optimal or result.cost is None)
    assert statuses == {"solved", "unsolvable"}


def test_hill_climbing_that_is_stuck_proves_nothing():
    statuses = set()
    for problem, h in PROBLEMS:
        result = solve(problem, "hill-climbing")
        statuses.add(agrees(result, *reference.hill_climbing(*face(problem), h)))
        assert result.status == "solved" or result.message.startswith("Stuck")
    assert statuses == {"solved", "limit"}


def test_depth_limited_search_is_cut_off_and_not_unsolvable():
    statuses, chance = set(), random.Random(1)
    for problem, _ in PROBLEMS * 3:
        limit = chance.randint(1, 9)
        result, fewest = solve(problem, f"depth-limited@{limit}"), solve(problem, "bfs").steps
        assert (result.status == "solved") == (fewest is not None and fewest <= limit) and result.max_depth <= limit
        assert result.status != "unsolvable" or fewest is None
        if problem.kind != "puzzle":  # that remembers no path
            naive = reference.depth_first_paths(*face(problem), lambda depth, *_, most=limit: depth <= most)
            statuses.add(agrees(result, *naive))
    assert statuses == {"solved", "limit", "unsolvable"}


def test_deepening_runs_on_mazes_when_it_is_asked_for():
    for maze, h in (pair for pair in PROBLEMS if pair[0].kind == "maze"):
        agrees(solve(maze, "ida"), *reference.ida_on_paths(*face(maze), lambda _, g, cell, h=h: g + h(cell)))
        agrees(solve(maze, "iddfs"), *reference.ida_on_paths(*face(maze), lambda depth, *_: depth))
    assert not {"iddfs", "ida-manhattan", "rbfs-manhattan"} & set(solvers.compare(maze)["algorithm"])


def ways_into(problem):
    if problem.kind == "graph":
        edges = problem.network
        listed = sorted(zip(edges.listed_at, edges.tails, edges.heads, edges.costs))
        return lambda node: [("", edges.names[a], cost) for _, a, b, cost in listed if edges.names[b] == node]
    return lambda state: [
        ("", before, cost)
        for _, before, _ in problem.successors(state)
        for _, after, cost in problem.successors(before)
        if after == state
    ]


def test_bidirectional_astar_meets_in_the_middle():
    for problem, h in PROBLEMS:
        result, optimum = solve(problem, "bidirectional-astar"), solve(problem, "ucs").cost
        assert result.cost == optimum and (result.optimal or result.status == "unsolvable")
        if optimum:
            goals = [problem.goal] if problem.kind == "puzzle" else problem.goals
            back = (lambda _: 0) if problem.kind == "graph" else functools.partial(h, goal=problem.start)
            order, cost = reference.meet_in_the_middle(
                problem.start, goals, problem.successors, ways_into(problem), h, back
            )
            assert cost == optimum and result.trace["g"].max() <= optimum / 2
            expanded = list(zip(result.trace["state"], result.trace["g"]))
            assert expanded == [(problem.for_python(state), g) for state, g in order]


def test_the_deepest_depth_is_that_of_the_traced_tree():
    for problem, _ in PROBLEMS[6:]:
        for name in ("bfs", "dfs", "astar", "greedy", "ida", "rbfs"):
            result, depths, deepest = solve(problem, name), {None: -1}, 0
            for state, parent in zip(result.trace["state"], result.trace["parent"]):
                depths[state] = depths[parent] + 1
                deepest = max(deepest, depths[state])
            assert result.max_depth == deepest, (problem, name)


def test_a_search_may_carry_its_own_rules():
    maze = solvers.make_maze("S....\n.....\n....E")
    names = "astar,astar[ties=oldest],dfs[order=D,R,U,L requeue=no],weighted-astar@2/3[ties=name]"
    table = solvers.compare(maze, names)
    assert list(table["algorithm"]) == [
        "dfs[order=D,R,U,L,requeue=no]",
        "astar-manhattan",
        "astar-manhattan[ties=oldest]",
        "weighted-astar-manhattan[ties=name]@2",
        "weighted-astar-manhattan[ties=name]@3",
    ]
    assert table["expanded"][2] == solve(maze, rules="ties=oldest").expanded > table["expanded"][1]
    assert solve(maze, "astar[ties=newest]", rules="cs188").expanded == solve(maze, rules="cs188 ties=newest").expanded
    assert solve(maze, "dfs[order=DRUL]").moves == solve(maze, "dfs", rules="order=DRUL").moves


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bfs[ties=oldest]", "bfs has no rule 'ties'"),
        ("astar[ties=old]", "cannot be 'old'"),
        ("astar[ties=name,ties=oldest]", "twice"),
    ],
)
def test_rules_that_a_search_cannot_carry_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        algorithms_named(name)


def test_two_tie_breaks_share_a_page_and_a_duel(site):
    rivals = "astar,astar[ties=oldest, reopen=no]"
    names = f"{rivals},ucs,rbfs,ida,hill-climbing,bidirectional-astar,depth-limited@9"
    lines = f"maze random size=7x7 loops=0.4 count=3\ngraph random algorithms={rivals}\n"
    lines += "283164705 123804765\ngraph random seed=5"
    said, rows = site.run(lines, "--algorithms", names, "--versus", rivals, "--handout"), site.rows()
    assert "ties=oldest" in said and list(rows[0])[-1] == "max_depth" and rows[1]["algorithm"] == "dijkstra"
    assert len(rows) == 5 * 8 + 2 and all(row["max_depth"].isdecimal() for row in rows)
    page = site.page(f"{rows[0]['directory']}/astar-manhattan--ties-oldest--reopen-no.html")
    assert "Ties go to the state added first." in page
