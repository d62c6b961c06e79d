"""The data that the players and the editor in a page need."""

import base64

import numpy as np

from solvers.maze.model import FENCE_BELOW, FENCE_RIGHT, OPEN, Maze
from solvers.maze.replay import block_side, pack
from solvers.puzzle.model import Puzzle
from solvers.report.maze_pictures import ground_looks, marked_goals
from solvers.report.subject import Solved
from solvers.search.directions import unspell
from solvers.search.result import Json, Run

LARGEST_PLAYED_BOARD = 900
LARGEST_EDITED_SIDE = 101
_MOST_TOLD_COSTS = 1 << 21
_MOST_PLAYED_MOVES, _MOST_GUIDED_MOVES = 120_000, 5000


def puzzle_player(solved: Solved[Puzzle], runs: list[Run]) -> Json | None:
    """The best run comes first, an A* if it can be. Only the start of a very long path is played."""
    puzzle, played = solved.problem, []
    for run in sorted(
        (run for run in runs if run.steps), key=lambda run: (run.cost, run.entry.search.name != "astar", run.expanded)
    ):
        estimates = solved.recordings.get(run.algorithm, {}).get("estimates", [])
        moves = run.moves[: 2 * (_MOST_GUIDED_MOVES if estimates else _MOST_PLAYED_MOVES) : 2]
        weights = [run.entry.g_weight, run.entry.h_weight]
        played.append(
            {
                "name": run.algorithm,
                "optimal": run.optimal,
                "title": run.entry.title,
                "steps": run.steps,
                "moves": moves,
                "h": estimates[: len(moves) + 1],
                "weights": weights,
            }
        )
    if not played or puzzle.cells > LARGEST_PLAYED_BOARD:
        return None
    return {"columns": puzzle.columns, "start": puzzle.start, "goal": puzzle.goal, "runs": played}


def panel_facts(solved: Solved, run: Run) -> Json:
    """Whether only its path is known, and whether its panel waits to be asked for."""
    return {"walks": bool(run.entry.who), "optional": bool(run.judgement and solved.crowd)}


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
        "goals": maze.goal_numbers.tolist() if marked_goals(maze) else [],
        "area": None if marked_goals(maze) else pack(maze.goal_area.ravel().view(np.uint8)),
        "runs": [
            {
                "name": run.algorithm,
                "title": run.entry.title,
                "status": run.status,
                "cost": run.cost,
                "expanded": run.steps if run.entry.who else run.taken,
                **panel_facts(solved, run),
                "revisits": maze.search_rules.limited_to(run.entry.search.follows).repeats == "path",
                "counted": run.expanded,
                "weights": [run.entry.g_weight, run.entry.h_weight],
                "path": None if run.cost is None else pack(numbered(maze.cells_along(unspell(run.moves)))),
            }
            for run in runs
        ],
    }


def editor_fragment(maze: Maze) -> str | None:
    """The part of the editor's address that holds this maze; None if the editor cannot take it."""
    terrain = maze.terrain
    plain = terrain.features == OPEN and terrain.costs is None and not maze.cuts_corners and len(maze.goals) == 1
    if not plain or max(terrain.rows, terrain.columns) > LARGEST_EDITED_SIDE or maze.start in maze.goals:
        return None
    walls = base64.urlsafe_b64encode(np.packbits(~terrain.open).tobytes()).decode()
    return ",".join(
        map(str, (terrain.rows, terrain.columns, *maze.start, *maze.goals[0], walls, 8 if maze.diagonal else 4))
    )
