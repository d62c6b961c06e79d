"""What the referee asks of a kind of problem."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from solvers.search.problem import Problem
from solvers.search.records import State
from solvers.search.result import Run

Steps = Any  # an answer as its kind reads it: bytes of moves, or a graph's names
BY_ROOMS = "It counts from room to room, which is two moves: a door is a cell too."
BACKWARDS = "The path is backwards: it leads from the goal to the start."


class Unreadable(Exception):
    """An answer that is no path. The message says what is wrong with it."""


class Walk(NamedTuple):
    legal: int  # the moves that come before the first illegal one
    arrives: bool  # whether those end at a goal
    tried: str = ""  # the illegal move, if there is one
    obstacle: str = ""  # why it is, to follow "Move 3, U,"


class Case(NamedTuple):
    """A problem as an input file."""

    text: str
    options: str = ""  # for --with


class Court(Protocol):
    kept_states: ClassVar[int]  # before a fault, for its picture
    going: ClassVar[str]  # what stands before a move in a sentence

    @property
    def problem(self) -> Problem: ...
    @property
    def prover(self) -> str:
        """The algorithm that finds the truth."""

    def question(self) -> str:
        """The problem as a program gets it."""

    def read(self, answer: str) -> Steps: ...
    def walk(self, steps: Steps) -> Walk: ...
    def as_run(self, algorithm: str, steps: Steps | None) -> Run:
        """With the path, its length and its cost, if legal steps to a goal are given."""

    def steps_of(self, run: Run) -> Steps: ...
    def states(self, steps: Steps, first: int, last: int) -> list[State]:
        """After this many moves, and so on to that many."""

    def move(self, steps: Steps, number: int) -> str:
        """The move that follows this many."""

    def mistakes(self, steps: Steps) -> Iterator[tuple[str, "Court", Steps]]:
        """The usual ones, each in words, with the problem and the steps that undoing it gives."""

    def blind_to_costs(self) -> Sequence[tuple[str, "Court | None"]]:
        """The ways to misjudge costs, each in words, with the problem as it then looks; None for counting moves."""

    def starting_at(self, state: State) -> "Court": ...
    def smaller(self, solution: Steps | None) -> Iterator["Court"]:
        """Smaller problems of its sort, the boldest first."""

    def case(self) -> Case: ...


def doublings(limit: int) -> Iterator[int]:
    """Rising numbers below the limit: 1, 2, 4 and so on, and at last one less than it."""
    yield from dict.fromkeys(
        [*(1 << power for power in range(max(limit - 1, 0).bit_length())), *range(max(1, limit - 1), limit)]
    )
