"""Lists every state that a level's start reaches, with the moves between them."""

from typing import NamedTuple

import numpy as np

from solvers.kinds.level.space import LevelSpace
from solvers.runtime.compiled import Array, Record, enlarged, kernel, record, record_type
from solvers.runtime.machine import require_memory
from solvers.search.directions import NO_MOVE
from solvers.search.engine.space import NOWHERE
from solvers.search.listing import Listing

_EDGE = record_type(cost=np.float64, tail=np.int32, head=np.int32)
_MOST_MOVES, _GROWTH = 4, 4
_BYTES_PER_MOVE = 60  # with what finding the distances takes


class Listed(NamedTuple):
    listing: Listing
    rows: Array
    is_entered: Array  # by cell


def list_states(space: LevelSpace, budget: int, is_dead_square: Array) -> Listed:
    """The space is new. It numbers states as they are met, which is breadth first."""
    counts, edges = record(expanded=np.int64, edges=np.int64, budget=np.int64), np.empty(0, _EDGE)
    counts.budget = budget = int(budget)
    while counts.expanded < space.known.counts.rows and counts.edges < budget:
        capacity = min(_GROWTH * len(space.known.rows), len(space.known.rows) + budget)
        require_memory(capacity * (space.known.rows[0].nbytes + _BYTES_PER_MOVE), "listing this level's states")
        space, edges = space.with_capacity(capacity), enlarged(edges, min(_MOST_MOVES * capacity, budget + _MOST_MOVES))
        _expand_in_order(space, edges, counts)
    count, expanded, edges = int(space.known.counts.rows), int(counts.expanded), edges[: counts.edges]
    rows, facts = space.known.rows[:count], space.known.facts[:expanded]
    goals = np.flatnonzero((facts["left"] == 0) & space.map.cells["is_goal"][rows[:expanded, 0]])
    tails, heads, costs = (np.ascontiguousarray(edges[name]) for name in ("tail", "head", "cost"))
    doomed = is_dead_square[rows[:, space.map.first_box :]].any(axis=1)
    listing = Listing(count, expanded, goals, tails, heads, costs, doomed)
    space.is_entered[rows[:, 0]] = True
    return Listed(listing, rows, space.is_entered)


@kernel
def _expand_in_order(space: LevelSpace, edges: Array, counts: Record) -> None:
    """Until all are expanded, or the budget or the arrays run out."""
    known = space.known
    while counts.expanded < known.counts.rows < len(known.rows) - _MOST_MOVES and counts.edges < counts.budget:
        node = counts.expanded
        counts.expanded += 1
        if space.is_goal(node):
            continue
        for place in space.moves_from(node, NO_MOVE):
            move = space.move_at(place)
            child = space.result(node, move)
            if child != NOWHERE:
                edge = edges[counts.edges]
                edge.tail, edge.head, edge.cost = node, child, space.step_cost(node, move, child)
                counts.edges += 1
