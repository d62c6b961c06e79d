"""Tells what a file is, by its content: the first format that matches reads it."""

import re
from dataclasses import replace
from functools import cache, partial

from solvers.formats import arrays, drawings
from solvers.formats.options import allow_only, choice, split_options
from solvers.formats.refusals import AS_EDGES, SAY_WHAT_IT_IS, NoProblem, needs_option, no_form
from solvers.formats.symbols import as_option
from solvers.formats.table import Table
from solvers.formats.text import SAMPLED_LINES, Line, delimiter_of, split_cells
from solvers.formats.tiled.tilesets import Opener
from solvers.formats.titles import Captions
from solvers.formats.workbooks import workbook
from solvers.kinds.graph.reading import arrows, neighbours
from solvers.kinds.graph.reading import lines as graphs
from solvers.kinds.graph.reading.drafts import GraphDraft
from solvers.kinds.hints import LEGEND_OPTIONS, Hints
from solvers.kinds.level.reading import lines as levels
from solvers.kinds.maze.reading import lines as mazes
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.mazes import maze_of
from solvers.kinds.mechanics import MECHANICS
from solvers.kinds.puzzle.reading.boards import PuzzleDraft
from solvers.kinds.puzzle.reading.sheet import read_sheet
from solvers.kinds.reading.kind import ProblemList
from solvers.kinds.reading.source import Format, Reading, no_file
from solvers.kinds.recognition import lists, strangers
from solvers.kinds.recognition.graph_forms import (
    Candidate,
    is_edge_list,
    is_edge_sheet,
    is_graph,
    is_matrix,
    names_files,
    read_edges,
    read_matrix,
    read_or_refuse,
)
from solvers.kinds.recognition.grids import literals
from solvers.kinds.recognition.grids.layout import Layout, lay_out
from solvers.kinds.recognition.grids.meaning import problem_of, problem_of_drawing
from solvers.runtime.errors import InputError, Mend, quoted
from solvers.search.rules import RULE_OPTIONS

_PATH = re.compile(r"\S+\.[a-z]{3,4}")
_OPTIONS_LINE = re.compile(r"#[ \t]*maze[ \t]+([a-z-]+=[^\r\n]*)")


def _grid(source: Candidate) -> object:
    hints = source.hints
    try:
        return problem_of(lay_out(source.lines, hints.cells, hints.mechanics.symbols), hints, source.container)
    except InputError as error:
        refusal = error
        if not hints.format and not strangers.resembles_a_grid(source.lines):
            refusal = no_form("It is no grid, as its lines are too unlike each other.", error.line)
        refusal.mends = refusal.mends or (AS_EDGES,)
        raise refusal from None


def _array(source: Candidate) -> object:
    draft = problem_of(Layout([arrays.read_npy(source.data)], Captions()), source.hints, "a NumPy array")
    return replace(draft, how_to_mark="Mark the start 2 and the goal 3") if isinstance(draft, MazeDraft) else draft


def _literal(source: Candidate) -> object:
    draft = problem_of(literals.read_literal(source.text, source.hints.layer), source.hints, "an array")
    return (
        replace(draft, how_to_mark="Give a start and a goal beside the array")
        if isinstance(draft, MazeDraft)
        else draft
    )


def _workbook(source: Candidate) -> object:
    sheets, wanted = workbook.read_workbook(source.data), source.hints.layer
    if wanted is not None:
        chosen = [name for name in sheets if name.lower() == wanted.lower()]
    else:
        chosen = [
            name for name, sheet in sheets.items() if not isinstance(sheet, workbook.Sheet) or _has_cells(sheet.lines)
        ]
        if not chosen:
            raise NoProblem("no sheet of the workbook holds a grid or a board.")
    if len(chosen) != 1:
        mends = (Mend(f"it is {quoted(name)}", f"layer={as_option(name)}") for name in chosen[:3])
        names = ", ".join(map(quoted, sheets))
        raise needs_option(f"the workbook has the sheets {names}. Name one with layer=NAME.", None, *mends)
    hints, sheet = source.hints, sheets[chosen[0]]
    hints = replace(hints, format=None) if hints.format == "workbook" else hints
    if isinstance(sheet, InputError):
        raise sheet
    if isinstance(sheet, drawings.Drawing):
        return problem_of_drawing(sheet, hints)
    content = _read(Candidate.of_lines(sheet.lines, hints, "a grid in a workbook")).content
    if sheet.unread and isinstance(content, MazeDraft) and not hints.ignores_all and "formatting" not in hints.ignore:
        content = content.doubting(f"The sheet has {sheet.unread}, which were not read. {SAY_WHAT_IT_IS}")
    if len(sheets) == 1 or not isinstance(content, PuzzleDraft | MazeDraft | GraphDraft | ProblemList):
        return content
    return replace(content, choices=(f"The sheet {quoted(chosen[0])} was read.", *content.choices))


def _has_cells(lines: list[Line]) -> bool:
    return bool(lists.has_a_problem_line(lines) or read_sheet(lines) or not lists.is_all_words(lines))


def _is_list(source: Candidate) -> bool:
    return source.may_be_a_list and not source.hints.cells and lists.is_mostly_boards(source.lines, source.hints.size)


