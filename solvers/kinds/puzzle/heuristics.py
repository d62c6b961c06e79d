"""Estimates of the moves left. Each class offers the searches the same four methods:

of(board)                              the estimate, from scratch
focus(board)                           get ready to estimate this board's successors
after(board, h, tile, source, target)  the estimate if the tile slid; `h` is the board's own
slide(tile, source, target)            the tile did slide: move the focus along
"""

import functools
from typing import NamedTuple, Protocol

import numpy as np

from solvers.kinds.puzzle.model import Board, neighbours
from solvers.runtime.compiled import Array, compiled_class, kernel, large_helper, signed


@compiled_class
class Measure(NamedTuple):
    most_per_tile: int  # of the steps from a tile to its home, how many count
    counts_conflicts: bool


_ALL_STEPS = 1 << 15
MEASURES = {
    None: Measure(0, False),
    "misplaced": Measure(1, False),
    "manhattan": Measure(_ALL_STEPS, False),
    "linear-conflict": Measure(_ALL_STEPS, True),
}
ROW, COLUMN = 0, 1
_LARGEST_TRACED_BOARD = 36


class Estimator(Protocol):
    def of(self, board: Array) -> float: ...
    def focus(self, board: Array) -> None: ...
    def after(self, board: Array, h: float, tile: int, source: int, target: int) -> float: ...
    def slide(self, tile: int, source: int, target: int) -> None: ...


@compiled_class
class Layout(NamedTuple):
    """The geometry of a board. Here a move is its place in the order in which they are tried."""

    exits: Array  # [cell] -> a bit for each move that the blank has there
    beside: Array  # [cell, move] -> where that takes it
    onward: Array  # [cell, move] -> the exits from there, but for the way back


@functools.lru_cache(maxsize=16)
def layout_of(rows: int, columns: int, order: tuple[int, ...] = (0, 1, 2, 3)) -> Layout:
    around = neighbours(rows, columns)

    def exits(cell: int, but_for: int | None = None) -> int:
        return sum(1 << order.index(move) for move, target in around[cell].items() if target != but_for)

    beside = [[moves.get(move, 0) for move in order] for moves in around]
    onward = [[exits(target, cell) for target in targets] for cell, targets in enumerate(beside)]
    every_exit = list(map(exits, range(len(around))))
    return Layout(np.array(every_exit, np.uint8), np.array(beside, np.uint16), np.array(onward, np.uint8))


def as_array(board: Board) -> Array:
    return np.array(board, np.uint16)


def traced_board(board: Array) -> list[int] | None:
    """A trace names a larger board by the moves that lead to it."""
    return board.tolist() if len(board) <= _LARGEST_TRACED_BOARD else None


@compiled_class
class Distances(NamedTuple):
    """The heuristics that compare each tile's place with its home."""

    measure: Measure
    rows: int
    columns: int
    place: Array  # [cell] -> row, column
    home: Array  # [tile] -> row, column
    scratch: Array

    @classmethod
    def new(cls, name: str | None, rows: int, columns: int, goal: Board) -> "Distances":
        place = np.column_stack(np.divmod(np.arange(rows * columns), columns)).astype(np.int16)
        home = place[np.argsort(goal)]
        return cls(MEASURES[name], rows, columns, place, home, np.empty(max(rows, columns), np.int16))

    def tile_cost(self, tile: int, cell: int) -> int:
        down = abs(self.place[cell, ROW] - self.home[tile, ROW])
        across = abs(self.place[cell, COLUMN] - self.home[tile, COLUMN])
        return min(signed(down + across), self.measure.most_per_tile)

    def of(self, board: Array) -> float:
        total = 0
        for cell in range(len(board)):
            if board[cell]:
                total += self.tile_cost(board[cell], cell)
        if self.measure.counts_conflicts:
            for line in range(self.rows + self.columns):
                axis = ROW if line < self.rows else COLUMN
                total += 2 * _must_leave(self, board, axis, line - axis * self.rows, -1, 0)
        return float(total)

    def focus(self, board: Array) -> None:
        pass

    def after(self, board: Array, h: float, tile: int, source: int, target: int) -> float:
        change = self.tile_cost(tile, target) - self.tile_cost(tile, source)
        if self.measure.counts_conflicts:
            # Only the tile's home line can gain or lose a conflict, and only as the tile enters or leaves it.
            axis = ROW if self.place[source, ROW] != self.place[target, ROW] else COLUMN
            line = signed(self.home[tile, axis])
            enters = self.place[target, axis] == line
            if enters or self.place[source, axis] == line:
                cell, now_holds = (signed(target), signed(tile)) if enters else (signed(source), 0)
                change += 2 * _must_leave(self, board, axis, line, cell, now_holds)
                change -= 2 * _must_leave(self, board, axis, line, -1, 0)
        return h + change

    def slide(self, tile: int, source: int, target: int) -> None:
        pass


@large_helper
def _must_leave(distances: Distances, board: Array, axis: int, line: int, changed: int, holds: int) -> int:
    """The fewest tiles that must step out of their home line, if cell `changed` held tile `holds`.

    Those that may stay are the longest run already in order, found by patience sorting. Counting pairs
    in conflict instead would overestimate: 3 2 1 has three such pairs, but only two tiles need leave.
    """
    columns, piles = distances.columns, distances.scratch
    first, stride, length = (line * columns, 1, columns) if axis == ROW else (line, columns, distances.rows)
    at_home = in_order = 0
    for step in range(length):
        cell = first + step * stride
        tile = holds if cell == changed else signed(board[cell])
        if tile and distances.home[tile, axis] == line:
            order, pile = distances.home[tile, 1 - axis], in_order
            while pile > 0 and piles[pile - 1] > order:
                pile -= 1
            piles[pile] = order
            in_order = max(in_order, pile + 1)
            at_home += 1
    return at_home - in_order


@kernel
def estimate_boards(heuristic: Estimator, boards: Array, estimates: Array) -> None:
    for number in range(len(boards)):
        estimates[number] = heuristic.of(boards[number])


def estimates_of(heuristic: Estimator, boards: Array) -> Array:
    estimates = np.empty(len(boards))
    estimate_boards(heuristic, boards, estimates)
    return estimates
