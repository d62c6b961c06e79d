"""The coloured dots that mark a picture's ends."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

Point = tuple[float, float]  # y and x
HALF_DARK = 128
_HUES = {"green": (50, 125), "red": (238, 268), "orange": (13, 34), "blue": (135, 180)}  # of 256; red wraps round
_VIVID = 110  # this and the next two are saturations, of 256
_PALE = 65
_TINTED = 45
_BRIGHT = 90
_MOST_DOTS = 16


@dataclass
class Patches:
    """Of one colour."""

    middles: list[Point]  # of those that are no specks
    covered: np.ndarray
    are_dots: bool
    are_lines: bool
    widths: list[int] = field(default_factory=list)  # for each middle

    @classmethod
    def of(cls, painted: np.ndarray) -> "Patches":
        from scipy import ndimage  # slow to load, and a picture in black and white can do without

        labels, _ = ndimage.label(ndimage.maximum_filter(painted, 3), np.ones((3, 3)))
        labels *= painted  # a letter that compression broke up is still one patch
        sizes = np.bincount(labels[painted])
        boxes = ndimage.find_objects(labels)
        large = np.flatnonzero(5 * sizes > sizes.max())
        patches = cls([], painted.copy(), len(large) <= _MOST_DOTS, len(large) <= _MOST_DOTS)
        for patch in large[: 4 * _MOST_DOTS].tolist():
            rows, columns = box = boxes[patch - 1]
            solid = ndimage.binary_fill_holes(labels[box] == patch)  # with the letter on it
            patches.middles.append(((rows.start + rows.stop) / 2, (columns.start + columns.stop) / 2))
            patches.widths.append(max(solid.shape))
            is_small = max(solid.shape) <= max(1, 0.35 * max(painted.shape))
            is_slender = max(solid.shape) > 6 * min(solid.shape)
            patches.are_lines &= bool(is_slender or np.mean(labels[box] == patch) < 0.4)
            if is_small and solid.mean() > 0.3 and not is_slender:
                patches.covered[box] |= solid
            else:
                patches.are_dots = False
        return patches

    def besides_the_rims_of(self, inner: "Patches") -> list[Point]:
        """The middles, but for those of the rings that are drawn round the other colour's dots."""
        return [
            middle
            for middle, width in zip(self.middles, self.widths)
            if not any(
                math.dist(middle, dot) < width / 4 and size < width for dot, size in zip(inner.middles, inner.widths)
            )
        ]


@dataclass
class Markers:
    hidden: np.ndarray | None = None  # the pixels that only mark something
    starts: list[Point] = field(default_factory=list)
    goals: list[Point] = field(default_factory=list)
    choices: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()

    def on(self, is_on_the_maze: Callable[[Point], bool], are_near: Callable[[Point], bool]) -> "Markers":
        """Without the dots of a key or of a window: those far off, and those outside whose colour is inside too."""
        starts, goals = (
            list(filter(is_on_the_maze, dots)) or list(filter(are_near, dots)) for dots in (self.starts, self.goals)
        )
        return replace(self, starts=starts, goals=goals, choices=self.choices if starts or goals else ())

    @property
    def ends(self) -> list[Point]:
        return self.starts + self.goals


def find_markers(picture: Image.Image, taken: np.ndarray) -> Markers:
    """Green or orange is the start, and red or blue the goal. `taken` are pixels whose meaning the user gave."""
    dots: dict[str, Patches] = {}
    hidden = np.zeros_like(taken)
    doubts = []
    is_on_light_paper = np.mean(np.asarray(picture.convert("L")) >= HALF_DARK) > 0.3
    for colour, patches in _patches_by_hue(picture, taken).items():
        if patches.are_dots:
            dots[colour] = patches
        elif patches.are_lines and is_on_light_paper:
            hidden |= patches.covered
            doubts.append(f"The {colour} line was taken for a drawn path, not a wall.")

    colours = _colours_of_the_ends(dots)
    for colour in colours.values():
        hidden |= dots[colour].covered
    starts, goals = _middles_of_the_ends(dots, colours)
    both = starts + goals
    if len(colours) == 1 and len(both) == 2:
        (colour,) = colours.values()
        return Markers(hidden, both[:1], both[1:], (f"The two {colour} dots are the ends.",), tuple(doubts))

    if goals and _differ_in_size(dots[colours["goal"]], goals):
        doubts.append(f"The {colours['goal']} marks differ in size, and all were taken for goals.")
    told = " and ".join(f"{colour} marks the {end}" for end, colour in colours.items())
    choices = (f"{told.capitalize()}.",) if told else ()
    return Markers(hidden, starts, goals, choices, tuple(doubts))


def _colours_of_the_ends(dots: dict[str, Patches]) -> dict[str, str]:
    """The colour of the "start" and of the "goal", for each that has one."""
    goal = next((colour for colour in ("red", "blue") if colour in dots), None)
    start = next((colour for colour in ("green", "orange", "blue") if colour in dots and colour != goal), None)
    if start is None and goal == "blue" and len(dots[goal].middles) != 2:
        return {}  # by itself it is more likely a pond
    return {end: colour for end, colour in (("start", start), ("goal", goal)) if colour}


def _middles_of_the_ends(dots: dict[str, Patches], colours: dict[str, str]) -> tuple[list[Point], list[Point]]:
    """Of the start's dots, and of the goal's."""
    start = dots[colours["start"]] if "start" in colours else None
    goal = dots[colours["goal"]] if "goal" in colours else None
    if start and goal:
        return start.besides_the_rims_of(goal), goal.besides_the_rims_of(start)
    if start:
        return start.middles, []
    if goal:
        return [], goal.middles
    return [], []


def _differ_in_size(patches: Patches, middles: list[Point]) -> bool:
    """Whether the patches with these middles do, by more than blur would explain."""
    widths = [width for middle, width in zip(patches.middles, patches.widths) if middle in middles]
    return max(widths) > 1.3 * min(widths) + 2


def _patches_by_hue(picture: Image.Image, taken: np.ndarray) -> dict[str, Patches]:
    from scipy import ndimage

    hue, saturation, value = np.moveaxis(np.asarray(picture.convert("HSV")), 2, 0)
    dark = np.asarray(picture.convert("L")) < HALF_DARK
    found = {}
    for name, (first, last) in _HUES.items():
        tinted = (hue - np.uint8(first) <= last - first) & (saturation >= _TINTED) & ~taken
        pale = tinted & (saturation >= _PALE) & (value >= _BRIGHT)
        painted = pale & ((saturation >= _VIVID) | ndimage.grey_opening(pale, 5))  # a pale speck is a JPEG's noise
        if painted.any() and painted.sum() <= 2 * (dark & ~tinted).sum():  # else it is the walls' own, as of hedges
            found[name] = patches = Patches.of(painted)
            patches.covered |= ndimage.binary_dilation(patches.covered, iterations=2) & tinted & (value >= _BRIGHT)
    return found
