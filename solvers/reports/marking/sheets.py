"""The grades as files for other programs: grades.csv, a gradebook to upload, and Gradescope's results."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence

from solvers.judge.classroom.roster import ClassList, is_points_row
from solvers.reports.marking.marks import Gradebook, Mark, Question
from solvers.reports.marking.submissions import TESTS, Submission, points_text
from solvers.reports.subject import Files
from solvers.reports.words import as_text_cell

GRADES, GRADEBOOK = "grades.csv", "gradebook.csv"
_COUNTS = ("problems", "right", "optimal", "wrong", "limit", "error")
_HARMLESS = re.compile(r"-|[-+]?[0-9.,]+")


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    file = io.StringIO()
    cells = ((cell if _HARMLESS.fullmatch(cell) else as_text_cell(cell) for cell in map(str, row)) for row in rows)
    csv.writer(file, lineterminator="\n").writerows(cells)
    # Without a byte-order mark, Excel takes the file for the machine's own code page.
    return file.getvalue().encode("ascii" if file.getvalue().isascii() else "utf-8-sig", "replace")


def grade_sheets(submissions: Sequence[Submission], book: Gradebook) -> Files:
    rows: list[list[object]] = [["who", *_COUNTS, *TESTS, "id", "score", "out_of"]]
    for one in submissions:
        verdicts = ({True: "true", False: "false", None: ""}[one.passes(test)] for test in TESTS)
        own_id = next(iter(one.student.ids), "") if one.student else ""
        counts = map(one.counts.__getitem__, _COUNTS)
        rows.append([one.who, *counts, *verdicts, own_id, points_text(one.score), points_text(one.out_of)])
    files = {GRADES: as_csv(rows)}
    if book.class_list:
        files[GRADEBOOK] = as_csv(_gradebook(book.class_list, book, submissions))
    return files


def _headings(class_list: ClassList) -> list[str]:
    return [cell.casefold() for cell in class_list.rows[class_list.header]] if class_list.header >= 0 else []


def _is_moodles(class_list: ClassList) -> bool:
    return {"grade", "maximum grade"} <= set(_headings(class_list))


def _with_the_column(class_list: ClassList, wanted: str) -> tuple[list[list[str]], int]:
    """A copy of the roster's sheet, and the place of the assignment's column, which is added if it is not there."""
    width, wanted = max(map(len, class_list.rows)), wanted or ("Grade" if _is_moodles(class_list) else "Score")
    rows = [[*row, *[""] * (width - len(row))] for row in class_list.rows]
    for place, cell in enumerate(_headings(class_list)):
        if re.fullmatch(rf"{re.escape(wanted.casefold())}( \(\d+\))?", cell):  # Canvas adds the assignment's number
            return rows, place
    return [[*row, wanted if place == class_list.header else ""] for place, row in enumerate(rows)], width


def grades_on_the_roster(book: Gradebook) -> dict[str, str]:
    """By student, for those who have one."""
    if not book.class_list:
        return {}
    rows, column = _with_the_column(book.class_list, book.grade_column)
    grades = {student.name: rows[student.row][column] for student in book.class_list.students}
    return {name: grade for name, grade in grades.items() if grade not in ("", "-")}


def _gradebook(class_list: ClassList, book: Gradebook, submissions: Sequence[Submission]) -> list[list[str]]:
    """The roster's own sheet with the scores. They are scaled to what the sheet says that its column is worth."""
    rows, column = _with_the_column(class_list, book.grade_column)
    possible = next(filter(is_points_row, rows), None)
    if possible and not possible[column]:
        possible[column] = points_text(max(one.out_of for one in submissions))
    of_the_maximum = _headings(class_list).index("maximum grade") if _is_moodles(class_list) else None
    # The instructor's own grade stays: an EX for an absent student, or a penalty given since the work was marked.
    kept = {name for name, grade in grades_on_the_roster(book).items() if grade != book.replaced_grades.get(name)}
    for one in submissions:
        if one.student and one.student.name not in kept:
            row = rows[one.student.row]
            worth = possible[column] if possible else "" if of_the_maximum is None else row[of_the_maximum]
            is_scaled = one.out_of and re.fullmatch(r"\d+([.,]\d+)?", worth)
            score = points_text(one.score * float(worth.replace(",", ".")) / one.out_of if is_scaled else one.score)
            row[column] = score.replace(".", ",") if "," in worth else score
    return rows


def gradescope_results(submission: Submission, questions: Mapping[str, Question]) -> bytes:
    """A test for each problem. A hidden one gives only its score."""
    by_question: dict[str, list[Mark]] = {}
    for mark in submission.all_marks:
        by_question.setdefault(mark.question, []).append(mark)
    tests = []
    for key, marks in by_question.items():
        question, said = questions[key], [text for mark in marks for text in (mark.message, mark.remark) if text]
        tests.append({
            "number": str(question.number),
            "name": "Hidden problem" if question.is_hidden else question.heading or question.title,
            "score": float(points_text(submission.earned[key])),
            "max_score": question.points,
            "output": "" if question.is_hidden else "\n".join(said) or "Right.",
            "visibility": "visible",
        })  # fmt: skip
    results = {
        "score": float(points_text(submission.score)),
        "output": submission.sentence_for_the_student(questions),
        "stdout_visibility": "hidden",
    }
    return json.dumps(results | {"tests": tests}, indent=1).encode()
