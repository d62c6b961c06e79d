"""What a chart shows, whoever draws it: its series, its axes and their ticks. A log scale is drawn as logarithms."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from solvers.reports.palette import colour_of
from solvers.search.algorithm import Algorithm

INK, FAINT = "#4a5060", "#8a909c"
WIDTH, KEY_ROW = 6.4, 0.22  # inches
# Their counts share no factor, so 28 lines in a row all differ, also in black and white.
_DASHES, _MARKERS = ((), (4, 1.5), (1, 1.2), (5, 1.5, 1, 1.5)), "os^DvPX"
_MOST_MARKERS, _MOST_TICKS, _LONGEST_LABEL = 7, 6, 40
_MOST_NAMED_TICKS = 12
_DARK = b"<style>@media (prefers-color-scheme:dark){svg{background:#14161c}text{fill:#c9cdd8!important}}</style>"
THEME = b"<style>text{font-family:system-ui,sans-serif!important}</style>" + _DARK
_WHITE = b'<rect width="100%" height="100%" fill="#fff"/>'
Span = tuple[float, float]


def shortened(label: str) -> str:
    """In the middle, as names tend to differ at their ends."""
    return (
        label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL // 2]}…{label[1 - _LONGEST_LABEL // 2 :]}"
    )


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

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", shortened(self.label))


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

    @property
    def title(self) -> str:
        return self.label + (", log scale" if self.log else "")

    def span(self, values: np.ndarray, from_zero: bool = True) -> Span:
        """Of values that are scaled."""
        if self.log:
            low = math.floor(values.min() - 1e-9 * (values.min() != 0))
            return low, max(low + 1, values.max() + 0.05)
        low = 0 if from_zero else values.min()
        if not self.from_zero:
            margin = np.ptp(values) * 0.12 or 1
            return max(0, values.min() - margin), values.max() + margin
        return low, 1.02 if self.percent else low + ((values.max() - low) * 1.03 or 1)

    def ticks(self, low: float, high: float) -> tuple[Sequence[float], Sequence[str]]:
        if self.names:
            every = math.ceil(len(self.names) / _MOST_NAMED_TICKS)
            return range(0, len(self.names), every), self.names[::every]
        ticks = _ticks_of_a_log_scale(low, high) if self.log else _even_ticks(low, high)
        if self.percent:
            return ticks, [f"{tick * 100:g}%" for tick in ticks]
        names = [short_number(10**tick if self.log else tick) for tick in ticks]
        return ticks, names if len(set(names)) == len(names) else [f"{tick:,.12g}" for tick in ticks]


def _ticks_of_a_log_scale(low: float, high: float) -> list[float]:
    """Where it spans little, its powers of ten alone would lie far from the values."""
    if high - low > 2.2:
        return list(range(math.ceil(low), math.floor(high) + 1, 1 + int(high - low) // 7))
    digits = (1, 2, 3, 5, 7) if high - low <= 1.2 else (1, 2, 5)
    places = (power + math.log10(digit) for power in range(math.floor(low), math.floor(high) + 1) for digit in digits)
    return [place for place in places if low <= place <= high]


def _even_ticks(low: float, high: float) -> list[float]:
    """Counts get whole ticks, if there is room for two."""
    least = (high - low) / _MOST_TICKS
    if high >= 2 and math.floor(high) > math.ceil(low):
        least = max(least, 1)
    step = next(step for digit in (1, 2, 5, 10) if (step := digit * 10.0 ** math.floor(math.log10(least))) >= least)
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def short_number(value: float) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:.4g}{suffix}"
    return f"{value:.4g}"


@dataclass(frozen=True)
class Lines:
    series: Sequence[Series]
    x: Axis
    y: Axis
    marked: bool = False  # at many of its points
    stepped: bool = False

    def look(self, place: int) -> tuple[tuple[float, ...], str]:
        """A line's dashes, in units of its width, and its marker as matplotlib names it."""
        line = self.series[place]
        look = place if line.look is None else line.look
        return ((3.7, 1.6), "") if line.dashed else (_DASHES[look % len(_DASHES)], _MARKERS[look % len(_MARKERS)])

    def marked_points(self, line: Series) -> slice:
        every = 1 if line.notes else -(-len(line.x) // (3 * _MOST_MARKERS if self.marked else _MOST_MARKERS))
        return slice((len(line.x) - 1) % every, None, every)

    @property
    def spans(self) -> tuple[Span, Span]:
        across = self.x.span(np.concatenate([self.x.scaled(line.x) for line in self.series]), not self.marked)
        return across, self.y.span(np.concatenate([self.y.scaled([*line.y, *line.high]) for line in self.series]))

    @property
    def height_and_key(self) -> tuple[float, float]:
        """In inches: its height, and the width of the key on its right."""
        return max(3.3, 0.8 + KEY_ROW * len(self.series)), 0.55 + 0.07 * max(len(line.label) for line in self.series)


def sweep_lines(points: Mapping[Algorithm, tuple[float, float]], effort: str, cost: str) -> Lines:
    """A line for each family, from each member's effort and cost. The last two arguments name the axes."""
    series = []
    for family in dict.fromkeys(algorithm.family for algorithm in points):
        members = [algorithm for algorithm in points if algorithm.family == family]
        settings: dict[tuple[float, float], list[str]] = {}  # those that fall on one point share its note
        for member in members:
            settings.setdefault(points[member], []).append(f"{member.setting:g}")
        (efforts, costs), notes = zip(*settings), [f"@{'/'.join(shared)}" for shared in settings.values()]
        series.append(Series(family.title, colour_of(family.name), efforts, costs, notes=notes))
    return Lines(series, Axis(effort, log=True), Axis(cost, from_zero=False), marked=True)


def on_white(svg: bytes) -> bytes:
    """A chart to take away: light, whatever the reader's theme."""
    return svg.replace(_DARK, b"").replace(b"<defs>", _WHITE + b"<defs>", 1)


def with_light_copies(charts: Mapping[str, bytes]) -> dict[str, bytes]:
    return {**charts, **{name.replace(".svg", "-light.svg"): on_white(svg) for name, svg in charts.items()}}
