"""The kinds of problem. The command and the batch reach a kind only through this table.

Each part is imported on first use: the parent process needs no Numba, and solving from Python needs no matplotlib.
"""

import functools
import pkgutil
from typing import TYPE_CHECKING, Any, NamedTuple

from solvers.kinds import custom, graph, level, maze, puzzle, tour
from solvers.runtime.errors import InputError, quoted
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import Ability, Search

if TYPE_CHECKING:
    from solvers.judge.checker import Checker
    from solvers.reports.subject import Solved
    from solvers.reports.view import View
    from solvers.search.problem import LocalSolver, Problem
    from solvers.search.settings import Settings


class Kind(NamedTuple):
    """A part is named MODULE:NAME, and is empty where the kind has none."""

    abilities: frozenset[Ability] = frozenset()
    solver: str = ""
    view: str = ""
    checker: str = "solvers.judge.checker:Checker"
    edit: str = ""  # draws a problem before and after an edit
    maps: str = ""  # a module that draws many problems over one picture
    job: str = ""  # in place of all those, for a kind that is played and not searched


KINDS = {
    "puzzle": Kind(
        puzzle.ABILITIES,
        solver="solvers.kinds.puzzle.solve:PuzzleSolver",
        view="solvers.kinds.puzzle.pages.view:PuzzleView",
        checker="solvers.kinds.puzzle.checker:PuzzleChecker",
        edit="solvers.kinds.puzzle.pages.edit:draw_edit",
    ),
    "maze": Kind(
        maze.ABILITIES,
        solver="solvers.kinds.maze.solve:MazeSolver",
        view="solvers.kinds.maze.pages.view:MazeView",
        checker="solvers.kinds.maze.checker:MazeChecker",
        edit="solvers.kinds.maze.pages.edit:draw_edit",
        maps="solvers.kinds.maze.pages.shared_maps",
    ),
    "level": Kind(
        level.ABILITIES,
        solver="solvers.kinds.level.solve:LevelSolver",
        view="solvers.kinds.level.pages.view:LevelView",
        checker="solvers.kinds.level.checker:LevelChecker",
        edit="solvers.kinds.maze.pages.edit:draw_edit",
    ),
    "graph": Kind(
        graph.ABILITIES,
        solver="solvers.kinds.graph.solve:GraphSolver",
        view="solvers.kinds.graph.pages.view:GraphView",
        checker="solvers.kinds.graph.checker:GraphChecker",
    ),
    "custom": Kind(
        custom.ABILITIES,
        solver="solvers.kinds.custom.solve:CustomSolver",
        view="solvers.kinds.custom.pages.view:CustomView",
        checker="solvers.kinds.custom.checker:CustomChecker",
    ),
    "tour": Kind(
        tour.ABILITIES,
        solver="solvers.kinds.tour.solve:TourSolver",
        view="solvers.kinds.tour.pages:TourView",
        checker="solvers.kinds.tour.checker:TourChecker",
    ),
    "hunt": Kind(job="solvers.kinds.hunt.job:HuntJob"),
}
_imported = functools.cache(pkgutil.resolve_name)


def part_of(kind: str, part: str) -> Any:
    """None if the kind has no such part."""
    name = getattr(KINDS[kind], part)
    return _imported(name) if name else None


def kinds_for(search: Search) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.solver and search.is_within(kind.abilities)]


def solver_for(problem: "Problem", settings: "Settings") -> "LocalSolver":
    return part_of(problem.kind, "solver")(problem, settings)


def view_of(solved: "Solved") -> "View":
    return part_of(solved.problem.kind, "view")(solved)


def checker_of(problem: "Problem") -> "Checker":
    return part_of(problem.kind, "checker")(problem)


def search_named(typed: str, problem: "Problem") -> str:
    """The full name of one search on this problem. It may be written as on a page, such as A*."""
    from solvers.search.problem import plan

    name = typed.strip().lower().replace("a*", "astar").replace("idastar", "ida").replace(" ", "-")
    names = plan(problem, algorithms_named(name, problem.heuristics))
    if len(names) != 1 or not Algorithm.named(names[0]).search.follows - {"count-goal"}:
        raise InputError(f"{quoted(typed)} is no single search whose order can be marked on this problem. Try astar.")
    return names[0]


@functools.lru_cache(maxsize=64)
def algorithms_named(text: str, user_heuristics: tuple[str, ...] = ()) -> tuple[Algorithm, ...]:
    return Algorithm.typed(text, user_heuristics, kinds_for)
