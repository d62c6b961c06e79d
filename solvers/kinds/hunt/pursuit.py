"""The field's pursuit game with nothing hidden, solved backwards from the captures."""

from typing import NamedTuple

import numpy as np

from solvers.kinds.hunt.field import OPEN, Field
from solvers.runtime.compiled import Array, Record, helper, large_helper, record, signed

SAFE = 1 << 16


class Pursuit(NamedTuple):
    state: Record  # won: how many positions are in the queue
    capture_in: Array  # [fox, rabbit], the fox to move -> rounds to a forced capture; 0 where there is none
    queue: Array  # [position] -> fox, rabbit; in the order found, which is by rising `capture_in`

    @classmethod
    def empty(cls, field: Field) -> "Pursuit":
        cells = len(field.ground)
        return cls(record(won=np.int64), np.zeros((cells, cells), np.uint16), np.empty((cells**2 // 2, 2), np.int16))


@helper
def rounds_left(pursuit: Pursuit, fox: int, rabbit: int) -> int:
    """With the fox to move."""
    rounds = signed(pursuit.capture_in[fox, rabbit])
    return rounds if rounds else SAFE


@helper
def longest_flight(field: Field, pursuit: Pursuit, fox: int, rabbit: int) -> int:
    """With the rabbit to move: the rounds left after its best step."""
    longest = 0
    for move in range(4):
        if field.ground[rabbit + field.steps[move]] == OPEN:
            longest = max(longest, rounds_left(pursuit, fox, rabbit + field.steps[move]))
    return longest


@large_helper
def _win_by_stepping_to(field: Field, pursuit: Pursuit, cell: int, rabbit: int, rounds: int) -> None:
    for move in range(4):
        fox = cell + field.steps[move]
        if field.ground[fox] == OPEN and not pursuit.capture_in[fox, rabbit]:
            pursuit.capture_in[fox, rabbit] = rounds
            pursuit.queue[pursuit.state.won, 0], pursuit.queue[pursuit.state.won, 1] = fox, rabbit
            pursuit.state.won += 1


@large_helper
def solve_pursuit(field: Field, pursuit: Pursuit) -> None:
    """Takes time only for the positions that the fox wins, which among bushes are few."""
    for position in range(pursuit.state.won):
        pursuit.capture_in[pursuit.queue[position, 0], pursuit.queue[position, 1]] = 0
    pursuit.state.won = position = 0
    for rabbit in field.inside:
        if field.ground[rabbit] == OPEN:
            _win_by_stepping_to(field, pursuit, rabbit, rabbit, 1)
    while position < pursuit.state.won:
        fox, fled_to = signed(pursuit.queue[position, 0]), signed(pursuit.queue[position, 1])
        rounds = rounds_left(pursuit, fox, fled_to)
        position += 1
        for move in range(4):
            rabbit = fled_to + field.steps[move]
            if field.ground[rabbit] == OPEN and rabbit != fox and longest_flight(field, pursuit, fox, rabbit) <= rounds:
                _win_by_stepping_to(field, pursuit, fox, rabbit, rounds + 1)
