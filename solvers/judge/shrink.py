"""Looks for a small problem on which a program still fails in the same way."""

import dataclasses
import io
import time
from collections.abc import Callable
from typing import NamedTuple

from solvers.formats.entries import Entry
from solvers.formats.reader import Reader
from solvers.formats.shared_options import parse_shared
from solvers.judge.confinement import Allowance
from solvers.judge.court import Case, Court
from solvers.judge.programs import Program
from solvers.judge.referee import Referee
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


def symptom(run: Run) -> tuple[str, str]:
    """A crash with another exception is another fault, such as a size that the program was never meant for."""
    judgement = run.judgement or {}
    fault, last_error = judgement.get("fault", ""), judgement.get("errors", "").rpartition("\n")[2]
    if fault == "crash":
        return fault, run.message + (last_error.partition(":")[0] if ":" in last_error else "")
    return "illegal" if fault == "short" else fault, judgement.get("mistake", "")


def shrink(
    program: Program, allowance: Allowance, referee_of: Callable[[Problem], Referee], problem: Problem, failed: Run
) -> Shrunk | None:
    """None if not even the problem itself can be saved as a file."""
    deadline, runs = time.monotonic() + max(allowance.seconds, MOST_RUNS * min(failed.seconds, 0.25)), 0
    patience = min(allowance.seconds, max(_LEAST_PATIENCE, _PATIENCE * failed.seconds))
    referee = referee_of(problem.under({}))
    best, tried = (
        Shrunk(problem, failed, referee.court.case(), 0) if _reads_back(referee.court, referee_of) else None,
        set[Problem](),
    )
    candidates = referee.court.smaller(referee.solution())
    while runs < MOST_RUNS and len(tried) < _MOST_CANDIDATES and time.monotonic() < deadline:
        court = next(candidates, None)
        if court is None:
            break
        is_new = court.problem not in tried
        tried.add(court.problem)
        if is_new and _reads_back(court, referee_of):
            runs, smaller = runs + 1, referee_of(court.problem)
            run = smaller.judge(
                program.ask(court.question().encode(), dataclasses.replace(allowance, seconds=patience))
            )
            if symptom(run) == symptom(failed):
                best, candidates = Shrunk(court.problem, run, court.case(), 0), court.smaller(smaller.solution())
    return best and best._replace(runs=runs)


def _reads_back(court: Court, referee_of: Callable[[Problem], Referee]) -> bool:
    """Whether its file puts the very same question."""
    case = court.case()
    items = list(Reader(shared=parse_shared(case.options)).read_stream(io.BytesIO(case.text.encode())))
    problem = items[0].searched if len(items) == 1 and isinstance(items[0], Entry) else None
    return problem is not None and referee_of(problem).court.question() == court.question()
