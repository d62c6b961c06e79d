"""What a search may spend, and what it gives back."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from solvers.search.catalogue import Algorithm

Status = Literal["solved", "unsolvable", "limit", "error"]
Json = dict[str, Any]


@dataclass(frozen=True)
class Limits:
    """Limits on one search. With no `max_nodes`, the problem's default budget holds."""

    max_nodes: int | None = None
    seconds: float | None = None


@dataclass
class Run:
    """One algorithm's result on one problem. Every field is stored in results.json."""

    algorithm: str
    status: Status = "limit"
    cost: float | None = None
    steps: int | None = None
    optimal: bool | None = None
    expanded: int = 0
    generated: int = 0
    peak_frontier: int = 0
    seconds: float = 0.0
    moves: str = ""
    lower_bound: float = 0  # no solution is cheaper: this run's proof, whether or not it finished
    message: str = ""  # why it stopped, or what went wrong
    frontier_sizes: list[list[int]] = field(default_factory=list)  # [expanded, waiting]
    iterations: list[list[float]] = field(default_factory=list)  # [bound, expanded, generated]
    key: str = ""  # a fingerprint of all that the result depends on

    @classmethod
    def from_json(cls, stored: Json) -> "Run":
        """Fields that a later version adds to this format are passed over."""
        return cls(**{name: value for name, value in stored.items() if name in cls.__dataclass_fields__})

    @property
    def entry(self) -> Algorithm:
        return Algorithm.named(self.algorithm)


def same_cost(first: float, second: float) -> bool:
    """Whole costs are exact. Others are sums of rounded numbers."""
    whole = first % 1 == second % 1 == 0 and first < 2**53
    return first == second if whole else math.isclose(first, second, rel_tol=1e-9)


def format_cost(cost: float) -> str:
    if cost == int(cost) or cost >= 1:
        return f"{cost:,.3f}".rstrip("0").rstrip(".")
    return f"{cost:.4g}"


@dataclass(frozen=True)
class Verdict:
    """What a problem's runs establish together."""

    status: Status
    best: float | None
    lower_bound: float

    @classmethod
    def of(cls, runs: list[Run]) -> "Verdict":
        best = min((run.cost for run in runs if run.cost is not None), default=None)
        statuses = {run.status for run in runs}
        strongest_first: tuple[Status, ...] = ("solved", "unsolvable", "limit", "error")
        status = min(statuses or {strongest_first[2]}, key=strongest_first.index)
        return cls(status, best, max((run.lower_bound for run in runs), default=0))

    @property
    def optimum(self) -> float | None:
        """The best cost, if it is proven that nothing is cheaper."""
        if self.best is not None and (self.best <= self.lower_bound or same_cost(self.best, self.lower_bound)):
            return self.best
        return None


def mark_optimal(runs: list[Run]) -> None:
    optimum = Verdict.of(runs).optimum
    for run in runs:
        run.optimal = None if optimum is None or run.cost is None else same_cost(run.cost, optimum)
