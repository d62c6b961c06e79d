"""Runs a user's heuristics and problems in a process of their own, so that a bad one costs only itself.

Each file of them has such a host to itself. It is replaced when it dies.
"""

import contextlib
import faulthandler
import mmap
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from solvers.judge import plain_replies
from solvers.runtime import notices
from solvers.runtime.errors import Fault, InputError, UserCodeError
from solvers.runtime.garbage import collect_garbage_seldom
from solvers.runtime.limits import Allowance, Supervised
from solvers.runtime.process_tags import python_running, scratch_folder
from solvers.runtime.user_code import LOADING, Activity, UserCode
from solvers.search.problem import Problem
from solvers.search.settings import Settings
from solvers.search.solver import Solver

T = TypeVar("T")
SolverMaker = Callable[[Problem, Settings], Solver]
MOST_HOSTS = 4  # of one worker at a time, as each takes some 200 MB
_GRACE_SHARE, _GRACE_SECONDS = 0.1, 0.3  # a search that stops at the time limit by itself keeps its counts
_SAME_HASHES = {"PYTHONHASHSEED": "0"}  # so that a set of strings has the same order on every run
_OUR_MEMORY = 600_000_000
_of_this_thread = threading.local()


class Stopped(UserCodeError):
    """The host ended while it ran the user's code."""

    def __init__(self, message: str, fault: Fault, while_loading: bool) -> None:
        super().__init__(message)
        self.fault, self.while_loading = fault, while_loading


class Setting(NamedTuple):
    make: SolverMaker
    problem: Problem
    settings: Settings


class _Host:
    def __init__(self, allowance: Allowance, own: Sequence[str]) -> None:
        """`own` are the files and folders of the student whom it serves, if it serves one."""
        self.allowance = allowance
        self.has_compiled = False  # since this was last reset
        self._folder = scratch_folder()
        self._flag_file = Path(self._folder.name, ".activity")
        self.enclosure = allowance.enclosure(own, (), self._folder.name)
        self._flag_file.write_bytes(b"\0")
        self._flag = _shared_byte(self._flag_file)
        self._child: Supervised | None = None
        self._setting: Setting | None = None

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = self._setting = None

    def call(
        self, setting: Setting | None, names: list[str], memory: int, method: str | Callable, *arguments: object
    ) -> Any:
        """A method of the setting's solver, or any function.

        Each of `names` takes part, and has the time limit. `memory` is what our own work may need.
        """
        if self._child is None or self._child.process.poll() is not None:
            self.close()
            command = [*python_running(__name__), "json" if self.enclosure else "pickle", str(self._flag_file)]
            pipes, folder = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}, self.enclosure and self._folder.name
            self._child = Supervised(command, _SAME_HASHES, self.enclosure, cwd=folder, **pipes)
        child, allowance, self._flag[0] = self._child, self.allowance, 0
        child.errors.truncate(0)
        seconds = len(names) * allowance.seconds * (1 + _GRACE_SHARE) + _GRACE_SECONDS
        most = allowance.gigabytes * 1e9 + memory + _OUR_MEMORY
        try:
            with child.watched(seconds, most, lambda: self._flag[0]):
                reply = self._exchange(child, (None if setting is self._setting else setting, method, arguments))
        except (EOFError, OSError, pickle.UnpicklingError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.process.wait(_GRACE_SECONDS + 1)
            child.end()
            raise self._stopped(child, ", ".join(dict.fromkeys(names))) from None
        self._setting = None if isinstance(reply, Exception) and setting is not self._setting else setting
        if child.fault:
            raise self._stopped(child, ", ".join(dict.fromkeys(names)))
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _exchange(self, child: Supervised, request: tuple) -> Any:
        requests, replies = child.process.stdin, child.process.stdout
        assert requests and replies
        pickle.dump(request, requests)
        requests.flush()
        read = plain_replies.read if self.enclosure else pickle.load
        while isinstance(reply := read(replies), notices.Notice):
            self.has_compiled |= reply.text == notices.COMPILING
            notices.announce(*reply)
        return reply

    def _stopped(self, child: Supervised, name: str) -> Stopped:
        child.process.wait()
        while_loading = self._flag[0] == LOADING
        message = f"{name} {child.ending(self.allowance)}{', while it was loaded' if while_loading else ''}."
        stopped = Stopped(f"{message}\n{child.last_errors()}".strip(), child.fault or "crash", while_loading)
        self.close()
        return stopped


class _Hosts:
    """Those of one worker, for one batch."""

    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self.lasting: dict[tuple, UserCodeError] = {}  # the failures that other problems would only repeat
        self.stood_in: set[tuple] = set()  # the calls that were made again with our own heuristic
        self._running: dict[Hashable, _Host] = {}  # by submission, the one last used last

    def host_of(self, submission: Hashable) -> _Host:
        is_running = submission in self._running
        own = submission.own if isinstance(submission, UserCode) else ()
        self._running[submission] = self._running.pop(submission) if is_running else _Host(self.allowance, own)
        self.keep_only(MOST_HOSTS)
        return self._running[submission]

    def keep_only(self, count: int) -> None:
        while len(self._running) > count:
            self._running.pop(next(iter(self._running))).close()


def hosts_for(allowance: Allowance) -> _Hosts:
    hosts = getattr(_of_this_thread, "hosts", None)
    if hosts is None or hosts.allowance != allowance:
        if hosts:
            hosts.keep_only(0)
        hosts = _of_this_thread.hosts = _Hosts(allowance)
    return hosts


def in_a_host(code: UserCode, allowance: Allowance, name: str, function: Callable[..., T], *arguments: object) -> T:
    """Call the function where this code may run. `name` is what a message calls it."""
    return hosts_for(allowance).host_of(code).call(None, [name], 0, function, *arguments)


def close_hosts() -> None:
    if hosts := getattr(_of_this_thread, "hosts", None):
        hosts.keep_only(0)


def _shared_byte(file: Path) -> mmap.mmap:
    with file.open("r+b") as stream:
        return mmap.mmap(stream.fileno(), 1)


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the user's code prints must not be taken for a reply
    sys.stdout = sys.stderr
    faulthandler.enable()
    collect_garbage_seldom()
    Activity.flag = _shared_byte(Path(sys.argv.pop()))
    write = plain_replies.write if sys.argv.pop() == "json" else pickle.dump

    def send(reply: object) -> None:
        write(reply, replies)
        replies.flush()

    notices.listeners.append(send)
    while True:
        try:
            setting, method, arguments = pickle.load(requests)
        except EOFError:
            os._exit(0)
        try:
            if setting:
                solver = setting.make(setting.problem, setting.settings)
            reply = (getattr(solver, method) if isinstance(method, str) else method)(*arguments)
        except (UserCodeError, InputError, MemoryError) as error:
            reply = error
        except Exception:
            reply = UserCodeError(traceback.format_exc())
        send(reply)
