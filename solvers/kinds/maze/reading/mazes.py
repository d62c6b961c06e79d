"""A table as a maze: its marks, its legend, and the paper around its outer wall."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solvers.formats.grid import Cell
from solvers.formats.outline import border_of, box_of, enclosed_by, neighbours_of, rim_of, runs_of
from solvers.formats.table import Table
from solvers.formats.titles import Captions
from solvers.kinds.hints import Hints
from solvers.kinds.maze.model import Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.legend import legend_of
from solvers.kinds.maze.reading.marks import find_marks
from solvers.kinds.maze.reading.pieces import as_ground, pieces_in
from solvers.runtime.errors import InputError

_AS_GROUND = "An end lies beyond the outer wall, so the margin is open ground."
_AS_PAPER = "The margin around the outer wall is no part of the maze."


def maze_of(table: Table, hints: Hints, note: str, has_paper: bool = True) -> MazeDraft:
    hints = as_ground(table, hints)
    marks = find_marks(table, hints)
    legend = legend_of(table, hints, marks)
    is_even = np.isin(legend.costs, (0, 1)).all()
    costs = (legend.costs > 0 if is_even else legend.costs)[table.ids]
    choices = tuple(filter(None, (legend.choice, marks.choice)))
    draft = MazeDraft(Terrain.of(costs), (note,), marks.start, marks.goals, table.lines[0], choices=choices)
    draft = replace(draft, mechanics=hints.mechanics, pieces=pieces_in(table, hints), visits_all=marks.visits_all)
    draft = replace(draft, guessed_ends=tuple(marks.guesses), replaced_ends=marks.replaced)
    draft = draft.doubting(*marks.guesses.values(), *legend.doubts(hints))
    if legend.may_be_turned and hints.has_placed_end:
        turned = ("-1 is the wall, as the ends lie on the other cells.",)
        return replace(draft, otherwise=replace(draft, terrain=Terrain.of(~costs), choices=turned))
    if not has_paper or not is_even:
        return draft
    # Ground that was typed out is a margin only if it runs all the way round; one open row is a corridor.
    edges = border_of(table.ids)
    margin_is_blank = table.id_of("") in edges
    is_margin = margin_is_blank or border_of(costs).all()
    return without_paper(draft, hints.has_placed_end, margin_is_blank) if is_margin else draft


def without_paper(draft: MazeDraft, has_placed_end: bool, margin_is_blank: bool = False) -> MazeDraft:
    """A margin round a walled maze is no way round it, unless an end is there."""
    is_open = draft.terrain.open
    if not any(edge.all() for edge in (is_open[0], is_open[-1], is_open[:, 0], is_open[:, -1])):
        return draft
    inside = enclosed_by(~is_open, draft.ends)
    return draft if inside is None else within(draft, inside, has_placed_end, margin_is_blank)


def within(draft: MazeDraft, inside: np.ndarray, has_placed_end: bool, margin_is_blank: bool = False) -> MazeDraft:
    ground = replace(draft, choices=(*draft.choices, _AS_GROUND))
    doors = rim_of(inside) & draft.terrain.open
    if not all(inside[piece[0]] for some in draft.pieces.values() for piece in some):
        return ground
    if beyond := [end for end in draft.ends if not inside[end]]:
        if len(beyond) < 2 or len(beyond) < len(draft.ends) or not all(_is_at(doors, end) for end in beyond):
            return ground
        inside = inside.copy()  # marks that stand before the doors, to show which is which
        inside[tuple(np.transpose(beyond))] = True
    openings = runs_of(doors)
    walled = replace(
        draft,
        terrain=Terrain.of(draft.terrain.open & inside),
        choices=(*draft.choices, _AS_PAPER),
        doors=(min(openings[0]), max(openings[1])) if len(openings) == 2 and not draft.centre else draft.doors,
    )
    cropped = walled.cropped(box_of(inside))
    if not has_placed_end:
        return cropped
    if margin_is_blank:  # nobody counts an indent that they cannot see, unless the cells show that they did
        counted = "Cells are counted from the corner of the outer wall."
        ground = replace(cropped, choices=(*cropped.choices, counted), otherwise=ground)
    return replace(walled, otherwise=ground)


def _is_at(doors: np.ndarray, end: Cell) -> bool:
    rows, columns = doors.shape
    return any(0 <= row < rows and 0 <= column < columns and doors[row, column] for row, column in neighbours_of(end))


class _Habit(NamedTuple):
    """A way of writing a cell as two numbers."""

    column_first: bool
    counts_from: int

    def cells(self, stated: list[Cell]) -> np.ndarray:
        """As rows and columns, counted from 0."""
        pairs = np.array(stated) - self.counts_from
        return pairs[:, ::-1] if self.column_first else pairs

    @property
    def description(self) -> str:
        order = "column and row" if self.column_first else "row and column"
        return f"{order}, counted from {self.counts_from}"


def with_stated_ends(draft: MazeDraft, captions: Captions) -> MazeDraft:
    """Ends written beside the grid are row and column from 0, unless only another habit fits the grid."""
    stated = [*filter(None, [captions.start]), *captions.goals]
    if not stated or len(draft.ends) > 1:
        return draft
    habit = _habit_of(stated, draft, captions)
    cells = [(row, column) for row, column in habit.cells(stated).tolist()]
    are_open = all(draft.terrain.open[cell] for cell in cells)
    if not are_open and draft.otherwise:
        return with_stated_ends(draft.otherwise, captions)

    start = cells[0] if captions.start else None
    goals = cells[1:] if captions.start else cells
    choices = (*draft.choices, f"The ends beside the grid are {habit.description}.")
    return replace(draft, start=draft.start or start, goals=draft.goals or tuple(goals), choices=choices)


def _habit_of(stated: list[Cell], draft: MazeDraft, captions: Captions) -> _Habit:
    """The expected habit if it is plausible. Otherwise the one that puts every end on open ground."""
    terrain = draft.terrain

    def is_on_the_grid(habit: _Habit) -> bool:
        cells = habit.cells(stated)
        return bool(((cells >= 0) & (cells < (terrain.rows, terrain.columns))).all())

    def open_ends(habit: _Habit) -> np.ndarray:
        rows, columns = habit.cells(stated).T
        return terrain.open[rows, columns]

    expected = _Habit(captions.x_first, counts_from=0)
    if is_on_the_grid(expected):
        # One end on a wall is a slip. Several, all on walls, speak for another habit or another reading of the grid.
        are_all_on_walls = len(stated) > 1 and not open_ends(expected).any()
        if not are_all_on_walls or draft.otherwise:
            return expected

    habits = [_Habit(order, first) for order in (captions.x_first, not captions.x_first) for first in (0, 1)]
    fitting = [habit for habit in habits if is_on_the_grid(habit) and open_ends(habit).all()]
    meanings = {habit.cells(stated).tobytes() for habit in fitting}
    if len(meanings) != 1:
        raise InputError(
            f"the ends given here do not fit the grid of {terrain.rows} rows and {terrain.columns} columns. Write each "
            "as its row and then its column, counted from 0.",
            captions.line,
        )
    return fitting[0]
