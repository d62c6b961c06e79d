"""What the plain solver asks of a way to run a problem's functions inside the compiled loops."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from solvers.kinds.plain.calls import Estimate
from solvers.runtime.compiled import Array
from solvers.search.algorithm import Algorithm
from solvers.search.engine.driver import Route, Setup
from solvers.search.engine.lister import Listed
from solvers.search.engine.space import Space
from solvers.search.records import State


class Guide(NamedTuple):
    name: str
    estimate: Estimate


class ListedStates(NamedTuple):
    """Both go by places in the listing."""

    state: Callable[[int], State]
    estimates: Callable[[Guide, Array], Sequence[float] | Array]


class Explorer(Protocol):
    @property
    def budget(self) -> int:
        """Of generated nodes, unless the user gives one."""

    @property
    def has_even_steps(self) -> bool:
        """Whether every move that was met costs the same."""

    def setup(self, algorithm: Algorithm, guide: Guide | None) -> Setup:
        """It serves until the next is asked for. What it says of the start and the heuristic is left to the solver."""

    def state(self, space: Space, node: int) -> State: ...
    def action(self, space: Space, node: int, move: int) -> str: ...
    def follow(self, route: Route) -> Iterator[tuple[str, State, float]]:
        """Each step again, by the user's own Python."""

    def states_of(self, listed: Listed) -> ListedStates: ...
    def unmet_actions(self) -> list[str]:
        """Of those that order= names."""
