"""Every bar and line chart that a page shows, through chart_svg.html.

Every problem has five, and matplotlib would take longer over them than all else together.
"""

from collections.abc import Callable, Sequence

import numpy as np

from solvers.reports.charts.chart import FAINT, INK, KEY_ROW, THEME, WIDTH, Axis, Lines, Span
from solvers.reports.pages import render

_POINTS = 72  # to an inch
_TOP, _BELOW, _BAR_ROW = 0.1, 0.5, 0.26
_MARKERS = {
    "o": "M-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0", "s": "M-2.3-2.3h4.6v4.6h-4.6z", "^": "M0-3l3 5.4h-6z",
    "D": "M0-3.2l3.2 3.2-3.2 3.2-3.2-3.2z", "v": "M0 3l3-5.4h-6z", "P": "M-1-3h2v2h2v2h-2v2h-2v-2h-2v-2h2z",
    "X": "M0-1.4l1.5-1.5 1.4 1.4-1.5 1.5 1.5 1.5-1.4 1.4-1.5-1.5-1.5 1.5-1.4-1.4 1.5-1.5-1.5-1.5 1.4-1.4z",
}  # fmt: skip
Scale = Callable[[Sequence[float] | np.ndarray], list[float]]


def _scale(span: Span, first: float, last: float) -> Scale:
    """From an axis to the page; `first` and `last` are in inches."""
    slope = (last - first) / (span[1] - span[0])
    return lambda values: (_POINTS * (first + slope * (np.asarray(values, float) - span[0]))).round(1).tolist()


def _ticks(axis: Axis, span: Span, scale: Scale) -> list[tuple[float, str]]:
    places, names = axis.ticks(*span)
    return list(zip(scale(places), names))


def _chart(height: float, left: float, right: float, **parts: object) -> bytes:
    edges = [round(_POINTS * inches, 1) for inches in (WIDTH, height, left, WIDTH - right, _TOP, height - _BELOW)]
    return render("chart_svg.html", edges=edges, ink=INK, faint=FAINT, theme=THEME.decode(), **parts)


def bar_chart(
    names: Sequence[str], colours: Sequence[str], values: Sequence[float], texts: Sequence[str], axis: Axis
) -> bytes:
    height, ends = 0.7 + _BAR_ROW * len(names), axis.scaled(values)
    left, right = 0.2 + 0.078 * max(map(len, names)), 0.15 + 0.088 * max(map(len, texts))
    across = _scale(span := axis.span(ends), left, WIDTH - right)
    rows = _scale((-0.6, len(names) - 0.4), _TOP, height - _BELOW)(range(len(names)))
    bars = list(zip(names, colours, across(ends), rows, texts))
    return _chart(height, left, right, x=axis, x_ticks=_ticks(axis, span, across), y=None, bars=bars, lines=())


def _points(xs: Sequence[float], ys: Sequence[float]) -> str:
    return " ".join([f"{x:g},{y:g}" for x, y in zip(xs, ys)])


def line_chart(lines: Lines) -> bytes:
    """The key stands on the right, in the order of the series."""
    (height, right), (x_span, y_span), drawn = lines.height_and_key, lines.spans, []
    across, up = _scale(x_span, 0.7, WIDTH - right), _scale(y_span, height - _BELOW, _TOP)
    for place, line in enumerate(lines.series):
        xs, ys = across(lines.x.scaled(line.x)), up(lines.y.scaled(line.y))
        corners = (np.repeat(xs, 2)[1:].tolist(), np.repeat(ys, 2).tolist()) if lines.stepped else (xs, ys)
        (dashes, marker), marked = lines.look(place), lines.marked_points(line)
        drawn.append({
            "series": line,
            "points": _points(*corners),
            "band": _points(xs + xs[::-1], up([*line.low, *line.high[::-1]])) if len(line.low) else "",
            "dashes": " ".join(f"{1.6 * length:g}" for length in dashes),
            "marker": _MARKERS.get(marker),
            "marked": list(zip(xs[marked], ys[marked])),
            "notes": list(zip(line.notes, xs, ys)),
            "level": round(_POINTS * (_TOP + (place + 0.5) * KEY_ROW), 1),
        })  # fmt: skip
    ticks = {"x_ticks": _ticks(lines.x, x_span, across), "y_ticks": _ticks(lines.y, y_span, up)}
    return _chart(height, 0.7, right, x=lines.x, y=lines.y, lines=drawn, bars=(), **ticks)
