"""A tour: its states, its heuristic and its names."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from solvers.kinds.custom.model import Custom, Live
from solvers.kinds.graph.model import Graph
from solvers.kinds.tour import ABILITIES
from solvers.runtime.cache import fingerprint, slug_of
from solvers.runtime.errors import InputError
from solvers.search.catalogue import Ability
from solvers.search.problem import Identity
from solvers.search.rules import GRAPH_ORDERS, USUAL

_MOST_GOALS, _MOST_DISTANCES = 256, 1 << 25


class TourState(NamedTuple):
    node: str
    left: frozenset[str]  # the goals that are not yet visited


class Round:
    """The textbook's face of a tour."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.start = graph, TourState(graph.start, frozenset(graph.goals) - {graph.start})
        self._trees: dict[frozenset[str], tuple[list[int], float]] = {}

    def is_goal(self, state: TourState) -> bool:
        return not state.left

    def successors(self, state: TourState) -> Iterator[tuple[str, TourState, float]]:
        for action, node, cost in self.graph.successors(state.node):
            yield action, TourState(node, state.left - {node} if node in state.left else state.left), cost

    def label(self, state: TourState) -> str:
        left = [goal for goal in self.graph.goals if goal in state.left]
        return f"{state.node} (left: {', '.join(left)})" if left else state.node

    def things_left(self, state: TourState) -> int:
        return len(state.left)

    def spanning_tree(self, state: TourState) -> float:
        return self.spanning_tree_in_units(state) / self.graph.network.unit

    def spanning_tree_in_units(self, state: TourState) -> float:
        if not state.left:
            return 0
        if state.left not in self._trees:
            places = [place for place, goal in enumerate(self.graph.goals) if goal in state.left]
            self._trees[state.left] = places, _weight_of_a_tree(self._between[np.ix_(places, places)])
        places, weight = self._trees[state.left]
        return weight + self._to_each_goal[places, self.graph.network.numbers[state.node]].min()

    @functools.cached_property
    def _to_each_goal(self) -> np.ndarray:
        """In the network's units."""
        from scipy.sparse import csgraph, csr_array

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
    waiting, links, weight = np.arange(1, len(distances)), distances[0, 1:], 0.0
    while len(waiting):
        best = links.argmin()
        weight, is_other = weight + links[best], waiting != waiting[best]
        waiting, links = waiting[is_other], np.minimum(links, distances[waiting[best], waiting])[is_other]
    return weight


@dataclass(frozen=True, repr=False)
class Tour(Custom):
    kind: ClassVar[str] = "tour"
    abilities: ClassVar[frozenset[Ability]] = ABILITIES
    group: ClassVar[str] = "Tours"
    version: ClassVar[str] = ""
    heuristics: ClassVar[tuple[str, ...]] = ()
    usual_heuristic: ClassVar[str] = "spanning-tree"

    @classmethod
    def of(cls, graph: Graph) -> Self:
        most = min(_MOST_GOALS, _MOST_DISTANCES // len(graph.network.names))
        if len(graph.goals) > most:
            raise InputError(f"visit=all is past its limit of {most:,} goals on a graph of this size.")
        return cls(Live(Round(replace(graph, search_rules=USUAL))), graph.name, search_rules=graph.search_rules)

    @property
    def round(self) -> Round:
        return self.source.thing  # type: ignore[union-attr, return-value]

    @property
    def graph(self) -> Graph:
        return self.round.graph

    def total(self, costs: Sequence[float]) -> float:
        return self.graph.total(costs)

    @functools.cached_property
    def identity(self) -> Identity:
        plain = self.graph.identity
        return plain._replace(content=fingerprint(self.kind, plain.content)[:12])

    @property
    def directory(self) -> str:
        return f"{slug_of(self.name, 'tour')}-{self.identity.content}{self.search_rules.suffix}"

    @property
    def ends(self) -> tuple[str, tuple[str, ...]]:
        return self.graph.ends

    @property
    def size(self) -> str:
        return self.graph.size

    @property
    def even_steps(self) -> bool:
        return self.graph.even_steps

    @property
    def cost_is_moves(self) -> bool:
        return self.graph.cost_is_moves

    @property
    def successor_order(self) -> str:
        return f"A node's successors are tried {GRAPH_ORDERS[self.search_rules.value('order') or 'listed']}."
