"""Calls a student's function with a problem, and reads what it returns. As a program, it does so in its own process."""

import functools
import importlib.machinery
import inspect
import json
import numbers
import os
import pickle
import pkgutil
import re
import sys
import types
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from solvers.judge.watched import Stop, Watch, Watched
from solvers.runtime.user_code import their_traceback
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.records import State
from solvers.search.settings import Settings
from solvers.search.solver import LocalSolver

RESULT_FILE = "result-{}.json"  # for each call, by its place
MOST_EXPANSIONS = 2_000_000
_SHARE_OF_THE_TIME = 0.8  # then it is stopped from within, so that its order is not lost
_FOR_A_HEURISTIC = re.compile(r"h|h_?f(n|un.*)?|.*(heur|estim).*", re.IGNORECASE)


class Call(NamedTuple):
    problem: Problem
    like: str  # the search whose heuristic it gets; empty for the usual one
    make: Callable[[Problem, Settings], LocalSolver]
    seconds: float
    most_expansions: int = MOST_EXPANSIONS

    def text(self) -> str:
        """The table of kinds is found by name, as it lies above this module."""
        return pkgutil.resolve_name("solvers.kinds.table:checker_of")(self.problem).question()

    def estimator(self) -> Callable[[State], float]:
        problem = self.problem
        name = (self.like and Algorithm.named(self.like).heuristic) or problem.usual_heuristic
        usual = problem.usual_estimator() if name == problem.usual_heuristic else None
        return usual or (self.make(problem, Settings()).estimator(name) if name else lambda _: 0)


class Outcome(NamedTuple):
    order: list[int]
    returned: list[str] | str | float | None = None  # actions, text or a cost; None if it was stopped
    has_estimated: bool = False
    is_final: bool = True
    counts: dict[str, int] | None = None


def call_function(
    function: Callable[..., Any], call: Call, save: Callable[[Outcome], object] = lambda _: None
) -> Outcome:
    """`save` gets the outcome so far, now and then."""
    seconds = _SHARE_OF_THE_TIME * call.seconds
    watch = Watch(call.problem, seconds, call.most_expansions, lambda order: save(Outcome(order, is_final=False)))
    watched = Watched(watch, call.estimator, call.text)
    try:
        returned = _called(function, watched)
    except Stop:
        return Outcome(watch.order, None, watch.has_estimated, counts=watch.counts(is_solved=False))
    answer = _as_an_answer(returned, call.problem)
    return Outcome(watch.expansions, answer, watch.has_estimated, counts=watch.counts(answer != "unsolvable"))


def _called(function: Callable[..., Any], watched: Watched) -> Any:
    """The heuristic goes to the first parameter that is named like one, needs a value, or has a function for it."""
    others = list(inspect.signature(function).parameters.values())[1:]
    others = [one for one in others if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    named = [one for one in others if _FOR_A_HEURISTIC.fullmatch(one.name)]
    for parameter in named or others:
        if named or parameter.default is parameter.empty or inspect.isfunction(parameter.default):
            if parameter.kind is parameter.POSITIONAL_ONLY:
                return function(watched, watched.heuristic)
            return function(watched, **{parameter.name: watched.heuristic})
    return function(watched)


def _as_an_answer(returned: Any, problem: Problem) -> list[str] | str | float:
    if callable(getattr(returned, "solution", None)):
        returned = returned.solution()
    elif hasattr(returned, "parent") and hasattr(returned, "action"):
        returned = _actions_to(returned)
    if returned is None or returned is False:
        return "unsolvable"
    if isinstance(returned, numbers.Real) and returned is not True:
        return float(returned)
    if isinstance(returned, str) or not isinstance(returned, Iterable):
        return str(returned)
    steps = list(returned)
    return _actions_among(steps, problem) if steps or problem.is_goal(problem.start) else "unsolvable"


def _actions_to(node: Any) -> list[Any] | None:
    """AIMA's fourth edition has a node of endless cost for a failure."""
    if getattr(node, "path_cost", 0) == float("inf"):
        return None
    actions = []
    while node.parent is not None:
        actions.append(node.action)
        node = node.parent
    return actions[::-1]


def _actions_among(steps: list[Any], problem: Problem) -> list[str]:
    """The steps are all actions or all states, whichever leads further. Those that lead nowhere are named as given."""

    def is_the_state(step: Any, state: State) -> bool:
        given = tuple(step) if isinstance(step, list) else step
        return given == state or getattr(step, "state", None) == state

    def reading(steps: Sequence[Any], are_states: bool) -> tuple[bool, int, list[str]]:
        state, actions = problem.start, []
        for step in steps:
            ways = problem.successors(state)
            way = next((way for way in ways if (is_the_state(step, way[1]) if are_states else step == way[0])), None)
            if way is None:
                break
            actions.append(way[0])
            state = way[1]
        rest = list(map(str, steps[len(actions) :]))
        return not rest and problem.is_goal(state), -len(rest), actions + rest

    states = steps[1:] if steps and is_the_state(steps[0], problem.start) else steps
    readings = reading(states, are_states=True), reading(steps, are_states=False)
    return max(readings, key=lambda one: one[:2])[2]


def _loaded(file: str, name: str) -> Callable[..., Any]:
    loader = importlib.machinery.SourceFileLoader(Path(file).stem, file)
    module = sys.modules[f"student_{loader.name}"] = types.ModuleType(f"student_{loader.name}")
    module.__file__ = file
    exec(loader.source_to_code(loader.get_data(file), file), vars(module))
    function = getattr(module, name, None)
    if not callable(function):
        sys.exit(f"{Path(file).name} has no function {name}.")
    return function


def _forget_modules(kept: set[str], folders: Sequence[str]) -> None:
    """Of the student's, so that nothing that one call left in them reaches the next."""
    for name in sys.modules.keys() - kept:
        path = Path(getattr(sys.modules[name], "__file__", None) or os.sep)
        if path.suffix == ".py" and "site-packages" not in path.parts and any(map(path.is_relative_to, folders)):
            del sys.modules[name]


def _save(file: Path, outcome: Outcome) -> None:
    file.with_suffix(".part").write_text(json.dumps(outcome))
    file.with_suffix(".part").replace(file)


def main() -> None:
    file, name, *helpers = sys.argv[1:]
    calls, here = pickle.load(sys.stdin.buffer), Path.cwd()
    folders, ours, failure = [str(Path(file).parent), *helpers], set(sys.modules), ""
    sys.argv[:], sys.path[:] = [file], [*folders, *sys.path]
    for place, call in enumerate(calls):
        save = functools.partial(_save, here / RESULT_FILE.format(place))
        try:
            _forget_modules(ours, folders)
            save(call_function(_loaded(file, name), call, save))
        except Exception as error:
            failure = their_traceback(error).replace(f"{folders[0]}{os.sep}", "")
    if failure:
        sys.exit(failure)
    sys.stdout.flush()
    os._exit(0)  # freeing a large search takes long
