"""Searches as students write them. RIGHT and WRONG name them by the search that each is handed in as."""

import copy
import heapq
import itertools
import math
import random
from collections import deque

RIGHT, WRONG = {}, {}


def right(like):
    return lambda function: RIGHT.setdefault(like, []).append(function) or function


def wrong(like, mistake):
    return lambda function: WRONG.setdefault(like, {}).update({function: mistake}) or function


class Node:
    def __init__(self, state, parent=None, action=None, path_cost=0):
        self.state, self.parent, self.action, self.path_cost = state, parent, action, path_cost
        self.depth = parent.depth + 1 if parent else 0

    def __lt__(self, other):
        return self.path_cost < other.path_cost

    def children(self, problem):
        for action in problem.actions(self.state):
            after = problem.result(self.state, action)
            yield Node(after, self, action, self.path_cost + problem.action_cost(self.state, action, after))

    def is_a_cycle(self):
        node = self.parent
        while node and node.state != self.state:
            node = node.parent
        return node is not None


def closed_set(problem, key, *, closed=True, checks_on_taking=True, early=False, seen_on_push=False, g_of=None):
    """`key` is given g, the state, the entry's age and its parent's g."""
    ages, done, seen = itertools.count(), set(), {problem.start}
    frontier = [(0, 0, 0, Node(problem.start))]
    while frontier:
        _, _, g, node = heapq.heappop(frontier)
        if closed and checks_on_taking and node.state in done:
            continue
        if problem.is_goal(node.state):
            return node
        done.add(node.state)
        for action, after, cost in problem.successors(node.state):
            if early and problem.is_goal(after):
                return Node(after, node, action)
            if (closed and after in done) or (seen_on_push and after in seen):
                continue
            seen.add(after)
            age, later = next(ages), g_of(g, cost, node.state) if g_of else g + cost
            heapq.heappush(frontier, (key(later, after, age, g), age, later, Node(after, node, action)))
    return None


def reached_table(problem, f, tie=lambda age: 0):
    ages, start = itertools.count(), Node(problem.initial)
    frontier, reached = [(f(start), 0, start)], {start.state: start}
    while frontier:
        node = heapq.heappop(frontier)[2]
        if problem.is_goal(node.state):
            return node
        for child in node.children(problem):
            if child.state not in reached or child.path_cost < reached[child.state].path_cost:
                reached[child.state] = child
                heapq.heappush(frontier, (f(child), tie(next(ages)), child))
    return Node("failure", path_cost=math.inf)


def cost_so_far(problem, priority):
    """It returns the states along the path."""
    frontier, came_from, costs = [(0, problem.start)], {problem.start: None}, {problem.start: 0}
    while frontier:
        _, current = heapq.heappop(frontier)
        if problem.is_goal(current):
            path = [current]
            while came_from[path[-1]] is not None:
                path.append(came_from[path[-1]])
            return path[::-1]
        for _, after, cost in problem.successors(current):
            if after not in costs or costs[current] + cost < costs[after]:
                costs[after], came_from[after] = costs[current] + cost, current
                heapq.heappush(frontier, (priority(costs[after], after), after))
    return None


@right("astar")
def astar_oldest_first(problem, heuristic):
    return closed_set(problem, lambda g, state, *_: g + heuristic(state))


@right("astar")
def astar_deepest_first(problem, h=None):
    return closed_set(problem, lambda g, state, age, _: (g + h(state), -g, -age))


@right("astar")
def astar_random_ties(problem, guess=lambda state, problem: 0):
    chance = random.Random(1)
    return closed_set(problem, lambda g, state, *_: (g + guess(state, problem), chance.random()))


@right("astar")
def astar_reached(problem, display=False):
    return reached_table(problem, lambda node: node.path_cost + problem.h(node))


@right("astar")
def astar_cost_so_far(problem, heuristic):
    return cost_so_far(problem, lambda g, state: g + heuristic(state))


@right("astar")
def astar_on_a_copy(problem, heuristic):
    return astar_oldest_first(copy.deepcopy(problem), heuristic)


@right("astar")
def reopening(problem, h):
    ages, frontier, best = itertools.count(), [(0, 0, 0, problem.start, [])], {problem.start: 0}
    while frontier:
        _, _, g, state, path = heapq.heappop(frontier)
        if g > best[state]:
            continue
        if problem.is_goal(state):
            return path
        for action, after, cost in problem.successors(state):
            if g + cost < best.get(after, math.inf):
                best[after] = g + cost
                heapq.heappush(frontier, (g + cost + h(after), next(ages), g + cost, after, [*path, action]))
    return None


@right("astar")
def astar_with_a_list(problem, heuristic):
    waiting, done = {problem.getStartState(): []}, []
    while waiting:
        state = min(waiting, key=lambda one: problem.getCostOfActions(waiting[one]) + heuristic(one, problem))
        path = waiting.pop(state)
        if problem.isGoalState(state):
            return path
        done.append(state)
        for after, action, _ in problem.getSuccessors(state):
            way = [*path, action]
            if after not in done:
                waiting[after] = min(waiting.get(after, way), way, key=problem.getCostOfActions)
    return []


@right("ucs")
def ucs_reopening(problem):
    return reopening(problem, lambda _: 0)


@right("ucs")
def ucs_closed(problem):
    return closed_set(problem, lambda g, *_: g)


@right("ucs")
def ucs_reached(problem):
    return reached_table(problem, lambda node: node.path_cost)


@right("ucs")
def ucs_cost_so_far(problem):
    return cost_so_far(problem, lambda g, _: g)


