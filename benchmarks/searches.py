"""Our searches beside the peers', and the pattern databases beside Manhattan."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

import solvers
from solvers.kinds.maze.model import Maze
from solvers.kinds.puzzle.model import Puzzle, random_puzzle
from solvers.kinds.table import solver_for
from solvers.search.directions import COLUMN_STEP, ROW_STEP
from solvers.search.problem import Problem
from solvers.search.result import Run
from solvers.search.settings import Settings

Row = tuple[str, str, str, str]  # the work, ours, the other, the ratio
KORF_12 = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15"
REPEATS = 21
_MOVE_BY_STEP = {step: move for move, step in enumerate(zip(ROW_STEP, COLUMN_STEP))}


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms" if seconds < 1 else f"{seconds:,.2f} s"


def ours(problem: Problem, algorithm: str, repeats: int = REPEATS, settings: Settings | None = None) -> Run:
    """The best of several runs, by the solver that the reports use. A maze's search always records its cells."""
    solver = solver_for(problem, settings or Settings())
    return min((solver.run(algorithm) for _ in range(repeats)), key=lambda run: run.seconds)


def theirs(python: str, peer: str, problem: Puzzle | Maze, cost: float | None, repeats: int) -> float | None:
    """The peer's best time, or None if its path, replayed by our rules, is illegal or not the cheapest."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "problem.npz")
        if isinstance(problem, Puzzle):
            np.savez(file, start=problem.start, goal=problem.goal)
        else:
            costs = problem.terrain.open if problem.terrain.costs is None else problem.terrain.costs
            np.savez(file, costs=costs, start=problem.start, goal=problem.goals[0])
        command = [python, str(Path(__file__).with_name("peers.py")), peer, str(file), str(repeats)]
        answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    cells = answer["path"]
    if isinstance(problem, Puzzle):
        cells = [divmod(board.index(0), problem.columns) for board in cells]
    try:
        path = bytes(_MOVE_BY_STEP[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(cells))
        return answer["seconds"] if problem.cost_of(path) == cost else None
    except (KeyError, ValueError):
        return None


def versus(work: str, run: Run, peer: str, seconds: float | None) -> Row:
    if seconds is None:
        return work, milliseconds(run.seconds), f"{peer}: a wrong answer", ""
    return work, milliseconds(run.seconds), f"{peer} {milliseconds(seconds)}", f"{seconds / run.seconds:,.1f}×"


def puzzle_rows(python: str) -> Iterator[Row]:
    puzzle = solvers.make_puzzle(KORF_12, "blank-first")
    for algorithm, peer, repeats in (
        ("ida-manhattan", "graphfinder IDA*", REPEATS),
        ("astar-manhattan", "graphfinder A*", REPEATS),
        ("astar-manhattan", "slidingpuzzle A*", 1),
    ):
        run = ours(puzzle, algorithm)
        yield versus(f"`{algorithm}`, Korf 12", run, peer, theirs(python, peer, puzzle, run.cost, repeats))


def pattern_rows(korf_file: Path | None) -> Iterator[Row]:
    if korf_file:
        name, puzzles = "Korf's 100", solvers.read(korf_file, "blank-first")
    else:
        name, puzzles = "100 seeded 15-puzzles", [random_puzzle(4, 4, tuple(range(16)), seed) for seed in range(100)]
    yield _pruned_beside_plain(name, puzzles, Settings())


def large_table_rows(korf24_file: Path) -> Iterator[Row]:
    puzzles = solvers.read(korf24_file, "blank-first")
    for number in (38, 40):
        yield _pruned_beside_plain(
            f"24-puzzle {number}, large tables", [puzzles[number - 1]], Settings(large_tables=True)
        )


def _pruned_beside_plain(name: str, puzzles: Sequence[Problem], settings: Settings) -> Row:
    def total(algorithm: str) -> tuple[float, str, int]:
        runs = [ours(puzzle, algorithm, 3, settings) for puzzle in puzzles]
        seconds, nodes = sum(run.seconds for run in runs), sum(run.generated for run in runs)
        return seconds, f"{milliseconds(seconds)}, {nodes / 1e6:.1f} million nodes", sum(run.steps or 0 for run in runs)

    (pruned, told, moves), (plain, beside, plain_moves) = total("pruned-ida-pdb"), total("ida-pdb")
    if moves != plain_moves:
        raise RuntimeError(f"pruned-ida and ida disagree on {name}")
    return f"`pruned-ida-pdb`, {name}: {moves:,} moves", told, f"`ida-pdb` {beside}", f"{plain / pruned:.2f}×"
