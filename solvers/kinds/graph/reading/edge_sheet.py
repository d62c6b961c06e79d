"""A graph as a CSV of edges under its header."""

import contextlib
import itertools
import re
from collections.abc import Sequence

from solvers.formats.text import split_cells
from solvers.kinds.graph.network import NetworkBuilder
from solvers.kinds.graph.reading.drafts import GraphDraft, at_line, content_of, direction_choice, draft_of, head_of
from solvers.runtime.errors import InputError, quoted

_MOST_TITLES = 10
_AMOUNT = re.compile(r"([$€£]?)\s*([-+]?[\d.,]*\d(?:[eE][-+]?\d+)?)\s*([^\d\s][^\d]*)?")
_MEASURE = re.compile(r"dist|length|\btime|duration|price|fare|\b(km|miles|minutes|hours)\b")
_NODE = "(node|vertex|city|station)[ _]?"
_ENDS = (re.compile(f"from|source|src|origin|{_NODE}[1a]"), re.compile(f"to|target|dst|dest(ination)?|{_NODE}[2b]"))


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
    builder, header = NetworkBuilder(), _header(text)
    if header is None:
        raise InputError("a sheet of edges needs the header from,to,cost. Add it.", 1)
    titles, delimiter, names = header
    first, *sample = head_of(text)[titles:]
    tail, head = (next(place for place, name in enumerate(names) if end.fullmatch(name)) for end in _ENDS)
    with at_line(number := [first.number]):
        cost = _cost_column(names, [tail, head], [split_cells(line, delimiter) for line in sample[:20]])
        units: set[str] = set()
        kind = names.index("type") if "type" in names else len(names)  # as Gephi writes it
        for line in itertools.dropwhile(lambda line: line.number <= first.number, content_of(text)):
            number[0], cells = line.number, list(split_cells(line, delimiter))
            if len(cells) == 1 and cells[0].startswith("#"):
                continue
            if any(cells[len(names) :]) or len(cells) <= max(tail, head, cost or 0):
                raise InputError(f"this row has {len(cells)} cells, and the header {len(names)}. Make them agree.")
            paid = "1" if cost is None else cells[cost]
            paid, unit = (paid, "") if paid.isdecimal() else _with_its_unit(paid)
            units.add(unit)
            if cost is not None and (len(units) > 1 or not paid):
                raise InputError(
                    f"the cost {quoted(cells[cost])}, under {quoted(names[cost])}, is no number in the unit of the "
                    "other rows. Write every cost as a number, in one unit."
                )
            paid = paid.replace(",", ".") if delimiter == ";" and not re.search(r",\d{3}$", paid) else paid
            is_undirected = kind < len(cells) and cells[kind].lower() == "undirected"
            builder.edge(cells[tail], cells[head], paid, both_ways or is_undirected)
        choices = [] if cost is None or names[cost] == "cost" else [f"The column {quoted(names[cost])} is the cost."]
        if cost is None and any(name for place, name in enumerate(names) if place not in (tail, head, kind)):
            choices.append("No column holds a cost, so each edge costs 1.")
        choices += direction_choice(builder)
        return draft_of(builder, "Read as a sheet of edges.", choices=tuple(choices))
