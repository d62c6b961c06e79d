"""Runs, records and audits algorithms on one graph."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array

from solvers.graph.deepening import GraphDeepening
from solvers.graph.landmarks import landmark_estimates
from solvers.graph.model import Graph
from solvers.graph.space import Nodes, adjacency_of
from solvers.search.algorithm import Algorithm
from solvers.search.audit import Ground, audit
from solvers.search.catalogue import Runner
from solvers.search.compiled import Array
from solvers.search.driver import Setup, run_graph_search
from solvers.search.iterations import trace_deepening
from solvers.search.problem import Survey
from solvers.search.records import Audit, Frame, Recording, Trace
from solvers.search.result import Run, format_cost
from solvers.search.rules import SearchRules
from solvers.search.settings import Settings
from solvers.search.tally import run_in_slices
from solvers.search.trace import Words, trace_graph_search, traced_budget

DEEPENING_BUDGET = 20_000_000  # the paths of a graph soon outnumber its nodes
_MOST_FRAMES, _MOST_NAMED = 500, 200
_FRONTIER_TRACED, _FRONTIER_REPLAYED = 20, 100
_ROUNDING = 1e-12  # relative, of a sum of costs that are not whole
_GIVEN = {"given": lambda graph: graph.network.estimates, "landmarks": landmark_estimates}


class _Guide(NamedTuple):
    """A heuristic in the network's units, and what holds of it on this graph."""

    estimates: Array
    consistent: bool
    most_rise: int | None


