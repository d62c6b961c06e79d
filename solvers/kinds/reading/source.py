"""A file on its way to being recognised, and the formats that it may have."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Self

from solvers.formats.refusals import NoProblem
from solvers.formats.text import Line, lines_of, text_of
from solvers.formats.tiled.tilesets import Opener
from solvers.kinds.hints import Hints


def no_file(_: str, only_note: bool = False) -> None:
    return None


class Source:
    """A file, made into text only once a format asks for that."""

    def __init__(self, data: bytes, hints: Hints, opener: Opener, container: str = "a grid of text") -> None:
        self.data, self.hints, self.opener, self.container = data, hints, opener, container

    @classmethod
    def of_lines(cls, lines: list[Line], hints: Hints, container: str) -> Self:
        source = cls(b"", hints, no_file, container)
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


class Format(NamedTuple):
    name: str  # for format=
    title: str
    matches: Callable[[Any], bool]  # from a Source
    read: Callable[[Any], object]  # gives a ProblemList, or what some kind's `contents` names
    options: tuple[str, ...] = ()  # of those that say how to read a file


class Reading(NamedTuple):
    format: Format
    content: object
