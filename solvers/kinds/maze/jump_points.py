"""A map's jump points, and the jumps between them. They are found once, for all searches of the map.

On even ground many paths tie. Jump point search (Harabor and Grastien) follows only those that go diagonally first,
and cut no corner. Such a path need not turn until a wall ends beside it: that cell is a *jump point*. A *jump* leads
to the next one, by some diagonal moves and then some straight ones. Its *heading* says which ways are open from there.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solvers.formats.grid import Cell
from solvers.kinds.maze.model import Terrain
from solvers.kinds.maze.space import exits_of
from solvers.runtime.compiled import Array, compiled_class, helper, kernel, large_helper, signed, unsigned
from solvers.search.directions import DOWN, DOWN_LEFT, LEFT, NO_MOVE, RIGHT, UP, UP_LEFT, cell_offsets
from solvers.search.engine.compass import has, only, opposite

# Two numbers are kept for a search's own ends. In a table, 0 means no jump point.
START = 0
GOAL = 1
HEADINGS = 4  # the straight moves
_LONG_DIAGONAL = 24  # steps. Less would split the jumps of real maps, and more would swell the tables


@helper
def parts_of(diagonal: int) -> tuple[int, int]:
    """The two straight moves that make up a diagonal one."""
    vertical = UP if diagonal < DOWN_LEFT else DOWN
    sideways = RIGHT if diagonal & 1 else LEFT  # UP_RIGHT and DOWN_RIGHT are the odd ones
    return vertical, sideways


@helper
def jump_to(end: int, heading: int) -> int:
    """A jump as one number."""
    return HEADINGS * signed(end) + signed(heading)


@compiled_class
class JumpPoints(NamedTuple):
    exits: Array
    offsets: Array
    is_goal: Array  # goals are jump points too, if there are several
    numbers: Array  # [cell] -> its number as a jump point
    ahead: Array  # [cell, heading] -> the next jump point straight ahead
    cells: Array  # [number] -> its cell
    firsts: Array  # [jump] -> the place of the first jump that may follow it
    jumps: Array  # see `jump_to`

    def forced_turns(self, cell: int, heading: int) -> int:
        """The sides that are open here, but were walled one cell back."""
        exits = signed(self.exits[unsigned(cell)])
        if not has(exits, opposite(heading)):
            return 0
        is_sideways = LEFT <= heading <= RIGHT
        sides = only(UP) | only(DOWN) if is_sideways else only(LEFT) | only(RIGHT)
        exits_one_back = signed(self.exits[unsigned(cell - self.offsets[heading])])
        return sides & exits & ~exits_one_back

    def is_a_stop(self, cell: int, heading: int) -> bool:
        return self.is_goal[unsigned(cell)] or self.forced_turns(cell, heading) != 0

    def landing(self, cell: int, diagonal: int, steps: int) -> int:
        """The heading of a jump that ends here, after these diagonal steps; NO_MOVE if it goes on.

        It ends at a goal. After a long diagonal, it also ends at a jump point whose own jumps go on along that
        diagonal. Otherwise each of many jump points in a slanting row would list the jumps of all the others.
        """
        if not self.numbers[unsigned(cell)]:
            return NO_MOVE
        vertical, sideways = parts_of(diagonal)
        if self.is_goal[unsigned(cell)]:
            return vertical
        if steps < _LONG_DIAGONAL:
            return NO_MOVE
        if has(self.forced_turns(cell, vertical), sideways):
            return vertical
        if has(self.forced_turns(cell, sideways), vertical):
            return sideways
        return NO_MOVE


@helper
def _add(jumps: Array, count: int, end: int, heading: int) -> int:
    """Add a jump, and give the new count. Where there is no room, it is only counted."""
    exists = end != 0  # otherwise a wall comes before any jump point
    if exists and count < len(jumps):
        jumps[count] = jump_to(end, heading)
    return count + 1 if exists else count


@large_helper
def list_jumps(points: JumpPoints, cell: int, straight: int, jumps: Array, count: int) -> int:
    """Add those that begin with one of the straight moves, or with a diagonal between two. Give the new count."""
    for move in range(HEADINGS):
        if has(straight, move):
            count = _add(jumps, count, points.ahead[unsigned(cell), move], move)
    for move in range(UP_LEFT, NO_MOVE):
        vertical, sideways = parts_of(move)
        here = cell
        steps = 0
        while has(straight, vertical) and has(straight, sideways) and has(points.exits[unsigned(here)], move):
            here += points.offsets[move]
            steps += 1
            heading = points.landing(here, move, steps)
            if heading != NO_MOVE:
                count = _add(jumps, count, points.numbers[unsigned(here)], heading)
                break
            count = _add(jumps, count, points.ahead[unsigned(here), vertical], vertical)
            count = _add(jumps, count, points.ahead[unsigned(here), sideways], sideways)
    return count


@kernel
def _find(points: JumpPoints) -> None:
    """Fill in `numbers` and `ahead`."""
    cells = len(points.exits)
    number = GOAL
    for cell in range(cells):
        for heading in range(HEADINGS):
            if points.is_a_stop(cell, heading):
                number += 1
                points.numbers[cell] = number
                break
    for heading in range(HEADINGS):
        offset = points.offsets[heading]
        for place in range(cells):
            # Go against the heading, so that the cell beyond has its answer already.
            cell = place if offset < 0 else cells - 1 - place
            if has(points.exits[cell], heading):
                beyond = cell + offset
                stops = points.numbers[beyond] and points.is_a_stop(beyond, heading)
                points.ahead[cell, heading] = points.numbers[beyond] if stops else points.ahead[beyond, heading]


@kernel
def _connect(points: JumpPoints) -> int:
    """Fill in `firsts` and `jumps`, and give the count of those."""
    count = 0
    for jump in range(jump_to(GOAL + 1, 0), len(points.firsts) - 1):
        cell = signed(points.cells[jump // HEADINGS])
        heading = jump % HEADINGS
        turns = points.forced_turns(cell, heading)
        if turns:
            count = list_jumps(points, cell, turns | only(heading), points.jumps, count)
        points.firsts[jump + 1] = count
    return count


@functools.lru_cache(maxsize=2)
def jump_points_of(terrain: Terrain, goals: Sequence[Cell]) -> JumpPoints:
    is_goal = np.zeros((terrain.rows, terrain.columns), np.bool_)
    goal_rows, goal_columns = np.array(goals, int).reshape(-1, 2).T
    is_goal[goal_rows, goal_columns] = True
    not_yet_known = np.empty(0, np.uint32)
    points = JumpPoints(
        exits=exits_of(terrain, True, False),
        offsets=np.array(cell_offsets(terrain.columns)),
        is_goal=is_goal.ravel(),
        numbers=np.zeros(is_goal.size, np.uint32),
        ahead=np.zeros((is_goal.size, HEADINGS), np.uint32),
        cells=not_yet_known,
        firsts=not_yet_known,
        jumps=not_yet_known,
    )
    _find(points)

    cells = np.append([0, 0], np.flatnonzero(points.numbers)).astype(np.uint32)  # with room for START and GOAL
    points = points._replace(cells=cells, firsts=np.zeros(HEADINGS * len(cells) + 1, np.uint32))

    # Compiled code does not allocate, so one pass counts the jumps and a second stores them.
    count = _connect(points)
    points = points._replace(jumps=np.empty(count, np.uint32))
    _connect(points)
    return points
