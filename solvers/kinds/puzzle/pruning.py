"""A state machine that keeps IDA* from move sequences that others duplicate, as Taylor and Korf describe it.

A sequence is a duplicate if a shorter one, or an equally long one that is tried earlier, leaves the same board, and
needs no room that this one does not. The first of all shortest solutions holds no duplicate, so it is still found.
"""

import functools
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from solvers.runtime.cache import fingerprint, fingerprint_files
from solvers.runtime.compiled import Array, compiled_class, signed
from solvers.runtime.notices import announce
from solvers.runtime.tables import stored_table
from solvers.search.directions import COLUMN_STEP, ROW_STEP

_LONGEST = 13  # moves in a duplicate. Past that, the machine's cache misses cost more than it saves
_WIDEST = 5  # longer sides have few more duplicates that are so short
_MOVES = range(4)  # each by its place in the order in which they are tried
Box = tuple[int, int, int, int]  # the top, left, bottom and right of the cells that the blank has visited


class Pruning(Protocol):
    def after(self, state: int, move: int) -> int:
        """The state at the start is 0."""

    def allowed(self, state: int, moves: int) -> int:
        """Those of these moves, a bit each, that end no duplicate."""


@compiled_class
class NoPruning(NamedTuple):
    unused: int = 0

    def after(self, state: int, move: int) -> int:
        return 0

    def allowed(self, state: int, moves: int) -> int:
        return moves


@compiled_class
class Machine(NamedTuple):
    """A state is its row's number times 16, plus a bit for each move that it allows. So one lookup gives both."""

    following: Array  # [4 * row + move]

    def after(self, state: int, move: int) -> int:
        return signed(self.following[np.uint64((signed(state) >> 4 << 2) + signed(move))])

    def allowed(self, state: int, moves: int) -> int:
        return moves & signed(state)


@functools.lru_cache(maxsize=8)
def machine_for(rows: int, columns: int, order: tuple[int, ...]) -> Machine:
    rows, columns = min(rows, _WIDEST), min(columns, _WIDEST)

    def build() -> Array:
        announce(f"Finding the duplicate move sequences of {rows}×{columns} boards, once.")
        return _matcher(list(duplicates(rows, columns, order, _LONGEST)))

    key = fingerprint(order, fingerprint_files([Path(__file__)]))
    return Machine(stored_table(f"duplicates-{rows}x{columns}-{key}", build).view(np.uint32))


def duplicates(rows: int, columns: int, order: tuple[int, ...], longest: int) -> Iterator[bytes]:
    """Those that hold no other. They are played from the middle of a board that has room for them on every side."""
    width = 2 * columns - 1
    board, middle = bytes(range((2 * rows - 1) * width)), (rows - 1, columns - 1)
    layer: dict[bytes, tuple[bytes, tuple[int, int], Box]] = {b"": (board, middle, (*middle, *middle))}
    boxes: dict[bytes, list[Box]] = {board: [(*middle, *middle)]}  # of the sequences so far that leave each board
    for _ in range(longest):
        shorter, layer = layer, {}
        for sequence, (board, (row, column), (top, left, bottom, right)) in shorter.items():
            for move in _MOVES:
                longer, y, x = sequence + bytes([move]), row + ROW_STEP[order[move]], column + COLUMN_STEP[order[move]]
                box = min(top, y), min(left, x), max(bottom, y), max(right, x)
                if longer[1:] not in shorter or box[2] - box[0] >= rows or box[3] - box[1] >= columns:
                    continue
                tiles, blank, source = bytearray(board), row * width + column, y * width + x
                tiles[blank], tiles[source] = tiles[source], tiles[blank]
                earlier = boxes.setdefault(after := bytes(tiles), [])
                if any(_holds(box, other) for other in earlier):
                    yield longer
                else:
                    earlier.append(box)
                    layer[longer] = after, (y, x), box


def _holds(box: Box, other: Box) -> bool:
    return box[0] <= other[0] and box[1] <= other[1] and other[2] <= box[2] and other[3] <= box[3]


def _matcher(sequences: list[bytes]) -> Array:
    """Aho and Corasick's machine. A row stands for the longest end of the path that begins one of the sequences."""
    beginnings = {sequence[:length] for sequence in sequences for length in range(len(sequence))}
    rows, whole = {beginning: row for row, beginning in enumerate(sorted(beginnings, key=_by_length))}, set(sequences)
    following = [[0] * len(_MOVES) for _ in rows]  # -1 where a sequence ends
    waiting = deque([(b"", 0)])  # each beginning, and the row of its longest proper end
    while waiting:
        beginning, fallback = waiting.popleft()
        for move in _MOVES:
            longer, otherwise = beginning + bytes([move]), following[fallback][move]
            following[rows[beginning]][move] = -1 if longer in whole else rows.get(longer, otherwise)
            if longer in rows:
                waiting.append((longer, otherwise))
    table = np.array(following)
    allowed = (table >= 0) @ (1 << np.array(_MOVES))
    return np.where(table >= 0, 16 * table + allowed[table], 0).astype(np.uint32)


def _by_length(sequence: bytes) -> tuple[int, bytes]:
    """The rows that are used most then lie together."""
    return len(sequence), sequence
