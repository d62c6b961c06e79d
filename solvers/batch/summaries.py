"""Boils a problem's results down to its summary and its checks."""

import math

import numpy as np

from solvers.batch.planning import Options, Task, rivals_on
from solvers.hunt.model import Hunt
from solvers.maze.model import Maze
from solvers.report import words
from solvers.report.shared_maps import sketch_of
from solvers.report.subject import HUNT_FIELDS, RUN_ROW, STATUSES, Check, Mark, Summary
from solvers.search.algorithm import Algorithm
from solvers.search.records import Audit
from solvers.search.result import COUNTS, Json, Run, Verdict, mark_optimal


def summarise(task: Task, results: Json, options: Options, has_thumbnail: bool) -> tuple[Summary, list[Check]]:
    problem, title = task.listed.problem, task.listed.title
    if isinstance(problem, Hunt):
        weights = " ".join(f"{name}={weight:g}" for name, weight in problem.weights._asdict().items())
        common = {"seed": problem.seed, "weights": weights, "name": words.as_text_cell(title)}
        rows = tuple(
            {name: (row | common)[name] for name in HUNT_FIELDS} for row in results["rows"] if not row["left_out"]
        )
        sentence = words.hunt_sentence(results["rows"], problem.swept)
        return Summary(
            task.directory, title, "hunt", problem.size, "", Verdict("solved", None, 0), sentence, hunt_rows=rows
        ), []

    # Only this batch's algorithms count, so that the outcome is that of a clean folder.
    stored = {run.algorithm: run for run in map(Run.from_json, results["runs"])}
    own = [stored[name] for name in task.algorithms]
    mark_optimal(own, task.listed.published)
    verdict = Verdict.of(own, task.listed.published)
    sentence = words.verdict_sentence(problem, own, task.listed.published)
    if len(stored) > len(own):
        on_its_page = words.verdict_sentence(problem, list(stored.values()), task.listed.published)
        sentence += f" Its page adds the runs of earlier commands: {on_its_page}" * (on_its_page != sentence)
    table = np.array([_row(run) for run in own], RUN_ROW)
    group = ", ".join(filter(None, (problem.group, problem.search_rules.name)))
    summary = Summary(
        task.directory, title, problem.kind, problem.size, group, verdict, sentence, task.algorithms, table
    )
    summary.cost_is_moves, summary.bucket = problem.cost_is_moves, task.listed.entries[0].bucket
    if (
        isinstance(problem, Maze)
        and not has_thumbnail
        and (solved := [run for run in stored.values() if run.steps is not None])
    ):
        best = min(solved, key=lambda run: run.cost or 0)
        summary.sketch = sketch_of(problem, task.listed.shared_map, best, is_small=True)
    summary.versus = rivals_on(problem, task.algorithms, options)
    judged = [run for run in own if run.judgement]
    if judged:
        summary.judged, summary.marks = tuple(run.algorithm for run in judged), _marks(judged, results["audits"])
    checks = [
        Check(entry.source, task.directory, entry.title, entry.expect.name, entry.expect.failure(verdict))
        for entry in task.listed.entries
        if entry.expect
    ]
    sealed_off = results.get("sealed_off", {})
    failure = words.reach_failure(sealed_off.get("cells"), sealed_off.get("first", ()))
    checks += [
        Check(e.source, task.directory, e.title, "reach=all", failure) for e in task.listed.entries if e.must_reach_all
    ]
    errors: dict[str, list[str]] = {}
    for run in own:
        if run.status == "error" and not run.entry.who:
            errors.setdefault(run.message, []).append(run.algorithm)
    for name in options.settings.own(problem.kind):
        if message := results["audits"].get(name, {}).get("error"):
            errors.setdefault(message, [f"the audit of {name}"])
    checks += [error_check(task, ", ".join(names), message) for message, names in errors.items()]
    checks += [check for run in judged for check in _entrants_checks(task, run, "optimal" in options.require)]
    return summary, checks + _required(task, results["audits"], options)


def _marks(judged: list[Run], audits: dict[str, Audit]) -> dict[str, Mark]:
    """An entrant's program or answer counts; else the worst run of its heuristic."""
    marks: dict[str, Mark] = {}
    for run in sorted(judged, key=lambda run: (bool(run.entry.who), STATUSES.index(run.status), run.cost or 0)):
        assert run.judgement
        who, fault, mistake = run.judgement["who"], run.judgement.get("fault"), run.judgement.get("mistake", "")
        audit = audits.get(run.entry.heuristic or "")
        verdicts = {test: audit.get(test) for test in ("admissible", "consistent", "error")} if audit else None
        earlier = marks[who].audit if who in marks else None
        marks[who] = Mark(run.algorithm, run.status, run.cost, run.optimal, fault, mistake, verdicts or earlier)
    return marks


def _entrants_checks(task: Task, run: Run, must_be_optimal: bool) -> list[Check]:
    """A run that was stopped has not passed, and fails only where more is required."""
    name, errors = run.entry.written, (run.judgement or {}).get("errors", "")
    if run.status == "error":
        return [error_check(task, name, f"{run.message}\n{errors}".strip())] * bool(run.entry.who)
    if not must_be_optimal and (run.status == "limit" or not run.entry.who):
        return []
    failure = run.message if run.status in ("wrong", "limit") else ""
    if must_be_optimal and run.status == "solved" and not run.optimal:
        failure = run.message if run.optimal is False else "No optimum could be proven to hold it against."
    check = f"{name} is {'optimal' if must_be_optimal else 'right'}"
    return [
        Check(task.listed.entries[0].source, task.directory, task.listed.title, check, failure and f"{name}: {failure}")
    ]


def _row(run: Run) -> tuple:
    cost, steps = (math.nan, math.nan) if run.cost is None else (run.cost, run.steps)
    optimal = -1 if run.optimal is None else run.optimal
    counts = (-1 if count is None else count for count in map(run.count, COUNTS))
    return STATUSES.index(run.status), cost, steps, optimal, *counts


def error_check(task: Task, what: str, message: str) -> Check:
    return Check(task.listed.entries[0].source, task.directory, task.listed.title, what, message, is_error=True)


def unreported(task: Task, message: str) -> tuple[Summary, list[Check]]:
    """For a problem whose page could not even be drawn."""
    problem = task.listed.problem
    table = np.array([_row(Run(name, "error")) for name in task.algorithms], RUN_ROW)
    verdict, sentence = Verdict("error", None, 0), "No result: the work on this problem failed."
    summary = Summary(
        task.directory,
        task.listed.title,
        problem.kind,
        problem.size,
        "",
        verdict,
        sentence,
        task.algorithms,
        table,
        has_page=False,
    )
    return summary, [error_check(task, "the report", message)]


def _required(task: Task, audits: dict[str, Audit], options: Options) -> list[Check]:
    """`--require` judges the user's heuristics or, with none given, those that the runs used."""
    settings, checks = options.settings, []
    used = [Algorithm.named(name).heuristic for name in task.algorithms]
    names = settings.own(task.listed.problem.kind) if settings.heuristics else dict.fromkeys(filter(None, used))
    for name in names:
        for test in options.required_tests if "counterexamples" in audits.get(name, {}) else ():
            example = audits[name]["counterexamples"].get(test)
            failure = f"{name} is not {test}: {words.counterexample_sentence(example)}" if example else ""
            checks.append(
                Check(task.listed.entries[0].source, task.directory, task.listed.title, f"{name} is {test}", failure)
            )
    return checks
