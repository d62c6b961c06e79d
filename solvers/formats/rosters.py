"""A roster: a name a line, a plain sheet, Canvas's or Moodle's gradebook, or Moodle's grading worksheet."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from solvers.formats.sheets import MOST_TITLE_ROWS, Row, headings_of, sheets_as_written, tidied, without_comments
from solvers.runtime.errors import InputError, quoted

_NAME = re.compile(r"(full |student'?s? )?names?|students?|who")
_NAME_PARTS = (
    re.compile(r"(first|given|fore)[ _]?name|first|vorname|prénom|nombre"),
    re.compile(r"(last|family|sur)[ _]?name|last|nachname|nom|apellidos?"),
)
_IDS = (
    re.compile("id|identifier"),
    re.compile(r"(sis user|student)[ _]?(id|number)|id[ _]number|sid"),
    re.compile(r"sis login id|username|e-?mail.*"),
)
_GROUP = re.compile(r"(gr(ou|u|oe)p[a-z]{0,2}|teams?|équipe|equipo)([ _]?name)?")
_AN_ID = re.compile(r"@|^\W*\w?\d+$")  # an address or a number
_AS_A_FLOAT = re.compile(r"^(\d+)\.0$")  # as pandas saves a column of ids that has an empty cell
PARTICIPANT = re.compile(r"(\D{3,}?)\s*(\d+)")  # Moodle's identifier, such as "Participant 71"


class Student(NamedTuple):
    name: str  # with the id, if another has the same
    ids: Sequence[str]  # the main one first
    row: int  # among the sheet's


class ClassList(NamedTuple):
    """A roster, with the sheet that it was read from."""

    students: list[Student]
    rows: list[list[str]]  # as they were written
    header: int  # its place among those; -1 if there is none

    @property
    def headings(self) -> list[str]:
        return headings_of(tidied(self.rows[self.header])) if self.header >= 0 else []

    @property
    def maximum_column(self) -> int | None:
        """Of Moodle's worksheet. The grade's column is the one before it."""
        return _maximum_column(self.headings, [self.rows[student.row] for student in self.students])

    @property
    def system(self) -> Literal["canvas", "moodle", ""]:
        """Whose own number each student's first id is."""
        if self.maximum_column:
            return "moodle"
        is_an_export = "section" in self.headings or any(map(is_points_row, self.rows[:MOST_TITLE_ROWS]))
        return "canvas" if is_an_export and "id" in self.headings else ""

    def cells_under(self, heading: re.Pattern[str]) -> dict[str, str]:
        """By student, of the first column with such a heading. Empty cells are left out."""
        for column, cell in enumerate(self.headings):
            if heading.fullmatch(cell):
                cells = {one.name: "".join(tidied(self.rows[one.row][column : column + 1])) for one in self.students}
                return {name: cell for name, cell in cells.items() if cell}
        return {}

    @property
    def groups(self) -> dict[str, str]:
        return self.cells_under(_GROUP)


def is_points_row(cells: list[str]) -> bool:
    return "points possible" in map(str.casefold, tidied(cells))


def read_roster(file: Path) -> list[str]:
    return [student.name for student in read_class_list(file).students]


def read_class_list(file: Path) -> ClassList:
    students, rows, headers = list[Student](), list[Row](), list[int]()
    for written in sheets_as_written(file, r"\b(names?|student|who|nachname|nom|id|identifier)\b"):
        sheet = [(number, tidied(cells)) for number, cells in written]
        columns = _columns_of(sheet)
        sheet = sheet[: columns.header + 1] + without_comments(sheet[columns.header + 1 :], file)
        # Canvas has one or two rows below its header that are no students.
        points_rows = [place for place, (_, cells) in enumerate(sheet[:MOST_TITLE_ROWS]) if is_points_row(cells)]
        first = max([columns.header, *points_rows]) + 1
        for place, (number, cells) in enumerate(sheet[first:], len(rows) + first):
            student = Student(columns.name_in(cells), columns.ids_in(cells), place)
            if not student.name:
                raise InputError(f"line {number} of {file} has no name. Fill it in, or remove the line.")
            if student.name.casefold() != "total" or student.ids:  # a spreadsheet's last row
                students.append(student)
        kept = {number for number, _ in sheet}
        rows += [row for row in written if row[0] in kept]
        headers += [columns.header] if sheet else []
    if not students:
        raise InputError(f"{file} has no name. Write one on each line.")
    return ClassList(_told_apart(students, rows, file), [cells for _, cells in rows], headers[0])


