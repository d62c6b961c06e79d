"""A picture as a maze."""

import hashlib

from solvers.formats.entries import Backdrop
from solvers.formats.pictures.ink import ink_of
from solvers.formats.pictures.pixels import decoded
from solvers.formats.refusals import SAY_WHAT_IT_IS
from solvers.kinds.hints import Hints
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.pictures.by_pixel import as_a_grid, has_single_pixels
from solvers.kinds.maze.reading.pictures.tones import with_other_tones


def read_picture(data: bytes, hints: Hints) -> MazeDraft:
    picture = decoded(data)
    ink, backdrop = ink_of(picture, hints), Backdrop(data, hashlib.sha256(data).hexdigest())
    if hints.cell in (None, 1) and ink.is_crisp and has_single_pixels(ink.dark):
        draft = as_a_grid(ink, backdrop, hints)
    else:
        from solvers.kinds.maze.reading.pictures.drawn import read_drawn  # loads SciPy, which is slow

        draft = read_drawn(picture, ink, backdrop, hints)
    doubts = () if hints.ignores_all else (f"{doubt} {SAY_WHAT_IT_IS}" for doubt in ink.markers.doubts)
    return with_other_tones(draft, picture, ink, hints).doubting(*doubts)
