"""Completes a draft into a problem: the goal of a board, and the ends and rules of a maze."""

import numpy as np

from solvers.formats import options as option
from solvers.formats.boards import parse_board
from solvers.formats.entries import MazeDraft, PuzzleDraft, Tiles
from solvers.formats.marks import cells_where
from solvers.formats.options import Options
from solvers.maze.model import Cell, Maze
from solvers.puzzle.model import USUAL_GOALS, Board, Puzzle, usual_goal
from solvers.search.errors import InputError, quoted


def check_goal(goal: str) -> None:
    """Refuse what is neither a usual goal nor could be a board of any shape."""
    if goal.lower() not in USUAL_GOALS and not any(mark.isdigit() for mark in goal):
        raise InputError(f"the goal {quoted(goal)} is unknown. Give {', '.join(USUAL_GOALS)} or a board.")


def goal_board(goal: str, rows: int, columns: int) -> Board:
    """A usual goal by its name, or a board."""
    if goal.lower() in USUAL_GOALS:
        return usual_goal(goal.lower(), rows, columns)
    check_goal(goal)
    return _fitted(parse_board(goal, (rows, columns)), rows, columns)


def _fitted(goal: Tiles, rows: int, columns: int) -> Board:
    if (goal.rows, goal.columns) != (rows, columns):
        raise InputError(f"the start is {rows}×{columns}, but the goal is {goal.rows}×{goal.columns}. Make them alike.")
    return goal.tiles


def complete_puzzle(draft: PuzzleDraft, goal: str | None) -> tuple[Puzzle, list[str]]:
    """The puzzle, and what was assumed. `goal` is for a draft that has none."""
    rows, columns, start = draft.start.rows, draft.start.columns, draft.start.tiles
    if draft.goal:
        return Puzzle(rows, columns, start, _fitted(draft.goal, rows, columns)), []
    puzzle = Puzzle(rows, columns, start, goal_board(goal or USUAL_GOALS[0], rows, columns))
    if goal:
        return puzzle, []
    assumption = "No goal was given, so blank-last was assumed: the tiles in order, then the blank."
    if not puzzle.solvable:
        others = [
            name for name in USUAL_GOALS if Puzzle(rows, columns, start, usual_goal(name, rows, columns)).solvable
        ]
        if others:
            assumption += f" The board cannot reach that, but it can reach {' and '.join(others)}:"
            assumption += f" add goal={others[0]} or --goal {others[0]}."
    return puzzle, [assumption]


def complete_maze(draft: MazeDraft, options: Options, name: str, generated: bool = False) -> tuple[Maze, list[str]]:
    """The maze, and what was assumed."""
    moves, corners = option.choice(options, "moves", ("4", "8")), option.choice(options, "corners", ("cut", "keep"))
    diagonal = moves == "8" if moves else draft.diagonal
    if corners == "cut" and not diagonal:
        raise InputError("corners=cut is about diagonal moves. Add moves=8.")
    start = option.cells("start", options["start"])[0] if "start" in options else draft.start
    goals = option.cells("goal", options["goal"]) if "goal" in options else draft.goals
    assumptions = []
    if start is None or not goals:
        if start or goals:  # a mistake in the end that was given is the first thing to tell
            Maze(draft.terrain, start or goals[0], goals or (start or goals[0],))
        (first, last), reason = _usual_ends(draft, "goal" if start else "start" if goals else "start or goal")
        if start == last or first in goals:
            first, last = last, first
        told = [f"the start {first[0]},{first[1]}"] * (start is None) + [f"the goal {last[0]},{last[1]}"] * (not goals)
        assumptions.append(f"Assumed {' and '.join(told)}, from {reason}.")
        start, goals = start or first, goals or (last,)
    return Maze(draft.terrain, start, goals, diagonal, corners == "cut", name, generated), assumptions


def _usual_ends(draft: MazeDraft, lacking: str) -> tuple[tuple[Cell, Cell], str]:
    if len(draft.doors) == 2:
        return (draft.doors[0], draft.doors[1]), "the two gaps in the outer wall"
    is_open, rows, columns = draft.terrain.open, draft.terrain.rows, draft.terrain.columns
    if is_open[0, 0] and is_open[-1, -1]:
        return ((0, 0), (rows - 1, columns - 1)), "the top-left and bottom-right corners"
    openings = _openings(is_open)
    if len(openings) == 2:
        return (min(openings[0]), max(openings[1])), "the two openings in the border"
    raise InputError(
        f"the maze has no {lacking}: its corners are not both open, and its border has {len(openings)} openings, not "
        "two. Mark S and E in the grid, or list it as: maze FILE start=ROW,COLUMN goal=ROW,COLUMN"
    )


def _openings(is_open: np.ndarray) -> list[list[Cell]]:
    """The runs of open cells along the border, in reading order."""
    border = is_open.copy()
    border[1:-1, 1:-1] = False
    left = dict.fromkeys(cells_where(border))
    openings = []
    for first in list(left):
        if first not in left:
            continue
        del left[first]
        openings.append([first])
        for row, column in openings[-1]:
            for cell in ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)):
                if cell in left:
                    del left[cell]
                    openings[-1].append(cell)
    return openings
