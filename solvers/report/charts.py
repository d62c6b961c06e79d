"""The shapes of chart that the site uses, as SVG or PDF that is the same on every run.

Margins are fixed, and a log scale is drawn as logarithms on a plain axis: automatic layout and maths
labels would take several times as long as all the rest.
"""

import contextlib
import io
import math
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from solvers.report.palette import colour_of
from solvers.search.algorithm import Algorithm

_INK, _FAINT = "#4a5060", "#8a909c"
_WIDTH, _COLUMN_WIDTH, _KEY_ROW = 6.4, 3.35, 0.22  # inches
# Their counts share no factor, so 28 lines in a row all differ, also in black and white.
_DASHES, _MARKERS = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.5, 1, 1.5))), "os^DvPX"
_MOST_MARKERS = 7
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
_PAPER_STYLE: Any = {"font.size": 8, "pdf.fonttype": 42, "axes.edgecolor": "black"}
_PAPER_STYLE |= dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), "black")
_FONT = b"<style>text{font-family:system-ui,sans-serif!important}</style>"
_DARK = b"<style>@media (prefers-color-scheme:dark){svg{background:#14161c}text{fill:#c9cdd8!important}}</style>"
_WHITE = b'<rect width="100%" height="100%" fill="#fff"/>'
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
    look: int | None = None  # picks its dashes and marker; by default its place does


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
def _styled(style: Any) -> Iterator[None]:
    import matplotlib

    with _one_at_a_time, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with fonts of its own
        yield


@contextlib.contextmanager
def chart(svg: io.BytesIO, height: float, left: float, right: float, width: float = _WIDTH) -> Iterator[Any]:
    """Axes to draw on, with margins in inches. On leaving, the chart is written to `svg`."""
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    with _styled(_STYLE):
        figure = Figure((width, height), frameon=False)
        box = left / width, 0.5 / height, 1 - (left + right) / width, 1 - 0.6 / height
        yield figure.add_axes(box, facecolor="none")
        drawn = io.BytesIO()
        FigureCanvasSVG(figure).print_svg(drawn, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        svg.write(drawn.getvalue().replace(b"</svg>", _FONT + _DARK + b"</svg>"))


@contextlib.contextmanager
def paper_chart(pdf: io.BytesIO, height: float) -> Iterator[Any]:
    """The same for a PDF as wide as a journal's column."""
    from matplotlib.backends.backend_pdf import FigureCanvasPdf
    from matplotlib.figure import Figure

    with _styled(_STYLE | _PAPER_STYLE):
        figure = FigureCanvasPdf(Figure((_COLUMN_WIDTH, height), layout="constrained")).figure
        yield figure.add_subplot()
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})


def on_white(svg: bytes) -> bytes:
    """A chart to take away: light, whatever the reader's theme."""
    return svg.replace(_DARK, b"").replace(b"<defs>", _WHITE + b"<defs>", 1)


def with_light_copies(charts: Mapping[str, bytes]) -> dict[str, bytes]:
    return {**charts, **{name.replace(".svg", "-light.svg"): on_white(svg) for name, svg in charts.items()}}


def inline(svg: bytes, prefix: str) -> str:
    """To stand within a page, whose own styles it must leave alone, and among other charts."""
    text = re.sub(r"(?s)<style.*?</style>|^.*?(?=<svg)", "", svg.decode())
    return re.sub(r"<[^>]+>", lambda tag: re.sub(r'(\bid="|href="#|url\(#)', rf"\g<1>{prefix}-", tag[0]), text)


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


