"""What a line says about how work on its problem is marked."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from solvers.formats import options as option
from solvers.formats.options import Options, in_quotes
from solvers.runtime.errors import InputError, quoted

MARKING_OPTIONS = (
    "like", "call", "marking", "steps", "most-expanded", "points", "shares", "part", "hidden", "question",
)  # fmt: skip
PARTS = ("path", "optimal", "order", "cost", "count")
FORM_RULES = ("goal-test", "requeue", "repeats", "reopen")  # where textbooks give one search in several forms
_TIER = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,6})?)([x×]?)")


@dataclass(frozen=True, slots=True)
class Marking:
    like: str = ""  # the search whose order of expansion is asked for, as it was typed
    call: str = ""  # what {call} stands for, in place of that name
    ties: str = ""  # any-ties or exact; empty for the default
    steps: int = 0  # of an order, where not all are asked for
    stated: tuple[str, ...] = ()  # of FORM_RULES, those that the line states. The others are the student's choice
    most_expanded: str = ""
    points: float = 1
    shares: tuple[tuple[str, float], ...] = ()  # a weight for each part that counts
    part: str = ""  # lines with the same are one item
    is_hidden: bool = False
    question: str = ""  # the instructor's own words, for a handout

    @classmethod
    def of(cls, options: Options) -> "Marking":
        if not options.keys() & MARKING_OPTIONS:
            return PLAIN
        return cls(
            like=options.get("like", ""),
            call=options.get("call", ""),
            ties=option.choice(options, "marking", ("any-ties", "exact")) or "",
            steps=option.whole_number("steps", options["steps"], 1) if "steps" in options else 0,
            stated=stated_rules(options) if "like" in options else (),
            most_expanded=_tiers(options.get("most-expanded", "")),
            points=option.number("points=", options.get("points", "1"), 0, 1e6),
            shares=_shares(options["shares"]) if "shares" in options else (),
            part=options.get("part", ""),
            is_hidden=option.choice(options, "hidden", ("yes", "no")) == "yes",
            question=options.get("question", ""),
        )

    def is_exact(self, is_of_code: bool) -> bool:
        """Whether only the line's own ties and order of moves will do."""
        return self.ties == "exact" if self.ties else not is_of_code

    def asks_for_the_optimum(self, require: Collection[str]) -> bool:
        return "optimal" in require or bool(dict(self.shares).get("optimal"))

    def tiers(self, ours: int | None) -> list[float] | None:
        """The most expansions that each allows, given our A*'s count. None if that is needed, and not known."""
        found = [tier for tier in map(_TIER.fullmatch, self.most_expanded.split("/")) if tier]
        if ours is None and any(tier[2] for tier in found):
            return None
        return sorted((float(tier[1]) * ((ours or 0) if tier[2] else 1) for tier in found), reverse=True)

    @property
    def for_judging(self) -> "Marking":
        """Without all that only a score or a sheet needs."""
        return Marking(self.like, self.call, self.ties, self.steps, self.stated)

    @property
    def as_options(self) -> list[str]:
        values = {
            "like": self.like,
            "call": self.call,
            "marking": self.ties,
            "steps": self.steps,
            "most-expanded": self.most_expanded,
            "points": "" if self.points == 1 else f"{self.points:g}",
            "shares": ",".join(f"{part}:{weight:g}" for part, weight in self.shares),
            "part": self.part,
            "hidden": "yes" if self.is_hidden else "",
            "question": self.question,
        }
        return [f"{name}={in_quotes(str(value))}" for name, value in values.items() if value]


PLAIN = Marking()


def stated_rules(options: Options) -> tuple[str, ...]:
    """A preset states them all."""
    return tuple(name for name in FORM_RULES if name in options or "rules" in options)


def _tiers(typed: str) -> str:
    text = re.sub(r"[\s,_]", "", typed.lower())
    if text and not all(map(_TIER.fullmatch, text.split("/"))):
        raise InputError(
            "most-expanded= is a count such as 1200, a multiple such as 1.5x, or tiers such as 2000/1600/1200, "
            f"not {quoted(text)}."
        )
    return text


def _shares(typed: str) -> tuple[tuple[str, float], ...]:
    weights: dict[str, float] = {}
    for item in typed.lower().split(","):
        part, _, weight = map(str.strip, item.partition(":"))
        if part not in PARTS or part in weights:
            raise InputError(
                f"shares= cannot be {quoted(typed)}. Write it like path:1,order:3, "
                f"and name each of {', '.join(PARTS)} once at most."
            )
        weights[part] = option.number(f"the share of {part}", weight.removesuffix("%"), 0, 1e6)
    if not any(weights.values()):
        raise InputError("shares= gives every part 0. For a problem that earns nothing, write points=0.")
    return tuple(weights.items())
