"""A path as a step table: some rows for a page, and every row as a CSV."""

import csv
import gzip
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvers.report.view import View
from solvers.report.words import as_text_cell
from solvers.search.problem import Problem
from solvers.search.records import Trace
from solvers.search.result import Run

_LAST_ROWS = 20
_LONGEST_PLAIN_CSV = 5000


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
    shown = range(len(g)) if len(g) <= most else [*range(most - _LAST_ROWS), *range(len(g) - _LAST_ROWS, len(g))]
    own = view.step_columns(run, shown)
    rows = [Step(n, own.moves[n], own.whats[n], own.boards.get(n), g[n], h[n], f[n]) for n in shown]

    columns = {"step": as_texts(np.arange(len(g))), **own.in_csv, "g": as_texts(g), "h": as_texts(h), "f": as_texts(f)}
    lines = map(",".join, zip(*columns.values()))
    file, content = f"{stem}-steps.csv", ",".join(columns).encode() + b"\n"
    if len(g) <= _LONGEST_PLAIN_CSV and not own.is_bulky:
        return StepTable(rows, len(g) - len(rows), file, content + "\n".join([*lines, ""]).encode())
    return StepTable(rows, len(g) - len(rows), f"{file}.gz", _gzipped(content, lines))


def _gzipped(header: bytes, lines: Iterator[str]) -> bytes:
    file = io.BytesIO()
    with gzip.GzipFile(fileobj=file, mode="wb", compresslevel=1, mtime=0) as stream:
        stream.write(header)
        while some := list(itertools.islice(lines, 50_000)):
            stream.write("\n".join([*some, ""]).encode())
    return file.getvalue()


def as_texts(values: np.ndarray) -> Iterable[str]:
    """Lazily, as a path may have millions of steps."""
    whole = bool((values % 1 == 0).all() and values.max() < 2**62)
    for first in range(0, len(values), 50_000):
        some = values[first : first + 50_000]
        yield from map(str, some.astype(np.int64).tolist()) if whole else map("{:.10g}".format, some.tolist())


def trace_csv(trace: Trace, labels: list[str]) -> bytes:
    nodes, file = trace["nodes"], io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["expansion", "state", "g", "h", "f", "bound", "successors", "frontier_size", "frontier_after"])
    for number, step in enumerate(trace["steps"], 1):
        taken = nodes[step["node"]]
        successors = [
            f"{nodes[n]['move']}: {labels[n]} (f={nodes[n]['f']:g}, {nodes[n]['fate']})" for n in step["successors"]
        ]
        frontier = [f"{labels[n]} (f={nodes[n]['f']:g})" for n in step["frontier"]]
        values = [f"{value:g}" for value in (taken["g"], taken["h"], taken["f"])]
        bound = f"{step['bound']:g}" if "bound" in step else ""
        state, made, waiting = map(as_text_cell, (labels[step["node"]], "; ".join(successors), "; ".join(frontier)))
        writer.writerow([number, state, *values, bound, made, step["waiting"], waiting])
    return file.getvalue().encode()
