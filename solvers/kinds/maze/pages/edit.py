"""An edited maze or level, before and after."""

import io

import numpy as np
from PIL import Image, ImageDraw

from solvers.kinds.maze.model import Maze, Terrain
from solvers.kinds.maze.pages.pictures import MazePainter
from solvers.reports import palette
from solvers.reports.edits import Drawn, Edit, Side, add_picture
from solvers.reports.images import png
from solvers.reports.subject import Files
from solvers.search.directions import unspell


def draw_edit(sides: tuple[Side, Side], files: Files) -> Edit | None:
    layouts = [side.layout or {} for side in sides]  # a level's holds a terrain and its pieces
    before, after = terrains = [Terrain.from_json(one.get("terrain", one)) if one else None for one in layouts]
    changed = after.differences(before) if before and after else None
    if changed is not None:
        old, new = ({tuple(piece) for piece in layout.get("pieces", ())} for layout in layouts)
        for row, column, _ in old ^ new:
            changed[row, column] = True
    drawn = []
    for side, layout, terrain, when in zip(sides, layouts, terrains, ("before", "after")):
        if terrain and "pieces" not in layout:
            picture: bytes | None = _of_a_maze(side, terrain, changed)
        elif (picture := side.read("maze.png")) and changed is not None:
            picture = _ringed(picture, changed)
        if picture is None:
            return None
        drawn.append(Drawn(add_picture(files, when, picture)))
    return Edit(drawn, None if changed is None else np.flatnonzero(changed).tolist())


def _of_a_maze(side: Side, terrain: Terrain, changed: np.ndarray | None) -> bytes:
    results = side.results or {}
    maze = Maze(terrain, tuple(results["start"]), tuple(map(tuple, results["goal"])))
    painter = MazePainter(maze, 420)
    image = painter.image(path=None if side.moves is None else maze.cells_along(unspell(side.moves)))
    return png(image if changed is None else painter.ringed(image, np.argwhere(changed)))


def _ringed(picture: bytes, changed: np.ndarray) -> bytes:
    """A level's own picture has square cells within a frame that is narrower than half of one, or 2 pixels wide."""
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    side = (image.width - 4) // changed.shape[1]
    while image.width - side * changed.shape[1] < 2 * max(2, side // 8):
        side -= 1
    margin, reach, draw = (image.width - side * changed.shape[1]) / 2, max(side / 2, 6), ImageDraw.Draw(image)
    for y, x in (margin + (np.argwhere(changed) + 0.5) * side).tolist():
        draw.rectangle((x - reach, y - reach, x + reach, y + reach), outline=palette.ATTENTION, width=max(2, side // 9))
    return png(image)
