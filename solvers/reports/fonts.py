"""Fonts for pictures and PDFs. In a page, the browser finds its own."""

import functools
import importlib.util
from pathlib import Path

from PIL import ImageFont


def font_for(text: str, size: int, name: str = "DejaVuSans") -> ImageFont.FreeTypeFont:
    """One of matplotlib's; or, if that lacks letters of the text, the machine's font that has the most of them."""
    return _font(font_file(text, name), size)


def font_file(text: str, name: str = "DejaVuSans") -> str:
    usual, letters = _bundled(name), {ord(letter) for letter in text if not letter.isspace()}
    if text.isascii() or letters <= _letters_of(usual):
        return usual
    lacking = letters - _letters_of(usual)
    return max([usual, *_installed()], key=lambda file: [len(some & _letters_of(file)) for some in (lacking, letters)])


@functools.cache
def _font(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)


@functools.cache
def _bundled(name: str) -> str:
    package = importlib.util.find_spec("matplotlib")  # importing it would take a third of a second
    assert package and package.origin
    return str(Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf")


@functools.cache
def _installed() -> list[str]:
    """Plain faces first."""
    from matplotlib.font_manager import findSystemFonts

    return sorted(findSystemFonts(), key=lambda file: ("regular" not in file.lower(), len(file), file))


@functools.cache
def _letters_of(file: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(file)
    except (OSError, RuntimeError):  # such as a font of emoji, which has one fixed size
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
