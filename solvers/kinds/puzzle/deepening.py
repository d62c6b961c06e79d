"""IDA* and iterative deepening: on one board that is changed in place, which is quicker than any space."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solvers.kinds.puzzle.heuristics import Estimator, Layout, as_array, estimates_of, layout_of, traced_board
from solvers.kinds.puzzle.model import Puzzle
from solvers.kinds.puzzle.pruning import NoPruning, Pruning, machine_for
from solvers.runtime.compiled import (
    Array,
    Record,
    compiled_class,
    enlarged,
    helper,
    kernel,
    record_type,
    signed,
    specialised,
)
from solvers.runtime.instructions import lowest_bit
from solvers.search.algorithm import Algorithm
from solvers.search.directions import DOWN, NAMES, NO_MOVE
from solvers.search.engine.compass import without_lowest_bit
from solvers.search.engine.deepening import Deepening
from solvers.search.engine.driver import Route
from solvers.search.engine.iterations import Glance
from solvers.search.engine.tally import EXHAUSTED, FOUND, OUT_OF_NODES, PAUSED, Tally

_LEVEL = record_type(estimate=np.float64, seen=np.uint32, blank=np.uint16, untried=np.uint8, move=np.uint8)


@compiled_class
class Descent(NamedTuple):
    state: Record  # see Deepening
    pruning: Pruning
    cap: float  # the most that h may count for
    board: Array
    goal: Array
    path: Array  # [depth] -> the state there, what the pruning has seen, its untried moves and the move last tried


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
    depth, bound, next_bound, cap = state.depth, state.bound, state.next_bound, descent.cap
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
        seen = descent.pruning.after(here.seen, move)  # early, so that it is fetched beside the heuristic's tables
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
        untried = descent.pruning.allowed(seen, signed(layout.onward[blank, np.uint64(move)]))
        depth, here, child.blank, child.seen = depth + 1, child, source, seen
        blank, estimate = source, child_estimate
        counts.expanded += 1
        tally.note_frontier(depth + 1)
        if estimate == goal_estimate and _is_goal(descent):
            outcome = FOUND
            break
    here.untried = untried
    state.depth, state.next_bound, counts.generated = depth, next_bound, generated
    return outcome


class BoardDeepening(Deepening):
    """Plain iterative deepening caps h at 1: it knows only "goal" and "not goal"."""

    def __init__(
        self, puzzle: Puzzle, algorithm: Algorithm, heuristic: Estimator, budget: int | None, check: Callable[[], None]
    ) -> None:
        start, goal = as_array(puzzle.start), as_array(puzzle.goal)
        start_estimate, self.goal_estimate = estimates_of(heuristic, np.stack([start, goal])).tolist()
        rules, cap = puzzle.as_searched_by(algorithm).search_rules, math.inf if algorithm.search.informed else 1.0
        super().__init__(algorithm, rules, budget, min(start_estimate, cap), puzzle.start == puzzle.goal)
        self.heuristic, self.check = heuristic, check
        self.order = tuple(move for move in self.rules.moves() if move <= DOWN)
        self.layout = layout_of(puzzle.rows, puzzle.columns, self.order)
        pruning = machine_for(puzzle.rows, puzzle.columns, self.order) if algorithm.search.prunes else NoPruning()
        self.descent = Descent(self.state, pruning, cap, start, goal, np.zeros(256, _LEVEL))
        self.descent.path[0] = (start_estimate, 0, puzzle.start.index(0), 0, NO_MOVE)
        self.begin_iteration()
        self._search = specialised(bounded_search, self.layout, heuristic, self.descent, self.goal_estimate, self.tally)

    def restart(self) -> None:
        root = self.descent.path[0]
        root.untried = self.layout.exits[root.blank]

    def descend(self, nodes: int) -> int:
        state, counts = self.state, self.tally.counts
        nodes = min(nodes, counts.budget - counts.generated)
        deepest = int(min(state.bound, state.depth + nodes)) + 2
        if deepest > len(self.descent.path):
            self.descent = self.descent._replace(path=enlarged(self.descent.path, 2 * deepest))
        counts.pause_generated = counts.generated + nodes
        outcome = self._search(self.layout, self.heuristic, self.descent, self.goal_estimate, self.tally)
        self.check()
        return OUT_OF_NODES if outcome == PAUSED and counts.generated == counts.budget else outcome

    def followed(self) -> Route:
        return Route.of_moves(bytes(self.order[move] for move in self.descent.path["move"][: self.depth]))

    def glance(self, is_cut: bool) -> Glance:
        path, board, depth = self.descent.path, self.descent.board.copy(), self.depth + is_cut
        if is_cut:
            blank = path[self.depth].blank
            source = self.layout.beside[blank, path[self.depth].move]
            board[blank], board[source] = board[source], 0
        move = NAMES[self.order[path[depth - 1].move]] if depth else ""
        return Glance(traced_board(board), move, depth, float(path[depth].estimate))
