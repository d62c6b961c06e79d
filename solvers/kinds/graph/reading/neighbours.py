"""A line for each node, with its neighbours and perhaps their costs: A: B 4, C 2."""

import contextlib
import re

from solvers.formats.symbols import NUMBER
from solvers.kinds.graph.network import NetworkBuilder
from solvers.kinds.graph.reading.drafts import GraphDraft, at_line, content_of, direction_choice, draft_of, head_of
from solvers.runtime.errors import InputError, quoted

_LINE = re.compile(r"""\s*("[^"]+"|\w[\w .'-]*?)\s*(?::|-+>|→|\t(?=\w+,\d))(.*)""")
_PAIR = r"""("[^"]+"|[\w.'-]+(?: [^\W\d][\w.'-]*)*)\s*(?:[:=(\[]\s*|\s)([-+]?[\d.]+(?:e[-+]?\d+)?)[)\]]?"""
_WORD = re.compile(r""""([^"]+)"|([^\s,;:=()\[\]{}"]+)""")
_ENDS = ("start", "goal")


def is_neighbour_list(text: str, is_expected: bool) -> bool:
    """Unless a graph is expected, most of the neighbours must have lines of their own."""
    head = head_of(text)
    lines = [found for line in head if (found := _LINE.fullmatch(line.text))]
    is_ours = all(">" in found[0] or "→" in found[0] for found in lines) and not any("," in found[2] for found in lines)
    if not lines or 4 * len(lines) < 3 * len(head) or is_ours or any("->" in found[2] for found in lines):
        return False
    nodes, words = {word for found in lines for word in _words(found[1])}, [w for f in lines for w in _words(f[2])]
    names = [word for word in words if not NUMBER.fullmatch(word)]
    return is_expected or (len(lines) > 1 and 2 * sum(word in nodes for word in names) > len(names))


def _words(text: str) -> list[str]:
    return [in_quotes or bare.strip("'") for in_quotes, bare in _WORD.findall(text)]


def read_neighbour_list(text: str, both_ways: bool) -> GraphDraft:
    builder, number, ends = NetworkBuilder(), [1], dict[str, list[str]]()
    has_costs = _has_costs(text)
    with at_line(number):
        for line in content_of(text):
            number[0], content = line.number, re.split(r"(?:^|\s)#", line.text)[0]
            if not content.strip():
                continue
            if not (found := _LINE.fullmatch(content)):
                raise InputError(f"{quoted(content.strip())} is no list of neighbours. Write it as A: B 4, C 2.")
            node, neighbours = found[1].strip('"'), _neighbours(found[2], has_costs)
            if node.lower() in _ENDS and not any(cost for _, cost in neighbours) and node not in builder.numbers:
                ends[node.lower()] = [name for name, _ in neighbours]
                continue
            builder.node(node)
            for name, cost in neighbours:
                builder.edge(node, name, cost or 1, both_ways)
        if len(ends.get("start", ())) > 1:
            raise InputError("the graph has two starts. Keep one, or put the name of a node in quotes.")
        start, goals = next(iter(ends.get("start", ())), None), tuple(ends.get("goal", ()))
        return draft_of(builder, "Read as lists of neighbours.", start, goals, direction_choice(builder))


def _has_costs(text: str) -> bool | None:
    """By the lines that can be read only one way; None if they do not agree."""
    answers = set()
    for found in filter(None, (_LINE.fullmatch(line.text) for line in head_of(text))):
        with contextlib.suppress(InputError):
            answers |= {bool(cost) for _, cost in _neighbours(found[2], None) if found[1].lower() not in _ENDS}
    return answers.pop() if len(answers) == 1 else None


def _neighbours(text: str, has_costs: bool | None) -> list[tuple[str, str]]:
    """Each with its cost, or with none."""
    words, items = _words(text), [item.strip() for item in re.findall(r'(?:"[^"]*"|[^,;])+', text.strip(" []{}"))]
    items = list(filter(None, items))
    are_numbers = [bool(NUMBER.fullmatch(word)) for word in words]
    may_be_pairs = len(words) % 2 == 0 and all(are_numbers[1::2])
    is_grouped = re.search(r"[:=(]|\[.*\[|\d,\d+\s+\d+,\d", text) or 1 < len(items) == len(words) / 2
    if may_be_pairs and (has_costs or is_grouped or not any(are_numbers[::2])):
        return list(zip(words[::2], words[1::2]))
    if all(pairs := [re.fullmatch(_PAIR, item) for item in items]) and not all(are_numbers):
        return [(pair[1].strip('"'), pair[2]) for pair in pairs if pair]
    if len(items) > 1 and (not any(are_numbers) or len(items) == len(words)):
        return [(item.strip("\"'"), "") for item in items]
    if len(words) == 1 or not any(are_numbers) or (all(are_numbers) and (has_costs is False or not may_be_pairs)):
        return [(word, "") for word in words]
    raise InputError(
        f"{quoted(text.strip())} may be neighbours, or neighbours with their costs. Part the neighbours by commas, and "
        "put each cost in brackets, as in 2(4), 3(1)."
    )
