"""The grades as files for other programs: grades.csv, and Gradescope's results."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence

from solvers.classroom.marks.scores import TESTS
from solvers.classroom.marks.submissions import Submission, points_text
from solvers.reports.words import as_text_cell

GRADES = "grades.csv"
_COUNTS = ("problems", "right", "optimal", "wrong", "limit", "error")
_HARMLESS = re.compile(r"-|[-+]?[0-9.,]+")


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    return csv_of([cell if _HARMLESS.fullmatch(cell) else as_text_cell(cell) for cell in map(str, row)] for row in rows)


def csv_of(rows: Iterable[Iterable[str]]) -> bytes:
    """With each cell as it is."""
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(rows)
    # Without a byte-order mark, Excel takes the file for the machine's own code page.
    return file.getvalue().encode("ascii" if file.getvalue().isascii() else "utf-8-sig", "replace")


def grades_sheet(submissions: Sequence[Submission]) -> bytes:
    rows: list[list[object]] = [["who", *_COUNTS, *TESTS, "id", "score", "out_of"]]
    for one in submissions:
        verdicts = ({True: "true", False: "false", None: ""}[one.passes(test)] for test in TESTS)
        own_id = next(iter(one.student.ids), "") if one.student else ""
        counts, score = map(one.counts.__getitem__, _COUNTS), "" if one.is_waiting else points_text(one.score)
        rows.append([one.who, *counts, *verdicts, own_id, score, points_text(one.out_of)])
    return as_csv(rows)


def gradescope_results(submission: Submission) -> bytes:
    """A test for each problem, or for each part=. A hidden problem gives only its score."""
    tests = []
    for item in submission.items:
        first, shown = item.questions[0], {question.key for question in item.questions if not question.is_hidden}
        marks = [mark for mark in submission.all_marks if mark.question in shown]
        said = [text for mark in marks for text in (mark.message, mark.remark) if text]
        for fault in (fault for fault in submission.faults if any(mark.tested == fault.tested for mark in marks)):
            said.append(submission.on_the_order_of(fault))
            said += [f"On {fault.probed.probe}: {fault.probed.message}"] if fault.probed else []
        tests.append({
            "number": str(first.number),
            "name": first.part or ("Hidden problem" if first.is_hidden else first.heading or first.title),
            "score": float(points_text(item.earned)),
            "max_score": item.points,
            "output": "\n".join(said) or ("Passed." if shown and item.earned == item.points else ""),
            "visibility": "visible",
        })  # fmt: skip
    results = {
        "score": float(points_text(submission.score)),
        "output": submission.sentence_for_the_student,
        "stdout_visibility": "hidden",
    }
    return json.dumps(results | {"tests": tests}, indent=1).encode()
