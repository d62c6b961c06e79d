"""How each fox chooses its step."""

import math
from typing import NamedTuple

import numpy as np

from solvers.kinds.hunt.field import OPEN, UNSEEN, Field, random_step, sees
from solvers.kinds.hunt.memo import Memo
from solvers.kinds.hunt.pursuit import SAFE, Pursuit, longest_flight, rounds_left
from solvers.runtime.chance import happens
from solvers.runtime.compiled import Array, Record, helper, large_helper, record

SIGHT, TRACKING, PERFECT = range(3)
FOX_CODES = {"sight": SIGHT, "tracking": TRACKING, "perfect": PERFECT}
_STUMBLE = 0.01
_CELL_BITS = 13
_F_UNIT = 1 << 30  # f is counted in whole units this fine, so that it and the cell make one sortable number


class Fox(NamedTuple):
    state: Record  # target: where it last saw the rabbit; came_from; search: the stamp of the latest A*
    chance: Array
    memo: Memo
    stamp: Array  # [cell] -> the search that last reached it
    cost: Array
    first_step: Array
    heap: Array

    @classmethod
    def new(cls, field: Field) -> "Fox":
        stamp, cost, first_step = np.zeros((3, len(field.ground)), np.int64)
        state = record(target=np.int64, came_from=np.int64, search=np.int64)
        return cls(
            state, np.zeros(1, np.uint64), Memo.empty(), stamp, cost, first_step, np.zeros(4 * len(cost), np.int64)
        )


@helper
def _push(heap: Array, length: int, key: int) -> None:
    hole = length
    while hole and key < heap[(hole - 1) >> 1]:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = key


@helper
def _pop(heap: Array, length: int) -> int:
    least, last, hole = heap[0], heap[length - 1], 0
    while 2 * hole + 2 < length:
        child = 2 * hole + 1 + (heap[2 * hole + 2] < heap[2 * hole + 1])
        if last <= heap[child]:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = last
    return least


@large_helper
def step_toward(field: Field, fox: Fox, start: int, target: int) -> int:
    """The first step of the A* path, with the Euclidean heuristic. Of equal f, the smallest cell is taken."""
    fox.state.search += 1
    fox.stamp[start], fox.cost[start], fox.heap[0], waiting = fox.state.search, 0, start, 1
    while waiting:
        cell = _pop(fox.heap, waiting) & ((1 << _CELL_BITS) - 1)
        waiting -= 1
        if cell == target:
            break
        cost = fox.cost[cell] + 1
        for move in range(4):
            other = cell + field.steps[move]
            if field.ground[other] == OPEN and (fox.stamp[other] != fox.state.search or cost < fox.cost[other]):
                fox.stamp[other], fox.cost[other] = fox.state.search, cost
                fox.first_step[other] = other if cell == start else fox.first_step[cell]
                down, across = field.row[target] - field.row[other], field.column[target] - field.column[other]
                f = cost * _F_UNIT + int(math.sqrt(down * down + across * across) * _F_UNIT)
                _push(fox.heap, waiting, f << _CELL_BITS | other)
                waiting += 1
    return fox.first_step[target]


@helper
def _quickest_capture(field: Field, pursuit: Pursuit, cell: int, rabbit: int) -> int:
    best, fewest = cell, SAFE
    for move in range(4):
        other = cell + field.steps[move]
        if field.ground[other] == OPEN:
            rounds = 0 if other == rabbit else longest_flight(field, pursuit, other, rabbit)
            if rounds < fewest:
                best, fewest = other, rounds
    return best


@helper
def fox_step(kind: int, field: Field, pursuit: Pursuit, fox: Fox, cell: int, rabbit: int) -> int:
    state = fox.state
    if kind != SIGHT or sees(field, cell, rabbit):
        state.target = rabbit
    elif state.target == cell:
        state.target = UNSEEN

    if kind == PERFECT and rounds_left(pursuit, cell, rabbit) != SAFE:
        step = _quickest_capture(field, pursuit, cell, rabbit)
    elif happens(fox.chance, _STUMBLE):
        step = random_step(field, cell, UNSEEN, fox.chance)
    elif state.target == UNSEEN:
        step = random_step(field, cell, state.came_from, fox.chance)
    else:
        slot = fox.memo.slot_for(cell, state.target)
        if not fox.memo.answers[slot]:
            fox.memo.answers[slot] = step_toward(field, fox, cell, state.target)
        step = fox.memo.answers[slot]
    state.came_from = cell
    return step
