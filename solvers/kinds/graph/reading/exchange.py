"""The formats in which graph tools exchange graphs: DOT, GraphML and GML."""

import contextlib
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from solvers.kinds.graph.network import NetworkBuilder
from solvers.kinds.graph.reading.drafts import GraphDraft, draft_of
from solvers.runtime.errors import InputError, quoted

_COSTS = ("cost", "weight", "distance", "dist", "length", "len", "value", "label")  # the first that is there counts
_ONLY_DRAWN = re.compile(r"id|key|.*(width|size|len)|[rgbxy]|label.*|.*label")
_MEASURE = re.compile(r"\s*[-+]?\.?\d")
_LABELLED_NUMBER = re.compile(r"<?\s*(?:[a-z]+\s*[=:]\s*|[$€£])?(-?[\d.]+)\s*>?", re.IGNORECASE)
_COMMENTS = r"(?:\s|//[^\n]*\n|#[^\n]*\n|/\*.*?\*/)*+"


def is_dot(text: str) -> bool:
    return bool(re.match(rf'{_COMMENTS}(strict\s+)?(di)?graph\b\s*("[^"]*"|\w+)?\s*\{{', text[:20_000], re.I | re.S))


def is_graphml(text: str) -> bool:
    return text.lstrip().startswith("<") and "<graphml" in text[:20_000]


def is_gml(text: str) -> bool:
    return bool(re.match(rf"({_COMMENTS}(Creator|Version)\b[^\n]*\n)*{_COMMENTS}graph\s*\[", text[:20_000]))


@contextlib.contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of features that have no bearing on a path
            yield
    except InputError:
        raise
    except Exception as error:  # the libraries let the errors of their parsers through
        raise InputError(f"this {name} file cannot be read: {quoted(str(error))}. Mend it, or save it again.") from None


def read_graphml(text: str) -> GraphDraft:
    import networkx as nx

    if "<!ENTITY" in text:
        raise InputError("the graph declares XML entities, which no graph tool writes. Save it again.")
    if re.search(r"<edge\s[^>]*\b(weight|cost)=", text):
        raise InputError("its edges hold their costs in a way that is not GraphML's. Export it as a CSV or a matrix.")
    with _reading("GraphML"):
        graph = nx.parse_graphml(text.lstrip(), force_multigraph=True)
    if re.search(r"<y:EdgeLabel[^>]*>\s*\d", text) and not any(label for *_, label in graph.edges(data="label")):
        raise InputError("its edges have labels of a style that cannot be read. Save the graph as GML.")
    return _draft(_by_label(graph), "GraphML", graph.graph.get("edge_default", {}))


def read_gml(text: str) -> GraphDraft:
    import networkx as nx

    with _reading("GML"):  # a file seldom says that it has parallel edges
        repeats = (
            text
            if re.search(r"^\s*multigraph\s", text, re.M)
            else re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
        )
        graph = nx.parse_gml(repeats, label=None)
    return _draft(_by_label(graph), "GML")


def read_dot(text: str) -> GraphDraft:
    from solvers.kinds.graph.reading.dot import graph_of_dot

    with _reading("DOT"):
        graph = graph_of_dot(text)
    return _draft(graph, "DOT")


def _by_label(graph: Any) -> Any:
    """A tool shows a node's label, and hides its id."""
    import networkx as nx

    labels = {node: str(label).strip() for node, label in graph.nodes(data="label") if label not in (None, "")}
    return nx.relabel_nodes(graph, labels) if len(set(labels.values())) == len(graph) else graph


def _draft(graph: Any, form: str, defaults: Mapping[str, Any] = {}) -> GraphDraft:
    edges = [(tail, head, _with_one_label({**defaults, **known})) for tail, head, known in graph.edges(data=True)]
    builder, cost = NetworkBuilder(), _cost_attribute([known for _, _, known in edges])
    for node, known in graph.nodes(data=True):
        builder.node(str(node))
        if "h" in known:
            builder.estimate(str(node), known["h"])
    for tail, head, known in edges:
        if cost and cost not in known and cost != "weight":  # which is 1 unless it is given, in all these tools
            raise InputError(f"the edge from {quoted(str(tail))} to {quoted(str(head))} has no {cost}. Give it one.")
        builder.edge(str(tail), str(head), known.get(cost, 1), not graph.is_directed())
    choice = f"An edge's {quoted(cost)} is its cost." if cost else "No edge has a cost, so each costs 1."
    return draft_of(builder, f"Read as a graph in {form}.", choices=(choice,))


def _with_one_label(known: dict[str, Any]) -> dict[str, Any]:
    """The number that is written on an edge, wherever its tool keeps that."""
    texts = (known.get(name) for name in ("label", "xlabel", "headlabel", "taillabel"))
    drawn = known.get("LabelGraphics")  # yEd's
    label = next((text for text in texts if text is not None), drawn.get("text") if isinstance(drawn, dict) else None)
    number = _LABELLED_NUMBER.fullmatch(str(label))
    return known | {"label": number[1]} if number else known


def _cost_attribute(edges: list[dict[str, Any]]) -> str:
    """By its name, and one that all edges have before one that some lack; else the one attribute with numbers."""
    numeric = Counter(name for known in edges for name, value in known.items() if _MEASURE.match(str(value)))
    if named := [name for wanted in _COSTS for name in sorted(numeric) if name.lower() == wanted]:
        return min(named, key=lambda name: numeric[name] < len(edges))
    others = sorted(name for name in numeric if not _ONLY_DRAWN.fullmatch(name.lower()) and name not in ("pos", "lp"))
    if len(others) > 1:
        raise InputError(f"an edge's cost could be {' or '.join(map(quoted, others[:6]))}. Call one of them cost.")
    return others[0] if others else ""
