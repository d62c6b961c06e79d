"""How each rabbit chooses its step. A rabbit is told where the fox is only when it sees it."""

import math
from typing import NamedTuple

import numpy as np

from solvers.kinds.hunt.field import BUSH, OPEN, UNSEEN, Field, count_around, manhattan, random_step, sees
from solvers.kinds.hunt.memo import Memo
from solvers.kinds.hunt.pursuit import SAFE, Pursuit, rounds_left
from solvers.runtime.compiled import Array, Record, helper, large_helper, record

RANDOM, FIVE_FACTOR, PLANNER = range(3)
RABBIT_CODES = {"random": RANDOM, "five-factor": FIVE_FACTOR, "planner": PLANNER}


class Rabbit(NamedTuple):
    state: Record  # last_seen; came_from; suspects: how many cells the fox could be at; turn: stamps `listed`
    chance: Array
    memo: Memo
    suspects: Array
    spare: Array
    listed: Array

    @classmethod
    def new(cls, field: Field) -> "Rabbit":
        state = record(last_seen=np.int64, came_from=np.int64, suspects=np.int64, turn=np.int64)
        suspects, spare, listed = np.zeros((3, len(field.ground)), np.int64)
        return cls(state, np.zeros(1, np.uint64), Memo.empty(), suspects, spare, listed)


@helper
def _good_bushes_nearer(field: Field, cell: int, fox: int) -> int:
    row, column, fox_row, fox_column = field.row[cell], field.column[cell], field.row[fox], field.column[fox]
    count = 0
    for bush in range(field.state.good):
        y, x = field.good_rows[np.uint64(bush)], field.good_columns[np.uint64(bush)]
        count += abs(y - row) + abs(x - column) < abs(y - fox_row) + abs(x - fox_column)
    return count


@large_helper
def _five_factor_step(field: Field, weights: Array, cell: int, fox: int) -> int:
    centre = (field.size + 1) / 2
    best, least_risk, least_cost = cell, 4, math.inf
    for move in range(4):
        step = cell + field.steps[move]
        distance = manhattan(field, step, fox)
        risk = 2 * (distance <= 1) + field.dead_end[step]  # the fox's reach is worse than a dead end
        if field.ground[step] != OPEN or risk > least_risk:
            continue
        cost = (
            weights[0] * distance
            + weights[1] * math.sqrt((field.row[step] - centre) ** 2 + (field.column[step] - centre) ** 2)
            + weights[2] * _good_bushes_nearer(field, step, fox)
            + weights[3] * count_around(field, step, 8, BUSH)
            + weights[4] * sees(field, fox, step)
        )
        if risk < least_risk or cost < least_cost:
            best, least_risk, least_cost = step, risk, cost
    return best


@large_helper
def _update_suspects(field: Field, rabbit: Rabbit, cell: int, seen: int) -> None:
    """The fox has taken one step. If it is not in sight, it is at none of the cells that are."""
    state, count = rabbit.state, 0
    if seen != UNSEEN:
        rabbit.suspects[0], state.suspects = seen, 1
        return
    state.turn += 1
    for suspect in range(state.suspects):
        for move in range(4):
            fox = rabbit.suspects[suspect] + field.steps[move]
            if field.ground[fox] == OPEN and rabbit.listed[fox] != state.turn:
                rabbit.listed[fox] = state.turn
                if not sees(field, cell, fox):
                    rabbit.spare[count] = fox
                    count += 1
    for suspect in range(count):
        rabbit.suspects[suspect] = rabbit.spare[suspect]
    state.suspects = count


@large_helper
def _planner_step(field: Field, pursuit: Pursuit, rabbit: Rabbit, cell: int) -> int:
    """Lose to the fewest suspects, and then as late as can be. Of safe steps, take one with bushes beside it."""
    best, best_rank = cell, (-SAFE, 0, 0)
    for move in range(4):
        step = cell + field.steps[move]
        if field.ground[step] == OPEN:
            threats, soonest = 0, SAFE
            for suspect in range(rabbit.state.suspects):
                rounds = rounds_left(pursuit, rabbit.suspects[suspect], step)
                threats, soonest = threats + (rounds != SAFE), min(soonest, rounds)
            rank = (-threats, soonest, count_around(field, step, 8, BUSH))
            if rank > best_rank:
                best, best_rank = step, rank
    return best


@helper
def rabbit_step(kind: int, weights: Array, field: Field, pursuit: Pursuit, rabbit: Rabbit, cell: int, seen: int) -> int:
    state = rabbit.state
    if seen != UNSEEN:
        state.last_seen = seen
    if kind == RANDOM:
        step = random_step(field, cell, state.came_from, rabbit.chance)
    elif kind == FIVE_FACTOR:
        slot = rabbit.memo.slot_for(cell, state.last_seen)
        if not rabbit.memo.answers[slot]:
            rabbit.memo.answers[slot] = _five_factor_step(field, weights, cell, state.last_seen)
        step = rabbit.memo.answers[slot]
    elif kind == PLANNER:
        _update_suspects(field, rabbit, cell, seen)
        step = _planner_step(field, pursuit, rabbit, cell)
    else:
        raise NotImplementedError("this rabbit has no step")
    state.came_from = cell
    return step
