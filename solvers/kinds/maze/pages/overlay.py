"""A path laid over the picture that its maze was read from."""

import numpy as np
from PIL import Image, ImageDraw

from solvers.formats.entries import Backdrop
from solvers.formats.pictures.pixels import decoded, straightened
from solvers.kinds.maze.model import Maze
from solvers.reports import palette
from solvers.reports.images import png

_SHORTEST, _LONGEST = 700, 1400  # pixels along the longer side


def overlay_png(maze: Maze, backdrop: Backdrop, path: np.ndarray | None) -> bytes:
    picture = straightened(decoded(backdrop.file), backdrop.turn)
    longer = max(picture.size)
    scale = min(_LONGEST / longer, max(1, _SHORTEST // longer))
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    picture = picture.resize(size, Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.BOX).convert("RGB")
    draw, cell = ImageDraw.Draw(picture), min(backdrop.pitch) * scale

    def middles(cells: np.ndarray) -> np.ndarray:
        return ((cells + 0.5) * backdrop.pitch + backdrop.corner)[:, ::-1] * scale - 0.5

    if path is not None:
        is_sparse = 20 * len(path) < maze.terrain.rows * maze.terrain.columns
        width = max(3 if is_sparse else 1, round(cell / 3))
        draw.line(middles(path).ravel().tolist(), palette.PATH, width, "curve" if width > 4 else None)
    radius = max(0.3 * cell, max(size) / 110)
    reach = radius if maze.marked_goals else cell / 2
    for x, y in np.unique(middles(maze.goal_cells).round(), axis=0).tolist():
        draw.rectangle((x - reach, y - reach, x + reach, y + reach), palette.GOAL)
    x, y = middles(np.array([maze.start]))[0].tolist()
    draw.ellipse((x - radius, y - radius, x + radius, y + radius), palette.START)
    return png(picture if picture.getcolors(4096) else picture.quantize(64, Image.Quantize.FASTOCTREE))
