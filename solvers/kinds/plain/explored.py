"""The Python side of a graph that grows: the states themselves, and the functions that the loops call back."""

import functools
import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from solvers.kinds.plain.calls import Calls
from solvers.kinds.plain.explorer import Guide, ListedStates
from solvers.kinds.plain.faults import (
    MOST_SUCCESSORS,
    changed,
    estimate_of,
    estimates_of,
    failed_at,
    failure,
    users_code,
    verify,
)
from solvers.kinds.plain.space import (
    IS_A_GOAL,
    NO_SUCCESSORS,
    NODE,
    OTHER,
    START,
    UNVISITED,
    Addresses,
    Edges,
    Growing,
)
from solvers.runtime.callback import Callback
from solvers.runtime.compiled import Array, record
from solvers.runtime.errors import UserCodeError
from solvers.runtime.user_code import Activity
from solvers.search.algorithm import Algorithm
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.lister import Listed
from solvers.search.engine.space import NOWHERE, Space
from solvers.search.problem import BUDGET, Problem
from solvers.search.records import State
from solvers.search.rules import USUAL, SearchRules
from solvers.search.wording import action_names, name_order, plain_text

_KEPT_BY_ONE_SEARCH, _KEPT_BY_A_PATH_SEARCH = 1 << 16, 1 << 12  # edges, for a trace or a short listing to use again
_LARGEST_SLICE = 8192
_UNCHANGEABLE = (int, str, bytes, tuple, frozenset)


