"""The same calls, sent to a Dask cluster that shares no disk with the caller."""

import io
import logging
import pickle
import pkgutil
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from solvers.reports.pages import report_fingerprint
from solvers.runtime.cache import PACKAGE, fingerprint, fingerprint_files
from solvers.runtime.errors import InputError
from solvers.runtime.limits import is_abandoned
from solvers.runtime.notices import announce
from solvers.search.problem import SharedLayout

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS, _NO_WORKER_SECONDS, _PAUSED_SECONDS = 5, 10, 60, 15
_SHARED_FROM_BYTES, _MOST_SHARED = 10_000, 32


# Differs between any two copies of Pathfolio that could give different results or pages.
VERSION = fingerprint(fingerprint_files(PACKAGE.rglob("*.py")), report_fingerprint())


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs the dask extra. Install it with: pip install ".[dask]"') from None
        for name in ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL)  # we tell of a lost cluster in one line
        warnings.filterwarnings("ignore", "Mismatched versions")  # the one that matters is refused below
        self._address = address
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({error}). Start one with: dask scheduler"
            ) from None
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise
        self._executor = self._client.get_executor(pure=False)
        self._shared: dict[SharedLayout, Any] = {}
        self._stuck_since: dict[str, float] = {}
        self._threads, self._counted_at, self._staffed_at = 0, 0.0, time.monotonic()

    def _check_workers(self) -> None:
        """Nothing of ours travels as code, which another version of Python could not run."""
        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            if not self._workers():
                raise InputError(f"the scheduler has no workers. Start one with: dask worker {self._address}") from None
        versions: Any = self._client.get_versions()
        ours = _python_of(versions["client"])
        for worker, theirs in versions["workers"].items():
            if _python_of(theirs) != ours:
                raise InputError(f"the worker {worker} runs Python {_python_of(theirs)}. Start it with Python {ours}.")
        for worker, theirs in self._client.run(pkgutil.resolve_name, f"{__name__}:VERSION", on_error="return").items():
            if theirs != VERSION:
                raise InputError(_mismatch(f"the worker {worker}", not isinstance(theirs, ImportError)))

    def _workers(self) -> dict[str, Any]:
        return self._client.sync(self._client.scheduler.identity, n_workers=-1)["workers"]

    @property
    def capacity(self) -> int:
        """Follows the cluster's size. Raises ConnectionError if the cluster is gone, or can do no more."""
        now = time.monotonic()
        if now - self._counted_at > 2:
            if self._client.status != "running":
                raise ConnectionError(f"the scheduler at {self._address} is gone")
            workers, self._counted_at = self._workers(), now
            self._threads = sum(worker["nthreads"] for worker in workers.values() if worker["status"] == "running")
            self._staffed_at = now if workers else self._staffed_at
            self._watch_the_paused(
                {name: worker for name, worker in workers.items() if worker["status"] == "paused"}, now
            )
        if now - self._staffed_at > _NO_WORKER_SECONDS:
            raise ConnectionError(f"the cluster has had no workers for {_NO_WORKER_SECONDS} s")
        return 2 * max(1, self._threads)

    def _watch_the_paused(self, paused: dict[str, Any], now: float) -> None:
        """Dask pauses a worker that is short of memory, and one that is idle then seldom gets it back."""
        for name in paused:
            announce(f"The worker {name} has paused, for lack of memory.")
        holding = self._client.processing(list(paused)) if paused else {}
        idle = [
            name for name, worker in paused.items() if not worker["metrics"].get("task_counts", {}).get("executing")
        ]
        stuck = [name for name in idle if holding.get(name) or (not self._threads and len(idle) == len(paused))]
        self._stuck_since = {name: self._stuck_since.get(name, now) for name in stuck}
        for name, since in self._stuck_since.items():
            if now - since > _PAUSED_SECONDS:
                raise ConnectionError(
                    f"the worker {name} has been paused for lack of memory for {_PAUSED_SECONDS} s. Start it with a "
                    "higher --memory-limit"
                )

    def may_be_innocent(self, error: BaseException) -> bool:
        """Dask blames every job that a worker held when it died."""
        from distributed import KilledWorker

        return isinstance(error, KilledWorker)

    def submit(self, call: Callable[[], Any]) -> Future:
        """A large maze is left out of the call, and sent once as a task that the calls depend on."""
        large: list[SharedLayout] = []

        class WithoutLargeLayouts(pickle.Pickler):
            def persistent_id(self, thing: object) -> int | None:
                if not isinstance(thing, SharedLayout) or thing.byte_count < _SHARED_FROM_BYTES:
                    return None
                large.append(thing)
                return len(large) - 1

        file = io.BytesIO()
        WithoutLargeLayouts(file).dump(call)
        return self._executor.submit(_run, VERSION, file.getvalue(), *map(self._share, large))

    def _share(self, layout: SharedLayout) -> Any:
        # A task, unlike scattered data, is made again if its worker is lost.
        future = self._shared.pop(layout, None) or self._client.submit(pickle.loads, pickle.dumps(layout), pure=False)
        self._shared[layout] = future
        if len(self._shared) > _MOST_SHARED:
            del self._shared[next(iter(self._shared))]
        return future

    def close(self) -> None:
        self._client.close(timeout=1)


def _python_of(versions: dict[str, Any]) -> str:
    return ".".join(versions["host"]["python"].split(".")[:2])


def _mismatch(worker: str, has_one: bool) -> str:
    return f"{worker} has {'another version of' if has_one else 'no'} Pathfolio. Install this same version there."


def _run(callers_version: str, pickled_call: bytes, *layouts: SharedLayout) -> Any:
    if callers_version != VERSION:  # a worker may have joined since the check
        raise RuntimeError(_mismatch("a worker", has_one=True))

    class WithLargeLayouts(pickle.Unpickler):
        def persistent_load(self, place: int) -> SharedLayout:
            return layouts[place]

    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    is_abandoned.set(lambda: task.state == "cancelled")
    return WithLargeLayouts(io.BytesIO(pickled_call)).load()()
