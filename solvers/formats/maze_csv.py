"""Writes a generated maze as a CSV that reads back as the same problem."""

import numpy as np

from solvers.maze.model import Maze


def maze_as_csv(maze: Maze) -> tuple[str, str]:
    """A generated maze as a file, and the options with which a list reads it back as the same problem."""
    costs, goals = maze.terrain.costs, "/".join(f"{row},{column}" for row, column in maze.goals)
    options = ["moves=8"] * maze.diagonal + ["corners=cut"] * maze.cuts_corners
    if costs is not None or maze.start in maze.goals:
        options.append(f"start={maze.start[0]},{maze.start[1]} goal={goals}")
    if costs is not None:
        cells = (costs + ord("0")).astype(np.uint8)
        options.append("cells=costs")
    else:
        cells = np.where(maze.terrain.open, ord("."), ord("#")).astype(np.uint8)
        cells[tuple(np.transpose(maze.goals))], cells[maze.start] = ord("E"), ord("S")
    text = np.full((cells.shape[0], 2 * cells.shape[1]), ord(","), np.uint8)
    text[:, ::2], text[:, -1] = cells, ord("\n")
    return text.tobytes().decode(), " ".join(options)
