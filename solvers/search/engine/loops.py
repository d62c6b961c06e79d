"""The loops that every kind of problem shares. Numba compiles each for every space and frontier it meets."""

from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import (
    Array,
    Record,
    compiled_class,
    enlarged,
    kernel,
    large_helper,
    record,
    signed,
    unsigned,
)
from solvers.search.engine.frontiers import Deque, Frontier
from solvers.search.engine.space import BLOCK_BITS, MEASURED, NOWHERE, Space, Tree
from solvers.search.engine.tally import EXHAUSTED, FOUND, OUT_OF_NODES, PAUSED, Tally

FROM_START, FROM_GOAL = 0, 1


@compiled_class
class Policy(NamedTuple):
    g_weight: float
    h_weight: float
    reopens: bool  # keeps the promise of A*, weighted or not, where the heuristic may be inconsistent
    tests_early: bool  # recognises the goal when it is generated
    is_reversed: bool  # the last successor is made first

    def priority(self, g: float, h: float) -> float:
        return self.g_weight * g + self.h_weight * h


@large_helper
def _takes_a_goal(space: Space, tree: Tree, counts: Record, successors: int, is_reversed: bool) -> bool:
    """The first among the successors just made, if there is one."""
    for place in range(successors):
        child = unsigned(tree.successors[successors - 1 - place if is_reversed else place].node)
        if space.is_goal(child):
            tree.close(child, counts)
            return True
    return False


@kernel
def graph_search(space: Space, frontier: Frontier, tree: Tree, policy: Policy, tally: Tally) -> int:
    """BFS, DFS, Dijkstra, greedy, A*, weighted A*, beam and jump point search."""
    counts, keeps_successors = tally.counts, policy.tests_early or tree.keeps_a_log()
    while frontier.counts.length > 0:
        if tally.must_pause():
            return PAUSED
        node = frontier.pop()
        if tree.is_expanded(node):
            continue  # a better way to it was taken before
        tree.close(node, counts)
        if space.is_goal(node):
            return FOUND

        cost_here, made, allowed = tree.costs[node], 0, tally.nodes_left()
        for place in space.moves_from(node, tree.arrival_at(node)):
            move = space.move_at(place)
            found = space.result(node, move)
            if found == NOWHERE:
                continue
            if made == allowed:
                return tally.out_of_nodes()
            child, made = unsigned(found), tree.count_successor(made, move, found, keeps_successors)
            if tree.is_expanded(child) and not policy.reopens:
                continue
            g = cost_here + space.step_cost(node, move, child)
            if tree.is_unseen(child) or frontier.prefers(g, tree.costs[child]):
                tree.attach(child, node, move, g, counts.expanded)
                frontier.push(child, policy.priority(g, space.heuristic(child)))
        tally.note_expansion(made, frontier.counts.length)
        if policy.tests_early and _takes_a_goal(space, tree, counts, made, policy.is_reversed):
            return FOUND
    return EXHAUSTED


@compiled_class
class Meeting(NamedTuple):
    """The extra state of a search from both ends. Both sides grow in one Tree."""

    turn: Record  # side: whose it is; left: the states left in its layer; move, other, g: where the sides met
    side_of: Array

    @classmethod
    def empty(cls, capacity: int) -> "Meeting":
        return cls(
            record(side=np.int64, left=np.int64, move=np.int64, other=np.int64, g=np.float64),
            np.zeros(capacity, np.uint8),
        )

    def with_capacity(self, capacity: int) -> "Meeting":
        return self._replace(side_of=enlarged(self.side_of, capacity, zeroed=True))


@kernel
def bidirectional_search(space: Space, queues: tuple[Deque, Deque], tree: Tree, meeting: Meeting, tally: Tally) -> int:
    """Sides take turns by whole layers, so the first meeting lies on a path of the fewest moves."""
    counts, turn = tally.counts, meeting.turn
    while not tally.must_pause():
        if turn.left == 0:
            turn.side = FROM_GOAL if queues[FROM_GOAL].counts.length < queues[FROM_START].counts.length else FROM_START
            turn.left = queues[turn.side].counts.length
            if turn.left == 0:
                return EXHAUSTED
        turn.left -= 1
        queue, is_backwards = queues[turn.side], turn.side == FROM_GOAL
        node = queue.pop()
        tree.close(node, counts)
        if not is_backwards and space.is_goal(node):
            turn.other = NOWHERE
            return FOUND

        arrival, before = tree.arrival_at(node), counts.generated
        for place in space.moves_back(node, arrival) if is_backwards else space.moves_from(node, arrival):
            move = space.move_at(place)
            if counts.generated == counts.budget:
                return OUT_OF_NODES
            child = unsigned(space.result(node, move))
            tree.note_successor(counts.generated - before, move, child)
            counts.generated += 1
            if tree.is_unseen(child):
                step = space.step_cost(node, move, node if is_backwards else child)  # as paid going forwards
                tree.attach(child, node, move, tree.costs[node] + step, counts.expanded)
                meeting.side_of[child] = turn.side
                queue.push(child, 0.0)
            elif meeting.side_of[child] != turn.side:
                turn.move, turn.other = move, child
                turn.g = (
                    tree.costs[node] + space.step_cost(node, move, node if is_backwards else child) + tree.costs[child]
                )
                return FOUND
        tally.note_frontier(queues[FROM_START].counts.length + queues[FROM_GOAL].counts.length)
    return PAUSED


@kernel
def follow_parents(space: Space, tree: Tree, node: int, lineage: Array, moves: Array) -> int:
    """Fill the arrays from their ends with the node, its ancestors and the moves into them. Return where they begin."""
    place, child = len(moves), signed(node)
    while child != NOWHERE:
        place -= 1
        arrival = tree.flags[unsigned(child)].arrival
        lineage[unsigned(place)], moves[unsigned(place)] = child, arrival
        child = space.parent_of(unsigned(child), arrival, tree.parents)
    return place


@kernel
def measure_depths(space: Space, tree: Tree) -> int:
    """The most moves from a root to an expanded state. Each state's depth takes the place of its cost.

    Counting them in the search itself would slow it by a fifth.
    """
    deepest, flags = 0, tree.flags
    for block in range(len(tree.is_touched)):
        for node in range(block << BLOCK_BITS, (block + int(tree.is_touched[block])) << BLOCK_BITS):
            if not tree.is_expanded(node):
                continue
            steps, above = 0, node
            while above != NOWHERE and flags[above].mark != MEASURED:
                steps, above = steps + 1, space.parent_of(unsigned(above), flags[above].arrival, tree.parents)
            depth = steps - 1 if above == NOWHERE else steps + int(tree.costs[above])
            deepest, above = max(deepest, depth), node
            for step in range(steps):
                tree.costs[above], flags[above].mark = depth - step, MEASURED
                above = space.parent_of(unsigned(above), flags[above].arrival, tree.parents)
    return deepest
