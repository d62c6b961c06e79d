"""What the user's options say about how to read a file."""

from dataclasses import dataclass

from solvers.formats import options as option
from solvers.formats.grid import DEAREST_CELL
from solvers.formats.options import Options
from solvers.formats.symbols import Meanings, Symbol, items_in, shown, symbol_in, symbols_in
from solvers.kinds.mechanics import MECHANICS, NO_MECHANICS, Mechanics
from solvers.runtime.errors import InputError, quoted

LEGEND_OPTIONS = ("wall", "open", "costs", "ignore")
GRID_OPTIONS = (*LEGEND_OPTIONS, *MECHANICS, "cells", "layer", "cell", "level")
READING_OPTIONS = (*GRID_OPTIONS, "edges")
FORMAT_NAMES = (
    *("picture", "npy", "workbook", "tiled", "ldtk", "sokoban", "level", "map", "scenario", "pyamaze"),
    *("graph", "edges", "neighbours", "matrix", "dimacs", "dot", "graphml", "gml"),
    *("list", "fences", "literal", "symbols", "numbers", "board"),
)


@dataclass(frozen=True)
class Hints(Meanings):
    """The cells of the ends are left out, so that many queries on one map share one reading of it."""

    kind: str | None = None
    format: str | None = None
    cells: str | None = None
    start_is_placed: bool = False  # given as row,column
    goal_is_placed: bool = False
    layer: str | None = None
    cell: float | None = None
    both_ways: bool = False
    size: tuple[int, int] | None = None  # of a board
    mechanics: Mechanics = NO_MECHANICS

    @classmethod
    def of(cls, options: Options, kind: str | None = None) -> "Hints":
        ends = {name: options[name] for name in ("start", "goal") if name in options and kind in (None, "maze")}
        symbols = {name: symbol_in(text) for name, text in ends.items() if not option.is_place(text)}
        hints = cls(
            kind=kind,
            format=option.choice(options, "format", FORMAT_NAMES),
            cells=option.choice(options, "cells", ("tiles", "walls", "costs")),
            wall=symbols_in(options.get("wall", "")),
            open=symbols_in(options.get("open", "")),
            costs=tuple(map(_cost, items_in(options.get("costs", "")))),
            start=symbols.get("start"),
            goal=symbols.get("goal"),
            start_is_placed="start" in ends.keys() - symbols.keys(),
            goal_is_placed="goal" in ends.keys() - symbols.keys(),
            layer=options.get("layer"),
            cell=option.number("cell=", options["cell"], 1, 4096) if "cell" in options else None,
            both_ways=option.choice(options, "edges", ("one-way", "both-ways")) == "both-ways",
            ignore=symbols_in(options.get("ignore", "")),
            size=option.shape(options["size"]) if "size" in options else None,
            mechanics=Mechanics.of(options),
        )
        others = (*hints.open, *dict(hints.costs), *hints.ignored, hints.start, hints.goal, *hints.mechanics.named)
        for symbol in hints.wall:
            if symbol in others:
                raise InputError(f"{shown(symbol)} is named in wall= and in another option. Give it one meaning.")
        return hints

    @property
    def has_placed_end(self) -> bool:
        return self.start_is_placed or self.goal_is_placed


def _cost(text: str) -> tuple[Symbol, float]:
    symbol, _, cost = text.rpartition(":")
    if not symbol:
        raise InputError(f"costs= is SYMBOL:COST, such as ~:3,^:5, not {quoted(text)}.")
    return symbol_in(symbol), option.number("a cost in costs=", cost.strip(), 1 / DEAREST_CELL, DEAREST_CELL)
