"""What the shared pages ask of a kind of problem. Its macros in KIND_parts.html do the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from solvers.reports.subject import Files, Solved
from solvers.search.records import Counterexample, Judgement, OrderMark, Trace
from solvers.search.result import Json, Run

LARGEST_EDITED_SIDE = 101


MOST_WRITTEN_MOVES, MOST_STEP_ROWS, MOST_TREE_MOVES = 2000, 500, 150


@dataclass
class Shown:
    """A run with the files that show it."""

    run: Run
    stem: str
    gif: str = ""
    still: str = ""
    caption: str = ""


@dataclass(frozen=True)
class StepColumns:
    """A kind's own part of a step table."""

    moves: Mapping[int, str]  # into each step that the page shows; the first is empty
    whats: Mapping[int, str]  # at each step that the page shows: the tile moved, or the place entered
    in_csv: Iterable[Mapping[str, np.ndarray]]  # some rows at a time: by heading, bytes that are padded with NUL
    boards: Mapping[int, Sequence[int]] = field(default_factory=dict)
    is_bulky: bool = False


class View(Protocol):
    files: Files  # its methods add their pictures here
    most_step_rows: int
    tile_columns: int  # where a state is a board; else 0

    @property
    def states(self) -> int:
        """No fewer than it has."""

    @property
    def is_searched_by_hand(self) -> bool:
        """Whether a handout asks for a trace of it, unless told."""

    def draw(self, shown: list[Shown]) -> Json:
        """Draw the problem and each run. Return what KIND.html needs besides the usual."""

    def figures(self) -> Files:
        """SVG files to take away: problem.svg and solved.svg, and any others."""

    def on_paper(self, solution: Run | None, is_traced: bool) -> object:
        """For the kind's macro in a handout; None if it is too large. `is_traced`: a table names its states."""

    def step_columns(self, run: Run, shown: Sequence[int]) -> StepColumns: ...
    def labels(self, trace: Trace) -> list[str]:
        """Each node's state in words."""

    def tree(self, trace: Trace, run: Run) -> Json | None:
        """For assets/tree.js, if the search is drawn as a tree."""

    def counterexample(self, example: Counterexample) -> object:
        """Its true shortest path, for the kind's macro."""

    def evidence(self, judgement: Judgement) -> object:
        """The place of a fault, for the kind's macro."""

    def parting(self, order: OrderMark) -> object:
        """The first wrong step of an order of expansion, for the kind's macro."""


def animate_each_path(
    shown: list[Shown], files: Files, animation: Callable[[Run], tuple[bytes, bytes, str]], still: str = ""
) -> list[Shown]:
    """Runs with the same path share a GIF, a still picture and a caption. Give the first run of each path.

    `still` is the picture's name, where all paths have the same.
    """
    firsts: dict[tuple[str, ...] | str, Shown] = {}
    for one in shown:
        if one.run.status != "solved":
            continue
        first = firsts.setdefault(one.run.moves or tuple(one.run.actions), one)
        one.gif, one.still, one.caption = f"{first.stem}.gif", still or f"{first.stem}.png", first.caption
        if first is one:
            files[one.gif], files[one.still], one.caption = animation(one.run)
    return list(firsts.values())


def panel_facts(solved: Solved, run: Run) -> Json:
    """Whether only its path is known, and whether its panel waits to be asked for."""
    return {"walks": bool(run.entry.who), "optional": bool(run.judgement and solved.crowd)}
