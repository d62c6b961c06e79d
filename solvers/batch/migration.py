"""What the first release stored, as later ones store it. It had the same format number, and fewer fields."""

import os
from pathlib import Path

from solvers.batch.stored_problem import StoredProblem
from solvers.search.algorithm import Algorithm
from solvers.search.result import Json


def migrated_problem(problem: StoredProblem, known_as: str) -> StoredProblem:
    """It stored one name or relative path for a maze, none for a puzzle, and no bounds."""
    problem.kind = "maze" if problem.rules else "puzzle"
    problem.content = "-".join(problem.directory.split("-")[-3:]) if problem.rules else problem.directory
    source = Path(os.path.normpath(problem.source.rpartition(":")[0])).as_posix()
    if problem.rules and known_as == problem.title:
        problem.name = known_as
    elif problem.rules:
        problem.path = source if f"/{source}".endswith(f"/{known_as}") else known_as
        problem.depth = len(Path(known_as).parts)
    else:
        problem.path = "" if source == "stdin" else source
    problem.path = "" if problem.path == "stdin" else problem.path
    searches = (Algorithm.named(name).search for name in problem.expanded)
    if problem.cost is not None and any(search.promise != "none" for search in searches):
        problem.lower_bound = problem.cost
    return problem


def migrated_results(results: Json) -> Json:
    """It always counted the goal among the states expanded."""
    for run in results.get("runs", ()):
        run.setdefault("taken", run["expanded"])
    return results
