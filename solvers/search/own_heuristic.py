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
from solvers.search.own_code import OwnCode

_read = functools.cache(OwnCode.read)  # once, so that a file given twice has one key
LARGEST_ESTIMATE = 1e30


@dataclass(frozen=True)
class OwnHeuristic:
    kind: Kind
    name: str
    code: OwnCode

    @classmethod
    def from_option(cls, kind: Kind, option: str) -> "OwnHeuristic":
        file, _, name = option.rpartition(":")
        if not file or not name.isidentifier():
            raise InputError(f"{option} is not FILE.py:FUNCTION. Write it like mine.py:my_h.")
        if name.lower() in {heuristic.name for heuristic in HEURISTICS}:
            raise InputError(f"{name} is the name of a built-in heuristic. Give your function another.")
        try:
            heuristic = cls(kind, name, _read(file))
        except (OSError, SyntaxError, UnicodeError) as error:
            raise InputError(f"cannot read {file}: {error}") from None
        try:
            _load(heuristic)
        except HeuristicError as error:
            raise InputError(str(error)) from None
        return heuristic

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.code.key)

    @property
    def function(self) -> Callable[[Any, Any], Any]:
        return _load(self)

    def estimate(self, state: tuple, goal: tuple) -> float:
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
def _load(heuristic: OwnHeuristic) -> Callable[[Any, Any], Any]:
    file = heuristic.code.main.file
    try:
        module = heuristic.code.run()
    except (Exception, SystemExit) as error:
        raise HeuristicError(f"{file} does not load:\n{_their_traceback(error)}") from None
    function = getattr(module, heuristic.name, None)
    if not callable(function):
        raise HeuristicError(f"{file} has no function {heuristic.name}.")
    return function


def _their_traceback(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
