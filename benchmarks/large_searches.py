"""Times BFS on Hanoi, or IDA* on pancakes, in a process of its own, so that its memory can be told too.

python large_searches.py loop|plain|rows|peer bfs|ida
"""

import json
import math
import re
import sys
import time
from collections import deque
from pathlib import Path

from spaces import FourPegs, FourPegsAsRows, Stack, StackAsRows

sys.path.append(str(Path(__file__).parent.parent))
BUDGET = 10**8


def breadth_first(space):
    parents, frontier = {space.start: None}, deque([space.start])
    while not space.is_goal(state := frontier.popleft()):
        for _, after, _ in space.successors(state):
            if after not in parents:
                parents[after] = state
                frontier.append(after)
    moves = 0
    while (state := parents[state]) is not None:
        moves += 1
    return moves


def ida(space):
    path, successors, heuristic = {space.start}, space.successors, space.heuristic

    def descend(state, g, bound):
        """The lowest f past the bound; None at a goal."""
        if space.is_goal(state):
            return None
        lowest = math.inf
        for _, after, cost in successors(state):
            if after not in path:
                if (f := g + cost + heuristic(after)) <= bound:
                    path.add(after)
                    if (f := descend(after, g + cost, bound)) is None:
                        return None
                    path.remove(after)
                if f < lowest:
                    lowest = f
        return lowest

    bound = heuristic(space.start)
    while (higher := descend(space.start, 0, bound)) is not None:
        bound = higher
    return bound


def by_a_loop(space, work):
    return breadth_first(space) if work == "bfs" else ida(space)


def by_pathfolio(space, work):
    import solvers

    return solvers.solve(space, work, max_nodes=BUDGET).cost


def by_graphfinder(space, work):
    import graphfinder

    def successors(state):
        return [(after, cost) for _, after, cost in space.successors(state)]

    if work == "bfs":
        return graphfinder.search_implicit(successors, space.start, space.goal, "bfs", record=False).cost
    h = lambda state, _: space.heuristic(state)  # noqa: E731
    return graphfinder.search_implicit(successors, space.start, space.goal, "ida_star", h, record=False).cost


def megabytes(field):
    """Of this process, where Linux tells them. getrusage would count those of its parent too."""
    status = Path("/proc/self/status")
    return int(re.search(rf"{field}:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6 if status.exists() else 0


if __name__ == "__main__":
    who, work = sys.argv[1:]
    solve = {"loop": by_a_loop, "peer": by_graphfinder}.get(who, by_pathfolio)
    hanoi, stack = (FourPegsAsRows, StackAsRows) if who == "rows" else (FourPegs, Stack)
    solve(hanoi(2) if work == "bfs" else stack(1), work)  # loads the libraries and the compiled code
    spaces = [hanoi()] if work == "bfs" else [stack(seed) for seed in range(100, 110)]
    before, began = megabytes("VmRSS"), time.perf_counter()
    cost = sum(solve(space, work) for space in spaces)
    print(json.dumps([time.perf_counter() - began, megabytes("VmHWM") - before, cost]))
