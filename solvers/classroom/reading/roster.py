"""Whose work is this? Knows a student by an id, by a group, or by their name in another spelling."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from solvers.formats.rosters import PARTICIPANT, ClassList

_MOST_REORDERED_WORDS = 4
_UNSTROKED = str.maketrans("øłđðħı", "olddhi") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})
_ANONYMOUS_ID = re.compile(r"anon(ymous)?[ _]?id")
_FILE_NAMES = {
    "anonymous": re.compile(r"(?P<late>late_)?(?P<name>anon)_(?P<id>[a-z0-9]+)_(?P<upload>\d+)_(?P<file>.+)", re.I),
    "canvas": re.compile(r"(?P<name>[^_]*)(?P<late>_late)?_(?P<id>\d+)_(?P<upload>\d+)(?:_(?P<file>.+))?", re.I),
    "moodle": re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"),
}


class Label(NamedTuple):
    """What a download calls some work."""

    name: str
    system: str = ""  # whose ids these are: a key of _FILE_NAMES, or "school" for student numbers and addresses
    ids: Sequence[str] = ()


def labelled(file_name: str) -> tuple[Label, dict[str, str]] | None:
    """With the other parts of that name."""
    for system, pattern in _FILE_NAMES.items():
        if found := pattern.fullmatch(file_name):
            return Label(found["name"], system, (found["id"],)), found.groupdict("")
    return None


class Match(NamedTuple):
    names: Sequence[str] = ()  # one student, a group's members, or nobody
    by: Literal["id", "id alone", "group", "name", "outsider", "nothing"] = "nothing"


class Roster:
    def __init__(self, names: Iterable[str], class_list: ClassList | None = None) -> None:
        """The first names are those of the list's students, in its order."""
        listed = list(filter(None, names))
        self.names = dict.fromkeys(listed)
        self._exact = {plain(name): name for name in self.names}
        self._in_order: dict[str, set[str]] = {}
        self._loose: dict[str, set[str]] = {}
        for name in self.names:
            self._in_order.setdefault("".join(_words(name)), set()).add(name)
            for spelling in _run_together(name):
                self._loose.setdefault(spelling, set()).add(name)
        self._ids: dict[str, dict[str, set[str]]] = {}  # by system, and by id
        self._groups: dict[str, list[str]] = {}
        self._participant = ""  # what Moodle calls everyone under anonymous marking
        if class_list:
            self._add_the_columns(class_list, listed)

    def _add_the_columns(self, class_list: ClassList, names: list[str]) -> None:
        own, groups, anonymous = class_list.system, class_list.groups, class_list.cells_under(_ANONYMOUS_ID)
        for student, name in zip(class_list.students, names):
            ids: list[tuple[str, str]] = [
                (own if own and place == 0 else "school", one) for place, one in enumerate(student.ids)
            ]
            ids += [("anonymous", anonymous[student.name])] if student.name in anonymous else []
            for system, one in ids:
                self._ids.setdefault(system, {}).setdefault(plain(one), set()).add(name)
            for spelling in _run_together(student.name.removesuffix(f" ({''.join(student.ids[:1])})")):
                self._loose.setdefault(spelling, set()).add(name)
            if student.name in groups:
                self._groups.setdefault("".join(_words(groups[student.name])), []).append(name)
        if own == "moodle" and (found := PARTICIPANT.fullmatch(class_list.rows[class_list.students[0].row][0].strip())):
            self._participant = "".join(_words(found[1]))

    def find(self, spelt: str) -> str:
        """The one student whom this text names: by their name, an id of theirs, or a downloaded file's name."""
        if plain(spelt) in self._exact:
            return self._exact[plain(spelt)]
        if found := labelled(spelt):
            match = self.match(found[0])
            return match.names[0] if len(match.names) == 1 else ""
        fitting = self._named(spelt) or {name for system in self._ids for name in self._with_id(system, [spelt])}
        return min(fitting) if len(fitting) == 1 else ""

    def match(self, label: Label) -> Match:
        """Each system numbers its students in its own way, so an id is looked up only in that system's column."""
        named, with_id = self._named(label.name), self._with_id(label.system, label.ids)
        if not named and (members := self._groups.get("".join(_words(label.name)))):
            return Match(members, "group")
        if len(with_id) == 1:
            student = min(with_id)
            if student in named or label.system == "anonymous" or self._supports(label.name, student):
                return Match([student], "id")
            if label.system != "moodle":  # which numbers its groups apart from its students
                return Match([student], "id alone")
        elif label.system == "canvas" and "canvas" in self._ids:
            return Match(by="outsider")
        if len(named) > 1 and label.system != "moodle":  # an id of a plain sheet may still tell namesakes apart
            named &= self._with_id("school", label.ids)
        name = min(named) if len(named) == 1 else "" if label.system else self.find(label.name)
        return Match([name], "name") if name and label.system != "anonymous" else Match()

    def _with_id(self, system: str, ids: Iterable[str]) -> set[str]:
        column = self._ids.get(system, {})
        return next((column[plain(one)] for one in ids if plain(one) in column), set())

    def _named(self, spelt: str) -> set[str]:
        """Those with these words, in any order, letter case and accents."""
        words = _words(spelt)
        if plain(spelt) in self._exact:
            return {self._exact[plain(spelt)]}
        if not words:
            return set()
        if "," not in spelt and "".join(words) in self._in_order:  # a comma would say that the last name comes first
            return set(self._in_order["".join(words)])
        return {name for order in (words, sorted(words)) for name in self._loose.get("".join(order), ())}

    def _supports(self, spelt: str, student: str) -> bool:
        """Moodle may hide a student's name, or put a group's before it."""
        words = _words(spelt)
        is_hidden = self._participant and "".join(words).rstrip("0123456789") == self._participant
        return bool(is_hidden) or set(_words(student)) <= set(words)


def roster_of(class_list: ClassList | None, owners: Iterable[str] = ()) -> Roster:
    """The students of the list, and the owners of problems. One who is both goes by the owner's spelling."""
    known, students = Roster(owners), class_list.students if class_list else []
    found = [known.find(student.name) for student in students]
    claims = Counter(found)
    names = [name if name and claims[name] == 1 else student.name for name, student in zip(found, students)]
    return Roster([*names, *known.names], class_list)


def plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _words(name: str) -> list[str]:
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", bare.casefold().translate(_UNSTROKED))


def _run_together(name: str) -> set[str]:
    words = _words(name)
    orders = itertools.permutations(words) if len(words) <= _MOST_REORDERED_WORDS else [words, sorted(words)]
    return {"".join(order) for order in orders}
