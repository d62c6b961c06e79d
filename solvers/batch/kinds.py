"""The kinds of problem that are searched, each with its solver and its view.

Each is imported on first use: solvers load Numba and views load Pillow, which the parent process can do without.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from solvers.search.catalogue import Kind
from solvers.search.problem import Problem, Solver
from solvers.search.settings import Settings

if TYPE_CHECKING:
    from solvers.report.subject import Solved
    from solvers.report.view import View

SolverMaker = Callable[[Any, Settings], Solver]
ViewMaker = Callable[["Solved"], "View"]


class Parts(NamedTuple):
    solver: SolverMaker
    view: ViewMaker


def _puzzle() -> Parts:
    from solvers.puzzle.solve import PuzzleSolver
    from solvers.report.puzzle_view import PuzzleView

    return Parts(PuzzleSolver, PuzzleView)


def _maze() -> Parts:
    from solvers.maze.solve import MazeSolver
    from solvers.report.maze_view import MazeView

    return Parts(MazeSolver, MazeView)


def _graph() -> Parts:
    from solvers.graph.solve import GraphSolver
    from solvers.report.graph_view import GraphView

    return Parts(GraphSolver, GraphView)


KINDS: dict[Kind, Callable[[], Parts]] = {"puzzle": _puzzle, "maze": _maze, "graph": _graph}


def solver_for(problem: Problem, settings: Settings) -> Solver:
    return KINDS[problem.kind]().solver(problem, settings)


def view_of(solved: "Solved") -> "View":
    return KINDS[solved.problem.kind]().view(solved)
