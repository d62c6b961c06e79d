"""A sliding puzzle on the pages."""

from collections.abc import Iterable, Iterator, Sequence

from solvers.puzzle.model import Puzzle
from solvers.report import players
from solvers.report.puzzle_pictures import board_png, puzzle_animation, puzzle_thumbnail
from solvers.report.subject import Files, Solved
from solvers.report.view import MOST_STEP_ROWS, MOST_TREE_MOVES, Shown, StepColumns
from solvers.search.directions import unspell
from solvers.search.records import Counterexample, Judgement, Trace
from solvers.search.result import Json, Run

LARGEST_DRAWN_BOARD = 100
_MOST_TILES_ON_A_PAGE, _MOST_TILES_IN_PLAIN_CSV, _MOST_TILES_IN_CSV = 20_000, 200_000, 50_000_000


class PuzzleView:
    def __init__(self, solved: Solved[Puzzle]) -> None:
        self.solved, self.puzzle, self.files = solved, solved.problem, Files()
        self.most_step_rows = min(MOST_STEP_ROWS, max(100, _MOST_TILES_ON_A_PAGE // self.puzzle.cells))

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
