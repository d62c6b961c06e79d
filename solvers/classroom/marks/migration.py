"""The marks of a site that an earlier version wrote, or whose marks.json is damaged."""

import contextlib
from collections.abc import Collection, Iterable, Mapping

from solvers.batch.batch_file import StoredBatch
from solvers.batch.store import Folder
from solvers.classroom.marks.book import UNKNOWN_OWNER, Book, Mark, Question, Table
from solvers.classroom.marks.marking import marks_of
from solvers.classroom.paper.handout import ANSWER_SHEET, HANDOUT
from solvers.classroom.questions import Posed
from solvers.classroom.reading.roster import Roster
from solvers.classroom.reports.sheets import GRADES
from solvers.formats.sheets import read_sheets
from solvers.reports.words import as_text_cell
from solvers.runtime.errors import InputError
from solvers.search.result import Json, Run, Verdict

_COLUMN_OF_A_PART = {"path": "moves", "order": "order", "cost": "cost"}


def with_todays_fields(stored: Json, top: Folder) -> Json:
    """For the marks.json of 0.2.0, which kept no cells, and did not say what was asked."""
    marks = [_mark_of(row) for row in stored["marks"]]
    by_question: dict[str, list[Mark]] = {row["key"]: [] for row in stored["questions"]}
    for mark in marks:
        if mark.by == "answer" or mark.owner:
            by_question[mark.question].append(mark)
    questions = []
    for row in stored["questions"]:
        question = Question(**{name: value for name, value in row.items() if name != "wants_answers"})
        asks = {mark.by: "" for mark in by_question[question.key]} | ({"answer": ""} if row["wants_answers"] else {})
        questions.append(question._replace(asks=asks, columns=_columns_of(by_question[question.key])))  # type: ignore[arg-type]
    todays = {
        "questions": [question._asdict() for question in questions],
        "marks": [mark._asdict() for mark in marks],
        "tables": _tables_of(stored, top),
        "replaceable": {name: [grade] for name, grade in stored.get("replaced_grades", {}).items()},
    }
    return {"roster": None, "grade_column": "", "probed": [], "labels": {}, "kept_scores": {}} | stored | todays


def _tables_of(stored: Json, top: Folder) -> dict[str, Table]:
    """Only the blank answer sheet tells which searches they were for."""
    searches: dict[str, dict[str, None]] = {}
    for row in _rows_of(top, ANSWER_SHEET):
        if row.get("algorithm"):
            searches.setdefault(row["problem"], {})[row["algorithm"]] = None
    numbers = {row["key"]: str(row["number"]) for row in stored["handout"]}
    sizes = stored.get("table_rows", {})
    return {key: Table(rows, list(searches.get(numbers.get(key, ""), ()))) for key, rows in sizes.items()}


def _mark_of(row: Json) -> Mark:
    is_right = row["status"] in ("solved", "unsolvable")
    parts = {"path": float(is_right)}
    if row["must_be_optimal"]:
        parts["optimal"] = float(row["status"] == "unsolvable" or bool(row["optimal"]))
    known = {name: value for name, value in row.items() if name in Mark._fields}
    known["parts"] = row.get("parts") or parts
    return Mark(**known)


def _columns_of(marks: Iterable[Mark]) -> list[str]:
    parts = {part for mark in marks if mark.by == "answer" for part in mark.parts}
    return [column for part, column in _COLUMN_OF_A_PART.items() if part in parts]


def _rows_of(top: Folder, name: str) -> list[Mapping[str, str]]:
    with contextlib.suppress(InputError, ValueError):
        if top.holds(name):
            (_, headings), *rows = read_sheets(top.path / name, "who")[0]
            return [dict(zip(headings, cells)) for _, cells in rows]
    return []


def with_its_scores(book: Book, top: Folder) -> Book:
    """Each student keeps the score that they have in grades.csv, until their work is marked again."""
    people = {as_text_cell(mark.who): mark.person for mark in book.marks} | {
        mark.who: mark.person for mark in book.marks
    }
    for row in _rows_of(top, GRADES) if people else ():
        with contextlib.suppress(KeyError, ValueError):
            book.kept_scores[people[row["who"]]] = [float(row["score"]), float(row["out_of"])]
    return book


def from_the_folders(top: Folder) -> Book:
    """The problems' folders still hold the judged runs."""
    book = Book()
    if top.holds(HANDOUT):
        with contextlib.suppress(InputError):
            named = (level for level in StoredBatch.read(top.path).problems if level.directory)
            book.printed = [Posed("", one.title, one.directory, 0) for one in named]
    for path in sorted(top.path.iterdir()) if top.holds(GRADES) else ():
        with contextlib.suppress(InputError):  # a later version's
            folder = Folder(path) if path.is_dir() else None
            results = folder.results() if folder and folder.name == path.name else None
            if results and (runs := [Run.from_json(run) for run in results.get("runs", ()) if run.get("judgement")]):
                key = f"inherited-{path.name}"
                marks = [mark._replace(is_inherited=True) for _, mark in marks_of(key, runs, results["audits"])]
                question = Question(key, "", path.name, 0, UNKNOWN_OWNER, "", path.name, results["kind"])
                book.questions[key] = question._replace(optimum=Verdict.of(runs).refereed, columns=_columns_of(marks))
                book.marks += marks
    return book


def place_the_inherited(book: Book, roster: Roster, new: Collection[Mark]) -> None:
    """An inherited mark knows only its problem. It goes to its student's question, once a batch names that."""
    on_problem: dict[str, list[Question]] = {}
    for question in book.questions.values():
        if question.owner != UNKNOWN_OWNER:
            on_problem.setdefault(question.directory, []).append(question)
    marked_again, placed = {(mark.person, mark.by) for mark in new}, []
    for mark in book.marks:
        inherited = book.questions[mark.question]
        if mark.is_inherited and (known := on_problem.get(inherited.directory)):
            mark = mark._replace(owner=mark.owner or roster.find(mark.who))
            question = min(known, key=lambda question: (question.owner != mark.owner, bool(question.owner)))
            book.set_questions([book.questions[question.key]._replace(columns=inherited.columns)])
            mark = mark._replace(question=question.key)
            if mark.owner and (mark.person, mark.by) in marked_again and mark.is_for_another(question):
                continue
        placed.append(mark)
    book.marks = placed
