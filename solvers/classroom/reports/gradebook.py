"""gradebook.csv: the roster's own sheet, with the scores in one column and every other cell as it was."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from solvers.classroom.marks.book import Book
from solvers.classroom.marks.submissions import Submission, points_text
from solvers.classroom.reading.roster import Roster
from solvers.classroom.reports.sheets import csv_of
from solvers.formats.rosters import ClassList, is_points_row
from solvers.formats.sheets import tidied
from solvers.reports.words import as_text_cell
from solvers.runtime.errors import InputError, quoted

GRADEBOOK = "gradebook.csv"
_CANVAS_IDENTITY = re.compile(r"student|(last|first)name|id|sis (user|login) id|integration id|root account|section")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_A_SLIP = 0.8  # how alike two headings are that are meant as one


def grade_column(class_list: ClassList, wanted: str) -> int | None:
    """Its place among the roster's columns; None if it is to be added."""
    name = " ".join((wanted or "Score").casefold().split())
    fitting = _columns_called(name, class_list.headings, is_the_users=bool(wanted))
    written = [quoted(cell, 80) for cell in class_list.rows[class_list.header]]
    if maximum := class_list.maximum_column:
        moodles = maximum - 1
        if wanted and fitting != [moodles]:
            raise InputError(f"Moodle takes grades only from its column {written[moodles]}. Leave --grade-column out.")
        return moodles
    if len(fitting) > 1:
        raise InputError(f"--grade-column fits {' and '.join(written[place] for place in fitting)}. Give one in full.")
    if fitting:
        place = fitting[0]
        if _CANVAS_IDENTITY.fullmatch(class_list.headings[place]) or _is_read_only(class_list, place):
            raise InputError(f"--grade-column: {written[place]} is no assignment's column. Name another.")
        return place
    if wanted and (meant := _column_nearly_called(name, class_list)) is not None:
        raise InputError(
            f"--grade-column: the roster has no column {quoted(wanted)}. Did you mean {written[meant]}? "
            "For a new column, choose a name that is less like it."
        )
    return None


def _columns_called(name: str, headings: Sequence[str], is_the_users: bool) -> list[int]:
    """Those with just this heading, or else those that add something to it."""
    if exact := [place for place, heading in enumerate(headings) if heading == name]:
        return exact
    # Canvas adds the assignment's number, and Moodle its type and how it is shown.
    pattern = rf"([^:]+: )?{re.escape(name)}( \([^()]+\))?" if is_the_users else r"score( \(\d+\))?"
    return [place for place, heading in enumerate(headings) if re.fullmatch(pattern, heading)]


def _column_nearly_called(name: str, class_list: ClassList) -> int | None:
    for place, heading in enumerate(class_list.headings):
        if _is_nearly(name, heading) and not _is_read_only(class_list, place):
            return place
    return None


def _is_read_only(class_list: ClassList, column: int) -> bool:
    return any("read only" in "".join(row[column : column + 1]) for row in filter(is_points_row, class_list.rows))


def _is_nearly(name: str, heading: str) -> bool:
    """Homework 2 is another assignment than Homework 1, but homework01 is not."""
    bare = re.sub(r" \([^()]+\)$", "", heading)
    numbers, its_numbers = (list(map(int, re.findall(r"\d{1,9}", text))) for text in (name, bare))
    letters, its_letters = (re.sub(r"[\W\d_]", "", text) for text in (name, bare))
    is_alike = difflib.SequenceMatcher(None, letters, its_letters).ratio() >= _A_SLIP
    return (
        bool(letters) and (is_alike or (len(letters) > 2 and letters in its_letters)) and numbers in ([], its_numbers)
    )


def states_a_maximum(book: Book) -> bool:
    class_list = book.class_list
    return bool(class_list and (class_list.maximum_column or any(map(is_points_row, class_list.rows))))


def unplaced_work(book: Book, roster: Roster) -> list[str]:
    """Work that may be a group's, or that of a student who seems to have handed in nothing."""
    marked = {mark.who: mark.owner for mark in book.marks}
    matches = {who: roster.match(label).by for who, label in book.labels.items() if who in marked}
    return sorted(
        book.labels[who].name if by == "id alone" else who
        for who, by in matches.items()
        if (by == "id alone" and book.labels[who].system == "canvas") or (by != "outsider" and not marked[who])
    )


class Cell(NamedTuple):
    text: str
    is_the_rosters: bool = False  # as against a score of ours


class Gradebook:
    def __init__(self, book: Book) -> None:
        assert book.class_list
        self._book, self._list = book, book.class_list
        width, column = max(map(len, self._list.rows)), grade_column(self._list, book.grade_column)
        self._column = width if column is None else column
        self._rows = [[*row, *[""] * (max(width, self._column + 1) - len(row))] for row in self._list.rows]
        if column is None and self._list.header >= 0:
            self._rows[self._list.header][width] = book.grade_column or "Score"
        self._possible = next(filter(is_points_row, self._rows), None)

    def fill(self, submissions: Sequence[Submission], may_be_absent: bool) -> dict[str, Cell]:
        """Give each student's cell, by who. Unless students `may_be_absent`, one with no work gets no 0."""
        if self._possible and not self._possible[self._column]:
            self._possible[self._column] = points_text(max(one.out_of for one in submissions))
        cells = {}
        for submission in submissions:
            if student := submission.student:
                row = self._rows[student.row]
                (grade,) = tidied([row[self._column]])
                if submission.latest:
                    self._book.replaceable[student.name] = [grade]
                has_no_score = submission.is_waiting or not (submission.all_marks or may_be_absent)
                if has_no_score or self._is_the_instructors(student.name, grade):
                    cells[submission.who] = Cell(grade, is_the_rosters=True)
                    continue
                row[self._column] = score = self._scaled(submission, row)
                cells[submission.who] = Cell(score)
                if score not in self._book.replaceable.setdefault(student.name, []):
                    self._book.replaceable[student.name].append(score)
        return cells

    def _is_the_instructors(self, name: str, grade: str) -> bool:
        """A word such as EX always is. So is a number that we did not give, and that came since the last marking."""
        if not _NUMBER.fullmatch(grade):
            return grade not in ("", "-")
        return _value(grade) not in map(_value, filter(_NUMBER.fullmatch, self._book.replaceable.get(name, ())))

    def _scaled(self, submission: Submission, row: list[str]) -> str:
        """To what the sheet says that its column is worth."""
        maximum = self._list.maximum_column
        worth = (self._possible[self._column] if self._possible else row[maximum] if maximum else "").strip()
        score = submission.score
        if submission.out_of and _NUMBER.fullmatch(worth):
            score *= _value(worth) / submission.out_of
        return points_text(score).replace(".", ",") if "," in worth else points_text(score)

    @property
    def file(self) -> bytes:
        """Canvas takes every cell that differs from its own for a change, so its other assignments are left out."""
        kept = range(len(self._rows[0]))
        if self._list.system == "canvas":
            identity = [place for place, one in enumerate(self._list.headings) if _CANVAS_IDENTITY.fullmatch(one)]
            kept = sorted({*identity, self._column})  # type: ignore[assignment]
        rows = [[row[place] for place in kept] for row in self._rows]
        for student in self._list.students:  # a student may choose their own name
            own = set(student.name.split())
            rows[student.row] = [
                as_text_cell(cell) if own & set(cell.split()[:1]) else cell for cell in rows[student.row]
            ]
        return csv_of(rows)


def _value(number: str) -> float:
    return float(number.replace(",", "."))
