"""Random graphs that make an exam question."""

import functools
import itertools
import math
import random
import string

import networkx as nx
import numpy as np

from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import Network, NetworkBuilder
from solvers.runtime.errors import InputError

START, GOAL = "S", "G"
_FEWEST_NODES, _MOST_NODES, _DEAREST = 4, 100, 9
_LETTERS = [letter for letter in string.ascii_uppercase if letter not in (START, GOAL)]


def exam_network(size: int, seed: int, has_a_decoy: bool = False) -> Network:
    """No edges cross, the heuristic is consistent, and the one cheapest path is not of the fewest edges."""
    if not _FEWEST_NODES <= size <= _MOST_NODES:
        raise InputError(f"a random graph has from {_FEWEST_NODES} to the limit of {_MOST_NODES} nodes, not {size}.")
    chance = random.Random(seed)  # Python promises the same numbers in every version only from random()
    inner = (letter + str(turn or "") for turn in itertools.count() for letter in _LETTERS)
    names = [START, *itertools.islice(inner, size - 2), GOAL]
    while True:
        points, graph = _scattered(size, chance), nx.Graph()
        for one, other in _neighbours(points):
            cost = 1 + int(chance.random() * _DEAREST)
            graph.add_edge(names[one], names[other], cost=cost, hope=math.ceil(cost * (0.2 + 0.8 * chance.random())))
        cheapest = list(itertools.islice(nx.all_shortest_paths(graph, START, GOAL, "cost"), 2))
        fewest = nx.shortest_path_length(graph, START, GOAL)
        if len(cheapest) == 1 and len(cheapest[0]) - 1 > fewest and (fewest > 1 or size < 6):
            break
    builder = NetworkBuilder()
    for one, other in sorted(map(sorted, graph.edges)):
        builder.edge(one, other, graph[one][other]["cost"], both_ways=True)
    # True distances under lower costs are a consistent heuristic.
    hopes = nx.single_source_dijkstra_path_length(graph, GOAL, weight="hope")
    if has_a_decoy:  # a node that looks nearer to the goal than all its neighbours
        lures = nx.single_source_dijkstra_path_length(graph, names[1], weight="hope")
        hopes = {name: min(hope, 1 + lures[name]) for name, hope in hopes.items()}
    for name, point in zip(names, points.tolist()):
        builder.estimate(name, hopes[name])
        builder.place(name, *point)
    return builder.build()


@functools.cache
def sample_graphs() -> tuple[Graph, ...]:
    """The smallest first."""
    sizes = (4, 5, 6, 7, 8, 10, 16)
    networks = (exam_network(size, seed, has_a_decoy=seed % 5 == 2) for size in sizes for seed in range(15))
    return tuple(Graph(network, START, (GOAL,)) for network in networks)


def _scattered(size: int, chance: random.Random) -> np.ndarray:
    """Whole points near some cells of a honeycomb, from left to right."""
    rows = max(2, round(math.sqrt(size / 1.3)))
    cells = itertools.product(range(math.ceil(1.2 * size / rows)), range(rows))
    chosen = sorted(cells, key=lambda _: chance.random())[:size]
    jitter = [[int(chance.random() * 24) for _ in "xy"] for _ in chosen]
    points = np.array([(100 * column + 50 * (row % 2), 85 * row) for column, row in chosen]) + jitter
    return np.array(sorted(points.tolist()))


def _neighbours(points: np.ndarray) -> list[list[int]]:
    """Gabriel's graph: two points are joined if no third lies in the circle between them. It is connected and flat."""
    squares = ((points[:, None] - points) ** 2).sum(axis=2)
    inside = squares[:, None, :] + squares[None, :, :] <= squares[:, :, None]
    return np.argwhere(np.triu(inside.sum(axis=2) == 2, 1)).tolist()
