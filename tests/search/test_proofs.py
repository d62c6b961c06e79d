"""What is called proven is true, and each speed trick checks what it assumes."""

import dataclasses
import itertools
import operator
import random
import signal

import networkx as nx
import numpy as np
import pytest

import solvers
from solvers import InputError
from solvers.kinds.maze.model import WATER, Maze, Terrain
from solvers.kinds.maze.solve import MazeSolver
from solvers.runtime.errors import BrokenAssumption
from solvers.search.catalogue import heuristics_for
from solvers.search.result import Limits, Run, Verdict, mark_optimal
from solvers.search.settings import Settings
from tests import reference
from tests.support import posix_only


def flooded_maze(seed):
    """Up to 30×30, and up to four fifths of it water, in pools. With it comes its graph, for networkx."""
    chance = random.Random(seed)
    rows, columns, wet = chance.randint(2, 30), chance.randint(6, 30), chance.uniform(0.2, 0.8)
    costs, walls = chance.choice([[1], [1], [1], [1, 2, 5], [0.5, 1.25]]), chance.uniform(0, 0.3)
    grid = [[chance.choice(costs) * (chance.random() > walls) for _ in range(columns)] for _ in range(rows)]
    grid[0][0] = costs[0]
    diagonal = chance.random() < 0.25
    ground, side = reference.Ground(grid, diagonal, diagonal and chance.random() < 0.4), chance.randint(1, 4)
    pools = {block for block in itertools.product(range(30), repeat=2) if chance.random() < wet}
    cells = [(row, column) for row in range(rows) for column in range(columns) if grid[row][column]]
    ground.water = {(row, column) for row, column in cells if (row // side, column // side) in pools}
    features = np.zeros((rows, columns), np.uint8)
    for cell in ground.water:
        features[cell] = WATER
    graph = nx.empty_graph(cells, nx.DiGraph)
    graph.add_weighted_edges_from((cell, target, cost) for cell in cells for _, target, cost in ground.steps(cell))
    terrain = Terrain.of(np.array(grid), features)
    for _ in range(6):
        start = chance.choice(sorted(ground.water) or cells)
        distances = nx.single_source_dijkstra_path_length(graph, start)
        goals = tuple(sorted(set(chance.choices(sorted(distances), k=chance.choice([1, 1, 3])))))
        yield Maze(terrain, start, goals, diagonal, ground.cuts), min(map(distances.get, goals))


def test_every_heuristic_proves_the_true_optimum_on_large_flooded_maps():
    for maze, optimum in (query for seed in range(150) for query in flooded_maze(seed)):
        solver = MazeSolver(maze, Settings())
        for name in ("dijkstra", *(f"astar-{heuristic}" for heuristic in heuristics_for("maze"))):
            run = solver.run(name)
            if name != "astar-manhattan" or not maze.diagonal:
                assert run.cost == run.lower_bound == pytest.approx(optimum), (name, maze)


def test_the_ring_of_buckets_notices_a_rise_that_it_cannot_hold():
    hills = solvers.make_maze([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2), costs=True)
    solver = MazeSolver(hills, Settings())
    setup = solver.setup(Run("dijkstra"))
    assert solver.search_with(Run("dijkstra"), setup, Limits()).bound == 4
    with pytest.raises(BrokenAssumption):
        solver.search_with(Run("dijkstra"), dataclasses.replace(setup, max_f_increase=3), Limits())


@pytest.mark.parametrize("claim", [Run("astar", "solved", 10, 10, lower_bound=10), Run("astar", "unsolvable")])
def test_a_proof_that_a_replayed_path_beats_is_an_error(claim):
    runs = [claim, Run("dfs", "solved", 6, 6)]
    mark_optimal(runs)
    assert (claim.status, claim.cost, claim.lower_bound) == ("error", None, 0) and "DFS found one" in claim.message
    assert Verdict.of(runs).optimum is None and runs[1].optimal is None


def test_a_small_overestimate_beside_huge_costs_proves_nothing():
    maze = solvers.make_maze([[1, 9, 1e12], [1, 1, 1]], (0, 0), (0, 2), costs=True)
    table = solvers.compare(maze, "astar", heuristic=lambda cell, goal: (cell != goal) * 1e12 + 50 * cell[0])
    assert table["cost"][0] == 1e12 + 9 and table["optimal"].isna().all()


def test_a_heuristic_may_solve_a_relaxed_problem():
    (maze,) = solvers.parse("maze random size=15x15 loops=0.2")

    def on_open_ground(cell, goal):
        return solvers.solve(solvers.make_maze([[0] * 15] * 15, cell, goal)).cost

    nested, usual = solvers.solve(maze, heuristic=on_open_ground), solvers.solve(maze)
    assert (nested.cost, nested.expanded, nested.optimal) == (usual.cost, usual.expanded, True)


@posix_only
@pytest.mark.parametrize(("line", "patience"), [("puzzle random size=4x4 moves=40", 400), ("maze random", 20)])
def test_ctrl_c_inside_a_heuristic_stops_the_search(line, patience):
    calls = itertools.count()

    def impatient(state, goal):
        if next(calls) == patience:
            signal.raise_signal(signal.SIGINT)
        return 0

    with pytest.raises(KeyboardInterrupt):
        solvers.solve(solvers.parse(line)[0], heuristic=impatient)
    assert next(calls) == patience + 1


def test_a_multigraphs_costs_are_kept_in_each_of_its_forms():
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from([("S", "A", 7), ("S", "A", 3), ("A", "G", 4), ("S", "G", 9)])
    for form in (graph, graph.adj, nx.to_dict_of_dicts(graph)):
        assert solvers.solve(solvers.make_graph(form, "S", "G")).cost == 7


@pytest.mark.parametrize("call", [solvers.solve, solvers.compare])
def test_an_argument_in_the_wrong_place_is_named(call):
    with pytest.raises(InputError, match="as heuristic="):
        call(solvers.make_puzzle("1203"), lambda state, goal: 0)
    with pytest.raises(InputError, match="'1203' is no problem"):
        call("1203")


def test_landmarks_may_leap_on_leaving_water():
    pond = "type octile\nheight 3\nwidth 8\nmap\n.....W.W\n.W@.W.@@\n.@W...W."
    result = solvers.solve(solvers.make_maze(pond, (0, 5), (1, 0)), "astar-landmarks")
    assert (result.cost, result.optimal) == (6, True)


@pytest.mark.parametrize("line", ["283164705 123804765", "maze random size=301x301 start=1,1 goal=1,3 generator=prim"])
def test_a_heuristic_from_python_is_asked_only_about_what_the_search_meets(line):
    asked = []
    result = solvers.solve(
        solvers.parse(line)[0], heuristic=lambda state, goal: asked.append(state) or 0.5 * (state != goal)
    )
    assert result.optimal and len(set(asked)) <= result.generated + 2


def test_a_longer_path_under_a_heuristic_from_python_is_told_so():
    puzzle = solvers.make_puzzle("528417360")
    result = solvers.solve(
        puzzle, heuristic=lambda board, goal: 99 * sum(map(operator.ne, sum(board, ()), sum(goal, ())))
    )
    assert result.cost > 22 and result.optimal is False
