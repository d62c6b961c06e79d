"""A sliding puzzle on the pages."""

import itertools
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from solvers.kinds.puzzle.model import Puzzle
from solvers.kinds.puzzle.pages.figures import boards_svg
from solvers.kinds.puzzle.pages.pictures import board_png, puzzle_animation, puzzle_thumbnail
from solvers.kinds.puzzle.pages.player import puzzle_player
from solvers.reports.problem.steps import in_parts, move_texts
from solvers.reports.subject import Files, Solved
from solvers.reports.view import MOST_STEP_ROWS, MOST_TREE_MOVES, Shown, StepColumns, animate_each_path
from solvers.reports.words import counted
from solvers.search.directions import NAMES, backwards, unspell
from solvers.search.records import Counterexample, Judgement, OrderMark, Trace
from solvers.search.result import Json, Run

LARGEST_DRAWN_BOARD, LARGEST_PRINTED_BOARD = 100, 400
_MOST_CAPTIONED_MOVES, _FEWEST_IN_A_STRIP, _MOST_TILES_IN_A_STRIP, _MOST_TILES_IN_A_KEY = 200, 10, 1600, 700
_TILES_AT_ONCE = 1_000_000
_MOST_TILES_ON_A_PAGE, _MOST_TILES_IN_PLAIN_CSV, _MOST_TILES_IN_CSV = 20_000, 200_000, 50_000_000


