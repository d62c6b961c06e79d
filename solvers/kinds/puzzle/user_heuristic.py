"""Runs a user's heuristic inside the compiled loops: from a table, compiled, or called back in Python."""

import functools
import inspect
import math
import threading
import warnings
from typing import Any, NamedTuple

import numba
import numpy as np

from solvers.kinds.puzzle.listed_boards import LARGEST_LISTED_BOARD, list_boards, rank
from solvers.kinds.puzzle.model import Board
from solvers.runtime.compiled import IS_INTERPRETED, Array, compiled_class
from solvers.runtime.errors import UserCodeError
from solvers.runtime.instructions import call_address, tuple_reader
from solvers.runtime.notices import announce
from solvers.runtime.user_code import BUSY, IDLE, Activity
from solvers.runtime.user_compiler import with_its_helpers
from solvers.search.user_heuristic import LARGEST_ESTIMATE, Asker, UserHeuristic

SLOW_BUDGET = 200_000
_LARGEST_COMPILED_BOARD = 100  # Numba takes minutes over longer tuples


@compiled_class
class Outside(NamedTuple):
    """Puts a board in `question` and calls `address`. With a `table`, it does so only for a board that is NaN there."""

    table: Array
    address: int
    question: Array
    failed: Array  # the first board without a proper answer; all 0 until then
    activity: Array

    def answer(self) -> float:
        if not len(self.table):
            return self.asked()
        place = rank(self.question)
        if math.isnan(self.table[place]):
            self.table[place] = self.asked()
        return self.table[place]

    def asked(self) -> float:
        if self.failed[0] != self.failed[1]:
            return 0.0
        self.activity[0] = BUSY
        estimate = call_address(self.address)
        self.activity[0] = IDLE
        if 0 <= estimate < LARGEST_ESTIMATE:
            return estimate
        for cell in range(len(self.question)):
            self.failed[cell] = self.question[cell]
        return 0.0

    def of(self, board: Array) -> float:
        return self.after(board, 0.0, board[0], 0, 0)

    def focus(self, board: Array) -> None:
        pass

    def after(self, board: Array, h: float, tile: int, source: int, target: int) -> float:
        for cell in range(len(board)):
            self.question[cell] = board[cell]
        self.question[source] = 0
        self.question[target] = tile
        return self.answer()

    def slide(self, tile: int, source: int, target: int) -> None:
        pass


class Adapter(Asker):
    """A user's heuristic made ready for one goal."""

    def __init__(self, heuristic: UserHeuristic, columns: int, goal: Board) -> None:
        super().__init__(heuristic.caller())
        self.heuristic, self.columns = heuristic, columns
        self.goal = self.nested(goal)
        self.slow = False  # each estimate of a search is a call of Python
        self.compiled: Any = None  # keeps the code at the address alive
        question, failed = np.zeros((2, len(goal)), np.uint16)
        self.estimator = Outside(np.empty(0), 0, question, failed, np.frombuffer(Activity.flag, np.uint8))

    def nested(self, board: Board | list[int]) -> tuple[tuple[int, ...], ...]:
        return tuple(zip(*[iter(board)] * self.columns))

    def estimates(self, boards: Array) -> list[float]:
        return [self.ask(self.nested(board), self.goal) for board in boards.tolist()]

    def call_python(self) -> None:
        question = self.estimator.question
        address = self.address_of(lambda: self.ask(self.nested(question.tolist()), self.goal))
        self.estimator = self.estimator._replace(address=address)

    def check(self) -> None:
        """If a compiled call failed inside a search, repeat it here for the user's own traceback."""
        super().check()
        if self.estimator.failed.any():
            board = self.estimator.failed.copy()
            self.estimator.failed[:] = 0
            self.estimates(board[None])
            raise UserCodeError(f"{self.heuristic.name} gave no estimate for {self.nested(board.tolist())}.")


def _quickest_adapter(heuristic: UserHeuristic, rows: int, columns: int, goal: Board) -> Adapter:
    adapter, listed = Adapter(heuristic, columns, goal), list_boards(rows, columns, goal)
    if len(goal) <= LARGEST_LISTED_BOARD:
        name = "each submission's heuristic" if heuristic.who else heuristic.name
        announce(f"Calling {name} on each of {len(listed.boards):,} boards.")
        table = np.zeros(math.factorial(len(goal)))
        table[listed.ranks] = adapter.estimates(listed.boards)
        adapter.estimator = adapter.estimator._replace(table=table)
        return adapter
    samples = listed.boards[:: len(listed.boards) // 200 + 1]
    adapter.compiled = _compiled(adapter, adapter.estimator.question, samples, adapter.estimates(samples))
    if adapter.compiled:
        adapter.estimator = adapter.estimator._replace(address=adapter.compiled.address)
    else:
        adapter.slow = True
        adapter.call_python()
    return adapter


@functools.lru_cache(maxsize=32)
def _adapter_or_failure(heuristic: UserHeuristic, rows: int, columns: int, goal: Board, _: int) -> Adapter | str:
    try:
        return _quickest_adapter(heuristic, rows, columns, goal)
    except UserCodeError as error:
        return str(error)


def adapter_for(heuristic: UserHeuristic, rows: int, columns: int, goal: Board) -> Adapter:
    # An adapter has one `question`, so the threads of a cluster's worker must not share it.
    adapter = _adapter_or_failure(heuristic, rows, columns, goal, threading.get_ident())
    if isinstance(adapter, str):
        raise UserCodeError(adapter)
    return adapter


def lazy_adapter(heuristic: UserHeuristic, columns: int, goal: Board) -> Adapter:
    """Python is called as a search asks; on a small board, once for each. Close it when it has served."""
    adapter = Adapter(heuristic, columns, goal)
    adapter.call_python()
    if len(goal) <= LARGEST_LISTED_BOARD:
        adapter.estimator = adapter.estimator._replace(table=np.full(math.factorial(len(goal)), np.nan))
    return adapter


def _compiled(adapter: Adapter, question: Array, samples: Array, expected: list[float]) -> Any:
    """The function as a C callback, if Numba can compile it and it then gives the answers that Python gives."""
    if IS_INTERPRETED or len(question) > _LARGEST_COMPILED_BOARD or not inspect.isfunction(adapter.heuristic.function):
        return None
    goal, read_question = adapter.goal, tuple_reader(question, adapter.columns)
    try:
        function = with_its_helpers(adapter.heuristic.function)

        def estimate() -> float:
            try:
                return float(function(read_question(), goal))
            except Exception:
                return math.nan

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            callback = numba.cfunc("float64()")(estimate)
    except Exception:  # Numba has many ways to say no
        return None
    try:
        Activity.flag[0] = BUSY
        for board, value in zip(samples, expected):
            question[:] = board
            if not math.isclose(callback.ctypes(), value):
                return None
    finally:
        Activity.flag[0] = IDLE
    return callback
