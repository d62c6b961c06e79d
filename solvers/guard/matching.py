"""Which problem of a baseline each problem of a batch is: by its name, else its file, else its content."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from solvers.batch.stored_problem import UNREAD, StoredProblem
from solvers.kinds.table import KINDS, Kind

T = TypeVar("T")
Pair = tuple[StoredProblem, StoredProblem]


class File(NamedTuple):
    parts: tuple[str, ...]  # of its path
    depth: int  # how many of those lie within the folder or list that was given


class Matching:
    def __init__(self, before: list[StoredProblem], after: list[StoredProblem]) -> None:
        self.before, self.after = before, after
        self.earlier: dict[StoredProblem, StoredProblem] = {}  # for each problem of the batch that has one
        self.faults: dict[
            StoredProblem, StoredProblem
        ] = {}  # for an earlier problem, the input that can no longer be read
        self._old = set(before)
        self._files = _same_files(map(_file_of, before), map(_file_of, after))
        self._lists = _same_files(map(_list_of, before), map(_list_of, after))
        self._match(lambda problem: problem.name, is_named=True)
        self._match(self.file, is_named=False)
        self._match(lambda problem: problem.content, is_named=True)
        self._match(self._title, is_named=False)
        for key in (self.file, self._list):
            self._match_the_unread(key)

    def file(self, problem: StoredProblem) -> File | None:
        """As the new batch calls it."""
        file = _file_of(problem)
        return self._files.get(file) if file and problem in self._old else file

    def _list(self, problem: StoredProblem) -> File | None:
        return self._lists.get(_list_of(problem)) if problem in self._old else _list_of(problem)

    def _title(self, problem: StoredProblem) -> str:
        """The first release stored no file for a problem that a list named, but its title is the file's name."""
        return "" if problem in self._old and problem.layout else problem.title

    @property
    def gone(self) -> list[StoredProblem]:
        taken = {*self.earlier.values(), *self.faults}
        return [problem for problem in self.before if problem not in taken and problem.status != UNREAD]

    @property
    def new(self) -> list[StoredProblem]:
        return [problem for problem in self.after if problem not in self.earlier and problem.status != UNREAD]

    def _match(self, key: Callable[[StoredProblem], Hashable], is_named: bool) -> None:
        for old, new in _buckets(
            self.gone, self.new, lambda problem: key(problem) and (key(problem), sort_of(problem))
        ):
            self.earlier |= {after: before for before, after in self._pairs_among(old, new, is_named)}

    def _pairs_among(self, old: list[StoredProblem], new: list[StoredProblem], is_named: bool) -> list[Pair]:
        """Problems of one name or file, paired by the surest signs first."""
        is_alone = is_named and len(old) == len(new) == 1
        pairs: list[Pair] = []
        if is_named and not is_alone:  # namesakes in one file come before those in another
            for sides in _buckets(old, new, self.file):
                pairs += self._pairs_among(*sides, is_named) if sides != (old, new) else []
        for key in (_part, _content, _both_ends):
            pairs += _alike(old, new, pairs, key)
        for key in (_goal_on_a_map, _start_on_a_map):  # a query may move one end, but only if its map was edited
            pairs += [(one, other) for one, other in _alike(old, new, pairs, key) if one.layout != other.layout]
        old, new = _unpaired(old, new, pairs)
        return pairs + (list(zip(old, new)) if is_alone else _by_place(old, new))

    def _match_the_unread(self, key: Callable[[StoredProblem], Hashable]) -> None:
        """Inputs that broke, and those that were mended."""
        for gone, faults in _buckets(self.gone, (problem for problem in self.after if problem.status == UNREAD), key):
            self.faults |= {problem: _nearest_line(problem, faults) for problem in gone}
        for faults, new in _buckets((problem for problem in self.before if problem.status == UNREAD), self.new, key):
            self.earlier |= dict(zip(new, faults))


def _part(problem: StoredProblem) -> Hashable:
    return problem.part


def _content(problem: StoredProblem) -> Hashable:
    return problem.content


def _both_ends(problem: StoredProblem) -> Hashable:
    return problem.start and (problem.start, problem.goal)


def _goal_on_a_map(problem: StoredProblem) -> Hashable:
    return _kind_of(problem).has_a_map and problem.goal


def _start_on_a_map(problem: StoredProblem) -> Hashable:
    return _kind_of(problem).has_a_map and problem.start


def _kind_of(problem: StoredProblem) -> Kind:
    return KINDS.get(problem.kind, Kind())


def _alike(
    old: list[StoredProblem], new: list[StoredProblem], pairs: list[Pair], key: Callable[[StoredProblem], Hashable]
) -> list[Pair]:
    """Of those that are not yet in a pair."""
    return [pair for sides in _buckets(*_unpaired(old, new, pairs), key) for pair in zip(*sides)]


def _by_place(old: list[StoredProblem], new: list[StoredProblem]) -> list[Pair]:
    """If as many are left on each side. A query, or a level that its file tells apart, is no edit of another."""
    old, new = ([problem for problem in side if not problem.is_query] for side in (old, new))
    if len(old) != len(new):
        return []
    return [(one, other) for one, other in zip(old, new) if not (one.part and other.part)]


def sort_of(problem: StoredProblem) -> tuple[str, str]:
    """What must agree for costs to be compared. A maze that gains or loses its last key is still the same level."""
    return _kind_of(problem).built_on or problem.kind, problem.rules


def _buckets(old: Iterable[T], new: Iterable[T], key: Callable[[T], Hashable]) -> Iterator[tuple[list[T], list[T]]]:
    """Those of both sides that share a key. An empty key matches nothing."""
    sides: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for item in items:
            sides[key(item)][side].append(item)
    return (pair for shared, pair in sides.items() if shared and all(pair))


def _unpaired(
    old: list[StoredProblem], new: list[StoredProblem], pairs: list[Pair]
) -> tuple[list[StoredProblem], list[StoredProblem]]:
    taken = {problem for pair in pairs for problem in pair}
    return [problem for problem in old if problem not in taken], [problem for problem in new if problem not in taken]


def _file_of(problem: StoredProblem) -> File | None:
    return File(PurePosixPath(problem.path).parts, problem.depth) if problem.path else None


def _list_of(problem: StoredProblem) -> File:
    path = os.path.normpath(problem.source.rpartition(":")[0] or problem.source)
    return File(PurePosixPath(path.replace("\\", "/")).parts, 1)


def _same_files(old: Iterable[File | None], new: Iterable[File | None]) -> dict[File, File]:
    """Each old file's new one: the one whose path ends in the most parts alike, so that a batch may be moved."""
    before, after = ([file for file in dict.fromkeys(files) if file] for files in (old, new))
    found: dict[File, File] = {}
    for length in range(max((len(file.parts) for file in before), default=0), 0, -1):
        taken = set(found.values())
        free = (file for file in before if file not in found), (file for file in after if file not in taken)
        for ones, others in _buckets(*free, lambda file, length=length: file.parts[-length:]):  # type: ignore[misc]
            if len(ones) == len(others):
                found |= {one: other for one, other in zip(ones, others) if length >= min(one.depth, other.depth)}
    return found


def _nearest_line(problem: StoredProblem, faults: list[StoredProblem]) -> StoredProblem:
    def line(problem: StoredProblem) -> int:
        return int(number) if (number := problem.source.rpartition(":")[2]).isdecimal() else 0

    return min(faults[:1000], key=lambda fault: abs(line(fault) - line(problem)))
