"""Runs, records and audits algorithms on one maze."""

import dataclasses
import functools
from collections.abc import Iterator

import numpy as np

from solvers.formats.grid import Cell
from solvers.kinds.maze import survey
from solvers.kinds.maze.floods import distances_in, flood, landmarks_of, soft_locks_of
from solvers.kinds.maze.jumps import Jumps, moves_through
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.nearest import distances_to_the_nearest
from solvers.kinds.maze.recording import replay_of
from solvers.kinds.maze.space import MEASURES, Grid
from solvers.kinds.maze.user_heuristic import CellAsker, every_estimate
from solvers.runtime.compiled import Array, kernel, unsigned
from solvers.search.algorithm import Algorithm
from solvers.search.audit import ROUNDING, Ground, audit
from solvers.search.catalogue import Heuristic, heuristics_for
from solvers.search.directions import DOWN, NAMES, backwards, spell, unspell
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.solver import BaseSolver, Found
from solvers.search.engine.trace import Words
from solvers.search.records import Audit, Recording
from solvers.search.result import Limits, Run
from solvers.search.rules import USUAL
from solvers.search.settings import Settings
from solvers.search.solver import Survey, Wanted

_MOST_CALLS_UNASKED = 10_000  # of a user's heuristic, for the sake of its audit alone
_USUAL_JUMP = 8  # cells


