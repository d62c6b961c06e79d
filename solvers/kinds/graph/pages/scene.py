"""Where a graph's nodes, edges and labels lie. The pages' SVG and the GIFs are both drawn from this."""

import itertools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.pages.layout import laid_out
from solvers.reports.words import numbers_for
from solvers.search.result import format_cost

HALF_HEIGHT = 17
_LEAST_WIDTH, _MOST_SIDE, _GAP, _BEND = 440, 1700, 32, 22
_LETTER = 4.7  # half a letter's width
_ALONG = np.linspace(0, 1, 61)[:, None]
_AROUND = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), *itertools.product((0.5, -0.5, 1, -1), (-1, 1))])
_HALF_LINE, _ENOUGH_ROOM = 8, 3
Point = tuple[float, float]


class Spot(NamedTuple):
    name: str
    label: str
    at: Point
    half_width: float
    role: str  # start, goal or nothing
    estimate: str
    estimate_at: Point


class Link(NamedTuple):
    tail: int
    head: int
    points: list[Point]
    arrow: list[Point]  # none if it goes both ways
    cost: str
    cost_at: Point


@dataclass(frozen=True)
class Scene:
    width: int
    height: int
    spots: list[Spot]
    links: list[Link]
    numbers: dict[str, str]  # what stands for each name that is too long

    def links_along(self, nodes: list[int]) -> list[Link]:
        steps = set(itertools.pairwise(nodes))
        return [e for e in self.links if (e.tail, e.head) in steps or (not e.arrow and (e.head, e.tail) in steps)]


class _Edge(NamedTuple):
    tail: int
    head: int
    cost: str
    goes_both_ways: bool
    curve: np.ndarray


def scene_of(graph: Graph, shows_costs: bool = True, h: Sequence[float] = ()) -> Scene:
    """`h` stands in for the graph's own estimates."""
    network, numbers = graph.network, numbers_for(graph.network.names)
    labels = [numbers.get(name, name) for name in network.names]
    halves = np.array([(max(HALF_HEIGHT, 8 + _half_width(label)), HALF_HEIGHT) for label in labels])
    places = laid_out(graph) if network.places is None else network.places
    centres = _scaled(places * (1, -1), halves)  # on a page, y grows downwards
    edges = _edges(graph, centres, halves)
    estimates = _estimate_labels(np.array(h) if h else network.estimates)
    cost_places, estimate_places = _label_places(edges, estimates, centres, halves)

    along_edges = [edge.curve[::3] for edge in edges]
    all_drawn = np.vstack([centres, *along_edges, centres - halves, centres + halves, *estimate_places])
    margin = np.array([14 + max(map(_half_width, estimates)), 18])
    corner = all_drawn.min(axis=0) - margin

    def point(place: np.ndarray) -> Point:
        return round(float(place[0] - corner[0]), 1), round(float(place[1] - corner[1]), 1)

    roles = dict.fromkeys(graph.goals, "goal") | {graph.start: "start"}
    spots = [
        Spot(
            name=name,
            label=labels[node],
            at=point(centres[node]),
            half_width=round(float(halves[node, 0]), 1),
            role=roles.get(name, ""),
            estimate=estimates[node],
            estimate_at=point(estimate_places[node]),
        )
        for node, name in enumerate(network.names)
    ]
    links = []
    for edge, cost_place in zip(edges, cost_places):
        points = list(map(point, [*edge.curve[:-1:5], edge.curve[-1]]))
        arrow = [] if edge.goes_both_ways else list(map(point, _arrow(edge.curve)))
        cost = edge.cost if shows_costs else ""
        links.append(Link(edge.tail, edge.head, points, arrow, cost, point(cost_place)))
    width, height = point(all_drawn.max(axis=0) + margin)
    return Scene(int(width), int(height), spots, links, numbers)


def _estimate_labels(estimates: np.ndarray) -> list[str]:
    """One for each node. They are empty if the graph gives no h."""
    if not estimates.any():
        return [""] * len(estimates)
    return [f"h={format_cost(h)}" for h in estimates]


def _edges(graph: Graph, centres: np.ndarray, halves: np.ndarray) -> list[_Edge]:
    network = graph.network
    tails = network.tails.tolist()
    heads = network.heads.tolist()
    pairs = set(zip(tails, heads))
    edges = []
    for tail, head, cost, goes_both_ways in zip(tails, heads, network.costs, network.goes_both_ways):
        if goes_both_ways and tail >= head:  # it is drawn once, from its other end
            continue
        has_reverse = not goes_both_ways and (head, tail) in pairs
        curve = _curve(tail, head, has_reverse, centres, halves)
        edges.append(_Edge(tail, head, format_cost(cost), goes_both_ways, curve))
    return edges


