"""Solves any solvable board as a person would: a row or a column at a time, then the last block by search."""

import functools
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solvers.kinds.puzzle.heuristics import Layout, as_array, layout_of
from solvers.kinds.puzzle.model import Puzzle
from solvers.runtime.compiled import Array, Record, compiled_class, enlarged, kernel, large_helper, record, signed
from solvers.search.directions import DOWN, LEFT, REVERSE, RIGHT, UP, backwards

_LAST_BLOCK = 3


@compiled_class
class Work(NamedTuple):
    at: Record  # moves made; walks: the stamp of the latest walk
    layout: Layout
    columns: int
    board: Array
    cell_of: Array  # [tile]
    locked: Array  # [cell]
    path: Array
    stamp: Array  # [cell] -> the walk that last saw it
    toward: Array  # [cell] -> the move that leads to the walk's target
    queue: Array


@large_helper
def _walk_blank(work: Work, target: int) -> None:
    """Take the blank to a cell by a shortest way round the locked ones."""
    work.at.walks += 1
    work.queue[0], work.stamp[target] = target, work.at.walks
    front, back = 0, 1
    while work.stamp[work.cell_of[0]] != work.at.walks and front < back:
        cell = work.queue[front]
        front += 1
        for move in range(4):
            other = work.layout.beside[cell, move]
            if work.layout.exits[cell] >> move & 1 and not work.locked[other] and work.stamp[other] != work.at.walks:
                work.stamp[other], work.toward[other] = work.at.walks, move ^ REVERSE
                work.queue[back] = other
                back += 1
    while work.cell_of[0] != target and work.stamp[work.cell_of[0]] == work.at.walks:
        blank = work.cell_of[0]
        source = work.layout.beside[blank, work.toward[blank]]
        tile = work.board[source]
        work.board[blank], work.board[source] = tile, 0
        work.cell_of[tile], work.cell_of[0] = blank, source
        work.path[work.at.moves] = work.toward[blank]
        work.at.moves += 1


@kernel
def _bring(work: Work, tile: int, target: int) -> None:
    """Move a tile to a cell, one step at a time: lead the blank in front of it, and slide."""
    if tile == 0:
        _walk_blank(work, target)
    while tile and work.cell_of[tile] != target:
        cell = work.cell_of[tile]
        down, across = target // work.columns - cell // work.columns, target % work.columns - cell % work.columns
        vertical = work.layout.beside[cell, DOWN if down > 0 else UP]
        sideways = work.layout.beside[cell, RIGHT if across > 0 else LEFT]
        # Zigzags are cheap: after a turn the blank is two moves from the front, not four.
        go_vertical = down != 0 and not work.locked[vertical] and (abs(down) >= abs(across) or work.locked[sideways])
        work.locked[cell] = True
        _walk_blank(work, signed(vertical if go_vertical else sideways))
        work.locked[cell] = False
        _walk_blank(work, cell)


@functools.cache
def _pair_route(first: int, second: int, blank: int) -> tuple[int, ...]:
    """In a window of three rows of two, the blank's shortest route that leaves two tiles at cells 0 and 1."""
    routes: dict[tuple[int, int, int], tuple[int, ...]] = {(first, second, blank): ()}
    queue = deque(routes)
    while (state := queue.popleft())[:2] != (0, 1):
        first, second, blank = state
        for cell in (blank - 2, blank ^ 1, blank + 2):
            after = (blank if first == cell else first, blank if second == cell else second, cell)
            if 0 <= cell < 6 and after not in routes:
                routes[after] = (*routes[state], cell)
                queue.append(after)
    return routes[state]


class _Builder:
    def __init__(self, puzzle: Puzzle) -> None:
        cells, board = puzzle.cells, as_array(puzzle.start)
        self.work = Work(
            record(moves=np.int64, walks=np.int64),
            layout_of(puzzle.rows, puzzle.columns),
            puzzle.columns,
            board,
            np.argsort(board),
            np.zeros(cells, np.bool_),
            np.empty(0, np.uint8),
            np.zeros(cells, np.int64),
            np.empty(cells, np.uint8),
            np.empty(cells, np.int64),
        )
        self.longest_errand = 16 * (puzzle.rows + puzzle.columns)

    def bring(self, tile: int, target: int) -> None:
        if self.work.cell_of[tile] == target:
            return
        needed = int(self.work.at.moves) + self.longest_errand
        if needed > len(self.work.path):
            self.work = self.work._replace(path=enlarged(self.work.path, 2 * needed))
        _bring(self.work, int(tile), int(target))

    @property
    def path(self) -> bytes:
        return self.work.path[: self.work.at.moves].tobytes()

    def place_first_row(self, block: Array, goal: Array) -> None:
        """`block` holds the unsolved cells. Transposed, its first row is the board's first column."""
        locked, cell_of = self.work.locked, self.work.cell_of
        for cell in block[0, :-2]:
            self.bring(goal[cell], cell)
            locked[cell] = True
        # The last two cannot be placed one by one: gather them and the blank in a window, and turn them in.
        window = block[:3, -2:].ravel().tolist()
        pair = goal[window[:2]]
        if cell_of[pair].tolist() != window[:2]:
            self.bring(pair[0], window[1])
            locked[window[1]] = True
            if cell_of[pair[1]] not in window:
                self.bring(0, window[3])  # out of the corner's dead end, where the second tile could trap it
                self.bring(pair[1], window[4])
            locked[cell_of[pair[1]]] = True
            if cell_of[0] not in window:
                self.bring(0, window[4] if locked[window[5]] else window[5])
            locked[window] = False
            for cell in _pair_route(*(window.index(cell) for cell in cell_of[[*pair, 0]])):
                self.bring(0, window[cell])
        locked[window[:2]] = True


def load_the_code(puzzle: Puzzle, solve_block: Callable[[Puzzle], bytes]) -> None:
    """What `construct` will need for this puzzle, so that the loading is not timed."""
    smallest = Puzzle(2, 2, (1, 2, 0, 3), (1, 2, 3, 0))
    solve_block(smallest)
    if max(puzzle.rows, puzzle.columns) > _LAST_BLOCK:
        _Builder(smallest).bring(0, 0)  # which is one move away


def construct(puzzle: Puzzle, solve_block: Callable[[Puzzle], bytes], expired: Callable[[], bool]) -> bytes | None:
    """A solution, or None if time ran out."""
    block = np.arange(puzzle.cells).reshape(puzzle.rows, puzzle.columns)
    # Aim at the goal with its blank walked into the last block, and walk it back at the end.
    aim = _Builder(Puzzle(puzzle.rows, puzzle.columns, puzzle.goal, puzzle.goal))
    row, column = divmod(puzzle.goal.index(0), puzzle.columns)
    aim.bring(0, block[max(row, puzzle.rows - _LAST_BLOCK), max(column, puzzle.columns - _LAST_BLOCK)])
    goal, builder = aim.work.board, _Builder(puzzle)
    while max(block.shape) > _LAST_BLOCK:
        if expired():
            return None
        tall = block.shape[0] >= block.shape[1]
        builder.place_first_row(block if tall else block.T, goal)
        block = block[1:] if tall else block[:, 1:]
    start, end = (tuple(np.argsort(np.argsort(board[block.ravel()])).tolist()) for board in (builder.work.board, goal))
    return builder.path + solve_block(Puzzle(block.shape[0], block.shape[1], start, end)) + backwards(aim.path)
