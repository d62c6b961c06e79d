"""Replays an answer, for any kind of problem."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from solvers.search.problem import Problem
from solvers.search.records import State
from solvers.search.result import Run

P = TypeVar("P", bound=Problem)
Steps = Any  # an answer as its kind reads it: its actions, bytes of directions, or a graph's names from the start
IN_REVERSE = "The moves are in reverse order: the last comes first."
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


@dataclass(frozen=True)
class Checker(Generic[P]):
    """Reads an answer, and replays it on the problem's plain face. A kind adds its own spellings and mistakes."""

    problem: P
    kept_states: ClassVar[int] = 100  # before a fault, for its picture
    going: ClassVar[str] = ""  # what stands before an action in a sentence

    @property
    def prover(self) -> str:
        """The algorithm that finds the truth."""
        return "dijkstra"

    def question(self) -> str:
        """The problem as a program gets it."""
        return f"{self.problem.kind}\n{self.problem.label(self.problem.as_json(self.problem.start))}\n"

    def read(self, answer: str) -> Steps:
        """Actions are split by commas, or else by spaces."""
        words = answer.split("," if "," in answer else None) if answer.strip("- ") else []
        return [word.strip() for word in words]

    def steps_from(self, actions: Sequence[str]) -> Steps:
        """For a list that a function returned."""
        return list(actions)

    def names_in(self, text: str) -> list[str]:
        """The states that a text lists, as an order of expansion does."""
        pieces = re.split(r"[;|\n→]|-+>" if re.search(r"[;|\n→]|->", text) else r"[\s,]+(?![^(]*\))", text)
        return [piece.strip() for piece in pieces if piece.strip()]

    def key(self, name: str) -> Hashable:
        """The same for all the ways to write one state."""
        return tuple(re.findall(r"\w+|-(?=\d)", name.casefold())) or name.strip()

    def arguments(self) -> dict[str, str]:
        """What {start} and {goal} stand for in a command."""
        start, goals = self.problem.ends
        return {"start": self.problem.label(start), "goal": self.problem.label(goals[0]) if goals else ""}

    def actions(self, steps: Steps) -> list[str]:
        return steps

    def steps_of(self, run: Run) -> Steps:
        return run.actions

    def obstacle(self, state: State, action: str) -> str:
        """Why the action is not allowed in this state."""
        return "is not allowed"

    def walk(self, steps: Steps) -> Walk:
        actions = self.actions(steps)
        legal, state, _ = self.problem.replay(actions)
        if legal == len(actions):
            return Walk(legal, self.problem.is_goal(state))
        return Walk(legal, False, actions[legal], self.obstacle(state, actions[legal]))

    def as_run(self, algorithm: str, steps: Steps | None) -> Run:
        """With the path, its length and its cost, if legal steps to a goal are given."""
        if steps is None:
            return self.problem.new_run(algorithm)
        actions = self.actions(steps)
        run, cost = self.problem.new_run(algorithm, actions), self.problem.replay(actions).cost
        return replace(run, status="solved", cost=cost, steps=len(actions))

    def states(self, steps: Steps, first: int, last: int) -> list[State]:
        """After this many actions, and so on to that many."""
        return self.problem.states_after(self.actions(steps)[:last], first)

    def starting_at(self, state: State) -> Self:
        return type(self)(self.problem.starting_at(state))

    def mistakes(self, steps: Steps) -> Iterator[tuple[str, "Checker", Steps]]:
        """The usual ones, each in words, with the problem and the steps that undoing it gives."""
        yield IN_REVERSE, self, steps[::-1]

    def blind_to_costs(self) -> Sequence[tuple[str, "Checker | None"]]:
        """The ways to misjudge costs, each in words, with the problem as it then looks; None for counting moves."""
        return () if self.problem.even_steps else [("Costs are ignored: this path has the fewest moves.", None)]

    def smaller(self, solution: Steps | None) -> Iterator["Checker"]:
        """Smaller problems of its sort, the boldest first."""
        moves = len(self.actions(solution)) if solution is not None else 0
        for left in doublings(moves):
            yield self.starting_at(self.states(solution, moves - left, moves - left)[0])

    def samples(self, may_vary_costs: bool) -> Iterator[Problem]:
        """Small seeded problems that code for this one can solve too, the smallest first. Probes are among them."""
        return iter(())

    def case(self) -> Case | None:
        """None for a kind that has no file."""
        return None

    def as_a_line(self, file: str) -> tuple[str, Case | None]:
        """The line of a list that gives the problem, and what this file must then hold."""
        case = self.case()
        assert case
        if hasattr(self.problem, "name"):
            return f"{self.problem.kind} {file} {case.options}".strip(), case
        return case.text.strip(), None


def doublings(limit: int) -> Iterator[int]:
    """Rising numbers below the limit: 1, 2, 4 and so on, and at last one less than it."""
    yield from dict.fromkeys(
        [*(1 << power for power in range(max(limit - 1, 0).bit_length())), *range(max(1, limit - 1), limit)]
    )
