"""Finds what a user's problem does wrong, and says it with their line and the state."""

import contextlib
import inspect
import itertools
import linecache
import reprlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from solvers.kinds.plain.calls import Calls, Estimate
from solvers.runtime.errors import InputError, UnsteadyProblem, UserCodeError
from solvers.runtime.user_code import BUSY, Activity, their_traceback
from solvers.search.records import State
from solvers.search.result import ENDLESS
from solvers.search.wording import one_line, plain_text

MOST_SUCCESSORS, DEAREST_ACTION = 100_000, 1e12
_FIRST_WATCHED = 4  # successors, after each of which the state must be as it was
HASHABLE = (
    "A state must be hashable: define __eq__ and __hash__. It may hold lists, sets and dicts if the start holds one."
)


def told(state: State) -> str:
    with contextlib.suppress(Exception):
        return one_line(plain_text(state))
    return f"a {type(state).__name__}"


def failure(doing: str, error: BaseException) -> UserCodeError:
    return UserCodeError(f"{doing}:\n{their_traceback(error)}")


def failed_at(state: State) -> str:
    return f"The problem failed at the state {told(state)}"


@contextlib.contextmanager
def users_code(doing: Callable[[], str]) -> Iterator[None]:
    """Its time counts against the limit, and what it raises is told in its own frames."""
    before, Activity.flag[0] = Activity.flag[0], BUSY
    try:
        yield
    except (UserCodeError, InputError):
        raise
    except (Exception, SystemExit) as error:
        raise failure(doing(), error) from None
    finally:
        Activity.flag[0] = before


def place_of(function: Callable[..., Any], running: object = None) -> str:
    """The line at which their generator stands, or else that of their function."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return ""
    frame = getattr(running, "gi_frame", None)
    number = frame.f_lineno if frame and frame.f_code is code else code.co_firstlineno
    line = linecache.getline(code.co_filename, number).strip()
    return f'\n  File "{code.co_filename}", line {number}, in {code.co_name}\n    {line}'.rstrip()


def verify(calls: Calls, state: State, text_before: str, earlier: Sequence[tuple] | None) -> None:
    """Ask for the successors again, slowly. Raise if they are unusable, or are not the earlier ones."""

    def explained(what: str, function: Callable[..., Any] = calls.makes_states) -> str:
        return f"At the state {one_line(text_before)}, {what}{place_of(function, given)}"

    def fault(what: str, function: Callable[..., Any] = calls.makes_states) -> UserCodeError:
        return UserCodeError(explained(what, function))

    def check_the_state() -> None:
        if plain_text(state) != text_before:
            what = f"the state itself was changed to {told(state)}. Make each successor from a copy."
            raise UnsteadyProblem(explained(what))

    given, found = None, list[tuple]()
    check_the_state()
    given = calls.successors(state)
    if not hasattr(given, "__iter__"):
        raise fault(f"the successors are {reprlib.repr(given)}. Yield each, or return a list of them.")
    for successor in itertools.islice(given, MOST_SUCCESSORS + 1):
        if len(found) < _FIRST_WATCHED:
            check_the_state()
        if not isinstance(successor, tuple | list) or len(successor) != 3:
            raise fault(f"a successor is {reprlib.repr(successor)}. Give its action, its state and its cost.")
        action, after, cost = successor
        if not is_hashable(after):
            raise fault(f"the action {told(action)} leads to {told(after)}, a {type(after).__name__}. {HASHABLE}")
        if not _is_within(cost, DEAREST_ACTION):
            mend = f"A cost is a number from 0 to {DEAREST_ACTION:g}."
            raise fault(f"the action {told(action)} costs {reprlib.repr(cost)}. {mend}", calls.makes_costs)
        found.append((after, cost))
    check_the_state()
    if len(found) > MOST_SUCCESSORS:
        raise fault(f"there are more successors than the limit of {MOST_SUCCESSORS:,}.")
    if earlier is not None and found != [(after, cost) for _, after, cost in earlier]:
        raise changed(calls, state, [after for after, _ in found])


def changed(calls: Calls, state: State, successors: Sequence[State]) -> UnsteadyProblem:
    mend = "They must depend on the state alone."
    if unequal := next((type(after) for after in successors if type(after).__eq__ is object.__eq__), None):
        mend = f"No two of {unequal.__name__} are equal: define its __eq__ and __hash__."
    what = f"At the state {told(state)}, the successors changed from one call to the next."
    return UnsteadyProblem(f"{what} {mend}{place_of(calls.makes_states)}")


def is_hashable(state: State) -> bool:
    try:
        hash(state)
    except TypeError:
        return False
    return True


def _is_within(value: Any, most: float) -> bool:
    try:
        return bool(0 <= value <= most)
    except (TypeError, ValueError):
        return False


def checked_estimate(name: str, state: State, value: Any) -> float:
    """Infinity may stand for a dead end."""
    if not _is_within(value, float("inf")):
        raise UserCodeError(
            f"The heuristic {name} returned {reprlib.repr(value)} for {told(state)}. Return a number from 0 up."
        )
    return float(min(value, ENDLESS))


def estimate_of(name: str, heuristic: Estimate, state: State) -> float:
    before, Activity.flag[0] = Activity.flag[0], BUSY  # `users_code` would take longer than most heuristics
    try:
        value = heuristic(state)
    except (Exception, SystemExit) as error:
        raise failure(f"The heuristic {name} failed on {told(state)}", error) from None
    finally:
        Activity.flag[0] = before
    return checked_estimate(name, state, value)


def estimates_of(name: str, heuristic: Estimate, states: Sequence[State]) -> list[float]:
    """All at once where all is well; else one at a time, to find the fault."""
    with contextlib.suppress(UserCodeError), users_code(str):
        values = array("d", map(heuristic, states))
        if min(values, default=0) >= 0 and sum(values) < ENDLESS:
            return values.tolist()
    return [estimate_of(name, heuristic, state) for state in states]
