"""batch.json: what a later batch needs of this one, to hold itself against it."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solvers.batch.inputs import Inputs
from solvers.batch.migration import migrated_problem
from solvers.batch.planning import Task
from solvers.batch.store import as_json, read_versioned
from solvers.batch.stored_problem import UNREAD, StoredProblem
from solvers.formats.entries import Origin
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


def stored_problems(task: Task, summary: Summary | None = None, checks: Iterable[Check] = ()) -> list[StoredProblem]:
    """One for each name or file that the problem goes by."""
    searched = task.listed.searched
    if searched is None:
        return []
    rules = ", ".join(filter(None, (searched.rules, searched.search_rules.name)))
    problem = StoredProblem(task.directory, "", "", "", kind=searched.kind, rules=rules, **searched.identity._asdict())
    problem.hurdles = searched.hurdles
    if summary:
        problem.status = summary.verdict.status
        problem.cost = summary.verdict.best
        problem.lower_bound = summary.verdict.lower_bound
        counts = zip(summary.algorithms, summary.runs["expanded"].tolist())
        problem.expanded = {name: count for name, count in counts if not Algorithm.named(name).who}
        problem.entrants = _outcomes_of_the_submissions(summary)
        problem.failed_checks = {check.name: check.failure for check in checks if check.is_of_a_line and check.failure}
    entries = {entry.origin: entry for entry in reversed(task.listed.entries)}
    return [
        dataclasses.replace(
            problem,
            title=entry.title,
            source=entry.source,
            marked_ends=entry.marked_ends,
            doubts=entry.doubts,
            may_be_unsolvable=bool(entry.expect and entry.expect.status == "unsolvable"),
            **origin._asdict(),
        )
        for origin, entry in entries.items()
    ]


def unread_problems(inputs: Inputs) -> Iterator[StoredProblem]:
    """The inputs that gave no problem. One of them may have given one before."""
    faults = [(fault.source, fault.origin, fault.message) for fault in inputs.rejections]
    faults += [(f"{item.path}:1", item.origin, item.reason) for item in inputs.left_out if item.origin != Origin()]
    for source, origin, message in faults:
        yield StoredProblem(
            "", origin.name or Path(origin.path).name or source, source, UNREAD, message=message, **origin._asdict()
        )


def _stored(problem: StoredProblem) -> Json:
    return {name: value for name, value in vars(problem).items() if value or name not in _STORED_IF_ANY}


def batch_json(problems: Iterable[StoredProblem], tasks: Iterable[Task], unfinished: int) -> bytes:
    shared = (problem.shared_layout for task in tasks if (problem := task.listed.searched))
    layouts = {layout.digest: layout for layout in shared if layout}
    parts = {
        "problems": [_stored(problem) for problem in problems if problem.status != UNREAD],
        "unread": [_stored(problem) for problem in problems if problem.status == UNREAD],
        "terrains": [layouts[key].to_json() for key in sorted(layouts) if layouts[key].byte_count <= _LARGEST_LAYOUT],
    }
    return as_json({"format": FORMAT, "unfinished": unfinished, **parts}, parts)


@dataclass(frozen=True)
class StoredBatch:
    folder: Path
    problems: list[StoredProblem]
    layouts: dict[str, Json]  # by digest

    @classmethod
    def read(cls, folder: Path) -> "StoredBatch":
        stored = read_versioned(folder / BATCH) or {}
        if stored.get("unfinished"):
            raise InputError(
                f"the baseline {folder} is of a batch that did not finish. Run that batch to its end first."
            )
        try:
            problems = [_problem(problem) for problem in [*stored["problems"], *stored.get("unread", ())]]
            return cls(folder, problems, {terrain["digest"]: terrain for terrain in stored.get("terrains", ())})
        except (KeyError, TypeError, ValueError):
            raise InputError(
                f"{folder} has no readable {BATCH}. Give --baseline the folder of an earlier site."
            ) from None


def _problem(stored: Json) -> StoredProblem:
    if not all(isinstance(stored[name], kind) for name, kind in _TYPES.items()):
        raise TypeError
    problem = StoredProblem(
        **{name: value for name, value in stored.items() if name in StoredProblem.__dataclass_fields__}
    )
    return problem if "path" in stored else migrated_problem(problem, stored["level"])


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
