"""A sheet of handed-in answers, with the columns who, problem and moves."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from solvers.formats.entries import Entry, Rejection
from solvers.formats.sheets import MOST_TITLE_ROWS, Row, read_sheets
from solvers.search.errors import InputError, quoted

_COLUMNS = {"who": ("who", "student"), "problem": ("problem", "directory"), "moves": ("moves", "path", "answer")}


class Answers:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.by_directory: dict[str, dict[str, str]] = {}  # and then by who
        self.rejections: list[Rejection] = []
        self._directories: dict[str, set[str]] = {}  # by each thing that a problem may be called
        self._people: dict[str, str] = {}  # the first spelling of each
        # For each name of a roster: its problems, by what a sheet calls them.
        self._owned: dict[str, dict[str, str]] = {}
        for entry in entries:
            if entry.searched:
                directory, file = entry.searched.directory, Path(entry.origin.path)
                for name in (directory, directory.lstrip("0"), entry.title, entry.origin.name, entry.label, file.name):
                    self._directories.setdefault(_plain(name), set()).add(directory)
                if entry.owner:
                    own = self._owned.setdefault(entry.owner, {})
                    own |= dict.fromkeys(
                        filter(None, [str(len(set(own.values())) + 1), _plain(entry.heading)]), directory
                    )
        alike = Counter(map(_loosely, self._owned))
        self._roster = {_loosely(name): name for name in self._owned if alike[_loosely(name)] == 1}
        self._people |= {_plain(name): name for name in self._owned}

    @property
    def absent(self) -> list[str]:
        """The names of a roster that gave no answer, if others did."""
        answering = {who for given in self.by_directory.values() for who in given}
        return [name for name in self._owned if name not in answering] if answering & self._owned.keys() else []

    def read(self, file: Path) -> None:
        """A bad row costs only itself."""
        sheets = [sheet for rows in read_sheets(file, r"\b(who|student)\b.*\w") if (sheet := _under_the_header(rows))]
        if not any(sheet.rows for sheet in sheets):
            raise InputError(f"{file} needs the header who,problem,moves, and an answer under it.")
        for columns, width, rows in sheets:
            for number, cells in rows:
                try:
                    if any(cells[width:]) and columns[-1].stop is not None:
                        raise InputError("the row has more cells than the header. Put moves with commas in quotes.")
                    self._add(*(", ".join(filter(None, cells[column])) for column in columns))
                except InputError as error:
                    self.rejections.append(Rejection(f"{file}:{number}", str(error)))

    def _add(self, who: str, problem: str, moves: str) -> None:
        if not who:
            raise InputError("the row does not say who gave the answer. Fill in its who.")
        who = self._people.setdefault(_plain(who), self._roster.get(_loosely(who)) or " ".join(who.split()))
        directory = self._owned.get(who, {}).get(_plain(problem))
        is_for_a_roster = not problem or any(_plain(problem) in own for own in self._owned.values())
        if (
            self._owned
            and who not in self._owned
            and is_for_a_roster
            and _plain(problem or who) not in self._directories
        ):
            close = difflib.get_close_matches(who, self._owned, n=1)
            raise InputError(
                f"{quoted(who)} is not on the roster. " + (f"Did you mean {close[0]}?" if close else "Check the name.")
            )
        answers = self.by_directory.setdefault(directory or self._directory(problem or who), {})
        if answers.setdefault(who, moves) != moves:
            raise InputError(f"{quoted(who)} has a second answer to {quoted(problem or who)}. Keep one.")

    def _directory(self, problem: str) -> str:
        fitting = self._directories.get(_plain(re.sub(r"^out/|/(index\.html)?$", "", problem)), set())
        if len(fitting) == 1:
            return min(fitting)
        if fitting:
            raise InputError(
                f"{quoted(problem)} fits {len(fitting):,} problems. Give its folder's name, such as {min(fitting)}."
            )
        if re.fullmatch(r"\d[.,]\d+[eE]\+\d+|\d{15}000", problem):
            raise InputError(
                f"a spreadsheet has rounded a folder's name to {problem}. "
                "Format the column as text, or name the problems."
            )
        raise InputError(f"no problem of this batch is called {quoted(problem)}. Give its name=, or its folder's name.")


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _loosely(name: str) -> str:
    """Whatever its accents, and the order of its words."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return " ".join(sorted(re.findall(r"\w+", bare.casefold())))


class _Sheet(NamedTuple):
    columns: list[slice]  # who, problem and moves
    width: int
    rows: list[Row]


def _under_the_header(rows: list[Row]) -> _Sheet | None:
    """Moves with bare commas between them run on, if theirs is the last column."""
    for place, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        headings = [cell.lower() for cell in cells]
        found = [next((headings.index(name) for name in names if name in headings), -1) for names in _COLUMNS.values()]
        if min(found) >= 0:
            columns = [slice(column, column + 1) for column in found]
            if not any(headings[found[-1] + 1 :]):
                columns[-1] = slice(found[-1], None)
            return _Sheet(columns, len(headings), rows[place + 1 :])
    return None
