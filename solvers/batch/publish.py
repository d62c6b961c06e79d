"""Puts what a batch finished together, in input order, and writes the top of the site."""

import re
from collections.abc import Iterator

from solvers.batch.batch_file import BATCH, batch_json, unread_problems
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Options, Task, algorithms_of
from solvers.batch.runner import Runner
from solvers.batch.store import Folder
from solvers.formats.entries import Entry
from solvers.kinds.table import part_of
from solvers.reports.site.index import Batch, draw_site
from solvers.reports.site.tables import Row
from solvers.reports.subject import Files, Summary

_PARTS_OF_THE_INDEX = ("problems-", "by-depth.csv", "by-bucket.csv", "assets/group-")  # how their names begin
_SCRIPT = re.compile(r"assets/.*\.js$")


def publish(inputs: Inputs, runner: Runner, options: Options) -> Batch:
    done = [task for task in runner.tasks if task.directory in runner.finished]
    batch = _batch_of(inputs, done, runner, options)
    top = Folder(options.out, options.inputs)

    kept = set(top.checksums)  # of the files that earlier batches wrote
    if options.prune and batch.is_whole:
        kept = set(filter(_SCRIPT.match, kept))  # a copy of a report may still use the scripts of an earlier version

    files = Files()
    for addition in runner.additions:
        files |= addition.publish(batch, runner, top, kept)
    batch.pages |= files.keys() | set(filter(top.holds, kept))
    files |= _shared_maps(done, top)
    files |= draw_site(batch)
    files[BATCH] = batch_json([*runner.stored_problems(), *unread_problems(inputs)], done, batch.unfinished)
    top.write(files, [name for name in kept if not _is_outdated(name, files, top)])
    return batch


def _batch_of(inputs: Inputs, done: list[Task], runner: Runner, options: Options) -> Batch:
    summaries, checks = [], list(inputs.checks)
    row_of: dict[int, Row] = {}  # by entry
    for task in done:
        summary, its_checks = runner.finished[task.directory]
        summaries.append(summary)
        checks += its_checks
        row_of |= {id(entry): row for entry, row in _rows(task, summary, options)}
    return Batch(
        summaries=summaries,
        rows=[row_of[id(entry)] for entry in inputs.entries if id(entry) in row_of],
        checks=checks,
        rejections=inputs.rejections + runner.refused,
        unfinished=len(runner.tasks) - len(done) - len(runner.refused),
        left_out=[(item.path, item.reason) for item in inputs.left_out],
        figures=options.figures,
    )


def _shared_maps(done: list[Task], top: Folder) -> Files:
    """A map's file is named by its content, so one that is there is not drawn again."""
    problems = {task.listed.shared_map: task.listed.problem for task in done if task.listed.shared_map}
    return {name: top.read(name) or part_of(one.kind, "maps").map_png(one) for name, one in problems.items()}


def _is_outdated(name: str, files: Files, top: Folder) -> bool:
    """Whether the file was a part of something that these files replace. All else stays until --prune."""
    if name.endswith(".pdf"):
        chart = name.removesuffix(".pdf") + ".svg"
        return chart in files and files[chart] != top.read(chart)
    return name.startswith(_PARTS_OF_THE_INDEX)


def _rows(task: Task, summary: Summary, options: Options) -> Iterator[tuple[Entry, Row]]:
    for entry in task.listed.entries:
        algorithms = algorithms_of(entry, options) if len(task.listed.entries) > 1 else task.algorithms
        yield entry, Row(entry.source, summary, algorithms, entry.name, entry.bucket)
