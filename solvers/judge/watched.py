"""The problem that a student's function gets. It notes which states the function expands."""

import copy
import functools
import math
import time
from collections.abc import Callable, Sequence
from typing import Any

from solvers.search.problem import Problem
from solvers.search.records import State

Way = tuple[str, State, float]
_FIRST_CHECKPOINT = 16  # expansions


class Stop(BaseException):
    """No `except Exception` of a student's catches it."""


class Watch:
    """To ask for a state's moves is to expand it. States are numbered as they are met; -1 was never generated."""

    def __init__(self, problem: Problem, seconds: float, most: int, save: Callable[[list[int]], object]) -> None:
        """`save` gets the order each time that it doubles, as the process may be ended at any moment."""
        self.problem, self.order, self.numbers = problem, list[int](), {problem.start: 0}
        self.moves = functools.lru_cache(64)(lambda state: {way[0]: way for way in problem.successors(state)})
        self.has_estimated = False
        self._generated, self._has_expanded_a_goal = [0], False  # the first by each expansion
        self._deadline, self._most = time.monotonic() + seconds, most
        self._save, self._checkpoint = save, _FIRST_CHECKPOINT
        self._found_after: int | None = None
        self._tested: list[State] = []  # the last to be tested for the goal, since moves were last asked for
        self._tests_twice = False

    def is_goal(self, state: State) -> bool:
        is_goal, self._tested = self.problem.is_goal(state), [state]
        if is_goal and self._found_after is None:
            self._found_after = len(self.order)
        return is_goal

    def expand(self, state: State) -> list[Way]:
        ways, number = list(self.moves(state).values()), self.numbers.get(state, -1)
        if self.order[-1:] != [number] or self._is_taken_again(state, ways):
            self.order.append(number)
            has_a_move_back = self.problem.skips_the_move_back and number != 0
            self._generated.append(self._generated[-1] + len(ways) - (1 if has_a_move_back and ways else 0))
            self._has_expanded_a_goal |= self.problem.is_goal(state)
            for _, after, _ in ways if number >= 0 else ():
                self.numbers.setdefault(after, len(self.numbers))
        if len(self.order) >= self._most or time.monotonic() > self._deadline:
            raise Stop
        if len(self.order) == self._checkpoint:
            self._save(self.order)
            self._checkpoint *= 2
        self._tested = []
        return ways

    def _is_taken_again(self, state: State, ways: list[Way]) -> bool:
        """Code often asks twice in a row, as for a length and then a loop. A new goal test shows a new expansion.

        The start waits only once, unless it has an edge to itself. So code that tests it again does so by habit.
        """
        if self._tested != [state]:
            return False
        if len(self.order) == 1 and all(after != state for _, after, _ in ways):
            self._tests_twice = True
        return not self._tests_twice

    @property
    def expansions(self) -> list[int]:
        """Code that has found the goal may ask again about states of its path, to name the moves."""
        before = self.order[: self._found_after]
        return before if set(self.order) == set(before) else self.order

    def counts(self, is_solved: bool) -> dict[str, int]:
        """As those of our own searches are, for which the goal is an expansion unless the rules say otherwise."""
        expanded = len(self.expansions)
        generated = self._generated[expanded]
        if is_solved and self._has_expanded_a_goal and expanded == len(self.order):
            expanded -= 1
        if is_solved and self.problem.search_rules.count_goal == "yes":
            expanded += 1
        return {"expanded": expanded, "generated": generated}


class Watched:
    """A problem in our spelling, in AIMA's and in Berkeley's."""

    def __init__(
        self, watch: Watch, new_estimator: Callable[[], Callable[[State], float]], as_text: Callable[[], str]
    ) -> None:
        problem = watch.problem
        self._watch, self._estimator, self._as_text = watch, functools.cache(new_estimator), as_text
        self.start = self.initial = problem.start
        self.goal = getattr(problem, "goal", None) or next(iter(getattr(problem, "goals", ())), None)

    @property
    def text(self) -> str:
        """As a program would read it."""
        return self._as_text()

    def __getattr__(self, name: str) -> Any:
        """A course's adapter may need more of the user's own problem, such as its walls."""
        calls = None if name.startswith("_") else getattr(self._watch.problem, "calls", None)
        if calls is None:
            raise AttributeError(f"the problem has no attribute {name!r}")
        return getattr(calls.thing, name)

    def __deepcopy__(self, _: object) -> "Watched":
        """A copy is watched too."""
        return copy.copy(self)

    def is_goal(self, state: State) -> bool:
        return self._watch.is_goal(state)

    def successors(self, state: State) -> list[Way]:
        return self._watch.expand(state)

    def heuristic(self, state: Any, problem: object = None) -> float:
        """AIMA's code gives it a node."""
        self._watch.has_estimated = True
        is_a_node = hasattr(state, "state") and type(state) is not type(self.start)
        return self._estimator()(state.state if is_a_node else state)

    goal_test = isGoalState = is_goal
    h = heuristic

    # AIMA's.

    def actions(self, state: State) -> list[str]:
        return [action for action, _, _ in self.successors(state)]

    def result(self, state: State, action: str) -> State:
        return self._watch.moves(state)[action][1]

    def action_cost(self, state: State, action: str | None, after: State) -> float:
        """A search from both ends names no action."""
        moves = self._watch.moves(state)
        if action is None:
            return min((cost for _, reached, cost in moves.values() if reached == after), default=math.inf)
        return moves[action][2]

    def path_cost(self, cost_so_far: float, state: State, action: str | None, after: State) -> float:
        return cost_so_far + self.action_cost(state, action, after)

    # Berkeley's.

    def getStartState(self) -> State:
        return self.start

    def getSuccessors(self, state: State) -> list[tuple[State, str, float]]:
        return [(after, action, cost) for action, after, cost in self.successors(state)]

    def getCostOfActions(self, actions: Sequence[str] | None) -> float:
        state, total = self.start, 0.0
        for action in actions or ():
            if action not in self._watch.moves(state):
                return math.inf
            _, state, cost = self._watch.moves(state)[action]
            total += cost
        return total

    # Berkeley's, in some years.

    expand = getSuccessors
    getActions = actions
    getNextState = result
    getActionCost = action_cost
    getCostOfActionSequence = getCostOfActions
