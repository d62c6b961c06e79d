"""Puts what a batch finished together, in input order, and writes the top of the site."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from solvers.batch.guard import baseline
from solvers.batch.guard.batch_file import BATCH, StoredBatch, batch_json, unread_levels
from solvers.batch.inputs import Inputs
from solvers.batch.marking.feedback import Cases, enter_the_marks
from solvers.batch.marking.marks_file import MARKS, marks_json, read_gradebook
from solvers.batch.marking.regrading import announce_the_surprises, replace_the_rosters_grades
from solvers.batch.marking.saved_list import saved_list
from solvers.batch.planning import Options, Task, algorithms_of
from solvers.batch.runner import Runner
from solvers.batch.store import INDEX, Folder
from solvers.formats.entries import Entry
from solvers.judge.classroom.questions import Posed, each_once
from solvers.kinds.table import part_of
from solvers.reports.marking.marks import Gradebook
from solvers.reports.marking.pages import CLASS, draw_class
from solvers.reports.marking.sheets import GRADES, grade_sheets
from solvers.reports.marking.submissions import Submission, submissions_of
from solvers.reports.pages import as_bytes
from solvers.reports.paper.handout import ANSWER_SHEET, HANDOUT, KEY, SAVED_PROBLEMS, Exercise, draw_handout
from solvers.reports.site.changes import MOST_DRAWN, PICTURE_PREFIX, Edit, Side
from solvers.reports.site.index import Batch, draw_site
from solvers.reports.site.levels import UNREAD, Change, Level
from solvers.reports.site.tables import Row
from solvers.reports.subject import Check, Files, Summary
from solvers.runtime.errors import InputError

# For a page, how the names of its parts begin. All else stays until --prune.
_PARTS = {
    INDEX: ("problems-", "by-depth.csv", "by-bucket.csv", "assets/group-"),
    HANDOUT: (f"{SAVED_PROBLEMS}/",),
    "changes.html": (PICTURE_PREFIX,),
}
_SCRIPT = re.compile(r"assets/.*\.js$")
_OF_THE_HANDOUT = re.compile(rf"{HANDOUT}$|{KEY}$|{ANSWER_SHEET}$|{SAVED_PROBLEMS}(\.txt$|/)")
_SAVED_COMMENT = "The problems of handout.html, in full. Give this file as the list when you mark the answers."


def publish(
    inputs: Inputs,
    tasks: list[Task],
    runner: Runner,
    options: Options,
    earlier: StoredBatch | None,
    cases: Cases,
    exercises: list[Exercise],
) -> Batch:
    finished = runner.finished
    done = [task for task in tasks if task.directory in finished]
    row_of = {id(entry): row for task in done for entry, row in _rows(task, finished[task.directory][0], options)}
    batch = Batch(
        summaries=[finished[task.directory][0] for task in done],
        rows=[row_of[id(entry)] for entry in inputs.entries if id(entry) in row_of],
        checks=[*inputs.checks, *(check for task in done for check in finished[task.directory][1])],
        rejections=inputs.rejections + runner.refused,
        unfinished=len(tasks) - len(done) - len(runner.refused),
        left_out=[(item.path, item.reason) for item in inputs.left_out],
        figures=options.figures,
    )
    levels = [level for task in done for level in runner.levels[task.directory]]
    levels += unread_levels(inputs)
    if earlier is not None and not batch.unfinished:
        batch.changes = baseline.compare(earlier.levels, levels, options.worse)
        batch.checks += _checks(batch.changes)
        batch.edits, batch.edit_pictures = _edits(batch.changes, earlier, done, options)
    top, prunes = Folder(options.out, options.inputs), options.prune and batch.is_whole
    book = read_gradebook(top)
    grade_column = options.grade_column or book.grade_column
    if prunes:  # the handout stays if this batch has its problems
        directories = {task.directory for task in done}
        is_kept = any(one.directory in directories for one in book.printed)
        book = Gradebook(printed=book.printed, table_rows=book.table_rows) if is_kept else Gradebook()
    book.class_list, book.grade_column = options.class_list or book.class_list, grade_column
    files, replaced = _class_files(batch, book, inputs.entries, done, runner, cases, top)
    batch.questions = book.questions
    if exercises:
        book.table_rows = {one.question.key: one.question.rows for one in exercises if one.question.algorithms}
        questions = [_with_its_rows(entry, book) for entry in each_once(inputs.entries)]
        book.printed = list(map(Posed.of, questions))
        files |= {name: as_bytes(text) for name, text in saved_list(questions, SAVED_PROBLEMS, _SAVED_COMMENT).items()}
        files |= draw_handout(exercises, options.per_sheet)
    if book.marks or book.printed:
        files[MARKS] = marks_json(book)
    batch.has_handout = bool(exercises) or (top.holds(HANDOUT) and (not prunes or bool(book.printed)))
    maps = {task.listed.shared_map: task.listed.problem for task in done if task.listed.shared_map}
    files |= {name: top.read(name) or part_of(one.kind, "maps").map_png(one) for name, one in maps.items()}
    files |= draw_site(batch) | {BATCH: batch_json(levels, done, batch.unfinished)}
    kept = [name for name in top.checksums if name not in replaced and not _is_outdated(name, files, top)]
    if prunes:  # a copy of a report may still use the scripts of an earlier version
        kept = [name for name in kept if _SCRIPT.match(name) or (book.printed and _OF_THE_HANDOUT.match(name))]
    top.write(files, kept)
    return batch


def _with_its_rows(entry: Entry, book: Gradebook) -> Entry:
    """A sheet's order is asked for only as far as its table goes. Code that is marked like a search goes to the end."""
    rows = 0 if entry.marking.like else book.table_rows.get(entry.question, 0)
    return replace(entry, marking=replace(entry.marking, steps=entry.marking.steps or rows))


