"""A sliding puzzle on the pages."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from solvers.puzzle.model import Puzzle
from solvers.report import players
from solvers.report.board_drawing import boards_svg
from solvers.report.puzzle_pictures import board_png, puzzle_animation, puzzle_thumbnail
from solvers.report.subject import Files, Solved
from solvers.report.view import MOST_STEP_ROWS, MOST_TREE_MOVES, Shown, StepColumns
from solvers.report.words import counted
from solvers.search.directions import NAMES, unspell
from solvers.search.records import Counterexample, Judgement, Trace
from solvers.search.result import Json, Run

LARGEST_DRAWN_BOARD, LARGEST_PRINTED_BOARD = 100, 400
_MOST_CAPTIONED_MOVES, _FEWEST_IN_A_STRIP, _MOST_TILES_IN_A_STRIP, _MOST_TILES_IN_A_KEY = 200, 10, 1600, 700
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
        by_path: dict[str, Shown] = {}
        for one in shown:
            if one.run.status != "solved":
                continue
            first = by_path.setdefault(one.run.moves, one)
            one.gif, one.still, one.caption = f"{first.stem}.gif", "still.png", first.caption
            if first is one:
                files[one.gif], files[one.still], one.caption = puzzle_animation(puzzle, unspell(one.run.moves))
        return {"player": players.puzzle_player(solved, [one.run for one in shown])}

    def figures(self) -> Files:
        puzzle, best = self.puzzle, self.solved.best
        if puzzle.cells > LARGEST_PRINTED_BOARD:
            return {}
        figures = {"problem.svg": boards_svg(puzzle, [(puzzle.start, "Start"), (puzzle.goal, "Goal")])}
        if best:
            caption = f"{counted(best.steps or 0, 'move')} of the blank: {best.moves[: 2 * _MOST_CAPTIONED_MOVES]}"
            caption += "…" * ((best.steps or 0) > _MOST_CAPTIONED_MOVES)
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
        return [(puzzle.start, "Start"), *boards, *[(puzzle.goal, f"… {steps:,}.")] * (len(path) < steps)]

    def on_paper(self, solution: Run | None, is_traced: bool) -> Json | None:
        if self.puzzle.cells > LARGEST_PRINTED_BOARD:
            return None
        is_short = solution and (solution.steps or 0) * self.puzzle.cells <= _MOST_TILES_IN_A_KEY
        return {"strip": self._strip(solution) if solution and is_short else []}

    def step_columns(self, run: Run, shown: Sequence[int]) -> StepColumns:
        puzzle, path = self.puzzle, unspell(run.moves)
        drawn = set(shown if puzzle.cells <= LARGEST_DRAWN_BOARD else ())
        boards: dict[int, Sequence[int]] = {0: puzzle.start} if drawn else {}
        names, tiles, moves = [str(tile) for tile in range(puzzle.cells)], [""], ["", *run.moves.split()]
        for step, (tile, board) in enumerate(puzzle.play(path), 1):
            tiles.append(names[tile])
            if step in drawn:
                boards[step] = tuple(board)
        columns: dict[str, Iterable[str]] = {"move": moves, "tile": tiles}
        if puzzle.cells * len(path) <= _MOST_TILES_IN_CSV:
            columns["board"] = _board_texts(puzzle, tiles[1:])
        is_bulky = len(tiles) * puzzle.cells > _MOST_TILES_IN_PLAIN_CSV
        return StepColumns(moves, {step: tiles[step] for step in shown}, columns, boards, is_bulky)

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


def _board_texts(puzzle: Puzzle, moved_tiles: list[str]) -> Iterator[str]:
    words = [str(tile) for tile in puzzle.start]
    cell_of = {word: cell for cell, word in enumerate(words)}
    blank = cell_of["0"]
    yield " ".join(words)
    for tile in moved_tiles:
        source, cell_of[tile] = cell_of[tile], blank
        words[blank], words[source], blank = tile, "0", source
        yield " ".join(words)
