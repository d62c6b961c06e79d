"""The states that wait to be expanded. The order in which they leave is what tells searches apart.

A state may wait more than once, when a better way to it turns up; the search skips the stale entries.
`waiting` lists the entries in the order in which they would leave, for the trace.
"""

from typing import NamedTuple

import numpy as np

from solvers.search.compiled import Array, Record, compiled_class, enlarged, record, record_type

_HEAP_ENTRY = record_type(priority=np.float64, age=np.uint32, node=np.uint32)
_BUCKET_ENTRY = record_type(node=np.uint32, under=np.uint32)


def _counters() -> Record:
    return record(length=np.int64, pushed=np.int64, front=np.int64)


@compiled_class
class Line(NamedTuple):
    """First in, first out; or, as a stack, last in, first out."""

    at: Record
    nodes: Array
    is_stack: bool

    @classmethod
    def empty(cls, room: int, is_stack: bool = False) -> "Line":
        return cls(_counters(), np.empty(room, np.uint32), is_stack)

    def with_room(self, room: int) -> "Line":
        return self._replace(nodes=enlarged(self.nodes, room))

    def push(self, node: int, priority: float) -> None:
        self.nodes[self.at.front + self.at.length] = node
        self.at.length += 1
        self.at.pushed += 1

    def pop(self) -> int:
        self.at.length -= 1
        if self.is_stack:
            return self.nodes[self.at.length]
        self.at.front += 1
        return self.nodes[self.at.front - 1]

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        """Whether a second way to a waiting state replaces the first. Depth-first takes the newer."""
        return self.is_stack

    def pops_newest(self) -> bool:
        return self.is_stack

    def waiting(self) -> list[int]:
        nodes = self.nodes[self.at.front : self.at.front + self.at.length].tolist()
        return nodes[::-1] if self.is_stack else nodes


@compiled_class
class Heap(NamedTuple):
    """Lowest priority first, and the newest among equals: a binary heap."""

    at: Record
    entries: Array

    @classmethod
    def empty(cls, room: int) -> "Heap":
        return cls(_counters(), np.empty(room, _HEAP_ENTRY))

    def with_room(self, room: int) -> "Heap":
        return self._replace(entries=enlarged(self.entries[: self.at.length], room))

    def push(self, node: int, priority: float) -> None:
        entries, hole = self.entries, self.at.length
        while hole > 0 and priority <= entries[(hole - 1) >> 1].priority:
            entries[hole] = entries[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        entry = entries[hole]
        entry.priority, entry.age, entry.node = priority, self.at.pushed, node
        self.at.length += 1
        self.at.pushed += 1

    def pop(self) -> int:
        entries, node = self.entries, self.entries[0].node
        self.at.length -= 1
        last, hole = self.at.length, 0
        while 2 * hole + 1 < last:
            child = 2 * hole + 1
            child += self.precedes(child + 1, child)
            if child == last or self.precedes(last, child):
                break
            entries[hole] = entries[child]
            hole = child
        entries[hole] = entries[last]
        return node

    def precedes(self, first: int, second: int) -> bool:
        a, b = self.entries[first], self.entries[second]
        return (a.priority < b.priority) | ((a.priority == b.priority) & (a.age > b.age))

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return new_cost < old_cost

    def pops_newest(self) -> bool:
        return False

    def waiting(self) -> list[int]:
        entries = self.entries[: self.at.length].tolist()
        return [node for _, _, node in sorted(entries, key=lambda entry: (entry[0], -entry[1]))]


@compiled_class
class Buckets(NamedTuple):
    """The order of a Heap in constant time, for whole priorities that never fall below the last one taken.

    Each priority has a stack, kept as a linked list. Only a few priorities wait at once, so their
    stacks share a ring.
    """

    at: Record
    tops: Array  # the newest entry of each stack in the ring; 0 for none
    entries: Array

    @classmethod
    def empty(cls, room: int, first: float, spread: int) -> "Buckets":
        """No push may exceed the last priority taken, or `first`, by more than `spread`."""
        at = _counters()
        at.front = first
        return cls(at, np.zeros(1 << spread.bit_length(), np.uint32), np.empty(room + 1, _BUCKET_ENTRY))

    def with_room(self, room: int) -> "Buckets":
        return self._replace(entries=enlarged(self.entries, room + 1))

    def push(self, node: int, priority: float) -> None:
        bucket = np.uint64(int(priority) & (len(self.tops) - 1))
        self.at.length += 1
        self.at.pushed += 1
        entry = np.uint64(self.at.pushed)
        self.entries[entry].node = node
        self.entries[entry].under = self.tops[bucket]
        self.tops[bucket] = entry

    def pop(self) -> int:
        ring = len(self.tops) - 1
        while self.tops[np.uint64(self.at.front & ring)] == 0:
            self.at.front += 1
        bucket = np.uint64(self.at.front & ring)
        entry = self.tops[bucket]
        self.tops[bucket] = self.entries[entry].under
        self.at.length -= 1
        return self.entries[entry].node

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return new_cost < old_cost

    def pops_newest(self) -> bool:
        return False

    def waiting(self) -> list[int]:
        nodes = []
        for entry in np.roll(self.tops, -self.at.front):
            while entry:
                node, entry = self.entries[entry].item()
                nodes.append(node)
        return nodes


@compiled_class
class Beam(NamedTuple):
    """One layer at a time. When a layer runs out, the best `width` of its successors become the next."""

    at: Record
    layer: Line
    successors: Heap
    width: int

    @classmethod
    def empty(cls, room: int, width: int) -> "Beam":
        return cls(_counters(), Line.empty(width), Heap.empty(room), width)

    def with_room(self, room: int) -> "Beam":
        return self._replace(successors=self.successors.with_room(room))

    def push(self, node: int, priority: float) -> None:
        self.successors.push(node, priority)
        self.at.length += 1
        self.at.pushed += 1

    def pop(self) -> int:
        if self.layer.at.length == 0:
            self.layer.at.front = 0
            self.at.length = min(self.width, self.successors.at.length)
            for _ in range(self.at.length):
                self.layer.push(self.successors.pop(), 0.0)
            self.successors.at.length = 0
        self.at.length -= 1
        return self.layer.pop()

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return False

    def pops_newest(self) -> bool:
        return False

    def waiting(self) -> list[int]:
        return self.layer.waiting() + self.successors.waiting()


Frontier = Line | Heap | Buckets | Beam
