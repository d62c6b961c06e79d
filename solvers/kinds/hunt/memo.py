"""A chase round a bush meets the same few positions again and again, so each animal remembers its answers."""

from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, record

_SLOTS = 1024


@compiled_class
class Memo(NamedTuple):
    state: Record  # game: part of every key, so that a new game forgets the last
    keys: Array
    answers: Array

    @classmethod
    def empty(cls) -> "Memo":
        return cls(record(game=np.int64), np.full(_SLOTS, -1, np.int64), np.zeros(_SLOTS, np.int64))

    def slot_for(self, own: int, other: int) -> int:
        """Where the answer for this position is kept. It is 0 until there is one."""
        slot, key = (own * 37 + other) % _SLOTS, self.state.game << 32 | own << 16 | other
        if self.keys[slot] != key:
            self.keys[slot], self.answers[slot] = key, 0
        return slot
