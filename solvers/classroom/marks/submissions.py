"""Each submission of a class, with its marks counted and put into words."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from solvers.classroom.marks.book import UNKNOWN_OWNER, Book, Mark, Probed, Question, SmallCase
from solvers.classroom.marks.scores import TESTS, Fault, Item, as_they_count, faults_of_the_order, items_of
from solvers.classroom.reading.roster import roster_of
from solvers.formats.rosters import Student
from solvers.judge.orders.disciplines import in_words
from solvers.reports.recordings import file_name_of

FEEDBACK, MOST_FINDINGS = "feedback", 12


@dataclass
class Submission:
    who: str
    all_marks: list[Mark]  # as they count
    latest: list[Mark] = field(default_factory=list)  # those that this batch gave
    questions: dict[str, Question] = field(default_factory=dict)  # that it is set, by key
    probed: list[Probed] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # of its code's order
    cases: list[SmallCase] = field(default_factory=list)
    audits: str = ""  # as HTML
    waits_for: list[Question] = field(default_factory=list)  # those that its work has not been marked on
    student: Student | None = None  # on the roster
    items: list[Item] = field(default_factory=list)
    score: float = 0
    out_of: float = 0
    is_kept: bool = False  # its score is an earlier version's
    is_scored: bool = False  # whether more than legal paths is at stake, so that its score is worth telling

    @property
    def is_waiting(self) -> bool:
        return bool(self.waits_for)

    @property
    def unanswered(self) -> int:
        """Questions, if it has any answers."""
        answered = {mark.question for mark in self.all_marks if mark.by == "answer"}
        asked = {key for key, question in self.questions.items() if "answer" in question.asks}
        return len(asked - answered - {question.key for question in self.waits_for}) if answered else 0

    @functools.cached_property
    def item_of(self) -> dict[str, Item]:
        """By question."""
        return {question.key: item for item in self.items for question in item.questions}

    @property
    def page(self) -> str:
        return f"{FEEDBACK}/{file_name_of(self.who)}.html"

    @functools.cached_property
    def marks(self) -> list[Mark]:
        """Those that count: of its program and its answers, or else of its heuristic."""
        return [mark for mark in self.all_marks if mark.by != "heuristic"] or self.all_marks

    @functools.cached_property
    def counts(self) -> Counter[str]:
        marks = self.marks
        counts = Counter[str](mark.status for mark in marks)
        counts["problems"], counts["right"] = len(marks), counts["solved"] + counts["unsolvable"]
        counts["optimal"] = sum(mark.optimal is True for mark in marks)
        counts["passed"] = sum(mark.passes for mark in marks)
        counts["not passed"] = counts["right"] - counts["passed"]
        counts.update(
            "longer" if part == "optimal" and mark.optimal is False else f"lacks {part}"
            for mark in marks
            if mark.is_right
            for part, share in mark.parts.items()
            if share < 1 and (part != "optimal" or mark.parts.get("path", 1))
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
        return f"{counts['passed']:,} of {counts['problems']:,} passed"

    @property
    def sentence(self) -> str:
        score = [self.score_sentence] if self.is_scored or self.is_waiting else []
        return " ".join([*self._findings, *score])

    @property
    def _findings(self) -> list[str]:
        right = self._counted({"optimal": "optimal", "unsolvable": "rightly unsolvable"}, " and ")
        faults = self._counted(_FAULTS, ", ")
        told = f"{self.tally} ({right})" if right else self.tally
        sentences = [f"{told}; {faults}." if faults else f"{told}."]
        if not self.all_marks:
            sentences = [] if self.is_waiting else ["Nothing was handed in."]
        if self.unanswered:
            sentences.append(f"{self.unanswered:,} not answered.")
        if failed := " or ".join(test for test in TESTS if self.passes(test) is False):
            sentences.append(f"The heuristic is not {failed}.")
        return sentences

    @property
    def score_sentence(self) -> str:
        if self.is_waiting:
            return "It has no score until it is marked on every problem."
        return f"Score: {points_text(self.score)} of {points_text(self.out_of)}."

    def on_the_order(self) -> Iterator[str]:
        """What each search's mistake is, and what it costs. It tells nothing more of a hidden problem."""
        yield from map(self.on_the_order_of, self.faults)
        for probed in self.probed:
            if probed.unsolved and any(mark.is_right and mark.tested == probed.tested for mark in self.all_marks):
                yield f"{probed.tested} is marked on the problems alone, as it solves no probe: {probed.unsolved}"

    def on_the_order_of(self, fault: Fault) -> str:
        loss = f"{fault.tested} loses the marks for order on every problem"
        wrong = [mark for mark in self.all_marks if mark.tested == fault.tested and mark.is_out_of_order]
        if not fault.probed and not any(mark.may_be_explained(self.questions[mark.question]) for mark in wrong):
            return f"{loss}, for a mistake on one that is not shown."
        return f"{loss}. {in_words(fault.mistakes)}".strip()

    @property
    def sentence_for_the_student(self) -> str:
        """It tells nothing of a hidden problem but its share in the score."""
        shown = [mark for mark in self.all_marks if not self.questions[mark.question].is_hidden]
        if len(shown) == len(self.all_marks):
            return self.sentence
        told = " ".join(replace(self, all_marks=shown)._findings)
        return f"{self.score_sentence} Hidden problems aside: {told}" if shown else self.score_sentence

    @property
    def latest_sentence(self) -> str:
        if len(self.latest) == len(self.all_marks):
            return self.sentence
        latest = replace(self, all_marks=self.latest, is_scored=False)
        told = f"{latest.sentence} With the marks of earlier commands, {self.tally}."
        return f"{told} {self.score_sentence}" if self.is_scored or self.is_waiting else told

    def _counted(self, words: Mapping[str, str], joint: str) -> str:
        return joint.join(f"{self.counts[name]:,} {word}" for name, word in words.items() if self.counts[name])