class Explored:
    """All that is known of one problem's states. They are numbered as they are met.

    A loop holds on to its arrays, so they have their full length from the start. Only what is used takes memory.
    """

    budget = BUDGET

    def __init__(self, problem: Problem, calls: Calls, most_states: int, is_shared: bool, unit: int) -> None:
        """`is_shared` tells that later searches will want its edges."""
        self.problem, self.calls, self.unit = problem, calls, unit
        self.states, self.numbers = [problem.start], {problem.start: START}
        self.is_spent = False  # so the next search starts afresh
        # edges: those that are kept so far, of at most `kept`; passing: the state whose edges lie past those
        whole = dict.fromkeys(("edges", "kept", "passing", "last_passing", "visits", "faulty"), np.int64)
        counts = record(**whole, cheapest=np.float64, dearest=np.float64)
        counts.kept = most_states if is_shared else _KEPT_BY_ONE_SEARCH
        counts.passing, counts.faulty, counts.cheapest = NOWHERE, NOWHERE, math.inf
        self.capacity, edges = most_states + 2 * MOST_SUCCESSORS, counts.kept + MOST_SUCCESSORS + 1
        marks, firsts, lasts = (np.zeros(self.capacity, kind) for kind in (np.uint8, np.uint32, np.uint32))
        self.edges = Edges(counts, marks, firsts, lasts, np.empty(edges, np.uint32), np.empty(edges))
        self._guide: Guide | None = None
        self._estimates: dict[str, tuple[Array, int]] = {}  # by heuristic, and for how many states they hold
        self._on_path: Any = None
        self._callbacks: list[Callback] = []
        self._unmet = {name.casefold(): name for name in problem.search_rules.order if name != "name"}
        self._successors = self._noting_actions if self._unmet else calls.successors

    @property
    def has_even_steps(self) -> bool:
        return self.edges.counts.cheapest >= self.edges.counts.dearest

    @property
    def is_nearly_full(self) -> bool:
        return len(self.states) + MOST_SUCCESSORS + _LARGEST_SLICE > self.capacity

    def setup(self, algorithm: Algorithm, guide: Guide | None) -> Setup:
        question, estimates = np.zeros(2, np.int64), self._estimates_for(guide)
        asked: Any = question.data
        visit = self._visitor(asked, estimates.data)
        if algorithm.search.loop == "deepening":
            visit = self._forgetting(asked, visit)
        name = functools.cache(lambda node: name_order(self.states[node], self.problem.labels([self.states[node]])[0]))

        def verify_and_visit() -> float:
            self._verify(self.states[asked[NODE]])
            return visit()

        self.release()
        self._callbacks = [
            Callback(lambda: self.problem.is_goal(self.states[asked[NODE]])),
            Callback(visit),
            Callback(verify_and_visit),
            Callback(lambda: estimate_of(*guide, self.states[asked[NODE]]) if guide else 0.0),
            Callback(lambda: name(asked[NODE]) < name(asked[OTHER])),
        ]
        activity = np.frombuffer(Activity.flag, np.uint8)
        addresses = Addresses(question, activity, *(callback.address for callback in self._callbacks))

        def new_space(_: int, rules: SearchRules, is_reversed: bool) -> Space:
            return Growing(
                self.edges, estimates, addresses, is_reversed, rules.goal_test == "generated", float(self.unit)
            )

        return Setup(
            new_space=new_space,
            rules=USUAL,
            start=START,
            capacity=self.capacity,
            grows=False,
            node_bytes=8,  # few of them are ever used
            most_successors=MOST_SUCCESSORS,
            move_type=np.uint32,
            check=self._check,
            largest_slice=_LARGEST_SLICE,
            forget_all_but=lambda is_on_path: setattr(self, "_on_path", is_on_path.data),
        )

    def release(self) -> None:
        """The callbacks refer back to this, which would keep every state alive until a full collection."""
        for callback in self._callbacks:
            callback.close()
        self._callbacks = []

    def _estimates_for(self, guide: Guide | None) -> Array:
        """A search gives each new state its own heuristic's estimate, and no other's."""
        if self._guide:
            self._estimates[self._guide.name] = self._estimates[self._guide.name][0], len(self.states)
        self._guide = guide
        if not guide:
            return np.empty(0)
        if guide.name not in self._estimates:
            self._estimates[guide.name] = np.empty(self.capacity), 0
        estimates, count = self._estimates[guide.name]
        estimates[count : len(self.states)] = np.nan
        return estimates

    def _visitor(self, asked: Any, estimates: Any) -> Callable[[], float]:
        """A search spends most of its time in this function, so all that it needs is in local names."""
        states, number, note_state = self.states, self.numbers.setdefault, self.states.append
        is_goal, successors, heuristic = self.calls.is_goal, self._successors, self._guide and self._guide.estimate
        heads: Any = self.edges.heads.data  # quicker to write to than the array
        costs: Any = self.edges.costs.data
        may_change = type(states[START]) not in _UNCHANGEABLE

        def visit() -> float:
            node, first = asked[NODE], asked[OTHER]
            state, count, edge = states[node], len(states), first
            try:
                if is_goal(state):
                    return IS_A_GOAL
                for _, after, costs[edge] in successors(state):
                    heads[edge] = child = number(after, count)
                    edge += 1
                    if child == count:
                        note_state(after)
                        count += 1
                        if heuristic:
                            estimates[child] = heuristic(after)
                if may_change and self.numbers.get(state) != node:
                    verify(self.calls, state, "that was expanded", None)
                return NO_SUCCESSORS + edge - first
            except UserCodeError:
                raise
            except (Exception, SystemExit) as error:
                failed = error
            raise self._explained(state, failed)

        return visit

    def _forgetting(self, asked: Any, visit: Callable[[], float]) -> Callable[[], float]:
        """Before each visit, all is forgotten that was learnt at the states that have left the path."""
        states, forget_the_last, counts = self.states, self.numbers.popitem, self.edges.counts
        marks: Any = self.edges.marks.data
        learnt: list[tuple[int, int, int]] = []  # each visit's state, and the counts of states and edges before it

        def visit_on_a_path() -> float:
            while learnt and not self._on_path[learnt[-1][0]]:
                node, count, asked[OTHER] = learnt.pop()
                marks[node] = UNVISITED
                for _ in range(count, len(states)):
                    forget_the_last()
                del states[count:]
            if counts.edges >= _KEPT_BY_A_PATH_SEARCH:
                learnt.append((asked[NODE], len(states), asked[OTHER]))
            return visit()

        return visit_on_a_path

    def _noting_actions(self, state: State) -> Iterator[tuple[Any, State, float]]:
        for successor in self.calls.successors(state):
            if self._unmet:
                self._unmet.pop(action_names(successor[:1])[0].casefold(), None)
            yield successor

    def unmet_actions(self) -> list[str]:
        return list(self._unmet.values())

    # Faults.

    def _verify(self, state: State) -> None:
        """Whether two calls agree, and leave the state as it was."""
        text = plain_text(state)
        if not self.problem.is_goal(state):
            with users_code(lambda: failed_at(state)):
                given = self.calls.successors(state)
                found = list(islice(given, MOST_SUCCESSORS + 1)) if hasattr(given, "__iter__") else None
                verify(self.calls, state, text, found)

    def _check(self) -> None:
        try:
            for callback in self._callbacks:
                callback.check()
            if self.edges.counts.faulty != NOWHERE:
                raise self._explained(self.states[self.edges.counts.faulty], ValueError("its successors are unusable"))
        except BaseException:
            self.is_spent = True  # a visit may be half done
            raise

    def _explained(self, state: State, error: BaseException) -> Exception:
        """The quick visit only knows that something failed. Each step is taken again, to find which."""
        doing = failed_at(state)
        try:
            self.problem.is_goal(state)
            with users_code(lambda: doing):
                verify(self.calls, state, plain_text(state), None)
            if self._guide:
                estimates_of(*self._guide, [after for _, after, _ in self.problem.successors(state)])
        except UserCodeError as found:
            return found
        return MemoryError() if len(self.states) >= self.capacity else failure(doing, error)

    # What was found.

    def state(self, space: Space, node: int) -> State:
        return self.states[node]

    def action(self, space: Space, node: int, move: int) -> str:
        return self._step(self.states[node], move)[0]

    def _step(self, state: State, move: int) -> tuple[str, State, float]:
        with users_code(lambda: failed_at(state)):
            found = list(self.calls.successors(state))
            if move >= len(found):
                raise changed(self.calls, state, [])
            return action_names([action for action, _, _ in found])[move], found[move][1], float(found[move][2])

    def follow(self, route: Route) -> Iterator[tuple[str, State, float]]:
        """The user's states may equal ours, and yet be written otherwise."""
        state = self.problem.start
        for move, node in zip(route.moves.tolist(), route.states[1:].tolist()):
            step = self._step(state, move)
            if step[1] != self.states[node]:
                raise changed(self.calls, state, [step[1]])
            yield step
            state = step[1]

    def states_of(self, listed: Listed) -> ListedStates:
        states = [self.states[node] for node in listed.nodes.tolist()]
        return ListedStates(
            states.__getitem__, lambda guide, places: estimates_of(*guide, [states[place] for place in places.tolist()])
        )
