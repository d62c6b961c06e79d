"""What an exercise asks about: the rules in words, each search's order of expansion, and where two orders part."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from solvers.reports.view import Shown
from solvers.search.problem import Problem
from solvers.search.result import Run
from solvers.search.rules import CHOICES


class Order(NamedTuple):
    one: Shown
    labels: list[str]

    @property
    def is_whole(self) -> bool:
        return len(self.labels) == self.one.run.taken


def rule_sentences(problem: Problem, run: Run | None = None) -> list[str]:
    """All the rules; or those that this run's search follows."""
    followed = run.entry.search.follows if run else CHOICES
    problem = problem.as_searched_by(run.entry) if run else problem
    rules = problem.search_rules
    names = [name for name in CHOICES if name in followed]
    if rules.repeats == "path":  # a tree search has no expanded states to reopen
        names = [name for name in names if name != "reopen"]
    return [problem.successor_order, *map(rules.sentence, names)]


def unfollowed(problem: Problem, runs: Iterable[Run]) -> dict[str, list[str]]:
    """For each set of rules that some searches cannot follow, their titles."""
    titles: dict[str, list[str]] = {}
    rules = problem.search_rules
    for search in dict.fromkeys(run.entry.search for run in runs if not run.entry.who):
        if ignored := [name for name in rules.changed if search.cannot_follow(name, problem.abilities)]:
            titles.setdefault(", ".join(f"{name}={rules.value(name)}" for name in ignored), []).append(search.title)
    return titles


def partings(orders: list[Order]) -> dict[str, tuple[int | None, str]]:
    """For each pair of places, such as "0,2": the first expansion in which they differ, and that in words."""
    pairs = itertools.combinations(enumerate(orders), 2)
    return {f"{first},{second}": _parting(one, other) for (first, one), (second, other) in pairs}


def _parting(one: Order, other: Order) -> tuple[int | None, str]:
    titles = one.one.run.entry.title, other.one.run.entry.title
    for place, labels in enumerate(zip(one.labels, other.labels)):
        if labels[0] != labels[1]:
            takes = f"{titles[0]} takes {labels[0]}, and {titles[1]} takes {labels[1]}"
            return place, f"They part at expansion {place + 1:,}: {takes}."
    shorter, longer = sorted((one, other), key=lambda order: (len(order.labels), order.one.run.taken))
    count = len(shorter.labels)
    if not shorter.is_whole:
        return None, f"{titles[0]} and {titles[1]} agree for the {count:,} expansions that are traced."
    if longer.one.run.taken == count:
        return None, f"{titles[0]} and {titles[1]} expand the same states in the same order."
    return count, f"They agree until {shorter.one.run.entry.title} ends, after expansion {count:,}."
