"""Completes a draft into a problem: the goal of a board, the ends and rules of a maze, and the ends of a graph."""

from solvers.formats import options as option
from solvers.formats.boards import parse_board
from solvers.formats.entries import GraphDraft, MazeDraft, PuzzleDraft, Tiles
from solvers.formats.graphs import words_of
from solvers.formats.meaning.outline import openings_of, plain_ends
from solvers.formats.options import Options
from solvers.formats.refusals import needs_option
from solvers.graph.model import Graph
from solvers.maze.model import FENCE_BELOW, FENCE_RIGHT, Cell, Maze, Terrain
from solvers.puzzle.model import USUAL_GOALS, Board, Puzzle, usual_goal
from solvers.search.errors import InputError, quoted

_CONTEST_SIDE = 16
_CONTEST_GOALS = ((7, 7), (7, 8), (8, 7), (8, 8))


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
    others = {name: Puzzle(rows, columns, start, usual_goal(name, rows, columns)) for name in USUAL_GOALS[1:]}
    better = sorted((name for name in others if others[name].solvable), key=lambda name: _tile_steps(others[name]))
    if puzzle.solvable:
        better = [name for name in better if 2 * _tile_steps(others[name]) < _tile_steps(puzzle) > puzzle.cells]
        remark = f"The board lies much nearer to {' and '.join(better)}"
    else:
        remark = f"The board cannot reach that, but it can reach {' and '.join(better)}"
    return puzzle, [f"{assumption} {remark}: add goal={better[0]} or --goal {better[0]}." if better else assumption]


def _tile_steps(puzzle: Puzzle) -> int:
    """The rows and columns between all tiles and their homes."""
    home = {tile: divmod(cell, puzzle.columns) for cell, tile in enumerate(puzzle.goal)}
    places = ((home[tile], divmod(cell, puzzle.columns)) for cell, tile in enumerate(puzzle.start) if tile)
    return sum(abs(wanted[0] - row) + abs(wanted[1] - column) for wanted, (row, column) in places)


def complete_graph(draft: GraphDraft, options: Options, name: str) -> Graph:
    start, goal, goals = options.get("start", draft.start), options.get("goal"), draft.goals
    if goal is not None:
        goals = (goal,) if goal in draft.network.numbers else tuple(dict.fromkeys(words_of(goal)[0]))
    if start is None or not goals:
        end = "start" if start is None else "goal"
        raise InputError(f'the graph has no {end}. Add {end}=NAME to its line in a list, or give --with "{end}=NAME".')
    return Graph(draft.network, start, goals, name)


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


def complete_maze(draft: MazeDraft, options: Options, name: str, generated: bool = False) -> tuple[Maze, list[str]]:
    """The maze, and what was assumed."""
    moves, corners = option.choice(options, "moves", ("4", "8")), option.choice(options, "corners", ("cut", "keep"))
    diagonal = moves == "8" if moves else draft.diagonal
    if corners == "cut" and not diagonal:
        raise InputError("corners=cut is about diagonal moves. Add moves=8.")
    placed = placed_ends(options)
    start, goals, assumptions = placed[0] or draft.start, placed[1] or draft.goals, []
    if start is None or not goals:
        if start or goals:  # a mistake in the end that was given is the first thing to tell
            Maze(draft.terrain, start or goals[0], goals or (start or goals[0],))
        first, last, reason = _usual_ends(draft, "goal" if start else "start" if goals else "start or goal")
        if (start,) == last or first in goals:
            first, last = last[0], (first,)
        told = [f"the start {first[0]},{first[1]}"] * (start is None)
        told += ["the goal " + "/".join(f"{row},{column}" for row, column in last)] * (not goals)
        assumptions.append(f"Assumed {' and '.join(told)}, from {reason}.")
        start, goals = start or first, goals or last
    return Maze(draft.terrain, start, goals, diagonal, corners == "cut", name, generated), assumptions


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
        f"{draft.how_to_mark}, or add start=ROW,COLUMN goal=ROW,COLUMN."
    )


def _is_a_contest_maze(terrain: Terrain) -> bool:
    """Micromouse's are 16×16, with an open room of four cells in the centre."""
    if not terrain.fenced or (terrain.rows, terrain.columns) != (_CONTEST_SIDE, _CONTEST_SIDE):
        return False
    room = terrain.ground[7:9, 7:9]
    return not (room[:, 0] & FENCE_RIGHT).any() and not (room[0] & FENCE_BELOW).any()
