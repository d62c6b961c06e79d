"""Feeds a batch's jobs to the workers, a few at a time, and stores what comes back."""

import functools
import itertools
import json
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from solvers.batch.batch_file import stored_problems
from solvers.batch.planning import Job, Options, Task, job_for
from solvers.batch.search_job import SearchJob, finish_some
from solvers.batch.store import INDEX, Folder
from solvers.batch.stored_problem import StoredProblem
from solvers.batch.summaries import error_check, summarise, unreported
from solvers.batch.workers import Workers, in_turn
from solvers.formats.entries import Rejection
from solvers.reports.pages import assets
from solvers.reports.subject import Check, Files, Summary
from solvers.runtime.errors import InputError
from solvers.search.records import RESULTS
from solvers.search.result import Json

if TYPE_CHECKING:
    from solvers.reports.site.index import Batch

_POLL_SECONDS = 0.1
_PROBLEMS_IN_A_ROW = 32  # in a bundle, or tried by one submission's heuristics. What they give waits in the parent


class Observer(Protocol):
    def finished(self, task: Task, summary: Summary, results: Json | None, reused: bool) -> None: ...
    def rejected(self, rejection: Rejection) -> None: ...


class Addition:
    """What an option adds to a batch, such as the marks of a class or a baseline. The batch knows no more of it."""

    has_work_of_its_own = False  # so the batch is of use even if nothing is searched, and its workers may run code

    @property
    def top_files(self) -> Collection[str]:
        """Those that it may write, so that a file of the user's in their place is refused in time."""
        return ()

    def admit(self, tasks: list[Task]) -> None:
        """Refuse a batch that it cannot serve, before anything is written."""

    def checks_of(self, task: Task, results: Json) -> list[Check]:
        """For each problem, as it is finished."""
        return []

    def follow(self, runner: "Runner", workers: Workers) -> None:
        """Its own work, after the jobs."""

    def publish(self, batch: "Batch", runner: "Runner", top: Folder, kept: set[str]) -> Files:
        """Its files. It may add to the batch's checks and notices, and change which of the earlier files are `kept`."""
        return {}


@dataclass
class _Work:
    """A job in flight: first its parts, if it has any, and then its finish."""

    task: Task
    folder: Folder
    job: Job
    awaited: int = 0
    parts: list = field(default_factory=list)
    abandoned: bool = False


class _Call(NamedTuple):
    """It gives a result for each of its jobs."""

    works: list[_Work]
    function: Callable[[], list]
    is_a_bundle: bool = False  # its jobs only travel together: any may be left for later, and none fails with another

    @classmethod
    def of(cls, *parts: tuple[_Work, Callable[[], Any]]) -> "_Call":
        return cls([work for work, _ in parts], functools.partial(in_turn, [function for _, function in parts]))


