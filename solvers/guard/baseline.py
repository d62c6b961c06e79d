"""Holds a batch against an earlier site. What cannot be shown to be no worse counts as worse."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args

from solvers.batch.batch_file import StoredBatch, levels_of, unread_levels
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Task
from solvers.guard.matching import Matching, sort_of
from solvers.reports.site.levels import UNREAD, Change, ChangeKind, Level, failure_of
from solvers.runtime.errors import InputError
from solvers.search.result import format_apart, format_cost, same_cost

Worse = Literal["longer", "shorter", "either"]  # which change of cost fails
_UNPROVEN = "it was edited, and no run proved that it has not become shorter. Run astar with a larger --max-nodes"


def read_baseline(folder: Path, out: Path, tasks: list[Task], inputs: Inputs) -> StoredBatch:
    if folder.resolve() == out.resolve():
        raise InputError(
            "the baseline is the output folder itself, which this run would change. Copy it elsewhere first."
        )
    stored = StoredBatch.read(folder)
    matching = Matching(
        stored.levels, [*(level for task in tasks for level in levels_of(task)), *unread_levels(inputs)]
    )
    if not matching.earlier and not matching.faults:
        raise InputError(
            f"no problem in the baseline {folder} matches this batch. Problems match by name=, else by their file, "
            "else by content, and only under the same rules."
        )
    return stored


def compare(before: list[Level], after: list[Level], worse: Worse = "longer") -> list[Change]:
    matching, changes = Matching(before, after), []
    gone = matching.gone
    losses: dict[object, list[Level]] = {}
    for level in sorted(gone, key=lambda level: level.cost or 0):
        losses.setdefault(matching.file(level), []).append(level)
    for level in (level for level in after if level.status != UNREAD):
        earlier = matching.earlier.get(level)
        if earlier and earlier.status != UNREAD:
            verdicts = [_judged(earlier, level, worse), *_of_submissions(earlier, level)]
            faults = _guesses(earlier.marked_ends, level) or _newly_failed(earlier.failed_checks, level)
            faults += _lost_hurdles(earlier, level) if worse != "longer" else []
            verdicts += [("worse", fault) for fault in faults]
            kind = min((kind for kind, _ in verdicts), key=get_args(ChangeKind).index)
            changes.append(Change(kind, earlier, level, "; ".join(why for sort, why in verdicts if sort == kind)))
        elif fault := _fault_of_a_new(level) or failure_of(level.doubts) or "; ".join(_newly_failed({}, level)):
            changes.append(Change("worse", None, level, fault))
        elif earlier:
            changes.append(Change("better", earlier, level, "it can now be read"))
        elif not level.name and (lost := losses.get(matching.file(level))):
            changes.append(_unmatched(lost, level, worse))
        else:
            changes.append(Change("new", None, level))
    changes += [
        Change("worse", level, fault, f"it can no longer be read: {fault.message}")
        for level, fault in matching.faults.items()
    ]
    if worse != "longer":  # the game has become shorter
        return changes + [Change("worse", level, None, "it is gone") for level in gone]
    return changes + [Change("gone", level, None) for level in gone]


def _unmatched(losses: list[Level], level: Level, worse: Worse) -> Change:
    """Lines of one file were added and removed at once, so any new one may be an edit of any that is gone."""
    for lost in (losses[0], losses[-1]):  # the cheapest and the dearest
        is_alike = sort_of(lost) == sort_of(level) and not level.is_query and not (lost.part and level.part)
        if not is_alike or lost.cost is None or level.cost is None or same_cost(level.cost, lost.cost):
            continue
        has_risen = level.cost > lost.cost
        if worse != ("shorter" if has_risen else "longer"):
            change = f"{'rose' if has_risen else 'fell'} from {' to '.join(format_apart(lost.cost, level.cost))}"
            reason = f"it may be an edit of {lost.title}, whose cost then {change}. If it is new, give it a name="
            return Change("worse", None, level, reason)
    return Change("unmatched", None, level)


def _guesses(marked_before: Sequence[str], level: Level) -> list[str]:
    lost = [end for end in marked_before if end not in level.marked_ends]
    if lost and not level.doubts:
        return [f"the baseline marked its {' and '.join(lost)}, which is now only assumed, or gone. Mark it again"]
    return [failure_of(level.doubts)] if level.doubts else []


def _lost_hurdles(before: Level, after: Level) -> list[str]:
    """A level that has lost a door is easier, even if its shortest path is as long."""
    counts = ((name, count, after.hurdles.get(name, 0)) for name, count in before.hurdles.items())
    return [f"its {name} fell from {old:,} to {new:,}" for name, old, new in counts if new < old]


def _newly_failed(before: dict[str, str], level: Level) -> list[str]:
    return [f"it now fails a check: {why}" for name, why in level.failed_checks.items() if name not in before]


def _fault_of_a_new(level: Level) -> str:
    if level.status == "unsolvable":
        return "" if level.may_be_unsolvable else "it is new, and unsolvable"
    is_known_to_be_solvable = level.cost is not None or (level.kind == "puzzle" and level.status == "limit")
    return "" if is_known_to_be_solvable else "it is new, and no run solved it"


def _judged(before: Level, after: Level, worse: Worse) -> tuple[ChangeKind, str]:
    old, new = before.cost, after.cost
    is_edited, is_rerun = before.content != after.content, before.expanded.keys() <= after.expanded.keys()
    if old is not None and new is None and (is_edited or is_rerun):
        return "worse", f"it was solved, and is now {'unsolvable' if after.status == 'unsolvable' else 'not solved'}"
    if old is None and new is None and is_edited and before.status != after.status == "unsolvable":
        return ("changed" if after.may_be_unsolvable else "worse"), "it is now unsolvable"
    if is_edited and new == 0 != old:
        return "worse", "it is now won at its start"
    if old is None and new is not None:
        return "better", "it is now solved"
    if old is not None and new is not None:
        if not is_edited and not is_rerun and not same_cost(old, new):
            return "changed", f"it is unedited, and other algorithms ran: they found {format_cost(new)}"
        if verdict := _by_cost(before, after, old, new, is_edited, worse):
            return verdict
    if before.status != after.status:
        return "changed", f"it was {before.status}"
    if is_edited:
        return "changed", "it was edited, with the same result"
    if any(after.expanded.get(name, count) != count for name, count in before.expanded.items()):
        return "changed", "its node counts differ"
    return "same", ""


def _of_submissions(before: Level, after: Level) -> Iterator[tuple[ChangeKind, str]]:
    """Each is held against its own earlier result. Costs on an edited problem cannot be compared."""
    right = ("solved", "unsolvable")
    for who, (was, old) in before.entrants.items():
        now, new = after.entrants.get(who, (None, None))
        if now is None:
            yield "changed", f"{who} no longer takes part"
        elif (was in right) != (now in right):
            yield ("worse" if was in right else "better"), f"{who} went from {was} to {now}"
        elif old is not None and new is not None and before.content == after.content and not same_cost(old, new):
            yield (
                ("worse" if new > old else "better"),
                f"the cost of {who} went from {' to '.join(format_apart(old, new))}",
            )


def _by_cost(
    before: Level, after: Level, old: float, new: float, is_edited: bool, worse: Worse
) -> tuple[ChangeKind, str] | None:
    def is_proven(level: Level, cost: float) -> bool:
        return level.lower_bound >= cost or same_cost(level.lower_bound, cost)

    was, now = format_apart(old, new)
    what = "the cheapest cost" if is_proven(before, old) and is_proven(after, new) else "the best cost found"
    if new > old and not same_cost(old, new) and worse == "shorter":
        return ("better", f"{what} rose from {was} to {now}") if after.lower_bound >= old else ("worse", _UNPROVEN)
    if new < old and not same_cost(old, new) and worse != "longer":
        return "worse", f"{what} fell from {was} to {now}"
    if is_edited and worse != "longer" and new <= old and not is_proven(after, new):
        return "worse", _UNPROVEN
    if new > old and not same_cost(old, new):
        mend = (
            ""
            if is_proven(after, new) or not is_edited
            else ". Run dijkstra, or astar with an admissible heuristic, to learn the optimum"
        )
        return "worse", f"{what} rose from {was} to {now}{mend}"
    is_like_for_like = before.expanded.keys() == after.expanded.keys()
    if is_edited and not is_proven(before, old) and not is_like_for_like and new > before.lower_bound:
        return "worse", "it was edited, and the baseline proved no optimum to hold it against. Make that with astar"
    return None if same_cost(old, new) else ("better", f"{what} fell from {was} to {now}")
