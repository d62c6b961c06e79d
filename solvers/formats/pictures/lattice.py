"""Finds the cells of a drawn maze, from the edges that line up across it.

Each axis proposes spacings, the widest first. A pair of them is taken only if the maze that it gives, drawn
again, is the picture.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from solvers.formats.grid import Cell
from solvers.formats.pictures.markers import Point
from solvers.formats.pictures.widths import narrow_width

_ON_THE_LATTICE = 0.96  # of all edges
_LEAST_USED = 0.5  # of a lattice's lines; a fine enough one fits anything
_MOST_PROPOSALS = 5
_FAINTEST = 30  # less darkness is the noise of a JPEG


class Axis(NamedTuple):
    """Cell k reaches from `first + k * pitch`. A wall between cells is centred on that line."""

    first: float
    pitch: float
    cells: int
    wall: float = 0  # its thickness; 0 where walls are whole cells
    used: float = 1  # the share of its lines that have an edge

    @property
    def slack(self) -> float:
        return _slack(self.pitch - self.wall)

    @property
    def lines(self) -> np.ndarray:
        return self.first + self.pitch * np.arange(self.cells + 1)

    def cell_of(self, place: np.ndarray | float) -> np.ndarray:
        return np.floor((place - self.first) / self.pitch).astype(int)

    def middles(self, length: int) -> np.ndarray:
        edges = self.lines.clip(0, length)
        return ((edges[:-1] + edges[1:]) / 2).astype(int).clip(0, length - 1)

    def as_blocks(self) -> "Axis":
        return Axis(self.first - self.pitch / 4, self.pitch / 2, 2 * self.cells + 1)

    def reaching(self, first: float, last: float) -> "Axis":
        """With as many more whole cells as fit between these places."""
        before = int((self.first - first) / self.pitch + 0.5)
        after = int((last - self.lines[-1]) / self.pitch + 0.5)
        return self._replace(first=self.first - before * self.pitch, cells=self.cells + before + after, wall=0)


class Lattice(NamedTuple):
    rows: Axis
    columns: Axis
    fences: tuple[np.ndarray, np.ndarray] | None = None  # flat and upright, where walls stand between cells

    def moved(self, down: float, across: float) -> "Lattice":
        rows, columns = self.rows, self.columns
        return Lattice(
            rows._replace(first=rows.first + down), columns._replace(first=columns.first + across), self.fences
        )

    def nearest_cell(self, point: Point) -> Cell:
        row, column = (
            int(axis.cell_of(at).clip(0, axis.cells - 1)) for axis, at in zip((self.rows, self.columns), point)
        )
        return row, column

    def distance_to(self, point: Point) -> int:
        """In cells; 0 for a point on the lattice."""
        row, column = self.nearest_cell(point)
        return int(abs(self.rows.cell_of(point[0]) - row) + abs(self.columns.cell_of(point[1]) - column))

    def share_of(self, truths: np.ndarray) -> np.ndarray:
        """For each cell, how much of its inside they cover."""
        by_row = _means(truths, _insides(self.rows, truths.shape[0]))
        return _means(by_row.T, _insides(self.columns, truths.shape[1])).T

    def sample(self, pixels: np.ndarray) -> np.ndarray:
        return pixels[np.ix_(self.rows.middles(pixels.shape[0]), self.columns.middles(pixels.shape[1]))]


def _slack(width: np.ndarray | float) -> float:
    """How far an edge may stray from its line, by rounding or blur."""
    return np.minimum(0.3 * width - 0.15, np.maximum(1.25, 0.1 * width))


def _edges(walls: np.ndarray, shown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each boundary between columns of pixels, how many of the walls shown begin there, and how many end."""
    begins, ends = shown[:, 1:] & ~walls[:, :-1], shown[:, :-1] & ~walls[:, 1:]
    return np.pad(begins.sum(axis=0), 1), np.pad(ends.sum(axis=0), 1)


def _outermost(edges: np.ndarray, share: float, side: int) -> float:
    """Where the first or the last line of edges lies, to a fraction of a pixel."""
    place = np.flatnonzero(edges >= share * edges.max())[side]
    near = np.arange(place - 1, place + 2)
    return float(np.average(near, weights=edges[near] ** 2))


