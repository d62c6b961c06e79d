"""An edited puzzle, before and after."""

import numpy as np

from solvers.kinds.puzzle.pages.view import LARGEST_DRAWN_BOARD
from solvers.reports.edits import Drawn, Edit, Side
from solvers.reports.subject import Files

_MOST_MOVES = 200


def draw_edit(sides: tuple[Side, Side], files: Files) -> Edit | None:
    boards = [np.array((side.results or {})["start"]) for side in sides]
    if max(board.size for board in boards) > LARGEST_DRAWN_BOARD:
        return None
    changed = np.flatnonzero(boards[0] != boards[1]).tolist() if boards[0].shape == boards[1].shape else None
    moves = [(side.moves or "").split() for side in sides]
    written = [" ".join(path[:_MOST_MOVES]) + (" …" if len(path) > _MOST_MOVES else "") for path in moves]
    return Edit([Drawn(board=board.tolist(), moves=path) for board, path in zip(boards, written)], changed)
