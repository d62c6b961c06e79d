"""A graph as a PNG, and its searches as GIFs.

The lines and words are drawn once, smoothly, as shades of ink. A frame only chooses the colours under them.
"""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from solvers.kinds.graph.pages.scene import HALF_HEIGHT, Scene, Spot
from solvers.reports import palette
from solvers.reports.fonts import font_for
from solvers.reports.images import THUMBNAIL_SIDE, Animation, blend, font, gif, palette_of, picture, png
from solvers.search.records import Frame

_PAPER, _FRONTIER, _VISITED, _PATH, _START, _GOAL = range(6)
_COLOURS = (
    palette.OPEN,
    palette.FRONTIER,
    palette.VISITED,
    blend(palette.PATH, palette.OPEN, 0.62),
    palette.START,
    palette.GOAL,
)
_SHADES, _SMOOTHING = 8, 3
_PALETTE = palette_of(
    [blend(under, palette.INK, shade / (_SHADES - 1)) for under in _COLOURS for shade in range(_SHADES)]
)
_WIDEST, _MOST_FRAMES = 900, 40


def _box(draw: ImageDraw.ImageDraw, spot: Spot, scale: float, grown: float = 0, **style: object) -> None:
    (x, y), across, up = spot.at, spot.half_width + grown, HALF_HEIGHT + grown
    corners = [round(scale * value) for value in (x - across, y - up, x + across, y + up)]
    draw.rounded_rectangle(corners, max(0, int(scale * up) - 1), **style)  # type: ignore[arg-type]


class GraphPainter:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.scale = scene, min(1, _WIDEST / max(scene.width, scene.height))
        self.size = round(scene.width * self.scale), round(scene.height * self.scale)
        scale = self.scale * _SMOOTHING
        ink = Image.new("L", (self.size[0] * _SMOOTHING, self.size[1] * _SMOOTHING))
        draw = ImageDraw.Draw(ink)

        def write(text: str, at: tuple[float, float], size: int, shade: int, halo: int = 0) -> None:
            text, letters = " ".join(text.split()), font_for(text, round(size * scale))
            draw.text((at[0] * scale, at[1] * scale), text, shade, letters, "mm", stroke_width=halo, stroke_fill=0)

        for link in scene.links:
            draw.line((np.array(link.points) * scale).ravel().tolist(), 170, round(1.5 * scale))
            if link.arrow:
                draw.polygon((np.array(link.arrow) * scale).ravel().tolist(), 200)
        for link in scene.links:
            write(link.cost, link.cost_at, 14, 255, round(4 * scale))
        for spot in scene.spots:
            _box(draw, spot, scale, fill=0, outline=255, width=round(1.5 * scale))
            write(spot.label, spot.at, 15, 255)
            write(spot.estimate, spot.estimate_at, 12, 190)
        self.ink = np.asarray(ink.reduce(_SMOOTHING)) // (256 // _SHADES)

    def image(self, path: list[int], visited: Sequence[int] = (), frontier: Sequence[int] = ()) -> Image.Image:
        under = Image.new("L", self.size, _PAPER)
        draw, scale = ImageDraw.Draw(under), self.scale
        for link in self.scene.links_along(path):
            draw.line((np.array(link.points) * scale).ravel().tolist(), _PATH, round(10 * scale), "curve")
        colours = dict.fromkeys(visited, _VISITED) | dict.fromkeys(frontier, _FRONTIER) | dict.fromkeys(path, _PATH)
        for node, spot in enumerate(self.scene.spots):
            if spot.role:
                _box(draw, spot, scale, 4, fill=_START if spot.role == "start" else _GOAL)
            _box(draw, spot, scale, -1, fill=colours.get(node, _PAPER))
        return picture(np.asarray(under) * _SHADES + self.ink, _PALETTE)

    def animation(self, frames: list[Frame], expansions: int, path: list[int]) -> Animation:
        chosen = set(np.linspace(0, len(frames) - 1, _MOST_FRAMES).round().tolist())
        images, visited = [self.image([])], list[int]()
        for place, frame in enumerate(frames):
            visited = [*(() if frame["restarts"] else visited), frame["path"][-1]]
            if place in chosen:
                images.append(self.image(frame["path"], visited, frame["frontier"]))
        images.append(self.image(path, visited, frames[-1]["frontier"]))
        caption = "A frame for each expansion." if len(frames) <= _MOST_FRAMES else "Some expansions are skipped."
        if expansions > len(frames):
            caption = f"From the first {len(frames):,} expansions."
        return Animation(
            gif(list(map(np.asarray, images)), _PALETTE, [700 if len(images) < 16 else 350] * len(images)),
            png(images[-1]),
            caption,
        )


def count_thumbnail(nodes: int) -> bytes:
    """For a graph too large to draw."""
    image = Image.new("L", (THUMBNAIL_SIDE, THUMBNAIL_SIDE), 255)
    ImageDraw.Draw(image).text((THUMBNAIL_SIDE / 2,) * 2, f"{nodes:,}\nnodes", 40, font(22), "mm", align="center")
    return png(image)
