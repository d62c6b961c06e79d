"""handout.html, with each problem unsolved, and key.html, with the same sheets filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from solvers.report.board_drawing import board_shapes
from solvers.report.course import rule_sentences
from solvers.report.pages import render
from solvers.report.subject import Files
from solvers.report.view import View
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import heuristics_for
from solvers.search.problem import Problem
from solvers.search.records import Trace
from solvers.search.result import Run, Verdict

MOST_KEYED_EXPANSIONS = 100


class Question(NamedTuple):
    """All that the handout is given."""

    problem: Problem
    title: str
    owner: str
    picture: object
    algorithms: list[Algorithm]  # to be traced
    rows: int  # of an empty table

    @property
    def rules(self) -> list[str]:
        """Of the searches, each sentence once."""
        problem, sentences = self.problem, []
        for algorithm in self.algorithms:
            heuristic = heuristics_for(problem.kind).get(algorithm.heuristic or "")
            scaled = getattr(getattr(problem, "terrain", None), "cheapest", 1)
            h = f" Its h is {heuristic.description[0].lower()}{heuristic.description[1:]}" if heuristic else ""
            sentences.append(
                f"{algorithm.title}: {algorithm.takes}{h}"
                + f" It is multiplied by {scaled:g}." * bool(h and scaled != 1)
            )
        shared = (
            sentence for algorithm in self.algorithms for sentence in rule_sentences(problem, Run(algorithm.name))
        )
        return [*sentences, " ".join(dict.fromkeys(shared))] if sentences else []


class Traced(NamedTuple):
    run: Run
    trace: Trace | None
    labels: list[str]


@dataclass
class Exercise:
    question: Question
    picture: object  # with the path
    truth: Verdict
    solution: Run | None
    searches: list[Traced] = field(default_factory=list)

    @classmethod
    def of(cls, view: View, question: Question, truth: Verdict, solution: Run | None) -> "Exercise":
        return cls(question, view.on_paper(solution, bool(question.algorithms)), truth, solution)


def draw_handout(exercises: Sequence[Exercise], per_sheet: int) -> Files:
    """An owner's problems stand together, and share no sheet with another's."""
    by_owner: dict[str, list[Exercise]] = {}
    for exercise in exercises:
        by_owner.setdefault(exercise.question.owner, []).append(exercise)
    sheets = []
    for own in by_owner.values():
        numbered = list(enumerate(own, 1))
        sheets += [numbered[first : first + per_sheet] for first in range(0, len(own), per_sheet)]
    common = {"board_shapes": board_shapes, "per_sheet": per_sheet}
    unsolved = [[(number, exercise.question, None) for number, exercise in sheet] for sheet in sheets]
    solved = [[(number, exercise.question, exercise) for number, exercise in sheet] for sheet in sheets]
    return {
        "handout.html": render("handout.html", sheets=unsolved, is_key=False, **common),
        "key.html": render("handout.html", sheets=solved, is_key=True, **common),
    }
