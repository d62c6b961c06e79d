"""Jump point search (Harabor and Grastien) without corner cutting: A* whose successors lie far away.

On even ground many paths tie. Of these it follows only those that go diagonally first, so it can run
along a line until a wall ends beside it and opens a way that no such path would otherwise reach.
"""

from typing import NamedTuple

from solvers.maze.space import Grid
from solvers.search.compass import has, only
from solvers.search.compiled import Array, compiled_class, helper, signed, unsigned
from solvers.search.directions import DOWN, DOWN_LEFT, LEFT, NO_MOVE, RIGHT, UP, UP_LEFT
from solvers.search.space import NOWHERE


@helper
def _parts(diagonal: int) -> tuple[int, int]:
    return (UP if diagonal < DOWN_LEFT else DOWN), (RIGHT if diagonal & 1 else LEFT)


@helper
def _forced_turns(exits: Array, cell: int, move: int, offset: int) -> int:
    """The sides that are open here, but were walled one cell back."""
    sides = only(UP) | only(DOWN) if LEFT <= move <= RIGHT else only(LEFT) | only(RIGHT)
    return sides & signed(exits[unsigned(cell)]) & ~signed(exits[unsigned(cell - offset)])


@helper
def _jump_straight(grid: Grid, cell: int, move: int) -> int:
    offset = grid.offsets[move]
    while has(grid.exits[unsigned(cell)], move):
        cell += offset
        if grid.goal_flags[unsigned(cell)] or _forced_turns(grid.exits, cell, move, offset):
            return cell
    return NOWHERE


@helper
def _natural_moves(grid: Grid, cell: int, arrival: int) -> int:
    """Those that no path of the same cost makes sooner."""
    if arrival == NO_MOVE:
        return signed(grid.exits[cell])
    if arrival > DOWN:
        vertical, sideways = _parts(arrival)
        return only(arrival) | only(vertical) | only(sideways)
    moves = straight = only(arrival) | _forced_turns(grid.exits, cell, arrival, grid.offsets[arrival])
    for diagonal in range(UP_LEFT, NO_MOVE):
        vertical, sideways = _parts(diagonal)
        if has(straight, vertical) and has(straight, sideways):
            moves |= only(diagonal)
    return moves


@compiled_class
class Jumps(NamedTuple):
    grid: Grid

    def is_goal(self, node: int) -> bool:
        return self.grid.is_goal(node)

    def estimate(self, node: int) -> float:
        return self.grid.estimate(node)

    def moves_from(self, node: int, arrival: int) -> range:
        natural = _natural_moves(self.grid, signed(node), signed(arrival))
        return self.grid.compass.onward(signed(self.grid.exits[node]) & natural, arrival)

    def moves_back(self, node: int, arrival: int) -> range:
        return self.moves_from(node, arrival)  # even ground is the same both ways

    def name_precedes(self, node: int, other: int) -> bool:
        return node < other

    def with_room(self, room: int) -> "Jumps":
        return self

    def move_at(self, place: int) -> int:
        return self.grid.compass.move_at(place)

    def follow(self, node: int, move: int) -> int:
        grid, cell, move = self.grid, signed(node), signed(move)
        if move <= DOWN:
            return _jump_straight(grid, cell, move)
        vertical, sideways = _parts(move)
        while has(grid.exits[cell], move):
            cell += grid.offsets[move]
            if grid.goal_flags[cell] or _jump_straight(grid, cell, vertical) != NOWHERE:
                return cell
            if _jump_straight(grid, cell, sideways) != NOWHERE:
                return cell
        return NOWHERE

    def parent_of(self, node: int, arrival: int, nodes: Array) -> int:
        return signed(nodes[node].parent)

    def step_cost(self, node: int, move: int, entered: int) -> float:
        cells = (signed(entered) - signed(node)) // self.grid.offsets[move]
        return cells * self.grid.step_cost(node, move, entered)
