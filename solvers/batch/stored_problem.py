"""A problem as batch.json stores it, for a later batch to be held against."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from solvers.search.result import same_cost

UNREAD = "unread"


@dataclass(eq=False)
class StoredProblem:
    directory: str
    title: str
    source: str  # file:line
    status: str
    name: str = ""
    path: str = ""  # of its file, as the command met it
    depth: int = 1  # how many parts of that path lie within the folder or list that was given
    kind: str = ""
    content: str = ""  # the same for the same problem, whatever it is called
    rules: str = ""
    start: str = ""
    goal: str = ""
    layout: str = ""  # a fingerprint of what stays when only the ends move
    is_query: bool = False  # its file serves many problems, and its line gave the ends
    part: str = ""  # tells it from the other levels of its file
    hurdles: dict[str, int] = field(default_factory=dict)  # its doors, coins and so on
    cost: float | None = None
    lower_bound: float = 0
    expanded: dict[str, int] = field(default_factory=dict)
    entrants: dict[str, list] = field(default_factory=dict)  # by who: the status and the cost
    failed_checks: dict[str, str] = field(default_factory=dict)  # why, by the check's name
    marked_ends: Sequence[str] = ()  # of a maze's start and goal, those that were neither guessed nor assumed
    doubts: Sequence[str] = ()
    may_be_unsolvable: bool = False
    message: str = ""  # why it could not be read

    @property
    def is_proven(self) -> bool:
        """Whether its cost is known to be the optimum."""
        return self.cost is not None and (self.lower_bound >= self.cost or same_cost(self.lower_bound, self.cost))
