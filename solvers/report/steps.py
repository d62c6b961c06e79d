"""A path as a step table: some rows for a page, and every row as a CSV."""

import csv
import gzip
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvers.maze.model import Maze
from solvers.puzzle.model import Puzzle
from solvers.search.directions import unspell
from solvers.search.result import Json, Run

LARGEST_DRAWN_BOARD = 100
_MOST_ROWS, _MOST_TILES, _LAST_ROWS = 500, 20_000, 20
_LONGEST_PLAIN_CSV = 5000
_MOST_TILES_IN_CSV = 50_000_000


class Step(NamedTuple):
    step: int
    move: str
    what: object  # the tile moved, or the cell entered
    board: Sequence[int] | None
    g: float
    h: float
    f: float


@dataclass(frozen=True)
class StepTable:
    rows: list[Step]
    left_out: int
    file: str
    content: bytes


def step_table(problem: Puzzle | Maze, run: Run, estimates: list[float] | None, stem: str) -> StepTable:
    path, search = unspell(run.moves), run.entry.search
    is_puzzle = isinstance(problem, Puzzle)
    g = np.append(0, np.cumsum(problem.step_costs(path))) if isinstance(problem, Maze) else np.arange(len(path) + 1.0)
    h = np.array(estimates, float) if estimates else np.zeros(len(g))
    f = search.g_weight * g + search.h_weight * h
    most = min(_MOST_ROWS, max(100, _MOST_TILES // problem.cells)) if isinstance(problem, Puzzle) else _MOST_ROWS
    shown = range(len(g)) if len(g) <= most else [*range(most - _LAST_ROWS), *range(len(g) - _LAST_ROWS, len(g))]
    moves = ["", *run.moves.split()]
    if isinstance(problem, Puzzle):
        whats, boards, places = _puzzle_columns(problem, path, set(shown))
    else:
        cells = problem.cells_along(path)
        whats, boards = {step: "{},{}".format(*cells[step]) for step in shown}, {}
        places = {"row": _texts(cells[:, 0]), "column": _texts(cells[:, 1])}
    rows = [Step(step, moves[step], whats[step], boards.get(step), g[step], h[step], f[step]) for step in shown]

    columns = {
        "step": _texts(np.arange(len(g))),
        "move": moves,
        **places,
        "g": _texts(g),
        "h": _texts(h),
        "f": _texts(f),
    }
    lines = map(",".join, zip(*columns.values()))
    file, content = f"{stem}-steps.csv", ",".join(columns).encode() + b"\n"
    if len(g) <= _LONGEST_PLAIN_CSV and not (is_puzzle and len(g) * len(problem.start) > _MOST_TILES * 10):
        return StepTable(rows, len(g) - len(rows), file, content + "\n".join([*lines, ""]).encode())
    return StepTable(rows, len(g) - len(rows), f"{file}.gz", _gzipped(content, lines))


def _gzipped(header: bytes, lines: Iterator[str]) -> bytes:
    file = io.BytesIO()
    with gzip.GzipFile(fileobj=file, mode="wb", compresslevel=1, mtime=0) as stream:
        stream.write(header)
        while some := list(itertools.islice(lines, 50_000)):
            stream.write("\n".join([*some, ""]).encode())
    return file.getvalue()


def _texts(values: np.ndarray) -> Iterable[str]:
    """Lazily, as a path may have millions of steps."""
    whole = bool((values % 1 == 0).all() and values.max() < 2**62)
    for first in range(0, len(values), 50_000):
        some = values[first : first + 50_000]
        yield from map(str, some.astype(np.int64).tolist()) if whole else map("{:.10g}".format, some.tolist())


def _puzzle_columns(
    puzzle: Puzzle, path: bytes, shown: set[int]
) -> tuple[dict[int, object], dict[int, Sequence[int]], dict[str, Iterable[str]]]:
    """The tile and the board at the shown steps, and the CSV's columns for them."""
    drawn = puzzle.cells <= LARGEST_DRAWN_BOARD
    boards: dict[int, Sequence[int]] = {0: puzzle.start} if drawn else {}
    names = [str(tile) for tile in range(puzzle.cells)]
    tiles = [""]
    for step, (tile, board) in enumerate(puzzle.play(path), 1):
        tiles.append(names[tile])
        if drawn and step in shown:
            boards[step] = tuple(board)
    columns: dict[str, Iterable[str]] = {"tile": tiles}
    if puzzle.cells * len(path) <= _MOST_TILES_IN_CSV:
        columns["board"] = _board_texts(puzzle, tiles[1:])
    return {step: tiles[step] for step in shown}, boards, columns


def _board_texts(puzzle: Puzzle, moved_tiles: list[str]) -> Iterator[str]:
    words = [str(tile) for tile in puzzle.start]
    cell_of = {word: cell for cell, word in enumerate(words)}
    blank = cell_of["0"]
    yield " ".join(words)
    for tile in moved_tiles:
        source, cell_of[tile] = cell_of[tile], blank
        words[blank], words[source], blank = tile, "0", source
        yield " ".join(words)


def trace_labels(problem: Puzzle | Maze, trace: Json) -> list[str]:
    """Each node's state in words. A board too large to write is named by the moves that lead to it."""
    labels: list[str] = []
    for node in trace["nodes"]:
        if isinstance(problem, Maze):
            labels.append("{},{}".format(*node["state"]))
        elif node["state"]:
            labels.append(problem.write(node["state"]))
        else:
            labels.append(node["fate"] if node["parent"] is None else f"{labels[node['parent']]} {node['move']}")
    return labels


def trace_csv(trace: Json, labels: list[str]) -> bytes:
    nodes, file = trace["nodes"], io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["expansion", "state", "g", "h", "f", "bound", "successors", "frontier_size", "frontier_after"])
    for number, step in enumerate(trace["steps"], 1):
        taken = nodes[step["node"]]
        successors = [
            f"{nodes[n]['move']}: {labels[n]} (f={nodes[n]['f']:g}, {nodes[n]['fate']})" for n in step["successors"]
        ]
        frontier = [f"{labels[n]} (f={nodes[n]['f']:g})" for n in step["frontier"]]
        values = [f"{taken[name]:g}" for name in "ghf"]
        bound = f"{step['bound']:g}" if "bound" in step else ""
        writer.writerow(
            [number, labels[step["node"]], *values, bound, "; ".join(successors), step["waiting"], "; ".join(frontier)]
        )
    return file.getvalue().encode()
