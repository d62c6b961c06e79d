"""The work on one puzzle or maze: plain data in, the files of its folder out."""

import contextlib
import dataclasses
import json
import traceback
from dataclasses import dataclass, field
from typing import Any

from solvers.batch.store import FORMAT, RESULTS
from solvers.maze.model import Maze
from solvers.puzzle.model import Puzzle
from solvers.report.recordings import RECORDING_SUFFIX, as_script, from_script, stem_of
from solvers.report.subject import Files, Listed, Solved
from solvers.search.cache import fingerprint, solver_fingerprint
from solvers.search.catalogue import Algorithm, heuristics_for
from solvers.search.errors import HeuristicError
from solvers.search.result import Json, Run, mark_optimal
from solvers.search.settings import Settings

_LARGEST_MAZE_AUDITED_UNASKED = 1 << 20
_MOST_ESTIMATED_MOVES = 1_000_000
_EXPECTED_FAILURES = (HeuristicError, MemoryError)


def solver_for(problem: Puzzle | Maze, settings: Settings) -> Any:
    """Imported here, as these load Numba, which the parent process can do without."""
    if isinstance(problem, Puzzle):
        from solvers.puzzle.solve import PuzzleSolver

        return PuzzleSolver(problem, settings)
    from solvers.maze.solve import MazeSolver

    return MazeSolver(problem, settings)


def heuristic_key(problem: Puzzle | Maze, heuristic: str | None, settings: Settings) -> str:
    """The solvers' source, then the heuristic's."""
    own = settings.own(problem.kind).get(heuristic or "")
    large = heuristic == "pdb" and settings.large_tables and problem.size == "5×5"
    return f"{solver_fingerprint(problem.kind)}-{own.key if own else 'large' if large else ''}"


def run_key(problem: Puzzle | Maze, algorithm: str, settings: Settings) -> str:
    """Changes with all that can change this run's result, besides the problem, which names the folder."""
    return f"{heuristic_key(problem, Algorithm.named(algorithm).heuristic, settings)}-{fingerprint(settings.limits)}"


def heuristics_in_play(problem: Puzzle | Maze, algorithms: list[str], settings: Settings) -> list[str]:
    """The built-in heuristics, less pattern databases that no run needs, and the user's."""
    used = {Algorithm.named(name).heuristic for name in algorithms}
    return [name for name in heuristics_for(problem.kind) if name != "pdb" or name in used] + list(
        settings.own(problem.kind)
    )


def is_worth_auditing(problem: Puzzle | Maze) -> bool:
    if isinstance(problem, Puzzle):
        return problem.solvable
    return problem.terrain.rows * problem.terrain.columns <= _LARGEST_MAZE_AUDITED_UNASKED


def _explained(error: Exception) -> str:
    if isinstance(error, _EXPECTED_FAILURES):
        return str(error) or "The search ran out of memory."
    return "".join(traceback.format_exception(error))


@dataclass
class SearchJob:
    listed: Listed
    settings: Settings
    pictured: bool
    to_run: list[str]
    to_audit: list[str]  # empty if the stored audits will do
    stored_runs: list[Run]
    stored_audits: dict[str, Json]
    stored_recordings: dict[str, bytes] = field(default_factory=dict)
    failure: str = ""  # set when a worker died on this job: then it only reports

    @property
    def problem(self) -> Puzzle | Maze:
        assert isinstance(self.listed.problem, Puzzle | Maze)
        return self.listed.problem

    def parts(self) -> list:
        return []

    def failed(self, message: str) -> "SearchJob":
        return dataclasses.replace(self, failure=message)

    def finish(self, _parts: list) -> Files:
        from solvers.report.problem import draw_problem

        solved = self._failed_result() if self.failure else self._result()
        files = {RESULTS: self._results_json(solved)}
        for name, recording in solved.recordings.items():
            files[stem_of(name) + RECORDING_SUFFIX] = as_script(name, recording)
        return files | draw_problem(solved)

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
        if not run.key or run.key.startswith(solver_fingerprint(self.problem.kind)):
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
                run.key, run.seconds = run_key(problem, name, self.settings), round(run.seconds, 6)
                if self.pictured and run.expanded:
                    recordings[name] = solver.record(run)
            except Exception as error:
                run = Run(name, "error", message=_explained(error))
            new_runs.append(run)
        solved = self._with_stored(new_runs)
        solved.recordings |= recordings
        current = [run for run in solved.runs if self._can_repeat(run)]
        for run in current:
            if self.pictured and run.expanded and run.algorithm not in solved.recordings:
                with contextlib.suppress(*_EXPECTED_FAILURES):  # the result stands without its pictures
                    solved.recordings[run.algorithm] = solver.record(run)
        if self.to_audit:
            solved.audits |= self._audits(solver)
        best = solved.best
        if isinstance(problem, Maze):
            solved.survey = solver.survey(
                best, solved.verdict.status == "unsolvable", self.listed.must_reach_all, self.pictured
            )
        if self.pictured and best and best.optimal and 0 < (best.steps or 0) <= _MOST_ESTIMATED_MOVES:
            for name in heuristics_in_play(problem, [run.algorithm for run in current], self.settings):
                with contextlib.suppress(*_EXPECTED_FAILURES):  # its runs tell of that
                    solved.estimates[name] = solver.estimates_along(name, best.moves)
        return solved

    def _can_repeat(self, run: Run) -> bool:
        """Not if it is left from other settings, such as a heuristic that is no longer given."""
        return run.key == run_key(self.problem, run.algorithm, self.settings)

    def _audits(self, solver: Any) -> dict[str, Json]:
        broken: dict[str, Json] = {}
        for name in self.to_audit:
            if name == "pdb" or name in self.settings.own(self.problem.kind):  # the others cannot fail
                try:
                    solver.audit((name,))
                except _EXPECTED_FAILURES as error:
                    broken[name] = {"admissible": None, "consistent": None, "error": _explained(error)}
        audits = solver.audit(tuple(name for name in self.to_audit if name not in broken)) | broken
        return {
            name: {**audit, "key": heuristic_key(self.problem, name, self.settings)} for name, audit in audits.items()
        }

    def _results_json(self, solved: Solved) -> bytes:
        problem = self.problem
        ends: Json
        if isinstance(problem, Puzzle):
            ends = {"start": problem.as_rows(problem.start), "goal": problem.as_rows(problem.goal)}
        else:
            ends = {"start": problem.start, "goal": problem.goals, "rules": problem.rules}
        if (sealed_off := solved.sealed_off) is not None:
            first = divmod(int(sealed_off.argmax()), sealed_off.shape[1])
            ends["sealed_off"] = {"cells": int(sealed_off.sum()), "first": first}
        head = json.dumps({"format": FORMAT, "kind": problem.kind, **ends})[:-1]
        runs = ",\n".join(json.dumps(vars(run)) for run in solved.runs)  # a run a line, for a readable diff
        return f'{head},\n"runs": [\n{runs}\n],\n"audits": {json.dumps(solved.audits)}}}\n'.encode()
