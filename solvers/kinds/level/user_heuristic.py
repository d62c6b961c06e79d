"""A user's heuristic on a level. It is written for a level's things, or for a maze's one goal."""

import functools
import inspect
from collections.abc import Callable

from solvers.formats.grid import Cell
from solvers.kinds.level.model import Level, LevelState
from solvers.runtime.errors import UserCodeError
from solvers.search.user_heuristic import Asker, UserHeuristic


class StateAsker(Asker):
    def __init__(self, heuristic: UserHeuristic, level: Level) -> None:
        super().__init__(heuristic.caller(*([level] if _takes_three(heuristic.function) else [])))
        self.level = level
        self._by_what_is_left = functools.cache(self._through_each_cell if self._is_for_a_maze() else self.ask)

    def at(self, state: LevelState) -> float:
        return self._by_what_is_left(state.cell, self.level.left(state))

    def _is_for_a_maze(self) -> bool:
        """Whether it answers for one cell as the goal, and not for a tuple of cells."""

        def answers(goal: object) -> bool:
            try:
                self.ask(self.level.start.cell, goal)
            except UserCodeError:
                return False
            return True

        start = self.level.start
        return not answers(self.level.left(start)) and answers(start.cell)

    def _through_each_cell(self, cell: Cell, left: tuple[Cell, ...]) -> float:
        """The player must enter each cell that is left, and one of the exits."""
        to_an_exit = min((self.ask(cell, goal) for goal in self.level.goals), default=0)
        return max([to_an_exit, *(self.ask(cell, other) for other in left)])


def _takes_three(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind(None, None, None)
    except (TypeError, ValueError):
        return False
    return True
