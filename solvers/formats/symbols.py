"""What a cell can hold, and what people usually mean by it."""

import colorsys
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from solvers.runtime.errors import quoted

Symbol = float | str  # a number however it was spelt; else the text, with "" for a space or an empty cell

NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
MAYBE_THOUSANDS = re.compile("[1-9][0-9]{0,2},[0-9]{3}")
COLOUR = re.compile("#[0-9a-f]{6}")
SPELT_NUMBERS = {"true": 1.0, "false": 0.0} | dict.fromkeys(("inf", "+inf", "infinity", "∞"), math.inf)

WALLS = frozenset(["#", "█", "X", "x", "wall"])
FLOORS = frozenset(["", "."])
# These yield to the structure, and count only where the grid has no symbol above for the same role.
LIKELY_WALLS = frozenset([*"*%@+=Ww■▓▒🧱⬛", 1.0])
LIKELY_FLOORS = frozenset([*"-_oO·□⬜", 0.0])
START_MARKS = ("S", "A", "P", "@", "START")
GOAL_MARKS = ("E", "G", "B")  # a maze may have several of these
SINGLE_GOAL_MARKS = ("F", "T", ">", "$", "GOAL", "END", "EXIT")
_MOST_NAMED = 12
_ITEM = re.compile(r"""((?:"[^"]*"|'[^']*'|[^,])+),?""")


def symbol_of(text: str) -> Symbol:
    if NUMBER.fullmatch(text) and not MAYBE_THOUSANDS.fullmatch(text):
        return float(text.replace(",", "."))
    lower = text.lower()
    return SPELT_NUMBERS.get(lower, lower if COLOUR.fullmatch(lower) or lower == "wall" else text.strip())


def symbols_in(text: str) -> tuple[Symbol, ...]:
    """Of an option's value."""
    return tuple(map(symbol_in, items_in(text)))


def items_in(text: str) -> list[str]:
    return [text] if text == "," else _ITEM.findall(text)


def symbol_in(item: str) -> Symbol:
    text = item.strip()
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
    return "" if text.lower() == "space" else symbol_of(text)


def spelt(symbol: Symbol) -> str:
    return symbol if isinstance(symbol, str) else f"{symbol:.15g}"


def shown(symbol: Symbol) -> str:
    """As a sentence names it."""
    return spelt(symbol) if not isinstance(symbol, str) else quoted(symbol) if symbol else "a space"


def as_option(*symbols: Symbol) -> str:
    """As an option's value, which reads back as these symbols."""
    texts = [spelt(symbol) or "space" for symbol in dict.fromkeys(symbols)]
    if len(texts) == 1 and "," in texts[0] != ",":  # the outer quotes only enclose the option's value
        return f"\"'{texts[0]}'\""
    return ",".join(f'"{text}"' if re.search(r"[,;']|\s#|\s\S*=", text) else text for text in texts)


def listed(symbols: Sequence[Symbol]) -> str:
    """As a sentence names them."""
    names = list(map(shown, symbols[:_MOST_NAMED]))
    if more := len(symbols) - len(names):
        names.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def is_mark(text: str) -> bool:
    return text.upper() in START_MARKS + GOAL_MARKS + SINGLE_GOAL_MARKS


def colour_name(symbol: Symbol) -> str | None:
    """For a filled cell: dark, green, red or light."""
    if not isinstance(symbol, str) or not COLOUR.fullmatch(symbol):
        return None
    red, green, blue = (part / 255 for part in bytes.fromhex(symbol[1:]))
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if saturation > 0.3 and value > 0.4 and (0.2 < hue < 0.45 or not 0.05 < hue < 0.94):
        return "green" if 0.2 < hue < 0.45 else "red"
    return "dark" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "light"


@dataclass(frozen=True)
class Meanings:
    """What the user's options say that symbols stand for."""

    wall: tuple[Symbol, ...] = ()
    open: tuple[Symbol, ...] = ()
    costs: tuple[tuple[Symbol, float], ...] = ()
    start: Symbol | None = None
    goal: Symbol | None = None
    ignore: tuple[Symbol, ...] = ()

    @property
    def named(self) -> tuple[Symbol, ...]:
        """The symbols that were said to be ground or wall."""
        return (*self.wall, *self.open, *dict(self.costs))

    @property
    def ignores_all(self) -> bool:
        return self.ignore == ("*",)

    @property
    def ignored(self) -> tuple[Symbol, ...]:
        """What ignore= names one by one."""
        return () if self.ignores_all else self.ignore
