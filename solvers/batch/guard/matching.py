"""Which problem of a baseline each problem of a batch is: by its name, else its file, else its content."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import TypeVar

from solvers.report.site.levels import UNREAD, Level

T = TypeVar("T")
Pair = tuple[Level, Level]
File = tuple[tuple[str, ...], int]  # its path's parts, and how many of them lie within what was given
_MOST_COMPARED = 40_000  # pairs of lines in one file


def _buckets(old: Iterable[T], new: Iterable[T], key: Callable[[T], Hashable]) -> Iterator[tuple[list[T], list[T]]]:
    """Those of both sides that share a key. A key of None matches nothing."""
    sides: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for item in items:
            sides[key(item)][side].append(item)
    return (pair for shared, pair in sides.items() if shared is not None and all(pair))


def _file_of(level: Level) -> File | None:
    return (PurePosixPath(level.path).parts, level.depth) if level.path else None


def _list_of(level: Level) -> File:
    return PurePosixPath(os.path.normpath(level.source.rpartition(":")[0] or level.source).replace("\\", "/")).parts, 1


def _same_files(old: Iterable[File | None], new: Iterable[File | None]) -> dict[File, File]:
    """Each old file's new one: the one whose path ends in the most parts alike, so that a batch may be moved."""
    before, after = ([file for file in dict.fromkeys(files) if file] for files in (old, new))
    folders = [{parts[:-depth][-1:] for parts, depth in files} for files in (before, after)]
    # Where the folders are known by name, a/1.txt is not b/1.txt.
    is_moved = not folders[0] & folders[1] - {()} or len(folders[0] | folders[1]) == 1
    found: dict[File, File] = {}
    for length in range(max((len(parts) for parts, _ in before), default=0), 0, -1):
        taken = set(found.values())
        free = (file for file in before if file not in found), (file for file in after if file not in taken)
        for ones, others in _buckets(*free, lambda file, length=length: file[0][-length:]):  # type: ignore[misc]
            for one, other in zip(ones, others) if len(ones) == len(others) else ():
                if one[0] == other[0] or length >= min(one[1], other[1]) + (not is_moved):
                    found[one] = other
    return found


class Matching:
    def __init__(self, before: list[Level], after: list[Level]) -> None:
        self.before, self.after = before, after
        self.earlier: dict[Level, Level] = {}  # for each problem of the batch that has one
        self.faults: dict[Level, Level] = {}  # for an earlier problem, the input that can no longer be read
        self._old = set(before)
        self._files = _same_files(map(_file_of, before), map(_file_of, after))
        self._lists = _same_files(map(_list_of, before), map(_list_of, after))
        self._match(lambda level: (level.name, self.file(level)) if level.name else None, is_named=True)
        self._match(lambda level: level.name or None, is_named=True)
        self._match(self.file, is_named=False)
        self._match(lambda level: level.content, is_named=True)
        # Format 1 stored no file for a problem that a list named, but its title is the file's name.
        self._match(lambda level: None if level in self._old and level.layout else level.title, is_named=False)
        for key in (self.file, self._list):
            unread = (level for level in after if level.status == UNREAD)
            for gone, faults in _buckets(self.gone, unread, key):
                self.faults |= {level: _nearest_line(level, faults) for level in gone}
            mended = (level for level in after if level not in self.earlier and level.status != UNREAD)
            for faults, new in _buckets((level for level in before if level.status == UNREAD), mended, key):
                self.earlier |= dict(zip(new, faults))

    def file(self, level: Level) -> File | None:
        file = _file_of(level)
        return self._files.get(file) if file and level in self._old else file

    def _list(self, level: Level) -> File | None:
        return self._lists.get(_list_of(level)) if level in self._old else _list_of(level)

    @property
    def gone(self) -> list[Level]:
        taken = {*self.earlier.values(), *self.faults}
        return [level for level in self.before if level not in taken and level.status != UNREAD]

    def _match(self, key: Callable[[Level], Hashable], is_named: bool) -> None:
        free = (level for level in self.after if level not in self.earlier and level.status != UNREAD)
        for old, new in _buckets(
            self.gone, free, lambda level: (key(level), level.kind, level.rules) if key(level) else None
        ):
            self.earlier |= {after: before for before, after in _within_one(old, new, is_named)}


def _within_one(old: list[Level], new: list[Level], is_named: bool) -> Iterator[Pair]:
    """Among problems of one name or file. A query must keep its ends, or one of them if its map was edited."""
    is_alone = is_named and len(old) == len(new) == 1
    stages: list[tuple[Callable[[Level], Hashable], Callable[[Level, Level], bool]]] = [
        (lambda level: level.content, lambda *_: True),
        (lambda level: (level.start, level.goal) if level.start else None, lambda *_: True),
        (lambda level: level.goal if level.kind != "puzzle" else None, lambda one, other: one.layout != other.layout),
        (lambda level: level.start if level.kind != "puzzle" else None, lambda one, other: one.layout != other.layout),
    ]
    for key, may_pair in stages:
        pairs = [pair for sides in _buckets(old, new, key) for pair in zip(*sides) if may_pair(*pair)]
        yield from pairs
        taken = {level for pair in pairs for level in pair}
        old, new = ([level for level in side if level not in taken] for side in (old, new))
    old, new = ([level for level in side if is_alone or not level.is_query] for side in (old, new))
    yield from zip(old, new) if len(old) == len(new) else _most_alike(old, new)


def _most_alike(old: list[Level], new: list[Level]) -> Iterator[Pair]:
    """An edited line, where others were added or removed with it."""

    def differences(one: Level, other: Level) -> int:
        return sum(a != b for a, b in zip(one.directory, other.directory))

    if len(old) * len(new) > _MOST_COMPARED:
        return
    pairs = [(one, other) for one in old for other in new if len(one.directory) == len(other.directory)]
    taken: set[Level] = set()
    for pair in sorted(pairs, key=lambda pair: differences(*pair)):
        if not taken & set(pair) and 4 * differences(*pair) <= len(pair[0].directory):
            taken |= set(pair)
            yield pair


def _nearest_line(level: Level, faults: list[Level]) -> Level:
    def line(level: Level) -> int:
        return int(number) if (number := level.source.rpartition(":")[2]).isdecimal() else 0

    return min(faults[:1000], key=lambda fault: abs(line(fault) - line(level)))
