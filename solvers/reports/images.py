"""Palette pictures as PNG and GIF files."""

import base64
import functools
import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image, ImageColor, ImageFont

THUMBNAIL_SIDE = 112
LAST_FRAME_MILLISECONDS = 1800


class Animation(NamedTuple):
    gif: bytes
    still: bytes  # for a reader who asks for no motion
    caption: str


def blend(first: str, second: str, share: float) -> str:
    mixed = (round(a + (b - a) * share) for a, b in zip(ImageColor.getrgb(first), ImageColor.getrgb(second)))
    return "#" + bytes(mixed).hex()


def palette_of(colours: Sequence[str]) -> bytes:
    return b"".join(bytes(ImageColor.getrgb(colour)) for colour in colours)


def picture(pixels: np.ndarray, palette: bytes) -> Image.Image:
    image = Image.frombytes("P", pixels.shape[::-1], pixels.tobytes())
    image.putpalette(palette)
    return image


@functools.cache
def font(size: int) -> Any:
    return ImageFont.load_default(size)


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=4)
    return file.getvalue()


def as_address(png_file: bytes) -> str:
    """For a page that must stand alone."""
    return f"data:image/png;base64,{base64.b64encode(png_file).decode()}"


def thumbnail(image: Image.Image) -> bytes:
    if max(image.size) <= THUMBNAIL_SIDE:
        return png(image)
    small = image.convert("RGB")
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.BOX)
    return png(small.quantize(32, Image.Quantize.FASTOCTREE))


def gif(frames: Sequence[np.ndarray], palette: bytes, milliseconds: Sequence[int]) -> bytes:
    """Each frame holds only the box in which it differs from the one before. Pillow's own way to that is slow."""
    parts, durations = [(frames[0], (0, 0))], [milliseconds[0]]
    for before, frame, duration in zip(frames, frames[1:], milliseconds[1:]):
        differs = before != frame
        rows = differs.any(axis=1).nonzero()[0]
        if len(rows):
            columns = differs[rows[0] : rows[-1] + 1].any(axis=0).nonzero()[0]
            parts.append((frame[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], (int(columns[0]), int(rows[0]))))
            durations.append(0)
        durations[-1] += duration
    durations[-1] = LAST_FRAME_MILLISECONDS
    pieces = GifImagePlugin.getheader(picture(frames[0], palette), info={"loop": 0, "optimize": False})[0]
    for (pixels, corner), duration in zip(parts, durations):
        pieces += GifImagePlugin.getdata(
            Image.frombytes("L", pixels.shape[::-1], pixels.tobytes()), corner, duration=duration
        )
    return b"".join([*pieces, b";"])
