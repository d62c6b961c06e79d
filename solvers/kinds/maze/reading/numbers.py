"""Numbers that are not what they first seem: labels of rows and columns, tile ids, codes or coordinates."""

import re
import string
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from solvers.formats.grid import DEAREST_CELL
from solvers.formats.outline import WALLED_SHARE, border_of, makes_frame
from solvers.formats.refusals import AS_COSTS, AS_EDGES, SAY_WHAT_IT_IS, NoProblem, needs_option
from solvers.formats.symbols import is_mark, listed, shown, spelt
from solvers.formats.table import Table
from solvers.formats.tiled.tilesets import TILE_BITS
from solvers.kinds.hints import Hints
from solvers.runtime.errors import InputError, Mend

_CORNERS = ("", "row", "index", "unnamed: 0")
_MOST_TILE_KINDS = 64
_MOST_TILES = 1 << 20
_LEAST_RECORDS = {1: 2, 2: 4, 3: 9}  # by columns: from this many rows on, they look like a list of points or edges
_SURELY_A_RULER = 8


def _counts_up(texts: Sequence[str]) -> bool:
    """0, 1, 2 or 1, 2, 3 or A, B, C; over single characters, digits that start again after 9."""
    counting = [str(number) for number in range(len(texts) + 1)]
    digits = [number[-1] for number in counting]
    letters = list(string.ascii_uppercase[: len(texts)]) if len(texts) > 2 else None
    return len(texts) > 1 and list(texts) in (counting[:-1], counting[1:], digits[:-1], digits[1:], letters)


def without_labels(table: Table, cells: str | None) -> tuple[Table, tuple[str, ...]]:
    """Drop a first row or column that only counts the others, where the rest shows that it is no part of the grid."""
    if min(table.shape) < 2:
        return table, ()
    top = _texts(table, table.ids[0])
    side = _texts(table, table.ids[:, 0])
    every = slice(None)
    after_the_first = slice(1, None)
    if _has_header_and_row_numbers(top, side):
        inner = table.part(after_the_first, after_the_first)
        return inner, ("The header and the column of row numbers were skipped.",)
    if _names_the_columns(top, table):
        return table.part(after_the_first), ("The first row names the columns, and was skipped.",)
    if cells == "costs":
        return table, ()

    filled_top = [text for text in top if text]
    candidates = (("row", filled_top, (after_the_first,)), ("column", side, (every, after_the_first)))
    for name, texts, rest in candidates:
        if len(texts) > 2 and _counts_up(texts):
            inner = table.part(*rest)
            if _are_labels(name, texts, table, inner, cells):
                inner, more = without_labels(inner, cells)
                return inner, (f"The first {name} only counts the others, and was skipped.", *more)
    return table, ()


def _texts(table: Table, ids: np.ndarray) -> list[str]:
    return [spelt(table.symbol(number)) for number in ids.tolist()]


def _has_header_and_row_numbers(top: list[str], side: list[str]) -> bool:
    """As pandas or R writes a table: the columns are 0, 1, 2 or V1, V2, V3, and the rows are numbered too."""
    is_header = _counts_up(top[1:]) or all(re.fullmatch(r"[^\W\d]+\d+", text) for text in top[1:])
    return top[0].lower() in _CORNERS and is_header and _counts_up(side[1:])


def _names_the_columns(top: list[str], table: Table) -> bool:
    """Whether the first row is of names that all differ, and that are the table's only words."""
    are_names = all(text.isalpha() and not is_mark(text) for text in top)
    if not are_names or len(set(top)) < len(top):
        return False
    return set(table.words) == set(top) and all(table.count(text) == 1 for text in top)


def _are_labels(name: str, texts: list[str], whole: Table, inner: Table, cells: str | None) -> bool:
    if texts[0] == "A" or not len(inner.numbers):
        return True
    if min(inner.shape) < 2 or whole.counts.min() == whole.counts.max():
        return False  # too little to tell by; or one board, or two
    if name == "row" and inner.counts.max() == 1 and inner.numbers.max() <= inner.ids.size:
        return True  # above a board
    if inner.count(0.0) and inner.numbers.max() <= 3:  # above codes
        if not whole.holds_only(0, 1, 2, 3) or [whole.count(2.0), whole.count(3.0)] != [1, 1]:
            return True
        if inner.count(3.0) or cells == "walls":
            return False  # its 2 is the start
    elif whole.counts.max() <= 2 or (len(texts) < _SURELY_A_RULER and (texts[0] != "0" or name == "column")):
        return False
    raise needs_option(
        f"the first {name} may be a header that only counts the others. If so, delete it.",
        whole.lines[0],
        Mend("it is part of a maze of walls", "cells=walls"),
        AS_COSTS,
    )


