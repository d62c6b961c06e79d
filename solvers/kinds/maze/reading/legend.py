"""Gives every symbol of a maze its cost, 0 for a wall: by the user's options, else by the table's structure."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from solvers.formats import symbols as usual
from solvers.formats.outline import border_of, enclosed_by, makes_frame, rim_of
from solvers.formats.refusals import AS_COSTS, SAY_WHAT_IT_IS, needs_option, no_form
from solvers.formats.symbols import Symbol, as_option, listed, shown
from solvers.formats.table import Table
from solvers.kinds.hints import Hints
from solvers.kinds.maze.reading import numbers
from solvers.kinds.maze.reading.marks import Marks
from solvers.kinds.maze.reading.walls import wall_by_habit, wall_by_structure
from solvers.runtime.errors import InputError, Mend

WALL = 0.0
OPEN = 1.0
_MOST_IN_A_MEND = 60
_MOST_STRANGERS = 3
_NO_TILE = -1.0  # in Tiled's CSV


@dataclass
class Legend:
    table: Table
    costs: np.ndarray  # for each symbol; NaN until it has a meaning
    choice: str = ""  # what was decided, where that was a choice
    may_be_turned: bool = False  # whether walls and ground change places if the user's ends lie on the walls
    unexplained: list[Symbol] = field(default_factory=list)  # ground only for want of another meaning

    def give(self, cost: float, *symbols: Symbol) -> None:
        for number in map(self.table.id_of, symbols):
            if number is not None:
                self.costs[number] = cost

    def give_the_rest(self, cost: float) -> None:
        self.costs[np.isnan(self.costs)] = cost

    @property
    def words_left(self) -> list[str]:
        return [word for word, cost in zip(self.table.words, self.costs[len(self.table.numbers) :]) if math.isnan(cost)]

    @property
    def numbers_left(self) -> np.ndarray:
        return self.table.numbers[np.isnan(self.costs[: len(self.table.numbers)])]

    @property
    def walls(self) -> list[Symbol]:
        return list(map(self.table.symbol, np.flatnonzero(self.costs == WALL).tolist()))

    def open_the_rest(self) -> None:
        """One of them is the floor. Any other may be a door or a trap."""
        left = np.flatnonzero(np.isnan(self.costs))
        rest = list(map(self.table.symbol, left[np.argsort(-self.table.counts[left], kind="stable")].tolist()))
        floors: list[Symbol] = [floor for floor in (*usual.FLOORS, _NO_TILE, 0.0) if floor in rest]
        if not floors and rest and (self.table.count(rest[0]) > 1 or rest[0] in usual.LIKELY_FLOORS):
            floors = rest[:1]
        self.unexplained = [symbol for symbol in rest if symbol not in floors]
        self.give_the_rest(OPEN)

    def doubts(self, hints: Hints) -> list[str]:
        if not self.unexplained or hints.ignores_all:
            return []
        return [f"Nothing accounts for {listed(self.unexplained)}, which became ground. {SAY_WHAT_IT_IS}"]

    def choose_wall(self, *walls: Symbol) -> None:
        self.give(WALL, *walls)
        ground = [self.table.symbol(number) for number in np.flatnonzero(np.isnan(self.costs))[:3].tolist()]
        self.give_the_rest(OPEN)
        self.choice = f"The wall is {' and '.join(map(shown, walls[:5]))}"
        self.choice += f", and {shown(ground[0])} is open." if len(ground) == 1 else "."

    def pay_numbers(self) -> None:
        left = np.flatnonzero(np.isnan(self.costs[: len(self.table.numbers)]))
        numbers.check_costs(self.table, self.table.numbers[left])
        self.costs[left] = self.table.numbers[left]
        self.choice = "The numbers are costs, each paid on entering its cell."
        if 0 in self.table.numbers[left]:
            self.choice += " 0 is a wall."


def legend_of(table: Table, hints: Hints, marks: Marks) -> Legend:
    legend = Legend(table, np.full(len(table.counts), np.nan))
    legend.give(OPEN, *marks.symbols, *hints.ignored)
    for word in filter(usual.MAYBE_THOUSANDS.fullmatch, table.words):
        either = f"{word.replace(',', '.')} or {word.replace(',', '')}"
        raise InputError(f"{word} may be a fraction or thousands. Write {either}.", table.line_of(word))
    if _by_options(legend, hints):
        return legend
    if "P" in marks.symbols and "." in marks.symbols and "%" in legend.words_left:
        legend.choose_wall("%")  # Pacman's own rule: whatever else a layout holds can be walked on
    else:
        _by_structure(legend, hints, marks)
    return legend


def _by_options(legend: Legend, hints: Hints) -> bool:
    """Give the symbols the meanings that the options name. Say whether that settles every symbol."""
    legend.give(WALL, *hints.wall)
    legend.give(OPEN, *hints.open)
    for symbol, cost in hints.costs:
        legend.give(cost, symbol)
    if hints.cells == "costs" or not (hints.wall or hints.open):
        return False
    if _are_for_another_grid(legend.table, hints):
        return False

    _keep_usual_meanings(legend, hints)
    if hints.wall and hints.open and not hints.ignores_all:
        if unknown := [*legend.numbers_left.tolist(), *legend.words_left]:
            raise _unknown(legend, hints, unknown)
    elif hints.wall:
        legend.open_the_rest()
    else:
        legend.give_the_rest(WALL)
    return True


def _are_for_another_grid(table: Table, hints: Hints) -> bool:
    """In a batch, wall=29 is meant for the tile maps, not for the grid of # or of 0 and 1 beside them."""
    names_a_symbol_here = any(map(table.count, (*hints.wall, *hints.open)))
    if names_a_symbol_here:
        return False
    has_own_walls = any(map(table.count, usual.WALLS)) or (table.count(0.0) and table.count(1.0))
    return bool(has_own_walls or table.words or hints.open)


