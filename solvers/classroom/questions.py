"""A question is a problem as it is set to a student. Sheets, keys and marks all go by its key and its number."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from solvers.formats.entries import Entry, each_once
from solvers.runtime.cache import fingerprint


class Posed(NamedTuple):
    """A question that was printed or answered before."""

    key: str
    name: str  # empty if it has none
    directory: str
    number: int  # 0 if that is not known

    @classmethod
    def of(cls, entry: Entry) -> "Posed":
        return cls(entry.question, _name_of(entry), entry.problem.directory, entry.number)


def _name_of(entry: Entry) -> str:
    return entry.title if entry.owner else getattr(entry.problem, "name", entry.heading)


def names_of(entry: Entry) -> tuple[str, ...]:
    """All that a user may call it, besides its number."""
    directory, file = entry.problem.directory, Path(entry.origin.path).name
    return directory, directory.lstrip("0"), entry.title, entry.origin.name, entry.label, entry.heading, file


def numbered(entries: Sequence[Entry]) -> list[Entry]:
    """A student's own questions count from 1, line by line, and the common ones follow.

    Each line of a student's is a question, even if it drew the same problem again. A common line that repeats
    another is the same question.
    """
    most_owned = max(Counter(entry.owner for entry in entries if entry.owner).values(), default=0)
    owned, repeats, common = Counter[str](), Counter[tuple[str, str]](), dict[str, int]()
    result = []
    for entry in entries:
        if entry.searched:
            named = _name_of(entry), entry.searched.directory
            search = entry.marking.like, entry.marking.call  # one problem may be set for several searches
            key = fingerprint(ascii(named), repeats[named], *(search if any(search) else ()))
            if entry.owner:
                repeats[named] += 1
                owned[entry.owner] += 1
                number = owned[entry.owner]
            else:
                number = common.setdefault(key, most_owned + len(common) + 1)
            entry = replace(entry, question=key, number=number)
        result.append(entry)
    return result


def numbered_as_printed(entries: Sequence[Entry], printed: Sequence[Posed]) -> list[Entry]:
    """A printed number holds. A new question whose number a student would take for a printed one comes after them."""
    numbers = {posed.key: posed.number for posed in printed if posed.number}
    if printed and not numbers:
        return _numbered_by_folder(entries, printed)
    taken, last = set(numbers.values()), max(numbers.values(), default=0)
    common = {numbers.get(entry.question) for entry in entries if not entry.owner}

    def number_of(entry: Entry) -> int:
        clashes = entry.number in (common if entry.owner else taken)
        return numbers.get(entry.question, entry.number + last if clashes else entry.number)

    return [replace(entry, number=number_of(entry)) if entry.question else entry for entry in entries]


def _numbered_by_folder(entries: Sequence[Entry], printed: Sequence[Posed]) -> list[Entry]:
    """A handout that has no marks.json counted each student's folders from 1, and the common ones from 1 again."""
    places = {directory: place for place, directory in enumerate(dict.fromkeys(one.directory for one in printed))}
    folders: dict[str, set[str]] = {}
    for entry in each_once(entries):
        folders.setdefault(entry.owner, set()).add(entry.problem.directory)
    numbers = {
        (owner, directory): number
        for owner, own in folders.items()
        for number, directory in enumerate(sorted(own & places.keys(), key=places.__getitem__), 1)
        if owner or len(folders) == 1
    }
    return [replace(entry, number=numbers.pop((entry.owner, entry.problem.directory), 0)) for entry in entries]


def impostors(entries: Iterable[Entry], earlier: Sequence[Posed], go_by_number: bool) -> Iterator[Entry]:
    """The questions that have the name of an earlier one, and another problem. One with no name may go by number."""
    names, numbers = {posed.name for posed in earlier}, {posed.number for posed in earlier}
    known = {(posed.name, posed.directory) for posed in earlier}
    for entry in each_once(entries):
        name = _name_of(entry)
        is_taken = name in names if name else go_by_number and entry.number in numbers
        if is_taken and (name, entry.problem.directory) not in known:
            yield entry
