"""Writes a graph as text that reads back as the same problem."""

import re
from collections.abc import Iterator

import numpy as np

from solvers.formats.options import in_quotes
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import Network


def graph_as_text(graph: Graph) -> str:
    network = graph.network
    names = [name if re.fullmatch(r"\w+", name) else in_quotes(name) for name in network.names]
    start, *goals = (names[node] for node in graph.numbered([graph.start, *graph.goals]))
    lines, edges = [f"start {start}", f"goal {' '.join(goals)}"], list(_listed_edges(network))
    if list(dict.fromkeys(node for edge in edges for node in edge[:2])) != list(range(len(names))):
        lines.append(f"nodes {' '.join(names)}")
    lines += (f"{names[tail]} -> {names[head]} {in_full(cost)}" for tail, head, cost in edges)
    lines += (f"h {name} {in_full(h)}" for name, h in zip(names, network.estimates.tolist()) if h)
    if network.places is not None:
        lines += (f"at {name} {in_full(x)} {in_full(y)}" for name, (x, y) in zip(names, network.places.tolist()))
    return "\n".join([*lines, ""])


def _listed_edges(network: Network) -> Iterator[tuple[int, int, float]]:
    """Each at its place in the user's list. Where a parallel edge was dropped, the one before it stands again."""
    order = np.argsort(network.listed_at)
    edges = np.repeat(order, np.diff(network.listed_at[order], append=network.listed_at.max() + 1))
    return zip(*(column[edges].tolist() for column in (network.tails, network.heads, network.costs)))


def in_full(number: float) -> str:
    return np.format_float_positional(number, trim="-")
