"""The fewest walls to remove, and the chokepoints, against trying every wall and every cell."""

import itertools
import random
from dataclasses import replace

import numpy as np

import solvers
from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, Maze, Terrain
from solvers.kinds.maze.solve import MazeSolver
from solvers.search.settings import Settings
from solvers.search.solver import Wanted


def mazes(density):
    for seed in range(60):
        chance, noise = random.Random(seed), np.random.RandomState(seed)
        is_open, fences = noise.rand(4, 5) > density, np.zeros((4, 5), np.uint8)
        if seed % 3 == 0:
            is_open[:] = True
            fences[:, :-1] |= (noise.rand(4, 4) < density) * np.uint8(FENCE_RIGHT)
            fences[:-1] |= (noise.rand(3, 5) < density) * np.uint8(FENCE_BELOW)
        goals = ((3, 4), (0, 4))[: chance.randint(1, 2)]
        is_open[0, 0] = is_open[tuple(np.transpose(goals))] = True
        yield Maze(
            Terrain.of(is_open, fences), (0, 0), goals, *chance.choice([(False, False), (True, False), (True, True)])
        )


def is_solvable(maze, ground):
    return solvers.solve(replace(maze, terrain=Terrain.of(ground & 1, ground)), "bfs").status == "solved"


def without(ground, walls):
    ground = ground.copy()
    for cell, flag in walls:
        ground[cell] ^= flag
    return ground


def test_no_fewer_walls_would_open_a_way():
    counts = []
    for maze in (maze for maze in mazes(0.65) if solvers.solve(maze).cost is None):
        ground, found = (
            maze.terrain.ground,
            MazeSolver(maze, Settings()).survey(Wanted(is_unsolvable=True)).walls_to_remove,
        )
        chosen = [(min(a, b), FENCE_RIGHT if a[0] == b[0] else FENCE_BELOW) if b else (a, 1) for a, b in found]
        assert is_solvable(maze, without(ground, chosen))
        walls = [
            (cell, flag)
            for cell in np.ndindex(4, 5)
            for flag in (1, FENCE_RIGHT, FENCE_BELOW)
            if (ground[cell] ^ 1) & flag
        ]
        if len(found) <= 3:
            assert not any(
                is_solvable(maze, without(ground, some)) for some in itertools.combinations(walls, len(found) - 1)
            )
        counts.append(len(found))
    assert {1, 2, 3} <= set(counts)


def test_chokepoints_are_the_cells_that_no_path_avoids():
    total = 0
    for maze in (maze for maze in mazes(0.3) if solvers.solve(maze).cost and maze.cuts_corners == maze.diagonal):
        solver, ground = MazeSolver(maze, Settings()), maze.terrain.ground
        found = solver.survey(Wanted(solver.run("dfs"), pictures=True)).chokepoints
        cells = [cell for cell in np.ndindex(4, 5) if ground[cell] & 1 and cell not in (maze.start, *maze.goals)]
        assert sorted(map(tuple, found.tolist())) == [
            c for c in cells if not is_solvable(maze, without(ground, [(c, 1)]))
        ]
        total += len(found)
    assert total > 20
