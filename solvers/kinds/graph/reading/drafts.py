"""What the readers of graphs share."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from solvers.formats.text import SAMPLED_LINES, Line, each_line
from solvers.kinds.graph.network import Network, NetworkBuilder
from solvers.runtime.errors import InputError


@dataclass(frozen=True)
class GraphDraft:
    network: Network
    notes: tuple[str, ...]
    start: str | None = None
    goals: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    line: int = 1

    kind: ClassVar[str] = "graph"


def content_of(text: str) -> Iterator[Line]:
    return (line for line in each_line(text) if not line.is_empty)


def head_of(text: str) -> list[Line]:
    lines = (line for line in content_of(text[:40_000]) if not line.text.lstrip().startswith("#"))
    return [line._replace(text=line.text[:1000]) for line in itertools.islice(lines, SAMPLED_LINES)]


@contextlib.contextmanager
def at_line(line: list[int]) -> Iterator[None]:
    """Faults get the number that `line` holds by then."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error), error.line or line[0]) from None


def draft_of(
    builder: NetworkBuilder,
    note: str,
    start: str | None = None,
    goals: tuple[str, ...] = (),
    choices: tuple[str, ...] = (),
) -> GraphDraft:
    network, notes = builder.build(), [note]
    if len(network.costs) < len(builder.costs):
        notes.append("Where edges are parallel, the cheapest counts.")
    if builder.places and network.places is None:
        choices += ("Only some nodes have a place, so all were laid out anew.",)
    return GraphDraft(network, tuple(notes), start, goals, choices)


def direction_choice(builder: NetworkBuilder) -> tuple[str, ...]:
    """For a form that does not say whether its edges go both ways."""
    is_one_way = len(builder.costs) == builder.edges and not builder.build().goes_both_ways.all()
    return ("Each edge was taken to go one way; add edges=both-ways if they go both.",) if is_one_way else ()
