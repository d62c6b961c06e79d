"""changes.html: what changed since the baseline, with each edited problem before and after."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from solvers.reports.pages import render
from solvers.reports.site.levels import Change, Level
from solvers.reports.subject import Files
from solvers.search.result import Json

PICTURE_PREFIX = "assets/change-"
MOST_DRAWN, _MOST_LISTED = 40, 400


class Side(NamedTuple):
    """What is known of a problem, before or after."""

    results: Json | None
    layout: Json | None  # unless it was too large to store
    read: Callable[[str], bytes | None]  # a file of its folder

    @property
    def moves(self) -> str | None:
        solved = [run for run in (self.results or {}).get("runs", ()) if run["cost"] is not None]
        return min(solved, key=lambda run: run["cost"])["moves"] if solved else None


class Drawn(NamedTuple):
    """One side on the page: a picture, or a board with its moves."""

    picture: str = ""
    board: list[list[int]] | None = None
    moves: str = ""


class Edit(NamedTuple):
    sides: list[Drawn]
    changed: list[int] | None  # cells, where the two can be laid over each other


def draw_changes(changes: list[Change], drawn: dict[Level, Edit | None], failures: int) -> Files:
    counts = Counter(change.kind for change in changes)
    page = render(
        "changes.html", root="", changes=changes, counts=counts, drawn=drawn, failures=failures, most=_MOST_LISTED
    )
    return {"changes.html": page}
