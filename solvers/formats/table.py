"""A rectangle of symbols, whatever it came in. Each distinct symbol is looked at once, however large the grid."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from solvers.formats.grid import Cell, check_shape
from solvers.formats.symbols import NUMBER, Symbol, spelt, symbol_of
from solvers.runtime.errors import InputError, quoted

Cells = Sequence[str]  # one row; a plain string has a cell for each character


@dataclass(frozen=True, eq=False)
class Table:
    ids: np.ndarray  # for each cell, its place in `numbers` or, past those, in `words`
    numbers: np.ndarray  # in rising order
    words: tuple[str, ...]
    lines: Sequence[int]  # where each row stands in the file
    label: str = ""  # the words just above it

    @classmethod
    def of_rows(cls, rows: Sequence[Cells], lines: Sequence[int], label: str = "") -> "Table":
        """Short rows are filled up with empty cells."""
        width = max(map(len, rows))
        if len(rows) > 1 or isinstance(rows[0], str):  # one row of numbers may be a whole large board
            check_shape(len(rows), width)
        ids, texts = _number_the_cells(rows, width)
        _refuse_mixed_decimals(texts, ids, lines)
        symbols = list(map(symbol_of, texts))
        numbers = np.unique([symbol for symbol in symbols if not isinstance(symbol, str)])
        words = tuple(dict.fromkeys(symbol for symbol in symbols if isinstance(symbol, str)))
        place = {symbol: number for number, symbol in enumerate([*numbers.tolist(), *words])}
        merged = np.array([place[symbol] for symbol in symbols], np.min_scalar_type(len(place)))
        return cls(merged[ids], numbers, words, lines, label)

    @classmethod
    def of_numbers(cls, values: np.ndarray) -> "Table":
        check_shape(*values.shape)
        numbers = np.unique(values).astype(float)
        ids = np.searchsorted(numbers, values).astype(np.min_scalar_type(len(numbers)))
        known = numbers[~np.isnan(numbers)]
        return cls(ids, known, (("nan",) if len(known) < len(numbers) else ()), [1] * len(values))

    @property
    def shape(self) -> tuple[int, int]:
        return self.ids.shape[0], self.ids.shape[1]

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each symbol occurs."""
        return np.bincount(self.ids.ravel(), minlength=len(self.numbers) + len(self.words))

    def symbol(self, number: int) -> Symbol:
        return float(self.numbers[number]) if number < len(self.numbers) else self.words[number - len(self.numbers)]

    def id_of(self, symbol: Symbol) -> int | None:
        if isinstance(symbol, str):
            return len(self.numbers) + self.words.index(symbol) if symbol in self.words else None
        place = int(np.searchsorted(self.numbers, symbol))
        return place if place < len(self.numbers) and self.numbers[place] == symbol else None

    def count(self, symbol: Symbol) -> int:
        number = self.id_of(symbol)
        return 0 if number is None else int(self.counts[number])

    @property
    def is_whole(self) -> bool:
        return bool(np.isfinite(self.numbers).all()) and not (self.numbers % 1).any()

    def holds_only(self, *numbers: float) -> bool:
        return not self.words and len(self.numbers) <= len(numbers) and set(self.numbers.tolist()) <= set(numbers)

    def mask(self, *symbols: Symbol) -> np.ndarray:
        found = np.zeros(self.shape, np.bool_)
        for number in map(self.id_of, symbols):
            if number is not None:
                found |= self.ids == number
        return found

    def places(self, *symbols: Symbol) -> list[Cell]:
        return cells_where(self.mask(*symbols))

    def line_of(self, symbol: Symbol) -> int:
        return self.lines[int(np.argmax(self.mask(symbol).any(axis=1)))]

    def texts(self) -> list[str]:
        """Every cell, in reading order."""
        names = [spelt(self.symbol(number)) for number in range(len(self.counts))]
        return [names[number] for number in self.ids.ravel().tolist()]

    def part(self, rows: slice, columns: slice = slice(None)) -> "Table":
        ids = self.ids[rows, columns]
        used = np.bincount(ids.ravel(), minlength=len(self.counts)) > 0
        return replace(
            self,
            ids=(np.cumsum(used) - 1).astype(ids.dtype)[ids],
            numbers=self.numbers[used[: len(self.numbers)]],
            words=tuple(itertools.compress(self.words, used[len(self.numbers) :])),
            lines=self.lines[rows],
        )


def cells_where(truths: np.ndarray) -> list[Cell]:
    return [divmod(place, truths.shape[1]) for place in np.flatnonzero(truths).tolist()]


def _number_the_cells(rows: Sequence[Cells], width: int) -> tuple[np.ndarray, list[str]]:
    """The distinct texts, and for each cell the place of its text among them."""
    if all(isinstance(row, str) for row in rows):
        text = "".join(str(row).ljust(width) for row in rows)
        codes = np.frombuffer(text.encode(), "u1") if text.isascii() else np.frombuffer(text.encode("utf-32-le"), "<u4")
        used = np.bincount(codes) > 0
        place = (np.cumsum(used) - 1).astype(np.min_scalar_type(used.sum()))
        return place[codes].reshape(len(rows), width), list(map(chr, np.flatnonzero(used)))
    places: dict[str, int] = defaultdict(itertools.count().__next__)
    ids = np.empty((len(rows), width), np.uint32)
    for number, row in enumerate(rows):
        ids[number] = np.fromiter(map(places.__getitem__, [*row, *[""] * (width - len(row))]), np.uint32, width)
    return ids, list(places)


def _refuse_mixed_decimals(texts: list[str], ids: np.ndarray, lines: Sequence[int]) -> None:
    if not any("," in text and NUMBER.fullmatch(text) for text in texts):
        return
    for place, text in enumerate(texts):
        if "." in text and NUMBER.fullmatch(text):
            raise InputError(
                f"{quoted(text)} has a point, and other cells a decimal comma. Use one mark, and none for thousands.",
                lines[int(np.argmax((ids == place).any(axis=1)))],
            )
