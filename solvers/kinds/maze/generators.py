"""Seeded mazes. The carving ones join *rooms*, the cells at odd rows and columns, into a tree."""

import numpy as np

from solvers.runtime.chance import below, seeded
from solvers.runtime.compiled import Array, compiled_if_worth_it, helper, kernel

_HILL_SIZE = 12


@helper
def _room_beside(grid: Array, room: int, move: int) -> int:
    """The room two cells away, or -1 past the outer wall."""
    rows, columns = grid.shape
    row = room // columns + (-2, 0, 0, 2)[move]
    column = room % columns + (0, -2, 2, 0)[move]
    return row * columns + column if 0 < row < rows - 1 and 0 < column < columns - 1 else -1


@helper
def _join(grid: Array, room: int, other: int) -> None:
    for cell in (room, (room + other) // 2, other):
        grid[cell // grid.shape[1], cell % grid.shape[1]] = True


@helper
def _is_carved(grid: Array, room: int) -> bool:
    return grid[room // grid.shape[1], room % grid.shape[1]]


@kernel
def _grow(grid: Array, active: Array, chance: Array, newest_first: bool) -> None:
    """Carve on from the newest active room (depth first) or from any one (Prim's algorithm)."""
    grid[1, 1], active[0], count = True, grid.shape[1] + 1, 1
    while count:
        place = count - 1 if newest_first else below(chance, count)
        room, chosen, options = active[place], -1, 0
        for move in range(4):
            other = _room_beside(grid, room, move)
            if other >= 0 and not _is_carved(grid, other):
                options += 1
                if below(chance, options) == 0:
                    chosen = other
        if options:
            _join(grid, room, chosen)
            active[count] = chosen
            count += 1
        else:
            count -= 1
            active[place] = active[count]


@kernel
def _kruskal(grid: Array, walls: Array, leader: Array) -> None:
    """Take the walls in the given order, and open each that parts two unjoined sets of rooms."""
    columns = grid.shape[1]
    for wall in walls:
        reach = 1 if wall // columns % 2 else columns
        one, other = wall - reach, wall + reach
        while leader[one] != one:
            leader[one] = one = leader[leader[one]]
        while leader[other] != other:
            leader[other] = other = leader[leader[other]]
        if one != other:
            leader[one] = other
            _join(grid, wall - reach, wall + reach)


@kernel
def _wilson(grid: Array, rooms: Array, exit_of: Array, chance: Array) -> None:
    """Walk at random to the tree. Keeping only each room's last exit erases loops, and makes all trees as likely."""
    root = rooms[len(rooms) // 2]
    _join(grid, root, root)
    for first in rooms:
        room = first
        while not _is_carved(grid, room):
            other = _room_beside(grid, room, below(chance, 4))
            if other >= 0:
                exit_of[room] = room = other
        room, joined = first, _is_carved(grid, first)
        while not joined:
            joined = _is_carved(grid, exit_of[room])
            _join(grid, room, exit_of[room])
            room = exit_of[room]


@kernel
def _fill_at_random(values: Array, chance: Array) -> None:
    for place in range(len(values)):
        values[place] = below(chance, 1 << 53) / (1 << 53)


def _uniform(chance: Array, count: int) -> Array:
    values = np.empty(count)
    compiled_if_worth_it(_fill_at_random, count)(values, chance)
    return values


def _shuffled(chance: Array, cells: Array) -> Array:
    return cells[np.argsort(_uniform(chance, len(cells)), kind="stable")]


def carved(generator: str, rows: int, columns: int, seed: int, loops: float = 0) -> Array:
    """The open cells of a perfect maze, less the share `loops` of the walls left between its rooms."""
    grid, chance = np.zeros((rows, columns), np.bool_), seeded(generator, seed)
    cells = np.arange(grid.size).reshape(grid.shape)[: (rows - 1) // 2 * 2, : (columns - 1) // 2 * 2]
    rooms = cells[1::2, 1::2].flatten()
    walls = np.concatenate([cells[1::2, 2::2].ravel(), cells[2::2, 1::2].ravel()])
    grid[1, 1] = generator != "wilson"
    if generator == "kruskal":
        _kruskal(grid, _shuffled(chance, walls), np.arange(grid.size))
    elif generator == "wilson":
        _wilson(grid, rooms, np.empty(grid.size, np.int64), chance)
    else:
        grow = compiled_if_worth_it(_grow, 2 * len(rooms))
        grow(grid, np.empty(len(rooms) + 1, np.int64), chance, generator == "dfs")
    if loops:
        standing = walls[~grid.ravel()[walls]]
        grid.ravel()[_shuffled(chance, standing)[: round(loops * len(standing))]] = True
    return grid


def scattered(rows: int, columns: int, seed: int, density: float) -> Array:
    """The open cells of a field in which each cell is a wall with this probability."""
    return _uniform(seeded("scatter", seed), rows * columns).reshape(rows, columns) >= density


def hilly(rows: int, columns: int, seed: int) -> Array:
    """Costs from 1 to 9, in smooth hills."""
    hill = max(2, min(_HILL_SIZE, max(rows, columns) // 4))
    shape = rows // hill + 2, columns // hill + 2
    heights = _uniform(seeded("terrain", seed), shape[0] * shape[1]).reshape(shape)
    for length in (rows, columns):  # stretch one way, turn, stretch the other
        knot, share = np.divmod(np.arange(length) / hill, 1)
        heights = heights[knot.astype(int)].T * (1 - share) + heights[knot.astype(int) + 1].T * share
    return np.clip(np.floor(heights * 13 - 1.5), 1, 9)
