"""marks.json: a site's marks and the questions of its handout, for later batches to add to and be held against."""

import contextlib

from solvers.batch.guard.batch_file import StoredBatch
from solvers.batch.store import Folder, as_json, read_versioned
from solvers.judge.classroom.questions import Posed
from solvers.judge.classroom.roster import ClassList, Student
from solvers.reports.marking.marks import UNKNOWN_OWNER, Gradebook, Mark, Question, SmallCase, marks_of, with_the_lacks
from solvers.reports.paper.handout import HANDOUT
from solvers.runtime.errors import InputError
from solvers.search.records import FORMAT
from solvers.search.result import Run, Verdict

MARKS = "marks.json"


def marks_json(book: Gradebook) -> bytes:
    lists = {"handout": book.printed, "questions": book.questions.values(), "marks": book.marks}
    rows = {name: [row._asdict() for row in some] for name, some in lists.items()}  # type: ignore[attr-defined]
    cases = {who: [case._asdict() for case in some] for who, some in book.cases.items()}
    more = {
        "cases": cases,
        "audits": book.audits,
        "table_rows": book.table_rows,
        "roster": book.class_list,
        "grade_column": book.grade_column,
        "replaced_grades": book.replaced_grades,
    }
    return as_json({"format": FORMAT, **rows, **more}, rows)


def read_gradebook(top: Folder) -> Gradebook:
    stored = read_versioned(top.path / MARKS) if top.holds(MARKS) else None
    with contextlib.suppress(KeyError, TypeError, AttributeError):
        if stored:
            questions = {row["key"]: Question(**row) for row in stored["questions"]}
            marks = [Mark(**row) for row in stored["marks"] if questions[row["question"]]]
            cases = {who: [SmallCase(**row) for row in rows] for who, rows in stored["cases"].items()}
            book = Gradebook(questions, marks, cases, stored["audits"], [Posed(**row) for row in stored["handout"]])
            book.table_rows, book.grade_column = stored.get("table_rows", {}), stored.get("grade_column", "")
            book.replaced_grades = stored.get("replaced_grades", {})
            if stored.get("roster"):
                students, rows, header = stored["roster"]
                book.class_list = ClassList([Student(*student) for student in students], rows, header)
            return book
    return _from_the_folders(top)


def _from_the_folders(top: Folder) -> Gradebook:
    """For a site that has no sound marks.json. Its problems' folders still hold the judged runs."""
    book = Gradebook()
    if top.holds(HANDOUT):
        with contextlib.suppress(InputError):
            named = (level for level in StoredBatch.read(top.path).levels if level.directory)
            book.printed = [Posed("", one.title, one.directory, 0) for one in named]
    for path in sorted(top.path.iterdir()) if top.holds("grades.csv") else ():
        with contextlib.suppress(InputError):  # a later version's
            folder = Folder(path) if path.is_dir() else None
            results = folder.results() if folder and folder.name == path.name else None
            if results and (runs := [Run.from_json(run) for run in results.get("runs", ()) if run.get("judgement")]):
                key, verdict = f"inherited-{path.name}", Verdict.of(runs)
                question = Question(key, "", path.name, 0, UNKNOWN_OWNER, "", path.name, results["kind"])
                book.questions[key] = question._replace(optimum=verdict.refereed)
                book.marks += [mark._replace(is_inherited=True) for mark in marks_of(key, runs, results["audits"])]
    book.marks = with_the_lacks(book.marks)
    return book
