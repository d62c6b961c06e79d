"""What the first release stored, as later ones store it. It had the same format number, and fewer fields."""

import os
from pathlib import Path

from solvers.reports.site.levels import Level
from solvers.search.algorithm import Algorithm
from solvers.search.result import Json


def migrated_level(level: Level, known_as: str) -> Level:
    """It stored one name or relative path for a maze, none for a puzzle, and no bounds."""
    level.kind = "maze" if level.rules else "puzzle"
    level.content = "-".join(level.directory.split("-")[-3:]) if level.rules else level.directory
    source = Path(os.path.normpath(level.source.rpartition(":")[0])).as_posix()
    if level.rules and known_as == level.title:
        level.name = known_as
    elif level.rules:
        level.path = source if f"/{source}".endswith(f"/{known_as}") else known_as
        level.depth = len(Path(known_as).parts)
    else:
        level.path = "" if source == "stdin" else source
    level.path = "" if level.path == "stdin" else level.path
    searches = (Algorithm.named(name).search for name in level.expanded)
    if level.cost is not None and any(search.promise != "none" for search in searches):
        level.lower_bound = level.cost
    return level


def migrated_results(results: Json) -> Json:
    """It always counted the goal among the states expanded."""
    for run in results.get("runs", ()):
        run.setdefault("taken", run["expanded"])
    return results