class MazeSolver(BaseSolver[Maze]):
    def __init__(self, maze: Maze, settings: Settings) -> None:
        super().__init__(maze, settings)
        self.own = settings.own("maze")
        self._askers: dict[str, CellAsker] = {}  # of each of the user's heuristics, with all that it was asked

    @property
    def words(self) -> Words:
        return Words(lambda _, cell: divmod(cell, self.problem.terrain.columns), lambda _, __, move: NAMES[move])

    def prepare(self, heuristic: str) -> None:
        self.own[heuristic].caller()

    def setup(self, run: Run) -> Setup:
        return self._setup(run.entry, self._asker(run.entry.heuristic))

    def search(self, run: Run, limits: Limits) -> Found:
        lasting = self._asker(run.entry.heuristic)
        if lasting is None:
            return super().search(run, limits)
        asker = CellAsker(self.own[run.entry.heuristic or ""], self.problem)  # a new one, so that each run pays
        found = self.search_with(run, self._setup(run.entry, asker), limits)
        asker.tell(run)
        lasting.known.update(asker.known)
        asker.close()
        return found

    def enter_path(self, run: Run, route: Route) -> float:
        has_jumped = run.entry.search.loop == "jumps"
        path = moves_through(route.states, self.problem.terrain.columns) if has_jumped else route.on_a_grid
        run.steps, run.moves = len(path), spell(path)
        return self.problem.cost_of(path)

    def proven(self, run: Run, bound: float) -> float:
        """A clean sample will do: it holds every cell that the search asked about, and the bound rests on no others."""
        is_unaudited = self.settings.skips_the_audit_of("maze", run.entry.heuristic)
        return 0 if run.admissible is False or (is_unaudited and not run.is_assumed) else bound

    def is_consistent(self, run: Run) -> bool:
        name = run.entry.heuristic or ""
        if self.settings.skips_the_audit_of("maze", name):
            return False
        return self.audit((name,))[name]["consistent"] is not False if name in self.own else self.setup(run).consistent

    def record(self, run: Run) -> Recording:
        """With every cell of the search."""
        estimates = functools.partial(self._estimates, run.entry.heuristic)
        replay = replay_of(self.problem.terrain, run, self.setup(run), self.words, estimates)
        return super().record(run) | Recording(replay=replay)

    def estimate(self, heuristic: str, state: Cell) -> float:
        return float(self._estimates(heuristic, np.array([state]) @ (self.problem.terrain.columns, 1))[0])

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        cells = self.problem.cells_along(unspell(run.moves)) @ (self.problem.terrain.columns, 1)
        return [float(f"{value:.15g}") for value in self._estimates(heuristic, cells).tolist()]

    def reachable(self) -> Array:
        """The cells that the start can reach."""
        grid = self.grid(None)
        search = flood(self.problem, np.array([self.problem.start]) @ (grid.columns, 1), "bfs")
        return search.tree.flags["mark"][: len(grid.exits)].reshape(self.problem.terrain.rows, -1) > 0

    def survey(self, wanted: Wanted) -> Survey:
        maze, best, found = self.problem, wanted.best, Survey()
        if wanted.soft_locks:
            found.soft_locks = soft_locks_of(maze)
        if wanted.is_unsolvable or wanted.reach:
            found.reachable = self.reachable()
        if wanted.reach and found.reachable is not None:
            found.sealed_off = survey.sealed_off(maze.terrain.open & ~found.reachable)
        if wanted.is_unsolvable:
            found.walls_to_remove = survey.walls_to_remove(maze, self.grid(None))
        if best and wanted.pictures:
            cells = maze.cells_along(unspell(best.moves))
            found.chokepoints = cells[survey.chokepoints(self.grid(None), cells @ (maze.terrain.columns, 1))]
        return found

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        if any(name in self.own and not self._is_audited_whole(name) for name in heuristics):
            return _audit_on(self, heuristics)
        any_start = dataclasses.replace(self.problem, start=self.problem.goals[0], name="", search_rules=USUAL)
        return _whole_audit(any_start, heuristics, self.settings)

    def audited_estimates(self, heuristic: str) -> Array:
        maze, cells = self.problem, np.flatnonzero(self.problem.terrain.open)
        if heuristic not in self.own:
            return self._estimates(heuristic, cells)
        if self._is_audited_whole(heuristic):
            return every_estimate(self.own[heuristic], maze.terrain, maze.goals)
        return self._sample(heuristic)[cells]

    def _is_audited_whole(self, heuristic: str) -> bool:
        calls = int(self.problem.terrain.open.sum()) * len(self.problem.goals)
        return self.own[heuristic].is_required or calls <= _MOST_CALLS_UNASKED

    def _sample(self, heuristic: str) -> Array:
        """The estimates that its searches asked for, and one at a goal."""
        if heuristic not in self._askers:
            self.search(Run(f"astar-{heuristic}"), self.settings.limits)
        asker = self._askers[heuristic]
        asker.at(self.problem.goals[0][0] * self.problem.terrain.columns + self.problem.goals[0][1])
        return asker.table()

    def _asker(self, heuristic: str | None) -> CellAsker | None:
        own = self.own.get(heuristic or "")
        if own and own.name not in self._askers:
            self._askers[own.name] = CellAsker(own, self.problem)
        return self._askers[own.name] if own else None

    def _estimates(self, heuristic: str | None, cells: Array) -> Array:
        if asker := self._asker(heuristic):
            return np.array([asker.at(cell) for cell in cells.tolist()])
        estimates = np.empty(len(cells))
        _estimate_cells(self.grid(heuristic), cells, estimates)
        return estimates

    def grid(self, heuristic: str | None) -> Grid:
        maze = self.problem
        if heuristic == "landmarks":
            bounds = landmarks_of(maze.terrain, maze.diagonal, maze.cuts_corners).towards(maze.goal_numbers)
            return self.grid(maze.usual_heuristic)._replace(landmarks=bounds)
        grid = self._blind._replace(measure=MEASURES[heuristic])
        if heuristic and self._has_scattered_goals:
            return grid._replace(table=distances_to_the_nearest(maze, grid.measure))
        return grid

    @functools.cached_property
    def _has_scattered_goals(self) -> bool:
        """Too many to aim at one by one, and they do not fill the box around them."""
        boxes, goals = self._blind.targets, len(self.problem.goals)
        top, left, bottom, right = boxes[0]
        share_one_box = len(boxes) < goals
        return share_one_box and goals != (bottom - top + 1) * (right - left + 1)

    @functools.cached_property
    def _blind(self) -> Grid:
        return Grid.new(self.problem)

    def _declared(self, heuristic: str) -> Heuristic | None:
        """Its entry in the catalogue, where what that says holds on this maze."""
        declared = heuristics_for("maze").get(heuristic)
        return None if declared and declared.straight_moves_only and self.problem.diagonal else declared

    def is_admissible(self, heuristic: str) -> bool | None:
        if self.settings.skips_the_audit_of("maze", heuristic):
            return None
        if heuristic in self.own:
            return self.audit((heuristic,))[heuristic]["admissible"]
        declared = self._declared(heuristic)
        return declared is not None and declared.admissible

    def _to_the_start(self, heuristic: str | None) -> Grid:
        """With this heuristic, unless that would need new tables or a new audit."""
        maze = self.problem
        measure = MEASURES[heuristic if heuristic in MEASURES else maze.usual_heuristic]
        return Grid.new(dataclasses.replace(maze, goals=(maze.start,)))._replace(measure=measure)

    def _setup(self, algorithm: Algorithm, asker: CellAsker | None = None) -> Setup:
        maze, terrain, heuristic = self.problem, self.problem.terrain, algorithm.heuristic
        grid, loop = (
            asker.guiding(self.grid(None)) if asker else self.grid(heuristic),
            algorithm.search.loop,
        )
        declared, start = self._declared(heuristic or ""), maze.start[0] * terrain.columns + maze.start[1]
        is_rounded = grid.landmarks.margin > 0
        is_whole = terrain.whole_costs and not maze.diagonal and (heuristic is None or (declared and declared.is_whole))
        # Landmarks know that water cannot be entered again, so their estimate may leap on leaving it.
        has_small_increases = is_whole and not is_rounded and not (heuristic == "landmarks" and terrain.has_water)

        setup = Setup(
            new_space=lambda _, rules, is_reversed: grid.in_order(rules.moves(is_reversed)),
            needs_parents=loop in ("jumps", "meeting"),
            rules=maze.as_searched_by(algorithm).search_rules,
            start=start,
            goals=maze.goal_numbers,
            start_estimate=asker.at(start) if asker else float(grid.heuristic(start)),
            capacity=len(grid.exits),
            grows=False,
            node_bytes=24,
            consistent=heuristic is None or (declared is not None and declared.consistent is True and not is_rounded),
            max_f_increase=2 * int(terrain.dearest) if has_small_increases else None,
            to_the_start=lambda _: self._to_the_start(heuristic),
            dearest_path=len(grid.exits) * terrain.dearest,
            usual_step=terrain.dearest,
            check=asker.check if asker else lambda: None,
        )
        return _with_jumps(setup, Jumps.new(grid, maze, start)) if loop == "jumps" else setup


