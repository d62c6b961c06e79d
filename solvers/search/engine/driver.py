"""Sets up the shared loops, makes room for them between slices, and reads the path out of the tree."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, cast

import numpy as np

from solvers.runtime.compiled import Array, enlarged, kernel, specialised, unsigned
from solvers.runtime.errors import BrokenAssumption
from solvers.runtime.machine import require_memory
from solvers.search.algorithm import Algorithm
from solvers.search.directions import NO_MOVE, backwards
from solvers.search.engine.buckets import Bands, Buckets
from solvers.search.engine.frontiers import Beam, Climb, Deque, Empty, Frontier, Heap, Stages, TieHeap
from solvers.search.engine.loops import (
    FROM_GOAL,
    FROM_START,
    Meeting,
    Policy,
    bidirectional_search,
    follow_parents,
    graph_search,
    measure_depths,
)
from solvers.search.engine.numbering import NumberingSpace
from solvers.search.engine.paths import ROOT, Paths
from solvers.search.engine.space import NOWHERE, Guide, Space, Spares, Tree
from solvers.search.engine.tally import FOUND, PAUSED, UNLIMITED, Tally
from solvers.search.result import MOST_NODES
from solvers.search.rules import SearchRules

TREE_SEARCH_BUDGET = 2_000_000  # where there would be none: a small problem has endlessly many paths
_CAPACITY_WORTH_CHECKING = 3_000_000
_LARGE = 10_000  # states. A trick that only saves time is not worth compiling for fewer
_FEW_ROOTS, _LONG_SLICE = 64, 1 << 16
_followers: dict[object, Callable[..., int]] = {}  # by the loop, whose code settles the types of both
_LARGEST_BUCKET_SPREAD = 256  # past this, stepping over empty buckets costs more than a heap


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What a kind of problem tells the driver."""

    new_space: Callable[[int, SearchRules, bool], Space]  # from its capacity, the rules, and whether to reverse them
    rules: SearchRules
    start: int
    goals: Array = field(default_factory=lambda: np.empty(0, np.int64))
    start_estimate: float = 0
    capacity: int  # states that the space holds at first
    grows: bool  # whether it is a NumberingSpace
    node_bytes: int  # about what room for one more node costs
    consistent: bool = False
    max_f_increase: int | None = None  # of f in one move, if all costs and estimates are whole
    dearest_path: float = math.inf  # no path that repeats no state costs more
    usual_step: float = 0  # about what a move costs; 0 if that is not known
    most_successors: int = 8
    needs_parents: bool = True
    move_type: type = np.uint8
    to_the_start: Callable[[Space], Guide] | None = None  # the heuristic of a search from the goal
    states_of: Callable[[Array], Array] = np.asarray  # where only some states are nodes, with numbers of their own
    check: Callable[[], None] = lambda: None  # raises if a user's code has failed
    other_limit: Callable[[], str] = str  # a message, once the search must stop
    largest_slice: int = UNLIMITED  # in nodes, where their time cannot be foreseen
    forget_all_but: Callable[[Array], None] = lambda _: None  # is given the marks of the states on IDA*'s path

    def room_for(self, space: Space, nodes: int) -> int:
        """The capacity that the space needs, to generate this many more. Each may be a new state."""
        if not self.grows:
            return 0
        return int(cast(NumberingSpace, space).known.counts.rows) + nodes + self.most_successors + 2


class Route(NamedTuple):
    states: Array  # from the start to the goal
    moves: Array  # from the start on
    moves_back: Array  # from the goal on, where two searches met
    g: float | None = None  # its cost as the search summed it, where that is this very path's

    @classmethod
    def of_moves(cls, path: bytes) -> "Route":
        """Where states have no numbers."""
        moves = np.frombuffer(path, np.uint8)
        return cls(np.empty(0, np.int32), moves, moves[:0])

    @property
    def on_a_grid(self) -> bytes:
        return self.moves.tobytes() + backwards(self.moves_back.tobytes())


