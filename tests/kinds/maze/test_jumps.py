import numpy as np
import pytest

import solvers
from solvers.kinds.maze.jump_points import jump_points_of
from solvers.kinds.maze.model import Maze, Terrain
from tests import reference


def pillars(side):
    """Every free diagonal passes a jump point at each pillar."""
    is_open = np.ones((side, side), bool)
    is_open[::4, ::4] = False
    return is_open


def open_map(style, chance):
    if style == "pillars":
        return pillars(70) & (chance.rand(70, 70) > 0.002)
    if style == "staircases":
        rows, columns = np.indices((70, 70))
        return ((rows - columns) % 13 > 1) | (chance.rand(70, 70) < 0.3)
    return chance.rand(50, 90) > 0.02


@pytest.mark.parametrize("goals", [1, 3])
@pytest.mark.parametrize("style", ["pillars", "staircases", "sparse"])
def test_long_jumps_give_the_cheapest_path(style, goals):
    chance = np.random.RandomState(goals)
    is_open = open_map(style, chance)
    terrain, cells = Terrain.of(is_open), list(map(tuple, np.argwhere(is_open).tolist()))
    start = cells[1]  # near a corner, so that diagonals are long
    costs = reference.cheapest_costs(start, reference.Ground(is_open.tolist(), diagonal=True).steps)
    for _ in range(100):
        ends = tuple(sorted(cells[place] for place in chance.choice(len(cells), goals, replace=False)))
        optimum = min((costs[end] for end in ends if end in costs), default=None)
        assert solvers.solve(Maze(terrain, start, ends, diagonal=True), "jps").cost == pytest.approx(optimum)
        if goals == 1:
            back = Maze(terrain, ends[0], (start,), diagonal=True)
            assert solvers.solve(back, "jps").cost == pytest.approx(optimum)


def test_the_jumps_of_a_map_grow_no_faster_than_its_cells():
    small, large = (len(jump_points_of(Terrain.of(pillars(side)), ()).jumps) / side**2 for side in (200, 800))
    assert large < 1.2 * small
