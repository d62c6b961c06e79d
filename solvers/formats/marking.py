"""What a line says about how work on its problem is marked."""

import re
from dataclasses import dataclass

from solvers.formats import options as option
from solvers.formats.options import Options, in_quotes
from solvers.runtime.errors import InputError, quoted

MARKING_OPTIONS = ("like", "call", "marking", "steps", "most-expanded", "points", "hidden", "question")
_TIER = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,6})?)([x×]?)")


@dataclass(frozen=True, slots=True)
class Marking:
    like: str = ""  # the search whose order of expansion is asked for, as it was typed
    call: str = ""  # what {call} stands for, in place of that name
    ties: str = ""  # any-ties or exact; empty for the default
    steps: int = 0  # of an order, where not all are asked for
    most_expanded: str = ""
    points: float = 1
    is_hidden: bool = False
    question: str = ""  # the instructor's own words, for a handout

    @classmethod
    def of(cls, options: Options) -> "Marking":
        if not options.keys() & MARKING_OPTIONS:
            return PLAIN
        marking = cls(
            options.get("like", ""),
            options.get("call", ""),
            option.choice(options, "marking", ("any-ties", "exact")) or "",
            option.whole_number("steps", options["steps"], 1) if "steps" in options else 0,
            re.sub(r"[\s,_]", "", options.get("most-expanded", "").lower()),
            option.number("points=", options.get("points", "1"), 0, 1e6),
            option.choice(options, "hidden", ("yes", "no")) == "yes",
            options.get("question", ""),
        )
        if marking.most_expanded and not all(map(_TIER.fullmatch, marking.most_expanded.split("/"))):
            raise InputError(
                "most-expanded= is a count such as 1200, a multiple such as 1.5x, or tiers such as 2000/1600/1200, "
                f"not {quoted(marking.most_expanded)}."
            )
        return marking

    def tiers(self, ours: int | None) -> list[float] | None:
        """The most expansions that each allows, given our A*'s count. None if that is needed, and not known."""
        found = [tier for tier in map(_TIER.fullmatch, self.most_expanded.split("/")) if tier]
        if ours is None and any(tier[2] for tier in found):
            return None
        return sorted((float(tier[1]) * ((ours or 0) if tier[2] else 1) for tier in found), reverse=True)

    @property
    def for_judging(self) -> "Marking":
        """Without all that only a score or a sheet needs."""
        return Marking(self.like, self.call, self.ties, self.steps)

    @property
    def as_options(self) -> list[str]:
        values = self.like, self.call, self.ties, self.steps, self.most_expanded
        more = "" if self.points == 1 else f"{self.points:g}", "yes" if self.is_hidden else "", self.question
        return [f"{name}={in_quotes(str(value))}" for name, value in zip(MARKING_OPTIONS, (*values, *more)) if value]


PLAIN = Marking()
