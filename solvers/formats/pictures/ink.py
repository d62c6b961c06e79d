"""Sorts a picture's pixels into walls, paper and markers."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image, ImageFilter

from solvers.formats.pictures.markers import HALF_DARK, Markers, Patches, find_markers
from solvers.formats.symbols import COLOUR, Meanings, Symbol
from solvers.runtime.errors import InputError

SAME_COLOUR = 40  # in any channel
NEARLY_WHITE = 24
_EDITOR_WALL, _EDITOR_START, _EDITOR_GOAL, _EDITOR_LINES = "#14161c", "#f28c18", "#1f6fe0", "#d5d7de"
_SMALLEST_EDITOR_CELL = 12
_FEW_TONES = 16  # a picture with no more was drawn, and never blurred


@dataclass
class Ink:
    darkness: np.ndarray  # 0 for paper, to 255 for a wall
    is_crisp: bool
    markers: Markers = field(default_factory=Markers)
    costs: np.ndarray | None = None  # where colours were given some; 0 elsewhere
    ruled_every: int | None = None  # pixels between the editor's own lines
    is_from_the_editor: bool = False

    @property
    def dark(self) -> np.ndarray:
        return self.darkness >= HALF_DARK

    @property
    def hidden(self) -> np.ndarray:
        return np.zeros(self.darkness.shape, np.bool_) if self.markers.hidden is None else self.markers.hidden

    @property
    def is_clear(self) -> bool:
        """Whether it is mostly dark or light, unlike a photograph of the world."""
        return self.is_crisp or bool(np.mean((self.darkness > 64) & (self.darkness < 192)) < 0.2)


def ink_of(picture: Image.Image, hints: Meanings) -> Ink:
    grey, named = picture.convert("L"), colours_of(*hints.named, *hints.ignored, hints.start, hints.goal)
    if not named and (picture.mode == "L" or grey.convert("RGB").tobytes() == picture.tobytes()):
        return _by_brightness(grey, None)
    picture = picture.convert("RGB")
    pixels = np.asarray(picture)
    if not named and all(painted_in(pixels, colour, tolerance=0).any() for colour in (_EDITOR_START, _EDITOR_GOAL)):
        return _from_the_editor(pixels)
    markers = find_markers(picture, painted_in(pixels, *named))
    for end, colour, points in (("start", hints.start, markers.starts), ("goal", hints.goal, markers.goals)):
        if colour is not None:
            if not (painted := painted_in(pixels, *colours_of(colour))).any():
                raise InputError(f'{end}= names no colour of this picture. Write "#rrggbb", or row,column.')
            points[:], markers.hidden = Patches.of(painted).middles, markers.hidden | painted
    return replace(_by_colour(pixels, grey, hints, markers.hidden), markers=markers)


def colours_of(*symbols: Symbol | None) -> list[str]:
    return [symbol for symbol in symbols if isinstance(symbol, str) and COLOUR.fullmatch(symbol)]


def painted_in(pixels: np.ndarray, *colours: str, tolerance: int = SAME_COLOUR) -> np.ndarray:
    found = np.zeros(pixels.shape[:2], np.bool_)
    for colour in colours:
        alike, from_white = np.ones_like(found), 255 - min(bytes.fromhex(colour[1:]))
        reach = (
            min(tolerance, from_white // 2) if min(from_white, tolerance) > NEARLY_WHITE else tolerance
        )  # a pale grey is no paper
        for channel, part in zip(np.moveaxis(pixels, 2, 0), bytes.fromhex(colour[1:])):
            alike &= (channel >= max(part - reach, 0)) & (channel <= min(part + reach, 255))
        found |= alike
    return found


def _by_colour(pixels: np.ndarray, grey: Image.Image, hints: Meanings, hidden: np.ndarray | None) -> Ink:
    walls, ground, paid = (
        painted_in(pixels, *colours_of(*named)) for named in (hints.wall, hints.open, dict(hints.costs))
    )
    clear = paid | painted_in(pixels, *colours_of(*hints.ignored))
    clear = clear if hidden is None else clear | hidden
    ink = _by_brightness(grey, clear)
    if walls.any() or ground.any():
        ink.darkness = (walls if walls.any() else ~ground & ~clear) * np.uint8(255)
    if paid.any():
        ink.costs = np.zeros(paid.shape)
        for symbol, cost in hints.costs:
            ink.costs[painted_in(pixels, *colours_of(symbol))] = cost
    return ink


def _by_brightness(grey: Image.Image, clear: np.ndarray | None) -> Ink:
    """Light is open. Half way between the darkest ink and the paper is where a blurred edge really lies."""
    counted = None if clear is None else Image.fromarray(~clear)
    tones = np.flatnonzero(grey.histogram(counted))
    is_crisp = len(tones) <= _FEW_TONES
    if not is_crisp:
        grey = _evenly_lit(grey)
        darker = np.cumsum(grey.histogram(counted))
        is_mostly_dark = darker[HALF_DARK] > 0.7 * darker[-1]
        tones = np.searchsorted(darker / darker[-1], (0.002, 0.98 if is_mostly_dark else 0.8))
    darkest, paper = (tones[0], tones[-1]) if len(tones) > 1 and tones[-1] > tones[0] else (0, 255)
    scale = np.clip((paper - np.arange(256)) * 255 / (paper - darkest), 0, 255)
    darkness = np.array(grey.point(scale.round().astype(int).tolist()))
    if clear is not None:
        darkness[clear] = 0
    return Ink(darkness, is_crisp)


def _evenly_lit(grey: Image.Image) -> Image.Image:
    """Takes out the shade that falls over a scan or a photograph."""
    smooth, side = np.asarray(grey.filter(ImageFilter.BoxBlur(1))), max(24, max(grey.size) // 10)
    rows, columns = (np.arange(0, length, side) for length in smooth.shape)
    paper = np.maximum.reduceat(np.maximum.reduceat(smooth, rows, 0), columns, 1)
    paper = np.where(paper < 0.55 * paper.max(), paper.max(), paper)  # that dark, it is a wall and no shade
    if paper.min() >= 0.93 * paper.max():
        return grey
    light = np.asarray(Image.fromarray(paper).resize(grey.size, Image.Resampling.BILINEAR), np.float32)
    return Image.fromarray(np.minimum(np.asarray(grey) / light * 255, 255).astype(np.uint8))


def _from_the_editor(pixels: np.ndarray) -> Ink:
    """A picture that Pathfolio drew may show a search too, in colours that are neither walls nor markers."""
    start, goal = (Patches.of(painted_in(pixels, colour, tolerance=12)) for colour in (_EDITOR_START, _EDITOR_GOAL))
    walls = painted_in(pixels, _EDITOR_WALL) & ~start.covered
    ink = Ink(walls * np.uint8(255), True, Markers(start.covered | goal.covered, start.middles[:1], goal.middles))
    ink.is_from_the_editor = True
    lines = painted_in(pixels, _EDITOR_LINES, tolerance=24) & ~painted_in(pixels, "#ffffff", tolerance=8)
    is_plain, (height, width) = painted_in(pixels, "#ffffff", tolerance=8), lines.shape
    for side in range(_SMALLEST_EDITOR_CELL, min(height, width) // 2 + 1):
        last_rows = np.s_[side - 1 :: side, side // 6 :: side]  # of each cell, which is where its line is
        if not height % side and not width % side and lines[last_rows].any() and not is_plain[last_rows].any():
            return replace(ink, ruled_every=side)
    return ink
