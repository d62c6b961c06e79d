"""The face of a problem: the textbook's three members, and what a search may count on."""

import abc
import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from solvers.search.catalogue import Ability
from solvers.search.records import State

USUAL_ABILITIES: frozenset[Ability] = frozenset({"beam"})
GIVEN = "given"  # the name of a heuristic that has none of its own
_NAMED = "heuristic_"


class Replay(NamedTuple):
    legal: int  # how many of the actions come before the first that is not allowed
    state: State  # where those lead
    cost: float  # of those


class Face(abc.ABC):
    """A kind subclasses `Problem`, which adds how it is stored and titled. It need only give the first four."""

    kind: ClassVar[str]
    start: State

    @abc.abstractmethod
    def is_goal(self, state: State) -> bool: ...

    @abc.abstractmethod
    def successors(self, state: State) -> Iterator[tuple[str, State, float]]:
        """Each action that is allowed, the state that it leads to, and its cost."""

    # What a search may count on.

    abilities: ClassVar[frozenset[Ability]] = USUAL_ABILITIES
    skips_the_move_back: ClassVar[bool] = False  # every move can be undone, and our searches never do that at once

    @property
    def heuristics(self) -> tuple[str, ...]:
        """The names of those that it brings itself, as its methods `heuristic` and `heuristic_NAME`."""
        return tuple(_methods_with_heuristics(type(self)))

    @property
    def usual_heuristic(self) -> str:
        return next(iter(self.heuristics), "")

    @property
    def cost_is_moves(self) -> bool:
        return False

    @property
    def even_steps(self) -> bool:
        """Whether every action costs the same, so that the fewest are also the cheapest."""
        return self.cost_is_moves

    # Paths. A kind whose paths may have millions of steps gives quicker twins of the first two.

    def replay(self, actions: Sequence[str]) -> Replay:
        steps = list(self._steps(actions))
        return Replay(len(steps), steps[-1][0] if steps else self.start, self.total([cost for _, cost in steps]))

    def states_after(self, actions: Sequence[str], first: int = 0) -> list[State]:
        """The state after `first` of these legal actions, and after each later one."""
        return [self.start, *(state for state, _ in self._steps(actions))][first:]

    def _steps(self, actions: Sequence[str]) -> Iterator[tuple[State, float]]:
        """As far as they are allowed."""
        state = self.start
        for action in actions:
            step = next(((after, cost) for name, after, cost in self.successors(state) if name == action), None)
            if step is None:
                return
            yield step
            state = step[0]

    def total(self, costs: Sequence[float]) -> float:
        cost = math.fsum(costs)
        return int(cost) if cost.is_integer() else cost


def method_of_heuristic(name: str) -> str:
    return "heuristic" if name == GIVEN else _NAMED + name


def heuristics_of(thing: object) -> dict[str, Callable[[State], float]]:
    """Its methods `heuristic` and `heuristic_NAME`, by name."""
    methods = {GIVEN: "heuristic"} | {name.removeprefix(_NAMED): name for name in dir(thing) if name.startswith(_NAMED)}
    found = {name: getattr(thing, method, None) for name, method in methods.items() if name}
    return {name: function for name, function in found.items() if callable(function)}


_methods_with_heuristics = functools.cache(heuristics_of)
