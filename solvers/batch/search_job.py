"""The work on one problem that is searched: plain data in, the files of its folder out."""

import contextlib
import dataclasses
import functools
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field

from solvers.batch.entrants import Entrants, ask
from solvers.batch.keys import Key, heuristic_key, run_key
from solvers.batch.kinds import court_of, solver_for, view_of
from solvers.batch.store import FORMAT, RESULTS, as_json
from solvers.judge.host import HostedSolver, Stopped
from solvers.judge.programs import Reply
from solvers.judge.referee import Referee
from solvers.report.recordings import RECORDING_SUFFIX, as_script, from_script, stem_of
from solvers.report.subject import Files, Listed, Solved
from solvers.search.algorithm import Algorithm
from solvers.search.cache import solver_fingerprint
from solvers.search.catalogue import heuristics_for
from solvers.search.errors import BrokenAssumption, HeuristicError
from solvers.search.problem import Problem, Solver
from solvers.search.records import Audit, Judgement, Results
from solvers.search.result import Json, Run, mark_optimal
from solvers.search.settings import Settings

_MOST_ESTIMATED_MOVES = 1_000_000
_EXPECTED_FAILURES = (HeuristicError, MemoryError, BrokenAssumption)


def heuristics_in_play(problem: Problem, algorithms: Iterable[str], settings: Settings) -> list[str]:
    """The built-in heuristics, less those with tables that no run needs, and the user's."""
    used = {Algorithm.named(name).heuristic for name in algorithms}
    built_in = [name for name, entry in heuristics_for(problem.kind).items() if name in used or not entry.needs_tables]
    return [*built_in, *settings.own(problem.kind)]


def _explained(error: Exception) -> str:
    if isinstance(error, _EXPECTED_FAILURES):
        return str(error) or "The search ran out of memory."
    return "".join(traceback.format_exception(error))


