"""Boards as SVG: one board's shapes, and a figure of several."""

import functools
import math
import textwrap
from collections.abc import Sequence

from solvers.puzzle.model import Puzzle
from solvers.report.pages import render

_WIDEST, _CAPTION, _LINE, _MARGIN = 760, 20, 17, 8


@functools.lru_cache(maxsize=16)
def _template(rows: int, columns: int, side: int) -> str:
    """A tree draws thousands of boards, so all but the numbers is written once."""
    digits = len(str(rows * columns - 1))
    size = side * (0.62 if digits == 1 else 0.56 if digits == 2 else 0.42)
    lines = "".join(
        [
            *(f"M0 {side * row}h{side * columns}" for row in range(1, rows)),
            *(f"M{side * column} 0v{side * rows}" for column in range(1, columns)),
        ]
    )
    numbers = "".join(
        f'<text x="{side * (column + 0.5):g}" y="{side * (row + 0.5) + 0.36 * size:.1f}">{{}}</text>'
        for row in range(rows)
        for column in range(columns)
    )
    blank = f'<rect x="{{}}" y="{{}}" width="{side}" height="{side}" fill="#c4c4c4"/>'
    lines += f"M0 0h{side * columns}v{side * rows}H0z"
    frame = f'<path d="{lines}" fill="none" stroke="#000" stroke-width="{side / 30:.2f}"/>'
    return f'{blank}{frame}<g font-size="{size:.1f}" text-anchor="middle">{numbers}</g>'


def board_shapes(tiles: Sequence[int], columns: int, side: int) -> str:
    """Of numbers alone, so it is safe in a page. Its corner is at 0, 0."""
    row, column = divmod(tiles.index(0), columns)
    return _template(len(tiles) // columns, columns, side).format(
        column * side, row * side, *(tile or "" for tile in tiles)
    )


def boards_svg(puzzle: Puzzle, boards: Sequence[tuple[Sequence[int], str]], caption: str = "", side: int = 36) -> bytes:
    """Each board with its label, in as many rows as it takes."""
    gap = max(16, side)
    across, down = max(puzzle.columns * side, 40) + gap, puzzle.rows * side + _CAPTION + gap // 2
    in_a_row = min(len(boards), max(2, _WIDEST // across))
    width, height = in_a_row * across - gap + 2 * _MARGIN, math.ceil(len(boards) / in_a_row) * down + _MARGIN
    placed = [
        (
            _MARGIN + place % in_a_row * across,
            _MARGIN + place // in_a_row * down,
            board_shapes(tiles, puzzle.columns, side),
            label,
        )
        for place, (tiles, label) in enumerate(boards)
    ]
    lines = [(height + _LINE * number, line) for number, line in enumerate(textwrap.wrap(caption, width * 2 // 15))]
    below = puzzle.columns * side / 2, puzzle.rows * side + 15
    return render("figure.html", boards=placed, below=below, lines=lines, size=(width, height + _LINE * len(lines)))
