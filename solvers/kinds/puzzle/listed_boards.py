"""Boards whose true distance from a goal is known: all of them on a small board, a sample on a large one."""

import functools
import math
import random
from dataclasses import dataclass

import numpy as np

from solvers.kinds.puzzle.heuristics import Distances, as_array
from solvers.kinds.puzzle.model import Board, Puzzle, neighbours
from solvers.kinds.puzzle.space import PuzzleSpace
from solvers.runtime.compiled import Array, helper, kernel, signed, unsigned
from solvers.search.directions import NO_MOVE, backwards
from solvers.search.rules import USUAL

LARGEST_LISTED_BOARD = 9
_SAMPLED_TILES = 320_000  # 20,000 boards of the 15-puzzle, and fewer of larger ones


@dataclass(frozen=True)
class ListedBoards:
    boards: Array  # the goal comes first
    distance: Array
    parent: Array  # a board one move nearer the goal
    arrival: Array  # the move from there to here
    edges: Array  # [edge] -> two boards one move apart
    exhaustive: bool

    @functools.cached_property
    def ranks(self) -> Array:
        ranks = np.empty(len(self.boards), np.int64)
        _rank_all(self.boards, ranks)
        return ranks

    def way_home(self, state: int) -> bytes:
        moves = bytearray()
        while state:
            moves.append(self.arrival[state])
            state = self.parent[state]
        return backwards(bytes(moves[::-1]))


@helper
def rank(board: Array) -> int:
    """The board's place among all orders of its tiles."""
    place = 0
    for cell in range(len(board)):
        place *= len(board) - cell
        for later in range(cell + 1, len(board)):
            place += signed(board[later] < board[cell])
    return place


@kernel
def _rank_all(boards: Array, ranks: Array) -> None:
    for number in range(len(boards)):
        ranks[number] = rank(boards[number])


@kernel
def _spread(space: PuzzleSpace, beside: Array, lineage: Array) -> None:
    """Number the boards breadth-first, while there is room. `lineage` gets distance, parent and move."""
    node = 0
    while node < space.known.counts.rows <= len(beside) - 5:
        for place in space.moves_back(node, NO_MOVE):
            move, count = space.move_at(place), space.known.counts.rows
            child = beside[node, move] = space.result(unsigned(node), move)
            if child == count:
                lineage[child, 0], lineage[child, 1], lineage[child, 2] = lineage[node, 0] + 1, node, move
        node += 1


def nearest_boards(rows: int, columns: int, goal: Board, most: int) -> tuple[Array, Array, Array]:
    """About this many in order of distance, with the `lineage` and `beside` of `_spread`."""
    capacity, blind = 5 + most, Distances.new(None, rows, columns, goal)
    space = PuzzleSpace.new(Puzzle(rows, columns, goal, goal), capacity, blind, np.zeros(2), USUAL.moves())
    beside, lineage = np.full((capacity, 4), -1, np.int32), np.zeros((capacity, 3), np.int32)
    _spread(space, beside, lineage)
    count = int(space.known.counts.rows)
    return space.known.rows[:count], lineage[:count], beside


@functools.lru_cache(maxsize=4)
def list_boards(rows: int, columns: int, goal: Board) -> ListedBoards:
    exhaustive = len(goal) <= LARGEST_LISTED_BOARD
    most = math.factorial(len(goal)) // 2 if exhaustive else _SAMPLED_TILES // len(goal)
    boards, lineage, beside = nearest_boards(rows, columns, goal, most)
    edges = np.column_stack([np.nonzero(beside >= 0)[0], beside[beside >= 0]])
    if not exhaustive:
        far_boards, far_lineage = _walk_away(rows, columns, goal, boards, first_number=len(boards))
        walked = np.column_stack([len(boards) + np.arange(len(far_boards)), far_lineage[:, 1]])
        boards, lineage = np.concatenate([boards, far_boards]), np.concatenate([lineage, far_lineage])
        edges = np.concatenate([edges, walked, walked[:, ::-1]])
    return ListedBoards(boards, lineage[:, 0].astype(float), lineage[:, 1], lineage[:, 2], edges, exhaustive)


def with_paths(listed: ListedBoards, at_goal: Puzzle, paths: list[bytes]) -> tuple[ListedBoards, Array]:
    """Add the boards on these shortest paths from the goal, and give their numbers."""
    numbers = {board.tobytes(): number for number, board in enumerate(listed.boards)}
    boards, lineage, edges, on_paths = [], [], list[tuple[int, int]](), {0}
    for path in paths:
        parent = 0
        for distance, (move, (_, tiles)) in enumerate(zip(path, at_goal.play(path)), 1):
            board, count = np.array(tiles, np.uint16), len(numbers)
            number = numbers.setdefault(board.tobytes(), count)
            if number == count:
                boards.append(board)
                lineage.append((distance, parent, move))
                edges += [(number, parent), (parent, number)]
            on_paths.add(parent := number)
    columns = np.array(lineage, np.int32).reshape(-1, 3).T
    distances, parents, arrivals = map(np.append, (listed.distance, listed.parent, listed.arrival), columns)
    every_edge = np.vstack([listed.edges, *edges])
    larger = ListedBoards(np.vstack([listed.boards, *boards]), distances, parents, arrivals, every_edge, False)
    return larger, np.array(sorted(on_paths))


def _walk_away(rows: int, columns: int, goal: Board, near: Array, first_number: int) -> tuple[Array, Array]:
    """Far boards, from walks whose every move takes a tile further from home: no shorter way leads back."""
    exits, chance = neighbours(rows, columns), random.Random(0)
    home = {tile: divmod(cell, columns) for cell, tile in enumerate(goal)}
    numbers = {board.tobytes(): number for number, board in enumerate(near)}
    boards: list[Array] = []
    lineage: list[tuple[int, int, int]] = []

    def away(tile: int, cell: int) -> int:
        return abs(cell // columns - home[tile][0]) + abs(cell % columns - home[tile][1])

    for _ in range(len(near) // 20 + 1):
        board, blank, parent = as_array(goal), goal.index(0), 0
        for distance in range(1, 200):
            options = [
                (m, cell) for m, cell in exits[blank].items() if away(board[cell], blank) > away(board[cell], cell)
            ]
            if not options:
                break
            move, cell = options[int(chance.random() * len(options))]
            board[blank], board[cell], blank = board[cell], 0, cell
            number = numbers.setdefault(board.tobytes(), first_number + len(boards))
            if number == first_number + len(boards):
                boards.append(board.copy())
                lineage.append((distance, parent, move))
            parent = number
    return np.array(boards, np.uint16).reshape(-1, len(goal)), np.array(lineage, np.int32).reshape(-1, 3)
