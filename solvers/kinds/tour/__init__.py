"""A graph whose goals must all be visited."""

from solvers.search.catalogue import Ability

ABILITIES: frozenset[Ability] = frozenset({"things", "beam"})
