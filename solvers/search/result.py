"""What a search may spend, and what it gives back."""

import functools
import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from solvers.search.algorithm import Algorithm
from solvers.search.records import Judgement

Status = Literal["solved", "unsolvable", "limit", "error", "wrong"]
Optimal = bool | Literal["assumed"] | None
COUNTS = ("expanded", "generated", "peak_frontier", "seconds")
Json = dict[str, Any]
MOST_NODES = 2**30 - 1  # of a search that stores its states, as they are numbered in 32 bits
ENDLESS = 1e30  # stands for infinity, which JSON lacks
_OPTIONAL = (
    *("max_depth", "path", "action_names", "action_costs", "reason", "is_assumed"),
    *("heuristic_calls", "heuristic_seconds", "judgement"),
)
_ROUNDING_OF_A_SEARCH = 1e-10  # relative: it sums fractions one by one, and rounds √2
_MOST_TYPED_DECIMALS = 6
_SURELY_THE_SAME = 0.006  # two decimals, as the scenarios with the fewest have them


@dataclass(frozen=True)
class Limits:
    """Limits on one search. With no `max_nodes`, the problem's default budget holds."""

    max_nodes: int | None = None
    seconds: float | None = None
    gigabytes: float | None = None  # for the states of a user's problem


@dataclass
class Run:
    """One algorithm's result on one problem. Every field is stored in results.json."""

    algorithm: str
    status: Status = "limit"
    cost: float | None = None
    steps: int | None = None
    optimal: Optimal = None
    expanded: int = 0
    generated: int = 0
    peak_frontier: int = 0
    seconds: float = 0.0
    max_depth: int | None = None  # of the states expanded
    moves: str = ""
    path: list[str] | None = None  # the states' names, in place of the moves, where those are no directions
    action_names: list[str] | None = None  # of a user's problem
    action_costs: list[float] | None = None
    lower_bound: float = 0  # no solution is cheaper: this run's proof, whether or not it finished
    admissible: bool | None = None  # its heuristic, if it has one and that is known
    is_assumed: bool | None = None  # its bound rests on the user's word that the heuristic is admissible
    message: str = ""  # why it stopped, or what went wrong
    reason: str | None = None  # why there is no path, where that is plain
    frontier_sizes: list[list[int]] = field(default_factory=list)  # [expanded, waiting]
    iterations: list[list[float]] = field(default_factory=list)  # [bound, expanded, generated]
    taken: int = 0  # states expanded with the goal, whether or not the rules count it
    key: str = ""  # a fingerprint of all that the result depends on
    heuristic_calls: int | None = None  # of a user's function, where Python made them
    heuristic_seconds: float | None = None
    judgement: Judgement | None = None  # of a submission's run

    @classmethod
    def from_json(cls, stored: Json) -> "Run":
        """Fields that a later version adds to this format are passed over."""
        known = {name: value for name, value in stored.items() if name in cls.__dataclass_fields__}
        if "measured" in known.get("judgement", {}):
            known |= {name: known[name] or 0 for name in COUNTS}
            known["algorithm"] = Algorithm.outside(known["algorithm"]).name
        return cls(**known)

    def to_json(self) -> Json:
        unused = [name for name in _OPTIONAL if getattr(self, name) is None]
        if self.path is not None:
            unused.append("moves")
        fields = vars(self) | {"algorithm": self.entry.written} | {name: self.count(name) for name in COUNTS}
        return {name: value for name, value in fields.items() if name not in unused}

    def count(self, name: str) -> float | None:
        """One of COUNTS; None where an outside solver did not tell it."""
        return getattr(self, name) if name in (self.judgement or {}).get("measured", COUNTS) else None

    @property
    def actions(self) -> list[str]:
        if self.action_names is not None:
            return self.action_names
        return self.moves.split() if self.path is None else self.path[1:]

    @property
    def may_prove(self) -> bool:
        return not self.entry.heuristic or self.admissible is True or bool(self.is_assumed)

    @property
    def entry(self) -> Algorithm:
        return Algorithm.named(self.algorithm)


def same_cost(first: float, second: float) -> bool:
    """Whole costs are exact. Others are exactly summed from numbers that were each rounded once or twice."""
    whole = first % 1 == second % 1 == 0 and first < 2**53
    return first == second if whole else math.isclose(first, second, rel_tol=2e-15)


def exceeds(value: Any, limit: Any, rounding: float) -> Any:
    """Of numbers or arrays. Rounding is relative, and never hides the difference between two whole costs."""
    return value > limit + np.minimum(limit * rounding, 0.25)


def _written(value: float, digits: int, commas: str) -> str:
    """A number that could have been typed is written in full. Any other keeps this many digits, and its fraction."""
    value, decimals = float(value), _MOST_TYPED_DECIMALS  # NumPy's own rounding overflows on a tiny number
    if not math.isclose(round(value, decimals), value, rel_tol=1e-14):
        decimals = max(3, digits - 1 - math.floor(math.log10(abs(value))))
        while round(value, decimals) % 1 == 0:
            decimals += 1
    return f"{value:{commas}.{decimals}f}".rstrip("0").rstrip(".")


@functools.lru_cache(maxsize=4096)
def format_cost(cost: float) -> str:
    """For a reader."""
    return "∞" if cost >= ENDLESS else _written(cost, 4, ",")


