"""The lines that ask for random problems."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from solvers.formats import options as option
from solvers.formats.entries import MOST_PROBLEMS, BatchTooLarge, Entry
from solvers.formats.options import Options
from solvers.kinds.reading.difficulty import Drawn, Picker, Span, Supply
from solvers.runtime.errors import InputError
from solvers.search.problem import Problem

MOST_TRIES = 3000  # for one problem


@dataclass(frozen=True)
class RandomLine:
    options: Options
    source: str  # file:line
    finish: Callable[[Options, Entry], Entry]  # applies the options that every problem takes
    goal: str | None  # the line's, or else that of --goal

    @property
    def cost(self) -> Span | None:
        return Span.of("cost", self.options)

    @property
    def expanded(self) -> Span | None:
        return Span.of("expanded", self.options)

    def named(self, problem: Problem, name: str, notes: tuple[str, ...]) -> Drawn:
        return Drawn(self.finish({**self.options, "name": name}, Entry(self.source, problem, name, notes)))


def random_entries(
    line: RandomLine, supply_of: Callable[[RandomLine], Supply], roster: Sequence[str], repeat: int
) -> Iterator[Entry]:
    options = line.options
    first = option.whole_number("seed", options.get("seed", "0"))
    count = option.whole_number("count", options.get("count", "1"), 1)
    if count > MOST_PROBLEMS:
        raise BatchTooLarge
    if roster and "count" in options:
        raise InputError("names= makes one problem for each name. Leave count= out.")
    cost, expanded = line.cost, line.expanded
    supply = supply_of(line)
    picker = Picker(supply, cost, expanded, first, Span.of("dead-ends", options))
    name = options.get("name", "")
    if roster:
        for owner, entry in zip(roster, picker.one_each(roster, repeat)):
            yield entry.set_for(owner, name)
        return
    is_chosen = cost or expanded or picker.dead_ends
    entries = picker.some(count) if is_chosen else (supply.make(seed).entry for seed in range(first, first + count))
    is_numbered = name and "count" in options and (supply.numbers_its_names or is_chosen)
    for number, entry in enumerate(entries, 1):
        entry = entry.called(f"{name} {number}") if is_numbered else entry
        yield replace(entry, heading=entry.title if name else "")  # a handout shows no name that we made up
