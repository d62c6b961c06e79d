"""Looks for a small problem on which a program still fails in the same way."""

import dataclasses
import time
from collections.abc import Callable
from typing import NamedTuple

from solvers.judge.checker import Case, Checker
from solvers.judge.referee import Referee
from solvers.judge.replies import Reply
from solvers.runtime.limits import Allowance
from solvers.search.problem import Problem
from solvers.search.result import Run

MOST_RUNS = 40
_MOST_CANDIDATES = 400
_LEAST_PATIENCE, _PATIENCE = 2, 4  # seconds, and times as long as the first failure took


class Shrunk(NamedTuple):
    problem: Problem
    run: Run
    case: Case
    runs: int
    call: str = ""  # what {call} stood for


def symptom(run: Run) -> tuple[str, str]:
    """A crash with another exception is another fault, such as a size that the program was never meant for."""
    judgement = run.judgement or {}
    fault, last_error = judgement.get("fault", ""), judgement.get("errors", "").rpartition("\n")[2]
    if fault == "crash":
        return fault, run.message + (last_error.partition(":")[0] if ":" in last_error else "")
    return "illegal" if fault == "short" else fault, judgement.get("mistake", "")


def shrink(
    ask: Callable[[Problem, Allowance], Reply],
    allowance: Allowance,
    referee_of: Callable[[Problem], Referee],
    read: Callable[[Case], Problem | None],
    problem: Problem,
    failed: Run,
) -> Shrunk | None:
    """None if not even the problem itself can be saved as a file."""

    def saved(checker: Checker) -> Case | None:
        """Its file, if that puts the very same question."""
        case = checker.case()
        again = case and read(case)
        return case if again and referee_of(again).checker.question() == checker.question() else None

    deadline, runs = time.monotonic() + max(allowance.seconds, MOST_RUNS * min(failed.seconds, 0.25)), 0
    patience = min(allowance.seconds, max(_LEAST_PATIENCE, _PATIENCE * failed.seconds))
    allowance, referee = dataclasses.replace(allowance, seconds=patience), referee_of(problem.under({}))
    tried: set[Problem] = set()
    best = Shrunk(problem, failed, case, 0) if (case := saved(referee.checker)) else None
    candidates = referee.checker.smaller(referee.solution())
    while runs < MOST_RUNS and len(tried) < _MOST_CANDIDATES and time.monotonic() < deadline:
        checker = next(candidates, None)
        if checker is None:
            break
        is_new = checker.problem not in tried
        tried.add(checker.problem)
        if is_new and (case := saved(checker)):
            runs, smaller = runs + 1, referee_of(checker.problem)
            run = smaller.judge(ask(checker.problem, allowance))
            if symptom(run) == symptom(failed):
                best, candidates = Shrunk(checker.problem, run, case, 0), checker.smaller(smaller.solution())
    return best and best._replace(runs=runs)
