"""Runs, records and audits algorithms on one puzzle."""

import functools
import math
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from solvers.kinds.puzzle.constructive import construct, load_the_code
from solvers.kinds.puzzle.deepening import BoardDeepening
from solvers.kinds.puzzle.heuristics import MEASURES, Distances, Estimator, as_array, estimates_of, traced_board
from solvers.kinds.puzzle.listed_boards import LARGEST_LISTED_BOARD, ListedBoards, list_boards, with_paths
from solvers.kinds.puzzle.model import Board, Puzzle, random_puzzle
from solvers.kinds.puzzle.patterns import pattern_heuristic
from solvers.kinds.puzzle.space import START, PuzzleSpace, Towards
from solvers.kinds.puzzle.user_heuristic import SLOW_BUDGET, Adapter, adapter_for, lazy_adapter
from solvers.runtime.compiled import Array
from solvers.search.algorithm import Algorithm
from solvers.search.audit import Ground, audit
from solvers.search.catalogue import heuristics_for
from solvers.search.directions import NAMES, backwards, spell, unspell
from solvers.search.engine.deepening import Deepening
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.recursive import RecursiveSearch
from solvers.search.engine.solver import BaseSolver, Found
from solvers.search.engine.tally import Stopwatch
from solvers.search.engine.trace import Words
from solvers.search.records import Audit, Recording, Test
from solvers.search.result import Limits, Run
from solvers.search.settings import Settings
from solvers.search.user_heuristic import UserHeuristic

_FIRST_CAPACITY = 4096
_NODES_WORTH_COMPILING = 10_000
_FAIR_BUDGET = 6_000_000  # nodes times the side, as a node costs more on a larger board
_TILES_AT_ONCE = 1 << 20
_NODES_IN_VAIN = 5000  # on an unsolvable board: enough for any table that is filled in by hand
_WORDS = Words(
    lambda space, node: traced_board(cast(PuzzleSpace, space).known.rows[node]), lambda _, __, move: NAMES[move]
)
_ESTIMATORS: dict[str | None, Callable[[int, int, Board, Settings], Estimator]] = {
    **{name: lambda rows, columns, goal, _, name=name: Distances.new(name, rows, columns, goal) for name in MEASURES},
    "pdb": lambda rows, columns, goal, settings: pattern_heuristic(rows, columns, goal, settings.large_tables),
}


@dataclass(frozen=True)
class _Guide:
    """A heuristic, and what is known of it."""

    estimator: Estimator
    consistent: bool = False
    is_whole: bool = False
    adapter: Adapter | None = None  # of a user's

    def check(self) -> None:
        if self.adapter:
            self.adapter.check()

    def estimates(self, boards: Array) -> Array:
        estimates = estimates_of(self.estimator, boards)
        self.check()
        return estimates


