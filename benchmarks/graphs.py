"""Dijkstra's algorithm on graphs of a million edges, beside SciPy's and networkx's."""

import timeit
from collections.abc import Iterator

import networkx as nx
import numpy as np
from scipy.sparse import csgraph, csr_array

from benchmarks.searches import Row, ours, versus
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import Network, NetworkBuilder

_SIDE, _REPEATS = 500, 7


def _networks() -> Iterator[tuple[str, Network]]:
    chance, cells = np.random.RandomState(1), np.arange(_SIDE**2).reshape(_SIDE, _SIDE)
    streets = np.hstack([[cells[:, :-1].ravel(), cells[:, 1:].ravel()], [cells[:-1].ravel(), cells[1:].ravel()]])
    for name, ends, dearest in (
        ("streets, costs to 10,000", np.hstack([streets, streets[::-1]]), 10_000),
        ("random edges, costs to 100", chance.randint(0, 200_000, (2, 1_000_000)), 100),
    ):
        builder = NetworkBuilder()
        for tail, head, cost in zip(*ends.tolist(), chance.randint(1, dearest + 1, (ends.shape[1],)).tolist()):
            builder.edge(str(tail), str(head), cost)
        yield name, builder.build()


def _rows(name: str, network: Network) -> Iterator[Row]:
    """The goal is the farthest node, as SciPy cannot stop early."""
    matrix = csr_array((network.costs, (network.tails, network.heads)), shape=(len(network.names),) * 2)
    distances = csgraph.dijkstra(matrix, indices=0)
    goal = int(np.where(np.isfinite(distances), distances, 0).argmax())
    run = ours(Graph(network, network.names[0], (network.names[goal],)), "dijkstra", _REPEATS)
    if run.cost != distances[goal]:
        raise ArithmeticError(f"our cost is {run.cost}, and SciPy's {distances[goal]}")
    work, graph = f"`dijkstra`, a million edges: {name}", nx.from_scipy_sparse_array(matrix, create_using=nx.DiGraph)
    times = timeit.repeat(
        lambda: csgraph.dijkstra(matrix, indices=0, return_predecessors=True), number=1, repeat=_REPEATS
    )
    yield versus(work, run, "scipy.sparse.csgraph", min(times))
    yield versus(work, run, "networkx", timeit.timeit(lambda: nx.single_source_dijkstra(graph, 0, goal), number=1))


def graph_rows() -> Iterator[Row]:
    for name, network in _networks():
        yield from _rows(name, network)
