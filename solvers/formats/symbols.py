"""A maze as a grid of characters: # for a wall, and . or a space for an open cell."""

import re

from solvers.formats.entries import MazeDraft
from solvers.formats.marks import MARKS, START_MARKS, among, as_characters, check_symbols, marked_ends
from solvers.formats.text import (
    GAPS_SKIPPED,
    SAMPLED_LINES,
    Line,
    blocks_of,
    check_widths,
    delimiter_of,
    is_ruler,
    only_block,
    split_cells,
    split_titles,
    title_notes,
)  # fmt: skip
from solvers.maze.model import Terrain, check_shape
from solvers.search.errors import InputError

WALLS = "#█Xx"
_SEPARATORS = str.maketrans("", "", " \t,;\"'[]")
_SYMBOLS = str.maketrans("", "", WALLS + "." + MARKS)


def _strangers(line: Line) -> tuple[int, int]:
    """How many of the line's characters are no cell symbols, and how many it has. A word's letters never are."""
    text = line.text.strip()[:10_000]
    text = re.sub("[a-wyzA-WYZ]{3,}", lambda word: "?" * len(word[0]) if word[0].translate(_SYMBOLS) else word[0], text)
    ink = text.translate(_SEPARATORS)
    return len(ink.translate(_SYMBOLS)), len(ink) + sum(map(len, re.findall("  +", text)))


def _is_ruler(line: Line) -> bool:
    return is_ruler(re.findall(r"[^\s,;\"]+", line.text[:200]))


def _is_title(line: Line) -> bool:
    strangers, length = _strangers(line)
    return 2 * strangers > length or _is_ruler(line)


def _titles_and_body(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """A would-be title that touches the grid, is as wide, and has a cell symbol but no word, is a mistyped row."""
    titles, body = split_titles(lines, _is_title)
    if titles and body and not re.search(r"[^\W\d]{2}", titles[-1].text) and not _is_ruler(titles[-1]):
        above, below = (line.text.translate(_SEPARATORS) for line in (titles[-1], body[0]))
        if len(above) == len(below) and above != above.translate(_SYMBOLS):
            return titles[:-1], [titles[-1], *body]
    return titles, body


def titles_and_grid(lines: list[Line]) -> tuple[list[Line], list[Line]] | None:
    """None unless what follows the titles is mostly cell symbols."""
    titles, body = _titles_and_body(lines)
    sample = [line for line in body[:SAMPLED_LINES] if not line.is_empty]
    counts = [_strangers(line) for line in sample]
    mostly_symbols = 3 * sum(strangers for strangers, _ in counts) < sum(length for _, length in counts)
    has_numbers = any(re.search(r"\d\.\d", line.text) for line in sample)
    return (titles, body) if mostly_symbols and not has_numbers and len(titles) <= 10 + len(body) else None


def read_symbols(lines: list[Line]) -> MazeDraft:
    titles, body = _titles_and_body(lines)
    if all(line.is_empty for line in body):
        raise InputError("there is no grid of # and . here.")
    dotted, notes = any("." in line.text for line in body), title_notes(titles)
    if dotted:
        blocks = blocks_of(body)
        if len(blocks) > 1 and any(mark in line.text for line in body for mark in START_MARKS):
            blocks, notes = (
                [[line for block in blocks for line in block]],
                [*notes, GAPS_SKIPPED],
            )  # one start, one maze
        body = [line for line in only_block(blocks) if line.text.translate(_SEPARATORS)]
        rows = [line.text.translate(_SEPARATORS) for line in body]
    else:
        body = _spaced_lines(body, has_title=bool(titles))
        rows = _spaced_rows(body)
    check_shape(len(rows), max(map(len, rows)))
    characters = as_characters(rows)
    mend = "Use # or X for a wall, . or a space for an open cell, and S and E for the ends."
    check_symbols(characters, body, WALLS + MARKS + ". ", mend)
    if (
        dotted
        and len(set(map(len, rows))) > 1
        and len({len(line.text) for line in body}) == 1
        and not delimiter_of(body)
    ):
        message = "the grid has both dots and spaces as cells. Write every open cell the same way."
        raise InputError(message, next(line.number for line in body if "." in line.text))
    if dotted:
        check_widths(body, [len(row) for row in rows])
    note = f"Read as a grid of characters, with {'a dot' if dotted else 'a space'} for an open cell."
    start, goals = marked_ends(characters, body)
    return MazeDraft(Terrain.of(~among(characters, WALLS)), (note, *notes), start, goals, body[0].number)


def _spaced_lines(body: list[Line], has_title: bool) -> list[Line]:
    """Where a space is an open cell, a line of spaces is a row. An empty line above or below may be one too."""
    written = [place for place, line in enumerate(body) if line.text]
    grid = body[written[0] : written[-1] + 1]
    if not any(line.text for line in grid[1::2]) and len(grid) > 4:
        return grid[::2]  # saved with an empty line after every line
    if not any(line.text.endswith(" ") for line in grid) and not delimiter_of(grid):  # an editor may have trimmed it
        width = max(len(line.text) for line in grid)
        edges = [(grid[0], written[0] > 0 and not has_title, -1), (grid[-1], written[-1] < len(body) - 1, 1)]
        for edge, has_empty_line, step in edges:
            if has_empty_line and len(re.findall(f"[^{WALLS}]+", edge.text.ljust(width))) > 1:
                message = "this empty line may be a row of open cells, which would open a way round the wall."
                raise InputError(f"{message} Delete it, or write open cells as dots.", edge.number + step)
    return grid


def _spaced_rows(body: list[Line]) -> list[str]:
    delimiter = delimiter_of(body)
    rows = [split_cells(line, delimiter) for line in body] if delimiter else []
    if rows and all(len(cell) <= 1 for row in rows for cell in row):
        return ["".join(cell or " " for cell in row) for row in rows]
    texts = [line.text.strip(delimiter or "").replace('"', "") for line in body]
    if re.search(f"([{WALLS}] ){{2}}[{WALLS}]", texts[0] + "\n" + texts[-1]) and not any(
        text[1::2].strip() for text in texts
    ):
        return [text[::2] for text in texts]  # a space after every cell, as " ".join(row) prints it
    return texts
