"""From a judged run to its mark, and to its check."""

from collections.abc import Iterable, Iterator, Mapping
from typing import get_args

from solvers.classroom.marks.book import Mark
from solvers.formats.entries import Entry
from solvers.formats.marking import PLAIN, Marking
from solvers.reports.subject import Check
from solvers.search.records import Audit
from solvers.search.result import Run, Status, format_cost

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
    by, order, is_right = judgement["by"], judgement.get("order", {}), run.status in ("solved", "unsolvable")
    must_be_optimal = marking.asks_for_the_optimum(require) or judgement.get("must_be_optimal", False)
    parts, remark = dict[str, float](), judgement.get("remark", "")
    if by != "answer" or not judgement.get("lacks_moves"):
        parts["path"] = is_right
        if must_be_optimal:
            parts["optimal"] = run.status == "unsolvable" or bool(run.optimal)
    if order or (marking.like and by == "program"):
        parts["order"] = order.get("share", 0)
    if "is_cost_right" in judgement:
        parts["cost"] = judgement["is_cost_right"]
    if by != "answer" and (tiers := marking.tiers(judgement.get("our_count") if is_right else 0)):
        parts["count"], words = of_the_count(run.count("expanded"), audit, tiers)
        remark = f"{remark} {words if is_right else ''}".strip()
    earns = is_right or by == "answer"  # code with no legal path earns nothing
    verdicts = {test: audit.get(test) for test in ("admissible", "consistent", "error")} if audit else None
    return Mark(
        question=question,
        who=judgement["who"],
        by=by,
        algorithm=run.algorithm,
        status=run.status,
        cost=run.cost,
        optimal=run.optimal,
        fault=judgement.get("fault") or ("count" if is_right and parts.get("count", 1) < 1 else None),
        mistake=judgement.get("mistake", ""),
        audit=verdicts and verdicts | {"must_be_consistent": "consistent" in require},
        parts={name: float(share) if earns else 0 for name, share in parts.items()},
        must_be_optimal=must_be_optimal,
        message=f"{run.message}\n{judgement.get('errors', '')}".strip()[:_KEPT_OF_A_MESSAGE],
        remark=remark,
        search=judgement.get("search", ""),
        is_out_of_order="message" in order,
        fits=order.get("fits"),
    )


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
