"""A board of numbers as SVG shapes, for a tree or a sheet."""

import functools
from collections.abc import Sequence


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
