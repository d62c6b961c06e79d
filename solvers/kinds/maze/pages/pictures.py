"""A maze as a picture, and a search as a GIF that spreads and then draws its path."""

import functools

import numpy as np
from PIL import Image, ImageDraw

from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, WATER, Maze
from solvers.kinds.maze.replay import NEVER, Replay, block_side
from solvers.reports import palette
from solvers.reports.images import Animation, blend, font, gif, palette_of, picture, png

# A cell's look is its shade, plus SHADES when visited and twice that when waiting. The first shades are of cost.
SHADES, _SOME_WALL, _MUCH_WALL = 10, 8, 9
WATER_LOOK, WALL_LOOK = 3 * SHADES, 3 * SHADES + 1
_PATH, _START, _GOAL, _WHITE, _ATTENTION = range(WALL_LOOK + 1, WALL_LOOK + 6)
COLOURS = [
    blend(colour, palette.MUD, shade / 10) if shade < _SOME_WALL else blend(colour, palette.WALL, (shade - 5) / 7)
    for colour in (palette.OPEN, palette.VISITED, palette.FRONTIER)
    for shade in range(SHADES)
] + [palette.WATER, palette.WALL, palette.PATH, palette.START, palette.GOAL, palette.OPEN, palette.ATTENTION]
_PALETTE = palette_of(COLOURS)
_SEARCH_FRAMES, _PATH_FRAMES = 36, 8
_LARGEST_FENCED = 1500  # to be drawn whole, at three pixels a cell


def can_show_every_cell(maze: Maze) -> bool:
    return not maze.terrain.fenced or max(maze.terrain.rows, maze.terrain.columns) <= _LARGEST_FENCED


def ground_looks(maze: Maze, block: int) -> np.ndarray:
    """The look of each cell before the search. A block of cells is grey if it holds any wall."""
    terrain, is_open = maze.terrain, maze.terrain.open
    looks = np.zeros(is_open.shape, np.uint8)
    if terrain.weighted and terrain.costs is not None:
        share = (terrain.costs - terrain.cheapest) / (terrain.dearest - terrain.cheapest)
        looks = np.ceil(share.clip(0) * (_SOME_WALL - 1)).astype(np.uint8)
    looks[terrain.ground & WATER > 0] = WATER_LOOK
    if block == 1:
        return np.where(is_open, looks, np.uint8(WALL_LOOK))
    walls, is_fenced = _shares(~is_open, block), _shares(terrain.ground & (FENCE_RIGHT | FENCE_BELOW) > 0, block) > 0
    choices = np.array([WALL_LOOK, _MUCH_WALL, _SOME_WALL], np.uint8)
    return np.select([walls == 1, walls > 0.6, (walls > 0) | is_fenced], list(choices), looks[::block, ::block])


