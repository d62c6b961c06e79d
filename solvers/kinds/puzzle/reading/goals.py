"""How a board gets its goal, and what is said where that is assumed."""

import re
from collections.abc import Sequence

from solvers.kinds.puzzle.model import TILE_CHARACTERS, USUAL_GOALS, Board, Puzzle, usual_goal
from solvers.kinds.puzzle.reading.boards import PuzzleDraft, Tiles, parse_board
from solvers.runtime.errors import InputError, quoted


def board_title(puzzle: Puzzle) -> str:
    if puzzle.cells > len(TILE_CHARACTERS):
        return f"{puzzle.size} puzzle {puzzle.directory.split('-')[1][:8]}"
    if puzzle.cells == 9:
        return " → ".join("".join(map(str, board)) for board in (puzzle.start, puzzle.goal))
    return puzzle.write(puzzle.start).replace("/", " / ")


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


def complete_puzzle(draft: PuzzleDraft, goal: str | None) -> Puzzle:
    """`goal` is for a draft that has none."""
    rows, columns, start = draft.start.rows, draft.start.columns, draft.start.tiles
    wanted = _fitted(draft.goal, rows, columns) if draft.goal else goal_board(goal or USUAL_GOALS[0], rows, columns)
    return Puzzle(rows, columns, start, wanted)


def assumed_goal(boards: Sequence[Tiles]) -> str:
    """What is said of a set of boards that have no goal: a hint names the goals that suit the whole set better."""
    sets = {name: [complete_puzzle(PuzzleDraft(board), name) for board in boards] for name in USUAL_GOALS}
    reached = {name: sum(puzzle.solvable for puzzle in puzzles) for name, puzzles in sets.items()}
    steps = {name: sum(map(_tile_steps, puzzles)) for name, puzzles in sets.items()}
    usual, *others = USUAL_GOALS
    others = sorted((name for name in others if reached[name] == len(boards) > 0), key=steps.__getitem__)
    they = "The board" if len(boards) == 1 else "The boards"
    if reached[usual] < len(boards):
        remark = f"{they} cannot {'all ' if reached[usual] else ''}reach that, but can reach"
    else:
        is_far = steps[usual] > sum(len(board.tiles) for board in boards)
        others = [name for name in others if is_far and 2 * steps[name] < steps[usual]]
        remark = f"{they} {'lies' if len(boards) == 1 else 'lie'} much nearer to"
    assumption = "No goal was given, so blank-last was assumed: the tiles in order, then the blank."
    if not others:
        return assumption
    return f"{assumption} {remark} {' and '.join(others)}: add goal={others[0]} or --goal {others[0]}."


def _tile_steps(puzzle: Puzzle) -> int:
    """The rows and columns between all tiles and their homes."""
    home = {tile: divmod(cell, puzzle.columns) for cell, tile in enumerate(puzzle.goal)}
    places = ((home[tile], divmod(cell, puzzle.columns)) for cell, tile in enumerate(puzzle.start) if tile)
    return sum(abs(wanted[0] - row) + abs(wanted[1] - column) for wanted, (row, column) in places)


def is_board_goal(text: str) -> bool:
    """Whether goal= is meant for puzzles, where it is given for a whole batch."""
    is_cells = re.fullmatch(r"([\s(\[]*\d+\s*,\s*\d+[\s)\]]*[/;]?)+", text)
    return text.lower() in USUAL_GOALS or (not is_cells and len(re.findall(r"\d", text)) > 3 and text[0] != "#")
