"""Lists the states that a start reaches in any space, breadth first, with the moves between them."""

from typing import NamedTuple

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, enlarged, kernel, record, specialised, unsigned
from solvers.runtime.machine import require_memory
from solvers.search.directions import NO_MOVE
from solvers.search.engine.driver import Setup
from solvers.search.engine.space import NOWHERE, Space
from solvers.search.engine.tally import Stopwatch
from solvers.search.listing import Listing
from solvers.search.rules import USUAL

_GROWTH, _LARGEST_SLICE = 4, 1 << 16
_BYTES_PER_STATE = 60  # with what finding the distances takes
_CAPACITY_WORTH_CHECKING = 1_000_000


@compiled_class
class Walk(NamedTuple):
    counts: Record  # listed and expanded: of the states; edges; pause: the count of edges at which to pause
    nodes: Array  # [place in the listing] -> its number in the space
    places: Array  # [node] -> its place plus one, or 0
    is_goal: Array  # by place
    tails: Array
    heads: Array
    costs: Array

    def place_of(self, node: int) -> int:
        if not self.places[node]:
            self.nodes[self.counts.listed] = node
            self.counts.listed += 1
            self.places[node] = self.counts.listed
        return self.places[node] - 1

    def with_capacity(self, capacity: int) -> "Walk":
        nodes, places, is_goal = (enlarged(array, capacity, zeroed=True) for array in self[1:4])
        return self._replace(nodes=nodes, places=places, is_goal=is_goal)


@kernel
def _expand_in_order(space: Space, walk: Walk) -> None:
    counts = walk.counts
    while counts.expanded < counts.listed and counts.edges < counts.pause:
        tail, node = counts.expanded, unsigned(walk.nodes[counts.expanded])
        counts.expanded += 1
        if space.is_goal(node):
            walk.is_goal[tail] = True
            continue
        for place in space.moves_from(node, NO_MOVE):
            move = space.move_at(place)
            child = space.result(node, move)
            if child != NOWHERE:
                walk.tails[counts.edges], walk.heads[counts.edges] = tail, walk.place_of(unsigned(child))
                walk.costs[counts.edges] = space.step_cost(node, move, unsigned(child))
                counts.edges += 1


class Listed(NamedTuple):
    listing: Listing
    space: Space
    nodes: Array  # each listed state's number in that


def list_states(setup: Setup, budget: int, seconds: float | None = None) -> Listed:
    """Until all are expanded, or the budget of moves or the time runs out."""
    space, capacity = setup.new_space(setup.capacity, USUAL, False), setup.capacity
    counts = record(listed=np.int64, expanded=np.int64, edges=np.int64, pause=np.int64)
    nodes, places, is_goal = (np.zeros(capacity, kind) for kind in (np.int32, np.int32, np.bool_))
    walk = Walk(counts, nodes, places, is_goal, np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))
    walk.place_of(setup.start)
    expand, watch = specialised(_expand_in_order, space, walk), Stopwatch(seconds)
    while counts.expanded < counts.listed and counts.edges < budget and not watch.expired and not setup.other_limit():
        more = int(min(watch.next_slice(), setup.largest_slice, _LARGEST_SLICE, budget - counts.edges))
        counts.pause = counts.edges + more
        if (needed := setup.room_for(space, more)) > capacity:
            capacity = min(_GROWTH * needed, needed + int(budget))
            if capacity > _CAPACITY_WORTH_CHECKING:
                require_memory(capacity * (setup.node_bytes + _BYTES_PER_STATE), "listing this problem's states")
            space, walk = space.with_capacity(capacity), walk.with_capacity(capacity)
        if counts.pause + setup.most_successors > len(walk.costs):
            length = int(min(_GROWTH * counts.pause, budget)) + setup.most_successors
            tails, heads, costs = (enlarged(array[: counts.edges], length) for array in walk[4:])
            walk = walk._replace(tails=tails, heads=heads, costs=costs)
        expand(space, walk)
        setup.check()
    goals, edges = np.flatnonzero(walk.is_goal[: counts.expanded]), (array[: counts.edges] for array in walk[4:])
    return Listed(Listing(counts.listed, counts.expanded, goals, *edges), space, walk.nodes[: counts.listed])