@right("greedy")
def greedy_closed(problem, heuristic):
    return closed_set(problem, lambda g, state, *_: heuristic(state))


@right("greedy")
def greedy_marking_on_push(problem, heuristic):
    return closed_set(problem, lambda g, state, *_: heuristic(state), seen_on_push=True)


@right("greedy")
def greedy_reached(problem, h=None):
    return reached_table(problem, h)


@right("greedy")
def greedy_reached_oldest_first(problem, h=None):
    return reached_table(problem, h, tie=lambda age: age)


@right("bfs")
def bfs_marking_on_push(problem):
    frontier, seen = deque([Node(problem.start)]), {problem.start}
    while frontier:
        node = frontier.popleft()
        if problem.is_goal(node.state):
            return node
        children = [child for child in node.children(problem) if child.state not in seen]
        seen.update(child.state for child in children)
        frontier += children
    return None


@right("bfs")
def bfs_marking_on_taking(problem):
    return closed_set(problem, lambda g, state, age, _: age)


@right("bfs")
def bfs_testing_early(problem):
    return closed_set(problem, lambda g, state, age, _: age, early=True, seen_on_push=True)


@right("bfs")
def bfs_by_depth(problem):
    return reached_table(problem, lambda node: node.depth)


@right("dfs")
def dfs_on_a_stack(problem):
    return closed_set(problem, lambda g, state, age, _: -age)


@right("dfs")
def dfs_marking_on_push(problem):
    return closed_set(problem, lambda g, state, age, _: -age, seen_on_push=True)


@right("dfs")
def dfs_by_depth(problem):
    return reached_table(problem, lambda node: -node.depth)


@right("dfs")
def dfs_testing_early(problem):
    return closed_set(problem, lambda g, state, age, _: -age, early=True)


@right("dfs")
def dfs_recursive(problem, node=None, visited=set()):  # noqa: B006 (it lasts for one search only)
    node = node or Node(problem.start)
    if problem.is_goal(node.state):
        return node
    visited.add(node.state)
    found = (dfs_recursive(problem, child) for child in node.children(problem) if child.state not in visited)
    return next(filter(None, found), None)


@right("dfs")
def dfs_backing_up(problem):
    path, visited = [Node(problem.start)], {problem.start}
    while path and not problem.is_goal(path[-1].state):
        child = next((child for child in path[-1].children(problem) if child.state not in visited), None)
        if child:
            visited.add(child.state)
            path.append(child)
        else:
            path.pop()
    return path[-1] if path else None


@right("dfs")
def dfs_checking_for_cycles(problem):
    frontier = [Node(problem.start)]
    while frontier:
        node = frontier.pop()
        if problem.is_goal(node.state):
            return node
        if not node.is_a_cycle():
            frontier += node.children(problem)
    return None


@wrong("astar", "no g")
def greedy_for_astar(problem, heuristic):
    return greedy_closed(problem, heuristic)


@wrong("astar", "no h")
def ucs_for_astar(problem):
    return ucs_reached(problem)


@wrong("astar", "h weighted up")
def twice_h(problem, heuristic):
    return closed_set(problem, lambda g, state, *_: g + 2 * heuristic(state))


@wrong("astar", "early goal test")
def astar_testing_early(problem, heuristic):
    return closed_set(problem, lambda g, state, *_: g + heuristic(state), early=True)


@wrong("astar", "cheaper way lost")
def astar_marking_on_push(problem, heuristic):
    return closed_set(problem, lambda g, state, *_: (g + heuristic(state), g), seen_on_push=True)


@wrong("astar", "last step dropped")
def astar_dropping_the_step(problem, heuristic):
    return closed_set(problem, lambda g, state, age, before: (before + heuristic(state), -age))


@wrong("astar", "h summed")
def astar_summing_h(problem, heuristic):
    return closed_set(problem, lambda g, state, *_: g + heuristic(state), g_of=lambda g, c, s: g + c + heuristic(s))


@wrong("astar", "no closed set")
def astar_with_no_closed_set(problem, heuristic):
    return closed_set(problem, lambda g, state, age, _: (g + heuristic(state), -age), closed=False)


@wrong("ucs", "no closed set")
def ucs_not_checking_on_taking(problem):
    return closed_set(problem, lambda g, *_: g, checks_on_taking=False)


@wrong("ucs", "last step only")
def ucs_by_the_last_step(problem):
    return closed_set(problem, lambda g, *_: g, g_of=lambda g, cost, _: cost)


@wrong("ucs", "cheaper way lost")
def ucs_marking_on_push(problem):
    return closed_set(problem, lambda g, *_: g, seen_on_push=True)


@wrong("ucs", "a queue")
def bfs_for_ucs(problem):
    return bfs_marking_on_push(problem)


@wrong("greedy", "g added")
def astar_for_greedy(problem, heuristic):
    return astar_oldest_first(problem, heuristic)


@wrong("bfs", "a stack")
def dfs_for_bfs(problem):
    return dfs_marking_on_push(problem)


@wrong("bfs", "no closed set")
def bfs_not_checking_on_taking(problem):
    return closed_set(problem, lambda g, state, age, _: age, checks_on_taking=False)


@wrong("dfs", "a queue")
def bfs_for_dfs(problem):
    return bfs_marking_on_push(problem)


@wrong("dfs", "no closed set")
def dfs_not_checking_on_taking(problem):
    return closed_set(problem, lambda g, state, age, _: -age, checks_on_taking=False)
