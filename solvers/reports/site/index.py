"""The top of the site: the index, the CSVs, the editor and the assets."""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from solvers.formats.entries import Rejection
from solvers.reports.charts.choices import FigureChoices
from solvers.reports.charts.of_a_group import Figure, figures_of
from solvers.reports.pages import assets, render
from solvers.reports.palette import colours_among
from solvers.reports.recordings import as_script
from solvers.reports.site.comparison import Comparison
from solvers.reports.site.duel import Duel
from solvers.reports.site.summary_files import summary_files
from solvers.reports.site.tables import Row, hunts_csv, results_csv
from solvers.reports.subject import Check, Files, Summary
from solvers.reports.view import LARGEST_EDITED_SIDE
from solvers.reports.words import counted
from solvers.runtime.cache import slug_of
from solvers.search.rules import PRESETS

_PAGE_ROWS, _MOST_LISTED, _MOST_GROUPS, _MOST_CHARTED_GROUPS = 500, 200, 60, 12


class Notice(NamedTuple):
    """A line that an option adds to the index, the console and the summary."""

    heading: str
    text: str
    page: str  # that says more
    tone: str = ""  # good or bad


@dataclass
class Batch:
    summaries: list[Summary]  # one for each finished problem, in input order
    rows: list[Row]
    checks: list[Check]
    rejections: list[Rejection]
    unfinished: int
    notices: list[Notice] = field(default_factory=list)
    left_out: Sequence[tuple[Path, str]] = ()  # files of a folder, each with the reason
    pages: set[str] = field(default_factory=set)  # the other files at the top of the site, such as a class's
    figures: FigureChoices = field(default_factory=FigureChoices)

    @functools.cached_property
    def comparisons(self) -> list[Comparison]:
        """One for each group, the largest first."""
        members = defaultdict(list)
        for summary in self.summaries:
            if summary.algorithms and summary.group:
                members[summary.group].append(summary)
        return [Comparison(name, members[name]) for name in sorted(members, key=lambda name: -len(members[name]))]

    @functools.cached_property
    def duels(self) -> list[Duel]:
        return [duel for comparison in self.comparisons for duel in Duel.among(comparison, self.figures.effort)]

    @property
    def is_whole(self) -> bool:
        return not self.unfinished and not self.rejections

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.failure]

    @property
    def tally(self) -> str:
        """The one count that the console, the pages and the summary give. Errors alone are no checks to count."""
        has_marks = any(summary.judged for summary in self.summaries)
        if not self.checks or (all(check.is_error for check in self.checks) and not has_marks):
            return ""
        passed = sum(not check.failure and not check.stopped for check in self.checks)
        return f"{passed:,} of {counted(len(self.checks), 'check')} passed."

    @property
    def statuses(self) -> Counter[str]:
        return Counter(summary.status for summary in self.summaries)

    @property
    def census(self) -> str:
        parts = ", ".join(f"{count:,} {status}" for status, count in self.statuses.items())
        return counted(len(self.summaries), "problem") + (f": {parts}" if parts else "")


def draw_site(batch: Batch) -> Files:
    with colours_among(name for names in {summary.algorithms for summary in batch.summaries} for name in names):
        return _draw_site(batch)


def _draw_site(batch: Batch) -> Files:
    files = assets() | {"results.csv": results_csv(batch.rows), "hunts.csv": hunts_csv(batch.summaries)}
    files["editor.html"] = render("editor.html", root="", largest=LARGEST_EDITED_SIDE, presets=PRESETS)
    failed = {check.directory for check in batch.failures}
    table = [
        _table_row(number, summary, summary.directory in failed) for number, summary in enumerate(batch.summaries, 1)
    ]
    files["problems.js"] = as_script("problems", table)
    # Without JavaScript the table runs on over plain pages.
    pages = ["index.html", *(f"problems-{page}.html" for page in range(2, math.ceil(len(table) / _PAGE_ROWS) + 1))]
    for page, name in enumerate(pages[1:], 1):
        rows = table[page * _PAGE_ROWS :][:_PAGE_ROWS]
        files[name] = render("problems.html", root="", table=rows, pages=pages, page=page)
    files |= summary_files(batch.comparisons)
    groups = _groups(batch, files)
    files["index.html"] = render(
        "index.html",
        root="",
        batch=batch,
        statuses=batch.statuses,
        unproven=sum(bool(summary.proof) for summary in batch.summaries),
        table=table[:_PAGE_ROWS],
        pages=pages,
        page=0,
        groups=groups,
        unshown_groups=max(0, len(batch.comparisons) - _MOST_GROUPS),
        repeats=len(batch.rows) - len(batch.summaries),
        files=set(files),
        most=_MOST_LISTED,
    )
    return files


def _table_row(number: int, summary: Summary, failed: bool) -> list:
    """As the macro `problem_table` and assets/problem-table.js read it."""
    directory = summary.directory if summary.has_page else ""
    return [
        number,
        directory,
        summary.title[:200],
        summary.kind,
        summary.size,
        summary.status,
        summary.verdict.best,
        summary.sentence,
        int(failed),
        summary.sketch,
        summary.proof,
    ]


def _groups(batch: Batch, files: Files) -> list[tuple[Comparison, list[Duel], list[Figure]]]:
    """The largest groups, each with its charts, which are added to the files."""
    groups, stems = [], set[str]()
    looks = list(dict.fromkeys(name for comparison in batch.comparisons for name in comparison.algorithms))
    for place, comparison in enumerate(batch.comparisons[:_MOST_GROUPS]):
        duels = [duel for duel in batch.duels if duel.group == comparison.name]
        stem = slug_of(comparison.name.replace("×", "x"), "group")
        stems.add(stem := f"{stem}-{place + 1}" if stem in stems else stem)
        figures = figures_of(comparison, duels, stem, batch.figures, looks) if place < _MOST_CHARTED_GROUPS else []
        files |= {name: content for figure in figures for name, content in figure.files.items()}
        if comparison.unsolvable < comparison.problems:
            groups.append((comparison, duels, figures))
    return groups
