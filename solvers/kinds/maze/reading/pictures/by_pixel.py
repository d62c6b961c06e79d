"""A maze whose cells are a picture's pixels."""

import numpy as np

from solvers.formats.entries import Backdrop
from solvers.formats.pictures.ink import Ink
from solvers.formats.refusals import needs_option
from solvers.kinds.hints import Hints
from solvers.kinds.maze.model import Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.mazes import without_paper

HOW_TO_MARK = "Paint a green dot on the start and a red one on the goal"


def has_single_pixels(dark: np.ndarray) -> bool:
    """Whether walls and passages are both often one pixel wide, so that no cell can be larger."""
    sample = dark[:: len(dark) // 400 + 1]
    changes = sample[:, 1:] != sample[:, :-1]
    is_alone = changes[:, 1:] & changes[:, :-1]
    alone = [(is_alone & (sample[:, 1:-1] == tone)).sum() for tone in (False, True)]
    return min(dark.shape) < 4 or 12 * min(alone) > changes.sum()


def whole_picture(ink: Ink, walls: np.ndarray, backdrop: Backdrop) -> MazeDraft:
    starts, goals = ([(int(y), int(x)) for y, x in points] for points in (ink.markers.starts, ink.markers.goals))
    return MazeDraft(
        Terrain.of(~walls if ink.costs is None else np.where(ink.costs > 0, ink.costs, ~walls)),
        ("Read as a picture: a pixel is a cell, and light is open.",),
        next(iter(starts), None),
        tuple(goals),
        choices=ink.markers.choices,
        how_to_mark=HOW_TO_MARK,
        backdrop=backdrop,
    )


def check_one_start(ink: Ink, hints: Hints) -> None:
    if len(ink.markers.starts) > 1 and not hints.start_is_placed:
        raise needs_option(
            f"the picture has {len(ink.markers.starts)} patches in the colour of a start. Keep one; or if they are "
            "walls, name every colour of a wall with wall=."
        )


def as_a_grid(ink: Ink, backdrop: Backdrop, hints: Hints) -> MazeDraft:
    check_one_start(ink, hints)
    draft = whole_picture(ink, ink.dark, backdrop)
    return without_paper(draft, hints.has_placed_end) if ink.costs is None else draft
