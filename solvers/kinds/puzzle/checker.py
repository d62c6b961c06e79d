"""A sliding puzzle before the referee."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from solvers.judge.checker import Case, Checker
from solvers.judge.moves import GridChecker, read_moves, turned_wrongly
from solvers.kinds.puzzle.model import Puzzle
from solvers.search.algorithm import Algorithm
from solvers.search.directions import NAMES, backwards
from solvers.search.records import State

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

    def read(self, answer: str) -> bytes:
        return read_moves(answer, may_be_diagonal=False)

    def obstacle(self, state: State, action: str) -> str:
        return f"takes the blank over the {_EDGES[NAMES.index(action)]} edge"

    def mistakes(self, steps: bytes) -> Iterator[tuple[str, "PuzzleChecker", bytes]]:
        yield "These moves are the tile's. Give the blank's: each is the opposite.", self, backwards(steps)[::-1]
        yield from ((mistake, self, path) for mistake, path in turned_wrongly(steps))

    def smaller(self, solution: bytes | None) -> Iterator[Checker]:
        puzzle = self.problem
        yield from super().smaller(solution)
        if solution is None and not puzzle.solvable and puzzle.swaps > 1:
            last, second_last = [cell for cell, tile in enumerate(puzzle.goal) if tile][:-3:-1]
            board = list(puzzle.goal)
            board[last], board[second_last] = board[second_last], board[last]
            yield PuzzleChecker(replace(puzzle, start=tuple(board)))
        yield from self._cropped()

    def _cropped(self) -> Iterator["PuzzleChecker"]:
        """Without outer rows and columns that are solved. Many programs know only square boards, so those first."""
        boards = np.array(self.problem.ends)
        cuts: list[tuple[slice, slice]] = [
            (rows, columns) for rows in (np.s_[1:], np.s_[:-1]) for columns in (np.s_[1:], np.s_[:-1])
        ]
        cuts += [cut for one in (np.s_[1:], np.s_[:-1]) for cut in ((one, np.s_[:]), (np.s_[:], one))]
        for cut in cuts:
            is_kept = np.zeros(boards.shape[1:], np.bool_)
            is_kept[cut] = True
            start, goal = boards[:, ~is_kept]
            rows, columns = is_kept[cut].shape
            if min(rows, columns) >= 2 and (start == goal).all() and start.all():
                ranks = boards[:, is_kept].argsort(axis=1).argsort(axis=1).tolist()
                yield PuzzleChecker(Puzzle(rows, columns, tuple(ranks[0]), tuple(ranks[1])))

    def case(self) -> Case:
        puzzle = self.problem
        return Case(f"{puzzle.write(puzzle.start)} -> {puzzle.write(puzzle.goal)}\n")
