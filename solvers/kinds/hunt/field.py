"""The field: its bushes, who sees whom, and where a game starts."""

from typing import NamedTuple

import numpy as np

from solvers.runtime.chance import below
from solvers.runtime.compiled import Array, Record, helper, large_helper, record

OPEN, BUSH, EDGE = 0, 1, 2
UNSEEN = -1
_FIELD_TRIES = 200  # a field with no legal start is drawn again, this many times at most


class Field(NamedTuple):
    """Cells are numbered in reading order, with a border of EDGE all round."""

    state: Record  # fox, rabbit: the start; good: how many good bushes there are
    size: int
    ground: Array
    steps: Array  # [move] -> what it adds to a cell's number; the four straight ones first, in rising order
    row: Array
    column: Array
    inside: Array  # the cells within the border
    dead_end: Array
    good_rows: Array  # of the bushes that can be circled
    good_columns: Array
    marks: Array  # scratch
    stack: Array  # scratch

    @classmethod
    def empty(cls, size: int) -> "Field":
        width = size + 2
        row, column = np.divmod(np.arange(width * width), width)
        ground = np.pad(np.zeros((size, size), np.uint8), 1, constant_values=EDGE).ravel()
        steps = np.array([-width, -1, 1, width, -width - 1, -width + 1, width - 1, width + 1])
        good = np.zeros((2, size * size), np.int16)
        return cls(
            record(fox=np.int64, rabbit=np.int64, good=np.int64), size, ground, steps, row, column,
            np.flatnonzero(ground == OPEN), np.zeros(len(ground), np.bool_), good[0], good[1],
            np.zeros(len(ground), np.int64), np.zeros(len(ground), np.int64),
        )  # fmt: skip


@helper
def manhattan(field: Field, one: int, other: int) -> int:
    return abs(field.row[one] - field.row[other]) + abs(field.column[one] - field.column[other])


@helper
def sees(field: Field, viewer: int, target: int) -> bool:
    """Walk the cells whose inside the line between the centres crosses. Through a corner, step both ways."""
    down, across = field.row[target] - field.row[viewer], field.column[target] - field.column[viewer]
    row_step, column_step = field.steps[3 if down > 0 else 0], 1 if across > 0 else -1
    down, across = abs(down), abs(across)
    cell, lead = viewer, across - down  # above 0, the next column's border comes before the next row's
    while cell != target:
        sideways, vertical = lead >= 0, lead <= 0
        cell += sideways * column_step + vertical * row_step
        lead += 2 * (vertical * across - sideways * down)
        if field.ground[cell] == BUSH:
            return False
    return True


@large_helper
def _flood(field: Field, first: int, directions: int, label: int) -> None:
    """Give one label to all the cells of this cell's sort that it is joined to."""
    field.marks[first], field.stack[0], count = label, first, 1
    while count:
        count -= 1
        cell = field.stack[count]
        for move in range(directions):
            other = cell + field.steps[move]
            if field.ground[other] == field.ground[first] and not field.marks[other]:
                field.marks[other], field.stack[count] = label, other
                count += 1


@large_helper
def count_around(field: Field, cell: int, directions: int, sort: int) -> int:
    count = 0
    for move in range(directions):
        count += field.ground[cell + field.steps[move]] == sort
    return count


@large_helper
def _survey(field: Field) -> None:
    """Label each open region, list the good bushes, and mark the dead ends."""
    for cell in field.inside:
        field.marks[cell], field.dead_end[cell] = 0, False
    for cell in field.inside:
        if not field.marks[cell] and field.ground[cell] == OPEN:
            _flood(field, cell, 4, cell)
        elif not field.marks[cell] and count_around(field, cell, 4, EDGE):
            _flood(field, cell, 8, cell)
    field.state.good = 0
    for cell in field.inside:
        if not field.marks[cell]:
            field.good_rows[field.state.good], field.good_columns[field.state.good] = (
                field.row[cell],
                field.column[cell],
            )
            field.state.good += 1
        # A dead end has one way out; so has the passage to it, once the dead end is ruled out.
        tip = cell
        while field.ground[tip] == OPEN and not field.dead_end[tip]:
            ways, way = 0, tip
            for move in range(4):
                other = tip + field.steps[move]
                if field.ground[other] == OPEN and not field.dead_end[other]:
                    ways, way = ways + 1, other
            if ways > 1:
                break
            field.dead_end[tip], tip = True, way


@large_helper
def _is_legal_start(field: Field, fox: int, distance: int, bearing: int) -> bool:
    """Try the fox here, and the rabbit at one of the 4 × distance cells of the diamond around it."""
    down, across = bearing % distance, distance - bearing % distance
    for _ in range(bearing // distance):
        down, across = across, -down
    if not (1 <= field.row[fox] + down <= field.size and 1 <= field.column[fox] + across <= field.size):
        return False
    field.state.fox, field.state.rabbit = fox, fox + down * field.steps[3] + across
    joined = field.ground[fox] == OPEN and field.marks[fox] == field.marks[field.state.rabbit]
    return joined and sees(field, fox, field.state.rabbit)


@large_helper
def lay_out(field: Field, bushes: int, distance: int, chance: Array) -> bool:
    """Plant the bushes and choose a start, each legal one equally likely. False if there was none to choose."""
    cells, bearings = len(field.inside), 4 * distance
    for _ in range(_FIELD_TRIES):
        left = bushes
        for place in range(cells):
            planted = below(chance, cells - place) < left
            field.ground[field.inside[place]] = BUSH if planted else OPEN
            left -= planted
        _survey(field)
        for _ in range(cells):
            if _is_legal_start(field, field.inside[below(chance, cells)], distance, below(chance, bearings)):
                return True
        legal = chosen = 0  # legal starts are rare here: look at them all
        for start in range(cells * bearings):
            if _is_legal_start(field, field.inside[start // bearings], distance, start % bearings):
                legal += 1
                chosen = start if below(chance, legal) == 0 else chosen
        if legal:
            return _is_legal_start(field, field.inside[chosen // bearings], distance, chosen % bearings)
    return False


@large_helper
def random_step(field: Field, cell: int, came_from: int, chance: Array) -> int:
    """Any legal step but back, unless there is no other."""
    options, chosen = 0, came_from
    for move in range(4):
        options += field.ground[cell + field.steps[move]] == OPEN and cell + field.steps[move] != came_from
    wanted = below(chance, options) if options else -1
    for move in range(4):
        other = cell + field.steps[move]
        if field.ground[other] == OPEN and other != came_from:
            chosen = other if wanted == 0 else chosen
            wanted -= 1
    return chosen