class PuzzleView:
    is_searched_by_hand, states = True, sys.maxsize

    def __init__(self, solved: Solved[Puzzle]) -> None:
        self.solved, self.puzzle, self.files = solved, solved.problem, Files()
        self.most_step_rows = min(MOST_STEP_ROWS, max(100, _MOST_TILES_ON_A_PAGE // self.puzzle.cells))
        self.tile_columns = self.puzzle.columns

    def draw(self, shown: list[Shown]) -> Json:
        solved, puzzle, files = self.solved, self.puzzle, self.files
        files["thumbnail.png"] = puzzle_thumbnail(puzzle)
        if puzzle.cells > LARGEST_DRAWN_BOARD:
            files |= {"start.png": board_png(puzzle, puzzle.start), "goal.png": board_png(puzzle, puzzle.goal)}
        if not puzzle.solvable:
            files["mended.txt"] = f"{puzzle.write(puzzle.mended()[2])} -> {puzzle.write(puzzle.goal)}\n".encode()
        animate_each_path(shown, files, lambda run: puzzle_animation(puzzle, unspell(run.moves)), still="still.png")
        return {"player": puzzle_player(solved, [one.run for one in shown])}

    def figures(self) -> Files:
        puzzle, best = self.puzzle, self.solved.best
        if puzzle.cells > LARGEST_PRINTED_BOARD:
            return {}
        figures = {"problem.svg": boards_svg(puzzle, [(puzzle.start, "Start"), (puzzle.goal, "Goal")])}
        if best:
            caption = f"{counted(best.steps or 0, 'move')} of the blank: {best.moves[: 2 * _MOST_CAPTIONED_MOVES]}"
            if (best.steps or 0) > _MOST_CAPTIONED_MOVES:
                caption += "…"
            figures["solved.svg"] = boards_svg(puzzle, [(puzzle.start, "Start"), (puzzle.goal, "Goal")], caption)
            figures["path.svg"] = boards_svg(puzzle, self._strip(best), side=18)
        return figures

    def _strip(self, run: Run) -> list[tuple[Sequence[int], str]]:
        """The boards along a path, or its first ones and its last."""
        puzzle, steps = self.puzzle, run.steps or 0
        path = unspell(run.moves[: 2 * max(_FEWEST_IN_A_STRIP, _MOST_TILES_IN_A_STRIP // puzzle.cells)])
        boards = [
            (tuple(board), f"{step}. {NAMES[path[step - 1]]}") for step, (_, board) in enumerate(puzzle.play(path), 1)
        ]
        return [(puzzle.start, "Start"), *boards, *([(puzzle.goal, f"… {steps:,}.")] if len(path) < steps else [])]

    def on_paper(self, solution: Run | None, is_traced: bool) -> Json | None:
        if self.puzzle.cells > LARGEST_PRINTED_BOARD:
            return None
        is_short = solution and (solution.steps or 0) * self.puzzle.cells <= _MOST_TILES_IN_A_KEY
        return {"strip": self._strip(solution) if solution and is_short else []}

    def step_columns(self, run: Run, shown: Sequence[int]) -> StepColumns:
        puzzle, path = self.puzzle, unspell(run.moves)
        moves, head = move_texts(path), sum(step == place for place, step in enumerate(shown))
        # The last rows are reached from the goal, so that a long path need not be played for them.
        back = replace(puzzle, start=puzzle.goal).play(backwards(path[len(path) - (len(shown) - head) :]))
        tiles, boards = {0: ""}, dict[int, Sequence[int]]({0: puzzle.start, len(path): puzzle.goal})
        is_drawn = puzzle.cells <= LARGEST_DRAWN_BOARD
        for step, (tile, board) in enumerate(puzzle.play(path[: head - 1]), 1):
            tiles[step], boards[step] = str(tile), tuple(board) if is_drawn else ()
        for step, (tile, board) in zip(itertools.count(len(path), -1), back):
            tiles[step], boards[step - 1] = str(tile), tuple(board) if is_drawn else ()
        named = dict(zip(shown, moves[shown].astype(str).tolist()))
        is_bulky = len(moves) * puzzle.cells > _MOST_TILES_IN_PLAIN_CSV
        return StepColumns(named, tiles, self._csv_parts(path, moves), boards if is_drawn else {}, is_bulky)

    def _csv_parts(self, path: bytes, moves: np.ndarray) -> Iterator[dict[str, np.ndarray]]:
        puzzle = self.puzzle
        names = np.array([b"%d" % tile if tile else b"" for tile in range(puzzle.cells)])
        if puzzle.cells * len(path) > _MOST_TILES_IN_CSV:
            tiles = names[np.fromiter(itertools.chain([0], (tile for tile, _ in puzzle.play(path))), int)]
            yield from ({"move": moves[part], "tile": tiles[part]} for part in in_parts(len(moves)))
            return
        spaced, first = np.array([b"%d " % tile for tile in range(puzzle.cells)]), 0
        for tiles, boards in puzzle.boards_along(path, _TILES_AT_ONCE // puzzle.cells):
            texts = spaced[boards]
            texts[:, -1] = np.where(boards[:, -1], names[boards[:, -1]], b"0")
            yield {"move": moves[first : first + len(tiles)], "tile": names[tiles], "board": texts}
            first += len(tiles)

    def labels(self, trace: Trace) -> list[str]:
        """A board too large to write is named by the moves that lead to it."""
        labels: list[str] = []
        for node in trace["nodes"]:
            if node["state"]:
                labels.append(self.puzzle.write(node["state"]))
            else:
                labels.append(node["fate"] if node["parent"] is None else f"{labels[node['parent']]} {node['move']}")
        return labels

    def tree(self, trace: Trace, run: Run) -> Json | None:
        moves = run.moves[: 2 * MOST_TREE_MOVES : 2]
        return {**trace, "columns": self.puzzle.columns, "moves": moves} if trace["nodes"][0]["state"] else None

    def counterexample(self, example: Counterexample) -> list[Sequence[int]]:
        puzzle, start = self.puzzle, tuple(tile for row in example["state"] for tile in row)
        way = Puzzle(puzzle.rows, puzzle.columns, start, puzzle.goal).play(unspell(example["moves"]))
        return [start, *(tuple(board) for _, board in way)] if puzzle.cells <= LARGEST_DRAWN_BOARD else []

    def evidence(self, judgement: Judgement) -> list[list[int]]:
        boards = judgement["states"] if self.puzzle.cells <= LARGEST_DRAWN_BOARD else []
        return [[tile for row in board for tile in row] for board in boards]

    def parting(self, order: OrderMark) -> list[list[list[int]]]:
        return [self.evidence(Judgement(states=states)) for states in (order["took"], order["due"])]
