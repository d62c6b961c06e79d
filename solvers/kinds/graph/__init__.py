"""Graphs of named nodes, such as a road map."""

from solvers.search.catalogue import Ability

ABILITIES: frozenset[Ability] = frozenset({"backwards", "beam"})
