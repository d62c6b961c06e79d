"""A* for homework 1."""

import heapq


def astar(problem, heuristic):
    frontier, expanded = [(0, 0, problem.start, [])], set()
    while frontier:
        _, g, state, path = heapq.heappop(frontier)
        if problem.is_goal(state):
            return path
        if state not in expanded:
            expanded.add(state)
            for action, successor, cost in problem.successors(state):
                f = g + cost + heuristic(successor, problem)
                heapq.heappush(frontier, (f, g + cost, successor, [*path, action]))
    return None
