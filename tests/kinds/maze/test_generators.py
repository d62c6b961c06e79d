from collections import Counter

import numpy as np
import pytest

from solvers.kinds.maze import generators
from solvers.kinds.maze.as_text import maze_as_csv
from solvers.kinds.maze.reading.random_mazes import GENERATORS
from solvers.runtime import compiled
from tests import reference
from tests.support import problem_of


def passages(grid):
    return (grid[1:] & grid[:-1]).sum() + (grid[:, 1:] & grid[:, :-1]).sum()


@pytest.mark.parametrize("generator", ["dfs", "prim", "kruskal", "wilson"])
@pytest.mark.parametrize("shape", [(3, 3), (3, 12), (15, 21), (16, 10)])
def test_a_carved_maze_is_a_tree_through_every_room(generator, shape):
    grid = generators.carved(generator, *shape, seed=1)
    assert grid[1:-1:2, 1:-1:2].all() and not (grid[[0, -1]].any() or grid[:, [0, -1]].any())
    assert (
        len(reference.cheapest_costs((1, 1), reference.Ground(grid.tolist()).steps)) == grid.sum() == passages(grid) + 1
    )


def test_wilsons_algorithm_draws_every_tree_equally_often():
    counts = Counter(generators.carved("wilson", 5, 7, seed).tobytes() for seed in range(3000))
    assert len(counts) == 15  # the spanning trees of a 2×3 grid
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 36.1  # chi-squared, 14 degrees, p = 0.001


def test_loops_knock_out_that_share_of_the_walls():
    perfect, braided = (generators.carved("dfs", 23, 23, 1, loops) for loops in (0, 0.3))
    assert (braided >= perfect).all() and braided.sum() - perfect.sum() == 30  # of 10×10 inner walls


def test_a_seed_gives_the_same_maze_whether_or_not_it_is_worth_compiling(monkeypatch):
    def mazes(steps):
        monkeypatch.setattr(compiled, "_STEPS_WORTH_COMPILING", steps)
        carved = [generators.carved(name, 21, 31, 7, 0.2) for name in ("dfs", "prim", "kruskal")]
        return [grid.tolist() for grid in (*carved, generators.scattered(9, 9, 7, 0.3), generators.hilly(9, 9, 7))]

    assert mazes(0) == mazes(np.inf)


def test_scatter_and_terrain():
    assert generators.scattered(200, 200, 1, 0.3).mean() == pytest.approx(0.7, abs=0.01)
    assert np.unique(generators.hilly(60, 90, 1)).tolist() == list(range(1, 10))


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("options", ["size=12x17", "size=9x9 moves=8 corners=cut start=1,1 goal=1,1"])
def test_a_generated_maze_is_seeded_and_reads_back(generator, options, tmp_path):
    line = f"maze random generator={generator} {options}"
    maze = problem_of(f"{line} seed=3")
    assert maze == problem_of(f"{line} seed=3") and maze.terrain != problem_of(f"{line} seed=4").terrain
    text, read_back = maze_as_csv(maze)
    (tmp_path / "maze.csv").write_text(text)
    assert problem_of(f'maze "{tmp_path / "maze.csv"}" {read_back} name="{maze.name}"').directory == maze.directory
