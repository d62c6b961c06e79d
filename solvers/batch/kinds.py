"""The kinds of problem that are searched, each with its solver, its view and its court.

Each is imported on first use: the parent process needs no Numba, and solving from Python needs no matplotlib.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from solvers.search.catalogue import Kind
from solvers.search.problem import Problem, Solver
from solvers.search.settings import Settings

if TYPE_CHECKING:
    from solvers.judge.court import Court
    from solvers.report.subject import Solved
    from solvers.report.view import View

SolverMaker = Callable[[Any, Settings], Solver]
ViewMaker = Callable[["Solved"], "View"]
CourtMaker = Callable[[Any], "Court"]


class Parts(NamedTuple):
    solver: Callable[[], SolverMaker]
    view: Callable[[], ViewMaker]
    court: Callable[[], CourtMaker]


def _puzzle_solver() -> SolverMaker:
    from solvers.puzzle.solve import PuzzleSolver

    return PuzzleSolver


def _puzzle_view() -> ViewMaker:
    from solvers.report.puzzle_view import PuzzleView

    return PuzzleView


def _puzzle_court() -> CourtMaker:
    from solvers.judge.puzzle_court import PuzzleCourt

    return PuzzleCourt


def _maze_solver() -> SolverMaker:
    from solvers.maze.solve import MazeSolver

    return MazeSolver


def _maze_view() -> ViewMaker:
    from solvers.report.maze_view import MazeView

    return MazeView


def _maze_court() -> CourtMaker:
    from solvers.judge.maze_court import MazeCourt

    return MazeCourt


def _graph_solver() -> SolverMaker:
    from solvers.graph.solve import GraphSolver

    return GraphSolver


def _graph_view() -> ViewMaker:
    from solvers.report.graph_view import GraphView

    return GraphView


def _graph_court() -> CourtMaker:
    from solvers.judge.graph_court import GraphCourt

    return GraphCourt


KINDS: dict[Kind, Parts] = {
    "puzzle": Parts(_puzzle_solver, _puzzle_view, _puzzle_court),
    "maze": Parts(_maze_solver, _maze_view, _maze_court),
    "graph": Parts(_graph_solver, _graph_view, _graph_court),
}


def solver_for(problem: Problem, settings: Settings) -> Solver:
    return KINDS[problem.kind].solver()(problem, settings)


def view_of(solved: "Solved") -> "View":
    return KINDS[solved.problem.kind].view()(solved)


def court_of(problem: Problem) -> "Court":
    return KINDS[problem.kind].court()(problem)
