"""The frontiers for large problems must give states up in just the order of a heap."""

import math
import random

import numpy as np
import pytest

import solvers
from solvers.search.engine import driver


def field(seed):
    costs = np.random.RandomState(seed).choice([0, 1, 1, 1, 1 + seed % 3 * 4], (45, 45))
    costs[20, 20] = costs[44, 0] = 1
    return solvers.make_maze(costs, (20, 20), (44, 0), moves=(8, 8, 8, 4)[seed % 4], costs=True)


def network(seed):
    """Its costs tie, are zero, and lie far beyond the ring."""
    chance = random.Random(seed)
    costs = [0, 0.5, 1, 1, 1, 1.001, 3, 40, 1e9]
    edges = {tail: {chance.randrange(300): chance.choice(costs) for _ in range(5)} for tail in range(300)}
    if seed == 0:  # so small that no float can count the bands in a unit
        edges = {tail: {head: cost * 1e-310 for head, cost in heads.items()} for tail, heads in edges.items()}
    return solvers.make_graph(edges, 0, 299)


@pytest.mark.parametrize(("make", "algorithm"), [(field, "dijkstra"), (field, "astar"), (network, "dijkstra")])
def test_a_problem_that_counts_as_large_is_searched_in_the_same_order(monkeypatch, make, algorithm):
    def searched(problem, large):
        monkeypatch.setattr(driver, "_LARGE", large)
        result = solvers.solve(problem, algorithm)
        return result.cost, result.generated, result.peak_frontier, result.trace.to_csv()

    peaks = []
    for problem in map(make, range(6)):
        plain = searched(problem, math.inf)
        assert searched(problem, 0) == plain
        peaks.append(plain[2])
    assert max(peaks) > 100
