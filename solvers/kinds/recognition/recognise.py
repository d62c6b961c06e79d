"""Tells what a file is, by its content: the first format that matches reads it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

from solvers.formats import arrays, drawings, ldtk, sokoban
from solvers.formats.options import Options, allow_only, choice, split_options
from solvers.formats.pictures.pixels import is_picture
from solvers.formats.refusals import AS_EDGES, SAY_WHAT_IT_IS, NoProblem, needs_option, no_form
from solvers.formats.symbols import as_option
from solvers.formats.table import Table
from solvers.formats.text import SAMPLED_LINES, Line, delimiter_of, split_cells
from solvers.formats.tiled import maps as tiled
from solvers.formats.tiled.tilesets import Opener
from solvers.formats.titles import Captions
from solvers.formats.workbooks import workbook
from solvers.kinds.graph.reading import arrows, dimacs, exchange, neighbours
from solvers.kinds.graph.reading.drafts import GraphDraft
from solvers.kinds.hints import LEGEND_OPTIONS, Hints
from solvers.kinds.level.as_text import is_level_text, read_level_text
from solvers.kinds.level.model import Level
from solvers.kinds.level.reading.collections import Collection, read_ldtk, read_sokoban
from solvers.kinds.maze.reading import movingai, pyamaze
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.mazes import maze_of
from solvers.kinds.maze.reading.pictures.mazes import read_picture
from solvers.kinds.maze.reading.tiled.walls import maze_of_map
from solvers.kinds.mechanics import MECHANICS
from solvers.kinds.puzzle.reading.boards import PuzzleDraft
from solvers.kinds.puzzle.reading.sheet import read_sheet
from solvers.kinds.recognition import lists, strangers
from solvers.kinds.recognition.graph_forms import (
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
from solvers.kinds.recognition.lists import Listing
from solvers.kinds.recognition.source import Source, no_file
from solvers.runtime.errors import InputError, Mend, quoted
from solvers.search.rules import RULE_OPTIONS

_PATH = re.compile(r"\S+\.[a-z]{3,4}")
_OPTIONS_LINE = re.compile(r"#[ \t]*maze[ \t]+([a-z-]+=[^\r\n]*)")


@dataclass(frozen=True)
class Scenario:
    rows: list[Line]


@dataclass(frozen=True)
class MazeWithOptions:
    """A file that begins with `# maze OPTIONS`. The rest is read once those have been merged with the user's."""

    options: Options
    read: Callable[[Hints], "Reading"]


Content = PuzzleDraft | MazeDraft | GraphDraft | Listing | Scenario | MazeWithOptions | Collection | Level


class Format(NamedTuple):
    name: str
    title: str
    matches: Callable[[Source], bool]
    read: Callable[[Source], Content]
    options: tuple[str, ...] = ()  # of those that say how to read a file


class Reading(NamedTuple):
    format: Format
    content: Content


def _grid(source: Source) -> Content:
    hints = source.hints
    try:
        return problem_of(lay_out(source.lines, hints.cells, hints.mechanics.symbols), hints, source.container)
    except InputError as error:
        refusal = error
        if not hints.format and not strangers.resembles_a_grid(source.lines):
            refusal = no_form("It is no grid, as its lines are too unlike each other.", error.line)
        refusal.mends = refusal.mends or (AS_EDGES,)
        raise refusal from None


def _is_sokoban(source: Source) -> bool:
    """Unless the options give its symbols other meanings."""
    hints = source.hints
    others = {*hints.named, *hints.mechanics.named} - {*hints.mechanics.boxes, *hints.mechanics.targets}
    return not others.intersection("@+$*._-") and sokoban.is_sokoban(source.lines)


def _sokoban(source: Source) -> Content:
    return read_sokoban(
        sokoban.read_xml(source.text) if sokoban.is_xml(source.text) else sokoban.read_boards(source.lines)
    )


def _array(source: Source) -> Content:
    draft = problem_of(Layout([arrays.read_npy(source.data)], Captions()), source.hints, "a NumPy array")
    return replace(draft, how_to_mark="Mark the start 2 and the goal 3") if isinstance(draft, MazeDraft) else draft


