"""Runs the searches that call a user's heuristic in a process of their own, so that a bad one costs only itself.

Each submission, which is a file of heuristics, has such a host to itself. It is replaced when it dies.
"""

import dataclasses
import faulthandler
import itertools
import mmap
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from solvers.runtime import notices
from solvers.runtime.confinement import Allowance, Confined
from solvers.runtime.errors import Fault, HeuristicError
from solvers.runtime.garbage import collect_garbage_seldom
from solvers.runtime.process_tags import python_running, scratch_folder
from solvers.search.algorithm import Algorithm
from solvers.search.audit import dominates
from solvers.search.problem import Problem, Solver, Survey
from solvers.search.records import Audit, Recording
from solvers.search.result import Run
from solvers.search.settings import Settings
from solvers.search.user_heuristic import LOADING, Activity

SolverMaker = Callable[[Problem, Settings], Solver]
MOST_HOSTS = 4  # of one worker at a time, as each takes some 200 MB
_GRACE_SHARE, _GRACE_SECONDS = 0.1, 0.3  # a search that stops at the time limit by itself keeps its counts
_OUR_MEMORY = 600_000_000
_of_this_thread = threading.local()


class Stopped(HeuristicError):
    """The host ended while it worked with a heuristic."""

    def __init__(self, message: str, fault: Fault, while_loading: bool) -> None:
        super().__init__(message)
        self.fault, self.while_loading = fault, while_loading


class _Setting(NamedTuple):
    make: SolverMaker
    problem: Problem
    settings: Settings


