"""A user's states as GIFs and thumbnails: a drawing, or else a label."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from solvers.reports import palette
from solvers.reports.fonts import font_for
from solvers.reports.images import Animation, blend, gif, palette_of, picture, png
from solvers.search.records import Drawing
from solvers.search.wording import shortened

BLANKS, WALLS = ("", " ", ".", "_", "0"), ("#", "%")
_GROUNDS = (
    *(palette.OPEN, palette.TRAY, "#ff9e94", "#9cc7f5", "#a8dfb5", "#ffd98a", "#d3b6f2", "#8fdde0", "#f7b8d8"),
    *("#d9c4a5", "#cfe07f", "#b5bcf5", "#ffbf8a", "#b8cfc4", "#e8a8f0", "#c9ced8", "#f0ea9e", "#7fd1b0"),
)
_SHADES = 8
_INKS = [palette.OPEN if ground == palette.TRAY else palette.INK for ground in _GROUNDS]
_PALETTE = palette_of(
    [blend(ground, ink, shade / (_SHADES - 1)) for ground, ink in zip(_GROUNDS, _INKS) for shade in range(_SHADES)]
)
_MOST_FRAMES, _WIDEST, _MARGIN, _CAPTION = 100, 420, 12, 26
_LETTERS_IN_A_LINE, _LONGEST_SYMBOL, _LETTERS_OF_A_LONG_SYMBOL = 32, 4, 2


def _on_tiles(symbols: Iterable[str]) -> dict[str, str]:
    """The text of each one's tile. A long symbol is cut, and numbered if it would look like another."""
    texts = {symbol: symbol for symbol in symbols}
    used = set(texts)
    for symbol in (symbol for symbol in texts if len(symbol) > _LONGEST_SYMBOL):
        texts[symbol] = shortened(symbol, [_LETTERS_OF_A_LONG_SYMBOL], used)
        used.add(texts[symbol])
    return texts


class Shown(NamedTuple):
    label: str
    drawing: Drawing | None

    @property
    def is_a_grid(self) -> bool:
        return bool(self.drawing) and not isinstance((self.drawing or [""])[0], str)

    @property
    def rows(self) -> Drawing:
        return self.drawing or textwrap.wrap(self.label, _LETTERS_IN_A_LINE) or [""]


class Colours:
    """One for each symbol, the same in every picture of a problem."""

    def __init__(self, states: Iterable[Shown]) -> None:
        symbols = sorted({cell for state in states if state.is_a_grid for row in state.rows for cell in row})
        others = (symbol for symbol in symbols if symbol not in BLANKS + WALLS)
        self.places = {symbol: 2 + place % (len(_GROUNDS) - 2) for place, symbol in enumerate(others)}
        self.places |= dict.fromkeys(BLANKS, 0) | dict.fromkeys(WALLS, 1)
        self.texts = _on_tiles(self.places)

    @property
    def key(self) -> list[tuple[str, str, str]]:
        """The symbols that are too long for a tile, each with its ground and what stands for it."""
        return [(symbol, ground, text) for symbol, (ground, _, text) in self.by_symbol.items() if text != symbol]

    @property
    def by_symbol(self) -> dict[str, tuple[str, str, str]]:
        """The ground, the ink and the text of each one's tile."""
        return {symbol: (_GROUNDS[place], _INKS[place], self.texts[symbol]) for symbol, place in self.places.items()}


class StatePainter:
    """All its pictures have one size."""

    def __init__(self, states: Sequence[Shown], colours: Colours, captions: Sequence[str] = ()) -> None:
        self.colours, is_a_grid = colours, any(state.is_a_grid for state in states)
        rows = max(len(state.rows) for state in states)
        columns = max(1, *(len(row) for state in states for row in state.rows))
        text = "".join({symbol for state in states for row in state.rows for symbol in row})
        if is_a_grid:
            self.cell = (side := max(8, min(44, _WIDEST // max(rows, columns)))), side
            self.font = font_for(text, round(0.45 * side))
        else:
            size = max(8, min(20, int(_WIDEST / columns / 0.6)))
            self.font = font_for(text, size, "DejaVuSansMono")
            self.cell = max(map(self.font.getlength, f"0{text}")), round(1.17 * size)  # type: ignore[assignment]
        self.small, self.content = font_for("".join(captions), 13), (round(columns * self.cell[0]), rows * self.cell[1])
        width = max([self.content[0], *(min(_WIDEST, round(self.small.getlength(caption))) for caption in captions)])
        self.size = width + 2 * _MARGIN, self.content[1] + 2 * _MARGIN + (_CAPTION if captions else 0)

    def pixels(self, state: Shown, caption: str = "") -> np.ndarray:
        under, ink = Image.new("L", self.size), Image.new("L", self.size)
        fill, write, (across, down) = ImageDraw.Draw(under), ImageDraw.Draw(ink), self.cell
        left = (self.size[0] - self.content[0]) // 2
        for number, row in enumerate(state.rows):
            y = _MARGIN + number * down
            if isinstance(row, str):
                write.text((left, y), row, 255, self.font)
                continue
            for place, symbol in enumerate(row):
                x = left + place * across
                fill.rectangle((x, y, x + across - 1, y + down - 1), self.colours.places.get(symbol, 0))
                write.text((x + across / 2, y + down / 2), self.colours.texts.get(symbol, symbol), 255, self.font, "mm")
        if state.is_a_grid:
            write.rectangle(
                (left - 2, _MARGIN - 2, left + self.content[0] + 1, _MARGIN + self.content[1] + 1), None, 255, 2
            )
        write.text((_MARGIN, self.size[1] - _MARGIN), caption, 200, self.small, "ls")
        return np.asarray(under) * _SHADES + np.asarray(ink) // (256 // _SHADES)

    def image(self, state: Shown) -> Image.Image:
        return picture(self.pixels(state), _PALETTE)

    def ringed(self, state: Shown, cells: Iterable[tuple[int, int]]) -> Image.Image:
        image, (side, _) = self.image(state).convert("RGB"), self.cell
        draw = ImageDraw.Draw(image)
        for row, column in cells:
            x, y = _MARGIN + column * side, _MARGIN + row * side
            draw.rectangle((x - 1, y - 1, x + side, y + side), outline=palette.ATTENTION, width=max(2, side // 10))
        return image


def solution_animation(states: Sequence[Shown], actions: Sequence[str], colours: Colours) -> Animation:
    """`states` may be only the first of the path's."""
    states = states[:_MOST_FRAMES]
    captions = ["Start", *(f"{step}. {action}" for step, action in enumerate(actions[: len(states) - 1], 1))]
    painter = StatePainter(states, colours, captions)
    frames = [painter.pixels(state, caption) for state, caption in zip(states, captions)]
    durations = [900 if len(frames) < 20 else 400] * len(frames)
    caption = f"The first {len(states) - 1} moves." if len(states) <= len(actions) else ""
    return Animation(gif(frames, _PALETTE, durations), png(picture(frames[-1], _PALETTE)), caption)
