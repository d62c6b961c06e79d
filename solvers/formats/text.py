"""Text as numbered lines, and a line as the cells between its separators."""

import csv
import json
import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

from solvers.formats.refusals import NoProblem
from solvers.formats.table import Cells
from solvers.runtime.errors import InputError

LARGEST_FILE = 256 * 2**20


logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # what is no text gets a refusal of its own

SAMPLED_LINES = 200  # enough to tell what a file is
_CHARACTERS_AT_ONCE = 1 << 20
CELL_ERROR = re.compile(r"#([A-Z/0]{3,9}[!?]|N/A|NV\b)")  # such as #DIV/0!
FILLER = " \t,;\"'"
_LOOKALIKES = {"\xa0": " ", "\u202f": " ", "\u3000": " ", "“": '"', "”": '"'}
_LOOKALIKES |= dict.fromkeys("\ufeff\u200b\ufe0f\x1a", "")  # these are invisible
_NO_CONTENT = re.compile(
    r'```|("""|\'\'\')\s*$|"?sep=.[",;\t]*$'
)  # a fence pasted from Markdown, or Excel's word on the separator


class Line(NamedTuple):
    number: int
    text: str
    cells: Cells | None = None  # where the container has cells of its own; the text is then only for messages

    @property
    def is_empty(self) -> bool:
        return not self.text.strip(FILLER)


def text_of(data: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to load, and a worker reads no input

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text and "\0" in text:
        raise NoProblem("this is no text, and no whole picture, .xlsx workbook or .npy array. Save it as one of those.")
    return text or ""


def plainly_typed(text: str) -> str:
    for odd, plain in _LOOKALIKES.items():
        text = text.replace(odd, plain)
    return text


def lines_of(text: str, first: int = 1) -> list[Line]:
    return numbered_lines(plainly_typed(text), first)


def numbered_lines(text: str, first: int = 1) -> list[Line]:
    pieces = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    numbered = enumerate(pieces[:-1] if pieces[-1] == "" else pieces, first)
    return [Line(number, piece) for number, piece in numbered if not _NO_CONTENT.match(piece)]


def each_line(text: str) -> Iterator[Line]:
    """For a file of millions of lines, which need not all be held at once."""
    begin, number = 0, 1
    while begin < len(text):
        end = text.find("\n", begin + _CHARACTERS_AT_ONCE) + 1 or len(text)
        for line in lines_of(text[begin:end], number):
            yield line
            number = line.number + 1
        begin = end


def uncommented(lines: Sequence[Line]) -> list[Line]:
    """Without empty lines, and those that begin with a # that is no spreadsheet's error."""
    kept = (line for line in lines if not line.is_empty)
    return [line for line in kept if not (text := line.text.lstrip(' \t"')).startswith("#") or CELL_ERROR.match(text)]


def single_spaced(lines: list[Line]) -> list[Line]:
    """Undo a save that put an empty line after every line."""
    written = [place for place, line in enumerate(lines) if line.text]
    is_double = len(written) > 2 and all(place % 2 == written[0] % 2 for place in written)
    return lines[written[0] % 2 :: 2] if is_double else lines


def delimiter_of(lines: Sequence[Line]) -> str | None:
    """Semicolons and tabs come before commas, which between them may be decimal commas. A bar may be a wall."""
    sample = [line.text for line in lines[:SAMPLED_LINES] if not line.is_empty]
    if delimiter := next((mark for mark in ";\t," if 2 * sum(mark in text for text in sample) > len(sample)), None):
        return delimiter
    bars = {text.count("|") for text in sample}
    return "|" if len(bars) == 1 and min(bars) > (0 if re.search(r"\d", sample[0]) else 2) else None


def split_cells(line: Line, delimiter: str | None) -> Cells:
    if line.cells is not None:
        return line.cells
    if delimiter is None:
        words = line.text.split()
        return [word.strip("\"'") for word in words] if '"' in line.text or "'" in line.text else words
    try:
        quoted = '"' in line.text
        cells = next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True)) if quoted else None
    except csv.Error as error:
        raise InputError(f"cannot split this line into cells: {error}.", line.number) from None
    cells = line.text.split(delimiter) if cells is None else cells
    is_padded = any(mark in line.text for mark in " \t'" if mark != delimiter)
    return [cell.strip(" \t'") for cell in cells] if is_padded else cells


def parsed_json(text: str) -> Any:
    """None if the text is no JSON."""
    try:
        return json.loads(text) if text.lstrip()[:1] in ("[", "{") else None
    except (ValueError, RecursionError):
        return None


def read_bytes(stream: BinaryIO) -> bytes:
    data = stream.read(LARGEST_FILE + 1)
    check_file_size(len(data))
    return data


def check_file_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"the file is past the limit of {LARGEST_FILE >> 20} MB.")
