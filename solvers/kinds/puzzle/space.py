"""A puzzle as the shared loops see it. Boards are numbered as they are met, through a hash table."""

from typing import NamedTuple

import numpy as np

from solvers.kinds.puzzle.heuristics import Estimator, Layout, as_array, layout_of
from solvers.kinds.puzzle.model import Puzzle
from solvers.runtime.chance import scramble
from solvers.runtime.compiled import Array, Record, compiled_class, helper, kernel, record_type, signed, unsigned
from solvers.runtime.instructions import prefetch
from solvers.search.engine.compass import Compass
from solvers.search.engine.numbering import Numbering

START = 0
_STATE = record_type(hash=np.uint64, estimate=np.float64, blank=np.uint16)


@helper
def _tile_hash(tile: int, cell: int) -> np.uint64:
    """A board's hash is the XOR of these, so that a move updates it without reading the board."""
    return scramble(signed(tile) << 16 | signed(cell))


@helper
def _hash_after(state: Record, tile: int, source: int) -> np.uint64:
    return state.hash ^ _tile_hash(tile, source) ^ _tile_hash(tile, state.blank)


@kernel
def _number_board(known: Numbering, board: Array) -> int:
    spare = known.spare()
    for cell in range(len(board)):
        known.rows[spare, cell] = board[cell]
        if board[cell]:
            known.facts[spare].hash ^= _tile_hash(board[cell], cell)
        else:
            known.facts[spare].blank = cell
    return known.number()


@compiled_class
class PuzzleSpace(NamedTuple):
    layout: Layout
    known: Numbering
    estimator: Estimator
    compass: Compass
    goal: int

    @classmethod
    def new(
        cls, puzzle: Puzzle, capacity: int, heuristic: Estimator, ends: Array, order: tuple[int, ...]
    ) -> "PuzzleSpace":
        """`ends` holds the estimates of the start and the goal."""
        known = Numbering.empty(capacity, puzzle.cells, np.uint16, _STATE)
        for board, estimate in zip((puzzle.start, puzzle.goal), ends):
            node = _number_board(known, as_array(board))
            known.facts["estimate"][node] = estimate
        return cls(layout_of(puzzle.rows, puzzle.columns), known, heuristic, Compass.in_order(order), int(node))

    def with_capacity(self, capacity: int) -> "PuzzleSpace":
        return self._replace(known=self.known.with_capacity(capacity))

    def is_goal(self, node: int) -> bool:
        return node == self.goal

    def moves_from(self, node: int, arrival: int) -> range:
        known, state = self.known, self.known.facts[node]
        self.estimator.focus(known.rows[node])
        for move in range(4):  # the successors' slots lie far apart: wait for them all at once
            source = self.layout.beside[state.blank, move]
            prefetch(known.slots, known.slot_of(_hash_after(state, known.rows[node, source], source)))
        return self.compass.onward(self.layout.exits[state.blank], arrival)

    def moves_back(self, node: int, arrival: int) -> range:
        return self.moves_from(node, arrival)

    def move_at(self, place: int) -> int:
        return self.compass.move_at(place)

    def result(self, node: int, move: int) -> int:
        boards, spare = self.known.rows, self.known.spare()
        parent, child = self.known.facts[node], self.known.facts[spare]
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
        return self.known.precedes(node, other)

    def heuristic(self, node: int) -> float:
        return self.known.facts[node].estimate


@compiled_class
class Towards(NamedTuple):
    """Estimates of a space's boards for another goal than its own."""

    boards: Array
    estimator: Estimator

    def heuristic(self, node: int) -> float:
        return self.estimator.of(self.boards[node])
