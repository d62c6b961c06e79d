"""What a stored result depends on, so that a rerun knows which results still stand."""

import functools
from typing import NamedTuple

from solvers.runtime.cache import fingerprint, solver_fingerprint
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import heuristics_for
from solvers.search.problem import Problem
from solvers.search.settings import Settings


class Key(NamedTuple):
    """Fingerprints of all that can change a result, besides the problem, which names the folder."""

    solvers: str = ""
    heuristic: str = ""
    limits: str = ""

    @classmethod
    def parse(cls, stored: str) -> "Key":
        return cls(*stored.split("-", 2))

    def __str__(self) -> str:
        return "-".join(self)


def solvers_key(problem: Problem) -> str:
    ours = solver_fingerprint()
    return fingerprint(ours, problem.version) if problem.version else ours


def heuristic_key(problem: Problem, heuristic: str | None, settings: Settings) -> Key:
    own, declared = settings.own(problem.kind).get(heuristic or ""), heuristics_for(problem.kind).get(heuristic or "")
    if own:
        return Key(solvers_key(problem), own.key)
    if problem.version and heuristic:  # its audit is as good as its listing
        return Key(solvers_key(problem), _limits_key(settings.limits.max_nodes) if settings.lists_in_full else "")
    # Only a board of this size has large tables, so --tables changes no other result.
    is_large = declared and declared.needs_tables and settings.large_tables and problem.size == "5×5"
    return Key(solvers_key(problem), "large" if is_large else "")


_limits_key = functools.cache(fingerprint)


def run_key(problem: Problem, algorithm: str, settings: Settings) -> Key:
    heuristic_name = Algorithm.named(algorithm).heuristic
    solvers, heuristic, _ = heuristic_key(problem, heuristic_name, settings)
    return Key(solvers, heuristic, _limits_key(settings.limits, bool(heuristic_name) and settings.assumes_admissible))
