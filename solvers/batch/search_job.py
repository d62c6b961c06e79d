"""The work on one problem that is searched: plain data in, the files of its folder out."""

import contextlib
import dataclasses
import functools
import time
import traceback
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field

from solvers.batch.keys import Key, heuristic_key, run_key, solvers_key
from solvers.batch.store import as_json
from solvers.batch.submissions import Submissions, ask
from solvers.judge.host import Stopped
from solvers.judge.hosted import hosted_solver, where_it_may_run
from solvers.judge.referee import Referee
from solvers.judge.replies import Reply
from solvers.kinds.table import checker_of, solver_for, view_of
from solvers.reports.recordings import RECORDING_SUFFIX, as_script, from_script, stem_of
from solvers.reports.subject import Files, Listed, Solved
from solvers.runtime.errors import BrokenAssumption, UnsteadyProblem, UserCodeError
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import SEARCHES, heuristics_for
from solvers.search.problem import Problem
from solvers.search.records import FORMAT, RESULTS, Audit, Judgement, Recording, Results
from solvers.search.result import Json, Run, mark_optimal
from solvers.search.settings import Settings
from solvers.search.solver import Solver, Wanted

_MOST_ESTIMATED_MOVES = 1_000_000
_SECONDS_FOR_A_BUNDLE = 0.2
_EXPECTED_FAILURES = (UserCodeError, MemoryError, BrokenAssumption)


def heuristics_in_play(problem: Problem, algorithms: Iterable[str], settings: Settings) -> list[str]:
    """The built-in heuristics, less those with tables that no run needs, and the user's."""
    used = {Algorithm.named(name).heuristic for name in algorithms}
    built_in = [name for name, entry in heuristics_for(problem.kind).items() if name in used or not entry.needs_tables]
    built_in = [name for name in built_in if problem.supports(Algorithm(SEARCHES["astar"], name))]
    return list(dict.fromkeys([*built_in, *problem.heuristics, *settings.own(problem.kind)]))


def is_of_an_earlier_submission(run: Run, listed: Listed) -> bool:
    return run.judgement is not None and run.algorithm not in listed.algorithms


def _explained(error: Exception) -> str:
    if isinstance(error, _EXPECTED_FAILURES):
        return str(error) or "The search ran out of memory."
    return "".join(traceback.format_exception(error))


