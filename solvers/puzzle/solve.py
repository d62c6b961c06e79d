"""Runs, records and audits algorithms on one puzzle."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from solvers.puzzle.census import Census, census_of, with_paths
from solvers.puzzle.constructive import construct
from solvers.puzzle.deepening import Deepening
from solvers.puzzle.heuristics import MEASURES, Distances, Estimator, as_array, estimates_of, traced_board
from solvers.puzzle.model import Board, Puzzle, random_puzzle
from solvers.puzzle.own import SLOW_BUDGET, Adapter, adapter_for
from solvers.puzzle.patterns import pattern_heuristic
from solvers.puzzle.space import START, PuzzleSpace
from solvers.search.audit import Ground, audit
from solvers.search.catalogue import Runner, heuristics_for
from solvers.search.compiled import Array
from solvers.search.directions import NAMES, backwards, spell, unspell
from solvers.search.driver import Setup, run_graph_search
from solvers.search.iterations import trace_deepening
from solvers.search.problem import Survey
from solvers.search.records import Audit, Recording, Test, Trace
from solvers.search.result import Limits, Run
from solvers.search.settings import Settings
from solvers.search.tally import Stopwatch, run_in_slices
from solvers.search.trace import Words, trace_graph_search, traced_budget

_FIRST_ROOM = 4096
_FAIR_BUDGET = 6_000_000  # nodes times the side, as a node costs more on a larger board
_TILES_AT_ONCE = 1 << 20
_WORDS = Words(
    lambda space, node: traced_board(cast(PuzzleSpace, space).known.boards[node]), lambda _, move: NAMES[move]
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


class PuzzleSolver:
    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        self.puzzle, self.settings = puzzle, settings
        # Each gives a bound that the run has proved, and its path if it has one.
        self._runners: dict[Runner, Callable[[Run, Limits], tuple[float, bytes | None]]] = {
            "graph": self._search,
            "bidirectional": self._search,
            "deepening": self._deepen,
            "constructive": self._construct,
        }
        self._tracers: dict[Runner, Callable[[Run], Trace]] = {
            "graph": self._trace_search,
            "bidirectional": self._trace_search,
            "deepening": self._trace_deepening,
        }

    def prepare(self, heuristic: str) -> None:
        self.audit((heuristic,))

    def run(self, algorithm: str) -> Run:
        puzzle, run = self.puzzle, Run(algorithm)
        if not puzzle.solvable:
            run.status = "unsolvable"
            return run
        search, adapter = run.entry.search, self._guide_of(run).adapter
        is_slow = adapter is not None and adapter.slow
        if adapter and is_slow:
            adapter.calls = adapter.seconds = 0
        budget = SLOW_BUDGET if is_slow else puzzle.default_budget(run.entry)
        limits = Limits(self.settings.limits.max_nodes or budget, self.settings.limits.seconds)
        bound, path = self._runners[search.runners["puzzle"]](run, limits)
        if adapter and (is_slow or len(adapter.estimator.table)):
            run.heuristic_calls, run.heuristic_seconds = adapter.calls, round(adapter.seconds, 6)
        if path is not None:
            run.cost = run.steps = puzzle.cost_of(path)
            run.moves = spell(path)
            bound = len(path) if self._keeps_promise(run) else bound
        run.admissible = self._is(run.entry.heuristic, "admissible") if run.entry.heuristic else None
        if run.may_prove:
            whole = math.ceil(bound - 1e-6)
            run.lower_bound = whole + (whole + puzzle.blank_distance) % 2  # all solutions have one parity
        if is_slow:
            slowly = (
                f"Numba could not compile this heuristic, so Python ran it, for {limits.max_nodes:,} nodes at most."
            )
            run.message = f"{run.message} {slowly}".strip()
        return run

    def _search(self, run: Run, limits: Limits) -> tuple[float, bytes | None]:
        setup = self._setup(run)
        bound, route = run_graph_search(run, setup, limits)
        return bound if self._keeps_promise(run) else setup.start_estimate, route.on_a_grid if route else None

    def _keeps_promise(self, run: Run) -> bool:
        search, heuristic = run.entry.search, run.entry.heuristic
        if heuristic and self.puzzle.search_rules.forbid_reopening(search) and not self._is(heuristic, "consistent"):
            return False
        return search.finds_the_cheapest(even_steps=True)

    def _deepen(self, run: Run, limits: Limits) -> tuple[float, bytes | None]:
        guide = self._guide_of(run)
        search = Deepening(self.puzzle, run.entry, guide.estimator, limits.max_nodes, guide.check)
        run_in_slices(run, search, limits.seconds)
        search.iterations.fill_in(run)
        return search.iterations.bound, search.path

    def record(self, run: Run) -> Recording:
        """The trace of the run's first expansions, and its heuristic along its path."""
        tracer = self._tracers.get(run.entry.search.runners["puzzle"])
        if not self.puzzle.solvable or tracer is None:
            return {}
        recording = Recording(trace=tracer(run))
        if run.entry.heuristic and run.status == "solved":
            recording["estimates"] = self.estimates_along(run.entry.heuristic, run)
        return recording

    def _trace_search(self, run: Run) -> Trace:
        return trace_graph_search(run, self._setup(run), _WORDS, self.settings.traced(run))

    def _trace_deepening(self, run: Run) -> Trace:
        guide = self._guide_of(run)
        search = Deepening(self.puzzle, run.entry, guide.estimator, traced_budget(run), guide.check)
        return trace_deepening(run, search, self.settings.traced(run))

    def survey(self, best: Run | None, is_unsolvable: bool, wants_reach: bool, wants_chokepoints: bool) -> Survey:
        return Survey()

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        guide, estimates, boards = self._guide(heuristic), [], [list(self.puzzle.start)]
        for _, board in self.puzzle.play(unspell(run.moves)):
            if len(boards) * len(board) > _TILES_AT_ONCE:
                estimates += guide.estimates(np.array(boards, np.uint16)).tolist()
                boards.clear()
            boards.append(board.copy())
        return estimates + guide.estimates(np.array(boards, np.uint16)).tolist()

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        return _audit(self.puzzle.rows, self.puzzle.columns, self.puzzle.goal, heuristics, self.settings)

    def audited_estimates(self, heuristic: str) -> Array:
        return _audited_estimates(self.puzzle.rows, self.puzzle.columns, self.puzzle.goal, heuristic, self.settings)

    def _is(self, heuristic: str, test: Test) -> bool | None:
        """None where that is not known."""
        declared = heuristics_for("puzzle").get(heuristic)
        return getattr(declared, test) if declared else self.audit((heuristic,))[heuristic][test]

    def _guide_of(self, run: Run) -> _Guide:
        # Plain iterative deepening counts misplaced tiles only to know the goal when it gets there.
        deepens = run.entry.search.runners["puzzle"] == "deepening"
        return self._guide(run.entry.heuristic or ("misplaced" if deepens else None))

    def _guide(self, heuristic: str | None) -> _Guide:
        shape_and_goal = self.puzzle.rows, self.puzzle.columns, self.puzzle.goal
        if own := self.settings.own("puzzle").get(heuristic or ""):
            adapter = adapter_for(own, *shape_and_goal)
            return _Guide(adapter.estimator, adapter=adapter)
        estimator = _ESTIMATORS[heuristic](*shape_and_goal, self.settings)
        declared = heuristics_for("puzzle")[heuristic] if heuristic else None
        return _Guide(estimator, not declared or bool(declared.consistent), not declared or declared.is_whole)

    def _setup(self, run: Run) -> Setup:
        puzzle, guide = self.puzzle, self._guide_of(run)
        ends = guide.estimates(np.stack([as_array(puzzle.start), as_array(puzzle.goal)]))
        return Setup(
            new_space=lambda room, rules, turned: PuzzleSpace.new(
                puzzle, room, guide.estimator, ends, rules.moves(turned)
            ),
            rules=puzzle.search_rules,
            from_both_ends=run.entry.search.runners["puzzle"] == "bidirectional",
            start=START,
            goals=np.array([puzzle.start != puzzle.goal], np.int64),
            start_estimate=float(ends[0]),
            room=min(_FIRST_ROOM, _TILES_AT_ONCE // puzzle.cells),
            grows=True,
            node_bytes=70 + 2 * puzzle.cells,
            consistent=guide.consistent,
            most_rise=2 if guide.is_whole else None,
            check=guide.check,
        )

    def _construct(self, run: Run, limits: Limits) -> tuple[float, bytes | None]:
        """Each move of the construction counts as one state made and taken; the last block adds its search."""
        block_run = Run("astar-linear-conflict")
        bound = self._guide(block_run.entry.heuristic).estimates(as_array(self.puzzle.start)[None])[0]

        def solve_block(block: Puzzle) -> bytes:
            return PuzzleSolver(block, Settings())._search(block_run, Limits())[1] or b""

        construct(Puzzle(2, 2, (1, 2, 0, 3), (1, 2, 3, 0)), solve_block, bool)  # loads the code, off the clock
        watch, block_moves = Stopwatch(limits.seconds), bytearray()

        def solve_last_block(block: Puzzle) -> bytes:
            block_moves.extend(solve_block(block))
            return bytes(block_moves)

        path = construct(self.puzzle, solve_last_block, lambda: watch.expired)
        run.seconds = watch.seconds
        if path is None:
            run.message = watch.out_of_time
            return bound, None
        placed = len(path) - len(block_moves)
        run.status, run.peak_frontier = "solved", block_run.peak_frontier
        run.expanded, run.generated = placed + block_run.expanded, placed + block_run.generated
        run.taken = run.expanded
        return bound, path


@functools.lru_cache(maxsize=4)
def _with_fair_sample(rows: int, columns: int, goal: Board) -> tuple[Census, Array | None]:
    """Where not all boards can be listed, it adds proven shortest paths from ever longer scrambles.

    It stops at the first that is too hard, and picks none.
    """
    if (census := census_of(rows, columns, goal)).exhaustive:
        return census, None
    solutions, tiles = [], 0
    for seed, scramble in enumerate(range(10, 100, 2)):
        puzzle = random_puzzle(rows, columns, goal, seed, scramble)
        run = PuzzleSolver(puzzle, Settings(Limits(_FAIR_BUDGET // max(rows, columns)))).run("ida-linear-conflict")
        if run.status != "solved" or tiles > _TILES_AT_ONCE:
            break
        solutions.append(backwards(unspell(run.moves)))
        tiles += puzzle.cells * scramble
    return with_paths(census, Puzzle(rows, columns, goal, goal), solutions)


@functools.lru_cache(maxsize=8)
def _audited_estimates(rows: int, columns: int, goal: Board, heuristic: str, settings: Settings) -> Array:
    guide = PuzzleSolver(Puzzle(rows, columns, goal, goal), settings)._guide(heuristic)
    return guide.estimates(_with_fair_sample(rows, columns, goal)[0].boards)


@functools.lru_cache(maxsize=256)
def _audit(rows: int, columns: int, goal: Board, heuristics: tuple[str, ...], settings: Settings) -> dict[str, Audit]:
    solver = PuzzleSolver(Puzzle(rows, columns, goal, goal), settings)
    census, fair = _with_fair_sample(rows, columns, goal)
    ground = Ground(
        census.distance,
        lambda: [(census.edges[:, 0], census.edges[:, 1], 1.0)],
        census.exhaustive,
        lambda state: solver.puzzle.as_rows(census.boards[state].tolist()),
        lambda state: spell(census.way_home(state)),
        fair=fair,
    )
    return audit(ground, {name: solver.audited_estimates(name) for name in heuristics})
