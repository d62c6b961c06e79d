"""A graph's landmarks."""

import functools

from scipy.sparse import csgraph, csr_array

from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import Network
from solvers.runtime.compiled import Array
from solvers.search.engine.landmarks import Landmarks


@functools.lru_cache(maxsize=2)
def _landmarks_of(network: Network) -> Landmarks:
    """In the network's units. They are made once, and shared by its queries."""
    costs, count = network.in_units(network.costs), len(network.names)
    forwards = csr_array((costs, (network.tails, network.heads)), shape=(count, count))
    edges = {False: forwards, True: forwards.T.tocsr()}
    return Landmarks.build(
        csgraph.connected_components(forwards, connection="weak")[1],
        lambda roots, backwards: csgraph.dijkstra(edges[backwards], indices=roots, min_only=True),
        is_symmetric=bool((network.goes_both_ways | (network.tails == network.heads)).all()),
        grain=None if (costs % 1).any() else 1,
    )


def landmark_estimates(graph: Graph) -> Array:
    return _landmarks_of(graph.network).towards(graph.numbered(graph.goals)).least_from_each() / graph.network.unit
