"""An edited maze, before and after."""

import numpy as np

from solvers.kinds.maze.model import Maze, Terrain
from solvers.kinds.maze.pages.pictures import MazePainter
from solvers.reports.edits import Drawn, Edit, Side, add_picture
from solvers.reports.images import png
from solvers.reports.subject import Files
from solvers.search.directions import unspell


def draw_edit(sides: tuple[Side, Side], files: Files) -> Edit | None:
    before, after = terrains = [Terrain.from_json(side.layout) if side.layout else None for side in sides]
    changed = after.differences(before) if before and after else None
    drawn = []
    for side, terrain, when in zip(sides, terrains, ("before", "after")):
        picture = _picture(side, terrain, changed) if terrain else side.read("maze.png")
        if picture is None:
            return None
        drawn.append(Drawn(add_picture(files, when, picture)))
    return Edit(drawn, None if changed is None else np.flatnonzero(changed).tolist())


def _picture(side: Side, terrain: Terrain, changed: np.ndarray | None) -> bytes:
    results = side.results or {}
    maze = Maze(terrain, tuple(results["start"]), tuple(map(tuple, results["goal"])))
    painter = MazePainter(maze, 420)
    image = painter.image(path=None if side.moves is None else maze.cells_along(unspell(side.moves)))
    return png(image if changed is None else painter.ringed(image, np.argwhere(changed)))