def _told_apart(students: list[Student], rows: list[Row], file: Path) -> list[Student]:
    firsts: dict[tuple[str, ...], Student] = {}
    for student in students:
        first = firsts.setdefault((student.name.casefold(), *student.ids[:1]), student)
        if first is not student:
            lines = f"{rows[first.row][0]} and {rows[student.row][0]}"
            raise InputError(f"{file} has {quoted(student.name)} on lines {lines}. Tell the two apart.")
    uses = Counter(student.name.casefold() for student in students)
    return [
        one._replace(name=f"{one.name} ({one.ids[0]})") if uses[one.name.casefold()] > 1 and one.ids else one
        for one in students
    ]


class _Columns(NamedTuple):
    header: int = -1  # its row
    names: Sequence[int] = ()  # one column, or those of first and last names. With none, there is a name a line
    ids: Sequence[int] = ()
    is_moodles: bool = False

    def name_in(self, cells: list[str]) -> str:
        if self.names:
            return " ".join(
                word for column in self.names for cell in cells[column : column + 1] for word in cell.split()
            )
        written = list(filter(None, cells))
        names = [cell for cell in written if not _AN_ID.search(cell)] if written[1:] else written
        return " ".join(", ".join(names).split())

    def ids_in(self, cells: list[str]) -> list[str]:
        if not self.names:
            return list(filter(_AN_ID.search, cells)) if sum(map(bool, cells)) > 1 else []
        ids = [_AS_A_FLOAT.sub(r"\1", cells[column]) for column in self.ids if any(cells[column : column + 1])]
        if self.is_moodles and ids and (identifier := PARTICIPANT.fullmatch(ids[0])):
            ids[0] = identifier[2]
        return ids


def _columns_of(sheet: list[Row]) -> _Columns:
    for place, (_, cells) in enumerate(sheet[:MOST_TITLE_ROWS]):
        headings, body = headings_of(cells), [cells for _, cells in sheet[place + 1 :]]
        ids = [column for pattern in _IDS for column, cell in enumerate(headings) if pattern.fullmatch(cell)]
        if _maximum_column(headings, body):  # under anonymous marking, its identifiers are the only names
            has_names = re.search("name|nom|naam|navn|namn", headings[1]) or any("@" in cell for cell in body[0][2:4])
            return _Columns(place, [1 if has_names else 0], list(dict.fromkeys([0, *ids])), is_moodles=True)
        parts = [column for part in _NAME_PARTS for column, cell in enumerate(headings) if part.fullmatch(cell)]
        whole = [column for column, cell in enumerate(headings) if _NAME.fullmatch(cell)]
        if names := parts if len(parts) == 2 else whole[:1]:
            return _Columns(place, names if sum(map(bool, cells)) > 1 else (), ids)
    return _Columns()


def _maximum_column(headings: list[str], body: list[list[str]]) -> int | None:
    """Moodle translates its headings. So its worksheet is known by its identifiers, and one maximum for everyone."""
    if not body or not all(PARTICIPANT.fullmatch(cells[0].strip()) for cells in body) or re.search(r"\d", headings[0]):
        return None
    if "maximum grade" in headings:
        return headings.index("maximum grade")
    for column in reversed(range(3, len(headings) - 3)):  # at least three columns stand on either side of it
        values = {"".join(cells[column : column + 1]) for cells in body}
        if len(values) == 1 and re.fullmatch(r"\d+[.,]\d+", values.pop()):
            return column
    return None
