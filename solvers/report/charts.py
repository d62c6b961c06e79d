"""The two shapes of chart that the site uses, bars and lines, as SVG that is the same on every run.

Margins are fixed, and a log scale is drawn as logarithms on a plain axis: automatic layout and maths
labels would take several times as long as all the rest.
"""

import contextlib
import io
import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from solvers.report.palette import colour_of
from solvers.search.algorithm import Algorithm

_INK, _FAINT = "#4a5060", "#8a909c"
_WIDTH = 6.4
_STYLE: Any = {
    "svg.hashsalt": "pathfolio",
    "svg.fonttype": "none",
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans"],
    "text.parse_math": False,
    "text.color": _INK,
    "axes.labelcolor": _INK,
    "axes.edgecolor": _FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": _INK,
    "ytick.color": _INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": _FAINT,
    "grid.alpha": 0.25,
    "axes.axisbelow": True,
}
_PAGE_STYLE = (
    b"<style>text{font-family:system-ui,sans-serif!important}"
    b"@media (prefers-color-scheme:dark){svg{background:#14161c}text{fill:#c9cdd8!important}}</style></svg>"
)
_one_at_a_time = threading.Lock()  # matplotlib's settings are global, and a cluster's worker has threads


@dataclass(frozen=True)
class Series:
    label: str
    colour: str
    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()  # with `high`, a band around the line
    high: Sequence[float] = ()
    dashed: bool = False
    notes: Sequence[str] = ()  # one beside each point


@dataclass(frozen=True)
class Axis:
    label: str
    log: bool = False
    percent: bool = False
    from_zero: bool = True
    names: Sequence[str] = ()  # for an axis of categories, at 0, 1, 2

    def scaled(self, values: Sequence[float]) -> np.ndarray:
        array = np.asarray(values, float)
        return np.log10(np.where(array > 0, array, 1)) if self.log else array


def short_number(value: float) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:.4g}{suffix}"
    return f"{value:.4g}"


