"""A tour: its states and its names."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

from solvers.kinds.graph.model import Graph
from solvers.kinds.plain.calls import in_order
from solvers.kinds.tour import ABILITIES
from solvers.runtime.cache import fingerprint, slug_of
from solvers.runtime.errors import InputError
from solvers.search.catalogue import Ability
from solvers.search.problem import UNCITED, Citation, Identity, Problem
from solvers.search.rules import BY_EDGE, GRAPH_ORDERS, USUAL, Ordering, SearchRules
from solvers.search.wording import one_line

_MOST_GOALS, _MOST_DISTANCES = 256, 1 << 25


class TourState(NamedTuple):
    node: str
    left: frozenset[str]  # the goals that are not yet visited


@dataclass(frozen=True, repr=False)
class Tour(Problem):
    graph: Graph  # under the usual rules
    start: TourState
    name: str = "graph"
    search_rules: SearchRules = USUAL
    citation: Citation = field(default=UNCITED, compare=False)

    kind: ClassVar[str] = "tour"
    abilities: ClassVar[frozenset[Ability]] = ABILITIES
    ordering: ClassVar[Ordering] = BY_EDGE
    group: ClassVar[str] = "Tours"
    usual_heuristic: ClassVar[str] = "spanning-tree"

    @classmethod
    def of(cls, graph: Graph) -> Self:
        most = min(_MOST_GOALS, _MOST_DISTANCES // len(graph.network.names))
        if len(graph.goals) > most:
            raise InputError(f"visit=all is past its limit of {most:,} goals on a graph of this size.")
        start = TourState(graph.start, frozenset(graph.goals) - {graph.start})
        return cls(replace(graph, search_rules=USUAL), start, graph.name, graph.search_rules)

    def is_goal(self, state: TourState) -> bool:
        return not state.left

    def successors(self, state: TourState) -> Iterator[tuple[str, TourState, float]]:
        return iter(in_order(self._as_listed, self.search_rules.order, self.as_json)(state) if state.left else ())

    def _as_listed(self, state: TourState) -> Iterator[tuple[str, TourState, float]]:
        for action, node, cost in self.graph.successors(state.node):
            yield action, TourState(node, state.left - {node} if node in state.left else state.left), cost

    def as_json(self, state: TourState) -> str:
        left = [goal for goal in self.graph.goals if goal in state.left]
        return one_line(f"{state.node} (left: {', '.join(left)})" if left else state.node)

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
    def before_the_actions(self) -> list[str]:
        return [self.start.node]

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
