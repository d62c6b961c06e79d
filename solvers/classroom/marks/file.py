"""marks.json: a site's assignment, marks and handout, for later batches to add to and be held against."""

import contextlib
from typing import Any

from solvers.batch.store import Folder, as_json, read_versioned
from solvers.classroom.marks import migration
from solvers.classroom.marks.book import Book, Mark, Probed, Question, SmallCase, Table
from solvers.classroom.questions import Posed
from solvers.classroom.reading.roster import Label
from solvers.formats.rosters import ClassList, Student
from solvers.runtime.notices import announce
from solvers.search.records import FORMAT
from solvers.search.result import Json

MARKS = "marks.json"


def marks_json(book: Book) -> bytes:
    lists: dict[str, Any] = {
        "handout": book.printed,
        "questions": book.questions.values(),
        "marks": book.marks,
        "probed": book.probed,
    }
    rows = {name: [row._asdict() for row in some] for name, some in lists.items()}
    more = {
        "cases": {who: [case._asdict() for case in some] for who, some in book.cases.items()},
        "audits": book.audits,
        "labels": book.labels,
        "kept_scores": book.kept_scores,
        "tables": book.tables,
        "roster": book.class_list,
        "grade_column": book.grade_column,
        "replaceable": book.replaceable,
    }
    return as_json({"format": FORMAT, **rows, **more}, rows)


def read_book(top: Folder) -> Book:
    stored = read_versioned(top.path / MARKS) if top.holds(MARKS) else None
    with contextlib.suppress(KeyError, TypeError, AttributeError, ValueError):
        if stored and "probed" in stored:
            return _book_of(stored)
        if stored:
            return migration.with_its_scores(_book_of(migration.with_todays_fields(stored, top)), top)
    if top.holds(MARKS):
        announce(f"{top.path / MARKS} is damaged, so the earlier marks come from grades.csv and the problems' folders.")
    return migration.with_its_scores(migration.from_the_folders(top), top)


def _book_of(stored: Json) -> Book:
    questions = {row["key"]: Question(**row) for row in stored["questions"]}
    students, rows, header = stored["roster"] or ([], [], -1)
    return Book(
        questions=questions,
        marks=[Mark(**row) for row in stored["marks"] if questions[row["question"]]],
        probed=[Probed(**row) for row in stored["probed"]],
        cases={who: [SmallCase(**row) for row in rows] for who, rows in stored["cases"].items()},
        audits=stored["audits"],
        labels={who: Label(name, system, tuple(ids)) for who, (name, system, ids) in stored["labels"].items()},
        kept_scores=stored["kept_scores"],
        printed=[Posed(**row) for row in stored["handout"]],
        tables={key: Table(*table) for key, table in stored["tables"].items()},
        class_list=ClassList([Student(*student) for student in students], rows, header) if students else None,
        grade_column=stored["grade_column"],
        replaceable=stored["replaceable"],
    )