def _shares(truths: np.ndarray, block: int) -> np.ndarray:
    """Of each square of cells, how much is true."""
    padded = np.pad(truths, [(0, -length % block) for length in truths.shape], "edge")
    return padded.reshape(len(padded) // block, block, -1, block).sum((1, 3), np.int32) / block**2


class MazePainter:
    def __init__(self, maze: Maze, longest: int, block: int | None = None) -> None:
        terrain = maze.terrain
        self.maze, self.block = maze, block or block_side(terrain)
        self.looks = ground_looks(maze, self.block)
        fenced = terrain.fenced and self.block == 1
        self.side = max(3 if fenced else 1, min(56, longest // max(self.looks.shape)))
        self.radius = max(0.42 * self.side, max(self.looks.shape) * self.side / 64)
        self.margin = max(2, self.side // 8, round(self.radius - self.side / 2) + 1)
        self.fences = self._fences() if fenced else None
        self._shape = tuple(length * self.side + 2 * self.margin for length in self.looks.shape)

    def _fences(self) -> np.ndarray:
        ground, side = self.maze.terrain.ground, self.side
        lines = np.zeros((ground.shape[0] * side, ground.shape[1] * side), np.bool_)
        lines[:, side - 1 :: side] |= (ground & FENCE_RIGHT > 0).repeat(side, 0)
        lines[side - 1 :: side] |= (ground & FENCE_BELOW > 0).repeat(side, 1)
        for _ in range(side // 12):
            lines[1:] |= lines[:-1].copy()
            lines[:, 1:] |= lines[:, :-1].copy()
        return lines

    def image(
        self, visited: np.ndarray | None = None, waiting: np.ndarray | None = None, path: np.ndarray | None = None
    ) -> Image.Image:
        return picture(self.pixels(visited, waiting, path), _PALETTE)

    def ground(self, visited: np.ndarray | None = None, waiting: np.ndarray | None = None) -> np.ndarray:
        """`visited` and `waiting` hold a truth for each of `looks`."""
        looks = self.looks
        for cells, first_look in ((waiting, 2 * SHADES), (visited, SHADES)):
            if cells is not None:
                looks = np.where(cells, self._shades + np.uint8(first_look), looks)
        pixels = looks.repeat(self.side, 1).repeat(self.side, 0)
        if self.fences is not None:
            pixels[self.fences] = WALL_LOOK
        return pixels

    def pixels(self, visited: np.ndarray | None, waiting: np.ndarray | None, path: np.ndarray | None) -> np.ndarray:
        """With a frame, the path and the ends. `path` holds rows and columns."""
        pixels, margin = np.full(self._shape, WALL_LOOK, np.uint8), self.margin
        pixels[margin:-margin, margin:-margin] = self.ground(visited, waiting)
        if path is not None and self.side >= 4:
            image = Image.fromarray(pixels)
            points, joint = self._centres(turns_of(path)).ravel().tolist(), "curve" if self.side > 12 else None
            ImageDraw.Draw(image).line(points, _PATH, max(2, self.side // 3), joint)
            pixels = np.array(image)
        elif path is not None:
            self._dot_path(pixels, path)
        places, looks = self._marks
        pixels.ravel()[places] = looks
        return pixels

    @functools.cached_property
    def _shades(self) -> np.ndarray:
        return np.where(self.looks < SHADES, self.looks, 0)

    @functools.cached_property
    def _marks(self) -> tuple[np.ndarray, np.ndarray]:
        """The pixels of the start and the goals, and their looks."""
        image, goals = Image.new("P", self._shape[::-1]), self.maze.marked_goals
        if not goals:
            area = self.at_scale(self.maze.goal_area, 1).repeat(self.side, 1).repeat(self.side, 0)
            image.paste(_GOAL, (self.margin, self.margin), Image.fromarray(area))
        draw = ImageDraw.Draw(image)
        for goal in goals:
            self._mark(draw, goal, "G")
        self._mark(draw, self.maze.start, "S")
        looks = np.asarray(image).ravel()
        places = (looks != 0).nonzero()[0]
        return places, looks[places]

    def ringed(self, image: Image.Image, cells: np.ndarray) -> Image.Image:
        """With a ring round each of these cells, large enough to be seen."""
        draw, reach = ImageDraw.Draw(image), max(self.side / 2, 9 if len(cells) < 20 else 4 if len(cells) < 500 else 1)
        for x, y in np.unique(self._centres(cells), axis=0).tolist():
            draw.rectangle(
                (x - reach, y - reach, x + reach, y + reach), outline=_ATTENTION, width=max(2, self.side // 7)
            )
        return image

    def dotted(self, image: Image.Image, cells: np.ndarray) -> Image.Image:
        draw, reach = ImageDraw.Draw(image), max(0.3 * self.side, 2.5 if len(cells) < 500 else 0.5)
        for x, y in np.unique(self._centres(cells), axis=0).tolist():
            draw.ellipse((x - reach, y - reach, x + reach, y + reach), _PATH)
        return image

    def _dot_path(self, pixels: np.ndarray, path: np.ndarray) -> None:
        """Where a cell is a pixel or so, a short path is thickened so that it can be seen."""
        rows, columns = (path // self.block * self.side + self.margin).T
        reach = max(self.side, min(self.margin, len(pixels) // 200) if 8 * len(path) < self.looks.size**0.75 else 1)
        for down in range(reach):
            for across in range(reach):
                pixels[rows + down - (reach - self.side) // 2, columns + across - (reach - self.side) // 2] = _PATH

    def _centres(self, cells: np.ndarray) -> np.ndarray:
        places = cells[:, ::-1] if self.block == 1 else cells[:, ::-1] // self.block
        return (places + 0.5) * self.side + self.margin - 0.5

    def _mark(self, draw: ImageDraw.ImageDraw, cell: tuple[int, int], letter: str) -> None:
        (x, y), radius = self._centres(np.array([cell]))[0].tolist(), self.radius
        box = x - radius, y - radius, x + radius, y + radius
        if letter == "S":
            draw.ellipse(box, _START)
        else:
            draw.rectangle(box, _GOAL)
        if radius >= 5:
            draw.text((x + 0.5, y + 0.5), letter, WALL_LOOK if letter == "S" else _WHITE, font(int(radius * 1.5)), "mm")

    def at_scale(self, cells: np.ndarray, block: int) -> np.ndarray:
        """Truths given for blocks of another size, for each of `looks`."""
        if block == self.block:
            return cells
        if block == 1:
            return _shares(cells, self.block) > 0
        return (
            cells.repeat(block, 0).repeat(block, 1)[: self.looks.shape[0], : self.looks.shape[1]]
            & self.maze.terrain.open
        )


def turns_of(cells: np.ndarray) -> np.ndarray:
    """A path's ends, and the cells at which it turns."""
    steps = cells[1:] - cells[:-1]
    return cells[np.concatenate([[True], (steps[1:] != steps[:-1]).any(axis=1), [True]])[: len(cells)]]


def bare_png(maze: Maze) -> bytes:
    """Every cell, with no frame and no ends."""
    return png(picture(MazePainter(maze, 640, block=1).ground(), _PALETTE))


def shows_visited(image: Image.Image) -> bool:
    return any(image.histogram()[SHADES : 2 * SHADES])


def solved_png(painter: MazePainter, replay: Replay, path: np.ndarray | None) -> bytes:
    block = block_side(painter.maze.terrain)
    visited, waiting = (painter.at_scale(times != NEVER, block) for times in (replay.expanded, replay.reached))
    return png(painter.image(visited, waiting, path))


def maze_animation(painter: MazePainter, replay: Replay, expanded: int, path: np.ndarray | None) -> Animation:
    moments = np.unique(np.linspace(0, expanded, _SEARCH_FRAMES + 1).round().astype(int))
    frames = [painter.pixels(replay.expanded <= moment, replay.reached <= moment, None) for moment in moments]
    if path is not None:
        visited, waiting = replay.expanded != NEVER, replay.reached != NEVER
        ends = np.unique(np.linspace(1, len(path), _PATH_FRAMES + 1).round().astype(int))
        frames += [painter.pixels(visited, waiting, path[:end]) for end in ends[1:]]
    caption = (
        f"A frame for about every {round(expanded / _SEARCH_FRAMES):,} expansions."
        if expanded > 1.5 * _SEARCH_FRAMES
        else ""
    )
    if painter.block > 1:
        caption += f" Each dot is {painter.block}×{painter.block} cells."
    return Animation(gif(frames, _PALETTE, [110] * len(frames)), b"", caption.strip())


def walk_animation(painter: MazePainter, path: np.ndarray) -> bytes:
    """Of an outside solver we know only the path."""
    ends = np.unique(np.linspace(1, len(path), _SEARCH_FRAMES + 1).round().astype(int))
    return gif([painter.pixels(None, None, path[:end]) for end in ends], _PALETTE, [110] * len(ends))
