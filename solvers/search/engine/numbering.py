"""Gives states their numbers as they are met. A state is a row of small numbers, found again by its hash."""

from typing import NamedTuple, Protocol

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, enlarged, kernel, record, unsigned


@compiled_class
class Numbering(NamedTuple):
    counts: Record  # rows: how many are numbered so far
    rows: Array  # [node] -> its row; the row after the last is where a successor is put together
    facts: Array  # [node] -> its hash, and whatever else its space keeps of it
    slots: Array  # open addressing: a node plus one, or 0 where empty

    @classmethod
    def empty(cls, capacity: int, width: int, row_type: type, fact_type: np.dtype) -> "Numbering":
        rows: Array = np.empty((capacity, width), row_type)
        return cls(record(rows=np.int64), rows, np.zeros(capacity, fact_type), _slots_for(capacity))

    def with_capacity(self, capacity: int) -> "Numbering":
        larger = Numbering(
            self.counts, enlarged(self.rows, capacity), enlarged(self.facts, capacity), _slots_for(capacity)
        )
        _number_again(larger)
        return larger

    def spare(self) -> int:
        return unsigned(self.counts.rows)

    def slot_of(self, row_hash: np.uint64) -> np.uint64:
        return row_hash & np.uint64(len(self.slots) - 1)  # their count is a power of two

    def number(self) -> int:
        """The number of the state in the spare row, whose hash is set. If it is new, that row becomes its own."""
        spare = self.spare()
        row_hash = self.facts[spare].hash
        slot = self.slot_of(row_hash)
        while self.slots[slot]:
            node = unsigned(self.slots[slot] - 1)
            if self.facts[node].hash == row_hash:
                differences = 0
                for place in range(self.rows.shape[1]):
                    differences |= self.rows[node, place] ^ self.rows[spare, place]
                if not differences:
                    return node
            slot = self.slot_of(slot + np.uint64(1))
        self.slots[slot] = spare + 1
        self.counts.rows += 1
        return spare

    def forget_after(self, node: int) -> None:
        """The latest goes first, so no other row's search for its slot has passed the one that is emptied."""
        while self.counts.rows > node + 1:
            slot = self.slot_of(self.facts[unsigned(self.counts.rows - 1)].hash)
            while self.slots[slot] != self.counts.rows:
                slot = self.slot_of(slot + np.uint64(1))
            self.slots[slot] = 0
            self.counts.rows -= 1

    def precedes(self, node: int, other: int) -> bool:
        """As words do in a dictionary."""
        rows, place = self.rows, 0
        while place < rows.shape[1] - 1 and rows[node, place] == rows[other, place]:
            place += 1
        return rows[node, place] < rows[other, place]


class NumberingSpace(Protocol):
    """One that numbers its states as it meets them."""

    @property
    def known(self) -> Numbering: ...


def _slots_for(capacity: int) -> Array:
    """They are at most half full."""
    return np.zeros(1 << (2 * capacity - 1).bit_length(), np.uint32)


@kernel
def _number_again(numbering: Numbering) -> None:
    count, numbering.counts.rows = numbering.counts.rows, 0
    for _ in range(count):
        numbering.number()
