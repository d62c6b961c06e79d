"""What a class adds to a command: code from downloads, sheets of answers, probes, marks and handouts."""

import contextlib
import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from solvers.batch.inputs import Inputs
from solvers.batch.planning import Options, Task
from solvers.batch.runner import Addition, Runner
from solvers.batch.store import Folder
from solvers.batch.workers import Workers
from solvers.classroom import assignment, problems, work
from solvers.classroom.marker import Marker
from solvers.classroom.marks.book import Book
from solvers.classroom.marks.file import MARKS, marks_json, read_book
from solvers.classroom.paper import exercises as paper
from solvers.classroom.paper.handout import HANDOUT, HANDOUT_FILES, Exercise, is_of_the_handout
from solvers.classroom.questions import numbered
from solvers.classroom.reading.answers import Answers
from solvers.classroom.reading.code import Finder
from solvers.classroom.reading.course import Course
from solvers.classroom.reading.downloads import Handed, read_download
from solvers.classroom.reading.roster import Roster, roster_of
from solvers.classroom.rehearsal import REHEARSAL, Row, as_a_sheet, rehearse
from solvers.classroom.reports.gradebook import GRADEBOOK, grade_column
from solvers.classroom.reports.pages import CLASS
from solvers.classroom.reports.sheets import GRADES, gradescope_results
from solvers.classroom.reports.site import ClassSite
from solvers.formats.entries import Entry, each_once
from solvers.formats.rosters import read_class_list
from solvers.judge.commands import read_pattern
from solvers.judge.heuristics import Found, read_heuristics
from solvers.judge.programs import Program
from solvers.kinds.custom.model import OfEachStudent
from solvers.kinds.custom.reading import Located
from solvers.kinds.table import search_named
from solvers.reports.subject import Check, Files
from solvers.runtime.confinement import Confinement
from solvers.runtime.errors import InputError
from solvers.runtime.limits import check_it_can_confine
from solvers.runtime.notices import announce
from solvers.runtime.process_tags import scratch_folder
from solvers.search.result import Json
from solvers.search.user_heuristic import UserHeuristic

if TYPE_CHECKING:
    from solvers.reports.site.index import Batch


class Request(NamedTuple):
    """The command's options of the same names."""

    out: Path
    solver: Sequence[str]
    function: Sequence[str]
    heuristic: Sequence[str]
    maze_heuristic: Sequence[str]
    problem: Sequence[str]
    paths: Sequence[Path]
    course: Path | None
    unconfined: bool
    answer_file: str
    answer_after: str
    require: Sequence[str]
    answers: Sequence[Path]
    submissions: Sequence[Path]
    roster: Path | None
    grade_column: str
    gradescope: Path | None
    regrade: Sequence[str]
    rehearse: bool
    per_sheet: int
    prune: bool


def _is_made_by_students(entry: Entry) -> bool:
    return isinstance(entry.problem, OfEachStudent)


