"""Runs algorithms on a tour, with its heuristic, the spanning tree."""

import dataclasses
import functools

import numpy as np
from scipy.sparse import csgraph, csr_array

from solvers.kinds.graph.model import Graph
from solvers.kinds.plain.explorer import Guide
from solvers.kinds.plain.solve import PlainSolver
from solvers.kinds.tour.model import Tour, TourState
from solvers.search.engine.driver import Setup
from solvers.search.result import Run
from solvers.search.settings import Settings


class TourSolver(PlainSolver[Tour]):
    def __init__(self, tour: Tour, settings: Settings) -> None:
        super().__init__(tour, settings)
        network, self._tree = tour.graph.network, _SpanningTree(tour.graph)
        self.unit = network.unit
        self.heuristics["spanning-tree"] = self._tree.estimate
        self._dearest_path = float(network.in_units(network.costs).sum() + 1) * (1 + len(tour.graph.goals))

    def guide_of(self, run: Run) -> Guide | None:
        if run.entry.search.needs == "things":
            return Guide("things left", lambda state: len(state.left))
        if run.entry.heuristic == "spanning-tree":
            return Guide("spanning-tree", self._tree.in_units)
        guide = super().guide_of(run)
        return guide and Guide(guide.name, lambda state: guide.estimate(state) * self.unit)

    def setup(self, run: Run) -> Setup:
        return dataclasses.replace(super().setup(run), dearest_path=self._dearest_path)


class _SpanningTree:
    """The way to the nearest goal that is left, and the lightest tree that joins all those."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._trees: dict[frozenset[str], tuple[list[int], float]] = {}  # the goals' places, and their tree's weight

    def estimate(self, state: TourState) -> float:
        return self.in_units(state) / self.graph.network.unit

    def in_units(self, state: TourState) -> float:
        if not state.left:
            return 0
        if state.left not in self._trees:
            places = [place for place, goal in enumerate(self.graph.goals) if goal in state.left]
            self._trees[state.left] = places, _weight_of_a_tree(self._between[np.ix_(places, places)])
        places, weight = self._trees[state.left]
        return weight + self._to_each_goal[places, self.graph.network.numbers[state.node]].min()

    @functools.cached_property
    def _to_each_goal(self) -> np.ndarray:
        network = self.graph.network
        costs = network.in_units(network.costs)
        reverse = csr_array((costs, (network.heads, network.tails)), shape=(len(network.names),) * 2)
        return csgraph.dijkstra(reverse, indices=self.graph.numbered(self.graph.goals))

    @functools.cached_property
    def _between(self) -> np.ndarray:
        """Of two goals, the shorter way."""
        distances = self._to_each_goal[:, self.graph.numbered(self.graph.goals)]
        return np.minimum(distances, distances.T)


def _weight_of_a_tree(distances: np.ndarray) -> float:
    """By Prim's algorithm."""
    waiting = np.arange(1, len(distances))
    links = distances[0, 1:]  # for each that waits, its shortest edge into the tree
    weight = 0.0
    while len(waiting):
        best = links.argmin()
        weight += links[best]
        is_other = waiting != waiting[best]
        links = np.minimum(links, distances[waiting[best], waiting])[is_other]
        waiting = waiting[is_other]
    return weight
