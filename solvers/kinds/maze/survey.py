"""What a level's designer wants to know besides the path: what would open it, and where every path must pass."""

import numpy as np

from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, OPEN, WATER, Maze
from solvers.kinds.maze.space import Grid
from solvers.runtime.compiled import Array, helper, kernel, signed
from solvers.search.directions import COLUMN_STEP, DOWN, LEFT, RIGHT, ROW_STEP
from solvers.search.engine.compass import has
from solvers.search.records import SealedOff
from solvers.search.solver import Obstacle

_UNREACHED = np.iinfo(np.int32).max
_OFF_THE_PATH, _FLOODED = -1, -2
_BARRED = -1


def sealed_off(cells: Array) -> SealedOff:
    """From a truth for each cell."""
    return SealedOff(cells=int(cells.sum()), first=divmod(int(cells.argmax()), cells.shape[1]))


def walls_to_remove(maze: Maze, grid: Grid) -> list[Obstacle] | None:
    """The fewest that open a way to a goal; None if water bars every way."""
    terrain, columns = maze.terrain, maze.terrain.columns
    ground, start = terrain.ground.ravel(), maze.start[0] * columns + maze.start[1]
    removed, parent = np.full(len(ground), _UNREACHED, np.int32), np.empty(len(ground), np.int32)
    # A diagonal that cuts no corner needs the straight moves beside it, so it opens nothing more.
    moves, deque = 8 if maze.cuts_corners and not terrain.fenced else 4, np.empty(2 * len(ground), np.int32)
    cell = _cheapest_breach(
        ground, grid.every_goal_flag(), columns, moves, terrain.fenced, start, removed, parent, deque
    )
    if cell == _BARRED:
        return None
    obstacles = []
    while cell != start:
        before = int(parent[cell])
        if removed[cell] > removed[before]:
            obstacles.append(Obstacle(divmod(cell, columns), divmod(before, columns) if ground[cell] & OPEN else None))
        cell = before
    return obstacles[::-1]


@helper
def _walls_in_the_way(ground: Array, cell: int, child: int, move: int, is_fenced: bool) -> int:
    if ground[child] & WATER and not ground[cell] & WATER:
        return _BARRED
    if not ground[child] & OPEN:
        return _BARRED if is_fenced else 1
    fence = FENCE_RIGHT if LEFT <= move <= RIGHT else FENCE_BELOW
    return 1 if move <= DOWN and ground[min(cell, child)] & fence else 0


@kernel
def _cheapest_breach(
    ground: Array,
    is_goal: Array,
    columns: int,
    moves: int,
    is_fenced: bool,
    start: int,
    removed: Array,
    parent: Array,
    deque: Array,
) -> int:
    """0-1 breadth-first search: a free step goes to the front of the deque, and one through a wall to its back."""
    front, length = 0, 1
    deque[front], removed[start] = start, 0
    while length:
        cell = signed(deque[front])
        front, length = (front + 1) % len(deque), length - 1
        if is_goal[cell]:
            return cell
        for move in range(moves):
            row, column = cell // columns + ROW_STEP[move], cell % columns + COLUMN_STEP[move]
            child = row * columns + column
            if not (0 <= column < columns and 0 <= child < len(ground)):
                continue
            walls = _walls_in_the_way(ground, cell, child, move, is_fenced)
            if walls != _BARRED and removed[cell] + walls < removed[child]:
                removed[child], parent[child] = removed[cell] + walls, cell
                front = front if walls else (front - 1) % len(deque)
                deque[(front + length * walls) % len(deque)] = child
                length += 1
    return _BARRED


def chokepoints(grid: Grid, path: Array) -> Array:
    """For each cell of a path to a goal, whether every other path crosses it too. Its ends do not count."""
    place, is_choke = np.full(len(grid.exits), _OFF_THE_PATH, np.int32), np.zeros(len(path), np.bool_)
    place[path] = np.arange(len(path))
    _find_chokepoints(
        grid.exits, grid.offsets, grid.every_goal_flag(), path, place, np.empty(len(place), np.int32), is_choke
    )
    return is_choke


@kernel
def _find_chokepoints(
    exits: Array, offsets: Array, is_goal: Array, path: Array, place: Array, stack: Array, is_choke: Array
) -> None:
    """Flood from each cell of the path in turn. A cell is a chokepoint if no earlier flood got past it."""
    farthest = 0
    for step in range(len(path) - 1):
        is_choke[step] = 0 < step == farthest
        stack[0], height = path[step], 1
        while height:
            height -= 1
            cell = stack[height]
            for move in range(8):
                child = cell + offsets[move]
                if not has(exits[cell], move):
                    continue
                farthest = max(farthest, len(path) if is_goal[child] else place[child])
                if place[child] == _OFF_THE_PATH:
                    place[child], stack[height] = _FLOODED, child
                    height += 1