_FAULTS = {
    "longer": "right but not optimal, which is required",
    "lacks optimal": "right but not proven optimal, which is required",
    "lacks path": "with no path",
    "lacks order": "with a mistake in the order of expansion",
    "lacks cost": "with a wrong cost",
    "lacks count": "with too many expansions",
    "laboured": "with many times the expansions of our search",
    "wrong": "wrong",
    "limit": "stopped at a limit",
    "error": "with an error",
}


def submissions_of(book: Book, latest: Iterable[Mark] = ()) -> list[Submission]:
    """A student's program, heuristic and answers make one submission, under the name on the answers."""
    latest_keys = {mark.key for mark in latest}
    asked = _asked_by_owner(book)
    asked_of_all = asked.get("", [])
    roster = roster_of(book.class_list)
    students = _students_by_owner(book)
    absent = {student.name: owner for owner, student in students.items()}  # until their work is found

    submissions = []
    for who, marks in _marks_by_submission(book).items():
        owner = next((mark.owner for mark in marks if mark.owner), "")
        own_questions = asked.get(owner, []) if owner else []
        submission = _scored(who, marks, asked_of_all + own_questions, book)
        submission.latest = [mark for mark in submission.all_marks if mark.key in latest_keys]
        if owner and (name := roster.find(owner)) in absent:
            submission.student = students[absent.pop(name)]
        submissions.append(submission)
    if book.marks:  # nobody is absent before any work is marked
        for name, owner in absent.items():
            submission = _scored(name, [], asked_of_all + asked.get(owner, []), book)
            submission.student = students[owner]
            submissions.append(submission)

    is_scored = _scores_are_worth_telling(book)
    for submission in submissions:
        submission.is_scored = is_scored
    return sorted(submissions, key=lambda submission: submission.who.casefold())


def _marks_by_submission(book: Book) -> dict[str, list[Mark]]:
    """By the submission's name, in the order of the questions."""
    names: dict[str, str] = {}
    answers_first = sorted(book.marks, key=lambda mark: mark.by != "answer")
    for mark in answers_first:
        if mark.by == "answer" or mark.owner:
            names.setdefault(mark.person, mark.who)
    by_who: dict[str, list[Mark]] = {}
    for mark in sorted(book.marks, key=lambda mark: book.questions[mark.question].number):
        who = names.get(mark.person, mark.who)
        by_who.setdefault(who, []).append(mark)
    return by_who