class _Host:
    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self._folder = scratch_folder()
        self._flag_file = Path(self._folder.name, "activity")
        self._flag_file.write_bytes(b"\0")
        self._flag = _shared_byte(self._flag_file)
        self._confined: Confined | None = None
        self._setting: _Setting | None = None

    def close(self) -> None:
        if self._confined:
            self._confined.close()
        self._confined = self._setting = None

    def call(self, setting: _Setting, names: list[str], memory: int, method: str, *arguments: object) -> Any:
        """`names` are the user's heuristics that take part, and `memory` is what our own work may need."""
        if self._confined is None or self._confined.process.poll() is not None:
            self.close()
            command = [*python_running(__name__), str(self._flag_file)]
            self._confined = Confined(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        confined, allowance, self._flag[0] = self._confined, self.allowance, 0
        confined.errors.truncate(0)
        seconds = len(names) * allowance.seconds * (1 + _GRACE_SHARE) + _GRACE_SECONDS
        most = allowance.gigabytes * 1e9 + memory + _OUR_MEMORY
        try:
            with confined.watched(seconds, most, lambda: self._flag[0]):
                reply = self._exchange(confined, (None if setting is self._setting else setting, method, arguments))
        except (EOFError, OSError, pickle.UnpicklingError):
            confined.process.wait()
            raise self._stopped(confined, ", ".join(names)) from None
        self._setting = setting
        if confined.fault:
            raise self._stopped(confined, ", ".join(names))
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _exchange(self, confined: Confined, request: tuple) -> Any:
        requests, replies = confined.process.stdin, confined.process.stdout
        assert requests and replies
        pickle.dump(request, requests)
        requests.flush()
        while isinstance(reply := pickle.load(replies), notices.Notice):
            notices.announce(*reply)
        return reply

    def _stopped(self, confined: Confined, name: str) -> Stopped:
        confined.process.wait()
        while_loading = self._flag[0] == LOADING
        message = f"{name} {confined.ending(self.allowance)}{', while it was loaded' if while_loading else ''}."
        stopped = Stopped(f"{message}\n{confined.last_errors()}".strip(), confined.fault or "crash", while_loading)
        self.close()
        return stopped


class _Hosts:
    """Those of one worker, for one batch."""

    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self.lasting: dict[tuple, HeuristicError] = {}  # the failures that other problems would only repeat
        self._running: dict[Hashable, _Host] = {}  # by submission, the one last used last

    def host_of(self, submission: Hashable) -> _Host:
        is_running = submission in self._running
        self._running[submission] = self._running.pop(submission) if is_running else _Host(self.allowance)
        self.keep_only(MOST_HOSTS)
        return self._running[submission]

    def keep_only(self, count: int) -> None:
        while len(self._running) > count:
            self._running.pop(next(iter(self._running))).close()


def _hosts_for(allowance: Allowance) -> _Hosts:
    hosts = getattr(_of_this_thread, "hosts", None)
    if hosts is None or hosts.allowance != allowance:
        if hosts:
            hosts.keep_only(0)
        hosts = _of_this_thread.hosts = _Hosts(allowance)
    return hosts


class HostedSolver:
    """A solver that leaves to a host whatever calls a user's heuristic."""

    def __init__(self, make: SolverMaker, problem: Problem, settings: Settings, allowance: Allowance) -> None:
        self._here, self._problem, self._allowance = make(problem, settings), problem, allowance
        self._own, self._limits = settings.own(problem.kind), settings.limits
        timed = dataclasses.replace(settings, limits=dataclasses.replace(settings.limits, seconds=allowance.seconds))
        self._settings = {code: _Setting(make, problem, own) for code, own in timed.by_file().items()}
        self._failures: dict[str, HeuristicError | None] = {}  # of those that were prepared

    def _call(self, heuristics: list[str | None], method: str, *arguments: object) -> Any:
        """The user's heuristics among these are all of one submission."""
        names = [name for name in heuristics if name is not None and name in self._own]
        if not names:
            return getattr(self._here, method)(*arguments)
        for name in names:
            self.prepare(name)
        try:
            return self._in_host(names, method, *arguments)
        except Stopped as stopped:
            if len(names) == 1:
                self._failures[names[0]] = stopped  # one wait for each problem is enough
            raise

    def _in_host(self, names: list[str], method: str, *arguments: object) -> Any:
        memory, code = self._problem.memory([Algorithm.named("astar")], self._limits), self._own[names[0]].code
        return _hosts_for(self._allowance).host_of(code).call(self._settings[code], names, memory, method, *arguments)

    def prepare(self, heuristic: str) -> None:
        if heuristic not in self._failures:
            lasting, identity = _hosts_for(self._allowance).lasting, self._problem.identity
            anywhere = (self._problem.kind, heuristic)
            here = (*anywhere, identity.layout, identity.goal)
            self._failures[heuristic] = lasting.get(anywhere) or lasting.get(here)
            try:
                if not self._failures[heuristic]:
                    self._in_host([heuristic], "prepare", heuristic)
            except HeuristicError as error:
                is_general = isinstance(error, Stopped) and error.while_loading
                self._failures[heuristic] = lasting[anywhere if is_general else here] = error
        if failure := self._failures[heuristic]:
            raise failure.with_traceback(None)

    def run(self, algorithm: str) -> Run:
        return self._call([Algorithm.named(algorithm).heuristic], "run", algorithm)

    def record(self, run: Run) -> Recording:
        return self._call([run.entry.heuristic], "record", run)

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        """Each host audits its own heuristics beside ours. Which of two hosts' dominates is found here."""
        ours, files = [name for name in heuristics if name not in self._own], dict[Hashable, list[str]]()
        for name in heuristics:
            if name in self._own:
                files.setdefault(self._own[name].code, []).append(name)
        if len(files) < 2:
            return self._call([*heuristics], "audit", heuristics)
        audits: dict[str, Audit] = {}
        dominated: dict[str, set[str]] = {name: set() for name in heuristics}
        for names in files.values():
            for name, audit in self._call([*names], "audit", (*ours, *names)).items():
                audits[name] = audit
                dominated[name].update(audit["dominates"])
        estimates = {name: self.audited_estimates(name) for name in heuristics if name in self._own}
        for one, other in itertools.permutations(estimates, 2):
            if self._own[one].code != self._own[other].code and dominates(estimates[one], estimates[other]):
                dominated[one].add(other)
        for name, audit in audits.items():
            audit["dominates"] = [other for other in heuristics if other in dominated[name]]
        return audits

    def audited_estimates(self, heuristic: str) -> np.ndarray:
        return self._call([heuristic], "audited_estimates", heuristic)

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        return self._call([heuristic], "estimates_along", heuristic, run)

    def survey(self, best: Run | None, is_unsolvable: bool, wants_reach: bool, wants_chokepoints: bool) -> Survey:
        return self._here.survey(best, is_unsolvable, wants_reach, wants_chokepoints)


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

    def send(reply: object) -> None:
        pickle.dump(reply, replies)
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
            reply = getattr(solver, method)(*arguments)
        except (HeuristicError, MemoryError) as error:
            reply = error
        except Exception:
            reply = HeuristicError(traceback.format_exc())
        send(reply)
