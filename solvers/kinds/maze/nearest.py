"""For a maze with very many goals: each cell's distance on open ground to the nearest, measured once."""

import functools

import numpy as np

from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.space import Measure
from solvers.runtime.compiled import Array, kernel


@functools.lru_cache(maxsize=1)
def distances_to_the_nearest(maze: Maze, measure: Measure) -> Array:
    """In reading order."""
    if measure.straight:
        from scipy.ndimage import distance_transform_edt

        return distance_transform_edt(~maze.goal_area).ravel()
    distances = np.pad(np.where(maze.goal_area, 0.0, np.inf), 1, constant_values=np.inf)
    for view in (distances, distances[::-1, ::-1]):
        _sweep(view, measure.longer, measure.longer + measure.shorter)
    return distances[1:-1, 1:-1].ravel()


@kernel
def _sweep(distances: Array, straight: float, diagonal: float) -> None:
    """Each cell takes the best of the four neighbours before it. One sweep down and one back give the exact values."""
    for row in range(1, distances.shape[0] - 1):
        for column in range(1, distances.shape[1] - 1):
            beside = min(distances[row - 1, column], distances[row, column - 1]) + straight
            aslant = min(distances[row - 1, column - 1], distances[row - 1, column + 1]) + diagonal
            distances[row, column] = min(distances[row, column], beside, aslant)
