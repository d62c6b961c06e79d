"""A puzzle as the shared loops see it. Boards are numbered as they are met, through a hash table."""

from typing import NamedTuple

import numpy as np

from solvers.kinds.puzzle.heuristics import Estimator, Layout, as_array, layout_of
from solvers.kinds.puzzle.model import Puzzle
from solvers.runtime.chance import scramble
from solvers.runtime.compiled import (
    Array,
    Record,
    compiled_class,
    enlarged,
    helper,
    kernel,
    prefetch,
    record,
    record_type,
    signed,
    unsigned,
)
from solvers.search.engine.compass import Compass

START = 0
_STATE = record_type(hash=np.uint64, estimate=np.float64, blank=np.uint16)


@helper
def _tile_hash(tile: int, cell: int) -> np.uint64:
    """A board's hash is the XOR of these, so that a move updates it without reading the board."""
    return scramble(signed(tile) << 16 | signed(cell))


@helper
def _hash_after(state: Record, tile: int, source: int) -> np.uint64:
    return state.hash ^ _tile_hash(tile, source) ^ _tile_hash(tile, state.blank)


@compiled_class
class Numbering(NamedTuple):
    counts: Record  # boards: how many are numbered so far; goal: the goal's number
    boards: Array  # [node] -> its tiles; the row after the last is where a successor is put together
    states: Array
    slots: Array  # open addressing: a node plus one, or 0 where empty

    @classmethod
    def new(cls, puzzle: Puzzle, capacity: int) -> "Numbering":
        counts = record(boards=np.int64, goal=np.int64)
        boards = np.empty((capacity, puzzle.cells), np.uint16)
        boards[START], boards[1] = as_array(puzzle.start), as_array(puzzle.goal)
        counts.goal = int(puzzle.start != puzzle.goal)
        counts.boards = counts.goal + 1
        return cls(counts, boards, np.zeros(capacity, _STATE), np.empty(0, np.uint32)).indexed(0)

    def indexed(self, hashed: int) -> "Numbering":
        """With a new hash table, at most half full. The first `hashed` boards know their hash already."""
        numbering = self._replace(slots=np.zeros(1 << (2 * len(self.boards) - 1).bit_length(), np.uint32))
        _fill_slots(numbering, hashed)
        return numbering

    def slot_of(self, board_hash: np.uint64) -> np.uint64:
        return board_hash & np.uint64(len(self.slots) - 1)  # their count is a power of two

    def number(self) -> int:
        """The number of the board in the spare row. If it is new, that row becomes its own."""
        spare = unsigned(self.counts.boards)
        board_hash = self.states[spare].hash
        slot = self.slot_of(board_hash)
        while self.slots[slot]:
            node = unsigned(self.slots[slot] - 1)
            if self.states[node].hash == board_hash:
                differences = 0
                for cell in range(self.boards.shape[1]):
                    differences |= self.boards[node, cell] ^ self.boards[spare, cell]
                if not differences:
                    return node
            slot = self.slot_of(slot + np.uint64(1))
        self.slots[slot] = spare + 1
        self.counts.boards += 1
        return spare


@kernel
def _fill_slots(numbering: Numbering, hashed: int) -> None:
    count, numbering.counts.boards = numbering.counts.boards, 0
    for node in range(count):
        if node >= hashed:
            state = numbering.states[node]
            for cell in range(numbering.boards.shape[1]):
                if numbering.boards[node, cell]:
                    state.hash ^= _tile_hash(numbering.boards[node, cell], cell)
                else:
                    state.blank = cell
        numbering.number()


@compiled_class
class PuzzleSpace(NamedTuple):
    layout: Layout
    known: Numbering
    estimator: Estimator
    compass: Compass

    @classmethod
    def new(
        cls, puzzle: Puzzle, capacity: int, heuristic: Estimator, ends: Array, order: tuple[int, ...]
    ) -> "PuzzleSpace":
        """`ends` holds the estimates of the start and the goal."""
        known = Numbering.new(puzzle, capacity)
        known.states["estimate"][: known.counts.boards] = ends[: known.counts.boards]
        return cls(layout_of(puzzle.rows, puzzle.columns), known, heuristic, Compass.in_order(order))

    def with_capacity(self, capacity: int) -> "PuzzleSpace":
        known = self.known._replace(
            boards=enlarged(self.known.boards, capacity), states=enlarged(self.known.states, capacity)
        )
        return self._replace(known=known.indexed(int(known.counts.boards)))

    def is_goal(self, node: int) -> bool:
        return node == self.known.counts.goal

    def moves_from(self, node: int, arrival: int) -> range:
        known, state = self.known, self.known.states[node]
        self.estimator.focus(known.boards[node])
        for move in range(4):  # the successors' slots lie far apart: wait for them all at once
            source = self.layout.beside[state.blank, move]
            prefetch(known.slots, known.slot_of(_hash_after(state, known.boards[node, source], source)))
        return self.compass.onward(self.layout.exits[state.blank], arrival)

    def moves_back(self, node: int, arrival: int) -> range:
        return self.moves_from(node, arrival)

    def move_at(self, place: int) -> int:
        return self.compass.move_at(place)

    def result(self, node: int, move: int) -> int:
        boards, spare = self.known.boards, unsigned(self.known.counts.boards)
        parent, child = self.known.states[node], self.known.states[spare]
        source, target = self.layout.beside[parent.blank, move], parent.blank
        tile = boards[node, source]
        for cell in range(unsigned(boards.shape[1])):
            boards[spare, cell] = boards[node, cell]
        boards[spare, target], boards[spare, source] = tile, 0
        child.hash = _hash_after(parent, tile, source)
        number = self.known.number()
        if number == spare:
            child.blank = source
            child.estimate = self.estimator.after(boards[node], parent.estimate, tile, source, target)
        return number

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def step_cost(self, node: int, move: int, entered: int) -> float:
        return 1.0

    def name_precedes(self, node: int, other: int) -> bool:
        """By their tiles, in reading order."""
        boards, cell = self.known.boards, 0
        while cell < boards.shape[1] - 1 and boards[node, cell] == boards[other, cell]:
            cell += 1
        return boards[node, cell] < boards[other, cell]

    def heuristic(self, node: int) -> float:
        return self.known.states[node].estimate


@compiled_class
class Towards(NamedTuple):
    """Estimates of a space's boards for another goal than its own."""

    boards: Array
    estimator: Estimator

    def heuristic(self, node: int) -> float:
        return self.estimator.of(self.boards[node])
