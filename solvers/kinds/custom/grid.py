"""A level as a user's class gets it: the names that lie on each cell."""

import functools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from solvers.formats.grid import Cell
from solvers.runtime.cache import fingerprint
from solvers.search.problem import SharedLayout
from solvers.search.result import Json

Names = tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Grid(SharedLayout):
    title: str = field(compare=False)
    _kinds: tuple[Names, ...]  # each set of names that some cell has
    _cells: tuple[tuple[int, ...], ...]  # by row and column, a place in those

    @classmethod
    def of(cls, title: str, rows: Iterable[Iterable[Iterable[str]]]) -> "Grid":
        """From each cell's names. The rows have one length."""
        kinds: dict[Names, int] = {}
        cells = tuple(tuple(kinds.setdefault(tuple(sorted(names)), len(kinds)) for names in row) for row in rows)
        return cls(title, tuple(kinds), cells)

    @classmethod
    def of_symbols(cls, title: str, rows: list[list[str]]) -> "Grid":
        """A short row ends in spaces, as editors trim those."""
        columns = max(map(len, rows), default=0)
        return cls.of(title, ([(symbol,) for symbol in row + [" "] * (columns - len(row))] for row in rows))

    @property
    def rows(self) -> int:
        return len(self._cells)

    @property
    def columns(self) -> int:
        return len(self._cells[0]) if self._cells else 0

    def __getitem__(self, cell: Cell) -> frozenset[str]:
        """Nothing lies outside the grid."""
        row, column = cell
        is_within = 0 <= row < self.rows and 0 <= column < self.columns
        return self._sets[self._cells[row][column]] if is_within else frozenset()

    def cells(self, *names: str) -> list[Cell]:
        """Those that have any of the names, in reading order."""
        wanted = [not kind.isdisjoint(names) for kind in self._sets]
        return [
            (row, column) for row, line in enumerate(self._cells) for column, kind in enumerate(line) if wanted[kind]
        ]

    @functools.cached_property
    def _sets(self) -> list[frozenset[str]]:
        return list(map(frozenset, self._kinds))

    @property
    def names(self) -> list[str]:
        """All that any cell has."""
        return sorted({name for kind in self._kinds for name in kind})

    def __repr__(self) -> str:
        return f"<Grid {self.title!r} of {self.rows}×{self.columns}>"

    # For the pages and the baseline.

    @property
    def symbols(self) -> list[list[str]]:
        """Each cell's rarest name. A tile's number stands only for a cell that has no other name of its own."""
        cells = Counter(kind for line in self._cells for kind in line)
        counts = Counter[str]()
        for kind, count in cells.items():
            counts.update(dict.fromkeys(self._kinds[kind], count))

        def rank(name: str) -> tuple[bool, bool, int, int]:
            return counts[name] == cells.total(), name.isdecimal(), counts[name], -len(name)

        chosen = [min(names, key=rank, default="") for names in self._kinds]
        return [[chosen[kind] for kind in line] for line in self._cells]

    @functools.cached_property
    def digest(self) -> str:  # type: ignore[override]
        return fingerprint(self._kinds, self._cells)

    @property
    def byte_count(self) -> int:
        return 2 * self.rows * self.columns

    def to_json(self) -> Json:
        return {"digest": self.digest, "names": self._kinds, "cells": self._cells}

    @classmethod
    def from_json(cls, stored: Json) -> "Grid":
        return cls("", tuple(map(tuple, stored["names"])), tuple(map(tuple, stored["cells"])))
