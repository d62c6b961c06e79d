"""A user's rows of numbers as the shared loops see them. Their compiled methods are called by address."""

import math
from typing import NamedTuple

import numpy as np

from solvers.kinds.custom.rows import LARGEST_NUMBER
from solvers.kinds.plain.faults import DEAREST_ACTION
from solvers.runtime.compiled import Array, Record, compiled_class, kernel, record_type, signed, unsigned
from solvers.runtime.instructions import call_method, prefetch
from solvers.runtime.user_code import BUSY, IDLE
from solvers.runtime.user_compiler import NO_ANSWER
from solvers.search.engine.numbering import Numbering
from solvers.search.engine.space import NOWHERE
from solvers.search.result import ENDLESS

START = 0
PER_WORD = 8  # a stored row packs this many numbers into each word of 64 bits
FACTS = record_type(hash=np.uint32)
_MIXER = 0x9E3779B97F4A7C15


class Method(NamedTuple):
    address: int
    words: int  # the address of what it uses of the user's object


@compiled_class
class Bench(NamedTuple):
    """The one row that the user's code works on, and those methods."""

    row: Array  # a whole number of words long, with zeros past the state's own numbers
    address: int  # of that
    width: int
    apply: Method
    test: Method
    estimate: Method  # at the address 0 for a blind search
    counts: Record  # held: the node that is in the row, if any; has_failed; cheapest and dearest: of the moves made
    failed: Array  # the packed row at which their code failed
    activity: Array

    def unpack(self, rows: Array, node: int) -> None:
        for word in range(rows.shape[1]):
            packed, first = rows[node, word], unsigned(PER_WORD * word)
            for place in range(PER_WORD):
                self.row[first + unsigned(place)] = packed >> 8 * place & LARGEST_NUMBER

    def pack(self, rows: Array, node: int) -> int:
        """Give the row's hash, or NOWHERE if one of its numbers is out of range."""
        row_hash, every_bit = np.uint64(0), 0
        for word in range(rows.shape[1]):
            packed, first = 0, unsigned(PER_WORD * word)
            for place in range(PER_WORD):
                number = self.row[first + unsigned(place)]
                packed |= number << 8 * place
                every_bit |= number
            rows[node, word] = packed
            row_hash = (row_hash + np.uint64(packed ^ packed >> 32)) * np.uint64(_MIXER)
        return signed(row_hash >> np.uint64(32)) if 0 <= every_bit <= LARGEST_NUMBER else NOWHERE

    def call(self, method: Method, rows: Array, node: int, move: int) -> float:
        if self.counts.held != node:
            self.unpack(rows, node)
        self.counts.held, self.activity[0] = NOWHERE, BUSY
        answer = call_method(method.address, method.words, self.address, self.width, move)
        self.activity[0] = IDLE
        return answer

    def fail(self, rows: Array, node: int) -> None:
        """The search goes on to the end of its slice, and then has no result."""
        if not self.counts.has_failed:
            self.counts.has_failed = True
            for word in range(rows.shape[1]):
                self.failed[word] = rows[node, word]

    def make(self, rows: Array, node: int, move: int, children: Array, child: int, costs: Array) -> int:
        """Put the move's result into the row `child`, and note its cost. Give its hash, or else NOWHERE."""
        cost = self.call(self.apply, rows, node, move)
        if cost == NO_ANSWER:
            return NOWHERE
        row_hash, counts = self.pack(children, child), self.counts
        if row_hash == NOWHERE or not cost <= DEAREST_ACTION:
            self.fail(rows, node)
            return NOWHERE
        costs[move] = cost
        if cost != counts.cheapest:
            counts.cheapest, counts.dearest = min(counts.cheapest, cost), max(counts.dearest, cost)
        return row_hash


@compiled_class
class RowSpace(NamedTuple):
    """A move is a place in the user's `moves`."""

    known: Numbering
    bench: Bench
    order: Array  # of the moves
    costs: Array  # by move, from the state last expanded
    children: Array  # the same, of their packed rows
    hashes: Array
    holds_a_path: bool  # and forgets every other state

    def with_capacity(self, capacity: int) -> "RowSpace":
        return self._replace(known=self.known.with_capacity(capacity))

    def is_goal(self, node: int) -> bool:
        answer = self.bench.call(self.bench.test, self.known.rows, node, 0)
        if math.isnan(answer):
            self.bench.fail(self.known.rows, node)
        return answer > 0

    def heuristic(self, node: int) -> float:
        if not self.bench.estimate.address:
            return 0.0
        estimate = self.bench.call(self.bench.estimate, self.known.rows, node, 0)
        if not estimate >= 0:
            self.bench.fail(self.known.rows, node)
            return 0.0
        return min(estimate, ENDLESS)

    def moves_from(self, node: int, arrival: int) -> range:
        """Where all states are kept, every successor is made at once, so that their slots are fetched together."""
        if self.holds_a_path:
            return range(len(self.order))
        for move in range(len(self.order)):
            row_hash = self.bench.make(self.known.rows, node, unsigned(move), self.children, unsigned(move), self.costs)
            self.hashes[move] = row_hash
            if row_hash != NOWHERE:
                prefetch(self.known.slots, self.known.slot_of(np.uint64(row_hash)))
        return range(len(self.order))

    def moves_back(self, node: int, arrival: int) -> range:
        return range(0)

    def move_at(self, place: int) -> int:
        return self.order[unsigned(place)]

    def result(self, node: int, move: int) -> int:
        known = self.known
        if self.holds_a_path:
            known.forget_after(node)
            child = self.number(self.bench.make(known.rows, node, move, known.rows, known.spare(), self.costs))
            self.bench.counts.held = child  # so the heuristic need not unpack it
            return child
        if self.hashes[move] != NOWHERE:
            for word in range(known.rows.shape[1]):
                known.rows[known.spare(), word] = self.children[move, word]
        return self.number(self.hashes[move])

    def number(self, row_hash: int) -> int:
        """Of the state in the spare row."""
        if row_hash == NOWHERE:
            return NOWHERE
        self.known.facts[self.known.spare()].hash = row_hash
        return signed(self.known.number())

    def step_cost(self, node: int, move: int, entered: int) -> float:
        return self.costs[move]

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def name_precedes(self, node: int, other: int) -> bool:
        """A search that goes by names runs as Python."""
        return False


@kernel
def number_the_start(space: RowSpace) -> None:
    """It lies on the bench."""
    space.number(space.bench.pack(space.known.rows, START))


@kernel
def estimate_each(space: RowSpace, nodes: Array, estimates: Array) -> None:
    for place in range(len(nodes)):
        estimates[place] = space.heuristic(unsigned(nodes[place]))
