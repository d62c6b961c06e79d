"""Runs, records and audits algorithms on one maze."""

import dataclasses
import functools
from collections.abc import Callable, Iterator

import numpy as np

from solvers.maze import survey
from solvers.maze.floods import distances_in, flood, landmarks_of
from solvers.maze.jumps import Jumps
from solvers.maze.model import Maze
from solvers.maze.nearest import distances_to_the_nearest
from solvers.maze.own import Asker, every_estimate
from solvers.maze.replay import block_side, pack_replay, pack_values
from solvers.maze.space import MEASURES, Grid
from solvers.search.algorithm import Algorithm
from solvers.search.audit import ROUNDING, Ground, audit
from solvers.search.catalogue import Heuristic, Runner, heuristics_for
from solvers.search.compiled import Array, kernel, unsigned
from solvers.search.directions import DOWN, NAMES, backwards, cell_offsets, spell, unspell
from solvers.search.driver import GraphSearch, Route, Setup, run_graph_search
from solvers.search.problem import Survey
from solvers.search.records import Audit, PackedReplay, Recording
from solvers.search.result import Run
from solvers.search.rules import USUAL
from solvers.search.settings import Settings
from solvers.search.space import Space
from solvers.search.trace import Words, trace_graph_search

_SPACES: dict[Runner, Callable[[Grid, Maze], Space]] = {
    "graph": lambda grid, _: grid,
    "bidirectional": lambda grid, _: grid,
    "jumps": Jumps.new,
}
_MOST_CALLS_UNASKED = 10_000  # of a user's heuristic, for the sake of its audit alone


