"""Runs, records and audits algorithms on one maze."""

import dataclasses
import functools
from collections.abc import Iterator

import numpy as np

from solvers.maze import survey
from solvers.maze.jumps import Jumps
from solvers.maze.model import Cell, Maze, Survey, Terrain
from solvers.maze.replay import pack_replay
from solvers.maze.space import MEASURES, Grid
from solvers.search.audit import Ground, audit
from solvers.search.catalogue import SEARCHES
from solvers.search.compiled import Array, kernel, unsigned
from solvers.search.directions import DOWN, backwards, spell, unspell
from solvers.search.driver import GraphSearch, Setup, run_graph_search
from solvers.search.errors import HeuristicError
from solvers.search.own_heuristic import OwnHeuristic
from solvers.search.result import Json, Limits, Run
from solvers.search.settings import Settings
from solvers.search.tally import PAUSED
from solvers.search.trace import trace_graph_search


class MazeSolver:
    def __init__(self, maze: Maze, settings: Settings) -> None:
        self.maze, self.settings = maze, settings
        self._latest: tuple[Run, GraphSearch] | None = None

    def run(self, algorithm: str) -> Run:
        self._latest = None  # frees the last search's arrays before the next are made
        maze, run = self.maze, Run(algorithm)
        search, setup = run.entry.search, self._setup(run)
        state, path = run_graph_search(run, setup, self.settings.limits)
        self._latest = run, state
        promises = search.promise == "cheapest" or (search.promise == "fewest moves" and maze.even_steps)
        bound = state.cheapest_possible() if promises else setup.start_estimate
        if path is not None:
            path = self._every_step(state, path) if search.name == "jps" else path
            run.cost, run.steps, run.moves = maze.cost_of(path), len(path), spell(path)
            bound = run.cost if promises else min(bound, run.cost)
        if run.status != "unsolvable" and self._is_admissible(run.entry.heuristic):
            run.lower_bound = bound
        return run

    def record(self, run: Run) -> Json:
        """The trace of the run's first expansions, its heuristic along its path, and its every cell."""
        setup, terrain = self._setup(run), self.maze.terrain
        if self._latest and self._latest[0] is run:
            state = self._latest[1]
        else:
            as_far = Limits(max(run.generated, 1)) if run.status == "limit" else Limits()
            state, _ = run_graph_search(Run(run.algorithm), setup, as_far)
        cells = np.flatnonzero(state.tree.flags["mark"])
        expanded_at = np.zeros(setup.room, np.int32)
        expanded_at[state.tree.order[1 : state.tally.n.expanded + 1]] = np.arange(state.tally.n.expanded) + 1
        estimates = functools.partial(_estimates, self.grid(run.entry.heuristic), cells)
        recording = {
            "trace": trace_graph_search(run, setup, lambda _, cell: divmod(cell, terrain.columns)),
            "replay": pack_replay(terrain, cells, state.tree.nodes[cells], expanded_at[cells], estimates),
        }
        if run.entry.heuristic and run.status == "solved":
            return {**recording, "estimates": self.estimates_along(run.entry.heuristic, run.moves)}
        return recording

    def estimates_along(self, heuristic: str, moves: str) -> list[float]:
        cells = self.maze.cells_along(unspell(moves)) @ (self.maze.terrain.columns, 1)
        return [float(f"{value:.7g}") for value in _estimates(self.grid(heuristic), cells).tolist()]

    def reachable(self) -> Array:
        """The cells that the start can reach."""
        setup = self._setup(Run("bfs"), stop_at_goal=False)
        marks = run_graph_search(Run("bfs"), setup, Limits())[0].tree.flags["mark"][: setup.room]
        return marks.reshape(self.maze.terrain.rows, -1) > 0

    def survey(self, best: Run | None, is_unsolvable: bool, wants_reach: bool, wants_chokepoints: bool) -> Survey:
        maze, found = self.maze, Survey()
        if is_unsolvable or wants_reach:
            found.reachable = self.reachable()
        if is_unsolvable:
            found.walls_to_remove = survey.walls_to_remove(maze, self.grid(None))
        if best and wants_chokepoints:
            cells = maze.cells_along(unspell(best.moves))
            found.chokepoints = cells[survey.chokepoints(self.grid(None), cells @ (maze.terrain.columns, 1))]
        return found

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Json]:
        any_start = dataclasses.replace(self.maze, start=self.maze.goals[0], name="")
        return _audit(any_start, heuristics, self.settings)

    def grid(self, heuristic: str | None) -> Grid:
        if heuristic in MEASURES:
            return Grid.new(self.maze, heuristic)
        table = _table_or_failure(self.settings.own("maze")[str(heuristic)], self.maze.terrain, self.maze.goals)
        if isinstance(table, str):
            raise HeuristicError(table)
        return Grid.new(self.maze, table)

    def _is_admissible(self, heuristic: str | None) -> bool:
        if heuristic is None or heuristic in MEASURES:
            return heuristic is None or self.maze.admits(heuristic)
        return self.audit((heuristic,))[heuristic]["admissible"]

    def _setup(self, run: Run, stop_at_goal: bool = True) -> Setup:
        maze, terrain, heuristic = self.maze, self.maze.terrain, run.entry.heuristic
        grid = self.grid(heuristic)
        if not stop_at_goal:
            grid.goal_flags[:] = False
        space = Jumps(grid) if run.entry.search.name == "jps" else grid
        start, *goals = (row * terrain.columns + column for row, column in (maze.start, *maze.goals))
        whole = terrain.whole_costs and not maze.diagonal and heuristic in (None, "manhattan", "chebyshev")
        return Setup(
            new_space=lambda _: space,
            start=start,
            goals=goals,
            start_estimate=float(grid.estimate(start)),
            room=len(grid.exits),
            grows=False,
            node_bytes=24,
            consistent=heuristic is None or (heuristic in MEASURES and maze.admits(heuristic)),
            whole_step=int(terrain.dearest) if whole else None,
        )

    def _every_step(self, state: GraphSearch, jumps: bytes) -> bytes:
        moves = np.frombuffer(jumps, np.uint8)
        lengths = np.diff(state.way_to(state.current)[0], prepend=state.setup.start)
        return np.repeat(moves, lengths // state.space.grid.offsets[moves]).tobytes()


@kernel
def _estimate_cells(grid: Grid, cells: Array, estimates: Array) -> None:
    for place in range(len(cells)):
        estimates[place] = grid.estimate(unsigned(cells[place]))


def _estimates(grid: Grid, cells: Array) -> Array:
    estimates = np.empty(len(cells))
    _estimate_cells(grid, cells, estimates)
    return estimates


@functools.lru_cache(maxsize=4)
def _table_or_failure(heuristic: OwnHeuristic, terrain: Terrain, goals: tuple[Cell, ...]) -> Array | str:
    table = np.zeros((terrain.rows, terrain.columns))
    try:
        for row, is_open in enumerate(terrain.open):
            for column in np.flatnonzero(is_open).tolist():
                table[row, column] = min([heuristic.estimate((row, column), goal) for goal in goals])
    except HeuristicError as error:
        return str(error)
    return table.ravel()


@functools.lru_cache(maxsize=64)
def _audit(maze: Maze, heuristics: tuple[str, ...], settings: Settings) -> dict[str, Json]:
    solver = MazeSolver(maze, settings)
    grid, cells = solver.grid(None), np.flatnonzero(maze.terrain.open)
    state = _search_from_goals(solver, grid)
    distance = np.where(state.tree.flags["mark"][cells], state.tree.nodes["cost"][cells], np.inf)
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
        return spell(backwards(state.way_to(int(cells[place]))[1])) if reached else ""

    ground = Ground(distance, edges, True, lambda place: list(divmod(int(cells[place]), grid.columns)), way_home)
    return audit(ground, {name: _estimates(solver.grid(name), cells) for name in heuristics})


def _search_from_goals(solver: MazeSolver, grid: Grid) -> GraphSearch:
    """Dijkstra's algorithm, backwards and to the end: each cell's cost is its true distance to a goal."""
    setup = solver._setup(Run("dijkstra"))
    reverse = grid._replace(exits=grid.entrances, goal_flags=np.zeros_like(grid.goal_flags), backwards=True)
    state = GraphSearch(SEARCHES["dijkstra"], dataclasses.replace(setup, new_space=lambda _: reverse), None)
    for goal in setup.goals[1:]:
        state.plant(goal, 0, 0.0)
    while state.advance(1 << 20) == PAUSED:
        pass
    return state