def _keep_usual_meanings(legend: Legend, hints: Hints) -> None:
    """An option about some other symbol leaves a grid's usual walls and floor as they are."""
    walls = [word for word in legend.words_left if word in ("#", "█")]
    floors = [word for word in legend.words_left if word in usual.FLOORS]
    names_a_usual_floor = bool(usual.FLOORS & set(hints.open))
    if walls and floors and not names_a_usual_floor:
        legend.give(WALL, *walls)
        if not hints.wall:
            legend.give(OPEN, *floors)


def _by_structure(legend: Legend, hints: Hints, marks: Marks) -> None:
    """Sort the words into usual walls, usual floors and strangers. The numbers then tell what sort of grid it is."""
    walls = _usual_walls(legend)
    legend.give(WALL, *walls)
    floors = _usual_floors(legend, has_walls=bool(walls))
    strangers = [word for word in legend.words_left if word not in floors]
    if walls and hints.ignores_all:
        floors += strangers
        strangers = []
    else:
        legend.unexplained = _doubtful_floors(legend.table, floors)

    left = legend.numbers_left
    has_only_numbers = len(left) > 0 and not legend.words_left and not walls
    if has_only_numbers and hints.cells != "costs":
        _only_numbers(legend, hints, marks)
    elif len(left) > 1 or hints.cells == "costs":
        _among_costs(legend, hints, floors, strangers, marks)
    else:
        _few_symbols(legend, hints, floors, [*strangers, *left.tolist()], marks)


def _usual_walls(legend: Legend) -> list[Symbol]:
    """Of the symbols that have no meaning yet: the likes of #, dark fills, and an infinite cost."""
    walls: list[Symbol] = [
        word for word in legend.words_left if word in usual.WALLS or usual.colour_name(word) == "dark"
    ]
    if math.inf in legend.numbers_left:
        walls.append(math.inf)
    return walls


def _usual_floors(legend: Legend, has_walls: bool) -> list[str]:
    """Of the words that have no meaning yet: the likes of a dot, and light fills where there are walls."""
    return [
        word for word in legend.words_left if word in usual.FLOORS or (has_walls and usual.colour_name(word) == "light")
    ]


def _doubtful_floors(table: Table, floors: list[str]) -> list[Symbol]:
    """A light fill beside the commonest floor may be a door or a trap."""
    commonest = max(floors, key=table.count, default=None)
    return [word for word in floors if word != commonest and word not in usual.FLOORS]


