"""Completes a draft into a problem: a maze's ends and its rules."""

from collections.abc import Sequence
from typing import NamedTuple

from solvers.formats import options as option
from solvers.formats.grid import Cell
from solvers.formats.options import Options
from solvers.formats.outline import openings_of, plain_ends
from solvers.formats.refusals import LacksEnds, needs_option
from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, Maze, Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.runtime.errors import InputError

_CONTEST_SIDE = 16
_CONTEST_GOALS = ((7, 7), (7, 8), (8, 7), (8, 8))


def placed_ends(options: Options) -> tuple[Cell | None, tuple[Cell, ...]]:
    """The ends that the options give as cells."""
    start, goals = (
        option.cells(name, options[name]) if option.is_place(options.get(name, "")) else ()
        for name in ("start", "goal")
    )
    return next(iter(start), None), goals


def reading_for(draft: MazeDraft, start: Cell | None, goals: tuple[Cell, ...]) -> MazeDraft:
    """The first of a file's readings in which the user's ends are open."""
    reading: MazeDraft | None = draft
    while reading:
        terrain, ends = reading.terrain, [*filter(None, [start]), *goals]
        if all(0 <= row < terrain.rows and 0 <= column < terrain.columns for row, column in ends) and (
            not draft.otherwise or all(terrain.open[end] for end in ends)
        ):
            return reading
        reading = reading.otherwise
    return draft


class CompleteMaze(NamedTuple):
    maze: Maze
    assumptions: tuple[str, ...]
    doubts: tuple[str, ...]
    marked_ends: tuple[str, ...]


def has_no_exit(draft: MazeDraft, options: Options) -> bool:
    """Whether it is a level that is won where its last box is placed, or its last thing is taken."""
    start, goals = placed_ends(options)
    if draft.goals or goals:
        return False
    mechanics, present = draft.mechanics, draft.pieces.keys()
    if mechanics.targets and present & mechanics.boxes:
        return True
    wanted = (*mechanics.coins, *(mechanics.keys if options.get("visit", "").lower() == "all" else ()))
    return bool(present & wanted) and bool(start or draft.start)


def complete_maze(draft: MazeDraft, options: Options, name: str, generated: bool = False) -> CompleteMaze:
    moves, corners = option.choice(options, "moves", ("4", "8")), option.choice(options, "corners", ("cut", "keep"))
    diagonal = moves == "8" if moves else draft.diagonal
    if corners == "cut" and not diagonal:
        raise InputError("corners=cut is about diagonal moves. Add moves=8.")
    placed = placed_ends(options)
    start, goals = placed[0] or draft.start, placed[1] or draft.goals
    if has_no_exit(draft, options):
        if start is None:
            raise needs_option("the level has no start. Mark it, or add start=ROW,COLUMN.", sort=LacksEnds)
        said = () if draft.mechanics.targets else ("It has no exit, so it ends when the last thing is taken.",)
        return CompleteMaze(Maze(draft.terrain, start, (), diagonal, name=name), said, draft.doubts, ("start",))
    lacking = [end for end, cells in (("start", start), ("goal", goals)) if not cells]
    assumptions, doubts = [], list(draft.doubts)
    if start is None or not goals:
        if start or goals:  # a mistake in the end that was given is the first thing to tell
            Maze(draft.terrain, start or goals[0], goals or (start or goals[0],))
        first, last, reason = _usual_ends(draft, " or ".join(lacking))
        if (start,) == last or first in goals:
            first, last = last[0], (first,)
        start, goals = start or first, goals or last
        cells = {"start": [start], "goal": goals}
        told = " and ".join(f"the {end} {_written(cells[end])}" for end in lacking)
        if draft.ends:
            doubts.append(f"No {lacking[0]} is marked, so {told} was assumed, from {reason}. {draft.how_to_mark}.")
        else:
            assumptions.append(f"Assumed {told}, from {reason}.")
    maze = Maze(draft.terrain, start, goals, diagonal, corners == "cut", name, generated)
    marked = tuple(end for end in ("start", "goal") if end not in (*lacking, *draft.guessed_ends))
    return CompleteMaze(maze, tuple(assumptions), tuple(doubts), marked)


def _written(cells: Sequence[Cell]) -> str:
    return "/".join(f"{row},{column}" for row, column in cells)


def _usual_ends(draft: MazeDraft, lacking: str) -> tuple[Cell, tuple[Cell, ...], str]:
    if len(draft.doors) == 2:
        return draft.doors[0], draft.doors[1:], "the two gaps in the outer wall"
    if len(draft.doors) == 1 and draft.centre:
        return draft.doors[0], (draft.centre,), "the one gap in the outer wall, and the centre"
    if _is_a_contest_maze(draft.terrain):
        return (_CONTEST_SIDE - 1, 0), _CONTEST_GOALS, "the rules of micromouse: the lower left corner, and the centre"
    if draft.centre is None and (ends := plain_ends(draft.terrain.open)):
        return ends[0], (ends[1],), ends[2]
    openings = len(draft.doors if draft.centre else openings_of(draft.terrain.open))
    raise needs_option(
        f"the maze has no {lacking}: its corners are not both open, and its border has {openings} openings, not two. "
        f"{draft.how_to_mark}, or add start=ROW,COLUMN goal=ROW,COLUMN.",
        sort=LacksEnds,
    )


def _is_a_contest_maze(terrain: Terrain) -> bool:
    """Micromouse's are 16×16, with an open room of four cells in the centre."""
    if not terrain.fenced or (terrain.rows, terrain.columns) != (_CONTEST_SIDE, _CONTEST_SIDE):
        return False
    room = terrain.ground[7:9, 7:9]
    return not (room[:, 0] & FENCE_RIGHT).any() and not (room[0] & FENCE_BELOW).any()
