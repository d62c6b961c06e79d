"""An adjacency matrix: the cell in a node's row and another's column is the cost of the edge between them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solvers.formats.grid import LARGEST_SIDE
from solvers.formats.refusals import needs_option
from solvers.formats.symbols import NUMBER, symbol_of
from solvers.formats.table import Cells, Table
from solvers.formats.text import Line, delimiter_of, split_cells, uncommented
from solvers.kinds.graph.network import NetworkBuilder
from solvers.kinds.graph.reading.drafts import GraphDraft, at_line, draft_of
from solvers.runtime.errors import InputError, Mend, quoted

_NO_EDGE = (0, -1, math.inf, "", "-")
_MOST_TITLES = 3


class Matrix(NamedTuple):
    rows: Sequence[Cells]
    lines: Sequence[int]
    labels: Sequence[str] = ()
    may_be_a_header: bool = False  # as they stand on one side only

    @classmethod
    def of_table(cls, table: Table) -> "Matrix | None":
        texts = table.texts()
        width = table.shape[1]
        return _square([texts[first : first + width] for first in range(0, len(texts), width)], table.lines)

    @property
    def has_no_loops(self) -> bool:
        """But for a slip, where labels show what it is."""
        loops = sum(symbol_of(row[place]) not in _NO_EDGE for place, row in enumerate(self.rows))
        return loops <= (1 if self.labels and not self.may_be_a_header else 0)


def matrix_in(lines: list[Line]) -> Matrix | None:
    """Below any titles, or a line with its size."""
    filled = uncommented(lines[: LARGEST_SIDE + 100])
    if not 1 < len(filled) <= LARGEST_SIDE + _MOST_TITLES:
        return None
    delimiter = delimiter_of(filled[-20:])
    last = _cells(filled[-1], delimiter)
    if not len(filled) - _MOST_TITLES - 1 <= len(last) <= len(filled) + 2:
        return None
    rows = [_cells(line, delimiter) for line in filled]
    numbers = [line.number for line in filled]
    for titles in range(min(_MOST_TITLES + 1, len(rows) - 1)):
        if matrix := _square(rows[titles:], numbers[titles:]):
            symbols = list(map(symbol_of, matrix.rows[-1]))
            words = sum(isinstance(symbol, str) and symbol not in _NO_EDGE for symbol in symbols)
            return matrix if 2 * words < len(symbols) else None  # else they are edges, such as A B 1
        if sum(map(bool, map(NUMBER.fullmatch, rows[titles]))) > 2:  # a row, which is not to be skipped
            break
    return None


def _cells(line: Line, delimiter: str | None) -> Cells:
    cells = split_cells(line, delimiter)
    return cells[0] if len(cells) == 1 and set(cells[0]) <= {"0", "1"} else cells


def _square(rows: Sequence[Cells], lines: Sequence[int]) -> Matrix | None:
    """The labels may stand above the columns, before the rows, or both."""
    if all(row and row[-1] == "" for row in rows) and len(rows[-1]) > len(rows):  # each row ends in a separator
        rows = [row[:-1] for row in rows]
    rows = _with_labels_first(rows)
    cases = (_labelled_in_one_order, _labelled_in_two_orders, _labelled_above, _labelled_on_the_left, _unlabelled)
    for case in cases:
        if matrix := case(rows, lines):
            return matrix
    return None


def _labelled_in_one_order(rows: Sequence[Cells], lines: Sequence[int]) -> Matrix | None:
    """The first column repeats the top row, whose corner may be missing."""
    top = list(rows[0])
    body = rows[1:]
    side = _first_column(body)
    repeats_the_top = len(body) > 1 and top[-len(body) :] == side and len(top) <= len(rows)
    if not repeats_the_top or not _are_distinct(side) or not _have_width(body, len(rows)):
        return None
    # A symmetric matrix with no labels repeats its top row too. Its corner is 0, and its costs seldom count up.
    may_be_costs = len(top) == len(rows) and NUMBER.fullmatch(top[0]) and all(map(NUMBER.fullmatch, side))
    if may_be_costs and (top[0] == "0" or not _count_up(side)):
        return None
    return Matrix([row[1:] for row in body], lines[1:], side)


def _labelled_in_two_orders(rows: Sequence[Cells], lines: Sequence[int]) -> Matrix | None:
    """The rows are put in the order of the columns."""
    top = list(rows[0])
    body = rows[1:]
    side = _first_column(body)
    names = top[-len(body) :]
    is_labelled = _are_words(side) or (top[0] == "" and _are_distinct(side))
    if not is_labelled or sorted(names) != sorted(side) or not _have_width(body, len(rows)):
        return None
    places = sorted(range(len(body)), key=lambda place: names.index(side[place]))
    return Matrix([body[place][1:] for place in places], [lines[1 + place] for place in places], names)


def _labelled_above(rows: Sequence[Cells], lines: Sequence[int]) -> Matrix | None:
    top = list(rows[0])
    if _are_words(top) and _have_width(rows, len(rows) - 1):
        return Matrix(rows[1:], lines[1:], top, may_be_a_header=True)
    return None


def _labelled_on_the_left(rows: Sequence[Cells], lines: Sequence[int]) -> Matrix | None:
    side = _first_column(rows)
    if _are_words(side) and _have_width(rows, len(rows) + 1):
        return Matrix([row[1:] for row in rows], lines, side, may_be_a_header=True)
    return None


def _unlabelled(rows: Sequence[Cells], lines: Sequence[int]) -> Matrix | None:
    if not _have_width(rows, len(rows)):
        return None
    has_labels = _are_words(_first_column(rows)) or _are_words(rows[0][1:])
    return None if has_labels else Matrix(rows, lines)


def _first_column(rows: Sequence[Cells]) -> list[str]:
    return [row[0] for row in rows if row]


def _have_width(rows: Sequence[Cells], width: int) -> bool:
    return all(len(row) == width for row in rows)


def _are_distinct(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)


def _count_up(cells: list[str]) -> bool:
    """From 0 or from 1."""
    numbers = [str(number) for number in range(len(cells) + 1)]
    return cells in (numbers[:-1], numbers[1:])


def _with_labels_first(rows: Sequence[Cells]) -> Sequence[Cells]:
    """A column of labels repeats the top row, wherever it stands. Its own heading is no number."""
    top = list(rows[0])
    if len(rows) < 3 or any(len(row) != len(rows) for row in rows) or len(set(top)) < len(top):
        return rows
    for place, heading in enumerate(top):
        if NUMBER.fullmatch(heading) or symbol_of(rows[place][place]) in _NO_EDGE:  # as on a bare matrix's diagonal
            continue
        if {row[place] for row in rows[1:]} == {*top} - {heading}:
            return [[row[place], *row[:place], *row[place + 1 :]] for row in rows] if place else rows
    return rows


def _are_words(cells: Sequence[str]) -> bool:
    symbols = list(map(symbol_of, cells))
    return len(set(symbols)) == len(cells) > 1 and all(isinstance(one, str) and one not in _NO_EDGE for one in symbols)


def may_be_a_graph(line: int) -> InputError:
    return needs_option(
        "this square has 0 or inf down its diagonal, as a graph's adjacency matrix has.",
        line,
        Mend("it is a graph", "format=matrix"),
        Mend("it is a maze", "format=numbers"),
    )


def is_like_a_matrix(table: Table, was_labelled: bool) -> bool:
    if table.shape[0] != table.shape[1] or table.shape[0] < 3 or len(table.counts) < 2:
        return False
    is_hollow = any((table.ids.diagonal() == table.id_of(none)).all() for none in (0.0, math.inf))
    return bool(is_hollow and (was_labelled or np.array_equal(table.ids, table.ids.T)))


def read_matrix(matrix: Matrix | None, both_ways: bool) -> GraphDraft:
    if matrix is None:
        raise InputError(
            "an adjacency matrix has as many rows as columns, and its labels, if any, are the same for both. Mend it."
        )
    names = matrix.labels or list(map(str, range(len(matrix.rows))))
    builder = NetworkBuilder()
    table = Table.of_rows(matrix.rows, matrix.lines)
    for word in table.words:
        if word not in _NO_EDGE:
            raise InputError(f"{quoted(word)} is no cost. Write a number, or 0 for no edge.", table.line_of(word))
    with at_line(number := [matrix.lines[0]]):
        for name in names:
            builder.node(name)
        for name, line, ids, has_edge in zip(names, matrix.lines, table.ids, ~table.mask(*_NO_EDGE)):
            number[0] = line
            for column, cost in zip(np.flatnonzero(has_edge).tolist(), table.numbers[ids[has_edge]].tolist()):
                builder.edge(name, names[column], cost, both_ways)
        choices = ["An edge goes from its row's node to its column's."] if (table.ids != table.ids.T).any() else []
        if not matrix.labels:
            choices.append("The nodes count from 0.")
        return draft_of(builder, "Read as an adjacency matrix.", choices=tuple(choices))
