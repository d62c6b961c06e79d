"""A maze as a PNG, BMP or GIF picture: a pixel is a cell, and light is open."""

import io
import warnings

import numpy as np
from PIL import Image, UnidentifiedImageError

from solvers.formats.entries import MazeDraft
from solvers.maze.model import LARGEST_SIDE, Terrain, check_shape
from solvers.search.errors import InputError


def read_picture(data: bytes) -> MazeDraft | None:
    """None if the data is no picture."""
    if not data.startswith((b"\x89PNG", b"GIF8", b"BM")) or b"\0" not in data[:1024]:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            picture: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "BMP", "GIF"])
        check_shape(picture.height, picture.width)
        if picture.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip rather than scale
            picture = Image.fromarray((np.asarray(picture) / max(np.asarray(picture).max(), 1) * 255).astype(np.uint8))
        grey, alpha = np.moveaxis(np.asarray(picture.convert("RGBA").convert("LA")), 2, 0)
    except Image.DecompressionBombError:
        raise InputError(f"the picture is past the limit of {LARGEST_SIDE}×{LARGEST_SIDE} cells.") from None
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, UnidentifiedImageError):
        raise InputError("the picture is damaged or cut off. Save or copy it again.") from None

    clear = alpha < 128
    tones = np.flatnonzero(np.bincount(grey[~clear], minlength=256))
    light = grey > tones[0] if len(tones) == 2 else grey >= (224 if len(tones) == 1 and clear.any() else 128)
    # Clear pixels are the paper that dark walls are drawn on, or else the dark around light passages.
    light = light | clear if not light[~clear].all() else light
    return MazeDraft(Terrain.of(light), ("Read as a picture: a pixel is a cell, and light is open.",))
