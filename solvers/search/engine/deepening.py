"""IDA* and iterative deepening: depth-first searches under a rising bound, which follow one path at a time."""

import abc
import math
from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, Record, enlarged, kernel, record, record_type, specialised, unsigned
from solvers.search.algorithm import Algorithm
from solvers.search.directions import NO_MOVE
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.iterations import Glance, Iterations
from solvers.search.engine.space import NOWHERE, Space
from solvers.search.engine.tally import EXHAUSTED, FOUND, OUT_OF_NODES, PAUSED, Tally
from solvers.search.engine.trace import Words
from solvers.search.rules import SearchRules

_LEVEL = record_type(cost=np.float64, node=np.uint32, arrival=np.uint32, tried=np.uint32)


class Deepening(abc.ABC):
    """One search in progress. It raises the bound; a subclass searches within it."""

    waiting = 0

    def __init__(
        self, rules: SearchRules, budget: int | None, first_bound: float, is_solved: bool, unit: int = 1
    ) -> None:
        """`unit` is what the bound counts for 1."""
        self.rules, self._is_solved, self._unit = rules, is_solved, unit
        self.state = record(depth=np.int64, bound=np.float64, next_bound=np.float64)  # the lowest f that passed it
        self.state.next_bound = first_bound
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
        self.iterations.begin(float(self.state.bound) / self._unit, self.tally)

    def advance(self, nodes: int) -> int:
        if self._is_solved:
            return FOUND
        outcome = self.descend(nodes)
        if outcome == EXHAUSTED and self.state.next_bound < math.inf:
            self.begin_iteration()
            return PAUSED
        return outcome

    def finish(self, outcome: int) -> bool:
        if outcome == FOUND:
            self.route = self.followed()
        return outcome == FOUND

    @property
    def depth(self) -> int:
        return int(self.state.depth)


class Descent(NamedTuple):
    state: Record  # see Deepening
    path: Array  # [depth] -> the node there, its cost, the move that led to it, and how many of its own are tried
    is_on_path: Array
    counts_moves: bool  # plain iterative deepening bounds the depth, not f


@kernel
def depth_first_within_bound(space: Space, descent: Descent, tally: Tally) -> int:
    """One iteration. It never crosses its own path."""
    state, counts = descent.state, tally.counts
    while counts.generated < counts.pause_generated:
        here = descent.path[state.depth]
        moves = space.moves_from(here.node, here.arrival)
        if moves.start + here.tried >= moves.stop:  # back up
            if state.depth == 0:
                return EXHAUSTED
            descent.is_on_path[here.node] = False
            state.depth -= 1
            continue
        move = space.move_at(moves.start + here.tried)
        here.tried += 1
        found = space.result(here.node, move)
        if found == NOWHERE or descent.is_on_path[unsigned(found)]:
            continue
        if counts.generated == counts.budget:
            return OUT_OF_NODES
        counts.generated += 1

        child, below = unsigned(found), descent.path[state.depth + 1]
        below.node, below.arrival, below.tried = child, move, 0
        below.cost = here.cost + space.step_cost(here.node, move, child)
        f = state.depth + 1.0 if descent.counts_moves else below.cost + space.heuristic(child)
        if f > state.bound:
            state.next_bound = min(state.next_bound, f)
            continue
        descent.is_on_path[child] = True  # go down
        state.depth += 1
        counts.expanded += 1
        tally.note_frontier(state.depth + 1)
        if space.is_goal(child):
            return FOUND
    return PAUSED


class SpaceDeepening(Deepening):
    """Over any space."""

    def __init__(self, algorithm: Algorithm, setup: Setup, words: Words, budget: int | None) -> None:
        rules, is_informed = setup.rules.limited_to(algorithm.search.follows), algorithm.search.informed
        super().__init__(
            rules, budget, setup.start_estimate, setup.start in setup.goals, words.unit if is_informed else 1
        )
        self.setup, self.words, self.space = setup, words, setup.new_space(setup.capacity, rules, False)
        path, is_on_path = np.zeros(setup.capacity + 1, _LEVEL), np.zeros(setup.capacity, np.bool_)
        path[0].node, path[0].arrival, is_on_path[setup.start] = setup.start, NO_MOVE, True
        self.descent = Descent(self.state, path, is_on_path, not is_informed)
        self.begin_iteration()
        self._search = specialised(depth_first_within_bound, self.space, self.descent, self.tally)

    def restart(self) -> None:
        self.descent.path[0].tried = 0

    def descend(self, nodes: int) -> int:
        counts, descent = self.tally.counts, self.descent
        counts.pause_generated = counts.generated + nodes
        needed = int(counts.pause_generated) + len(self.setup.goals) + 2
        if self.setup.grows and needed > len(descent.is_on_path):  # each generated node may be a new state
            self.space = self.space.with_capacity(2 * needed)
            path, is_on_path = enlarged(descent.path, 2 * needed + 1), enlarged(descent.is_on_path, 2 * needed, True)
            self.descent = descent._replace(path=path, is_on_path=is_on_path)
        outcome = self._search(self.space, self.descent, self.tally)
        self.setup.check()
        return outcome

    def followed(self) -> Route:
        path = self.descent.path[: self.depth + 1]
        moves: Array = path["arrival"][1:].astype(self.setup.move_type)
        return Route(path["node"], moves, moves[:0])

    def glance(self, is_cut: bool) -> Glance:
        depth, words = self.depth + is_cut, self.words
        level = self.descent.path[depth]
        move = words.move(self.space, int(level.arrival)) if depth else ""
        g, h = float(level.cost), float(self.space.heuristic(int(level.node)))
        return Glance(words.state(self.space, int(level.node)), move, g / words.unit, h / words.unit)
