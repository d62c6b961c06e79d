"""A hunt: the rules of its games, who plays them, and its name."""

import dataclasses
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from solvers.formats.entries import Played
from solvers.runtime.cache import fingerprint
from solvers.runtime.errors import InputError

LARGEST_FIELD = 64
MOST_GAMES = 10_000_000
MOST_ROUNDS = 10_000
MOST_SWEPT_VALUES = 24

FOXES = {
    "sight": "Chases the rabbit while it sees it, then runs to where it last saw it, then wanders.",
    "tracking": "Chases the rabbit, and always knows where it is.",
    "perfect": "Takes the quickest forced capture where there is one, and otherwise tracks.",
}
RABBITS = {
    "random": "Takes any legal step, and turns back only when it must.",
    "five-factor": "Avoids the fox's reach and dead ends, then takes the cheapest step by five weighted factors.",
    "planner": "Solves the field's pursuit game, and steps where it is safe from wherever the fox could be.",
}


class Weights(NamedTuple):
    """What each factor adds to a step's cost. The defaults come from benchmarks/tune_rabbit.py."""

    fox: float = 0.109
    centre: float = 0.171
    cover: float = -0.013
    beside: float = -0.23
    seen: float = 1.0


FACTORS = {
    "fox": "distance from the fox",
    "centre": "distance from the centre",
    "cover": "good bushes nearer than the fox",
    "beside": "bushes beside the cell",
    "seen": "whether the fox can see the cell",
}


@dataclass(frozen=True)
class Rules:
    size: int = 25
    bushes: int = 60
    distance: int = 7
    rounds: int = 200
    fox: str = "sight"

    def __post_init__(self) -> None:
        if not 2 <= self.size <= LARGEST_FIELD:
            raise InputError(
                f"a field's size is from 2 to the limit of {LARGEST_FIELD}×{LARGEST_FIELD}, not {self.size}."
            )
        if not 1 <= self.rounds <= MOST_ROUNDS:
            raise InputError(f"rounds is from 1 to the limit of {MOST_ROUNDS:,}, not {self.rounds:,}.")
        if self.distance % 2 == 0:
            raise InputError(
                f"at the even distance {self.distance} the fox could never land on the rabbit. Use an odd one."
            )
        if self.distance > 2 * self.size - 2 or self.bushes + self.distance >= self.size**2:
            raise self.no_start()

    def no_start(self) -> InputError:
        return InputError(
            f"a {self.size}×{self.size} field with {self.bushes} bushes gave no legal start: no two joined cells at "
            f"distance {self.distance} see each other. Use fewer bushes, a shorter distance or a larger field."
        )


class Contestant(NamedTuple):
    rabbit: str
    weights: Weights
    left_out: str = ""  # the factor whose weight is 0, in the study of which matters most


@dataclass(frozen=True)
class Hunt(Played):
    settings: tuple[Rules, ...]  # several in a sweep
    swept: str = ""  # the rule in which they differ
    rabbits: tuple[str, ...] = tuple(RABBITS)
    weights: Weights = dataclasses.field(default_factory=Weights)
    games: int = 1000
    seed: int = 0

    kind: ClassVar[str] = "hunt"

    def __post_init__(self) -> None:
        if self.games * len(self.settings) > MOST_GAMES:
            raise InputError(f"{self.games * len(self.settings):,} games are past the limit of {MOST_GAMES:,}.")

    @property
    def featured(self) -> int:
        """The setting that gets sample games and the study of factors: in a sweep, the default if it is there."""
        values = [getattr(rules, self.swept or "size") for rules in self.settings]
        default = getattr(Rules, self.swept or "size")
        return values.index(default) if default in values else len(values) // 2

    def contestants(self, setting: int) -> list[Contestant]:
        players = [Contestant(rabbit, self.weights) for rabbit in self.rabbits]
        if setting == self.featured and "five-factor" in self.rabbits:
            players += [Contestant("five-factor", self.weights._replace(**{name: 0}), name) for name in FACTORS]
        return players

    @property
    def size(self) -> str:
        return "sweep" if self.swept == "size" else f"{self.settings[0].size}×{self.settings[0].size}"

    @property
    def directory(self) -> str:
        rules = self.settings[0]
        parts = {
            "size": f"{rules.size}x{rules.size}",
            "bushes": f"b{rules.bushes}",
            "distance": f"d{rules.distance}",
            "fox": rules.fox,
        }
        if self.swept:
            parts[self.swept] = f"by-{self.swept}"
        return f"hunt-{'-'.join(parts.values())}-{fingerprint(dataclasses.astuple(self))[:12]}"
