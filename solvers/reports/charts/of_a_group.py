"""The charts of one group of problems: in the index, and as files for a paper."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solvers.reports.charts.chart import Axis, Lines, Series, on_white, sweep_lines
from solvers.reports.charts.choices import FigureChoices
from solvers.reports.charts.plots import inline, lines_as_pdf
from solvers.reports.charts.templated import line_chart
from solvers.reports.palette import colour_of
from solvers.reports.site.comparison import Comparison, geometric_mean
from solvers.reports.site.duel import MEASURES, Duel, Scatter
from solvers.reports.subject import Files
from solvers.search.algorithm import Algorithm, sweeps_among

_MOST_POINTS, _SHOWN_AT_FIRST = 60, 6


class Figure(NamedTuple):
    title: str
    alt: str
    svg: str  # to stand in the page
    files: Files
    algorithms: Sequence[str] = ()  # of its lines, where a reader may pick among them
    at_first: Sequence[str] = ()


def figures_of(
    comparison: Comparison, duels: list[Duel], stem: str, choices: FigureChoices, looks: list[str]
) -> list[Figure]:
    """`looks` are all the batch's algorithms, so that each has the same dashes in every chart."""

    def figure(name: str, shown: Lines | Scatter, title: str, alt: str) -> Figure:
        svg, file = line_chart(shown) if isinstance(shown, Lines) else shown.svg(), f"figures/{stem}-{name}"
        files = {f"{file}.svg": on_white(svg)}
        if choices.as_pdf:
            files[f"{file}.pdf"] = (
                lines_as_pdf(shown, choices.style) if isinstance(shown, Lines) else shown.pdf(choices.style)
            )
        return Figure(title, alt, inline(svg, f"{stem}-{name}"), files)

    figures, effort = [], choices.effort
    for place, duel in enumerate(duels):
        for count in (count for count in (effort, "seconds") if count in duel.values):
            name = f"versus-{count}" + (f"-{place + 1}" if place else "")
            title = f"{' against '.join(duel.titles)}: {MEASURES[count][0]}"
            figures.append(figure(name, Scatter(duel, count), title, "Scatter plot with a point for each problem."))
    if sweep := _sweep(comparison, effort):
        alt = "Line chart of the mean cost against the effort, for each value of the sweep."
        figures.append(figure("sweep", sweep, "Cost against effort, over the problems that every value solved", alt))
    names = [
        name
        for name, solved in comparison.solved.items()
        if len(solved["line"]) and name not in comparison.crowd and not np.isnan(solved[effort]).any()
    ]
    if names and sum(summary.verdict.best is not None for summary in comparison.summaries) > 1:
        coverage = "Line chart of how many problems each algorithm solved within an effort."
        growth = "Line chart of each algorithm’s effort against the cost of the best solution."
        pickable = (
            figure(
                "coverage", _coverage(comparison, names, looks, effort), "Problems solved within an effort", coverage
            ),
            figure("growth", _growth(comparison, names, looks, effort), "Effort against solution length", growth),
        )
        figures += [one._replace(algorithms=names, at_first=_spread(comparison, names, effort)) for one in pickable]
    return figures


def _spread(comparison: Comparison, names: list[str], effort: str) -> list[str]:
    """A few that lie apart, from the least effort to the most; and the submissions."""
    ordered = sorted(names, key=lambda name: np.median(comparison.solved[name][effort]))
    places = np.linspace(0, len(names) - 1, _SHOWN_AT_FIRST).round().astype(int)
    judged = {name for summary in comparison.summaries for name in (*summary.judged, *summary.versus)}
    return [name for place, name in enumerate(ordered) if place in places or name in judged]


def _series(name: str, looks: list[str], x: np.ndarray, y: np.ndarray) -> Series:
    return Series(Algorithm.named(name).title, colour_of(name), x.tolist(), y.tolist(), look=looks.index(name))


def _coverage(comparison: Comparison, names: list[str], looks: list[str], effort: str) -> Lines:
    series = []
    for name in names:
        efforts = np.sort(comparison.solved[name][effort])
        ranks = np.unique(np.linspace(0, len(efforts) - 1, _MOST_POINTS).round().astype(int))
        series.append(_series(name, looks, np.append(efforts[0], efforts[ranks]), np.append(0, ranks + 1)))
    return Lines(series, Axis(MEASURES[effort][0], log=True), Axis("problems solved"), stepped=True)


def _growth(comparison: Comparison, names: list[str], looks: list[str], effort: str) -> Lines:
    width = np.ptp(np.concatenate([comparison.solved[name]["best"] for name in names])) / _MOST_POINTS or 1
    series = []
    for name in names:
        solved = comparison.solved[name]
        bands = np.unique(solved["best"] // width, return_inverse=True)[1]
        best, logarithms = (
            np.bincount(bands, values) / np.bincount(bands)
            for values in (solved["best"], np.log(solved[effort].clip(1)))
        )
        series.append(_series(name, looks, best, np.exp(logarithms)))
    across, up = Axis("cost of the best solution"), Axis(f"{effort}, geometric mean", log=True)
    return Lines(series, across, up, marked=True)


def _sweep(comparison: Comparison, effort: str) -> Lines | None:
    """Each sweep's means, over the problems that all its members solved."""
    points = {}
    for members in sweeps_among(name for name, solved in comparison.solved.items() if len(solved["line"])).values():
        runs = [comparison.solved[member.name] for member in members]
        lines = list(set.intersection(*(set(own["line"].tolist()) for own in runs)))
        for member, own in zip(members, runs) if lines else ():
            is_common = np.isin(own["line"], lines)
            points[member] = (
                geometric_mean(own[effort][is_common], effort),
                float(own["cost"][is_common].mean()),
            )
    return sweep_lines(points, f"{MEASURES[effort][0]}, geometric mean", "mean cost") if points else None
