"""Gathers what a handout and its key need, from the stored runs, whether or not those have pictures."""

import dataclasses
import functools
from pathlib import Path

from solvers.batch.planning import Options, algorithms_of
from solvers.batch.runner import Runner
from solvers.batch.store import Folder
from solvers.batch.submissions import Submissions
from solvers.batch.workers import Workers
from solvers.classroom.assignment import steps_on_a_sheet
from solvers.classroom.marks.book import Book, Table
from solvers.classroom.paper.handout import (
    ANSWER_SHEET,
    HANDOUT,
    KEY,
    MOST_KEYED_EXPANSIONS,
    SAVED_PROBLEMS,
    Exercise,
    Question,
    Traced,
    draw_handout,
)
from solvers.classroom.paper.saved_list import saved_list
from solvers.classroom.questions import Posed
from solvers.formats.entries import Entry
from solvers.judge.hosted import where_it_may_run
from solvers.judge.referee import Referee
from solvers.kinds.table import checker_of, solver_for, view_of
from solvers.reports.pages import as_bytes
from solvers.reports.subject import Files, Listed, Solved
from solvers.reports.view import View
from solvers.reports.words import counted
from solvers.runtime.errors import InputError, UserCodeError
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import heuristics_for
from solvers.search.problem import Problem
from solvers.search.result import Run
from solvers.search.solver import LocalSolver, Wanted

_MOST_EXERCISES = 2000
_SAVED_COMMENT = "The problems of handout.html, in full. Give this file as the list when you mark the answers."
_ROWS = {1: 16, 2: 8}  # of an empty table, by the problems on a sheet. They hang on no answer


def check(questions: list[Entry]) -> None:
    if not questions:
        raise InputError("--handout needs a problem that is searched. A hunt has no sheet.")
    if len(questions) > _MOST_EXERCISES:
        raise InputError(
            f"--handout has {len(questions):,} problems, past its limit of {_MOST_EXERCISES:,}. Split the batch."
        )


def exercises(questions: list[Entry], per_sheet: int, runner: Runner, workers: Workers) -> list[Exercise]:
    options, calls = runner.options, []
    if runner.interrupted:
        return []
    finished = {task.directory: task for task in runner.tasks if task.directory in runner.finished}
    plain = dataclasses.replace(
        options, inputs=frozenset(), submissions=Submissions(allowance=options.submissions.allowance)
    )
    for entry in questions:
        if entry.searched and not entry.marking.is_hidden and (task := finished.get(entry.problem.directory)):
            stored = (Folder(options.out / task.directory).results() or {}).get("runs", ())
            wanted = algorithms_of(entry, options)
            runs = [run for run in map(Run.from_json, stored) if run.algorithm in wanted and not run.entry.who]
            is_chosen = options.algorithms is not None or entry.algorithms is not None
            work = functools.partial(_exercise, entry, runs, is_chosen, per_sheet, plain)
            calls.append(functools.partial(where_it_may_run, entry.searched, plain.submissions.allowance, 4, work))
    made = runner.results_of(workers, list(calls))
    if runner.interrupted:
        return []
    if None in made:
        raise OSError("a sheet of the handout could not be made, as its worker failed")
    if left_out := made.count(False):
        announce(f"The handout leaves out {counted(left_out, 'problem')}, too large to print.")
    return list(filter(None, made))


def printed(made: list[Exercise], questions: list[Entry], per_sheet: int, book: Book) -> Files:
    """The handout's files. The book is told what they hold."""
    traced = (exercise.question for exercise in made if exercise.question.algorithms)
    book.tables = {one.key: Table(one.rows, [algorithm.name for algorithm in one.algorithms]) for one in traced}
    book.printed = list(map(Posed.of, questions))
    lines = []
    for entry in questions:  # code that is marked like a search goes to the end
        steps = entry.marking.steps if entry.marking.like else steps_on_a_sheet(entry, book)
        lines.append(dataclasses.replace(entry, marking=dataclasses.replace(entry.marking, steps=steps)))
    files = {name: as_bytes(text) for name, text in saved_list(lines, SAVED_PROBLEMS, _SAVED_COMMENT).items()}
    return files | draw_handout(made, per_sheet)