@dataclass
class Trial:
    """What some searches of one problem gave."""

    runs: list[Run] = field(default_factory=list)
    recordings: dict[str, Recording] = field(default_factory=dict)
    audits: dict[str, Audit] = field(default_factory=dict)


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
    submissions: Submissions  # of this problem
    stored_recordings: dict[str, bytes] = field(default_factory=dict)
    tries_apart: bool = False  # each submission's heuristics, as they are too many for a worker to hold at once
    drops_earlier_submissions: bool = False
    failure: str = ""  # set when a worker died on this job: then it only reports

    def parts(self) -> list:
        return [
            functools.partial(ask, attempt, self.problem, self.submissions.allowance)
            for attempt in self.submissions.attempts
        ]

    def trials(self) -> dict[Hashable, Callable[[], Trial]]:
        """More parts, by submission. Those of one submission are best done in a row, as its host then starts once."""
        trials: dict[Hashable, Callable[[], Trial]] = {}
        for submission, settings in self.settings.by_file().items() if self.tries_apart else ():
            own = settings.own(self.problem.kind)
            to_run = [name for name in self.to_run if Algorithm.named(name).heuristic in own]
            to_audit = [name for name in self.to_audit if name in own or name in heuristics_for(self.problem.kind)]
            if to_run or own.keys() & to_audit:
                submissions = Submissions(allowance=self.submissions.allowance)
                alone = SearchJob(
                    self.problem, Listed((), ()), settings, self.pictured, to_run, to_audit, [], {}, submissions
                )
                trials[submission] = alone.trial
        return trials

    def trial(self) -> Trial:
        solver = hosted_solver(solver_for, self.problem, self.settings, self.submissions.allowance)
        trial, own = self._search(solver, self.to_run), self.settings.own(self.problem.kind)
        trial.audits = {name: audit for name, audit in self._audits(solver, self.to_audit).items() if name in own}
        return trial

    def failed(self, message: str) -> "SearchJob":
        return dataclasses.replace(self, failure=message)

    def finish(self, parts: list[Reply | Trial]) -> Files:
        return self.files_of(self.solve(parts))

    def solve(self, parts: list[Reply | Trial]) -> Solved:
        try:
            return self._failed_result() if self.failure else self._result(parts)
        except UnsteadyProblem as error:
            return self.failed(str(error))._failed_result()

    def files_of(self, solved: Solved) -> Files:
        from solvers.reports.problem.folder import draw_problem

        files = {RESULTS: as_json(self._results(solved), ["runs"])}
        for name, recording in solved.recordings.items():
            files[stem_of(name) + RECORDING_SUFFIX] = as_script(name, recording)
        return files | draw_problem(solved, view_of(solved))

    def _with_stored(self, new_runs: list[Run]) -> Solved:
        """The new runs with the stored ones that they do not replace."""
        stored = [run for run in self.stored_runs if not self._is_dropped(run)]
        runs = {run.algorithm: run for run in [*map(self._aged, stored), *new_runs]}
        ordered = sorted(runs.values(), key=lambda run: run.entry.rank)
        mark_optimal(ordered, self.listed.published)
        standing = runs.keys() - {run.algorithm for run in new_runs}
        kept = {name: from_script(script) for name, script in self.stored_recordings.items() if name in standing}
        dropped = {run.entry.heuristic for run in self.stored_runs} - {run.entry.heuristic for run in ordered}
        audits = {name: audit for name, audit in self.stored_audits.items() if name not in dropped}
        return Solved(self.problem, self.listed, ordered, self.pictured, audits, kept)

    def _is_dropped(self, run: Run) -> bool:
        if self.problem.version and not run.judgement:  # under other code, even its path may be none
            return Key.parse(run.key).solvers != solvers_key(self.problem)
        return self.drops_earlier_submissions and is_of_an_earlier_submission(run, self.listed)

    def _aged(self, run: Run) -> Run:
        """A run of other solvers than these is still shown, but proves nothing."""
        if not run.key or Key.parse(run.key).solvers == solvers_key(self.problem):
            return run
        return dataclasses.replace(
            run, key="", lower_bound=0, message=f"{run.message} From an earlier version.".strip()
        )

    def _failed_result(self) -> Solved:
        """The fault is not its own, so a submission keeps the run that it has."""
        standing = {run.algorithm for run in self.stored_runs if run.judgement or self._can_repeat(run)}
        names = [*self.to_run, *self.submissions.algorithms]
        failed = [Run(name, "error", message=self.failure) for name in names if name not in standing]
        for run in failed:
            run.judgement = self._judgement_begun(run)
        return self._with_stored(failed)

    def _judgement_begun(self, run: Run) -> Judgement | None:
        """None for a run that is no submission's."""
        own = self.settings.own(self.problem.kind).get(run.entry.heuristic or "")
        if run.entry.who:
            who, by = self.submissions.authors[run.entry.who]
            return Judgement(who=who, by=by, measured=[])
        return Judgement(who=own.who, by="heuristic") if own and own.who else None

    def _judged(self, own_runs: list[Run], replies: list[Reply]) -> list[Run]:
        """Our new runs, with those of the submissions' heuristics weighed, and a run for each reply."""
        replies = replies + [answer.reply for answer in self.submissions.answers]
        weighed = [(run, judgement) for run in own_runs if (judgement := run.judgement or self._judgement_begun(run))]
        if not replies and not weighed:
            return own_runs
        work = functools.partial(self._refereed, own_runs, weighed, replies)
        return where_it_may_run(self.problem, self.submissions.allowance, 1 + len(replies), work)

    def _refereed(self, own_runs: list[Run], weighed: list[tuple[Run, Judgement]], replies: list[Reply]) -> list[Run]:
        current = [*filter(self._can_repeat, self.stored_runs), *own_runs]
        own = self.settings.own(self.problem.kind)
        witnesses = [run for run in current if run.entry.heuristic not in own and not run.is_assumed]
        referee = Referee(checker_of(self.problem), solver_for, self.settings, witnesses)
        for run, judgement in weighed:
            referee.weigh(run, judgement)
            if any(entry.marking.most_expanded for entry in self.listed.entries):
                referee.examiner.note_our_count(judgement)
        return own_runs + list(map(referee.judge, replies))

    def _failed_run(self, name: str, error: Exception) -> Run:
        fault = error.fault if isinstance(error, Stopped) else "crash"
        run = Run(name, "limit" if fault == "time" else "error", message=_explained(error))
        if judgement := self._judgement_begun(run):
            run.judgement = judgement | Judgement(fault=fault)
        return run

    def _search(self, solver: Solver, algorithms: list[str]) -> Trial:
        trial = Trial()
        for name in algorithms:
            try:
                run = solver.run(name)
                run.key, run.seconds = str(run_key(self.problem, name, self.settings)), round(run.seconds, 6)
                if self.pictured and run.taken:
                    trial.recordings[name] = solver.record(run)
            except UnsteadyProblem:
                raise
            except Exception as error:
                run = self._failed_run(name, error)
            trial.runs.append(run)
        return trial

    def _result(self, parts: list[Reply | Trial]) -> Solved:
        solver = hosted_solver(solver_for, self.problem, self.settings, self.submissions.allowance)
        trials = [self._own_trial(solver), *(part for part in parts if isinstance(part, Trial))]
        replies = [part for part in parts if isinstance(part, Reply)]
        whole = Trial()
        for trial in trials:
            whole.runs += trial.runs
            whole.recordings |= trial.recordings
            whole.audits |= trial.audits
        solved = self._with_stored(self._judged(whole.runs, replies))
        solved.recordings |= whole.recordings
        solved.audits |= {name: whole.audits[name] for name in self.to_audit}
        if self.pictured:
            self._record_the_stored_runs(solver, solved, whole.recordings.keys())
        self._survey(solver, solved)
        if self.pictured:
            self._estimate_the_best_path(solver, solved)
        return solved

    @property
    def _tried_apart(self) -> Collection[str]:
        return self.settings.own(self.problem.kind) if self.tries_apart else ()

    def _own_trial(self, solver: Solver) -> Trial:
        """All that is not tried apart."""
        apart = self._tried_apart
        trial = self._search(solver, [name for name in self.to_run if Algorithm.named(name).heuristic not in apart])
        trial.audits = self._audits(solver, [name for name in self.to_audit if name not in apart])
        return trial

    def _record_the_stored_runs(self, solver: Solver, solved: Solved, recorded: Collection[str]) -> None:
        for run in filter(self._can_repeat, solved.runs):
            if run.taken and run.algorithm not in recorded and self._needs_recording(solved, run):
                with contextlib.suppress(*_EXPECTED_FAILURES):  # the result stands without its pictures
                    solved.recordings[run.algorithm] = solver.record(run)

    def _survey(self, solver: Solver, solved: Solved) -> None:
        wanted = Wanted(
            best=solved.best,
            is_unsolvable=solved.verdict.status == "unsolvable",
            reach="reach" in self.listed.surveyed,
            soft_locks="softlocks" in self.listed.surveyed,
            pictures=self.pictured,
        )
        try:
            solved.survey = solver.survey(wanted)
        except UnsteadyProblem:
            raise
        except UserCodeError as error:
            solved.survey.failure = str(error)

    def _estimate_the_best_path(self, solver: Solver, solved: Solved) -> None:
        best = solved.best
        if not best or not best.optimal or not 0 < (best.steps or 0) <= _MOST_ESTIMATED_MOVES:
            return
        current = [run.algorithm for run in solved.runs if self._can_repeat(run)]
        for name in heuristics_in_play(self.problem, current, self.settings):
            if name not in self._tried_apart:
                with contextlib.suppress(*_EXPECTED_FAILURES):  # its runs tell of that
                    solved.estimates[name] = solver.estimates_along(name, best)

    def _needs_recording(self, solved: Solved, run: Run) -> bool:
        stored = solved.recordings.get(run.algorithm)
        return stored is None or ("trace" in stored and len(stored["trace"]["steps"]) != self.settings.traced(run))

    def _can_repeat(self, run: Run) -> bool:
        """Not if it is left from other settings, such as a heuristic that is no longer given."""
        return Key.parse(run.key) == run_key(self.problem, run.algorithm, self.settings)

    def _audits(self, solver: Solver, heuristics: list[str]) -> dict[str, Audit]:
        if not heuristics:
            return {}
        audits, built_in = dict[str, Audit](), heuristics_for(self.problem.kind)
        for name in heuristics:
            if name not in built_in or built_in[name].needs_tables:  # the others cannot fail
                try:
                    audits |= solver.audit((name,))
                except UnsteadyProblem:
                    raise
                except _EXPECTED_FAILURES as error:
                    audits[name] = Audit(admissible=None, consistent=None, error=_explained(error))
        sound = [name for name in heuristics if "error" not in audits.get(name, {})]
        try:
            audits |= solver.audit(tuple(sound))  # together, to learn which dominates which
        except UserCodeError:  # one that fails only now and then must not cost the others theirs
            audits |= solver.audit(tuple(name for name in sound if name in built_in))
        audits = {name: audits[name] for name in heuristics}
        keys = {name: str(heuristic_key(self.problem, name, self.settings)) for name in audits}
        return {name: audit | Audit(key=keys[name]) for name, audit in audits.items()}

    def _expansions(self, solved: Solved, run: Run) -> Json:
        trace = solved.recordings.get(run.algorithm, {}).get("trace")
        states = [trace["nodes"][step["node"]]["state"] for step in trace["steps"]] if trace else []
        return {"expansions": list(map(self.problem.traced_as_json, states))} if states and states[0] else {}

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
        if solved.survey.soft_locks:
            results["soft_locks"] = solved.survey.soft_locks
        return results


def finish_some(jobs: list[SearchJob]) -> list[Files]:
    """As many as are soon solved, and at least one. They are drawn afterwards, as like work in a row is quicker."""
    solved, deadline = list[Solved](), time.monotonic() + _SECONDS_FOR_A_BUNDLE
    for job in jobs:
        solved.append(job.solve([]))
        if time.monotonic() >= deadline:
            break
    return list(map(SearchJob.files_of, jobs, solved))
