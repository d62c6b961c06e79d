"""What the user's options say about how to read a file."""

from dataclasses import dataclass

from solvers.formats import options as option
from solvers.formats.grid import DEAREST_CELL
from solvers.formats.mechanics import MECHANICS, NO_MECHANICS, Mechanics
from solvers.formats.options import Options
from solvers.formats.symbols import Symbol, items_in, shown, symbol_in, symbols_in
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
class Hints:
    """The cells of the ends are left out, so that many queries on one map share one reading of it."""

    kind: str | None = None
    format: str | None = None
    cells: str | None = None
    wall: tuple[Symbol, ...] = ()
    open: tuple[Symbol, ...] = ()
    costs: tuple[tuple[Symbol, float], ...] = ()
    start: Symbol | None = None
    goal: Symbol | None = None
    start_is_placed: bool = False  # given as row,column
    goal_is_placed: bool = False
    layer: str | None = None
    cell: float | None = None
    both_ways: bool = False
    ignore: tuple[Symbol, ...] = ()
    size: tuple[int, int] | None = None  # of a board
    mechanics: Mechanics = NO_MECHANICS

    @classmethod
    def of(cls, options: Options, kind: str | None = None) -> "Hints":
        ends = {name: options[name] for name in ("start", "goal") if name in options and kind in (None, "maze")}
        symbols = {name: symbol_in(text) for name, text in ends.items() if not option.is_place(text)}
        hints = cls(
            kind,
            option.choice(options, "format", FORMAT_NAMES),
            option.choice(options, "cells", ("tiles", "walls", "costs")),
            symbols_in(options.get("wall", "")),
            symbols_in(options.get("open", "")),
            tuple(map(_cost, items_in(options.get("costs", "")))),
            symbols.get("start"),
            symbols.get("goal"),
            "start" in ends.keys() - symbols.keys(),
            "goal" in ends.keys() - symbols.keys(),
            options.get("layer"),
            option.number("cell=", options["cell"], 1, 4096) if "cell" in options else None,
            option.choice(options, "edges", ("one-way", "both-ways")) == "both-ways",
            symbols_in(options.get("ignore", "")),
            option.shape(options["size"]) if "size" in options else None,
            Mechanics.of(options),
        )
        for symbol in hints.wall:
            if symbol in (
                *hints.open,
                *dict(hints.costs),
                *hints.ignored,
                hints.start,
                hints.goal,
                *hints.mechanics.named,
            ):
                raise InputError(f"{shown(symbol)} is named in wall= and in another option. Give it one meaning.")
        return hints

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

    @property
    def has_placed_end(self) -> bool:
        return self.start_is_placed or self.goal_is_placed


def _cost(text: str) -> tuple[Symbol, float]:
    symbol, _, cost = text.rpartition(":")
    if not symbol:
        raise InputError(f"costs= is SYMBOL:COST, such as ~:3,^:5, not {quoted(text)}.")
    return symbol_in(symbol), option.number("a cost in costs=", cost.strip(), 1 / DEAREST_CELL, DEAREST_CELL)
