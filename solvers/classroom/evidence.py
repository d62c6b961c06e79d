"""What each student is told once all problems are judged: the marks, the first faults, and small cases."""

import functools
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from solvers.batch.planning import Options, Task
from solvers.batch.runner import Runner
from solvers.batch.store import Folder
from solvers.batch.submissions import Attempt, ask
from solvers.batch.workers import Workers
from solvers.classroom.marks.book import Book, Mark, SmallCase
from solvers.classroom.marks.submissions import FEEDBACK, MOST_FINDINGS, faults_of_each_sort_first
from solvers.classroom.paths import without_folders
from solvers.formats.entries import Entry, each_once
from solvers.formats.marking import Marking
from solvers.formats.options import in_quotes
from solvers.judge.checker import Case
from solvers.judge.programs import Program, spelt
from solvers.judge.referee import Referee
from solvers.judge.shrink import Shrunk, shrink
from solvers.kinds.reading.reader import Reader
from solvers.kinds.reading.shared_options import parse_shared
from solvers.kinds.table import checker_of, solver_for, view_of
from solvers.reports.pages import render
from solvers.reports.recordings import file_name_of
from solvers.reports.subject import Files, Listed, Solved
from solvers.reports.view import View
from solvers.runtime.limits import USUAL_GIGABYTES, USUAL_SECONDS, Allowance
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.result import Json, Run
from solvers.search.settings import Settings

Cases = dict[str, list[Shrunk]]  # by who, for each program whose search for them ran to its end
_STUDENTS_FILE = "case.txt"
_MOST_CASES = 3  # for each program
_SHRUNK_FAULTS = ("illegal", "short", "solvable", "unreadable", "silent", "crash")


class _Evidence:
    """The parent keeps little of a problem, so its runs and audits are read again from its folder."""

    def __init__(self, tasks: Iterable[Task], out: Path) -> None:
        self.entries = {entry.question: entry for task in tasks for entry in each_once(task.listed.entries)}
        self.problems = {question: problem for question, entry in self.entries.items() if (problem := entry.searched)}
        self._results: Callable[[str], Json] = functools.lru_cache(64)(lambda name: Folder(out / name).results() or {})

    def results(self, mark: Mark) -> Json:
        problem = self.problems.get(mark.question)
        return self._results(problem.directory) if problem else {}

    def run(self, mark: Mark) -> Run | None:
        name = Algorithm.named(mark.algorithm).written if mark.algorithm else None
        runs = (Run.from_json(run) for run in self.results(mark).get("runs", ()) if run["algorithm"] == name)
        return next((run for run in runs if run.algorithm == mark.algorithm), None)


