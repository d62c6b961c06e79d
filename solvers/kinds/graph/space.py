"""A graph as the shared loops see it: each node's edges lie together, and a move is an edge's number."""

import functools
from typing import NamedTuple

import numpy as np

from solvers.kinds.graph.network import Network
from solvers.runtime.compiled import Array, compiled_class, signed, unsigned


class Adjacency(NamedTuple):
    firsts: Array  # [node] -> its first edge. For a search from both ends, the edges turned round follow all others
    heads: Array
    costs: Array  # in the network's units
    ranks: Array  # of the names


@functools.lru_cache(maxsize=3)
def adjacency_of(network: Network, order: str, is_reversed: bool, both_ways: bool, ranked: bool) -> Adjacency:
    count, tails, heads, costs = len(network.names), network.tails, network.heads, network.in_units(network.costs)
    listed_at = network.listed_at
    if both_ways:
        tails, heads = np.concatenate([tails, heads + count]), np.concatenate([heads, tails])
        costs, listed_at = np.tile(costs, 2), np.tile(listed_at, 2)
    places = network.alphabetical[heads] if order == "name" else listed_at
    edges = np.argsort((tails.astype(np.int64) << 32) + (-places if is_reversed else places), kind="stable")
    firsts = np.append(0, np.cumsum(np.bincount(tails, minlength=count * (1 + both_ways)))).astype(np.uint32)
    ranks = network.alphabetical if ranked else np.empty(0, np.int32)
    return Adjacency(firsts, heads[edges], costs[edges], ranks)


@compiled_class
class Nodes(NamedTuple):
    edges: Adjacency
    estimates: Array  # empty for a blind search
    goal_flags: Array

    def is_goal(self, node: int) -> bool:
        return self.goal_flags[node]

    def heuristic(self, node: int) -> float:
        return self.estimates[node] if len(self.estimates) else 0.0

    def moves_from(self, node: int, arrival: int) -> range:
        """The edge back to the parent too, as a textbook lists it."""
        return range(signed(self.edges.firsts[node]), signed(self.edges.firsts[unsigned(node + 1)]))

    def moves_back(self, node: int, arrival: int) -> range:
        return self.moves_from(unsigned(signed(node) + len(self.goal_flags)), arrival)

    def move_at(self, place: int) -> int:
        return unsigned(place)

    def result(self, node: int, move: int) -> int:
        return signed(self.edges.heads[move])

    def step_cost(self, node: int, move: int, entered: int) -> float:
        return self.edges.costs[move]

    def parent_of(self, node: int, arrival: int, parents: Array) -> int:
        return signed(parents[node])

    def name_precedes(self, node: int, other: int) -> bool:
        return self.edges.ranks[node] < self.edges.ranks[other]

    def with_capacity(self, capacity: int) -> "Nodes":
        return self
