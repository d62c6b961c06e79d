"""A class's names: reading them, and knowing one in another spelling."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from solvers.formats.sheets import MOST_TITLE_ROWS, Row, headings_of, read_sheets, without_comments
from solvers.runtime.errors import InputError, quoted

_MOST_REORDERED_WORDS = 4
_UNSTROKED = str.maketrans("øłđðħı", "olddhi") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})
_NAME = re.compile(r"(full |student'?s? )?names?|students?|who", re.IGNORECASE)
_NAME_PARTS = (
    re.compile(r"(first|given|fore)[ _]?name|first|vorname|prénom|nombre", re.I),
    re.compile(r"(last|family|sur)[ _]?name|last|nachname|nom|apellidos?", re.I),
)
_IDS = [
    re.compile(pattern)
    for pattern in (
        "id|identifier",
        r"(sis user|student)[ _]?(id|number)|id[ _]number|sid",
        r"sis login id|username|e-?mail.*",
    )
]
_AN_ID = re.compile(r"@|^\W*\w?\d+$")  # an address or a number
CANVAS = re.compile(r"(?P<name>[^_]*)(?P<late>_late)?_(?P<id>\d+)_(?P<upload>\d+)(?:_(?P<file>.+))?", re.IGNORECASE)
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")


class Roster:
    def __init__(self, names: Iterable[str], ids: Mapping[str, str] | None = None) -> None:
        """`ids` gives the name for each id."""
        self.names, self.ids = (
            dict.fromkeys(filter(None, names)),
            {plain(one): name for one, name in (ids or {}).items()},
        )
        self._exact = {plain(name): name for name in self.names}
        self._in_order: dict[str, set[str]] = {}
        self._loose: dict[str, set[str]] = {}
        for name in self.names:
            self._in_order.setdefault("".join(_words(name)), set()).add(name)
            for spelling in _run_together(name):
                self._loose.setdefault(spelling, set()).add(name)

    def find(self, spelt: str, ids: Iterable[str] = ()) -> str:
        """By an id; else the one name with these words, in any order, letter case and accents; else none."""
        if plain(spelt) in self._exact and not ids:
            return self._exact[plain(spelt)]
        if found := CANVAS.fullmatch(spelt) or MOODLE.fullmatch(spelt):
            return self.find(found["name"], [found["id"]])
        words = _words(spelt)
        fitting = {name for order in (words, sorted(words)) for name in self._loose.get("".join(order), ()) if words}
        # Each system numbers its students in its own way, so an id does not outweigh another student's name.
        if (by_id := self.by_id((*ids, spelt))) and (by_id in fitting or not fitting):
            return by_id
        if "," not in spelt:  # which would say that the last name comes first
            fitting = self._in_order.get("".join(words), fitting)
        return self._exact.get(plain(spelt)) or (min(fitting) if len(fitting) == 1 and words else "")

    def by_id(self, ids: Iterable[str]) -> str:
        return next((self.ids[plain(one)] for one in ids if plain(one) in self.ids), "")


def plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _words(name: str) -> list[str]:
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", bare.casefold().translate(_UNSTROKED))


def _run_together(name: str) -> set[str]:
    words = _words(name)
    orders = itertools.permutations(words) if len(words) <= _MOST_REORDERED_WORDS else [words, sorted(words)]
    return {"".join(order) for order in orders}


class Student(NamedTuple):
    name: str  # with the id, if another has the same
    ids: Sequence[str]  # the main one first
    row: int  # among the sheet's


class ClassList(NamedTuple):
    """A roster, with the sheet that it was read from."""

    students: list[Student]
    rows: list[list[str]]
    header: int  # its place among those; -1 if there is none


def roster_of(class_list: ClassList | None, owners: Iterable[str] = ()) -> Roster:
    """The owners of problems, and the students of the list who are none of them."""
    known, students = Roster(owners), class_list.students if class_list else []
    found = [known.find(student.name) for student in students]
    claims = Counter(found)
    names = [name if name and claims[name] == 1 else student.name for name, student in zip(found, students)]
    return Roster([*known.names, *names], {one: name for name, student in zip(names, students) for one in student.ids})


def read_roster(file: Path) -> list[str]:
    return [student.name for student in read_class_list(file).students]


def read_class_list(file: Path) -> ClassList:
    found, header = ClassList([], [], -1), -1
    lines: dict[tuple[str, ...], int] = {}
    for rows in read_sheets(file, r"\b(names?|student|who|nachname|nom)\b"):
        place, columns = _header(rows)
        header = place if not found.rows else header
        headings = headings_of(rows[place][1]) if place >= 0 else []
        of_ids = [column for pattern in _IDS for column, cell in enumerate(headings) if pattern.fullmatch(cell)]
        rows = rows[: place + 1] + without_comments(rows[place + 1 :], file)
        # Canvas has one or two rows below its header that are no students.
        first = (
            max([place, *(row for row, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]) if is_points_row(cells))]) + 1
        )
        for row, (number, cells) in enumerate(rows[first:], len(found.rows) + first):
            name, ids = _name(cells, columns), _ids(cells, of_ids, columns)
            if name.casefold() == "total" and not ids:  # a spreadsheet's last row
                continue
            if not name:
                raise InputError(f"line {number} of {file} has no name. Fill it in, or remove the line.")
            if lines.setdefault((name.casefold(), *ids[:1]), row) != row:
                earlier = rows[lines[name.casefold(), *ids[:1]] - len(found.rows)][0] if not found.rows else "another"
                raise InputError(f"{file} has {quoted(name)} on lines {earlier} and {number}. Tell the two apart.")
            found.students.append(Student(name, ids, row))
        found.rows.extend(cells for _, cells in rows)
    if not found.students:
        raise InputError(f"{file} has no name. Write one on each line.")
    uses = Counter(student.name.casefold() for student in found.students)
    students = [
        one._replace(name=f"{one.name} ({one.ids[0]})") if uses[one.name.casefold()] > 1 and one.ids else one
        for one in found.students
    ]
    return ClassList(students, found.rows, header)


def is_points_row(cells: list[str]) -> bool:
    return "points possible" in map(str.casefold, cells)


def _header(rows: list[Row]) -> tuple[int, list[int] | None]:
    """Its place; and the column of names, or those of first and last names. With no header, there is a name a line."""
    for place, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        headings = headings_of(cells)
        parts = [column for part in _NAME_PARTS for column, cell in enumerate(headings) if part.fullmatch(cell)]
        whole = [column for column, cell in enumerate(headings) if _NAME.fullmatch(cell)]
        if named := parts if len(parts) == 2 else whole[:1]:
            return place, named if sum(map(bool, cells)) > 1 else None
    return -1, None


def _name(cells: list[str], columns: list[int] | None) -> str:
    chosen = [cells[column] for column in columns if column < len(cells)] if columns else cells
    if not columns and sum(map(bool, cells)) > 1:
        chosen = [cell for cell in cells if not _AN_ID.search(cell)]
    return " ".join((" " if columns else ", ").join(filter(None, chosen)).split())


def _ids(cells: list[str], columns: list[int], of_names: list[int] | None) -> list[str]:
    if not of_names:
        return list(filter(_AN_ID.search, cells)) if sum(map(bool, cells)) > 1 else []
    return [cells[column].removeprefix("Participant ") for column in columns if any(cells[column : column + 1])]
