"""A plain problem as a graph that grows. The compiled loops call back once for a state, and that is kept."""

import math
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from solvers.kinds.plain.calls import Calls, Estimate
from solvers.kinds.plain.faults import (
    DEAREST_ACTION,
    MOST_SUCCESSORS,
    checked_estimate,
    estimate_of,
    failure,
    told,
    users_code,
    verify,
)
from solvers.runtime.callback import Callback
from solvers.runtime.compiled import Array, compiled_class, enlarged, signed, unsigned
from solvers.runtime.errors import UserCodeError
from solvers.runtime.instructions import call_address
from solvers.runtime.user_code import BUSY, IDLE, Activity
from solvers.search.problem import Problem
from solvers.search.records import State
from solvers.search.wording import name_order, plain_text

START = 0
UNVISITED, VISITED, GOAL = range(3)
_FIRST_STATES, _FIRST_EDGES, _FIRST_SUCCESSORS, _GROWTH = 1 << 16, 1 << 18, 64, 4
_FIRST_VERIFIED, _VERIFIED_EVERY = 16, 512  # states
_UNCHANGEABLE = (int, str, bytes, tuple, frozenset)


class Outgrown(Exception):
    """The arrays are full. A loop holds on to its arrays, so the search begins again with larger ones."""


class Edges(NamedTuple):
    marks: Array
    firsts: Array  # [state] -> its first edge, once it is visited
    lasts: Array
    heads: Array
    costs: Array


class Addresses(NamedTuple):
    """The addresses of Python's functions, and the states that they are asked about."""

    question: Array
    visit: int
    estimate: int
    compare: int


@compiled_class
class Growing(NamedTuple):
    edges: Edges
    estimates: Array  # NaN until asked for; empty for a blind search
    addresses: Addresses
    is_reversed: bool
    stops_at_goals: bool
    unit: float = 1.0  # where it is more, every cost times this is whole, and is summed as that

    def is_goal(self, node: int) -> bool:
        """The loops ask this before they ask for a state's moves."""
        if self.edges.marks[node] == UNVISITED:
            self.addresses.question[0] = node
            call_address(self.addresses.visit)
        return self.stops_at_goals and self.edges.marks[node] == GOAL

    def heuristic(self, node: int) -> float:
        if not len(self.estimates):
            return 0.0
        if math.isnan(self.estimates[node]):
            self.addresses.question[0] = node
            self.estimates[node] = call_address(self.addresses.estimate)
        return self.estimates[node]

    def moves_from(self, node: int, arrival: int) -> range:
        """A move is an edge's number. Its place is that number, or its negative where the last comes first."""
        self.is_goal(node)
        first, last = signed(self.edges.firsts[node]), signed(self.edges.lasts[node])
        return range(1 - last, 1 - first) if self.is_reversed else range(first, last)

    def moves_back(self, node: int, arrival: int) -> range:
        return range(0)

    def move_at(self, place: int) -> int:
        return unsigned(abs(place))

    def result(self, node: int, move: int) -> int:
        return signed(self.edges.heads[move])

    def step_cost(self, node: int, move: int, entered: int) -> float:
        cost = self.edges.costs[move]
        return cost if self.unit == 1 else np.rint(cost * self.unit)

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def name_precedes(self, node: int, other: int) -> bool:
        self.addresses.question[0], self.addresses.question[1] = node, other
        return call_address(self.addresses.compare) > 0

    def with_capacity(self, capacity: int) -> "Growing":
        return self


