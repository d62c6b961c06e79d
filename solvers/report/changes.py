"""changes.html: what changed since the baseline, with each edited problem before and after."""

import hashlib
from collections import Counter
from typing import NamedTuple

import numpy as np

from solvers.maze.model import Maze, Terrain
from solvers.report.images import png
from solvers.report.levels import Change, Level
from solvers.report.maze_pictures import MazePainter
from solvers.report.pages import render
from solvers.report.puzzle_view import LARGEST_DRAWN_BOARD
from solvers.report.subject import Files
from solvers.search.directions import unspell
from solvers.search.result import Json

PICTURE_PREFIX = "assets/change-"
MOST_DRAWN, _MOST_LISTED, _MOST_MOVES = 40, 400, 200


class Side(NamedTuple):
    """What is known of a problem, before or after."""

    results: Json | None
    terrain: Terrain | None
    picture: bytes | None  # its page's own, for where the terrain was not stored

    @property
    def moves(self) -> str | None:
        solved = [run for run in (self.results or {}).get("runs", ()) if run["cost"] is not None]
        return min(solved, key=lambda run: run["cost"])["moves"] if solved else None


class Drawn(NamedTuple):
    """One side on the page: a picture, or a board with its moves."""

    picture: str = ""
    board: list[list[int]] | None = None
    moves: str = ""


class Edit(NamedTuple):
    sides: list[Drawn]
    changed: list[int] | None  # cells, where the two can be laid over each other


def draw_changes(changes: list[Change], edits: dict[Level, tuple[Side, Side]], failures: int) -> Files:
    files, drawn = Files(), {}
    for level, sides in edits.items():
        if all(side.results for side in sides):
            draw = {"puzzle": _boards, "maze": _mazes}.get(level.kind)
            drawn[level] = draw and draw(sides, files)
    counts = Counter(change.kind for change in changes)
    page = render(
        "changes.html", root="", changes=changes, counts=counts, drawn=drawn, failures=failures, most=_MOST_LISTED
    )
    return files | {"changes.html": page}


def _boards(sides: tuple[Side, Side], files: Files) -> Edit | None:
    boards = [np.array((side.results or {})["start"]) for side in sides]
    if max(board.size for board in boards) > LARGEST_DRAWN_BOARD:
        return None
    changed = np.flatnonzero(boards[0] != boards[1]).tolist() if boards[0].shape == boards[1].shape else None
    moves = [(side.moves or "").split() for side in sides]
    written = [" ".join(path[:_MOST_MOVES]) + " …" * (len(path) > _MOST_MOVES) for path in moves]
    return Edit([Drawn(board=board.tolist(), moves=path) for board, path in zip(boards, written)], changed)


def _mazes(sides: tuple[Side, Side], files: Files) -> Edit | None:
    before, after = (side.terrain for side in sides)
    changed = after.differences(before) if before and after else None
    drawn = []
    for side, when in zip(sides, ("before", "after")):
        picture = _picture(side, side.terrain, changed) if side.terrain else side.picture
        if picture is None:
            return None
        # Named by its content, or a browser would show the one that it has cached from an earlier batch.
        name = f"{PICTURE_PREFIX}{when}-{hashlib.sha256(picture).hexdigest()[:12]}.png"
        files[name] = picture
        drawn.append(Drawn(name))
    return Edit(drawn, None if changed is None else np.flatnonzero(changed).tolist())


def _picture(side: Side, terrain: Terrain, changed: np.ndarray | None) -> bytes:
    results = side.results or {}
    maze = Maze(terrain, tuple(results["start"]), tuple(map(tuple, results["goal"])))
    painter = MazePainter(maze, 420)
    image = painter.image(path=None if side.moves is None else maze.cells_along(unspell(side.moves)))
    return png(image if changed is None else painter.ringed(image, np.argwhere(changed)))