def without_flips(table: Table, hints: Hints) -> Table:
    """In a layer that Tiled exports as CSV, a flipped tile has flags in its top bits, and may so be negative."""
    flagged = table.numbers[np.abs(table.numbers) > TILE_BITS]
    if not len(flagged) or table.words or not table.is_whole or np.abs(flagged).max() >= 2**32:
        return table
    are_tiles = hints.cells != "costs" and (hints.wall or hints.open or table.numbers[0] < 0)
    if not are_tiles or set(flagged.tolist()) & set(hints.named) or (flagged % (TILE_BITS + 1) > _MOST_TILES).any():
        return table
    numbers = np.where(np.abs(table.numbers) > TILE_BITS, table.numbers % (TILE_BITS + 1), table.numbers)
    return replace(Table.of_numbers(numbers[table.ids]), lines=table.lines, label=table.label)


def check_costs(table: Table, costs: np.ndarray) -> None:
    """`costs` are the table's numbers that are to be paid."""
    if (costs < 0).any():
        lowest = float(costs[0])
        sort = NoProblem if (costs < 0).sum() > 3 else InputError
        message = f"the cost {shown(lowest)} is negative. Write a cost above 0."
        as_a_wall = Mend("it is a wall", f"wall={shown(lowest)} cells=costs")
        raise needs_option(message, table.line_of(lowest), as_a_wall, sort=sort)
    for cost in costs[(costs > DEAREST_CELL) | (costs > 0) & (costs < 1 / DEAREST_CELL)][:1].tolist():
        raise InputError(
            f"the cost {shown(cost)} is past the limits of 1e-12 and 1e12. Write 0 for a wall.", table.line_of(cost)
        )


def refuse_other_numbers(table: Table) -> None:
    """Numbers pass for costs only if they do not look like something else."""
    rows, columns = table.shape
    numbers = table.numbers
    line = table.lines[0]
    if not table.words and (rows >= _LEAST_RECORDS.get(columns, rows + 1) or _may_be_edges(table)):
        message = f"{rows:,} rows of {columns} look like a list of coordinates or other records, not a grid."
        raise needs_option(message, line, AS_COSTS, AS_EDGES, sort=NoProblem)
    if len(numbers) > _MOST_TILE_KINDS or not table.is_whole:
        return
    rare = [number for number in numbers.tolist() if number > 1]
    has_marks = table.count(0.0) and table.count(1.0) and len(rare) <= 3 and set(map(table.count, rare)) == {1}
    if has_marks and (4 * table.count(0.0) >= rows * columns or makes_frame(table.mask(1.0))):
        raise needs_option(
            f"this looks like a maze of 0 and 1, in which {listed(rare)} would have no meaning. {SAY_WHAT_IT_IS}",
            table.line_of(rare[-1]),
            Mend(f"{shown(rare[-1])} is the goal", f"wall=1 goal={shown(rare[-1])}", may_hide=True),
            AS_COSTS,
        )
    if (len(numbers) == 2 and numbers[0] == 0) or _is_walled_in(table):
        commonest = table.symbol(int(np.bincount(border_of(table.ids)).argmax()))
        raise needs_option(
            "these look like tile numbers, not costs. Name the walls with wall=TILES, or the ground with open=TILES.",
            line,
            Mend(f"{shown(commonest)} is the only wall", f"wall={shown(commonest)}"),
            AS_COSTS,
        )


def _may_be_edges(table: Table) -> bool:
    """Whether each row of three joins two different nodes, which are numbered with no gap."""
    if table.shape[1] != 3 or table.shape[0] < 4:
        return False
    pairs = table.numbers[table.ids[:, :2]]
    nodes = np.unique(pairs)
    are_distinct = len(np.unique(pairs, axis=0)) == len(pairs)
    has_no_loop = (pairs[:, 0] != pairs[:, 1]).all()
    are_numbered_in_turn = nodes[0] <= 1 and np.ptp(nodes) <= len(nodes)
    return bool(are_distinct and has_no_loop and are_numbered_in_turn)


def _is_walled_in(table: Table) -> bool:
    """Whether the border is of other stuff than the inside, and is neither 0 nor plain ground."""
    if min(table.shape) < 4:
        return False
    border = np.bincount(border_of(table.ids), minlength=len(table.counts))
    interior = np.bincount(table.ids[1:-1, 1:-1].ravel(), minlength=len(table.counts))
    frame = int(border.argmax())
    floor = int(interior.argmax())
    is_framed = border[frame] >= WALLED_SHARE * border.sum()
    if not isinstance(framing := table.symbol(frame), float) or (is_framed and framing == 0):
        return False
    floor_is_kept_in = 2 * interior[floor] >= interior.sum() and border[floor] <= max(2, border.sum() // 20)
    return bool(floor_is_kept_in or (is_framed and framing > 1))
