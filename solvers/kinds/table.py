"""The kinds of problem. The command and the batch reach a kind only through this table.

Each part is imported on first use: the parent process needs no Numba, and solving from Python needs no matplotlib.
"""

import functools
import pkgutil
from typing import TYPE_CHECKING, Any, NamedTuple

from solvers.runtime.errors import InputError, quoted
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import Search

if TYPE_CHECKING:
    from solvers.formats.tiled.tilesets import Opener
    from solvers.judge.checker import Checker
    from solvers.kinds.hints import Hints
    from solvers.reports.subject import Solved
    from solvers.reports.view import View
    from solvers.search.problem import Problem
    from solvers.search.settings import Settings
    from solvers.search.solver import LocalSolver


class Kind(NamedTuple):
    """A part is named MODULE:NAME, and is empty where the kind has none. The defaults serve any `Problem`."""

    abilities: str = "solvers.search.face:USUAL_ABILITIES"
    solver: str = "solvers.kinds.plain.solve:PlainSolver"
    view: str = "solvers.kinds.plain.pages.view:PlainView"
    checker: str = "solvers.judge.checker:Checker"
    reading: str = ""  # its keyword, its options, and what it makes of a file
    edit: str = ""  # draws a problem before and after an edit
    maps: str = ""  # a module that draws many problems over one picture
    definitions: str = ""  # loads the code that the command names
    job: str = ""  # in place of the solver and the view, for a kind that is played and not searched

    built_on: str = ""  # the kind whose files it comes from. An edit may turn a problem of one into the other
    has_a_map: bool = True  # which an edit may change, while the ends stay in their places
    tells_its_ends: bool = True  # its identity's start and goal are those, and no fingerprints
    is_decided: bool = False  # whether it can be solved is known without a search
    shares_work: bool = True  # between its searches, so that their times cannot be compared


KINDS = {
    "puzzle": Kind(
        "solvers.kinds.puzzle:ABILITIES",
        solver="solvers.kinds.puzzle.solve:PuzzleSolver",
        view="solvers.kinds.puzzle.pages.view:PuzzleView",
        checker="solvers.kinds.puzzle.checker:PuzzleChecker",
        reading="solvers.kinds.puzzle.reading.lines:PuzzleReading",
        edit="solvers.kinds.puzzle.pages.edit:draw_edit",
        has_a_map=False,
        is_decided=True,
        shares_work=False,
    ),
    "maze": Kind(
        "solvers.kinds.maze:ABILITIES",
        solver="solvers.kinds.maze.solve:MazeSolver",
        view="solvers.kinds.maze.pages.view:MazeView",
        checker="solvers.kinds.maze.checker:MazeChecker",
        reading="solvers.kinds.maze.reading.lines:MazeReading",
        edit="solvers.kinds.maze.pages.edit:draw_edit",
        maps="solvers.kinds.maze.pages.shared_maps",
        shares_work=False,
    ),
    "level": Kind(
        "solvers.kinds.level:ABILITIES",
        solver="solvers.kinds.level.solve:LevelSolver",
        view="solvers.kinds.level.pages.view:LevelView",
        checker="solvers.kinds.level.checker:LevelChecker",
        reading="solvers.kinds.level.reading.lines:LevelReading",
        edit="solvers.kinds.maze.pages.edit:draw_edit",
        built_on="maze",
        shares_work=False,
    ),
    "graph": Kind(
        "solvers.kinds.graph:ABILITIES",
        solver="solvers.kinds.graph.solve:GraphSolver",
        view="solvers.kinds.graph.pages.view:GraphView",
        checker="solvers.kinds.graph.checker:GraphChecker",
        reading="solvers.kinds.graph.reading.lines:GraphReading",
        shares_work=False,
    ),
    "custom": Kind(
        solver="solvers.kinds.custom.solve:CustomSolver",
        view="solvers.kinds.custom.pages:CustomView",
        checker="solvers.kinds.custom.checker:CustomChecker",
        reading="solvers.kinds.custom.lines:CustomReading",
        tells_its_ends=False,
        edit="solvers.kinds.custom.pages:draw_edit",
        definitions="solvers.kinds.custom.reading:Definitions",
    ),
    "tour": Kind(
        "solvers.kinds.tour:ABILITIES",
        solver="solvers.kinds.tour.solve:TourSolver",
        view="solvers.kinds.tour.pages:TourView",
        checker="solvers.kinds.tour.checker:TourChecker",
        reading="solvers.kinds.tour.reading:TourReading",
        built_on="graph",
    ),
    "hunt": Kind(
        solver="", view="", reading="solvers.kinds.hunt.reading:HuntReading", job="solvers.kinds.hunt.job:HuntJob"
    ),
}
_imported = functools.cache(pkgutil.resolve_name)


def part_of(kind: str, part: str) -> Any:
    """None if the kind has no such part."""
    name = getattr(KINDS[kind], part)
    return _imported(name) if name else None


def kinds_for(search: Search) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.solver and search.is_within(part_of(name, "abilities"))]


def recognise(data: bytes, hints: "Hints", opener: "Opener") -> Any:
    """The format of a file, and what that reads in it."""
    return _imported("solvers.kinds.recognition.recognise:recognise")(data, hints, opener)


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
