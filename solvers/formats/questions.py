"""A question is a problem as it is set to a student. Sheets, keys and marks all go by its key and its number."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from solvers.formats.entries import Entry
from solvers.search.cache import fingerprint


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


def numbered(entries: Sequence[Entry], printed: Iterable[Posed] = ()) -> list[Entry]:
    """A student's own questions count from 1, line by line, and the common ones follow. A printed number holds.

    Each line of a student's is a question, even if it drew the same problem again. A common line that repeats
    another is the same question.
    """
    numbers = {posed.key: posed.number for posed in printed if posed.number}
    most_owned = max(Counter(entry.owner for entry in entries if entry.owner).values(), default=0)
    owned, repeats, common = Counter[str](), Counter[tuple[str, str]](), dict[str, int]()
    result = []
    for entry in entries:
        if entry.searched:
            named = _name_of(entry), entry.searched.directory
            key = fingerprint(ascii(named), repeats[named])
            if entry.owner:
                repeats[named] += 1
                owned[entry.owner] += 1
                number = owned[entry.owner]
            else:
                number = common.setdefault(key, most_owned + len(common) + 1)
            entry = replace(entry, question=key, number=numbers.get(key, number))
        result.append(entry)
    return result


def each_once(entries: Iterable[Entry]) -> list[Entry]:
    """The first line of each question."""
    firsts: dict[str, Entry] = {}
    for entry in entries:
        if entry.question:
            firsts.setdefault(entry.question, entry)
    return list(firsts.values())


def impostors(entries: Iterable[Entry], earlier: Sequence[Posed], go_by_number: bool) -> Iterator[Entry]:
    """The questions that have the name of an earlier one, and another problem. One with no name may go by number."""
    names, numbers = {posed.name for posed in earlier}, {posed.number for posed in earlier}
    known = {(posed.name, posed.directory) for posed in earlier}
    for entry in each_once(entries):
        name = _name_of(entry)
        is_taken = name in names if name else go_by_number and entry.number in numbers
        if is_taken and (name, entry.problem.directory) not in known:
            yield entry
