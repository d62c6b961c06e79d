"""Edges with no arrow and no header: two names on a line, and perhaps a cost."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from solvers.formats.symbols import NUMBER
from solvers.formats.text import Line, delimiter_of, split_cells
from solvers.kinds.graph.network import NetworkBuilder
from solvers.kinds.graph.reading.drafts import GraphDraft, at_line, content_of, direction_choice, draft_of, head_of
from solvers.runtime.errors import InputError, quoted

_THE_END = re.compile(r"\W*(end([ _]of[ _](input|file))?|eof)\W*", re.IGNORECASE)
_NAME = re.compile(r"\w[^:=<>→|\[\]{}]*")
_HEADING = re.compile(r"(point|id)[ _]?[12ab]|u|v|start|end|(from|to)[ _]?node[ _]?(id)?", re.I)
_FRACTION = re.compile(r"-?\d+\.\d*[1-9]\d*")  # a coordinate, and no name
_MOST_COUNT_LINES = 2


def _rows(lines: Iterator[Line], delimiter: str | None) -> Iterator[tuple[Line, list[str]]]:
    for line in lines:
        if not line.text.lstrip().startswith(("#", "%", "//")) and not _THE_END.fullmatch(line.text[:40]):
            text = line.text.partition(" #")[0].strip()
            cells = split_cells(Line(line.number, text), delimiter or (" " if '"' in text else None))
            cells = cells if len(cells) > 1 else text.split()
            if filled := [cell for cell in cells if cell]:
                yield line, filled


def _sample(text: str) -> tuple[str | None, int, list[list[str]]]:
    """The separator, the cells to an edge, and the first rows."""
    head = [line for line in head_of(text) if not _THE_END.fullmatch(line.text)]
    delimiter = delimiter_of(head) if head else None
    rows = [cells for _, cells in _rows(iter(head), delimiter)]
    counts = Counter(map(len, rows))
    return delimiter, max(counts, key=lambda width: (counts[width], width), default=0), rows


def is_edge_list(text: str, is_expected: bool) -> bool:
    """Unless a graph is expected, only names with a cost are enough: rows of numbers may be a grid."""
    _, width, rows = _sample(text)
    edges = [row for row in rows if len(row) == width in (2, 3) and all(map(_NAME.fullmatch, row[:2]))]
    edges = [row for row in edges if all(map(NUMBER.fullmatch, row[2:]))]
    if not is_expected:
        edges = [row for row in edges if row[2:] and not any(map(NUMBER.fullmatch, row[:2]))]
    has_our_own_lines = any(row[0].lower() in ("start", "goal") and len(row) != width for row in rows if row)
    return 2 * len(edges) > len(rows) and not has_our_own_lines


def read_edge_list(text: str, both_ways: bool) -> GraphDraft:
    delimiter, width, _ = _sample(text)
    rows = _rows(content_of(text), delimiter)
    first = list(itertools.islice(rows, _MOST_COUNT_LINES + 1))
    above = list(itertools.takewhile(lambda row: _is_above_the_edges(row[1], width), first[:_MOST_COUNT_LINES]))
    builder, number = NetworkBuilder(), [1]
    with at_line(number):
        for line, cells in itertools.chain(first[len(above) :], rows):
            number[0] = line.number
            if len(cells) != width or width not in (2, 3) or any(map(_FRACTION.fullmatch, cells[:2])):
                raise InputError(
                    f"{quoted(line.text.strip())} is no edge. Write two names and a cost, as in "
                    "A B 4, and put a name with spaces in quotes."
                )
            cost = (
                cells[2].replace(",", ".") if cells[2:] and not re.search(r",\d{3}$", cells[2]) else "".join(cells[2:])
            )
            builder.edge(cells[0], cells[1], cost or 1, both_ways)
        for line, cells in above:
            if len(cells) == width and any(name in builder.numbers for name in cells[:2]):
                raise InputError(f"{quoted(cells[-1])} is no cost. Write a number.", line.number)
        if width == 2 and not above and builder.edges > 1:
            _refuse_a_line_of_counts(first[0], builder)
        skipped = tuple(
            f"Line {line.number}, {quoted(line.text.strip())}, was skipped as a header." for line, _ in above
        )
        return draft_of(builder, "Read as a list of edges.", choices=skipped + direction_choice(builder))


def _is_above_the_edges(cells: list[str], width: int) -> bool:
    """A header, or the counts of the nodes and the edges."""
    if len(cells) < width:
        return all(map(str.isdecimal, cells))
    is_headed = all(map(_HEADING.fullmatch, cells[:2]))
    return len(cells) == width and (not re.search(r"\d", cells[2]) if width == 3 else is_headed)


def _refuse_a_line_of_counts(first: tuple[Line, list[str]], builder: NetworkBuilder) -> None:
    line, (nodes, edges) = first
    if edges == str(builder.edges - 1) and nodes.isdecimal() and int(nodes) + 2 >= len(builder.numbers):
        raise InputError(
            "this line may be an edge, or the counts of the nodes and the edges. If it is the counts, put # before it; "
            "if it is an edge, move it down.",
            line.number,
        )
