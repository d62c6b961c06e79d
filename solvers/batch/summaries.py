"""Boils a problem's results down to its summary and its checks."""

import math
from collections.abc import Iterator

import numpy as np

from solvers.batch.planning import Options, Task, counted_searches, rivals_on
from solvers.formats.entries import SURVEY_CHECKS, Entry, Played
from solvers.kinds.table import KINDS, part_of
from solvers.reports import words
from solvers.reports.subject import OPTIMAL, RUN_ROW, STATUSES, Check, Summary
from solvers.reports.words import failure_of
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.records import Audit
from solvers.search.result import COUNTS, Json, Run, Verdict, format_cost, mark_optimal


def summarise(task: Task, results: Json, options: Options, has_thumbnail: bool) -> tuple[Summary, list[Check]]:
    problem, title = task.listed.problem, task.listed.title
    if isinstance(problem, Played):
        return part_of(problem.kind, "job").summary(problem, title, results), []

    # Only this batch's algorithms count, so that the outcome is that of a clean folder.
    stored = {run.algorithm: run for run in map(Run.from_json, results["runs"])}
    own = [stored[name] for name in task.algorithms]
    mark_optimal(own, task.listed.published)
    summary = _summary(task, problem, own, list(stored.values()), has_thumbnail)
    summary.versus = rivals_on(problem, task.algorithms, options)
    checks = _checks_of_the_lines(task, own, results)
    for entry in task.listed.entries:
        checks += _checks_of_the_count(entry, stored, options)
    checks += _errors(task, own, results["audits"], options)
    return summary, checks + _required(task, results["audits"], options)


def _summary(task: Task, problem: Problem, own: list[Run], every: list[Run], has_thumbnail: bool) -> Summary:
    listed = task.listed
    verdict = listed.verdict(own)
    sentence = words.verdict_sentence(problem, own, verdict)
    if len(every) > len(own):
        on_its_page = words.verdict_sentence(problem, every, listed.verdict(every))
        if on_its_page != sentence:
            sentence += f" Its page adds the runs of earlier commands: {on_its_page}"
    summary = Summary(
        task.directory,
        listed.title,
        problem.kind,
        problem.size,
        ", ".join(filter(None, (problem.group, problem.search_rules.name))),
        verdict,
        sentence,
        task.algorithms,
        np.array([_row(run) for run in own], RUN_ROW),
        cost_is_moves=problem.cost_is_moves,
        has_fair_times=not KINDS[problem.kind].shares_work,
        bucket=listed.entries[0].bucket,
        judged={run.algorithm: run.judgement["who"] for run in own if run.judgement},
    )
    maps, solved = part_of(problem.kind, "maps"), [run for run in every if run.steps is not None]
    if maps and solved and not has_thumbnail:
        best = min(solved, key=lambda run: run.cost or 0)
        summary.sketch = maps.sketch_of(problem, listed.shared_map, best, is_small=True)
    return summary


def _errors(task: Task, runs: list[Run], audits: dict[str, Audit], options: Options) -> list[Check]:
    """One for each message, with all that failed with it."""
    failed: dict[str, list[str]] = {}
    for run in runs:
        if run.status == "error" and not run.entry.who:
            failed.setdefault(run.message, []).append(run.algorithm)
    for name in options.settings.own(task.listed.problem.kind):
        if message := audits.get(name, {}).get("error"):
            failed.setdefault(message, [f"the audit of {name}"])
    return [error_check(task, ", ".join(names), message) for message, names in failed.items()]


def _checks_of_the_lines(task: Task, runs: list[Run], results: Json) -> list[Check]:
    sealed_off, entries = results.get("sealed_off", {}), task.listed.entries
    failures = {
        "reach": words.reach_failure(sealed_off.get("cells"), sealed_off.get("first", ())),
        "softlocks": words.soft_lock_failure(results.get("soft_locks")),
    }
    outcomes = list(task.listed.checks(runs))
    outcomes += [
        (entry, f"{name}={SURVEY_CHECKS[name]}", failures[name]) for entry in entries for name in entry.surveyed
    ]
    return [
        Check(entry.source, task.directory, entry.title, name, failure_of(entry.doubts, failure), is_of_a_line=True)
        for entry, name, failure in outcomes
    ]


def _checks_of_the_count(entry: Entry, runs: dict[str, Run], options: Options) -> Iterator[Check]:
    """Of several tiers, the strictest must be met."""
    counted = [runs[name] for name in counted_searches(entry, options)]
    for run in counted[1:] or counted:
        tiers = entry.marking.tiers(counted[0].expanded if counted[0].status != "limit" else None)
        failure = ""
        if not tiers or run.status not in ("solved", "unsolvable"):
            failure = (
                f"most-expanded= is not met, as {run.entry.title if tiers else counted[0].entry.title} did not finish"
            )
        elif run.expanded > tiers[-1]:
            failure = (
                f"{run.entry.title} expands {run.expanded:,} states, more than the {format_cost(tiers[-1])} allowed"
            )
        name = f"{run.algorithm} meets most-expanded={entry.marking.most_expanded}"
        yield Check(entry.source, entry.problem.directory, entry.title, name, failure, is_of_a_line=True)


def _row(run: Run) -> tuple:
    cost, steps = (math.nan, math.nan) if run.cost is None else (run.cost, run.steps)
    optimal = OPTIMAL[run.optimal]
    counts = (-1 if count is None else count for count in map(run.count, COUNTS))
    return (
        STATUSES.index(run.status),
        cost,
        steps,
        optimal,
        *counts,
        math.nan if run.max_depth is None else run.max_depth,
    )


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
