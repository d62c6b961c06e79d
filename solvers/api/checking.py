"""A student's own search or heuristic, marked from Python."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from solvers.api.making import make_graph
from solvers.api.solving import Estimate, own_heuristics, rule_options, under
from solvers.classroom.marks.marking import marks_of
from solvers.classroom.marks.scores import fitting_all
from solvers.classroom.probing import probes_for
from solvers.formats.marking import Marking
from solvers.judge.function import Call, call_function
from solvers.judge.orders.disciplines import MISTAKES, in_words
from solvers.judge.orders.marker import check_it_can_mark_code
from solvers.judge.programs import replied
from solvers.judge.referee import Referee
from solvers.judge.replies import Reply
from solvers.kinds.table import checker_of, search_named, solver_for, view_of
from solvers.reports.subject import Listed, Solved
from solvers.reports.words import audit_answer, counterexample_sentence
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.result import Run
from solvers.search.settings import Settings
from solvers.search.user_heuristic import UserHeuristic

_ANY_GRAPH = make_graph({"S": {"G": 1}}, "S", "G")  # its probes are those of every graph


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
    problem: object = None,
    like: str | None = "astar",
    *,
    heuristic: Estimate | None = None,
    marking: str = "any-ties",
    rules: str = "",
    time_limit: float | None = 30,
) -> Diagnosis:
    """Mark the function's path and its order of expansion, on the problem or else on the probes.

    What it raises is raised.
    """
    if problem is None and (heuristic or not like):
        raise InputError("with no problem, check needs like= and takes no heuristic=: the probes bring their own.")
    given = under(rules, _ANY_GRAPH if problem is None else problem)
    own = own_heuristics(heuristic, [given])
    search = _with(own, search_named(like, given)) if like else ""
    asked = Marking.of({"like": search, "marking": marking, **rule_options(rules)})
    check_it_can_mark_code(asked, given, is_a_function=True)
    settings = Settings(heuristics=own, audits_large_spaces=False)
    seconds = time_limit or math.inf
    if problem is None:
        probes = probes_for([(given, asked)], is_a_function=True)
        if not probes:
            raise InputError(f"no probe can be made for {like} under these rules. Give a problem.")
        trials = [(probe.problem, _run(function, probe.call(seconds), probe.marking, settings)) for probe in probes]
    else:
        estimated_as = search or (own and _with(own, "astar")) or ""
        call = Call(given, estimated_as, lambda problem, _: solver_for(problem, settings), seconds)
        trials = [(given, _run(function, call, asked, settings))]
    return _diagnosis(trials, asked, is_of_probes=problem is None)


def _with(own: tuple[UserHeuristic, ...], search: str) -> str:
    algorithm = Algorithm.named(search)
    if own and not algorithm.search.informed:
        raise InputError(f"{algorithm.title} uses no heuristic. Leave heuristic= out.")
    return replace(algorithm, heuristic=own[0].name).name if own else search


def _run(function: Callable[..., Any], call: Call, marking: Marking, settings: Settings) -> Run:
    reply = replied(Reply("you", "program", marking=marking), call_function(function, call), call)
    return Referee(checker_of(call.problem), solver_for, settings).judge(reply)


def _diagnosis(trials: list[tuple[Problem, Run]], asked: Marking, is_of_probes: bool) -> Diagnosis:
    """Of the first that fails."""
    marks = [mark for _, run in trials for _, mark in marks_of("", [run], {}, asked)]
    place = next((place for place, mark in enumerate(marks) if not mark.passes), 0)
    (problem, run), mark = trials[place], marks[place]
    order = (run.judgement or {}).get("order", {})
    fits = fitting_all(one.fits for one in marks) if any(one.is_out_of_order for one in marks) else None
    if not mark.passes:
        opening = f"On a {problem.kind} of {problem.size}:" if is_of_probes else ""
    elif asked.like:
        opening = f"The path and the order of expansion are those of {Algorithm.named(asked.like).title}."
    else:
        opening = "The answer is right."
    return Diagnosis(
        mark.passes,
        " ".join(filter(None, (opening, run.message, in_words(fits or []), mark.remark))),
        [MISTAKES[name] for name in fits] if fits else list(filter(None, [mark.mistake])),
        order["right"] + 1 if "message" in order else None,
        run.cost,
        run.expanded,
        problem,
        run,
    )


@dataclass(frozen=True, repr=False)
class Audit:
    """A verdict is None where only a sample of the states could be tried, and that was clean."""

    admissible: bool | None
    consistent: bool | None
    zero_at_goal: bool | None
    states: int  # that were tried
    counterexamples: dict[str, dict[str, Any]]  # by the test that failed
    message: str

    def __repr__(self) -> str:
        return self.message


def audit(problem: object, heuristic: Estimate) -> Audit:
    """Hold the heuristic against the true distances."""
    given = under("", problem)
    if not (own := own_heuristics(heuristic, [given])):
        raise InputError("audit needs a heuristic, which is a function.")
    settings = Settings(heuristics=(replace(own[0], is_required=True),))
    found = solver_for(given, settings).audit((own[0].name,))[own[0].name]
    examples = found["counterexamples"]
    sentences = [f"{test.capitalize()}: {audit_answer(found, test)}." for test in ("admissible", "consistent")]
    sentences += [f"For one, {counterexample_sentence(example)}." for example in list(examples.values())[:1]]
    verdicts = found["admissible"], found["consistent"], found["zero_at_goal"]
    return Audit(*verdicts, found["states"], {test: dict(one) for test, one in examples.items()}, " ".join(sentences))
