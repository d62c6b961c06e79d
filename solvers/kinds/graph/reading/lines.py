"""Graphs in a problem list, and the formats that only a graph can have."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from solvers.formats import options as option
from solvers.formats.entries import Entry, Item
from solvers.formats.options import Options
from solvers.kinds.graph.network import composed
from solvers.kinds.graph.reading import arrows, dimacs, exchange
from solvers.kinds.graph.reading.drafts import GraphDraft
from solvers.kinds.reading.difficulty import Drawn, Supply
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.kind import RANDOM_OPTIONS, USUAL_OPTIONS, KindReading, ListLine, ProblemList
from solvers.kinds.reading.random_lines import MOST_TRIES, RandomLine
from solvers.kinds.reading.reader import Reader
from solvers.kinds.reading.source import Format

_OPTIONS = (*USUAL_OPTIONS, "start", "visit", "softlocks", "owner")
_TRIED_NODES = 20_000

FORMATS = (
    Format("dot", "a graph in DOT", lambda s: exchange.is_dot(s.text), lambda s: exchange.read_dot(s.text)),
    Format("graphml", "a graph in GraphML", lambda s: exchange.is_graphml(s.text),
           lambda s: exchange.read_graphml(s.text)),
    Format("gml", "a graph in GML", lambda s: exchange.is_gml(s.text), lambda s: exchange.read_gml(s.text)),
    Format("dimacs", "a DIMACS graph", lambda s: dimacs.is_dimacs(s.text),
           lambda s: dimacs.read_dimacs(s.text, s.hints.both_ways), ("edges",)),
)  # fmt: skip


def _of_a_file(reader: Reader, draft: GraphDraft, form: Format, place: Place) -> Iterator[Item]:
    place = reader.settled(place, "graph", form, without=_ends_for_others(draft, reader.shared))
    return reader.of_one_problem(place, draft.line, lambda source, place: _entry(reader, draft, source, place))


class GraphReading(KindReading):
    keyword = "graph"
    forms: ClassVar = {
        "a graph": _OPTIONS,
        "graph FILE": (*_OPTIONS, "format", "edges"),
        "graph random": (*(name for name in USUAL_OPTIONS if name != "goal"), *RANDOM_OPTIONS, "softlocks"),
    }
    contents: ClassVar = {GraphDraft: _of_a_file}

    def form_of(self, subject: str, folder: Path) -> str:
        form = super().form_of(subject, folder)
        return "a graph" if form == "graph FILE" and arrows.is_one_line(subject) else form

    def of_a_line(self, reader: Reader, line: ListLine, place: Place, within: ProblemList) -> Iterator[Item]:
        draft = arrows.read_one_line(line.subject)
        options = reader.options_for(line.form, place.options, _ends_for_others(draft, reader.shared))
        entry = _entry(reader, draft, place.named_at, replace(place, options=options, named_at=""))
        yield place.headed(entry)

    def random(self, line: RandomLine) -> Supply:
        size = option.whole_number("size", line.options.get("size", "8"))

        from solvers.kinds.graph import generator  # loads networkx, which other input can do without

        def make(seed: int) -> Drawn:
            name, note = line.options.get("name", f"graph of {size} seed {seed}"), f"Drawn at random, with seed {seed}."
            draft = GraphDraft(generator.exam_network(size, seed), (note,), generator.START, (generator.GOAL,))
            return line.named(arrows.complete_graph(draft, {}, name), name, draft.notes)

        return Supply(make, min(MOST_TRIES, _TRIED_NODES // max(size, 1)))


def _entry(reader: Reader, draft: GraphDraft, source: str, place: Place) -> Entry:
    options, name = place.options, place.name_or("graph")
    graph = arrows.complete_graph(draft, options, name)
    entry = Entry(
        source,
        graph,
        name,
        draft.notes + place.notes,
        origin=place.origin._replace(is_query=bool(options.keys() & {"start", "goal"})),
        choices=draft.choices,
        doubts=reader.overriding(arrows.replaced_ends(draft, graph), options),
    )
    return reader.finished(options, entry)


def _ends_for_others(draft: GraphDraft, shared: Options) -> tuple[str, ...]:
    """The ends in --with that name no node of a graph which has its own."""

    def names_a_node(value: str) -> bool:
        return any(composed(name) in draft.network.numbers for name in (value, *value.split(",")))

    own = {"start": draft.start, "goal": draft.goals}
    return tuple(end for end in own if own[end] and end in shared and not names_a_node(shared[end]))
