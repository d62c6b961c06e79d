"""Jump point search (Harabor and Grastien): A* that skips the cells at which there is nothing to decide.

On even ground with diagonal moves, many paths tie. From S to G, "DR DR R R R" costs the same as "R DR R DR R":

    S . . . . .
    . x . . . .
    . . x x x G

Plain A* tries them all. It is enough to try the one that makes its diagonal moves first. Such a run of diagonal
moves and then straight ones is a *jump*, and its straight direction is its *heading*. A cheapest path needs a new
jump only where it turns round the end of a wall. Such a cell is a *jump point*.

So the search is ordinary A* on a smaller graph, whose nodes are jump points and whose edges are jumps.
jump_points.py builds that graph once for each map. This file adds what belongs to one search:

1. The start may be no jump point, so its jumps are listed when the search begins.
2. The goal may be no jump point, so each expanded node asks whether one jump leads from it to the goal.
3. `moves_through` turns the jump points of the path that was found back into single moves.

Numba compiles the methods of `Jumps`. They allocate nothing, and write to arrays that `Jumps.new` made for them.
`signed` and `unsigned` change only a number's type: an unsigned index spares Numba's test for a negative one.
"""

from typing import NamedTuple

import numpy as np

from solvers.kinds.maze.jump_points import GOAL, HEADINGS, START, JumpPoints, jump_points_of, jump_to, list_jumps
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.space import Grid
from solvers.runtime.compiled import Array, Record, compiled_class, helper, record, signed, unsigned
from solvers.runtime.instructions import prefetch
from solvers.search.directions import (
    COLUMN_STEP,
    DOWN,
    DOWN_LEFT,
    DOWN_RIGHT,
    LEFT,
    NO_MOVE,
    RIGHT,
    ROW_STEP,
    UP,
    UP_LEFT,
    UP_RIGHT,
)
from solvers.search.engine.compass import has, opposite

_MOVE_BY_STEP = np.zeros((3, 3), np.uint8)  # [row step, column step] -> the move; -1 counts from the end
_MOVE_BY_STEP[ROW_STEP, COLUMN_STEP] = range(NO_MOVE)
_EVERY_WAY = (1 << HEADINGS) - 1  # the set of all four straight moves, one bit for each


def moves_through(cells: Array, columns: int) -> bytes:
    """The moves from each cell to the next, diagonally first: from 0,0 to 2,5 they are DR DR R R R."""
    # Each of these arrays has two rows, for the distances down and across, and a column for each jump.
    spans = np.diff(np.divmod(cells.astype(np.int64), columns))
    diagonal_legs = abs(spans).min(axis=0) * np.sign(spans)
    straight_legs = spans - diagonal_legs

    legs = np.stack([diagonal_legs, straight_legs], axis=2).reshape(2, -1)  # in the order in which they are walked
    row_steps, column_steps = np.sign(legs)
    lengths = abs(legs).max(axis=0)
    return np.repeat(_MOVE_BY_STEP[row_steps, column_steps], lengths).tobytes()


@helper
def _heading_towards(down: int, across: int) -> int:
    """The straight move of a jump that goes so far down and across. It runs along the longer of the two."""
    if abs(down) > abs(across):
        return DOWN if down > 0 else UP
    return RIGHT if across > 0 else LEFT


@helper
def _diagonal_towards(down: int, across: int) -> int:
    """The diagonal move of a jump that goes so far down and across."""
    if down > 0:
        return DOWN_RIGHT if across > 0 else DOWN_LEFT
    return UP_RIGHT if across > 0 else UP_LEFT


