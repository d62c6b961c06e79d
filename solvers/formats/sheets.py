"""A plain sheet, as CSV or as a workbook; and a roster, which is one."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from solvers.formats.containers.text import delimiter_of, lines_of, text_of
from solvers.formats.containers.workbook import is_workbook, read_workbook
from solvers.formats.files import read_bytes
from solvers.search.errors import InputError, quoted

Row = tuple[int, list[str]]
MOST_TITLE_ROWS = 10
_NAME = re.compile(r"(full |student'?s? )?names?|students?|who", re.IGNORECASE)
_NAME_PARTS = (
    re.compile(r"(first|given|fore)[ _]?name|first|vorname|prénom|nombre", re.I),
    re.compile(r"(last|family|sur)[ _]?name|last|nachname|nom|apellidos?", re.I),
)


def read_sheets(file: Path, heading: str) -> list[list[Row]]:
    """Without empty rows and comments. `heading` is a pattern for the header, whose separator holds for all rows."""
    try:
        with file.open("rb") as stream:
            data = read_bytes(stream)
        sheets = _of_workbook(data) if is_workbook(data) else [_of_text(data, heading)]
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}. Check the path.") from None
    except (InputError, csv.Error) as error:
        raise InputError(f"cannot read {file}: {error}") from None
    return [[row for row in map(_tidied, rows) if any(row[1]) and not row[1][0].startswith("#")] for rows in sheets]


def _tidied(row: Row) -> Row:
    return row[0], [unicodedata.normalize("NFC", cell.strip()) for cell in row[1]]


def _of_workbook(data: bytes) -> list[list[Row]]:
    sheets = (sheet for sheet in read_workbook(data).values() if isinstance(sheet, list))
    return [[(line.number, list(line.cells or [line.text])) for line in sheet] for sheet in sheets]


def _of_text(data: bytes, heading: str) -> list[Row]:
    lines, rows = lines_of(text_of(data)), []
    header = [line for line in lines[:MOST_TITLE_ROWS] if re.search(heading, line.text, re.IGNORECASE)]
    text, delimiter = (
        "\n".join(line.text for line in lines),
        delimiter_of(header[:1] or lines) or delimiter_of(lines) or ",",
    )
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    reader, first = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 0
    for cells in reader:
        if any(line.count(delimiter) > 1 for cell in cells for line in cell.split("\n")[1:]):
            raise InputError(f"a quote on line {lines[first].number} is not closed. Close it.")
        rows.append((lines[first].number, cells))
        first = reader.line_num
    return rows


def read_roster(file: Path) -> list[str]:
    lines: dict[str, tuple[int, str]] = {}
    for rows in read_sheets(file, r"\b(names?|student|who|nachname|nom)\b"):
        for number, name in _names(rows):
            if not name:
                raise InputError(f"line {number} of {file} has no name. Fill it in, or remove the line.")
            if name.casefold() in lines:
                raise InputError(
                    f"{file} has {quoted(name)} on lines {lines[name.casefold()][0]} and {number}. Tell the two apart."
                )
            lines[name.casefold()] = number, name
    if not lines:
        raise InputError(f"{file} has no name. Write one on each line.")
    return [name for _, name in lines.values()]


def _names(rows: list[Row]) -> Iterator[tuple[int, str]]:
    """A name a line; or, under a header, the column of names, or those of first and last names."""
    columns = None
    for place, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        parts = [column for part in _NAME_PARTS for column, cell in enumerate(cells) if part.fullmatch(cell)]
        whole = [column for column, cell in enumerate(cells) if _NAME.fullmatch(cell)]
        if named := parts if len(parts) == 2 else whole[:1]:
            rows, columns = rows[place + 1 :], named if sum(map(bool, cells)) > 1 else None
            break
    for number, cells in rows:
        chosen = [cells[column] for column in columns if column < len(cells)] if columns else cells
        if not columns and sum(map(bool, cells)) > 1:
            chosen = [cell for cell in cells if not re.search(r"@|^\W*\w?\d+$", cell)]  # no address, and no id
        if chosen and chosen[0].casefold() == "points possible":  # the second row of a Canvas gradebook
            continue
        yield number, " ".join((" " if columns else ", ").join(filter(None, chosen)).split())
