"""A file on its way to being recognised."""

from functools import cached_property

from solvers.formats.refusals import NoProblem
from solvers.formats.text import Line, lines_of, text_of
from solvers.formats.tiled.tilesets import Opener
from solvers.kinds.graph.reading import matrix
from solvers.kinds.hints import Hints
from solvers.kinds.puzzle.reading.sheet import read_sheet


def no_file(_: str, only_note: bool = False) -> None:
    return None


class Source:
    """A file, made into text only once a format asks for that."""

    def __init__(self, data: bytes, hints: Hints, opener: Opener, container: str = "a grid of text") -> None:
        self.data, self.hints, self.opener, self.container = data, hints, opener, container

    @classmethod
    def of_lines(cls, lines: list[Line], hints: Hints, container: str) -> "Source":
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

    @cached_property
    def sheet(self) -> list[Line] | None:
        return read_sheet(self.lines) if self.may_be_a_list else None

    @cached_property
    def matrix(self) -> matrix.Matrix | None:
        return matrix.matrix_in(self.lines)

    @property
    def expects_a_graph(self) -> bool:
        return self.hints.kind == "graph"

    @property
    def may_be_a_graph(self) -> bool:
        return self.expects_a_graph or not (self.hints.kind or self.hints.named or self.hints.cells)

    @property
    def may_be_a_list(self) -> bool:
        return self.hints.kind != "maze" and not (self.hints.kind and self.hints.cells)
