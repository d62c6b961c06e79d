"""Tells a graph's forms from those of lists and grids."""

import re
from functools import cached_property

from solvers.formats import arrays
from solvers.formats.refusals import no_form
from solvers.formats.text import SAMPLED_LINES, Line, uncommented
from solvers.kinds.graph.reading import arrows, edge_list, edge_sheet, matrix
from solvers.kinds.graph.reading.drafts import GraphDraft, head_of
from solvers.kinds.puzzle.reading.sheet import read_sheet
from solvers.kinds.reading.source import Source
from solvers.kinds.recognition import lists
from solvers.kinds.recognition.grids import literals


class Candidate(Source):
    """A source, with what several of the formats ask about it."""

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


def is_matrix(source: Candidate) -> bool:
    """Without a word from the user, only by its labels. A bare square is first tried as a grid."""
    if not source.may_be_a_graph or not (source.expects_a_graph or _begins_with_labels(source)):
        return False
    found = source.matrix
    if source.expects_a_graph:  # a few edges, such as 1 2 4, make a square too
        return bool(found and (found.labels or found.has_no_loops or len(found.rows) > 3))
    if not found or len(found.labels) < 3:
        return False
    return found.has_no_loops and not found.labels[-1].isdecimal()


def _begins_with_labels(source: Candidate) -> bool:
    return any(re.search(r"[^\W\d].*\d|^\W*[^\W\d]", line.text[:200]) for line in source.lines[:5])


def read_matrix(source: Candidate) -> GraphDraft:
    if arrays.is_npy(source.data):
        found = matrix.Matrix.of_table(arrays.read_npy(source.data))
    elif literals.is_literal(source.text):
        found = matrix.Matrix.of_table(
            literals.read_literal(source.text, source.hints.layer, is_a_maze=False).tables[0]
        )
    else:
        found = source.matrix
    if found and found.may_be_a_header and not (source.expects_a_graph or source.hints.format):
        raise matrix.may_be_a_graph(found.lines[0])
    return matrix.read_matrix(found, source.hints.both_ways)


def is_edge_sheet(source: Candidate) -> bool:
    """A sheet of puzzles may be headed from and to, too."""
    text = source.cells_as_text
    return edge_sheet.is_edge_sheet(text) and (source.expects_a_graph or not read_sheet(head_of(text)))


def is_edge_list(source: Candidate) -> bool:
    is_edge_list = source.may_be_a_graph and edge_list.is_edge_list(source.cells_as_text, source.expects_a_graph)
    return is_edge_list and not names_files(source)


def read_edges(source: Candidate) -> GraphDraft:
    text = source.cells_as_text
    read = edge_sheet.read_edge_sheet if edge_sheet.is_edge_sheet(text) else edge_list.read_edge_list
    return read(text, source.hints.both_ways)


def names_files(source: Candidate) -> bool:
    return lists.has_a_problem_line(source.lines)


def is_graph(source: Candidate) -> bool:
    return arrows.is_graph_text(source.text, source.hints.kind != "maze" and not source.hints.named)


def read_or_refuse(source: Candidate) -> GraphDraft:
    """For a file that was named as a graph, and fits no graph's form."""
    if any(
        arrows.words_of(line.text[:1000])[1] for line in uncommented(source.lines[:SAMPLED_LINES])
    ) and not source.text.lstrip().startswith(("<", "{", "[")):
        return arrows.read_graph_text(source.text)
    raise no_form()
