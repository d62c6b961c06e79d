"""The batch's tables as files: summary.csv and summary.tex, and the tables by depth and by bucket."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from solvers.reports.pages import as_bytes
from solvers.reports.site.comparison import HEADINGS, Comparison
from solvers.reports.subject import Files
from solvers.reports.words import as_text_cell, counted, figure
from solvers.search.algorithm import Algorithm
from solvers.search.result import Json

_SPELT = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}", '"': "''", "×": r"$\times$", "–": "--",
}  # fmt: skip
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u0327"
_TEX_LETTERS = "ßæÆøØœŒłŁčČšŠžŽřŘěĚőŐűŰşŞğĞńŃśŚćĆźŹżŻ’"
_MOST_FLOATS, _MOST_DEPTHS, _ACROSS_A_TABLE = 12, 40, 3
_HEAD = "% Needs \\usepackage{booktabs}. summary.csv has these figures and more, unrounded.\n"


def summary_files(comparisons: Sequence[Comparison]) -> Files:
    standings = [row for comparison in comparisons for row in comparison.standings]
    files = {"summary.csv": _csv(standings, HEADINGS)}
    for name, attribute in (("by-depth.csv", "by_depth"), ("by-bucket.csv", "by_bucket")):
        if rows := [row for comparison in comparisons for row in getattr(comparison, attribute)]:
            files[name] = _csv(rows, list(rows[0]))
    tables = [table for comparison in comparisons if comparison.summaries for table in _tex_tables(comparison)]
    # LaTeX can hold back only so many tables at once.
    pieces = (table + ("\\clearpage\n" if number % _MOST_FLOATS == 0 else "") for number, table in enumerate(tables, 1))
    return files | {"summary.tex": as_bytes("\n".join([_HEAD, *pieces]))}


def _csv(rows: list[Json], columns: list[str]) -> bytes:
    named = [row | {"algorithm": as_text_cell(Algorithm.named(row["algorithm"]).written)} for row in rows]
    return as_bytes(pd.DataFrame(named, columns=columns).to_csv(index=False, float_format="%.12g", lineterminator="\n"))


def escaped(text: str) -> str:
    """A letter that plain LaTeX lacks is given by its number, so that the file always compiles."""

    def spelt(letter: str) -> str:
        base, *accents = list(unicodedata.normalize("NFD", letter))
        is_latin = ord(letter) < 256 and base.isascii() and base.isprintable() and set(accents) <= set(_ACCENTS)
        return _SPELT.get(letter) or (letter if is_latin or letter in _TEX_LETTERS else f"(U+{ord(letter):04X})")

    return re.sub(r"(?<=.)\{([*[])\}", r"\1", "".join(map(spelt, unicodedata.normalize("NFC", text))))


def _tex_table(caption: str, headings: list[tuple[str, str]], rows: list[list[str]]) -> str:
    """The first column names the rows."""
    cells = [list(map(escaped, row)) for row in rows]
    table = pd.DataFrame(cells, columns=pd.MultiIndex.from_tuples(headings), dtype=object)
    tabular = table.style.hide().to_latex(
        column_format="l" + "r" * (len(headings) - 1), hrules=True, multicol_align="c"
    )
    opening = "\\begin{table}[htbp]\n\\centering\\footnotesize\n"
    opening += "\\setlength{\\tabcolsep}{4pt}\\setlength{\\belowcaptionskip}{4pt}\n"
    return f"{opening}\\caption{{{escaped(caption)}}}\n{tabular}\\end{{table}}\n"


class _Column(NamedTuple):
    over: str  # the heading that it shares with its neighbours
    heading: str
    name: str
    decimals: int = 0
    unit: float = 1


_MEANS = {"mean": "mean", "median": "median", "geomean": "geom."}
_COST = [
    _Column("Problems", "all", "problems"),
    _Column("Problems", "solved", "solved"),
    _Column("Problems", "optimal", "optimal"),
    _Column("Cost", "mean", "mean_cost", 2),
    _Column("Cost", "ratio", "mean_cost_ratio", 3),
    _Column("Cost", "known", "with_optimum"),
]
_EFFORT = [
    *(_Column("States expanded", heading, f"{mean}_expanded", 1) for mean, heading in _MEANS.items()),
    *(_Column("Time (ms)", heading, f"{mean}_seconds", 2, 1000) for mean, heading in _MEANS.items()),
]
_COMMON = [
    _Column("Mean", "cost", "common_mean_cost", 2),
    _Column("Geometric mean", "expanded", "common_geomean_expanded", 1),
    _Column("Geometric mean", "time (ms)", "common_geomean_seconds", 2, 1000),
]


def _by_algorithm(caption: str, columns: list[_Column], rows: list[Json]) -> str:
    cells = [
        [Algorithm.named(row["algorithm"]).title, *(figure(row[one.name], one.decimals, one.unit) for one in columns)]
        for row in rows
    ]
    return _tex_table(caption, [("", "Algorithm"), *(column[:2] for column in columns)], cells)


def _tex_tables(comparison: Comparison) -> Iterator[str]:
    name, rows = comparison.name, comparison.standings
    caption = f"{name}: coverage and cost. The mean cost is over the problems that the algorithm solved, and its ratio "
    yield _by_algorithm(caption + "to the optimum over those of them whose optimum is known.", _COST, rows)
    effort, common = (
        [column for column in columns if comparison.has_fair_times or "seconds" not in column.name]
        for columns in (_EFFORT, _COMMON)
    )
    yield _by_algorithm(f"{name}: effort, over the problems that each algorithm solved.", effort, rows)
    if comparison.compared and any(row["solved"] != row["common"] for row in rows):
        caption = f"{name}: over the {counted(len(comparison.common), 'problem')} that all of these solved."
        yield _by_algorithm(caption, common, [row for row in rows if row["common"]])
    depths, names, cells = comparison.pivoted(comparison.by_depth, "depth")
    caption = f"{name}: mean nodes generated and effective branching factor, by the depth of the solution. "
    caption += "A dash stands where the algorithm did not solve every problem of that depth."
    for first in range(0, len(names) if 1 < len(depths) <= _MOST_DEPTHS else 0, _ACROSS_A_TABLE):
        some, lines = names[first : first + _ACROSS_A_TABLE], []
        for depth, count in depths.items():
            means = [cells.get((depth, algorithm), {}) for algorithm in some]
            pairs = [(figure(one.get("mean_generated")), figure(one.get("mean_branching"), 2)) for one in means]
            lines.append([str(depth), figure(count), *(text for pair in pairs for text in pair)])
        titles = (escaped(Algorithm.named(algorithm).title) for algorithm in some)
        headings = [(title, part) for title in titles for part in ("nodes", "$b^*$")]
        yield _tex_table(caption, [("", "$d$"), ("", "problems"), *headings], lines)
