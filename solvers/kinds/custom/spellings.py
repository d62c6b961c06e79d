"""Takes a user's object in our spelling, in AIMA's or in Berkeley's, and gives its functions one shape."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from solvers.runtime.errors import InputError
from solvers.search.records import State

Successors = Callable[[State], Iterable[tuple[Any, State, float]]]
Estimate = Callable[[State], float]
GIVEN = "given"  # the name of a heuristic that has none of its own
_NAMED = "heuristic_"


class Face(NamedTuple):
    thing: object  # the user's own
    start: State
    is_goal: Callable[[State], object]
    successors: Successors
    heuristics: dict[str, Estimate]
    makes_states: Callable[..., Any]  # the user's function that is at fault for a bad state
    makes_costs: Callable[..., Any]


class Node(NamedTuple):
    """AIMA's `h` is given a node, and reads its state."""

    state: State


def is_a_problem(thing: object) -> bool:
    return not isinstance(thing, type) and any(
        hasattr(thing, name) for name in ("successors", "getSuccessors", "actions")
    )


def face_of(thing: Any) -> Face:
    """It may raise whatever the user's code raises."""
    if isinstance(thing, type):
        raise InputError(f"{thing.__name__} is a class. Make a problem of it, as in {thing.__name__}().")
    if hasattr(thing, "getSuccessors"):
        return _berkeley(thing)
    if hasattr(thing, "actions") and hasattr(thing, "result") and hasattr(thing, "initial"):
        return _aima(thing)
    start, is_goal, successors = (_part(thing, name) for name in ("start", "is_goal", "successors"))
    return Face(thing, start, is_goal, successors, _heuristics(thing), successors, successors)


def _berkeley(thing: Any) -> Face:
    theirs = thing.getSuccessors

    def successors(state: State) -> list[tuple[Any, State, float]]:
        return [(action, after, cost) for after, action, cost in theirs(state)]

    start, is_goal = _part(thing, "getStartState")(), _part(thing, "isGoalState")
    return Face(thing, start, is_goal, successors, _heuristics(thing), theirs, theirs)


def _aima(thing: Any) -> Face:
    actions, result = thing.actions, thing.result
    action_cost, path_cost = getattr(thing, "action_cost", None), getattr(thing, "path_cost", None)

    def successors(state: State) -> Iterator[tuple[Any, State, float]]:
        for action in actions(state):
            after = result(state, action)
            if action_cost:
                yield action, after, action_cost(state, action, after)
            else:
                yield action, after, path_cost(0, state, action, after) if path_cost else 1

    heuristics = _heuristics(thing)
    if callable(h := getattr(thing, "h", None)):
        heuristics = {GIVEN: lambda state: h(Node(state))} | heuristics
    is_goal = _part(thing, "goal_test", "is_goal")
    return Face(thing, thing.initial, is_goal, successors, heuristics, result, action_cost or path_cost or result)


def _part(thing: object, *names: str) -> Any:
    for name in names:
        if hasattr(thing, name):
            return getattr(thing, name)
    raise InputError(
        f"{type(thing).__name__} is no problem, as it has no {names[0]}. "
        "A problem has start, is_goal(state) and successors(state), or AIMA's or Berkeley's methods."
    )


def _heuristics(thing: object) -> dict[str, Estimate]:
    names = {GIVEN: "heuristic"} | {name[len(_NAMED) :]: name for name in dir(thing) if name.startswith(_NAMED)}
    return {ours: function for ours, name in names.items() if ours and callable(function := getattr(thing, name, None))}


def of_one_state(function: Callable[..., float], thing: object) -> Estimate:
    """A heuristic takes a state, and may take the problem too, as Berkeley's do."""
    try:
        inspect.signature(function).bind(None, thing)
    except (TypeError, ValueError):
        return function
    return lambda state: function(state, thing)
