"""A user's own problem: whole calls, beside plain loops in Python and beside the peers."""

import heapq
import itertools
import json
import math
import subprocess
import sys
import timeit
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import solvers
from benchmarks.searches import Row, milliseconds
from benchmarks.spaces import SPACES, Space, State
from solvers.search.problem import BUDGET

_REPEATS, _PATIENCE = 11, 15


def best_first(space: Space, g_weight: float, h_weight: float) -> float:
    """As one would write it with heapq."""
    costs, parents, closed, age = {space.start: 0}, {}, set(), itertools.count(1)
    frontier = [(0.0, 0, space.start)]
    while frontier:
        state = heapq.heappop(frontier)[2]
        if state in closed:
            continue
        if space.is_goal(state):
            return costs[state]
        closed.add(state)
        for action, after, cost in space.successors(state):
            if (g := costs[state] + cost) < costs.get(after, math.inf):
                costs[after], parents[after] = g, (state, action)
                f = g_weight * g + h_weight * space.heuristic(after) if h_weight else g
                heapq.heappush(frontier, (f, -next(age), after))
    return math.inf


def blind(space: Space, is_a_queue: bool) -> None:
    parents: dict[State, object] = {space.start: None}
    frontier = deque([space.start])
    while not space.is_goal(state := frontier.popleft() if is_a_queue else frontier.pop()):
        for action, after, _ in space.successors(state):
            if after not in parents:
                parents[after] = state, action
                frontier.append(after)


def beam(space: Space) -> None:
    layer, seen = [space.start], {space.start}
    while layer and not any(map(space.is_goal, layer)):
        made = {after for state in layer for _, after, _ in space.successors(state)} - seen
        seen |= made
        layer = heapq.nsmallest(1000, made, key=space.heuristic)


def deepening(space: Space, heuristic: Callable[[State], int]) -> None:
    """Within our budget of nodes."""
    left, path = BUDGET, {space.start}

    def descend(state: State, g: int, bound: float) -> float:
        """The lowest f past the bound; less than 0 when it is over."""
        nonlocal left
        if space.is_goal(state) or left < 0:
            return -1
        lowest = math.inf
        for _, after, cost in space.successors(state):
            if after not in path and lowest >= 0:
                left -= 1
                if (f := g + cost + heuristic(after)) <= bound:
                    path.add(after)
                    f = descend(after, g + cost, bound)  # type: ignore[assignment]
                    path.remove(after)
                lowest = min(lowest, f)
        return lowest

    bound: float = heuristic(space.start)
    while bound >= 0:
        bound = descend(space.start, 0, bound)


def each_in_a_loop(space: Space) -> None:
    """The standard set."""
    for is_a_queue in (True, False):
        blind(space, is_a_queue)
    for weights in ((1, 0), (0, 1), (1, 1), (1, 2)):
        best_first(space, *weights)
    beam(space)
    for heuristic in (space.heuristic, lambda _: 0):
        deepening(space, heuristic)


def _best_time(work: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(work, "gc.enable()", number=1, repeat=repeats))


def _row(work: str, ours: float, other: str, theirs: float) -> Row:
    return work, milliseconds(ours), f"{other} {milliseconds(theirs)}", f"{theirs / ours:,.2f}×"


def _apart(python: str, who: str, work: str) -> tuple[float, float, float]:
    """In a process of its own: the seconds, the megabytes that the work added, and the sum of its costs."""
    script = str(Path(__file__).with_name("large_searches.py"))
    return tuple(json.loads(subprocess.check_output([python, script, who, work])))


def large_search_rows(python: str) -> Iterator[Row]:
    for work, title in (("bfs", "BFS, four-peg Hanoi, ten discs"), ("ida", "IDA*, ten stacks of 30 pancakes")):
        others = {"a plain loop": _apart(sys.executable, "loop", work), "graphfinder": _apart(python, "peer", work)}
        for who, spelling, repeats in (("rows", "compiled", 3), ("plain", "a plain class", 1)):
            seconds, megabytes, cost = min(_apart(sys.executable, who, work) for _ in range(repeats))
            for other, (their_seconds, their_megabytes, their_cost) in others.items():
                if cost != their_cost:
                    raise ArithmeticError(f"our cost on {title} is not that of {other}")
                ours, theirs = milliseconds(seconds), milliseconds(their_seconds)
                yield (
                    f"`solve`, {title}, {spelling}",
                    f"{ours}, {megabytes:,.0f} MB",
                    f"{other} {theirs}, {their_megabytes:,.0f} MB",
                    f"{their_seconds / seconds:,.2f}×",
                )


def own_problem_rows(python: str) -> Iterator[Row]:
    yield from large_search_rows(python)
    for name, space in SPACES.items():
        cost, work = solvers.solve(space).cost, f"`solve`, {name}"
        if cost != best_first(space, 1, 1):
            raise ArithmeticError(f"our cost on {name} is not the plain loop's")
        ours = _best_time(partial(solvers.solve, space), _REPEATS)
        yield _row(work, ours, "a heapq loop", _best_time(partial(best_first, space, 1, 1), _REPEATS))
        for peer, repeats in (("graphfinder", _REPEATS), ("aima3", 1), ("simpleai", 1)):
            command = [python, str(Path(__file__).with_name("implicit_peers.py")), peer, name, str(repeats)]
            try:
                seconds, theirs = json.loads(subprocess.check_output(command, timeout=_PATIENCE))
            except subprocess.TimeoutExpired:
                yield work, milliseconds(ours), f"{peer} over {_PATIENCE} s", f"over {_PATIENCE / ours:,.0f}×"
            else:
                yield _row(work, ours, peer, seconds) if theirs == cost else (work, "", f"{peer}: a wrong answer", "")
        ours = _best_time(partial(solvers.compare, space), 3)
        yield _row(f"`compare`, {name}", ours, "a loop for each search", _best_time(partial(each_in_a_loop, space), 1))
