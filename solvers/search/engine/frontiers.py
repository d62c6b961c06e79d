"""The states that wait to be expanded. The order in which they leave is what tells searches apart.

A state may wait more than once, when a better way to it turns up; the search skips the stale entries.
"""

import heapq
import itertools
from collections.abc import Callable, Iterator
from functools import cmp_to_key
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from solvers.runtime.compiled import (
    Array,
    Record,
    compiled_class,
    enlarged,
    helper,
    record,
    record_type,
    unsigned,
)
from solvers.search.engine.space import Space

_HEAP_ENTRY = record_type(priority=np.float64, age=np.uint32, node=np.uint32)
OLDEST, LOWEST_H, BY_NAME = range(3)
Empty = Callable[[int, np.dtype], Array]


class Frontier(Protocol):
    @property
    def counts(self) -> Record:
        """length: the entries that wait; pushed: all that ever did; misfiled: those that it could not keep in order.

        front and vacant are for its own use.
        """

    def push(self, node: int, priority: float) -> None: ...
    def pop(self) -> int: ...
    def prefers(self, new_cost: float, old_cost: float) -> bool:
        """Whether a second way to a waiting state replaces the first."""

    def waiting(self) -> Iterator[int]:
        """In the order in which they would leave, for the trace."""

    def with_capacity(self, capacity: int, space: Space) -> Self:
        """For this many pushes."""


def new_counts() -> Record:
    return record(length=np.int64, pushed=np.int64, misfiled=np.int64, front=np.int64, vacant=np.int64)


@compiled_class
class Deque(NamedTuple):
    """States join at the back. A queue gives up the one at the front, and a stack the one at the back."""

    counts: Record
    nodes: Array
    is_a_stack: bool
    requeues: bool  # whether a state that is waiting joins again when it is met again

    @classmethod
    def queue(cls, capacity: int) -> "Deque":
        return cls(new_counts(), np.empty(capacity, np.uint32), False, False)

    @classmethod
    def stack(cls, capacity: int, requeues: bool) -> "Deque":
        return cls(new_counts(), np.empty(capacity, np.uint32), True, requeues)

    def with_capacity(self, capacity: int, space: Space) -> "Deque":
        return self._replace(nodes=enlarged(self.nodes, capacity))

    def push(self, node: int, priority: float) -> None:
        self.nodes[unsigned(self.counts.front + self.counts.length)] = node
        self.counts.length += 1
        self.counts.pushed += 1

    def pop(self) -> int:
        self.counts.length -= 1
        if self.is_a_stack:
            return self.nodes[unsigned(self.counts.length)]
        self.counts.front += 1
        return self.nodes[unsigned(self.counts.front - 1)]

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return self.requeues

    def waiting(self) -> Iterator[int]:
        nodes = self.nodes[self.counts.front :][: self.counts.length]
        return map(int, nodes[::-1] if self.is_a_stack else nodes)


@helper
def _take_the_top(heap: "Heap | TieHeap") -> int:
    """The hole at the top sinks to the bottom, and the last entry rises from there: seldom far, so few guesses fail."""
    entries, node = heap.entries, heap.entries[0].node
    heap.counts.length -= 1
    last, hole = heap.counts.length, 0
    while 2 * hole + 2 < last:
        child = 2 * hole + 1
        child += heap.precedes(child + 1, child)
        entries[unsigned(hole)] = entries[unsigned(child)]
        hole = child
    if 2 * hole + 1 < last:  # an only child
        entries[unsigned(hole)] = entries[unsigned(2 * hole + 1)]
        hole = 2 * hole + 1
    while hole > 0 and heap.precedes(last, (hole - 1) >> 1):
        entries[unsigned(hole)] = entries[unsigned((hole - 1) >> 1)]
        hole = (hole - 1) >> 1
    entries[unsigned(hole)] = entries[unsigned(last)]
    return node


def _in_heap_order(entries: Array, length: int, among_equals: Callable[[int, int], Any]) -> Iterator[int]:
    """`among_equals` gives a key from an entry's place and age."""
    candidates: list[tuple[float, Any, int, int]] = []
    places = range(min(1, length))
    while places or candidates:
        for place in places:
            priority, age, node = entries[place].item()
            heapq.heappush(candidates, (priority, among_equals(place, age), place, node))
        *_, place, node = heapq.heappop(candidates)
        yield node
        places = range(2 * place + 1, min(2 * place + 3, length))


@compiled_class
class Heap(NamedTuple):
    """Lowest priority first, and the newest among equals: a binary heap."""

    counts: Record
    entries: Array

    @classmethod
    def empty(cls, capacity: int, empty: Empty = np.empty) -> "Heap":
        return cls(new_counts(), empty(capacity, _HEAP_ENTRY))

    def with_capacity(self, capacity: int, space: Space) -> "Heap":
        return self._replace(entries=enlarged(self.entries[: self.counts.length], capacity))

    def push(self, node: int, priority: float) -> None:
        self.insert(node, priority, self.counts.pushed)
        self.counts.pushed += 1

    def insert(self, node: int, priority: float, age: int) -> None:
        entries, hole = self.entries, self.counts.length
        while hole > 0:
            above = entries[unsigned((hole - 1) >> 1)]
            if priority > above.priority or (priority == above.priority and age < above.age):
                break
            entries[unsigned(hole)] = above
            hole = (hole - 1) >> 1
        entry = entries[unsigned(hole)]
        entry.priority, entry.age, entry.node = priority, age, node
        self.counts.length += 1

    def pop(self) -> int:
        return _take_the_top(self)

    def precedes(self, first: int, second: int) -> bool:
        a, b = self.entries[unsigned(first)], self.entries[unsigned(second)]
        return (a.priority < b.priority) | ((a.priority == b.priority) & (a.age > b.age))  # no branch to mispredict

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return new_cost < old_cost

    def waiting(self) -> Iterator[int]:
        return _in_heap_order(self.entries, self.counts.length, lambda _, age: -age)