@contextlib.contextmanager
def chart(svg: io.BytesIO, height: float, left: float, right: float, width: float = _WIDTH) -> Iterator[Any]:
    """Axes to draw on, with margins in inches. On leaving, the chart is written to `svg`."""
    import warnings

    import matplotlib
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    with _one_at_a_time, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with fonts of its own
        figure = Figure((width, height), frameon=False)
        box = left / width, 0.5 / height, 1 - (left + right) / width, 1 - 0.6 / height
        yield figure.add_axes(box, facecolor="none")
        drawn = io.BytesIO()
        FigureCanvasSVG(figure).print_svg(drawn, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        svg.write(drawn.getvalue().replace(b"</svg>", _PAGE_STYLE))


def _label_axis(drawn: Any, axis: Axis, low: float, high: float) -> None:
    from matplotlib.ticker import MaxNLocator

    if axis.names:
        drawn.set_ticks(range(len(axis.names)), axis.names)
    elif axis.log:
        powers = range(math.ceil(low), math.floor(high) + 1, 1 + int(high - low) // 7)
        drawn.set_ticks(powers, [short_number(10.0**power) for power in powers])
    else:
        steps = MaxNLocator(6, steps=[1, 2, 5, 10], integer=high >= 2).tick_values(low, high)
        ticks = [tick for tick in steps if low <= tick <= high]
        drawn.set_ticks(ticks, [f"{tick * 100:g}%" if axis.percent else short_number(tick) for tick in ticks])
    drawn.set_label_text(axis.label + ", log scale" * axis.log)


def _span(axis: Axis, values: np.ndarray, from_zero: bool = True) -> tuple[float, float]:
    if axis.log:
        low = math.floor(values.min() - 1e-9 * (values.min() != 0))
        return low, max(low + 1, values.max() + 0.05)
    low = 0 if from_zero else values.min()
    if not axis.from_zero:
        margin = np.ptp(values) * 0.12 or 1
        return max(0, values.min() - margin), values.max() + margin
    return low, 1.02 if axis.percent else low + ((values.max() - low) * 1.03 or 1)


def bar_chart(
    names: Sequence[str], colours: Sequence[str], values: Sequence[float], texts: Sequence[str], axis: Axis
) -> bytes:
    from matplotlib.collections import PolyCollection

    svg, ends = io.BytesIO(), axis.scaled(values)
    low, high = _span(axis, ends)
    with chart(
        svg, 0.7 + 0.26 * len(names), 0.2 + 0.078 * max(map(len, names)), 0.15 + 0.088 * max(map(len, texts))
    ) as axes:
        bars = [
            [(low, row - 0.36), (end, row - 0.36), (end, row + 0.36), (low, row + 0.36)] for row, end in enumerate(ends)
        ]
        axes.add_collection(PolyCollection(bars, facecolors=colours), autolim=False)
        gap = (high - low) * 0.015
        for row, (name, text, end) in enumerate(zip(names, texts, ends)):
            axes.text(low - gap, row + 0.17, name, ha="right")
            axes.text(end + gap, row + 0.17, text)
        axes.set(xlim=(low, high), ylim=(len(names) - 0.4, -0.6), yticks=[])
        _label_axis(axes.xaxis, axis, low, high)
        axes.xaxis.set_label_coords(0.5, -0.27 / (0.1 + 0.26 * len(names)))
        axes.yaxis.set_visible(False)
        axes.grid(axis="x")
    return svg.getvalue()


def line_chart(series: Sequence[Series], x: Axis, y: Axis, marked: bool = False, stepped: bool = False) -> bytes:
    """The key stands on the right, in the order of the series."""
    svg, height = io.BytesIO(), max(3.3, 0.8 + 0.22 * len(series))
    with chart(svg, height, 0.7, 0.45 + 0.07 * max(len(line.label) for line in series)) as axes:
        for place, line in enumerate(series):
            style = {"color": line.colour, "linewidth": 1.8, "linestyle": "--" if line.dashed else "-"}
            marker = "o" if marked or len(line.x) == 1 else ""
            drawstyle = "steps-post" if stepped else "default"
            axes.plot(
                x.scaled(line.x),
                y.scaled(line.y),
                marker=marker,
                markersize=3.5,
                drawstyle=drawstyle,
                clip_on=False,
                **style,
            )
            for note, *point in zip(line.notes, x.scaled(line.x), y.scaled(line.y)):
                offset = (-12, -12) if place % 2 else (4, 4)  # two lines often end close together
                axes.annotate(note, point, offset, textcoords="offset points", size=9, annotation_clip=False)
            if len(line.low):
                axes.fill_between(x.scaled(line.x), line.low, line.high, color=line.colour, alpha=0.16, linewidth=0)
            level = 1 - (place + 0.5) * 0.22 / (height - 0.6)
            axes.plot([1.03, 1.08], [level, level], transform=axes.transAxes, clip_on=False, **style)
            axes.text(1.1, level - 0.015, line.label, transform=axes.transAxes, size=9)
        across = _span(x, np.concatenate([x.scaled(line.x) for line in series]), from_zero=not marked)
        up = _span(y, np.concatenate([y.scaled([*line.y, *line.high]) for line in series]))
        axes.set(xlim=across, ylim=up)
        _label_axis(axes.xaxis, x, *across)
        _label_axis(axes.yaxis, y, *up)
        axes.xaxis.set_label_coords(0.5, -0.27 / (height - 0.6))
        axes.yaxis.set_label_coords(0.25 / _WIDTH, 0.55, axes.figure.transFigure)
        axes.grid()
    return svg.getvalue()


def sweep_chart(points: Mapping[Algorithm, tuple[float, float]], mean: str = "") -> bytes:
    """A line for each family, from each member's effort and cost."""
    series = []
    for family in dict.fromkeys(algorithm.family for algorithm in points):
        members = [algorithm for algorithm in points if algorithm.family == family]
        efforts, costs = zip(*map(points.__getitem__, members))
        notes = [f"@{member.setting:g}" for member in members]
        series.append(Series(family.title, colour_of(family.name), efforts, costs, notes=notes))
    return line_chart(
        series, Axis(f"{mean}states expanded", log=True), Axis(f"{mean}cost", from_zero=False), marked=True
    )


def heat_map(counts: np.ndarray, label: str) -> bytes:
    svg = io.BytesIO()
    with chart(svg, 3.4, 0.55, 0.85, width=4.2) as axes:
        image = axes.imshow(counts, cmap="Purples", interpolation="none", vmin=0, vmax=max(1, counts.max()))
        axes.set(xlabel="column", ylabel="row")
        scale = axes.figure.colorbar(image, cax=axes.figure.add_axes((0.82, 0.15, 0.035, 0.82)), label=label)
        scale.locator.set_params(integer=True)
    return svg.getvalue()
