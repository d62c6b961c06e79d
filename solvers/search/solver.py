"""What shared code may ask of a kind's solver, and what that finds besides paths."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from solvers.search.records import Audit, Recording, SealedOff, SoftLocks, State, Trace
from solvers.search.result import Run


class Obstacle(NamedTuple):
    """A cell that is a wall; or the wall between two cells."""

    cell: tuple[int, int]
    beside: tuple[int, int] | None = None


class WholeSpace(NamedTuple):
    """Every state of a small problem, by number. The first is the start."""

    labels: list[str]
    edges: list[tuple[int, int, float]]
    actions: list[str]  # of each edge
    goals: list[int]
    estimates: list[float]  # none if it has no heuristic
    path: list[int]  # the best one found


class Wanted(NamedTuple):
    """What the runs found, and what else is to be looked for."""

    best: Run | None = None
    is_unsolvable: bool = False
    reach: bool = False
    soft_locks: bool = False
    pictures: bool = False


@dataclass
class Survey:
    """What is known of a problem besides its paths. Each part is None unless it was looked for."""

    reachable: np.ndarray | None = None
    sealed_off: SealedOff | None = None
    soft_locks: SoftLocks | None = None
    walls_to_remove: list[Obstacle] | None = None
    chokepoints: np.ndarray | None = None  # their rows and columns, along the path
    states: int | None = None  # that were listed from the start
    is_whole: bool = False  # whether those are all
    space: WholeSpace | None = None
    failure: str = ""  # of a user's code, while its states were listed


class Solver(Protocol):
    def prepare(self, heuristic: str) -> None:
        """Do with a user's heuristic what serves every problem with this layout and goal."""

    def run(self, algorithm: str) -> Run: ...
    def record(self, run: Run) -> Recording: ...
    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]: ...
    def audited_estimates(self, heuristic: str) -> np.ndarray:
        """For each state of the audit; NaN where it was not asked for."""

    def estimates_along(self, heuristic: str, run: Run) -> list[float]: ...
    def survey(self, wanted: Wanted) -> Survey: ...


class LocalSolver(Solver, Protocol):
    """One that runs in this process."""

    def estimator(self, heuristic: str) -> Callable[[State], float]:
        """The heuristic as a plain function of a state."""

    def run_for_its_order(self, algorithm: str) -> Run:
        """The same as `run`, but it begins to search even where the answer is known without that."""

    def trace(self, run: Run, expansions: int, frontier_shown: int = 0) -> Trace: ...
