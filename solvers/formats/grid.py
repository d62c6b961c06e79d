"""A grid's cells, and its limits."""

from solvers.runtime.errors import InputError

LARGEST_SIDE, MOST_CELLS_OF_A_LEVEL = 4096, 1 << 20
DEAREST_CELL = 1e12


Cell = tuple[int, int]  # row, column


def check_shape(rows: int, columns: int) -> None:
    if max(rows, columns) > LARGEST_SIDE:
        raise InputError(f"a {rows:,}×{columns:,} maze is past the limit of {LARGEST_SIDE}×{LARGEST_SIDE}.")
    if min(rows, columns) < 1:
        raise InputError("the maze has no cells.")


def check_size_of_a_level(cells: int) -> None:
    """To be asked before a level's things are listed, which takes far more memory than its grid."""
    if cells > MOST_CELLS_OF_A_LEVEL:
        raise InputError(f"the level is past the limit of {MOST_CELLS_OF_A_LEVEL:,} cells: it has {cells:,}.")
