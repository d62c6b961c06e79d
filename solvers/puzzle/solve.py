"""Runs, records and audits algorithms on one puzzle."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from solvers.puzzle.census import census_of
from solvers.puzzle.constructive import construct
from solvers.puzzle.deepening import run_deepening, trace_deepening
from solvers.puzzle.heuristics import MEASURES, Distances, Estimator, as_array, estimates_of
from solvers.puzzle.model import Board, Puzzle
from solvers.puzzle.own import SLOW_BUDGET, adapter_for
from solvers.puzzle.patterns import pattern_heuristic
from solvers.puzzle.space import START, PuzzleSpace
from solvers.search.audit import Ground, audit
from solvers.search.compiled import Array
from solvers.search.directions import spell, unspell
from solvers.search.driver import Setup, run_graph_search
from solvers.search.result import Json, Limits, Run
from solvers.search.settings import Settings
from solvers.search.tally import Stopwatch
from solvers.search.trace import trace_graph_search

_FIRST_ROOM = 4096
_LARGEST_TRACED_BOARD = 36  # larger boards are named in a trace by their moves
_TILES_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class _Guide:
    """A heuristic, and what is known of it."""

    estimator: Estimator
    consistent: bool = False
    slow: bool = False
    check: Callable[[], None] = lambda: None

    def estimates(self, boards: Array) -> Array:
        estimates = estimates_of(self.estimator, boards)
        self.check()
        return estimates


class PuzzleSolver:
    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        self.puzzle, self.settings = puzzle, settings

    def run(self, algorithm: str) -> Run:
        puzzle, run = self.puzzle, Run(algorithm)
        if not puzzle.solvable:
            run.status = "unsolvable"
            return run
        search, guide = run.entry.search, self._guide_of(run)
        budget = SLOW_BUDGET if guide.slow else puzzle.default_budget(run.entry)
        limits = Limits(self.settings.limits.max_nodes or budget, self.settings.limits.seconds)
        if search.loop == "constructive":
            bound, path = self._start_estimate(), self._construct(run)
        elif search.loop == "deepening":
            bound, path = run_deepening(run, puzzle, guide.estimator, limits, guide.check)
        else:
            setup = self._setup(guide)
            state, path = run_graph_search(run, setup, limits)
            bound = setup.start_estimate if search.promise == "none" else state.cheapest_possible()
        if path is not None:
            run.cost = run.steps = puzzle.cost_of(path)
            run.moves = spell(path)
            bound = bound if search.promise == "none" else len(path)
        if self._is_admissible(run.entry.heuristic):
            whole = math.ceil(bound - 1e-6)
            run.lower_bound = whole + (whole + puzzle.blank_distance) % 2  # all solutions have one parity
        if guide.slow:
            slowly = (
                f"Numba could not compile this heuristic, so Python ran it, for {limits.max_nodes:,} nodes at most."
            )
            run.message = f"{run.message} {slowly}".strip()
        return run

    def record(self, run: Run) -> Json:
        """The trace of the run's first expansions, and its heuristic along its path."""
        puzzle, loop = self.puzzle, run.entry.search.loop
        if not puzzle.solvable or loop == "constructive":
            return {}
        guide = self._guide_of(run)

        def describe(board: Array) -> object:
            return board.tolist() if puzzle.cells <= _LARGEST_TRACED_BOARD else None

        if loop == "deepening":
            recording = {"trace": trace_deepening(run, puzzle, guide.estimator, describe)}
        else:
            trace = trace_graph_search(
                run, self._setup(guide), lambda state, node: describe(state.space.known.boards[node])
            )
            recording = {"trace": trace}
        if run.entry.heuristic and run.status == "solved":
            return {**recording, "estimates": self.estimates_along(run.entry.heuristic, run.moves)}
        return recording

    def estimates_along(self, heuristic: str, moves: str) -> list[float]:
        guide, estimates, boards = self._guide(heuristic), [], [list(self.puzzle.start)]
        for _, board in self.puzzle.play(unspell(moves)):
            if len(boards) * len(board) > _TILES_AT_ONCE:
                estimates += guide.estimates(np.array(boards, np.uint16)).tolist()
                boards.clear()
            boards.append(board.copy())
        return estimates + guide.estimates(np.array(boards, np.uint16)).tolist()

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Json]:
        return _audit(self.puzzle.rows, self.puzzle.columns, self.puzzle.goal, heuristics, self.settings)

    def _is_admissible(self, heuristic: str | None) -> bool:
        if heuristic in self.settings.own("puzzle"):
            return heuristic is not None and self.audit((heuristic,))[heuristic]["admissible"] is True
        return True

    def _guide_of(self, run: Run) -> _Guide:
        # Plain iterative deepening counts misplaced tiles only to know the goal when it gets there.
        return self._guide(run.entry.heuristic or ("misplaced" if run.entry.search.loop == "deepening" else None))

    def _guide(self, heuristic: str | None) -> _Guide:
        shape_and_goal = self.puzzle.rows, self.puzzle.columns, self.puzzle.goal
        if heuristic is None or heuristic in MEASURES:
            return _Guide(Distances.new(heuristic, *shape_and_goal), consistent=True)
        if heuristic == "pdb":
            return _Guide(pattern_heuristic(*shape_and_goal, self.settings.large_tables))
        adapter = adapter_for(self.settings.own("puzzle")[heuristic], *shape_and_goal)
        return _Guide(adapter.estimator, slow=adapter.slow, check=adapter.check)

    def _start_estimate(self) -> float:
        return self._guide("linear-conflict").estimates(as_array(self.puzzle.start)[None])[0]

    def _setup(self, guide: _Guide) -> Setup:
        puzzle = self.puzzle
        ends = guide.estimates(np.stack([as_array(puzzle.start), as_array(puzzle.goal)]))
        return Setup(
            new_space=lambda room: PuzzleSpace.new(puzzle, room, guide.estimator, ends),
            start=START,
            goals=[int(puzzle.start != puzzle.goal)],
            start_estimate=float(ends[0]),
            room=min(_FIRST_ROOM, _TILES_AT_ONCE // puzzle.cells),
            grows=True,
            node_bytes=70 + 2 * puzzle.cells,
            consistent=guide.consistent,
            whole_step=1,
            check=guide.check,
        )

    def _construct(self, run: Run) -> bytes | None:
        """Each move of the construction counts as one state made and taken; the last block adds its search."""
        block_run = Run("astar-linear-conflict")

        def solve_block(block: Puzzle) -> bytes:
            solver = PuzzleSolver(block, Settings())
            return run_graph_search(block_run, solver._setup(solver._guide_of(block_run)), Limits())[1] or b""

        construct(Puzzle(2, 2, (1, 2, 0, 3), (1, 2, 3, 0)), solve_block, bool)  # loads the code, off the clock
        watch, block_moves = Stopwatch(self.settings.limits.seconds), bytearray()

        def solve_last_block(block: Puzzle) -> bytes:
            block_moves.extend(solve_block(block))
            return bytes(block_moves)

        path = construct(self.puzzle, solve_last_block, lambda: watch.expired)
        run.seconds = watch.seconds
        if path is None:
            run.message = watch.out_of_time
            return None
        placed = len(path) - len(block_moves)
        run.status, run.peak_frontier = "solved", block_run.peak_frontier
        run.expanded, run.generated = placed + block_run.expanded, placed + block_run.generated
        return path


@functools.lru_cache(maxsize=256)
def _audit(rows: int, columns: int, goal: Board, heuristics: tuple[str, ...], settings: Settings) -> dict[str, Json]:
    solver = PuzzleSolver(Puzzle(rows, columns, goal, goal), settings)
    census = census_of(rows, columns, goal)
    ground = Ground(
        census.distance,
        lambda: [(census.edges[:, 0], census.edges[:, 1], 1.0)],
        census.exhaustive,
        lambda state: solver.puzzle.as_rows(census.boards[state].tolist()),
        lambda state: spell(census.way_home(state)),
    )
    return audit(ground, {name: solver._guide(name).estimates(census.boards) for name in heuristics})
