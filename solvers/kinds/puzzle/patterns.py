"""The `pdb` heuristic: additive pattern databases, their choice of groups, and their files."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from solvers.kinds.puzzle import pattern_builder
from solvers.kinds.puzzle.model import Board
from solvers.runtime.cache import fingerprint, fingerprint_files
from solvers.runtime.compiled import Array, compiled_class, record_type, signed, unsigned
from solvers.runtime.machine import require_memory
from solvers.runtime.notices import announce
from solvers.runtime.tables import stored_table

Groups = tuple[tuple[int, ...], ...]

# Tiles by their home cell, with the blank's home at cell 0. Compact groups give the highest estimates.
_CHOSEN_GROUPS: dict[tuple[int, int], Groups] = {
    (4, 4): ((1, 4, 5, 8, 9, 12), (2, 3, 6, 7, 10, 11), (13, 14, 15)),
    (5, 5): ((1, 5, 6, 10), (2, 3, 4, 8, 9), (7, 11, 12, 13, 14), (15, 16, 17, 20, 21), (18, 19, 22, 23, 24)),
}
_LARGE_GROUPS: Groups = ((1, 2, 5, 6, 7, 12), (3, 4, 8, 9, 13, 14), (10, 11, 15, 16, 20, 21), (17, 18, 19, 22, 23, 24))
_LARGE_WARNING = "Building the 6-6-6-6 tables takes about 2 minutes, 3 GB of memory and 1 GB of disk, once."
_TILE = record_type(group=np.uint32, weight=np.uint32)


@compiled_class
class Patterns(NamedTuple):
    """Looks at the board from two sides, as it is and mirrored in its diagonal, and takes the higher sum."""

    table: Array  # the groups' tables, end to end
    first_keys: Array  # [group] -> where its table starts
    tiles: Array  # [tile, side] -> its group, and its digit's weight in the group's key
    cells: Array  # [cell, side] -> that cell as the tables number it
    keys: Array  # [group, side] -> the entry of the board in focus
    sums: Array  # [side] -> the estimate of the board in focus

    def of(self, board: Array) -> float:
        self.focus(board)
        return float(max(self.sums[0], self.sums[1]))

    def focus(self, board: Array) -> None:
        for side in range(2):
            for group in range(len(self.first_keys)):
                self.keys[group, side] = self.first_keys[group]
            for cell in range(len(board)):
                tile = self.tiles[board[cell], side]
                self.keys[tile.group, side] += tile.weight * unsigned(self.cells[cell, side])
            self.sums[side] = 0
            for group in range(len(self.first_keys)):
                self.sums[side] += self.table[self.keys[group, side]]

    def moved(self, side: int, tile: int, source: int, target: int) -> tuple[int, int]:
        """The key of the tile's group, and the side's sum, if the tile slid."""
        entry = self.tiles[tile, side]
        old_key = self.keys[entry.group, side]
        key = unsigned(signed(old_key) + signed(entry.weight) * (self.cells[target, side] - self.cells[source, side]))
        return key, self.sums[side] + self.table[key] - self.table[old_key]

    def after(self, board: Array, h: float, tile: int, source: int, target: int) -> float:
        return float(max(self.moved(0, tile, source, target)[1], self.moved(1, tile, source, target)[1]))

    def slide(self, tile: int, source: int, target: int) -> None:
        for side in range(2):
            key, self.sums[side] = self.moved(side, tile, source, target)
            self.keys[self.tiles[tile, side].group, side] = key


def pattern_heuristic(rows: int, columns: int, goal: Board, large: bool = False) -> Patterns:
    """Turn and flip the board so that the blank's home is as near cell 0 as can be; goals alike share tables."""
    grid, blank = np.arange(rows * columns).reshape(rows, columns), goal.index(0)
    views = [
        view
        for turned in (grid, grid.T)
        for view in (turned, turned[::-1], turned[:, ::-1], turned[::-1, ::-1])
        if view.shape[0] >= view.shape[1]
    ]
    view = min(views, key=lambda view: view.ravel().tolist().index(blank))
    numbered, mirrored = np.argsort(view.ravel()), np.argsort(view.T.ravel())
    can_mirror = rows == columns and mirrored[blank] == numbered[blank]
    cells = np.column_stack([numbered, mirrored if can_mirror else numbered])

    rows, columns = view.shape
    groups = _groups(rows, columns, int(numbered[blank]), large)
    by_home = np.zeros(grid.size, _TILE)  # the blank weighs nothing
    for number, homes in enumerate(groups):
        for digit, home in enumerate(homes):
            by_home[home] = (number, grid.size**digit)
    return Patterns(
        _tables(rows, columns, int(numbered[blank]), groups),
        np.cumsum([0] + [grid.size ** len(homes) for homes in groups[:-1]]).astype(np.uint32),
        by_home[cells[np.argsort(goal)]],
        cells.astype(np.int32),
        np.zeros((len(groups), 2), np.uint32),
        np.zeros(2, np.int64),
    )


def _groups(rows: int, columns: int, blank: int, large: bool) -> Groups:
    cells = rows * columns
    groups = _LARGE_GROUPS if large and (rows, columns) == (5, 5) else _CHOSEN_GROUPS.get((rows, columns))
    if groups is None:
        most = 4 if cells <= 9 else 6 if cells <= 16 else 5
        order = list(range(cells - 1, 0, -1))
        if columns == 4:  # two bands of two columns each, rather than strips a row high
            order.sort(key=lambda cell: cell % 4 < 2)
        groups = tuple(tuple(order[first : first + most]) for first in range(0, cells - 1, most))
    return tuple(tuple(0 if home == blank else home for home in homes) for homes in groups)


@functools.lru_cache(maxsize=8)
def _tables(rows: int, columns: int, blank: int, groups: Groups) -> Array:
    key = fingerprint(blank, groups, fingerprint_files([Path(pattern_builder.__file__)]))
    return stored_table(f"patterns-{rows}x{columns}-{key}", lambda: _built(rows, columns, blank, groups))


def _built(rows: int, columns: int, blank: int, groups: Groups) -> Array:
    sizes = [(rows * columns) ** len(homes) for homes in groups]
    if max(sizes) > 10**8:
        announce(_LARGE_WARNING)
    require_memory(sum(sizes) + 8 * max(sizes), "building these pattern tables")
    tables, label = np.zeros(sum(sizes), np.uint8), f"Building pattern tables for {rows}×{columns}, once"
    for number, homes in enumerate(groups):

        def on_progress(share: float, done: int = sum(sizes[:number]), size: int = sizes[number]) -> None:
            announce(label, 0.99 * (done + share * size) / sum(sizes))

        part = tables[sum(sizes[:number]) :][: sizes[number]]
        pattern_builder.fill_table(part, rows, columns, blank, homes, on_progress)
    announce(label, 1)
    return tables