def _list(source: Candidate) -> object:
    if source.sheet:
        return ProblemList(source.sheet, ("Read from a sheet of puzzles, by its header.",))
    return lists.read_listing(source.lines)


def _words(source: Candidate) -> object:
    """Lines of words are a list only if one of them tries to be a problem."""
    found = lists.read_listing(source.lines)
    sample = found.lines[:SAMPLED_LINES]
    if not any(map(lists.is_meant_as_a_problem, sample)) and not all(_PATH.fullmatch(line.text) for line in sample):
        raise no_form()
    return found


_OF_GRIDS = (*LEGEND_OPTIONS, *MECHANICS, "cells")
_LIST = Format("list", "a problem list", _is_list, _list)
_GRID = Format("symbols", "a grid of text", lambda _: True, _grid, _OF_GRIDS)
_MATRIX = Format("matrix", "an adjacency matrix", is_matrix, read_matrix, ("edges", "layer"))
FORMATS = (
    # Binary files.
    mazes.PICTURE,
    _MATRIX._replace(matches=lambda s: s.expects_a_graph and arrays.is_npy(s.data)),
    Format("npy", "a NumPy array", lambda s: arrays.is_npy(s.data), _array, _OF_GRIDS),
    Format("workbook", "a workbook", lambda s: workbook.is_workbook(s.data), _workbook, (*_OF_GRIDS, "layer", "edges")),
    # Text that says what it is.
    mazes.TILED,
    *levels.FORMATS,
    *graphs.FORMATS,
    # Graphs that look like a grid or a list.
    Format("edges", "a sheet of edges", is_edge_sheet, read_edges, ("edges",)),
    _MATRIX,
    Format("neighbours", "lists of neighbours",
           lambda s: s.may_be_a_graph and neighbours.is_neighbour_list(s.text, s.expects_a_graph),
           lambda s: neighbours.read_neighbour_list(s.text, s.hints.both_ways), ("edges",)),
    Format("edges", "a list of edges", is_edge_list, read_edges, ("edges",)),
    Format("graph", "a graph in text", is_graph, lambda s: arrows.read_graph_text(s.text)),
    _MATRIX._replace(matches=lambda s: s.expects_a_graph and literals.is_literal(s.text)),
    Format("", "a graph", lambda s: s.expects_a_graph and not names_files(s), read_or_refuse, ("edges",)),
    # Lists and grids, from the surest sign to none.
    *mazes.TEXT_FORMATS,
    _LIST._replace(matches=lambda s: bool(s.sheet) or lists.has_a_problem_line(s.lines)),
    Format("literal", "an array", lambda s: literals.is_literal(s.text) and not literals.is_boards_alone(s.lines),
           _literal, (*_OF_GRIDS, "layer")),
    levels.SOKOBAN,
    Format("fences", "a drawing of walls between cells", lambda s: drawings.is_drawing(s.lines),
           lambda s: problem_of_drawing(drawings.read_drawing(s.lines), s.hints), ("ignore", *MECHANICS)),
    _LIST,
    _LIST._replace(matches=lambda s: s.hints.kind != "maze" and lists.is_all_words(s.lines), read=_words),
    _GRID,
    _GRID._replace(name="numbers"),
    _GRID._replace(name="board"),
)  # fmt: skip


def recognise(data: bytes, hints: Hints, opener: Opener = no_file) -> Reading:
    source = Candidate(data, hints, opener)
    begins_with_a_comment = data[:6].lstrip(b"\xef\xbb\xbf\xff\xfe\0").startswith(b"#")  # past a byte-order mark
    if begins_with_a_comment and hints.format != "map" and (first_line := _OPTIONS_LINE.match(source.text)):
        options = split_options(first_line[1])[1]
        allow_only(
            options, (*_OF_GRIDS, "start", "goal", "moves", "corners", "visit", *RULE_OPTIONS), "a maze's first line"
        )
        choice(options, "moves", ("4", "8"))
        rest = source.text[first_line.end() :].encode()
        return Reading(_GRID, mazes.MazeWithOptions(options, cache(partial(_below_options, rest))))
    return _read(source)


def _below_options(data: bytes, hints: Hints) -> Reading:
    """With cells=costs every line is a row and every cell is kept: there is no size line, label or margin."""
    source = Candidate(data, hints, no_file)
    if hints.cells != "costs":
        return _read(source)
    lines = [line for line in source.lines if not line.is_empty]
    delimiter = delimiter_of(lines)
    table = Table.of_rows([split_cells(line, delimiter) for line in lines], [line.number for line in lines])
    return Reading(_GRID, maze_of(table, hints, "Read as a grid of costs.", has_paper=False))


def _read(source: Candidate) -> Reading:
    wanted = source.hints.format
    if wanted and workbook.is_workbook(source.data):  # format= is then about its sheet
        wanted = "workbook"
    found = next(form for form in FORMATS if (form.name == wanted if wanted else form.matches(source)))
    if wanted in ("picture", "npy", "workbook") and not found.matches(source):
        raise InputError(f"this is not {found.title}. Leave format= out.")
    return Reading(found, found.read(source))
