"""A search with any discipline, right or wrong, as a student would write it. Probes and rehearsals try these."""

import heapq
import itertools
from collections.abc import Callable
from typing import NamedTuple

from solvers.judge.orders.disciplines import Discipline, Face
from solvers.search.records import State


class Node(NamedTuple):
    state: State
    g: float = 0
    depth: int = 0
    action: str = ""
    parent: "Node | None" = None


TieBreak = Callable[[Node, int], tuple[float, ...]]  # from a node and its age: the lowest goes first
TIE_BREAKS: tuple[TieBreak, ...] = (
    lambda node, age: (age,),
    lambda node, age: (-age,),
    lambda node, age: (node.g, age),
    lambda node, age: (-node.g, -age),
)


def search(discipline: Discipline, tie_break: TieBreak, problem: Face) -> Node | None:
    """The goal's node."""
    frontier: list[tuple[float, tuple[float, ...], Node]] = [(0, (), Node(problem.start))]
    ages, expansions = itertools.count(), itertools.count(1)
    generated, expanded = {problem.start}, dict[State, float]()
    while frontier:
        node = heapq.heappop(frontier)[2]
        is_cheaper = discipline.reopens and node.g < expanded.get(node.state, 0)
        if node.state in expanded and not is_cheaper and discipline.avoids == "expanded states":
            continue
        if problem.is_goal(node.state):
            return node
        expanded[node.state], step = node.g, next(expansions)
        for action, after, cost in problem.successors(node.state):
            g = discipline.g_after(node.g, cost, lambda: problem.heuristic(node.state))  # noqa: B023 (called at once)
            child = Node(after, g, node.depth + 1, action, node)
            if discipline.tests_early and problem.is_goal(after):
                return child
            if discipline.avoids == "expanded states" and after in generated and not discipline.replaces:
                continue
            if discipline.avoids == "pushing expanded states" and after in expanded:
                continue
            generated.add(after)
            if discipline.frontier == "priority":
                priority = discipline.priority(g, node.g, lambda: problem.heuristic(after))  # noqa: B023
            else:
                priority = child.depth if discipline.frontier == "queue" else -step
            heapq.heappush(frontier, (priority, tie_break(child, next(ages)), child))
    return None
