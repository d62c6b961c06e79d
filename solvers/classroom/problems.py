"""Marks problems that students wrote: each by its optimum, and its heuristic by the audit and the count of A*."""

import functools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solvers.classroom.marks.book import Mark
from solvers.classroom.marks.marking import of_the_count
from solvers.classroom.paths import without_folders
from solvers.formats.entries import Entry
from solvers.judge.heuristics import Found, read_code
from solvers.judge.host import Stopped, hosts_for
from solvers.kinds.custom.model import Custom, Live, OfEachStudent
from solvers.reports.pages import render
from solvers.reports.subject import Check
from solvers.reports.words import counterexample_sentence
from solvers.runtime.errors import Fault, InputError, UserCodeError
from solvers.runtime.limits import Allowance
from solvers.search.records import Audit
from solvers.search.result import Limits, Run, Status, Verdict
from solvers.search.settings import Settings

_AUDITED_WHOLE, _AUDITED_OF_MORE = 5000, 1000  # states


class Examined(NamedTuple):
    blind: Run
    informed: Run | None = None
    audit: Audit | None = None


def check_the_lines(lines: Sequence[Entry]) -> None:
    for entry in lines:
        if not entry.expect:
            raise InputError(
                f"{entry.source}: each student's code makes this problem, so its line needs the right optimum in "
                "expect=. To give them all your own problem, add like= or call=."
            )
        if entry.marking.tiers(None) is None:
            raise InputError(f"{entry.source}: most-expanded= needs plain counts here, as we have no heuristic for it.")


def _examined(problem: Custom, limits: Limits, is_counted: bool) -> Examined:
    """In the student's host."""
    from solvers.kinds.custom.solve import CustomSolver

    class Solver(CustomSolver):
        def audited(self, heuristic: str) -> np.ndarray:
            """A student's heuristic may be slow, so on a large space it is mostly tried where A* has tried it."""
            numbers = self.listing.audited
            if len(numbers) <= _AUDITED_WHOLE:
                return numbers
            is_known = [self.listed_state(number) in estimates for number in numbers.tolist()]
            return np.union1d(numbers[is_known], numbers[:_AUDITED_OF_MORE])

    solver, name, estimates = Solver(problem, Settings(limits, measures_depth=False)), problem.usual_heuristic, {}  # type: ignore[var-annotated]
    blind = solver.run("dijkstra")
    if not name or blind.status == "limit":
        return Examined(blind, blind if is_counted else None)
    heuristic = solver.heuristics[name]
    solver.heuristics[name] = lambda state: (
        estimates[state] if state in estimates else estimates.setdefault(state, heuristic(state))
    )
    try:
        return Examined(blind, solver.run(f"astar-{name}") if is_counted else None, solver.audit((name,))[name])
    except UserCodeError as error:
        return Examined(blind, None, Audit(admissible=None, consistent=None, error=str(error)))


class _Smallest:
    start, is_goal = 0, staticmethod(bool)

    def successors(self, state: int) -> list[tuple[str, int, float]]:
        return [("on", 1, 1)]

    def heuristic(self, state: int) -> float:
        return 0


def marks_of_a_student(
    lines: Sequence[tuple[Entry, Found]], limits: Limits, allowance: Allowance, require: Collection[str]
) -> list[Mark]:
    """For a worker. Each line comes with the student's file for it."""
    if allowance.confinement:  # a confined host can keep nothing that it compiles, so that is done here
        _examined(Custom(Live(_Smallest()), "").under({}), limits, is_counted=True)
    read, marks = functools.cache(read_code), []
    for entry, found in lines:
        line = entry.problem
        assert isinstance(line, OfEachStudent)
        about = functools.partial(_mark, entry, found.who, line.group)
        if found.lack:
            marks.append(about("error", "crash", f"The problem could not be made: {found.lack}."))
            continue
        problem = line.made_by(read(found.path, found.own))
        arguments = problem, replace(limits, seconds=allowance.seconds), bool(entry.marking.most_expanded)
        try:
            host = hosts_for(allowance).host_of(problem.code)
            examined = Examined(*host.call(None, [line.group] * 3, problem.memory([], limits), _examined, *arguments))
        except Stopped as stopped:
            marks.append(about("limit" if stopped.fault == "time" else "error", stopped.fault, str(stopped)))
        except (UserCodeError, InputError, MemoryError) as error:
            marks.append(about("error", "crash", str(error).replace(f"{found.own[0]}/", "")))
        else:
            marks.append(_weighed(about("solved", None, ""), entry, examined, require))
    return [_with_its_finding(mark) for mark in marks]


def _mark(entry: Entry, who: str, name: str, status: Status, fault: Fault | None, message: str) -> Mark:
    parts = {"path": 0.0} | ({"count": 0.0} if entry.marking.most_expanded else {})
    return Mark(
        entry.question, who, "problem", "", status, None, None, fault, "", None, parts, message=message, tested=name
    )


def _weighed(mark: Mark, entry: Entry, examined: Examined, require: Collection[str]) -> Mark:
    blind, informed, audit = examined
    assert entry.expect
    if blind.status == "limit":
        return mark._replace(status="limit", fault="time", message=f"Its optimum was not found. {blind.message}")
    if failure := entry.expect.failure(Verdict.of([blind])):
        return mark._replace(status="wrong", fault="cost", cost=blind.cost, message=f"The problem is wrong: {failure}.")
    mark = mark._replace(status=blind.status, cost=blind.cost, optimal=blind.cost is not None or None)
    parts = {**mark.parts, "path": 1.0}
    if audit:
        verdicts = {test: audit.get(test) for test in ("admissible", "consistent", "error")}
        mark = mark._replace(audit=verdicts | {"must_be_consistent": "consistent" in require})
        if error := audit.get("error"):
            return mark._replace(parts=parts, fault="heuristic", message=error)
        for test in ("admissible", *({"consistent"} & set(require))):
            if example := audit["counterexamples"].get(test):  # type: ignore[call-overload]
                words = f"The heuristic is not {test}: {counterexample_sentence(example)}."
                return mark._replace(parts=parts, fault="heuristic", message=words)
    if informed and informed.status == "limit":
        return mark._replace(
            parts=parts, fault="count", message=f"A* with the heuristic did not finish. {informed.message}"
        )
    if informed:
        parts["count"], words = of_the_count(informed.expanded, None, entry.marking.tiers(0) or [])
        mark = mark._replace(
            fault="count" if words else None, remark=words or f"A* expands {informed.expanded:,} states."
        )
    return mark._replace(parts=parts)


def _with_its_finding(mark: Mark) -> Mark:
    message = without_folders(mark.message)
    return mark._replace(message=message, finding=render("message.html", message=message).decode()) if message else mark


def checks_of(lines: Sequence[Entry], marks: Sequence[Mark]) -> Iterator[Check]:
    by_question = {entry.question: entry for entry in lines}
    for mark in marks:
        entry, why = by_question[mark.question], f"{mark.who}: {mark.message or mark.remark}"
        yield Check(entry.source, "", entry.title, f"the problem of {mark.who} is right", why if mark.fault else "")
