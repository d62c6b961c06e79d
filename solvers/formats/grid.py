"""A grid's cells, and its limits."""

from solvers.runtime.errors import InputError

LARGEST_SIDE = 4096
DEAREST_CELL = 1e12


Cell = tuple[int, int]  # row, column


def check_shape(rows: int, columns: int) -> None:
    if max(rows, columns) > LARGEST_SIDE:
        raise InputError(f"a {rows:,}×{columns:,} maze is past the limit of {LARGEST_SIDE}×{LARGEST_SIDE}.")
    if min(rows, columns) < 1:
        raise InputError("the maze has no cells.")