def _literal(source: Source) -> Content:
    draft = problem_of(literals.read_literal(source.text, source.hints.layer), source.hints, "an array")
    return (
        replace(draft, how_to_mark="Give a start and a goal beside the array")
        if isinstance(draft, MazeDraft)
        else draft
    )


def _workbook(source: Source) -> Content:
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
    content = _read(Source.of_lines(sheet.lines, hints, "a grid in a workbook")).content
    if sheet.unread and isinstance(content, MazeDraft) and not hints.ignores_all and "formatting" not in hints.ignore:
        content = content.doubting(f"The sheet has {sheet.unread}, which were not read. {SAY_WHAT_IT_IS}")
    if len(sheets) == 1 or isinstance(content, Scenario | MazeWithOptions | Collection | Level):
        return content
    return replace(content, choices=(f"The sheet {quoted(chosen[0])} was read.", *content.choices))


def _has_cells(lines: list[Line]) -> bool:
    return bool(lists.has_a_problem_line(lines) or read_sheet(lines) or not lists.is_all_words(lines))


def _is_list(source: Source) -> bool:
    return source.may_be_a_list and not source.hints.cells and lists.is_mostly_boards(source.lines, source.hints.size)


def _list(source: Source) -> Content:
    if source.sheet:
        return Listing(source.sheet, ("Read from a sheet of puzzles, by its header.",))
    return lists.read_listing(source.lines)


def _words(source: Source) -> Content:
    """Lines of words are a list only if one of them tries to be a problem."""
    found = lists.read_listing(source.lines)
    sample = found.lines[:SAMPLED_LINES]
    if not any(map(lists.is_meant_as_a_problem, sample)) and not all(_PATH.fullmatch(line.text) for line in sample):
        raise no_form()
    return found


_OF_MAPS = (*LEGEND_OPTIONS, *MECHANICS, "layer")
_OF_GRIDS = (*LEGEND_OPTIONS, *MECHANICS, "cells")
_LIST = Format("list", "a problem list", _is_list, _list)
_GRID = Format("symbols", "a grid of text", lambda _: True, _grid, _OF_GRIDS)
_MATRIX = Format("matrix", "an adjacency matrix", is_matrix, read_matrix, ("edges", "layer"))
_SOKOBAN = Format("sokoban", "a Sokoban level", _is_sokoban, _sokoban, ("push", "level"))
FORMATS = (
    Format("picture", "a picture", lambda s: is_picture(s.data), lambda s: read_picture(s.data, s.hints),
           (*LEGEND_OPTIONS, "cell")),
    _MATRIX._replace(matches=lambda s: s.expects_a_graph and arrays.is_npy(s.data)),
    Format("npy", "a NumPy array", lambda s: arrays.is_npy(s.data), _array, _OF_GRIDS),
    Format("workbook", "a workbook", lambda s: workbook.is_workbook(s.data), _workbook, (*_OF_GRIDS, "layer", "edges")),
    Format("tiled", "a Tiled map", lambda s: tiled.is_tiled(s.text),
           lambda s: maze_of_map(tiled.read_tiled(s.text, s.opener), s.hints), _OF_MAPS),
    Format("ldtk", "an LDtk project", lambda s: ldtk.is_ldtk(s.text), lambda s: read_ldtk(s.text, s.hints, s.opener),
           (*_OF_MAPS, "level")),
    _SOKOBAN._replace(matches=lambda s: sokoban.is_xml(s.text)),
    Format("level", "a level's text", lambda s: s.text.startswith("level ") and is_level_text(s.lines),
           lambda s: read_level_text(s.lines)),
    Format("dot", "a graph in DOT", lambda s: exchange.is_dot(s.text), lambda s: exchange.read_dot(s.text)),
    Format("graphml", "a graph in GraphML", lambda s: exchange.is_graphml(s.text),
           lambda s: exchange.read_graphml(s.text)),
    Format("gml", "a graph in GML", lambda s: exchange.is_gml(s.text), lambda s: exchange.read_gml(s.text)),
    Format("dimacs", "a DIMACS graph", lambda s: dimacs.is_dimacs(s.text),
           lambda s: dimacs.read_dimacs(s.text, s.hints.both_ways), ("edges",)),
    Format("edges", "a sheet of edges", is_edge_sheet, read_edges, ("edges",)),
    _MATRIX,
    Format("neighbours", "lists of neighbours",
           lambda s: s.may_be_a_graph and neighbours.is_neighbour_list(s.text, s.expects_a_graph),
           lambda s: neighbours.read_neighbour_list(s.text, s.hints.both_ways), ("edges",)),
    Format("edges", "a list of edges", is_edge_list, read_edges, ("edges",)),
    Format("graph", "a graph in text", is_graph, lambda s: arrows.read_graph_text(s.text)),
    _MATRIX._replace(matches=lambda s: s.expects_a_graph and literals.is_literal(s.text)),
    Format("", "a graph", lambda s: s.expects_a_graph and not names_files(s), read_or_refuse, ("edges",)),
    Format("map", "a Moving AI map", lambda s: movingai.is_map(s.lines), lambda s: movingai.read_map(s.lines)),
    Format("scenario", "a Moving AI scenario", lambda s: movingai.is_scenario(s.lines),
           lambda s: Scenario(movingai.scenario_rows(s.lines))),
    Format("pyamaze", "pyamaze's list of cells", lambda s: pyamaze.is_pyamaze(s.lines),
           lambda s: pyamaze.read_pyamaze(s.lines)),
    _LIST._replace(matches=lambda s: bool(s.sheet) or lists.has_a_problem_line(s.lines)),
    Format("literal", "an array", lambda s: literals.is_literal(s.text) and not literals.is_boards_alone(s.lines),
           _literal, (*_OF_GRIDS, "layer")),
    _SOKOBAN,
    Format("fences", "a drawing of walls between cells", lambda s: drawings.is_drawing(s.lines),
           lambda s: problem_of_drawing(drawings.read_drawing(s.lines), s.hints), ("ignore", *MECHANICS)),
    _LIST,
    _LIST._replace(matches=lambda s: s.hints.kind != "maze" and lists.is_all_words(s.lines), read=_words),
    _GRID,
    _GRID._replace(name="numbers"),
    _GRID._replace(name="board"),
)  # fmt: skip


