"""A level is a maze with a memory: of things taken, doors opened and boxes pushed."""

from solvers.search.catalogue import Ability

ABILITIES: frozenset[Ability] = frozenset({"things", "beam"})
