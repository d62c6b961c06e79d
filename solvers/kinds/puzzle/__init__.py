"""Sliding puzzles: the model, its heuristics and its own algorithms."""

from solvers.search.catalogue import Ability

ABILITIES: frozenset[Ability] = frozenset({"backwards", "in place", "beam", "construction"})
