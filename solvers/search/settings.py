"""What a run depends on besides its problem and its algorithm."""

from dataclasses import dataclass, field

from solvers.search.own_heuristic import OwnHeuristic
from solvers.search.result import Limits


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    large_tables: bool = False
    heuristics: tuple[OwnHeuristic, ...] = ()

    def own(self, kind: str) -> dict[str, OwnHeuristic]:
        return {heuristic.name: heuristic for heuristic in self.heuristics if heuristic.kind == kind}
