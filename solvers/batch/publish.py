"""Puts what a batch finished together, in input order, and writes the top of the site."""

import contextlib
import re
from collections.abc import Iterator

from solvers.batch.batch_file import BATCH, StoredBatch, batch_json, unread_levels
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Options, Task, algorithms_of
from solvers.batch.runner import Runner
from solvers.batch.store import INDEX, Folder
from solvers.formats.entries import Entry
from solvers.guard import baseline
from solvers.kinds.table import part_of
from solvers.reports.site.changes import MOST_DRAWN, PICTURE_PREFIX, Edit, Side
from solvers.reports.site.index import Batch, draw_site
from solvers.reports.site.levels import UNREAD, Change, Level
from solvers.reports.site.tables import Row
from solvers.reports.subject import Check, Files, Summary
from solvers.runtime.errors import InputError

# For a page, how the names of its parts begin. All else stays until --prune.
_PARTS = {
    INDEX: ("problems-", "by-depth.csv", "by-bucket.csv", "assets/group-"),
    "changes.html": (PICTURE_PREFIX,),
}
_SCRIPT = re.compile(r"assets/.*\.js$")


def publish(
    inputs: Inputs,
    tasks: list[Task],
    runner: Runner,
    options: Options,
    earlier: StoredBatch | None,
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
    files, kept = Files(), set(top.checksums)
    if prunes:  # a copy of a report may still use the scripts of an earlier version
        kept = set(filter(_SCRIPT.match, kept))
    for addition in runner.additions:
        files |= addition.publish(batch, runner, top, kept)
    batch.pages |= files.keys() | set(filter(top.holds, kept))
    maps = {task.listed.shared_map: task.listed.problem for task in done if task.listed.shared_map}
    files |= {name: top.read(name) or part_of(one.kind, "maps").map_png(one) for name, one in maps.items()}
    files |= draw_site(batch) | {BATCH: batch_json(levels, done, batch.unfinished)}
    top.write(files, [name for name in kept if not _is_outdated(name, files, top)])
    return batch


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
        name, failure = "is no worse than the baseline", reason if kind == "worse" else ""
        if after and (before or failure):
            title = before.title if before and after.status == UNREAD else after.title
            yield Check(after.source, after.directory, title, name, failure)
        elif before and failure:
            yield Check(before.source, "", before.title, name, failure)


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
