"""Korf's recursive best-first search. Its recursion is kept in arrays, so that it can pause."""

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
from solvers.search.engine.deepening import Visits
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.iterations import PATH_SHOWN
from solvers.search.engine.space import NOWHERE, Space
from solvers.search.engine.tally import EXHAUSTED, FOUND, PAUSED, Tally
from solvers.search.engine.trace import TraceWriter, Words
from solvers.search.records import Fate, Trace
from solvers.search.result import ENDLESS, Run

_NODE = record_type(cost=np.float64, f=np.float64, state=np.uint32, arrival=np.uint32)
_CALL = record_type(limit=np.float64, node=np.int64, first=np.int64, last=np.int64)
_UNEXPANDED = -1


@compiled_class
class Recursion(NamedTuple):
    top: Record  # depth: of the present call; bound: the lowest f among the start's successors
    calls: Array  # [depth] -> its node, its limit on f, and where its successors lie among the nodes
    nodes: Array  # the start, and then the successors of each call in turn
    is_on_path: Array
    visits: Visits


@helper
def _two_best(nodes: Array, call: Record) -> tuple[int, float, float]:
    """The first successor with the lowest f, that f, and the lowest of the others."""
    best, lowest, second = 0, math.inf, math.inf
    for place in range(call.first, call.last):
        if nodes[place].f < lowest:
            best, lowest, second = place, nodes[place].f, lowest
        else:
            second = min(second, nodes[place].f)
    return best, lowest, second


@kernel
def recursive_best_first(space: Space, recursion: Recursion, tally: Tally) -> int:
    """It never crosses its own path."""
    top, nodes, counts = recursion.top, recursion.nodes, tally.counts
    while not tally.must_pause():
        call = recursion.calls[top.depth]
        here = nodes[call.node]
        if call.last == _UNEXPANDED:
            counts.expanded += 1
            tally.note_frontier(top.depth + 1)
            recursion.visits.note(here.state, here.cost, counts.expanded)
            recursion.is_on_path[here.state], call.last = True, call.first
            if space.is_goal(here.state):
                return FOUND
            for place in space.moves_from(here.state, here.arrival):
                move = space.move_at(place)
                found = space.result(here.state, move)
                if found == NOWHERE or recursion.is_on_path[unsigned(found)]:
                    continue
                if not tally.nodes_left():
                    return tally.out_of_nodes()
                counts.generated += 1
                child = nodes[call.last]
                call.last += 1
                child.state, child.arrival = found, move
                child.cost = here.cost + space.step_cost(here.state, move, child.state)
                child.f = max(child.cost + space.heuristic(child.state), here.f)
            continue

        best, lowest, second = _two_best(nodes, call)
        if lowest > call.limit or lowest == math.inf:  # back up, and remember only how good this way was
            if top.depth == 0:
                return EXHAUSTED
            here.f, recursion.is_on_path[here.state] = lowest, False
            top.depth -= 1
        else:
            if top.depth == 0:
                top.bound = lowest
            top.depth += 1
            below = recursion.calls[top.depth]
            below.node, below.limit, below.first, below.last = best, min(call.limit, second), call.last, _UNEXPANDED
    return PAUSED


class RecursiveSearch:
    """One search in progress."""

    waiting = 0

    def __init__(
        self, algorithm: Algorithm, setup: Setup, words: Words, budget: int | None, logs: bool = False
    ) -> None:
        self.rules, self.setup, self.words = setup.rules.limited_to(algorithm.search.follows), setup, words
        self.space, self.tally = setup.new_space(setup.capacity, self.rules, False), Tally.new(budget)
        self.visits = Visits.of(setup.capacity if logs else 0, setup.start)
        self.route: Route | None = None
        top, calls, nodes = record(depth=np.int64, bound=np.float64), np.zeros(1, _CALL), np.zeros(1, _NODE)
        top.bound = setup.start_estimate
        calls[0], nodes[0] = (math.inf, 0, 1, _UNEXPANDED), (0, setup.start_estimate, setup.start, NO_MOVE)
        self.recursion = Recursion(top, calls, nodes, np.zeros(setup.capacity, np.bool_), self.visits)
        self._search = specialised(recursive_best_first, self.space, self.recursion, self.tally)

    def advance(self, nodes: int) -> int:
        counts, nodes = self.tally.counts, min(nodes, self.setup.largest_slice, 1 << 16)
        counts.pause_generated = counts.generated + nodes
        self._make_room(nodes + self.setup.most_successors + 2)
        outcome = self._search(self.space, self.recursion, self.tally)
        self.setup.check()
        return outcome

    def _make_room(self, more: int) -> None:
        recursion, call = self.recursion, self.recursion.calls[self.recursion.top.depth]
        needed = int(max(call.first, call.last)) + more
        if needed > len(recursion.nodes):
            calls, nodes = enlarged(recursion.calls, 2 * needed), enlarged(recursion.nodes, 2 * needed)
            self.recursion = recursion._replace(calls=calls, nodes=nodes)
        states = self.setup.room_for(self.space, more)
        if states > len(recursion.is_on_path):
            self.space = self.space.with_capacity(2 * states)
            self.recursion = self.recursion._replace(is_on_path=enlarged(recursion.is_on_path, 2 * states, True))

    def finish(self, outcome: int) -> bool:
        if outcome == FOUND:
            path = self.recursion.nodes[self.recursion.calls["node"][: self.recursion.top.depth + 1]]
            moves = path["arrival"][1:].astype(self.setup.move_type)
            self.route = Route(path["state"], moves, moves[:0], float(path["cost"][-1]))
        return outcome == FOUND

    @property
    def bound(self) -> float:
        return float(self.recursion.top.bound) / self.words.unit

    def fill_in(self, run: Run) -> None:
        """It has no iterations to tell of."""

    def trace(self, run: Run, expansions: int) -> Trace:
        """A state that is expanded again gets a new node, with the f that was backed up to it."""
        writer, counts, words = TraceWriter(run.entry), self.tally.counts, self.words
        path: list[int] = []  # the trace's nodes, from the root down
        unexpanded: dict[int, int] = {}  # by their place among the recursion's nodes

        def add(place: int, fate: Fate) -> int:
            g, f, state, arrival = self.recursion.nodes[place].item()
            caller = self.recursion.nodes[self.recursion.calls[len(path) - 1].node].state if place else 0
            move, h = words.move(self.space, int(caller), arrival) if place else "", float(self.space.heuristic(state))
            parent, shown = path[-1] if path else None, words.state(self.space, state)
            node = writer.add_node(shown, parent, move, g / words.unit, h / words.unit, fate)
            writer.trace["nodes"][node]["f"] = float(f"{f / words.unit:.15g}")
            return node

        outcome = PAUSED
        while outcome == PAUSED and len(writer) < min(expansions, run.taken):
            counts.pause_expanded = len(writer) + 1
            outcome = self.advance(1)
            limit, place, first, last = self.recursion.calls[self.recursion.top.depth].item()
            del path[self.recursion.top.depth :]
            path.append(unexpanded.pop(place) if place in unexpanded else add(place, "again" if place else "start"))
            children = {child: add(child, "new") for child in range(first, last)}
            unexpanded |= children
            step = writer.add_step(path[-1], list(children.values()), path[: -PATH_SHOWN - 1 : -1], len(path))
            step["bound"] = min(limit / words.unit, ENDLESS)
        return writer.trace
