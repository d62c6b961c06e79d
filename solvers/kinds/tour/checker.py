"""A tour before the referee. It is asked, and answered, as its graph would be."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from solvers.judge.checker import Case, Checker
from solvers.kinds.graph.checker import GraphChecker
from solvers.kinds.tour.model import Tour, TourState


class TourChecker(Checker[Tour]):
    kept_states: ClassVar[int] = 6
    going: ClassVar[str] = "going to "
    prover: ClassVar[str] = "astar-spanning-tree"

    @property
    def _plain(self) -> GraphChecker:
        return GraphChecker(self.problem.graph)

    def question(self) -> str:
        return "tour" + self._plain.question().removeprefix("graph")

    def read(self, answer: str) -> list[str]:
        names = self._plain.read(answer)
        return names[1:] if names[:1] == [self.problem.graph.start] else names

    def steps_from(self, actions: Sequence[str]) -> list[str]:
        return self._plain.steps_from(actions)[1:]

    def key(self, name: str) -> Hashable:
        """The goals that are left may stand in any order."""
        node, _, left = name.casefold().partition("(left")
        return super().key(node), frozenset(map(super().key, left.strip(" :)").split(",")))

    def obstacle(self, state: TourState, action: str) -> str:
        return self._plain.obstacle(state.node, action) if state.left else "comes after the last goal"

    def as_a_line(self, file: str) -> tuple[str, Case | None]:
        return f"graph {file} visit=all", self._plain.case()