class PuzzleSolver(BaseSolver[Puzzle]):
    words = _WORDS

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        super().__init__(puzzle, settings)
        self._lazy: dict[str, Adapter] = {}
        self._worth_compiling: set[str | None] = set()  # the user's heuristics that have led a long search

    def prepare(self, heuristic: str) -> None:
        self.audit((heuristic,))

    def run(self, algorithm: str) -> Run:
        return super().run(algorithm) if self.problem.solvable else Run(algorithm, "unsolvable")

    def run_for_its_order(self, algorithm: str) -> Run:
        if self.problem.solvable or Algorithm.named(algorithm).search.loop == "constructive":
            return self.run(algorithm)
        self.search(run := Run(algorithm), Limits(_NODES_IN_VAIN))
        return run

    def search(self, run: Run, limits: Limits) -> Found:
        """On a large board, a function from Python is compiled only if its search turns out to be long."""
        heuristic, is_large = run.entry.heuristic, self.problem.cells > LARGEST_LISTED_BOARD
        if is_large and self._is_lazy(heuristic) and (limits.max_nodes or math.inf) > _NODES_WORTH_COMPILING:
            if limits.seconds is None:  # a first try would be time on top of that limit
                found = self._search(run, Limits(_NODES_WORTH_COMPILING))
                if run.status != "limit" or run.generated < _NODES_WORTH_COMPILING:
                    return found
                run.message = ""
            self._worth_compiling.add(heuristic)
        return self._search(run, limits)

    def _is_lazy(self, heuristic: str | None) -> bool:
        return self.settings.skips_the_audit_of("puzzle", heuristic) and heuristic not in self._worth_compiling

    def _search(self, run: Run, limits: Limits) -> Found:
        adapter = self._guide_of(run).adapter
        is_slow = adapter is not None and adapter.slow
        if adapter and is_slow:
            adapter.calls = adapter.seconds = 0
        budget = limits.max_nodes or (SLOW_BUDGET if is_slow else self.problem.default_budget(run.entry))
        search = self._construct if run.entry.search.loop == "constructive" else super().search
        found = search(run, Limits(budget, limits.seconds))
        if adapter and (is_slow or len(adapter.estimator.table)):
            adapter.tell(run)
        if is_slow:
            slowly = f"Numba could not compile this heuristic, so Python ran it, for {budget:,} nodes at most."
            run.message = f"{run.message} {slowly}".strip()
        return found

    def path_search(self, run: Run, setup: Setup, budget: int) -> Deepening | RecursiveSearch:
        if run.entry.search.loop != "deepening":
            return super().path_search(run, setup, budget)
        guide = self._guide_of(run)
        return BoardDeepening(self.problem, run.entry, guide.estimator, budget, guide.check)

    def enter_path(self, run: Run, route: Route) -> float:
        path = route.on_a_grid
        run.steps, run.moves = len(path), spell(path)
        return self.problem.cost_of(path)

    def proven(self, run: Run, bound: float) -> float:
        """All solutions have one parity."""
        whole = math.ceil(bound - 1e-6)
        return super().proven(run, whole + (whole + self.problem.blank_distance) % 2)

    def is_admissible(self, heuristic: str) -> bool | None:
        return self._is(heuristic, "admissible")

    def is_consistent(self, run: Run) -> bool:
        return bool(self._is(run.entry.heuristic or "", "consistent"))

    def record(self, run: Run) -> Recording:
        return super().record(run) if self.problem.solvable and run.entry.search.loop != "constructive" else {}

    def estimate(self, heuristic: str, state: Board) -> float:
        return float(self._guide(heuristic).estimates(np.array([state], np.uint16))[0])

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        guide, estimates, boards = self._guide(heuristic), [], [list(self.problem.start)]
        for _, board in self.problem.play(unspell(run.moves)):
            if len(boards) * len(board) > _TILES_AT_ONCE:
                estimates += guide.estimates(np.array(boards, np.uint16)).tolist()
                boards.clear()
            boards.append(board.copy())
        return estimates + guide.estimates(np.array(boards, np.uint16)).tolist()

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        return _audit(self.problem.rows, self.problem.columns, self.problem.goal, heuristics, self.settings)

    def audited_estimates(self, heuristic: str) -> Array:
        return _audited_estimates(self.problem.rows, self.problem.columns, self.problem.goal, heuristic, self.settings)

    def _is(self, heuristic: str, test: Test) -> bool | None:
        """None where that is not known."""
        if self.settings.skips_the_audit_of("puzzle", heuristic):
            return None
        declared = heuristics_for("puzzle").get(heuristic)
        return getattr(declared, test) if declared else self.audit((heuristic,))[heuristic][test]

    def _guide_of(self, run: Run) -> _Guide:
        # Plain iterative deepening counts misplaced tiles only to know the goal when it gets there.
        deepens = run.entry.search.loop == "deepening"
        return self._guide(run.entry.heuristic or ("misplaced" if deepens else None))

    def _guide(self, heuristic: str | None) -> _Guide:
        shape_and_goal = self.problem.rows, self.problem.columns, self.problem.goal
        if own := self.settings.own("puzzle").get(heuristic or ""):
            adapter = self._adapter(own)
            return _Guide(adapter.estimator, adapter=adapter)
        estimator = _ESTIMATORS[heuristic](*shape_and_goal, self.settings)
        declared = heuristics_for("puzzle")[heuristic] if heuristic else None
        return _Guide(estimator, not declared or bool(declared.consistent), not declared or declared.is_whole)

    def _adapter(self, own: UserHeuristic) -> Adapter:
        puzzle = self.problem
        if not self._is_lazy(own.name):
            return adapter_for(own, puzzle.rows, puzzle.columns, puzzle.goal)
        if own.name not in self._lazy:
            self._lazy[own.name] = lazy_adapter(own, puzzle.columns, puzzle.goal)
            weakref.finalize(self, self._lazy[own.name].close)  # which frees its table at once
        return self._lazy[own.name]

    def setup(self, run: Run) -> Setup:
        puzzle, guide = self.problem, self._guide_of(run)
        ends = guide.estimates(np.stack([as_array(puzzle.start), as_array(puzzle.goal)]))
        return Setup(
            new_space=lambda capacity, rules, turned: PuzzleSpace.new(
                puzzle, capacity, guide.estimator, ends, rules.moves(turned)
            ),
            rules=puzzle.as_searched_by(run.entry).search_rules,
            start=START,
            goals=np.array([puzzle.start != puzzle.goal], np.int64),
            start_estimate=float(ends[0]),
            capacity=min(_FIRST_CAPACITY, _TILES_AT_ONCE // puzzle.cells),
            grows=True,
            node_bytes=70 + 2 * puzzle.cells,
            consistent=guide.consistent,
            max_f_increase=2 if guide.is_whole else None,
            to_the_start=lambda space: Towards(cast(PuzzleSpace, space).known.rows, self._to_the_start(run)),
            check=guide.check,
        )

    def _to_the_start(self, run: Run) -> Estimator:
        """The run's heuristic, unless that would need new tables or a new audit."""
        puzzle, heuristic = self.problem, run.entry.heuristic
        return Distances.new(
            heuristic if heuristic in MEASURES else "manhattan", puzzle.rows, puzzle.columns, puzzle.start
        )

    def _construct(self, run: Run, limits: Limits) -> Found:
        """Each move of the construction counts as one state made and taken; the last block adds its search."""
        block_run = Run("astar-linear-conflict")
        bound = self._guide(block_run.entry.heuristic).estimates(as_array(self.problem.start)[None])[0]

        def solve_block(block: Puzzle) -> bytes:
            route = PuzzleSolver(block, Settings()).search(block_run, Limits()).route
            return route.on_a_grid if route else b""

        load_the_code(self.problem, solve_block)
        watch, block_moves = Stopwatch(limits.seconds), bytearray()

        def solve_last_block(block: Puzzle) -> bytes:
            block_moves.extend(solve_block(block))
            return bytes(block_moves)

        path = construct(self.problem, solve_last_block, lambda: watch.expired)
        run.seconds = watch.seconds
        if path is None:
            run.message = watch.out_of_time
            return Found(None, bound, bound)
        placed = len(path) - len(block_moves)
        run.status, run.peak_frontier = "solved", block_run.peak_frontier
        run.expanded, run.generated = placed + block_run.expanded, placed + block_run.generated
        run.taken = run.expanded
        return Found(Route.of_moves(path), bound, bound)


@functools.lru_cache(maxsize=4)
def _with_fair_sample(rows: int, columns: int, goal: Board) -> tuple[ListedBoards, Array | None]:
    """Where not all boards can be listed, it adds proven shortest paths from ever longer scrambles.

    It stops at the first that is too hard, and picks none.
    """
    if (listed := list_boards(rows, columns, goal)).exhaustive:
        return listed, None
    solutions, tiles = [], 0
    for seed, scramble in enumerate(range(10, 100, 2)):
        puzzle = random_puzzle(rows, columns, goal, seed, scramble)
        run = PuzzleSolver(puzzle, Settings(Limits(_FAIR_BUDGET // max(rows, columns)))).run("ida-linear-conflict")
        if run.status != "solved" or tiles > _TILES_AT_ONCE:
            break
        solutions.append(backwards(unspell(run.moves)))
        tiles += puzzle.cells * scramble
    return with_paths(listed, Puzzle(rows, columns, goal, goal), solutions)


@functools.lru_cache(maxsize=8)
def _audited_estimates(rows: int, columns: int, goal: Board, heuristic: str, settings: Settings) -> Array:
    guide = PuzzleSolver(Puzzle(rows, columns, goal, goal), settings)._guide(heuristic)
    return guide.estimates(_with_fair_sample(rows, columns, goal)[0].boards)


@functools.lru_cache(maxsize=256)
def _audit(rows: int, columns: int, goal: Board, heuristics: tuple[str, ...], settings: Settings) -> dict[str, Audit]:
    solver = PuzzleSolver(Puzzle(rows, columns, goal, goal), settings)
    listed, fair = _with_fair_sample(rows, columns, goal)
    ground = Ground(
        listed.distance,
        lambda: [(listed.edges[:, 0], listed.edges[:, 1], 1.0)],
        listed.exhaustive,
        lambda state: solver.problem.as_rows(listed.boards[state].tolist()),
        lambda state: spell(listed.way_home(state)),
        fair=fair,
    )
    return audit(ground, {name: solver.audited_estimates(name) for name in heuristics})
