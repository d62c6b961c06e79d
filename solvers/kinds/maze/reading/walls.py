"""Which of two symbols is the wall. The wall makes the frame, and the ground joins the ends."""

import numpy as np

from solvers.formats.grid import Cell
from solvers.formats.outline import WALLED_SHARE, border_of, enclosed_by, plain_ends, regions_of, rim_of, runs_of
from solvers.formats.refusals import needs_option
from solvers.formats.symbols import LIKELY_FLOORS, LIKELY_WALLS, Symbol, as_option, shown
from solvers.formats.table import Table
from solvers.kinds.maze.reading.marks import Marks
from solvers.runtime.errors import InputError, Mend

_DENSE = 0.45  # passages fill half of a carved maze; scattered walls fill less of a field
_LEAST_INTERIOR = 9  # cells; fewer show no pattern
_MOST_DOORS = 2
_NEAR = 3  # steps; any wall between ends this near would join them


class Reading:
    """The grid as it would be with one symbol for the wall."""

    def __init__(self, table: Table, wall: Symbol, marks: Marks) -> None:
        self.wall = wall
        self.marks = marks
        self.walls = table.mask(wall)
        self.is_framed = (
            min(table.shape) > 2 and border_of(self.walls | table.mask(*marks.symbols)).mean() >= WALLED_SHARE
        )

    @property
    def is_walled(self) -> bool:
        """Framed, or so within a margin."""
        return self.is_framed or enclosed_by(self.walls, self.marks.ends) is not None

    @property
    def gaps_in_outer_wall(self) -> int | None:
        inside = enclosed_by(self.walls, self.marks.ends)
        if inside is None:
            return None
        gaps = rim_of(inside) & ~self.walls
        for end in self.marks.ends:
            gaps[end] = False
        return len(runs_of(gaps))

    @property
    def has_few_doors(self) -> bool:
        return (gaps := self.gaps_in_outer_wall) is not None and gaps <= _MOST_DOORS

    @property
    def has_door(self) -> bool:
        """In the grid's own border, where a margin would have none."""
        return not border_of(self.walls).all()

    @property
    def ends(self) -> list[Cell]:
        if len(self.marks.ends) > 1:
            return list(self.marks.ends[:2])
        found = plain_ends(~self.walls)
        return [found[0], found[1]] if found else []

    @property
    def has_way_out_of_each_end(self) -> bool:
        is_open = np.pad(~self.walls, 1)
        around = (is_open[[r, r + 1, r + 1, r + 2], [c + 1, c, c + 2, c + 1]] for r, c in self.ends)
        return bool(self.ends) and all(map(np.any, around))

    @property
    def joins_ends(self) -> bool:
        if not self.has_way_out_of_each_end:
            return False
        regions = regions_of(~self.walls)
        first, last = self.ends
        return bool(regions[first] == regions[last])

    @property
    def is_dense(self) -> bool:
        interior = ~self.walls[1:-1, 1:-1]
        return interior.size >= _LEAST_INTERIOR and interior.mean() >= _DENSE

    @property
    def is_one_web_of_passages(self) -> bool:
        ground = ~self.walls
        has_room = (ground[1:, 1:] & ground[1:, :-1] & ground[:-1, 1:] & ground[:-1, :-1]).any()
        return not has_room and regions_of(ground).max() == 1


def wall_by_habit(table: Table, wall: Symbol, floor: Symbol, marks: Marks) -> Symbol:
    """`wall` is the usual one, and stays so unless the structure speaks for `floor`."""
    usual = Reading(table, wall, marks)
    if usual.is_framed or not table.count(wall) or not table.count(floor):
        return wall
    other = Reading(table, floor, marks)
    if not other.has_way_out_of_each_end:
        return wall
    if other.is_framed and other.is_dense:
        return _wall_in_a_frame_of_floor(table, usual, other)
    if _ends_speak_against(usual, other):
        raise _either(table, wall, floor)
    return wall


def _wall_in_a_frame_of_floor(table: Table, usual: Reading, other: Reading) -> Symbol:
    """A frame of the usual floor is either a margin round the maze, or its outer wall."""
    may_be_on_a_margin = usual.has_few_doors and not other.has_door
    if may_be_on_a_margin:
        if usual.joins_ends and usual.gaps_in_outer_wall == 0:
            return usual.wall
    elif other.is_one_web_of_passages and other.joins_ends:
        return other.wall
    raise _either(table, usual.wall, other.wall)


def _ends_speak_against(usual: Reading, other: Reading) -> bool:
    """Whether the other reading joins the ends, where the usual one has no outer wall to speak for it."""
    (start_row, start_column), (goal_row, goal_column) = other.ends
    distance = abs(start_row - goal_row) + abs(start_column - goal_column)
    if distance <= _NEAR:
        return False
    if not usual.marks.ends and usual.ends:
        return False  # no end is marked, and the usual reading finds ends of its own
    if usual.is_walled or not other.joins_ends:
        return False
    return other.is_framed or not usual.joins_ends


def wall_by_structure(table: Table, pair: list[Symbol], marks: Marks) -> Symbol:
    """For two symbols with no usual meaning."""
    readings = [Reading(table, wall, marks) for wall in pair]
    framed = next((reading for reading in readings if reading.is_framed), None)
    if framed is None:
        raise _either(table, *pair)
    on_a_margin = [reading for reading in readings if not reading.is_framed and reading.has_few_doors]
    if on_a_margin:
        if likelier := _frame_or_inner_wall(framed, on_a_margin[0]):
            return likelier.wall
    elif framed.is_dense or framed.joins_ends:  # else it may be open ground with scattered walls
        return framed.wall
    raise _either(table, *pair)


def _frame_or_inner_wall(framed: Reading, inner: Reading) -> Reading | None:
    """One ring inside another is a corridor just inside the frame, or a wall on a margin. None if nothing tells."""
    if not framed.has_way_out_of_each_end:
        return inner
    symbols_favour_the_frame = framed.wall in LIKELY_WALLS or inner.wall in LIKELY_FLOORS
    if inner.wall in LIKELY_WALLS and not symbols_favour_the_frame:
        return inner
    if framed.has_door:
        return framed
    symbols_favour_the_inner = inner.wall in LIKELY_WALLS or framed.wall in LIKELY_FLOORS
    if symbols_favour_the_frame and not symbols_favour_the_inner and inner.gaps_in_outer_wall:
        return framed
    return None


def _either(table: Table, one: Symbol, other: Symbol) -> InputError:
    mends = (Mend(f"it is {shown(wall)}", f"wall={as_option(wall)}") for wall in (one, other))
    return needs_option(f"either {shown(one)} or {shown(other)} could be the wall.", table.lines[0], *mends)
