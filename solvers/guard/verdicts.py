"""Whether one problem is worse than it was. What cannot be shown to be no worse counts as worse."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from solvers.batch.stored_problem import StoredProblem
from solvers.kinds.table import KINDS
from solvers.reports.words import failure_of
from solvers.search.result import format_apart, format_cost, same_cost

Worse = Literal["longer", "shorter", "either"]  # which change of cost fails
ChangeKind = Literal["worse", "better", "changed", "same", "new", "unmatched", "gone"]  # the weightiest first
_UNPROVEN = "it was edited, and no run proved that it has not become shorter. Run astar with a larger --max-nodes"
_RIGHT = ("solved", "unsolvable")


class Finding(NamedTuple):
    kind: ChangeKind
    reason: str = ""


def of_a_known_problem(before: StoredProblem, after: StoredProblem, worse: Worse) -> Finding:
    """The weightiest kind of all that is found, with each reason for it."""
    faults = _guesses(before, after) or _newly_failed(before.failed_checks, after)
    if worse != "longer":
        faults += _lost_hurdles(before, after)
    findings = [
        _of_the_status(before, after) or _of_the_cost(before, after, worse) or _of_the_rest(before, after),
        *_of_the_submissions(before, after),
        *(Finding("worse", fault) for fault in faults),
    ]
    kind = min((finding.kind for finding in findings), key=get_args(ChangeKind).index)
    return Finding(kind, "; ".join(finding.reason for finding in findings if finding.kind == kind))


def fault_of_a_new_problem(new: StoredProblem) -> str:
    """Nothing, if it has none."""
    if new.status == "unsolvable" and not new.may_be_unsolvable:
        return "it is new, and unsolvable"
    is_known_to_be_solvable = new.cost is not None or (KINDS[new.kind].is_decided and new.status == "limit")
    if new.status != "unsolvable" and not is_known_to_be_solvable:
        return "it is new, and no run solved it"
    return failure_of(new.doubts) or "; ".join(_newly_failed({}, new))


def _guesses(before: StoredProblem, after: StoredProblem) -> list[str]:
    if after.doubts:
        return [failure_of(after.doubts)]
    if lost := [end for end in before.marked_ends if end not in after.marked_ends]:
        return [f"the baseline marked its {' and '.join(lost)}, which is now only assumed, or gone. Mark it again"]
    return []


def _newly_failed(failed_before: dict[str, str], after: StoredProblem) -> list[str]:
    return [f"it now fails a check: {why}" for name, why in after.failed_checks.items() if name not in failed_before]


def _lost_hurdles(before: StoredProblem, after: StoredProblem) -> list[str]:
    """A level that has lost a door is easier, even if its shortest path is as long."""
    counts = ((name, count, after.hurdles.get(name, 0)) for name, count in before.hurdles.items())
    return [f"its {name} fell from {old:,} to {new:,}" for name, old, new in counts if new < old]


def _is_edited(before: StoredProblem, after: StoredProblem) -> bool:
    return before.content != after.content


def _is_comparable(before: StoredProblem, after: StoredProblem) -> bool:
    """An unedited problem is never worse just because some of the baseline's algorithms did not run."""
    return _is_edited(before, after) or before.expanded.keys() <= after.expanded.keys()


def _of_the_status(before: StoredProblem, after: StoredProblem) -> Finding | None:
    was_solved, is_solved = before.cost is not None, after.cost is not None
    if was_solved and not is_solved and _is_comparable(before, after):
        now = "unsolvable" if after.status == "unsolvable" else "not solved"
        return Finding("worse", f"it was solved, and is now {now}")
    if _is_edited(before, after):
        if after.status == "unsolvable" and before.status != "unsolvable":
            return Finding("changed" if after.may_be_unsolvable else "worse", "it is now unsolvable")
        if after.cost == 0 and before.cost != 0:
            return Finding("worse", "it is now won at its start")
    if is_solved and not was_solved:
        return Finding("better", "it is now solved")
    return None


def _of_the_cost(before: StoredProblem, after: StoredProblem, worse: Worse) -> Finding | None:
    old, new = before.cost, after.cost
    if old is None or new is None:
        return None
    if same_cost(old, new):
        return _of_an_unproven_edit(before, after, worse)
    if not _is_comparable(before, after):
        return Finding("changed", f"it is unedited, and other algorithms ran: they found {format_cost(new)}")

    what = "the cheapest cost" if before.is_proven and after.is_proven else "the best cost found"
    change = f"{what} {'rose' if new > old else 'fell'} from {' to '.join(format_apart(old, new))}"
    if new < old:
        if worse != "longer":
            return Finding("worse", change)
        return _of_an_unproven_edit(before, after, worse) or Finding("better", change)
    if worse == "shorter":
        return Finding("better", change) if after.lower_bound >= old else Finding("worse", _UNPROVEN)
    if _is_edited(before, after) and not after.is_proven:
        change += ". Run dijkstra, or astar with an admissible heuristic, to learn the optimum"
    return Finding("worse", change)


def _of_an_unproven_edit(before: StoredProblem, after: StoredProblem, worse: Worse) -> Finding | None:
    """The best cost found has not risen. But the true one may have changed, unless the runs rule that out."""
    if not _is_edited(before, after):
        return None
    if worse != "longer" and not after.is_proven:
        return Finding("worse", _UNPROVEN)
    is_like_for_like = before.expanded.keys() == after.expanded.keys()
    if not before.is_proven and not is_like_for_like and (after.cost or 0) > before.lower_bound:
        reason = "it was edited, and the baseline proved no optimum to hold it against. Make that with astar"
        return Finding("worse", reason)
    return None


def _of_the_rest(before: StoredProblem, after: StoredProblem) -> Finding:
    if before.status != after.status:
        return Finding("changed", f"it was {before.status}")
    if _is_edited(before, after):
        return Finding("changed", "it was edited, with the same result")
    if any(after.expanded.get(name, count) != count for name, count in before.expanded.items()):
        return Finding("changed", "its node counts differ")
    return Finding("same")


def _of_the_submissions(before: StoredProblem, after: StoredProblem) -> Iterator[Finding]:
    """Each is held against its own earlier result. Costs on an edited problem cannot be compared."""
    for who, (was, old) in before.entrants.items():
        if who not in after.entrants:
            yield Finding("changed", f"{who} no longer takes part")
            continue
        now, new = after.entrants[who]
        if (was in _RIGHT) != (now in _RIGHT):
            yield Finding("worse" if was in _RIGHT else "better", f"{who} went from {was} to {now}")
        elif None not in (old, new) and not _is_edited(before, after) and not same_cost(old, new):
            costs = " to ".join(format_apart(old, new))
            yield Finding("worse" if new > old else "better", f"the cost of {who} went from {costs}")
