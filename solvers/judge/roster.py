"""A class's names: reading them, and knowing one in another spelling."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from solvers.formats.sheets import MOST_TITLE_ROWS, Row, headings_of, read_sheets, without_comments
from solvers.runtime.errors import InputError, quoted

_MOST_REORDERED_WORDS = 4
_UNSTROKED = str.maketrans("øłđðħı", "olddhi") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})
_NAME = re.compile(r"(full |student'?s? )?names?|students?|who", re.IGNORECASE)
_NAME_PARTS = (
    re.compile(r"(first|given|fore)[ _]?name|first|vorname|prénom|nombre", re.I),
    re.compile(r"(last|family|sur)[ _]?name|last|nachname|nom|apellidos?", re.I),
)


class Roster:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = dict.fromkeys(filter(None, names))
        self._exact = {plain(name): name for name in self.names}
        self._in_order: dict[str, set[str]] = {}
        self._loose: dict[str, set[str]] = {}
        for name in self.names:
            self._in_order.setdefault("".join(_words(name)), set()).add(name)
            for spelling in _run_together(name):
                self._loose.setdefault(spelling, set()).add(name)

    def find(self, spelt: str) -> str:
        """The one name with these words, in any order, letter case and accents, however they are joined; else none."""
        if plain(spelt) in self._exact:
            return self._exact[plain(spelt)]
        words = _words(spelt)
        fitting = {name for order in (words, sorted(words)) for name in self._loose.get("".join(order), ())}
        if "," not in spelt:  # which would say that the last name comes first
            fitting = self._in_order.get("".join(words), fitting)
        return min(fitting) if len(fitting) == 1 and words else ""


def plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _words(name: str) -> list[str]:
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", bare.casefold().translate(_UNSTROKED))


def _run_together(name: str) -> set[str]:
    words = _words(name)
    orders = itertools.permutations(words) if len(words) <= _MOST_REORDERED_WORDS else [words, sorted(words)]
    return {"".join(order) for order in orders}


def read_roster(file: Path) -> list[str]:
    lines: dict[str, tuple[int, str]] = {}
    for rows in read_sheets(file, r"\b(names?|student|who|nachname|nom)\b"):
        for number, name in _names(rows, file):
            if not name:
                raise InputError(f"line {number} of {file} has no name. Fill it in, or remove the line.")
            if name.casefold() in lines:
                raise InputError(
                    f"{file} has {quoted(name)} on lines {lines[name.casefold()][0]} and {number}. Tell the two apart."
                )
            lines[name.casefold()] = number, name
    if not lines:
        raise InputError(f"{file} has no name. Write one on each line.")
    return [name for _, name in lines.values()]


def _names(rows: list[Row], file: Path) -> Iterator[tuple[int, str]]:
    """A name a line; or, under a header, the column of names, or those of first and last names."""
    columns = None
    for place, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        headings = headings_of(cells)
        parts = [column for part in _NAME_PARTS for column, cell in enumerate(headings) if part.fullmatch(cell)]
        whole = [column for column, cell in enumerate(headings) if _NAME.fullmatch(cell)]
        if named := parts if len(parts) == 2 else whole[:1]:
            rows, columns = rows[place + 1 :], named if sum(map(bool, cells)) > 1 else None
            break
    for number, cells in without_comments(rows, file):
        chosen = [cells[column] for column in columns if column < len(cells)] if columns else cells
        if not columns and sum(map(bool, cells)) > 1:
            chosen = [cell for cell in cells if not re.search(r"@|^\W*\w?\d+$", cell)]  # no address, and no id
        if chosen and chosen[0].casefold() == "points possible":  # the second row of a Canvas gradebook
            continue
        yield number, " ".join((" " if columns else ", ").join(filter(None, chosen)).split())
