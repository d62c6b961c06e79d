"""States that were listed from a start, with the moves between them, and their true distances to a goal."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np

from solvers.search.audit import Ground
from solvers.search.records import SoftLocks, State

_MOST_SAMPLED = 50_000  # of the first states, and of those whose distance is known
_MOST_NAMED = 200  # moves of a way home
_ROUNDING = 1e-12  # relative, of a sum of costs that are not whole


@dataclass(frozen=True)
class Listing:
    """The states are numbered from the start outwards, breadth first. No move leaves a goal."""

    count: int
    expanded: int  # the first so many have all their moves here
    goals: np.ndarray
    tails: np.ndarray
    heads: np.ndarray
    costs: np.ndarray
    doomed: np.ndarray | None = None  # by state: whether it is dead on sight, as with a box in a corner

    @classmethod
    def of_edges(
        cls, start: int, is_goal: np.ndarray, tails: np.ndarray, heads: np.ndarray
    ) -> tuple["Listing", np.ndarray]:
        """Of a graph that is known whole, with every move at 1. Give each listed state's node too."""
        from scipy.sparse import csgraph, csr_array

        tails, heads = tails[~is_goal[tails]], heads[~is_goal[tails]]
        edges = csr_array((np.ones(len(tails), np.bool_), (tails, heads)), shape=(len(is_goal),) * 2)
        nodes, numbers = csgraph.breadth_first_order(edges, start, return_predecessors=False), np.full(len(is_goal), -1)
        numbers[nodes] = np.arange(len(nodes))
        kept = numbers[tails] >= 0
        moves = numbers[tails[kept]], numbers[heads[kept]], np.ones(kept.sum())
        return cls(len(nodes), len(nodes), np.flatnonzero(is_goal[nodes]), *moves), nodes

    @property
    def is_whole(self) -> bool:
        return self.expanded == self.count

    def _distances_to(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With the next state on each one's way."""
        from scipy.sparse import csgraph, csr_array

        if not len(targets):
            return np.full(self.count, np.inf), np.full(self.count, -1)
        tails, heads, costs = self.tails, self.heads, self.costs
        reverse = csr_array((costs, (heads, tails)), shape=(self.count, self.count))
        if reverse.nnz < len(costs):  # it has summed parallel moves, of which only the cheapest counts
            by_cost = np.argsort(costs, kind="stable")
            kept = by_cost[np.unique((heads.astype(np.int64) * self.count + tails)[by_cost], return_index=True)[1]]
            reverse = csr_array((costs[kept], (heads[kept], tails[kept])), shape=reverse.shape)
        return csgraph.dijkstra(reverse, indices=targets, min_only=True, return_predecessors=True)[:2]

    @functools.cached_property
    def to_the_goal(self) -> tuple[np.ndarray, np.ndarray]:
        """Each state's distance, and its next state. It is infinite where no way is known to be the best."""
        distance, onward = self._distances_to(self.goals)
        if not self.is_whole:  # a way through what was not listed may be shorter
            distance[distance > self._distances_to(np.arange(self.expanded, self.count))[0]] = np.inf
        return distance, onward

    @functools.cached_property
    def audited(self) -> np.ndarray:
        """The states on which a heuristic is tried."""
        if self.is_whole:
            return np.arange(self.count)
        distance = self.to_the_goal[0]
        known = np.flatnonzero(np.isfinite(distance))
        nearest = known[np.argsort(distance[known], kind="stable")[:_MOST_SAMPLED]]
        return np.union1d(np.arange(min(self.count, _MOST_SAMPLED)), nearest)

    @functools.cached_property
    def is_dead(self) -> np.ndarray:
        """A state is surely dead if it leads neither to a goal nor out of what was listed."""
        unexpanded = np.arange(self.expanded, self.count)
        hopes = np.concatenate(
            [self.goals, unexpanded if self.doomed is None else unexpanded[~self.doomed[unexpanded]]]
        )
        return np.isinf(self.to_the_goal[0] if self.is_whole else self._distances_to(hopes)[0])

    @property
    def way_into_a_soft_lock(self) -> list[int]:
        """The states from the start to the first that is known to be dead. None if there is none."""
        if not self.is_dead.any():
            return []
        parents, way = np.full(self.count, self.count), [int(self.is_dead.argmax())]
        np.minimum.at(parents, self.heads, self.tails)  # the lowest number is the nearest to the start
        while way[-1]:
            way.append(int(parents[way[-1]]))
        return way[::-1]

    def soft_locks(self, describe: Callable[[int], str], action: Callable[[int, int], str]) -> SoftLocks:
        way = self.way_into_a_soft_lock
        return SoftLocks(
            states=self.count,
            is_whole=self.is_whole,
            dead=int(self.is_dead.sum()),
            actions=list(starmap(action, pairwise(way))),
            state=describe(way[-1]) if way else "",
        )

    def way_to_the_goal(self, state: int) -> list[int]:
        """The state and the first that follow it on a cheapest path, if one is known."""
        distance, onward = self.to_the_goal
        way = [state]
        while np.isfinite(distance[way[-1]]) and onward[way[-1]] >= 0 and len(way) <= _MOST_NAMED:
            way.append(int(onward[way[-1]]))
        return way

    def ground(self, describe: Callable[[int], State], in_words: Callable[[list[int]], str], unit: int = 1) -> Ground:
        """`in_words` tells a way through these states. The costs here are the true ones times `unit`."""
        edges = [(self.tails, self.heads, self.costs / unit)]
        distance = self.to_the_goal[0] / unit
        return Ground(
            distance,
            lambda: edges,
            self.is_whole,
            describe,
            lambda state: in_words(self.way_to_the_goal(state)),
            _ROUNDING,
        )
