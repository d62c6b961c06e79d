"""Each submission of a class, with its marks counted and put into words."""

import functools
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from solvers.judge.classroom.roster import Student, roster_of
from solvers.reports.marking.marks import Gradebook, Mark, Question, SmallCase
from solvers.reports.marking.scores import Scale
from solvers.reports.recordings import file_name_of

FEEDBACK, MOST_FINDINGS = "feedback", 12
TESTS = ("admissible", "consistent")


@dataclass
class Submission:
    who: str
    all_marks: list[Mark]
    latest: list[Mark] = field(default_factory=list)  # those that this batch gave
    cases: list[SmallCase] = field(default_factory=list)
    audits: str = ""  # as HTML
    unanswered: int = 0  # questions that it was set, where answers were handed in
    not_run_on: list[str] = field(default_factory=list)  # the titles of questions that were added later
    student: Student | None = None  # on the roster
    earned: dict[str, float] = field(default_factory=dict)  # points, by question
    score: float = 0
    out_of: float = 0
    is_scored: bool = False  # whether more than legal paths is at stake, so that its score is worth telling

    @property
    def page(self) -> str:
        return f"{FEEDBACK}/{file_name_of(self.who)}.html"

    @functools.cached_property
    def marks(self) -> list[Mark]:
        """Those that count: of its program and its answers, or else of its heuristic."""
        return [mark for mark in self.all_marks if mark.by != "heuristic"] or self.all_marks

    @property
    def lacks_a_solver(self) -> bool:
        return all(mark.needs_a_solver for mark in self.marks)

    @functools.cached_property
    def counts(self) -> Counter[str]:
        marks = [] if self.lacks_a_solver else self.marks
        counts = Counter[str](mark.status for mark in marks)
        counts["problems"], counts["right"] = len(marks), counts["solved"] + counts["unsolvable"]
        counts["optimal"] = sum(mark.optimal is True for mark in marks)
        counts["passed"] = sum(mark.passes for mark in marks)
        counts["not passed"] = counts["right"] - counts["passed"]
        counts.update(
            "longer" if part == "optimal" and mark.optimal is False else f"lacks {part}"
            for mark in marks
            if mark.is_right
            for part, share in mark.shares.items()
            if share < 1
        )
        counts["laboured"] = sum(bool(mark.remark) and mark.passes for mark in marks)
        return counts

    def passes(self, test: str) -> bool | None:
        """None where it has no heuristic, or an audit failed or was of a sample."""
        verdicts = {mark.audit[test] for mark in self.all_marks if mark.audit}
        return False if False in verdicts else True if verdicts == {True} else None

    def answer(self, test: str) -> str:
        audits = [mark.audit for mark in self.all_marks if mark.audit]
        unknown = "–" if not audits else "not audited" if any(one["error"] for one in audits) else "no counterexample"
        return {True: "yes", False: "no", None: unknown}[self.passes(test)]

    @property
    def tally(self) -> str:
        counts = self.counts
        return f"{counts['passed']:,} of {counts['problems']:,} {'passed' if counts['not passed'] else 'right'}"

    @property
    def sentence(self) -> str:
        right = self._counted({"optimal": "optimal", "unsolvable": "rightly unsolvable"}, " and ")
        faults = self._counted(_FAULTS, ", ")
        told = f"{self.tally} ({right})" if right else self.tally
        sentences = [f"{told}; {faults}." if faults else f"{told}."]
        if self.lacks_a_solver:
            sentences = ["No program or answer was handed in."]
        if self.unanswered:
            sentences.append(f"{self.unanswered:,} not answered.")
        if failed := " or ".join(test for test in TESTS if self.passes(test) is False):
            sentences.append(f"The heuristic is not {failed}.")
        return " ".join([*sentences, self.score_sentence] if self.is_scored else sentences)

    @property
    def score_sentence(self) -> str:
        return f"Score: {points_text(self.score)} of {points_text(self.out_of)}."

    def sentence_for_the_student(self, questions: Mapping[str, Question]) -> str:
        """It tells nothing of a hidden problem but its share in the score."""
        shown = [mark for mark in self.all_marks if not questions[mark.question].is_hidden]
        if len(shown) == len(self.all_marks):
            return self.sentence
        told = replace(self, all_marks=shown, is_scored=True)
        return f"Hidden problems aside: {told.sentence}" if shown else self.score_sentence

    @property
    def latest_sentence(self) -> str:
        if len(self.latest) == len(self.all_marks):
            return self.sentence
        latest = replace(self, all_marks=self.latest, is_scored=False)
        told = f"{latest.sentence} With the marks of earlier commands, {self.tally}."
        return f"{told} {self.score_sentence}" if self.is_scored else told

    def _counted(self, words: Mapping[str, str], joint: str) -> str:
        return joint.join(f"{self.counts[name]:,} {word}" for name, word in words.items() if self.counts[name])


