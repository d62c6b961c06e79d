"""Places the nodes of a graph that gives no places of its own. No random numbers are used."""

import numpy as np

from solvers.kinds.graph.model import Graph

_MOST_UNTANGLED_EDGES, _ROUNDS = 60, 3
_STEPS = np.linspace(-1.2, 1.2, 25)
_GRID = (_STEPS[:, None] + 1j * _STEPS).ravel()  # places are complex numbers, within about 1 of 0
_LEAST_GAP = 0.3  # between a node and an edge or another node, as a share of an edge's usual length


def laid_out(graph: Graph) -> np.ndarray:
    """By Kamada and Kawai's springs, with the start left of the goal."""
    import networkx as nx

    nodes = range(len(graph.network.names))
    plain = nx.empty_graph(nodes)
    plain.add_edges_from(zip(graph.network.tails.tolist(), graph.network.heads.tolist()))
    hops = dict(nx.all_pairs_shortest_path_length(plain))
    apart = 1 + max(max(row.values()) for row in hops.values())  # for parts that no edge joins
    places = nx.kamada_kawai_layout(plain, {a: {b: hops[a].get(b, apart) for b in nodes} for a in nodes})
    points = np.array([complex(*places[node]) for node in nodes])
    edges = np.array([edge for edge in plain.edges if edge[0] != edge[1]])
    if 1 < len(edges) <= _MOST_UNTANGLED_EDGES:
        _untangle(points, edges)
    start, goal = points[graph.numbered([graph.start, (*graph.goals, graph.network.names[-1])[0]])]
    turned = points * np.exp(-1j * np.angle(goal - start))
    return np.column_stack([turned.real, turned.imag]).round(2)


def _untangle(points: np.ndarray, edges: np.ndarray) -> None:
    """Springs know nothing of crossings. Move each node to the roomiest place where its edges cross fewer."""
    gap = _LEAST_GAP * np.median(np.abs(points[edges[:, 0]] - points[edges[:, 1]]))
    for node in [*range(len(points))] * _ROUNDS:
        is_own = (edges == node).any(axis=1)
        neighbours, (tails, heads) = points[edges[is_own].sum(axis=1) - node], points[edges[~is_own].T]
        if not (now := crossings(points[node], neighbours[:, None], tails, heads).sum()):
            continue
        places, others = _GRID[:, None, None], np.delete(points, node)
        counts = crossings(places, neighbours[:, None], tails, heads).sum(axis=(1, 2))
        beside_its_edges = np.where(others == neighbours[:, None], np.inf, _apart(others, places, neighbours[:, None]))
        room = np.minimum(_apart(places, tails, heads).min(axis=(1, 2)), beside_its_edges.min(axis=(1, 2)))
        stretch = np.abs(_GRID[:, None] - neighbours).max(axis=1)
        if (is_better := (counts < now) & (room >= gap)).any():
            points[node] = _GRID[np.lexsort((0.2 * stretch - room, counts, ~is_better))[0]]


def crossings(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """Whether the line from a to b crosses that from c to d. Lines that share an end do not."""

    def side(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
        return ((end - start).conjugate() * (point - start)).imag

    return (side(a, b, c) * side(a, b, d) < -1e-9) & (side(c, d, a) * side(c, d, b) < -1e-9)


def _apart(point: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The distance from a point to a line between two others."""
    along = ((point - start) / (end - start + 1e-12)).real.clip(0, 1)
    return np.abs(start + along * (end - start) - point)
