"""Hands a problem to a student's function, and notes what that expands. As a program, it does so in its own process."""

import functools
import importlib.machinery
import inspect
import json
import math
import os
import pickle
import sys
import time
import types
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from solvers.runtime.user_code import their_traceback
from solvers.search.algorithm import Algorithm
from solvers.search.problem import LocalSolver, Problem
from solvers.search.records import State
from solvers.search.settings import Settings

RESULT_FILE = "result.json"
MOST_EXPANSIONS = 2_000_000
_SHARE_OF_THE_TIME = 0.8  # then it is stopped from within, so that its order is not lost


class Call(NamedTuple):
    problem: Problem
    like: str  # the search whose heuristic it gets; empty for the usual one
    make: Callable[[Problem, Settings], LocalSolver]
    seconds: float


class Outcome(NamedTuple):
    answer: str | None  # None if it was stopped
    order: list[int]  # each state by its number, as they were met; -1 for one that was never generated


class _Stop(BaseException):
    """No `except Exception` of a student's catches it."""


class Watched:
    """A problem in our spelling, in AIMA's and in Berkeley's. To ask for a state's moves is to expand it."""

    def __init__(self, call: Call) -> None:
        self._call, self._problem = call, call.problem
        self._deadline = time.monotonic() + _SHARE_OF_THE_TIME * call.seconds
        self._moves = functools.lru_cache(64)(lambda state: {way[0]: way for way in self._problem.successors(state)})
        self.start = self.initial = self._problem.start
        self.goal = getattr(self._problem, "goal", None) or next(iter(getattr(self._problem, "goals", ())), None)
        self._numbers, self._order = {self.start: 0}, list[int]()
        self._found_after: int | None = None
        self._tested: list[State] = []  # the last to be tested for the goal, since moves were last asked for
        self._tests_twice = False

    def is_goal(self, state: State) -> bool:
        is_goal, self._tested = self._problem.is_goal(state), [state]
        if is_goal and self._found_after is None:
            self._found_after = len(self._order)
        return is_goal

    @property
    def expansions(self) -> list[int]:
        """Code that has found the goal may ask again about states of its path, to name the moves."""
        before = self._order[: self._found_after]
        return before if set(self._order) == set(before) else self._order

    def successors(self, state: State) -> list[tuple[str, State, float]]:
        ways, number = list(self._moves(state).values()), self._numbers.get(state, -1)
        if self._order[-1:] != [number] or self._is_taken_again(state, ways):
            self._order.append(number)
            for _, after, _ in ways if number >= 0 else ():
                self._numbers.setdefault(after, len(self._numbers))
        if len(self._order) >= MOST_EXPANSIONS or time.monotonic() > self._deadline:
            raise _Stop
        self._tested = []
        return ways

    def _is_taken_again(self, state: State, ways: list[tuple[str, State, float]]) -> bool:
        """Code often asks twice in a row, as for a length and then a loop. A new goal test shows a new expansion.

        The start waits only once, so code that tests it again does so by habit.
        """
        is_tested_anew = self._tested == [state] and all(after != state for _, after, _ in ways)
        self._tests_twice |= is_tested_anew and len(self._order) == 1
        return is_tested_anew and not self._tests_twice

    @functools.cached_property
    def _estimate(self) -> Callable[[State], float]:
        problem, like = self._problem, self._call.like
        name = (like and Algorithm.named(like).heuristic) or problem.usual_heuristic
        usual = problem.usual_estimator() if name == problem.usual_heuristic else None
        return usual or (self._call.make(problem, Settings()).estimator(name) if name else lambda _: 0)

    def heuristic(self, state: State, problem: object = None) -> float:
        return self._estimate(state)

    goal_test = isGoalState = is_goal

    # AIMA's.

    def actions(self, state: State) -> list[str]:
        return [action for action, _, _ in self.successors(state)]

    def result(self, state: State, action: str) -> State:
        return self._moves(state)[action][1]

    def action_cost(self, state: State, action: str, after: State) -> float:
        return self._moves(state)[action][2]

    def path_cost(self, cost_so_far: float, state: State, action: str, after: State) -> float:
        return cost_so_far + self.action_cost(state, action, after)

    def h(self, node: Any) -> float:
        return self._estimate(getattr(node, "state", node))

    # Berkeley's.

    def getStartState(self) -> State:
        return self.start

    def getSuccessors(self, state: State) -> list[tuple[State, str, float]]:
        return [(after, action, cost) for action, after, cost in self.successors(state)]

    def getCostOfActions(self, actions: Sequence[str] | None) -> float:
        state, total = self.start, 0.0
        for action in actions or ():
            if action not in self._moves(state):
                return math.inf
            _, state, cost = self._moves(state)[action]
            total += cost
        return total


def call_function(function: Callable[..., Any], call: Call) -> Outcome:
    watched = Watched(call)
    parameters = list(inspect.signature(function).parameters.values())[1:]
    needed = [one.name for one in parameters if one.default is one.empty and one.kind is one.POSITIONAL_OR_KEYWORD]
    more = dict.fromkeys([one.name for one in parameters if one.name == "heuristic"] or needed[:1], watched.heuristic)
    try:
        return Outcome(_as_an_answer(function(watched, **more), call.problem), watched.expansions)
    except _Stop:
        return Outcome(None, watched._order)


def _as_an_answer(returned: Any, problem: Problem) -> str:
    """From actions, from the states along the path, or from a node."""
    if callable(getattr(returned, "solution", None)):
        returned = returned.solution()
    elif hasattr(returned, "parent") and hasattr(returned, "action"):
        node, returned = returned, []
        while node.parent is not None:
            node, returned = node.parent, [node.action, *returned]
    if isinstance(returned, str) or not (isinstance(returned, Iterable) or returned is None or returned is False):
        return str(returned)
    steps = list(returned or ())
    if not steps and not (problem.is_goal(problem.start) and isinstance(returned, Iterable)):
        return "unsolvable"
    state, actions = problem.start, []
    for step in steps[steps[:1] == [state] :]:
        way = next((way for way in problem.successors(state) if step == way[0] or step == way[1]), None)
        actions.append(way[0] if way else str(step))
        state = way[1] if way else state
    return ", ".join(problem.new_run("", actions).path or actions if problem.kind == "graph" else actions)


def main() -> None:
    file, name, *helpers = sys.argv[1:]
    call, result = pickle.load(sys.stdin.buffer), Path(RESULT_FILE).resolve()
    sys.argv[:], sys.path[:] = [file], [str(Path(file).parent), *helpers, *sys.path]
    try:
        loader = importlib.machinery.SourceFileLoader(Path(file).stem, file)
        module = sys.modules.setdefault(f"student_{loader.name}", types.ModuleType(f"student_{loader.name}"))
        module.__file__ = file
        exec(loader.source_to_code(loader.get_data(file), file), vars(module))
        function = getattr(module, name, None)
        if not callable(function):
            sys.exit(f"{Path(file).name} has no function {name}.")
        result.write_text(json.dumps(call_function(function, call)))
    except Exception as error:
        sys.exit(their_traceback(error).replace(f"{Path(file).parent}{os.sep}", ""))
    sys.stdout.flush()
    os._exit(0)  # freeing a large search takes long
