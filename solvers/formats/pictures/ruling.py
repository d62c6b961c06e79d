"""Blocks on ruled paper: the lines give the lattice, with or without an outer wall."""

import numpy as np

from solvers.formats.outline import box_of
from solvers.formats.pictures.lattice import Axis, Lattice

_FAINTEST_LINE = 20
_WHOLE_LINE = 0.97  # of the grid's width
_LEAST_LINES = 3


def ruled_lattice(darkness: np.ndarray, hidden: np.ndarray) -> Lattice | None:
    inked = (darkness >= _FAINTEST_LINE) | hidden
    if not inked.any():
        return None
    box = box_of(inked)
    rows, columns = _axis(inked[box].mean(axis=1)), _axis(inked[box].mean(axis=0))
    if rows is None or columns is None:
        return None
    lattice = Lattice(rows, columns).moved(box[0].start, box[1].start)
    filled = lattice.share_of(darkness >= 128)
    if ((filled > 0.15) & (filled < 0.85)).any():
        return None
    # Between two open cells the lines must be all alike; else the darker ones are walls.
    is_open = (filled < 0.5) & ~lattice.sample(hidden)
    flat = _lines_between(darkness, is_open, lattice.rows, lattice.columns)
    lines = np.concatenate([flat, _lines_between(darkness.T, is_open.T, lattice.columns, lattice.rows)])
    return lattice if len(lines) and np.ptp(lines) < 100 else None


def _lines_between(darkness: np.ndarray, is_open: np.ndarray, rows: Axis, columns: Axis) -> np.ndarray:
    """How dark the line is between each open cell and an open one below it."""
    near = [darkness[(rows.lines[1:-1].astype(int) + shift).clip(0, len(darkness) - 1)] for shift in (-1, 0, 1)]
    return np.max(near, axis=0)[:, columns.middles(darkness.shape[1])][is_open[1:] & is_open[:-1]]


def _axis(coverage: np.ndarray) -> Axis | None:
    changes = np.flatnonzero(np.diff(coverage >= _WHOLE_LINE, prepend=False, append=False))
    middles, widths = (changes[::2] + changes[1::2]) / 2, changes[1::2] - changes[::2]
    middles = middles[widths <= widths.min(initial=len(coverage)) + 1]  # the wider are whole rows of blocks
    if len(middles) < _LEAST_LINES:
        return None
    gaps = np.diff(middles)
    steps = np.rint(gaps / np.median(gaps[gaps < 1.5 * gaps.min()]))
    pitch = (middles[-1] - middles[0]) / steps.sum()
    if np.abs(gaps - steps * pitch).max() > 1.5 or pitch < 4 * widths.min() or np.mean(steps == 1) < 0.6:
        return None
    return Axis(middles[0], pitch, int(steps.sum())).reaching(0, len(coverage))
