"""Holds a batch against an earlier site: pairs their problems, judges each pair, and reports what changed."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from solvers.batch.batch_file import StoredBatch, stored_problems, unread_problems
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Task
from solvers.batch.runner import Addition, Runner
from solvers.batch.store import Folder
from solvers.batch.stored_problem import UNREAD, StoredProblem
from solvers.guard import verdicts
from solvers.guard.changes import PAGE, Change, draw_changes
from solvers.guard.matching import Matching, sort_of
from solvers.guard.verdicts import ChangeKind, Worse
from solvers.reports.edits import PICTURE_PREFIX
from solvers.reports.site.index import Batch, Notice
from solvers.reports.subject import Check, Files
from solvers.runtime.errors import InputError
from solvers.search.result import format_apart, same_cost


class Baseline(Addition):
    top_files = (PAGE,)

    def __init__(self, folder: Path, out: Path, inputs: Inputs, worse: Worse) -> None:
        if folder.resolve() == out.resolve():
            raise InputError(
                "the baseline is the output folder itself, which this run would change. Copy it elsewhere first."
            )
        self._earlier, self._unread, self._worse = StoredBatch.read(folder), list(unread_problems(inputs)), worse

    def admit(self, tasks: list[Task]) -> None:
        planned = [problem for task in tasks for problem in stored_problems(task)]
        matching = Matching(self._earlier.problems, planned + self._unread)
        if not matching.earlier and not matching.faults:
            raise InputError(
                f"no problem in the baseline {self._earlier.folder} matches this batch. Problems match by name=, else "
                "by their file, else by content, and only under the same rules."
            )

    def publish(self, batch: Batch, runner: Runner, top: Folder, kept: set[str]) -> Files:
        if batch.unfinished:
            return {}
        changes = compare(self._earlier.problems, runner.stored_problems() + self._unread, self._worse)
        batch.checks += _checks(changes)
        batch.notices.append(_notice(changes))
        kept -= {name for name in kept if name.startswith(PICTURE_PREFIX)}
        return draw_changes(changes, self._earlier, runner, len(batch.failures))


def compare(before: list[StoredProblem], after: list[StoredProblem], worse: Worse) -> list[Change]:
    matching = Matching(before, after)
    gone = matching.gone
    lost_by_file: dict[object, list[StoredProblem]] = {}
    for problem in sorted(gone, key=lambda problem: problem.cost or 0):
        lost_by_file.setdefault(matching.file(problem), []).append(problem)

    changes = []
    for problem in after:
        if problem.status != UNREAD:
            lost = lost_by_file.get(matching.file(problem), [])
            changes.append(_change_of(problem, matching.earlier.get(problem), lost, worse))
    for problem, fault in matching.faults.items():
        changes.append(Change("worse", problem, fault, f"it can no longer be read: {fault.message}"))
    for problem in gone:
        # Without it the game is shorter.
        changes.append(
            Change("gone", problem, None) if worse == "longer" else Change("worse", problem, None, "it is gone")
        )
    return changes


def _change_of(
    problem: StoredProblem, earlier: StoredProblem | None, lost: list[StoredProblem], worse: Worse
) -> Change:
    """`lost` are the problems that its file no longer has, the cheapest first."""
    if earlier and earlier.status != UNREAD:
        kind, reason = verdicts.of_a_known_problem(earlier, problem, worse)
        return Change(kind, earlier, problem, reason)
    if fault := verdicts.fault_of_a_new_problem(problem):
        return Change("worse", None, problem, fault)
    if earlier:
        return Change("better", earlier, problem, "it can now be read")
    if lost and not problem.name:
        return _unmatched(problem, lost, worse)
    return Change("new", None, problem)


def _unmatched(problem: StoredProblem, lost: list[StoredProblem], worse: Worse) -> Change:
    """Lines of one file were added and removed at once, so any new one may be an edit of any that is gone."""
    for other in (lost[0], lost[-1]):
        are_told_apart = problem.is_query or (other.part and problem.part)
        if are_told_apart or sort_of(other) != sort_of(problem):
            continue
        if other.cost is None or problem.cost is None or same_cost(problem.cost, other.cost):
            continue
        has_risen = problem.cost > other.cost
        if worse in ("either", "longer" if has_risen else "shorter"):
            change = f"{'rose' if has_risen else 'fell'} from {' to '.join(format_apart(other.cost, problem.cost))}"
            reason = f"it may be an edit of {other.title}, whose cost then {change}. If it is new, give it a name="
            return Change("worse", None, problem, reason)
    return Change("unmatched", None, problem)


def _checks(changes: list[Change]) -> Iterator[Check]:
    """What was not matched has not passed, so it gets no check unless it fails one."""
    name = "is no worse than the baseline"
    for kind, before, after, reason in changes:
        failure = reason if kind == "worse" else ""
        if after and (before or failure):
            title = before.title if before and after.status == UNREAD else after.title
            yield Check(after.source, after.directory, title, name, failure)
        elif before and failure:
            yield Check(before.source, "", before.title, name, failure)


def _notice(changes: list[Change]) -> Notice:
    counts = Counter(change.kind for change in changes)
    text = ", ".join(f"{counts[kind]:,} {kind}" for kind in get_args(ChangeKind) if counts[kind])
    if counts["worse"]:
        return Notice("Since the baseline", text, PAGE, "bad")
    return Notice("Since the baseline", text, PAGE, "" if counts["unmatched"] or counts["gone"] else "good")
