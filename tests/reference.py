"""Slow, obvious versions of the rules and the searches. They share no code with the solvers."""

import functools
import itertools
import math
from collections import deque
from dataclasses import dataclass, field

STEPS = {
    "U": (-1, 0),
    "L": (0, -1),
    "R": (0, 1),
    "D": (1, 0),
    "UL": (-1, -1),
    "UR": (-1, 1),
    "DL": (1, -1),
    "DR": (1, 1),
}


def slides(board, columns):
    """(move, next board, cost)"""
    row, column = divmod(board.index(0), columns)
    for move in "ULRD":
        r, c = row + STEPS[move][0], column + STEPS[move][1]
        if 0 <= r < len(board) // columns and 0 <= c < columns:
            tile = board[r * columns + c]
            yield move, tuple(tile if t == 0 else 0 if t == tile else t for t in board), 1


@functools.cache
def board_distances(goal, columns):
    distances, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        for _, after, _ in slides(board, columns):
            if after not in distances:
                distances[after] = distances[board] + 1
                queue.append(after)
    return distances


def misplaced(board, goal, columns):
    return sum(tile not in (0, wanted) for tile, wanted in zip(board, goal))


def manhattan(board, goal, columns):
    places = [(divmod(board.index(tile), columns), divmod(goal.index(tile), columns)) for tile in board if tile]
    return sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in places)


def linear_conflict(board, goal, columns):
    lines = [slice(first, first + columns) for first in range(0, len(board), columns)]
    lines += [slice(first, None, columns) for first in range(columns)]
    extra = 0
    for line in lines:
        order = [goal[line].index(tile) for tile in board[line] if tile and tile in goal[line]]
        subsets = (kept for size in range(len(order) + 1) for kept in itertools.combinations(order, size))
        extra += 2 * (len(order) - max(len(kept) for kept in subsets if list(kept) == sorted(kept)))
    return manhattan(board, goal, columns) + extra


@dataclass
class Ground:
    costs: list  # 0 is a wall
    diagonal: bool = False
    cuts: bool = False
    water: set = field(default_factory=set)
    fences: set = field(default_factory=set)  # of frozensets of two cells

    def may_enter(self, source, cell):
        inside = 0 <= cell[0] < len(self.costs) and 0 <= cell[1] < len(self.costs[0])
        return inside and self.costs[cell[0]][cell[1]] > 0 and (cell not in self.water or source in self.water)

    def steps(self, cell):
        for move, (down, across) in list(STEPS.items())[: 8 if self.diagonal else 4]:
            target = cell[0] + down, cell[1] + across
            if not self.may_enter(cell, target) or frozenset((cell, target)) in self.fences:
                continue
            if down and across:
                corners = (cell[0] + down, cell[1]), (cell[0], cell[1] + across)
                unfenced = [not {frozenset((cell, c)), frozenset((c, target))} & self.fences for c in corners]
                if not (
                    any(unfenced) if self.cuts else all(unfenced) and all(self.may_enter(cell, c) for c in corners)
                ):
                    continue
            yield move, target, self.costs[target[0]][target[1]] * math.hypot(down, across)


def cheapest_costs(start, successors):
    """Bellman and Ford: relax until nothing changes."""
    costs, changed = {start: 0}, True
    while changed:
        changed = False
        for state in list(costs):
            for _, after, cost in successors(state):
                if costs[state] + cost < costs.get(after, math.inf) - 1e-12:
                    costs[after], changed = costs[state] + cost, True
    return costs


def walk(start, moves, successors):
    """Where the moves end, and their cost. A KeyError if one is illegal."""
    state, total = start, 0
    for move in moves.split():
        state, cost = {name: (after, cost) for name, after, cost in successors(state)}[move]
        total += cost
    return state, total


@dataclass
class Outcome:
    order: list
    generated: int
    peak: int
    moves: str | None


def graph_search(name, start, goals, successors, h=lambda state: 0, width=None):
    """The frontier is a plain list, searched from end to end for the entry to take."""
    g_weight, h_weight = {
        "dijkstra": (1, 0),
        "greedy": (0, 1),
        "astar": (1, 1),
        "weighted-astar": (1, 2),
        "beam": (0, 1),
    }.get(name, (0, 0))
    frontier, layer, age = [(0, 0, start)], [], itertools.count(1)
    cost, parent, moves, closed = {start: 0}, {start: None}, {start: []}, {}
    generated, peak = 0, 1
    while frontier or layer:
        if name == "beam" and not layer:
            layer, frontier = sorted(frontier)[:width], []
        waiting = layer if name == "beam" else frontier
        state = waiting.pop(0 if name in ("bfs", "beam") else waiting.index(min(waiting)))[2]
        if state in closed:
            continue
        closed[state] = None
        if state in goals:
            return Outcome(list(closed), generated, peak, " ".join(moves[state]))
        options = [option for option in successors(state) if option[1] != parent[state]]
        for move, after, step in reversed(options) if name == "dfs" else options:
            generated += 1
            g = cost[state] + step
            better = after not in cost or name == "dfs" or (name not in ("bfs", "beam") and g < cost[after])
            if better and after not in closed:
                cost[after], parent[after], moves[after] = g, state, [*moves[state], move]
                frontier.append((g_weight * g + h_weight * h(after), -next(age), after))
        peak = max(peak, len(frontier) + len(layer))
    return Outcome(list(closed), generated, peak, None)


