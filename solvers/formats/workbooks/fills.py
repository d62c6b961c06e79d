"""The colour in which a workbook shows a cell's fill."""

import colorsys
from typing import Any

import numpy as np

# The order in which a cell numbers a theme's colours, with Office's own for a workbook that has no theme.
_THEME = {
    **{"lt1": "ffffff", "dk1": "000000", "lt2": "e7e6e6", "dk2": "44546a"},
    **{"accent1": "4472c4", "accent2": "ed7d31", "accent3": "a5a5a5", "accent4": "ffc000", "accent5": "5b9bd5"},
    **{"accent6": "70ad47", "hlink": "0563c1", "folHlink": "954f72"},
}
_INDEXED = 64
_SYSTEM = ["000000", "ffffff"]  # after the indexed colours come the window's text and background


class Fills:
    def __init__(self, book: Any) -> None:
        from defusedxml import ElementTree

        self._book = book
        self._known: dict[int, str] = {}
        theme = dict(_THEME)
        scheme = ElementTree.fromstring(book.loaded_theme).find(".//{*}clrScheme") if book.loaded_theme else None
        for name in theme if scheme is not None else ():
            if (colour := scheme.find(f"{{*}}{name}/*")) is not None:  # type: ignore[union-attr]
                system = {"window": "ffffff", "windowText": "000000"}.get(colour.get("val"))
                theme[name] = colour.get("lastClr") or system or colour.get("val") or theme[name]
        self._palettes = {"theme": list(theme.values()), "indexed": [*list(book._colors)[:_INDEXED], *_SYSTEM]}

    def of_style(self, style: int) -> str:
        """As #rrggbb; nothing for white, or for no fill."""
        if style not in self._known:
            fill = self._book._fills[self._book._cell_styles[style].fillId]
            if hasattr(fill, "stop"):  # a gradient
                colours = [stop.color for stop in fill.stop]
            else:
                colours = [fill.fgColor] if fill.fill_type else []
            shown = np.mean([self._rgb(colour) for colour in colours] or [(1, 1, 1)], axis=0)
            code = bytes(round(255 * part) for part in shown).hex()
            self._known[style] = "" if code == "ffffff" else f"#{code}"
        return self._known[style]

    def _rgb(self, colour: Any) -> tuple[float, float, float]:
        palette = self._palettes.get(colour.type, [])
        if colour.type == "rgb":
            code = colour.rgb
        elif colour.value < len(palette):
            code = palette[colour.value]
        else:
            code = "000000"
        hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(code[-6:])))
        lightness += colour.tint * (1 - lightness if colour.tint > 0 else lightness)
        return colorsys.hls_to_rgb(hue, lightness, saturation)
