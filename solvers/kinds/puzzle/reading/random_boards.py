"""The line `puzzle random`."""

import functools
import math

import numpy as np

from solvers.formats import options as option
from solvers.formats.entries import Entry
from solvers.kinds.puzzle.model import Board, Puzzle, check_shape, random_puzzle
from solvers.kinds.puzzle.reading.goals import board_title, goal_board
from solvers.kinds.reading.difficulty import Drawn, OutOfReach, Supply
from solvers.kinds.reading.random_lines import MOST_TRIES, RandomLine
from solvers.runtime.errors import InputError

_MOST_SCRAMBLE_MOVES, _MOST_TRIED_OF_A_LIST = 10_000_000, 8000
_SPREAD_OF_AN_OPEN_RANGE, _DEEPEST_FOR_EXPANDED = 10, 45
_boards = functools.partial(Supply, are_solvable=True, numbers_its_names=False)


def _drawn(line: RandomLine, puzzle: Puzzle, note: str, optimum: float | None = None) -> Drawn:
    return Drawn(line.finish(line.options, Entry(line.source, puzzle, board_title(puzzle), (note,))), optimum)


def random_boards(line: RandomLine) -> Supply:
    options = line.options
    rows, columns = option.shape(options.get("size", "3x3"))
    check_shape(rows, columns)
    moves = option.whole_number("moves", options["moves"]) if "moves" in options else None
    if moves and moves > _MOST_SCRAMBLE_MOVES:
        raise InputError(
            f"moves={moves} is past the limit of {_MOST_SCRAMBLE_MOVES:,}. Leave it out for a fully random board."
        )
    board = goal_board(line.goal or "blank-last", rows, columns)
    if line.cost and moves is not None:
        raise InputError("cost= sets the optimum, and moves= only the length of a scramble. Keep one.")
    if line.cost or (line.expanded and moves is None):
        return _boards_by_distance(line, rows, columns, board)
    how = (
        "Drawn at random from all solvable boards"
        if moves is None
        else f"Scrambled from the goal by {moves:,} random moves"
    )

    def make(seed: int) -> Drawn:
        return _drawn(line, random_puzzle(rows, columns, board, seed, moves), f"{how}, with seed {seed}.")

    return _boards(make, MOST_TRIES)


def _boards_by_distance(line: RandomLine, rows: int, columns: int, goal: Board) -> Supply:
    from solvers.kinds.puzzle import exact

    least, most = (line.cost.least, line.cost.most) if line.cost else (1, math.inf)
    least = math.ceil(least) if most < 1 else max(1, math.ceil(least))
    if not line.cost and line.expanded:
        most = min(line.expanded.most, _DEEPEST_FOR_EXPANDED)  # A* expands each board on its path
    elif line.expanded and line.expanded.most < least:
        raise InputError(
            f"there are no problems with {line.cost} {line.expanded}: A* expands each board on its path. "
            f"Try expanded={least + 1}..{4 * least}."
        )
    if listing := exact.listed_boards(rows, columns, goal, most):
        boards, distances = listing
        fitting = np.flatnonzero((least <= distances) & (distances <= most))
        fitting = fitting[exact.in_reading_order(boards[fitting])]
        note = f"Drawn from all {len(fitting):,} boards of such a cost."

        def pick(place: int) -> Drawn:
            puzzle = Puzzle(rows, columns, tuple(boards[fitting[place]].tolist()), goal)
            return _drawn(line, puzzle, note, int(distances[fitting[place]]))

        return _boards(pick, _MOST_TRIED_OF_A_LIST, len(fitting), distances[1:].tolist())
    choices = range(least, int(min(most, least + _SPREAD_OF_AN_OPEN_RANGE) if most == math.inf else most) + 1)
    if not choices:
        raise InputError(f"{line.cost} holds no whole number of moves. Give one.")

    def climb(seed: int) -> Drawn:
        distance = choices[seed * 7919 % len(choices)]
        puzzle, reached = exact.board_at(rows, columns, goal, distance, seed)
        if reached < least:
            raise OutOfReach(reached)
        return _drawn(
            line, puzzle, f"Scrambled until it was proven {reached} moves from the goal, with seed {seed}.", reached
        )

    return _boards(climb, MOST_TRIES)
