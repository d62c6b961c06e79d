"""A maze whose walls stand between its cells, however they were drawn or listed."""

from dataclasses import replace

import numpy as np

from solvers.formats.containers.drawings import Drawing
from solvers.formats.entries import MazeDraft, PuzzleDraft
from solvers.formats.hints import Hints
from solvers.formats.meaning import tiles
from solvers.formats.meaning.marks import find_marks
from solvers.formats.meaning.mazes import with_stated_ends
from solvers.formats.refusals import no_form
from solvers.formats.symbols import as_option, shown
from solvers.formats.table import cells_where
from solvers.maze.model import FENCE_BELOW, FENCE_RIGHT, Terrain
from solvers.search.errors import InputError

_LONGEST_MARK = 3  # characters


def fenced_maze(flat: np.ndarray, upright: np.ndarray, note: str, is_open: np.ndarray | None = None) -> MazeDraft:
    """`flat` has the wall above each cell and those below the last row; `upright` likewise, from left to right."""
    features = np.zeros((len(upright), flat.shape[1]), np.uint8)
    is_open = np.ones(features.shape, np.bool_) if is_open is None else is_open
    features[:, :-1][upright[:, 1:-1]] |= FENCE_RIGHT
    features[:-1][flat[1:-1]] |= FENCE_BELOW
    doors = np.zeros(features.shape, np.bool_)
    for edge in (0, -1):
        doors[edge] |= ~flat[edge]
        doors[:, edge] |= ~upright[:, edge]
    return MazeDraft(Terrain.of(is_open, features), (note,), doors=tuple(cells_where(doors & is_open)))


def problem_of_drawing(drawing: Drawing, hints: Hints) -> MazeDraft | PuzzleDraft:
    contents, captions = drawing.contents, drawing.captions
    if tiles.is_board(contents):
        return replace(tiles.puzzle_of([contents]), choices=captions.choices)
    marks = find_marks(contents, replace(hints, cells="costs"))
    for symbol in (*contents.numbers.tolist(), *contents.words):
        if symbol not in ("", *marks.symbols, *hints.ignored) and not hints.ignores_all:
            if isinstance(symbol, str) and len(symbol) > _LONGEST_MARK:
                raise no_form("It looks like a table of words.", contents.line_of(symbol))
            raise InputError(
                f"{shown(symbol)} has no meaning here. Leave the cells empty, but for one S and a G or E; or add "
                f"ignore={as_option(symbol)}.",
                contents.line_of(symbol),
            )
    draft = fenced_maze(
        drawing.flat, drawing.upright, "Read as a drawing of walls between cells; the cost counts cells."
    )
    draft = replace(draft, start=marks.start, goals=marks.goals, line=contents.lines[0] - 1)
    draft = replace(draft, doubts=tuple(marks.guesses.values()), guessed_ends=tuple(marks.guesses))
    return with_stated_ends(draft, captions).choosing(*filter(None, [marks.choice]), *captions.choices)
