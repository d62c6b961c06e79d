"""Jump point search (Harabor and Grastien) without corner cutting: A* whose successors lie far away.

On even ground many paths tie. Of these it follows only those that go diagonally first, so it can run
along a line until a wall ends beside it and opens a way that no such path would otherwise reach.
"""

from typing import NamedTuple

from solvers.maze.space import Grid
from solvers.search.compiled import Array, compiled_class, helper, large_helper, signed
from solvers.search.directions import DOWN, DOWN_LEFT, LEFT, NO_MOVE, RIGHT, UP, UP_LEFT
from solvers.search.loops import NOWHERE


@helper
def _parts(diagonal: int) -> tuple[int, int]:
    return (UP if diagonal < DOWN_LEFT else DOWN), (RIGHT if diagonal & 1 else LEFT)


@helper
def _forced_turns(grid: Grid, cell: int, move: int) -> int:
    """The sides that are open here, but were walled one cell back."""
    sides = 1 << UP | 1 << DOWN if LEFT <= move <= RIGHT else 1 << LEFT | 1 << RIGHT
    return sides & grid.exits[cell] & ~grid.exits[cell - grid.offsets[move]]


@large_helper
def _jump_straight(grid: Grid, cell: int, move: int) -> int:
    while grid.exits[cell] >> move & 1:
        cell += grid.offsets[move]
        if grid.goal_flags[cell] or _forced_turns(grid, cell, move):
            return cell
    return NOWHERE


@compiled_class
class Jumps(NamedTuple):
    grid: Grid

    def is_goal(self, node: int) -> bool:
        return self.grid.is_goal(node)

    def estimate(self, node: int) -> float:
        return self.grid.estimate(node)

    def moves_from(self, node: int, arrival: int) -> int:
        move = signed(arrival)
        if move == NO_MOVE:
            return signed(self.grid.exits[node])
        if move > DOWN:
            vertical, sideways = _parts(move)
            return self.grid.exits[node] & (1 << move | 1 << vertical | 1 << sideways)
        turns = _forced_turns(self.grid, signed(node), move)
        moves = straight = 1 << move | turns
        for diagonal in range(UP_LEFT, NO_MOVE):
            vertical, sideways = _parts(diagonal)
            if straight >> vertical & straight >> sideways & 1:
                moves |= 1 << diagonal
        return self.grid.exits[node] & moves

    def follow(self, node: int, move: int) -> int:
        grid, cell = self.grid, signed(node)
        if move <= DOWN:
            return _jump_straight(grid, cell, move)
        vertical, sideways = _parts(move)
        while grid.exits[cell] >> move & 1:
            cell += grid.offsets[move]
            if grid.goal_flags[cell] or _jump_straight(grid, cell, vertical) != NOWHERE:
                return cell
            if _jump_straight(grid, cell, sideways) != NOWHERE:
                return cell
        return NOWHERE

    def parent_of(self, node: int, arrival: int, nodes: Array) -> int:
        return nodes[node].parent

    def step_cost(self, node: int, move: int, child: int) -> float:
        cells = (signed(child) - signed(node)) // self.grid.offsets[move]
        return cells * self.grid.step_cost(node, move, child)
