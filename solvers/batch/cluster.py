"""The same calls, sent to a Dask cluster that shares no disk with the caller."""

import functools
import io
import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from solvers.maze.model import Terrain
from solvers.report.pages import report_fingerprint
from solvers.search.cache import PACKAGE, fingerprint, fingerprint_files
from solvers.search.errors import InputError

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS, _NO_WORKER_SECONDS = 5, 10, 60
_SHARED_FROM_BYTES, _MOST_SHARED = 10_000, 32


@functools.cache
def version() -> str:
    """Differs between any two copies of Pathfolio that could give different results or pages."""
    return fingerprint(fingerprint_files(PACKAGE.rglob("*.py")), report_fingerprint())


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs the dask extra. Install it with: pip install ".[dask]"') from None
        for name in ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL)  # we tell of a lost cluster in one line
        self._address, self._version = address, version()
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
        self._shared: dict[Terrain, Any] = {}
        self._threads, self._counted_at, self._staffed_at = 0, 0.0, time.monotonic()

    def _check_workers(self) -> None:
        def their_version() -> str:  # nested, so that it travels as code to a worker that lacks this module
            try:
                from solvers.batch.cluster import version
            except ImportError:
                return ""
            return version()

        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler has no workers. Start one with: dask worker {self._address}") from None
        for worker, theirs in self._client.run(their_version).items():
            if theirs != self._version:
                raise InputError(_mismatch(f"the worker {worker}", theirs))

    @property
    def capacity(self) -> int:
        """Follows the cluster's size. Raises ConnectionError if the cluster is gone."""
        now = time.monotonic()
        if now - self._counted_at > 2:
            if self._client.status != "running":
                raise ConnectionError(f"the scheduler at {self._address} is gone")
            self._threads, self._counted_at = sum(self._client.nthreads().values()), now
            self._staffed_at = now if self._threads else self._staffed_at
        if now - self._staffed_at > _NO_WORKER_SECONDS:
            raise ConnectionError(f"the cluster has had no workers for {_NO_WORKER_SECONDS} s")
        return 2 * max(1, self._threads)

    def submit(self, call: Callable[[], Any]) -> Future:
        """A large maze is left out of the call, and sent once as a task that the calls depend on."""
        large: list[Terrain] = []

        class WithoutLargeMazes(pickle.Pickler):
            def persistent_id(self, thing: object) -> int | None:
                if (
                    not isinstance(thing, Terrain)
                    or len(thing.packed_ground) + len(thing.packed_costs) < _SHARED_FROM_BYTES
                ):
                    return None
                large.append(thing)
                return len(large) - 1

        file = io.BytesIO()
        WithoutLargeMazes(file).dump(call)
        return self._executor.submit(_run, self._version, file.getvalue(), *map(self._share, large))

    def _share(self, terrain: Terrain) -> Any:
        # A task, unlike scattered data, is made again if its worker is lost.
        future = self._shared.pop(terrain, None) or self._client.submit(pickle.loads, pickle.dumps(terrain), pure=False)
        self._shared[terrain] = future
        if len(self._shared) > _MOST_SHARED:
            del self._shared[next(iter(self._shared))]
        return future

    def close(self) -> None:
        self._client.close(timeout=1)


def _mismatch(worker: str, theirs: str) -> str:
    return (
        f"{worker} has {'another version of Pathfolio' if theirs else 'no Pathfolio'}. Install this same version there."
    )


def _run(callers_version: str, pickled_call: bytes, *terrains: Terrain) -> Any:
    if callers_version != version():  # a worker may have joined since the check
        raise RuntimeError(_mismatch("a worker", version()))

    class WithLargeMazes(pickle.Unpickler):
        def persistent_load(self, place: int) -> Terrain:
            return terrains[place]

    return WithLargeMazes(io.BytesIO(pickled_call)).load()()
