"""A plain sheet, as CSV or as a workbook."""

import csv
import functools
import re
import unicodedata
from pathlib import Path

from solvers.formats.text import delimiter_of, numbered_lines, plainly_typed, read_bytes, text_of
from solvers.formats.workbooks.workbook import Sheet, is_workbook, read_workbook
from solvers.runtime.errors import InputError
from solvers.runtime.notices import announce

Row = tuple[int, list[str]]
MOST_TITLE_ROWS = 10
_CURLY_QUOTES = re.compile(r"((?:^|[,;\t]) *)“([^“”]*)”(?= *(?:[,;\t\r]|$))", re.MULTILINE)
_COMMENT = re.compile(r"#\s+[^\W\d].*|#[\W_]*|##.*", re.DOTALL)


def read_sheets(file: Path, heading: str) -> list[list[Row]]:
    """Without empty rows. `heading` is a pattern for the header, whose separator holds for all rows."""
    return [[(number, tidied(cells)) for number, cells in rows] for rows in sheets_as_written(file, heading)]


def sheets_as_written(file: Path, heading: str) -> list[list[Row]]:
    try:
        with file.open("rb") as stream:
            data = read_bytes(stream)
        sheets = _of_workbook(data) if is_workbook(data) else [_of_text(data, heading)]
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}. Check the path.") from None
    except (InputError, csv.Error) as error:
        raise InputError(f"cannot read {file}: {error}") from None
    return [[row for row in rows if any(tidied(row[1]))] for rows in sheets]


def tidied(cells: list[str]) -> list[str]:
    return [unicodedata.normalize("NFC", plainly_typed(cell).strip()) for cell in cells]


def _of_workbook(data: bytes) -> list[list[Row]]:
    contents = read_workbook(data).values()
    for fault in (content for content in contents if isinstance(content, InputError)):
        raise fault
    sheets = (sheet.lines for sheet in contents if isinstance(sheet, Sheet))
    return [[(line.number, list(line.cells or [line.text])) for line in sheet] for sheet in sheets]


def _of_text(data: bytes, heading: str) -> list[Row]:
    text = text_of(data).lstrip("\ufeff")
    if '"' not in text:  # a word processor curls the quotes round a cell
        text = _CURLY_QUOTES.sub(r'\1"\2"', text)
    lines, rows = numbered_lines(text), []
    header = [line for line in lines[:MOST_TITLE_ROWS] if re.search(heading, line.text, re.IGNORECASE)]
    delimiter = delimiter_of(header[:1] or lines) or delimiter_of(lines) or ","
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    read = functools.partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    reader, first = read(f"{line.text}\n" for line in lines), 0
    for cells in reader:
        if reader.line_num > first + 1:
            try:
                list(read((f"{line.text}\n" for line in lines[first : reader.line_num]), strict=True))
            except csv.Error:
                raise InputError(f"a quote on line {lines[first].number} is not closed. Close it.") from None
        rows.append((lines[first].number, cells))
        first = reader.line_num
    return rows


def headings_of(cells: list[str]) -> list[str]:
    """NumPy, and some people, put a # before the header."""
    return [cells[0].lstrip("# ").lower(), *(cell.lower() for cell in cells[1:])]


def without_comments(rows: list[Row], file: Path) -> list[Row]:
    """A comment has a space and a word after its #. A row such as #12 or #Ann is no comment."""

    def is_a_comment(cells: list[str]) -> bool:
        return bool(_COMMENT.fullmatch(cells[0])) and (cells[0] != "#" or not any(cells[1:]))

    if comments := [str(number) for number, cells in rows if is_a_comment(cells)]:
        announce(
            f"Passed over the comments in {file}, on line{'s' if comments[1:] else ''} {', '.join(comments[:30])}."
        )
    return [row for row in rows if not is_a_comment(row[1])]
