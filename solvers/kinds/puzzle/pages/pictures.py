"""A board as a picture, and a solution as a GIF of sliding tiles."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from solvers.kinds.puzzle.model import Puzzle
from solvers.reports import palette
from solvers.reports.images import THUMBNAIL_SIDE, Animation, blend, font, gif, palette_of, picture, png

_SLID_MOVES, _SLID_OF_MANY, _LAPSE_FRAMES = 64, 16, 24
_SLIDE = (0.35, 0.75)  # how far the tile is along, in the frames between two boards
_SMALLEST_NUMBERED_TILE = 18
_TRAY, _SHADES = 0, 8
_AWAY, _HOME, _MOVING = 1, 1 + _SHADES, 1 + 2 * _SHADES  # each face is followed by its blends with the ink
_FACES = (palette.TILE, palette.TILE_AT_HOME, palette.TILE_MOVING)
_NUMBERED = palette_of(
    [palette.TRAY] + [blend(face, palette.INK, shade / 7) for face in _FACES for shade in range(_SHADES)]
)
_HUES = 15


@functools.cache
def _hue_palette() -> bytes:
    """Tiles too small for numbers are coloured by their home, so the solved board is a smooth blend."""
    left, right = (
        [blend(top, bottom, row / 14) for row in range(_HUES)]
        for top, bottom in (("#ffe08a", "#e0524d"), ("#5cc8a0", "#4a3fc9"))
    )
    return palette_of(
        [palette.TRAY] + [blend(a, b, column / 14) for a, b in zip(left, right) for column in range(_HUES)]
    )


@functools.lru_cache(maxsize=4096)
def _sprite(tile: int, side: int, face: int, digits: int) -> np.ndarray:
    shape, ink = Image.new("L", (side, side)), Image.new("L", (side, side))
    if tile:
        gap = max(1, side // 24)
        ImageDraw.Draw(shape).rounded_rectangle((gap, gap, side - 1 - gap, side - 1 - gap), side // 9, 255)
        ImageDraw.Draw(ink).text(
            (side / 2, side / 2), str(tile), 255, font(int(side * (0.55 if digits < 3 else 0.42))), "mm"
        )
    return np.where(np.asarray(shape), face + np.asarray(ink) // (256 // _SHADES), _TRAY).astype(np.uint8)


class BoardPainter:
    def __init__(self, puzzle: Puzzle, longest: int) -> None:
        self.puzzle, self.side = puzzle, max(1, longest // max(puzzle.rows, puzzle.columns))
        self.numbered = self.side >= _SMALLEST_NUMBERED_TILE
        self.palette = _NUMBERED if self.numbered else _hue_palette()
        self.margin = max(2, self.side // 16)
        rows, columns = np.divmod(np.argsort(puzzle.goal), puzzle.columns)
        self.hues = (1 + rows * _HUES // puzzle.rows * _HUES + columns * _HUES // puzzle.columns).astype(np.uint8)
        self.hues[0] = _TRAY

    def pixels(self, board: Sequence[int]) -> np.ndarray:
        puzzle, side = self.puzzle, self.side
        if not self.numbered:
            hues = self.hues[np.reshape(board, (puzzle.rows, puzzle.columns))]
            return np.pad(hues.repeat(side, 0).repeat(side, 1), self.margin)
        pixels = np.zeros((puzzle.rows * side + 2 * self.margin, puzzle.columns * side + 2 * self.margin), np.uint8)
        for cell, tile in enumerate(board):
            self.stamp(pixels, tile, cell, cell, 0)
        return pixels

    def stamp(self, pixels: np.ndarray, tile: int, source: int, target: int, share: float) -> None:
        """Draw a tile this share of the way from one cell to another."""
        (row, column), (to_row, to_column) = divmod(source, self.puzzle.columns), divmod(target, self.puzzle.columns)
        top = self.margin + round((row + (to_row - row) * share) * self.side)
        left = self.margin + round((column + (to_column - column) * share) * self.side)
        face = _MOVING if share else _HOME if self.puzzle.goal[source] == tile else _AWAY
        sprite = _sprite(tile, self.side, face, len(str(self.puzzle.cells - 1))) if self.numbered else self.hues[tile]
        pixels[top : top + self.side, left : left + self.side] = sprite

    def image(self, board: Sequence[int]) -> Image.Image:
        return picture(self.pixels(board), self.palette)


def puzzle_thumbnail(puzzle: Puzzle) -> bytes:
    return png(BoardPainter(puzzle, THUMBNAIL_SIDE - 4).image(puzzle.start))


def board_png(puzzle: Puzzle, board: Sequence[int]) -> bytes:
    return png(BoardPainter(puzzle, 600).image(board))


def puzzle_animation(puzzle: Puzzle, path: bytes) -> Animation:
    longest = max(puzzle.rows, puzzle.columns)
    painter = BoardPainter(puzzle, min(400, 120 + 30 * longest))
    slid = len(path) if len(path) <= _SLID_MOVES else _SLID_OF_MANY
    pixels, blank = painter.pixels(puzzle.start), puzzle.start.index(0)
    frames, durations = [pixels.copy()], [900]
    for tile, board in puzzle.play(path[:slid]):
        source = board.index(0)
        painter.stamp(pixels, 0, source, source, 0)
        for share in _SLIDE:
            frames.append(pixels.copy())
            painter.stamp(frames[-1], tile, source, blank, share)
        painter.stamp(pixels, tile, blank, blank, 0)
        frames.append(pixels.copy())
        durations += [50, 50, 260]
        blank = source
    shown = puzzle.after(path[:slid])
    for first, last in itertools.pairwise(
        np.unique(np.linspace(slid, len(path), _LAPSE_FRAMES + 1).round().astype(int))
    ):
        shown = puzzle.after(path[first:last], shown)
        frames.append(painter.pixels(shown))
        durations.append(200)
    caption = (
        ""
        if slid == len(path)
        else f"The first {slid} of {len(path):,} moves, then {_LAPSE_FRAMES} evenly spaced boards."
    )
    return Animation(gif(frames, painter.palette, durations), png(picture(frames[0], painter.palette)), caption)
