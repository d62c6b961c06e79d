"""Palette pictures as PNG and GIF files."""

import base64
import functools
import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageFont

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


def gif(frames: Sequence[Image.Image], milliseconds: Sequence[int]) -> bytes:
    file, durations = io.BytesIO(), [*milliseconds[: len(frames) - 1], LAST_FRAME_MILLISECONDS]
    # Pillow merges equal frames, and with one frame left it takes one duration.
    moves = any(frame.tobytes() != frames[0].tobytes() for frame in frames[1:])
    timing = {"append_images": frames[1:], "duration": durations, "loop": 0} if moves else {}
    frames[0].save(file, "GIF", save_all=True, optimize=False, **timing)
    return file.getvalue()
