"""IDA* and iterative deepening: depth-first searches of one board, changed in place, under a rising bound."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solvers.puzzle.heuristics import Estimator, Layout, as_array, estimates_of, layout_of
from solvers.puzzle.model import Puzzle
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
)
from solvers.search.directions import NO_MOVE, REVERSE
from solvers.search.result import Json, Limits, Run
from solvers.search.tally import EXHAUSTED, FOUND, OUT_OF_NODES, OUT_OF_TIME, PAUSED, Stopwatch, Tally
from solvers.search.trace import TRACED_EXPANSIONS, Trace

_LEVEL = record_type(estimate=np.float64, blank=np.uint16, untried=np.uint8, move=np.uint8)


class Descent(NamedTuple):
    at: Record  # depth; bound; next_bound: the lowest f that passed it; cap: the most that h may count for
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
    board, path, at, n = descent.board, descent.path, descent.at, tally.n
    depth, bound, next_bound, cap = at.depth, at.bound, at.next_bound, at.cap
    generated, pause, outcome = n.generated, n.pause_generated, PAUSED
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
        untried &= untried - 1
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
        blank, untried, estimate = source, layout.exits[source] & ~(1 << (move ^ REVERSE)), child_estimate
        n.expanded += 1
        tally.note_frontier(depth + 1)
        if estimate == goal_estimate and _is_goal(descent):
            outcome = FOUND
            break
    here.untried = untried
    at.depth, at.next_bound, n.generated = depth, next_bound, generated
    return outcome


class Deepening:
    """One search in progress. Plain iterative deepening caps h at 1: it knows only "goal" and "not goal"."""

    def __init__(self, puzzle: Puzzle, heuristic: Estimator, informed: bool, budget: int | None) -> None:
        self.puzzle, self.heuristic = puzzle, heuristic
        self.layout = layout_of(puzzle.rows, puzzle.columns)
        start, goal = as_array(puzzle.start), as_array(puzzle.goal)
        start_estimate, self.goal_estimate = estimates_of(heuristic, np.stack([start, goal])).tolist()
        at = record(depth=np.int64, bound=np.float64, next_bound=np.float64, cap=np.float64)
        at.cap = math.inf if informed else 1
        at.next_bound = min(start_estimate, at.cap)
        self.descent = Descent(at, start, goal, np.zeros(256, _LEVEL))
        self.descent.path[0] = (start_estimate, puzzle.start.index(0), 0, NO_MOVE)
        self.tally = Tally.new(budget)
        self.starts: list[tuple[float, int, int]] = []  # each iteration's bound, and the counts before it
        self._begin_iteration()

    def _begin_iteration(self) -> None:
        at, n, root = self.descent.at, self.tally.n, self.descent.path[0]
        at.bound, at.next_bound = at.next_bound, math.inf
        self.starts.append((float(at.bound), int(n.expanded), int(n.generated)))
        root.untried = self.layout.exits[root.blank]
        n.expanded += 1
        n.peak = max(n.peak, 1)

    def advance(self, nodes: int) -> int:
        """Generate at most this many more nodes, within one iteration."""
        at, n = self.descent.at, self.tally.n
        nodes = min(nodes, n.budget - n.generated)
        deepest = int(min(at.bound, at.depth + nodes)) + 2
        if deepest > len(self.descent.path):
            self.descent = self.descent._replace(path=enlarged(self.descent.path, 2 * deepest))
        n.pause_generated = n.generated + nodes
        solved = self.puzzle.start == self.puzzle.goal
        outcome = (
            FOUND
            if solved
            else bounded_search(self.layout, self.heuristic, self.descent, self.goal_estimate, self.tally)
        )
        if outcome == EXHAUSTED:
            self._begin_iteration()
            return PAUSED
        return OUT_OF_NODES if outcome == PAUSED and n.generated == n.budget else outcome

    def moves(self, depth: int) -> bytes:
        return self.descent.path["move"][:depth].tobytes()


def run_deepening(
    run: Run, puzzle: Puzzle, heuristic: Estimator, limits: Limits, check: Callable[[], None]
) -> tuple[float, bytes | None]:
    """Fill in the run's counts, time and status. Return the last bound, and the path if there is one."""
    informed = run.entry.search.informed
    Deepening(puzzle, heuristic, informed, None).advance(0)  # compiles or loads the code, off the clock
    watch = Stopwatch(limits.seconds)
    state, outcome = Deepening(puzzle, heuristic, informed, limits.max_nodes), PAUSED
    while outcome == PAUSED:
        outcome = state.advance(watch.next_slice())
        check()
        if outcome == PAUSED and watch.expired:
            outcome = OUT_OF_TIME
    run.seconds = watch.seconds

    state.tally.fill_in(run)
    ends = [*state.starts[1:], (0, run.expanded, run.generated)]
    run.iterations = [[start[0], end[1] - start[1], end[2] - start[2]] for start, end in zip(state.starts, ends)]
    if outcome != FOUND:
        run.message = watch.why_stopped(outcome, state.tally)
        return state.starts[-1][0], None
    run.status = "solved"
    return state.starts[-1][0], state.moves(state.descent.at.depth)


def trace_deepening(run: Run, puzzle: Puzzle, heuristic: Estimator, describe: Callable[[Array], object]) -> Json:
    """Read the first expansions off the real loop, pausing it at every node. The frontier is the path."""
    search = run.entry.search
    trace, state = Trace(search), Deepening(puzzle, heuristic, search.informed, None)
    at, n = state.descent.at, state.tally.n
    path: list[int] = []  # the trace's nodes, from the root down
    successors: dict[int, list[int]] = {}

    def add(depth: int, board: Array, fate: str) -> int:
        levels = state.descent.path
        estimate = float(levels[depth].estimate) if search.informed else 0.0
        parent, move = (path[depth - 1], int(levels[depth - 1].move)) if depth else (None, NO_MOVE)
        node = trace.add_node(describe(board), parent, move, depth, estimate, fate)
        if parent is not None:
            successors[parent].append(node)
        return node

    def expand() -> None:
        depth = int(at.depth)
        path[depth:] = [node := add(depth, state.descent.board, "new" if depth else "start")]
        trace.add_step(node, successors.setdefault(node, []), path[::-1], bound=float(at.bound))

    expand()
    while n.generated < run.generated:
        expanded = int(n.expanded)
        state.advance(1)
        if n.expanded == expanded:
            level, board = state.descent.path[at.depth], state.descent.board.copy()
            source = state.layout.beside[level.blank, level.move]
            board[level.blank], board[source] = board[source], 0
            add(int(at.depth) + 1, board, "cut")
        elif len(trace.steps) < TRACED_EXPANSIONS:
            expand()
        else:
            break
    return trace.to_json()
