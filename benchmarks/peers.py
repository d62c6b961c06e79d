"""Times one peer on one problem. Runs in the peers' own environment, so it imports nothing of Pathfolio.

    python peers.py PEER PROBLEM.npz REPEATS

Prints the best time and the path as JSON. Each peer gets its input ready-made, in the form it likes best.
"""

import json
import sys
import time

import numpy as np


def graphfinder(problem, algorithm):
    import graphfinder

    start, goal = problem["start"].tolist(), problem["goal"].tolist()
    return (
        lambda: graphfinder.search_npuzzle(start, algorithm, "manhattan", goal, record=False),
        lambda result: [list(board) for board in result.path],
    )


def slidingpuzzle(problem):
    """It knows only the goal with the blank last: Korf's, turned half round and renumbered."""
    import slidingpuzzle

    def turned(tiles):
        return [(16 - tile) % 16 for tile in tiles[::-1]]

    board = np.array(turned(problem["start"].tolist())).reshape(4, 4)

    def boards(result):
        now, path = board.copy(), [problem["start"].tolist()]
        for move in result.solution:
            slidingpuzzle.swap_tiles(now, move)
            path.append(turned(now.ravel().tolist()))
        return path

    return lambda: slidingpuzzle.search(board.copy(), "a*", heuristic=slidingpuzzle.manhattan_distance), boards


def _walls_as_infinity(problem):
    return np.where(problem["costs"] > 0, problem["costs"], np.inf).astype(np.float32)


def pyastar2d(problem):
    import pyastar2d

    weights, start, goal = _walls_as_infinity(problem), tuple(problem["start"]), tuple(problem["goal"])
    return lambda: pyastar2d.astar_path(weights, start, goal, allow_diagonal=False), np.ndarray.tolist


def dijkstra3d(problem, compass):
    import dijkstra3d

    weights, start, goal = np.asfortranarray(_walls_as_infinity(problem)), problem["start"], problem["goal"]
    return lambda: dijkstra3d.dijkstra(weights, start, goal, connectivity=4, compass=compass), np.ndarray.tolist


def pathfinding(problem):
    from pathfinding.core.grid import Grid
    from pathfinding.finder.a_star import AStarFinder

    grid = Grid(matrix=problem["costs"].astype(int).tolist())
    start, goal = (grid.node(*problem[end].tolist()[::-1]) for end in ("start", "goal"))
    return lambda: AStarFinder().find_path(start, goal, grid)[0], lambda nodes: [[node.y, node.x] for node in nodes]


PEERS = {
    "graphfinder IDA*": lambda problem: graphfinder(problem, "ida_star"),
    "graphfinder A*": lambda problem: graphfinder(problem, "astar"),
    "slidingpuzzle A*": slidingpuzzle,
    "pyastar2d": pyastar2d,
    "dijkstra3d": lambda problem: dijkstra3d(problem, compass=False),
    "dijkstra3d compass": lambda problem: dijkstra3d(problem, compass=True),
    "pathfinding": pathfinding,
}

if __name__ == "__main__":
    search, path_of = PEERS[sys.argv[1]](dict(np.load(sys.argv[2])))
    times = []
    for _ in range(int(sys.argv[3])):
        began = time.perf_counter()
        result = search()
        times.append(time.perf_counter() - began)
    print(json.dumps({"seconds": min(times), "path": path_of(result)}))
