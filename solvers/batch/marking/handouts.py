"""Gathers what a handout and its key need, from the stored runs, whether or not those have pictures."""

import dataclasses
import functools

from solvers.batch.marking.submissions import Submissions
from solvers.batch.planning import Options, Task, algorithms_of
from solvers.batch.runner import Runner
from solvers.batch.store import Folder
from solvers.batch.workers import Workers
from solvers.formats.entries import Entry
from solvers.judge.hosted import hosted_solver, where_it_may_run
from solvers.judge.referee import Referee
from solvers.kinds.table import checker_of, solver_for, view_of
from solvers.reports.paper.handout import MOST_KEYED_EXPANSIONS, Exercise, Question, Traced
from solvers.reports.subject import Listed, Solved
from solvers.reports.words import counted
from solvers.runtime.errors import InputError, UserCodeError
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import heuristics_for
from solvers.search.problem import Problem, Solver, Wanted
from solvers.search.result import Run

_MOST_EXERCISES = 2000
_ROWS = {1: 16, 2: 8}  # of an empty table, by the problems on a sheet. They hang on no answer


def check(questions: list[Entry]) -> None:
    if not questions:
        raise InputError("--handout needs a problem that is searched. A hunt has no sheet.")
    if len(questions) > _MOST_EXERCISES:
        raise InputError(
            f"--handout has {len(questions):,} problems, past its limit of {_MOST_EXERCISES:,}. Split the batch."
        )


def exercises(questions: list[Entry], tasks: list[Task], runner: Runner, workers: Workers) -> list[Exercise]:
    options, calls = runner.options, []
    if not options.per_sheet or runner.interrupted:
        return []
    finished = {task.directory: task for task in tasks if task.directory in runner.finished}
    plain = dataclasses.replace(
        options, inputs=frozenset(), submissions=Submissions(allowance=options.submissions.allowance)
    )
    for entry in questions:
        if entry.searched and not entry.marking.is_hidden and (task := finished.get(entry.problem.directory)):
            stored = (Folder(options.out / task.directory).results() or {}).get("runs", ())
            wanted = algorithms_of(entry, options)
            runs = [run for run in map(Run.from_json, stored) if run.algorithm in wanted and not run.entry.who]
            is_chosen = options.algorithms is not None or entry.algorithms is not None
            work = functools.partial(_exercise, entry, runs, is_chosen, plain)
            calls.append(functools.partial(where_it_may_run, entry.searched, plain.submissions.allowance, 4, work))
    made = runner.results_of(workers, list(calls))
    if runner.interrupted:
        return []
    if None in made:
        raise OSError("a sheet of the handout could not be made, as its worker failed")
    if left_out := made.count(False):
        announce(f"The handout leaves out {counted(left_out, 'problem')}, too large to print.")
    return list(filter(None, made))


def _can_be_done_by_hand(algorithm: Algorithm, problem: Problem) -> bool:
    """Not where h comes from tables, or from a user's code."""
    heuristic = heuristics_for(problem.kind).get(algorithm.heuristic or "")
    is_printed = algorithm.heuristic in (None, problem.usual_heuristic) or (heuristic and not heuristic.needs_tables)
    return bool(algorithm.search.follows and is_printed and not algorithm.search.prunes)


def _exercise(entry: Entry, runs: list[Run], is_chosen: bool, options: Options) -> Exercise | bool:
    """False if it is too large to print."""
    problem = entry.searched
    assert problem
    settings, solved = options.settings, Solved(problem, Listed((), ()), runs, pictured=False)
    whole = dataclasses.replace(settings, trace=max(settings.trace or 0, MOST_KEYED_EXPANSIONS))
    solver: Solver
    if problem.code:  # then this is its host
        solver = solver_for(problem, dataclasses.replace(whole, audits_large_spaces=False))
        solved.survey = solver.survey(Wanted(solved.best, pictures=True))
    else:
        solver = hosted_solver(solver_for, problem, whole, options.submissions.allowance)
    view = view_of(solved)
    usual = [f"astar-{problem.usual_heuristic}"] if options.per_sheet == 1 and view.is_searched_by_hand else []
    if entry.marking.like:
        usual, is_chosen = [entry.marking.like], False
    traced = [run for run in runs if (is_chosen or run.algorithm in usual) and options.per_sheet in _ROWS]
    traced = [run for run in traced if run.taken and _can_be_done_by_hand(run.entry, problem)]
    picture = view.on_paper(None, bool(traced))
    if picture is None:
        return False
    rows = min(max(_ROWS.get(options.per_sheet, 0), entry.most_expanded + 1), MOST_KEYED_EXPANSIONS)
    repeats = {problem.as_searched_by(run.entry).search_rules.repeats for run in traced}
    if all(run.entry.search.stores_states for run in traced) and "path" not in repeats:
        rows = min(rows, view.states + 1)
    question = Question(
        problem,
        entry.number,
        entry.heading,
        entry.owner,
        picture,
        [run.entry for run in traced],
        entry.marking.steps or settings.trace or rows,
        entry.question,
        entry.marking.question,
    )
    referee = Referee(checker_of(problem), solver_for, settings, [run for run in runs if not run.judgement])
    steps = referee.solution()
    exercise = Exercise.of(
        view, question, referee.truth, None if steps is None else referee.checker.as_run("bfs", steps)
    )
    for run in traced:
        try:
            trace = solver.record(run).get("trace") if run.taken else None
        except UserCodeError:  # its run tells of that
            trace = None
        exercise.searches.append(Traced(run, trace, view.labels(trace) if trace else []))
    return exercise
