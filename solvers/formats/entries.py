"""What reading gives: a problem with all that its line said about it, or the reason why there is none."""

import abc
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

from solvers.formats.expectations import Expectation, Solution
from solvers.formats.marking import PLAIN, Marking
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem

MOST_PROBLEMS = 200_000
SURVEY_CHECKS = {"reach": "all", "softlocks": "none"}  # each option, and its one value


class BatchTooLarge(InputError):
    """Unlike other bad input, this stops the whole batch."""

    def __init__(self, source: str = "") -> None:
        self.source = source
        super().__init__(f"the batch is past the limit of {MOST_PROBLEMS:,} problems. Split it into several.")


class Played(abc.ABC):
    """An experiment that is played, and not searched."""

    kind: ClassVar[str]

    @property
    @abc.abstractmethod
    def directory(self) -> str: ...
    @property
    @abc.abstractmethod
    def size(self) -> str: ...


class Origin(NamedTuple):
    """How a baseline knows a problem after an edit."""

    name: str = ""
    path: str = ""  # of its file
    depth: int = 1  # how many parts of that path lie within the folder or list that was given
    is_query: bool = False  # its file serves many problems, and its line gave the ends
    part: str = ""  # tells it from the other levels of its file


@dataclass(frozen=True)
class Backdrop:
    """The picture that a maze was read from, and where the cells lie on it."""

    file: bytes = field(repr=False)
    digest: str
    turn: float = 0  # degrees by which it was straightened
    corner: tuple[float, float] = (0, 0)  # y and x of the first cell's corner, in pixels
    pitch: tuple[float, float] = (1, 1)

    def from_cell(self, row: int, column: int) -> "Backdrop":
        (top, left), (height, width) = self.corner, self.pitch
        return replace(self, corner=(top + row * height, left + column * width))


@dataclass(frozen=True, slots=True)
class Entry:
    source: str  # file:line
    problem: Problem | Played
    title: str
    notes: tuple[str, ...] = ()  # how the input was read
    assumptions: tuple[str, ...] = ()  # what it left unsaid; told on the console too
    expect: Expectation | None = None
    solution: Solution | None = None
    algorithms: tuple[Algorithm, ...] | None = None
    origin: Origin = field(default_factory=Origin)
    choices: tuple[str, ...] = ()  # where reading it was a choice; told on the console too
    doubts: tuple[str, ...] = ()  # what the reading did not understand. They fail a check
    marked_ends: tuple[str, ...] = ()  # of start and goal, those of a maze that were neither guessed nor assumed
    backdrop: Backdrop | None = None
    surveyed: tuple[str, ...] = ()  # of SURVEY_CHECKS, those that it must pass
    owner: str = ""  # the student whom it is set for
    label: str = ""  # that, or the id beside a board
    heading: str = ""  # for a handout: a name that the user gave it, and never one that we made up
    most_expanded: int = 0  # by A*, where it was chosen for that
    bucket: int | None = None  # of a scenario's row
    marking: Marking = PLAIN
    file: str = ""  # in full, if it has one of its own
    question: str = ""  # where it is printed or marked: a key that is the same in every batch
    number: int = 0  # of that question, on a sheet

    def called(self, name: str) -> "Entry":
        """A maze's or a graph's folder bears its name."""
        problem = replace(self.problem, name=name) if hasattr(self.problem, "name") else self.problem  # type: ignore[type-var]
        return replace(self, problem=problem, title=name, origin=self.origin._replace(name=name))

    def set_for(self, owner: str, heading: str) -> "Entry":
        named = self.called(f"{owner}: {heading}" if heading else owner)
        return replace(named, owner=owner, label=owner, heading=heading)

    @property
    def name(self) -> str:
        """For results.csv."""
        return self.label or self.title

    @property
    def searched(self) -> Problem | None:
        """Its problem, unless that is played."""
        return None if isinstance(self.problem, Played) else self.problem


def each_once(entries: Iterable[Entry]) -> list[Entry]:
    """The first line of each question."""
    firsts: dict[str, Entry] = {}
    for entry in entries:
        if entry.question:
            firsts.setdefault(entry.question, entry)
    return list(firsts.values())


@dataclass(frozen=True, slots=True)
class Rejection:
    source: str
    message: str
    holds_no_problem: bool = False  # as against a problem with a fault in it
    origin: Origin = field(default_factory=Origin)
    cause: InputError | None = field(default=None, compare=False)  # until its mends have been tried

    def __str__(self) -> str:
        return f"{self.source}: {self.message}"


Item = Entry | Rejection
