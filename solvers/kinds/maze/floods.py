"""Searches that stop at no goal, and the landmarks that are made of them."""

import functools

import numpy as np

from solvers.kinds.maze.model import Maze, Terrain
from solvers.kinds.maze.space import DIAGONAL, Grid
from solvers.runtime.compiled import Array, kernel
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.directions import spell
from solvers.search.engine.compass import has
from solvers.search.engine.driver import GraphSearch, Setup
from solvers.search.engine.landmarks import Landmarks
from solvers.search.engine.loops import FROM_START
from solvers.search.engine.space import UNSEEN
from solvers.search.records import SoftLocks
from solvers.search.rules import USUAL

_WORTH_ANNOUNCING = 1_000_000  # cells


def flood(maze: Maze, roots: Array, algorithm: str, backwards: bool = False, passes_goals: bool = True) -> GraphSearch:
    """From all these cells at once, under the usual rules."""
    grid, terrain = Grid.new(maze), maze.terrain
    grid = grid._replace(goal_flags=np.zeros_like(grid.goal_flags), backwards=backwards)
    grid = grid._replace(exits=grid.entrances) if backwards else grid
    if not passes_goals:
        grid = grid._replace(exits=grid.exits * ~maze.goal_area.ravel())
    setup = Setup(
        new_space=lambda *_: grid,
        rules=USUAL,
        start=int(roots[0]),
        goals=roots,
        start_estimate=0,
        capacity=len(grid.exits),
        grows=False,
        node_bytes=24,
        consistent=True,
        max_f_increase=2 * int(terrain.dearest) if terrain.whole_costs and not maze.diagonal else None,
        dearest_path=len(grid.exits) * terrain.dearest,
        needs_parents=False,
    )
    search = GraphSearch(Algorithm.named(algorithm), setup, None)
    search.add_roots(roots[1:], FROM_START)
    search.run_to_its_end()
    return search


def distances_in(search: GraphSearch) -> Array:
    """Of each cell, after a flood by Dijkstra's algorithm."""
    cells = search.setup.capacity
    return np.where(search.tree.flags["mark"][:cells], search.tree.costs[:cells], np.inf)


def soft_locks_of(maze: Maze) -> SoftLocks:
    """Only water, or the lack of any path, can trap a walker."""
    columns, cells = maze.terrain.columns, maze.terrain.open.size
    outward = flood(maze, np.array([maze.start]) @ (columns, 1), "bfs", passes_goals=False)
    homeward = flood(maze, maze.goal_numbers, "bfs", backwards=True)
    reached = outward.frontiers[FROM_START].nodes[: outward.tally.counts.expanded]  # type: ignore[attr-defined]
    dead = reached[homeward.tree.flags["mark"][:cells][reached] == UNSEEN].tolist()
    actions = spell(outward.way_to(dead[0])[1].tobytes()).split() if dead else []
    state = maze.label(divmod(dead[0], columns)) if dead else ""
    return SoftLocks(states=len(reached), is_whole=True, dead=len(dead), actions=actions, state=state)


@kernel
def _number_regions(exits: Array, entrances: Array, offsets: Array, regions: Array, stack: Array) -> None:
    """`regions` comes with -1 for a wall, and its own length for an open cell."""
    count = 0
    for first in range(len(regions)):
        if regions[first] != len(regions):
            continue
        regions[first], stack[0], height = count, first, 1
        while height:
            height -= 1
            cell = stack[height]
            for move in range(8):
                if has(exits[cell] | entrances[cell], move) and regions[cell + offsets[move]] == len(regions):
                    regions[cell + offsets[move]], stack[height] = count, cell + offsets[move]
                    height += 1
        count += 1


@functools.lru_cache(maxsize=2)
def landmarks_of(terrain: Terrain, diagonal: bool, cuts_corners: bool) -> Landmarks:
    """Made once for a map, and shared by its queries."""
    is_open = terrain.open.ravel()
    if len(is_open) > _WORTH_ANNOUNCING:
        announce("Measuring the distances from a large map's landmarks.")
    anywhere = divmod(int(is_open.argmax()), terrain.columns)
    maze = Maze(terrain, anywhere, (anywhere,), diagonal, cuts_corners)
    grid, regions = Grid.new(maze), np.where(is_open, np.int32(len(is_open)), np.int32(-1))
    _number_regions(grid.exits, grid.entrances, grid.offsets, regions, np.empty_like(regions))
    is_exact = terrain.whole_costs and (not diagonal or grid.diagonal == DIAGONAL)
    return Landmarks.build(
        regions,
        lambda roots, backwards: distances_in(flood(maze, roots, "dijkstra", backwards)),
        is_symmetric=not terrain.weighted and not terrain.has_water,
        grain=(2**-32 if diagonal else 1) if is_exact else None,
    )
