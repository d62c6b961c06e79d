"""The batch as pandas tables, and as results.csv and hunts.csv."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from solvers.reports.pages import as_bytes
from solvers.reports.subject import HUNT_FIELDS, RUN_ROW, STATUSES, Summary
from solvers.reports.words import as_text_cell
from solvers.search.algorithm import Algorithm
from solvers.search.result import COUNTS

_CSV_ROWS_AT_ONCE = 2000  # lines of the input
_OF_A_LINE = ["directory", "source", "kind", "name", "page", "optimum", "bucket"]


class Row(NamedTuple):
    """One line of the input, finished."""

    source: str
    summary: Summary
    algorithms: tuple[str, ...]
    name: str = ""
    bucket: int | None = None


def run_table(rows: Sequence[Row]) -> pd.DataFrame:
    """A row for each line and algorithm. `line` is the line's place in `rows`."""
    parts = [row.summary.runs[[row.summary.algorithms.index(name) for name in row.algorithms]] for row in rows]
    table = pd.DataFrame(np.frombuffer(b"".join(part.tobytes() for part in parts), RUN_ROW))
    table.insert(0, "algorithm", pd.Categorical([name for row in rows for name in row.algorithms]))
    table["status"] = pd.Categorical.from_codes(table["status"], STATUSES)
    for count in COUNTS:
        if (untold := table[count] < 0).any():
            table[count] = table[count].astype("float64" if count == "seconds" else "Int64").mask(untold)
    table["line"] = np.repeat(np.arange(len(rows)), [len(part) for part in parts])
    return table


def _of_the_line(row: Row) -> tuple:
    summary, page = row.summary, f"{row.summary.directory}/index.html" if row.summary.has_page else ""
    source, name = map(as_text_cell, (row.source, row.name))
    return summary.directory, source, summary.kind, name, page, summary.verdict.known_optimum, row.bucket


def results_csv(rows: Sequence[Row]) -> bytes:
    pieces = []
    for first in range(0, max(len(rows), 1), _CSV_ROWS_AT_ONCE):
        some = rows[first : first + _CSV_ROWS_AT_ONCE]
        table = run_table(some)
        front = pd.DataFrame(map(_of_the_line, some), columns=_OF_A_LINE, dtype=object).astype({"optimum": float})
        front = front.iloc[table.pop("line")].reset_index(drop=True)
        table["optimal"] = table["optimal"].map({1: "true", 0: "false", -1: "", 2: "assumed"})
        table["seconds"] = table["seconds"].map("{:.6f}".format, na_action="ignore")
        table["algorithm"] = table["algorithm"].map(lambda name: as_text_cell(Algorithm.named(name).written))
        last = table.pop("max_depth")
        table = pd.concat([front.iloc[:, :3], table, front.iloc[:, 3:], last], axis=1)
        pieces.append(as_bytes(table.to_csv(index=False, header=not first, float_format="%.15g", lineterminator="\n")))
    return b"".join(pieces)


def hunts_csv(summaries: Iterable[Summary]) -> bytes:
    rows = [{"directory": summary.directory, **row} for summary in summaries for row in summary.hunt_rows]
    table = pd.DataFrame(rows, columns=["directory", *HUNT_FIELDS])
    return as_bytes(table.to_csv(index=False, float_format="%.15g", lineterminator="\n"))
