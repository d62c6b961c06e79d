"""handout.html, with each problem unsolved, and key.html, with the same sheets filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from solvers.classroom.reports.sheets import as_csv
from solvers.reports.pages import render
from solvers.reports.problem.boards import board_shapes
from solvers.reports.problem.course import rule_sentences
from solvers.reports.subject import Files
from solvers.reports.view import View
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem
from solvers.search.records import Trace
from solvers.search.result import Run, Verdict

HANDOUT, KEY, SAVED_PROBLEMS = "handout.html", "key.html", "handout"
ANSWER_SHEET = "answer-sheet.csv"
HANDOUT_FILES = HANDOUT, KEY, ANSWER_SHEET, f"{SAVED_PROBLEMS}.txt"
MOST_KEYED_EXPANSIONS = 100
_MET_AGAIN = "A cheaper way to a waiting state replaces the old one, as if newly added. An equal way is dropped."
_ON_F = "A state whose f = g + h passes the bound is not taken. "
_ON_F += "The first bound is the start's f, and the next the least f that passed."
_BOUNDS = {  # by whether it is informed, and whether it is on a graph
    (True, False): _ON_F,
    (True, True): _ON_F,
    (False, False): "The bound is 1, then 2, and so on. A state that many moves away is taken only if it is the goal.",
    (False, True): "The bound is 0, then 1, and so on. A node more edges away than that is not taken.",
}


def is_of_the_handout(file: str) -> bool:
    return file in HANDOUT_FILES or file.startswith(f"{SAVED_PROBLEMS}/")


class Question(NamedTuple):
    """All that the handout is given."""

    problem: Problem
    number: int
    title: str
    owner: str
    picture: object
    algorithms: list[Algorithm]  # to be traced
    rows: int  # of an empty table
    key: str
    text: str  # the instructor's own, in place of the usual task

    @property
    def rules(self) -> list[str]:
        """Of the searches, each sentence once."""
        problem, algorithms = self.problem, self.algorithms
        alike = (algorithm for algorithm in algorithms if not algorithm.rules)
        shared = (sentence for algorithm in alike for sentence in rule_sentences(problem, Run(algorithm.name)))
        return [*map(self._rules_of, algorithms), " ".join(dict.fromkeys(shared))] if algorithms else []

    def _rules_of(self, algorithm: Algorithm) -> str:
        problem, search = self.problem.as_searched_by(algorithm), algorithm.search
        sentences = [f"{algorithm.title}: {algorithm.takes}"]
        sentences.append(problem.meaning_of(algorithm.heuristic or ""))
        if not search.stores_states:
            skips = search.skips_its_own_path(problem.abilities)
            exception = ", but skips those on its own path" if skips else ""
            if search.loop == "deepening" and not search.parameter:
                sentences.append(_BOUNDS[search.informed, skips])
            sentences.append(f"It remembers no expanded state{exception}.")
        elif search.loop == "meeting":
            sentences.append(
                "From the goal, h aims at the start. It ends when that value reaches the best path's cost."
            )
        elif search.loop == "bidirectional":
            sentences.append("It ends when it generates a state that the other side has reached.")
        elif search.frontier == "priority" and problem.search_rules.repeats == "closed":
            sentences.append(_MET_AGAIN)
        elif search.frontier == "queue" and problem.search_rules.repeats == "closed":
            sentences.append("A state that is already waiting is not added again.")
        if algorithm.rules:
            sentences += rule_sentences(problem, Run(algorithm.name))
        return " ".join(filter(None, sentences))


class Traced(NamedTuple):
    run: Run
    trace: Trace | None
    labels: list[str]
    is_in_vain: bool  # the problem is known to be unsolvable, so the search was only begun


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
    """Each owner gets their own problems and then the common ones, on sheets of their own. The key has those once."""
    by_owner: dict[str, list[Exercise]] = {}
    for exercise in exercises:
        by_owner.setdefault(exercise.question.owner, []).append(exercise)
    common = by_owner.pop("", [])
    handed = {owner: [one.question for one in own + common] for owner, own in (by_owner or {"": []}).items()}
    unsolved = {owner: [(question, None) for question in own] for owner, own in handed.items()}
    solved = {owner: [(one.question, one) for one in own] for owner, own in (by_owner | {"": common}).items()}

    def printed(by_owner: Mapping[str, Sequence[tuple[Question, Exercise | None]]], is_key: bool) -> bytes:
        firsts = ((owner, first) for owner, own in by_owner.items() for first in range(0, len(own), per_sheet))
        sheets = [(owner, by_owner[owner][first : first + per_sheet]) for owner, first in firsts]
        return render("handout.html", sheets=sheets, is_key=is_key, board_shapes=board_shapes, per_sheet=per_sheet)

    return {HANDOUT: printed(unsolved, False), KEY: printed(solved, True), ANSWER_SHEET: _answer_sheet(handed)}


def _answer_sheet(handed: Mapping[str, Sequence[Question]]) -> bytes:
    """For --answers: a row for each table, and one for each problem that has none."""
    rows = [["who", "problem", "algorithm", "order", "moves", "cost"]]
    for owner, questions in handed.items():
        for question in questions:
            searches = [algorithm.name for algorithm in question.algorithms] or [""]
            rows += ([owner, str(question.number), search, "", "", ""] for search in searches)
    return as_csv(rows)
