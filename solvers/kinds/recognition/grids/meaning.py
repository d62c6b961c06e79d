"""What the tables of one file are: boards, or a maze."""

from dataclasses import replace

from solvers.formats.drawings import Drawing
from solvers.formats.refusals import AS_COSTS, SAY_WHAT_IT_IS, needs_option, no_form
from solvers.formats.symbols import shown
from solvers.formats.table import Table
from solvers.formats.titles import Captions
from solvers.kinds.graph.reading.matrix import is_like_a_matrix, may_be_a_graph
from solvers.kinds.hints import Hints
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.fences import fenced_maze
from solvers.kinds.maze.reading.marks import find_marks
from solvers.kinds.maze.reading.mazes import maze_of, with_stated_ends
from solvers.kinds.maze.reading.numbers import without_flips, without_labels
from solvers.kinds.maze.reading.pieces import as_ground, pieces_in
from solvers.kinds.puzzle.reading import tiles
from solvers.kinds.puzzle.reading.boards import PuzzleDraft
from solvers.kinds.recognition.grids.layout import Layout
from solvers.runtime.errors import InputError

_LONGEST_MARK = 3  # characters


def problem_of(layout: Layout, hints: Hints, container: str) -> PuzzleDraft | MazeDraft:
    """`container` is what the page calls the file, such as "a grid of text"."""
    captions = layout.captions
    first, labels = without_labels(without_flips(layout.tables[0], hints), hints.cells)
    tables = [first, *layout.tables[1:]]
    choices = (*captions.choices, *layout.choices, *labels)
    if hints.kind != "puzzle" and not tiles.is_mostly_distinct(first):
        hints = as_ground(first, hints)

    is_maze = _is_said_to_be_a_maze(first, hints)
    if not is_maze and (boards := tiles.boards_among(tables, _is_said_to_be_a_board(first, hints, captions))):
        puzzle = tiles.puzzle_of(boards)
        if hints.kind == "maze":
            raise needs_option("these numbers are the tiles of a sliding puzzle.", puzzle.line, AS_COSTS)
        has_a_labelled_goal = len(boards) > 1 and boards[1].label  # then the titles were read, and not skipped
        return replace(puzzle, choices=labels if has_a_labelled_goal else choices)
    if len(tables) > 1:
        raise InputError(
            "more follows here after a break in the grid. Keep one problem to a file, with no gap inside it.",
            tables[1].lines[0],
        )
    if not is_maze and not hints.named:
        _refuse_other_kinds(first, hints, was_labelled=bool(labels))
    return _captioned_maze(first, hints, captions, container, choices)


def _is_said_to_be_a_maze(table: Table, hints: Hints) -> bool:
    if hints.cells in ("walls", "costs") or hints.format == "symbols":
        return True
    return hints.kind == "maze" and bool(hints.named or table.holds_only(0, 1, 2, 3))


def _is_said_to_be_a_board(table: Table, hints: Hints, captions: Captions) -> bool:
    """By an option, by the keyword of its line, or by a size above numbers that mostly differ."""
    if hints.cells == "tiles" or hints.format == "board":
        return True
    if hints.kind == "puzzle" and len(table.numbers) > 2:
        return True
    return captions.has_size and hints.kind != "maze" and tiles.is_mostly_distinct(table)


def _refuse_other_kinds(table: Table, hints: Hints, was_labelled: bool) -> None:
    """Any numbers would pass for a maze of costs, even those of a graph or of boards."""
    if not hints.format and not hints.kind and is_like_a_matrix(table, was_labelled):
        raise may_be_a_graph(table.lines[0])
    tiles.refuse_hidden_boards(table)


def _captioned_maze(
    table: Table, hints: Hints, captions: Captions, container: str, choices: tuple[str, ...]
) -> MazeDraft:
    """The maze, with the wall and the ends that the lines around it state."""
    if captions.wall is not None and not hints.named and table.holds_only(0, 1, 2, 3):
        hints = replace(hints, wall=(captions.wall,))
        choices = (*choices, f"The wall is {captions.wall:g}, as it says.")
    hints = replace(
        hints,
        start_is_placed=hints.start_is_placed or captions.start is not None,
        goal_is_placed=hints.goal_is_placed or bool(captions.goals),
    )
    maze = maze_of(table, hints, f"Read as {container}.")
    return with_stated_ends(maze, captions).choosing(*choices)


def problem_of_drawing(drawing: Drawing, hints: Hints) -> MazeDraft | PuzzleDraft:
    contents = drawing.contents
    captions = drawing.captions
    if tiles.is_board(contents):
        return replace(tiles.puzzle_of([contents]), choices=captions.choices)
    pieces = pieces_in(contents, hints)
    hints = as_ground(contents, hints)
    marks = find_marks(contents, replace(hints, cells="costs"))
    for symbol in (*contents.numbers.tolist(), *contents.words):
        if symbol not in ("", *marks.symbols, *hints.ignored, *pieces) and not hints.ignores_all:
            if isinstance(symbol, str) and len(symbol) > _LONGEST_MARK:
                raise no_form("It looks like a table of words.", contents.line_of(symbol))
            raise InputError(f"{shown(symbol)} has no meaning here. {SAY_WHAT_IT_IS}", contents.line_of(symbol))
    draft = fenced_maze(
        drawing.flat, drawing.upright, "Read as a drawing of walls between cells; the cost counts cells."
    )
    draft = replace(draft, start=marks.start, goals=marks.goals, line=contents.lines[0] - 1)
    draft = replace(draft, doubts=tuple(marks.guesses.values()), guessed_ends=tuple(marks.guesses))
    draft = replace(draft, mechanics=hints.mechanics, pieces=pieces, replaced_ends=marks.replaced)
    return with_stated_ends(draft, captions).choosing(*filter(None, [marks.choice]), *captions.choices)
