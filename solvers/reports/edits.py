"""What a kind is given, and gives back, to show a problem before and after an edit."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from solvers.reports.subject import Files
from solvers.search.result import Json

PICTURE_PREFIX = "assets/change-"


def add_picture(files: Files, when: str, picture: bytes) -> str:
    """Give its name. That comes from its content, or a browser would show the one that it has from an earlier batch."""
    name = f"{PICTURE_PREFIX}{when}-{hashlib.sha256(picture).hexdigest()[:12]}.png"
    files[name] = picture
    return name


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
    changed: list | None  # cells, where the two can be laid over each other
