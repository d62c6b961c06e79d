"""Solvers that leave to a host process whatever would run a user's code."""

import abc
import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np

from solvers.judge.host import Setting, SolverMaker, Stopped, hosts_for
from solvers.runtime.errors import InputError, UserCodeError
from solvers.runtime.limits import Allowance
from solvers.runtime.user_code import Module, UserCode
from solvers.search.algorithm import Algorithm
from solvers.search.audit import dominates
from solvers.search.problem import Problem
from solvers.search.records import Audit, Recording
from solvers.search.result import Limits, Run
from solvers.search.settings import Settings
from solvers.search.solver import Solver, Survey, Wanted

T = TypeVar("T")
_ZERO = UserCode(Module("", "zero.py", "def zero(state, goal, *more):\n    return 0"), (), "zero", "zero")
_STAND_INS_NODES = 100_000


def hosted_solver(make: SolverMaker, problem: Problem, settings: Settings, allowance: Allowance) -> Solver:
    if problem.code:
        return _HostedProblem(Setting(make, problem, _timed(settings, allowance)), allowance)
    if any(isinstance(heuristic.code, UserCode) for heuristic in settings.heuristics):
        return _WithHostedHeuristics(make, problem, settings, allowance)
    return make(problem, settings)


def where_it_may_run(problem: Problem, allowance: Allowance, turns: int, work: Callable[[], T]) -> T:
    """For work that walks the problem. Its code gets the time limit this many times."""
    if not problem.code:
        return work()
    host = hosts_for(allowance).host_of(problem.code)
    return host.call(None, [problem.group] * turns, problem.memory([], Settings().limits), work)


def _timed(settings: Settings, allowance: Allowance) -> Settings:
    return dataclasses.replace(settings, limits=dataclasses.replace(settings.limits, seconds=allowance.seconds))


class _Hosted(abc.ABC):
    """A solver whose every method is one call, which may go to a host."""

    @abc.abstractmethod
    def _call(self, heuristics: Sequence[str | None], method: str, *arguments: object) -> Any:
        """The call uses these heuristics."""

    def run(self, algorithm: str) -> Run:
        run = self._call([Algorithm.named(algorithm).heuristic], "run", algorithm)
        return dataclasses.replace(run, algorithm=algorithm)  # a student's host speaks only for its own runs

    def record(self, run: Run) -> Recording:
        return self._call([run.entry.heuristic], "record", run)

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        found = self._call(heuristics, "audit", heuristics) if heuristics else {}
        return {name: found[name] for name in heuristics}

    def audited_estimates(self, heuristic: str) -> np.ndarray:
        return self._call([heuristic], "audited_estimates", heuristic)

    def estimates_along(self, heuristic: str, run: Run) -> list[float]:
        return self._call([heuristic], "estimates_along", heuristic, run)

    def survey(self, wanted: Wanted) -> Survey:
        return self._call([], "survey", wanted)


class _HostedProblem(_Hosted):
    """A user's own problem, whose every search runs their code."""

    def __init__(self, setting: Setting, allowance: Allowance) -> None:
        self._setting, self._allowance = setting, allowance
        self._stops: dict[str | None, Stopped] = {}  # by heuristic. One wait for each is enough

    def prepare(self, heuristic: str) -> None:
        self._in_host(heuristic, "prepare", heuristic)

    def _call(self, heuristics: Sequence[str | None], method: str, *arguments: object) -> Any:
        names = list(filter(None, heuristics))
        for name in names:
            self.prepare(name)  # by itself, so that the audit takes none of a search's time
        return self._in_host(names[0] if len(names) == 1 else None, method, *arguments)

    def _in_host(self, heuristic: str | None, method: str, *arguments: object) -> Any:
        if stopped := self._stops.get(None) or self._stops.get(heuristic):
            raise stopped.with_traceback(None)
        problem = self._setting.problem
        host, memory = (
            hosts_for(self._allowance).host_of(problem.code),
            problem.memory([], self._setting.settings.limits),
        )
        try:
            return host.call(self._setting, [problem.group], memory, method, *arguments)
        except Stopped as stopped:
            self._stops[heuristic] = stopped
            raise
        except InputError as error:  # its code has read something else than when it was listed
            raise UserCodeError(str(error)) from None