def _class_files(
    batch: Batch, book: Gradebook, entries: list[Entry], done: list[Task], runner: Runner, cases: Cases, top: Folder
) -> tuple[Files, set[str]]:
    """Enter the batch's marks in the book. Give the class's new files, and the names of those that they replace."""

    def files_of(submissions: Sequence[Submission]) -> set[str]:
        return {
            name for submission in submissions for name in (submission.page, *(case.file for case in submission.cases))
        }

    batch.submissions = earlier = submissions_of(book)
    files = Files()
    if any(summary.marks for summary in batch.summaries):
        latest, files = enter_the_marks(book, entries, done, runner, cases)
        batch.submissions = submissions_of(book, latest)
        replace_the_rosters_grades(book, batch.submissions)
        announce_the_surprises(earlier, batch.submissions)
    elif not earlier or (not top.orphaned and all(map(top.holds, (CLASS, GRADES, *(one.page for one in earlier))))):
        return {}, set()
    files |= draw_class(
        batch.submissions, book.questions, batch.tally if any(one.latest for one in batch.submissions) else ""
    )
    files |= grade_sheets(batch.submissions, book)
    for submission in batch.submissions:
        # Inherited marks come without their pictures and small cases, which the page that is there has.
        if {mark.is_inherited for mark in submission.all_marks} == {True} and top.read(submission.page):
            del files[submission.page]
    return files, files_of(earlier) - files_of(batch.submissions)


def _is_outdated(name: str, files: Files, top: Folder) -> bool:
    """Whether the file was a part of something that these files replace."""
    if name.endswith(".pdf"):
        chart = name.removesuffix(".pdf") + ".svg"
        return chart in files and files[chart] != top.read(chart)
    return any(whole in files and name.startswith(parts) for whole, parts in _PARTS.items())


def _rows(task: Task, summary: Summary, options: Options) -> Iterator[tuple[Entry, Row]]:
    for entry in task.listed.entries:
        algorithms = algorithms_of(entry, options) if len(task.listed.entries) > 1 else task.algorithms
        yield entry, Row(entry.source, summary, algorithms, entry.name, entry.bucket)


def _checks(changes: list[Change]) -> Iterator[Check]:
    """What was not matched has not passed, so it gets no check unless it fails one."""
    for kind, before, after, reason in changes:
        if after and (before or kind == "worse"):
            title = before.title if before and after.status == UNREAD else after.title
            failure = reason if kind == "worse" else ""
            yield Check(after.source, after.directory, title, "is no worse than the baseline", failure)


def _edits(
    changes: list[Change], earlier: StoredBatch, done: list[Task], options: Options
) -> tuple[dict[Level, Edit | None], Files]:
    """The edited problems before and after, the worse ones first; and their pictures."""
    problems = {task.directory: problem for task in done if (problem := task.listed.searched)}
    edited = [
        (before, after)
        for _, before, after, _ in sorted(changes, key=lambda change: change.kind != "worse")
        if before and after and before.directory and after.directory and before.content != after.content
    ]
    edits, files = {}, Files()
    for before, after in edited[:MOST_DRAWN]:
        draw, layout = part_of(after.kind, "edit"), problems[after.directory].shared_layout
        with contextlib.suppress(InputError, TypeError, KeyError, ValueError):  # the verdict stands without its picture
            old, new = Folder(earlier.folder / before.directory), Folder(options.out / after.directory)
            sides = (
                Side(old.results(), earlier.layouts.get(before.layout), old.read),
                Side(new.results(), layout.to_json() if layout else None, new.read),
            )
            if all(side.results for side in sides):
                edits[after] = draw and draw(sides, files)
    return edits, files
