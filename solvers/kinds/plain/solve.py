"""Runs, records and audits algorithms on a problem that has only the plain face."""

import contextlib
import dataclasses
import itertools
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
import psutil

from solvers.kinds.graph.frames import FRONTIER_REPLAYED, MOST_FRAMES, frames_of
from solvers.kinds.plain.calls import Calls, Estimate, drawing_by, in_order, of_one_state
from solvers.kinds.plain.faults import changed, estimate_of, estimates_of, told, users_code
from solvers.kinds.plain.space import GOAL, START, Explored, Outgrown
from solvers.runtime.compiled import Array
from solvers.runtime.errors import UnsteadyProblem, UserCodeError, quoted
from solvers.runtime.limits import USUAL_GIGABYTES
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.engine.driver import GraphSearch, Route, Setup
from solvers.search.engine.listed import ListingSolver
from solvers.search.engine.solver import Found, P
from solvers.search.engine.tally import run_in_slices
from solvers.search.engine.trace import Words
from solvers.search.face import heuristics_of
from solvers.search.listing import Listing
from solvers.search.problem import BUDGET
from solvers.search.records import Drawing, Recording, State, Trace
from solvers.search.result import Limits, Run
from solvers.search.rules import USUAL
from solvers.search.settings import Settings
from solvers.search.solver import Survey, Wanted, WholeSpace
from solvers.search.wording import action_names

T = TypeVar("T")
_QUICK_BUDGET = 2000  # nodes, for a listing that nobody asked for
_MOST_DRAWN_STATES, _MOST_DRAWN_EDGES, _MOST_DRAWINGS = 100, 800, 2000
_LARGEST_SLICE, _FRONTIER_TRACED = 8192, 12
_OUR_MEMORY, _LEAST_ROOM = 400_000_000, 64_000_000


class _Listed(NamedTuple):
    listing: Listing
    states: list[State]


