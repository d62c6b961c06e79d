"""Jump point search: A* over a map's jump points, to which a search adds its start and its goal."""

from typing import NamedTuple

import numpy as np

from solvers.kinds.maze.jump_points import GOAL, HEADINGS, START, JumpPoints, jump_points_of, jump_to, list_jumps
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.space import Grid
from solvers.runtime.compiled import Array, Record, compiled_class, record, signed, unsigned
from solvers.runtime.instructions import prefetch
from solvers.search.directions import COLUMN_STEP, DOWN, DOWN_LEFT, LEFT, NO_MOVE, RIGHT, ROW_STEP, UP, UP_LEFT
from solvers.search.engine.compass import has, opposite

_MOVE_BY_STEP = np.zeros((3, 3), np.uint8)  # a step of -1 counts from the end
_MOVE_BY_STEP[ROW_STEP, COLUMN_STEP] = range(NO_MOVE)
_EVERY_WAY = (1 << HEADINGS) - 1


def moves_through(cells: Array, columns: int) -> bytes:
    """From each to the next, diagonally first: from 0,0 to 2,5 they are DR DR R R R."""
    spans = np.diff(np.divmod(cells.astype(np.int64), columns))
    diagonal = abs(spans).min(0) * np.sign(spans)
    legs = np.stack([diagonal, spans - diagonal], 2).reshape(2, -1)  # rows and columns, of each leg in turn
    return np.repeat(_MOVE_BY_STEP[tuple(np.sign(legs))], abs(legs).max(0)).tobytes()


@compiled_class
class Jumps(NamedTuple):
    """A node is a jump point's number, and a move is a jump's heading."""

    grid: Grid
    points: JumpPoints
    cells: Array  # [node] -> its cell
    start: int  # START, unless it is a jump point anyway
    goal: int  # the same
    own: Array  # the jumps from the start, or the one to the goal
    in_line: Array  # [heading] -> the cells in line with the goal, from which that move leads there
    chosen: Record  # jump: the one that `move_at` gave last

    @classmethod
    def new(cls, grid: Grid, maze: Maze, start: int) -> "Jumps":
        terrain, goal = maze.terrain, grid.first_goal
        points = jump_points_of(terrain, maze.goals if len(maze.goals) > 1 else ())
        first, last = (int(points.numbers[cell]) or kept for cell, kept in ((start, START), (goal, GOAL)))
        own = np.empty(HEADINGS * (1 + min(terrain.rows, terrain.columns)), np.uint32)  # two a cell, on two diagonals
        cells = points.cells.copy()
        cells[START], cells[GOAL] = start, goal
        return cls(grid, points, cells, first, last, own, np.zeros(HEADINGS, np.int64), record(jump=np.int64))

    def is_goal(self, node: int) -> bool:
        return self.grid.is_goal(self.cells[node])

    def heuristic(self, node: int) -> float:
        prefetch(self.points.jumps, self.points.firsts[unsigned(self.chosen.jump)])  # it is asked as a node is pushed
        return self.grid.heuristic(self.cells[node])

    def moves_from(self, node: int, arrival: int) -> range:
        cell, has_one_goal = signed(self.cells[node]), self.grid.first_goal == self.grid.last_goal
        if arrival == NO_MOVE and has_one_goal:
            self.look_from_the_goal()
        heading = self.heading_to_the_goal(cell) if has_one_goal else NO_MOVE
        if heading != NO_MOVE:  # no other way is cheaper
            self.own[0] = jump_to(self.goal, heading)
            return self.own_places(1)
        if arrival == NO_MOVE:
            return self.own_places(list_jumps(self.points, cell, _EVERY_WAY, self.own, 0))
        jump = jump_to(node, arrival)
        return range(signed(self.points.firsts[unsigned(jump)]), signed(self.points.firsts[unsigned(jump + 1)]))

    def own_places(self, count: int) -> range:
        """Of the first jumps in `own`. They count from its end, and so are negative, unlike those of the map's."""
        return range(-len(self.own), count - len(self.own))

    def look_from_the_goal(self) -> None:
        for heading in range(HEADINGS):
            cell, back, steps = self.grid.first_goal, opposite(heading), 0
            while has(self.grid.exits[unsigned(cell)], back):
                cell, steps = cell + self.grid.offsets[back], steps + 1
            self.in_line[heading] = steps

    def heading_to_the_goal(self, cell: int) -> int:
        """Of a jump that reaches it, if there is one; else NO_MOVE."""
        grid = self.grid
        down, across = grid.targets[0, 0] - grid.place_of(cell)[0], grid.targets[0, 1] - grid.place_of(cell)[1]
        heading = (DOWN if down > 0 else UP) if abs(down) > abs(across) else (RIGHT if across > 0 else LEFT)
        if abs(abs(down) - abs(across)) > self.in_line[heading]:
            return NO_MOVE
        diagonal = (DOWN_LEFT if down > 0 else UP_LEFT) + (across > 0)
        for steps in range(min(abs(down), abs(across))):
            if not has(grid.exits[unsigned(cell)], diagonal) or self.points.landing(cell, diagonal, steps) != NO_MOVE:
                return NO_MOVE
            cell += grid.offsets[diagonal]
        return heading

    def moves_back(self, node: int, arrival: int) -> range:
        return self.moves_from(node, arrival)  # even ground is the same both ways

    def move_at(self, place: int) -> int:
        jump = signed(self.own[place] if place < 0 else self.points.jumps[place])
        self.chosen.jump = jump
        return jump % HEADINGS

    def result(self, node: int, move: int) -> int:
        """Several jumps may share a heading."""
        return signed(unsigned(self.chosen.jump // HEADINGS))

    def step_cost(self, node: int, move: int, entered: int) -> float:
        row, column = self.grid.place_of(self.cells[node])
        new_row, new_column = self.grid.place_of(self.cells[entered])
        down, across = abs(new_row - row), abs(new_column - column)
        return self.grid.cheapest * (abs(down - across) + min(down, across) * self.grid.diagonal)

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def name_precedes(self, node: int, other: int) -> bool:
        return self.cells[node] < self.cells[other]

    def with_capacity(self, capacity: int) -> "Jumps":
        return self
