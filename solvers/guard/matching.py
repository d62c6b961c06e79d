"""Which problem of a baseline each problem of a batch is: by its name, else its file, else its content."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from solvers.reports.site.levels import UNREAD, Level

T = TypeVar("T")
Pair = tuple[Level, Level]


class File(NamedTuple):
    parts: tuple[str, ...]  # of its path
    depth: int  # how many of those lie within the folder or list that was given


class Matching:
    def __init__(self, before: list[Level], after: list[Level]) -> None:
        self.before, self.after = before, after
        self.earlier: dict[Level, Level] = {}  # for each problem of the batch that has one
        self.faults: dict[Level, Level] = {}  # for an earlier problem, the input that can no longer be read
        self._old = set(before)
        self._files = _same_files(map(_file_of, before), map(_file_of, after))
        self._lists = _same_files(map(_list_of, before), map(_list_of, after))
        self._match(lambda level: level.name, is_named=True)
        self._match(self.file, is_named=False)
        self._match(lambda level: level.content, is_named=True)
        self._match(self._title, is_named=False)
        for key in (self.file, self._list):
            self._match_the_unread(key)

    def file(self, level: Level) -> File | None:
        """As the new batch calls it."""
        file = _file_of(level)
        return self._files.get(file) if file and level in self._old else file

    def _list(self, level: Level) -> File | None:
        return self._lists.get(_list_of(level)) if level in self._old else _list_of(level)

    def _title(self, level: Level) -> str:
        """The first release stored no file for a problem that a list named, but its title is the file's name."""
        return "" if level in self._old and level.layout else level.title

    @property
    def gone(self) -> list[Level]:
        taken = {*self.earlier.values(), *self.faults}
        return [level for level in self.before if level not in taken and level.status != UNREAD]

    @property
    def new(self) -> list[Level]:
        return [level for level in self.after if level not in self.earlier and level.status != UNREAD]

    def _match(self, key: Callable[[Level], Hashable], is_named: bool) -> None:
        for old, new in _buckets(self.gone, self.new, lambda level: key(level) and (key(level), sort_of(level))):
            self.earlier |= {after: before for before, after in self._pairs_among(old, new, is_named)}

    def _pairs_among(self, old: list[Level], new: list[Level], is_named: bool) -> Iterator[Pair]:
        """Problems of one name or file. A query must keep its ends, or one of them if its map was edited."""
        is_alone = is_named and len(old) == len(new) == 1
        keys: list[tuple[Callable[[Level], Hashable], bool]] = [  # with whether it holds only for an edited map
            (lambda level: level.part, False),
            (lambda level: level.content, False),
            (lambda level: level.start and (level.start, level.goal), False),
            (lambda level: level.kind != "puzzle" and level.goal, True),
            (lambda level: level.kind != "puzzle" and level.start, True),
        ]
        namesakes = list(_buckets(old, new, self.file)) if is_named and not is_alone else []
        pairs = [pair for sides in namesakes if sides != (old, new) for pair in self._pairs_among(*sides, True)]
        for key, needs_an_edit in keys:
            for sides in _buckets(*_unpaired(old, new, pairs), key):
                pairs += [(one, other) for one, other in zip(*sides) if not needs_an_edit or one.layout != other.layout]
        yield from pairs
        old, new = ([level for level in side if is_alone or not level.is_query] for side in _unpaired(old, new, pairs))
        if len(old) == len(new):  # but levels that their file tells apart are no edits of each other
            yield from ((one, other) for one, other in zip(old, new) if is_alone or not (one.part and other.part))

    def _match_the_unread(self, key: Callable[[Level], Hashable]) -> None:
        """Inputs that broke, and those that were mended."""
        for gone, faults in _buckets(self.gone, (level for level in self.after if level.status == UNREAD), key):
            self.faults |= {level: _nearest_line(level, faults) for level in gone}
        for faults, new in _buckets((level for level in self.before if level.status == UNREAD), self.new, key):
            self.earlier |= dict(zip(new, faults))


def sort_of(level: Level) -> tuple[str, str]:
    """What must agree for costs to be compared. A maze that gains or loses its last key is still the same level."""
    return {"level": "maze", "tour": "graph"}.get(level.kind, level.kind), level.rules


def _buckets(old: Iterable[T], new: Iterable[T], key: Callable[[T], Hashable]) -> Iterator[tuple[list[T], list[T]]]:
    """Those of both sides that share a key. An empty key matches nothing."""
    sides: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for item in items:
            sides[key(item)][side].append(item)
    return (pair for shared, pair in sides.items() if shared and all(pair))


def _unpaired(old: list[Level], new: list[Level], pairs: list[Pair]) -> tuple[list[Level], list[Level]]:
    taken = {level for pair in pairs for level in pair}
    return [level for level in old if level not in taken], [level for level in new if level not in taken]


def _file_of(level: Level) -> File | None:
    return File(PurePosixPath(level.path).parts, level.depth) if level.path else None


def _list_of(level: Level) -> File:
    path = os.path.normpath(level.source.rpartition(":")[0] or level.source)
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


def _nearest_line(level: Level, faults: list[Level]) -> Level:
    def line(level: Level) -> int:
        return int(number) if (number := level.source.rpartition(":")[2]).isdecimal() else 0

    return min(faults[:1000], key=lambda fault: abs(line(fault) - line(level)))
