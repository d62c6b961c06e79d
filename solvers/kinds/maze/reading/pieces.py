"""The symbols of a grid that a level's mechanics name. They are ground."""

from dataclasses import replace

from solvers.formats.grid import check_size_of_a_level
from solvers.formats.symbols import Symbol
from solvers.formats.table import Table
from solvers.kinds.hints import Hints
from solvers.kinds.mechanics import Pieces

_ENDS = ("S", "E", "G")


def symbols_with_rules(table: Table, hints: Hints) -> list[Symbol]:
    """keys=letters leaves alone what other options name, and the usual ends unless they have a key."""
    mechanics, spared = hints.mechanics, {hints.start, hints.goal, *hints.wall, *hints.open, *hints.ignored}
    spared |= {end for end in _ENDS if not table.count(end.lower())}
    return [one for one in mechanics.symbols if table.count(one) and (one in mechanics.named or one not in spared)]


def as_ground(table: Table, hints: Hints) -> Hints:
    costs = dict.fromkeys(symbols_with_rules(table, hints), 1.0)
    return replace(hints, costs=tuple((costs | dict(hints.costs)).items())) if costs else hints


def pieces_in(table: Table, hints: Hints) -> Pieces:
    if symbols := symbols_with_rules(table, hints):
        check_size_of_a_level(table.ids.size)
    return {symbol: [(cell,) for cell in table.places(symbol)] for symbol in symbols}
