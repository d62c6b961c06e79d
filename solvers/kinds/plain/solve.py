"""Runs, records and audits algorithms on a problem that has only the plain face."""

import dataclasses
import functools
import math
import time
from collections.abc import Callable, Sequence

import numpy as np
import psutil

from solvers.kinds.graph.frames import FRONTIER_REPLAYED, MOST_FRAMES, frames_of
from solvers.kinds.plain.calls import Calls, Estimate, drawing_by, in_order, of_one_state
from solvers.kinds.plain.explored import Explored
from solvers.kinds.plain.explorer import Explorer, Guide, ListedStates
from solvers.kinds.plain.faults import estimate_of, estimates_of, told
from solvers.runtime.compiled import Array
from solvers.runtime.errors import UnsteadyProblem, UserCodeError, quoted
from solvers.runtime.limits import USUAL_GIGABYTES
from solvers.runtime.notices import announce
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.listed import ListingSolver
from solvers.search.engine.lister import list_states
from solvers.search.engine.solver import Found, P
from solvers.search.engine.trace import Words
from solvers.search.face import heuristics_of
from solvers.search.listing import Listing
from solvers.search.problem import BUDGET
from solvers.search.records import Drawing, Recording, State, TraceNode
from solvers.search.result import Limits, Run
from solvers.search.settings import Settings
from solvers.search.solver import Survey, Wanted, WholeSpace

_QUICK_BUDGET = 2000  # nodes, for a listing beside one search from Python
_UNASKED_SHARE = 20  # a listing that no check asks for gets this part of the usual budget
_MOST_DRAWN_STATES, _MOST_DRAWN_EDGES, _MOST_DRAWINGS = 100, 800, 2000
_FRONTIER_TRACED, _MOST_CELLS_IN_A_TREE = 12, 40_000
_OUR_MEMORY, _LEAST_ROOM = 400_000_000, 64_000_000
_LEAST_BYTES_OF_A_STATE = 100
_SECONDS_BETWEEN_CHECKS = 0.01  # of the memory, as one takes as long as a short slice


