"""One algorithm against another, problem by problem: the wins, and the scatter plot."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from solvers.reports.charts.chart import short_number, shortened
from solvers.reports.charts.plots import chart, paper_chart
from solvers.reports.palette import CROWD, FAULT, POINT
from solvers.reports.site.comparison import Comparison
from solvers.reports.words import counted
from solvers.search.algorithm import Algorithm
from solvers.search.result import same_cost

# For each count: its name on an axis, its unit there, the least that a log scale shows, and what winning on it is.
MEASURES = {
    "expanded": ("states expanded", 1, 1, "expands fewer states"),
    "generated": ("nodes generated", 1, 1, "generates fewer nodes"),
    "seconds": ("milliseconds", 1000, 0.001, "is quicker"),
    "cost": ("cost", 1, 1, "finds a cheaper path"),
}
_DISTINCT_PLACES = 400  # along an axis; points closer than that are drawn once


@dataclass(frozen=True)
class Duel:
    group: str
    titles: tuple[str, ...]
    values: dict[str, np.ndarray]  # [side, problem]; infinite where that side did not solve it

    @classmethod
    def among(cls, comparison: Comparison, effort: str) -> Iterator["Duel"]:
        for rivals in dict.fromkeys(summary.versus for summary in comparison.summaries if summary.versus):
            lines = [line for line, summary in enumerate(comparison.summaries) if summary.versus == rivals]
            sides = [(runs, np.isin(runs["line"], lines)) for runs in map(comparison.runs.__getitem__, rivals)]
            values = {
                count: np.array([np.where(np.isnan(runs["cost"]), np.inf, runs[count])[kept] for runs, kept in sides])
                for count in ((effort, "seconds", "cost") if comparison.has_fair_times else (effort, "cost"))
            }
            told = {count: both for count, both in values.items() if not np.isnan(both).any()}
            yield cls(comparison.name, tuple(Algorithm.named(name).title for name in rivals), told)

    def wins(self, count: str) -> tuple[int, int, int]:
        """The first's, the second's, and the ties. To solve a problem alone is to win it."""
        pairs = [pair for pair in self.values[count].T.tolist() if min(pair) < math.inf]
        apart = [
            first < second for first, second in pairs if max(first, second) == math.inf or not same_cost(first, second)
        ]
        return sum(apart), len(apart) - sum(apart), len(pairs) - len(apart)

    @property
    def sentence(self) -> str:
        (first, second), is_unsolved = self.titles, np.isinf(self.values["cost"])
        sentences = [f"{first} against {second}, on {counted(is_unsolved.shape[1], 'problem')}."]
        for count in self.values:
            won, lost, tied = self.wins(count)
            sentences.append(f"It {MEASURES[count][3]} on {won:,}, loses on {lost:,} and ties on {tied:,}.")
        alone = (~is_unsolved & is_unsolved[::-1]).sum(axis=1)
        sentences += [
            f"{count:,} of the wins of {title} are problems that it alone solved."
            for title, count in zip(self.titles, alone)
            if count
        ]
        if neither := is_unsolved.all(axis=0).sum():
            sentences.append(f"Neither solved {neither:,}.")
        return " ".join(sentences)


@dataclass(frozen=True)
class Scatter:
    """On log axes, with the diagonal. What one side did not solve lies on that side's far edge."""

    duel: Duel
    count: str

    def _draw(self, axes: Any, size: float) -> None:
        label, unit, least, _ = MEASURES[self.count]
        powers = np.log10(np.maximum(self.duel.values[self.count] * unit, least))
        finite = powers[np.isfinite(powers)] if np.isfinite(powers).any() else np.zeros(1)
        low, top = math.floor(finite.min() - 0.02), math.ceil(finite.max() + 0.02)
        is_unsolved = np.isinf(powers).any(axis=0)
        edge = top + 0.12 * (top - low) * is_unsolved.any()
        points = np.round(np.minimum(powers, edge) * _DISTINCT_PLACES / (top - low)) * (top - low) / _DISTINCT_PLACES
        axes.plot([low, edge], [low, edge], color=CROWD, linewidth=0.8)
        for kept, marker, colour in ((~is_unsolved, "o", POINT), (is_unsolved, "x", FAULT)):
            style = {"color": colour, "markersize": size, "alpha": 0.8, "clip_on": False}
            axes.plot(*np.unique(points[:, kept], axis=1), marker, **style)
        ticks = list(range(low, top + 1, 1 + (top - low) // 6))
        names = [short_number(10.0**power) for power in ticks]
        axes.set(xlim=(low, edge), ylim=(low, edge))
        for axis, title, wins in zip((axes.xaxis, axes.yaxis), self.duel.titles, self.duel.wins(self.count)):
            unsolved = "\nunsolved" if axis is axes.xaxis else "unsolved"
            axis.set_ticks([*ticks, edge] if edge > top else ticks, [*names, unsolved] if edge > top else names)
            axis.set_label_text(f"{shortened(title)}\n{label}; wins {wins:,}")
        axes.grid()

    def svg(self) -> bytes:
        svg = io.BytesIO()
        with chart(svg, 4.3, 1.0, 0.4, width=4.9) as axes:
            axes.set_position((0.24, 0.2, 0.68, 0.77))
            self._draw(axes, 5)
        return svg.getvalue()

    def pdf(self, style_file: Path | None) -> bytes:
        pdf = io.BytesIO()
        with paper_chart(pdf, 3.2, "".join(self.duel.titles), style_file) as axes:
            self._draw(axes, 3.5)
        return pdf.getvalue()