@dataclass
class SearchJob:
    problem: Problem
    listed: Listed
    settings: Settings
    pictured: bool
    to_run: list[str]
    to_audit: list[str]  # empty if the stored audits will do
    stored_runs: list[Run]
    stored_audits: dict[str, Audit]
    entrants: Entrants  # of this problem
    stored_recordings: dict[str, bytes] = field(default_factory=dict)
    failure: str = ""  # set when a worker died on this job: then it only reports

    def parts(self) -> list:
        return [
            functools.partial(ask, program, self.problem, self.entrants.allowance) for program in self.entrants.programs
        ]

    def failed(self, message: str) -> "SearchJob":
        return dataclasses.replace(self, failure=message)

    def finish(self, replies: list[Reply]) -> Files:
        from solvers.report.problem import draw_problem

        solved = self._failed_result() if self.failure else self._result(replies)
        files = {RESULTS: as_json(self._results(solved), ["runs"])}
        for name, recording in solved.recordings.items():
            files[stem_of(name) + RECORDING_SUFFIX] = as_script(name, recording)
        return files | draw_problem(solved, view_of(solved))

    def _with_stored(self, new_runs: list[Run]) -> Solved:
        """The new runs with the stored ones that they do not replace."""
        runs = {run.algorithm: run for run in [*map(self._aged, self.stored_runs), *new_runs]}
        ordered = sorted(runs.values(), key=lambda run: run.entry.rank)
        mark_optimal(ordered, self.listed.published)
        replaced = {run.algorithm for run in new_runs}
        kept = {name: from_script(script) for name, script in self.stored_recordings.items() if name not in replaced}
        return Solved(self.problem, self.listed, ordered, self.pictured, dict(self.stored_audits), kept)

    def _aged(self, run: Run) -> Run:
        """A run of other solvers than these is still shown, but proves nothing."""
        if not run.key or Key.parse(run.key).solvers == solver_fingerprint(self.problem.kind):
            return run
        return dataclasses.replace(
            run, key="", lower_bound=0, message=f"{run.message} From an earlier version.".strip()
        )

    def _failed_result(self) -> Solved:
        standing = {run.algorithm for run in self.stored_runs if self._can_repeat(run)}
        names = [*self.to_run, *self.entrants.algorithms(self.problem)]
        failed = [Run(name, "error", message=self.failure) for name in names if name not in standing]
        for run in failed:
            run.judgement = self._judgement_begun(run)
        return self._with_stored(failed)

    def _judgement_begun(self, run: Run) -> Judgement | None:
        """None for a run that is no entrant's."""
        own = self.settings.own(self.problem.kind).get(run.entry.heuristic or "")
        if run.entry.who:
            is_a_program = any(program.name == run.entry.who for program in self.entrants.programs)
            return Judgement(who=run.entry.who, by="program" if is_a_program else "answer", measured=[])
        return Judgement(who=own.who, by="heuristic") if own and own.who else None

    def _judged(self, own_runs: list[Run], replies: list[Reply]) -> list[Run]:
        """Our new runs, with those of the entrants' heuristics weighed, and a run for each reply."""
        replies = replies + self.entrants.handed_in(self.problem)
        weighed = [(run, judgement) for run in own_runs if (judgement := run.judgement or self._judgement_begun(run))]
        if not replies and not weighed:
            return own_runs
        current = [*filter(self._can_repeat, self.stored_runs), *own_runs]
        witnesses = [run for run in current if run.entry.heuristic not in self.settings.own(self.problem.kind)]
        referee = Referee(court_of(self.problem), solver_for, self.settings, witnesses)
        for run, judgement in weighed:
            referee.weigh(run, judgement)
        return own_runs + list(map(referee.judge, replies))

    def _failed_run(self, name: str, error: Exception) -> Run:
        fault = error.fault if isinstance(error, Stopped) else "crash"
        run = Run(name, "limit" if fault == "time" else "error", message=_explained(error))
        if judgement := self._judgement_begun(run):
            run.judgement = judgement | Judgement(fault=fault)
        return run

    def _result(self, replies: list[Reply]) -> Solved:
        problem, solver = self.problem, HostedSolver(solver_for, self.problem, self.settings, self.entrants.allowance)
        new_runs, recordings = [], {}
        for name in self.to_run:
            try:
                run = solver.run(name)
                run.key, run.seconds = str(run_key(problem, name, self.settings)), round(run.seconds, 6)
                if self.pictured and run.taken:
                    recordings[name] = solver.record(run)
            except Exception as error:
                run = self._failed_run(name, error)
            new_runs.append(run)
        solved = self._with_stored(self._judged(new_runs, replies))
        solved.recordings |= recordings
        current = [run for run in solved.runs if self._can_repeat(run)]
        for run in current:
            if self.pictured and run.taken and run.algorithm not in recordings and self._needs_recording(solved, run):
                with contextlib.suppress(*_EXPECTED_FAILURES):  # the result stands without its pictures
                    solved.recordings[run.algorithm] = solver.record(run)
        if self.to_audit:
            solved.audits |= self._audits(solver)
        best = solved.best
        is_unsolvable = solved.verdict.status == "unsolvable"
        solved.survey = solver.survey(best, is_unsolvable, self.listed.must_reach_all, self.pictured)
        if self.pictured and best and best.optimal and 0 < (best.steps or 0) <= _MOST_ESTIMATED_MOVES:
            for name in heuristics_in_play(problem, [run.algorithm for run in current], self.settings):
                with contextlib.suppress(*_EXPECTED_FAILURES):  # its runs tell of that
                    solved.estimates[name] = solver.estimates_along(name, best)
        return solved

    def _needs_recording(self, solved: Solved, run: Run) -> bool:
        stored = solved.recordings.get(run.algorithm)
        return stored is None or ("trace" in stored and len(stored["trace"]["steps"]) != self.settings.traced(run))

    def _can_repeat(self, run: Run) -> bool:
        """Not if it is left from other settings, such as a heuristic that is no longer given."""
        return Key.parse(run.key) == run_key(self.problem, run.algorithm, self.settings)

    def _audits(self, solver: Solver) -> dict[str, Audit]:
        audits, built_in = dict[str, Audit](), heuristics_for(self.problem.kind)
        for name in self.to_audit:
            if name not in built_in or built_in[name].needs_tables:  # the others cannot fail
                try:
                    audits |= solver.audit((name,))
                except _EXPECTED_FAILURES as error:
                    audits[name] = Audit(admissible=None, consistent=None, error=_explained(error))
        sound = [name for name in self.to_audit if "error" not in audits.get(name, {})]
        try:
            audits |= solver.audit(tuple(sound))  # together, to learn which dominates which
        except HeuristicError:  # one that fails only now and then must not cost the others theirs
            audits |= solver.audit(tuple(name for name in sound if name in built_in))
        audits = {name: audits[name] for name in self.to_audit}
        keys = {name: str(heuristic_key(self.problem, name, self.settings)) for name in audits}
        return {name: audit | Audit(key=keys[name]) for name, audit in audits.items()}

    def _expansions(self, solved: Solved, run: Run) -> Json:
        trace = solved.recordings.get(run.algorithm, {}).get("trace")
        states = [trace["nodes"][step["node"]]["state"] for step in trace["steps"]] if trace else []
        return {"expansions": list(map(self.problem.expansion, states))} if states and states[0] else {}

    def _results(self, solved: Solved) -> Results:
        problem, runs = self.problem, [run.to_json() | self._expansions(solved, run) for run in solved.runs]
        start, goal = problem.ends
        results = Results(format=FORMAT, kind=problem.kind, start=start, goal=goal, runs=runs, audits=solved.audits)
        if (count := len(getattr(problem, "goals", ()))) > len(goal):
            results["goal_count"] = count
        if problem.rules:
            results["rules"] = problem.rules
        if problem.search_rules.changed:
            results["search_rules"] = problem.search_rules.name
        if solved.survey.sealed_off:
            results["sealed_off"] = solved.survey.sealed_off
        return results