class PlainSolver(ListingSolver[P]):
    separator = " → "
    unit = 1  # see Growing

    def __init__(self, problem: P, settings: Settings) -> None:
        super().__init__(problem, settings)
        self.calls = self.calls_of(problem)
        given = {name: self.estimate_by(own.function) for name, own in settings.own(problem.kind).items()}
        self.heuristics = self.calls.heuristics | given
        self._explored: Explored | None = None
        self._explorer: Explorer  # of the latest search
        self._next_check = time.perf_counter() + _SECONDS_BETWEEN_CHECKS
        self._gigabytes = settings.limits.gigabytes or USUAL_GIGABYTES
        self._most_memory = 0.0  # in bytes, once a search has been long enough to matter

    def __del__(self) -> None:
        if explored := getattr(self, "_explored", None):
            explored.release()

    def calls_of(self, problem: P) -> Calls:
        successors = in_order(problem.successors, problem.search_rules.order, lambda state: problem.labels([state])[0])
        at_fault = problem.successors, problem.successors
        return Calls(problem, problem.start, problem.is_goal, successors, heuristics_of(problem), *at_fault)

    def estimate_by(self, function: Callable[..., float]) -> Estimate:
        """For a heuristic that the user gave apart from the problem."""
        return of_one_state(function, self.calls.thing)

    def drawing(self, state: State) -> Drawing | None:
        return drawing_by(self.problem, state)

    # Searching.

    def explorer_of(self, problem: P) -> Explorer:
        """What earlier searches found is kept, unless it has grown too large or lies in another order."""
        known, budget = self._explored, self.settings.limits.max_nodes or BUDGET
        if known:
            is_in_order = known.problem.search_rules.order == problem.search_rules.order
            if is_in_order and not known.is_spent and len(known.states) <= budget:
                return known
            known.release()
        self._explored = self._explorer = known = None  # type: ignore[assignment]
        if self._most_memory:  # Python may not give back all that the last search took
            self._most_memory = max(self._most_memory, psutil.Process().memory_info().rss + _LEAST_ROOM)
        most_states = int(min(2 * budget, self._gigabytes * 1e9 / _LEAST_BYTES_OF_A_STATE))
        self._explored = Explored(problem, self.calls_of(problem), most_states, self.settings.runs_several, self.unit)
        return self._explored

    def _memory_limit(self) -> str:
        is_full = self._explored is self._explorer and self._explored.is_nearly_full
        if not is_full and not self._is_out_of_memory():
            return ""
        if self._explored:
            self._explored.is_spent = True
        return f"Stopped at the memory limit of {self._gigabytes:g} GB."

    def _is_out_of_memory(self) -> bool:
        if time.perf_counter() < self._next_check:
            return False
        self._next_check = time.perf_counter() + _SECONDS_BETWEEN_CHECKS
        used = psutil.Process().memory_info().rss
        if not self._most_memory:
            self._most_memory = (min(used, _OUR_MEMORY) if self.problem.code else used) + self._gigabytes * 1e9
        return used > self._most_memory

    def guide_of(self, run: Run) -> Guide | None:
        """The heuristic that its space gives."""
        name = run.entry.heuristic
        return Guide(name, self.heuristics[name]) if name else None

    def setup(self, run: Run) -> Setup:
        problem, search, guide = self.problem.as_searched_by(run.entry), run.entry.search, self.guide_of(run)
        # Plain A* loses nothing by doubt. Others ask now, as a listing would disturb their explorer later.
        cares = (search.may_reopen and run.entry.h_weight != 1) or problem.search_rules.forbid_reopening(search)
        is_consistent = not guide or (cares and self.is_consistent(run))
        self._explorer = self.explorer_of(problem)
        setup = self._explorer.setup(run.entry, guide)
        return dataclasses.replace(
            setup,
            rules=problem.search_rules,
            goals=np.array([setup.start] if self.problem.is_goal(self.problem.start) else [], np.int64),
            start_estimate=estimate_of(*guide, self.problem.start) if guide else 0,
            consistent=is_consistent,
            other_limit=self._memory_limit,
        )

    def search(self, run: Run, limits: Limits) -> Found:
        setup = self.setup(run)
        found = self.search_with(run, setup, Limits(limits.max_nodes or self._explorer.budget, limits.seconds))
        if run.status == "unsolvable" and self.calls.is_goal(self.problem.start) is None:
            run.reason = "the goal test never gave True"
            run.message = "The goal test gave None, and never True. Check that it returns its answer."
        elif run.status == "unsolvable" and self._is_stuck:
            run.reason = "no move leads away from the start"
        # Nobody knows all the actions, but a misspelt one changes the order.
        for name in self._explorer.unmet_actions():
            title = getattr(self.problem, "name", self.problem.kind)
            announce(f"{title}: order= names {quoted(name)}, but a search met no action of that name.")
        return found

    @functools.cached_property
    def _is_stuck(self) -> bool:
        return all(after == self.problem.start for _, after, _ in self.problem.successors(self.problem.start))

    def has_even_steps(self, run: Run) -> bool:
        """A search by layers has seen every move of the layers before its goal, unless it tests for that early."""
        rules = self.problem.as_searched_by(run.entry).search_rules.limited_to(run.entry.search.follows)
        is_by_layers = run.entry.search.promise == "fewest moves" and rules.goal_test == "taken"
        return is_by_layers and self._explorer.has_even_steps

    def enter_path(self, run: Run, route: Route) -> float:
        steps = list(self._explorer.follow(route))
        states, costs = [self.problem.start, *(state for _, state, _ in steps)], [cost for _, _, cost in steps]
        if not self.problem.is_goal(states[-1]):
            raise UnsteadyProblem(f"The state {told(states[-1])} was a goal, and on a second call is none.")
        if route.g is not None and not math.isclose(route.g / self.unit, math.fsum(costs), rel_tol=1e-8):
            raise UnsteadyProblem(f"The costs on the way to {told(states[-1])} changed from one call to the next.")
        run.path, run.action_names = self.problem.labels(states), [name for name, _, _ in steps]
        run.action_costs, run.steps = costs, len(steps)
        return self.problem.total(costs)

    # Recording.

    @property
    def words(self) -> Words:
        return Words(self._explorer.state, self._explorer.action, _FRONTIER_TRACED, self.unit)

    def record(self, run: Run) -> Recording:
        recording = super().record(run)
        nodes = recording["trace"]["nodes"]
        if drawings := self._drawings_of(nodes):
            recording["traced_drawings"] = drawings
        for node, label in zip(nodes, self.problem.labels([node["state"] for node in nodes])):
            node["state"] = label
        if run.status == "solved" and self.drawing(self.problem.start):
            recording["drawings"] = list(map(self.drawing, self._states_of(run, _MOST_DRAWINGS)))
        if self._is_drawn:
            numbers = self._numbers
            recording["frames"] = frames_of(self.trace(run, min(run.taken, MOST_FRAMES), FRONTIER_REPLAYED), numbers)
            recording["nodes"] = [numbers[state] for state in self._states_of(run)] if run.status == "solved" else []
        return recording

    def _drawings_of(self, nodes: list[TraceNode]) -> list[Drawing]:
        """Each state's once. Its nodes are given their places."""
        places: dict[State, int] = {}
        drawings, cells = list[Drawing](), 0
        for node in nodes:
            if node["state"] not in places:
                places[node["state"]] = len(drawings)
                drawings.append(self.drawing(node["state"]) or [])
            cells += sum(map(len, drawings[places[node["state"]]]))
            if not drawings[-1] or cells > _MOST_CELLS_IN_A_TREE:
                return []
        for node in nodes:
            node["drawing"] = places[node["state"]]
        return drawings

    def _states_of(self, run: Run, most: int | None = None) -> list[State]:
        return self.problem.as_searched_by(run.entry).states_after(run.actions[:most])

    def estimate(self, heuristic: str, state: State) -> float:
        return estimate_of(heuristic, self.heuristics[heuristic], state)

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        return estimates_of(heuristic, self.heuristics[heuristic], self._states_of(run))

    # All its states.

    @functools.cached_property
    def _listed(self) -> tuple[Listing, ListedStates]:
        setup, limits = self.setup(Run("bfs")), self.settings.limits
        budget = limits.max_nodes or self._explorer.budget
        if not self.settings.audits_large_spaces:
            budget = _QUICK_BUDGET
        elif not self.settings.lists_in_full:
            budget = min(budget, self._explorer.budget // _UNASKED_SHARE)
        listed = list_states(setup, budget, limits.seconds and limits.seconds / 2)
        return listed.listing, self._explorer.states_of(listed)

    @property
    def listing(self) -> Listing:
        return self._listed[0]

    def listed_state(self, number: int) -> State:
        return self._listed[1].state(number)

    def listed_estimates(self, heuristic: str, numbers: Array) -> Sequence[float] | Array:
        return self._listed[1].estimates(Guide(heuristic, self.heuristics[heuristic]), numbers)

    @functools.cached_property
    def _numbers(self) -> dict[State, int]:
        """Of every listed state, in their order."""
        return {self.listed_state(number): number for number in range(self.listing.count)}

    @property
    def _is_drawn(self) -> bool:
        if self.settings.assumes_admissible:
            return False
        try:
            listing = self.listing
        except UnsteadyProblem:
            raise
        except UserCodeError:  # at a state that no search needed; the survey tells of it
            return False
        return listing.is_whole and listing.count <= _MOST_DRAWN_STATES and 0 < len(listing.costs) <= _MOST_DRAWN_EDGES

    def survey(self, wanted: Wanted) -> Survey:
        if not wanted.soft_locks and (self.settings.assumes_admissible or not wanted.pictures):
            return Survey()
        listing, best = self.listing, wanted.best
        found = Survey(states=listing.count, is_whole=listing.is_whole)
        found.soft_locks = self.soft_locks() if wanted.soft_locks else None
        if wanted.pictures and self._is_drawn:
            usual, numbers, states = self.problem.usual_heuristic, self._numbers, list(self._numbers)
            estimates = self.audited_estimates(usual).tolist() if usual else []
            tails = [tail for tail, state in enumerate(states) if not self.problem.is_goal(state)]
            ways = [(tail, way) for tail in tails for way in self.problem.successors(states[tail])]
            edges = [(tail, numbers[after], float(cost)) for tail, (_, after, cost) in ways]
            actions, labels = [name for _, (name, _, _) in ways], self.problem.labels(states)
            path = [numbers[state] for state in self._states_of(best)] if best else []
            found.space = WholeSpace(labels, edges, actions, listing.goals.tolist(), estimates, path)
        return found
