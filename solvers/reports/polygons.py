"""The shapes that sprites are made of. Their unit is a hundredth of a cell, from its middle."""

import math

from solvers.search.directions import COLUMN_STEP, ROW_STEP

Points = list[tuple[float, float]]  # x and y
Shape = list[tuple[str, Points]]  # polygons with their colours, from the back to the front


def disc(radius: float, x: float = 0, y: float = 0, corners: int = 16) -> Points:
    angles = (2 * math.pi * corner / corners for corner in range(corners))
    return [(round(x + radius * math.cos(angle)), round(y + radius * math.sin(angle))) for angle in angles]


def box(left: float, top: float, right: float, bottom: float) -> Points:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def square(half: float) -> Points:
    return box(-half, -half, half, half)


def cross(colour: str, reach: float, width: float) -> Shape:
    bar = [(-reach, width - reach), (width - reach, -reach), (reach, reach - width), (reach - width, reach)]
    return [(colour, bar), (colour, [(-x, y) for x, y in bar])]


def arrow(move: int) -> Points:
    across, down = COLUMN_STEP[move], ROW_STEP[move]
    points = [(32, 0), (0, 30), (0, 11), (-30, 11), (-30, -11), (0, -11), (0, -30)]
    return [(x * across - y * down, x * down + y * across) for x, y in points]
