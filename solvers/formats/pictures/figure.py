"""Finds the maze in a picture, apart from captions and frames, and how it is turned.

A screenshot holds more than a maze: perhaps a title, a key and a window's border. Dark pixels that touch form a
*piece* of ink. A maze's walls are long and thin, so their piece has a far longer outline than any letter has.
`figure_of` builds on that:

1. Keep the large pieces, but for any that is only a frame round the maze.
2. Begin with the piece that has the longest outline.
3. Add each large piece that overlaps those chosen, or lines up beside them. Two doors cut a maze's walls in two.
4. Add every piece, however small, that lies within the box of those chosen.

The result is a `Figure`, which answers questions about the maze's shape. Its *hull* is the convex hull: the shape of
a rubber band stretched round the walls. An image here is an array of truths, indexed by y and then x.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage, spatial

from solvers.formats.grid import Cell
from solvers.formats.outline import WALLED_SHARE, border_of, box_of, rim_of
from solvers.formats.pictures.markers import Point
from solvers.formats.pictures.widths import narrow_width

_TOUCHING = np.ones((3, 3))  # pixels touch at their corners too
_LARGE = 0.03  # of the outline of the largest piece of ink
_WIDEST_GAP = 2.5  # passages; a piece further off, such as a window's bar, is no part of the maze
_MOST_PIECES = 300_000
_MOST_FRAMES = 50  # only so many pieces are tried as frames
_MOST_GAPS = 20  # only so many doors are listed


@dataclass(frozen=True)
class Figure:
    """A maze's walls, and where in the picture they lie."""

    walls: np.ndarray  # the whole picture, with no ink but the maze's
    box: tuple[slice, slice]  # the rows and the columns that the walls span
    hull: np.ndarray  # its corners, as y and x

    @cached_property
    def frame(self) -> tuple[slice, slice]:
        """Its box, less what pokes out of it, such as a chart's ticks or an arrow in a door."""
        rows, columns = self.box
        walls = self.walls[self.box]
        return _solid_part(rows, walls.mean(axis=1)), _solid_part(columns, walls.mean(axis=0))

    @property
    def is_framed(self) -> bool:
        """Whether a wall runs along all four sides."""
        walls = self.walls[self.frame]
        shorter_side = min(walls.shape)
        if shorter_side <= 4 or walls.all():
            return False
        depth = max(3, shorter_side // 100)  # how far in from a side its wall may lie
        each_side_on_top = (walls, walls[::-1], walls.T, walls.T[::-1])
        walled_shares = [view[:depth].any(axis=0).mean() for view in each_side_on_top]
        return bool(min(walled_shares) > 0.4 and np.mean(walled_shares) >= WALLED_SHARE)

    @property
    def is_square_cut(self) -> bool:
        """Whether its walls run only across and down, so that their edges are straight."""
        walls = self.walls[self.box]
        edge_pixels = 0
        straight_pixels = 0
        for grid in (walls, walls.T):
            is_edge = grid[1:] != grid[:-1]
            is_three_in_a_row = is_edge[:, 2:] & is_edge[:, 1:-1] & is_edge[:, :-2]
            edge_pixels += is_edge.sum()
            straight_pixels += is_three_in_a_row.sum()
        return straight_pixels > 0.7 * edge_pixels

    @property
    def has_passages(self) -> bool:
        """Unlike a ring or a blot, a maze has several walls to cross."""
        walls = self.walls[self.box]
        enters_a_wall = walls[:, 1:] & ~walls[:, :-1]
        crossings_of_a_busy_row = np.percentile(enters_a_wall.sum(axis=1), 90)
        return crossings_of_a_busy_row >= 3 and self.walls[self.inside].mean() < 0.75

    @property
    def turn(self) -> float:
        """The degrees that would set it upright, if it is a rectangle. Otherwise 0.

        The smallest rectangle round a hull lies along one of the hull's edges, so the angle of each edge is tried.
        """
        down, across = (np.roll(self.hull, 1, axis=0) - self.hull).T
        # A quarter turn leaves a rectangle upright, so each angle is brought within 45 degrees of level.
        angles = (np.arctan2(down, across) + math.pi / 4) % (math.pi / 2) - math.pi / 4
        areas = _box_areas(self.hull, angles)
        hull_area = spatial.ConvexHull(self.hull).volume  # SciPy's name for an area in the plane
        is_rectangle = hull_area > 0.95 * areas.min()

        # Pixels make the edges ragged, so the best angles are averaged. A long edge tells more than a short one.
        is_near_best = areas < 1.005 * areas.min()
        edge_lengths = np.hypot(down, across)
        angle = float(np.average(angles[is_near_best], weights=edge_lengths[is_near_best]))
        pixels_askew = abs(angle) * np.ptp(self.hull, axis=0).max()
        if is_rectangle and pixels_askew > 1:
            return math.degrees(angle)
        return 0.0

    @cached_property
    def inside(self) -> np.ndarray:
        """The pixels within the hull: in each row, those between the edges that cross that row."""
        height, width = self.walls.shape
        rows = np.arange(height)
        left = np.full(height, np.inf)
        right = np.full(height, -np.inf)
        edges = np.stack([self.hull, np.roll(self.hull, 1, axis=0)], axis=1)
        for edge in edges:
            ys, xs = edge[np.argsort(edge[:, 0])].T  # of its two ends, the upper one first
            crossed = slice(int(ys[0]), int(ys[1]) + 1)
            crossings = np.interp(rows[crossed], ys, xs)
            left[crossed] = np.minimum(left[crossed], crossings)
            right[crossed] = np.maximum(right[crossed], crossings)
        columns = np.arange(width)
        return (left[:, None] - 1e-6 <= columns) & (columns <= right[:, None] + 1e-6)

    def doors(self) -> list[Cell] | None:
        """The middle of each gap that leads in; None if there is no outer wall to speak of."""
        rim = rim_of(self.inside)
        ground = self.inside & ~self.walls
        passage_width = narrow_width(ground)
        is_near_a_wall = ndimage.maximum_filter(self.walls, 2 * int(passage_width / 2) + 1)
        if not rim.any() or is_near_a_wall[rim].mean() < WALLED_SHARE:
            return None

        regions, _ = ndimage.label(ground)
        is_roomy = np.bincount(regions.ravel()) > 2 * passage_width**2  # unlike a notch in a jagged outer wall
        gaps, _ = ndimage.label(rim & ~self.walls & is_roomy[regions], _TOUCHING)
        middles = []
        for label, (rows, columns) in enumerate(ndimage.find_objects(gaps)[:_MOST_GAPS], 1):
            pixels = np.argwhere(gaps[rows, columns] == label) + np.array([rows.start, columns.start])
            middles.append(nearest(pixels, pixels.mean(axis=0)))
        return middles


class _InkPieces(NamedTuple):
    """A picture's pieces of ink, numbered from 0."""

    labels: np.ndarray  # [y, x] -> the number of its piece plus 1, or 0 for paper
    outlines: np.ndarray  # [piece] -> the length of its outline
    starts: np.ndarray  # [piece] -> the top and the left of its box
    stops: np.ndarray  # [piece] -> the bottom and the right of its box, just beyond the ink
    is_large: np.ndarray  # [piece]

    def box_round(self, pieces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The start and the stop of the box that holds all these pieces."""
        return self.starts[pieces].min(axis=0), self.stops[pieces].max(axis=0)


def figure_of(dark: np.ndarray, markers: Sequence[Point]) -> Figure | None:
    """The maze among these dark pixels, by the steps at the top of this file. `markers` are the dots of its ends."""
    pieces = _pieces_of(dark)
    if pieces is None:
        return None
    large = np.flatnonzero(pieces.is_large)
    frames = [piece for piece in large[:_MOST_FRAMES] if _is_a_frame(pieces, piece, markers)]
    chosen = _main_pieces(dark, pieces, np.setdiff1d(large, frames))

    is_chosen = np.isin(np.arange(len(pieces.outlines)), chosen)
    main_walls = _pixels_of(pieces.labels, is_chosen)
    hull = _hull(main_walls)
    if hull is None:
        return None

    start, stop = pieces.box_round(chosen)
    is_in_the_box = np.all((pieces.starts >= start) & (pieces.stops <= stop), axis=1)
    return Figure(_pixels_of(pieces.labels, is_in_the_box), box_of(main_walls), hull)


def lettering(walls: np.ndarray) -> tuple[np.ndarray, int]:
    """The pixels of what may be letters or arrows among the walls, and how large the largest is."""
    labels, count = ndimage.label(walls, _TOUCHING)
    starts, stops = _boxes_of(labels)
    sides = stops - starts
    areas = np.bincount(labels[walls])[1:]
    fits_in_a_passage = sides.max(axis=1) < narrow_width(~walls)
    is_loose = areas < 0.85 * sides.prod(axis=1)  # a post or a block fills its box
    is_in_a_door = np.bincount(border_of(labels), minlength=count + 1)[1:] > 0
    is_letter = fits_in_a_passage & (is_loose | is_in_a_door)
    return _pixels_of(labels, is_letter), int(sides[is_letter].max(initial=0))


def nearest(cells: np.ndarray, point: np.ndarray | Point) -> Cell:
    squared_distances = ((cells - point) ** 2).sum(axis=1)
    row, column = cells[np.argmin(squared_distances)].tolist()
    return row, column


def _pieces_of(dark: np.ndarray) -> _InkPieces | None:
    """None for a blank picture, or for one that is all specks."""
    labels, count = ndimage.label(dark, _TOUCHING)
    if not 0 < count <= _MOST_PIECES:
        return None
    outlines = np.bincount(labels[rim_of(dark)], minlength=count + 1)[1:]
    starts, stops = _boxes_of(labels)
    return _InkPieces(labels, outlines, starts, stops, is_large=outlines >= _LARGE * outlines.max())


def _boxes_of(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the box of each piece starts, and where it stops, as y and x."""
    slices = ndimage.find_objects(labels)
    boxes = np.array([(rows.start, columns.start, rows.stop, columns.stop) for rows, columns in slices])
    return boxes[:, :2], boxes[:, 2:]


def _pixels_of(labels: np.ndarray, is_wanted: np.ndarray) -> np.ndarray:
    """An image of the wanted pieces. `is_wanted` has a truth for each piece."""
    by_label = np.concatenate([[False], is_wanted])  # the label 0 is paper
    return by_label[labels]


def _is_a_frame(pieces: _InkPieces, piece: int, markers: Sequence[Point]) -> bool:
    """A closed, bare rectangle with the maze standing free inside it: a window, a page's border or a chart's axes."""
    start = pieces.starts[piece]
    stop = pieces.stops[piece]
    is_within = np.all((pieces.starts > start) & (pieces.stops < stop), axis=1)
    contents = np.flatnonzero(is_within & pieces.is_large)
    if not len(contents) or 2 * pieces.outlines[contents].sum() < pieces.outlines[piece]:
        return False  # it holds too little to be a maze

    inner_start, inner_stop = pieces.box_round(contents)
    inner = _cropped(pieces.labels, inner_start, inner_stop)
    label = piece + 1
    if (inner == label).any():
        return False  # it reaches in among its contents, as a maze's own outer wall does
    is_near_ink = ndimage.maximum_filter(inner > 0, 5)
    if border_of(is_near_ink).mean() < WALLED_SHARE:
        return False  # its contents have no outer wall of their own

    enclosed = ndimage.binary_fill_holes(_cropped(pieces.labels, start, stop) == label)
    is_closed = bool(enclosed[tuple(inner_start - start)])
    contents_hold_the_ends = all(((inner_start <= end) & (end <= inner_stop)).all() for end in map(np.array, markers))
    return is_closed and contents_hold_the_ends


def _main_pieces(dark: np.ndarray, pieces: _InkPieces, candidates: np.ndarray) -> np.ndarray:
    """The candidate with the longest outline, and all those that go with it."""
    longest = candidates[np.argmax(pieces.outlines[candidates])]
    passage_width = narrow_width(~_cropped(dark, pieces.starts[longest], pieces.stops[longest]))
    chosen = np.array([longest])
    while True:  # each piece that joins may widen the box, and so bring others within reach
        joining = _going_with(pieces, chosen, candidates, _WIDEST_GAP * passage_width)
        grown = np.union1d(chosen, joining)
        if len(grown) == len(chosen):
            return chosen
        chosen = grown


def _going_with(pieces: _InkPieces, chosen: np.ndarray, candidates: np.ndarray, widest_gap: float) -> np.ndarray:
    """The candidates that overlap the box of the chosen pieces, or that stand close by and in line with it."""
    start, stop = pieces.box_round(chosen)
    starts = pieces.starts[candidates]
    stops = pieces.stops[candidates]
    overlaps = (starts < stop).all(axis=1) & (stops > start).all(axis=1)

    tolerance = 0.01 * (stop - start).max() + 1
    has_same_span = (np.abs(starts - start) <= tolerance) & (np.abs(stops - stop) <= tolerance)
    is_in_line = has_same_span.any(axis=1)  # it spans the same rows, or the same columns
    gaps = np.maximum(starts - stop, start - stops).max(axis=1)
    return candidates[overlaps | (is_in_line & (gaps <= widest_gap))]


def _cropped(image: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    return image[start[0] : stop[0], start[1] : stop[1]]


def _hull(ink: np.ndarray) -> np.ndarray | None:
    """The corners of the convex hull, or None if the ink lies on one straight line."""
    # Only the first and the last pixel of a row can be a corner.
    rows = np.flatnonzero(ink.any(axis=1))
    left = ink[rows].argmax(axis=1)
    right = ink.shape[1] - 1 - ink[rows, ::-1].argmax(axis=1)
    points = np.vstack([np.column_stack([rows, left]), np.column_stack([rows, right])])
    if np.linalg.matrix_rank(points - points[0]) < 2:
        return None
    return points[spatial.ConvexHull(points).vertices].astype(float)


def _solid_part(span: slice, ink_shares: np.ndarray) -> slice:
    """A span of rows or columns, less those at its ends that hold little ink. Most of it must be left."""
    solid = np.flatnonzero(ink_shares > 0.25)
    if not len(solid):
        return span
    first = int(solid[0])
    last = int(solid[-1])
    if last - first > 0.75 * (span.stop - span.start):
        return slice(span.start + first, span.start + last + 1)
    return span


def _box_areas(corners: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """For each angle, the area of the upright box round the corners once they are turned back by that angle."""
    points = corners[:, 1] + 1j * corners[:, 0]  # as complex numbers, which a multiplication turns
    turned = points[None] * np.exp(-1j * angles)[:, None]
    widths = np.ptp(turned.real, axis=1)
    heights = np.ptp(turned.imag, axis=1)
    return widths * heights
