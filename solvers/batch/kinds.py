"""The kinds of problem that are searched, each with its solver and its view.

Each is imported on first use: the parent process needs no Numba, and solving from Python needs no matplotlib.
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
    solver: Callable[[], SolverMaker]
    view: Callable[[], ViewMaker]


def _puzzle_solver() -> SolverMaker:
    from solvers.puzzle.solve import PuzzleSolver

    return PuzzleSolver


def _puzzle_view() -> ViewMaker:
    from solvers.report.puzzle_view import PuzzleView

    return PuzzleView


def _maze_solver() -> SolverMaker:
    from solvers.maze.solve import MazeSolver

    return MazeSolver


def _maze_view() -> ViewMaker:
    from solvers.report.maze_view import MazeView

    return MazeView


def _graph_solver() -> SolverMaker:
    from solvers.graph.solve import GraphSolver

    return GraphSolver


def _graph_view() -> ViewMaker:
    from solvers.report.graph_view import GraphView

    return GraphView


KINDS: dict[Kind, Parts] = {
    "puzzle": Parts(_puzzle_solver, _puzzle_view),
    "maze": Parts(_maze_solver, _maze_view),
    "graph": Parts(_graph_solver, _graph_view),
}


def solver_for(problem: Problem, settings: Settings) -> Solver:
    return KINDS[problem.kind].solver()(problem, settings)


def view_of(solved: "Solved") -> "View":
    return KINDS[solved.problem.kind].view()(solved)
