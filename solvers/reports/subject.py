"""What the pages are drawn from."""

from collections.abc import Iterator, Sized
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from solvers.formats.entries import Entry, Played
from solvers.formats.expectations import Solution
from solvers.search.problem import Problem
from solvers.search.records import Audit, Recording
from solvers.search.result import Json, Published, Run, Verdict
from solvers.search.solver import Survey

Files = dict[str, bytes]
_MOST_SUBMISSIONS_APART = 4
P = TypeVar("P", bound=Problem)

STATUSES = ("solved", "unsolvable", "limit", "error", "wrong")
OPTIMAL = {None: -1, False: 0, True: 1, "assumed": 2}
HUNT_FIELDS = (
    *("size", "bushes", "distance", "fox", "rabbit", "games", "rabbit_wins", "median_rounds"),
    *("rounds", "seed", "weights", "name"),
)
RUN_ROW = np.dtype([
    ("status", np.uint8),  # its place in STATUSES
    ("cost", np.float64),  # NaN unless solved
    ("steps", np.float64),
    ("optimal", np.int8),  # see OPTIMAL
    ("expanded", np.int64),  # from here on, -1 where an outside solver did not tell
    ("generated", np.int64),
    ("peak_frontier", np.int64),
    ("seconds", np.float64),
    ("max_depth", np.float64),  # NaN where it is not known
])  # fmt: skip


def is_a_crowd(submissions: Sized) -> bool:
    """Too many for a line or a panel each."""
    return len(submissions) > _MOST_SUBMISSIONS_APART


class Link(NamedTuple):
    directory: str
    title: str


@dataclass(frozen=True)
class Listed:
    """A problem's place in the batch: the lines that give it, and its neighbours."""

    entries: tuple[Entry, ...]
    algorithms: tuple[str, ...]  # those that this batch asks for; the folder may hold more
    previous: Link | None = None
    next: Link | None = None
    shared_map: str = ""  # the file that it is drawn over, unless it has pictures or no path

    @property
    def problem(self) -> Problem | Played:
        return self.entries[0].problem

    @property
    def searched(self) -> Problem | None:
        return self.entries[0].searched

    @property
    def title(self) -> str:
        return self.entries[0].title

    @property
    def published(self) -> Published | None:
        return next((entry.expect.published for entry in self.entries if entry.expect and entry.expect.published), None)

    @property
    def solution(self) -> Solution | None:
        """The cheapest that a line knows."""
        winning = (entry.solution for entry in self.entries if entry.solution and not entry.solution.failure)
        return min(winning, key=lambda solution: solution.cost or 0, default=None)

    def verdict(self, runs: list[Run]) -> Verdict:
        return Verdict.of(runs, self.published).knowing(self.solution.cost if self.solution else None)

    def checks(self, runs: list[Run]) -> Iterator[tuple[Entry, str, str]]:
        """Of expect= and solution=: the line, the check's name, and why it fails."""
        verdict = self.verdict(runs)
        for entry in self.entries:
            if entry.expect:
                yield entry, entry.expect.name, entry.expect.failure(verdict)
            if entry.solution:
                yield entry, "the known solution wins", entry.solution.failure

    @property
    def surveyed(self) -> set[str]:
        return {name for entry in self.entries for name in entry.surveyed}


@dataclass
class Solved(Generic[P]):
    """All that a searched problem's pages show."""

    problem: P
    listed: Listed
    runs: list[Run]
    pictured: bool
    audits: dict[str, Audit] = field(default_factory=dict)
    recordings: dict[str, Recording] = field(default_factory=dict)  # by algorithm
    estimates: dict[str, list[float]] = field(default_factory=dict)  # by heuristic, along `best`, if that is optimal
    survey: Survey = field(default_factory=Survey)

    @property
    def verdict(self) -> Verdict:
        return Verdict.of(self.runs, self.listed.published)

    @property
    def crowd(self) -> list[Run]:
        """The submissions' runs, if they are too many to show apart."""
        judged = [run for run in self.runs if run.judgement]
        return judged if is_a_crowd({run.judgement["who"] for run in judged if run.judgement}) else []

    @property
    def best(self) -> Run | None:
        return min((run for run in self.runs if run.cost is not None), key=lambda run: run.cost or 0, default=None)


@dataclass(slots=True)
class Summary:
    """The little that the parent keeps of a finished problem, for the index and the CSVs."""

    directory: str
    title: str
    kind: str
    size: str
    group: str  # problems of one group are summed up together
    verdict: Verdict
    sentence: str
    algorithms: tuple[str, ...] = ()
    runs: np.ndarray = field(default_factory=lambda: np.empty(0, RUN_ROW))
    hunt_rows: tuple[Json, ...] = ()
    has_page: bool = True
    sketch: tuple | None = None  # in place of a thumbnail; see shared_maps.py
    cost_is_moves: bool = False
    has_fair_times: bool = True  # not where the first search pays for the successors that the later ones use
    bucket: int | None = None
    versus: tuple[str, ...] = ()  # the two algorithms of --versus, as they are called here
    judged: dict[str, str] = field(default_factory=dict)  # whose each submission's algorithm is

    @property
    def proof(self) -> str:
        """What its best cost lacks, if anything."""
        optimal = self.verdict.is_optimal(self.verdict.best)
        if self.verdict.best is None or optimal is True:
            return ""
        return "assumed" if optimal == "assumed" else "unproven"

    @property
    def status(self) -> str:
        if self.hunt_rows:
            return "played"
        return self.verdict.status if self.algorithms or not self.has_page else "skipped"


class Check(NamedTuple):
    source: str
    directory: str
    title: str
    name: str
    failure: str  # empty unless it failed
    is_error: bool = False
    stopped: str = ""  # why it has neither passed nor failed
    is_of_a_line: bool = False  # expect=, reach= or softlocks=