class Classroom(Addition):
    """The command calls `code` and `begin`, and the batch calls the rest."""

    has_work_of_its_own = True

    def __init__(self, request: Request, cleanup: contextlib.ExitStack) -> None:
        self.said: list[str] = []  # for the console, at the end
        self._request, self._cleanup = request, cleanup
        self._class_list = read_class_list(request.roster) if request.roster else None
        self._students: list[Handed] = []
        self._questions: list[Entry] = []
        self._made_by_students: list[Entry] = []
        self._corrections: dict[str, Entry] = {}
        self._marker: Marker | None = None  # if any work is marked
        self._exercises: list[Exercise] = []
        self._rehearsed: list[Row] = []
        self._site: ClassSite | None = None

    def _read_the_book(self, top: Folder, prunes: bool) -> Book:
        book = read_book(top)
        if prunes:
            book = Book(printed=book.printed, tables=book.tables, grade_column=book.grade_column)
        book.class_list = self._class_list or book.class_list
        book.grade_column = self._request.grade_column or book.grade_column
        return book

    @functools.cached_property
    def _book(self) -> Book:
        """As it is before the batch. It is read again once the site is locked."""
        return self._read_the_book(Folder(self._request.out), self._request.prune)

    @property
    def _private(self) -> list[Path]:
        """What no student may read, wherever it lies."""
        request = self._request
        return [*request.paths, *request.answers, *request.submissions, *filter(None, [request.out, request.roster])]

    def _new_scratch(self) -> Path:
        return Path(self._cleanup.enter_context(scratch_folder()))

    @functools.cached_property
    def _course(self) -> Course | None:
        folder = self._request.course
        return Course(folder, self._private, self._new_scratch()) if folder else None

    @functools.cached_property
    def _finder(self) -> Finder:
        request, roster = self._request, roster_of(self._book.class_list)
        for source in () if request.rehearse else request.submissions:
            found = read_download(source, self._new_scratch(), roster, self._book.labels, bool(request.gradescope))
            self._students += found
            self._book.labels |= {student.who: student.label for student in found}
        return Finder(self._students, self._course)

    def locate(self, file: str) -> Located:
        """For --problem."""
        if self._finder.is_the_courses(file):
            return Located(self._finder.located(file), bool(self._request.submissions))
        if self._finder.is_a_students(file) or (self._request.submissions and not Path(file).exists()):
            return Located("", is_of_each_student=True)
        return Located(file)

    def code(self) -> tuple[list[tuple[Program, bool]], tuple[UserHeuristic, ...]]:
        """The programs, each with whether the user chose its name; and the heuristics."""
        request = self._request
        if request.rehearse:
            return [], ()
        programs = self._finder.programs(request.solver, request.function)
        heuristics = read_heuristics(
            {"puzzle": request.heuristic, "maze": request.maze_heuristic},
            are_judged="optimal" in request.require or bool(request.roster or request.gradescope),
            are_required=bool(set(request.require) - {"optimal"}),
            files_of=self._finder.heuristic_files,
        )
        where = {"answer_file": request.answer_file, "answer_after": request.answer_after}
        return [(replace(program, **where), is_named) for program, is_named in programs], heuristics  # type: ignore[arg-type]

    def begin(self, inputs: Inputs, options: Options, read: Iterable[Path]) -> Options:
        """Numbers the entries, adds the faults of the sheets to the rejections, and says whose each submission is.

        The lines whose problems the students make are taken out of the batch. `read` are the files of the problems.
        """
        request = self._request
        has_code = options.has_submissions or any(map(_is_made_by_students, inputs.entries))
        marks_sheets = bool(request.answers or request.regrade)
        marks_code = has_code and not request.rehearse
        is_marked = marks_sheets or marks_code
        self._refuse_idle_options(has_code, is_marked)
        if not (is_marked or request.per_sheet or request.rehearse):
            return options

        book = self._book
        entries = self._held_against_the_book(numbered(inputs.entries), has_code, is_marked)
        inputs.entries = [entry for entry in entries if not _is_made_by_students(entry)]
        self._questions = each_once(inputs.entries)
        self._made_by_students = list(filter(_is_made_by_students, each_once(entries)))
        if request.per_sheet:
            paper.check(self._questions)
        if book.class_list and (is_marked or request.roster):
            grade_column(book.class_list, book.grade_column)  # to refuse a wrong one before any work is run
        if is_marked:
            return self._with_the_work(inputs, options, read)
        return options

    def _refuse_idle_options(self, has_code: bool, is_marked: bool) -> None:
        if self._students and not has_code:
            raise InputError("--submissions has nothing to mark. Add --function, or a line that names its --problem.")
        if self._request.roster and not is_marked and not self._request.rehearse:
            raise InputError("--roster is for marking. Add --submissions, --solver, --function or --answers.")

    def _held_against_the_book(self, entries: list[Entry], has_code: bool, is_marked: bool) -> list[Entry]:
        """Corrections are entered first, so that a corrected problem is not refused as a changed one."""
        request = self._request
        book = self._book
        self._corrections = assignment.corrections(entries, book, request.regrade)
        book.correct(self._corrections)
        only_rehearses = not (is_marked or request.per_sheet)
        if only_rehearses:
            return entries
        return assignment.held_against_the_site(
            entries,
            book,
            request.out,
            has_sheets=bool(request.answers),
            has_code=has_code,
            is_a_class=bool(self._students or request.roster),
            prints=bool(request.per_sheet),
        )

    def _authors(self) -> dict[str, list[tuple[Entry, Found]]]:
        problems.check_the_lines(self._made_by_students)
        files_of = functools.cache(lambda file: list(self._finder.files_of_each(file)))
        authors: dict[str, list[tuple[Entry, Found]]] = {}
        for entry in self._made_by_students:
            assert isinstance(entry.problem, OfEachStudent)
            for found in files_of(entry.problem.file):
                if entry.owner in ("", self._roster(self._book).find(found.who) if entry.owner else ""):
                    authors.setdefault(found.who, []).append((entry, found))
        return authors

    def _confined(self, options: Options, read: Iterable[Path]) -> Options:
        own = [path for program in options.submissions.programs for path in program.own]
        own += [path for one in options.settings.heuristics for path in getattr(one.code, "own", ())]
        own += [str(student.folder) for student in self._students]
        if not own or self._request.unconfined:
            return options
        course = self._request.course
        closed = [file for file in read if not (course and file.is_relative_to(course.resolve()))]
        confinement = Confinement.of(course, [*self._private, *own, *closed])
        allowance = replace(options.submissions.allowance, confinement=confinement)
        check_it_can_confine(allowance, own[0])
        return replace(options, submissions=replace(options.submissions, allowance=allowance))

    def _with_the_work(self, inputs: Inputs, options: Options, read: Iterable[Path]) -> Options:
        options, authors = self._confined(options, read), self._authors()
        if self._course:
            self._course.tell_what_it_replaced()
        request, book, entries = self._request, self._book, inputs.entries
        work.check_the_lines(options.submissions.programs, entries)
        roster = self._roster(book)
        book.find_the_owners(roster)
        sheets = Answers(entries, roster, search_named)
        for file in dict.fromkeys(request.answers):
            sheets.read(file)
        if absent := sheets.absent:
            announce(f"On the roster, but not in these answers: {'; '.join(absent)}.")
        inputs.rejections += sheets.rejections
        marks_sheets = request.answers or request.regrade
        rows = work.latest_rows(sheets.given, entries, book, request.require) if marks_sheets else {}
        submissions = replace(options.submissions, is_a_download=bool(self._students))
        submissions = work.with_the_class(
            submissions, options.settings.heuristics, authors, rows, entries, roster, book
        )
        options = replace(options, submissions=submissions)
        has_run = {mark.person for mark in book.marks if mark.by == "problem" and mark.status != "error"}
        for who, lines in list(authors.items()):  # an upload that lacks the file takes no mark away
            if lines[0][1].lack and (submissions.owners[who] or who).casefold() in has_run:
                del authors[who]
        self._marker = Marker([*self._questions, *self._made_by_students], options, book, sheets.columns, authors)
        if authors and not options.settings.heuristics:  # then these are asked of the students' problems alone
            require = tuple(test for test in options.require if test == "optimal" and options.has_submissions)
            return replace(options, require=require)
        return options

    def _roster(self, book: Book) -> Roster:
        return roster_of(book.class_list, [entry.owner for entry in (*self._questions, *self._made_by_students)])

    # As an Addition to the batch.

    @property
    def top_files(self) -> list[str]:
        names = [CLASS, GRADES, MARKS, *([GRADEBOOK] if self._book.class_list else [])] if self._marker else []
        names += [*HANDOUT_FILES, MARKS] if self._request.per_sheet else []
        return [*names, REHEARSAL] if self._request.rehearse else names

    def checks_of(self, task: Task, results: Json) -> list[Check]:
        return self._marker.mark(task, results) if self._marker else []

    def follow(self, runner: Runner, workers: Workers) -> None:
        request = self._request
        if self._marker:
            self._marker.follow(runner, workers)
        if request.per_sheet:
            self._exercises = paper.exercises(self._questions, request.per_sheet, runner, workers)
        if request.rehearse and not runner.interrupted:
            pattern = read_pattern(request.solver, request.function)
            if pattern:
                pattern = replace(pattern, is_an_adapter=any(map(self._finder.is_the_courses, pattern.command)))
            has_heuristics = bool(request.heuristic or request.maze_heuristic)
            self._rehearsed = rehearse(self._questions, pattern, has_heuristics, request.require, runner, workers)

    def publish(self, batch: "Batch", runner: Runner, top: Folder, kept: set[str]) -> Files:
        prunes = self._request.prune and batch.is_whole
        book = self._read_the_book(top, prunes)
        if prunes:
            has_printed_problems = any(posed.directory in runner.finished for posed in book.printed)
            if not has_printed_problems:  # the handout stays only if this batch has its problems
                book.printed = []
                book.tables = {}

        site = ClassSite(book, top)
        self._site = site
        files = self._enter_the_marks(batch, runner, book, site)
        if not files:
            files = site.if_damaged()
        kept -= site.outdated
        self.said += site.said

        if self._exercises:  # a new handout takes the place of the old
            kept -= {name for name in kept if is_of_the_handout(name)}
            files |= paper.printed(self._exercises, self._questions, self._request.per_sheet, book)
            self.said.append(paper.what_next(top.path))
        elif book.printed and top.holds(HANDOUT):
            kept |= set(filter(is_of_the_handout, top.checksums))
            batch.pages.add(HANDOUT)
        if self._rehearsed:
            files[REHEARSAL] = as_a_sheet(self._rehearsed)
            self.said += [*map(str, self._rehearsed), f"See {top.path / REHEARSAL}."]
        if book.marks or book.printed:
            files[MARKS] = marks_json(book)
        return files

    def _enter_the_marks(self, batch: "Batch", runner: Runner, book: Book, site: ClassSite) -> Files:
        """Write this batch's marks into the book. Give the files that show them, or none if nothing is new."""
        marker = self._marker
        if not marker:
            return {}
        if not marker.is_done:
            self.said.append("No grade was changed, as the marking was not finished.")
            return {}
        if not marker.marks and not self._corrections:
            return {}
        batch.checks += marker.later_checks()
        book.labels |= {student.who: student.label for student in self._students}
        book.correct(self._corrections)
        evidence = marker.enter(book, self._roster(book), runner)
        return evidence | site.with_new_marks(marker.marks, batch.tally)

    def for_gradescope(self, batch: "Batch") -> bytes:
        marked = [one for one in self._site.submissions if one.latest] if self._site else []
        if len(marked) != 1 or not batch.is_whole:
            raise InputError(
                f"--gradescope needs one submission, marked on every problem, and this batch has {len(marked):,}"
                f"{'' if batch.is_whole else ', with problems left out'}. Its file was not written."
            )
        return gradescope_results(marked[0])
