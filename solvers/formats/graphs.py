"""A graph's two forms as lines of text: our own, and DIMACS."""

import contextlib
import itertools
import re
from collections.abc import Iterator

from solvers.formats.containers.text import SAMPLED_LINES, Line, each_line
from solvers.formats.entries import GraphDraft
from solvers.graph.network import NetworkBuilder, check_size
from solvers.search.errors import InputError, quoted

_ONE_WAY, _BACKWARDS, _BOTH_WAYS = ("-->", "->", "→"), ("<-", "←"), ("<->", "--", "↔", "—", "–")
_ARROW = "|".join(sorted(_ONE_WAY + _BACKWARDS + _BOTH_WAYS, key=len, reverse=True))
_TOKEN = re.compile(
    rf'"(?P<quoted>(?:[^"]|"")*)"|(?<![^\s,;])#.*|(?P<arrow>{_ARROW})|(?P<word>(?:(?!{_ARROW})[^\s",;:=()])+)|"'
)
_PLAIN_EDGE = re.compile(r"(\w+) (->|--) (\w+) ([\d.]+)")  # most lines of a large file, which need no tokens
_SHAPES = {"start": "start S", "goal": "goal G", "goals": "goal G", "h": "h A 4", "at": "at A 10 25"}
_LIKE_A_BOARD = re.compile(r"[\d_x/\[\]]{4,}|[0-9a-zA-Z]{16,}")
_DIMACS_HEAD = re.compile(r"\s*p\s+sp\s+([0-9]{1,30})\s+([0-9]{1,30})\s*")
_WITHOUT_ARROW = re.compile(r"\s*[^\W\d]\w*[\s,;-]+[^\W\d]\w*[\s,;:]+[\d.]+\s*")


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


def words_of(text: str) -> tuple[list[str], dict[int, str]]:
    """A line's names and numbers, and its arrows by how many of those stand before them."""
    words, arrows = list[str](), dict[int, str]()
    is_one_cell = text[0] == '"' and re.fullmatch(r'"((?:[^"]|"")*)"[,;\s]*', text)  # as a spreadsheet saves it
    for token in _TOKEN.finditer(is_one_cell[1].replace('""', '"') if is_one_cell and " " in text else text):
        if token["arrow"]:
            arrows[len(words) if len(words) not in arrows else -1] = token["arrow"]
        elif token.lastgroup:
            words.append(token[token.lastgroup].replace('""', '"'))
        elif token[0] == '"':
            arrows[-1] = '"'
    return words, arrows


def is_graph_text(text: str, may_lack_arrows: bool) -> bool:
    """Also where its edges are mistyped, so that they get a graph's mend and are never searched as a grid."""
    head, edges, slips, facts = head_of(text), [], 0, list[str]()
    for line in head:
        words, arrows = words_of(line.text)
        has_names = all(re.search(r"\w", word) for word in words)
        if list(arrows) == [1] and len(words) in (2, 3) and has_names:
            edges.append(not _LIKE_A_BOARD.fullmatch(words[0]) and (">" in arrows[1] or " " in line.text.strip()))
        elif len(words) > 1 and words[0].lower() in _SHAPES:
            facts.append(words[0].lower())
        elif may_lack_arrows and _WITHOUT_ARROW.fullmatch(line.text):
            edges.append(True)
        else:
            slips += (
                has_names
                and len(words) > 1
                and any(">" in arrow or f" {arrow} " in line.text for arrow in arrows.values())
            )
    likely = len(edges) + slips if "start" in facts else sum(edges)
    return 2 * (len(facts) + likely) > len(head) and (likely > 0 or len(facts) == SAMPLED_LINES)


def read_graph_text(text: str) -> GraphDraft:
    builder, facts, number = NetworkBuilder(), [], [1]
    with at_line(number):
        for line in content_of(text):
            number[0] = line.number
            if plain := _PLAIN_EDGE.fullmatch(line.text):
                builder.edge(plain[1], plain[3], plain[4], plain[2] == "--")
                continue
            words, arrows = words_of(line.text)
            if list(arrows) == [1] and len(words) in (2, 3):
                tail, head = words[1::-1] if arrows[1] in _BACKWARDS else words[:2]
                builder.edge(tail, head, words[2] if words[2:] else 1, arrows[1] in _BOTH_WAYS)
            elif words[1:] and not arrows and words[0].lower() == "nodes":
                for name in words[1:]:
                    builder.node(name)
            elif words and not arrows and words[0].lower() in _SHAPES:
                facts.append((line.number, words[0].lower(), words[1:]))
            elif words or arrows:
                raise InputError(
                    f"{quoted(line.text.strip())} is no edge, start, goal, h or at. Write an edge as S -> A 3 or "
                    'A -- "Old Town" 2.5, one on a line, and put a name with spaces in quotes. '
                    "A sheet of edges needs the header from,to,cost."
                )
        start, goals = None, dict[str, int]()
        for number[0], fact, words in facts if builder.edges else ():
            if len(words) != len(_SHAPES[fact].split()) - 1 and not (fact.startswith("goal") and words):
                raise InputError(f"write this line as {_SHAPES[fact]}, and put a name with spaces in quotes.")
            if fact == "h":
                builder.estimate(*words)
            elif fact == "at":
                builder.place(*words)
            elif fact != "start":
                goals |= {name: builder.known("the goal", name) for name in words}
            elif start not in (None, words[0]):
                raise InputError("the graph has two starts. Keep one.")
            else:
                builder.known("the start", start := words[0])
        return draft_of(builder, "Read as a graph.", start, tuple(goals))


def is_one_line(text: str) -> bool:
    return ";" in text and re.search(_ARROW, text) is not None


def read_one_line(text: str) -> GraphDraft:
    """In a list, semicolons stand for the line ends."""
    try:
        return read_graph_text("\n".join(re.findall(r'(?:"[^"]*"|[^;])+', text)))
    except InputError as error:
        raise InputError(str(error)) from None


def is_dimacs(text: str) -> bool:
    return any(_DIMACS_HEAD.fullmatch(line.text) for line in head_of(text))


def read_dimacs(text: str, both_ways: bool) -> GraphDraft:
    builder, arcs, number = NetworkBuilder(), None, [1]
    with at_line(number):
        for line in content_of(text):
            number[0], words = line.number, line.text.split()
            if len(words) == 4 and words[0] == "a" and arcs is not None:
                if words[1] not in builder.numbers or words[2] not in builder.numbers:
                    raise InputError(f"the p line gives the nodes 1 to {len(builder.numbers):,}. Join two of those.")
                builder.edge(words[1], words[2], words[3], both_ways)
            elif arcs is None and (sizes := _DIMACS_HEAD.fullmatch(line.text)):
                check_size(int(sizes[1]), arcs := int(sizes[2]))
                for node in range(1, int(sizes[1]) + 1):
                    builder.node(str(node))
            elif words and words[0][0] not in "c#":
                raise InputError("a DIMACS file has one line p sp NODES ARCS, and then lines a FROM TO COST.")
        if builder.edges != arcs:
            raise InputError(
                f"the p line gives {arcs or 0:,} arcs, but there are {builder.edges:,}. Is the file whole?"
            )
        return draft_of(builder, "Read as a DIMACS graph.")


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
