"""A sheet of handed-in answers, with the columns who, problem and moves."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from solvers.formats.containers.text import delimiter_of, lines_of, text_of
from solvers.formats.containers.workbook import is_workbook, read_workbook
from solvers.formats.entries import Entry, Rejection
from solvers.formats.files import read_bytes
from solvers.search.errors import InputError, quoted

_COLUMNS = {"who": ("who", "student"), "problem": ("problem", "directory"), "moves": ("moves", "path", "answer")}
_MOST_TITLE_ROWS = 10
Row = tuple[int, list[str]]


class Answers:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.by_directory: dict[str, dict[str, str]] = {}  # and then by who
        self.rejections: list[Rejection] = []
        self._directories: dict[str, set[str]] = {}  # by each thing that a problem may be called
        self._people: dict[str, str] = {}  # the first spelling of each
        for entry in entries:
            if entry.searched:
                directory, file = entry.searched.directory, Path(entry.origin.path)
                for name in (directory, directory.lstrip("0"), entry.title, entry.origin.name, file.name):
                    self._directories.setdefault(_plain(name), set()).add(directory)

    def read(self, file: Path) -> None:
        """A bad row costs only itself."""
        try:
            with file.open("rb") as stream:
                rows = _rows(read_bytes(stream))
            columns, body = _under_the_header(rows)
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}. Check the path.") from None
        except (InputError, csv.Error) as error:
            raise InputError(f"{file}: {error}") from None
        for number, cells in body:
            try:
                self._add(*(", ".join(filter(None, cells[column])) for column in columns))
            except InputError as error:
                self.rejections.append(Rejection(f"{file}:{number}", str(error)))

    def _add(self, who: str, problem: str, moves: str) -> None:
        if not who:
            raise InputError("the row does not say who gave the answer. Fill in its who.")
        who = self._people.setdefault(_plain(who), " ".join(who.split()))
        answers = self.by_directory.setdefault(self._directory(problem or who), {})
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


def _rows(data: bytes) -> list[Row]:
    if is_workbook(data):
        sheets = [sheet for sheet in read_workbook(data).values() if isinstance(sheet, list)]
        rows = [(line.number, list(line.cells or ())) for line in (sheets[0] if sheets else ())]
    else:
        lines = lines_of(text_of(data))
        header = [line for line in lines[:_MOST_TITLE_ROWS] if re.search(r"(?i)\b(who|student)\b.*\w", line.text)]
        text = "\n".join(line.text for line in lines)
        csv.field_size_limit(max(len(text), csv.field_size_limit()))
        reader = csv.reader(io.StringIO(text), delimiter=delimiter_of(header[-1:]) or ",", skipinitialspace=True)
        rows = [(lines[reader.line_num - 1].number, cells) for cells in reader]
    return [(number, [cell.strip() for cell in cells]) for number, cells in rows if "".join(cells).strip()]


def _under_the_header(rows: list[Row]) -> tuple[list[slice], Iterator[Row]]:
    """Moves with bare commas between them run on, if theirs is the last column."""
    for place, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS]):
        headings = [cell.lower() for cell in cells]
        found = [next((headings.index(name) for name in names if name in headings), -1) for names in _COLUMNS.values()]
        if min(found) >= 0:
            if not rows[place + 1 :]:
                raise InputError("there is no answer under the header. Add one.")
            columns = [slice(column, column + 1) for column in found]
            if not any(headings[found[-1] + 1 :]):
                columns[-1] = slice(found[-1], None)
            return columns, (row for row in rows[place + 1 :] if not row[1][0].startswith("#"))
    raise InputError("a sheet of answers needs the header who,problem,moves. Add it.")
