"""A problem as batch.json stores it, and how it changed since a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ChangeKind = Literal["worse", "better", "changed", "same", "new", "unmatched", "gone"]
UNREAD = "unread"


@dataclass(eq=False)
class Level:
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


class Change(NamedTuple):
    kind: ChangeKind
    before: Level | None
    after: Level | None
    reason: str = ""


def failure_of(doubts: Sequence[str], failure: str = "") -> str:
    """A check that rests on a guess has not passed."""
    guess = f"it rests on a guess. {' '.join(doubts)}" if doubts else ""
    return ", and ".join(filter(None, (failure, guess)))
