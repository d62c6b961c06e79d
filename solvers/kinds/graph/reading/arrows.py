"""A graph in our own form: edges with arrows, and lines for its ends and its h."""

import re
from typing import NamedTuple

from solvers.formats.options import Options
from solvers.formats.refusals import LacksEnds
from solvers.formats.text import SAMPLED_LINES, Line
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import NetworkBuilder, composed
from solvers.kinds.graph.reading.drafts import GraphDraft, at_line, content_of, draft_of, head_of
from solvers.runtime.errors import InputError, quoted

_ONE_WAY = ("-->", "->", "→")
_BACKWARDS = ("<-", "←")
_BOTH_WAYS = ("<->", "--", "↔", "—", "–")
_ARROW = "|".join(sorted(_ONE_WAY + _BACKWARDS + _BOTH_WAYS, key=len, reverse=True))
_TOKEN = re.compile(
    rf'"(?P<quoted>(?:[^"]|"")*)"|(?<![^\s,;])#.*|(?P<arrow>{_ARROW})|(?P<word>(?:(?!{_ARROW})[^\s",;:=()])+)|"'
)
_PLAIN_EDGE = re.compile(r"(\w+) (->|--) (\w+) ([\d.]+)")  # most lines of a large file, which need no tokens
_SHAPES = {"start": "start S", "goal": "goal G", "goals": "goal G", "h": "h A 4", "at": "at A 10 25"}
_NAME = re.compile(r"\w")  # a name has at least one of these
_LIKE_A_BOARD = re.compile(r"[\d_x/\[\]]{4,}|[0-9a-zA-Z]{16,}")
_WITHOUT_ARROW = re.compile(r"\s*[^\W\d]\w*[\s,;-]+[^\W\d]\w*[\s,;:]+[\d.]+\s*")


class _Fact(NamedTuple):
    """A line that gives the start, the goals, or a node's h or place."""

    line: int
    keyword: str
    words: list[str]


def words_of(text: str) -> tuple[list[str], dict[int, str]]:
    """A line's names and numbers, and its arrows by how many of those stand before them."""
    words: list[str] = []
    arrows: dict[int, str] = {}  # under -1 stands a fault: two arrows in a row, or an open quote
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
    head = head_of(text)
    facts: list[str] = []
    edges = 0
    doubtful_edges = 0
    for line in head:
        words, arrows = words_of(line.text)
        has_names = all(map(_NAME.search, words))
        if _is_an_edge(words, arrows) and has_names:
            if _is_surely_an_edge(line.text, words[0], arrows[1]):
                edges += 1
            else:
                doubtful_edges += 1
        elif len(words) > 1 and words[0].lower() in _SHAPES:
            facts.append(words[0].lower())
        elif may_lack_arrows and _WITHOUT_ARROW.fullmatch(line.text):
            edges += 1
        elif has_names and len(words) > 1 and _has_a_clear_arrow(line.text, arrows):
            doubtful_edges += 1
    if "start" in facts:
        edges += doubtful_edges
    most_lines_fit = 2 * (len(facts) + edges) > len(head)
    edges_may_follow = len(facts) == SAMPLED_LINES
    return most_lines_fit and (edges > 0 or edges_may_follow)


def _is_surely_an_edge(text: str, tail: str, arrow: str) -> bool:
    """Not a board with its goal, nor a maze's row such as S--G."""
    return not _LIKE_A_BOARD.fullmatch(tail) and (">" in arrow or " " in text.strip())


def _has_a_clear_arrow(text: str, arrows: dict[int, str]) -> bool:
    return any(">" in arrow or f" {arrow} " in text for arrow in arrows.values())


