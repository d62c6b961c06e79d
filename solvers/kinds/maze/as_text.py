"""Writes a maze as text that reads back as the same problem."""

import numpy as np

from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, WATER, Maze, Terrain


def maze_as_csv(maze: Maze) -> tuple[str, str]:
    """A generated maze as a file, and the options with which a list reads it back as the same problem."""
    costs, options = maze.terrain.costs, _rules(maze)
    if costs is not None or maze.start in maze.goals:
        options.append(_ends(maze))
    if costs is not None:
        return number_rows(maze.terrain, ",") + "\n", " ".join([*options, "cells=costs"])
    cells = np.where(maze.terrain.open, ord("."), ord("#")).astype(np.uint8)
    cells[tuple(np.transpose(maze.goals))], cells[maze.start] = ord("E"), ord("S")
    return _joined(cells, ",") + "\n", " ".join(options)


def maze_as_text(maze: Maze) -> tuple[str, str]:
    """The same for any maze, in the plainest format that can hold its ground."""
    terrain, options = maze.terrain, " ".join([*_rules(maze), _ends(maze)])
    if terrain.fenced:
        return _drawing(terrain), options
    if terrain.features & WATER:
        cells = np.select([~terrain.open, terrain.ground & WATER > 0], [ord("@"), ord("W")], ord(".")).astype(np.uint8)
        head = f"type octile\nheight {terrain.rows}\nwidth {terrain.columns}\nmap\n"
        return head + _joined(cells, " ").replace(" ", "") + "\n", options + (" moves=4" if not maze.diagonal else "")
    return number_rows(terrain, ",") + "\n", f"{options} cells=costs"


def number_rows(terrain: Terrain, separator: str = " ") -> str:
    """The cost of entering each cell, with 0 for a wall."""
    costs = terrain.open if terrain.costs is None else terrain.costs
    if terrain.whole_costs and terrain.dearest <= 9:
        return _joined(costs.astype(np.uint8) + np.uint8(ord("0")), separator)
    values, places = np.unique(costs, return_inverse=True)
    texts = np.array([np.format_float_positional(value, trim="-") for value in values], object)
    return "\n".join(separator.join(texts[row]) for row in places.reshape(costs.shape))


def _rules(maze: Maze) -> list[str]:
    return (["moves=8"] if maze.diagonal else []) + (["corners=cut"] if maze.cuts_corners else [])


def _ends(maze: Maze) -> str:
    return f"start={maze.label(maze.start)} goal={'/'.join(map(maze.label, maze.goals))}"


def _joined(characters: np.ndarray, separator: str) -> str:
    text = np.full((characters.shape[0], 2 * characters.shape[1]), ord(separator), np.uint8)
    text[:, ::2], text[:, -1] = characters, ord("\n")
    return text.tobytes().decode()[:-1]


def _drawing(terrain: Terrain) -> str:
    lines = ["+" + "--+" * terrain.columns]
    for row in terrain.ground.tolist():
        lines.append("|" + "".join("  |" if flags & FENCE_RIGHT else "   " for flags in row)[:-1] + "|")
        lines.append("+" + "".join("--+" if flags & FENCE_BELOW else "  +" for flags in row))
    return "\n".join([*lines[:-1], lines[0], ""])
