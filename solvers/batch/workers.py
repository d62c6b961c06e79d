"""Local worker processes behind a concurrent.futures executor.

ProcessPoolExecutor and loky fail every job when one worker dies. Pebble does not, but it polls ten times a second
and has no channel for a worker's progress. Here each thread of a ThreadPoolExecutor tends one process, so a death
costs one call and closing is immediate.
"""

import contextlib
import importlib
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing import resource_tracker
from typing import Any, Protocol

from solvers.runtime import notices
from solvers.runtime import process_tags as marks
from solvers.runtime.cache import cache_folder
from solvers.runtime.errors import InputError
from solvers.runtime.garbage import collect_garbage_seldom

_NEEDED_BY_MOST_JOBS = ("solvers.batch.search_job", "solvers.reports.problem.folder", "solvers.search.engine.solver")


class WorkFailed(Exception):
    """A call ended without a result."""


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many calls to keep in flight."""

    def submit(self, call: Callable[[], Any]) -> Future: ...
    def may_be_innocent(self, error: BaseException) -> bool:
        """Whether the call may have failed through the fault of another."""

    def close(self) -> None: ...


class _Worker:
    def __init__(self) -> None:
        cache_folder()  # if a temporary one is needed, the worker must inherit it
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with _ctrl_c_held_back():  # it inherits that, so Ctrl-C leaves it alone even while it starts
            self.process.start()
        theirs.close()

    def answer(self, call: Callable[[], Any]) -> Any:
        try:
            self.pipe.send(call)
            while isinstance(reply := self.pipe.recv(), notices.Notice):
                notices.announce(*reply)
        except (EOFError, OSError):
            self.process.join()
            killed = self.process.exitcode == -getattr(signal, "SIGKILL", 9)
            cause = "was killed, perhaps for lack of memory" if killed else f"exit code {self.process.exitcode}"
            raise WorkFailed(f"The worker died ({cause}).") from None
        if isinstance(reply, Exception):
            raise reply
        return reply


@contextlib.contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_started_early: list[_Worker] = []


@contextlib.contextmanager
def head_start() -> Iterator[None]:
    """One worker loads its libraries while the command loads its own and reads the input."""
    _started_early.append(_Worker())
    try:
        yield
    finally:
        while _started_early:
            unused = _started_early.pop().process
            unused.kill()
            unused.join()


def in_the_first_worker(call: Callable[[], Any]) -> Any:
    """For work on the input whose fruits the first job will want. It is done here, if no worker has a head start."""
    try:
        return _started_early[0].answer(call) if _started_early else call()
    except WorkFailed as error:
        raise InputError(str(error)) from None


class LocalWorkers:
    def __init__(self, count: int, runs_outside_code: bool = False) -> None:
        self._runs_outside_code = runs_outside_code
        self.capacity = 2 * count  # so that a worker never waits while the parent writes
        self._threads, self._own = ThreadPoolExecutor(count), threading.local()
        self._processes: list[Any] = []
        self._starting, self._closed = threading.Lock(), False

    def submit(self, call: Callable[[], Any]) -> Future:
        return self._threads.submit(self._in_process, call)

    def may_be_innocent(self, error: BaseException) -> bool:
        return False

    def _in_process(self, call: Callable[[], Any]) -> Any:
        own = self._own
        if not hasattr(own, "worker") or not own.worker.process.is_alive():
            with self._starting:
                if self._closed:
                    raise WorkFailed("The batch was stopped.")
                early = _started_early.pop() if _started_early else None
                own.worker = early if early and early.process.is_alive() else _Worker()
                self._processes.append(own.worker.process)
        return own.worker.answer(call)

    def close(self) -> None:
        with self._starting:
            self._closed = True
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()
        if self._runs_outside_code:
            marks.end(tuple(marks.family_mark(process.pid) for process in self._processes))


class NoWorkers:
    """For problems that cannot leave this process, such as a notebook's."""

    capacity = 1

    def submit(self, call: Callable[[], Any]) -> Future:
        future, answer = Future[Any](), _answer(call)
        (future.set_exception if isinstance(answer, Exception) else future.set_result)(answer)
        return future

    def may_be_innocent(self, error: BaseException) -> bool:
        return False

    def close(self) -> None:
        pass


def in_turn(functions: list[Callable[[], Any]]) -> list:
    return [function() for function in functions]


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    notices.listeners.append(pipe.send)
    for module in _NEEDED_BY_MOST_JOBS:
        importlib.import_module(module)
    try:
        while True:
            pipe.send(_answer(pipe.recv()))
    except (EOFError, OSError):
        os._exit(0)


def _answer(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except InputError as error:
        return error
    except Exception:
        return WorkFailed(traceback.format_exc())


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
