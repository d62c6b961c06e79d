"""The data that a puzzle's player needs."""

from solvers.kinds.puzzle.model import Puzzle
from solvers.reports.subject import Solved
from solvers.search.result import Json, Run

LARGEST_PLAYED_BOARD = 900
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
