"""What a line says of its problem's answer: a check that the user typed, or a published optimum."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from solvers.formats.options import number
from solvers.runtime.errors import InputError
from solvers.search.problem import Problem
from solvers.search.result import Published, Verdict, format_apart, format_cost, same_cost

_PUBLISHED_PRECISION = 0.001
_WHAT = "expect=, unless it is solvable, unsolvable or a range such as 20..40,"


@dataclass(frozen=True, slots=True)
class Expectation:
    """The optimum lies from `least` to `most`, which allow for the digits that were left unwritten."""

    text: str
    status: Literal["solved", "unsolvable"] = "solved"
    least: float = 0
    most: float = math.inf
    published: Published | None = None  # then it is knowledge, and needs no proof

    @classmethod
    def typed(cls, text: str) -> "Expectation":
        text = text.lower()
        if text in ("solvable", "unsolvable"):
            return cls(text, "solved" if text == "solvable" else "unsolvable")
        return cls(text, "solved", *cls.span("expect", _WHAT, text))

    @staticmethod
    def span(name: str, what: str, text: str) -> tuple[float, float]:
        """The ends of a number or a range. `what` stands for the option in a complaint."""
        low, high = (part.strip() for part in text.split("..")) if text.count("..") == 1 else (text, text)
        least = number(what, low) - _slack(low) if low or not high else 0
        most = number(what, high) + _slack(high) if high else math.inf
        if least > most:
            raise InputError(f"{name}={text} runs backwards. Write the lower end first.")
        return least, most

    @classmethod
    def of_board(cls, moves: int) -> "Expectation":
        return cls(str(moves), "solved", moves, moves, Published(moves))

    @classmethod
    def of_scenario(cls, length: str, ends_differ: bool) -> "Expectation":
        cost, slack = number("the length", length), _half_the_last_digit(length) + _PUBLISHED_PRECISION
        if cost == 0 and ends_differ:
            return cls("unsolvable", "unsolvable", published=Published(None))
        return cls(f"{cost:.15g}", "solved", cost - slack, cost + slack, Published(cost, slack))

    def __str__(self) -> str:
        return self.text

    @property
    def name(self) -> str:
        return f"the published answer, {self}" if self.published else f"expect={self}"

    def failure(self, verdict: Verdict) -> str:
        """Why the check fails, or nothing."""
        wanted, best, bound = (
            f"{'published as' if self.published else 'expected'} {self}",
            verdict.best,
            verdict.lower_bound,
        )
        if verdict.status == "unsolvable":
            return "" if self.status == "unsolvable" else f"{wanted}, but it is unsolvable"
        if best is not None and self.status == "unsolvable":
            return f"{wanted}, but it is solved at cost {format_cost(best)}"
        is_too_cheap, is_too_dear = best is not None and _below(best, self.least), _below(self.most, bound)
        if best is not None and is_too_cheap and verdict.optimum is None:
            return f"{wanted}, but a solution costs only {format_apart(best, self.least)[0]}"
        if is_too_dear and verdict.optimum is None:
            return f"{wanted}, but every solution costs at least {format_apart(bound, self.most)[0]}"
        if is_too_cheap or is_too_dear:
            return f"{wanted}, but the optimum is {verdict.optimum:.15g}"
        if self.published:
            return ""
        if best is None:
            return f"{wanted}: not proven, as no algorithm finished"
        if _below(bound, self.least) or _below(self.most, best):
            return f"{wanted}: not proven, as the best found, {format_cost(best)}, may not be the optimum"
        return ""


class Solution(NamedTuple):
    """A way to win that the user knows, as it was replayed."""

    actions: tuple[str, ...]
    cost: float | None  # if it wins
    failure: str = ""

    @classmethod
    def replayed(cls, problem: Problem, actions: list[str]) -> "Solution":
        legal, end, cost = problem.replay(actions)
        if legal < len(actions):
            return cls((), None, f"move {legal + 1:,} of the known solution, {actions[legal]}, is not allowed")
        if not problem.is_goal(end):
            return cls((), None, "the known solution does not win")
        return cls(tuple(actions), cost)


def _below(cost: float, limit: float) -> bool:
    return cost < limit and (limit == math.inf or not same_cost(cost, limit))


def _half_the_last_digit(text: str) -> float:
    return 10.0 ** int(Decimal(text).as_tuple().exponent) / 2


def _slack(text: str) -> float:
    """A whole number is meant exactly."""
    return _half_the_last_digit(text) if re.search(r"\.\d|e-", text) and _half_the_last_digit(text) < 0.5 else 0
