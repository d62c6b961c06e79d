"""changes.html: what changed since the baseline, with each edited problem before and after."""

import contextlib
import re
from collections import Counter
from typing import NamedTuple, get_args

from solvers.batch.batch_file import StoredBatch
from solvers.batch.runner import Runner
from solvers.batch.store import Folder
from solvers.batch.stored_problem import StoredProblem
from solvers.guard.verdicts import ChangeKind
from solvers.kinds.table import KINDS, part_of
from solvers.reports.edits import Edit, Side
from solvers.reports.pages import render
from solvers.reports.subject import Files
from solvers.reports.words import soft_lock_failure
from solvers.runtime.errors import InputError

PAGE = "changes.html"
_MOST_DRAWN, _MOST_LISTED = 40, 400


class Change(NamedTuple):
    kind: ChangeKind
    before: StoredProblem | None
    after: StoredProblem | None
    reason: str = ""


def moved_ends(before: StoredProblem, after: StoredProblem) -> list[str]:
    """In words. Only cells are stored so that they can be read."""
    if not after.kind or not KINDS[after.kind].tells_its_ends:
        return []
    sentences = []
    for end, sides in (("start", (before.start, after.start)), ("goal", (before.goal, after.goal))):
        old, new = ("; ".join(map(",".join, re.findall(r"\((\d+), (\d+)\)", side))) for side in sides)
        if all(sides) and sides[0] != sides[1]:
            sentences.append(f"The {end} moved from {old} to {new}." if old and new else f"The {end} has changed.")
    return sentences


def draw_changes(changes: list[Change], earlier: StoredBatch, runner: Runner, failures: int) -> Files:
    files = Files()
    drawn = _edits(changes, earlier, runner, files)
    counts = Counter(change.kind for change in changes)
    remarks = {after: _remarks(before, after, earlier, runner) for _, before, after, _ in _listed(changes) if after}
    shown = {"drawn": drawn, "remarks": remarks, "moved_ends": moved_ends, "most": _MOST_LISTED}
    return files | {PAGE: render(PAGE, root="", changes=changes, counts=counts, failures=failures, **shown)}


def _listed(changes: list[Change]) -> list[Change]:
    by_kind = ([change for change in changes if change.kind == kind] for kind in get_args(ChangeKind) if kind != "same")
    return [change for alike in by_kind for change in alike[:_MOST_LISTED]]


def _remarks(before: StoredProblem | None, after: StoredProblem, earlier: StoredBatch, runner: Runner) -> list[str]:
    """Why it has no solution, as the console says; and any soft lock that it did not have."""
    if after.directory not in runner.finished:
        return []
    remarks = [runner.finished[after.directory][0].sentence] if after.cost is None else []
    if before and before.directory and before.content != after.content and after.cost is not None:
        with contextlib.suppress(InputError):
            folders = earlier.folder / before.directory, runner.options.out / after.directory
            old, new = ((Folder(folder).results() or {}).get("soft_locks") for folder in folders)
            is_new = new and new["dead"] and not (old and old["dead"])
            if is_new and "softlocks=none" not in after.failed_checks:
                had = "It had no soft lock" if old and old["is_whole"] else "The baseline knew of no soft lock"
                remarks.append(f"{had}, and now {soft_lock_failure(new)}.")
    return remarks


def _edits(changes: list[Change], earlier: StoredBatch, runner: Runner, files: Files) -> dict[StoredProblem, Edit]:
    """The edited problems before and after, the worse ones first. Their pictures are added to the files."""
    problems = {task.directory: problem for task in runner.tasks if (problem := task.listed.searched)}
    edited = [
        (before, after)
        for _, before, after, _ in sorted(changes, key=lambda change: change.kind != "worse")
        if before and after and before.directory and after.directory and before.content != after.content
    ]
    edits = {}
    for before, after in edited[:_MOST_DRAWN]:
        draw, layout = part_of(after.kind, "edit"), problems[after.directory].shared_layout
        with contextlib.suppress(InputError, TypeError, KeyError, ValueError):  # the verdict stands without its picture
            old, new = Folder(earlier.folder / before.directory), Folder(runner.options.out / after.directory)
            sides = (
                Side(old.results(), earlier.layouts.get(before.layout), old.read),
                Side(new.results(), layout.to_json() if layout else None, new.read),
            )
            if draw and all(side.results for side in sides):
                edits[after] = draw(sides, files)
    return edits
