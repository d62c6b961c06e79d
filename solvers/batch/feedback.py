"""What each entrant is told once all problems are judged: its marks, its first faults, and small cases."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path

from solvers.batch.kinds import court_of, solver_for, view_of
from solvers.batch.planning import Options, Task
from solvers.batch.runner import Runner
from solvers.batch.store import Folder
from solvers.batch.workers import Workers
from solvers.judge.confinement import USUAL_GIGABYTES, USUAL_SECONDS, Allowance
from solvers.judge.programs import Program, spelt
from solvers.judge.referee import Referee
from solvers.judge.shrink import Shrunk, shrink
from solvers.report.entrants import FEEDBACK, Audited, Entrant, Finding, SmallCase
from solvers.report.recordings import file_name_of
from solvers.report.subject import Listed, Mark, Solved, Summary
from solvers.report.view import View
from solvers.search.notices import announce
from solvers.search.problem import Problem
from solvers.search.result import Json, Run
from solvers.search.settings import Settings

Cases = dict[str, list[Shrunk]]  # by who
_MOST_CASES, _MOST_FINDINGS = 3, 12  # for each entrant
_Marked = list[tuple[Task, Summary, Mark]]


def _marks_by_who(tasks: list[Task], runner: Runner) -> dict[str, _Marked]:
    marks: dict[str, _Marked] = {}
    for task in tasks:
        if task.directory in runner.finished:
            summary = runner.finished[task.directory][0]
            for who, mark in summary.marks.items():
                marks.setdefault(who, []).append((task, summary, mark))
    return marks


def _reader(options: Options) -> Callable[[str], Json]:
    """The parent keeps little of a problem, so the evidence is read again from its folder."""
    return functools.lru_cache(64)(lambda directory: Folder(options.out / directory).results() or {})


def _run_in(results: Json, algorithm: str) -> Run | None:
    return next((run for run in map(Run.from_json, results.get("runs", ())) if run.algorithm == algorithm), None)


def _of_each_sort_first(marked: _Marked) -> tuple[_Marked, _Marked]:
    """The first failure of each sort, the wrong before the long; and the other failures."""
    firsts: dict[tuple, tuple[Task, Summary, Mark]] = {}
    others = []
    for task, summary, mark in sorted((one for one in marked if one[2].fault), key=lambda one: one[2].is_right):
        if firsts.setdefault((summary.kind, mark.fault, mark.mistake), (task, summary, mark))[0] is not task:
            others.append((task, summary, mark))
    return list(firsts.values()), others


def small_cases(tasks: list[Task], runner: Runner, workers: Workers) -> Cases:
    """A run that was stopped at a limit would cost as much again on each try, so it gets none."""
    options, calls, owners = runner.options, [], []
    marks, read = _marks_by_who(tasks, runner) if options.entrants.programs else {}, _reader(options)
    faults = [
        "illegal",
        "short",
        "solvable",
        "unreadable",
        "silent",
        "crash",
        *["longer"] * ("optimal" in options.require),
    ]
    for program in options.entrants.programs:
        firsts = _of_each_sort_first([one for one in marks.get(program.name, ()) if one[2].fault in faults])[0]
        sorts = {
            (summary.kind * (mark.status != "error"), mark.fault): (task, mark) for task, summary, mark in firsts[::-1]
        }
        for task, mark in list(sorts.values())[::-1][:_MOST_CASES]:
            run, problem = _run_in(read(task.directory), mark.algorithm), task.listed.searched
            if run and problem:
                calls.append(functools.partial(_shrunk, program, options.entrants.allowance, problem, run))
                owners.append(program.name)
    if calls and not runner.interrupted:
        announce("Looking for small cases on which the programs still fail.")
    cases: Cases = {}
    for who, shrunk in zip(owners, runner.results_of(workers, list(calls))):
        if shrunk and all(shrunk.case != other.case for other in cases.get(who, ())):
            cases.setdefault(who, []).append(shrunk)
    return cases


def _shrunk(program: Program, allowance: Allowance, problem: Problem, run: Run) -> Shrunk | None:
    return shrink(program, allowance, lambda one: Referee(court_of(one), solver_for, Settings()), problem, run)


def _view(problem: Problem, run: Run) -> View:
    return view_of(Solved(problem, Listed((), ()), [run], pictured=False))


def entrants_of(tasks: list[Task], runner: Runner, cases: Cases) -> list[Entrant]:
    options, entrants = runner.options, []
    read, programs = _reader(options), {program.name: program for program in options.entrants.programs}
    for who, marked in sorted(_marks_by_who(tasks, runner).items(), key=lambda item: item[0].casefold()):
        entrant = Entrant(who, [(summary, mark) for _, summary, mark in marked])
        firsts, others = _of_each_sort_first(marked)
        for task, summary, mark in (firsts + others)[:_MOST_FINDINGS]:
            run, problem = _run_in(read(task.directory), mark.algorithm), task.listed.searched
            if run and problem:
                entrant.findings.append((summary, Finding(problem, run, _view(problem, run))))
        entrant.audits = list(_audits(who, marked, options, read))
        for number, shrunk in enumerate(cases.get(who, ()), 1):
            file = f"{FEEDBACK}/{file_name_of(who)}-case-{number}.txt"
            command = _command(options.out / file, shrunk, programs[who], options)
            finding = Finding(shrunk.problem, shrunk.run, _view(shrunk.problem, shrunk.run))
            entrant.cases.append(
                SmallCase(finding, file, shrunk.case.text, command, court_of(shrunk.problem).question())
            )
        entrants.append(entrant)
    _note_missing_work(entrants, tasks, options)
    return entrants


def _note_missing_work(entrants: list[Entrant], tasks: list[Task], options: Options) -> None:
    solving, answers = set(options.entrants.names), options.entrants.answers
    are_both_set = any(heuristic.who in solving for heuristic in options.settings.heuristics)
    owners = {task.directory: task.listed.entries[0].owner.casefold() for task in tasks}
    people = {who.casefold() for who in solving}
    named = {task.directory: task.listed.title.casefold() for task in tasks if task.listed.title.casefold() in people}
    for entrant in entrants:
        entrant.lacks_a_solver = are_both_set and entrant.who not in solving
        if any(entrant.who in given for given in answers.values()):
            set_for_it = {*answers, *(place for place, owner in owners.items() if owner)}
            skipped = (place for place in set_for_it if entrant.who not in answers.get(place, ()))
            entrant.unanswered = sum(
                (owners.get(place) or named.get(place, "")) in ("", entrant.who.casefold()) for place in skipped
            )


def _audits(who: str, marked: _Marked, options: Options, read: Callable[[str], Json]) -> Iterator[Audited]:
    """For each of the entrant's heuristics, the first audit that found a fault; else the first."""
    for heuristic in options.settings.heuristics:
        audited = [
            (task, mark.audit) for task, summary, mark in marked if mark.audit and summary.kind == heuristic.kind
        ]
        if heuristic.who == who and audited:
            task, _ = min(audited, key=lambda one: [one[1][test] is not False for test in ("admissible", "consistent")])
            audit, problem = read(task.directory).get("audits", {}).get(heuristic.name), task.listed.searched
            if audit and problem:
                yield Audited(problem, audit, _view(problem, Run("bfs")))


def _command(file: Path, shrunk: Shrunk, program: Program, options: Options) -> str:
    allowance, words = options.entrants.allowance, ["python", "generate.py", str(file)]
    words += ["--with", shrunk.case.options] * bool(shrunk.case.options)
    words += ["--solver", program.option, "--algorithms", "astar"]
    words += ["--require", "optimal"] * (shrunk.run.status == "solved")
    words += ["--time-limit", f"{allowance.seconds:g}"] * (allowance.seconds > USUAL_SECONDS)
    words += ["--memory-limit", f"{allowance.gigabytes:g}"] * (allowance.gigabytes > USUAL_GIGABYTES)
    return spelt([*words, "--out", f"{options.out.resolve().name}-case"])
