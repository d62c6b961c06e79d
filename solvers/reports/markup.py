"""The pieces of a page that come by the thousand, and are so made here and kept, not in a template."""

import functools
from collections.abc import Collection, Sequence

from markupsafe import Markup

from solvers.search.records import Trace
from solvers.search.result import format_cost


@functools.lru_cache(maxsize=8192)
def number(value: float) -> Markup:
    return Markup(format_cost(value))


def board_markup(
    tiles: Sequence[int],
    columns: int,
    goal: Sequence[int] | None = None,
    style: str = "",
    ringed: Collection[int] = (),
    in_blank: str = "",
) -> Markup:
    """<i> is a tile, <b> a tile at home, and <u> the blank. All arguments are ours, so none needs escaping."""
    homes = goal or [0] * len(tiles)
    cells = [f"<b>{tile}</b>" if tile == home else f"<i>{tile}</i>" for tile, home in zip(tiles, homes)]
    cells[tiles.index(0)] = f"<u>{in_blank}</u>"
    for cell in ringed:
        cells[cell] = f'{cells[cell][:2]} class="ringed"{cells[cell][2:]}'
    label = " ".join(map(str, tiles))
    opening = f'<span class="board {style}" style="--columns:{columns}" role="img" aria-label="{label}">'
    return Markup(f"{opening}{''.join(cells)}</span>")


class DrawnStates(dict[int, Markup]):
    """Each node of a trace, drawn when it is first asked for: as a board, or else as its label within these tags."""

    def __init__(self, trace: Trace, labels: Sequence[str], columns: int, tags: str) -> None:
        self.nodes, self.labels, self.columns, self.tags = trace["nodes"], labels, columns, Markup(tags)

    def __missing__(self, node: int) -> Markup:
        board = self.columns and self.nodes[node]["state"]
        self[node] = board_markup(board, self.columns) if board else self.tags.format(self.labels[node])
        return self[node]
