"""A user's problem is searched as any plain one is, through the functions of their own object."""

from collections.abc import Callable

from solvers.kinds.custom.model import Custom
from solvers.kinds.custom.snapshots import of_values
from solvers.kinds.plain.calls import Calls, Estimate
from solvers.kinds.plain.solve import PlainSolver
from solvers.search.records import Drawing, State


class CustomSolver(PlainSolver[Custom]):
    def calls_of(self, problem: Custom) -> Calls:
        return problem.calls

    def estimate_by(self, function: Callable[..., float]) -> Estimate:
        return of_values(super().estimate_by(function))

    def drawing(self, state: State) -> Drawing | None:
        return self.problem.drawing(state)
