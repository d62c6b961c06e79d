"""The charts on a searched problem's pages."""

import functools
import json
import statistics
from typing import TypeVar

import numpy as np

from solvers.reports.charts.chart import Axis, Lines, Series, shortened, sweep_lines, with_light_copies
from solvers.reports.charts.templated import bar_chart, line_chart
from solvers.reports.palette import CROWD, colour_of
from solvers.reports.subject import Files, Solved
from solvers.search.algorithm import sweeps_among
from solvers.search.catalogue import heuristic_title
from solvers.search.records import Audit
from solvers.search.result import Run

_TRUTH = "#8a909c"
_MOST_POINTS = 300
T = TypeVar("T")


def apart(solved: Solved, by_heuristic: dict[str, T]) -> dict[str, T]:
    """Without the heuristics of a crowd of submissions."""
    crowd = {run.entry.heuristic for run in solved.crowd}
    return {name: value for name, value in by_heuristic.items() if name not in crowd}


def _bars(solved: Solved, count: str, unit: float, pattern: str, label: str) -> bytes | None:
    """A crowd of submissions gets one bar, for the median of those that solved the problem."""
    crowd = {run.algorithm for run in solved.crowd}
    told = [run for run in solved.runs if run.count(count) and (run.expanded or run.cost is not None)]
    bars = [
        (
            shortened(run.entry.title),
            colour_of(run.algorithm),
            getattr(run, count),
            (" (limit)" if run.status == "limit" else ""),
        )
        for run in told
        if run.algorithm not in crowd and run.status not in ("wrong", "error")
    ]
    if many := [getattr(run, count) for run in told if run.algorithm in crowd and run.cost is not None]:
        bars.append((f"Median of {len(many):,} submissions’ runs", CROWD, statistics.median(many), ""))
    if not bars:
        return None
    names, colours, values, remarks = zip(*bars)
    scaled = [max(value * unit, 0.001) for value in values]
    texts = [f"{value:{pattern}}{remark}" for value, remark in zip(scaled, remarks)]
    return bar_chart(names, colours, scaled, texts, Axis(label, log=max(scaled) > 30 * min(scaled)))


def run_charts(solved: Solved) -> Files:
    """A chart that would have nothing to show is left out."""
    crowd = {run.algorithm for run in solved.crowd}
    runs = [run for run in solved.runs if run.expanded and run.algorithm not in crowd]
    charts = {
        "nodes.svg": _bars(solved, "expanded", 1, ",.0f", "states expanded"),
        "time.svg": _bars(solved, "seconds", 1000, ",.2f", "milliseconds"),
        "frontier.svg": _frontier_chart(runs),
        "heuristics.svg": _estimates_chart(solved) if solved.estimates else None,
        "sweep.svg": _sweep_chart(runs),
    }
    return with_light_copies({name: chart for name, chart in charts.items() if chart})


def _frontier_chart(runs: list[Run]) -> bytes | None:
    series = []
    for run in runs:
        if run.frontier_sizes:
            expanded = [count for count, _ in run.frontier_sizes]
            waiting = [size for _, size in run.frontier_sizes]
            series.append(Series(run.entry.title, colour_of(run.algorithm), expanded, waiting))
    if not series:
        return None
    return line_chart(Lines(series, Axis("states expanded", log=True), Axis("states waiting", log=True)))


def _sweep_chart(runs: list[Run]) -> bytes | None:
    results = {run.algorithm: (run.expanded, run.cost) for run in runs if run.cost is not None}
    points = {member: results[member.name] for members in sweeps_among(results).values() for member in members}
    if not points:
        return None
    return line_chart(sweep_lines(points, "states expanded", "cost"))


def _estimates_chart(solved: Solved) -> bytes:
    assert solved.best
    costs = solved.problem.costs_along(solved.best)
    remaining = np.append(np.cumsum(costs[::-1])[::-1], 0)
    steps = np.unique(np.linspace(0, len(costs), _MOST_POINTS).round().astype(int))
    series = [Series("true distance", _TRUTH, steps.tolist(), remaining[steps].tolist(), dashed=True)]
    for name, estimates in apart(solved, solved.estimates).items():
        series.append(
            Series(heuristic_title(name), colour_of(name), steps.tolist(), np.take(estimates, steps).tolist())
        )
    return line_chart(Lines(series, Axis("moves along an optimal path"), Axis("distance to the goal")))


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
    return line_chart(Lines([truth, *series], Axis("true distance"), Axis("estimate")))
