"""A graph in our own form: edges with arrows, and lines for its ends and its h."""

import re

from solvers.formats.options import Options
from solvers.formats.refusals import LacksEnds
from solvers.formats.text import SAMPLED_LINES
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import NetworkBuilder, composed
from solvers.kinds.graph.reading.drafts import GraphDraft, at_line, content_of, draft_of, head_of
from solvers.runtime.errors import InputError, quoted

_ONE_WAY, _BACKWARDS, _BOTH_WAYS = ("-->", "->", "→"), ("<-", "←"), ("<->", "--", "↔", "—", "–")
_ARROW = "|".join(sorted(_ONE_WAY + _BACKWARDS + _BOTH_WAYS, key=len, reverse=True))
_TOKEN = re.compile(
    rf'"(?P<quoted>(?:[^"]|"")*)"|(?<![^\s,;])#.*|(?P<arrow>{_ARROW})|(?P<word>(?:(?!{_ARROW})[^\s",;:=()])+)|"'
)
_PLAIN_EDGE = re.compile(r"(\w+) (->|--) (\w+) ([\d.]+)")  # most lines of a large file, which need no tokens
_SHAPES = {"start": "start S", "goal": "goal G", "goals": "goal G", "h": "h A 4", "at": "at A 10 25"}
_LIKE_A_BOARD = re.compile(r"[\d_x/\[\]]{4,}|[0-9a-zA-Z]{16,}")
_WITHOUT_ARROW = re.compile(r"\s*[^\W\d]\w*[\s,;-]+[^\W\d]\w*[\s,;:]+[\d.]+\s*")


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
                    'A -- "Old Town" 2.5, one on a line, and put a name with spaces in quotes.'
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


def replaced_ends(draft: GraphDraft, graph: Graph) -> list[str]:
    """Of the ends that the file names."""
    is_replaced = {
        "start": draft.start is not None and composed(draft.start) != graph.start,
        "goal": bool(draft.goals) and set(map(composed, draft.goals)) != set(graph.goals),
    }
    return [end for end in is_replaced if is_replaced[end]]


def complete_graph(draft: GraphDraft, options: Options, name: str) -> Graph:
    start, goal, goals = options.get("start", draft.start), options.get("goal"), draft.goals
    if goal is not None:
        goal = composed(goal)
        goals = (goal,) if goal in draft.network.numbers else tuple(dict.fromkeys(words_of(goal)[0]))
    if start is None or not goals:
        end = "start" if start is None else "goal"
        raise LacksEnds(f'the graph has no {end}. Add {end}=NAME to its line in a list, or give --with "{end}=NAME".')
    return Graph(draft.network, composed(start), tuple(dict.fromkeys(map(composed, goals))), name)
