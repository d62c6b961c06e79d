"""A picture as a maze."""

import hashlib

from solvers.formats.entries import Backdrop, MazeDraft
from solvers.formats.hints import Hints
from solvers.formats.pictures.by_pixel import as_a_grid, has_single_pixels
from solvers.formats.pictures.ink import ink_of
from solvers.formats.pictures.pixels import decoded
from solvers.formats.pictures.tones import with_other_tones


def read_picture(data: bytes, hints: Hints) -> MazeDraft:
    picture = decoded(data)
    ink, backdrop = ink_of(picture, hints), Backdrop(data, hashlib.sha256(data).hexdigest())
    if hints.cell in (None, 1) and ink.is_crisp and has_single_pixels(ink.dark):
        return with_other_tones(as_a_grid(ink, backdrop, hints), picture, ink, hints)

    from solvers.formats.pictures.drawn import read_drawn  # loads SciPy, which is slow

    return with_other_tones(read_drawn(picture, ink, backdrop, hints), picture, ink, hints)
