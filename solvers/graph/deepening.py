"""IDA* and iterative deepening on a graph. They follow one path at a time, and never cross it."""

import math
from typing import NamedTuple

import numpy as np

from solvers.graph.space import Nodes
from solvers.search.compiled import Array, Record, kernel, record, record_type, specialised, unsigned
from solvers.search.iterations import Glance, Iterations
from solvers.search.rules import SearchRules
from solvers.search.tally import EXHAUSTED, FOUND, OUT_OF_NODES, PAUSED, Tally
from solvers.search.trace import Words

_LEVEL = record_type(cost=np.float64, node=np.uint32, untried=np.uint32)


class Descent(NamedTuple):
    state: Record  # depth; bound; next_bound: the lowest f that passed it
    path: Array  # [depth] -> the node there, its cost, and its first edge that is not yet tried
    is_on_path: Array
    counts_edges: bool  # plain iterative deepening bounds the depth, not f


@kernel
def bounded_graph_search(space: Nodes, descent: Descent, tally: Tally) -> int:
    """One iteration."""
    state, counts, edges = descent.state, tally.counts, space.edges
    while counts.generated < counts.pause_generated:
        here = descent.path[state.depth]
        if here.untried == edges.firsts[here.node + 1]:  # back up
            if state.depth == 0:
                return EXHAUSTED
            descent.is_on_path[here.node] = False
            state.depth -= 1
            continue
        edge = here.untried
        here.untried += 1
        child = unsigned(edges.heads[edge])
        if descent.is_on_path[child]:
            continue
        if counts.generated == counts.budget:
            return OUT_OF_NODES
        counts.generated += 1
        below = descent.path[state.depth + 1]
        below.node, below.cost, below.untried = child, here.cost + edges.costs[edge], edges.firsts[child]
        f = state.depth + 1.0 if descent.counts_edges else below.cost + space.estimate(child)
        if f > state.bound:
            state.next_bound = min(state.next_bound, f)
            continue
        descent.is_on_path[child] = True
        state.depth += 1
        counts.expanded += 1
        tally.note_frontier(state.depth + 1)
        if space.is_goal(child):
            return FOUND
    return PAUSED


class GraphDeepening:
    """One search in progress."""

    waiting = 0

    def __init__(self, space: Nodes, start: int, rules: SearchRules, words: Words, budget: int) -> None:
        self.space, self.rules, self.words, count = space, rules, words, len(space.goal_flags)
        state = record(depth=np.int64, bound=np.float64, next_bound=np.float64)
        state.next_bound = space.estimate(start)
        self.descent = Descent(state, np.zeros(count + 1, _LEVEL), np.zeros(count, np.bool_), not len(space.estimates))
        self.descent.path[0].node, self.descent.is_on_path[start] = start, True
        self.tally, self.iterations = Tally.new(budget), Iterations()
        self.states: Array | None = None
        self._begin_iteration()
        self._search = specialised(bounded_graph_search, space, self.descent, self.tally)

    def _begin_iteration(self) -> None:
        state, root = self.descent.state, self.descent.path[0]
        state.bound, state.next_bound, root.untried = state.next_bound, math.inf, self.space.edges.firsts[root.node]
        self.iterations.begin(float(state.bound) / (1 if self.descent.counts_edges else self.words.unit), self.tally)

    def advance(self, nodes: int) -> int:
        if self.space.is_goal(self.descent.path[0].node):
            return FOUND
        self.tally.counts.pause_generated = self.tally.counts.generated + nodes
        outcome = self._search(self.space, self.descent, self.tally)
        if outcome == EXHAUSTED and self.descent.state.next_bound < math.inf:
            self._begin_iteration()
            return PAUSED
        return outcome

    def finish(self, outcome: int) -> bool:
        if outcome == FOUND:
            self.states = self.descent.path["node"][: self.depth + 1]
        return outcome == FOUND

    @property
    def depth(self) -> int:
        return int(self.descent.state.depth)

    def glance(self, is_cut: bool) -> Glance:
        path, depth, words = self.descent.path, self.depth + is_cut, self.words
        node, move = int(path[depth].node), words.move(self.space, path[depth - 1].untried - 1) if depth else ""
        g, h = float(path[depth].cost), float(self.space.estimate(node))
        return Glance(words.state(self.space, node), move, g / words.unit, h / words.unit)
