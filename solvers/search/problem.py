"""What puzzles and mazes both offer to the code that plans their runs."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from solvers.search.catalogue import SEARCHES, STANDARD_HEURISTICS, Algorithm, Kind, heuristics_for


class Searchable(Protocol):
    @property
    def kind(self) -> Kind: ...
    @property
    def usual_heuristic(self) -> str: ...
    def supports(self, algorithm: Algorithm) -> bool: ...


def plan(problem: Searchable, wanted: Sequence[Algorithm] | None, own_heuristics: Iterable[str] = ()) -> list[str]:
    """The full names of the wanted algorithms, or the standard ones, that apply to the problem."""
    own = list(own_heuristics)
    if wanted is None:
        wanted = [
            Algorithm(search, heuristic)
            for search in SEARCHES.values()
            for heuristic in STANDARD_HEURISTICS.get((problem.kind, search.name), [None])
        ] + [Algorithm(SEARCHES["astar"], heuristic) for heuristic in own]
    usual, known = problem.usual_heuristic, [None, *heuristics_for(problem.kind), *own]
    named = {Algorithm(a.search, a.heuristic or usual) if a.search.informed else a for a in wanted}
    return [
        algorithm.name
        for algorithm in sorted(named, key=lambda algorithm: algorithm.rank)
        if problem.kind in algorithm.search.kinds and algorithm.heuristic in known and problem.supports(algorithm)
    ]