def _proposals(edges: np.ndarray, first: float, last: float, wall: float) -> list[Axis]:
    places = np.flatnonzero(edges)
    places = places[(places >= first - wall / 2 - 1) & (places <= last + wall / 2 + 1)]
    weights, found = edges[places], []
    for count in range(1, int((last - first) / (wall + 1.9)) + 1):
        pitch = (last - first) / count
        lines = np.rint((places - first) / pitch)
        is_on = np.abs(places - first - lines * pitch) <= wall / 2 + _slack(pitch - wall)
        if weights[is_on].sum() >= _ON_THE_LATTICE * weights.sum():
            found.append(Axis(first, pitch, count, wall, len(np.unique(lines[is_on])) / (count + 1)))
            if len(found) == 4 * _MOST_PROPOSALS:
                break
    return found


def _pairs(rows: list[Axis], columns: list[Axis], pitch: float | None) -> Iterator[tuple[Axis, Axis]]:
    """Square cells first; then those of a stretched picture, where the lines leave no doubt."""
    pairs = sorted(itertools.product(rows, columns), key=lambda pair: pair[0].cells * pair[1].cells)
    if pitch:
        pairs = [pair for pair in pairs if all(abs(axis.pitch / pitch - 1) < 0.08 for axis in pair)]
    used = [
        (a, b) for a, b in pairs if pitch or a.used * a.cells + b.used * b.cells >= _LEAST_USED * (a.cells + b.cells)
    ]
    yield from [(a, b) for a, b in used if abs(a.pitch / b.pitch - 1) < 0.04][:_MOST_PROPOSALS]
    yield from [(a, b) for a, b in used if min(a.used, b.used) > 0.9 and min(a.cells, b.cells) > 3][:1]


