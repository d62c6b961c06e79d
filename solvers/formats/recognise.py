"""Tells what a file is, by its content: the first rule that fits decides."""

import re
from dataclasses import dataclass, replace

from solvers.formats import fences, movingai, number_grids, symbols
from solvers.formats.board_sheet import read_sheet
from solvers.formats.boards import holds_a_board
from solvers.formats.entries import MazeDraft, PuzzleDraft
from solvers.formats.number_rows import declared_size
from solvers.formats.pictures import read_picture
from solvers.formats.text import SAMPLED_LINES, Line, lines_of, title_notes, without_row_labels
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
    sample = _uncommented(lines[: 50 * SAMPLED_LINES])[:SAMPLED_LINES]
    if any(map(_is_surely_a_problem, sample)):
        return "list"  # whatever its comments draw, and however many of its other lines are mistyped
    if sample and fences.first_fence(lines) is not None:
        return "fences"
    if symbols.titles_and_grid(lines):
        return "symbols"
    if declared_size(lines) or hints.kind == "maze":
        return "numbers"
    problems = sum(bool(KEYWORD.match(line.text) or holds_a_board(_subject(line))) for line in sample)
    all_words = all(re.match(r"\s*[A-Za-z]{3}", line.text) for line in sample)  # best answered line by line
    return "list" if len(sample) <= 1 or 2 * problems > len(sample) or all_words else "numbers"


def _uncommented(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not line.is_empty and not line.text.lstrip(' \t"').startswith("#")]


def _subject(line: Line) -> str:
    return re.split(r"#|\s[A-Za-z-]+\s*=", line.text, maxsplit=1)[0].strip(" \t,;")


def _is_surely_a_problem(line: Line) -> bool:
    """Not a title that happens to begin with "Maze", nor a grid's row that happens to hold each tile once."""
    if keyword := KEYWORD.match(line.text):
        rest = line.text[keyword.end() :].strip(" \t,;")
        names_a_file = keyword[1].islower() and re.search(r"\.\w{3,4}\b|=", rest)
        return bool(re.match(r"random\b|[\w-]+=", rest) or names_a_file or keyword[1] + rest == "hunt")
    text = _subject(line)
    two_boards = re.fullmatch(r'"?[0-9_x]{8,9}[\s,;"]+[0-9_x]{8,9}"?|.*\d.*->.*\d.*', text[:1000])
    return bool(two_boards) and holds_a_board(text)


def _listing(lines: list[Line]) -> Listing:
    filled = _uncommented(lines)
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
