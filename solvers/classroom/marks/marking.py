"""From a judged run to its mark, and to its check."""

from collections.abc import Iterable, Iterator, Mapping
from typing import get_args

from solvers.classroom.marks.book import Mark
from solvers.classroom.paths import without_folders
from solvers.formats.entries import Entry
from solvers.formats.marking import PLAIN, Marking
from solvers.reports.subject import Check
from solvers.search.records import Audit
from solvers.search.result import Json, Run, Status, format_cost

_KEPT_OF_A_MESSAGE = 1000
_NO_OPTIMUM = "No optimum could be proven to hold it against."


def marks_of(
    question: str,
    runs: Iterable[Run],
    audits: Mapping[str, Audit],
    marking: Marking = PLAIN,
    require: Iterable[str] = (),
) -> Iterator[tuple[Run, Mark]]:
    """Of a heuristic's runs, the worst counts."""
    worst: dict[tuple[str, ...], Run] = {}
    for run in sorted(runs, key=lambda run: (get_args(Status).index(run.status), run.cost or 0)):
        if judgement := run.judgement:
            worst[judgement["who"], judgement["by"], judgement.get("search", "")] = run
    for run in worst.values():
        yield run, _mark_of(question, run, audits.get(run.entry.heuristic or ""), marking, set(require))


def _mark_of(question: str, run: Run, audit: Audit | None, marking: Marking, require: set[str]) -> Mark:
    judgement = run.judgement
    assert judgement
    order = judgement.get("order", {})
    is_code = judgement["by"] != "answer"
    is_right = run.status in ("solved", "unsolvable")
    must_be_optimal = marking.asks_for_the_optimum(require) or judgement.get("must_be_optimal", False)
    parts = _shares_of_path_order_and_cost(run, marking, is_right, must_be_optimal)
    remark = judgement.get("remark", "")
    fault = judgement.get("fault")

    our_count = judgement.get("our_count") if is_right else 0
    if is_code and (tiers := marking.tiers(our_count)):
        share, words = of_the_count(run.count("expanded"), audit, tiers)
        parts["count"] = float(share)
        if is_right:
            remark = f"{remark} {words}"
        remark = remark.strip()
        if is_right and share < 1 and not fault:
            fault = "count"
    if is_code and not is_right:  # code with no legal path earns nothing
        parts = dict.fromkeys(parts, 0)

    return Mark(
        question=question,
        who=judgement["who"],
        by=judgement["by"],
        algorithm=run.algorithm,
        status=run.status,
        cost=run.cost,
        optimal=None if run.optimal == "assumed" else run.optimal,
        fault=fault,
        mistake=judgement.get("mistake", ""),
        audit=_verdicts_of(audit, require),
        parts=parts,
        must_be_optimal=must_be_optimal,
        message=without_folders(f"{run.message}\n{judgement.get('errors', '')}".strip())[:_KEPT_OF_A_MESSAGE],
        remark=remark,
        search=judgement.get("search", ""),
        is_out_of_order="message" in order,
        fits=order.get("fits"),
    )


def _shares_of_path_order_and_cost(
    run: Run, marking: Marking, is_right: bool, must_be_optimal: bool
) -> dict[str, float]:
    """Only the parts that were asked for have one."""
    judgement = run.judgement
    assert judgement
    parts: dict[str, float] = {}
    is_a_sheet_without_moves = judgement["by"] == "answer" and judgement.get("lacks_moves")
    if not is_a_sheet_without_moves:
        parts["path"] = _all_or_nothing(is_right)
        if must_be_optimal:
            parts["optimal"] = _all_or_nothing(run.status == "unsolvable" or bool(run.optimal))
    order = judgement.get("order", {})
    owes_an_order = bool(marking.like) and judgement["by"] == "program"
    if order or owes_an_order:
        parts["order"] = float(order.get("share", 0))
    if "is_cost_right" in judgement:
        parts["cost"] = _all_or_nothing(judgement["is_cost_right"])
    return parts


def _all_or_nothing(is_earned: bool) -> float:
    return 1.0 if is_earned else 0.0


def _verdicts_of(audit: Audit | None, require: set[str]) -> Json | None:
    """What a mark keeps of its heuristic's audit."""
    if not audit:
        return None
    return {
        "admissible": audit.get("admissible"),
        "consistent": audit.get("consistent"),
        "error": audit.get("error"),
        "must_be_consistent": "consistent" in require,
    }


def of_the_count(count: float | None, audit: Audit | None, tiers: list[float]) -> tuple[float, str]:
    if count is None:
        return 0, "No count was printed. Print expanded=N."
    if audit and audit["admissible"] is False:
        return 0, "The heuristic is not admissible, so it earns nothing."
    missed = [most for most in tiers if count > most]
    words = f"{count:,.0f} expansions are more than the {format_cost(missed[0])} allowed" if missed else ""
    return 1 - len(missed) / len(tiers), words and f"{words}{' for the next mark' if tiers[1:] else ''}."


def checks_of(entry: Entry, run: Run, mark: Mark) -> list[Check]:
    """A run that was stopped has not passed, and fails only where more is required."""
    if mark.by == "heuristic" and (mark.status == "error" or mark.parts.keys() == {"path"}):
        return []  # its errors are told with those of our own searches
    name = run.entry.written
    demand = "optimal" if mark.must_be_optimal else "right"
    check = Check(entry.source, entry.problem.directory, entry.title, f"{name} is {demand}", "")
    if run.status == "error":
        errors = (run.judgement or {}).get("errors", "")
        return [check._replace(name=name, failure=f"{run.message}\n{errors}".strip(), is_error=True)]
    if mark.passes:
        return [check]
    if run.status == "limit" and not mark.must_be_optimal and not mark.is_out_of_order:
        return [check._replace(stopped=run.message)]
    is_unproven = run.status == "solved" and run.optimal is None and mark.must_be_optimal
    why = _NO_OPTIMUM if is_unproven else f"{run.message} {mark.remark}".strip()
    return [check._replace(failure=f"{name}: {why}")]
