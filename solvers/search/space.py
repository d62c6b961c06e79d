"""A problem as the shared loops see it, and what they learn of it."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from solvers.search.compiled import Array, compiled_class, enlarged, record_type, unsigned

UNSEEN, WAITING, EXPANDED = 0, 1, 2
NOWHERE = -1
_NODE = record_type(
    cost=np.float64,  # g: the cheapest way here that is known
    parent=np.int32,
    reached_at=np.int32,  # the number of expansions so far, for the replay
)
_REVISION = record_type(cost=np.float64, node=np.int32, moment=np.int32)
_SUCCESSOR = record_type(move=np.int32, node=np.int32)


class Space(Protocol):
    """Its states are numbered. A move is a number too, which only the space understands."""

    def is_goal(self, node: int) -> bool: ...
    def estimate(self, node: int) -> float: ...
    def moves_from(self, node: int, arrival: int) -> range:
        """The places of its moves in the space's list of moves, in the order in which they are to be pushed.

        `arrival` is the move that led here, so that the space can leave out the one that undoes it.
        """

    def moves_back(self, node: int, arrival: int) -> range:
        """The same, for a search that starts at the goal."""

    def move_at(self, place: int) -> int: ...
    def follow(self, node: int, move: int) -> int:
        """Where the move leads; NOWHERE if it turns out to lead nowhere."""

    def step_cost(self, node: int, move: int, entered: int) -> float: ...
    def parent_of(self, node: int, arrival: int, nodes: Array) -> int:
        """NOWHERE for a root. `nodes` holds the answer, but a space may know it sooner."""

    def name_precedes(self, node: int, other: int) -> bool: ...
    def with_room(self, room: int) -> Self:
        """For this many states, if it numbers them as it meets them."""


@compiled_class
class Tree(NamedTuple):
    """What the search knows of each state. Cache misses set its speed, so this is kept small and together."""

    flags: Array  # mark; arrival: the move that leads here from the parent
    nodes: Array  # rubbish while a state's mark is UNSEEN
    order: Array  # [n] -> the nth state expanded, from 1
    successors: Array  # of the state last expanded, for the trace
    revisions: Array  # for the replay, if it has room: each g that was replaced. The first holds their count

    @classmethod
    def empty(cls, room: int, move_type: type, most_successors: int, revisions: int) -> "Tree":
        flags = np.zeros(room, record_type(mark=np.uint8, arrival=move_type))
        order, successors = np.empty(room, np.uint32), np.empty(most_successors, _SUCCESSOR)
        return cls(flags, np.empty(room, _NODE), order, successors, np.zeros(1 + revisions, _REVISION))

    def with_room(self, room: int) -> "Tree":
        return self._replace(flags=enlarged(self.flags, room, zeroed=True), nodes=enlarged(self.nodes, room))

    def attach(self, child: int, parent: int, move: int, cost: float, now: int) -> None:
        entry, flags = self.nodes[child], self.flags[child]
        if flags.mark == UNSEEN:
            entry.reached_at = now
        elif len(self.revisions) > 1 and self.revisions[0].node + 1 < len(self.revisions):
            self.revisions[0].node += 1
            revision = self.revisions[self.revisions[0].node]
            revision.cost, revision.node, revision.moment = entry.cost, child, now
        entry.cost, entry.parent, flags.mark, flags.arrival = cost, parent, WAITING, move

    def close(self, node: int, now: int) -> None:
        self.flags[node].mark = EXPANDED
        self.order[unsigned(now)] = node

    def note_successor(self, place: int, move: int, node: int) -> None:
        successor = self.successors[unsigned(place)]
        successor.move, successor.node = move, node
