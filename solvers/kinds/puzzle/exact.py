"""Boards of a chosen distance from their goal: all of them where they can be listed, else one found by climbing."""

import functools
import math
import random

import numpy as np

from solvers.kinds.puzzle.listed_boards import LARGEST_LISTED_BOARD, nearest_boards
from solvers.kinds.puzzle.model import Board, Puzzle, random_puzzle
from solvers.kinds.puzzle.solve import PuzzleSolver
from solvers.runtime.compiled import Array
from solvers.search.algorithm import Algorithm
from solvers.search.directions import unspell
from solvers.search.result import Limits, Run
from solvers.search.settings import Settings

_LISTED_TILES, _DEEPEST_WORTH_LISTING = (400_000, 8_000_000), 30
_EASY_WITHOUT_TABLES = 30  # moves
_CLIMBING_NODES, _MOST_CLIMBS, _EXTRA_MOVES = 250_000_000, 300, 6


@functools.lru_cache(maxsize=2)
def listed_boards(rows: int, columns: int, goal: Board, farthest: float) -> tuple[Array, Array] | None:
    """Every board up to this distance and some more, with their distances; None if they are too many."""
    if len(goal) <= LARGEST_LISTED_BOARD:
        boards, lineage, _ = nearest_boards(rows, columns, goal, math.factorial(len(goal)) // 2)
        return boards, lineage[:, 0]
    if farthest > _DEEPEST_WORTH_LISTING:
        return None
    for tiles in _LISTED_TILES:
        boards, lineage, _ = nearest_boards(rows, columns, goal, tiles // len(goal))
        distances = lineage[:, 0]
        if distances[-1] > farthest:
            is_of_a_whole_layer = distances < distances[-1]
            return boards[is_of_a_whole_layer], distances[is_of_a_whole_layer]
    return None


def board_at(rows: int, columns: int, goal: Board, distance: int, seed: int) -> tuple[Puzzle, int]:
    """A puzzle with this optimum; or, if the effort runs out, the hardest that was reached, with its own.

    It scrambles on until a proven shortest path is long enough. Any end of such a path is a shortest path too.
    """
    chance, best, reached, nodes = random.Random(seed), Puzzle(rows, columns, goal, goal), 0, _CLIMBING_NODES
    has_tables = distance > _EASY_WITHOUT_TABLES and best.supports(Algorithm.named("ida-pdb"))
    for _ in range(_MOST_CLIMBS):
        if reached == distance or nodes <= 0:
            break
        moves = min(distance - reached, max(_EASY_WITHOUT_TABLES - reached, 2 * _EXTRA_MOVES) * 2) + _EXTRA_MOVES
        further = random_puzzle(
            rows, columns, best.start, int(chance.random() * 2**53), moves + (chance.random() < 0.5)
        )
        puzzle = Puzzle(rows, columns, further.start, goal)
        run = PuzzleSolver(puzzle, Settings(Limits(_CLIMBING_NODES // 5))).run(
            "ida-pdb" if has_tables else "ida-linear-conflict"
        )
        nodes -= run.generated * (1 if has_tables else max(rows, columns))
        if run.steps is not None and run.steps >= reached:
            best, reached = _from_moves_to_go(puzzle, run, min(run.steps, distance)), min(run.steps, distance)
    return best, reached


def _from_moves_to_go(puzzle: Puzzle, run: Run, moves: int) -> Puzzle:
    path = unspell(run.moves)
    return Puzzle(puzzle.rows, puzzle.columns, puzzle.after(path[: len(path) - moves]), puzzle.goal)


def in_reading_order(boards: Array) -> Array:
    """Their places. A seed's board must not hang on the order in which they were found."""
    return np.lexsort(boards.T[::-1])
