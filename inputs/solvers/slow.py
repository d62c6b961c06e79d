"""An A* with one mistake. docs/guides/slow-astar.md finds it."""

import heapq


def astar(problem, heuristic):
    frontier = [(0, 0, problem.start, [])]
    while frontier:
        _, g, state, path = heapq.heappop(frontier)
        if problem.is_goal(state):
            return path
        for action, successor, cost in problem.successors(state):
            f = g + cost + heuristic(successor, problem)
            heapq.heappush(frontier, (f, g + cost, successor, [*path, action]))
    return None
