"""Tells what a file is, by its content: the first format that matches reads it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from solvers.formats import edge_sheet, graphs, listing, movingai, pyamaze
from solvers.formats.board_sheet import read_sheet
from solvers.formats.containers import arrays, drawings, literals, tiled, workbook
from solvers.formats.containers.layout import Layout, lay_out
from solvers.formats.containers.text import Line, lines_of, text_of
from solvers.formats.containers.titles import Captions
from solvers.formats.entries import GraphDraft, MazeDraft, PuzzleDraft
from solvers.formats.hints import LEGEND_OPTIONS, Hints
from solvers.formats.listing import Listing
from solvers.formats.meaning.fences import problem_of_drawing
from solvers.formats.meaning.grids import problem_of
from solvers.formats.meaning.levels import maze_of_map
from solvers.formats.pictures.mazes import read_picture
from solvers.formats.pictures.pixels import is_picture
from solvers.formats.refusals import NoProblem, needs_option
from solvers.search.errors import InputError, quoted


@dataclass(frozen=True)
class Scenario:
    rows: list[Line]


Content = PuzzleDraft | MazeDraft | GraphDraft | Listing | Scenario


class Source:
    """A file, made into text only once a format asks for that."""

    def __init__(self, data: bytes, hints: Hints, container: str = "a grid of text") -> None:
        self.data, self.hints, self.container = data, hints, container

    @classmethod
    def of_lines(cls, lines: list[Line], hints: Hints, container: str) -> "Source":
        source = cls(b"", hints, container)
        source.lines = lines
        return source

    @cached_property
    def text(self) -> str:
        return text_of(self.data)

    @cached_property
    def lines(self) -> list[Line]:
        lines = lines_of(self.text)
        if all(line.is_empty for line in lines):
            raise NoProblem("the file is empty. Put a board, a maze or a problem list in it.")
        return lines

    @cached_property
    def cells_as_text(self) -> str:
        """A workbook's rows with tabs between their cells; any other file as it is."""
        return self.text or "\n".join(line.text if line.cells is None else "\t".join(line.cells) for line in self.lines)

    @cached_property
    def sheet(self) -> list[Line] | None:
        return read_sheet(self.lines) if self.may_be_a_list else None

    @property
    def may_be_a_list(self) -> bool:
        return self.hints.kind != "maze" and not (self.hints.kind and self.hints.cells)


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
    return problem_of(lay_out(source.lines, source.hints.cells), source.hints, source.container)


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
        chosen = [name for name, sheet in sheets.items() if isinstance(sheet, drawings.Drawing) or _has_cells(sheet)]
        if not chosen:
            raise NoProblem("no sheet of the workbook holds a grid or a board.")
    if len(chosen) != 1:
        raise needs_option(f"the workbook has the sheets {', '.join(map(quoted, sheets))}. Name one with layer=.")
    hints, sheet = replace(source.hints, format=None), sheets[chosen[0]]
    if isinstance(sheet, drawings.Drawing):
        return problem_of_drawing(sheet, hints)
    content = _read(Source.of_lines(sheet, hints, "a grid in a workbook")).content
    if len(sheets) == 1 or isinstance(content, Scenario):
        return content
    return replace(content, choices=(f"The sheet {quoted(chosen[0])} was read.", *content.choices))


def _has_cells(lines: list[Line]) -> bool:
    return bool(listing.has_a_problem_line(lines) or read_sheet(lines) or not listing.is_all_words(lines))


def _is_list(source: Source) -> bool:
    return source.may_be_a_list and not source.hints.cells and listing.is_mostly_boards(source.lines)


def _is_graph(source: Source) -> bool:
    is_expected = source.hints.kind == "graph"
    is_graph = graphs.is_graph_text(source.text, source.hints.kind != "maze" and not source.hints.named)
    return is_graph or (is_expected and not listing.has_a_problem_line(source.lines))


def _list(source: Source) -> Content:
    if source.sheet:
        return Listing(source.sheet, ("Read from a sheet of puzzles, by its header.",))
    return listing.read_listing(source.lines)


_OF_GRIDS = (*LEGEND_OPTIONS, "cells")
_LIST = Format("list", "a problem list", _is_list, _list)
_GRID = Format("symbols", "a grid of text", lambda _: True, _grid, _OF_GRIDS)
FORMATS = (
    Format("picture", "a picture", lambda s: is_picture(s.data), lambda s: read_picture(s.data, s.hints),
           (*LEGEND_OPTIONS, "cell")),
    Format("npy", "a NumPy array", lambda s: arrays.is_npy(s.data), _array, _OF_GRIDS),
    Format("workbook", "a workbook", lambda s: workbook.is_workbook(s.data), _workbook, (*_OF_GRIDS, "layer")),
    Format("tiled", "a Tiled map", lambda s: tiled.is_tiled(s.text),
           lambda s: maze_of_map(tiled.read_tiled(s.text), s.hints), (*LEGEND_OPTIONS, "layer")),
    Format("dimacs", "a DIMACS graph", lambda s: graphs.is_dimacs(s.text),
           lambda s: graphs.read_dimacs(s.text, s.hints.both_ways), ("edges",)),
    Format("edges", "a sheet of edges", lambda s: edge_sheet.is_edge_sheet(s.cells_as_text, s.hints.kind == "graph"),
           lambda s: edge_sheet.read_edge_sheet(s.cells_as_text, s.hints.both_ways), ("edges",)),
    Format("graph", "a graph in text", _is_graph, lambda s: graphs.read_graph_text(s.text)),
    Format("map", "a Moving AI map", lambda s: movingai.is_map(s.lines), lambda s: movingai.read_map(s.lines)),
    Format("scenario", "a Moving AI scenario", lambda s: movingai.is_scenario(s.lines),
           lambda s: Scenario(movingai.scenario_rows(s.lines))),
    Format("pyamaze", "pyamaze's list of cells", lambda s: pyamaze.is_pyamaze(s.lines),
           lambda s: pyamaze.read_pyamaze(s.lines)),
    _LIST._replace(matches=lambda s: bool(s.sheet) or listing.has_a_problem_line(s.lines)),
    Format("literal", "an array", lambda s: literals.is_literal(s.text) and not literals.is_boards_alone(s.lines),
           _literal, (*_OF_GRIDS, "layer")),
    Format("fences", "a drawing of walls between cells", lambda s: drawings.is_drawing(s.lines),
           lambda s: problem_of_drawing(drawings.read_drawing(s.lines), s.hints)),
    _LIST,
    _LIST._replace(matches=lambda s: s.hints.kind != "maze" and listing.is_all_words(s.lines)),
    _GRID,
    _GRID._replace(name="numbers"),
    _GRID._replace(name="board"),
)  # fmt: skip


def recognise(data: bytes, hints: Hints) -> Reading:
    return _read(Source(data, hints))


def _read(source: Source) -> Reading:
    wanted = source.hints.format
    found = next(form for form in FORMATS if (form.name == wanted if wanted else form.matches(source)))
    if wanted in ("picture", "npy", "workbook") and not found.matches(source):
        raise InputError(f"this is not {found.title}. Leave format= out.")
    return Reading(found, found.read(source))
