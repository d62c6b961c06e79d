"""A path as a step table: some rows for a page, and every row as a CSV."""

import csv
import io
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvers.reports.pages import as_bytes
from solvers.reports.view import View
from solvers.reports.words import as_text_cell
from solvers.search.directions import NAMES, NO_MOVE
from solvers.search.problem import Problem
from solvers.search.records import Trace
from solvers.search.result import Run, format_cell

_LAST_ROWS = 20
_LONGEST_PLAIN_CSV = 5000
_FEW_VALUES, _ROWS_AT_ONCE, _GZIP = 64, 100_000, 31
_MOVE_NAMES = np.array([*NAMES, ""], "S2")


class Step(NamedTuple):
    step: int
    move: str
    what: str  # the tile moved, or the cell entered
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


def step_table(problem: Problem, view: View, run: Run, estimates: list[float] | None, stem: str) -> StepTable:
    g = np.append(0, np.cumsum(problem.costs_along(run)))
    h = np.array(estimates, float) if estimates else np.zeros(len(g))
    f, most = run.entry.g_weight * g + run.entry.h_weight * h, view.most_step_rows
    shown = [*range(len(g))] if len(g) <= most else [*range(most - _LAST_ROWS), *range(len(g) - _LAST_ROWS, len(g))]
    own = view.step_columns(run, shown)
    values = zip(shown, *(column[shown].tolist() for column in (g, h, f)))
    rows = [Step(n, own.moves[n], own.whats[n], own.boards.get(n), *costs) for n, *costs in values]
    file, pieces = f"{stem}-steps.csv", _csv_pieces(own.in_csv, {"g": g, "h": h, "f": f})
    if len(g) <= _LONGEST_PLAIN_CSV and not own.is_bulky:
        return StepTable(rows, len(g) - len(rows), file, b"".join(pieces))
    packer = zlib.compressobj(1, wbits=_GZIP)
    return StepTable(rows, len(g) - len(rows), f"{file}.gz", b"".join([*map(packer.compress, pieces), packer.flush()]))


def _csv_pieces(parts: Iterable[Mapping[str, np.ndarray]], last: Mapping[str, np.ndarray]) -> Iterator[bytes]:
    """By whole arrays of padded text, as a path may have millions of steps."""
    first = 0
    for part in parts:
        count = len(next(iter(part.values())))
        columns = {"step": as_texts(np.arange(first, first + count)), **part}
        columns |= {name: as_texts(values[first : first + count]) for name, values in last.items()}
        if not first:
            yield ",".join(columns).encode() + b"\n"
        commas = np.full((count, 1), ord(","), np.uint8)
        lines = np.hstack(
            [piece for texts in columns.values() for piece in (texts.view(np.uint8).reshape(count, -1), commas)]
        )
        lines[:, -1] = ord("\n")
        yield lines.tobytes().translate(None, b"\0")
        first += count


def in_parts(count: int) -> Iterator[slice]:
    return (slice(first, first + _ROWS_AT_ONCE) for first in range(0, count, _ROWS_AT_ONCE))


def as_texts(values: np.ndarray) -> np.ndarray:
    """Bytes, padded with NUL on either side."""
    if len(values) < _FEW_VALUES or (values % 1).any() or values.max() >= 2**32:
        distinct, places = np.unique(values, return_inverse=True)
        return np.array(list(map(format_cell, distinct.tolist())), np.bytes_)[places]
    left, digits = values.astype(np.uint32), np.zeros((len(values), len(str(int(values.max())))), np.uint8)
    for place in range(1, digits.shape[1] + 1):
        digits[:, -place] = (left % 10 + ord("0")) * ((left > 0) | (place == 1))
        left //= 10
    return digits.view(f"S{digits.shape[1]}").ravel()


def as_cells(texts: Sequence[str]) -> np.ndarray:
    """A user's words, in quotes."""
    return np.array([as_bytes('"' + as_text_cell(text).replace('"', '""') + '"') for text in texts])


def move_texts(path: bytes) -> np.ndarray:
    """Of the move into each state."""
    return _MOVE_NAMES[np.frombuffer(bytes([NO_MOVE]) + path, np.uint8)]


def trace_csv(trace: Trace, labels: list[str]) -> bytes:
    nodes, file = trace["nodes"], io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["expansion", "state", "g", "h", "f", "bound", "successors", "frontier_size", "frontier_after"])
    for number, step in enumerate(trace["steps"], 1):
        taken = nodes[step["node"]]
        successors = [
            f"{nodes[n]['move']}: {labels[n]} (f={format_cell(nodes[n]['f'])}, {nodes[n]['fate']})"
            for n in step["successors"]
        ]
        frontier = [f"{labels[n]} (f={format_cell(nodes[n]['f'])})" for n in step["frontier"]]
        values = map(format_cell, (taken["g"], taken["h"], taken["f"]))
        bound = format_cell(step["bound"]) if "bound" in step else ""
        state, made, waiting = map(as_text_cell, (labels[step["node"]], "; ".join(successors), "; ".join(frontier)))
        writer.writerow([number, state, *values, bound, made, step["waiting"], waiting])
    return file.getvalue().encode()
