"""A student's own search, marked from Python."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from solvers.api.solving import under
from solvers.formats.marking import Marking
from solvers.judge.function import Call, call_function
from solvers.judge.orders.marker import check_it_can_mark_code
from solvers.judge.programs import replied
from solvers.judge.referee import Referee
from solvers.judge.replies import Reply
from solvers.kinds.table import checker_of, search_named, solver_for, view_of
from solvers.reports.marking.marks import marks_of
from solvers.reports.marking.scores import scored
from solvers.reports.subject import Listed, Solved
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.result import Run
from solvers.search.settings import Settings


@dataclass(frozen=True, repr=False)
class Diagnosis:
    passed: bool
    message: str
    mistakes: list[str]  # the usual ones that would explain it
    first_wrong_step: int | None  # of its order of expansion, from 1
    cost: float | None
    expanded: int
    _problem: Problem = field(compare=False)
    _run: Run = field(compare=False)

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        from solvers.reports.pages import render

        view = view_of(Solved(self._problem, Listed((), ()), [self._run], pictured=False))
        return render("diagnosis.html", diagnosis=self, problem=self._problem, run=self._run, view=view).decode()


def check(
    function: Callable[..., Any],
    problem: object,
    like: str | None = "astar",
    *,
    marking: str = "any-ties",
    rules: str = "",
    time_limit: float | None = 30,
) -> Diagnosis:
    """Run the function on the problem, and mark its path and its order of expansion. What it raises is raised."""
    problem = under(rules, problem)
    search, seconds = search_named(like, problem) if like else "", time_limit or math.inf
    asked = Marking.of({"like": search, "marking": marking})
    check_it_can_mark_code(asked, problem, is_a_function=True)
    outcome = call_function(function, Call(problem, search, solver_for, seconds))
    reply = replied(Reply("you", "program", marking=asked), outcome, seconds)
    run = Referee(checker_of(problem), solver_for, Settings()).judge(reply)
    mark, order = scored(marks_of("", [run], {})[0], run, asked, False), (run.judgement or {}).get("order", {})
    is_sound = (
        f"The path and the order of expansion are those of {Algorithm.named(search).title}."
        if search
        else "The answer is right."
    )
    return Diagnosis(
        mark.passes,
        " ".join(filter(None, (is_sound if mark.passes else "", run.message, mark.remark))),
        order.get("mistakes") or list(filter(None, [mark.mistake])),
        order["right"] + 1 if "message" in order else None,
        run.cost,
        run.expanded,
        problem,
        run,
    )
