"""States that hold lists, sets or dicts. Each is compared by the value that it had when it was made."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from solvers.kinds.plain.calls import Calls
from solvers.search.records import State
from solvers.search.wording import plain_text


class Snapshot:
    """The user's code always gets a new copy, so nothing that it does to one changes a state."""

    __slots__ = ("_hash", "_key", "_value")

    def __init__(self, value: Any) -> None:
        self._value, self._key = _copied(value), _frozen(value)
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and self._key == other._key

    def __lt__(self, other: "Snapshot") -> bool:
        return str(self) < str(other)

    def __repr__(self) -> str:
        return plain_text(self._value)

    def __getitem__(self, index: Any) -> Any:
        return value_of(self)[index]

    def __len__(self) -> int:
        return len(self._value)


def value_of(state: State) -> Any:
    """As the user made it."""
    return _copied(state._value) if type(state) is Snapshot else state


def _snapshot_of(value: Any) -> State:
    """What is hashable needs none, and what cannot be made so is left to be reported."""
    for state in (lambda: value, lambda: Snapshot(value)):
        try:
            hash(made := state())
        except TypeError:
            continue
        return made
    return value


def _copied(value: Any) -> Any:
    if isinstance(value, tuple):
        parts = map(_copied, value)
        return type(value)(*parts) if hasattr(value, "_fields") else tuple(parts)
    if isinstance(value, list | deque):
        return type(value)(map(_copied, value))
    if isinstance(value, dict):
        copy = value.copy()
        for key, part in value.items():
            copy[key] = _copied(part)
        return copy
    return set(value) if isinstance(value, set) else value


def _frozen(value: Any) -> Hashable:
    if isinstance(value, tuple | list | deque):
        return tuple(map(_frozen, value))
    if isinstance(value, dict):
        return frozenset((key, _frozen(part)) for key, part in value.items())
    return frozenset(value) if isinstance(value, set) else value


def _of_values(function: Callable[[Any], Any]) -> Callable[[State], Any]:
    return lambda state: function(value_of(state))


def with_snapshots(calls: Calls) -> Calls:
    def successors(state: State) -> Iterator[tuple[Any, State, float]]:
        for action, after, cost in calls.successors(value_of(state)):
            yield action, _snapshot_of(after), cost

    return calls._replace(
        start=_snapshot_of(calls.start),
        is_goal=_of_values(calls.is_goal),
        successors=successors,
        heuristics={name: _of_values(heuristic) for name, heuristic in calls.heuristics.items()},
        as_theirs=value_of,
    )