@functools.lru_cache(maxsize=4096)
def format_cell(value: float) -> str:
    """For a CSV."""
    return "inf" if value >= ENDLESS else _written(value, 10, "")


def format_apart(first: float, second: float) -> tuple[str, str]:
    """With as many digits as it takes to tell them apart."""
    usual = format_cost(first), format_cost(second)
    longer = ((f"{first:,.{digits}g}", f"{second:,.{digits}g}") for digits in range(len(f"{first:.0f}") + 4, 18))
    return usual if first == second else next((pair for pair in (usual, *longer) if pair[0] != pair[1]), usual)


class Published(NamedTuple):
    """An optimum from the literature; no cost means that there is no solution."""

    cost: float | None
    slack: float = 0  # for the digits that were left unwritten

    def is_met_by(self, cost: float) -> bool | None:
        """None where too few digits were written to tell."""
        if self.cost is None or abs(cost - self.cost) > self.slack:
            return False
        return True if abs(cost - self.cost) <= _SURELY_THE_SAME else None


@dataclass(frozen=True)
class Verdict:
    """What a problem's runs establish together."""

    status: Status
    best: float | None
    lower_bound: float
    published: Published | None = None
    refereed: float | None = None  # the optimum, as it was proven to judge submissions by
    is_assumed: bool = False  # the lower bound rests on the user's word

    @classmethod
    def of(cls, runs: list[Run], published: Published | None = None) -> "Verdict":
        best = min((run.cost for run in runs if run.cost is not None), default=None)
        statuses: set[Status] = {"error" if run.status == "wrong" else run.status for run in runs}
        strongest_first: tuple[Status, ...] = ("solved", "unsolvable", "limit", "error")
        status = min(statuses or {strongest_first[2]}, key=strongest_first.index)
        judgements = (run.judgement for run in runs if run.judgement)
        refereed = next((judgement["optimum"] for judgement in judgements if "optimum" in judgement), None)
        bound = 0 if status == "unsolvable" else max((run.lower_bound for run in runs), default=0)
        proven = max((run.lower_bound for run in runs if not run.is_assumed), default=0)
        is_assumed = proven < bound and not same_cost(proven, bound) and refereed is None
        return cls(status, best, bound, published, refereed, is_assumed)

    def knowing(self, solution: float | None) -> "Verdict":
        """With the cost of a solution that no run found, but that was replayed."""
        if solution is None or (self.best is not None and self.best <= solution):
            return self
        return replace(self, status="solved", best=solution)

    @property
    def optimum(self) -> float | None:
        """The best cost, if it is proven that nothing is cheaper."""
        if self.best is not None and (self.best <= self.lower_bound or same_cost(self.best, self.lower_bound)):
            return self.best
        return None

    @property
    def known_optimum(self) -> float | None:
        """The proven one; else the published one, unless a run contradicts it."""
        if self.refereed is not None:
            return self.refereed
        if self.optimum is not None or self.published is None or self.published.cost is None:
            return self.optimum
        cost, slack = self.published
        is_beaten = self.best is not None and self.best < self.published.cost - slack
        return None if is_beaten or self.lower_bound > self.published.cost + slack else cost

    def is_optimal(self, cost: float | None) -> Optimal:
        if cost is None or self.known_optimum is None:
            return None
        if self.published and self.optimum is None and self.refereed is None:
            return self.published.is_met_by(cost)
        if not same_cost(cost, self.known_optimum):
            return False
        return "assumed" if self.is_assumed else True


def _withdraw_assumptions(runs: list[Run], cost: float, finder: str) -> None:
    """A path that beats an assumed bound shows that its heuristic is not admissible."""
    beaten = (run for run in runs if run.is_assumed and exceeds(run.lower_bound, cost, _ROUNDING_OF_A_SEARCH))
    refuted = {run.entry.heuristic for run in beaten}
    for run in runs:
        if run.is_assumed and run.entry.heuristic in refuted:
            run.admissible, run.is_assumed, run.lower_bound = False, None, 0
            run.message = f"Its heuristic is not admissible, as {finder} found a path that costs {format_cost(cost)}."


def _withdraw_refuted(runs: list[Run]) -> None:
    """Every path was replayed. So where one beats another run's proof, the proof is at fault."""
    solved = [(run.cost, run.entry.title) for run in runs if run.cost is not None]
    if not solved:
        return
    cost, finder = min(solved)
    _withdraw_assumptions(runs, cost, finder)
    for run in runs:
        if run.status == "unsolvable":
            claim = "that there is no path"
        elif exceeds(run.lower_bound, cost, _ROUNDING_OF_A_SEARCH):
            claim = f"that no path costs less than {format_apart(run.lower_bound, cost)[0]}"
        else:
            continue
        run.message = (
            f"Pathfolio's proof {claim} is false, as {finder} found one that costs {format_cost(cost)}. "
            "Please report this problem to Pathfolio's authors."
        )
        run.status, run.cost, run.steps, run.lower_bound = "error", None, None, 0
        run.moves, run.path, run.key, run.action_names, run.action_costs = "", run.path and [], "", None, None
        if run.judgement:
            run.judgement.pop("optimum", None)


def mark_optimal(runs: list[Run], published: Published | None = None) -> None:
    _withdraw_refuted(runs)
    verdict = Verdict.of(runs, published)
    for run in runs:
        run.optimal = verdict.is_optimal(run.cost)