@dataclass(frozen=True)
class Lines:
    series: Sequence[Series]
    x: Axis
    y: Axis
    marked: bool = False  # at every point
    stepped: bool = False

    def _style(self, place: int) -> dict[str, Any]:
        line = self.series[place]

        look = place if line.look is None else line.look
        style = {"linestyle": _DASHES[look % len(_DASHES)], "marker": _MARKERS[look % len(_MARKERS)]}
        return {"color": line.colour, "clip_on": False, **({"linestyle": "--"} if line.dashed else style)}

    def _draw(self, axes: Any, thickness: float) -> list[Any]:
        x, y, drawn = self.x, self.y, []
        for place, line in enumerate(self.series):
            every = -(-len(line.x) // (3 * _MOST_MARKERS if self.marked else _MOST_MARKERS))
            drawn += axes.plot(
                x.scaled(line.x),
                y.scaled(line.y),
                linewidth=thickness,
                markersize=2.6 * thickness,
                markevery=slice((len(line.x) - 1) % every, None, 1 if line.notes else every),
                drawstyle="steps-post" if self.stepped else "default",
                label=line.label,
                gid=f"line-{place}",
                **self._style(place),
            )
            for note, *point in zip(line.notes, x.scaled(line.x), y.scaled(line.y)):
                offset = (-12, -12) if place % 2 else (4, 4)  # two lines often end close together
                axes.annotate(note, point, offset, textcoords="offset points", size="small", annotation_clip=False)
            if len(line.low):
                axes.fill_between(x.scaled(line.x), line.low, line.high, color=line.colour, alpha=0.16, linewidth=0)
        across = _span(x, np.concatenate([x.scaled(line.x) for line in self.series]), from_zero=not self.marked)
        up = _span(y, np.concatenate([y.scaled([*line.y, *line.high]) for line in self.series]))
        axes.set(xlim=across, ylim=up)
        _label_axis(axes.xaxis, x, *across)
        _label_axis(axes.yaxis, y, *up)
        axes.grid()
        return drawn

    def svg(self) -> bytes:
        """The key stands on the right, in the order of the series."""
        svg, height = io.BytesIO(), max(3.3, 0.8 + _KEY_ROW * len(self.series))
        with chart(svg, height, 0.7, 0.55 + 0.07 * max(len(line.label) for line in self.series)) as axes:
            self._draw(axes, 1.6)
            for place, line in enumerate(self.series):
                level = 1 - (place + 0.5) * _KEY_ROW / (height - 0.6)
                style = {"linewidth": 1.6, "markersize": 4.2, "markevery": [1], **self._style(place)}
                axes.plot([1.025, 1.07, 1.115], [level] * 3, transform=axes.transAxes, gid=f"key-{place}", **style)
                axes.text(1.13, level - 0.015, line.label, transform=axes.transAxes, size=9, gid=f"name-{place}")
            axes.xaxis.set_label_coords(0.5, -0.27 / (height - 0.6))
            axes.yaxis.set_label_coords(0.25 / _WIDTH, 0.55, axes.figure.transFigure)
        return svg.getvalue()

    def pdf(self) -> bytes:
        """The key stands below."""
        pdf, columns = io.BytesIO(), 2 if max(len(line.label) for line in self.series) <= 26 else 1
        with paper_chart(pdf, 2.2 + 0.14 * math.ceil(len(self.series) / columns)) as axes:
            drawn, labels = self._draw(axes, 1.0), [line.label for line in self.series]
            style = {"frameon": False, "fontsize": 6.5, "handlelength": 3, "columnspacing": 1}
            axes.figure.legend(drawn, labels, loc="outside lower center", ncols=columns, **style)
        return pdf.getvalue()


def sweep_lines(points: Mapping[Algorithm, tuple[float, float]], mean: str = "") -> Lines:
    """A line for each family, from each member's effort and cost."""
    series = []
    for family in dict.fromkeys(algorithm.family for algorithm in points):
        members = [algorithm for algorithm in points if algorithm.family == family]
        efforts, costs = zip(*map(points.__getitem__, members))
        notes = [f"@{member.setting:g}" for member in members]
        series.append(Series(family.title, colour_of(family.name), efforts, costs, notes=notes))
    return Lines(series, Axis(f"{mean}states expanded", log=True), Axis(f"{mean}cost", from_zero=False), marked=True)


def heat_map(counts: np.ndarray, label: str) -> bytes:
    svg = io.BytesIO()
    with chart(svg, 3.4, 0.55, 0.85, width=4.2) as axes:
        image = axes.imshow(counts, cmap="Purples", interpolation="none", vmin=0, vmax=max(1, counts.max()))
        axes.set(xlabel="column", ylabel="row")
        scale = axes.figure.colorbar(image, cax=axes.figure.add_axes((0.82, 0.15, 0.035, 0.82)), label=label)
        scale.locator.set_params(integer=True)
    return svg.getvalue()
