"""What every kind's solver does alike: it runs a search, says what that has proved, and records it."""

import abc
from typing import Generic, NamedTuple, TypeVar

from solvers.search.engine.deepening import Deepening, SpaceDeepening
from solvers.search.engine.driver import Route, Setup, run_graph_search
from solvers.search.engine.iterations import trace_deepening
from solvers.search.engine.tally import run_in_slices
from solvers.search.engine.trace import Words, trace_graph_search, traced_budget
from solvers.search.problem import Problem, Survey
from solvers.search.records import Recording, Trace
from solvers.search.result import Limits, Run
from solvers.search.settings import Settings

P = TypeVar("P", bound=Problem)
DEEPENING_BUDGET = 20_000_000  # the paths of a space soon outnumber its states


class Found(NamedTuple):
    route: Route | None
    bound: float  # no solution costs less, if the search keeps its promise
    start_estimate: float  # the same, if only its heuristic is admissible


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

    def run(self, algorithm: str) -> Run:
        run = self.problem.new_run(algorithm)
        found, search, heuristic = self.search(run, self.settings.limits), run.entry.search, run.entry.heuristic
        keeps_promise = search.finds_the_cheapest(self.problem.even_steps)
        if keeps_promise and self.problem.search_rules.forbid_reopening(search):
            keeps_promise = self.is_consistent(run)
        bound = found.bound if keeps_promise else found.start_estimate
        if found.route:
            run.cost = self.enter_path(run, found.route)
            bound = run.cost if keeps_promise else min(bound, run.cost)
        run.admissible = self.is_admissible(heuristic) if heuristic else None
        if run.status != "unsolvable":
            run.lower_bound = self.proven(run, bound)
        return run

    def proven(self, run: Run, bound: float) -> float:
        """The bound, which rests on an admissible heuristic."""
        return bound if run.may_prove else 0

    def search(self, run: Run, limits: Limits) -> Found:
        """Fill in the run's counts and status."""
        if run.entry.search.loop != "deepening":
            return self.search_with(run, self.setup(run), limits)
        search = self.deepening(run, limits.max_nodes or DEEPENING_BUDGET)
        first_bound = search.iterations.bound
        run_in_slices(run, search, limits.seconds)
        search.iterations.fill_in(run)
        if run.entry.heuristic:
            return Found(search.route, search.iterations.bound, first_bound)
        # The bound counts steps. Where they differ in cost, `run` throws it away.
        _, _, step_cost = next(self.problem.successors(self.problem.start), ("", None, 0))
        return Found(search.route, search.iterations.bound * step_cost, 0.0)

    def search_with(self, run: Run, setup: Setup, limits: Limits) -> Found:
        bound, route = run_graph_search(run, setup, limits)
        unit = self.words.unit
        return Found(route, bound / unit, setup.start_estimate / unit)

    def deepening(self, run: Run, budget: int) -> Deepening:
        return SpaceDeepening(run.entry, self.setup(run), self.words, budget)

    def record(self, run: Run) -> Recording:
        """The trace of the run's first expansions, and its heuristic along its path."""
        recording = Recording(trace=self.trace(run, self.settings.traced(run), self.words))
        if run.entry.heuristic and run.status == "solved":
            recording["estimates"] = self.estimates_along(run.entry.heuristic, run)
        return recording

    def trace(self, run: Run, expansions: int, words: Words) -> Trace:
        if run.entry.search.loop == "deepening":
            return trace_deepening(run, self.deepening(run, traced_budget(run)), expansions)
        return trace_graph_search(run, self.setup(run), words, expansions)

    def survey(self, best: Run | None, is_unsolvable: bool, wants_reach: bool, wants_chokepoints: bool) -> Survey:
        return Survey()
