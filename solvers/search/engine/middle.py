"""Bidirectional A*, as the MM of Holte, Felner, Sharon and Sturtevant: the two sides meet in the middle."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, helper, kernel, record, signed, unsigned
from solvers.search.directions import NO_MOVE
from solvers.search.engine.driver import GraphSearch, Route
from solvers.search.engine.frontiers import Frontier
from solvers.search.engine.loops import FROM_GOAL, FROM_START
from solvers.search.engine.space import NOWHERE, Guide, Space, Tree
from solvers.search.engine.tally import EXHAUSTED, FOUND, PAUSED, Tally


@helper
def _state(node: int) -> int:
    return unsigned(node >> 1)


@helper
def _side(node: int) -> int:
    return signed(node) & 1


@compiled_class
class BothWays(NamedTuple):
    """Each state has a node for each side, so that one tree and one frontier serve both."""

    inner: Space
    to_the_start: Guide

    def with_capacity(self, capacity: int) -> "BothWays":
        return self._replace(inner=self.inner.with_capacity(capacity))

    def heuristic(self, node: int) -> float:
        if _side(node) == FROM_GOAL:
            return self.to_the_start.heuristic(_state(node))
        return self.inner.heuristic(_state(node))

    def moves_from(self, node: int, arrival: int) -> range:
        if _side(node) == FROM_GOAL:
            return self.inner.moves_back(_state(node), arrival)
        return self.inner.moves_from(_state(node), arrival)

    def move_at(self, place: int) -> int:
        return self.inner.move_at(place)

    def result(self, node: int, move: int) -> int:
        return 2 * signed(self.inner.result(_state(node), move)) + _side(node)

    def step_cost(self, node: int, move: int, entered: int) -> float:
        """As it is paid going forwards."""
        return self.inner.step_cost(_state(node), move, _state(node) if _side(node) == FROM_GOAL else _state(entered))

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])


@compiled_class
class Progress(NamedTuple):
    best: Record  # cost: of the cheapest path so far; node: where its sides meet; bound: the last priority taken
    waiting: Array  # [side] -> its entries in the frontier


@helper
def _priority(g: float, h: float) -> float:
    """With 2g in it, no state past the middle of the cheapest path is ever taken."""
    return max(g + h, 2 * g)


@kernel
def meet_in_the_middle(space: BothWays, frontier: Frontier, tree: Tree, progress: Progress, tally: Tally) -> int:
    counts, best, waiting = tally.counts, progress.best, progress.waiting
    while waiting[FROM_START] and waiting[FROM_GOAL]:
        if tally.must_pause():
            return PAUSED
        node = frontier.pop()
        waiting[_side(node)] -= 1
        if tree.is_expanded(node):
            continue
        best.bound = _priority(tree.costs[node], space.heuristic(node))
        if best.cost <= best.bound and counts.expanded:
            return FOUND
        tree.close(node, counts)
        if best.cost == 0:  # the start is a goal
            return FOUND

        made, allowed = 0, tally.nodes_left()
        for place in space.moves_from(node, tree.arrival_at(node)):
            if made == allowed:
                return tally.out_of_nodes()
            move = space.move_at(place)
            child = unsigned(space.result(node, move))
            made = tree.count_successor(made, move, child, tree.keeps_a_log())
            g = tree.costs[node] + space.step_cost(node, move, child)
            if tree.is_unseen(child) or g < tree.costs[child]:
                tree.attach(child, node, move, g, counts.expanded)
                frontier.push(child, _priority(g, space.heuristic(child)))
                waiting[_side(child)] += 1
                twin = unsigned(child ^ 1)
                if not tree.is_unseen(twin) and g + tree.costs[twin] < best.cost:
                    best.cost, best.node = g + tree.costs[twin], child
        tally.note_expansion(made, frontier.counts.length)
    return FOUND if best.cost < math.inf else EXHAUSTED


@kernel
def _add_goals(space: BothWays, frontier: Frontier, tree: Tree, goals: Array) -> None:
    for goal in goals:
        node = unsigned(2 * goal + FROM_GOAL)
        tree.attach(node, NOWHERE, NO_MOVE, 0.0, 0)
        frontier.push(node, space.heuristic(node))


class MiddleSearch(GraphSearch):
    nodes_per_state = 2

    def _rooted(self, space: Space) -> tuple[Space, int]:
        return self._both_ways(space), 2 * self.setup.start

    def _both_ways(self, space: Space) -> Space:
        assert self.setup.to_the_start
        return BothWays(space, self.setup.to_the_start(space))  # type: ignore[return-value]

    def _plant(self) -> None:
        super()._plant()
        is_solved = self.setup.start in self.setup.goals
        goals = np.array([self.setup.start], np.int64) if is_solved else self.setup.goals
        _add_goals(self.space, self.frontiers[0], self.tree, goals)  # type: ignore[arg-type]
        best = record(cost=np.float64, bound=np.float64, node=np.int64)
        best.cost, best.node = 0 if is_solved else math.inf, self.root
        self.progress = Progress(best, np.array([1, len(goals)], np.int64))

    @property
    def _kernel(self) -> Callable[..., int]:
        return meet_in_the_middle

    def _gathered(self) -> tuple:
        self.space = self._both_ways(self.states)  # the guide may read arrays that have grown
        return self.space, self.frontiers[0], self.tree, self.progress, self.tally

    def finish(self, outcome: int) -> bool:
        if outcome == FOUND:
            node = int(self.progress.best.node)
            (ahead, moves), (behind, moves_back) = self.way_to(node & ~1), self.way_to(node | 1)
            self.route = Route(
                np.concatenate([ahead, behind[-2::-1]]), moves, moves_back, float(self.progress.best.cost)
            )
        return False

    @property
    def states(self) -> Space:
        return self.space.inner  # type: ignore[attr-defined]

    def states_of(self, nodes: Array) -> Array:
        return nodes >> 1

    def sides_of(self, nodes: Array) -> Array:
        return nodes & 1

    def cheapest_possible(self) -> float:
        return float(min(self.progress.best.cost, self.progress.best.bound))
