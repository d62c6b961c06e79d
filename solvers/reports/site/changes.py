"""changes.html: what changed since the baseline, with each edited problem before and after."""

import re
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


def moved_ends(before: Level, after: Level) -> list[str]:
    """In words. Only cells are stored so that they can be read."""
    sentences = []
    for end, sides in (("start", (before.start, after.start)), ("goal", (before.goal, after.goal))):
        old, new = ("; ".join(map(",".join, re.findall(r"\((\d+), (\d+)\)", side))) for side in sides)
        if all(sides) and sides[0] != sides[1]:
            sentences.append(f"The {end} moved from {old} to {new}." if old and new else f"The {end} has changed.")
    return sentences


def draw_changes(changes: list[Change], drawn: dict[Level, Edit | None], failures: int) -> Files:
    counts = Counter(change.kind for change in changes)
    shown = {"drawn": drawn, "moved_ends": moved_ends, "most": _MOST_LISTED}
    page = render("changes.html", root="", changes=changes, counts=counts, failures=failures, **shown)
    return {"changes.html": page}
