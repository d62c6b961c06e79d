"""A problem that is written as a row of numbers, with `apply`, as plain Python. Its states are tuples."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from solvers.kinds.plain.calls import Calls
from solvers.kinds.plain.faults import MOST_SUCCESSORS, place_of, told
from solvers.runtime.errors import InputError, UserCodeError, quoted
from solvers.search.face import heuristics_of
from solvers.search.wording import action_names

Row = tuple[int, ...]
LARGEST_NUMBER = 255
_NUMBERS = frozenset(range(LARGEST_NUMBER + 1))
_RANGE = f"A state holds whole numbers from 0 to {LARGEST_NUMBER}."


def is_written_as_rows(thing: object) -> bool:
    """A class with `successors` too may have an `apply` of its own making."""
    return hasattr(thing, "apply") and hasattr(thing, "moves") and not hasattr(thing, "successors")


def as_array(row: Row) -> np.ndarray:
    return np.array(row, np.int64)


class Rows:
    def __init__(self, thing: Any) -> None:
        self.thing, self.moves = thing, list(thing.moves)
        start = np.asarray(thing.start)
        if start.ndim != 1 or not start.size or start.dtype.kind not in "biu":
            raise InputError(f"the start, {told(thing.start)}, is no row of whole numbers. Make it a list of them.")
        self.start: Row = tuple(map(int, start))
        if not _is_in_range(self.start):
            raise InputError(f"the start is {told(self.start)}. {_RANGE}")
        if len(self.moves) > MOST_SUCCESSORS:
            raise InputError(f"it has {len(self.moves):,} moves, which is past the limit of {MOST_SUCCESSORS:,}.")
        self.names = [action_names([move])[0] for move in self.moves]
        for name, count in Counter(self.names).most_common(1):
            if count > 1:
                raise InputError(f"{count} moves are called {quoted(name)}. Give each a name of its own.")

    @property
    def calls(self) -> Calls:
        def of_rows(function: Any) -> Any:
            return lambda row: function(as_array(row))

        thing = self.thing
        heuristics = {name: of_rows(heuristic) for name, heuristic in heuristics_of(thing).items()}
        at_fault = thing.apply, thing.apply
        return Calls(thing, self.start, of_rows(thing.is_goal), self.successors, heuristics, *at_fault, as_array)

    def step(self, row: Row, move: int) -> tuple[Row, float] | None:
        """The row that the move leads to, and its cost; None if it is not allowed."""
        state = as_array(row)
        cost = self.thing.apply(state, move)
        if cost is None:
            return None
        after = tuple(state.tolist())
        if isinstance(cost, bool | np.bool_) or not isinstance(cost, int | float | np.number):
            fault = f"gives {told(cost)}. Return the move's cost, or None if it is not allowed."
        elif not _is_in_range(after):
            fault = f"leads to {told(after)}. {_RANGE}"
        else:
            return after, cost  # type: ignore[return-value]
        raise UserCodeError(
            f"At the state {told(row)}, the move {self.names[move]} {fault}{place_of(self.thing.apply)}"
        )

    def successors(self, row: Row) -> Iterator[tuple[Any, Row, float]]:
        for move, action in enumerate(self.moves):
            if step := self.step(row, move):
                yield action, *step


def _is_in_range(row: Row) -> bool:
    return _NUMBERS.issuperset(row)
