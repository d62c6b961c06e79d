"""A graph as a CSV of edges under its header."""

import contextlib
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from solvers.formats.text import split_cells
from solvers.kinds.graph.network import NetworkBuilder
from solvers.kinds.graph.reading.drafts import GraphDraft, at_line, content_of, direction_choice, draft_of, head_of
from solvers.runtime.errors import InputError, quoted

_MOST_TITLES = 10
_AMOUNT = re.compile(r"([$€£]?)\s*([-+]?[\d.,]*\d(?:[eE][-+]?\d+)?)\s*([^\d\s][^\d]*)?")
_MEASURE = re.compile(r"dist|length|\btime|duration|price|fare|\b(km|miles|minutes|hours)\b")
_NODE = "(node|vertex|city|station)[ _]?"
_ENDS = (re.compile(f"from|source|src|origin|{_NODE}[1a]"), re.compile(f"to|target|dst|dest(ination)?|{_NODE}[2b]"))


class _Columns(NamedTuple):
    tail: int
    head: int
    cost: int | None
    edge_type: int  # directed or undirected, as Gephi writes it; past the last column if there is none


def _header(text: str) -> tuple[int, str, list[str]] | None:
    """How many lines of titles stand above it, the separator, and the headings."""
    for (titles, line), delimiter in itertools.product(enumerate(head_of(text)[:_MOST_TITLES]), ",;\t"):
        with contextlib.suppress(InputError):
            names = [cell.lower() for cell in split_cells(line, delimiter)]
            if all(any(map(end.fullmatch, names)) for end in _ENDS):
                return titles, delimiter, names
    return None


def is_edge_sheet(text: str) -> bool:
    return _header(text) is not None


def _cost_column(names: list[str], ends: list[int], rows: list[Sequence[str]]) -> int | None:
    """By its heading; else the one other column that holds numbers."""
    others = [place for place, name in enumerate(names) if place not in ends and name not in ("", "id", "key")]
    by_heading = (
        [place for place in others if re.search(word, names[place])] for word in ("cost", r"^(edge)?[ _]?weights?\b")
    )
    numeric = [n for n in others if any(_AMOUNT.fullmatch("".join(row[n:][:1])) for row in rows)]
    measured = [place for place in others if _MEASURE.search(names[place])]
    columns = next(filter(None, by_heading), sorted({*numeric, *measured}))
    if len(columns) > 1:
        headings = " or ".join(quoted(names[place]) for place in columns)
        raise InputError(f"the cost could be {headings}. Head one column cost.")
    return columns[0] if columns else None


def _with_its_unit(text: str) -> tuple[str, str]:
    amount = _AMOUNT.fullmatch(text)
    return (amount[2], amount[1] + (amount[3] or "")) if amount else ("", "")


def read_edge_sheet(text: str, both_ways: bool) -> GraphDraft:
    header = _header(text)
    if header is None:
        raise InputError("a sheet of edges needs the header from,to,cost. Add it.", 1)
    titles, delimiter, names = header
    first, *sample = head_of(text)[titles:]
    builder = NetworkBuilder()
    with at_line(number := [first.number]):
        columns = _columns(names, [split_cells(line, delimiter) for line in sample[:20]])
        tail, head, cost, edge_type = columns
        last_needed = max(tail, head, cost or 0)
        units: set[str] = set()
        for line in itertools.dropwhile(lambda line: line.number <= first.number, content_of(text)):
            number[0] = line.number
            cells = list(split_cells(line, delimiter))
            if len(cells) == 1 and cells[0].startswith("#"):
                continue
            if any(cells[len(names) :]) or len(cells) <= last_needed:
                raise InputError(f"this row has {len(cells)} cells, and the header {len(names)}. Make them agree.")
            paid = "1" if cost is None else _cost_in(cells[cost], names[cost], delimiter, units)
            is_undirected = edge_type < len(cells) and cells[edge_type].lower() == "undirected"
            builder.edge(cells[tail], cells[head], paid, both_ways or is_undirected)
        choices = (*_cost_choice(names, columns), *direction_choice(builder))
        return draft_of(builder, "Read as a sheet of edges.", choices=choices)


def _columns(names: list[str], rows: list[Sequence[str]]) -> _Columns:
    tail, head = (next(place for place, name in enumerate(names) if end.fullmatch(name)) for end in _ENDS)
    edge_type = names.index("type") if "type" in names else len(names)
    return _Columns(tail, head, _cost_column(names, [tail, head], rows), edge_type)


def _cost_in(cell: str, heading: str, delimiter: str, units: set[str]) -> str:
    """The cell's number. Its unit is added to `units`, as all rows must have the same."""
    if cell.isdecimal():
        cost = cell
        units.add("")
    else:
        cost, unit = _with_its_unit(cell)
        units.add(unit)
    if len(units) > 1 or not cost:
        raise InputError(
            f"the cost {quoted(cell)}, under {quoted(heading)}, is no number in the unit of the "
            "other rows. Write every cost as a number, in one unit."
        )
    # Sheets with semicolons have decimal commas, but a comma before three digits may mark thousands.
    if delimiter == ";" and not re.search(r",\d{3}$", cost):
        return cost.replace(",", ".")
    return cost


def _cost_choice(names: list[str], columns: _Columns) -> list[str]:
    """Tells the user where the costs came from, unless that is obvious."""
    if columns.cost is not None:
        heading = names[columns.cost]
        return [] if heading == "cost" else [f"The column {quoted(heading)} is the cost."]
    used = (columns.tail, columns.head, columns.edge_type)
    has_unused_columns = any(name for place, name in enumerate(names) if place not in used)
    return ["No column holds a cost, so each edge costs 1."] if has_unused_columns else []
