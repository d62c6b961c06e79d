"""The moves of a grid for compiled code. A set of them has a bit for each, and their order is a table."""

import functools
from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, compiled_class, helper, signed, unsigned
from solvers.search.directions import REVERSE


@helper
def only(move: int) -> int:
    return 1 << signed(move)


@helper
def has(moves: int, move: int) -> bool:
    return bool(signed(moves) >> move & 1)


@helper
def opposite(move: int) -> int:
    return signed(move) ^ REVERSE


@helper
def without_lowest_bit(moves: int) -> int:
    return moves & (moves - 1)


@compiled_class
class Compass(NamedTuple):
    listed: Array  # for each set of moves in turn, a row of eight: those moves, in order
    lengths: Array

    @classmethod
    @functools.cache
    def in_order(cls, order: tuple[int, ...]) -> "Compass":
        lists = [[move for move in order if moves >> move & 1] for moves in range(256)]
        listed = np.array([moves + [0] * (8 - len(moves)) for moves in lists], np.uint8)
        return cls(listed.ravel(), np.array(list(map(len, lists)), np.uint8))

    def onward(self, allowed: int, arrival: int) -> range:
        """Where the allowed moves are listed, but for the one that would undo the arrival."""
        moves = signed(allowed) & ~only(opposite(arrival))
        return range(8 * moves, 8 * moves + signed(self.lengths[unsigned(moves)]))

    def move_at(self, place: int) -> int:
        return self.listed[unsigned(place)]
