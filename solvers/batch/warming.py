"""On a first run, one worker compiles the batch's searches from the last to the first, while the others begin."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from solvers.batch.planning import Task
from solvers.batch.workers import Workers
from solvers.kinds.table import solver_for
from solvers.reports.pages import compile_templates
from solvers.runtime.code_cache import is_the_first_batch
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import heuristics_for
from solvers.search.problem import Problem
from solvers.search.result import Limits
from solvers.search.settings import Settings
from solvers.search.solver import Solver


def start_compiling(tasks: list[Task], settings: Settings, workers: Workers) -> None:
    """Nothing waits for it. Whatever fails in it fails again in a job, which reports that."""
    if is_the_first_batch():
        problems = ((task.listed.searched, task.algorithms) for task in reversed(tasks))
        firsts = {(one.kind, names): (one, names) for one, names in problems if one and not one.code}
        brief = replace(settings, limits=Limits(1, 1), heuristics=(), audits_large_spaces=False, measures_depth=False)
        workers.submit(functools.partial(_compile, list(firsts.values()), brief))


def _compile(samples: list[tuple[Problem, tuple[str, ...]]], settings: Settings) -> None:
    """Deepening comes first. The other searches share much code, which two workers would each compile."""
    searches = list(_searches_of(samples, settings))
    for solver, algorithm in searches:
        if algorithm.search.loop == "deepening":
            solver.run(algorithm.name)
    compile_templates({problem.kind for problem, _ in samples})
    for solver, algorithm in searches:
        if algorithm.search.stores_states:
            solver.run(algorithm.name)


def _searches_of(
    samples: list[tuple[Problem, tuple[str, ...]]], settings: Settings
) -> Iterator[tuple[Solver, Algorithm]]:
    for problem, names in samples:
        solver, built_in = solver_for(problem, settings), heuristics_for(problem.kind)
        for algorithm in map(Algorithm.named, reversed(names)):
            if not algorithm.who and (not algorithm.heuristic or algorithm.heuristic in built_in):
                yield solver, algorithm
