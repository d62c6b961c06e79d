"""Finds a third tone on a picture's open cells: one that is neither paper nor wall, and so may be either."""

from collections import Counter

import numpy as np
from PIL import Image

from solvers.formats.pictures.ink import NEARLY_WHITE, SAME_COLOUR, Ink, colours_of, painted_in
from solvers.formats.refusals import SAY_WHAT_IT_IS, needs_option
from solvers.formats.symbols import as_option, listed
from solvers.kinds.hints import Hints
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.pictures.by_pixel import has_single_pixels
from solvers.runtime.errors import Mend

_MOST_TONES, _WHITE = 6, (255, 255, 255)
_GREY = 24  # the most by which a grey's channels differ


def with_other_tones(draft: MazeDraft, picture: Image.Image, ink: Ink, hints: Hints) -> MazeDraft:
    """A grey is refused, as a map's unknown ground is grey. A colour is more often a decoration, and is a doubt."""
    is_black_and_white = picture.getcolors(2) is not None
    if is_black_and_white or hints.ignores_all or not draft.backdrop or draft.backdrop.turn or ink.is_from_the_editor:
        return draft
    pixels = np.asarray(picture.convert("RGB"))
    found = _plain_tones(draft, pixels, ink)
    named = colours_of(*hints.named, *hints.ignored, hints.start, hints.goal)
    paper = max(found, key=lambda tone: (min(tone) >= 255 - NEARLY_WHITE, found[tone]), default=_WHITE)
    if not ink.is_crisp:  # its paper is not among the tones
        paper = tuple(np.median(pixels[::7, ::7][ink.darkness[::7, ::7] <= SAME_COLOUR], axis=0))
    others: list[str] = []
    for tone, _ in found.most_common(1000):
        is_paper = np.abs(np.subtract(tone, paper)).max() <= NEARLY_WHITE
        if len(others) < _MOST_TONES and not is_paper and not painted_in(np.array([[tone]]), *named, *others).any():
            others.append(_code(tone))
    if not others:
        return draft
    dark = pixels[ink.dark]
    walls = [*hints.wall] or ([_code(tuple(np.median(dark[:: len(dark) // 1000 + 1], axis=0)))] if len(dark) else [])
    if not hints.named and np.ptp(list(bytes.fromhex(others[0][1:]))) <= _GREY:
        raise needs_option(
            f"besides walls and paper the picture has {listed(others)}, which may be either. {SAY_WHAT_IT_IS}",
            None,
            Mend("it blocks the way", f"wall={as_option(*walls, *others)}"),
        )
    return draft.doubting(f"Nothing accounts for the colour {listed(others)}, which became ground. {SAY_WHAT_IT_IS}")


def _code(tone: tuple) -> str:
    return f"#{bytes(map(int, tone)).hex()}"


def _plain_tones(draft: MazeDraft, pixels: np.ndarray, ink: Ink) -> Counter[tuple]:
    """In the middles of the open cells, where the pixels around are alike; a blurred edge is no tone of its own."""
    assert draft.backdrop
    (top, left), (height, width) = draft.backdrop.corner, draft.backdrop.pitch
    rows, columns = (
        (first + pitch * (np.arange(count) + 0.5)).astype(int).clip(0, most - 1)
        for first, pitch, count, most in zip((top, left), (height, width), draft.terrain.open.shape, pixels.shape)
    )
    middles = pixels[np.ix_(rows, columns)]
    is_plain = draft.terrain.open & ~(ink.hidden | ink.dark)[np.ix_(rows, columns)]
    if not ink.is_crisp:  # shade is no tone either
        is_plain &= (ink.darkness[np.ix_(rows, columns)] > SAME_COLOUR) | (np.ptp(middles, axis=2) > SAME_COLOUR)
    if not (ink.is_crisp and has_single_pixels(ink.dark)):
        for down, across in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            near = np.ix_((rows + down).clip(0, len(pixels) - 1), (columns + across).clip(0, pixels.shape[1] - 1))
            is_plain &= (pixels[near] == middles).all(axis=2)
    tones = Image.fromarray(middles[is_plain][None]).getcolors(1 << 24) if is_plain.any() else None
    return Counter({tone: count for count, tone in tones or ()})  # type: ignore[misc]
