"""Sets up the shared loops, runs them slice by slice, and reads the path out of the tree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from solvers.search.catalogue import BEAM_WIDTH, Search
from solvers.search.compiled import Array, enlarged
from solvers.search.directions import NO_MOVE, backwards
from solvers.search.frontiers import Beam, Buckets, Frontier, Heap, Line
from solvers.search.loops import NOWHERE, Meeting, Tree, Weights, bidirectional_search, climb, graph_search
from solvers.search.machine import require_memory
from solvers.search.result import Limits, Run
from solvers.search.tally import EXHAUSTED, FOUND, OUT_OF_TIME, PAUSED, Stopwatch, Tally

_MOST_SUCCESSORS = 8
_ROOM_WORTH_CHECKING = 3_000_000
_MOST_ENTRIES = 2**31 - 1  # nodes are numbered in 32 bits
_LARGEST_BUCKET_SPREAD = 256  # past this, stepping over empty buckets costs more than a heap


@dataclass(frozen=True)
class Setup:
    """What a kind of problem tells the driver."""

    new_space: Callable[[int], Any]  # a Space with room for this many states
    start: int
    goals: list[int]
    start_estimate: float
    room: int  # states that the space holds at first
    grows: bool  # whether it numbers states as it meets them
    node_bytes: int  # about what one more place of room costs
    consistent: bool
    whole_step: int | None  # the dearest step, if all costs and estimates are whole
    check: Callable[[], None] = lambda: None  # raises if a user's heuristic has failed


class GraphSearch:
    """One search in progress."""

    def __init__(self, search: Search, setup: Setup, budget: int | None) -> None:
        self.search, self.setup = search, setup
        self.room = setup.room + setup.room // 4 + len(setup.goals) + 2 * _MOST_SUCCESSORS
        self._check_memory()
        self.space = setup.new_space(self.room)
        self.tree = Tree.empty(self.room)
        self.tally = Tally.new(min(budget or _MOST_ENTRIES, _MOST_ENTRIES // 2))
        reopen = search.informed and search.g_weight > 0 and not setup.consistent
        self.weights = Weights(float(search.g_weight), float(search.h_weight), reopen)
        self.meeting = Meeting.empty(self.room) if search.loop == "bidirectional" else None
        self.frontiers: Any = [self._new_frontier() for _ in range(2 if self.meeting else 1)]
        self.plant(setup.start, 0, setup.start_estimate)
        if self.meeting and setup.start not in setup.goals:
            for goal in setup.goals:
                self.plant(goal, 1, 0)
                self.meeting.side_of[goal] = 1
        elif self.meeting:
            self.meeting.at.left = 1
        self.tally.n.peak = sum(frontier.at.length for frontier in self.frontiers)

    def _check_memory(self) -> None:
        """An error now is better than the system killing the worker later."""
        if self.room > _ROOM_WORTH_CHECKING:
            require_memory(self.room * self.setup.node_bytes, "this search")

    def _new_frontier(self) -> Frontier:
        search, setup = self.search, self.setup
        if search.frontier == "beam":
            return Beam.empty(self.room, BEAM_WIDTH)
        if search.frontier != "priority":
            return Line.empty(self.room, is_stack=search.frontier == "stack")
        f_never_falls = search.promise == "cheapest" and setup.consistent
        if f_never_falls and setup.whole_step and 2 * setup.whole_step <= _LARGEST_BUCKET_SPREAD:
            return Buckets.empty(self.room, setup.start_estimate, 2 * setup.whole_step)
        return Heap.empty(self.room)

    def plant(self, node: int, side: int, estimate: float) -> None:
        self.tree.attach(node, NOWHERE, NO_MOVE, 0.0, 0)
        self.frontiers[side].push(node, self.weights.h * estimate)

    def advance(self, nodes: int) -> int:
        """Go on until about this many more nodes are generated, or the room runs out."""
        n = self.tally.n
        # Each push takes one place of room, and each generated node makes at most one push.
        used = sum(frontier.at.pushed for frontier in self.frontiers) + 2 * _MOST_SUCCESSORS
        if self.room - used <= self.room // 64 and self.room < self._most_room:
            self._make_room(self.room * (8 if self.room < 1 << 18 else 3))
        n.pause_generated = n.generated + min(nodes, self.room - used)
        if self.meeting:
            outcome = bidirectional_search(self.space, tuple(self.frontiers), self.tree, self.meeting, self.tally)
        else:
            outcome = graph_search(self.space, self.frontiers[0], self.tree, self.weights, self.tally)
        self.setup.check()
        return outcome

    @property
    def _most_room(self) -> int:
        return int(self.tally.n.budget) + len(self.setup.goals) + 4 * _MOST_SUCCESSORS

    def _make_room(self, room: int) -> None:
        self.room = min(room, self._most_room)
        self._check_memory()
        self.frontiers = [frontier.with_room(self.room) for frontier in self.frontiers]
        self.tree = self.tree._replace(order=enlarged(self.tree.order, self.room))
        if self.setup.grows:
            self.space, self.tree = self.space.with_room(self.room), self.tree.with_room(self.room)
            self.meeting = self.meeting and self.meeting.with_room(self.room)

    @property
    def current(self) -> int:
        """The state last expanded."""
        return int(self.tree.order[self.tally.n.expanded])

    def way_to(self, node: int) -> tuple[Array, bytes]:
        """The states from just after the root to this one, and the moves that enter them."""
        nodes, moves = (np.empty(int(self.tally.n.expanded) + 1, dtype) for dtype in (np.int32, np.uint8))
        first = climb(self.space, self.tree, node, nodes, moves)
        return nodes[first:], moves[first:].tobytes()

    def path(self) -> bytes:
        path = self.way_to(self.current)[1]
        if self.meeting and self.meeting.at.other != NOWHERE:
            path += bytes([self.meeting.at.move]) + backwards(self.way_to(int(self.meeting.at.other))[1])
            return backwards(path) if self.meeting.at.side else path
        return path

    def cheapest_possible(self) -> float:
        """The f last taken: if the search keeps its promise, no solution costs less."""
        if self.meeting or self.tally.n.expanded == 0:
            return self.setup.start_estimate
        return float(self.tree.nodes[self.current].cost + self.space.estimate(self.current))


def run_graph_search(run: Run, setup: Setup, limits: Limits) -> tuple[GraphSearch, bytes | None]:
    """Fill in the run's counts, time and status. Return the finished search, and its path if it has one."""
    search = run.entry.search
    rehearsal = GraphSearch(search, setup, limits.max_nodes)  # compiles or loads the code, off the clock
    rehearsal.advance(0)
    rehearsal.way_to(setup.start)
    del rehearsal

    watch = Stopwatch(limits.seconds)
    state, outcome = GraphSearch(search, setup, limits.max_nodes), PAUSED
    while outcome == PAUSED:
        outcome = state.advance(watch.next_slice())
        if outcome == PAUSED and watch.expired:
            outcome = OUT_OF_TIME
    path = state.path() if outcome == FOUND else None
    run.seconds = watch.seconds

    state.tally.n.peak = max(state.tally.n.peak, sum(frontier.at.length for frontier in state.frontiers))
    state.tally.fill_in(run)
    if outcome == FOUND:
        run.status = "solved"
    elif outcome == EXHAUSTED and search.complete:
        run.status = "unsolvable"
    elif outcome == EXHAUSTED:
        run.message = "Gave up: every state that the beam kept was a dead end."
    else:
        run.message = watch.why_stopped(outcome, state.tally)
    return state, path