def _students_by_owner(book: Book) -> dict[str, Student]:
    """The roster's students. One who owns a problem goes by the name as that problem spells it."""
    if not book.class_list:
        return {}
    owners = {question.owner for question in book.questions.values()} - {"", UNKNOWN_OWNER}
    names = roster_of(book.class_list, sorted(owners)).names
    return dict(zip(names, book.class_list.students))


def _scores_are_worth_telling(book: Book) -> bool:
    """Otherwise a score would only repeat the count of right answers."""
    has_a_roster = bool(book.class_list)
    has_weights = any(question.points != 1 or question.part for question in book.questions.values())
    judges_more_than_paths = any(mark.parts.keys() - {"path", "optimal"} for mark in book.marks)
    return has_a_roster or has_weights or judges_more_than_paths


def _asked_by_owner(book: Book) -> dict[str | None, list[Question]]:
    asked: dict[str | None, list[Question]] = {}
    for question in book.questions.values():
        if question.asks:
            asked.setdefault(question.owner, []).append(question)
    return asked


def _scored(who: str, marks: list[Mark], asked: list[Question], book: Book) -> Submission:
    """From one student's marks, and the questions that are asked of them."""
    if any(not question.owner and question.title.casefold() == who.casefold() for question in asked):
        asked = [question for question in asked if question.title.casefold() == who.casefold()]  # a problem each
    current = [mark for mark in marks if mark.is_current(book.questions[mark.question])]
    questions = {one.key: one for one in (*asked, *(book.questions[mark.question] for mark in marks))}
    coders = list(dict.fromkeys(mark.who for mark in marks))
    probed = [one for one in book.probed if one.who in coders]
    faults = faults_of_the_order(current, probed)
    submission = Submission(
        who, as_they_count(current, faults, book), questions=questions, probed=probed, faults=faults
    )
    submission.cases = [case for coder in coders for case in book.cases.get(coder, ())]
    submission.audits = "".join(book.audits.get(coder, "") for coder in coders)
    if marks and marks[0].person in book.kept_scores:
        submission.is_kept = True
        submission.score, submission.out_of = book.kept_scores[marks[0].person]
        return submission
    submission.items = items_of(questions.values(), submission.all_marks, book.tables)
    submission.score = math.fsum(item.earned for item in submission.items)
    submission.out_of = math.fsum(item.points for item in submission.items)
    submission.waits_for = _not_marked_on(questions, marks)
    return submission


def _not_marked_on(questions: Mapping[str, Question], marks: list[Mark]) -> list[Question]:
    """Those that have changed since, and those that the student's code has not run on. A missing answer earns 0."""
    sorts = {mark.by for mark in marks}
    kinds_estimated = {questions[mark.question].kind for mark in marks if mark.by == "heuristic"}
    done = {(mark.question, mark.by) for mark in marks}
    outdated = {mark.question for mark in marks if not mark.is_current(questions[mark.question])}

    def is_lacking(question: Question) -> bool:
        has_code = {
            "program": "program" in sorts,
            "problem": "problem" in sorts,
            "heuristic": question.kind in kinds_estimated,
        }
        return any(has_code.get(sort) and (question.key, sort) not in done for sort in question.asks)

    return [question for question in questions.values() if question.key in outdated or is_lacking(question)]


def points_text(points: float) -> str:
    """Rounded down, so that only a faultless answer shows full marks."""
    return f"{math.floor(points * 100 + 1e-6) / 100:.2f}".rstrip("0").rstrip(".")


def faults_of_each_sort_first(marks: Sequence[Mark], questions: Mapping[str, Question]) -> list[Mark]:
    """The first failure of each sort, the wrong before the long; and then the other failures."""
    firsts: dict[tuple, Mark] = {}
    others = []
    for mark in sorted((mark for mark in marks if mark.fault), key=lambda mark: mark.is_right):
        if firsts.setdefault((questions[mark.question].kind, mark.fault, mark.mistake), mark) is not mark:
            others.append(mark)
    return [*firsts.values(), *others]
