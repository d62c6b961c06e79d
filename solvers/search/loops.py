"""The two loops that puzzles and mazes share. Numba compiles each for every space and frontier it meets."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from solvers.search.compiled import (
    Array,
    Record,
    compiled_class,
    enlarged,
    kernel,
    lowest_bit,
    record,
    record_type,
    unsigned,
)
from solvers.search.directions import NO_MOVE, REVERSE
from solvers.search.frontiers import Frontier, Line
from solvers.search.tally import EXHAUSTED, FOUND, OUT_OF_NODES, PAUSED, Tally

UNSEEN, WAITING, EXPANDED = 0, 1, 2
NOWHERE = -1
_NODE = record_type(
    cost=np.float64,  # g: the cheapest way here that is known
    parent=np.int32,
    reached_at=np.int32,  # the number of expansions so far, for the replay
)
_FLAGS = record_type(mark=np.uint8, arrival=np.uint8)  # arrival: the move that leads here from the parent


class Space(Protocol):
    """A problem as the loops see it: its states are numbered, and a set of moves is a bit for each."""

    def is_goal(self, node: int) -> bool: ...
    def moves_from(self, node: int, arrival: int) -> int: ...
    def moves_back(self, node: int) -> int: ...
    def follow(self, node: int, move: int) -> int: ...
    def step_cost(self, node: int, move: int, child: int) -> float: ...
    def estimate(self, node: int) -> float: ...
    def parent_of(self, node: int, arrival: int, nodes: Array) -> int: ...
    def with_room(self, room: int) -> Self: ...


@compiled_class
class Tree(NamedTuple):
    """What the search knows of each state. Cache misses set its speed, so this is kept small and together."""

    flags: Array
    nodes: Array  # rubbish while a state's mark is UNSEEN
    order: Array  # [n] -> the nth state expanded, from 1
    successors: Array  # [move] -> where it last led, for the trace

    @classmethod
    def empty(cls, room: int) -> "Tree":
        return cls(
            np.zeros(room, _FLAGS), np.empty(room, _NODE), np.empty(room, np.uint32), np.empty(NO_MOVE, np.int32)
        )

    def with_room(self, room: int) -> "Tree":
        return self._replace(flags=enlarged(self.flags, room, zeroed=True), nodes=enlarged(self.nodes, room))

    def attach(self, child: int, parent: int, move: int, cost: float, now: int) -> None:
        entry, flags = self.nodes[child], self.flags[child]
        if flags.mark == UNSEEN:
            entry.reached_at = now
        entry.cost, entry.parent, flags.mark, flags.arrival = cost, parent, WAITING, move

    def close(self, node: int, now: int) -> None:
        self.flags[node].mark = EXPANDED
        self.order[unsigned(now)] = node


class Weights(NamedTuple):
    """A state's priority is f = g * cost + h * estimate."""

    g: float
    h: float
    reopen: bool  # keeps the promise of A*, weighted or not, where the heuristic may be inconsistent


@kernel
def graph_search(space: Space, frontier: Frontier, tree: Tree, weights: Weights, tally: Tally) -> int:
    """BFS, DFS, Dijkstra, greedy, A*, weighted A*, beam and jump point search."""
    n = tally.n
    while frontier.at.length > 0:
        if tally.must_pause():
            return PAUSED
        node = frontier.pop()
        if tree.flags[node].mark == EXPANDED:
            continue
        n.expanded += 1
        tree.close(node, n.expanded)
        if space.is_goal(node):
            return FOUND

        arrival, cost_here = tree.flags[node].arrival, tree.nodes[node].cost
        moves = space.moves_from(node, arrival) & ~(1 << (arrival ^ REVERSE))
        while moves:
            move = lowest_bit(moves)
            if frontier.pops_newest():  # push the last move first, so that the first is tried first
                while moves >> (move + 1):
                    move += 1
            moves ^= 1 << move
            found = space.follow(node, move)
            if found == NOWHERE:
                continue
            if n.generated == n.budget:
                return OUT_OF_NODES
            n.generated += 1
            tree.successors[move] = found

            child = unsigned(found)
            cost, mark = cost_here + space.step_cost(node, move, child), tree.flags[child].mark
            may_improve = mark == WAITING or weights.reopen
            if mark == UNSEEN or (may_improve and frontier.prefers(cost, tree.nodes[child].cost)):
                tree.attach(child, node, move, cost, n.expanded)
                frontier.push(child, weights.g * cost + weights.h * space.estimate(child))
        tally.note_frontier(frontier.at.length)
    return EXHAUSTED


class Meeting(NamedTuple):
    """The extra state of a search from both ends. Both sides grow in one Tree."""

    at: Record  # side: 0 from the start, 1 from the goal; left: states left in its layer; move, other
    side_of: Array

    @classmethod
    def empty(cls, room: int) -> "Meeting":
        return cls(record(side=np.int64, left=np.int64, move=np.int64, other=np.int64), np.zeros(room, np.uint8))

    def with_room(self, room: int) -> "Meeting":
        return self._replace(side_of=enlarged(self.side_of, room, zeroed=True))


@kernel
def bidirectional_search(space: Space, queues: tuple[Line, Line], tree: Tree, meeting: Meeting, tally: Tally) -> int:
    """Sides take turns by whole layers, so the first meeting lies on a path of the fewest moves."""
    n, at = tally.n, meeting.at
    while not tally.must_pause():
        if at.left == 0:
            at.side = queues[1].at.length < queues[0].at.length
            at.left = queues[at.side].at.length
            if at.left == 0:
                return EXHAUSTED
        at.left -= 1
        queue = queues[at.side]
        node = queue.pop()
        n.expanded += 1
        tree.close(node, n.expanded)
        if at.side == 0 and space.is_goal(node):
            at.other = NOWHERE
            return FOUND

        arrival = tree.flags[node].arrival
        moves = space.moves_back(node) if at.side else space.moves_from(node, arrival)
        moves &= ~(1 << (arrival ^ REVERSE))
        while moves:
            move = lowest_bit(moves)
            moves ^= 1 << move
            if n.generated == n.budget:
                return OUT_OF_NODES
            n.generated += 1
            child = unsigned(space.follow(node, move))
            tree.successors[move] = child
            if tree.flags[child].mark == UNSEEN:
                step = space.step_cost(node, move, node if at.side else child)  # paid on entering, going forwards
                tree.attach(child, node, move, tree.nodes[node].cost + step, n.expanded)
                meeting.side_of[child] = at.side
                queue.push(child, 0.0)
            elif meeting.side_of[child] != at.side:
                at.move, at.other = move, child
                return FOUND
        tally.note_frontier(queues[0].at.length + queues[1].at.length)
    return PAUSED


@kernel
def climb(space: Space, tree: Tree, node: int, lineage: Array, moves: Array) -> int:
    """Fill the arrays from their ends with the node, its ancestors and the moves into them. Return where they begin."""
    place, child = len(moves), unsigned(node)
    while tree.flags[child].arrival != NO_MOVE:
        place -= 1
        lineage[place], moves[place] = child, tree.flags[child].arrival
        child = unsigned(space.parent_of(child, moves[place], tree.nodes))
    return place
