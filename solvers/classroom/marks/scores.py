"""One student's score. It follows from the assignment and from their own marks, and from nothing else."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from solvers.classroom.marks.book import Book, Mark, Probed, Question, Sort, Table

ORDERS_SHARE = 0.6  # of code under like=
TESTS = ("admissible", "consistent")
_PARTS_OF_A_COLUMN = {"moves": ("path", "optimal"), "order": ("order",), "cost": ("cost",)}


class Fault(NamedTuple):
    """Of the order of one search, in a student's code."""

    tested: str
    mistakes: list[str]  # the usual ones that fit all of its runs
    probed: Probed | None  # if it fails a probe


class Item(NamedTuple):
    """A question, or the questions of one part=."""

    questions: list[Question]
    earned: float

    @property
    def points(self) -> float:
        return self.questions[0].points


def faults_of_the_order(marks: Collection[Mark], probed: Iterable[Probed]) -> list[Fault]:
    probes, faults = {one.tested: one for one in probed}, []
    for tested in dict.fromkeys(mark.tested for mark in marks if mark.tested):
        runs: list[Mark | Probed] = [mark for mark in marks if mark.tested == tested]
        probe = probes.get(tested)
        runs += [probe] if probe else []
        failed = probe if probe and probe.message else None
        if any(run.is_out_of_order for run in runs):
            faults.append(Fault(tested, fitting_all(run.fits for run in runs) or [], failed))
        elif failed:
            faults.append(Fault(tested, [], failed))
    return faults


def fitting_all(fits: Iterable[Sequence[str] | None]) -> list[str] | None:
    """A run with no order rules nothing out."""
    known = [names for names in fits if names is not None]
    return [name for name in known[0] if all(name in names for names in known)] if known else None


def as_they_count(marks: Collection[Mark], faults: Iterable[Fault], book: Book) -> list[Mark]:
    """Each with just the parts that are asked of it, and with what the student's other runs say about those."""
    faulty = {fault.tested for fault in faults}
    failed_tests: dict[tuple[Sort, str], dict[str, float]] = {}  # of each heuristic, wherever it fails them
    for mark in marks:
        if mark.audit:
            failed = failed_tests.setdefault((mark.by, mark.tested), {})
            if mark.audit["admissible"] is False or mark.audit["error"]:
                failed["admissible"] = 0
            if mark.audit["consistent"] is False and mark.audit.get("must_be_consistent"):
                failed["consistent"] = 0
    counted = []
    for mark in marks:
        question, parts = book.questions[mark.question], dict(mark.parts)
        if mark.by == "answer":
            parts = {part: parts.get(part, 0) for part in _asked_of_a_sheet(mark, question, book)}
        elif "order" in parts and (mark.tested in faulty or parts["order"] < 1):
            parts["order"] = 0
            if not mark.fault:  # the evidence lies elsewhere
                mark = mark._replace(fault="order", algorithm="")
        parts = {part: share for part, share in parts.items() if question.shares.get(part)} or parts
        counted.append(mark._replace(parts=parts | failed_tests.get((mark.by, mark.tested), {})))
    return counted


def _asked_of_a_sheet(mark: Mark, question: Question, book: Book) -> list[str]:
    named = {*mark.parts, *question.shares, *(part for one in question.columns for part in _PARTS_OF_A_COLUMN[one])}
    has_an_order = bool(mark.search) or question.key in book.tables
    applies = {"path": True, "optimal": mark.must_be_optimal, "order": has_an_order, "cost": True}
    return [part for part in applies if applies[part] and part in named]


def share_of(mark: Mark, question: Question) -> float:
    """Of its question's points. The mark is as it counts."""
    parts = mark.parts
    if not parts or parts.keys() & TESTS:
        return 0
    weights = [question.shares.get(part, 0) for part in parts]
    if not any(weights):
        weights = [1] * len(parts)
        if mark.by == "program" and "order" in parts:
            others = (1 - ORDERS_SHARE) / (len(parts) - 1)
            weights = [ORDERS_SHARE if part == "order" else others for part in parts]
    return fmean(parts.values(), weights)


def items_of(questions: Iterable[Question], marks: Iterable[Mark], tables: Mapping[str, Table]) -> list[Item]:
    """`questions` are those that the student is set, and the marks are as they count."""
    by_question: dict[str, list[Mark]] = {}
    for mark in marks:
        by_question.setdefault(mark.question, []).append(mark)
    by_item: dict[str, list[Question]] = {}
    for question in sorted(questions, key=lambda question: question.number):
        by_item.setdefault(f"part {question.part}" if question.part else question.key, []).append(question)
    items = []
    for together in by_item.values():
        shares = [_share_of_a_question(one, by_question.get(one.key, []), tables.get(one.key)) for one in together]
        share = float(min(shares) == 1) if together[0].part else shares[0]
        items.append(Item(together, share * together[0].points))
    return items


def _share_of_a_question(question: Question, marks: list[Mark], table: Table | None) -> float:
    """Each sort of work has an equal part in it, and so has each search that a sheet traces."""
    sorts: set[Sort] = {*question.asks, *(mark.by for mark in marks)}
    shares = []
    for sort in sorted(sorts):
        by_search = {mark.search: share_of(mark, question) for mark in marks if mark.by == sort}
        is_traced = sort == "answer" and table and "order" in question.columns
        searches = (table.searches if table and is_traced else ()) or list(by_search) or [""]
        shares.append(fmean(by_search.get(search, by_search.get("", 0)) for search in searches))
    return fmean(shares or [0])
