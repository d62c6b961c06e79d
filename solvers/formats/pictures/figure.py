"""Finds the maze in a picture, apart from captions and frames, and how it is turned."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage, spatial

from solvers.formats.grid import Cell
from solvers.formats.outline import WALLED_SHARE, border_of, box_of, rim_of
from solvers.formats.pictures.markers import Point

_TOUCHING = np.ones((3, 3))
_LARGE = 0.03  # of the outline of the largest piece of ink
_WIDEST_GAP = 2.5  # passages; a piece further off, such as a window's bar, is no part of the maze
_MOST_PIECES = 300_000
_SAMPLED_LINES = 400


def run_lengths(truths: np.ndarray) -> np.ndarray:
    """Of the runs along a sample of the rows and of the columns."""
    lengths = []
    for grid in (truths, truths.T):
        changes = np.flatnonzero(np.diff(np.pad(grid[:: len(grid) // _SAMPLED_LINES + 1], ((0, 0), (1, 1))), axis=1))
        lengths.append(changes[1::2] - changes[::2])
    return np.concatenate(lengths)


def narrow_width(truths: np.ndarray) -> float:
    """How wide the walls, or the passages, are across."""
    lengths = run_lengths(truths)
    usual = np.percentile(lengths, 30, method="lower") if len(lengths) else 1
    return float(lengths[np.abs(lengths - usual) <= max(1, usual // 5)].mean()) if len(lengths) else 1.0


def without_seams(dark: np.ndarray) -> np.ndarray:
    """Blocks are often drawn with a light line between them."""
    gaps = run_lengths(~dark)
    has_seams = len(gaps) and np.mean(gaps <= 2) > 0.25 and narrow_width(dark) > 6
    return ndimage.grey_closing(dark, 3, mode="constant") | dark if has_seams else dark


@dataclass(frozen=True)
class Figure:
    walls: np.ndarray  # the whole picture, with no ink but the maze's
    box: tuple[slice, slice]
    hull: np.ndarray  # the corners, as y and x, of a band stretched round it

    @cached_property
    def frame(self) -> tuple[slice, slice]:
        """Its box, less what pokes out of it, such as a chart's ticks or an arrow in a door."""
        sides = []
        for side, axis in zip(self.box, (1, 0)):
            solid = np.flatnonzero(self.walls[self.box].mean(axis=axis) > 0.25)
            is_most = len(solid) and solid[-1] - solid[0] > 0.75 * (side.stop - side.start)
            sides.append(slice(side.start + int(solid[0]), side.start + int(solid[-1]) + 1) if is_most else side)
        return sides[0], sides[1]

    @property
    def is_framed(self) -> bool:
        """Whether a wall runs along all four sides."""
        walls = self.walls[self.frame]
        depth = min(max(3, min(walls.shape) // 100), min(walls.shape))
        sides = [side[:depth].any(axis=0).mean() for side in (walls, walls[::-1], walls.T, walls.T[::-1])]
        return min(walls.shape) > 4 and min(sides) > 0.4 and np.mean(sides) >= WALLED_SHARE and not walls.all()

    @property
    def is_square_cut(self) -> bool:
        """Whether its walls run only across and down, so that their edges are straight."""
        walls = self.walls[self.box]
        edges = [grid[1:] != grid[:-1] for grid in (walls, walls.T)]
        return sum((edge[:, 2:] & edge[:, 1:-1] & edge[:, :-2]).sum() for edge in edges) > 0.7 * sum(map(np.sum, edges))

    @property
    def has_passages(self) -> bool:
        """Unlike a ring or a blot, a maze has several walls to cross."""
        walls = self.walls[self.box]
        crossed = np.percentile((walls[:, 1:] & ~walls[:, :-1]).sum(axis=1), 90)
        return crossed >= 3 and self.walls[self.inside].mean() < 0.75

    @property
    def turn(self) -> float:
        """The degrees that would set it upright, if it is a rectangle."""
        steps = np.roll(self.hull, 1, axis=0) - self.hull
        angles = (np.arctan2(*steps.T) + math.pi / 4) % (math.pi / 2) - math.pi / 4
        turned = (self.hull[:, 1] + 1j * self.hull[:, 0])[None] * np.exp(-1j * angles)[:, None]
        areas = np.ptp(turned.real, axis=1) * np.ptp(turned.imag, axis=1)
        is_rectangle = spatial.ConvexHull(self.hull).volume > 0.95 * areas.min()
        near_best = areas < 1.005 * areas.min()
        angle = float(np.average(angles[near_best], weights=np.hypot(*steps.T)[near_best]))
        return math.degrees(angle) if is_rectangle and abs(angle) * np.ptp(self.hull, axis=0).max() > 1 else 0.0

    @cached_property
    def inside(self) -> np.ndarray:
        """The pixels within the band."""
        rows, columns = (np.arange(length) for length in self.walls.shape)
        left, right = np.full(len(rows), np.inf), np.full(len(rows), -np.inf)
        for side in np.stack([self.hull, np.roll(self.hull, 1, axis=0)], axis=1):
            ys, xs = side[np.argsort(side[:, 0])].T
            crossed = slice(int(ys[0]), int(ys[1]) + 1)
            left[crossed] = np.minimum(left[crossed], np.interp(rows[crossed], ys, xs))
            right[crossed] = np.maximum(right[crossed], np.interp(rows[crossed], ys, xs))
        return (left[:, None] - 1e-6 <= columns) & (columns <= right[:, None] + 1e-6)

    def doors(self) -> list[Cell] | None:
        """The middle of each gap that leads in; None if there is no outer wall to speak of."""
        inside = self.inside
        rim, passage = rim_of(inside), narrow_width(inside & ~self.walls)
        near_a_wall = ndimage.maximum_filter(self.walls, 2 * int(passage / 2) + 1)
        if not rim.any() or near_a_wall[rim].mean() < WALLED_SHARE:
            return None
        regions, _ = ndimage.label(inside & ~self.walls)
        is_roomy = np.bincount(regions.ravel()) > 2 * passage**2  # unlike a notch in a jagged outer wall
        gaps, _ = ndimage.label(rim & ~self.walls & is_roomy[regions], _TOUCHING)
        found = [
            np.argwhere(gaps[box] == gap) + [part.start for part in box]
            for gap, box in enumerate(ndimage.find_objects(gaps)[:20], 1)
        ]
        return [nearest(cells, cells.mean(axis=0)) for cells in found]


def lettering(walls: np.ndarray) -> tuple[np.ndarray, int]:
    """What may be letters or arrows among the walls, and how large the largest is. A post or a block is solid."""
    labels, _ = ndimage.label(walls, _TOUCHING)
    sides = np.array(
        [(rows.stop - rows.start, columns.stop - columns.start) for rows, columns in ndimage.find_objects(labels)]
    )
    is_loose = np.bincount(labels[walls])[1:] < 0.85 * sides.prod(axis=1)
    is_in_a_door = np.bincount(border_of(labels), minlength=len(sides) + 1)[1:] > 0
    is_letter = (sides.max(axis=1) < narrow_width(~walls)) & (is_loose | is_in_a_door)
    return np.concatenate([[False], is_letter])[labels], int(sides[is_letter].max(initial=0))


def nearest(cells: np.ndarray, point: np.ndarray | Point) -> Cell:
    row, column = cells[np.argmin(((cells - point) ** 2).sum(axis=1))].tolist()
    return row, column


def figure_of(dark: np.ndarray, markers: Sequence[Point]) -> Figure | None:
    """The piece of ink with the longest outline, the large pieces that go with it, and all that lies among them."""
    labels, count = ndimage.label(dark, _TOUCHING)
    if not 0 < count <= _MOST_PIECES:
        return None
    outline = np.bincount(labels[rim_of(dark)], minlength=count + 1)[1:]
    boxes = np.array(
        [(rows.start, columns.start, rows.stop, columns.stop) for rows, columns in ndimage.find_objects(labels)]
    )
    large = np.flatnonzero(outline >= _LARGE * outline.max())
    frames = [piece for piece in large[:50] if _is_a_frame(labels, boxes, outline, piece, markers)]
    large = np.setdiff1d(large, frames)
    chosen = large[[np.argmax(outline[large])]]
    top, left, bottom, right = boxes[chosen[0]]
    reach = _WIDEST_GAP * narrow_width(~dark[top:bottom, left:right])
    while True:
        box = np.concatenate([boxes[chosen, :2].min(axis=0), boxes[chosen, 2:].max(axis=0)])
        overlaps = (boxes[large, :2] < box[2:]).all(axis=1) & (boxes[large, 2:] > box[:2]).all(axis=1)
        is_level = np.abs(boxes[large] - box) <= 0.01 * (box[2:] - box[:2]).max() + 1
        gaps = np.maximum(boxes[large, :2] - box[2:], box[:2] - boxes[large, 2:]).max(axis=1)
        is_in_line = (is_level[:, ::2].all(axis=1) | is_level[:, 1::2].all(axis=1)) & (gaps <= reach)
        grown = np.union1d(chosen, large[overlaps | is_in_line])
        if len(grown) == len(chosen):
            break
        chosen = grown
    main = np.isin(np.arange(count + 1), chosen + 1)[labels]
    kept = (boxes[:, :2] >= box[:2]).all(axis=1) & (boxes[:, 2:] <= box[2:]).all(axis=1)
    hull = _hull(main)
    return None if hull is None else Figure(np.concatenate([[False], kept])[labels] | main, box_of(main), hull)


def _is_a_frame(
    labels: np.ndarray, boxes: np.ndarray, outline: np.ndarray, piece: int, markers: Sequence[Point]
) -> bool:
    """A closed, bare rectangle with the maze standing free inside it: a window, a page's border or a chart's axes."""
    top, left, bottom, right = boxes[piece].tolist()
    within = np.flatnonzero((boxes[:, :2] > (top, left)).all(axis=1) & (boxes[:, 2:] < (bottom, right)).all(axis=1))
    within = within[outline[within] >= _LARGE * outline.max()]
    if not len(within) or 2 * outline[within].sum() < outline[piece]:
        return False
    first, last = boxes[within, :2].min(axis=0), boxes[within, 2:].max(axis=0)
    inner = labels[first[0] : last[0], first[1] : last[1]]
    if (inner == piece + 1).any() or border_of(ndimage.maximum_filter(inner > 0, 5)).mean() < WALLED_SHARE:
        return False
    is_closed = ndimage.binary_fill_holes(labels[top:bottom, left:right] == piece + 1)[first[0] - top, first[1] - left]
    return bool(is_closed) and all(((first <= point) & (point <= last)).all() for point in map(np.array, markers))


def _hull(ink: np.ndarray) -> np.ndarray | None:
    rows = np.flatnonzero(ink.any(axis=1))
    left, right = ink[rows].argmax(axis=1), ink.shape[1] - 1 - ink[rows, ::-1].argmax(axis=1)
    points = np.vstack([np.column_stack([rows, side]) for side in (left, right)])
    if np.linalg.matrix_rank(points - points[0]) < 2:
        return None
    return points[spatial.ConvexHull(points).vertices].astype(float)