@compiled_class
class TieHeap(NamedTuple):
    """A heap that breaks ties in one of the ways that a course may ask for."""

    counts: Record
    entries: Array
    space: Space
    ties: int
    replaces: bool  # whether a cheaper way to a waiting state takes the place of the first

    @classmethod
    def empty(cls, capacity: int, space: Space, ties: str, counts_g: bool) -> "TieHeap":
        """Where g is no part of the priority, two ways to one state are a tie too."""
        way = {"oldest": OLDEST, "lowest-h": LOWEST_H, "name": BY_NAME}[ties]
        return cls(new_counts(), np.empty(capacity + 1, _HEAP_ENTRY), space, way, counts_g or way != OLDEST)

    def with_capacity(self, capacity: int, space: Space) -> "TieHeap":
        return self._replace(entries=enlarged(self.entries[: self.counts.length], capacity + 1), space=space)

    def push(self, node: int, priority: float) -> None:
        entries, hole, spare = self.entries, self.counts.length, len(self.entries) - 1
        entry = entries[spare]
        entry.priority, entry.age, entry.node = priority, self.counts.pushed, node
        while hole > 0 and self.precedes(spare, (hole - 1) >> 1):
            entries[hole] = entries[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        entries[hole] = entries[spare]
        self.counts.length += 1
        self.counts.pushed += 1

    def pop(self) -> int:
        return _take_the_top(self)

    def precedes(self, first: int, second: int) -> bool:
        a, b = self.entries[unsigned(first)], self.entries[unsigned(second)]
        if a.priority != b.priority:
            return a.priority < b.priority
        if self.ties == LOWEST_H:
            own, others = self.space.heuristic(a.node), self.space.heuristic(b.node)
            return own < others or (own == others and a.age > b.age)
        if self.ties == BY_NAME:
            is_first = self.space.name_precedes(a.node, b.node)
            if is_first or self.space.name_precedes(b.node, a.node):
                return is_first
        return a.age < b.age

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return self.replaces and new_cost < old_cost

    def waiting(self) -> Iterator[int]:
        key: Any = cmp_to_key(lambda first, second: -1 if self.precedes(first, second) else 1)
        return _in_heap_order(
            self.entries, self.counts.length, lambda place, age: age if self.ties == OLDEST else key(place)
        )


@compiled_class
class Beam(NamedTuple):
    """One layer at a time. When a layer runs out, the best `width` of its successors become the next."""

    counts: Record
    layer: Deque
    successors: Heap | TieHeap
    width: int

    @classmethod
    def empty(cls, successors: Heap | TieHeap, width: int) -> "Beam":
        return cls(new_counts(), Deque.queue(width), successors, width)

    def with_capacity(self, capacity: int, space: Space) -> "Beam":
        return self._replace(successors=self.successors.with_capacity(capacity, space))

    def push(self, node: int, priority: float) -> None:
        self.successors.push(node, priority)
        self.counts.length += 1
        self.counts.pushed += 1

    def pop(self) -> int:
        if self.layer.counts.length == 0:
            self.layer.counts.front = 0
            self.counts.length = min(self.width, self.successors.counts.length)
            for _ in range(self.counts.length):
                self.layer.push(self.successors.pop(), 0.0)
            self.successors.counts.length = 0
        self.counts.length -= 1
        return self.layer.pop()

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return False

    def waiting(self) -> Iterator[int]:
        return itertools.chain(self.layer.waiting(), self.successors.waiting())


@compiled_class
class Climb(NamedTuple):
    """Holds one state: the first with the lowest priority so far. It refuses any that is no better."""

    counts: Record
    best: Record

    @classmethod
    def empty(cls) -> "Climb":
        best = record(priority=np.float64, node=np.uint32)
        best.priority = np.inf
        return cls(new_counts(), best)

    def with_capacity(self, capacity: int, space: Space) -> "Climb":
        return self

    def push(self, node: int, priority: float) -> None:
        self.counts.pushed += 1
        if priority < self.best.priority:
            self.best.node, self.best.priority, self.counts.length = node, priority, 1

    def pop(self) -> int:
        self.counts.length = 0
        return self.best.node

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return True

    def waiting(self) -> Iterator[int]:
        return iter([int(self.best.node)][: self.counts.length])


@compiled_class
class Stages(NamedTuple):
    """Cheapest first, but all that follows a state with fewer things left comes before all that waited until then.

    The space's heuristic counts the things left.
    """

    counts: Record
    heap: Heap | TieHeap
    space: Space
    span: float  # more than any path costs

    @classmethod
    def empty(cls, heap: Heap | TieHeap, space: Space, span: float) -> "Stages":
        return cls(heap.counts, heap, space, span)

    def with_capacity(self, capacity: int, space: Space) -> "Stages":
        return self._replace(heap=self.heap.with_capacity(capacity, space), space=space)

    def push(self, node: int, priority: float) -> None:
        self.heap.push(node, self.counts.front * self.span + priority)

    def pop(self) -> int:
        node = self.heap.pop()
        self.counts.front = int(self.space.heuristic(node))
        return node

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return new_cost < old_cost

    def waiting(self) -> Iterator[int]:
        return self.heap.waiting()
