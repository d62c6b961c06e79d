"""IDA* and iterative deepening: depth-first searches of one board, changed in place, under a rising bound."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solvers.puzzle.heuristics import Estimator, Layout, as_array, estimates_of, layout_of, traced_board
from solvers.puzzle.model import Puzzle
from solvers.search.algorithm import Algorithm
from solvers.search.compass import without_lowest_bit
from solvers.search.compiled import (
    Array,
    Record,
    enlarged,
    helper,
    kernel,
    lowest_bit,
    record,
    record_type,
    signed,
    specialised,
)
from solvers.search.directions import DOWN, NAMES, NO_MOVE
from solvers.search.iterations import Glance, Iterations
from solvers.search.tally import EXHAUSTED, FOUND, OUT_OF_NODES, PAUSED, Tally

_LEVEL = record_type(estimate=np.float64, blank=np.uint16, untried=np.uint8, move=np.uint8)


class Descent(NamedTuple):
    state: Record  # depth; bound; next_bound: the lowest f that passed it; cap: the most that h may count for
    board: Array
    goal: Array
    path: Array  # [depth] -> the state there, its untried moves and the move last tried


@helper
def _is_goal(descent: Descent) -> bool:
    cell = 0
    while cell < len(descent.goal) and descent.board[cell] == descent.goal[cell]:
        cell += 1
    return cell == len(descent.goal)


@kernel
def bounded_search(layout: Layout, heuristic: Estimator, descent: Descent, goal_estimate: float, tally: Tally) -> int:
    """One iteration. What changes at every node is held in local variables, and stored on leaving."""
    board, path, state, counts = descent.board, descent.path, descent.state, tally.counts
    depth, bound, next_bound, cap = state.depth, state.bound, state.next_bound, state.cap
    generated, pause, outcome = counts.generated, counts.pause_generated, PAUSED
    here = path[depth]
    blank, untried, estimate = here.blank, signed(here.untried), here.estimate
    heuristic.focus(board)
    while generated < pause:
        if not untried:  # back up
            if depth == 0:
                outcome = EXHAUSTED
                break
            depth -= 1
            here = path[np.uint64(depth)]
            tile = board[here.blank]
            board[blank] = tile
            board[here.blank] = 0
            heuristic.slide(tile, here.blank, blank)
            blank, untried, estimate = here.blank, signed(here.untried), here.estimate
            continue

        move = lowest_bit(untried)
        untried = without_lowest_bit(untried)
        source = layout.beside[blank, np.uint64(move)]
        tile = board[source]
        child = path[np.uint64(depth + 1)]
        child_estimate = heuristic.after(board, estimate, tile, source, blank)
        here.move, child.estimate = move, child_estimate
        generated += 1
        f = depth + 1 + min(child_estimate, cap)
        if f > bound:
            next_bound = min(next_bound, f)
            continue

        here.untried = untried  # go down
        board[blank] = tile
        board[source] = 0
        heuristic.slide(tile, source, blank)
        depth, here, child.blank = depth + 1, child, source
        blank, untried, estimate = source, signed(layout.onward[blank, np.uint64(move)]), child_estimate
        counts.expanded += 1
        tally.note_frontier(depth + 1)
        if estimate == goal_estimate and _is_goal(descent):
            outcome = FOUND
            break
    here.untried = untried
    state.depth, state.next_bound, counts.generated = depth, next_bound, generated
    return outcome


class Deepening:
    """One search in progress. Plain iterative deepening caps h at 1: it knows only "goal" and "not goal"."""

    waiting = 0

    def __init__(
        self, puzzle: Puzzle, algorithm: Algorithm, heuristic: Estimator, budget: int | None, check: Callable[[], None]
    ) -> None:
        self.puzzle, self.heuristic, self.check = puzzle, heuristic, check
        self.rules = puzzle.search_rules.limited_to(algorithm.search.follows)
        self.order = tuple(move for move in self.rules.moves() if move <= DOWN)
        self.layout = layout_of(puzzle.rows, puzzle.columns, self.order)
        start, goal = as_array(puzzle.start), as_array(puzzle.goal)
        start_estimate, self.goal_estimate = estimates_of(heuristic, np.stack([start, goal])).tolist()
        state = record(depth=np.int64, bound=np.float64, next_bound=np.float64, cap=np.float64)
        state.cap = math.inf if algorithm.search.informed else 1
        state.next_bound = min(start_estimate, state.cap)
        self.descent = Descent(state, start, goal, np.zeros(256, _LEVEL))
        self.descent.path[0] = (start_estimate, puzzle.start.index(0), 0, NO_MOVE)
        self.tally, self.iterations = Tally.new(budget), Iterations()
        self.path: bytes | None = None
        self._begin_iteration()
        self._search = specialised(bounded_search, self.layout, heuristic, self.descent, self.goal_estimate, self.tally)

    def _begin_iteration(self) -> None:
        state, root = self.descent.state, self.descent.path[0]
        state.bound, state.next_bound = state.next_bound, math.inf
        root.untried = self.layout.exits[root.blank]
        self.iterations.begin(float(state.bound), self.tally)

    def advance(self, nodes: int) -> int:
        """Generate at most this many more nodes, within one iteration."""
        if self.puzzle.start == self.puzzle.goal:
            return FOUND
        state, counts = self.descent.state, self.tally.counts
        nodes = min(nodes, counts.budget - counts.generated)
        deepest = int(min(state.bound, state.depth + nodes)) + 2
        if deepest > len(self.descent.path):
            self.descent = self.descent._replace(path=enlarged(self.descent.path, 2 * deepest))
        counts.pause_generated = counts.generated + nodes
        outcome = self._search(self.layout, self.heuristic, self.descent, self.goal_estimate, self.tally)
        self.check()
        if outcome == EXHAUSTED:
            self._begin_iteration()
            return PAUSED
        return OUT_OF_NODES if outcome == PAUSED and counts.generated == counts.budget else outcome

    def finish(self, outcome: int) -> bool:
        if outcome == FOUND:
            self.path = bytes(self.order[move] for move in self.descent.path["move"][: self.descent.state.depth])
        return outcome == FOUND

    @property
    def depth(self) -> int:
        return int(self.descent.state.depth)

    def glance(self, is_cut: bool) -> Glance:
        path, board, depth = self.descent.path, self.descent.board.copy(), self.depth + is_cut
        if is_cut:
            blank = path[self.depth].blank
            source = self.layout.beside[blank, path[self.depth].move]
            board[blank], board[source] = board[source], 0
        move = NAMES[self.order[path[depth - 1].move]] if depth else ""
        return Glance(traced_board(board), move, depth, float(path[depth].estimate))
