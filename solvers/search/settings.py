"""What a run depends on besides its problem and its algorithm."""

from dataclasses import dataclass, field, replace

from solvers.runtime.user_code import UserCode
from solvers.search.result import Limits, Run
from solvers.search.user_heuristic import Given, UserHeuristic

_TRACED_WHOLE, _TRACED_OF_A_LONG_SEARCH = 100, 20


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    large_tables: bool = False
    heuristics: tuple[UserHeuristic, ...] = ()
    trace: int | None = None  # expansions; by default a short search is traced whole
    audits_large_spaces: bool = True  # which may take far longer than one search
    measures_depth: bool = True
    runs_several: bool = True  # searches of each problem, which may share their work
    lists_in_full: bool = True  # a check wants all of a plain problem's states
    assumes_admissible: bool = False  # the user's heuristics

    def traced(self, run: Run) -> int:
        """How many of its expansions."""
        usual = run.taken if run.taken <= _TRACED_WHOLE else _TRACED_OF_A_LONG_SEARCH
        return usual if self.trace is None else min(self.trace, run.taken)

    def by_file(self) -> dict[UserCode | Given, "Settings"]:
        """For each file of heuristics, these settings with no other's."""
        files: dict[UserCode | Given, list[UserHeuristic]] = {}
        for heuristic in self.heuristics:
            files.setdefault(heuristic.code, []).append(heuristic)
        return {code: replace(self, heuristics=tuple(own)) for code, own in files.items()}

    def skips_the_audit_of(self, kind: str, heuristic: str | None) -> bool:
        """For one search from Python, or on the user's word, a function is asked only where the search goes."""
        own = self.own(kind).get(heuristic or "")
        if own is None:
            return False
        return self.assumes_admissible or (isinstance(own.code, Given) and not self.audits_large_spaces)

    def own(self, kind: str) -> dict[str, UserHeuristic]:
        """A level is a maze to the command line."""
        kinds = (kind, "maze") if kind == "level" else (kind,)
        return {heuristic.name: heuristic for heuristic in self.heuristics if heuristic.kind in kinds}
