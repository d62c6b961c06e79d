"""What the tables of one file are: boards, or a maze."""

from dataclasses import replace

from solvers.formats.drawings import Drawing
from solvers.formats.refusals import AS_COSTS, SAY_WHAT_IT_IS, needs_option, no_form
from solvers.formats.symbols import shown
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
    tables, choices = [first, *layout.tables[1:]], (*captions.choices, *layout.choices, *labels)

    hints = as_ground(first, hints) if hints.kind != "puzzle" and not tiles.is_mostly_distinct(first) else hints
    is_maze = hints.cells in ("walls", "costs") or hints.format == "symbols"
    is_maze = is_maze or (hints.kind == "maze" and bool(hints.named or first.holds_only(0, 1, 2, 3)))
    is_sized = captions.has_size and hints.kind != "maze" and tiles.is_mostly_distinct(first)
    is_asked_for = (
        hints.cells == "tiles" or hints.format == "board" or (hints.kind == "puzzle" and len(first.numbers) > 2)
    )
    if not is_maze and (boards := tiles.boards_among(tables, is_sized or is_asked_for)):
        puzzle = tiles.puzzle_of(boards)
        if hints.kind == "maze":
            raise needs_option("these numbers are the tiles of a sliding puzzle.", puzzle.line, AS_COSTS)
        return replace(puzzle, choices=choices if len(boards) == 1 or not boards[1].label else labels)
    if len(tables) > 1:
        raise InputError(
            "more follows here after a break in the grid. Keep one problem to a file, with no gap inside it.",
            tables[1].lines[0],
        )
    if not (is_maze or hints.named or hints.format or hints.kind) and is_like_a_matrix(first, bool(labels)):
        raise may_be_a_graph(first.lines[0])
    if not is_maze and not hints.named:
        tiles.refuse_hidden_boards(first)
    if captions.wall is not None and not hints.named and first.holds_only(0, 1, 2, 3):
        hints, choices = (
            replace(hints, wall=(captions.wall,)),
            (*choices, f"The wall is {captions.wall:g}, as it says."),
        )
    hints = replace(
        hints,
        start_is_placed=hints.start_is_placed or captions.start is not None,
        goal_is_placed=hints.goal_is_placed or bool(captions.goals),
    )
    return with_stated_ends(maze_of(first, hints, f"Read as {container}."), captions).choosing(*choices)


def problem_of_drawing(drawing: Drawing, hints: Hints) -> MazeDraft | PuzzleDraft:
    contents, captions = drawing.contents, drawing.captions
    if tiles.is_board(contents):
        return replace(tiles.puzzle_of([contents]), choices=captions.choices)
    hints, pieces = as_ground(contents, hints), pieces_in(contents, hints)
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
