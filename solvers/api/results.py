"""What one search gives back to Python."""

import functools
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from solvers.kinds.table import solver_for
from solvers.search.problem import Problem
from solvers.search.records import State
from solvers.search.result import Limits, Optimal, Run, Status, format_cost
from solvers.search.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

MOST_TRACED = 100_000  # expansions
_OPTIMAL = {True: ", optimal", False: ", not optimal", "assumed": ", optimal if the heuristic is admissible", None: ""}
_TRACE_COLUMNS = ["state", "parent", "action", "g", "h", "f", "bound", "successors", "frontier_size"]


@dataclass(frozen=True, repr=False)
class Result:
    """The fields from `algorithm` to `seconds` are columns of results.csv."""

    problem: Problem
    algorithm: str
    status: Status
    cost: float | None
    steps: int | None
    optimal: Optimal
    expanded: int
    generated: int
    peak_frontier: int
    seconds: float
    message: str  # why it stopped
    _run: Run = field(compare=False)
    _settings: Settings = field(compare=False)

    @functools.cached_property
    def moves(self) -> list[Any]:
        """Its actions."""
        return self._searched.for_python_actions(self._run)

    @property
    def path(self) -> list[State]:
        """Every state from the start to the goal; empty unless solved."""
        states = self._searched.states_after(self._run.actions) if self.status == "solved" else []
        return list(map(self.problem.for_python, states))

    @functools.cached_property
    def max_depth(self) -> int | None:
        """Of the states that it expanded, from the same search run again."""
        limits = Limits(self.generated if self.status == "limit" else self._settings.limits.max_nodes)
        settings = replace(self._settings, limits=limits, measures_depth=True)
        return solver_for(self.problem, settings).run(self.algorithm).max_depth

    @property
    def _searched(self) -> Problem:
        return self.problem.as_searched_by(self._run.entry)

    @functools.cached_property
    def trace(self) -> "pd.DataFrame":
        """A row for each of its first expansions, from the same search run again."""
        import pandas as pd

        rows, run = [], self._run
        if run.taken and run.entry.search.loop != "constructive":
            trace = solver_for(self.problem, self._settings).trace(run, min(run.taken, MOST_TRACED), 1)
            nodes = trace["nodes"]
            states = [None if node["state"] is None else self.problem.for_python(node["state"]) for node in nodes]
            for step in trace["steps"]:
                node, successors = nodes[step["node"]], [states[child] for child in step["successors"]]
                origin = (None, None) if node["parent"] is None else (states[node["parent"]], node["move"])
                if origin[1] and self.problem.kind == "graph":  # its trace names an edge by its cost
                    origin = origin[0], states[step["node"]]
                values = node["g"], node["h"], node["f"], step.get("bound")
                rows.append((states[step["node"]], *origin, *values, successors, step["waiting"]))
        table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="expansion"), _TRACE_COLUMNS, dtype=object)
        table = table.astype({"g": float, "h": float, "f": float, "bound": float, "frontier_size": int})
        return table.drop(columns="bound") if run.entry.search.stores_states else table

    @property
    def sentence(self) -> str:
        if self.cost is None or self.steps is None:
            answer = "unsolvable" if self.status == "unsolvable" else f"{self.status}. {self.message}".rstrip(".")
        else:
            answer = f"solved in {self.steps:,} move{'' if self.steps == 1 else 's'}"
            answer += "" if self.cost == self.steps else f" at a cost of {format_cost(self.cost)}"
            answer += _OPTIMAL[self.optimal]
        return f"{self.algorithm}: {answer}; {self.expanded:,} expanded"

    def __repr__(self) -> str:
        return f"<Result {self.sentence}>"

    def _repr_html_(self) -> str:
        from solvers.api.notebook import result_html

        return result_html(self.sentence, self.problem, self._run)
