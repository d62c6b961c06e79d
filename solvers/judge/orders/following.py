"""Follows somebody's order of expansion, step by step, to the first that a search could not have taken.

Wherever the search leaves a choice, as among equal priorities, their choice is followed.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from solvers.search.records import State

_ROUNDING = 1e-9  # relative: a student sums fractions in another order


class Face(NamedTuple):
    """A problem's plain face, with the heuristic in question."""

    start: State
    is_goal: Callable[[State], bool]
    successors: Callable[[State], Sequence[tuple[str, State, float]]]
    heuristic: Callable[[State], float]


@dataclass(frozen=True)
class Discipline:
    """How a graph search chooses, but for its ties."""

    frontier: Literal["queue", "stack", "priority"]
    g_weight: float = 1
    h_weight: float = 0
    replaces: bool = True  # a later way to a waiting state: on a stack any, and else a cheaper one
    reopens: bool = False
    tests_early: bool = False
    forgets_the_way: bool = False  # g is only the last step's cost


class Waiting(NamedTuple):
    priority: float
    state: State
    g: float
    depth: int


class Slip(NamedTuple):
    """The first step that is wrong."""

    right: int  # steps before it
    sort: Literal["unseen", "again", "out of turn", "past the goal", "stops early"]
    took: Waiting | None
    frontier: list[Waiting]  # its first few at that moment, the next one first


class Follower:
    def __init__(self, face: Face, discipline: Discipline) -> None:
        self.face, self.discipline, self.steps = face, discipline, 0
        self.waiting: dict[Hashable, Waiting] = {}
        self.expanded: dict[Hashable, float] = {}  # with g
        self.goals: list[State] = []  # that were generated
        self._heap: list[tuple[float, int, Waiting]] = []
        self._age = itertools.count()
        self._push(face.start, 0, 0)

    def _push(self, state: State, g: float, depth: int) -> None:
        rules = self.discipline
        if rules.frontier == "priority":
            priority = rules.g_weight * g + (rules.h_weight * self.face.heuristic(state) if rules.h_weight else 0)
        else:  # the successors of one state may be tried in any order
            priority = depth if rules.frontier == "queue" else -self.steps
        if state not in self.waiting and self.face.is_goal(state):
            self.goals.append(state)
        self.waiting[state] = entry = Waiting(priority, state, g, depth)
        heapq.heappush(self._heap, (priority, next(self._age), entry))

    def _is_due(self, entry: Waiting) -> bool:
        while self.waiting.get(self._heap[0][2].state) is not self._heap[0][2]:
            heapq.heappop(self._heap)
        return entry.priority <= self._heap[0][0] or math.isclose(entry.priority, self._heap[0][0], rel_tol=_ROUNDING)

    def _expand(self, entry: Waiting) -> None:
        rules, self.steps = self.discipline, self.steps + 1
        self.expanded[entry.state] = self.waiting.pop(entry.state).g
        for _, after, cost in self.face.successors(entry.state):
            g, rival = cost if rules.forgets_the_way else entry.g + cost, self.waiting.get(after)
            if rival:
                is_cheaper = rules.frontier == "priority" and _is_below(g, rival.g)
                is_taken = rules.replaces and (rules.frontier == "stack" or is_cheaper)
            else:
                is_taken = after not in self.expanded or (rules.reopens and _is_below(g, self.expanded[after]))
            if is_taken:
                self._push(after, g, entry.depth + 1)

    def slip(self, sort: str, took: State = None) -> Slip:
        frontier = heapq.nsmallest(6, self.waiting.values(), key=lambda entry: entry.priority)
        return Slip(self.steps, sort, self.waiting.get(took), frontier)  # type: ignore[arg-type]

    def follow(self, order: Sequence[State], is_whole: bool) -> Slip | None:
        """The goal may end the order, or be left out. `is_whole`: the search is said to end where the order does."""
        for place, state in enumerate(order):
            is_last, has_ended = place == len(order) - 1, self.discipline.tests_early and bool(self.goals)
            if has_ended:
                return None if is_last and state in self.goals else self.slip("past the goal", state)
            if state not in self.waiting:
                return self.slip("again" if state in self.expanded else "unseen")
            if not self._is_due(self.waiting[state]):
                return self.slip("out of turn", state)
            if state in self.goals:
                self.steps += 1
                return None if is_last else self.slip("past the goal", order[place + 1])
            self._expand(self.waiting[state])
        may_end = any(self.discipline.tests_early or self._is_due(self.waiting[goal]) for goal in self.goals)
        return self.slip("stops early") if is_whole and self.waiting and not may_end else None


def _is_below(cost: float, other: float) -> bool:
    return cost < other and not math.isclose(cost, other, rel_tol=_ROUNDING)