class _WithHostedHeuristics(_Hosted):
    """One of our problems. Only what calls a user's heuristic goes to a host."""

    def __init__(self, make: SolverMaker, problem: Problem, settings: Settings, allowance: Allowance) -> None:
        self._here, self._problem, self._allowance = make(problem, settings), problem, allowance
        self._own, self._limits = settings.own(problem.kind), settings.limits
        self._settings = {
            code: Setting(make, problem, own) for code, own in _timed(settings, allowance).by_file().items()
        }
        self._failures: dict[str, UserCodeError | None] = {}  # of those that were prepared

    def _call(self, heuristics: Sequence[str | None], method: str, *arguments: object) -> Any:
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
        host = hosts_for(self._allowance).host_of(code)
        host.has_compiled = False
        reply = host.call(self._settings[code], names, memory, method, *arguments)
        if host.enclosure and host.has_compiled:
            self._stand_in(self._settings[code], names, memory, method, *arguments)
        return reply

    def _stand_in(self, setting: Setting, names: list[str], memory: int, method: str, *arguments: object) -> None:
        """A confined host cannot keep what it compiles. The same call with a heuristic of ours does, for the rest."""
        hosts, search = (
            hosts_for(self._allowance),
            Algorithm.named(str(arguments[0])).search.name if method == "run" else "",
        )
        if (key := (self._problem.kind, self._problem.size, method, search)) not in hosts.stood_in:
            hosts.stood_in.add(key)
            ours = tuple(dataclasses.replace(one, code=_ZERO, called="zero") for one in setting.settings.heuristics)
            brief = dataclasses.replace(
                setting.settings, heuristics=ours, limits=Limits(_STAND_INS_NODES, self._allowance.seconds)
            )
            with contextlib.suppress(UserCodeError):
                hosts.host_of(_ZERO).call(setting._replace(settings=brief), names, memory, method, *arguments)

    def prepare(self, heuristic: str) -> None:
        if heuristic not in self._failures:
            lasting, identity = hosts_for(self._allowance).lasting, self._problem.identity
            anywhere = (self._problem.kind, heuristic)
            here = (*anywhere, identity.layout, identity.goal)
            self._failures[heuristic] = lasting.get(anywhere) or lasting.get(here)
            try:
                if not self._failures[heuristic]:
                    self._in_host([heuristic], "prepare", heuristic)
            except UserCodeError as error:
                is_general = isinstance(error, Stopped) and error.while_loading
                self._failures[heuristic] = lasting[anywhere if is_general else here] = error
        if failure := self._failures[heuristic]:
            raise failure.with_traceback(None)

    def audit(self, heuristics: tuple[str, ...]) -> dict[str, Audit]:
        """Each host audits its own heuristics beside ours. Which of two hosts' dominates is found here."""
        ours, files = [name for name in heuristics if name not in self._own], dict[Hashable, list[str]]()
        for name in heuristics:
            if name in self._own:
                files.setdefault(self._own[name].code, []).append(name)
        if len(files) < 2:
            return super().audit(heuristics)
        audits: dict[str, Audit] = {}
        dominated: dict[str, set[str]] = {name: set() for name in heuristics}
        for names in files.values():
            found = self._call([*names], "audit", (*ours, *names))
            for name in (*ours, *names):
                audits[name] = found[name]
                dominated[name].update(found[name]["dominates"])
        estimates = {name: self.audited_estimates(name) for name in heuristics if name in self._own}
        for one, other in itertools.permutations(estimates, 2):
            if self._own[one].code != self._own[other].code and dominates(estimates[one], estimates[other]):
                dominated[one].add(other)
        for name, audit in audits.items():
            audit["dominates"] = [other for other in heuristics if other in dominated[name]]
        return audits