def _with_jumps(setup: Setup, jumps: Jumps) -> Setup:
    return dataclasses.replace(
        setup,
        new_space=lambda *_: jumps,
        start=jumps.start,
        usual_step=_USUAL_JUMP * setup.usual_step,
        capacity=len(jumps.cells),
        most_successors=len(jumps.own),
        states_of=jumps.cells.take,
    )


@kernel
def _estimate_cells(grid: Grid, cells: Array, estimates: Array) -> None:
    for place in range(len(cells)):
        estimates[place] = grid.heuristic(unsigned(cells[place]))


@functools.lru_cache(maxsize=64)
def _whole_audit(maze: Maze, heuristics: tuple[str, ...], settings: Settings) -> dict[str, Audit]:
    return _audit_on(MazeSolver(maze, settings), heuristics)


def _audit_on(solver: MazeSolver, heuristics: tuple[str, ...]) -> dict[str, Audit]:
    maze = solver.problem
    grid, cells = solver.grid(None), np.flatnonzero(maze.terrain.open)
    # Dijkstra's algorithm, backwards and to the end: each cell's cost is its true distance to a goal.
    state = flood(maze, maze.goal_numbers, "dijkstra", backwards=True)
    distance = distances_in(state)[cells]
    place_of = np.empty(len(grid.exits), np.int32)
    place_of[cells] = np.arange(len(cells))

    def edges() -> Iterator[tuple[Array, Array, Array | float]]:
        for move in range(8):
            sources = np.flatnonzero(grid.exits[cells] >> move & 1)
            entered = cells[sources] + grid.offsets[move]
            yield sources, place_of[entered], maze.step_costs(DOWN, entered) * (grid.diagonal if move > DOWN else 1)

    def way_home(place: int) -> str:
        reached = state.tree.flags["mark"][cells[place]]
        return spell(backwards(state.way_to(int(cells[place]))[1].tobytes())) if reached else ""

    def describe(place: int) -> list[int]:
        return list(divmod(int(cells[place]), grid.columns))

    # What is put down to rounding must stay well below one step, even on the dearest path.
    farthest = max(distance[np.isfinite(distance)].max(), maze.terrain.cheapest)
    rounding = float(np.clip(1e-3 * maze.terrain.cheapest / farthest, 1e-14, ROUNDING))
    ground = Ground(distance, edges, True, describe, way_home, rounding)
    return audit(ground, {name: solver.audited_estimates(name) for name in heuristics})