class PlainSolver(ListingSolver[P]):
    separator = " → "
    unit = 1  # see Growing

    def __init__(self, problem: P, settings: Settings) -> None:
        super().__init__(problem, settings)
        self.calls = self.calls_of(problem)
        given = {name: self.estimate_by(own.function) for name, own in settings.own(problem.kind).items()}
        self.heuristics = self.calls.heuristics | given
        self._explored: Explored | None = None
        self._listed: _Listed | None = None
        self._process, self._gigabytes = psutil.Process(), settings.limits.gigabytes or USUAL_GIGABYTES
        used = self._process.memory_info().rss
        self._most_memory = (min(used, _OUR_MEMORY) if problem.code else used) + self._gigabytes * 1e9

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

    def _explore(self, problem: P) -> Explored:
        """What earlier searches found is kept, unless it has grown too large or lies in another order."""
        known, budget = self._explored, self.settings.limits.max_nodes or BUDGET
        if known:
            is_in_order = known.problem.search_rules.order == problem.search_rules.order
            if is_in_order and not known.is_spent and len(known.states) <= budget:
                return known
            known.release()
        self._explored = known = None
        self._most_memory = max(self._most_memory, self._process.memory_info().rss + _LEAST_ROOM)
        self._explored = Explored(problem, self.calls_of(problem))
        return self._explored

    @property
    def explored(self) -> Explored:
        assert self._explored
        return self._explored

    def _memory_limit(self) -> str:
        if self._process.memory_info().rss <= self._most_memory:
            return ""
        self.explored.is_spent = True
        return f"Stopped at the memory limit of {self._gigabytes:g} GB."

    def guide_of(self, run: Run) -> tuple[str, Estimate | None]:
        """The heuristic that its space gives, with its name."""
        name = run.entry.heuristic or ""
        return name, self.heuristics.get(name)

    def setup(self, run: Run) -> Setup:
        explored = self.explored
        name, heuristic = self.guide_of(run)
        space = explored.space(name, heuristic)._replace(unit=float(self.unit))
        is_weighted = run.entry.search.may_reopen and run.entry.h_weight != 1
        return Setup(
            new_space=lambda capacity, rules, is_reversed: space._replace(is_reversed=is_reversed),
            rules=self.problem.as_searched_by(run.entry).search_rules,
            start=START,
            goals=np.array([START] if self.problem.is_goal(self.problem.start) else [], np.int64),
            start_estimate=estimate_of(name, heuristic, self.problem.start) if heuristic else 0,
            capacity=explored.capacity,
            grows=False,
            node_bytes=24,
            consistent=not heuristic or (is_weighted and self.is_consistent(run)),  # plain A* loses nothing by doubt
            max_f_increase=None,
            most_successors=explored.most_successors,
            move_type=np.uint32,
            check=explored.check,
            other_limit=self._memory_limit,
            largest_slice=_LARGEST_SLICE,
        )

    def _with_room(self, algorithm: Algorithm, attempt: Callable[[], T]) -> T:
        """Beginning again is quick, as nothing that is known is asked for again."""
        if algorithm.heuristic and algorithm.search.may_reopen and algorithm.h_weight != 1:
            self.prepare(algorithm.heuristic)  # now, as the listing is a search too
        self._explore(self.problem.as_searched_by(algorithm))
        while True:
            with contextlib.suppress(Outgrown):
                return attempt()

    def search(self, run: Run, limits: Limits) -> Found:
        """Its time includes any attempts that outgrew their arrays."""
        began: list[float] = []

        def attempt() -> Found:
            setup = self.setup(run)

            def check() -> None:
                began[:] = began or [time.perf_counter()]  # the first check follows the compiling
                setup.check()

            def other_limit() -> str:
                is_late = limits.seconds is not None and time.perf_counter() - began[0] >= limits.seconds
                return f"Stopped at the time limit of {limits.seconds:g} s." if is_late else setup.other_limit()

            attempted = time.perf_counter() - began[0] if began else 0
            found = self.search_with(
                run, dataclasses.replace(setup, check=check, other_limit=other_limit), Limits(budget)
            )
            run.seconds += attempted
            return found

        budget = limits.max_nodes or BUDGET
        found = self._with_room(run.entry, attempt)
        if run.status == "unsolvable" and self.calls.is_goal(self.problem.start) is None:
            run.message = "The goal test gave None, and never True. Check that it returns its answer."
        self._tell_of_unmet_actions()
        return found

    def _tell_of_unmet_actions(self) -> None:
        """It is no error, as nobody knows all the actions of a space. But a misspelt name would change the order."""
        order = self.explored.problem.search_rules.order
        unmet = {name.casefold(): name for name in order if order != ("name",)}
        for action in itertools.takewhile(lambda _: unmet, self.explored.actions):
            unmet.pop(action_names([action])[0].casefold(), None)
        for name in unmet.values():
            title = getattr(self.problem, "name", self.problem.kind)
            announce(f"{title}: order= names {quoted(name)}, but a search met no action of that name.")

    def has_even_steps(self, run: Run) -> bool:
        """A search by layers has seen every move of the layers before its goal, unless it tests for that early."""
        rules = self.problem.as_searched_by(run.entry).search_rules.limited_to(run.entry.search.follows)
        costs = self.explored.edges.costs[: len(self.explored.actions)]
        return run.entry.search.promise == "fewest moves" and rules.goal_test == "taken" and (costs == costs[:1]).all()

    def enter_path(self, run: Run, route: Route) -> float:
        """The user's own code is asked for each step again. Its states may equal ours, and yet be written otherwise."""
        explored, calls = self.explored, self.explored.calls
        states, names, costs = [self.problem.start], list[str](), explored.edges.costs[route.moves].tolist()
        with users_code(lambda: f"The problem failed at the state {told(states[-1])}"):
            for node, cost in zip(route.states[1:].tolist(), costs):
                found, wanted = list(calls.successors(states[-1])), explored.states[node]
                for place, (_, after, paid) in enumerate(found):
                    if after == wanted and float(paid) == cost:
                        names.append(action_names([action for action, _, _ in found])[place])
                        states.append(after)
                        break
                else:
                    raise changed(calls, states[-1], [wanted])
            if not calls.is_goal(states[-1]):
                raise UnsteadyProblem(f"The state {told(states[-1])} was a goal, and on a second call is none.")
        run.path, run.action_names, run.action_costs, run.steps = self.problem.labels(states), names, costs, len(names)
        return self.problem.total(costs)

    # Recording.

    @property
    def words(self) -> Words:
        explored = self.explored
        return Words(
            lambda _, node: explored.states[node],
            lambda _, edge: action_names([explored.actions[edge]])[0],
            _FRONTIER_TRACED,
            self.unit,
        )

    def trace(self, run: Run, expansions: int, frontier_shown: int = 0) -> Trace:
        trace = super().trace
        return self._with_room(run.entry, lambda: trace(run, expansions, frontier_shown))

    def record(self, run: Run) -> Recording:
        recording = super().record(run)
        nodes = recording["trace"]["nodes"]
        for node, label in zip(nodes, self.problem.labels([node["state"] for node in nodes])):
            node["state"] = label
        if run.status == "solved" and self.drawing(self.problem.start):
            recording["drawings"] = list(map(self.drawing, self._states_of(run, _MOST_DRAWINGS)))
        if self._is_drawn:
            numbers = {state: number for number, state in enumerate(self._list().states)}
            recording["frames"] = frames_of(self.trace(run, min(run.taken, MOST_FRAMES), FRONTIER_REPLAYED), numbers)
            recording["nodes"] = [numbers[state] for state in self._states_of(run)] if run.status == "solved" else []
        return recording

    def _states_of(self, run: Run, most: int | None = None) -> list[State]:
        return self.problem.as_searched_by(run.entry).states_after(run.actions[:most])

    def estimate(self, heuristic: str, state: State) -> float:
        return estimate_of(heuristic, self.heuristics[heuristic], state)

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        return estimates_of(heuristic, self.heuristics[heuristic], self._states_of(run))

    # All its states.

    @property
    def listing(self) -> Listing:
        return self._list().listing

    def listed_state(self, number: int) -> State:
        return self._list().states[number]

    def listed_estimates(self, heuristic: str, numbers: Array) -> list[float]:
        states = self._list().states
        return estimates_of(heuristic, self.heuristics[heuristic], [states[number] for number in numbers.tolist()])

    def _list(self) -> _Listed:
        if self._listed is None:
            self._listed = self._with_room(Algorithm.named("bfs"), self._list_once)
        return self._listed

    def _list_once(self) -> _Listed:
        explored, limits, run = self.explored, self.settings.limits, Run("bfs")
        setup = dataclasses.replace(self.setup(run), rules=USUAL)
        space = setup.new_space(0, USUAL, False)._replace(stops_at_goals=False)  # type: ignore[attr-defined]
        budget = (limits.max_nodes or BUDGET) if self.settings.audits_large_spaces else _QUICK_BUDGET
        search = GraphSearch(run.entry, dataclasses.replace(setup, new_space=lambda *_: space), budget)
        run_in_slices(run, search, limits.seconds and limits.seconds / 2, setup.other_limit)
        queue = search.frontiers[0]
        nodes = queue.nodes[: queue.counts.pushed]  # type: ignore[attr-defined]
        expanded = run.taken - (run.generated == budget and run.status == "limit")  # the last may be half done
        number_of = np.empty(explored.capacity, np.int32)
        number_of[nodes] = np.arange(len(nodes))
        firsts, lasts = (ends[nodes[:expanded]].astype(np.int64) for ends in explored.edges[1:3])
        tails = np.repeat(np.arange(expanded, dtype=np.int32), lasts - firsts)
        edges = np.arange(len(tails)) + (lasts - np.cumsum(lasts - firsts))[tails]
        goals = np.flatnonzero(explored.edges.marks[nodes[:expanded]] == GOAL)
        heads, costs = number_of[explored.edges.heads[edges]], explored.edges.costs[edges]
        listing, states = Listing(len(nodes), expanded, goals, tails, heads, costs), explored.states
        if listing.is_whole:
            return _Listed(listing, [states[node] for node in nodes.tolist()])
        kept: list[State] = [None] * len(nodes)  # the rest may take much memory
        for number in (
            {*listing.audited.tolist(), *listing.way_into_a_soft_lock} if self.settings.audits_large_spaces else ()
        ):
            kept[number] = states[nodes[number]]
        return _Listed(listing, kept)

    @property
    def _is_drawn(self) -> bool:
        try:
            listing = self._list().listing
        except UnsteadyProblem:
            raise
        except UserCodeError:  # at a state that no search needed; the survey tells of it
            return False
        return listing.is_whole and listing.count <= _MOST_DRAWN_STATES and 0 < len(listing.costs) <= _MOST_DRAWN_EDGES

    def survey(self, wanted: Wanted) -> Survey:
        if not wanted.pictures and not wanted.soft_locks:
            return Survey()
        (listing, states), best = self._list(), wanted.best
        found = Survey(states=listing.count, is_whole=listing.is_whole)
        found.soft_locks = self.soft_locks() if wanted.soft_locks else None
        if wanted.pictures and self._is_drawn:
            usual = self.problem.usual_heuristic
            estimates = self.audited_estimates(usual).tolist() if usual else []
            edges = list(zip(listing.tails.tolist(), listing.heads.tolist(), listing.costs.tolist()))
            path = list(map(states.index, self._states_of(best))) if best else []
            actions = sorted({name for state in states for name, _, _ in self.problem.successors(state)})
            labels = self.problem.labels(states)
            found.space = WholeSpace(labels, actions, edges, listing.goals.tolist(), estimates, path)
        return found
