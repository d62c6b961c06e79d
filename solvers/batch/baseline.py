"""Compares a batch with an earlier site, through the batch.json that every site has."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from solvers.batch.planning import Task
from solvers.batch.store import FORMAT, read_versioned
from solvers.maze.model import Maze
from solvers.report.subject import Change, Summary
from solvers.search.errors import InputError
from solvers.search.result import Json, format_cost, same_cost

BATCH = "batch.json"
_TEXTS = ("directory", "title", "source", "level", "rules", "start", "goal", "status")
_FIELDS: dict[str, Any] = {**dict.fromkeys(_TEXTS, str), "cost": int | float | None, "expanded": dict}


def levels_of(task: Task, summary: Summary | None = None) -> list[Json]:
    """How a problem is known across edits: a puzzle by its boards, and a maze by each name that it goes by."""
    problem, results = task.listed.problem, {}
    if problem.kind == "hunt":
        return []
    if summary:
        expanded = dict(zip(summary.algorithms, summary.runs["expanded"].tolist()))
        results = {"status": summary.verdict.status, "cost": summary.verdict.best, "expanded": expanded}
    rules, ends = (
        (problem.rules, (str(problem.start), str(problem.goals))) if isinstance(problem, Maze) else ("", ("", ""))
    )
    named = {
        entry.level if isinstance(problem, Maze) else task.directory: entry for entry in reversed(task.listed.entries)
    }
    return [
        {
            "directory": task.directory,
            "title": entry.title,
            "source": entry.source,
            "level": level,
            "rules": rules,
            "start": ends[0],
            "goal": ends[1],
            **results,
        }
        for level, entry in named.items()
    ]


def batch_json(levels: Iterable[Json], unfinished: int) -> bytes:
    lines = ",\n".join(map(json.dumps, levels))
    return f'{{"format": {FORMAT}, "unfinished": {unfinished}, "problems": [\n{lines}\n]}}\n'.encode()


def _is_level(level: object) -> bool:
    return isinstance(level, dict) and all(isinstance(level.get(name, ...), kind) for name, kind in _FIELDS.items())


def read_baseline(folder: Path, out: Path, tasks: list[Task]) -> list[Json]:
    if folder.resolve() == out.resolve():
        raise InputError(
            "the baseline is the output folder itself, which this run would change. Copy it elsewhere first."
        )
    stored = read_versioned(folder / BATCH) or {}
    if stored.get("unfinished"):
        raise InputError(f"the baseline {folder} is of a batch that did not finish. Run that batch to its end first.")
    levels = stored.get("problems")
    if not isinstance(levels, list) or not all(map(_is_level, levels)):
        raise InputError(f"{folder} has no readable {BATCH}. Give --baseline the folder of an earlier site.")
    if not any(
        before and after for before, after in _pairs(levels, [level for task in tasks for level in levels_of(task)])
    ):
        raise InputError(
            f"no problem in the baseline {folder} matches this batch. Mazes match by name= or relative path, and rules."
        )
    return levels


def _pairs(before: list[Json], after: list[Json]) -> list[tuple[Json | None, Json | None]]:
    """Within one level, match what is identical, then by both ends, then by either, then the rest in order."""
    matches: dict[int, Json] = {}
    details = (("directory",), ("start", "goal"), ("goal",), ("start",), ())
    for detail in details:
        sides: dict[object, tuple[list[Json], list[Json]]] = defaultdict(lambda: ([], []))
        taken = {id(level) for level in matches.values()} | set(matches)
        for side, levels in enumerate((before, after)):
            for level in levels:
                if id(level) not in taken:
                    sides[level["level"], level["rules"], *(level[name] for name in detail)][side].append(level)
        for old, new in sides.values():
            if len(old) == len(new):
                matches |= {id(level): earlier for earlier, level in zip(old, new)}
    taken = {id(level) for level in matches.values()}
    return [(matches.get(id(level)), level) for level in after] + [
        (level, None) for level in before if id(level) not in taken
    ]


def compare(before: list[Json], after: list[Json]) -> list[Change]:
    return [_change(*pair) for pair in _pairs(before, after)]


def _change(before: Json | None, after: Json | None) -> Change:
    if before is None or after is None:
        return Change("new" if after else "gone", before, after)
    old, new = before["cost"], after["cost"]
    if old is not None and new is None:
        return Change(
            "worse",
            before,
            after,
            f"it was solved, and is now {'unsolvable' if after['status'] == 'unsolvable' else 'not solved'}",
        )
    if old is None and new is not None:
        return Change("better", before, after, "it is now solved")
    if old is not None and not same_cost(old, new):
        reason = f"the cheapest cost {'rose' if new > old else 'fell'} from {format_cost(old)} to {format_cost(new)}"
        return Change("worse" if new > old else "better", before, after, reason)
    if before["directory"] != after["directory"] or before["status"] != after["status"]:
        return Change(
            "changed",
            before,
            after,
            "it was edited, with the same result"
            if before["status"] == after["status"]
            else f"it was {before['status']}",
        )
    if any(after["expanded"].get(name, count) != count for name, count in before["expanded"].items()):
        return Change("changed", before, after, "its node counts differ")
    return Change("same", before, after)
