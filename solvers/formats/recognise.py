"""Tells what a file is, by its content: the first rule that fits decides."""

import itertools
import re
from dataclasses import dataclass, replace

from solvers.formats import fences, movingai, number_grids, symbols
from solvers.formats.board_sheet import read_sheet
from solvers.formats.boards import holds_a_board
from solvers.formats.entries import MazeDraft, PuzzleDraft
from solvers.formats.number_rows import declared_size
from solvers.formats.pictures import read_picture
from solvers.formats.text import SAMPLED_LINES, Line, is_ruler, lines_of, title_notes, uncommented, without_row_labels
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
        return _without_number_options(Scenario(movingai.scenario_rows(lines)), hints)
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
    sample = uncommented(lines[: 50 * SAMPLED_LINES])[:SAMPLED_LINES]
    if any(map(_is_surely_a_problem, sample)):
        return "list"  # whatever its comments draw, and however many of its other lines are mistyped
    if sample and fences.first_fence(lines) is not None:
        return "fences"
    if (parts := symbols.titles_and_grid(lines)) and not _are_comments_around_numbers(*parts):
        return "symbols"
    if declared_size(lines) or hints.kind == "maze":
        return "numbers"
    body = sample[len(_titles_of_boards(sample)) :]
    problems = sum(bool(KEYWORD.match(line.text) or holds_a_board(_subject(line))) for line in body)
    large_boards = sum(len(line.text) >= 9 and holds_a_board(_subject(line)) for line in body)
    all_words = all(re.match(r"\s*[A-Za-z]{3}", line.text) for line in body)  # best answered line by line
    is_list = len(body) <= 1 or 2 * problems > len(body) or 2 * large_boards >= len(body) or all_words
    return "list" if is_list else "numbers"


def _are_comments_around_numbers(titles: list[Line], grid: list[Line]) -> bool:
    """Whether what looks like a grid is only banners of #, above or below boards."""

    def is_numbers(line: Line) -> bool:
        return bool(re.fullmatch(r"[\d\s,;_x/()\[\]]*", text := _subject(line)) and re.search(r"\d", text))

    if among := uncommented(grid[:SAMPLED_LINES]):
        return all(map(is_numbers, among))
    rows = list(filter(is_numbers, titles))
    return len(rows) > 1 or any(holds_a_board(_subject(row)) and not is_ruler(row.text.split(",")) for row in rows)


def _subject(line: Line) -> str:
    return re.split(r"#|\s[A-Za-z-]+\s*=", line.text, maxsplit=1)[0]


def _is_surely_a_problem(line: Line) -> bool:
    """Not a title that happens to begin with "Maze", nor a grid's row that happens to hold each tile once."""
    if keyword := KEYWORD.match(line.text):
        rest = line.text[keyword.end() :].strip(" \t,;")
        names_a_file = keyword[1].islower() and re.search(r"\.\w{3,4}\b|=", rest)
        return bool(re.match(r"random\b|[\w-]+=", rest) or names_a_file or keyword[1] + rest == "hunt")
    text = _subject(line).strip(" \t,;")
    two_boards = re.fullmatch(r'"?[0-9_x]{8,9}[\s,;"]+[0-9_x]{8,9}"?', text) or "->" in text
    return bool(two_boards) and re.search(r"\d\W*$", text[-9:]) is not None and holds_a_board(text)


def _titles_of_boards(lines: list[Line]) -> list[Line]:
    """The lines of words above a plain list of boards. In a list with keywords, such a line is a mistake."""

    def is_title(line: Line) -> bool:
        text, keyword = line.text[:1000], KEYWORD.match(line.text)
        wordy = 2 * sum(map(str.isalpha, text)) >= sum(map(str.isalnum, text)) > 0
        return (
            wordy
            and not (keyword and keyword[1].islower())
            and not re.search(r"=|\.[a-z]{3}", text)
            and not holds_a_board(text)
        )

    titles = list(itertools.takewhile(is_title, lines[:10]))
    below = lines[len(titles) : SAMPLED_LINES]
    has_keywords = any(KEYWORD.match(line.text) for line in below)
    return titles if below and not has_keywords and holds_a_board(_subject(below[0])) else []


def _listing(lines: list[Line]) -> Listing:
    filled = uncommented(lines)
    if not filled:
        raise InputError("there are only comments here. Add a problem.")
    titles = _titles_of_boards(filled)
    return Listing(filled[len(titles) :], tuple(title_notes(titles)))
