"""What every kind's solver does alike: it runs a search, says what that has proved, and records it."""

import abc
import functools
import math
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from solvers.runtime.errors import BrokenAssumption
from solvers.search.engine.deepening import Deepening, SpaceDeepening
from solvers.search.engine.driver import GraphSearch, Route, Setup
from solvers.search.engine.middle import MiddleSearch
from solvers.search.engine.recursive import RecursiveSearch
from solvers.search.engine.space import Spares
from solvers.search.engine.tally import run_in_slices
from solvers.search.engine.trace import Words, trace_graph_search, traced_budget
from solvers.search.problem import Problem
from solvers.search.records import Recording, State, Trace
from solvers.search.result import ENDLESS, MOST_NODES, Limits, Run, format_cost
from solvers.search.settings import Settings
from solvers.search.solver import Survey, Wanted

P = TypeVar("P", bound=Problem)
_ROUNDING = 1e-8  # relative, of a sum of millions of fractions
DEEPENING_BUDGET = 20_000_000  # the paths of a space soon outnumber its states


class Found(NamedTuple):
    route: Route | None
    bound: float  # no solution costs less, if the search keeps its promise
    start_estimate: float  # the same, if only its heuristic is admissible


def graph_search_for(run: Run) -> type[GraphSearch]:
    return MiddleSearch if run.entry.search.loop == "meeting" else GraphSearch


def path_search_for(run: Run) -> type[SpaceDeepening | RecursiveSearch]:
    return RecursiveSearch if run.entry.search.loop == "recursive" else SpaceDeepening


class BaseSolver(abc.ABC, Generic[P]):
    def __init__(self, problem: P, settings: Settings) -> None:
        self.problem, self.settings = problem, settings

    @abc.abstractmethod
    def setup(self, run: Run) -> Setup:
        """The problem as a compiled space, with the run's heuristic."""

    @property
    @abc.abstractmethod
    def words(self) -> Words: ...

    @abc.abstractmethod
    def enter_path(self, run: Run, route: Route) -> float:
        """Replay the route, give the run its path, and return its cost."""

    @abc.abstractmethod
    def is_admissible(self, heuristic: str) -> bool | None:
        """None where that is not known."""

    @abc.abstractmethod
    def is_consistent(self, run: Run) -> bool:
        """Its heuristic, on all the states that it met."""

    @abc.abstractmethod
    def estimates_along(self, heuristic: str, run: Run) -> list[float]: ...

    def estimator(self, heuristic: str) -> Callable[[State], float]:
        usual = self.problem.usual_estimator() if heuristic == self.problem.usual_heuristic else None
        return usual or functools.partial(self.estimate, heuristic)

    @abc.abstractmethod
    def estimate(self, heuristic: str, state: State) -> float: ...

    def run(self, algorithm: str) -> Run:
        run = self.problem.new_run(algorithm)
        found, search, heuristic = self.search(run, self.settings.limits), run.entry.search, run.entry.heuristic
        keeps_promise = search.finds_the_cheapest(self.has_even_steps(run))
        if keeps_promise and self.problem.as_searched_by(run.entry).search_rules.forbid_reopening(search):
            keeps_promise = self.is_consistent(run)
        bound = found.bound if keeps_promise else found.start_estimate
        if found.route:
            run.cost = self.enter_path(run, found.route)
            self._check_the_cost(found.route, run.cost)
            bound = run.cost if keeps_promise else min(bound, run.cost)
        run.admissible = self.is_admissible(heuristic) if heuristic else None
        if heuristic and run.admissible is None and self.settings.assumes_admissible and bound < ENDLESS:
            run.is_assumed = True
        if run.status != "unsolvable":
            run.lower_bound = self.proven(run, bound)
        if run.lower_bound >= ENDLESS:
            run.status, run.lower_bound, run.message = "unsolvable", 0, ""
        return run

    def run_for_its_order(self, algorithm: str) -> Run:
        return self.run(algorithm)

    def _check_the_cost(self, route: Route, replayed: float) -> None:
        """What a move costs is written in the plain face and in its compiled twin. A proof needs them to agree."""
        if route.g is not None and not math.isclose(route.g / self.words.unit, replayed, rel_tol=_ROUNDING):
            searched = format_cost(route.g / self.words.unit)
            raise BrokenAssumption(
                f"The search took its path to cost {searched}, but it costs {format_cost(replayed)}."
            )

    def has_even_steps(self, run: Run) -> bool:
        """As far as the finished run's proof needs that."""
        return self.problem.even_steps

    def proven(self, run: Run, bound: float) -> float:
        """The bound, which rests on an admissible heuristic."""
        return bound if run.may_prove else 0

    def search(self, run: Run, limits: Limits) -> Found:
        """Fill in the run's counts and status."""
        return self.search_with(run, self.setup(run), limits)

    def search_with(self, run: Run, setup: Setup, limits: Limits) -> Found:
        start_estimate = setup.start_estimate / self.words.unit if run.entry.heuristic else 0
        if not run.entry.search.stores_states:
            return Found(*self._follow_paths(run, setup, limits), start_estimate)
        with Spares.borrowed() as spares:
            search = graph_search_for(run)(run.entry, setup, limits.max_nodes, spares=spares)
            run_in_slices(run, search, limits.seconds, setup.other_limit)
            bound = search.cheapest_possible() / self.words.unit
            run.max_depth = search.max_depth() if self.settings.measures_depth else None
        if run.status == "limit" and run.generated == MOST_NODES:
            run.message += " No search that stores its states can number more."
        return Found(search.route, bound, start_estimate)

    def _follow_paths(self, run: Run, setup: Setup, limits: Limits) -> tuple[Route | None, float]:
        search = self.path_search(run, setup, limits.max_nodes or DEEPENING_BUDGET)
        run_in_slices(run, search, limits.seconds, setup.other_limit)
        search.fill_in(run)
        run.max_depth = run.peak_frontier - 1
        if run.entry.search.informed:
            return search.route, search.bound
        # The bound counts moves. Where they differ in cost, `run` throws it away.
        _, _, step_cost = next(self.problem.successors(self.problem.start), ("", None, 0))
        return search.route, search.bound * step_cost

    def path_search(self, run: Run, setup: Setup, budget: int) -> Deepening | RecursiveSearch:
        return path_search_for(run)(run.entry, setup, self.words, budget)

    def record(self, run: Run) -> Recording:
        """The trace of the run's first expansions, and its heuristic along its path."""
        recording = Recording(trace=self.trace(run, self.settings.traced(run)))
        if run.entry.heuristic and run.status == "solved":
            recording["estimates"] = self.estimates_along(run.entry.heuristic, run)
        return recording

    def trace(self, run: Run, expansions: int, frontier_shown: int = 0) -> Trace:
        setup, budget = self.setup(run), traced_budget(run, expansions)
        if not run.entry.search.stores_states:
            return self.path_search(run, setup, budget).trace(run, expansions)
        search = graph_search_for(run)(run.entry, setup, budget, revisions=0)
        words = self.words._replace(frontier_shown=frontier_shown or self.words.frontier_shown)
        return trace_graph_search(run, search, words, expansions)

    def survey(self, wanted: Wanted) -> Survey:
        return Survey()