_FAULTS = {
    "longer": "legal but not optimal, which is required",
    "lacks optimal": "legal but not proven optimal, which is required",
    "lacks order": "with a mistake in the order of expansion",
    "lacks cost": "with a wrong cost",
    "lacks count": "with too many expansions",
    "laboured": "with many times the expansions of our search",
    "wrong": "wrong",
    "limit": "stopped at a limit",
    "error": "with an error",
}


def submissions_of(book: Gradebook, latest: Iterable[Mark] = ()) -> list[Submission]:
    """A student's program, heuristic and answers make one submission, under the name on the answers."""
    names: dict[str, str] = {}
    for mark in sorted(book.marks, key=lambda mark: mark.by != "answer"):
        if mark.by == "answer" or mark.owner:
            names.setdefault(mark.person, mark.who)
    submissions, new = dict[str, Submission](), {mark.key for mark in latest}
    for mark in sorted(book.marks, key=lambda mark: book.questions[mark.question].number):
        who = names.get(mark.person, mark.who)
        submission = submissions.setdefault(who, Submission(who, []))
        submission.all_marks.append(mark)
        if mark.key in new:
            submission.latest.append(mark)
    set_for = _set_for_answers(book.questions.values(), names)
    for submission in submissions.values():
        coders = list(dict.fromkeys(mark.who for mark in submission.all_marks))
        submission.cases = [case for who in coders for case in book.cases.get(who, ())]
        submission.audits = "".join(book.audits.get(who, "") for who in coders)
        if answers := [mark for mark in submission.all_marks if mark.by == "answer"]:
            asked = set_for.get("", set()) | set_for.get(answers[0].person, set())
            submission.unanswered = len(asked - {mark.question for mark in answers})
    if book.marks:
        _add_the_roster(submissions, book)
        _add_the_scores(submissions, book)
    return sorted(submissions.values(), key=lambda submission: submission.who.casefold())


def _add_the_roster(submissions: dict[str, Submission], book: Gradebook) -> None:
    """Every student gets a submission, if only an empty one."""
    roster, found = roster_of(book.class_list), dict[str, Submission]()
    for submission in submissions.values() if book.class_list else ():
        owner = next((mark.owner for mark in submission.all_marks if mark.owner), submission.who)
        found.setdefault(roster.find(owner), submission)
    for student in book.class_list.students if book.class_list else ():
        (
            found.get(student.name) or submissions.setdefault(student.name, Submission(student.name, []))
        ).student = student


def _add_the_scores(submissions: dict[str, Submission], book: Gradebook) -> None:
    scale = Scale(book.questions, {who: submission.all_marks for who, submission in submissions.items()})
    is_scored = bool(book.class_list) or any(points != 1 for points in scale.points.values())
    is_scored |= any(mark.shares.keys() - {"path", "optimal"} for mark in book.marks)
    for submission in submissions.values():
        earned = scale.earned([] if submission.lacks_a_solver else submission.all_marks)
        places = {mark.question: scale.place_of(book.questions[mark.question]) for mark in submission.all_marks}
        submission.earned = {question: earned.get(place, 0) for question, place in places.items()}
        submission.not_run_on = sorted(book.questions[key].title for key in scale.not_run_on(submission.all_marks))
        submission.score, submission.out_of, submission.is_scored = (
            sum(earned.values()),
            scale.out_of(submission.all_marks),
            is_scored,
        )


def points_text(points: float) -> str:
    """Rounded down, so that only a faultless answer shows full marks."""
    return f"{math.floor(points * 100 + 1e-6) / 100:.2f}".rstrip("0").rstrip(".")


def _set_for_answers(questions: Iterable[Question], people: Collection[str]) -> dict[str, set[str]]:
    """By person, with the common ones under no name. A question that is named after a student is theirs."""
    set_for: dict[str, set[str]] = {}
    for question in questions:
        if question.wants_answers:
            named = question.title.casefold() if question.title.casefold() in people else ""
            set_for.setdefault(question.owner.casefold() or named, set()).add(question.key)
    return set_for


def faults_of_each_sort_first(marks: Sequence[Mark], questions: Mapping[str, Question]) -> list[Mark]:
    """The first failure of each sort, the wrong before the long; and then the other failures."""
    firsts: dict[tuple, Mark] = {}
    others = []
    for mark in sorted((mark for mark in marks if mark.fault), key=lambda mark: mark.is_right):
        if firsts.setdefault((questions[mark.question].kind, mark.fault, mark.mistake), mark) is not mark:
            others.append(mark)
    return [*firsts.values(), *others]