class MazeSolver:
    def __init__(self, maze: Maze, settings: Settings) -> None:
        self.maze, self.settings, self.own = maze, settings, settings.own("maze")
        self._asked: dict[str, dict[int, float]] = {}  # of each of the user's heuristics, by cell

    def prepare(self, heuristic: str) -> None:
        self.own[heuristic].caller()

    def run(self, algorithm: str) -> Run:
        maze, run = self.maze, Run(algorithm)
        heuristic = run.entry.heuristic or ""
        asker = Asker(self.own[heuristic], maze, {}) if heuristic in self.own else None  # so that each run pays
        setup = self._setup(run.entry, asker)
        bound, route = run_graph_search(run, setup, self.settings.limits)
        if asker:
            run.heuristic_calls, run.heuristic_seconds = asker.calls, round(asker.seconds, 6)
            self._asked.setdefault(heuristic, {}).update(asker.known)
        keeps_promise = run.entry.search.finds_the_cheapest(maze.even_steps)
        if keeps_promise and maze.search_rules.forbid_reopening(run.entry.search):
            keeps_promise = (
                self.audit((heuristic,))[heuristic]["consistent"] is not False if asker else setup.consistent
            )
        if not keeps_promise:
            bound = setup.start_estimate
        if route:
            path = self._every_step(route, run.entry)
            run.cost, run.steps, run.moves = maze.cost_of(path), len(path), spell(path)
            bound = run.cost if keeps_promise else min(bound, run.cost)
        run.admissible = self._is_admissible(heuristic) if heuristic else None
        # A sample holds every cell that the search asked about, and its bound rests on no others.
        if run.status != "unsolvable" and run.admissible is not False:
            run.lower_bound = bound
        return run

    def record(self, run: Run) -> Recording:
        """The trace of the run's first expansions, its heuristic along its path, and its every cell."""
        setup, columns = self._setup(run.entry, self._asker(run.entry.heuristic)), self.maze.terrain.columns
        words = Words(lambda _, cell: divmod(cell, columns), lambda _, move: NAMES[move])
        trace = trace_graph_search(run, setup, words, self.settings.traced(run))
        recording = Recording(trace=trace, replay=self._replay(run, setup))
        if run.entry.heuristic and run.status == "solved":
            recording["estimates"] = self.estimates_along(run.entry.heuristic, run)
        return recording

    def _replay(self, run: Run, setup: Setup) -> PackedReplay:
        """From the same search again, which this time keeps each g that it replaces."""
        is_by_cell = block_side(self.maze.terrain) == 1
        as_far = max(run.generated, 1) if run.status == "limit" else self.settings.limits.max_nodes
        search = GraphSearch(run.entry, setup, as_far, revisions=run.generated * is_by_cell)
        search.run_to_its_end()
        tree, taken = search.tree, int(search.tally.counts.expanded)
        nodes = cells = np.flatnonzero(tree.flags["mark"])
        if search.states is not search.space:  # a tree search meets a cell many times
            cells, first = np.unique(search.states_of(nodes), return_index=True)
            nodes = nodes[first]
        expanded_at = np.zeros(setup.room, np.int32)
        expanded_at[search.states_of(tree.log.order[taken:0:-1])] = np.arange(taken, 0, -1)  # the first time comes last
        packed = pack_replay(self.maze.terrain, cells, tree.log.reached_at[nodes], expanded_at[cells])
        if is_by_cell:
            h = self._estimates(run.entry.heuristic, cells.astype(np.int64))
            revisions = tree.log.revisions[1:][: tree.log.revisions[0].node]
            sides = search.meeting.side_of[cells] if search.meeting else None
            pack_values(packed, self.maze.terrain, tree.costs[nodes], h, revisions, sides)
        return packed

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        cells = self.maze.cells_along(unspell(run.moves)) @ (self.maze.terrain.columns, 1)
        return [float(f"{value:.15g}") for value in self._estimates(heuristic, cells).tolist()]

    def reachable(self) -> Array:
        """The cells that the start can reach."""
        grid = self.grid(None)
        search = flood(self.maze, np.array([self.maze.start]) @ (grid.columns, 1), "bfs")
        return search.tree.flags["mark"][: len(grid.exits)].reshape(self.maze.terrain.rows, -1) > 0

    def survey(self, best: Run | None, is_unsolvable: bool, wants_reach: bool, wants_chokepoints: bool) -> Survey:
        maze, found = self.maze, Survey()
        if is_unsolvable or wants_reach:
            found.reachable = self.reachable()
        if wants_reach and found.reachable is not None:
            sealed = maze.terrain.open & ~found.reachable
            found.sealed_off = {"cells": int(sealed.sum()), "first": divmod(int(sealed.argmax()), sealed.shape[1])}
        if is_unsolvable:
            found.walls_to_remove = survey.walls_to_remove(maze, self.grid(None))
        if best and wants_chokepoints:
            cells = maze.cells_along(unspell(best.moves))
            found.chokepoints = cells[survey.chokepoints(self.grid(None), cells @ (maze.terrain.columns, 1))]
        return found

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        if any(name in self.own and not self._is_audited_whole(name) for name in heuristics):
            return _audit_on(self, heuristics)
        any_start = dataclasses.replace(self.maze, start=self.maze.goals[0], name="", search_rules=USUAL)
        return _whole_audit(any_start, heuristics, self.settings)

    def audited_estimates(self, heuristic: str) -> Array:
        maze, cells = self.maze, np.flatnonzero(self.maze.terrain.open)
        if heuristic not in self.own:
            return self._estimates(heuristic, cells)
        if self._is_audited_whole(heuristic):
            return every_estimate(self.own[heuristic], maze.terrain, maze.goals)
        return self._sample(heuristic)[cells]

    def _is_audited_whole(self, heuristic: str) -> bool:
        calls = int(self.maze.terrain.open.sum()) * len(self.maze.goals)
        return self.own[heuristic].is_required or calls <= _MOST_CALLS_UNASKED

    def _sample(self, heuristic: str) -> Array:
        """The estimates that its searches asked for, and one at a goal."""
        if heuristic not in self._asked:
            run = Run(f"astar-{heuristic}")
            run_graph_search(run, self._setup(run.entry, self._asker(heuristic)), self.settings.limits)
        asker = Asker(self.own[heuristic], self.maze, self._asked[heuristic])
        asker.at(self.maze.goals[0][0] * self.maze.terrain.columns + self.maze.goals[0][1])
        return asker.table()

    def _asker(self, heuristic: str | None) -> Asker | None:
        own = self.own.get(heuristic or "")
        return Asker(own, self.maze, self._asked.setdefault(own.name, {})) if own else None

    def _estimates(self, heuristic: str | None, cells: Array) -> Array:
        if asker := self._asker(heuristic):
            return np.array([asker.at(cell) for cell in cells.tolist()])
        estimates = np.empty(len(cells))
        _estimate_cells(self.grid(heuristic), cells, estimates)
        return estimates

    def grid(self, heuristic: str | None) -> Grid:
        maze = self.maze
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
        boxes, goals = self._blind.targets, len(self.maze.goals)
        return len(boxes) < goals != (boxes[0, 2:] - boxes[0, :2] + 1).prod()

    @functools.cached_property
    def _blind(self) -> Grid:
        return Grid.new(self.maze)

    def _declared(self, heuristic: str) -> Heuristic | None:
        """Its entry in the catalogue, where what that says holds on this maze."""
        declared = heuristics_for("maze").get(heuristic)
        return None if declared and declared.straight_moves_only and self.maze.diagonal else declared

    def _is_admissible(self, heuristic: str) -> bool | None:
        if heuristic in self.own:
            return self.audit((heuristic,))[heuristic]["admissible"]
        declared = self._declared(heuristic)
        return declared is not None and declared.admissible

    def _setup(self, algorithm: Algorithm, asker: Asker | None = None) -> Setup:
        maze, terrain, heuristic = self.maze, self.maze.terrain, algorithm.heuristic
        grid, runner = (
            asker.guiding(self.grid(None)) if asker else self.grid(heuristic),
            algorithm.search.runners["maze"],
        )
        declared, start = self._declared(heuristic or ""), maze.start[0] * terrain.columns + maze.start[1]
        is_rounded = grid.landmarks.margin > 0
        is_whole = terrain.whole_costs and not maze.diagonal and (heuristic is None or (declared and declared.is_whole))
        # Landmarks know that water cannot be entered again, so their estimate may leap on leaving it.
        has_small_rises = is_whole and not is_rounded and not (heuristic == "landmarks" and terrain.has_water)
        return Setup(
            new_space=lambda _, rules, turned: _SPACES[runner](grid.in_order(rules.moves(turned)), maze),
            needs_parents=runner == "jumps",
            rules=maze.search_rules,
            from_both_ends=runner == "bidirectional",
            start=start,
            goals=maze.goal_numbers,
            start_estimate=asker.at(start) if asker else float(grid.estimate(start)),
            room=len(grid.exits),
            grows=False,
            node_bytes=24,
            consistent=heuristic is None or (declared is not None and declared.consistent is True and not is_rounded),
            most_rise=2 * int(terrain.dearest) if has_small_rises else None,
            dearest_path=len(grid.exits) * terrain.dearest,
            check=asker.check if asker else lambda: None,
        )

    def _every_step(self, route: Route, algorithm: Algorithm) -> bytes:
        if algorithm.search.runners["maze"] != "jumps":
            return route.on_a_grid
        offsets = np.array(cell_offsets(self.maze.terrain.columns))
        return np.repeat(route.moves, np.diff(route.states) // offsets[route.moves]).tobytes()


@kernel
def _estimate_cells(grid: Grid, cells: Array, estimates: Array) -> None:
    for place in range(len(cells)):
        estimates[place] = grid.estimate(unsigned(cells[place]))


@functools.lru_cache(maxsize=64)
def _whole_audit(maze: Maze, heuristics: tuple[str, ...], settings: Settings) -> dict[str, Audit]:
    return _audit_on(MazeSolver(maze, settings), heuristics)


def _audit_on(solver: MazeSolver, heuristics: tuple[str, ...]) -> dict[str, Audit]:
    maze = solver.maze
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
            cost = grid.cheapest if maze.terrain.costs is None else maze.terrain.costs.ravel()[entered]
            yield sources, place_of[entered], cost * (grid.diagonal if move > DOWN else 1)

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
