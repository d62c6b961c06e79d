"""What every deepening search shares: the counts of its iterations, and its trace."""

import math
from typing import NamedTuple, Protocol

from solvers.search.engine.tally import PAUSED, Sliced, Tally
from solvers.search.engine.trace import TraceWriter
from solvers.search.records import Fate, State, Trace
from solvers.search.result import Run, format_cost

PATH_SHOWN, _MARGIN = 8, 1.1


class Iterations:
    def __init__(self) -> None:
        self._starts: list[tuple[float, int, int]] = []  # each one's bound, and the counts before it

    def begin(self, bound: float, tally: Tally) -> None:
        """It begins by expanding the start."""
        counts = tally.counts
        self._starts.append((bound, int(counts.expanded), int(counts.generated)))
        counts.expanded += 1
        counts.peak = max(counts.peak, 1)

    @property
    def bound(self) -> float:
        return self._starts[-1][0]

    def fill_in(self, run: Run) -> None:
        ends = [*self._starts[1:], (0, run.expanded, run.generated)]
        run.iterations = [[start[0], end[1] - start[1], end[2] - start[2]] for start, end in zip(self._starts, ends)]
        if run.status == "limit" and (needed := nodes_to_finish([int(row[2]) for row in run.iterations])):
            run.message += (
                f" Its iterations grow so that finishing the next, with a bound of {format_cost(self.bound)}, needs "
                f"about --max-nodes {needed}. The solution may lie in a later one."
            )


def nodes_to_finish(generated: list[int]) -> int | None:
    """All that the iterations will have generated when the last, which was stopped, is done. Rounded up."""
    *whole, so_far = generated
    if len(whole) < 3 or not whole[-3]:
        return None
    growth = math.sqrt(whole[-1] / whole[-3])  # over two, as it often alternates
    total = sum(whole) + max(whole[-1] * growth, whole[-1] ** 2 / whole[-2], so_far) * _MARGIN
    unit = 10 ** max(0, len(str(int(total))) - 2)
    return math.ceil(total / unit) * unit


class Glance(NamedTuple):
    state: State
    move: str
    g: float
    h: float


class Deepener(Sliced, Protocol):
    iterations: Iterations

    @property
    def depth(self) -> int: ...
    def glance(self, is_cut: bool) -> Glance:
        """The end of the path; or, with `is_cut`, its successor that was just found to be past the bound."""


def trace_deepening(run: Run, search: Deepener, expansions: int) -> Trace:
    """Read the first expansions off the real loop, pausing it at every node. The frontier is the path."""
    writer, counts = TraceWriter(run.entry), search.tally.counts
    path: list[int] = []  # the trace's nodes, from the root down
    successors: dict[int, list[int]] = {}

    def add(depth: int, fate: Fate) -> int:
        state, move, g, h = search.glance(is_cut=fate == "cut")
        parent = path[depth - 1] if depth else None
        node = writer.add_node(state, parent, move, g, h if run.entry.search.informed else 0, fate)
        if parent is not None:
            successors[parent].append(node)
        return node

    def expand() -> None:
        path[search.depth :] = [node := add(search.depth, "new" if search.depth else "start")]
        step = writer.add_step(node, successors.setdefault(node, []), path[: -PATH_SHOWN - 1 : -1], len(path))
        step["bound"] = search.iterations.bound

    expand()
    outcome = PAUSED
    while outcome == PAUSED and (counts.generated < run.generated or len(writer) < run.taken):
        expanded, generated = int(counts.expanded), int(counts.generated)
        outcome = search.advance(1)
        if counts.expanded > expanded and len(writer) == expansions:
            break
        if counts.expanded > expanded:
            expand()
        elif counts.generated > generated:
            add(search.depth + 1, "cut")
    return writer.trace
