"""The textbook trace of a search's expansions, read off the real loop by pausing it after each."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from solvers.search.algorithm import Algorithm
from solvers.search.engine.driver import GraphSearch
from solvers.search.engine.loops import FROM_GOAL, FROM_START
from solvers.search.engine.space import EXPANDED, Space
from solvers.search.engine.tally import PAUSED
from solvers.search.records import Fate, State, Trace, TraceNode, TraceStep
from solvers.search.result import Run

_MOST_SUCCESSORS = 100_000
_MOST_ROOTS = 8  # more goals than these enter the trace only when their turn comes


def traced_budget(run: Run, expansions: int) -> int:
    """A trace ends early where a graph's nodes have very many edges."""
    return min(max(run.generated, 1), max(_MOST_SUCCESSORS, 10 * expansions))


class Words(NamedTuple):
    """How a kind of problem is written in a trace."""

    state: Callable[[Space, int], State]
    move: Callable[[Space, int, int], str]  # from a state, and a move of that
    frontier_shown: int = 8
    unit: int = 1  # what the space counts for a cost of 1


class TraceWriter:
    """`nodes` holds every successor made, as a tree; `steps` holds the expansions, in order."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.weights, self.trace = (algorithm.g_weight, algorithm.h_weight), Trace(nodes=[], steps=[])

    def __len__(self) -> int:
        return len(self.trace["steps"])

    def add_node(self, state: State, parent: int | None, move: str, g: float, h: float, fate: Fate) -> int:
        g, h, f = (float(f"{value:.15g}") for value in (g, h, self.weights[0] * g + self.weights[1] * h))
        self.trace["nodes"].append(TraceNode(state=state, parent=parent, move=move, fate=fate, g=g, h=h, f=f))
        return len(self.trace["nodes"]) - 1

    def add_step(self, node: int, successors: list[int], frontier: list[int], waiting: int) -> TraceStep:
        self.trace["steps"].append(TraceStep(node=node, successors=successors, frontier=frontier, waiting=waiting))
        return self.trace["steps"][-1]


def trace_graph_search(run: Run, search: GraphSearch, words: Words, expansions: int) -> Trace:
    """The search is new, and keeps a log."""
    return _Tracer(run, search, words).trace(min(expansions, run.taken))


class _Tracer:
    def __init__(self, run: Run, search: GraphSearch, words: Words) -> None:
        self.search, self.words, self.writer = search, words, TraceWriter(run.entry)
        self.is_cut_short = search.tally.counts.budget < run.generated
        self.latest = {search.root: self._add(search.root, None, "", 0, "start")}  # a state's newest node in the trace
        self.waiting = search.waiting  # states, each once
        self.in_frontier: set[int] = set()  # but for the roots, to which no better way is found
        for root in itertools.islice(search.frontiers[-1].waiting(), _MOST_ROOTS):
            self._in_trace(root)

    def trace(self, expansions: int) -> Trace:
        search, counts = self.search, self.search.tally.counts
        while len(self.writer) < expansions:
            generated, done = int(counts.generated), len(self.writer)
            counts.pause_expanded = done + 1
            while counts.expanded == done and search.advance(1) == PAUSED:
                pass
            if self.is_cut_short and counts.generated == counts.budget:
                break
            self._add_step(int(search.tree.log.order[done + 1]), int(counts.generated) - generated)
        return self.writer.trace

    def _add(self, node: int, parent: int | None, move: str, cost: float, fate: Fate) -> int:
        search, unit = self.search, self.words.unit
        state = self.words.state(search.states, int(search.states_of(np.array(node))))
        return self.writer.add_node(state, parent, move, cost / unit, float(search.space.heuristic(node)) / unit, fate)

    def _in_trace(self, node: int) -> int:
        if node not in self.latest:  # a goal
            self.latest[node] = self._add(node, None, "", 0, "goal")
        return self.latest[node]

    def _add_step(self, node: int, successors: int) -> None:
        search, tree, meeting = self.search, self.search.tree, self.search.meeting
        parent, children = self._in_trace(node), []
        is_backwards = meeting is not None and meeting.turn.side == FROM_GOAL
        self.waiting -= 1
        self.in_frontier.discard(node)
        for move, child in tree.successors[:successors].tolist()[:: -1 if search.is_reversed else 1]:
            cost = float(tree.costs[node] + search.space.step_cost(node, move, node if is_backwards else child))
            label = self.words.move(search.states, int(search.states_of(np.array(node))), move)
            was_attached = (tree.parents[child], tree.arrival_at(child), tree.costs[child]) == (node, move, cost)
            is_early_goal = child == search.current != node
            if was_attached and (tree.flags[child].mark != EXPANDED or is_early_goal):
                fate: Fate = "again" if child in self.latest else "new"
                self.latest[child] = self._add(child, parent, label, cost, fate)
                self.waiting += child not in self.in_frontier
                self.in_frontier.add(child)
                children.append(self.latest[child])
            else:
                has_met = meeting is not None and meeting.side_of[child] != meeting.turn.side
                children.append(self._add(child, parent, label, cost, "met" if has_met else "seen"))
        drops_states = bool(search.algorithm.search.gives_up)  # and holds none twice
        waiting = int(search.frontiers[0].counts.length) if drops_states else self.waiting
        shown = itertools.islice(self._in_leaving_order(), self.words.frontier_shown)
        self.writer.add_step(parent, children, list(map(self._in_trace, shown)), waiting)

    def _in_leaving_order(self) -> Iterator[int]:
        frontiers, meeting, listed = self.search.frontiers, self.search.meeting, set()
        if meeting:  # the side whose turn it is comes first
            is_smaller = frontiers[FROM_GOAL].counts.length < frontiers[FROM_START].counts.length
            is_goals_turn = meeting.turn.side == FROM_GOAL if meeting.turn.left else is_smaller
            frontiers = frontiers[::-1] if is_goals_turn else frontiers
        for node in itertools.chain.from_iterable(frontier.waiting() for frontier in frontiers):
            if node not in listed and self.search.tree.flags[node].mark != EXPANDED:
                listed.add(node)
                yield node
