"""Tells what a file is, by its content: the first rule that fits decides."""

import re
from dataclasses import dataclass, replace

from solvers.formats import fences, movingai, number_grids, symbols
from solvers.formats.board_sheet import read_sheet
from solvers.formats.boards import holds_a_board
from solvers.formats.entries import MazeDraft, PuzzleDraft
from solvers.formats.pictures import read_picture
from solvers.formats.text import SAMPLED_LINES, Line, is_ruler, lines_of, title_notes, without_row_labels
from solvers.search.errors import InputError

FORMATS = ("picture", "map", "scenario", "fences", "symbols", "list", "board", "numbers")
CELLS = ("tiles", "walls", "costs")
KEYWORD = re.compile(r"""[\s"]*(puzzle|maze|hunt)(?![^\s",;])""", re.IGNORECASE)


@dataclass(frozen=True)
class Hints:
    """What a list's line says about a file."""

    kind: str | None = None
    format: str | None = None
    cells: str | None = None
    wall: str | None = None


@dataclass(frozen=True)
class Listing:
    lines: list[Line]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scenario:
    rows: list[Line]


Content = PuzzleDraft | MazeDraft | Listing | Scenario


def recognise(data: bytes, hints: Hints) -> Content:
    if hints.format in (None, "picture"):
        if picture := read_picture(data):
            return _without_number_options(picture, hints)
        if hints.format:
            raise InputError("this is no PNG, BMP or GIF picture.")
    lines = lines_of(data)
    if all(line.is_empty for line in lines):
        raise InputError("the file is empty. Put a board, a maze or a problem list in it.")
    if not hints.format and not hints.cells and hints.kind != "maze" and (sheet := read_sheet(lines)):
        return Listing(sheet, ("Read from a sheet of puzzles, by its header.",))
    grid, notes = without_row_labels(lines)
    name = hints.format or ("numbers" if hints.cells else _format_of(grid, hints))
    if name == "list":
        return _listing(lines)
    if name == "scenario":
        return _without_number_options(Scenario([line for line in lines if not line.is_empty][1:]), hints)
    if name in ("numbers", "board"):
        draft = number_grids.read_numbers(grid, "tiles" if name == "board" else hints.cells, hints.wall, hints.kind)
    else:
        read = {"map": movingai.read_map, "fences": fences.read_fences, "symbols": symbols.read_symbols}[name]
        draft = read(grid)
        _without_number_options(draft, hints)
    return replace(draft, notes=(*draft.notes, *notes))


def _without_number_options(content: Content, hints: Hints) -> Content:
    if hints.wall or hints.cells:
        raise InputError("wall= and cells= apply only to a grid of numbers. Leave them out.")
    return content


def _format_of(lines: list[Line], hints: Hints) -> str:
    if movingai.is_map(lines):
        return "map"
    if movingai.is_scenario(lines):
        return "scenario"
    sample = [line for line in lines if not line.is_empty and not line.text.lstrip().startswith("#")][:SAMPLED_LINES]
    if not any(map(_is_surely_a_problem, sample)):
        if fences.first_fence(lines) is not None and sample:
            return "fences"
        if symbols.titles_and_grid(lines):
            return "symbols"
    if number_grids.declared_size(lines):
        return "numbers"
    problems = sum(
        bool(KEYWORD.match(line.text)) or holds_a_board(re.split(r"#|\s[A-Za-z-]+\s*=", line.text)[0])
        for line in sample
    )
    if hints.kind == "maze" and not any(map(_is_surely_a_problem, sample)):
        return "numbers"
    return (
        "list"
        if len(sample) <= 1
        or 2 * problems > len(sample)
        or any(map(_is_surely_a_problem, sample[1:]))
        or _has_no_grid(sample)
        else "numbers"
    )


def _is_surely_a_problem(line: Line) -> bool:
    """Not a title that happens to begin with "Maze", nor a grid's row that happens to hold each tile once."""
    text = line.text[:1000]
    if keyword := KEYWORD.match(text):
        rest = text[keyword.end() :].strip(" \t,;")
        return bool(re.match(r"random\b|[\w-]+=", rest)) or (
            keyword[1].islower() and bool(re.search(r"\.\w{3,4}\b|=", rest))
        )
    words = re.split(r"[\s,;]+", text.strip(" \t,;"))
    written_out = "->" in text or (len(words) <= 2 and all(len(word) >= 8 for word in words) and len(set(text)) > 8)
    return (
        written_out
        and any(mark.isdigit() for mark in text)
        and not is_ruler(words)
        and len(words) > 1
        and holds_a_board(text)
    )


def _has_no_grid(sample: list[Line]) -> bool:
    """Lines of words are better answered one by one, as a list, than as a grid with nothing in it."""
    return all(re.match(r"\s*[A-Za-z]{3}", line.text) for line in sample) or _is_surely_a_problem(sample[0])


def _listing(lines: list[Line]) -> Listing:
    filled = [line for line in lines if not line.is_empty and not line.text.lstrip(' \t"').startswith("#")]
    if not filled:
        raise InputError("there are only comments here. Add a problem.")
    is_title = re.fullmatch(r"[^\W\d]{3}[\w \t,;:'-]*", filled[0].text) and not KEYWORD.match(filled[0].text)
    if (
        is_title
        and len(filled) > 1
        and not any(KEYWORD.match(line.text) for line in filled[1:SAMPLED_LINES])
        and holds_a_board(filled[1].text)
    ):
        return Listing(filled[1:], tuple(title_notes(filled[:1])))
    return Listing(filled)
