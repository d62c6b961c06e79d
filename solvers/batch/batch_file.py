"""batch.json: what a later batch needs of this one, to hold itself against it."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solvers.batch.inputs import Inputs
from solvers.batch.migration import migrated_level
from solvers.batch.planning import Task
from solvers.batch.store import as_json, read_versioned
from solvers.formats.entries import Origin
from solvers.reports.site.levels import UNREAD, Level
from solvers.reports.subject import STATUSES, Check, Summary
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.records import FORMAT
from solvers.search.result import Json

BATCH = "batch.json"
_LARGEST_LAYOUT = 200_000  # bytes, packed
_STORED_IF_ANY = ("part", "hurdles", "entrants", "failed_checks", "marked_ends", "doubts")
_TEXTS = ("directory", "title", "source", "rules", "start", "goal", "status")
_TYPES: dict[str, Any] = {**dict.fromkeys(_TEXTS, str), "cost": int | float | None, "expanded": dict}


def levels_of(task: Task, summary: Summary | None = None, checks: Iterable[Check] = ()) -> list[Level]:
    """One for each name or file that the problem goes by."""
    problem = task.listed.searched
    if problem is None:
        return []
    rules = ", ".join(filter(None, (problem.rules, problem.search_rules.name)))
    level = Level(task.directory, "", "", "", kind=problem.kind, rules=rules, **problem.identity._asdict())
    level.hurdles = problem.hurdles
    if summary:
        level.status, level.cost, level.lower_bound = (
            summary.verdict.status,
            summary.verdict.best,
            summary.verdict.lower_bound,
        )
        counts = zip(summary.algorithms, summary.runs["expanded"].tolist())
        level.expanded = {name: count for name, count in counts if not Algorithm.named(name).who}
        level.entrants = _outcomes_of_the_submissions(summary)
        level.failed_checks = {check.name: check.failure for check in checks if check.is_of_a_line and check.failure}
    entries = {entry.origin: entry for entry in reversed(task.listed.entries)}
    return [
        dataclasses.replace(
            level,
            title=entry.title,
            source=entry.source,
            marked_ends=entry.marked_ends,
            doubts=entry.doubts,
            may_be_unsolvable=bool(entry.expect and entry.expect.status == "unsolvable"),
            **origin._asdict(),
        )
        for origin, entry in entries.items()
    ]


def unread_levels(inputs: Inputs) -> Iterator[Level]:
    """The inputs that gave no problem. One of them may have given one before."""
    faults = [(fault.source, fault.origin, fault.message) for fault in inputs.rejections]
    faults += [(f"{item.path}:1", item.origin, item.reason) for item in inputs.left_out if item.origin != Origin()]
    for source, origin, message in faults:
        yield Level(
            "", origin.name or Path(origin.path).name or source, source, UNREAD, message=message, **origin._asdict()
        )


def _stored(level: Level) -> Json:
    return {name: value for name, value in vars(level).items() if value or name not in _STORED_IF_ANY}


def batch_json(levels: Iterable[Level], tasks: Iterable[Task], unfinished: int) -> bytes:
    shared = (problem.shared_layout for task in tasks if (problem := task.listed.searched))
    layouts = {layout.digest: layout for layout in shared if layout}
    parts = {
        "problems": [_stored(level) for level in levels if level.status != UNREAD],
        "unread": [_stored(level) for level in levels if level.status == UNREAD],
        "terrains": [layouts[key].to_json() for key in sorted(layouts) if layouts[key].byte_count <= _LARGEST_LAYOUT],
    }
    return as_json({"format": FORMAT, "unfinished": unfinished, **parts}, parts)


@dataclass(frozen=True)
class StoredBatch:
    folder: Path
    levels: list[Level]
    layouts: dict[str, Json]  # by digest

    @classmethod
    def read(cls, folder: Path) -> "StoredBatch":
        stored = read_versioned(folder / BATCH) or {}
        if stored.get("unfinished"):
            raise InputError(
                f"the baseline {folder} is of a batch that did not finish. Run that batch to its end first."
            )
        try:
            levels = [_level(level) for level in [*stored["problems"], *stored.get("unread", ())]]
            return cls(folder, levels, {terrain["digest"]: terrain for terrain in stored.get("terrains", ())})
        except (KeyError, TypeError, ValueError):
            raise InputError(
                f"{folder} has no readable {BATCH}. Give --baseline the folder of an earlier site."
            ) from None


def _level(stored: Json) -> Level:
    if not all(isinstance(stored[name], kind) for name, kind in _TYPES.items()):
        raise TypeError
    level = Level(**{name: value for name, value in stored.items() if name in Level.__dataclass_fields__})
    return level if "path" in stored else migrated_level(level, stored["level"])


def _outcomes_of_the_submissions(summary: Summary) -> dict[str, list]:
    """The status and the cost of each. Of a heuristic's runs the worst counts, and a program's comes before those."""
    runs = [
        (Algorithm.named(name), row) for name, row in zip(summary.algorithms, summary.runs) if name in summary.judged
    ]
    runs.sort(key=lambda run: (bool(run[0].who), run[1]["status"], run[1]["cost"]))
    outcomes = {}
    for algorithm, row in runs:
        status = STATUSES[row["status"]]
        cost = row["cost"].item() if status == "solved" else None
        outcomes[algorithm.who or summary.judged[algorithm.name]] = [status, cost]
    return outcomes
