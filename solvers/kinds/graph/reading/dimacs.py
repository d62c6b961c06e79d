"""The .gr files of the DIMACS shortest-path challenge."""

import itertools
import re

from solvers.kinds.graph.network import NetworkBuilder, check_size
from solvers.kinds.graph.reading.drafts import GraphDraft, at_line, content_of, draft_of
from solvers.runtime.errors import InputError

_MOST_TITLES = 10
_DIMACS_HEAD = re.compile(r"\s*p\s+sp\s+([0-9]{1,30})\s+([0-9]{1,30})\s*")


def is_dimacs(text: str) -> bool:
    lines = (line for line in content_of(text) if not re.match(r"\s*(c\b|#)", line.text))
    return any(_DIMACS_HEAD.fullmatch(line.text) for line in itertools.islice(lines, _MOST_TITLES))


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
