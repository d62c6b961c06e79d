"""What matplotlib draws, the same on every run: the PDFs, the scatter plots and the heat maps.

Margins are fixed, and a log scale is drawn as logarithms on a plain axis: automatic layout and maths
labels would take several times as long as all the rest.
"""

import contextlib
import io
import math
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from solvers.reports.charts.chart import FAINT, INK, THEME, WIDTH, Axis, Lines, Span
from solvers.reports.fonts import font_file
from solvers.runtime.errors import InputError

_COLUMN_WIDTH = 3.35  # inches
_STYLE: Any = {
    "svg.hashsalt": "pathfolio",
    "svg.fonttype": "none",
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans"],
    "text.parse_math": False,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": INK,
    "ytick.color": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": FAINT,
    "grid.alpha": 0.25,
    "axes.axisbelow": True,
}
_PAPER_STYLE: Any = {"font.size": 8, "pdf.fonttype": 42, "axes.edgecolor": "black"}
_PAPER_STYLE |= {"legend.fontsize": 7, "lines.linewidth": 1.0, "lines.markersize": 2.6}
_PAPER_STYLE |= dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), "black")
_LETTERS_UP_A_SIDE = 26
_one_at_a_time = threading.Lock()  # matplotlib's settings are global, and a cluster's worker has threads


@contextlib.contextmanager
def _styled(style: Any) -> Iterator[None]:
    import matplotlib

    with _one_at_a_time, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with fonts of its own
        yield


@contextlib.contextmanager
def chart(svg: io.BytesIO, height: float, left: float, right: float, width: float = WIDTH) -> Iterator[Any]:
    """Axes to draw on, with margins in inches. On leaving, the chart is written to `svg`."""
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    with _styled(_STYLE):
        figure = Figure((width, height), frameon=False)
        box = left / width, 0.5 / height, 1 - (left + right) / width, 1 - 0.6 / height
        yield figure.add_axes(box, facecolor="none")
        drawn = io.BytesIO()
        FigureCanvasSVG(figure).print_svg(drawn, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        svg.write(drawn.getvalue().replace(b"</svg>", THEME + b"</svg>"))


@contextlib.contextmanager
def paper_chart(pdf: io.BytesIO, height: float, words: str, style_file: Path | None) -> Iterator[Any]:
    """The same for a PDF that holds these words. It is as wide as a journal's column, unless the style has a size."""
    from matplotlib import font_manager, rc_params_from_file
    from matplotlib.backends.backend_pdf import FigureCanvasPdf
    from matplotlib.figure import Figure

    font_manager.fontManager.addfont(file := font_file(words))
    style = _STYLE | _PAPER_STYLE | {"font.family": ["sans-serif", font_manager.get_font(file).family_name]}
    style |= dict(rc_params_from_file(style_file, fail_on_error=True, use_default_template=False)) if style_file else {}
    with _styled(style):
        figure = FigureCanvasPdf(
            Figure(style.get("figure.figsize", (_COLUMN_WIDTH, height)), layout="constrained")
        ).figure
        yield figure.add_subplot()
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})


def check_style(file: Path) -> None:
    """By drawing with it, as it may ask for a LaTeX that is not there."""
    try:
        with paper_chart(io.BytesIO(), 1, "", file):
            pass
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"--style {file} cannot be used: {error}") from None


def inline(svg: bytes, prefix: str) -> str:
    """To stand within a page, whose own styles it must leave alone, and among other charts."""
    text = re.sub(r"(?s)<style.*?</style>|^.*?(?=<svg)", "", svg.decode())
    return re.sub(r"<[^>]+>", lambda tag: re.sub(r'(\bid="|href="#|url\(#)', rf"\g<1>{prefix}-", tag[0]), text)


def _label_axis(drawn: Any, axis: Axis, span: Span) -> None:
    drawn.set_ticks(*axis.ticks(*span))
    drawn.set_label_text(axis.title)


def lines_as_pdf(lines: Lines, style_file: Path | None) -> bytes:
    """The key stands below."""
    pdf, labels, drawn = io.BytesIO(), [line.label for line in lines.series], []
    columns = 2 if max(map(len, labels)) <= 22 else 1
    with paper_chart(pdf, 2.2 + 0.15 * math.ceil(len(labels) / columns), "".join(labels), style_file) as axes:
        for place, line in enumerate(lines.series):
            points, (dashes, marker) = (lines.x.scaled(line.x), lines.y.scaled(line.y)), lines.look(place)
            drawn += axes.plot(
                *points,
                color=line.colour,
                clip_on=False,
                dashes=dashes,
                marker=marker,
                markevery=lines.marked_points(line),
                drawstyle="steps-post" if lines.stepped else "default",
            )
            for note, *point in zip(line.notes, *points):
                offset = (-12, -12) if place % 2 else (4, 4)  # two lines often end close together
                axes.annotate(note, point, offset, textcoords="offset points", size=7, annotation_clip=False)
        across, up = lines.spans
        axes.set(xlim=across, ylim=up)
        _label_axis(axes.xaxis, lines.x, across)
        _label_axis(axes.yaxis, lines.y, up)
        axes.set_ylabel(textwrap.fill(lines.y.title, _LETTERS_UP_A_SIDE))
        axes.grid()
        style = {"frameon": False, "handlelength": 3, "columnspacing": 1}
        axes.figure.legend(drawn, labels, loc="outside lower center", ncols=columns, **style)
    return pdf.getvalue()


def heat_map(counts: np.ndarray, label: str) -> bytes:
    svg = io.BytesIO()
    with chart(svg, 3.4, 0.55, 0.85, width=4.2) as axes:
        image = axes.imshow(counts, cmap="Purples", interpolation="none", vmin=0, vmax=max(1, counts.max()))
        axes.set(xlabel="column", ylabel="row")
        scale = axes.figure.colorbar(image, cax=axes.figure.add_axes((0.82, 0.15, 0.035, 0.82)), label=label)
        scale.locator.set_params(integer=True)
    return svg.getvalue()
