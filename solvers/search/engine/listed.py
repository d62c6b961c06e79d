"""A solver that learns the truth about a heuristic, and about soft locks, by listing what the start reaches."""

import abc
import math
import time
from collections.abc import Sequence

import numpy as np

from solvers.runtime.compiled import Array
from solvers.search.audit import audit
from solvers.search.catalogue import heuristics_for
from solvers.search.engine.solver import BaseSolver, P
from solvers.search.listing import Listing
from solvers.search.records import Audit, SoftLocks, State
from solvers.search.result import Run
from solvers.search.settings import Settings

_ESTIMATED_AT_ONCE = 2000


class ListingSolver(BaseSolver[P]):
    separator = " "  # between the actions of a path

    def __init__(self, problem: P, settings: Settings) -> None:
        super().__init__(problem, settings)
        self._estimates: dict[str, Array] = {}
        self._audits: dict[str, Audit] = {}

    @property
    @abc.abstractmethod
    def listing(self) -> Listing: ...

    @abc.abstractmethod
    def listed_state(self, number: int) -> State: ...

    @abc.abstractmethod
    def listed_estimates(self, heuristic: str, numbers: Array) -> Sequence[float] | Array: ...

    def _label(self, number: int) -> str:
        return self.problem.labels([self.listed_state(number)])[0]

    def _action(self, number: int, successor: int) -> str:
        moves, wanted = self.problem.successors(self.listed_state(number)), self.listed_state(successor)
        return min(((cost, name) for name, after, cost in moves if after == wanted), default=(0, "…"))[1]

    def soft_locks(self) -> SoftLocks:
        return self.listing.soft_locks(self._label, self._action)

    def prepare(self, heuristic: str) -> None:
        if heuristic in self._audits:
            return
        if declared := heuristics_for(self.problem.kind).get(heuristic):
            self._audits[heuristic] = Audit(admissible=declared.admissible, consistent=declared.consistent)
        elif not self.settings.assumes_admissible and (self.listing.is_whole or self.settings.audits_large_spaces):
            self._audits[heuristic] = self.audit((heuristic,))[heuristic]
        else:
            self._audits[heuristic] = Audit(admissible=None, consistent=None)

    def is_admissible(self, heuristic: str) -> bool | None:
        self.prepare(heuristic)
        return self._audits[heuristic]["admissible"]

    def is_consistent(self, run: Run) -> bool:
        if not run.entry.heuristic:
            return True
        self.prepare(run.entry.heuristic)
        return bool(self._audits[run.entry.heuristic]["consistent"])

    def audited_estimates(self, heuristic: str) -> Array:
        if heuristic not in self._estimates:
            audited, estimates = self.audited(heuristic), np.full(self.listing.count, np.nan)
            deadline = time.perf_counter() + (self.settings.limits.seconds or math.inf) / 2
            for numbers in np.array_split(audited, len(audited) // _ESTIMATED_AT_ONCE + 1):
                estimates[numbers] = self.listed_estimates(heuristic, numbers)
                if time.perf_counter() > deadline:
                    break
            self._estimates[heuristic] = estimates
        return self._estimates[heuristic]

    def audited(self, heuristic: str) -> Array:
        """The numbers of the states on which it is tried."""
        return self.listing.audited

    def audit(self, heuristics: Sequence[str]) -> dict[str, Audit]:
        ground = self.listing.ground(self._label, lambda way: self.separator.join(map(self._action, way, way[1:])))
        return audit(ground, {name: self.audited_estimates(name) for name in heuristics})
