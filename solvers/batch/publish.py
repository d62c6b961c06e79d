"""Puts what a batch finished together, in input order, and writes the top of the site."""

from collections.abc import Iterator

from solvers.batch import baseline
from solvers.batch.batch_file import BATCH, StoredBatch, batch_json, unread_levels
from solvers.batch.feedback import Cases, entrants_of
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Options, Task, algorithms_of
from solvers.batch.runner import Runner
from solvers.batch.store import Folder
from solvers.formats.entries import Entry
from solvers.maze.model import Maze
from solvers.report.changes import MOST_DRAWN, Side
from solvers.report.handout import Exercise, draw_handout
from solvers.report.levels import UNREAD, Change, Level
from solvers.report.maze_pictures import bare_png
from solvers.report.shared_maps import MAP_PREFIX
from solvers.report.site import Batch, draw_site
from solvers.report.subject import Check, Summary
from solvers.report.tables import Row
from solvers.search.errors import InputError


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
        checks=[check for task in done for check in finished[task.directory][1]],
        rejections=inputs.rejections + runner.refused,
        unfinished=len(tasks) - len(done) - len(runner.refused),
        left_out=[(item.path, item.reason) for item in inputs.left_out],
        entrants=entrants_of(done, runner, cases),
        has_handout=bool(exercises),
        as_pdf=options.as_pdf,
    )
    levels = [level for task in done for level in runner.levels[task.directory]]
    levels += unread_levels(inputs)
    if earlier is not None and not batch.unfinished:
        batch.changes = baseline.compare(earlier.levels, levels)
        batch.checks += _checks(batch.changes)
        batch.edits = _edits(batch.changes, earlier, done, options)
    top, prunes = Folder(options.out, options.inputs), options.prune and batch.is_whole
    # The reports of earlier batches may still use their maps, and the scripts of an earlier version.
    older = [name for name in top.checksums if name.startswith("assets/") and name.endswith(".js")]
    older += [name for name in top.checksums if name.startswith(MAP_PREFIX) and not prunes]
    kept = {name: content for name in older if (content := top.read(name)) is not None}
    maps = {task.listed.shared_map: task.listed.problem for task in done if task.listed.shared_map}
    kept |= {
        name: top.read(name) or bare_png(maze)
        for name, maze in maps.items()
        if name not in kept and isinstance(maze, Maze)
    }
    printed = draw_handout(exercises, options.per_sheet) if exercises else {}
    top.write(kept | printed | draw_site(batch) | {BATCH: batch_json(levels, done, batch.unfinished)})
    return batch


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
) -> dict[Level, tuple[Side, Side]]:
    """Both sides of the edited problems, the worse ones first."""
    problems = {task.directory: task.listed.problem for task in done}
    edited = [
        (before, after)
        for _, before, after, _ in sorted(changes, key=lambda change: change.kind != "worse")
        if before and after and before.directory and after.directory and before.content != after.content
    ]
    edits = {}
    for before, after in edited[:MOST_DRAWN]:
        try:
            old, new = Folder(earlier.folder / before.directory), Folder(options.out / after.directory)
            terrain = getattr(problems[after.directory], "terrain", None)
            edits[after] = (
                Side(old.results(), earlier.terrain(before), old.read("maze.png")),
                Side(new.results(), terrain, None),
            )
        except (InputError, TypeError, KeyError, ValueError):  # the verdict stands without its picture
            continue
    return edits