def read_graph_text(text: str) -> GraphDraft:
    builder = NetworkBuilder()
    facts: list[_Fact] = []
    with at_line(number := [1]):
        for line in content_of(text):
            number[0] = line.number
            if plain := _PLAIN_EDGE.fullmatch(line.text):
                builder.edge(plain[1], plain[3], plain[4], plain[2] == "--")
            elif fact := _read_line(line, builder):
                facts.append(fact)
        if not builder.edges:
            facts = []  # the lack of edges is the fault to report

        # The facts name nodes, so they wait until every edge is known.
        start = None
        goals: list[str] = []
        for fact in facts:
            number[0] = fact.line
            _check_shape(fact)
            if fact.keyword == "h":
                builder.estimate(*fact.words)
            elif fact.keyword == "at":
                builder.place(*fact.words)
            elif fact.keyword == "start":
                if start not in (None, fact.words[0]):
                    raise InputError("the graph has two starts. Keep one.")
                start = fact.words[0]
                builder.known("the start", start)
            else:
                for name in fact.words:
                    builder.known("the goal", name)
                goals += fact.words
        return draft_of(builder, "Read as a graph.", start, tuple(dict.fromkeys(goals)))


def _read_line(line: Line, builder: NetworkBuilder) -> _Fact | None:
    """An edge, or a list of nodes, goes to the builder. A fact is returned."""
    words, arrows = words_of(line.text)
    if not words and not arrows:
        return None
    if _is_an_edge(words, arrows):
        tail, head = words[:2]
        if arrows[1] in _BACKWARDS:
            tail, head = head, tail
        cost = words[2] if len(words) == 3 else 1
        builder.edge(tail, head, cost, arrows[1] in _BOTH_WAYS)
        return None
    keyword = None if arrows else words[0].lower()
    if keyword == "nodes" and len(words) > 1:
        for name in words[1:]:
            builder.node(name)
        return None
    if keyword in _SHAPES:
        return _Fact(line.number, keyword, words[1:])
    raise InputError(
        f"{quoted(line.text.strip())} is no edge, start, goal, h or at. Write an edge as S -> A 3 or "
        'A -- "Old Town" 2.5, one on a line, and put a name with spaces in quotes.'
    )


def _is_an_edge(words: list[str], arrows: dict[int, str]) -> bool:
    """Two names with one arrow between them, and perhaps a cost."""
    return list(arrows) == [1] and len(words) in (2, 3)


def _check_shape(fact: _Fact) -> None:
    example = _SHAPES[fact.keyword]
    has_as_many_words = len(fact.words) == len(example.split()) - 1
    lists_goals = fact.keyword in ("goal", "goals") and fact.words
    if not has_as_many_words and not lists_goals:
        raise InputError(f"write this line as {example}, and put a name with spaces in quotes.")


def is_one_line(text: str) -> bool:
    return ";" in text and re.search(_ARROW, text) is not None


def read_one_line(text: str) -> GraphDraft:
    """In a list, semicolons stand for the line ends."""
    try:
        return read_graph_text("\n".join(re.findall(r'(?:"[^"]*"|[^;])+', text)))
    except InputError as error:
        raise InputError(str(error)) from None


def replaced_ends(draft: GraphDraft, graph: Graph) -> list[str]:
    """Of the ends that the file names."""
    is_replaced = {
        "start": draft.start is not None and composed(draft.start) != graph.start,
        "goal": bool(draft.goals) and set(map(composed, draft.goals)) != set(graph.goals),
    }
    return [end for end in is_replaced if is_replaced[end]]


def complete_graph(draft: GraphDraft, options: Options, name: str) -> Graph:
    start = options.get("start", draft.start)
    goal = options.get("goal")
    goals = draft.goals
    if goal is not None:
        goal = composed(goal)
        goals = (goal,) if goal in draft.network.numbers else tuple(dict.fromkeys(words_of(goal)[0]))
    if start is None or not goals:
        end = "start" if start is None else "goal"
        raise LacksEnds(f'the graph has no {end}. Add {end}=NAME to its line in a list, or give --with "{end}=NAME".')
    return Graph(draft.network, composed(start), tuple(dict.fromkeys(map(composed, goals))), name)