def _few_symbols(legend: Legend, hints: Hints, floors: list[str], strangers: list[Symbol], marks: Marks) -> None:
    table = legend.table
    walls = legend.walls
    if "" in floors and "." in floors:
        _refuse_spaces_beside_dots(table, marks)
        legend.give(WALL, "")
    if not strangers:
        legend.give_the_rest(OPEN)
    elif floors and _are_the_walls(table, strangers, walls, marks):
        legend.choose_wall(*walls, *strangers)
    elif len(strangers) == 1 and not floors and _is_the_floor(table, strangers[0], walls, marks):
        if walls:
            legend.choose_wall(*walls)
        else:
            legend.give_the_rest(OPEN)
    elif walls and len(legend.numbers_left) == len(strangers) and strangers != [0]:
        legend.pay_numbers()
        legend.give_the_rest(OPEN)
    elif len(strangers) == 2 and not walls and not floors:
        _two_symbols(legend, strangers, marks)
    else:
        raise _unknown(legend, hints, strangers)


def _refuse_spaces_beside_dots(table: Table, marks: Marks) -> None:
    """Spaces may lie beyond the wall of a dotted maze, where nothing can reach them."""
    ground = table.mask(".", *marks.symbols)
    spaces = table.mask("")
    touching = ground & _beside(spaces)
    if touching.any():
        raise needs_option(
            "the grid has both dots and spaces as cells. Write every open cell the same way.",
            table.lines[int(np.argmax(touching.any(axis=1)))],
            Mend("both are open", "open=.,space", may_hide=True),
        )


