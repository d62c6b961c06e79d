"""The data that the players and the editor in a page need."""

import base64

import numpy as np

from solvers.maze.model import FENCE_BELOW, FENCE_RIGHT, OPEN, Maze
from solvers.maze.replay import block_side, pack, replay_shape
from solvers.puzzle.model import Puzzle
from solvers.report.maze_pictures import ground_looks
from solvers.report.subject import Solved
from solvers.search.directions import unspell
from solvers.search.result import Json, Run

LARGEST_PLAYED_BOARD = 900
LARGEST_EDITED_SIDE = 101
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


def maze_player(solved: Solved[Maze], runs: list[Run]) -> Json:
    maze, terrain = solved.problem, solved.problem.terrain
    block, (rows, columns) = block_side(terrain), replay_shape(terrain)

    def numbered(cells: np.ndarray) -> np.ndarray:
        numbers = cells // block @ (columns, 1)
        return numbers[np.diff(numbers, prepend=-1) != 0]

    fences = terrain.ground & (FENCE_RIGHT | FENCE_BELOW) if terrain.fenced and block == 1 else None
    return {
        "rows": rows,
        "columns": columns,
        "block": block,
        "looks": pack(ground_looks(maze, block).ravel()),
        "fences": None if fences is None else pack(fences.ravel()),
        "start": int(numbered(np.array([maze.start]))[0]),
        "goals": numbered(np.array(maze.goals[:200])).tolist(),
        "runs": [
            {
                "name": run.algorithm,
                "title": run.entry.title,
                "status": run.status,
                "cost": run.cost,
                "expanded": run.taken,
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
    plain = terrain.features == OPEN and terrain.costs is None and not maze.diagonal and len(maze.goals) == 1
    if not plain or max(terrain.rows, terrain.columns) > LARGEST_EDITED_SIDE or maze.start in maze.goals:
        return None
    walls = base64.urlsafe_b64encode(np.packbits(~terrain.open).tobytes()).decode()
    return ",".join(map(str, (terrain.rows, terrain.columns, *maze.start, *maze.goals[0], walls)))
