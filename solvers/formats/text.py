"""Text as numbered lines, and the furniture that spreadsheets put around a grid."""

import csv
import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import webencodings

from solvers.search.errors import InputError, quoted

SAMPLED_LINES = 200  # enough to tell what a file is
_CORNERS = ("", "row", "index", "unnamed: 0")
_LOOKALIKES = str.maketrans({"\xa0": " ", "\u202f": " ", "\ufeff": "", "\u200b": "", "\x1a": "", "“": '"', "”": '"'})
GAPS_SKIPPED = "Empty lines inside the grid were skipped."
CELL_ERROR = re.compile(r"#([A-Z/0]{3,9}[!?]|N/A|NV\b)")  # such as #DIV/0!
_FILLER = " \t,;\"'"


class Line(NamedTuple):
    number: int
    text: str

    @property
    def is_empty(self) -> bool:
        return not self.text.strip(_FILLER)


def lines_of(data: bytes) -> list[Line]:
    text = webencodings.decode(data, "utf-8")[0].translate(_LOOKALIKES)
    if "\0" in text:
        raise InputError("this is neither text nor a whole PNG, BMP or GIF picture. Save it as one, or as UTF-8 text.")
    pieces = re.split(r"\r{0,2}\n|\r", text)
    numbered = enumerate(pieces[:-1] if pieces[-1] == "" else pieces, 1)
    return [Line(number, piece) for number, piece in numbered if not piece.startswith("```")]  # as pasted from Markdown


def uncommented(lines: Sequence[Line]) -> list[Line]:
    """Without empty lines, and those that begin with a # that is no spreadsheet's error."""
    kept = (line for line in lines if not line.is_empty)
    return [line for line in kept if not (text := line.text.lstrip(' \t"')).startswith("#") or CELL_ERROR.match(text)]


def delimiter_of(lines: Sequence[Line]) -> str | None:
    """Semicolons and tabs come before commas, which between them may be decimal commas."""
    sample = [line.text for line in lines[:SAMPLED_LINES] if not line.is_empty]
    return next((mark for mark in ";\t,|" if 2 * sum(mark in text for text in sample) > len(sample)), None)


def split_cells(line: Line, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return [cell.strip("\"'") for cell in line.text.split()]
    try:
        cells = next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"cannot split this line into cells: {error}.", line.number) from None
    return [cell.strip(" \t'") for cell in cells] if re.search(r"[ \t']", line.text) else cells


def is_ruler(cells: Sequence[str]) -> bool:
    """Whether the cells count 0, 1, 2 or 1, 2, 3 or A, B, C, as the labels of rows or columns do."""
    counting = [str(number) for number in range(len(cells) + 1)]
    letters = list(string.ascii_uppercase[: len(cells)])
    return len(cells) > 1 and (
        list(cells) in (counting[:-1], counting[1:]) or (len(cells) > 2 and list(cells) == letters)
    )


def without_row_labels(lines: list[Line]) -> tuple[list[Line], list[str]]:
    """Drop the header and the index column that pandas and R write, which their corner cell gives away."""
    filled = [line for line in lines if not line.is_empty]
    delimiter = delimiter_of(filled)
    if delimiter is None or len(filled) < 3:
        return lines, []
    corner, *header = split_cells(filled[0], delimiter)
    labels = [line.text.partition(delimiter)[0].strip(_FILLER) for line in filled[1:]]
    if (
        corner.lower() not in _CORNERS
        or not is_ruler(labels)
        or not (is_ruler(header) or all(re.match(r"[^\W\d]+\d", cell) for cell in header))
    ):
        return lines, []
    rows = [Line(line.number, line.text.partition(delimiter)[2]) for line in filled[1:]]
    return rows, ["The header and the column of row numbers were skipped."]


def split_titles(lines: list[Line], is_title: Callable[[Line], bool]) -> tuple[list[Line], list[Line]]:
    """The titles above a grid, and the lines below the last of them."""
    titles, first = [], 0
    for place, line in enumerate(lines):
        if line.is_empty:
            continue
        if not is_title(line):
            break
        titles.append(line)
        first = place + 1
    return titles, lines[first:]


def title_notes(titles: Sequence[Line]) -> list[str]:
    notes = [f"Line {line.number}, {quoted(line.text.strip(_FILLER))}, was skipped as a title." for line in titles[:3]]
    return notes + [f"So were {len(titles) - 3:,} more lines."] * (len(titles) > 3)


def blocks_of(lines: Sequence[Line]) -> list[list[Line]]:
    """The runs of lines between empty ones. A file with an empty line after every line is one run."""
    blocks: list[list[Line]] = [[]]
    for line in lines:
        if not line.is_empty:
            blocks[-1].append(line)
        elif blocks[-1]:
            blocks.append([])
    blocks = [block for block in blocks if block]
    return [[block[0] for block in blocks]] if blocks and all(len(block) == 1 for block in blocks) else blocks


def only_block(blocks: list[list[Line]]) -> list[Line]:
    if len(blocks) > 1:
        message = (
            "more follows here after a break in the grid. Keep one problem to a file, with no empty line inside it."
        )
        raise InputError(message, blocks[1][0].number)
    return blocks[0]


def check_widths(lines: Sequence[Line], widths: Sequence[int]) -> None:
    usual = max((count, width) for width, count in Counter(widths).items())[1]
    for line, width in zip(lines, widths):
        if width != usual:
            message = f"this row is {'short' if width < usual else 'long'}: {width} wide, where others are {usual}."
            raise InputError(f"{message} Make every row the same length.", line.number)
