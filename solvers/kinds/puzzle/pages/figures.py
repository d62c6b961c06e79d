"""Boards side by side, as an SVG figure."""

import math
import textwrap
from collections.abc import Sequence

from solvers.kinds.puzzle.model import Puzzle
from solvers.reports.pages import render
from solvers.reports.problem.boards import board_shapes

_WIDEST, _CAPTION, _LINE, _MARGIN = 760, 20, 17, 8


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