class Finder:
    """`walls` and `darkness` are cropped to the maze. `pitch` is the user's, if they gave one."""

    def __init__(self, walls: np.ndarray, darkness: np.ndarray, hidden: np.ndarray, pitch: float | None) -> None:
        self.walls, self.darkness, self.hidden, self.pitch = walls, darkness, hidden, pitch
        shown = walls & ~ndimage.maximum_filter(hidden, 5) if hidden.any() else walls
        self.edges = _edges(walls.T, shown.T), _edges(walls, shown)
        self.came_close = False  # a lattice fitted the edges, though not the picture

    def in_a_frame(self, thin_only: bool) -> Lattice | None:
        if not all(begins.any() and ends.any() for begins, ends in self.edges):
            return None
        wall = narrow_width(self.walls)
        axes = [_proposals(edges, first - wall / 2, last + wall / 2, wall) for edges, first, last in self._spans(0.3)]
        fenced = next(filter(None, map(self._fenced, _pairs(axes[0], axes[1], self.pitch))), None)
        if thin_only:
            return fenced if fenced and 2.5 * wall < fenced.rows.pitch else None
        if fenced and fenced.fences and not self.pitch:
            pitch = fenced.rows.pitch
            if abs(pitch - 2 * wall) <= (0.6 if pitch < 5 else max(1.3, 0.15 * pitch)):  # as wide as the passages
                return Lattice(fenced.rows.as_blocks(), fenced.columns.as_blocks())
            if min(fenced.rows.cells, fenced.columns.cells) < 3 and 4 * wall >= pitch:  # too few cells to tell
                return self._framed_blocks() or fenced
        return fenced or self._framed_blocks()

    def _spans(self, share: float) -> Iterator[tuple[np.ndarray, float, float]]:
        """Each axis's edges, and the inner sides of the frame, which may be drawn thicker than the other walls."""
        for begins, ends in self.edges:
            yield begins + ends, _outermost(ends, share, 0), _outermost(begins, share, -1)

    def _framed_blocks(self) -> Lattice | None:
        axes = [
            [
                axis.reaching(0, len(edges) - 1)
                for axis in _proposals(edges, first, last, 0)
                if min(first, len(edges) - 1 - last) > 0.7 * axis.pitch
            ]
            for edges, first, last in self._spans(0.1)
        ]
        if all(found and found[0].used < 0.75 for found in axes):  # thin walls, whose own lattice was missed
            self.came_close = True
            return self._exactly()
        return self._blocks(axes[0], axes[1])

    def on_open_ground(self) -> Lattice | None:
        """With no frame, the picture's own edges are the lattice's."""
        axes = [
            _proposals(begins + ends, 0, len(ends) - 1, 0) if (begins + ends).any() else []
            for begins, ends in self.edges
        ]
        return self._blocks(*([axis for axis in found if axis.cells > 2] for found in axes))

    def _blocks(self, rows: list[Axis], columns: list[Axis]) -> Lattice | None:
        lattices = (Lattice(*pair) for pair in _pairs(rows, columns, self.pitch))
        return next(filter(self._shows_these_blocks, lattices), None) or self._exactly()

    def _exactly(self) -> Lattice | None:
        """Few lines are enough, where every edge lies just on one."""
        places = np.concatenate([np.flatnonzero(sum(edges)) for edges in self.edges])
        side = int(np.gcd.reduce([*places, *self.walls.shape]))
        rows, columns = (Axis(0, side, length // side) for length in self.walls.shape)
        return Lattice(rows, columns) if side > 1 and len(places) and not self.pitch else None

    def _shows_these_blocks(self, lattice: Lattice) -> bool:
        rows, columns = (
            axis.cell_of(np.arange(length) + 0.5).clip(0, axis.cells - 1)
            for axis, length in zip(lattice[:2], self.walls.shape)
        )
        drawn = (lattice.share_of(self.walls) > 0.5)[np.ix_(rows, columns)]
        reach = 2 * int(lattice.rows.slack + 0.5) + 1
        at_an_edge = ndimage.maximum_filter(drawn, reach) != ndimage.minimum_filter(drawn, reach)
        at_an_edge[:3] = at_an_edge[-3:] = at_an_edge[:, :3] = at_an_edge[:, -3:] = (
            lattice.rows.pitch > 8
        )  # a chart's axes
        ys, xs = np.nonzero((drawn != self.walls) & ~at_an_edge & ~self.hidden)
        wrong = np.bincount(rows[ys] * lattice.columns.cells + columns[xs], minlength=1)
        self.came_close |= min(lattice.rows.cells, lattice.columns.cells) > 5
        return wrong.max() <= 0.6 * lattice.rows.pitch * (lattice.rows.pitch > 5)

    def _fenced(self, axes: tuple[Axis, Axis]) -> Lattice | None:
        rows, columns = axes
        passage = min(axis.pitch - axis.wall for axis in axes)
        if passage < rows.wall and 2 * passage < narrow_width(~self.walls):  # such thick walls fit any edges
            return None
        insides = [_insides(axis, length) for axis, length in zip(axes, self.walls.shape)]
        filled = Lattice(rows, columns).share_of(self.walls)
        flat = _walls_along(self.darkness, self.hidden, rows, insides[1])
        upright = _walls_along(self.darkness.T, self.hidden.T, columns, insides[0])
        self.came_close |= min(rows.cells, columns.cells) > 4 and 3 * rows.wall < rows.pitch
        if flat is None or upright is None or ((filled > 0.12) & (filled < 0.9)).any():
            return None
        if flat.mean() > 0.9 and upright.mean() > 0.9 and filled.size > 16:  # ruled paper
            return None
        if not (flat[1::2].any() or upright[1::2].any()) and filled.size > 16:  # the true cells are twice as large
            return None
        return Lattice(rows, columns, (flat, upright.T))


def _insides(axis: Axis, length: int) -> np.ndarray:
    """For each cell, its first pixel that is clear of the walls, and the one past its last."""
    clear = axis.wall / 2 + max(axis.slack - 0.25, 0)
    first = np.rint(axis.lines[:-1] + clear).astype(int).clip(0, length - 1)
    return np.column_stack([first, np.maximum(np.rint(axis.lines[1:] - clear).astype(int), first + 1).clip(0, length)])


def _sums(pixels: np.ndarray, bands: np.ndarray) -> np.ndarray:
    return np.array([pixels[first:last].sum(axis=0) for first, last in bands.tolist()])


def _means(pixels: np.ndarray, bands: np.ndarray) -> np.ndarray:
    return _sums(pixels, bands) / np.diff(bands)


def _walls_along(darkness: np.ndarray, hidden: np.ndarray, axis: Axis, stretches: np.ndarray) -> np.ndarray | None:
    """For each line and each stretch of it, whether a wall stands there. None if one is neither whole nor absent.

    Ink is summed across the line, so that a wall that blur has spread thin still counts in full.
    """
    reach = axis.wall / 2 + axis.slack - 0.25
    bands = np.rint(np.column_stack([axis.lines - reach, axis.lines + reach])).astype(int).clip(0, len(darkness))
    ink, seen = (
        _sums(darkness * (darkness > _FAINTEST), bands),
        ~hidden[axis.lines.astype(int).clip(0, len(hidden) - 1)],
    )
    usual = np.median(ink[ink > 0.2 * np.percentile(ink, 90)]) if np.percentile(ink, 90) else 0
    is_inked = (ink > 0.3 * usual) & seen
    share = _sums(is_inked.T, stretches) / np.maximum(_sums(seen.T, stretches), 1)
    return None if ((share > 0.25) & (share < 0.85)).any() else share.T > 0.5
