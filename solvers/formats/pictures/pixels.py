"""A picture file as pixels, the right way up and with nothing left clear."""

import io
import re
import warnings

import numpy as np
from PIL import Image, ImageOps

from solvers.runtime.errors import InputError

LARGEST_PICTURE = 8192
_FORMATS = ["PNG", "BMP", "GIF", "JPEG", "PPM", "WEBP", "TIFF"]
_SIGNATURE = re.compile(
    rb"\x89PNG|GIF8[79]a|BM.{4}\0{4}|\xff\xd8\xff|RIFF.{4}WEBP|II\*\0|MM\0\*"
    rb"|P[1-6](\s|#[^\n]*\n)+\d+(\s|#[^\n]*\n)+\d+\s(?<!P[1-6]\n\d \d )",
    re.DOTALL,
)
_NEARLY_WHITE = 224


def is_picture(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data[:2000]))


def decoded(data: bytes) -> Image.Image:
    """In grey or in RGB."""
    too_large = InputError(f"the picture is past the limit of {LARGEST_PICTURE}×{LARGEST_PICTURE} pixels.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of its size, which has a limit here, and of odd metadata
            picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if max(picture.size) > LARGEST_PICTURE:
                raise too_large
            return _opaque(_in_eight_bits(ImageOps.exif_transpose(picture)))
    except Image.DecompressionBombError:
        raise too_large from None
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError("the picture is damaged or cut off. Save or copy it again.") from None


def straightened(picture: Image.Image, degrees: float) -> Image.Image:
    if not degrees:
        return picture
    paper = np.median(np.asarray(picture)[[0, -1]], axis=(0, 1)).astype(int)
    fill = tuple(paper.tolist()) if paper.ndim else int(paper)
    return picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=fill)


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow would clip 16 bits of grey, not scale them, and would lose the tone that is clear."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    tones = np.asarray(picture)
    white = 0xFFFF if "transparency" in picture.info else max(tones.max(), 1)  # a mask may hold only 0 and 1
    grey = Image.fromarray((tones / white * 255).astype(np.uint8))
    if "transparency" in picture.info:
        grey.putalpha(Image.fromarray(tones != picture.info["transparency"]).convert("L"))
    return grey


def _opaque(picture: Image.Image) -> Image.Image:
    """Clear pixels are the paper that dark walls are drawn on, or else the dark around light passages."""
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    if not picture.has_transparency_data:
        return picture.convert(mode)
    picture = picture.convert("RGBA")
    painted = np.asarray(picture.convert("L"))[np.asarray(picture.getchannel("A")) >= 128]
    is_light = painted.size and np.mean(painted >= _NEARLY_WHITE) > 0.9
    return Image.alpha_composite(Image.new("RGBA", picture.size, "black" if is_light else "white"), picture).convert(
        mode
    )
