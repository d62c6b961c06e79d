"""A line for each node, with its neighbours and perhaps their costs: A: B 4, C 2."""

import contextlib
import re
from collections.abc import Iterable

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
    if not lines or 4 * len(lines) < 3 * len(head) or _are_edges(lines):
        return False
    return is_expected or (len(lines) > 1 and _most_neighbours_have_lines(lines))


def _are_edges(lines: list[re.Match[str]]) -> bool:
    """Whether they are written as A -> B 4, which is our own form, or as a chain of arrows."""
    all_have_arrows = all(">" in found[0] or "→" in found[0] for found in lines)
    has_a_list = any("," in found[2] for found in lines)
    has_a_chain = any("->" in found[2] for found in lines)
    return (all_have_arrows and not has_a_list) or has_a_chain


def _most_neighbours_have_lines(lines: list[re.Match[str]]) -> bool:
    nodes = {word for found in lines for word in _words(found[1])}
    neighbours = [word for found in lines for word in _words(found[2]) if not NUMBER.fullmatch(word)]
    with_lines = [name for name in neighbours if name in nodes]
    return 2 * len(with_lines) > len(neighbours)


def _words(text: str) -> list[str]:
    return [in_quotes or bare.strip("'") for in_quotes, bare in _WORD.findall(text)]


def read_neighbour_list(text: str, both_ways: bool) -> GraphDraft:
    builder = NetworkBuilder()
    ends: dict[str, list[str]] = {}
    has_costs = _has_costs(text)
    with at_line(number := [1]):
        for line in content_of(text):
            number[0] = line.number
            content = re.split(r"(?:^|\s)#", line.text)[0]
            if not content.strip():
                continue
            if not (found := _LINE.fullmatch(content)):
                raise InputError(f"{quoted(content.strip())} is no list of neighbours. Write it as A: B 4, C 2.")
            node = found[1].strip('"')
            neighbours = _neighbours(found[2], has_costs)
            if node.lower() in _ENDS and not any(cost for _, cost in neighbours) and node not in builder.numbers:
                ends[node.lower()] = [name for name, _ in neighbours]
                continue
            builder.node(node)
            for name, cost in neighbours:
                builder.edge(node, name, cost or 1, both_ways)
        if len(ends.get("start", ())) > 1:
            raise InputError("the graph has two starts. Keep one, or put the name of a node in quotes.")
        start = next(iter(ends.get("start", ())), None)
        goals = tuple(ends.get("goal", ()))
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
    words = _words(text)
    items = _items(text)
    are_numbers = [bool(NUMBER.fullmatch(word)) for word in words]
    may_be_pairs = len(words) % 2 == 0 and all(are_numbers[1::2])

    # B 4 C 2. Where the names are numbers too, the other lines or the punctuation must show the pairs.
    if may_be_pairs and (has_costs or not any(are_numbers[::2]) or _is_grouped_in_pairs(text, items, words)):
        return list(zip(words[::2], words[1::2]))
    # Old Town 4, New Town 2
    if not all(are_numbers) and (pairs := _names_with_costs(items)) is not None:
        return pairs
    # Old Town, New Town
    if len(items) > 1 and (not any(are_numbers) or len(items) == len(words)):
        return _without_costs(item.strip("\"'") for item in items)
    # B C D
    if _are_all_names(are_numbers, may_have_costs=may_be_pairs and has_costs is not False):
        return _without_costs(words)
    raise InputError(
        f"{quoted(text.strip())} may be neighbours, or neighbours with their costs. Part the neighbours by commas, and "
        "put each cost in brackets, as in 2(4), 3(1)."
    )


def _items(text: str) -> list[str]:
    """What stands between the commas or semicolons, outside quotes."""
    items = [item.strip() for item in re.findall(r'(?:"[^"]*"|[^,;])+', text.strip(" []{}"))]
    return list(filter(None, items))


def _is_grouped_in_pairs(text: str, items: list[str], words: list[str]) -> bool:
    """As in 2(4) 3(1), or 2,4 3,1, or 2 4, 3 1."""
    has_two_words_an_item = len(items) > 1 and len(words) == 2 * len(items)
    return has_two_words_an_item or bool(re.search(r"[:=(]|\[.*\[|\d,\d+\s+\d+,\d", text))


def _names_with_costs(items: list[str]) -> list[tuple[str, str]] | None:
    """None unless every item is a name and a cost."""
    pairs = []
    for item in items:
        pair = re.fullmatch(_PAIR, item)
        if not pair:
            return None
        pairs.append((pair[1].strip('"'), pair[2]))
    return pairs


def _are_all_names(are_numbers: list[bool], may_have_costs: bool) -> bool:
    if len(are_numbers) == 1 or not any(are_numbers):
        return True
    return all(are_numbers) and not may_have_costs


def _without_costs(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, "") for name in names]