def _label_places(
    edges: list[_Edge], estimates: list[str], centres: np.ndarray, halves: np.ndarray
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Of the edges' costs, and of the nodes' estimates. Each label keeps clear of those placed before it."""
    along_edges = [edge.curve[::2] for edge in edges]
    lines = np.concatenate([np.empty((0, 2)), *along_edges])
    edge_of_point = np.repeat(range(len(edges)), list(map(len, along_edges)))
    boxes = list(np.hstack([centres, halves]))
    cost_places = []
    for number, edge in enumerate(edges):
        choices = edge.curve[[int(share * len(edge.curve)) for share in (0.5, 0.35, 0.65, 0.25, 0.75)]]
        other_lines = lines[edge_of_point != number]  # a cost lies on its own edge
        cost_places.append(_placed(edge.cost, choices, other_lines, boxes))
    estimate_places = []
    for centre, half, text in zip(centres, halves, estimates):
        choices = centre + _AROUND * (half + np.array([_half_width(text) + 4, _HALF_LINE + 4]))
        estimate_places.append(_placed(text, choices, lines, boxes))
    return cost_places, estimate_places


def _half_width(text: str) -> float:
    return _LETTER * sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _scaled(places: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """Large enough for a cost to fit between any two nodes."""
    extent = float(np.ptp(places, axis=0).max())
    places = (places - places.min(axis=0)) / (extent or 1)
    gaps = np.maximum(np.abs(places[:, None] - places), 1e-9)
    needed = ((halves[:, None] + halves + _GAP) / gaps).min(axis=2)[np.triu_indices(len(places), 1)]
    return places * np.clip(needed.max(initial=0), _LEAST_WIDTH, _MOST_SIDE)


def _inside(points: np.ndarray, centres: np.ndarray, halves: np.ndarray, margin: float) -> np.ndarray:
    """[point, node] -> whether it lies within the node's rounded box."""
    beyond = np.maximum(np.abs(points[:, None] - centres) - (halves - HALF_HEIGHT), 0)
    return np.linalg.norm(beyond, axis=2) < HALF_HEIGHT + margin


def _curve(tail: int, head: int, has_reverse: bool, centres: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """From rim to rim, bent as little as it takes to miss its reverse and the other nodes."""
    start, end, ends = centres[tail], centres[head], [tail, head]
    if (start == end).all():
        angles = np.pi / 2 + 2 * np.pi * _ALONG
        choices = [start + np.hstack([16 * np.cos(angles), 20 * np.sin(angles) - 24])]
    else:
        sideways = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        bends = (1, 2, 3) if has_reverse else (0, 1.5, -1.5, 3, -3)
        bow = 4 * _ALONG * (1 - _ALONG) * sideways * _BEND
        choices = [start + _ALONG * (end - start) + bend * bow for bend in bends]
    curve = min(choices, key=lambda points: np.delete(_inside(points, centres, halves, 5), ends, axis=1).any(0).sum())
    outside = curve[~_inside(curve, centres[ends], halves[ends], 1).any(axis=1)]
    return outside if len(outside) > 1 else curve


def _arrow(curve: np.ndarray) -> list[np.ndarray]:
    tip, back = curve[-1], curve[max(-4, -len(curve))] - curve[-1]
    back = back / (np.linalg.norm(back) or 1)
    return [tip, *(tip + 12 * back + side * 5 * back[::-1] * (1, -1) for side in (1, -1))]


def _placed(text: str, choices: np.ndarray, lines: np.ndarray, boxes: list[np.ndarray]) -> np.ndarray:
    """The first place with room for the label, or else the one with the most. To cover a line is the lesser evil.

    A box is a centre and half a size. The label's is added to `boxes`.
    """
    half, others = np.array([_half_width(text), _HALF_LINE]), np.array(boxes)
    from_boxes = (np.abs(choices[:, None] - others[:, :2]) - others[:, 2:] - half).max(axis=2).min(axis=1)
    from_lines = (np.abs(choices[:, None] - lines) - half).max(axis=2).min(axis=1, initial=_ENOUGH_ROOM)
    place = choices[np.lexsort((-from_lines, -np.minimum(from_boxes, 1)))[0]]
    boxes.append(np.hstack([place, half]))
    return place
