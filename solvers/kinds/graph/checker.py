"""A graph before the referee."""

import contextlib
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from solvers.judge.checker import BACKWARDS, Case, Checker, Unreadable, Walk
from solvers.kinds.graph.as_text import graph_as_text, in_full
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import NetworkBuilder
from solvers.runtime.errors import InputError, quoted
from solvers.search.records import State
from solvers.search.result import Run

_SEPARATORS = (
    r"\s+",
    r"\s*(?:-+>|=>|→|>)\s*",
    r"\s*[,;]\s*",
    r"\s*[-–—]+\s*",
    r"[\s,;]*(?:-+>|→|[\s,;])[\s,;]*",
    r"(?<=.)(?=.)",
)
_MOST_WORDS_IN_A_NAME, _MOST_TRIED_NODES = 8, 12


class GraphChecker(Checker[Graph]):
    going: ClassVar[str] = "going to "

    @functools.cached_property
    def _words(self) -> list[str]:
        """Each name as one word, so that a program can split a line at its spaces."""
        names, words = self.problem.network.numbers, dict[str, None]()
        for name in names:
            word = re.sub(r"[\s=]", "_", name)
            while word in words or (word != name and word in names):
                word += "_"
            words[word] = None
        return list(words)

    def _edges(self, names: Sequence[str]) -> Iterator[tuple[str, str, float]]:
        network = self.problem.network
        order = np.argsort(network.listed_at)
        columns = (column[order].tolist() for column in (network.tails, network.heads, network.costs))
        return ((names[tail], names[head], cost) for tail, head, cost in zip(*columns))

    def question(self) -> str:
        graph, network, words = self.problem, self.problem.network, self._words
        lines = [f"graph {len(words)} {len(network.costs)}"]
        lines += [" ".join(words[network.numbers[name]] for name in names) for names in ([graph.start], graph.goals)]
        lines += (f"{tail} {head} {in_full(cost)}" for tail, head, cost in self._edges(words))
        lines += (f"{word} {in_full(h)}" for word, h in zip(words, network.estimates.tolist()))
        return "\n".join([*lines, ""])

    @functools.cached_property
    def _spellings(self) -> dict[str, str]:
        """A name may be in another letter case, unless that fits two."""
        names = self.problem.network.names
        exact, folded = dict(zip(self._words, names)) | dict(zip(names, names)), dict[str, set[str]]()
        for spelling, name in exact.items():
            folded.setdefault(spelling.casefold(), set()).add(name)
        return {spelling: min(fitting) for spelling, fitting in folded.items() if len(fitting) == 1} | exact

    def _name(self, word: str) -> str | None:
        bare = word.strip("\"'")
        return next(filter(None, map(self._spellings.get, (word, bare, bare.casefold()))), None)

    def read(self, answer: str) -> list[str]:
        inner = re.sub(r"^[\[(]\s*(.*?)[\s,]*[\])]$", r"\1", answer)
        for text in (answer, inner, inner.rstrip(".")):
            for separator in _SEPARATORS:
                names = list(map(self._name, re.split(separator, text)))
                if all(names):
                    return list(filter(None, names))
        return self._longest_names(re.split(_SEPARATORS[-2], inner)) if inner.strip("-") else []

    def steps_from(self, actions: Sequence[str]) -> list[str]:
        for name in actions:
            if name not in self.problem.network.numbers:
                raise Unreadable(f"{quoted(name)} is no node of the graph. Give the names from the start to the goal")
        return [self.problem.start, *actions]

    def names_in(self, text: str) -> list[str]:
        try:
            return self.read(" ".join(text.split()))
        except Unreadable:  # the marker then names the step
            return super().names_in(text)

    def key(self, name: str) -> str:
        return self._name(name.strip()) or name

    def _longest_names(self, words: list[str]) -> list[str]:
        """For names with spaces, split only by more spaces."""
        names, place = [], 0
        while place < len(words):
            fits = (
                (count, self._name(" ".join(words[place : place + count])))
                for count in range(_MOST_WORDS_IN_A_NAME, 0, -1)
            )
            count, name = next((fit for fit in fits if fit[1]), (0, None))
            if not name:
                raise Unreadable(
                    f"{quoted(words[place])} is no node of the graph. Give the names from the start to the goal"
                )
            names.append(name)
            place += count
        return names

    def walk(self, steps: list[str]) -> Walk:
        if steps and steps[0] != self.problem.start:
            return Walk(-1, False, steps[0], f"is not the start, which is {self.problem.start}")
        return super().walk(steps)

    def obstacle(self, state: State, action: str) -> str:
        is_one_way = any(name == state for name, _, _ in self.problem.successors(action))
        return "goes against a one-way edge" if is_one_way else "follows no edge"

    def actions(self, steps: list[str]) -> list[str]:
        return steps[1:]

    def steps_of(self, run: Run) -> list[str]:
        return run.path or []

    def mistakes(self, steps: list[str]) -> Iterator[tuple[str, "GraphChecker", list[str]]]:
        graph = self.problem
        yield BACKWARDS, self, steps[::-1]
        yield "The start is left out.", self, [graph.start, *steps]
        yield from (("The goal is left out.", self, [*steps, goal]) for goal in graph.goals[:_MOST_TRIED_NODES])
        if steps[:1] == [graph.start]:
            nodes = graph.numbered(steps)
            forth, back = (
                graph.network.costs_between(*ends) for ends in ((nodes[:-1], nodes[1:]), (nodes[1:], nodes[:-1]))
            )
            if steps[-1] in graph.goals and not (np.isnan(forth) & np.isnan(back)).any():
                # The walk was checked just above, so the referee gets a problem that is solved at its start.
                yield (
                    "One-way edges are taken both ways.",
                    GraphChecker(replace(graph, goals=(graph.start,))),
                    steps[:1],
                )

    def blind_to_costs(self) -> Sequence[tuple[str, None]]:
        return () if self.problem.even_steps else [("Costs are ignored: this path has the fewest edges.", None)]

    def smaller(self, solution: list[str] | None) -> Iterator["GraphChecker"]:
        graph, path = self.problem, solution or []
        for place in dict.fromkeys((len(path) - 2, len(path) // 2, 1)) if len(path) > 2 else ():
            yield self.starting_at(path[place])
        kept = {*path, graph.start, *graph.goals}
        others = [name for name in graph.network.names if name not in kept]
        parts = 1
        while others and parts <= _MOST_TRIED_NODES:
            yield from (
                checker
                for part in range(min(parts, len(others)))
                for checker in self._without(set(others[part::parts]))
            )
            parts = min(2 * parts, len(others)) if parts < len(others) else _MOST_TRIED_NODES + 1

    def _without(self, dropped: set[str]) -> Iterator["GraphChecker"]:
        network, builder = self.problem.network, NetworkBuilder()
        for tail, head, cost in self._edges(network.names):
            if tail not in dropped and head not in dropped:
                builder.edge(tail, head, cost)
        for name in builder.numbers:
            builder.estimate(name, network.estimates[network.numbers[name]])
        with contextlib.suppress(InputError):  # an end has lost its last edge
            yield GraphChecker(replace(self.problem, network=builder.build()))

    def samples(self, may_vary_costs: bool) -> Iterator[Graph]:
        from solvers.kinds.graph.generator import sample_graphs  # loads networkx

        return iter(sample_graphs())

    def case(self) -> Case:
        return Case(graph_as_text(self.problem))
