"""Random mazes with known walls, and the many ways in which people write and draw them."""

import io

import numpy as np
from PIL import Image, ImageDraw

from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT


def carved(chance, rows, columns, loops=0.0):
    """Blocks, True for open: cells at the odd places, with a closed outer wall."""
    is_open = np.zeros((2 * rows + 1, 2 * columns + 1), bool)
    is_open[1, 1], stack = True, [(1, 1)]
    while stack:
        row, column = stack[-1]
        steps = [(row + down, column + across) for down, across in ((2, 0), (-2, 0), (0, 2), (0, -2))]
        steps = [(r, c) for r, c in steps if 0 < r < 2 * rows and 0 < c < 2 * columns and not is_open[r, c]]
        if steps:
            r, c = chance.choice(steps)
            is_open[r, c] = is_open[(r + row) // 2, (c + column) // 2] = True
            stack.append((r, c))
        else:
            stack.pop()
    for row, column in np.argwhere(~is_open[1:-1, 1:-1]) + 1:
        is_open[row, column] = (row + column) % 2 and chance.random() < loops
    return is_open


def with_doors(chance, is_open):
    """Opens the top and the bottom wall, and returns the two doors."""
    doors = [(row, chance.randrange(1, is_open.shape[1], 2)) for row in (0, len(is_open) - 1)]
    for door in doors:
        is_open[door] = True
    return doors


def two_cells(chance, is_open):
    return chance.sample([(r, c) for r in range(1, len(is_open), 2) for c in range(1, is_open.shape[1], 2)], 2)


def blocks_of(maze):
    """A maze that was read with walls between its cells, as the blocks that they came from, less the outer wall."""
    ground = maze.terrain.ground
    is_open = np.zeros((2 * len(ground) - 1, 2 * ground.shape[1] - 1), bool)
    is_open[::2, ::2] = True
    is_open[::2, 1::2] = ground[:, :-1] & FENCE_RIGHT == 0
    is_open[1::2, ::2] = ground[:-1] & FENCE_BELOW == 0
    return is_open


def with_posts(is_open, post="+", width=2):
    def piece(row, column):
        if row % 2 == column % 2:
            return " " * width if row % 2 else post
        return (" " if is_open[row, column] else "|") if row % 2 else (" " if is_open[row, column] else "-") * width

    return ["".join(piece(row, column) for column in range(is_open.shape[1])) for row in range(len(is_open))]


def with_underscores(is_open, width=1, joined=False):
    def piece(row, column):
        if column % 2:
            return (" " if is_open[row, column] else "_") * width
        if row and not is_open[row - 1, column]:
            return "|"
        return (
            "_"
            if joined and 0 < column < is_open.shape[1] - 1 and not is_open[row, column - 1 : column + 2].any()
            else " "
        )

    return ["".join(piece(row, column) for column in range(is_open.shape[1])) for row in range(0, len(is_open), 2)]


def with_boxes(is_open, width=3, compact=False):
    walls = np.pad(~is_open, 1)

    def piece(row, column):
        if column % 2:
            return ("─" if not is_open[row, column] else " ") * width
        if row % 2:
            return " " if is_open[row, column] else "│"
        up, right, down, left = walls[[row, row + 1, row + 2, row + 1], [column + 1, column + 2, column + 1, column]]
        return " ╵╶└╷│┌├╴┘─┴┐┤┬┼"[up + 2 * right + 4 * down + 8 * left]

    return ["".join(piece(row, c) for c in range(is_open.shape[1])) for row in range(0, len(is_open), 1 + compact)]


def painted(is_open, passage, wall, margin=0, colours=("black", "white"), dots=()):
    """Walls `wall` pixels thick between passages `passage` wide. `dots` are pairs of a block and a colour."""
    heights, widths = ([passage if place % 2 else wall for place in range(length)] for length in is_open.shape)
    pixels = np.pad(is_open.repeat(heights, 0).repeat(widths, 1), margin, constant_values=True)
    image = Image.new("RGB", pixels.shape[::-1], colours[0])
    image.paste(colours[1], mask=Image.fromarray(pixels))
    for (row, column), colour in dots:
        top, left, inset = margin + sum(heights[:row]), margin + sum(widths[:column]), passage // 6
        box = left + inset, top + inset, left + passage - 1 - inset, top + passage - 1 - inset
        (ImageDraw.Draw(image).ellipse if passage > 3 else ImageDraw.Draw(image).rectangle)(box, colour)
    return image


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()