def _beside(truths: np.ndarray) -> np.ndarray:
    padded = np.pad(truths, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def _are_the_walls(table: Table, strangers: list[Symbol], walls: list[Symbol], marks: Marks) -> bool:
    if len(strangers) == 1 and not walls and (strangers[0] in usual.LIKELY_WALLS or usual.colour_name(strangers[0])):
        return True
    inside = enclosed_by(table.mask(*walls, *strangers), marks.ends)
    if inside is None or enclosed_by(table.mask(*walls), marks.ends) is not None:
        return False
    in_the_frame = np.bincount(table.ids[rim_of(inside)], minlength=len(table.counts))
    return all(in_the_frame[table.id_of(symbol)] > 1 for symbol in strangers)


def _is_the_floor(table: Table, symbol: Symbol, walls: list[Symbol], marks: Marks) -> bool:
    if not isinstance(symbol, str):
        return symbol in (0, 1)
    return symbol in usual.LIKELY_FLOORS or enclosed_by(table.mask(*walls), marks.ends) is not None


def _two_symbols(legend: Legend, pair: list[Symbol], marks: Marks) -> None:
    for wall, floor in (pair, pair[::-1]):
        if wall in usual.LIKELY_WALLS and floor in usual.LIKELY_FLOORS:
            return legend.choose_wall(wall_by_habit(legend.table, wall, floor, marks))
    return legend.choose_wall(wall_by_structure(legend.table, pair, marks))


def _among_costs(legend: Legend, hints: Hints, floors: list[str], strangers: list[str], marks: Marks) -> None:
    table = legend.table
    walls = legend.walls
    if len(strangers) == 1 and not walls and makes_frame(table.mask(*strangers, *marks.symbols)):
        legend.give(WALL, *strangers)
    elif strangers or ("" in floors and not walls):
        raise _unknown(legend, hints, strangers or [""])
    if 0 in legend.numbers_left and (floors or set(legend.numbers_left.tolist()) == {0, 1}) and (walls or floors):
        raise needs_option(
            "0 could be a wall or open here. Name the walls with wall=.",
            table.line_of(0.0),
            Mend("0 is a wall, and the other numbers are costs", f"wall={as_option(*walls, 0.0)} cells=costs", True),
        )
    legend.pay_numbers()
    legend.give_the_rest(OPEN)


def _only_numbers(legend: Legend, hints: Hints, marks: Marks) -> None:
    table = legend.table
    left = legend.numbers_left
    if left.tolist() == [1] and not hints.named and hints.cells != "walls":
        raise needs_option("every cell is 1, a wall.", table.lines[0], Mend("1 is open", "wall=0", True), AS_COSTS)
    if set(left[:3].tolist()) <= {0, 1}:
        is_told = hints.cells == "walls" or (hints.has_placed_end and not marks.ends)
        legend.choose_wall(1.0 if is_told else wall_by_habit(table, 1.0, 0.0, marks))
    elif hints.cells == "walls":
        stranger = next(number for number in left.tolist() if number not in (0, 1))
        raise needs_option("a maze of walls holds only 0, 1, 2 and 3.", table.line_of(stranger), AS_COSTS)
    elif _NO_TILE in left and table.is_whole and _is_a_tile_layer(legend, hints, marks):
        legend.give(OPEN, _NO_TILE)
        legend.give_the_rest(WALL)
        legend.choice = "-1 is an empty cell, and every tile is a wall."
        legend.may_be_turned = len(left) == 2
    elif len(left) == 2 and (marks.ends or _NO_TILE in left) and (left[0] <= 0 or left[0] > 1):
        legend.choose_wall(wall_by_structure(table, left.tolist(), marks))
    else:
        numbers.refuse_other_numbers(table)
        legend.pay_numbers()


def _is_a_tile_layer(legend: Legend, hints: Hints, marks: Marks) -> bool:
    """Whether -1 is the ground: the tiles wall it in, or the user's ends will show it."""
    table = legend.table
    if hints.start_is_placed and hints.goal_is_placed:
        return True
    if makes_frame(table.mask(_NO_TILE, *marks.symbols)):
        return False
    is_the_commonest = 3 * table.count(_NO_TILE) > table.ids[1:-1, 1:-1].size
    return is_the_commonest and enclosed_by(~table.mask(_NO_TILE, *marks.symbols), marks.ends) is not None


def _unknown(legend: Legend, hints: Hints, symbols: Sequence[Symbol]) -> InputError:
    table = legend.table
    symbols = sorted(symbols, key=table.count)
    rarest = symbols[0]
    line = table.line_of(rarest)
    if rarest == "" and not hints.wall:
        as_wall = Mend("it is a wall", "wall=space cells=costs")
        as_open = Mend("it is open", "open=space cells=costs")
        return needs_option("a cell is empty. Give it a number.", line, as_wall, as_open)
    border = np.bincount(border_of(table.ids))
    if not legend.walls and len(symbols) > _MOST_STRANGERS and 2 * border.max() < border.sum():
        return no_form(f"As a grid it has no walls, and symbols such as {shown(rarest)} that mean nothing.", line)
    symbols = symbols[:_MOST_IN_A_MEND]
    if not set(legend.numbers_left.tolist()) <= {0, 1} and not hints.wall:
        as_walls = Mend("it is a wall among costs", f"wall={as_option(*symbols)} cells=costs", may_hide=True)
        return needs_option(f"{shown(rarest)} is not a number. Mend it.", line, as_walls)
    told = f"{listed(symbols)} {'have' if symbols[1:] else 'has'} no meaning here."
    if not legend.walls and not len(legend.numbers_left):
        frame = table.symbol(int(border.argmax()))
        told += " Name the walls with wall=SYMBOL, and any ends with start=SYMBOL and goal=SYMBOL."
        return needs_option(told, line, Mend(f"{shown(frame)} is the wall", f"wall={as_option(frame)}"))
    return needs_option(f"{told} {SAY_WHAT_IT_IS}", line, *_meanings(legend, hints, symbols))


def _meanings(legend: Legend, hints: Hints, symbols: list[Symbol]) -> Iterator[Mend]:
    """Each is the whole option, with what it already names. Any of them could make a door or a coin vanish."""
    yield Mend(
        "it must be collected", f"collect={as_option(*hints.mechanics.of_role('coin'), *symbols)}", may_hide=True
    )
    if legend.walls:
        walls = as_option(*hints.wall, *legend.walls[:_MOST_IN_A_MEND], *symbols)
        yield Mend("it is more of the wall", f"wall={walls}", may_hide=True)
    if len(symbols) == 1 and not hints.costs:
        yield Mend("it is slow ground", f"costs={as_option(*symbols)}:3", may_hide=True)
