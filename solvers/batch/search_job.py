"""The work on one problem that is searched: plain data in, the files of its folder out."""

import contextlib
import dataclasses
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field

from solvers.batch.keys import Key, heuristic_key, run_key
from solvers.batch.kinds import solver_for, view_of
from solvers.batch.store import FORMAT, RESULTS, as_json
from solvers.report.recordings import RECORDING_SUFFIX, as_script, from_script, stem_of
from solvers.report.subject import Files, Listed, Solved
from solvers.search.algorithm import Algorithm
from solvers.search.cache import solver_fingerprint
from solvers.search.catalogue import heuristics_for
from solvers.search.errors import HeuristicError
from solvers.search.problem import Problem, Solver
from solvers.search.records import Audit, Results
from solvers.search.result import Json, Run, mark_optimal
from solvers.search.settings import Settings

_MOST_ESTIMATED_MOVES = 1_000_000
_EXPECTED_FAILURES = (HeuristicError, MemoryError)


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
    stored_recordings: dict[str, bytes] = field(default_factory=dict)
    failure: str = ""  # set when a worker died on this job: then it only reports

    def parts(self) -> list:
        return []

    def failed(self, message: str) -> "SearchJob":
        return dataclasses.replace(self, failure=message)

    def finish(self, _parts: list) -> Files:
        from solvers.report.problem import draw_problem

        solved = self._failed_result() if self.failure else self._result()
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
        return self._with_stored(
            [Run(name, "error", message=self.failure) for name in self.to_run if name not in standing]
        )

    def _result(self) -> Solved:
        problem, solver = self.problem, solver_for(self.problem, self.settings)
        new_runs, recordings = [], {}
        for name in self.to_run:
            try:
                run = solver.run(name)
                run.key, run.seconds = str(run_key(problem, name, self.settings)), round(run.seconds, 6)
                if self.pictured and run.taken:
                    recordings[name] = solver.record(run)
            except Exception as error:
                run = Run(name, "error", message=_explained(error))
            new_runs.append(run)
        solved = self._with_stored(new_runs)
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
                    solver.audit((name,))
                except _EXPECTED_FAILURES as error:
                    audits[name] = Audit(admissible=None, consistent=None, error=_explained(error))
        audits = solver.audit(tuple(name for name in self.to_audit if name not in audits)) | audits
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
        if problem.rules:
            results["rules"] = problem.rules
        if problem.search_rules.changed:
            results["search_rules"] = problem.search_rules.name
        if solved.survey.sealed_off:
            results["sealed_off"] = solved.survey.sealed_off
        return results
