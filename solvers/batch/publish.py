"""Puts what a batch finished together, in input order, and writes the top of the site."""

from solvers.batch import baseline
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Options, Task, algorithms_of
from solvers.batch.runner import Runner
from solvers.batch.store import Folder
from solvers.report.site import Batch, draw_site
from solvers.report.subject import Check
from solvers.report.tables import Row
from solvers.search.notices import announce
from solvers.search.result import Json


def publish(inputs: Inputs, tasks: list[Task], runner: Runner, options: Options, earlier: list[Json] | None) -> Batch:
    finished = runner.finished
    done = [task for task in tasks if task.directory in finished]
    summary_of = {id(entry): finished[task.directory][0] for task in done for entry in task.listed.entries}
    batch = Batch(
        summaries=[finished[task.directory][0] for task in done],
        rows=[
            Row(entry.source, summary_of[id(entry)], algorithms_of(entry, options))
            for entry in inputs.entries
            if id(entry) in summary_of
        ],
        checks=[check for task in done for check in finished[task.directory][1]],
        rejections=inputs.rejections + runner.refused,
        unfinished=len(tasks) - len(done) - len(runner.refused),
        left_out=inputs.left_out,
    )
    levels = [level for task in done for level in baseline.levels_of(task, finished[task.directory][0])]
    if earlier is not None and not batch.unfinished:
        batch.changes = baseline.compare(earlier, levels)
        for kind, before, after, reason in batch.changes:
            if before and after:
                failure = reason if kind == "worse" else ""
                batch.checks.append(
                    Check(after["source"], after["directory"], after["title"], "is no worse than the baseline", failure)
                )
    top = Folder(options.out)
    for name in ("results.csv", "hunts.csv"):
        if kept := top.set_aside_if_edited(name):
            announce(f"{name} was edited since it was written. That version is kept as {kept}.")
    top.write(draw_site(batch) | {baseline.BATCH: baseline.batch_json(levels, batch.unfinished)})
    return batch
