"""A picture as a maze."""

import hashlib

from solvers.formats.entries import Backdrop, MazeDraft
from solvers.formats.hints import Hints
from solvers.formats.pictures.by_pixel import as_a_grid, has_single_pixels
from solvers.formats.pictures.ink import ink_of
from solvers.formats.pictures.pixels import decoded
from solvers.formats.refusals import needs_option


def read_picture(data: bytes, hints: Hints) -> MazeDraft:
    picture = decoded(data)
    ink, backdrop = ink_of(picture, hints), Backdrop(data, hashlib.sha256(data).hexdigest())
    if hints.cell in (None, 1) and ink.is_crisp and has_single_pixels(ink.dark):
        draft = as_a_grid(ink, backdrop, hints.has_placed_end)
    else:
        from solvers.formats.pictures.drawn import read_drawn  # loads SciPy, which is slow

        draft = read_drawn(picture, ink, backdrop, hints)
    if len(ink.markers.starts) > 1 and not hints.start_is_placed:
        raise needs_option(
            f"the picture has {len(ink.markers.starts)} patches in the colour of a start. Keep one; or if they are "
            "walls, name every colour of a wall with wall=."
        )
    return draft
