"""A level before the referee."""

import re
from collections.abc import Hashable, Iterator
from typing import ClassVar

from solvers.judge.checker import Case, Checker, Steps
from solvers.judge.moves import GridChecker, turned_wrongly
from solvers.kinds.level.as_text import level_as_text
from solvers.kinds.level.contents import written
from solvers.kinds.level.model import Level, LevelState
from solvers.search.directions import NAMES

_STATE = re.compile(r"\d{1,4},\d{1,4}( taken \d{1,4}([ ,-]\d{1,4})*)?( boxes( \d{1,4},\d{1,4})+)?")


class LevelChecker(GridChecker[Level]):
    kept_states: ClassVar[int] = 40

    @property
    def prover(self) -> str:
        return f"astar-{self.problem.usual_heuristic}"

    def question(self) -> str:
        return level_as_text(self.problem)

    def place_of(self, state: LevelState) -> str:
        return written(state.cell)

    def names_in(self, text: str) -> list[str]:
        return Checker.names_in(self, text) if re.search("taken|boxes", text) else super().names_in(text)

    def key(self, name: str) -> Hashable:
        """Things and boxes may stand in any order, and 1,2,3 for 1-3."""
        plain = re.sub(r"\s*([,-])\s*", r"\1", " ".join(re.sub(r"[()\[\]{}:]", " ", name.casefold()).split()))
        if not _STATE.fullmatch(plain):
            return super().key(name)
        state = self.problem.state_named(plain)
        return state._replace(boxes=tuple(sorted(state.boxes)))

    def arguments(self) -> dict[str, str]:
        return {"start": written(self.problem.start.cell), "goal": "".join(map(written, self.problem.goals[:1]))}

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
