"""Two frontiers that give states up in just the order of a Heap, but sooner, where f seldom falls."""

import heapq
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, enlarged, record_type, signed, unsigned
from solvers.search.engine.frontiers import Empty, Heap, new_counts
from solvers.search.engine.space import Space

_BUCKET_ENTRY = record_type(node=np.uint32, under=np.uint32)
_BAND_ENTRY = record_type(priority=np.float64, age=np.uint32, node=np.uint32, under=np.uint32)
_BANDS, _BANDS_IN_A_STEP = 2048, 128
_SMALL_HEAP = 16
_LAST_BAND = 1e18  # so that an endless priority has a band too


@compiled_class
class Buckets(NamedTuple):
    """The order of a Heap in constant time, for whole priorities that never fall below the last one taken.

    Each priority has a stack, kept as a linked list. Only a few priorities wait at once, so their
    stacks share a ring. Vacant entries are a list too, so that few are in use, and those stay in the cache.
    """

    counts: Record
    tops: Array  # the newest entry of each stack in the ring; 0 for none
    entries: Array

    @classmethod
    def empty(cls, capacity: int, first: float, spread: int, empty: Empty = np.empty) -> "Buckets":
        """A push that exceeds the last priority taken, or `first`, by more than `spread` may be misfiled."""
        counts = new_counts()
        counts.front = int(first)
        return cls(counts, np.zeros(1 << spread.bit_length(), np.uint32), empty(capacity + 1, _BUCKET_ENTRY))

    def with_capacity(self, capacity: int, space: Space) -> "Buckets":
        return self._replace(entries=enlarged(self.entries, capacity + 1))

    def bucket_of(self, priority: int) -> np.uint64:
        return np.uint64(signed(priority) & (len(self.tops) - 1))  # the ring's length is a power of two

    def push(self, node: int, priority: float) -> None:
        whole = int(priority)
        if whole != priority or not 0 <= whole - self.counts.front < len(self.tops):
            self.counts.misfiled += 1
        bucket = self.bucket_of(whole)
        self.counts.length += 1
        self.counts.pushed += 1
        entry = np.uint64(self.counts.vacant or self.counts.length)
        if self.counts.vacant:
            self.counts.vacant = self.entries[entry].under
        self.entries[entry].node = node
        self.entries[entry].under = self.tops[bucket]
        self.tops[bucket] = entry

    def pop(self) -> int:
        while self.tops[self.bucket_of(self.counts.front)] == 0:
            self.counts.front += 1
        bucket = self.bucket_of(self.counts.front)
        entry = self.tops[bucket]
        self.tops[bucket] = self.entries[entry].under
        self.entries[entry].under, self.counts.vacant = self.counts.vacant, entry
        self.counts.length -= 1
        return self.entries[entry].node

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return new_cost < old_cost

    def waiting(self) -> Iterator[int]:
        for entry in np.roll(self.tops, -self.counts.front).tolist():
            while entry:
                node, entry = self.entries[entry].item()
                yield node


@compiled_class
class Bands(NamedTuple):
    """For any priorities. They are cut into narrow bands, and a band waits unsorted until its turn comes.

    Only then does it join the heap, which so stays small. What lies too far ahead for the ring joins it at once.
    """

    counts: Record  # front: the last band that has joined the heap
    heap: Heap
    tops: Array  # the newest entry of each band in the ring; 0 for none
    entries: Array
    per_unit: float  # bands

    @classmethod
    def empty(cls, heap: Heap, usual_step: float, empty: Empty = np.empty) -> "Bands":
        entries = empty(len(heap.entries) + 1, _BAND_ENTRY)
        per_unit = min(_BANDS_IN_A_STEP / usual_step, _LAST_BAND)
        return cls(new_counts(), heap, np.zeros(_BANDS, np.uint32), entries, per_unit)

    def with_capacity(self, capacity: int, space: Space) -> "Bands":
        heap = self.heap.with_capacity(capacity, space)
        return self._replace(heap=heap, entries=enlarged(self.entries, capacity + 1))

    def band_of(self, priority: float) -> int:
        return int(min(priority * self.per_unit, _LAST_BAND))

    def push(self, node: int, priority: float) -> None:
        counts, band = self.counts, self.band_of(priority)
        if counts.length < _SMALL_HEAP or not 0 < band - counts.front < _BANDS:
            self.heap.insert(node, priority, counts.pushed)
        else:
            place, slot = self.take_a_place(), unsigned(band & (_BANDS - 1))
            entry = self.entries[place]
            entry.priority, entry.age, entry.node, entry.under = priority, counts.pushed, node, self.tops[slot]
            self.tops[slot] = place
        counts.length += 1
        counts.pushed += 1

    def pop(self) -> int:
        counts, heap = self.counts, self.heap
        while heap.counts.length == 0 or self.band_of(heap.entries[0].priority) > counts.front:
            if heap.counts.length == counts.length:
                counts.front = self.band_of(heap.entries[0].priority)
            else:
                self.admit_the_next_band()
        counts.length -= 1
        return heap.pop()

    def take_a_place(self) -> int:
        """Among the entries: a vacant one, or else the one after all that are in use."""
        place = self.counts.vacant
        if not place:
            return unsigned(self.counts.length - self.heap.counts.length + 1)
        self.counts.vacant = self.entries[unsigned(place)].under
        return unsigned(place)

    def admit_the_next_band(self) -> None:
        self.counts.front += 1
        slot = unsigned(self.counts.front & (_BANDS - 1))
        while self.tops[slot]:
            place = self.tops[slot]
            entry = self.entries[place]
            self.heap.insert(entry.node, entry.priority, signed(entry.age))
            self.tops[slot] = entry.under
            entry.under, self.counts.vacant = self.counts.vacant, place  # it joins the vacant ones

    def prefers(self, new_cost: float, old_cost: float) -> bool:
        return new_cost < old_cost

    def waiting(self) -> Iterator[int]:
        def band(place: int) -> Iterator[list]:
            while place:
                *entry, place = self.entries[place].item()
                yield entry

        def in_order(entries: Iterable) -> list[tuple]:
            return sorted((priority, -age, node) for priority, age, node in entries)

        tops, heap = np.roll(self.tops, -self.counts.front), self.heap.entries[: self.heap.counts.length]
        later = itertools.chain.from_iterable(in_order(band(top)) for top in tops[tops > 0])
        return (node for *_, node in heapq.merge(in_order(heap.tolist()), later))
