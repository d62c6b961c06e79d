"""Takes a user's object in our spelling, in AIMA's or in Berkeley's, and gives its functions one shape."""

import inspect
import itertools
import math
import numbers
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from solvers.kinds.custom.rows import Rows, is_written_as_rows
from solvers.kinds.plain.calls import Calls
from solvers.runtime.errors import InputError, UserCodeError
from solvers.search.face import GIVEN, heuristics_of
from solvers.search.records import State


class Node(NamedTuple):
    """AIMA's `h` is given a node, and reads its state."""

    state: State


def is_a_problem(thing: object) -> bool:
    has_a_method = any(hasattr(thing, name) for name in ("successors", "getSuccessors", "getStartState", "actions"))
    return not isinstance(thing, type) and (has_a_method or is_written_as_rows(thing))


def calls_of(thing: Any) -> Calls:
    """It may raise whatever the user's code raises."""
    if isinstance(thing, type):
        raise InputError(f"{thing.__name__} is a class. Make a problem of it, as in {thing.__name__}().")
    if hasattr(thing, "getSuccessors") or (hasattr(thing, "getStartState") and not hasattr(thing, "successors")):
        calls = _berkeley(thing)
    elif all(hasattr(thing, name) for name in ("actions", "result", "initial")):
        calls = _aima(thing)
    elif is_written_as_rows(thing):
        for name in ("start", "is_goal"):
            _part(thing, name)
        calls = Rows(thing).calls
    else:
        calls = _ours(thing)
    if inspect.isgeneratorfunction(calls.is_goal):
        raise InputError("the goal test yields, so every state would count as a goal. Make it return its answer.")
    return calls


def _ours(thing: Any) -> Calls:
    start, is_goal, successors = (_part(thing, name) for name in ("start", "is_goal", "successors"))
    if inspect.ismethod(start):
        raise InputError(f"the start of {type(thing).__name__} is a method. Make it a state, as in self.start = 0.")
    return Calls(thing, start, is_goal, successors, heuristics_of(thing), successors, successors)


def _berkeley(thing: Any) -> Calls:
    """Some years call it `expand`, and build that on three other methods."""

    def by_actions(state: State) -> Iterator[tuple[State, Any, float]]:
        for action in thing.getActions(state):
            after = thing.getNextState(state, action)
            yield after, action, thing.getActionCost(state, action, after)

    has_only_actions = hasattr(thing, "getActions") and not hasattr(thing, "expand")
    theirs = (
        getattr(thing, "getSuccessors", by_actions) if has_only_actions else _part(thing, "getSuccessors", "expand")
    )

    def successors(state: State) -> list[tuple[Any, State, float]]:
        return [(action, after, cost) for after, action, cost in theirs(state)]

    start, is_goal = _part(thing, "getStartState")(), _part(thing, "isGoalState")
    return Calls(thing, start, is_goal, successors, heuristics_of(thing), theirs, theirs)


def _aima(thing: Any) -> Calls:
    actions, result = thing.actions, thing.result
    action_cost, path_cost = getattr(thing, "action_cost", None), getattr(thing, "path_cost", None)
    step_cost = action_cost or (path_cost and _as_step_costs(path_cost))

    def successors(state: State) -> Iterator[tuple[Any, State, float]]:
        for action in actions(state):
            after = result(state, action)
            yield action, after, step_cost(state, action, after) if step_cost else 1

    heuristics = heuristics_of(thing)
    if callable(h := getattr(thing, "h", None)):
        heuristics = {GIVEN: lambda state: h(Node(state))} | heuristics
    is_goal = _part(thing, "goal_test", "is_goal")
    return Calls(thing, thing.initial, is_goal, successors, heuristics, result, action_cost or path_cost or result)


def _as_step_costs(path_cost: Callable[..., Any]) -> Callable[[State, Any, State], float]:
    """`path_cost` may do anything with the cost so far. Our searches hold only if it adds to that."""
    costs_so_far = itertools.cycle((1, 7, 1009))

    def step_cost(state: State, action: Any, after: State) -> float:
        step, so_far = path_cost(0, state, action, after), next(costs_so_far)
        total = path_cost(so_far, state, action, after)
        if isinstance(step, numbers.Real) and total != so_far + step and not math.isclose(total, so_far + float(step)):
            raise UserCodeError(
                f"path_cost does not add a step's cost to the cost so far: it gives {step} after 0, and {total} after "
                f"{so_far}. Pathfolio needs a sum. If a step's cost depends on the way so far, put that in the state."
            )
        return step

    return step_cost


def _part(thing: object, *names: str) -> Any:
    for name in names:
        if hasattr(thing, name):
            return getattr(thing, name)
    raise InputError(
        f"{type(thing).__name__} is no problem, as it has no {names[0]}. "
        "A problem has start, is_goal(state) and successors(state); or moves and apply(state, move) in place of "
        "successors; or AIMA's or Berkeley's methods."
    )
