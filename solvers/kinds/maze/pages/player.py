"""The data that the players and the editor in a page need."""

import base64

import numpy as np

from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, OPEN, Maze
from solvers.kinds.maze.pages.pictures import ground_looks
from solvers.kinds.maze.replay import block_side, pack
from solvers.reports.subject import Solved
from solvers.reports.view import LARGEST_EDITED_SIDE, panel_facts
from solvers.search.algorithm import Algorithm
from solvers.search.directions import unspell
from solvers.search.result import Json, Run

_MOST_TOLD_COSTS = 1 << 21


def maze_player(solved: Solved[Maze], runs: list[Run]) -> Json:
    maze, terrain = solved.problem, solved.problem.terrain

    def numbered(cells: np.ndarray) -> np.ndarray:
        return cells @ (terrain.columns, 1)

    costs = terrain.costs if terrain.weighted and terrain.rows * terrain.columns <= _MOST_TOLD_COSTS else None
    return {
        "rows": terrain.rows,
        "columns": terrain.columns,
        "block": block_side(terrain),
        "looks": pack(ground_looks(maze, 1).ravel()),
        "fences": pack(terrain.ground.ravel() & (FENCE_RIGHT | FENCE_BELOW)) if terrain.fenced else None,
        "cost": None if terrain.weighted else terrain.cheapest,
        "costs": None if costs is None else pack(costs.astype("<f4").ravel().view("<i4")),
        "start": int(numbered(np.array([maze.start]))[0]),
        "goals": maze.goal_numbers.tolist() if maze.marked_goals else [],
        "area": None if maze.marked_goals else pack(maze.goal_area.ravel().view(np.uint8)),
        "runs": [
            {
                "name": run.algorithm,
                "title": run.entry.title,
                "status": run.status,
                "cost": run.cost,
                "expanded": run.steps if run.entry.who else run.taken,
                **panel_facts(solved, run),
                "revisits": _revisits(maze, run.entry),
                "counted": run.expanded,
                "weights": [run.entry.g_weight, run.entry.h_weight],
                "path": None if run.cost is None else pack(numbered(maze.cells_along(unspell(run.moves)))),
            }
            for run in runs
        ],
    }


def _revisits(maze: Maze, algorithm: Algorithm) -> bool:
    rules = maze.as_searched_by(algorithm).search_rules.limited_to(algorithm.search.follows)
    return rules.repeats == "path" or not algorithm.search.stores_states


def editor_fragment(maze: Maze) -> str | None:
    """The part of the editor's address that holds this maze; None if the editor cannot take it."""
    terrain = maze.terrain
    costs = terrain.open if terrain.costs is None else np.where(terrain.open, terrain.costs, 0)
    has_its_rules = terrain.features == OPEN and not maze.cuts_corners and len(maze.goals) == 1
    if not has_its_rules or max(terrain.rows, terrain.columns) > LARGEST_EDITED_SIDE or maze.start in maze.goals:
        return None
    if not np.isin(costs, range(10)).all():
        return None
    walls = base64.urlsafe_b64encode(np.packbits(~terrain.open).tobytes()).decode()
    parts = [terrain.rows, terrain.columns, *maze.start, *maze.goals[0], walls, 8 if maze.diagonal else 4]
    if costs.max() > 1:
        parts.append("".join(map(str, costs.astype(int).ravel())))
    return ",".join(map(str, parts))
