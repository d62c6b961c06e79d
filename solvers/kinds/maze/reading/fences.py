"""A maze whose walls stand between its cells, however they were drawn or listed."""

import numpy as np

from solvers.formats.table import cells_where
from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft


def fenced_maze(flat: np.ndarray, upright: np.ndarray, note: str, is_open: np.ndarray | None = None) -> MazeDraft:
    """`flat` has the wall above each cell and those below the last row; `upright` likewise, from left to right."""
    features = np.zeros((len(upright), flat.shape[1]), np.uint8)
    is_open = np.ones(features.shape, np.bool_) if is_open is None else is_open
    features[:, :-1][upright[:, 1:-1]] |= FENCE_RIGHT
    features[:-1][flat[1:-1]] |= FENCE_BELOW
    doors = np.zeros(features.shape, np.bool_)
    for edge in (0, -1):
        doors[edge] |= ~flat[edge]
        doors[:, edge] |= ~upright[:, edge]
    return MazeDraft(Terrain.of(is_open, features), (note,), doors=tuple(cells_where(doors & is_open)))
