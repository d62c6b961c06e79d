"""What the tables of one file are: boards, or a maze."""

from dataclasses import replace

from solvers.formats.containers.layout import Layout
from solvers.formats.entries import MazeDraft, PuzzleDraft
from solvers.formats.hints import Hints
from solvers.formats.meaning import tiles
from solvers.formats.meaning.marks import AS_COSTS
from solvers.formats.meaning.mazes import maze_of, with_stated_ends
from solvers.formats.meaning.numbers import without_flips, without_labels
from solvers.formats.networks.matrix import is_like_a_matrix, may_be_a_graph
from solvers.formats.refusals import needs_option
from solvers.search.errors import InputError


def problem_of(layout: Layout, hints: Hints, container: str) -> PuzzleDraft | MazeDraft:
    """`container` is what the page calls the file, such as "a grid of text"."""
    captions = layout.captions
    first, labels = without_labels(without_flips(layout.tables[0], hints), hints.cells)
    tables, choices = [first, *layout.tables[1:]], (*captions.choices, *layout.choices, *labels)

    is_maze = hints.cells in ("walls", "costs") or hints.format == "symbols"
    is_maze = is_maze or (hints.kind == "maze" and bool(hints.named or first.holds_only(0, 1, 2, 3)))
    is_sized = captions.has_size and hints.kind != "maze" and tiles.is_mostly_distinct(first)
    is_asked_for = (
        hints.cells == "tiles" or hints.format == "board" or (hints.kind == "puzzle" and len(first.numbers) > 2)
    )
    if not is_maze and (boards := tiles.boards_among(tables, is_sized or is_asked_for)):
        puzzle = tiles.puzzle_of(boards)
        if hints.kind == "maze":
            raise needs_option(f"these numbers are the tiles of a sliding puzzle. {AS_COSTS}", puzzle.line)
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