class GraphSolver:
    def __init__(self, graph: Graph, settings: Settings) -> None:
        self.graph, self.network, self.settings = graph, graph.network, settings
        self.start, *self.goals = graph.numbered([graph.start, *graph.goals]).tolist()
        self._estimates, self._guide = functools.cache(self._estimates_of), functools.cache(self._guide_of)
        # Each gives the bound that the run has proved if it keeps its promise, and its path if it has one.
        self._runners: dict[Runner, Callable[[Run], tuple[float, Array | None]]] = {
            "graph": self._search,
            "bidirectional": self._search,
            "tree-deepening": self._deepen,
        }

    def prepare(self, heuristic: str) -> None:
        self._estimates(heuristic)

    def run(self, algorithm: str) -> Run:
        graph, run = self.graph, Run(algorithm, path=[])
        search, heuristic = run.entry.search, run.entry.heuristic
        bound, states = self._runners[search.runners["graph"]](run)
        keeps_promise = search.finds_the_cheapest(graph.even_steps)
        if graph.search_rules.forbid_reopening(search) and not self._guide(heuristic).consistent:
            keeps_promise = False
        if not keeps_promise:
            bound = float(self._estimates(heuristic)[self.start])
        if states is not None:
            run.path = [self.network.names[node] for node in states.tolist()]
            run.cost, run.steps = graph.cost_of(run), len(states) - 1
            bound = run.cost if keeps_promise else min(bound, run.cost)
        run.admissible = self._is_admissible(heuristic) if heuristic else None
        if run.status != "unsolvable" and run.may_prove:
            run.lower_bound = bound
        return run

    def _search(self, run: Run) -> tuple[float, Array | None]:
        bound, route = run_graph_search(run, self._setup(run.entry), self.settings.limits)
        return bound / self.network.unit, route.states if route else None

    def _deepen(self, run: Run) -> tuple[float, Array | None]:
        limits = self.settings.limits
        search = self._deepener(run, limits.max_nodes or DEEPENING_BUDGET)
        run_in_slices(run, search, limits.seconds)
        search.iterations.fill_in(run)
        return search.iterations.bound * (1 if run.entry.heuristic else float(self.network.costs[0])), search.states

    def _deepener(self, run: Run, budget: int) -> GraphDeepening:
        rules = self.graph.search_rules.limited_to(run.entry.search.follows)
        space = self._space(run.entry, rules, False)
        return GraphDeepening(space, self.start, rules, self._words(0), budget)

    def record(self, run: Run) -> Recording:
        """The trace of the run's first expansions, its heuristic along its path, and the frames of its replay."""
        recording = Recording(trace=self._trace(run, self.settings.traced(run), _FRONTIER_TRACED))
        if self.graph.is_drawn:
            recording["frames"] = self._frames(self._trace(run, min(run.taken, _MOST_FRAMES), _FRONTIER_REPLAYED))
        if run.entry.heuristic and run.status == "solved":
            recording["estimates"] = self.estimates_along(run.entry.heuristic, run)
        return recording

    def _trace(self, run: Run, expansions: int, frontier_shown: int) -> Trace:
        if run.entry.search.stores_states:
            return trace_graph_search(run, self._setup(run.entry), self._words(frontier_shown), expansions)
        return trace_deepening(run, self._deepener(run, traced_budget(run)), expansions)

    def _frames(self, trace: Trace) -> list[Frame]:
        nodes, frames = trace["nodes"], []
        numbers = self.graph.numbered([node["state"] for node in nodes]).tolist()
        for step in trace["steps"]:
            lineage = [step["node"]]
            while (parent := nodes[lineage[-1]]["parent"]) is not None:
                lineage.append(parent)
            taken, deepens = nodes[step["node"]], "bound" in step
            path, frontier = (
                [numbers[n] for n in part] for part in (lineage[::-1], () if deepens else step["frontier"])
            )
            restarts = deepens and len(path) == 1
            frames.append(Frame(path=path, frontier=frontier, restarts=restarts, g=taken["g"], h=taken["h"]))
        return frames

    def _words(self, frontier_shown: int) -> Words:
        names, unit = self.network.names, self.network.unit
        return Words(
            lambda _, node: names[node],
            lambda space, edge: format_cost(space.step_cost(0, edge, 0) / unit),
            frontier_shown,
            unit,
        )

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        return self._estimates(heuristic)[self.graph.numbered(run.path or [])].tolist()

    def survey(self, best: Run | None, is_unsolvable: bool, wants_reach: bool, wants_chokepoints: bool) -> Survey:
        return Survey()

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        network, (distance, onward) = self.network, self._to_the_goal

        def way_home(node: int) -> str:
            names: list[str] = []
            while node >= 0 and len(names) < _MOST_NAMED:
                names.append(network.names[node])
                node = int(onward[node])
            return " → ".join(names + ["…"] * (node >= 0)) if len(names) > 1 else ""

        edges = [(network.tails, network.heads, network.costs)]
        ground = Ground(distance / network.unit, lambda: edges, True, network.names.__getitem__, way_home, _ROUNDING)
        return audit(ground, {name: self._estimates(name) for name in heuristics})

    def audited_estimates(self, heuristic: str) -> Array:
        return self._estimates(heuristic)

    @functools.cached_property
    def _to_the_goal(self) -> tuple[Array, Array]:
        """Each node's true distance in units, and the next node on its way."""
        network, count = self.network, len(self.network.names)
        reverse = csr_array((network.in_units(network.costs), (network.heads, network.tails)), shape=(count, count))
        return csgraph.dijkstra(reverse, indices=self.goals, min_only=True, return_predecessors=True)[:2]

    def _is_admissible(self, heuristic: str) -> bool:
        guide = self._guide(heuristic)
        if guide.consistent and not guide.estimates[self.goals].any():
            return True
        return bool((guide.estimates <= self._to_the_goal[0] * (1 + 1e-15)).all())

    def _estimates_of(self, heuristic: str | None) -> Array:
        if own := self.settings.own("graph").get(heuristic or ""):
            estimate = own.caller()
            return np.array([min(estimate(name, goal) for goal in self.graph.goals) for name in self.network.names])
        return _GIVEN[heuristic](self.graph) if heuristic else np.zeros(len(self.network.names))

    def _guide_of(self, heuristic: str | None) -> _Guide:
        network = self.network
        h, costs = network.in_units(self._estimates(heuristic)), network.in_units(network.costs)
        rises = costs + h[network.heads] - h[network.tails] if h.any() else costs
        is_whole = not (costs % 1).any() and not (h % 1).any()
        return _Guide(h if heuristic else h[:0], bool(rises.min() >= 0), int(rises.max()) if is_whole else None)

    def _space(self, algorithm: Algorithm, rules: SearchRules, is_turned_round: bool) -> Nodes:
        both_ways = algorithm.search.runners["graph"] == "bidirectional"
        edges = adjacency_of(self.network, rules.value("order"), is_turned_round, both_ways, rules.ties == "name")
        goal_flags = np.zeros(len(self.network.names), np.bool_)
        goal_flags[self.goals] = True
        return Nodes(edges, self._guide(algorithm.heuristic).estimates, goal_flags)

    def _setup(self, algorithm: Algorithm) -> Setup:
        guide = self._guide(algorithm.heuristic)
        return Setup(
            new_space=lambda _, rules, turned: self._space(algorithm, rules, turned),
            rules=self.graph.search_rules,
            from_both_ends=algorithm.search.runners["graph"] == "bidirectional",
            start=self.start,
            goals=np.array(self.goals, np.int64),
            start_estimate=float(guide.estimates[self.start]) if algorithm.heuristic else 0,
            room=len(self.network.names),
            grows=False,
            node_bytes=24,
            consistent=guide.consistent,
            most_rise=guide.most_rise,
            most_successors=self._most_edges_at_a_node,
            move_type=np.uint32,
        )

    @functools.cached_property
    def _most_edges_at_a_node(self) -> int:
        return int(max(np.bincount(ends).max() for ends in (self.network.tails, self.network.heads)))
