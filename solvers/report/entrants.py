"""The class page, grades.csv, and a page of feedback for each entrant."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from solvers.report.pages import as_bytes, render
from solvers.report.recordings import file_name_of
from solvers.report.subject import Files, Mark, Summary
from solvers.report.view import View
from solvers.report.words import as_text_cell
from solvers.search.problem import Problem
from solvers.search.records import Audit
from solvers.search.result import Run

FEEDBACK = "feedback"
_COUNTS, _TESTS = ("problems", "right", "optimal", "wrong", "limit", "error"), ("admissible", "consistent")
_MOST_CELLS, _MOST_COLUMNS, _MOST_ROWS = 30_000, 300, 500


class Finding(NamedTuple):
    problem: Problem
    run: Run
    view: View


class Audited(NamedTuple):
    problem: Problem
    audit: Audit
    view: View


class SmallCase(NamedTuple):
    finding: Finding
    file: str
    text: str
    command: str
    question: str  # as the program got it


@dataclass
class Entrant:
    who: str
    marks: list[tuple[Summary, Mark]]
    findings: list[tuple[Summary, Finding]] = field(default_factory=list)
    audits: list[Audited] = field(default_factory=list)
    cases: list[SmallCase] = field(default_factory=list)
    unanswered: int = 0  # problems that others answered, and that were made for nobody else
    lacks_a_solver: bool = False  # where others handed in both that and a heuristic

    @property
    def page(self) -> str:
        return f"{FEEDBACK}/{file_name_of(self.who)}.html"

    @property
    def counts(self) -> Counter[str]:
        marks = [] if self.lacks_a_solver else [mark for _, mark in self.marks]
        counts = Counter[str](mark.status for mark in marks)
        counts["problems"], counts["right"] = len(marks), counts["solved"] + counts["unsolvable"]
        counts["optimal"] = sum(mark.optimal is True for mark in marks)
        return counts

    def passes(self, test: str) -> bool | None:
        """None where it has no heuristic, or an audit failed or was of a sample."""
        verdicts = {mark.audit[test] for _, mark in self.marks if mark.audit}
        return False if False in verdicts else True if verdicts == {True} else None

    def answer(self, test: str) -> str:
        audits = [mark.audit for _, mark in self.marks if mark.audit]
        unknown = "–" if not audits else "not audited" if any(one["error"] for one in audits) else "no counterexample"
        return {True: "yes", False: "no", None: unknown}[self.passes(test)]

    @property
    def sentence(self) -> str:
        counts = self.counts
        parts = {"optimal": "optimal", "unsolvable": "rightly unsolvable"}
        right = " and ".join(f"{counts[name]:,} {words}" for name, words in parts.items() if counts[name])
        parts = {"wrong": "wrong", "limit": "stopped at a limit", "error": "with an error"}
        faults = ", ".join(f"{counts[name]:,} {words}" for name, words in parts.items() if counts[name])
        failed = " or ".join(test for test in _TESTS if self.passes(test) is False)
        told = f"{counts['right']:,} of {counts['problems']:,} right" + f" ({right})" * bool(right)
        told += f"; {faults}." if faults else "."
        told = "No program or answer was handed in." if self.lacks_a_solver else told
        told += f" {self.unanswered:,} not answered." * bool(self.unanswered)
        return told + f" The heuristic is not {failed}." * bool(failed)


def draw_entrants(entrants: Sequence[Entrant], summaries: list[Summary]) -> Files:
    numbers = {summary.directory: number for number, summary in enumerate(summaries, 1)}
    judged = [summary for summary in summaries if summary.marks]
    failed_first = sorted(judged, key=lambda summary: all(mark.is_right for mark in summary.marks.values()))
    columns = failed_first[: max(1, min(_MOST_COLUMNS, _MOST_CELLS // len(entrants)))]
    mistakes = Counter(
        mistake for entrant in entrants for mistake in {mark.mistake: 0 for _, mark in entrant.marks} if mistake
    )
    files = {"grades.csv": _grades(entrants)}
    files["class.html"] = render(
        "class.html",
        root="",
        entrants=entrants,
        columns=sorted(columns, key=lambda summary: numbers[summary.directory]),
        problems=len(judged),
        numbers=numbers,
        mistakes=mistakes.most_common(),
    )
    named = _entrants_in_titles(entrants, judged)
    for entrant in entrants:
        # A roster names each problem after a student.
        titles = {
            summary.directory: f"Problem {numbers[summary.directory]:,}"
            if named[summary.title] - {entrant.who.casefold()}
            else summary.title
            for summary, _ in entrant.marks
        }
        files[entrant.page] = render("feedback.html", entrant=entrant, titles=titles, most=_MOST_ROWS)
        files |= {case.file: case.text.encode() for case in entrant.cases}
    return files


def _entrants_in_titles(entrants: Sequence[Entrant], summaries: list[Summary]) -> dict[str, set[str]]:
    names = sorted((re.escape(entrant.who.casefold()) for entrant in entrants), key=len, reverse=True)
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(names)})(?![^\W_])")
    return {summary.title: set(pattern.findall(summary.title.casefold())) for summary in summaries}


def _grades(entrants: Sequence[Entrant]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["who", *_COUNTS, *_TESTS])
    for entrant in entrants:
        verdicts = ({True: "true", False: "false", None: ""}[entrant.passes(test)] for test in _TESTS)
        writer.writerow([as_text_cell(entrant.who), *map(entrant.counts.__getitem__, _COUNTS), *verdicts])
    return as_bytes(file.getvalue())
