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
    starts = _placed_cells(options, "start")
    goals = _placed_cells(options, "goal")
    return next(iter(starts), None), goals


def _placed_cells(options: Options, end: str) -> tuple[Cell, ...]:
    """No cells, if the option is absent or names a symbol."""
    if option.is_place(options.get(end, "")):
        return option.cells(end, options[end])
    return ()


def reading_for(draft: MazeDraft, start: Cell | None, goals: tuple[Cell, ...]) -> MazeDraft:
    """The first of a file's readings in which the user's ends are open."""
    ends = [start, *goals] if start else goals
    reading: MazeDraft | None = draft
    while reading:
        terrain = reading.terrain
        are_on_the_grid = all(0 <= row < terrain.rows and 0 <= column < terrain.columns for row, column in ends)
        if are_on_the_grid and all(terrain.open[end] for end in ends):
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
    mechanics = draft.mechanics
    present = draft.pieces.keys()
    if mechanics.of_role("target") and present & mechanics.of_role("box", "block"):
        return True
    wanted = list(mechanics.of_role("coin"))
    if options.get("visit", "").lower() == "all":
        wanted += mechanics.of_role("key")
    return bool(present & wanted) and bool(start or draft.start)


def complete_maze(draft: MazeDraft, options: Options, name: str, generated: bool = False) -> CompleteMaze:
    """An end comes from the options, or else from the file's marks, or else from where such ends usually lie."""
    diagonal, cuts_corners = _rules_of_moving(draft, options)
    placed_start, placed_goals = placed_ends(options)
    start = placed_start or draft.start
    goals = placed_goals or draft.goals
    if has_no_exit(draft, options):
        return _level_without_exit(draft, start, diagonal, name)

    lacking = [end for end, cells in (("start", start), ("goal", goals)) if not cells]
    assumptions: tuple[str, ...] = ()
    doubts = tuple(draft.doubts)
    if start is None or not goals:
        start, goals, reason = _with_usual_ends(draft, start, goals, lacking)
        cells = {"start": [start], "goal": goals}
        told = " and ".join(f"the {end} {_written(cells[end])}" for end in lacking)
        if draft.ends:  # a file that marks one end probably meant to mark the other
            doubts += (f"No {lacking[0]} is marked, so {told} was assumed, from {reason}. {draft.how_to_mark}.",)
        else:
            assumptions = (f"Assumed {told}, from {reason}.",)
    maze = Maze(draft.terrain, start, goals, diagonal, cuts_corners, name, generated)
    marked = tuple(end for end in ("start", "goal") if end not in (*lacking, *draft.guessed_ends))
    return CompleteMaze(maze, assumptions, doubts, marked)


def _rules_of_moving(draft: MazeDraft, options: Options) -> tuple[bool, bool]:
    """Whether moves may be diagonal, and whether those may cut corners."""
    moves = option.choice(options, "moves", ("4", "8"))
    cuts_corners = option.choice(options, "corners", ("cut", "keep")) == "cut"
    diagonal = moves == "8" if moves else draft.diagonal
    if cuts_corners and not diagonal:
        raise InputError("corners=cut is about diagonal moves. Add moves=8.")
    return diagonal, cuts_corners


def _level_without_exit(draft: MazeDraft, start: Cell | None, diagonal: bool, name: str) -> CompleteMaze:
    if start is None:
        raise needs_option("the level has no start. Mark it, or add start=ROW,COLUMN.", sort=LacksEnds)
    assumptions = (
        () if draft.mechanics.of_role("target") else ("It has no exit, so it ends when the last thing is taken.",)
    )
    maze = Maze(draft.terrain, start, (), diagonal, name=name)
    return CompleteMaze(maze, assumptions, draft.doubts, ("start",))


def _with_usual_ends(
    draft: MazeDraft, start: Cell | None, goals: Sequence[Cell], lacking: list[str]
) -> tuple[Cell, Sequence[Cell], str]:
    """The start and the goals, with the usual ones for those that are lacking; and where those come from."""
    # A mistake in the end that was given is the first thing to tell. Making a maze of it checks it.
    if start:
        Maze(draft.terrain, start, (start,))
    elif goals:
        Maze(draft.terrain, goals[0], goals)

    usual_start, usual_goals, reason = _usual_ends(draft, " or ".join(lacking))
    is_walked_backwards = (start,) == usual_goals or usual_start in goals
    if is_walked_backwards:
        return start or usual_goals[0], goals or (usual_start,), reason
    return start or usual_start, goals or usual_goals, reason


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
