"""A sliding puzzle before the referee."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from solvers.judge.checker import Case, Checker
from solvers.judge.moves import GridChecker, turned_wrongly
from solvers.kinds.puzzle.model import Puzzle, random_puzzle
from solvers.search.algorithm import Algorithm
from solvers.search.directions import NAMES, backwards
from solvers.search.records import State

_MOST_DIGITS = 10
_EDGES = ("top", "left", "right", "bottom")


class PuzzleChecker(GridChecker[Puzzle]):
    kept_states: ClassVar[int] = 4

    @property
    def prover(self) -> str:
        return "ida-pdb" if self.problem.supports(Algorithm.named("ida-pdb")) else "ida-linear-conflict"

    def question(self) -> str:
        puzzle = self.problem
        rows = [" ".join(map(str, row)) for board in puzzle.ends for row in board]
        return "\n".join([f"puzzle {puzzle.rows} {puzzle.columns}", *rows, ""])

    def names_in(self, text: str) -> list[str]:
        """Boards, as so many tiles each. Where a tile is one digit, they need no separators."""
        cells = self.problem.cells
        tiles = re.findall(r"[\d_]" if cells <= _MOST_DIGITS else r"\d+|_", text)
        return [" ".join(tiles[first : first + cells]) for first in range(0, len(tiles), cells)]

    def key(self, name: str) -> str:
        return "/".join(self.names_in(name)).replace("_", "0")

    def arguments(self) -> dict[str, str]:
        return {"start": ",".join(map(str, self.problem.start)), "goal": ",".join(map(str, self.problem.goal))}

    def obstacle(self, state: State, action: str) -> str:
        return f"takes the blank over the {_EDGES[NAMES.index(action)]} edge"

    def mistakes(self, steps: bytes) -> Iterator[tuple[str, "PuzzleChecker", bytes]]:
        yield "These moves are the tile's. Give the blank's: each is the opposite.", self, backwards(steps)[::-1]
        yield from ((mistake, self, path) for mistake, path in turned_wrongly(steps))

    def smaller(self, solution: bytes | None) -> Iterator[Checker]:
        """Of the same size, as many programs know only their assignment's."""
        puzzle = self.problem
        yield from super().smaller(solution)
        if solution is None and not puzzle.solvable and puzzle.swaps > 1:
            last, second_last = [cell for cell, tile in enumerate(puzzle.goal) if tile][:-3:-1]
            board = list(puzzle.goal)
            board[last], board[second_last] = board[second_last], board[last]
            yield PuzzleChecker(replace(puzzle, start=tuple(board)))

    def samples(self, may_vary_costs: bool) -> Iterator[Puzzle]:
        puzzle = self.problem
        for moves in range(2, 16):
            yield from (random_puzzle(puzzle.rows, puzzle.columns, puzzle.goal, seed, moves) for seed in range(6))

    def case(self) -> Case:
        puzzle = self.problem
        return Case(f"{puzzle.write(puzzle.start)} -> {puzzle.write(puzzle.goal)}\n")