class Runner:
    """Keeps `finished` and `refused` up to date, so that an interrupted batch can still be indexed."""

    def __init__(self, tasks: list[Task], options: Options, observer: Observer, additions: Sequence[Addition]) -> None:
        self.tasks, self.options, self.observer, self.additions = tasks, options, observer, additions
        self.finished: dict[str, tuple[Summary, list[Check]]] = {}
        self._stored: dict[str, list[StoredProblem]] = {}  # made now, so that Ctrl-C does not wait for them
        self.refused: list[Rejection] = []
        self.interrupted = False  # set from a signal handler; an exception there could land anywhere
        self._tasks: Iterator[Task] = iter(tasks)
        self._ready: deque[_Call] = deque()
        self._in_flight: dict[Future, _Call] = {}
        self._suspects: deque[_Call] = deque()  # to be tried again, each by itself
        self._on_trial: Future | None = None
        self._has_assets = False

    def run(self, workers: Workers, meanwhile: Callable[[], None]) -> None:
        """`meanwhile` is called once the workers have something to do."""
        self._fill(workers)
        meanwhile()
        while self._in_flight and not self.interrupted:
            done, _ = wait(self._in_flight, _POLL_SECONDS, FIRST_COMPLETED)
            for future in done:
                self._receive(self._in_flight.pop(future), future, workers)
            self._fill(workers)

    def stored_problems(self) -> list[StoredProblem]:
        """Those that are finished, in input order."""
        return [problem for task in self.tasks for problem in self._stored.get(task.directory, ())]

    def _receive(self, call: _Call, future: Future, workers: Workers) -> None:
        error = ConnectionError("The cluster dropped the work.") if future.cancelled() else future.exception()
        if call.is_a_bundle:
            results = [] if error else future.result()
            for work, files in zip(call.works, results):
                self._collect(work, files, None)
            for work in reversed(call.works[len(results) :]):
                self._finish_next(work)
        elif error and not future.cancelled() and future is not self._on_trial and workers.may_be_innocent(error):
            self._suspects.append(call)
        else:
            for place, work in enumerate(call.works):
                self._collect(work, None if error else future.result()[place], error)

    def results_of(self, workers: Workers, calls: list[Callable[[], Any]]) -> list[Any]:
        """For work that follows the jobs. A call that fails, or is interrupted, gives None."""
        futures = [workers.submit(call) for call in calls if not self.interrupted]
        while not self.interrupted and wait(futures, _POLL_SECONDS).not_done:
            _ = workers.capacity  # raises if the cluster is lost
        ended = [future.done() and not future.cancelled() and not future.exception() for future in futures]
        return [future.result() if is_well else None for future, is_well in zip(futures, ended)]

    def _fill(self, workers: Workers) -> None:
        while len(self._in_flight) < workers.capacity and not self.interrupted:
            if self._on_trial in self._in_flight or (self._suspects and self._in_flight):
                return
            if self._suspects:
                self._on_trial = workers.submit(self._suspects[0].function)
                self._in_flight[self._on_trial] = self._suspects.popleft()
            elif self._ready:
                call = self._ready.popleft()
                if not all(work.abandoned for work in call.works):
                    self._in_flight[workers.submit(call.function)] = call
            elif tasks := self._next_tasks():
                self._begin(tasks)
            else:
                return

    def _next_tasks(self) -> list[Task]:
        tasks = list(itertools.islice(self._tasks, 1))
        if self.options.tries_apart or (tasks and self._is_brief(tasks[0])):
            tasks += itertools.islice(self._tasks, _PROBLEMS_IN_A_ROW - 1)
        return tasks

    def _is_brief(self, task: Task) -> bool:
        """As a scenario's row mostly is. To send it by itself would take a good part of its time."""
        return bool(task.listed.shared_map) and not self.options.has_submissions

    def _begin(self, tasks: list[Task]) -> None:
        bundle = []
        by_submission: dict[Hashable, list[tuple[_Work, Callable[[], Any]]]] = {}
        for task in tasks:
            try:
                work = self._work_on(task)
            except InputError as error:
                self._refuse(task, error)
                continue
            if work:
                parts, trials = work.job.parts(), work.job.trials() if isinstance(work.job, SearchJob) else {}
                work.awaited = len(parts) + len(trials)
                self._ready += [_Call.of((work, part)) for part in parts]
                for submission, trial in trials.items():
                    by_submission.setdefault(submission, []).append((work, trial))
                if not work.awaited and self._is_brief(task):
                    bundle.append(work)
                elif not work.awaited:
                    self._finish_next(work)
        self._ready += [_Call.of(*trials) for trials in by_submission.values()]
        if bundle:
            jobs = [cast(SearchJob, work.job) for work in bundle]
            self._ready.append(_Call(bundle, functools.partial(finish_some, jobs), is_a_bundle=True))

    def _work_on(self, task: Task) -> _Work | None:
        """None if its folder is up to date."""
        folder = Folder(self.options.out / task.directory, self.options.inputs)
        stored = folder.results()
        job = job_for(task, folder, stored, self.options)
        if job is None:
            assert stored is not None
            self._record(task, folder, stored, reused=True)
            return None
        folder.refuse_to_overwrite([INDEX, RESULTS])
        return _Work(task, folder, job)

    def _finish_next(self, work: _Work) -> None:
        self._ready.appendleft(_Call.of((work, functools.partial(work.job.finish, work.parts))))

    def _collect(self, work: _Work, result: Any, error: BaseException | None) -> None:
        if work.abandoned:
            return
        try:
            if isinstance(error, InputError):
                raise error
            if error:
                self._fail(work, str(error) or repr(error))
            elif work.awaited:
                work.awaited -= 1
                work.parts.append(result)
                if not work.awaited:
                    self._finish_next(work)
            else:
                self._store(work, result)
        except InputError as refusal:
            work.abandoned = True
            self._refuse(work.task, refusal)

    def _fail(self, work: _Work, message: str) -> None:
        """Have the failure written up as `error` rows. If even that fails, the problem has no page."""
        work.abandoned, job = True, work.job
        if isinstance(job, SearchJob) and (job.to_run or job.submissions.algorithms) and not job.failure:
            self._finish_next(_Work(work.task, work.folder, job.failed(message)))
        else:
            self._note(work.task, *unreported(work.task, message), None, reused=False)

    def _store(self, work: _Work, files: Files) -> None:
        task, failure = work.task, work.job.failure if isinstance(work.job, SearchJob) else ""
        drawn_from = None if failure else task.drawn_from  # so that a rerun draws what the failure left out
        if not self._has_assets:
            self._write_assets()
        work.folder.write(files, directory=task.directory, drawn_from=drawn_from, pictured=work.job.pictured)
        self._record(task, work.folder, json.loads(files[RESULTS]), reused=False)
        checks = self.finished[task.directory][1]
        if failure and not any(check.is_error for check in checks):
            checks.append(error_check(task, "solving it again", failure))  # its stored results stand

    def _write_assets(self) -> None:
        """So that a page can be opened while the batch goes on."""
        self._has_assets, top = True, Folder(self.options.out, self.options.inputs)
        if not top.orphaned:  # then it has them, and a manifest of these alone would disown its other files
            top.write(assets(), keeping=top.checksums)

    def _record(self, task: Task, folder: Folder, results: Json, reused: bool) -> None:
        summary, checks = summarise(task, results, self.options, "thumbnail.png" in folder.checksums)
        for addition in self.additions:
            checks += addition.checks_of(task, results)
        self._note(task, summary, checks, results, reused)

    def _note(self, task: Task, summary: Summary, checks: list[Check], results: Json | None, reused: bool) -> None:
        self.finished[task.directory] = summary, checks
        self._stored[task.directory] = stored_problems(task, summary, checks)
        self.observer.finished(task, summary, results, reused)

    def _refuse(self, task: Task, error: InputError) -> None:
        self.refused.append(Rejection(task.listed.entries[0].source, str(error)))
        self.observer.rejected(self.refused[-1])