def recognise(data: bytes, hints: Hints, opener: Opener = no_file) -> Reading:
    source = Source(data, hints, opener)
    begins_with_a_comment = data[:6].lstrip(b"\xef\xbb\xbf\xff\xfe\0").startswith(b"#")  # past a byte-order mark
    if begins_with_a_comment and hints.format != "map" and (first_line := _OPTIONS_LINE.match(source.text)):
        options = split_options(first_line[1])[1]
        allow_only(
            options, (*_OF_GRIDS, "start", "goal", "moves", "corners", "visit", *RULE_OPTIONS), "a maze's first line"
        )
        choice(options, "moves", ("4", "8"))
        rest = source.text[first_line.end() :].encode()
        return Reading(_GRID, MazeWithOptions(options, cache(partial(_below_options, rest))))
    return _read(source)


def _below_options(data: bytes, hints: Hints) -> Reading:
    """With cells=costs every line is a row and every cell is kept: there is no size line, label or margin."""
    source = Source(data, hints, no_file)
    if hints.cells != "costs":
        return _read(source)
    lines = [line for line in source.lines if not line.is_empty]
    delimiter = delimiter_of(lines)
    table = Table.of_rows([split_cells(line, delimiter) for line in lines], [line.number for line in lines])
    return Reading(_GRID, maze_of(table, hints, "Read as a grid of costs.", has_paper=False))


def _read(source: Source) -> Reading:
    wanted = source.hints.format
    if wanted and workbook.is_workbook(source.data):  # format= is then about its sheet
        wanted = "workbook"
    found = next(form for form in FORMATS if (form.name == wanted if wanted else form.matches(source)))
    if wanted in ("picture", "npy", "workbook") and not found.matches(source):
        raise InputError(f"this is not {found.title}. Leave format= out.")
    return Reading(found, found.read(source))
