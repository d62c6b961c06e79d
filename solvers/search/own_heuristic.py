"""A heuristic that the user wrote. It travels as source text, so a worker needs no copy of the file."""

import functools
import linecache
import numbers
import reprlib
import sys
import traceback
import types
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tokenize import open as open_source
from typing import Any

from solvers.search.cache import fingerprint
from solvers.search.catalogue import HEURISTICS, Kind
from solvers.search.errors import HeuristicError, InputError

LARGEST_ESTIMATE = 1e30


@dataclass(frozen=True)
class OwnHeuristic:
    kind: Kind
    name: str
    file: str
    source: str

    @classmethod
    def from_option(cls, kind: Kind, option: str) -> "OwnHeuristic":
        file, _, name = option.rpartition(":")
        if not file or not name.isidentifier():
            raise InputError(f"{option} is not FILE.py:FUNCTION. Write it like mine.py:my_h.")
        if name.lower() in {heuristic.name for heuristic in HEURISTICS}:
            raise InputError(f"{name} is the name of a built-in heuristic. Give your function another.")
        try:
            with open_source(file) as stream:
                heuristic = cls(kind, name, file, stream.read())
        except (OSError, SyntaxError, UnicodeError) as error:
            raise InputError(f"cannot read {file}: {error}") from None
        try:
            _load(heuristic)
        except HeuristicError as error:
            raise InputError(str(error)) from None
        return heuristic

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.source)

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
    file, source = heuristic.file, heuristic.source
    module = types.ModuleType(f"pathfolio_heuristic_{heuristic.key}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    sys.path.append(str(Path(file).resolve().parent))  # for the modules that it imports from beside itself
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    try:
        exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise HeuristicError(f"{file} does not load:\n{_their_traceback(error)}") from None
    function = getattr(module, heuristic.name, None)
    if not callable(function):
        raise HeuristicError(f"{file} has no function {heuristic.name}.")
    return function


def _their_traceback(error: BaseException) -> str:
    below_our_frame = error.__traceback__.tb_next if error.__traceback__ else None
    return "".join(traceback.format_exception(type(error), error, below_our_frame)).rstrip()