@compiled_class
class Jumps(NamedTuple):
    """The graph that A* searches. A node is a jump point's number, and a move is a jump's heading.

    To expand a node, A* asks `moves_from` for the places at which its jumps are stored. For each place it then calls
    `move_at` for the heading, `result` for the node at which the jump ends, and `step_cost`.
    """

    grid: Grid
    points: JumpPoints
    cells: Array  # [node] -> its cell
    start: int  # its node: START, unless it is a jump point anyway
    goal: int  # its node: GOAL, unless it is a jump point anyway
    own: Array  # the jumps that the map's table lacks: those from the start, or the one to the goal
    clear_run: Array  # [heading] -> the most moves that can lead straight to the goal with that heading
    chosen: Record  # jump: the one that `move_at` gave last

    @classmethod
    def new(cls, grid: Grid, maze: Maze, start: int) -> "Jumps":
        terrain = maze.terrain
        goal = grid.first_goal
        # A single goal is kept out of the map's tables, so that searches for other goals can share them.
        goals_in_tables = maze.goals if len(maze.goals) > 1 else ()
        points = jump_points_of(terrain, goals_in_tables)

        cells = points.cells.copy()
        cells[START] = start
        cells[GOAL] = goal
        start_node = int(points.numbers[start]) or START
        goal_node = int(points.numbers[goal]) or GOAL

        # The start has four straight jumps at most, and two more for each cell of its two diagonals.
        longest_diagonal = min(terrain.rows, terrain.columns)
        own = np.empty(HEADINGS * (1 + longest_diagonal), np.uint32)
        clear_run = np.zeros(HEADINGS, np.int64)
        return cls(grid, points, cells, start_node, goal_node, own, clear_run, record(jump=np.int64))

    def is_goal(self, node: int) -> bool:
        return self.grid.is_goal(self.cells[node])

    def heuristic(self, node: int) -> float:
        # For speed only: A* asks this as it pushes a node, so that node's jumps may soon be needed in the cache.
        prefetch(self.points.jumps, self.points.firsts[unsigned(self.chosen.jump)])
        return self.grid.heuristic(self.cells[node])

    def moves_from(self, node: int, arrival: int) -> range:
        """The places of the jumps that are worth trying, from a node that was reached with the heading `arrival`."""
        cell = signed(self.cells[node])
        is_the_start = arrival == NO_MOVE
        has_one_goal = self.grid.first_goal == self.grid.last_goal

        if has_one_goal:  # several goals are jump points, which the map's own jumps reach
            if is_the_start:
                self.measure_clear_runs()
            heading = self.heading_to_the_goal(cell)
            if heading != NO_MOVE:  # no other way is cheaper, so no other is tried
                self.own[0] = jump_to(self.goal, heading)
                return self.own_places(1)

        if is_the_start:
            count = list_jumps(self.points, cell, _EVERY_WAY, self.own, 0)
            return self.own_places(count)

        jump = jump_to(node, arrival)
        first = signed(self.points.firsts[unsigned(jump)])
        end = signed(self.points.firsts[unsigned(jump + 1)])
        return range(first, end)

    def own_places(self, count: int) -> range:
        """The places of the first `count` own jumps. They are negative indices, to tell them from the map's."""
        first = -len(self.own)
        return range(first, first + count)

    def measure_clear_runs(self) -> None:
        """Fill in `clear_run`, by walking from the goal to the nearest wall in each direction."""
        for heading in range(HEADINGS):
            back = opposite(heading)
            cell = self.grid.first_goal
            steps = 0
            while has(self.grid.exits[unsigned(cell)], back):
                cell += self.grid.offsets[back]
                steps += 1
            self.clear_run[heading] = steps

    def heading_to_the_goal(self, cell: int) -> int:
        """The heading of the jump from this cell to the goal, or NO_MOVE if no single jump leads there."""
        grid = self.grid
        row, column = grid.place_of(cell)
        down = grid.targets[0, 0] - row
        across = grid.targets[0, 1] - column

        # The straight leg comes last, but is checked first, as that takes only one look-up.
        heading = _heading_towards(down, across)
        straight_steps = abs(abs(down) - abs(across))
        if straight_steps > self.clear_run[heading]:
            return NO_MOVE

        diagonal = _diagonal_towards(down, across)
        diagonal_steps = min(abs(down), abs(across))
        for steps in range(diagonal_steps):
            if not has(grid.exits[unsigned(cell)], diagonal):
                return NO_MOVE  # a wall is in the way
            if self.points.landing(cell, diagonal, steps) != NO_MOVE:
                return NO_MOVE  # the jump ends early, at a jump point from which the search will go on
            cell += grid.offsets[diagonal]
        return heading

    def moves_back(self, node: int, arrival: int) -> range:
        return self.moves_from(node, arrival)  # even ground is the same both ways

    def move_at(self, place: int) -> int:
        """The heading of the jump at this place. The whole jump is remembered, for `result`."""
        is_own = place < 0
        jump = signed(self.own[place] if is_own else self.points.jumps[place])
        self.chosen.jump = jump
        return jump % HEADINGS

    def result(self, node: int, move: int) -> int:
        """The node at which the chosen jump ends. `move` cannot tell that, as several jumps may share a heading."""
        return signed(unsigned(self.chosen.jump // HEADINGS))

    def step_cost(self, node: int, move: int, entered: int) -> float:
        row, column = self.grid.place_of(self.cells[node])
        new_row, new_column = self.grid.place_of(self.cells[entered])
        down = abs(new_row - row)
        across = abs(new_column - column)
        diagonal_steps = min(down, across)
        straight_steps = abs(down - across)
        return self.grid.cheapest * (straight_steps + diagonal_steps * self.grid.diagonal)

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def name_precedes(self, node: int, other: int) -> bool:
        return self.cells[node] < self.cells[other]

    def with_capacity(self, capacity: int) -> "Jumps":
        return self  # all its nodes are known from the start, so it never has to grow
