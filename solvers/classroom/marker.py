"""Gathers one command's marks as its problems are finished, and enters them in the book."""

import functools
from collections.abc import Collection, Iterator, Mapping, Sequence

from solvers.batch.planning import Options, Task, algorithms_of
from solvers.batch.runner import Runner
from solvers.batch.workers import Workers
from solvers.classroom import evidence, problems
from solvers.classroom.assignment import terms_of
from solvers.classroom.marks.book import OUTDATED, Book, Mark, Probed, Question, Sort
from solvers.classroom.marks.marking import checks_of, marks_of
from solvers.classroom.marks.migration import place_the_inherited
from solvers.classroom.probing import probe_program, probes_by_search, tested_by
from solvers.classroom.reading.roster import Roster
from solvers.formats.entries import Entry, each_once
from solvers.judge.heuristics import Found
from solvers.kinds.custom.model import OfEachStudent
from solvers.reports.subject import Check, Files
from solvers.runtime.confinement import explanation_of
from solvers.search.result import Json, Run

Authors = Mapping[str, Sequence[tuple[Entry, Found]]]  # by student: each line whose problem they make, with their file


class Marker:
    def __init__(
        self, questions: Sequence[Entry], options: Options, book: Book, columns: Collection[str], authors: Authors
    ) -> None:
        """`book` is the site's before this command, and `columns` are those of the command's sheets."""
        self._authors = authors
        self.marks: list[Mark] = []
        self.is_done = False
        self._questions, self._options, self._earlier, self._columns = questions, options, book, columns
        submissions = options.submissions
        self._programs = {program.name: program for program in submissions.programs}
        self._written = {
            (question, reply.run_name): (reply.answer, reply.order, reply.cost)
            for question, reply in submissions.answers
        }
        coders = [(one.name, "program", bool(one.own)) for one in submissions.programs]
        coders += [(one.who, "heuristic", one.is_a_students) for one in options.settings.heuristics]
        # Your own solver may be tried beside a class, and asks nothing of it.
        self._students = {
            (who, by) for who, by, is_a_students in coders if is_a_students or submissions.owners.get(who)
        }
        self._probed: list[tuple[Entry, Probed]] = []
        self._cases: evidence.Cases = {}

    def mark(self, task: Task, results: Json) -> list[Check]:
        """For each question on this problem, those who take part in it."""
        judged, checks = [Run.from_json(run) for run in results.get("runs", ()) if run.get("judgement")], []
        for entry in each_once(task.listed.entries):
            lines = [line for line in task.listed.entries if line.question == entry.question]
            names = {name for line in lines for name in algorithms_of(line, self._options)}
            runs = [run for run in judged if run.algorithm in names]
            for run, mark in marks_of(entry.question, runs, results["audits"], entry.marking, self._options.require):
                self.marks.append(self._completed(mark, run, entry))
                checks += checks_of(entry, run, mark)
        return checks

    def _completed(self, mark: Mark, run: Run, entry: Entry) -> Mark:
        mark = mark._replace(owner=self._options.submissions.owners.get(mark.who, ""))
        if mark.by == "answer":
            mark = mark._replace(written=self._written[entry.question, run.entry.who])  # type: ignore[arg-type]
        elif mark.by == "program":
            mark = mark._replace(tested=tested_by(entry.marking, self._programs[mark.who]))
        if mark.by != "answer" and (mark.who, mark.by) not in self._students:
            return mark
        return self._of_a_student(mark, entry, f"{run.message} {(run.judgement or {}).get('errors', '')}")

    def _of_a_student(self, mark: Mark, entry: Entry, errors: str) -> Mark:
        if self._options.submissions.allowance.confinement and mark.by != "answer":
            mark = mark._replace(remark=f"{mark.remark} {explanation_of(errors)}".strip())
        is_our_failure = mark.status == "error" and not mark.fault
        return mark._replace(terms=OUTDATED if is_our_failure else self._terms(entry, mark.by))

    def _terms(self, entry: Entry, sort: Sort) -> str:
        return terms_of(entry, sort, self._options.require, self._earlier)

    def follow(self, runner: Runner, workers: Workers) -> None:
        """Runs the probes, and looks for small cases."""
        submissions, calls, lines = self._options.submissions, [], []
        programs = [program for program in submissions.programs if not program.lack]
        for program, tested, (line, *_), probes in probes_by_search(programs, self._questions, runner, workers):
            about = Probed(program.name, submissions.owners[program.name], tested)
            if probes:
                calls.append(functools.partial(probe_program, program, probes, submissions.allowance, about))
                lines.append(line)
        probed = runner.results_of(workers, list(calls))
        if None in probed and not runner.interrupted:
            raise OSError("the probes could not be run, as a worker failed")
        self._probed = list(zip(lines, probed))
        self._cases = evidence.small_cases(self.marks, runner, workers)
        self._mark_the_problems(runner, workers)
        self.is_done = not runner.interrupted

    def _mark_the_problems(self, runner: Runner, workers: Workers) -> None:
        options = self._options
        about = options.settings.limits, options.submissions.allowance, options.require
        calls = [functools.partial(problems.marks_of_a_student, lines, *about) for lines in self._authors.values()]
        results = runner.results_of(workers, list(calls))
        if None in results and not runner.interrupted:
            raise OSError("the students' problems could not be marked, as a worker failed")
        for (who, lines), marks in zip(self._authors.items(), results):
            for (entry, _), mark in zip(lines, marks or ()):
                owned = mark._replace(owner=options.submissions.owners[who])
                self.marks.append(self._of_a_student(owned, entry, mark.message))

    def later_checks(self) -> Iterator[Check]:
        """Of the students' problems, and of the probes."""
        yield from problems.checks_of(self._questions, [mark for mark in self.marks if mark.by == "problem"])
        for line, probed in self._probed:
            check = Check(line.source, "", f"The probes of {probed.tested}", f"{probed.who} passes them", "")
            if probed.message:
                yield check._replace(failure=f"{probed.who}: On {probed.probe}: {probed.message}")
            else:
                yield check._replace(stopped=probed.unsolved)

    def enter(self, book: Book, roster: Roster, runner: Runner) -> Files:
        """Give the files of the small cases."""
        finished = [entry for entry in self._questions if entry.problem.directory in runner.finished]
        book.set_questions(self._question(entry, runner, book) for entry in finished)
        for entry in self._questions:
            if isinstance(entry.problem, OfEachStudent) and entry.expect:
                optimum = entry.expect.least if entry.expect.least == entry.expect.most else None
                asks: dict[Sort, str] = {"problem": self._terms(entry, "problem")}
                book.set_questions([Question.of(entry)._replace(optimum=optimum, asks=asks)])
        book.find_the_owners(roster)
        place_the_inherited(book, roster, self.marks)
        book.enter(self.marks, [probed for _, probed in self._probed])
        return evidence.enter(book, self.marks, self._cases, runner)

    def _question(self, entry: Entry, runner: Runner, book: Book) -> Question:
        heuristics = self._options.settings.own(entry.problem.kind).values()
        earlier = book.questions.get(entry.question)
        is_on_the_sheets = bool(self._columns) and not (entry.marking.is_hidden and book.printed)
        is_asked: dict[Sort, object] = {
            "program": any(by == "program" for _, by in self._students),
            "heuristic": any((heuristic.who, "heuristic") in self._students for heuristic in heuristics),
            "answer": is_on_the_sheets or (self._written and earlier and "answer" in earlier.asks),
        }
        verdict = runner.finished[entry.problem.directory][0].verdict
        return Question.of(entry)._replace(
            optimum=verdict.refereed,
            is_unsolvable=verdict.status == "unsolvable",
            asks={sort: self._terms(entry, sort) for sort in is_asked if is_asked[sort]},
            columns=sorted(self._columns) if is_on_the_sheets else (),
        )
