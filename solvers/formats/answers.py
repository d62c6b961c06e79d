"""A sheet of handed-in answers, with the columns who, problem and moves."""

import re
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
        for entry in entries:
            if entry.searched:
                directory, file = entry.searched.directory, Path(entry.origin.path)
                for name in (directory, directory.lstrip("0"), entry.title, entry.origin.name, entry.label, file.name):
                    self._directories.setdefault(_plain(name), set()).add(directory)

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
        who = self._people.setdefault(_plain(who), " ".join(who.split()))
        own = f"{who}: {problem}"  # as a roster's line with a name= calls it
        answers = self.by_directory.setdefault(
            self._directory(own if _plain(own) in self._directories else problem or who), {}
        )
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
