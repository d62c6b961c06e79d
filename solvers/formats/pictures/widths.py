"""Measures how wide a picture's walls and passages are.

A *run* is an unbroken stretch of true pixels in a row or a column. A line that crosses a wall makes a short run, and
a line that follows one makes a long run. So the usual length of the short runs is the width of the walls.
"""

import numpy as np
from scipy import ndimage

_SAMPLED_LINES = 400


def run_lengths(truths: np.ndarray) -> np.ndarray:
    """The lengths of the runs along a sample of the rows and of the columns."""
    lengths = []
    for grid in (truths, truths.T):
        stride = len(grid) // _SAMPLED_LINES + 1
        lines = np.pad(grid[::stride], ((0, 0), (1, 1)))  # so that every run begins and ends within its line
        changes = np.flatnonzero(np.diff(lines, axis=1))
        starts = changes[::2]
        stops = changes[1::2]
        lengths.append(stops - starts)
    return np.concatenate(lengths)


def narrow_width(truths: np.ndarray) -> float:
    """How wide the walls, or the passages, are across."""
    lengths = run_lengths(truths)
    if not len(lengths):
        return 1.0
    usual = np.percentile(lengths, 30, method="lower")
    is_about_usual = np.abs(lengths - usual) <= max(1, usual // 5)
    return float(lengths[is_about_usual].mean())


def without_seams(dark: np.ndarray) -> np.ndarray:
    """Blocks are often drawn with a light line between them. Fill such lines in."""
    gaps = run_lengths(~dark)
    has_many_thin_gaps = len(gaps) > 0 and np.mean(gaps <= 2) > 0.25
    if has_many_thin_gaps and narrow_width(dark) > 6:
        return ndimage.grey_closing(dark, 3, mode="constant") | dark
    return dark
