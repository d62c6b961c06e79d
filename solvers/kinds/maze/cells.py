"""A maze's goals may be millions. Many cells are held as an array that behaves as the tuple of them would."""

import functools
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from solvers.formats.grid import Cell

_MOST_AS_A_TUPLE, _AT_ONCE = 1000, 10_000


def cells_of(places: np.ndarray) -> Sequence[Cell]:
    """From rows and columns."""
    return _ManyCells(places) if len(places) > _MOST_AS_A_TUPLE else tuple(map(tuple, places.tolist()))


def ends_of(start: Cell | None, goals: Sequence[Cell]) -> Sequence[Cell]:
    if start is None:
        return goals
    return cells_of(np.vstack([start, np.asarray(goals)])) if isinstance(goals, _ManyCells) else (start, *goals)


class _ManyCells(Sequence[Cell]):
    def __init__(self, places: np.ndarray) -> None:
        self._places = np.ascontiguousarray(places, np.int32)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, place: Any) -> Any:
        return cells_of(self._places[place]) if isinstance(place, slice) else tuple(self._places[place].tolist())

    def __iter__(self) -> Iterator[Cell]:
        for first in range(0, len(self), _AT_ONCE):
            yield from map(tuple, self._places[first : first + _AT_ONCE].tolist())

    def __contains__(self, cell: Any) -> bool:
        return cell is not None and bool(((self._places[:, 0] == cell[0]) & (self._places[:, 1] == cell[1])).any())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self._places.astype(dtype or np.int64)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Sequence) and np.array_equal(self._places, np.asarray(other)))

    def __hash__(self) -> int:
        return self._checksum

    @functools.cached_property
    def _checksum(self) -> int:
        return zlib.crc32(self._places.data)

    def __repr__(self) -> str:
        """That of the tuple, from which a maze's folder is named."""
        numbers = range(int(self._places.max()) + 1)
        halves = (np.array([form % number for number in numbers]) for form in (b"(%d, ", b"%d), "))
        texts = np.column_stack([half[column] for half, column in zip(halves, self._places.T)])
        return f"({texts.tobytes().translate(None, bytes(1))[:-2].decode()})"
