"""A level before the referee."""

from collections.abc import Iterator
from typing import ClassVar

from solvers.judge.checker import Case, Checker, Steps
from solvers.judge.moves import GridChecker, read_moves, turned_wrongly
from solvers.kinds.level.as_text import level_as_text
from solvers.kinds.level.model import Level, LevelState
from solvers.search.directions import NAMES


class LevelChecker(GridChecker[Level]):
    kept_states: ClassVar[int] = 40

    @property
    def prover(self) -> str:
        return f"astar-{self.problem.usual_heuristic}"

    def question(self) -> str:
        return level_as_text(self.problem)

    def read(self, answer: str) -> bytes:
        """Sokoban's own notation, with capitals for pushes, is read too."""
        return read_moves(answer, may_be_diagonal=False)

    def obstacle(self, state: LevelState, action: str) -> str:
        return str(self.problem.step(state, NAMES.index(action)))

    def mistakes(self, steps: bytes) -> Iterator[tuple[str, Checker, bytes]]:
        return ((mistake, self, path) for mistake, path in turned_wrongly(steps))

    def smaller(self, solution: Steps | None) -> Iterator[Checker]:
        """None, as a level's text has no place for what was taken on the way."""
        return iter(())

    def case(self) -> Case:
        return Case(level_as_text(self.problem))

    def as_a_line(self, file: str) -> tuple[str, Case | None]:
        return f"maze {file}", self.case()
