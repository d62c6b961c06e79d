"""A user's problem is searched as any plain one is, through their own functions, or those compiled."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from solvers.kinds.custom.model import Custom
from solvers.kinds.plain.calls import Calls, Estimate
from solvers.kinds.plain.explorer import Explorer
from solvers.kinds.plain.solve import PlainSolver
from solvers.runtime.compiled import IS_INTERPRETED
from solvers.runtime.notices import warn
from solvers.search.records import Drawing, State

if TYPE_CHECKING:
    from solvers.kinds.custom.compiled_rows import CompiledRows


class CustomSolver(PlainSolver[Custom]):
    def calls_of(self, problem: Custom) -> Calls:
        return problem.calls

    def estimate_by(self, function: Callable[..., float]) -> Estimate:
        estimate, as_theirs = super().estimate_by(function), self.calls.as_theirs
        return lambda state: estimate(as_theirs(state))

    def drawing(self, state: State) -> Drawing | None:
        return self.problem.drawing(state)

    def explorer_of(self, problem: Custom) -> Explorer:
        """Only Python knows the states' names."""
        rules = problem.search_rules
        goes_by_names = rules.order == ("name",) or rules.ties == "name"
        return (not goes_by_names and self._compiled) or super().explorer_of(problem)

    @functools.cached_property
    def _compiled(self) -> "CompiledRows | None":
        if IS_INTERPRETED or not self.problem.is_of_rows:
            return None
        from solvers.kinds.custom.compiled_rows import CompiledRows
        from solvers.runtime.user_compiler import NotCompiled

        try:
            return CompiledRows(self.problem)
        except NotCompiled as reason:
            warn(f"{self.problem.group} cannot be compiled, so it runs as Python. {reason}.")
            return None
