"""IDA*, iterative deepening and depth-limited search: depth first under a bound, one path at a time."""

import abc
import math
from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import (
    Array,
    Record,
    compiled_class,
    enlarged,
    helper,
    kernel,
    record,
    record_type,
    specialised,
    unsigned,
)
from solvers.search.algorithm import Algorithm
from solvers.search.directions import NO_MOVE
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.iterations import Glance, Iterations, trace_deepening
from solvers.search.engine.space import NOWHERE, Space
from solvers.search.engine.tally import CUT_OFF, EXHAUSTED, FOUND, OUT_OF_NODES, PAUSED, Tally
from solvers.search.engine.trace import Words
from solvers.search.records import Trace
from solvers.search.result import Run
from solvers.search.rules import SearchRules

_LEVEL = record_type(cost=np.float64, node=np.uint32, arrival=np.uint32, tried=np.uint32)
_VISIT = record_type(cost=np.float64, moment=np.int64)


class Deepening(abc.ABC):
    """One search in progress. It raises the bound; a subclass searches within it."""

    waiting = 0
    unit = 1  # what the bound counts for a cost of 1

    def __init__(
        self, algorithm: Algorithm, rules: SearchRules, budget: int | None, start_estimate: float, is_solved: bool
    ) -> None:
        self.rules, self._is_solved = rules.limited_to(algorithm.search.follows), is_solved
        self._is_limited = algorithm.search.parameter is not None  # then its first iteration is its last
        self.state = record(depth=np.int64, bound=np.float64, next_bound=np.float64)  # the lowest f that passed it
        self.state.next_bound = algorithm.setting if self._is_limited else start_estimate
        self.tally, self.iterations = Tally.new(budget), Iterations()
        self.route: Route | None = None

    @abc.abstractmethod
    def restart(self) -> None:
        """Make all the start's moves untried."""

    @abc.abstractmethod
    def descend(self, nodes: int) -> int:
        """Go on with this iteration, for at most this many more generated nodes. Give the outcome."""

    @abc.abstractmethod
    def followed(self) -> Route:
        """The path that the search is on."""

    @abc.abstractmethod
    def glance(self, is_cut: bool) -> Glance: ...

    def begin_iteration(self) -> None:
        self.state.bound, self.state.next_bound = self.state.next_bound, math.inf
        self.restart()
        self.iterations.begin(float(self.state.bound) / self.unit, self.tally)

    def advance(self, nodes: int) -> int:
        if self._is_solved:
            return FOUND
        outcome = self.descend(nodes)
        if outcome != EXHAUSTED or self.state.next_bound == math.inf:
            return outcome
        if self._is_limited:
            return CUT_OFF
        self.begin_iteration()
        return PAUSED

    def finish(self, outcome: int) -> bool:
        if outcome == FOUND:
            self.route = self.followed()
        return outcome == FOUND

    @property
    def depth(self) -> int:
        return int(self.state.depth)

    @property
    def bound(self) -> float:
        return self.iterations.bound

    def fill_in(self, run: Run) -> None:
        self.iterations.fill_in(run)

    def trace(self, run: Run, expansions: int) -> Trace:
        return trace_deepening(run, self, expansions)


@compiled_class
class Visits(NamedTuple):
    """When each state was first expanded, and at what cost. Empty unless a replay wants them."""

    firsts: Array

    @classmethod
    def of(cls, states: int, start: int) -> "Visits":
        visits = cls(np.zeros(states, _VISIT))
        visits.note(start, 0.0, 1)
        return visits

    def note(self, node: int, cost: float, now: int) -> None:
        if len(self.firsts) and not self.firsts[node].moment:
            self.firsts[node].moment, self.firsts[node].cost = now, cost


@compiled_class
class Descent(NamedTuple):
    state: Record  # see Deepening
    path: Array  # [depth] -> the node there, its cost, the move that led to it, and how many of its own are tried
    is_on_path: Array
    visits: Visits
    counts_moves: bool  # plain iterative deepening bounds the depth, not f


