import random

import networkx as nx
import numpy as np
import pytest

import solvers
from solvers.kinds.graph.landmarks import landmark_estimates
from solvers.kinds.maze import generators
from solvers.kinds.maze.model import Maze, Terrain
from solvers.kinds.maze.solve import MazeSolver
from solvers.search.settings import Settings
from tests import reference
from tests.kinds.maze.test_searches import seeded_maze


def test_on_mazes_they_never_overestimate_and_are_mostly_exact():
    exact = cells = 0
    for seed in range(80):
        maze, ground = seeded_maze(seed, largest=7)
        grid = MazeSolver(maze, Settings()).grid("landmarks")
        for row, column in np.argwhere(maze.terrain.open).tolist():
            costs = reference.cheapest_costs((row, column), ground.steps)
            if reached := [costs[goal] for goal in maze.goals if goal in costs]:
                estimate = grid.heuristic(row * maze.terrain.columns + column)
                assert estimate <= min(reached) * (1 + 1e-9)
                exact, cells = exact + (estimate == pytest.approx(min(reached))), cells + 1
    assert exact > 0.6 * cells > 400


def test_each_region_has_its_own():
    half = generators.carved("dfs", 41, 41, 1)
    terrain = Terrain.of(np.hstack([half, half]))
    for first in (1, 42):
        maze = Maze(terrain, (1, first), ((39, first + 38),))
        usual, guided = solvers.solve(maze), solvers.solve(maze, "astar-landmarks")
        assert guided.cost == usual.cost and guided.expanded < 1.1 * guided.steps < usual.expanded


@pytest.mark.parametrize("shape", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
def test_on_graphs_they_are_admissible_and_consistent(shape):
    chance, informed = random.Random(shape.__name__), 0
    for _ in range(40):
        graph = nx.empty_graph(40, shape)
        costs = chance.choice([[1], [0, 1, 7], [0.1, 0.2, 0.3], [1, 10**9], [chance.random() for _ in range(9)]])
        for _ in range(chance.randint(30, 120)):
            graph.add_edge(chance.randrange(40), chance.randrange(40), weight=chance.choice(costs))
        goals = chance.sample(range(1, 40), chance.choice([1, 3]))
        backwards = graph.reverse() if graph.is_directed() else graph
        distances = nx.multi_source_dijkstra_path_length(backwards, goals)
        problem = solvers.make_graph(graph, 0, goals)
        h = dict(zip(map(int, problem.network.names), landmark_estimates(problem)))
        assert all(h[node] <= distance * (1 + 1e-12) for node, distance in distances.items())
        assert all(h[tail] <= (cost + h[head]) * (1 + 1e-9) for tail, head, cost in graph.edges(data="weight"))
        result = solvers.solve(problem, "astar-landmarks")
        assert result.cost == (pytest.approx(distances[0], rel=1e-12) if 0 in distances else None)
        informed += h[0] > 0
    assert informed > 20
