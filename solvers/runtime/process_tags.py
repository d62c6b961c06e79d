"""Finds and ends the processes of outside code, by a mark in their environment that their children inherit.

Run as a program, this waits for its input to close, then ends them and removes their scratch folders, so that
nothing outlives even a killed worker.
"""

import contextlib
import functools
import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable
from pathlib import Path

import psutil

VARIABLE = "PATHFOLIO_RUN"
_MOST_SWEEPS = 50  # a process may start another while it is being ended


def family_mark(worker: int) -> str:
    """What the marks of one worker's processes begin with."""
    return f"{worker}-"


def new_mark() -> str:
    _undertaker(os.getpid())
    return family_mark(os.getpid()) + uuid.uuid4().hex


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    _undertaker(os.getpid())
    return tempfile.TemporaryDirectory(prefix=_scratch_prefix(os.getpid()), ignore_cleanup_errors=True)


@functools.cache
def _scratch_prefix(worker: int) -> str:
    # A process's number is not enough, as containers may share the temporary folder.
    return f"pathfolio-{worker}-{uuid.uuid4().hex[:12]}-"


def marked(mark: str | tuple[str, ...], among: Iterable[int]) -> list[psutil.Process]:
    """Those whose mark begins like this."""
    found = []
    for number in among:
        with contextlib.suppress(psutil.Error, OSError, SystemError):  # macOS may raise the last
            process = psutil.Process(number)
            if process.environ().get(VARIABLE, "").startswith(mark):
                found.append(process)
    return found


def end(mark: str | tuple[str, ...], older: frozenset[int] = frozenset()) -> None:
    """The processes numbered in `older` need no look."""
    for _ in range(_MOST_SWEEPS):
        if not (processes := marked(mark, set(psutil.pids()) - older)):
            return
        for process in _with_their_children(processes):
            with contextlib.suppress(psutil.Error):
                process.kill()


def _with_their_children(processes: list[psutil.Process]) -> set[psutil.Process]:
    """A child that was given other variables has no mark. It is known by its parent, or else by its session."""
    family, sessions = set(processes), {_session_of(process.pid) for process in processes} - {None, _session_of(0)}
    family.update(process for process in psutil.process_iter() if _session_of(process.pid) in sessions)
    for process in list(family):
        with contextlib.suppress(psutil.Error):
            family.update(process.children(recursive=True))
    return family


def _session_of(number: int) -> int | None:
    with contextlib.suppress(OSError, AttributeError):  # Windows has none
        return os.getsid(number)
    return None


def python_running(module: str) -> list[str]:
    """The command for one of our modules. It imports as we do, and so not from among a user's files."""
    steps = (
        f"import gc, importlib.util, sys; sys.path[:] = {sys.path!r}",
        # A confined process may not look into the folder that holds our package.
        f"spec = importlib.util.spec_from_file_location('solvers', {str(Path(__file__).parents[1] / '__init__.py')!r})",
        "solvers = sys.modules['solvers'] = importlib.util.module_from_spec(spec); spec.loader.exec_module(solvers)",
        f"gc.disable(); import {module}; gc.freeze(); gc.enable()",  # imports leave no garbage worth looking for
        f"{module}.main()",
    )
    return [sys.executable, "-c", "; ".join(steps)]


@functools.cache
def _undertaker(worker: int) -> subprocess.Popen:
    command = [*python_running(__name__), family_mark(worker), tempfile.gettempdir(), _scratch_prefix(worker)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True)


def main() -> None:
    mark, temporary, prefix = sys.argv[1:]
    sys.stdin.read()
    end(mark)
    for folder in Path(temporary).glob(f"{prefix}*"):
        shutil.rmtree(folder, ignore_errors=True)
