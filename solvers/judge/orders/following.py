"""Follows somebody's order of expansion, step by step, to the first that a search could not have taken.

Wherever the search leaves a choice, as among equal priorities, their choice is followed.
"""

import heapq
import itertools
import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from solvers.judge.orders.disciplines import Discipline, Face
from solvers.search.records import State

_ROUNDING = 1e-9  # relative: a student sums fractions in another order
Sort = Literal["unseen", "again", "out of turn", "past the goal", "stops early"]


class Waiting(NamedTuple):
    priority: float
    state: State
    g: float
    depth: int


class Slip(NamedTuple):
    """The first step that is wrong."""

    right: int  # steps before it
    sort: Sort
    took: Waiting | None
    frontier: list[Waiting]  # its first few at that moment, the next one first


class Follower:
    def __init__(self, face: Face, discipline: Discipline) -> None:
        self.face, self.discipline = face, discipline
        self.steps = 0
        self.waiting: dict[Hashable, Waiting] = {}  # each must be taken in its turn
        self.spare: dict[Hashable, list[Waiting]] = {}  # further entries, which may be taken or skipped
        self.best_g: dict[Hashable, float] = {}
        self.path: dict[Hashable, int] = {}  # depth first: the states from the start to the last one, with their depths
        self.goals: list[State] = []  # that were generated
        self._heap: list[tuple[float, int, Waiting]] = []
        self._owed: list[tuple[float, int, Waiting]] = []  # the spare entries that a tree search may not skip
        self._age = itertools.count()
        self._push(Waiting(discipline.priority(0, 0, lambda: face.heuristic(face.start)), face.start, 0, 0))

    def follow(self, order: Sequence[State], is_whole: bool) -> Slip | None:
        """The goal may end the order, or be left out. `is_whole`: the search is said to end where the order does."""
        for place, state in enumerate(order):
            is_last = place == len(order) - 1
            if self.discipline.tests_early and self.goals:
                return None if is_last and state in self.goals else self._slip("past the goal", state)
            if entry := self._take(state):
                if state in self.goals:
                    self.steps += 1
                    return None if is_last else self._slip("past the goal", order[place + 1])
                self._expand(entry)
            elif self._may_back_up_to(state):
                self._cut_the_path(self.path[state] + 1)
            elif state in self.waiting:
                return self._slip("out of turn", state)
            else:
                return self._slip("again" if state in self.best_g else "unseen")
            self.steps += 1
        may_end = any(self.discipline.tests_early or self._is_due(self.waiting[goal]) for goal in self.goals)
        return self._slip("stops early") if is_whole and self.waiting and not may_end else None

    def _slip(self, sort: Sort, took: State = None) -> Slip:
        frontier = heapq.nsmallest(6, self.waiting.values(), key=lambda entry: entry.priority)
        return Slip(self.steps, sort, self.waiting.get(took), frontier)

    # Taking a state.

    def _next(self) -> Waiting:
        while self.waiting.get(self._heap[0][2].state) is not self._heap[0][2]:
            heapq.heappop(self._heap)
        return self._heap[0][2]

    def _is_due(self, entry: Waiting) -> bool:
        while self._owed and not any(one is self._owed[0][2] for one in self.spare[self._owed[0][2].state]):
            heapq.heappop(self._owed)
        if self._owed and self._owed[0][0] < entry.priority:
            return False
        return not self.waiting or not _is_below(self._next().priority, entry.priority)

    def _take(self, state: State) -> Waiting | None:
        """Its entry, if one is due."""
        if state in self.waiting:
            return self.waiting.pop(state) if self._is_due(self.waiting[state]) else None
        entries = self.spare.get(state, [])
        if self.discipline.stale_entries == "cheapest first":
            entries = sorted(entries, key=lambda entry: entry.g)
        entry = min(entries, key=lambda entry: entry.priority, default=None)
        if not entry or not self._is_due(entry):
            return None
        self.spare[state].remove(entry)
        return entry

    def _may_back_up_to(self, state: State) -> bool:
        """Once nothing below it waits."""
        if not self.discipline.backs_up or state not in self.path:
            return False
        return not self.waiting or self._next().depth <= self.path[state] + 1

    def _cut_the_path(self, length: int) -> None:
        while len(self.path) > length:
            self.path.popitem()

    # Expanding it.

    def _expand(self, entry: Waiting) -> None:
        rules, heuristic = self.discipline, self.face.heuristic
        if rules.frontier == "stack":
            self._cut_the_path(entry.depth)
            self.path[entry.state] = entry.depth
        for _, after, cost in self.face.successors(entry.state):
            g = rules.g_after(entry.g, cost, lambda: heuristic(entry.state))
            if rules.frontier == "priority":
                priority = rules.priority(g, entry.g, lambda: heuristic(after))  # noqa: B023 (called at once)
            else:  # the successors of one state may be tried in any order
                priority = entry.depth + 1 if rules.frontier == "queue" else -self.steps - 1
            way = Waiting(priority, after, g, entry.depth + 1)
            if after not in self.best_g:
                self._push(way)
            elif rules.frontier == "stack":
                self._meet_again_on_a_stack(way)
            else:
                self._meet_again(way)

    def _push(self, entry: Waiting) -> None:
        if entry.state not in self.best_g and self.face.is_goal(entry.state):
            self.goals.append(entry.state)
        self.waiting[entry.state], self.best_g[entry.state] = entry, entry.g
        heapq.heappush(self._heap, (entry.priority, next(self._age), entry))

    def _keep_spare(self, entry: Waiting) -> None:
        self.spare.setdefault(entry.state, []).append(entry)

    def _meet_again_on_a_stack(self, way: Waiting) -> None:
        rules, rival = self.discipline, self.waiting.get(way.state)
        if rules.stale_entries != "skipped":  # best-first by depth, with a table of reached states
            if rival and _is_below(way.g, rival.g):
                self._push(way)
                self._keep_spare(rival)
            elif _is_below(way.g, self.best_g[way.state]) or _may_be_below(way.g, self.best_g[way.state]):
                self.best_g[way.state] = way.g
                self._keep_spare(way)
            return
        is_moved_up = rival and rules.replaces
        if is_moved_up:
            self._push(way)
        if rules.avoids == "its own path" and way.state not in self.path:
            entry = rival if rival and is_moved_up else way
            self._keep_spare(entry)
            heapq.heappush(self._owed, (entry.priority, next(self._age), entry))

    def _meet_again(self, way: Waiting) -> None:
        rules, rival, best = self.discipline, self.waiting.get(way.state), self.best_g[way.state]
        keeps_stale = rules.stale_entries != "skipped"
        is_cheaper = _is_below(way.g, best)
        goes_first = (
            rival
            and rules.replaces
            and (
                _is_below(way.priority, rival.priority)
                or (is_cheaper and rules.stale_entries == "cheapest first" and way.priority <= rival.priority)
            )
        )
        if rival and goes_first:
            self._push(way)
            if keeps_stale:
                self._keep_spare(rival)
        elif is_cheaper and not rival and rules.reopens:
            self._push(way)
        elif is_cheaper and keeps_stale:
            self.best_g[way.state] = way.g
            self._keep_spare(way)
        elif (keeps_stale or rules.reopens) and _may_be_below(way.g, best):
            self._keep_spare(way)


def _is_below(cost: float, other: float) -> bool:
    return cost < other and not math.isclose(cost, other, rel_tol=_ROUNDING)


def _may_be_below(cost: float, other: float) -> bool:
    """In a student's arithmetic, where two sums of the same fractions can differ in the last bit."""
    is_exact = cost == other and cost % 1 == 0
    return not is_exact and math.isclose(cost, other, rel_tol=_ROUNDING)


def first_slip(face: Face, forms: Sequence[Discipline], order: Sequence[State], is_whole: bool) -> Slip | None:
    """None if any of the forms gives this order. Else that of the form which gets furthest."""
    slips = []
    for form in forms:
        if form.avoids in (
            "nothing",
            "pushing expanded states",
        ):  # its repeats change nothing, so the rest must be in order
            slip = Follower(face, replace(form, avoids="expanded states")).follow(list(dict.fromkeys(order)), is_whole)
        else:
            slip = Follower(face, form).follow(order, is_whole)
        if not slip:
            return None
        slips.append(slip)
    return max(slips, key=lambda slip: slip.right)
