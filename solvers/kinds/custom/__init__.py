"""A user's own state space, written in Python."""

from solvers.search.catalogue import Ability

ABILITIES: frozenset[Ability] = frozenset({"beam"})
