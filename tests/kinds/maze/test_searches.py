import random

import numpy as np
import pytest

from solvers import compare, make_maze, solve
from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, WATER, Maze, Terrain
from solvers.kinds.maze.replay import NEVER, Replay
from solvers.kinds.maze.solve import MazeSolver
from solvers.kinds.table import kinds_for
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import SEARCHES, heuristics_for
from solvers.search.directions import unspell
from solvers.search.settings import Settings
from tests import reference

EVERY_ALGORITHM = [
    Algorithm(search, heuristic)
    for search in SEARCHES.values()
    if "maze" in kinds_for(search) and search.stores_states and not search.gives_up
    for heuristic in (heuristics_for("maze") if search.informed else [None])
]


def seeded_maze(seed, diagonal=None, costs=None, plain=False, largest=9):
    chance = random.Random(seed)
    rows, columns = chance.randint(1, largest), chance.randint(2, largest)
    costs = costs or chance.choice([[1], [1], [3], [1, 2, 9], [0.25, 0.1, 1.7], [1, 5000]])
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    start, *goals = chance.choices(cells, k=chance.choice([2, 2, 4]))
    grid = [
        [chance.choice(costs) * ((r, c) in (start, *goals) or chance.random() > 0.25) for c in range(columns)]
        for r in range(rows)
    ]
    diagonal = chance.random() < 0.5 if diagonal is None else diagonal
    ground = reference.Ground(grid, diagonal, diagonal and not plain and chance.random() < 0.4)
    features, extra = np.zeros((rows, columns), np.uint8), "" if plain else chance.choice(["", "", "water", "fences"])
    for row, column in cells:
        if extra == "water" and grid[row][column] and chance.random() < 0.3:
            ground.water.add((row, column))
            features[row, column] = WATER
        for flag, other in ((FENCE_RIGHT, (row, column + 1)), (FENCE_BELOW, (row + 1, column))):
            if extra == "fences" and chance.random() < 0.15:
                ground.fences.add(frozenset([(row, column), other]))
                features[row, column] |= flag
    return Maze(Terrain.of(np.array(grid), features), start, tuple(sorted(set(goals))), diagonal, ground.cuts), ground


@pytest.mark.parametrize("algorithm", EVERY_ALGORITHM, ids=lambda algorithm: algorithm.name)
def test_every_algorithm_keeps_its_promise_under_every_rule(algorithm):
    jps, outcomes = algorithm.search.name == "jps", set()
    for seed in range(150):
        maze, ground = seeded_maze(seed, True, [2.5], True, 16) if jps else seeded_maze(seed)
        solver = MazeSolver(maze, Settings())
        run, costs = solver.run(algorithm.name), reference.cheapest_costs(maze.start, ground.steps)
        optimum = min((costs[goal] for goal in maze.goals if goal in costs), default=None)
        outcomes.add(run.status)
        assert run.status == ("unsolvable" if optimum is None else "solved")
        assert solver.record(run)["trace"]["steps"]
        if optimum is None:
            assert set(map(tuple, np.argwhere(solver.reachable()))) == set(costs)
            continue
        end, cost = reference.walk(maze.start, run.moves, ground.steps)
        assert end in maze.goals and run.cost == pytest.approx(cost) and run.lower_bound <= optimum * (1 + 1e-9)
        if algorithm.search.promise == "cheapest" and not (maze.diagonal and algorithm.heuristic == "manhattan"):
            assert run.cost == run.lower_bound == pytest.approx(optimum)
        if algorithm.search.promise == "fewest moves":
            moves = reference.cheapest_costs(
                maze.start, lambda cell, g=ground: [(m, c, 1) for m, c, _ in g.steps(cell)]
            )
            assert run.steps == min(moves[goal] for goal in maze.goals if goal in moves)
    assert outcomes == {"solved", "unsolvable"}


@pytest.mark.parametrize("name", ["bfs", "dfs", "dijkstra", "greedy", "astar", "weighted-astar"])
@pytest.mark.parametrize("costs", [[1], [1, 2, 9], [1, 5000]], ids=["even", "buckets", "heap"])
def test_the_replay_holds_the_order_of_a_naive_search(name, costs):
    for seed in range(40):
        maze, ground = seeded_maze(seed, False, costs)

        def h(cell, maze=maze):
            return maze.terrain.cheapest * min(abs(cell[0] - row) + abs(cell[1] - column) for row, column in maze.goals)

        naive = reference.graph_search(name, maze.start, maze.goals, ground.steps, h)
        solver = MazeSolver(maze, Settings())
        run = solver.run(f"{name}-manhattan" if SEARCHES[name].informed else name)
        expanded = Replay.unpacked(maze.terrain, solver.record(run)["replay"]).expanded
        assert sorted(map(tuple, np.argwhere(expanded != NEVER)), key=expanded.__getitem__) == naive.order
        assert (run.generated, run.peak_frontier, run.moves) == (naive.generated, naive.peak, naive.moves or "")


def test_bfs_on_weighted_ground_is_not_called_optimal():
    maze = make_maze([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2), costs=True)
    assert (solve(maze, "bfs").cost, solve(maze, "bfs").optimal, solve(maze).cost) == (10, None, 4)


def test_whole_costs_are_compared_exactly():
    maze = make_maze([[1, 9, 1e12], [1, 1, 1]], (0, 0), (0, 2), costs=True)
    assert compare(maze, "bfs,dijkstra")["optimal"].tolist() == [False, True]


def test_the_audit_passes_ours_but_for_manhattan_with_diagonals():
    names = tuple(heuristics_for("maze"))
    for seed in range(60):
        maze, _ = seeded_maze(seed)
        for name, audit in MazeSolver(maze, Settings()).audit(names).items():
            assert (audit["admissible"] and audit["consistent"]) or (name == "manhattan" and maze.diagonal)
    audit = MazeSolver(make_maze("S..\n...\n..E", moves=8), Settings()).audit(names)["manhattan"]
    assert audit["admissible"] is False
    assert audit["counterexamples"]["admissible"] == {
        "count": 4,
        "state": [1, 1],
        "estimate": 2,
        "distance": pytest.approx(2**0.5),
        "moves": "DR",
        "others": [[[0, 0]], [[0, 1]], [[1, 0]]],
    }


@pytest.mark.parametrize(("moves", "rules"), [("R R", 8), ("DR UR", 8), ("D R R U", 4), ("U", 4), ("D", 4)])
def test_the_replay_refuses_a_wrong_path(moves, rules):
    maze = make_maze("S#E\n.#.\n...", moves=rules)
    assert maze.cost_of(unspell("D D R R U U")) == 6
    with pytest.raises(ValueError, match="path"):
        maze.cost_of(unspell(moves))
