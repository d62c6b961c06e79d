"""One whole command, from gathered inputs to a published site."""

import contextlib
import importlib
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from solvers.batch import store
from solvers.batch.batch_file import BATCH
from solvers.batch.inputs import Inputs
from solvers.batch.planning import Options, Task, rivals_on, tasks_of
from solvers.batch.runner import Addition, Observer, Runner
from solvers.batch.warming import start_compiling
from solvers.batch.workers import LocalWorkers, NoWorkers, Workers
from solvers.formats.entries import Played
from solvers.reports.pages import assets
from solvers.runtime.errors import InputError
from solvers.runtime.machine import available_memory, usable_cores
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm

if TYPE_CHECKING:
    from solvers.reports.site.index import Batch

IN_THIS_PROCESS = 0  # jobs
_TOP_FILES = (
    store.INDEX,
    store.MANIFEST,
    BATCH,
    "results.csv",
    "hunts.csv",
    "editor.html",
    "problems.js",
    "summary.csv",
    "summary.tex",
)


@dataclass
class Ending:
    batch: "Batch"
    interrupted: bool = False
    fault: str = ""  # what stopped the batch, such as a full disk
    pruned: int = 0


class Command:
    """Whatever can be refused is refused on construction, before the output folder is touched."""

    def __init__(self, inputs: Inputs, options: Options, additions: Sequence[Addition] = ()) -> None:
        self.inputs, self.options, self.additions = inputs, options, additions
        self.tasks = tasks_of(inputs.entries, options)
        self._has_other_work = any(addition.has_work_of_its_own for addition in additions)
        needs_no_search = self._has_other_work and (options.algorithms == () or not self.tasks)  # as to print a handout
        has_work = any(task.algorithms or isinstance(task.listed.problem, Played) for task in self.tasks)
        if not has_work and not needs_no_search:
            raise InputError(
                "none of the chosen algorithms applies to any problem here. See --list for where each applies."
            )
        _check_heuristics(self.tasks, options)
        _check_versus(self.tasks, options)
        _check_the_requirements(self.tasks, options)
        for addition in additions:
            addition.admit(self.tasks)
        store.read_versioned(options.out / BATCH)  # refuses a site of a later version
        sometimes = [name for addition in additions for name in addition.top_files]
        store.Folder(options.out).refuse_to_overwrite([*_TOP_FILES, *assets(), *sometimes])

    def run(self, observer: Observer, jobs: int | None, scheduler: str | None) -> Ending:
        prunes = self.options.prune and not self.inputs.rejections
        runner = Runner(self.tasks, replace(self.options, prune=prunes), observer, self.additions)
        out, fault = self.options.out, ""
        stoppable = contextlib.nullcontext() if jobs == IN_THIS_PROCESS else _stoppable(runner)
        with contextlib.closing(self._workers(jobs, scheduler)) as workers, stoppable, store.locked(out):
            try:
                runner.run(workers, _load_the_index_libraries)
                for addition in self.additions:
                    addition.follow(runner, workers)
            except OSError as error:
                fault = describe_fault(error)
            finally:
                workers.close()
            if self.tasks and len(runner.refused) == len(self.tasks):
                raise InputError("no problem could be reported, so the site was left as it was.")

            from solvers.batch.publish import publish

            batch = publish(self.inputs, runner, self.options)
            ending = Ending(batch, runner.interrupted, fault)
            if self.options.prune and ending.batch.is_whole:
                ending.pruned = store.prune(out, {task.directory for task in self.tasks}, self.options.inputs)
            elif self.options.prune:
                announce("Nothing was pruned: a report may belong to input that could not be read or finished.")
            return ending

    def _workers(self, jobs: int | None, scheduler: str | None) -> Workers:
        if scheduler:
            from solvers.batch.cluster import Cluster

            return Cluster(scheduler)
        if jobs == IN_THIS_PROCESS:
            return NoWorkers()
        count = _affordable_workers(self.tasks, self.options, jobs or usable_cores())
        has_code = any(task.listed.searched and task.listed.searched.code for task in self.tasks)
        workers = LocalWorkers(count, has_code or self._has_other_work)
        if count > 1:
            start_compiling(self.tasks, self.options.settings, workers)
        return workers


@contextlib.contextmanager
def _stoppable(runner: Runner) -> Iterator[None]:
    """Ctrl-C, or a cancelled CI job, asks the runner to stop. A second one acts as it would have before."""
    earlier = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    def stop(*_: object) -> None:
        runner.interrupted = True
        restore()

    for number in earlier:
        signal.signal(number, stop)
    try:
        yield
    finally:
        restore()


def _check_heuristics(tasks: list[Task], options: Options) -> None:
    kinds = {task.listed.problem.kind for task in tasks}
    for heuristic in options.settings.heuristics:
        if not any(heuristic.name in options.settings.own(kind) for kind in kinds):
            option = "--maze-heuristic" if heuristic.kind == "puzzle" else "--heuristic"
            message = f"{heuristic.name} is given for {heuristic.kind}s, but the batch has none. Did you mean {option}?"
            if options.require:
                raise InputError(message)
            announce(message)


def _check_the_requirements(tasks: list[Task], options: Options) -> None:
    """A requirement that judges nothing would pass everyone."""
    running = {name for names in {task.algorithms for task in tasks} for name in names}
    used = {Algorithm.named(name).heuristic for name in running} - {None}
    own = {heuristic.name for heuristic in options.settings.heuristics}
    if "optimal" in options.require and not options.submissions.algorithms and not used & own:
        raise InputError("--require optimal has no run to judge. Give --solver, --answers or a heuristic that is used.")
    if options.required_tests and not own and not used:
        raise InputError("--require has no heuristic to judge. Give --heuristic, or an algorithm that uses one.")


def _check_versus(tasks: list[Task], options: Options) -> None:
    pairs = {rivals_on(problem, task.algorithms, options) for task in tasks if (problem := task.listed.searched)}
    if options.versus and not any(pairs):
        running = dict.fromkeys(Algorithm.named(name).written for task in tasks for name in task.algorithms)
        raise InputError(
            f"--versus {','.join(options.versus)}: no problem is run by both. "
            f"Choose two of {', '.join(list(running)[:30])}."
        )


def _affordable_workers(tasks: list[Task], options: Options, wanted: int) -> int:
    needed, available = max((task.memory(options) for task in tasks), default=1), available_memory()
    count = max(1, min(wanted, available // needed))
    if count < min(wanted, len(tasks)):
        announce(
            f"Using {count} of {wanted} workers: each may need {needed / 1e9:,.1f} GB of {available / 1e9:,.1f} free."
        )
    return count


def _load_the_index_libraries() -> None:
    """pandas takes a while to load, and the parent would otherwise only wait."""
    importlib.import_module("solvers.batch.publish")


def describe_fault(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
