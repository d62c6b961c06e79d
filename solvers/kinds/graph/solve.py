"""Runs, records and audits algorithms on one graph."""

import functools
from typing import NamedTuple, cast

import numpy as np

from solvers.kinds.graph.frames import FRONTIER_REPLAYED, MOST_FRAMES, frames_of
from solvers.kinds.graph.landmarks import landmark_estimates
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.space import Nodes, adjacency_of
from solvers.runtime.compiled import Array
from solvers.search.algorithm import Algorithm
from solvers.search.audit import audit
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.solver import BaseSolver
from solvers.search.engine.trace import Words
from solvers.search.listing import Listing
from solvers.search.records import Audit, Recording
from solvers.search.result import Run, exceeds, format_cost
from solvers.search.rules import SearchRules
from solvers.search.settings import Settings
from solvers.search.solver import Survey, Wanted

_FRONTIER_TRACED = 20
_GIVEN = {"given": lambda graph: graph.network.estimates, "landmarks": landmark_estimates}


class _Guide(NamedTuple):
    """A heuristic in the network's units, and what holds of it on this graph."""

    estimates: Array
    consistent: bool
    max_f_increase: int | None


class GraphSolver(BaseSolver[Graph]):
    def __init__(self, graph: Graph, settings: Settings) -> None:
        super().__init__(graph, settings)
        self.network = graph.network
        self.start, *self.goals = graph.numbered([graph.start, *graph.goals]).tolist()
        self._estimates, self._guide = functools.cache(self._estimates_of), functools.cache(self._guide_of)

    def prepare(self, heuristic: str) -> None:
        self._estimates(heuristic)

    def enter_path(self, run: Run, route: Route) -> float:
        run.path, run.steps = [self.network.names[node] for node in route.states.tolist()], len(route.states) - 1
        return self.problem.cost_of(run)

    def is_consistent(self, run: Run) -> bool:
        return self._guide(run.entry.heuristic).consistent

    def record(self, run: Run) -> Recording:
        """With the frames of its replay."""
        recording = super().record(run)
        if self.problem.is_drawn:
            trace = self.trace(run, min(run.taken, MOST_FRAMES), FRONTIER_REPLAYED)
            recording["frames"] = frames_of(trace, self.network.numbers)
        return recording

    @property
    def words(self) -> Words:
        names, unit = self.network.names, self.network.unit
        return Words(
            lambda _, node: names[node],
            lambda space, node, edge: format_cost(space.step_cost(node, edge, 0) / unit),
            _FRONTIER_TRACED,
            unit,
        )

    def estimate(self, heuristic: str, state: str) -> float:
        return self._estimates(heuristic).item(self.network.numbers[state])

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        return self._estimates(heuristic)[self.problem.numbered(run.path or [])].tolist()

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        names = self.network.names

        def in_words(way: list[int]) -> str:
            more = [] if way[-1] in self.goals else ["…"]
            return " → ".join([*(names[node] for node in way), *more]) if len(way) > 1 else ""

        ground = self._listing.ground(names.__getitem__, in_words, self.network.unit)
        return audit(ground, {name: self._estimates(name) for name in heuristics})

    def survey(self, wanted: Wanted) -> Survey:
        if not wanted.soft_locks:
            return Survey()
        network, is_goal = self.network, np.isin(np.arange(len(self.network.names)), self.goals)
        listing, nodes = Listing.of_edges(self.start, is_goal, network.tails, network.heads)

        def name(number: int) -> str:
            return network.names[nodes[number]]

        return Survey(soft_locks=listing.soft_locks(name, lambda _, entered: name(entered)))

    def audited_estimates(self, heuristic: str) -> Array:
        return self._estimates(heuristic)

    @functools.cached_property
    def _listing(self) -> Listing:
        """Of all its nodes, whether or not the start reaches them, with the costs in units."""
        network, count = self.network, len(self.network.names)
        return Listing(
            count, count, np.array(self.goals), network.tails, network.heads, network.in_units(network.costs)
        )

    def is_admissible(self, heuristic: str) -> bool:
        guide = self._guide(heuristic)
        if guide.consistent and not guide.estimates[self.goals].any():
            return True
        return not exceeds(guide.estimates, self._listing.to_the_goal[0], 1e-15).any()

    def _estimates_of(self, heuristic: str | None) -> Array:
        if own := self.settings.own("graph").get(heuristic or ""):
            estimate = own.caller()
            nodes, goals = (
                list(map(self.problem.for_python, names)) for names in (self.network.names, self.problem.goals)
            )
            return np.array([min(estimate(node, goal) for goal in goals) for node in nodes])
        return _GIVEN[heuristic](self.problem) if heuristic else np.zeros(len(self.network.names))

    def _guide_of(self, heuristic: str | None) -> _Guide:
        network = self.network
        h, costs = network.in_units(self._estimates(heuristic)), network.in_units(network.costs)
        rises = costs + h[network.heads] - h[network.tails] if h.any() else costs
        is_whole = not (costs % 1).any() and not (h % 1).any()
        return _Guide(h if heuristic else h[:0], bool(rises.min() >= 0), int(rises.max()) if is_whole else None)

    def _space(self, algorithm: Algorithm, rules: SearchRules, is_reversed: bool) -> Nodes:
        both_ways = algorithm.search.needs == "backwards"
        edges = adjacency_of(self.network, rules.value("order"), is_reversed, both_ways, rules.ties == "name")
        goal_flags = np.zeros(len(self.network.names), np.bool_)
        goal_flags[self.goals] = True
        return Nodes(edges, self._guide(algorithm.heuristic).estimates, goal_flags)

    def setup(self, run: Run) -> Setup:
        algorithm, guide = run.entry, self._guide(run.entry.heuristic)
        return Setup(
            new_space=lambda _, rules, turned: self._space(algorithm, rules, turned),
            rules=self.problem.as_searched_by(algorithm).search_rules,
            start=self.start,
            goals=np.array(self.goals, np.int64),
            start_estimate=float(guide.estimates[self.start]) if algorithm.heuristic else 0,
            capacity=len(self.network.names),
            grows=False,
            node_bytes=24,
            consistent=guide.consistent,
            max_f_increase=guide.max_f_increase,
            usual_step=self.network.usual_cost,
            most_successors=self._most_edges_at_a_node,
            move_type=np.uint32,
            to_the_start=lambda space: cast(Nodes, space)._replace(estimates=np.empty(0)),
        )

    @functools.cached_property
    def _most_edges_at_a_node(self) -> int:
        return int(max(np.bincount(ends).max() for ends in (self.network.tails, self.network.heads)))