class GraphSearch:
    """One search in progress."""

    nodes_per_state = 1

    def __init__(
        self,
        algorithm: Algorithm,
        setup: Setup,
        budget: int | None,
        revisions: int | None = None,
        spares: Spares | None = None,
    ) -> None:
        """With `revisions` it keeps a log, with that many changes of g."""
        self.algorithm, self.setup, search = algorithm, setup, algorithm.search
        self.rules = rules = setup.rules.limited_to(search.follows)
        self.capacity = setup.capacity + setup.capacity // 4 + len(setup.goals) + 2 * setup.most_successors
        self._check_memory()
        # A stack gives back the last first, so the first move is pushed last.
        self.is_reversed = search.frontier == "stack" and rules.dfs == "first"
        self.space, self.root = self._rooted(setup.new_space(self.capacity, rules, self.is_reversed))
        if rules.repeats == "path":
            budget = budget or TREE_SEARCH_BUDGET
        has_fixed_capacity = not setup.grows and rules.repeats != "path"
        self._spares = spares.for_capacity(self._nodes) if spares and has_fixed_capacity else None
        self.tree = self._new_tree(revisions)
        self.tally = Tally.new(min(budget or MOST_NODES, MOST_NODES))
        self.route: Route | None = None
        reopens = search.may_reopen and rules.reopen == "yes" and not setup.consistent
        self.policy = Policy(
            float(algorithm.g_weight),
            float(algorithm.h_weight),
            reopens,
            rules.goal_test == "generated",
            self.is_reversed,
        )
        self.meeting = Meeting.empty(self.capacity) if search.loop == "bidirectional" else None
        self.frontiers = [self._new_frontier() for _ in range(2 if self.meeting else 1)]
        if self._has_small_whole_costs:
            self.tree = self.tree._replace(costs=self.tree.costs.view(np.uint32)[: self._nodes])
        self._plant()
        self.tally.counts.peak = self.waiting
        self._arguments, self._free = self._gathered(), 0
        self._loop = specialised(self._kernel, *self._arguments)
        if self._loop not in _followers:
            path: tuple[Array, Array] = np.empty(0, np.int32), np.empty(0, setup.move_type)
            _followers[self._loop] = specialised(follow_parents, self.space, self.tree, self.root, *path)
        self._follow = _followers[self._loop]
        self.way_to(self.root)  # so that this code too is at hand before the clock starts

    def _rooted(self, space: Space) -> tuple[Space, int]:
        """The space that the loop sees, and the start's node in it."""
        if self.rules.repeats == "path":
            return Paths.starting_at(space, self.setup.start, self.capacity), ROOT
        return space, self.setup.start

    def _plant(self) -> None:
        setup = self.setup
        self.tree.attach(self.root, NOWHERE, NO_MOVE, 0.0, 0)
        self.frontiers[FROM_START].push(self.root, self.policy.h_weight * setup.start_estimate)
        if self.meeting and setup.start not in setup.goals:
            self.add_roots(setup.goals, FROM_GOAL)
            self.meeting.side_of[setup.goals] = FROM_GOAL
        elif self.meeting:
            self.meeting.turn.left = 1

    @property
    def _kernel(self) -> Callable[..., int]:
        return bidirectional_search if self.meeting else graph_search

    @property
    def _nodes(self) -> int:
        return self.nodes_per_state * self.capacity

    def _gathered(self) -> tuple:
        if self.meeting:
            return self.space, tuple(self.frontiers), self.tree, self.meeting, self.tally
        return self.space, self.frontiers[FROM_START], self.tree, self.policy, self.tally

    def _new_tree(self, revisions: int | None) -> Tree:
        setup, spares = self.setup, self._spares
        shape = setup.move_type, setup.most_successors
        if spares and spares.tree and shape == (spares.tree.flags.dtype["arrival"], len(spares.tree.successors)):
            tree = spares.tree
            tree.wipe()
        else:
            tree = Tree.empty(self._nodes, *shape, revisions)
        if spares:
            spares.tree = tree
        return tree if setup.needs_parents or revisions is not None else tree._replace(parents=tree.parents[:0])

    @property
    def _has_small_whole_costs(self) -> bool:
        """Then g takes half the memory, and so half the page faults and fewer cache misses."""
        is_bucketed = isinstance(self.frontiers[FROM_START], Buckets)
        is_large = self.setup.grows or self.setup.capacity > _LARGE
        return is_bucketed and is_large and self.rules.repeats != "path" and self.setup.dearest_path < 2**32

    @property
    def waiting(self) -> int:
        return int(sum(frontier.counts.length for frontier in self.frontiers))

    def _check_memory(self) -> None:
        """An error now is better than the system killing the worker later."""
        if self.capacity > _CAPACITY_WORTH_CHECKING:
            require_memory(self._nodes * self.setup.node_bytes, "this search")

    def _new_frontier(self) -> Frontier:
        makers: dict[str, Callable[[], Frontier]] = {
            "queue": lambda: Deque.queue(self.capacity),
            "stack": lambda: Deque.stack(self.capacity, self.rules.requeue == "yes"),
            "priority": lambda: self._buckets() or self._bands() or self._heap(),
            "beam": lambda: Beam.empty(self._heap(), int(self.algorithm.setting)),
            "climb": Climb.empty,
            "stages": lambda: Stages.empty(self._heap(), self.space, self.setup.dearest_path),
        }
        return makers[self.algorithm.search.frontier]()

    @property
    def _empty(self) -> Empty:
        return self._spares.empty if self._spares else np.empty

    def _heap(self) -> Heap | TieHeap:
        if self.rules.ties == "newest":
            return Heap.empty(self.capacity, self._empty)
        return TieHeap.empty(self.capacity, self.space, self.rules.ties, counts_g=self.algorithm.g_weight != 0)

    @property
    def _f_never_falls(self) -> bool:
        search = self.algorithm.search
        return search.promise == "cheapest" and self.setup.consistent and search.loop != "meeting"

    def _buckets(self) -> Buckets | None:
        setup, rise = self.setup, self.setup.max_f_increase
        if self._f_never_falls and rise and rise <= _LARGEST_BUCKET_SPREAD and self.rules.ties == "newest":
            return Buckets.empty(self.capacity, setup.start_estimate, rise, self._empty)
        return None

    def _bands(self) -> Bands | None:
        setup = self.setup
        if self._f_never_falls and setup.usual_step and setup.capacity > _LARGE and self.rules.ties == "newest":
            return Bands.empty(Heap.empty(self.capacity, self._empty), setup.usual_step, self._empty)
        return None

    def add_roots(self, roots: Array, side: int) -> None:
        """Where no heuristic is used. A few are not worth the compiling."""
        add = _add_roots if len(roots) > _FEW_ROOTS else getattr(_add_roots, "py_func", _add_roots)
        add(self.frontiers[side], self.tree, roots)

    def advance(self, nodes: int) -> int:
        """Go on until about this many more nodes are generated, or the capacity runs out."""
        counts = self.tally.counts
        if nodes >= self._free:
            self._free = self._free_capacity()
        nodes = min(nodes, self._free, self.setup.largest_slice)
        self._free -= nodes + self.setup.most_successors
        counts.pause_generated = counts.generated + nodes
        outcome = self._loop(*self._arguments)
        self.setup.check()
        if self.frontiers[FROM_START].counts.misfiled:
            raise BrokenAssumption(
                f"f did not rise by a whole number from 0 to {self.setup.max_f_increase} in each move."
            )
        return outcome

    def run_to_its_end(self) -> None:
        while self.advance(_LONG_SLICE) == PAUSED:
            pass

    def _free_capacity(self) -> int:
        """Each push takes room for one node, and each generated node makes at most one push."""
        used = int(sum(frontier.counts.pushed for frontier in self.frontiers)) + 2 * self.setup.most_successors
        if self.capacity - used <= self.capacity // 64 and self.capacity < self._max_capacity:
            self._grow(self.capacity * (8 if self.capacity < 1 << 18 else 3))
        return self.capacity - used

    @property
    def _max_capacity(self) -> int:
        return int(self.tally.counts.budget) + len(self.setup.goals) + 4 * self.setup.most_successors

    def _grow(self, capacity: int) -> None:
        self.capacity = min(capacity, self._max_capacity)
        self._check_memory()
        if self.setup.grows or self.rules.repeats == "path":
            self.space, self.tree = self.space.with_capacity(self.capacity), self.tree.with_capacity(self._nodes)
            self.meeting = self.meeting and self.meeting.with_capacity(self.capacity)
        elif len(self.tree.log.order):
            self.tree = self.tree._replace(log=self.tree.log._replace(order=enlarged(self.tree.log.order, self._nodes)))
        self.frontiers = [frontier.with_capacity(self.capacity, self.space) for frontier in self.frontiers]
        self._arguments = self._gathered()

    def finish(self, outcome: int) -> bool:
        if outcome != FOUND:
            return False
        states, moves = self.way_to(self.current)
        if not self.meeting or self.meeting.turn.other == NOWHERE:
            # A state that was reopened may have a cheaper way by now than the goal's g was summed along.
            g = None if self.policy.reopens else float(self.tree.costs[self.current])
            self.route = Route(states, moves, moves[:0], g)
            return True
        turn = self.meeting.turn
        sides = [(states, np.append(moves, moves.dtype.type(turn.move))), self.way_to(int(turn.other))]
        (ahead, moves), (behind, moves_back) = sides[::-1] if turn.side == FROM_GOAL else sides
        self.route = Route(np.concatenate([ahead, behind[::-1]]), moves, moves_back, float(turn.g))
        return False

    @property
    def current(self) -> int:
        """The node last expanded."""
        return int(self.tally.counts.current)

    @property
    def states(self) -> Space:
        """The problem's own space. In a tree search a node is a path through it."""
        return self.space.inner if isinstance(self.space, Paths) else self.space

    def states_of(self, nodes: Array) -> Array:
        if isinstance(self.space, Paths):
            return self.space.paths["end"][nodes].astype(np.int32)
        return self.setup.states_of(nodes)

    def sides_of(self, nodes: Array) -> Array | None:
        """In a search from both ends, FROM_START or FROM_GOAL for each."""
        return self.meeting.side_of[nodes] if self.meeting else None

    def way_to(self, node: int) -> tuple[Array, Array]:
        """The states from the root to this node, and the moves between them."""
        most = self.tally.counts.expanded + 2
        nodes, moves = np.empty(most, np.int32), np.empty(most, self.setup.move_type)
        first = self._follow(self.space, self.tree, node, nodes, moves)
        return self.states_of(nodes[first:]), moves[first + 1 :]

    def max_depth(self) -> int:
        """Of the states expanded. This spoils the tree, so it comes last."""
        return int(specialised(measure_depths, self.space, self.tree)(self.space, self.tree))

    def cheapest_possible(self) -> float:
        """The f last taken: if the search keeps its promise, no solution costs less."""
        if self.meeting or self.tally.counts.expanded == 0:
            return self.setup.start_estimate
        return float(self.tree.costs[self.current] + self.space.heuristic(self.current))


@kernel
def _add_roots(frontier: Frontier, tree: Tree, roots: Array) -> None:
    for place in range(len(roots)):
        tree.attach(unsigned(roots[place]), NOWHERE, NO_MOVE, 0.0, 0)
        frontier.push(unsigned(roots[place]), 0.0)
