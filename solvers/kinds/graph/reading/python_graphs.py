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
    adjacency, builder, named = getattr(graph, "adj", graph), NetworkBuilder(), dict[str, object]()
    if not isinstance(adjacency, Mapping):
        raise InputError('give a networkx graph, or a dict of dicts such as {"S": {"A": 3}}.')

    def name_of(node: object) -> str:
        if named.setdefault(str(node), node) != node:
            raise InputError(f"two nodes are both written {quoted(str(node))}. Rename one.")
        builder.node(str(node))
        return str(node)

    for tail, neighbours in adjacency.items():
        name = name_of(tail)
        if isinstance(neighbours, list | tuple | Set):
            neighbours = dict.fromkeys(sorted(neighbours, key=str) if isinstance(neighbours, Set) else neighbours, 1)
            if any(isinstance(head, tuple) and head not in adjacency for head in neighbours):
                neighbours = None  # pairs of a name and a cost, or names?
        if not isinstance(neighbours, Mapping):
            raise InputError(f'give the neighbours of {quoted(name)} with their costs, as in {{"A": 3}}.')
        for head, edge in neighbours.items():
            for one in _parallel(edge):
                builder.edge(name, name_of(head), _cost(one))
    if any(not isinstance(given, Mapping | None) for given in (h, at)):
        raise InputError("h= and at= are dicts by node. Give a function to solve() as heuristic=.")
    nodes = graph.nodes if adjacency is not graph else None
    for node, estimate in (h if h is not None else _attribute(nodes, "h")).items():
        builder.estimate(str(node), estimate)
    for node, place in (at if at is not None else _attribute(nodes, "pos")).items():
        builder.place(str(node), *place[:2])
    return draft_of(builder, ""), {composed(name): node for name, node in named.items() if isinstance(node, tuple)}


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
