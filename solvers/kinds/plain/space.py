"""A plain problem as a graph that grows. The compiled loops call Python back for the moves of each state."""

from typing import NamedTuple

import numpy as np

from solvers.kinds.plain.faults import DEAREST_ACTION, MOST_SUCCESSORS
from solvers.runtime.compiled import Array, Record, compiled_class, signed, unsigned
from solvers.runtime.instructions import call_address
from solvers.runtime.user_code import BUSY, IDLE
from solvers.search.engine.space import NOWHERE
from solvers.search.result import ENDLESS

START = 0
UNVISITED, TESTED, VISITED, GOAL = range(4)
FAILED, IS_A_GOAL, NO_SUCCESSORS = range(3)  # Python's answers. Each successor adds one to the last
NODE, OTHER = range(2)  # the places of a question
_FIRST_VERIFIED, _VERIFIED_EVERY = 16, 512  # visits


class Edges(NamedTuple):
    counts: Record  # see Explored
    marks: Array
    firsts: Array  # [state] -> its first edge, once it is visited
    lasts: Array
    heads: Array
    costs: Array


class Addresses(NamedTuple):
    """Of Python's functions, and what they are asked about."""

    question: Array
    activity: Array
    test: int
    visit: int
    verify_and_visit: int
    estimate: int
    compare: int


@compiled_class
class Growing(NamedTuple):
    """A move is a place among its state's successors."""

    edges: Edges
    estimates: Array  # NaN until asked for; empty for a blind search
    addresses: Addresses
    is_reversed: bool = False
    tests_early: bool = False  # so that a state that is tested may never be expanded
    unit: float = 1.0  # where it is more, every cost times this is whole, and is summed as that

    def ask(self, address: int, node: int) -> float:
        self.addresses.question[NODE], self.addresses.activity[0] = node, BUSY
        answer = call_address(address)
        self.addresses.activity[0] = IDLE
        return answer

    def visit(self, node: int) -> None:
        """Python tests the state and writes its edges. Where those are not kept, the next visit overwrites them."""
        edges, counts = self.edges, self.edges.counts
        if counts.passing != NOWHERE:
            edges.marks[counts.passing], counts.passing = UNVISITED, NOWHERE
        counts.visits += 1
        is_verified = counts.visits <= _FIRST_VERIFIED or counts.visits % _VERIFIED_EVERY == 0
        self.addresses.question[OTHER] = counts.edges
        answer = int(self.ask(self.addresses.verify_and_visit if is_verified else self.addresses.visit, node))
        first = last = signed(self.addresses.question[OTHER])
        if answer > NO_SUCCESSORS and self.are_sound(first, first + answer - NO_SUCCESSORS):
            last += answer - NO_SUCCESSORS
        elif answer > NO_SUCCESSORS:
            counts.faulty = node
        edges.marks[node] = GOAL if answer == IS_A_GOAL else VISITED
        if last <= counts.kept:
            edges.firsts[node], edges.lasts[node], counts.edges = first, last, last
        else:
            counts.passing, counts.edges, counts.last_passing = node, first, last

    def edges_of(self, node: int) -> range:
        if node == self.edges.counts.passing:
            return range(self.edges.counts.edges, self.edges.counts.last_passing)
        return range(signed(self.edges.firsts[node]), signed(self.edges.lasts[node]))

    def are_sound(self, first: int, last: int) -> bool:
        edges, counts = self.edges, self.edges.counts
        for edge in range(first, last):
            cost = edges.costs[edge]
            if not 0 <= cost <= DEAREST_ACTION or edges.heads[edge] >= len(edges.marks):
                return False
            counts.cheapest, counts.dearest = min(counts.cheapest, cost), max(counts.dearest, cost)
        return last - first <= MOST_SUCCESSORS

    def is_goal(self, node: int) -> bool:
        if self.edges.marks[node] == UNVISITED and self.tests_early:
            self.edges.marks[node] = GOAL if self.ask(self.addresses.test, node) else TESTED
        elif self.edges.marks[node] == UNVISITED:
            self.visit(node)
        return self.edges.marks[node] == GOAL

    def heuristic(self, node: int) -> float:
        if not len(self.estimates):
            return 0.0
        if not 0 <= self.estimates[node] <= ENDLESS:  # it is not known yet, or Python must look at it
            self.estimates[node] = self.ask(self.addresses.estimate, node)
        return self.estimates[node]

    def moves_from(self, node: int, arrival: int) -> range:
        """A move's place is its number, or the negative of that where the last comes first."""
        if self.edges.marks[node] < VISITED:
            self.visit(node)
        count = len(self.edges_of(node))
        return range(1 - count, 1) if self.is_reversed else range(count)

    def moves_back(self, node: int, arrival: int) -> range:
        return range(0)

    def move_at(self, place: int) -> int:
        return unsigned(abs(place))

    def result(self, node: int, move: int) -> int:
        return signed(self.edges.heads[unsigned(self.edges_of(node).start + move)])

    def step_cost(self, node: int, move: int, entered: int) -> float:
        cost = self.edges.costs[unsigned(self.edges_of(node).start + move)]
        return cost if self.unit == 1 else np.rint(cost * self.unit)

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def name_precedes(self, node: int, other: int) -> bool:
        self.addresses.question[OTHER] = other
        return self.ask(self.addresses.compare, node) > 0

    def with_capacity(self, capacity: int) -> "Growing":
        return self
