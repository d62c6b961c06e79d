"""A level as a picture, a walk through it as a GIF, and a search as a heat map."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageDraw

from solvers.kinds.level.model import Level, LevelState
from solvers.kinds.level.pages import sprites
from solvers.kinds.level.pages.locks import locks_of
from solvers.kinds.level.pages.sprites import Sprite, box_sprite, fixed_sprites, sprites_of
from solvers.kinds.level.pages.walks import Moment, lines_of
from solvers.kinds.maze.pages.pictures import COLOURS, MazePainter, turns_of
from solvers.reports import palette
from solvers.reports.images import blend, font, gif, palette_of, picture

HEAT = [blend("#fde8e4", "#a3160b", shade / 7) for shade in range(8)]
_COLOURS = [*COLOURS, *HEAT, *sprites.COLOURS, palette.OPEN]
_PALETTE, _LOOKS = palette_of(_COLOURS), {colour: look for look, colour in enumerate(_COLOURS)}
_CLEAR, _MOST_FRAMES = 255, 200


@functools.lru_cache(maxsize=512)
def _stamp(sprite: Sprite, side: int) -> np.ndarray:
    """A cell's pixels, wherever it stands."""
    if side < 5:
        return np.full((side, side), _LOOKS[sprite.polygons[-1][0]], np.uint8)
    image, middle = Image.new("L", (side, side), _CLEAR), (side - 1) / 2
    draw = ImageDraw.Draw(image)
    draw.fontmode = "1"  # a blend of two looks would be a third colour
    for colour, points in sprite.polygons:
        draw.polygon(
            [(round(middle + x * side / 100), round(middle + y * side / 100)) for x, y in points], _LOOKS[colour]
        )
    if sprite.text and side >= 14:
        place, size = (side / 2 + sprite.text_x * side / 100, side / 2), side * sprite.text_size / 88
        draw.text(place, sprite.text, _LOOKS[sprite.ink], font(int(size)), "mm")
    return np.asarray(image)


class LevelPainter:
    def __init__(self, level: Level, longest: int) -> None:
        self.level, self._ground = level, MazePainter(level.maze, longest, block=1)
        self._locks = locks_of(level.contents)
        self.side, self._margin = self._ground.side, max(2, self._ground.side // 8)

    def _cell(self, pixels: np.ndarray, cell: tuple[int, int]) -> np.ndarray:
        top, left = (self._margin + place * self.side for place in cell)
        return pixels[top : top + self.side, left : left + self.side]

    def _put(self, pixels: np.ndarray, some: Iterable[Sprite]) -> np.ndarray:
        for sprite in some:
            stamp = _stamp(sprite._replace(cell=(0, 0)), self.side)
            np.copyto(self._cell(pixels, sprite.cell), stamp, where=stamp != _CLEAR)
        return pixels

    def _framed(self, ground: np.ndarray) -> np.ndarray:
        return np.pad(ground, self._margin, constant_values=_LOOKS[palette.WALL])

    @functools.cached_property
    def _bare(self) -> np.ndarray:
        return self._put(self._framed(self._ground.ground()), fixed_sprites(self.level))

    def _with_state(self, pixels: np.ndarray, state: LevelState, text: str = "S") -> Image.Image:
        for number, thing in enumerate(self.level.contents.things):
            self._put(pixels, sprites_of(thing, number in state.taken, self._locks))
        boxes = (box_sprite(self.level, box) for box in state.boxes)
        return picture(self._put(pixels, [*boxes, Sprite("player", state.cell, text)]), _PALETTE)

    def image(self, actions: Sequence[str] = (), state: LevelState | None = None) -> Image.Image:
        """At its start, or in this state; with the path of these actions from there."""
        level, image = self.level.starting_at(state) if state else self.level, Image.fromarray(self._bare.copy())
        for line in lines_of(level.start.cell, level.walk(actions)):
            points = ((turns_of(line)[:, ::-1] + 0.5) * self.side + self._margin - 0.5).ravel().tolist()
            ImageDraw.Draw(image).line(points, _LOOKS[palette.PATH], max(1, self.side // 6))
        raised = (sprite for sprite in fixed_sprites(level) if not sprite.is_ground)
        return self._with_state(self._put(np.array(image), raised), level.start)

    def heat_map(self, counts: np.ndarray, most: int) -> Image.Image:
        """From a count for each cell. The shades are even steps of its logarithm, up to that of `most`."""
        shades = np.log(np.maximum(counts, 1)) / np.log(max(most, 2)) * (len(HEAT) - 1)
        looks = np.where(counts > 0, len(COLOURS) + shades.round(), _CLEAR).astype(np.uint8)
        looks, ground = looks.repeat(self.side, 0).repeat(self.side, 1), self._ground.ground()
        is_shown = (looks != _CLEAR) & (True if self._ground.fences is None else ~self._ground.fences)
        fixed = (sprite for sprite in fixed_sprites(self.level) if sprite.shape != "ice" or not counts[sprite.cell])
        return self._with_state(self._put(self._framed(np.where(is_shown, looks, ground)), fixed), self.level.start)

    def animation(self, moments: Sequence[Moment]) -> tuple[bytes, str]:
        """With its caption."""
        level, things, frames = self.level, self.level.contents.things, []
        untouched = (sprite for thing in things for sprite in sprites_of(thing, False, self._locks))
        board = self._put(self._bare.copy(), untouched)
        every, boxes = -(-len(moments) // _MOST_FRAMES), set(level.start.boxes)
        done: set[int] = set()
        for step, moment in enumerate(moments):
            done ^= set(moment.changed)
            for number in moment.changed:
                for cell in things[number].cells:
                    self._cell(board, cell)[:] = self._cell(self._bare, cell)
                self._put(board, sprites_of(things[number], number in done, self._locks))
            boxes ^= set(moment.pushed or ())
            if step % every == 0 or step == len(moments) - 1:
                movers = [*(box_sprite(level, box) for box in boxes), Sprite("player", moment.cell)]
                frames.append(self._put(board.copy(), movers))
        pace = int(np.clip(12_000 // len(frames), 70, 260))
        caption = f"A frame for every {every:,} moves." if every > 1 else ""
        return gif(frames, _PALETTE, [3 * pace, *[pace] * (len(frames) - 1)]), caption