def what_next(out: Path) -> str:
    return (
        f"Print {out / HANDOUT}. Its answers are in {out / KEY}, and on the site's other pages. To mark the answers, "
        f"fill in a copy of {out / ANSWER_SHEET}, and give {out / SAVED_PROBLEMS}.txt as the list."
    )


def _can_be_done_by_hand(algorithm: Algorithm, problem: Problem) -> bool:
    """Not where h comes from tables, or from a user's code."""
    heuristic = heuristics_for(problem.kind).get(algorithm.heuristic or "")
    is_printed = algorithm.heuristic in (None, problem.usual_heuristic) or (heuristic and not heuristic.needs_tables)
    return bool(algorithm.search.follows and is_printed and not algorithm.search.prunes)


def _exercise(entry: Entry, runs: list[Run], is_chosen: bool, per_sheet: int, options: Options) -> Exercise | bool:
    """False if it is too large to print."""
    problem = entry.searched
    assert problem
    settings = options.settings
    solved = Solved(problem, Listed((), ()), runs, pictured=False)
    whole = dataclasses.replace(settings, trace=max(settings.trace or 0, MOST_KEYED_EXPANSIONS))
    solver = solver_for(problem, dataclasses.replace(whole, heuristics=(), audits_large_spaces=False))
    if problem.code:  # then this is its host
        solved.survey = solver.survey(Wanted(solved.best, pictures=True))
    view = view_of(solved)

    asked = _runs_asked_for(entry, problem, view, runs, is_chosen, per_sheet)
    traced = [run for run in asked if run.status != "error" and _can_be_done_by_hand(run.entry, problem)]
    picture = view.on_paper(None, bool(traced))
    if picture is None:
        return False
    rows = _rows_of_a_table(entry, problem, view, traced, per_sheet)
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

    our_runs = [run for run in runs if not run.judgement]
    referee = Referee(checker_of(problem), solver_for, settings, our_runs)
    steps = referee.solution()
    solution = None if steps is None else referee.checker.as_run("bfs", steps)
    exercise = Exercise.of(view, question, referee.truth, solution)
    exercise.searches.extend(_traced_for_the_key(run, solver, view, question.rows) for run in traced)
    return exercise


def _runs_asked_for(
    entry: Entry, problem: Problem, view: View, runs: list[Run], is_chosen: bool, per_sheet: int
) -> list[Run]:
    """The searches for which a sheet should have a table. `is_chosen` says that the user named the algorithms."""
    has_room_for_tables = per_sheet in _ROWS
    if not has_room_for_tables:
        return []
    if entry.marking.like:
        return [run for run in runs if run.algorithm == entry.marking.like]
    if is_chosen:
        return runs
    if per_sheet == 1 and view.is_searched_by_hand:
        return [run for run in runs if run.algorithm == f"astar-{problem.usual_heuristic}"]
    return []


def _rows_of_a_table(entry: Entry, problem: Problem, view: View, traced: list[Run], per_sheet: int) -> int:
    """How many an empty table has, unless the user gave a number."""
    rows = max(_ROWS.get(per_sheet, 0), entry.most_expanded + 1)
    rows = min(rows, MOST_KEYED_EXPANSIONS)
    repeats = {problem.as_searched_by(run.entry).search_rules.repeats for run in traced}
    all_store_states = all(run.entry.search.stores_states for run in traced)
    if all_store_states and "path" not in repeats:  # such searches need about a row for each state at most
        return min(rows, view.states + 1)
    return rows


def _traced_for_the_key(run: Run, solver: LocalSolver, view: View, rows: int) -> Traced:
    is_in_vain = not run.taken
    try:
        if run.taken:
            trace = solver.record(run).get("trace")
        else:  # it needed no search, which the sheet must not give away
            run = dataclasses.replace(solver.run_for_its_order(run.algorithm), status="unsolvable")
            trace = solver.trace(run, min(run.taken, rows)) if run.taken else None
    except UserCodeError:  # its run tells of that
        trace = None
    labels = view.labels(trace) if trace else []
    return Traced(run, trace, labels, is_in_vain)
