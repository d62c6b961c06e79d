"""A sheet of handed-in answers: who, problem, and any of moves, order, cost and algorithm."""

import difflib
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from solvers.classroom.questions import names_of
from solvers.classroom.reading.roster import Roster, plain
from solvers.formats.entries import Entry, Rejection
from solvers.formats.sheets import MOST_TITLE_ROWS, Row, headings_of, read_sheets, without_comments
from solvers.runtime.errors import InputError, quoted
from solvers.runtime.notices import announce
from solvers.search.problem import Problem

_COLUMNS = {
    "who": ("who", "student"),
    "problem": ("problem", "directory"),
    "algorithm": ("algorithm", "search"),
    "moves": ("moves", "path", "answer"),
    "order": ("order",),
    "cost": ("cost",),
}
_A_SLIP = 0.9  # how alike two spellings are that differ by about one letter
_Index = dict[str, dict[str, dict[str, Entry]]]  # by what a sheet may call it, by owner, and by question


class Written(NamedTuple):
    """Each is None where the sheet has no column for it."""

    moves: str | None
    order: str | None
    cost: str | None


class Answers:
    def __init__(self, entries: Sequence[Entry], roster: Roster, search_named: Callable[[str, Problem], str]) -> None:
        """The entries are numbered."""
        self.given: dict[tuple[str, str, str], Written] = {}  # by question, who and search
        self.rejections: list[Rejection] = []
        self.columns: set[str] = set()  # of moves, order and cost, those that any sheet has
        self.roster, self._search_named = roster, search_named
        self._spellings: dict[str, str] = {}  # the first of each name that is on no roster
        self._by_name: _Index = {}
        self._by_number: _Index = {}
        for entry in entries:
            if entry.question:
                numbers = [(self._by_number, str(entry.number))] if entry.number else []
                for index, name in [*numbers, *((self._by_name, name) for name in names_of(entry))]:
                    index.setdefault(plain(name), {}).setdefault(entry.owner, {})[entry.question] = entry

    @property
    def absent(self) -> list[str]:
        """The names of a roster that gave no answer, if others did."""
        answering, names = {who for _, who, _ in self.given}, self.roster.names
        return [name for name in names if name not in answering] if answering & names.keys() else []

    def read(self, file: Path) -> None:
        """A bad row costs only itself."""
        sheets = [sheet for rows in read_sheets(file, r"\b(who|student)\b.*\w") if (sheet := _under_the_header(rows))]
        if not any(sheet.rows for sheet in sheets):
            raise InputError(f"{file} needs the header who,problem,moves, and an answer under it.")
        for sheet in sheets:
            self.columns |= sheet.columns.keys() & Written._fields
            if sheet.other_headings:
                others = ", ".join(map(quoted, sheet.other_headings))
                announce(f"These columns of {file} are not marked: {others}.")
            for number, cells in without_comments(sheet.rows, file):
                try:
                    if any(cells[sheet.width :]) and all(column.stop for column in sheet.columns.values()):
                        raise InputError("the row has more cells than the header. Put moves with commas in quotes.")
                    self._add({name: ", ".join(filter(None, cells[column])) for name, column in sheet.columns.items()})
                except InputError as error:
                    self.rejections.append(Rejection(f"{file}:{number}", str(error)))

    def _add(self, row: dict[str, str]) -> None:
        who, problem, written = row["who"], row["problem"], Written(*map(row.get, Written._fields))
        if not any(written) and (not who or written[1:] != (None, None)):
            return  # a row of the blank sheet that was not filled in
        if not who:
            raise InputError("the row does not say who gave the answer. Fill in its who.")
        who = self.roster.find(who) or self._stranger(who)
        entry = self._question(who, problem)
        assert entry.searched
        search = self._search_named(row["algorithm"], entry.searched) if row.get("algorithm") else entry.marking.like
        if entry.marking.like not in ("", search):
            asked = f"{quoted(problem or who)} asks for {entry.marking.like}"
            raise InputError(f"{asked}, and the row of {who} is of {search}. Mend its algorithm, or remove it.")
        if written.order and not search:
            raise InputError("the row gives an order, but not of which search. Name that in a column algorithm.")
        written = written if search else written._replace(order=None)
        if self.given.setdefault((entry.question, who, search), written) != written:
            raise InputError(f"{quoted(who)} has a second answer to {quoted(problem or who)}. Keep one.")

    def _stranger(self, who: str) -> str:
        if plain(who) not in self._spellings and difflib.get_close_matches(who, self.roster.names, cutoff=_A_SLIP):
            raise self._not_on_the_roster(who)
        return self._spellings.setdefault(plain(who), " ".join(who.split()))

    def _not_on_the_roster(self, who: str) -> InputError:
        close = difflib.get_close_matches(who, self.roster.names, n=1)
        mend = f"Did you mean {close[0]}?" if close else "Check the name."
        return InputError(f"{quoted(who)} is not on the roster. {mend}")

    def _question(self, who: str, problem: str) -> Entry:
        name = plain(re.sub(r"^out/|/(index\.html)?$", "", problem) or who)
        by_owner, numbered = self._by_name.get(name, {}), self._by_number.get(name, {})
        fitting = by_owner.get(who, {}) | numbered.get(who, {}) or by_owner.get("") or numbered.get("")
        if not fitting and len(by_owner) == 1:  # one student's, by its full name
            ((owner, fitting),) = by_owner.items()
            if who in self.roster.names:
                raise InputError(f"{quoted(problem)} is set for {owner}, not for {who}. Check the row.")
        if fitting and len(fitting) == 1:
            return next(iter(fitting.values()))
        if fitting:
            first = next(iter(fitting.values()))
            raise InputError(
                f"{quoted(problem or who)} fits {len(fitting):,} problems. Give each its own name=, or write its "
                f"folder's name, such as {first.problem.directory}."
            )
        if self.roster.names and who not in self.roster.names and (by_owner or numbered or not problem):
            raise self._not_on_the_roster(who)
        if re.fullmatch(r"\d[.,]\d+[eE]\+\d+|\d{15}000", problem):
            raise InputError(
                f"a spreadsheet has rounded a folder's name to {problem}. "
                "Format the column as text, or name the problems."
            )
        raise InputError(
            f"no problem of this batch is called {quoted(problem or who)}. Give its name=, or its folder's name."
        )


class _Sheet(NamedTuple):
    columns: dict[str, slice]
    width: int
    other_headings: list[str]
    rows: list[Row]


def _under_the_header(rows: list[Row]) -> _Sheet | None:
    """Moves or an order with bare commas between them run on, if theirs is the last column."""
    for place, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        headings = headings_of(cells)
        found = {
            ours: headings.index(name) for ours, names in _COLUMNS.items() for name in names[::-1] if name in headings
        }
        if {"who", "problem"} <= found.keys() and found.keys() & Written._fields:
            columns = {name: slice(column, column + 1) for name, column in found.items()}
            for name in found.keys() & {"moves", "order"}:
                if not any(headings[found[name] + 1 :]):
                    columns[name] = slice(found[name], None)
            others = [cell for column, cell in enumerate(cells) if headings[column] and column not in found.values()]
            return _Sheet(columns, len(headings), others, rows[place + 1 :])
    return None
