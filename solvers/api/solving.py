"""Searches, from Python."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from solvers.api.results import Result
from solvers.formats.options import Options, allow_only, split_options
from solvers.kinds.custom.model import Custom, Live
from solvers.kinds.custom.spellings import is_a_problem
from solvers.kinds.table import algorithms_named, solver_for
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem, plan
from solvers.search.result import Limits, Run, Verdict, mark_optimal
from solvers.search.rules import RULE_OPTIONS
from solvers.search.settings import Settings
from solvers.search.user_heuristic import UserHeuristic

if TYPE_CHECKING:
    import pandas as pd

Estimate = Callable[..., float]  # from a state and the goal; for a problem of your own, from a state
_COLUMNS = ["algorithm", "status", "cost", "steps", "optimal", "expanded", "generated", "peak_frontier", "seconds"]


def solve(
    problem: object,
    algorithm: str = "astar",
    *,
    heuristic: Estimate | None = None,
    rules: str = "",
    max_nodes: int | None = None,
    time_limit: float | None = None,
    assume: str = "",
) -> Result:
    """Run one algorithm. Running out of nodes or time gives the status "limit"; it raises nothing."""
    problem = under(rules, problem)
    own = own_heuristics(heuristic, [problem])
    wanted = _wanted([algorithm], own, [problem])
    if len(wanted) > 1:
        raise InputError(f"solve() runs one algorithm, and {algorithm} names {len(wanted)}. Use compare().")
    settings = _settings(own, max_nodes, time_limit, assume)
    settings = replace(settings, audits_large_spaces=False, measures_depth=False, runs_several=False)
    runs = _runs(problem, wanted, settings)
    if not runs:
        raise InputError(f"{algorithm} does not apply to this {'problem' if problem.version else problem.kind}.")
    if own and runs[0].cost is not None and runs[0].optimal is None and problem.quick_proof:
        usual = Settings(audits_large_spaces=False, measures_depth=False)
        mark_optimal([runs[0], solver_for(problem.under({}), usual).run(problem.quick_proof)])
    columns = {column: getattr(runs[0], column) for column in (*_COLUMNS, "message")}
    return Result(problem, _run=runs[0], _settings=settings, **columns)


def compare(
    problems: object,
    algorithms: Iterable[str] | None = None,
    *,
    heuristic: Estimate | None = None,
    rules: str = "",
    max_nodes: int | None = None,
    time_limit: float | None = None,
    assume: str = "",
) -> "pd.DataFrame":
    """A row for each problem and each algorithm that applies to it; by default the standard ones."""
    import pandas as pd

    problems, wanted, settings = asked(problems, algorithms, heuristic, rules, max_nodes, time_limit, assume)
    rows = []
    for problem in problems:
        runs, place = _runs(problem, wanted, settings), {"directory": problem.directory, "kind": problem.kind}
        facts = problem.citation._asdict() | {
            "page": f"{problem.directory}/index.html",
            "optimum": Verdict.of(runs).optimum,
        }
        facts["name"] = facts["name"] or getattr(problem, "name", "")
        rows += [place | vars(run) | facts for run in runs]
    columns = ["directory", "source", "kind", *_COLUMNS, "name", "page", "optimum", "bucket", "max_depth"]
    types = {"cost": float, "optimal": object if assume else "boolean", "optimum": float}
    return pd.DataFrame(rows, columns=columns).astype(types | dict.fromkeys(("steps", "bucket", "max_depth"), "Int64"))


def asked(
    problems: object,
    algorithms: Iterable[str] | None,
    heuristic: Estimate | None,
    rules: str,
    max_nodes: int | None,
    time_limit: float | None,
    assume: str,
) -> tuple[list[Problem], list[Algorithm] | None, Settings]:
    """The arguments of `compare` and `report`, checked."""
    every = [under(rules, problem) for problem in _listed(problems)]
    settings = _settings(own_heuristics(heuristic, every), max_nodes, time_limit, assume)
    return every, None if algorithms is None else _wanted(_listed(algorithms), settings.heuristics, every), settings


def _settings(own: tuple[UserHeuristic, ...], max_nodes: int | None, time_limit: float | None, assume: str) -> Settings:
    if any(limit is not None and not limit > 0 for limit in (max_nodes, time_limit)):
        raise InputError("max_nodes and time_limit must be above 0.")
    if assume not in ("", "admissible"):
        raise InputError('assume= takes only "admissible".')
    return Settings(Limits(max_nodes, time_limit), heuristics=own, lists_in_full=False, assumes_admissible=bool(assume))


def _listed(one_or_many: Any) -> list[Any]:
    is_many = isinstance(one_or_many, Iterable) and not isinstance(one_or_many, str) and not is_a_problem(one_or_many)
    return list(one_or_many) if is_many else [one_or_many]


def under(rules: str, problem: object) -> Problem:
    if not isinstance(problem, Problem):
        if not is_a_problem(problem) and not isinstance(problem, type):
            makers = "make_puzzle, make_maze, make_graph, make_problem, read or parse"
            raise InputError(f"{reprlib.repr(problem)} is no problem. Make one with {makers}.")
        problem = Custom(Live(problem), type(problem).__name__)
    return problem.under(rule_options(rules)) if rules else problem


def rule_options(rules: str) -> Options:
    """`rules` are options as on a list's line; a preset may stand alone."""
    if not rules:
        return {}
    subject, options = split_options(rules if "=" in rules.split(" ")[0] else f"rules={rules}", has_comments=False)
    allow_only(options | ({subject: ""} if subject else {}), RULE_OPTIONS, "rules")
    return options


def own_heuristics(heuristic: Estimate | None, problems: list[Problem]) -> tuple[UserHeuristic, ...]:
    if heuristic is not None and not callable(heuristic):
        raise InputError("heuristic= takes a function. Name a built-in one with the algorithm, as in astar-manhattan.")
    kinds = dict.fromkeys(problem.kind for problem in problems)
    return tuple(UserHeuristic.from_function(kind, heuristic) for kind in kinds) if heuristic else ()


def _wanted(names: Iterable[str], own: tuple[UserHeuristic, ...], problems: list[Problem]) -> list[Algorithm]:
    """An informed search that names no heuristic takes the user's."""
    wanted: list[Algorithm] = []
    known = (*(one.name for one in own), *dict.fromkeys(name for problem in problems for name in problem.heuristics))
    for name in names:
        if not isinstance(name, str):
            raise InputError('an algorithm is given by its name, such as "astar". Give a function as heuristic=.')
        wanted += algorithms_named(name, known)
    if not own:
        return wanted
    wanted = [replace(a, heuristic=a.heuristic or own[0].name) if a.search.informed else a for a in wanted]
    if all(algorithm.heuristic != own[0].name for algorithm in wanted):
        raise InputError("no chosen algorithm would use heuristic=. Name an informed search alone, such as astar.")
    return wanted


def _runs(problem: Problem, wanted: list[Algorithm] | None, settings: Settings) -> list[Run]:
    solver = solver_for(problem, settings)
    runs = [solver.run(name) for name in plan(problem, wanted, settings.own(problem.kind))]
    mark_optimal(runs)
    return runs
