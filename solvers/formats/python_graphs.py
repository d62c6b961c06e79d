"""Graphs as Python holds them: dicts of dicts, and networkx's."""

from collections.abc import Iterable, Mapping
from typing import Any

from solvers.formats.entries import GraphDraft
from solvers.formats.graphs import draft_of
from solvers.graph.network import NetworkBuilder
from solvers.search.errors import InputError, quoted


def read_python_graph(graph: Any, h: Mapping[Any, float] | None, at: Mapping[Any, Any] | None) -> GraphDraft:
    adjacency, builder, named = getattr(graph, "adj", graph), NetworkBuilder(), dict[str, object]()
    if not isinstance(adjacency, Mapping):
        raise InputError('give a networkx graph, or a dict of dicts such as {"S": {"A": 3}}.')

    def name_of(node: object) -> str:
        if named.setdefault(str(node), node) != node:
            raise InputError(f"two nodes are both written {quoted(str(node))}. Rename one.")
        builder.node(str(node))
        return str(node)

    is_multigraph = hasattr(graph, "is_multigraph") and graph.is_multigraph()
    for tail, neighbours in adjacency.items():
        name = name_of(tail)
        if not isinstance(neighbours, Mapping):
            raise InputError(f'give the neighbours of {quoted(name)} with their costs, as in {{"A": 3}}.')
        for head, edge in neighbours.items():
            parallel: Iterable[Any] = edge.values() if is_multigraph else [edge]
            for one in parallel:
                builder.edge(name, name_of(head), _cost(one))
    nodes = graph.nodes if adjacency is not graph else None
    for node, estimate in (h if h is not None else _attribute(nodes, "h")).items():
        builder.estimate(str(node), estimate)
    for node, place in (at if at is not None else _attribute(nodes, "pos")).items():
        builder.place(str(node), *place[:2])
    return draft_of(builder, "")


def _cost(edge: Any) -> object:
    return edge.get("weight", edge.get("cost", 1)) if isinstance(edge, Mapping) else edge


def _attribute(nodes: Any, name: str) -> Mapping[Any, Any]:
    return {node: known[name] for node, known in (nodes or {}).items() if name in known}
