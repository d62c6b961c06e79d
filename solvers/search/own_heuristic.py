"""A heuristic that the user wrote."""

import functools
import numbers
import reprlib
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solvers.search.cache import fingerprint
from solvers.search.catalogue import HEURISTICS, Kind
from solvers.search.errors import HeuristicError, InputError
from solvers.search.own_code import Module, OwnCode

_read = functools.cache(OwnCode.read)  # once, so that a file given twice has one key
LARGEST_ESTIMATE = 1e30


@dataclass(frozen=True, eq=False)
class Given:
    """A function that came from Python. It may have changed since the last call, so it equals no other."""

    function: Callable[[Any, Any], Any]
    key: str = ""
    modules: tuple[Module, ...] = ()


@dataclass(frozen=True)
class OwnHeuristic:
    kind: Kind
    name: str
    code: OwnCode | Given

    @classmethod
    def from_option(cls, kind: Kind, option: str) -> "OwnHeuristic":
        file, _, name = option.rpartition(":")
        if not file or not name.isidentifier():
            raise InputError(f"{option} is not FILE.py:FUNCTION. Write it like mine.py:my_h.")
        if name.lower() in {heuristic.name for heuristic in HEURISTICS}:
            raise InputError(f"{name} is the name of a built-in heuristic. Give your function another.")
        try:
            code = _read(file)
        except (OSError, SyntaxError, UnicodeError) as error:
            raise InputError(f"cannot read {file}: {error}") from None
        try:
            _load(code, name)
        except HeuristicError as error:
            raise InputError(str(error)) from None
        return cls(kind, name, code)

    @classmethod
    def from_function(cls, kind: Kind, function: Callable[[Any, Any], Any]) -> "OwnHeuristic":
        name = getattr(function, "__name__", "")
        is_taken = name.lower() in {heuristic.name for heuristic in HEURISTICS}
        return cls(kind, f"own_{name}" if is_taken else name if name.isidentifier() else "own", Given(function))

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.code.key)

    @property
    def function(self) -> Callable[[Any, Any], Any]:
        return self.code.function if isinstance(self.code, Given) else _load(self.code, self.name)

    def estimate(self, state: object, goal: object) -> float:
        try:
            value = self.function(state, goal)
        except (Exception, SystemExit) as error:
            raise HeuristicError(f"{self.name} failed on {state}:\n{_their_traceback(error)}") from None
        if not isinstance(value, numbers.Real) or value < 0 or not value < LARGEST_ESTIMATE:
            raise HeuristicError(
                f"{self.name} returned {reprlib.repr(value)} for {state}. Return a number from 0 to 1e30."
            )
        return float(value)


@functools.cache
def _load(code: OwnCode, name: str) -> Callable[[Any, Any], Any]:
    file = code.main.file
    try:
        module = code.run()
    except (Exception, SystemExit) as error:
        raise HeuristicError(f"{file} does not load:\n{_their_traceback(error)}") from None
    function = getattr(module, name, None)
    if not callable(function):
        raise HeuristicError(f"{file} has no function {name}.")
    return function


def _their_traceback(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
