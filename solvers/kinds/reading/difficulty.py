"""Picks distinct random problems of a chosen difficulty: a number of them, or one for each name of a roster."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from solvers.formats.entries import Entry
from solvers.formats.expectations import Expectation
from solvers.formats.options import Options
from solvers.kinds.table import solver_for
from solvers.runtime.cache import fingerprint
from solvers.runtime.errors import InputError, quoted
from solvers.search.problem import Problem
from solvers.search.result import Limits, format_cost, same_cost
from solvers.search.settings import Settings

_MOST_NODES_FOR_ONE, _LEAST_BUDGET = 30_000_000, 50_000  # for all the tries at one problem, and for each
_ASK_FOR_FEWER = "Ask for fewer, or for a larger size=."
_COMMON_ENOUGH = 0.02  # a share of the tries that a suggested range must hold


class Span(NamedTuple):
    name: str
    text: str
    least: float
    most: float

    @classmethod
    def of(cls, name: str, options: Options) -> "Span | None":
        if name not in options:
            return None
        what = f"{name}=, unless it is a range such as 20..40,"
        return cls(name, options[name], *Expectation.span(name, what, options[name]))

    def miss(self, value: float) -> float:
        """How far outside it the value lies."""
        nearest = min(max(value, self.least), self.most)
        return 0 if same_cost(value, nearest) else abs(value - nearest)

    def widened_to(self, values: Sequence[float], count: int) -> str:
        """The option that would take this many of the values, those nearest to what was asked."""
        nearest = sorted(values, key=self.miss)[:count]
        low, high = math.floor(min(nearest)), math.ceil(max(nearest))
        return f"{self.name}={low}" + (f"..{high}" if high > low else "")

    def __str__(self) -> str:
        return f"{self.name}={self.text}"


class Drawn(NamedTuple):
    entry: Entry
    optimum: float | None = None  # if it was proven in the making


@dataclass(frozen=True)
class Supply:
    """Where the problems of a line come from."""

    make: Callable[[int], Drawn]  # from a seed
    tries: int  # for one problem
    listed: int | None = None  # all that have the right cost are made by the numbers below this
    listed_costs: Sequence[float] = ()  # of these, and of others
    are_solvable: bool = False  # all of them, so none need be searched to learn that
    numbers_its_names: bool = True  # where one name= is given to several


class Measures(NamedTuple):
    cost: float  # the optimum; infinite if there is none
    expanded: int = 0  # by A*
    dead_ends: int = 0  # of those, the states that are not on its path


class OutOfReach(Exception):
    """A supply cannot make so hard a problem."""

    def __init__(self, hardest: int) -> None:
        self.hardest = hardest


@dataclass
class Picker:
    supply: Supply
    cost: Span | None
    expanded: Span | None
    seed: int
    dead_ends: Span | None = None
    _tried: dict[str, Measures] = field(default_factory=dict)  # by content
    _taken: dict[str, str] = field(default_factory=dict)  # by content: whose it is
    _nodes: int = 0

    def some(self, count: int) -> list[Entry]:
        seeds = self._seeds(fingerprint(self.seed)) if self.supply.listed is not None else itertools.count(self.seed)
        return [self._next(seeds, "", count) for _ in range(count)]

    def one_each(self, names: Sequence[str], repeat: int) -> list[Entry]:
        """Each problem is seeded by its student's name. If two draw the same, the later one draws again.

        `repeat` counts the earlier lines that asked for just the same.
        """
        streams = (self._seeds(fingerprint(self.seed, repeat, ascii(name.casefold()))) for name in names)
        return [self._next(seeds, name, len(names)) for name, seeds in zip(names, streams)]

    def _seeds(self, key: str) -> Iterator[int]:
        """Of a list, each place once: a shuffle that goes only as far as it is read."""
        chance, count, moved = random.Random(int(key, 16)), self.supply.listed, dict[int, int]()
        for place in itertools.count() if count is None else range(count):
            other = int(chance.random() * 10**9) if count is None else place + int(chance.random() * (count - place))
            yield moved.get(other, other)
            if count is not None:
                moved[other] = moved.get(place, place)

    def _next(self, seeds: Iterator[int], name: str, wanted: int) -> Entry:
        self._nodes, remarks, listed = 0, tuple[str, ...](), self.supply.listed
        if listed is not None and listed < wanted:
            raise self._too_few(wanted, is_certain=True)
        for tries, seed in enumerate(seeds):
            if tries >= self.supply.tries + len(self._taken) or self._nodes > _MOST_NODES_FOR_ONE:
                raise self._too_few(wanted, is_certain=False)
            try:
                entry, optimum = self.supply.make(seed)
            except OutOfReach as error:
                raise InputError(
                    f"found {len(self._taken):,} of {wanted:,} with {self.cost}. The hardest board that was reached "
                    f"and proven takes {error.hardest} moves. Try cost={max(1, error.hardest - 6)}, or less."
                ) from None
            assert entry.searched
            content = entry.searched.identity.content
            if content in self._taken and name:
                remarks = (f"{quoted(name)} drew the problem of {quoted(self._taken[content])}, and got another.",)
            elif content not in self._taken and self._fits(entry.searched, optimum):
                self._taken[content] = name
                chosen = f"Chosen for {self._asked}." if self._asked else ""
                most = int(self.expanded.most) if self.expanded and self.expanded.most < math.inf else 0
                entry = replace(entry, most_expanded=most)
                return replace(entry, notes=entry.notes + ((chosen,) if chosen else ()), choices=remarks)
        raise self._too_few(wanted, is_certain=True)

    def _fits(self, problem: Problem, optimum: float | None) -> bool:
        content = problem.identity.content
        if content not in self._tried:
            self._tried[content] = self._measured(problem, optimum)
        return self._meets(self._tried[content], self.cost, self.expanded, self.dead_ends)

    @staticmethod
    def _meets(measures: Measures, *spans: Span | None) -> bool:
        return measures.cost < math.inf and not any(span and span.miss(value) for span, value in zip(spans, measures))

    def _measured(self, problem: Problem, optimum: float | None) -> Measures:
        needs_a_search = self.expanded or self.dead_ends
        if not needs_a_search and (optimum is not None or (not self.cost and self.supply.are_solvable)):
            return Measures(optimum or 0)
        most = self.expanded.most if self.expanded and optimum is not None else math.inf
        limits = Limits(max(_LEAST_BUDGET, 8 * int(most)) if most < math.inf else None)
        run = solver_for(problem, Settings(limits)).run(f"astar-{problem.usual_heuristic}")
        self._nodes += run.generated
        cost = next(cost for cost in (run.cost, optimum, math.inf) if cost is not None)
        return Measures(cost, run.expanded, run.taken - (run.steps or 0) - 1)

    @property
    def _asked(self) -> str:
        return " ".join(str(span) for span in (self.cost, self.expanded, self.dead_ends) if span)

    def _too_few(self, wanted: int, is_certain: bool) -> InputError:
        listed, with_asked = self.supply.listed, f" with {self._asked}" if self._asked else ""
        if listed is not None and listed < wanted:
            found, mend = listed, self._cost_with_enough(wanted)
        else:
            enough = wanted if is_certain else max(wanted, round(_COMMON_ENOUGH * len(self._tried)))
            found, mend = len(self._taken), self._easier_request(enough)
        if not is_certain:
            among = f"among {len(self._tried):,} different ones"
            return InputError(f"found {found:,} of {wanted:,} problems{with_asked}, {among}. {mend}")
        if not found:
            return InputError(f"there are no problems{with_asked}. {mend}")
        only = "at most" if self.expanded and not self._tried else "only"
        return InputError(f"there are {only} {found:,} problems{with_asked}, not {wanted:,}. {mend}")

    def _cost_with_enough(self, wanted: int) -> str:
        if self.cost and len(self.supply.listed_costs) >= wanted:
            return f"{self.cost.widened_to(self.supply.listed_costs, wanted)} has enough."
        return _ASK_FOR_FEWER

    def _easier_request(self, enough: int) -> str:
        """One that enough of the tries would have met. It widens the last condition that can be."""

        def meeting(*spans: Span | None) -> list[Measures]:
            return [one for one in self._tried.values() if self._meets(one, *spans)]

        dead_ends = [one.dead_ends for one in meeting(self.cost, self.expanded)]
        if self.dead_ends and len(dead_ends) >= enough:
            return f"Try {self.dead_ends.widened_to(dead_ends, enough)}, or a larger size=."
        efforts = [one.expanded for one in meeting(self.cost)]
        if self.expanded and len(efforts) >= (enough if self.cost else 1):
            return f"Try {self.expanded.widened_to(efforts, enough)}."
        costs = [one.cost for one in meeting()]
        if self.cost and any(map(self.cost.miss, costs)):
            optima = f"Their optima ran from {format_cost(min(costs))} to {format_cost(max(costs))}."
            return f"{optima} Try {self.cost.widened_to(costs, enough)}, or another size=."
        return _ASK_FOR_FEWER
