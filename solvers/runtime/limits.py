"""Holds a process of outside code to its limits of time, output and memory."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from solvers.runtime import process_tags as marks
from solvers.runtime.confinement import WAY_OUT, Confinement, Enclosure
from solvers.runtime.errors import Fault, InputError

USUAL_SECONDS, USUAL_GIGABYTES = 30, 2
MOST_OUTPUT = 64 * 2**20
_TICK_SECONDS, _TICKS_BETWEEN_WEIGHINGS = 0.01, 5
_LAST_LINES, _LAST_BYTES = 12, 3000

# A cluster cannot stop a job that it has begun, so the job asks whether it is still wanted.
is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("is_abandoned", default=lambda: False)


@dataclass(frozen=True)
class Allowance:
    seconds: float = USUAL_SECONDS
    gigabytes: float = USUAL_GIGABYTES
    batch: str = field(default_factory=lambda: uuid.uuid4().hex)  # nothing that outside code did is kept past it
    confinement: Confinement | None = None  # of students' code

    def enclosure(self, own: Sequence[str], named: Sequence[str], scratch: str) -> Enclosure | None:
        """None for the user's own code, which has no `own` files."""
        return Enclosure(self.confinement, own, named, scratch) if self.confinement and own else None


class Supervised:
    """A running process, and all that it starts. Its output goes to files, so that it never waits for us."""

    def __init__(
        self, command: list[str], variables: dict[str, str], enclosure: Enclosure | None, **options: Any
    ) -> None:
        self.output, self.errors = (tempfile.TemporaryFile("a+b", buffering=0) for _ in range(2))  # noqa: SIM115
        self.fault: Fault | None = None  # why it was stopped
        self._mark, self._older = marks.new_mark(), frozenset(psutil.pids())
        options.setdefault("stdout", self.output)
        inherited = enclosure.variables if enclosure else dict(os.environ)
        options.update(stderr=self.errors, env=inherited | variables | {marks.VARIABLE: self._mark})
        with enclosure.ruleset(command[0]) if enclosure else contextlib.nullcontext() as ruleset:
            self.began = time.perf_counter()
            confine = ruleset.enforce if ruleset else None
            self.process = subprocess.Popen(command, start_new_session=True, preexec_fn=confine, **options)

    @contextlib.contextmanager
    def watched(self, seconds: float, memory: float, is_timed: Callable[[], object] = lambda: True) -> Iterator[None]:
        """Within this it is ended at its limits. Time counts only while `is_timed` says so."""
        is_over = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(is_over, seconds, memory, is_timed, is_abandoned.get()))
        watcher.daemon = True
        watcher.start()
        try:
            yield
        finally:
            is_over.set()
            watcher.join()

    def _watch(
        self,
        is_over: threading.Event,
        seconds: float,
        memory: float,
        is_timed: Callable[[], object],
        is_unwanted: Callable[[], bool],
    ) -> None:
        ticks, then = 0, time.perf_counter()
        while not is_over.wait(_TICK_SECONDS):
            ticks, now = ticks + 1, time.perf_counter()
            seconds, then = seconds - (now - then if is_timed() else 0), now
            if seconds < 0 or is_unwanted():
                self.fault = "time"
            elif self.printed > MOST_OUTPUT:
                self.fault = "output"
            elif ticks % _TICKS_BETWEEN_WEIGHINGS == 0 and self.takes_more_memory_than(memory):
                self.fault = "memory"
            if self.fault or self.process.poll() is not None:
                return self.end()
        return None

    @property
    def printed(self) -> int:
        return sum(os.fstat(file.fileno()).st_size for file in (self.output, self.errors))

    def _processes(self) -> set[psutil.Process]:
        """Itself and its descendants, which need no mark, as macOS may hide that; and those that left it."""
        processes = set(marks.marked(self._mark, set(psutil.pids()) - self._older))
        if self.process.poll() is None:
            with contextlib.suppress(psutil.Error):
                first = psutil.Process(self.process.pid)
                processes |= {first, *first.children(recursive=True)}
        return processes

    def takes_more_memory_than(self, limit: float) -> bool:
        """Resident sizes are quick to read, but count shared memory once for each process."""
        processes = self._processes()
        return sum(map(_resident, processes)) > limit and sum(map(_share_of_memory, processes)) > limit

    def end(self) -> None:
        marks.end(self._mark, self._older)  # first, while its children can still be told by their parents
        if hasattr(os, "killpg"):
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()

    def close(self) -> None:
        self.end()
        self.process.wait()
        for file in (self.output, self.errors, self.process.stdin, self.process.stdout):
            with contextlib.suppress(OSError):
                if file:
                    file.close()

    def last_errors(self) -> str:
        return "\n".join(tail(self.errors, _LAST_BYTES).rstrip().splitlines()[-_LAST_LINES:])

    def ending(self, allowance: Allowance) -> str:
        """How it came to its end, to follow "It"."""
        code = self.process.returncode
        names = {number.value: number.name for number in signal.Signals}
        endings: dict[Fault | None, str] = {
            "time": f"was stopped at the time limit of {allowance.seconds:g} s",
            "output": f"printed more than the limit of {MOST_OUTPUT >> 20} MB",
            "memory": f"took more than the limit of {allowance.gigabytes:g} GB of memory",
            None: f"was ended by {names[-code]}" if -code in names else f"ended with exit code {code}",
        }
        return endings[self.fault]


def check_it_can_confine(allowance: Allowance, own: str) -> None:
    """On some mounts even an allowed read is denied. That must not give a whole class 0."""
    course = allowance.confinement.course if allowance.confinement else ""
    samples = [own, *(str(file) for file in Path(course).glob("*.py") if course)][:2]
    with marks.scratch_folder() as scratch:
        enclosure = allowance.enclosure([own], (), scratch)
        try:
            child = Supervised([*marks.python_running(__name__), *samples], {}, enclosure, cwd=scratch)
        except (OSError, subprocess.SubprocessError) as error:
            raise InputError(f"confined code cannot be started here: {error}. {WAY_OUT}") from None
        with contextlib.closing(child):
            if child.process.wait():
                why = child.last_errors().rpartition("\n")[2]
                raise InputError(f"confined code cannot use its own files here: {why}. {WAY_OUT}")


def main() -> None:
    """Does what any confined code must be able to."""
    Path("trial").write_bytes(b"")
    for path in map(Path, sys.argv[1:]):
        for file in itertools.islice(filter(Path.is_file, [path] if path.is_file() else path.iterdir()), 1):
            file.read_bytes()


def _resident(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _share_of_memory(process: psutil.Process) -> int:
    """Linux splits a shared page among its users. Elsewhere only the pages that are its own count."""
    with contextlib.suppress(psutil.Error):
        sizes = process.memory_full_info()
        return getattr(sizes, "pss", sizes.uss)
    return _resident(process)


def tail(file: IO[bytes], most: int) -> str:
    file.seek(max(0, os.fstat(file.fileno()).st_size - most))
    return file.read().decode("utf-8-sig", "replace")
