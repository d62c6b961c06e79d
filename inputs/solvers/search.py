"""Three searches as a textbook has them. Each gets a problem, and returns its actions or None.

echo 283164705 123804765 like=astar | python generate.py --function inputs/solvers/search.py:astar
"""

import heapq
import itertools
from collections import deque


def bfs(problem):
    frontier, seen = deque([(problem.start, [])]), {problem.start}
    while frontier:
        state, path = frontier.popleft()
        if problem.is_goal(state):
            return path
        for action, successor, _ in problem.successors(state):
            if successor not in seen:
                seen.add(successor)
                frontier.append((successor, [*path, action]))
    return None


def dfs(problem):
    frontier, expanded = [(problem.start, [])], set()
    while frontier:
        state, path = frontier.pop()
        if problem.is_goal(state):
            return path
        if state not in expanded:
            expanded.add(state)
            for action, successor, _ in problem.successors(state):
                frontier.append((successor, [*path, action]))
    return None


def astar(problem, heuristic):
    age = itertools.count()  # breaks ties, so that states are never compared
    frontier, expanded = [(0, next(age), 0, problem.start, [])], set()
    while frontier:
        _, _, g, state, path = heapq.heappop(frontier)
        if problem.is_goal(state):
            return path
        if state not in expanded:
            expanded.add(state)
            for action, successor, cost in problem.successors(state):
                f = g + cost + heuristic(successor, problem)
                heapq.heappush(frontier, (f, next(age), g + cost, successor, [*path, action]))
    return None
