"""The charts on a searched problem's pages."""

import functools
import json

import numpy as np

from solvers.report.charts import Axis, Series, bar_chart, line_chart, sweep_chart
from solvers.report.palette import colour_of
from solvers.report.subject import Files, Solved
from solvers.search.algorithm import sweeps_among
from solvers.search.catalogue import heuristic_title
from solvers.search.records import Audit

_TRUTH = "#8a909c"
_MOST_POINTS = 300


def run_charts(solved: Solved) -> Files:
    runs = [run for run in solved.runs if run.expanded]
    if not runs:
        return {}
    names, colours = [run.entry.title for run in runs], [colour_of(run.algorithm) for run in runs]

    def bars(values: list[float], pattern: str, label: str) -> bytes:
        texts = [f"{value:{pattern}}{' (limit)' * (run.status == 'limit')}" for run, value in zip(runs, values)]
        return bar_chart(names, colours, values, texts, Axis(label, log=max(values) > 30 * min(values)))

    charts = {
        "nodes.svg": bars([run.expanded for run in runs], ",", "states expanded"),
        "time.svg": bars([max(run.seconds * 1000, 0.001) for run in runs], ",.2f", "milliseconds"),
    }
    frontiers = [
        Series(name, colour, [x for x, _ in run.frontier_sizes], [y for _, y in run.frontier_sizes])
        for name, colour, run in zip(names, colours, runs)
        if run.frontier_sizes
    ]
    if frontiers:
        charts["frontier.svg"] = line_chart(
            frontiers, Axis("states expanded", log=True), Axis("states waiting", log=True)
        )
    if solved.estimates:
        charts["heuristics.svg"] = _estimates_chart(solved)
    results = {run.algorithm: (run.expanded, run.cost) for run in runs if run.cost is not None}
    if swept := [member for members in sweeps_among(results).values() for member in members]:
        charts["sweep.svg"] = sweep_chart({member: results[member.name] for member in swept})
    return charts


def _estimates_chart(solved: Solved) -> bytes:
    assert solved.best
    costs = solved.problem.costs_along(solved.best)
    remaining = np.append(np.cumsum(costs[::-1])[::-1], 0)
    steps = np.unique(np.linspace(0, len(costs), _MOST_POINTS).round().astype(int))
    series = [Series("true distance", _TRUTH, steps.tolist(), remaining[steps].tolist(), dashed=True)]
    for name, estimates in solved.estimates.items():
        series.append(
            Series(heuristic_title(name), colour_of(name), steps.tolist(), np.take(estimates, steps).tolist())
        )
    return line_chart(series, Axis("moves along an optimal path"), Axis("distance to the goal"))


def audit_chart(audits: dict[str, Audit]) -> bytes:
    return _audit_chart(json.dumps({name: (colour_of(name), audit["curve"]) for name, audit in audits.items()}))


@functools.lru_cache(maxsize=16)
def _audit_chart(curves: str) -> bytes:
    """Problems with one goal share this chart."""
    series = []
    for name, (colour, curve) in json.loads(curves).items():
        distance, low, mean, high = zip(*curve)
        series.append(Series(heuristic_title(name), colour, distance, mean, low, high))
    truth = Series("true distance", _TRUTH, distance, distance, dashed=True)
    return line_chart([truth, *series], Axis("true distance"), Axis("estimate"))
