"""A heuristic that the user wrote."""

import numbers
import reprlib
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from solvers.runtime.cache import fingerprint
from solvers.runtime.callback import Callback
from solvers.runtime.errors import UserCodeError
from solvers.runtime.user_code import BUSY, Activity, Module, UserCode, loaded, their_traceback
from solvers.search.catalogue import HEURISTICS
from solvers.search.result import Run

LARGEST_ESTIMATE = 1e30


@dataclass(frozen=True, eq=False)
class Given:
    """A function that came from Python. It may have changed since the last call, so it equals no other."""

    function: Callable[[Any, Any], Any]
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    modules: tuple[Module, ...] = ()


@dataclass(frozen=True)
class UserHeuristic:
    kind: str
    name: str
    code: UserCode | Given
    called: str = ""  # the function's own name, where it goes by another
    who: str = ""  # whose it is, if it is judged as a submission
    is_required: bool = False  # to be admissible or consistent, so that no sample will do where all can be tried

    @classmethod
    def from_function(cls, kind: str, function: Callable[[Any, Any], Any]) -> "UserHeuristic":
        name = getattr(function, "__name__", "")
        is_taken = name.lower() in {heuristic.name for heuristic in HEURISTICS}
        return cls(kind, f"own_{name}" if is_taken else name if name.isidentifier() else "own", Given(function))

    @property
    def is_a_students(self) -> bool:
        return isinstance(self.code, UserCode) and bool(self.code.own)

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.code.key, self.called, self.who, self.is_required)

    @property
    def function(self) -> Callable[[Any, Any], Any]:
        if isinstance(self.code, Given):
            return self.code.function
        name = self.called or self.name
        function = getattr(loaded(self.code), name, None)
        if not callable(function):
            raise UserCodeError(f"{self.code.main.file} has no function {name}.")
        return function

    def caller(self, *more: object) -> Callable[[Any, Any], float]:
        """The function with its answers checked. It gets `more` after its two arguments."""
        function, flag = self.function, Activity.flag

        def estimate(state: object, goal: object) -> float:
            before = flag[0]  # the function may have been called from another heuristic
            try:
                flag[0] = BUSY
                value = function(state, goal, *more)
            except (Exception, SystemExit) as error:
                raise UserCodeError(f"{self.name} failed on {state}:\n{their_traceback(error)}") from None
            finally:
                flag[0] = before
            if not isinstance(value, (int, float, numbers.Real)) or value < 0 or not value < LARGEST_ESTIMATE:
                raise UserCodeError(
                    f"{self.name} returned {reprlib.repr(value)} for {state}. Return a number from 0 to 1e30."
                )
            return float(value)

        return estimate


class Asker:
    """Lets a compiled search call a user's heuristic, and counts the calls and their time."""

    def __init__(self, estimate: Callable[[Any, Any], float]) -> None:
        self._estimate = estimate
        self._callback: Callback | None = None
        self.calls, self.seconds = 0, 0.0

    def ask(self, state: object, goal: object) -> float:
        began = time.perf_counter()
        estimate = self._estimate(state, goal)
        self.seconds += time.perf_counter() - began
        self.calls += 1
        return estimate

    def address_of(self, answer: Callable[[], float]) -> int:
        """`answer` reads the search's question, and asks it. The address serves until the next is taken."""
        self._callback = Callback(answer)
        return self._callback.address

    def check(self) -> None:
        """Raise what the heuristic has raised within a search."""
        if self._callback:
            self._callback.check()

    def close(self) -> None:
        """Free what `answer` holds on to."""
        if self._callback:
            self._callback.close()

    def tell(self, run: Run) -> None:
        run.heuristic_calls, run.heuristic_seconds = self.calls, round(self.seconds, 6)