def deepening(start, goal, successors, h, skipped=()):
    """`skipped` are the sequences of moves that no path may end in."""
    order, counts = [], {"generated": 0, "peak": 1}

    def descend(path, moves, bound):
        order.append(path[-1])
        counts["peak"] = max(counts["peak"], len(path))
        if path[-1] == goal:
            return moves
        for move, after, _ in successors(path[-1]):
            if (len(path) == 1 or after != path[-2]) and not (skipped and "".join([*moves, move]).endswith(skipped)):
                counts["generated"] += 1
                if len(path) + h(after) > bound:
                    passed.append(len(path) + h(after))
                elif (found := descend([*path, after], [*moves, move], bound)) is not None:
                    return found
        return None

    passed = [h(start)]
    while True:
        bound, passed = min(passed), []
        if (moves := descend([start], [], bound)) is not None:
            return Outcome(order, counts["generated"], counts["peak"], " ".join(moves))


def depth_first_paths(start, is_goal, successors, within):
    """The states entered by one depth-first search that never crosses its path, and its moves or None."""
    order = []

    def descend(path, moves, g):
        order.append(path[-1])
        if is_goal(path[-1]):
            return moves
        for move, after, cost in successors(path[-1]):
            if after not in path and within(len(path), g + cost, after):
                found = descend([*path, after], [*moves, move], g + cost)
                if found is not None:
                    return found
        return None

    return order, descend([start], [], 0)


def ida_on_paths(start, is_goal, successors, f):
    order, passed = [], [f(0, 0, start)]
    while passed:
        bound, passed = min(passed), []

        def within(depth, g, state, bound=bound, passed=passed):
            passed += [f(depth, g, state)] if f(depth, g, state) > bound else []
            return f(depth, g, state) <= bound

        entered, moves = depth_first_paths(start, is_goal, successors, within)
        order += entered
        if moves is not None:
            return order, moves
    return order, None


def rbfs(start, is_goal, successors, h):
    """As in Russell and Norvig, but that it never crosses its path."""
    order = []

    def search(path, moves, g, f, limit):
        order.append(path[-1])
        if is_goal(path[-1]):
            return moves, f
        options = [option for option in successors(path[-1]) if option[1] not in path]
        values = [max(g + cost + h(after), f) for _, after, cost in options]
        while values and min(values) <= limit and min(values) < math.inf:
            best = values.index(min(values))
            (move, after, cost), others = options[best], values[:best] + values[best + 1 :]
            found, values[best] = search([*path, after], [*moves, move], g + cost, values[best], min([limit, *others]))
            if found is not None:
                return found, f
        return None, min(values, default=math.inf)

    return order, search([start], [], 0, h(start), math.inf)[0]


def hill_climbing(start, is_goal, successors, h):
    order, moves = [start], []
    while not is_goal(order[-1]):
        better = [(move, after) for move, after, _ in successors(order[-1]) if h(after) < h(order[-1])]
        if not better:
            return order, None
        move, after = min(better, key=lambda option: h(option[1]))
        order, moves = [*order, after], [*moves, move]
    return order, moves


def meet_in_the_middle(start, goals, successors, predecessors, h, h_back):
    """The states expanded, each with its g, and the cheapest cost."""
    age, best, order = itertools.count(), math.inf, []
    cost = {(start, 0): 0} | {(goal, 1): 0 for goal in goals}
    waiting = {(state, side): ((h, h_back)[side](state), -next(age)) for state, side in cost}
    while len({side for _, side in waiting}) == 2 and min(waiting.values())[0] < best:
        state, side = node = min(waiting, key=waiting.get)
        del waiting[node]
        order.append((state, cost[node]))
        for _, after, step in (successors, predecessors)[side](state):
            if (g := cost[node] + step) < cost.get((after, side), math.inf):
                cost[after, side] = g
                waiting[after, side] = max(g + (h, h_back)[side](after), 2 * g), -next(age)
                best = min(best, g + cost.get((after, 1 - side), math.inf))
    return order, best
