"""Graphs as Python holds them: dicts of dicts, and networkx's."""

from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any

from solvers.kinds.graph.network import NetworkBuilder, composed
from solvers.kinds.graph.reading.drafts import GraphDraft, draft_of
from solvers.runtime.errors import InputError, quoted


def read_python_graph(
    graph: Any, h: Mapping[Any, float] | None, at: Mapping[Any, Any] | None
) -> tuple[GraphDraft, dict[str, object]]:
    """With those of its nodes that are tuples, by name."""
    adjacency = getattr(graph, "adj", graph)
    if not isinstance(adjacency, Mapping):
        raise InputError('give a networkx graph, or a dict of dicts such as {"S": {"A": 3}}.')
    builder = NetworkBuilder()
    named = _add_edges(builder, adjacency)

    if any(not isinstance(given, Mapping | None) for given in (h, at)):
        raise InputError("h= and at= are dicts by node. Give a function to solve() as heuristic=.")
    is_networkx = adjacency is not graph
    nodes = graph.nodes if is_networkx else None
    estimates = _attribute(nodes, "h") if h is None else h
    for node, estimate in estimates.items():
        builder.estimate(str(node), estimate)
    places = _attribute(nodes, "pos") if at is None else at
    for node, place in places.items():
        builder.place(str(node), *place[:2])
    return draft_of(builder, ""), {composed(name): node for name, node in named.items() if isinstance(node, tuple)}


def _add_edges(builder: NetworkBuilder, adjacency: Mapping[Any, Any]) -> dict[str, object]:
    """Returns the nodes by the names that they were given."""
    named: dict[str, object] = {}

    def name_of(node: object) -> str:
        if named.setdefault(str(node), node) != node:
            raise InputError(f"two nodes are both written {quoted(str(node))}. Rename one.")
        builder.node(str(node))
        return str(node)

    for tail, neighbours in adjacency.items():
        name = name_of(tail)
        edges = _edges_by_head(neighbours, adjacency)
        if edges is None:
            raise InputError(f'give the neighbours of {quoted(name)} with their costs, as in {{"A": 3}}.')
        for head, edge in edges.items():
            for one in _parallel(edge):
                builder.edge(name, name_of(head), _cost(one))
    return named


def _edges_by_head(neighbours: Any, adjacency: Mapping[Any, Any]) -> Mapping[Any, Any] | None:
    """Neighbours that are only listed cost 1 each. None if they cannot be understood."""
    if isinstance(neighbours, Set):
        neighbours = sorted(neighbours, key=str)  # a set's own order changes from run to run
    if isinstance(neighbours, list | tuple):
        edges = dict.fromkeys(neighbours, 1)
        may_be_names_with_costs = any(isinstance(head, tuple) and head not in adjacency for head in edges)
        return None if may_be_names_with_costs else edges
    return neighbours if isinstance(neighbours, Mapping) else None


def _parallel(edge: Any) -> Iterable[Any]:
    """A multigraph keeps the attributes of each of its parallel edges under a key."""
    is_keyed = isinstance(edge, Mapping) and edge and all(isinstance(one, Mapping) for one in edge.values())
    return edge.values() if is_keyed else [edge]


def _cost(edge: Any) -> object:
    if not isinstance(edge, Mapping):
        return edge
    numeric = [name for name, value in edge.items() if isinstance(value, Real)]
    name = next((name for name in ("weight", "cost", "distance", "length") if name in edge), None)
    if name is None and numeric:
        raise InputError(f"an edge has {quoted(str(numeric[0]))} and no weight. Give its cost as weight.")
    return edge[name] if name else 1


def _attribute(nodes: Any, name: str) -> Mapping[Any, Any]:
    return {node: known[name] for node, known in (nodes or {}).items() if name in known}
