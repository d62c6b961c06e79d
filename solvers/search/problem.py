"""What shared code may ask of a problem and of its solver, whatever their kind."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import SEARCHES, STANDARD_HEURISTICS, Kind, heuristics_for
from solvers.search.records import Audit, Recording, SealedOff, State
from solvers.search.result import Limits, Run
from solvers.search.rules import SearchRules


class Identity(NamedTuple):
    """What a baseline compares."""

    content: str  # the same for the same problem, whatever it is called
    layout: str  # what stays when only the ends move
    start: str
    goal: str


class Citation(NamedTuple):
    """Where a problem that Python code read came from, as results.csv would tell."""

    source: str = ""
    name: str = ""
    bucket: int | None = None


UNCITED = Citation()


class Problem(Protocol):
    kind: ClassVar[Kind]

    def __hash__(self) -> int: ...
    @property
    def search_rules(self) -> SearchRules: ...
    @property
    def citation(self) -> Citation: ...
    @property
    def directory(self) -> str: ...
    @property
    def identity(self) -> Identity: ...
    @property
    def size(self) -> str: ...
    @property
    def rules(self) -> str:
        """Of its moves, where they can differ within its kind."""

    @property
    def group(self) -> str:
        """The problems of one group are summed up together."""

    @property
    def ends(self) -> tuple[State, State]:
        """As results.json has them."""

    @property
    def usual_heuristic(self) -> str: ...
    @property
    def has_estimates(self) -> bool:
        """Whether its usual heuristic is more than 0 anywhere."""

    @property
    def cost_is_moves(self) -> bool: ...
    @property
    def is_worth_auditing(self) -> bool: ...
    @property
    def successor_order(self) -> str:
        """In a sentence."""

    def under(self, options: Mapping[str, str]) -> "Problem":
        """The same problem under the search rules that these options give."""

    def supports(self, algorithm: Algorithm) -> bool: ...
    def memory(self, algorithms: Sequence[Algorithm], limits: Limits) -> int:
        """About the most bytes that these searches need."""

    def states_along(self, run: Run, most: int | None = None) -> list[State]:
        """The start, and the state after each of the run's first moves."""

    def costs_along(self, run: Run) -> np.ndarray: ...
    def label(self, state: State) -> str: ...
    def expansion(self, traced: State) -> State:
        """A state of a trace, as results.json has it."""


class Obstacle(NamedTuple):
    """A cell that is a wall; or the wall between two cells."""

    cell: tuple[int, int]
    beside: tuple[int, int] | None = None


@dataclass
class Survey:
    """What is known of a problem besides its paths. Each part is None unless it was looked for."""

    reachable: np.ndarray | None = None
    sealed_off: SealedOff | None = None
    walls_to_remove: list[Obstacle] | None = None
    chokepoints: np.ndarray | None = None  # their rows and columns, along the path


class Solver(Protocol):
    def prepare(self, heuristic: str) -> None:
        """Do with a user's heuristic what serves every problem with this layout and goal."""

    def run(self, algorithm: str) -> Run: ...
    def record(self, run: Run) -> Recording: ...
    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]: ...
    def audited_estimates(self, heuristic: str) -> np.ndarray:
        """For each state of the audit; NaN where it was not asked for."""

    def estimates_along(self, heuristic: str, run: Run) -> list[float]: ...
    def survey(self, best: Run | None, is_unsolvable: bool, wants_reach: bool, wants_chokepoints: bool) -> Survey: ...


def plan(problem: Problem, wanted: Sequence[Algorithm] | None, own_heuristics: Iterable[str] = ()) -> list[str]:
    """The full names of the wanted algorithms, or the standard ones, that apply to the problem."""
    chosen = None if wanted is None else tuple(wanted)
    candidates = _candidates(problem.kind, problem.usual_heuristic, chosen, tuple(own_heuristics))
    return [name for name, algorithm in candidates.items() if problem.supports(algorithm)]


@functools.lru_cache(maxsize=64)
def _candidates(
    kind: Kind, usual: str, wanted: tuple[Algorithm, ...] | None, own: tuple[str, ...]
) -> dict[str, Algorithm]:
    if wanted is None:
        wanted = tuple(
            Algorithm(search, heuristic)
            for search in SEARCHES.values()
            for heuristic in STANDARD_HEURISTICS.get((kind, search.name), [None])
        ) + tuple(Algorithm(SEARCHES["astar"], heuristic) for heuristic in own)
    known = [None, *heuristics_for(kind), *own]
    named = {replace(a, heuristic=a.heuristic or usual) if a.search.informed else a for a in wanted}
    return {
        algorithm.name: algorithm
        for algorithm in sorted(named, key=lambda algorithm: algorithm.rank)
        if kind in algorithm.search.runners and algorithm.heuristic in known
    }