def _by_who(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    by_who: dict[str, list[Mark]] = {}
    for mark in marks:
        by_who.setdefault(mark.who, []).append(mark)
    return by_who


def small_cases(latest: list[Mark], runner: Runner, workers: Workers) -> Cases:
    """A run that was stopped at a limit would cost as much again on each try, so it gets none."""
    submissions = runner.options.submissions
    if not submissions.programs or runner.interrupted:
        return {}
    evidence = _Evidence(runner.tasks, runner.options.out)
    marks = _by_who(latest)
    calls: list[Callable[[], Shrunk | None]] = []
    owners: list[str] = []  # of each call
    for program in submissions.programs:
        for mark in _failures_to_shrink(program, marks.get(program.name, []), evidence):
            problem = evidence.problems[mark.question]
            if problem.code:  # no file could hold a small case of a user's problem
                continue
            if run := evidence.run(mark):
                marking = evidence.entries[mark.question].marking
                attempt = Attempt(program, program.name, Marking(call=marking.call))
                calls.append(functools.partial(_shrunk, attempt, submissions.allowance, problem, run))
                owners.append(program.name)
    if calls:
        announce("Looking for small cases on which the programs still fail.")
    results = runner.results_of(workers, calls)
    if runner.interrupted:
        return {}
    cases: Cases = {program.name: [] for program in submissions.programs}
    for who, shrunk in zip(owners, results):
        if shrunk and all(shrunk.case != other.case for other in cases[who]):
            cases[who].append(shrunk)
    return cases


def _failures_to_shrink(program: Program, marks: list[Mark], evidence: _Evidence) -> list[Mark]:
    """The first with each fault on each kind of problem, the wrong before the long."""
    if not _can_be_shrunk(program):
        return []
    firsts: dict[tuple, Mark] = {}
    for mark in sorted(marks, key=lambda mark: mark.is_right):
        is_shown = mark.by == "program" and not evidence.entries[mark.question].marking.is_hidden
        is_longer = mark.fault == "longer" and mark.must_be_optimal and not mark.tested  # else a probe shows it
        if is_shown and (mark.fault in _SHRUNK_FAULTS or is_longer):
            kind = None if mark.status == "error" else evidence.problems[mark.question].kind
            firsts.setdefault((kind, mark.fault), mark)
    return list(firsts.values())[:_MOST_CASES]


def _can_be_shrunk(program: Program) -> bool:
    """We cannot write a smaller problem in the form of the user's own file."""
    return not program.lack and "file" not in program.placeholders


def _shrunk(attempt: Attempt, allowance: Allowance, problem: Problem, run: Run) -> Shrunk | None:
    def referee_of(one: Problem) -> Referee:
        return Referee(checker_of(one), solver_for, Settings())

    shrunk = shrink(functools.partial(ask, attempt), allowance, referee_of, problem_in, problem, run)
    return shrunk and shrunk._replace(call=attempt.marking.call)


def problem_in(case: Case) -> Problem | None:
    items = list(Reader(shared=parse_shared(case.options)).read_stream(io.BytesIO(case.text.encode())))
    return items[0].searched if len(items) == 1 and isinstance(items[0], Entry) else None


def enter(book: Book, marks: list[Mark], cases: Cases, runner: Runner) -> Files:
    """Add the evidence for these marks, which the book has. Give the files of the small cases."""
    options, files = runner.options, Files()
    evidence, by_who, findings = _Evidence(runner.tasks, options.out), _by_who(book.marks), {}
    for who in _by_who(marks):
        shown = [mark for mark in by_who[who] if mark.may_be_explained(book.questions[mark.question])]
        for mark in faults_of_each_sort_first(shown, book.questions)[:MOST_FINDINGS]:
            if not mark.finding and mark.algorithm and mark.fault != "count" and (run := evidence.run(mark)):
                problem = evidence.problems[mark.question]
                findings[mark.key] = _html("finding.html", problem=problem, run=run, view=_view(problem, run))
        if audits := "".join(_audits(who, shown, options, evidence)):
            book.audits[who] = audits
    book.marks = [mark._replace(finding=findings[mark.key]) if mark.key in findings else mark for mark in book.marks]
    for program in options.submissions.programs:
        if program.name in cases:
            book.cases[program.name] = list(_saved_cases(program, cases[program.name], options, files))
    return files


def _view(problem: Problem, run: Run) -> View:
    return view_of(Solved(problem, Listed((), ()), [run], pictured=False))


def _html(template: str, **values: object) -> str:
    return without_folders(render(template, **values).decode())


def _audits(who: str, marks: list[Mark], options: Options, evidence: _Evidence) -> Iterator[str]:
    """For each of the submission's heuristics, the first audit that found a fault; else the first."""
    audited = [mark for mark in marks if mark.audit and mark.question in evidence.problems]
    audited.sort(key=lambda mark: [(mark.audit or {})[test] is not False for test in ("admissible", "consistent")])
    for heuristic in (heuristic for heuristic in options.settings.heuristics if heuristic.who == who):
        mark = next((mark for mark in audited if evidence.problems[mark.question].kind == heuristic.kind), None)
        if mark and (audit := evidence.results(mark).get("audits", {}).get(heuristic.name)):
            problem = evidence.problems[mark.question]
            yield _html("audited.html", problem=problem, audit=audit, view=_view(problem, Run("bfs")))


def _saved_cases(program: Program, cases: list[Shrunk], options: Options, files: Files) -> Iterator[SmallCase]:
    """Their files are added to `files`."""
    for number, shrunk in enumerate(cases, 1):
        problem, run, file = shrunk.problem, shrunk.run, f"{FEEDBACK}/{file_name_of(program.name)}-case-{number}.txt"
        files[file] = shrunk.case.text.encode()
        command = _command(options.out / file, shrunk, program, options, f"{options.out.resolve().name}-case")
        if Path(program.folder) != Path.cwd():  # a download is unpacked only while it is marked
            command += "  # with the student's files in this folder"
        theirs = _command(Path(_STUDENTS_FILE), shrunk, program.as_its_author_has_it(), options, "case")
        about = {
            "command": theirs,
            "file": _STUDENTS_FILE,
            "text": shrunk.case.text,
            "question": checker_of(problem).question(),
        }
        html = _html("small_case.html", problem=problem, run=run, view=_view(problem, run), **about)
        yield SmallCase(file, command, f"{problem.kind} of {problem.size}", run.message, html)


def _command(file: Path, shrunk: Shrunk, program: Program, options: Options, out: str) -> str:
    is_installed = Path(sys.argv[0]).stem == "pathfolio"
    words = ["pathfolio", str(file)] if is_installed else ["python", "generate.py", str(file)]
    allowance = options.submissions.allowance
    call = f"call={in_quotes(shrunk.call)}" if "call" in program.placeholders else ""
    if shared := f"{shrunk.case.options} {call}".strip():
        words += ["--with", shared]
    words += [*program.options, "--algorithms", "astar"]
    if shrunk.run.status == "solved":
        words += ["--require", "optimal"]
    if allowance.seconds > USUAL_SECONDS:
        words += ["--time-limit", f"{allowance.seconds:g}"]
    if allowance.gigabytes > USUAL_GIGABYTES:
        words += ["--memory-limit", f"{allowance.gigabytes:g}"]
    return spelt([*words, "--out", out])