class Explored:
    """All that is known of one problem's states. They are numbered as they are met."""

    def __init__(self, problem: Problem, calls: Calls) -> None:
        self.problem, self.calls = problem, calls
        self.states, self.numbers = [problem.start], {problem.start: START}
        self.actions: list[Any] = []  # by edge
        self.edges = Edges(
            np.zeros(_FIRST_STATES, np.uint8),
            np.zeros(_FIRST_STATES, np.uint32),
            np.zeros(_FIRST_STATES, np.uint32),
            np.empty(_FIRST_EDGES, np.uint32),
            np.empty(_FIRST_EDGES),
        )
        self.most_successors = _FIRST_SUCCESSORS
        self.is_spent = False  # so the next search starts afresh
        self._estimates: dict[str, Array] = {}
        self._names: dict[int, Any] = {}
        self._callbacks: list[Callback] = []
        self._wanted = 0  # successors, by the state that outgrew the arrays

    @property
    def capacity(self) -> int:
        return len(self.edges.marks)

    def estimates(self, name: str) -> Array:
        if name not in self._estimates:
            self._estimates[name] = np.full(self.capacity, np.nan)
        return self._estimates[name]

    def space(self, name: str, heuristic: Estimate | None) -> Growing:
        """It serves until the next is asked for."""
        question, estimates = np.zeros(2, np.int64), self.estimates(name) if heuristic else np.empty(0)
        asked: Any = question.data
        self._callbacks = [
            Callback(self._visitor(asked, name, heuristic, estimates.data)),
            Callback(lambda: estimate_of(name, heuristic, self.states[asked[0]]) if heuristic else 0.0),
            Callback(lambda: float(self._name(asked[0]) < self._name(asked[1]))),
        ]
        addresses = Addresses(question, *(callback.address for callback in self._callbacks))
        return Growing(self.edges, estimates, addresses, is_reversed=False, stops_at_goals=True)

    def check(self) -> None:
        try:
            for callback in self._callbacks:
                callback.check()
        except Outgrown:
            self._grow()
            raise
        except BaseException:
            self.is_spent = True  # a visit may be half done
            raise

    def release(self) -> None:
        """The callbacks refer back to this, which would keep every state alive until a full collection."""
        for callback in self._callbacks:
            callback.close()
        self._callbacks = []

    def _name(self, node: int) -> Any:
        if node not in self._names:
            self._names[node] = name_order(self.states[node], self.problem.labels([self.states[node]])[0])
        return self._names[node]

    def _grow(self) -> None:
        def size(used: int, now: int) -> int:
            return now if 2 * (used + self._wanted) <= now else max(now * _GROWTH, 2 * (used + self._wanted))

        states, edges = size(len(self.states), self.capacity), size(len(self.actions), len(self.edges.heads))
        lengths = states, states, states, edges, edges
        self.edges = Edges(*(enlarged(array, length, zeroed=True) for array, length in zip(self.edges, lengths)))
        self.most_successors = max(self.most_successors, min(2 * self._wanted, MOST_SUCCESSORS))
        for name, known in self._estimates.items():
            self._estimates[name] = np.concatenate([known, np.full(states - len(known), np.nan)])

    def _visitor(self, asked: Any, name: str, heuristic: Estimate | None, estimates: Any) -> Callable[[], float]:
        """A search spends most of its time in this function, so all that it needs is in local names."""
        calls, states, numbers, actions, flag = self.calls, self.states, self.numbers, self.actions, Activity.flag
        is_goal, successors, number, note_action = calls.is_goal, calls.successors, numbers.setdefault, actions.append
        views: list[Any] = [array.data for array in self.edges]  # quicker to write to than the arrays
        marks, firsts, lasts, heads, costs = views
        most, too_many = self.most_successors, MOST_SUCCESSORS + 1
        last_state, last_edge = len(marks) - most, len(heads) - most
        may_change = type(states[START]) not in _UNCHANGEABLE

        def visit() -> float:
            node = asked[0]
            state, count, edge = states[node], len(states), len(actions)
            flag[0] = BUSY
            try:
                text = None if node % _VERIFIED_EVERY and node >= _FIRST_VERIFIED else plain_text(state)
                if is_goal(state):
                    marks[node] = GOAL
                    return 0.0
                found = [*islice(successors(state), too_many)]
                if text is not None:
                    verify(calls, state, text, found)
                if len(found) > most or count > last_state or edge > last_edge:
                    verify(calls, state, plain_text(state), found)
                    self._wanted = max(len(found), most // 2)
                    raise Outgrown
                firsts[node] = edge
                for action, after, cost in found:
                    heads[edge] = child = number(after, count)
                    if child == count:
                        states.append(after)
                        count += 1
                        if heuristic:
                            h = heuristic(after)
                            estimates[child] = h if 0 <= h < 1_000_000_000 else checked_estimate(name, after, h)
                    if cost != 1 and not 0 <= cost <= DEAREST_ACTION:
                        raise ValueError(f"the cost {cost}")
                    costs[edge] = cost
                    note_action(action)
                    edge += 1
                if may_change and numbers.get(state) != node:
                    verify(calls, state, "that was expanded", None)
                marks[node], lasts[node] = VISITED, edge
                return 0.0
            except (Outgrown, UserCodeError):
                raise
            except (Exception, SystemExit) as error:
                failed = error
            finally:
                flag[0] = IDLE
            raise self._explained(state, failed, name, heuristic)

        return visit

    def _explained(self, state: State, error: BaseException, name: str, heuristic: Estimate | None) -> UserCodeError:
        """The quick visit only knows that something failed. Each step is taken again, to find which."""
        doing = f"The problem failed at the state {told(state)}"
        try:
            self.problem.is_goal(state)
            with users_code(lambda: doing):
                verify(self.calls, state, plain_text(state), None)
            for _, after, _ in self.problem.successors(state) if heuristic else ():
                estimate_of(name, heuristic, after)  # type: ignore[arg-type]
        except UserCodeError as found:
            return found
        return failure(doing, error)
