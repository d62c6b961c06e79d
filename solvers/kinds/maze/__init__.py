"""Grid mazes: the model, its heuristics, generators and jump point search."""

from solvers.search.catalogue import Ability

ABILITIES: frozenset[Ability] = frozenset({"backwards", "jumps"})
