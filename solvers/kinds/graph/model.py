"""A graph problem: a network, its ends, its name, and the replay of a solution."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from solvers.kinds.graph import ABILITIES
from solvers.kinds.graph.network import Network, unknown_node
from solvers.runtime.cache import fingerprint, slug_of
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import Ability
from solvers.search.problem import UNCITED, Citation, Identity, Problem
from solvers.search.result import Limits, Run
from solvers.search.rules import BY_EDGE, GRAPH_ORDERS, USUAL, Ordering, SearchRules

_MOST_DRAWN_NODES, _MOST_DRAWN_EDGES = 100, 800
_BYTES_PER_NODE, _BYTES_PER_EDGE = 600, 130


@dataclass(frozen=True, repr=False)
class Graph(Problem):
    network: Network
    start: str
    goals: tuple[str, ...]  # reaching any one will do
    name: str = "graph"
    search_rules: SearchRules = USUAL
    citation: Citation = field(default=UNCITED, compare=False)
    tuples: Mapping[str, object] = field(default_factory=dict, compare=False)  # by name: the nodes that Python gave so

    kind: ClassVar[str] = "graph"
    abilities: ClassVar[frozenset[Ability]] = ABILITIES
    ordering: ClassVar[Ordering] = BY_EDGE
    group: ClassVar[str] = "Graphs"
    usual_heuristic: ClassVar[str] = "given"

    def __post_init__(self) -> None:
        for role, name in [("the start", self.start), *(("the goal", goal) for goal in self.goals)]:
            if name not in self.network.numbers:
                raise unknown_node(role, name, self.network.numbers)

    def is_goal(self, state: str) -> bool:
        return state in self.goals

    def successors(self, state: str) -> Iterator[tuple[str, str, float]]:
        """An action is the name of the node entered."""
        network, node = self.network, self.network.numbers[state]
        edges = slice(*np.searchsorted(network.tails, np.array([node, node + 1], network.tails.dtype)))
        heads, costs = network.heads[edges], network.costs[edges]
        order = np.argsort(
            network.alphabetical[heads] if self.search_rules.value("order") == "name" else network.listed_at[edges]
        )
        for head, cost in zip(heads[order].tolist(), costs[order].tolist()):
            yield network.names[head], network.names[head], cost

    def usual_estimator(self) -> Callable[[str], float]:
        return lambda state: self.network.estimates.item(self.network.numbers[state])

    def states_after(self, actions: Sequence[str], first: int = 0) -> list[str]:
        return [self.start, *actions][first:]

    def for_python(self, state: str) -> object:
        return self.tuples.get(state, state)

    def for_python_actions(self, run: Run) -> list[object]:
        return list(map(self.for_python, run.actions))

    @property
    def summary(self) -> str:
        return f"of {self.size}, from {self.start} to {' or '.join(self.goals[:8])}"

    def total(self, costs: Sequence[float]) -> float:
        """In whole units, so that 0.1 + 0.2 is 0.3."""
        cost = math.fsum(self.network.in_units(np.array(costs, float)).tolist()) / self.network.unit
        return int(cost) if cost.is_integer() else cost

    @property
    def size(self) -> str:
        return f"{len(self.network.names):,} nodes"

    @property
    def directory(self) -> str:
        ends = "-".join(slug_of(end, "node")[:20].strip("-") for end in (self.start, self.goals[0]))
        return f"{slug_of(self.name, 'graph')}-{self.identity.content}-{ends}{self.search_rules.suffix}"

    @property
    def identity(self) -> Identity:
        start, goals = ascii(self.start), fingerprint(ascii(sorted(self.goals)))
        return Identity(fingerprint(self.network.digest, start, goals)[:12], self.network.digest, start, goals)

    @property
    def ends(self) -> tuple[str, tuple[str, ...]]:
        return self.start, self.goals

    @property
    def even_steps(self) -> bool:
        return bool(np.ptp(self.network.costs) == 0)

    @property
    def cost_is_moves(self) -> bool:
        return bool((self.network.costs == 1).all())

    @property
    def has_estimates(self) -> bool:
        return bool(self.network.estimates.any())

    @property
    def is_drawn(self) -> bool:
        return len(self.network.names) <= _MOST_DRAWN_NODES and len(self.network.costs) <= _MOST_DRAWN_EDGES

    @property
    def successor_order(self) -> str:
        return f"A node's successors are tried {GRAPH_ORDERS[self.search_rules.value('order') or 'listed']}."

    def memory(self, algorithms: Sequence[Algorithm], limits: Limits) -> int:
        return _BYTES_PER_NODE * len(self.network.names) + _BYTES_PER_EDGE * len(self.network.costs)

    def new_run(self, algorithm: str, actions: Sequence[str] | None = None) -> Run:
        return Run(algorithm, path=[] if actions is None else [self.start, *actions])

    def numbered(self, names: Sequence[str]) -> np.ndarray:
        return np.array([self.network.numbers[name] for name in names], np.int32)

    def costs_along(self, run: Run) -> np.ndarray:
        nodes = self.numbered(self.states_along(run))
        return self.network.costs_between(nodes[:-1], nodes[1:])

    def cost_of(self, run: Run) -> float:
        """Replay a solution against the edges themselves, not against the lists that the searches use."""
        path, costs = self.states_along(run), self.costs_along(run)
        if path[0] != self.start or path[-1] not in self.goals or np.isnan(costs).any():
            raise ValueError("the path does not lead along edges from the start to a goal")
        return self.total(costs.tolist())
