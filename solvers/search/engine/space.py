"""A problem as the shared loops see it, and what they learn of it."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple, Protocol, Self

import numpy as np

from solvers.runtime.compiled import Array, Record, compiled_class, enlarged, record_type, unsigned

UNSEEN, WAITING, EXPANDED, MEASURED = range(4)
NOWHERE = -1
BLOCK_BITS = 8
_MOST_KEPT_CAPACITY = 6_000_000
_REVISION = record_type(cost=np.float64, node=np.int32, moment=np.int32)
_SUCCESSOR = record_type(move=np.int32, node=np.int32)


class Guide(Protocol):
    def heuristic(self, node: int) -> float: ...


class Space(Protocol):
    """Its states are numbered. A move is a number too, which only the space understands."""

    def is_goal(self, node: int) -> bool: ...
    def heuristic(self, node: int) -> float: ...
    def moves_from(self, node: int, arrival: int) -> range:
        """The places of its moves in the space's list of moves, in the order in which they are to be pushed.

        `arrival` is the move that led here, so that the space can leave out the one that undoes it.
        """

    def moves_back(self, node: int, arrival: int) -> range:
        """The same, for a search that starts at the goal."""

    def move_at(self, place: int) -> int: ...
    def result(self, node: int, move: int) -> int:
        """Where the move that `move_at` has just given leads; NOWHERE if it turns out to lead nowhere."""

    def step_cost(self, node: int, move: int, entered: int) -> float: ...
    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        """NOWHERE for a root. `parents` holds the answer, unless the space has said that it needs none."""

    def name_precedes(self, node: int, other: int) -> bool: ...
    def with_capacity(self, capacity: int) -> Self:
        """For this many states, if it numbers them as it meets them."""


class Spares:
    """The large arrays of one search, for the next. Fresh memory would cost more than a short search."""

    def __init__(self) -> None:
        self.capacity, self._arrays = 0, dict[object, Array]()
        self.tree: Tree | None = None

    @staticmethod
    @contextlib.contextmanager
    def borrowed() -> Iterator["Spares"]:
        """Nobody else gets them meanwhile: not another thread, nor a search that a user's heuristic starts."""
        try:
            spares = _idle_spares.pop()
        except IndexError:
            spares = Spares()
        try:
            yield spares
        finally:
            _idle_spares.append(spares)

    def for_capacity(self, capacity: int) -> "Spares | None":
        if capacity != self.capacity:
            self.capacity, self._arrays, self.tree = capacity, {}, None
        return self if capacity <= _MOST_KEPT_CAPACITY else None

    def empty(self, length: int, dtype: np.dtype) -> Array:
        """One for each type."""
        if (length, dtype) not in self._arrays:
            self._arrays[length, dtype] = np.empty(length, dtype)
        return self._arrays[length, dtype]


_idle_spares: list[Spares] = []


@compiled_class
class Log(NamedTuple):
    """What only a trace or a replay needs. In a plain run these are empty."""

    order: Array  # [n] -> the nth state expanded, from 1
    reached_at: Array  # [state] -> the number of expansions by then
    revisions: Array  # if it has room: each g that was replaced. The first holds their count


@compiled_class
class Tree(NamedTuple):
    """What the search knows of each state. Cache misses set its speed, so this is kept small."""

    flags: Array  # mark; arrival: the move that leads here from the parent
    costs: Array  # g: the cheapest way here that is known. Rubbish while a state's mark is UNSEEN
    parents: Array
    is_touched: Array  # for each block of states, so that only those need wiping
    successors: Array  # of the state last expanded
    log: Log

    @classmethod
    def empty(cls, capacity: int, move_type: type, most_successors: int, revisions: int | None) -> "Tree":
        """With a log, unless `revisions` is None."""
        blocks, logged = (capacity >> BLOCK_BITS) + 1, 0 if revisions is None else capacity
        return cls(
            np.zeros(blocks << BLOCK_BITS, record_type(mark=np.uint8, arrival=move_type)),
            np.empty(capacity),
            np.empty(capacity, np.int32),
            np.zeros(blocks, np.bool_),
            np.empty(most_successors, _SUCCESSOR),
            Log(np.empty(logged, np.uint32), np.empty(logged, np.int32), np.zeros(1 + (revisions or 0), _REVISION)),
        )

    def wipe(self) -> None:
        self.flags.view(np.uint8).reshape(len(self.is_touched), -1)[self.is_touched.nonzero()] = 0
        self.is_touched[:] = False

    def with_capacity(self, capacity: int) -> "Tree":
        def grown(array: Array) -> Array:
            return enlarged(array, capacity) if len(array) else array

        blocks = (capacity >> BLOCK_BITS) + 1
        flags, is_touched = enlarged(self.flags, blocks << BLOCK_BITS, True), enlarged(self.is_touched, blocks, True)
        log = Log(grown(self.log.order), grown(self.log.reached_at), self.log.revisions)
        return Tree(flags, grown(self.costs), grown(self.parents), is_touched, self.successors, log)

    def keeps_a_log(self) -> bool:
        return len(self.log.order) > 0

    def is_unseen(self, node: int) -> bool:
        return self.flags[node].mark == UNSEEN

    def is_expanded(self, node: int) -> bool:
        return self.flags[node].mark == EXPANDED

    def arrival_at(self, node: int) -> int:
        return self.flags[node].arrival

    def attach(self, child: int, parent: int, move: int, cost: float, now: int) -> None:
        if len(self.log.order):
            self.note_attachment(child, now)
        if len(self.parents):
            self.parents[child] = parent
        flags = self.flags[child]
        self.costs[child], flags.mark, flags.arrival = cost, WAITING, move
        self.is_touched[unsigned(child >> BLOCK_BITS)] = True

    def note_attachment(self, child: int, now: int) -> None:
        revisions = self.log.revisions
        if self.flags[child].mark == UNSEEN:
            self.log.reached_at[child] = now
        elif revisions[0].node + 1 < len(revisions):
            revisions[0].node += 1
            revision = revisions[revisions[0].node]
            revision.cost, revision.node, revision.moment = self.costs[child], child, now

    def close(self, node: int, counts: Record) -> None:
        counts.expanded += 1
        counts.current = node
        self.flags[node].mark = EXPANDED
        if len(self.log.order):
            self.log.order[unsigned(counts.expanded)] = node

    def count_successor(self, made: int, move: int, node: int, is_kept: bool) -> int:
        """Give the new count. Only a trace and an early goal test need the successors themselves."""
        if is_kept:
            self.note_successor(made, move, node)
        return made + 1

    def note_successor(self, place: int, move: int, node: int) -> None:
        successor = self.successors[unsigned(place)]
        successor.move, successor.node = move, node
