"""Fills one pattern database: the fewest moves *of a group's own tiles* that bring them all home.

A placement of the group is a number whose digits, in base `cells`, are its tiles' cells. The search is
breadth-first from the goal. The other tiles move for free, so the blank is not at one cell but anywhere
in a region that the group walls in; regions, like all sets of cells here, are bit masks.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, compiled_class, helper, kernel, signed, unsigned
from solvers.runtime.instructions import lowest_bit

_ODD_LAYER = 1 << 31
_SLICE = 1 << 21  # placements between two looks at Ctrl-C


@compiled_class
class Build(NamedTuple):
    table: Array  # [placement] -> moves
    settled: Array  # [placement] -> the blank's cells whose distance is known
    pending: Array  # [placement] -> the blank's cells just reached, and whether in an odd layer
    tiles: int
    cells: int
    columns: int
    not_leftmost: int
    not_rightmost: int
    follows_blank: bool


@helper
def _beside(build: Build, cells: int) -> int:
    sideways = (cells & build.not_rightmost) << 1 | (cells & build.not_leftmost) >> 1
    return sideways | cells << build.columns | cells >> build.columns


@helper
def _flood(build: Build, region: int, free: int) -> int:
    narrower = 0
    while region != narrower:
        narrower, region = region, (region | _beside(build, region)) & free
    return region


@kernel
def _expand_layer(build: Build, depth: int, first: int, last: int, places: Array) -> int:
    """Expand a slice of one layer, and return how many placements were new.

    A move changes the parity of the sum of rows and columns, so a placement is never in two layers in a
    row. One array can therefore hold both this layer and the next.
    """
    this_layer, new = _ODD_LAYER * (depth & 1), 0
    for placement in range(first, last):
        reached = signed(build.pending[placement])
        if not reached or reached & _ODD_LAYER != this_layer:
            continue
        build.pending[placement] = 0
        free, digits = (1 << build.cells) - 1, unsigned(placement)
        for tile in range(build.tiles):
            places[tile] = digits % unsigned(build.cells)
            digits = unsigned(digits // unsigned(build.cells))
            free ^= 1 << places[tile]
        region = _flood(build, reached & free, free) if build.follows_blank else free
        if not build.settled[placement]:
            build.table[placement] = depth
            new += 1
        build.settled[placement] |= region

        weight = 1
        for tile in range(build.tiles):
            source = places[tile]
            targets = _beside(build, 1 << source) & region
            while targets:
                successor = np.uint64(placement + (lowest_bit(targets) - source) * weight)
                targets &= targets - 1
                if not build.settled[successor] >> source & 1:
                    build.pending[successor] |= 1 << source | (this_layer ^ _ODD_LAYER)
            weight *= build.cells
    return new


def fill_table(
    table: Array, rows: int, columns: int, blank: int, homes: Sequence[int], on_progress: Callable[[float], None]
) -> None:
    cells = rows * columns
    everywhere, leftmost = (1 << cells) - 1, sum(1 << row * columns for row in range(rows))
    build = Build(
        table,
        np.zeros(len(table), np.uint32),
        np.zeros(len(table), np.uint32),
        len(homes),
        cells,
        columns,
        everywhere ^ leftmost,
        everywhere ^ leftmost << columns - 1,
        follows_blank(cells),
    )
    build.pending[sum(home * cells**digit for digit, home in enumerate(homes))] = 1 << blank
    places, found, depth = np.empty(len(homes), np.int64), 0, 0
    while build.pending.max():
        for first in range(0, len(table), _SLICE):
            found += _expand_layer(build, depth, first, min(first + _SLICE, len(table)), places)
            on_progress(found / math.perm(cells, len(homes)))
        depth += 1


def follows_blank(cells: int) -> bool:
    """Following the blank gives higher estimates, but not consistent ones. Small boards can do without."""
    return cells > 9