@helper
def _next_within_bound(space: Space, descent: Descent, counts: Record) -> int:
    """Try the last state's moves until one leads to a state within the bound: FOUND, which is then below the path."""
    state = descent.state
    here, below = descent.path[unsigned(state.depth)], descent.path[unsigned(state.depth + 1)]
    node, moves = here.node, space.moves_from(here.node, here.arrival)
    for place in range(moves.start + here.tried, moves.stop):
        move = space.move_at(place)
        found = space.result(node, move)
        if found == NOWHERE or descent.is_on_path[unsigned(found)]:
            continue
        if counts.generated == counts.budget:
            return OUT_OF_NODES
        counts.generated += 1
        child = unsigned(found)
        cost = here.cost + space.step_cost(node, move, child)
        f = state.depth + 1.0 if descent.counts_moves else cost + space.heuristic(child)
        if state.bound < f < state.next_bound:
            state.next_bound = f
        if f <= state.bound or counts.generated >= counts.pause_generated:
            here.tried = place + 1 - moves.start
            below.node, below.arrival, below.cost, below.tried = child, move, cost, 0
            return FOUND if f <= state.bound else PAUSED
    return EXHAUSTED


@kernel
def depth_first_within_bound(space: Space, descent: Descent, tally: Tally) -> int:
    """One iteration. It never crosses its own path."""
    state, counts = descent.state, tally.counts
    while counts.generated < counts.pause_generated:
        outcome = _next_within_bound(space, descent, counts)
        if outcome == FOUND:  # go down
            state.depth += 1
            entered = descent.path[state.depth]
            descent.is_on_path[entered.node] = True
            counts.expanded += 1
            tally.note_frontier(state.depth + 1)
            descent.visits.note(entered.node, entered.cost, counts.expanded)
            if space.is_goal(entered.node):
                return FOUND
        elif outcome == EXHAUSTED and state.depth > 0:  # back up
            descent.is_on_path[descent.path[state.depth].node] = False
            state.depth -= 1
        else:
            return outcome
    return PAUSED


class SpaceDeepening(Deepening):
    """Over any space."""

    def __init__(
        self, algorithm: Algorithm, setup: Setup, words: Words, budget: int | None, logs: bool = False
    ) -> None:
        super().__init__(algorithm, setup.rules, budget, setup.start_estimate, setup.start in setup.goals)
        self.setup, self.words, self.space = setup, words, setup.new_space(setup.capacity, self.rules, False)
        self.unit = words.unit if algorithm.search.informed else 1
        self.visits = Visits.of(setup.capacity if logs else 0, setup.start)
        path, is_on_path = np.zeros(setup.capacity + 1, _LEVEL), np.zeros(setup.capacity, np.bool_)
        setup.forget_all_but(is_on_path)
        path[0].node, path[0].arrival, is_on_path[setup.start] = setup.start, NO_MOVE, True
        self.descent = Descent(self.state, path, is_on_path, self.visits, not algorithm.search.informed)
        self.begin_iteration()
        self._search = specialised(depth_first_within_bound, self.space, self.descent, self.tally)

    def restart(self) -> None:
        self.descent.path[0].tried = 0

    def descend(self, nodes: int) -> int:
        counts, descent = self.tally.counts, self.descent
        counts.pause_generated = counts.generated + min(nodes, self.setup.largest_slice)
        needed = self.setup.room_for(self.space, int(counts.pause_generated - counts.generated))
        if needed > len(descent.is_on_path):
            self.space = self.space.with_capacity(2 * needed)
            path, is_on_path = enlarged(descent.path, 2 * needed + 1), enlarged(descent.is_on_path, 2 * needed, True)
            self.descent = descent._replace(path=path, is_on_path=is_on_path)
        outcome = self._search(self.space, self.descent, self.tally)
        self.setup.check()
        return outcome

    def followed(self) -> Route:
        path = self.descent.path[: self.depth + 1]
        moves: Array = path["arrival"][1:].astype(self.setup.move_type)
        return Route(path["node"], moves, moves[:0], float(path["cost"][-1]))

    def glance(self, is_cut: bool) -> Glance:
        depth, words = self.depth + is_cut, self.words
        level = self.descent.path[depth]
        move = words.move(self.space, int(self.descent.path[depth - 1].node), int(level.arrival)) if depth else ""
        g, h = float(level.cost), float(self.space.heuristic(int(level.node)))
        return Glance(words.state(self.space, int(level.node)), move, g / words.unit, h / words.unit)
