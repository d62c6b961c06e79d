"""The textbook trace of a search's first expansions, read off the real loop by pausing it after each."""

from collections.abc import Callable

from solvers.search.catalogue import Search
from solvers.search.directions import NAMES, NO_MOVE
from solvers.search.driver import GraphSearch, Setup
from solvers.search.loops import EXPANDED, NOWHERE
from solvers.search.result import Json, Run
from solvers.search.tally import PAUSED

TRACED_EXPANSIONS = 20
FRONTIER_SHOWN = 8


class Trace:
    """`nodes` holds every successor made, as a tree; `steps` holds the expansions, in order."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.nodes: list[Json] = []
        self.steps: list[Json] = []

    def add_node(self, state: object, parent: int | None, move: int, g: float, h: float, fate: str) -> int:
        f = self.search.g_weight * g + self.search.h_weight * h
        values = {name: float(f"{value:.7g}") for name, value in (("g", g), ("h", h), ("f", f))}
        name = "" if move == NO_MOVE else NAMES[move]
        self.nodes.append({"state": state, "parent": parent, "move": name, "fate": fate, **values})
        return len(self.nodes) - 1

    def add_step(self, node: int, successors: list[int], frontier: list[int], **extra: object) -> None:
        shown = {"frontier": frontier[:FRONTIER_SHOWN], "waiting": len(frontier)}
        self.steps.append({"node": node, "successors": successors, **shown, **extra})

    def to_json(self) -> Json:
        return {"nodes": self.nodes, "steps": self.steps}


def trace_graph_search(run: Run, setup: Setup, describe: Callable[[GraphSearch, int], object]) -> Json:
    """`describe` gives what the page should show of a state."""
    trace = Trace(run.entry.search)
    state = GraphSearch(run.entry.search, setup, max(run.generated, 1))
    latest: dict[int, int] = {}  # a state's newest node in the trace

    def add(node: int, parent: int | None, move: int, cost: float, fate: str) -> int:
        estimate = float(state.space.estimate(node))
        return trace.add_node(describe(state, node), parent, move, cost, estimate, fate)

    def waiting() -> list[int]:
        nodes = (node for frontier in state.frontiers for node in frontier.waiting())
        return [node for node in dict.fromkeys(nodes) if state.tree.flags[node].mark != EXPANDED]

    for root in waiting():
        latest[root] = add(root, None, NO_MOVE, 0.0, "start" if root == setup.start else "goal")
    while len(trace.steps) < min(TRACED_EXPANSIONS, run.expanded):
        state.tree.successors[:] = NOWHERE
        state.tally.n.pause_expanded = len(trace.steps) + 1
        while state.advance(1) == PAUSED and state.tally.n.expanded == len(trace.steps):
            pass
        tree, node = state.tree, state.current
        parent, successors = latest[node], []
        for move, child in enumerate(tree.successors.tolist()):
            if child == NOWHERE:
                continue
            entered = node if state.meeting and state.meeting.at.side else child
            cost = float(tree.nodes[node].cost + state.space.step_cost(node, move, entered))
            if tree.nodes[child].parent == node and tree.flags[child].mark != EXPANDED:
                latest[child] = add(child, parent, move, cost, "again" if child in latest else "new")
                successors.append(latest[child])
            else:
                met = state.meeting and state.meeting.side_of[child] != state.meeting.at.side
                successors.append(add(child, parent, move, cost, "met" if met else "seen"))
        trace.add_step(parent, successors, [latest[node] for node in waiting()])
    return trace.to_json()
