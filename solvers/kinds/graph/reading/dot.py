"""Graphviz's DOT as a networkx graph. networkx's own reader drops subgraphs and the defaults of edges."""

import itertools
import re
from typing import Any

import networkx as nx
from pydot import dot_parser

from solvers.runtime.errors import InputError

_LARGEST = 256 * 2**10  # characters; the parser takes about a millisecond for an edge
_DEFAULTS = ("node", "edge", "graph")


def graph_of_dot(text: str) -> nx.MultiDiGraph:
    if len(text) > _LARGEST:
        raise InputError(f"a DOT file is past its limit of {_LARGEST >> 10} kB. Save the graph as GraphML or as a CSV.")
    first, *others = dot_parser.GraphParser.parser.parse_string(text, parse_all=True)
    if others:
        raise InputError("the file holds several graphs. Keep one to a file.")
    graph = nx.MultiDiGraph()
    _add(graph, first.obj_dict, {"dir": "forward" if first.get_type() == "digraph" else "both"})
    return graph


def _add(graph: nx.MultiDiGraph, scope: Any, defaults: dict[str, str]) -> list[str]:
    """Add a graph's or a subgraph's statements in their order. Give its nodes."""
    statements = (one for sort in ("nodes", "edges", "subgraphs") for some in scope[sort].values() for one in some)
    nodes = []
    for statement in sorted(statements, key=lambda statement: statement["sequence"]):
        known = {name.strip('"'): _text(str(value)) for name, value in statement["attributes"].items()}
        if statement["type"] == "edge":
            tails, heads = (
                [_name(end)] if isinstance(end, str) else _add(graph, end, defaults) for end in statement["points"]
            )
            known = defaults | known
            for tail, head in itertools.product(tails, heads):
                if known["dir"] != "back":
                    graph.add_edges_from([(tail, head, known)])
                if known["dir"] != "forward":
                    graph.add_edges_from([(head, tail, known)])
            nodes += tails + heads
        elif statement["type"] != "node":
            nodes += _add(graph, statement, defaults)
        elif statement["name"].lower() == "edge":
            defaults = defaults | known
        elif statement["name"].lower() not in _DEFAULTS:
            nodes.append(_name(statement["name"]))
            graph.add_nodes_from([(nodes[-1], known)])
    return nodes


def _text(written: str) -> str:
    return written[1:-1].replace('\\"', '"') if written[:1] == '"' else written


def _name(written: str) -> str:
    """Without its port."""
    name = re.match(r'"(?:[^"\\]|\\.)*"|[^:]*', written, re.DOTALL)
    return _text(name[0] if name else written)
