"""A graph whose goals must all be visited. It is searched as a user's own problem would be."""

from solvers.search.catalogue import Ability

ABILITIES: frozenset[Ability] = frozenset({"things", "beam"})
