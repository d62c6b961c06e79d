"""A class's marks. They outlive the batch that gave them, so each holds all that its pages show."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from solvers.judge.classroom.questions import Posed
from solvers.judge.classroom.roster import ClassList, Roster
from solvers.runtime.errors import Fault
from solvers.search.records import Audit
from solvers.search.result import Json, Run, Status

UNKNOWN_OWNER = "?"


class Question(NamedTuple):
    key: str
    name: str
    directory: str
    number: int
    owner: str  # empty for a common one
    heading: str
    title: str
    kind: str
    size: str = ""
    optimum: float | None = None
    is_unsolvable: bool = False
    wants_answers: bool = False  # then a student who gave none is told so
    points: float = 1
    is_hidden: bool = False

    @property
    def posed(self) -> Posed:
        return Posed(self.key, self.name, self.directory, self.number)


class Mark(NamedTuple):
    """How one program, answer or heuristic did on one question."""

    question: str
    who: str
    by: Literal["program", "answer", "heuristic"]
    algorithm: str  # of its run in the problem's folder; empty once another has taken that name
    status: Status
    cost: float | None
    optimal: bool | None
    fault: Fault | None
    mistake: str
    audit: Json | None  # of its heuristic: admissible, consistent and error
    owner: str = ""  # the student's name on the roster
    must_be_optimal: bool = False
    finding: str = ""  # what went wrong, as HTML
    needs_a_solver: bool = False  # of a heuristic's: others handed in both, in the same batch
    is_inherited: bool = False  # from a site that had no marks.json
    search: str = ""  # that a sheet's row is about
    parts: dict[str, float] | None = None  # of all that was asked, the share that it earned
    message: str = ""
    remark: str = ""  # on its count

    @property
    def person(self) -> str:
        return (self.owner or self.who).casefold()

    @property
    def key(self) -> tuple[str, ...]:
        """A later mark with the same key replaces it."""
        return self.question, self.by, self.search, self.person if self.owner or self.by == "answer" else self.who

    @property
    def is_right(self) -> bool:
        return self.status in ("solved", "unsolvable")

    @property
    def passes(self) -> bool:
        return self.is_right and min(self.shares.values()) == 1

    @property
    def shares(self) -> dict[str, float]:
        """Where it has no `parts`, only a path was asked for, and perhaps the best."""
        is_optimal = self.status == "unsolvable" or bool(self.optimal)
        return self.parts or {"path": self.is_right} | ({"optimal": is_optimal} if self.must_be_optimal else {})

    def may_be_explained(self, question: Question) -> bool:
        return not question.is_hidden and not self.is_for_another(question)

    def is_for_another(self, question: Question) -> bool:
        """Whether code was run on a problem that is some other student's."""
        return self.by != "answer" and question.owner not in ("", self.owner)


def marks_of(question: str, runs: Iterable[Run], audits: dict[str, Audit]) -> list[Mark]:
    """Of a heuristic's runs, the worst counts."""
    marks: dict[tuple[str, ...], Mark] = {}
    for run in sorted(runs, key=lambda run: (get_args(Status).index(run.status), run.cost or 0)):
        if judgement := run.judgement:
            who, by, audit = judgement["who"], judgement["by"], audits.get(run.entry.heuristic or "")
            verdicts = {test: audit.get(test) for test in ("admissible", "consistent", "error")} if audit else None
            outcome = run.status, run.cost, run.optimal, judgement.get("fault"), judgement.get("mistake", "")
            search = judgement.get("search", "")
            marks[who, by, search] = Mark(question, who, by, run.algorithm, *outcome, verdicts, search=search)
    return list(marks.values())


def with_the_lacks(marks: list[Mark]) -> list[Mark]:
    """Of one batch's marks. Where a solver is handed in beside a heuristic, the heuristic alone earns nothing."""
    solving = {mark.person for mark in marks if mark.by != "heuristic"}
    are_both_set = any(mark.by == "heuristic" and mark.person in solving for mark in marks)
    return [mark._replace(needs_a_solver=are_both_set) if mark.by == "heuristic" else mark for mark in marks]


class SmallCase(NamedTuple):
    file: str
    command: str
    problem: str  # its kind and size, in words
    message: str
    finding: str  # as HTML


@dataclass
class Gradebook:
    questions: dict[str, Question] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    cases: dict[str, list[SmallCase]] = field(default_factory=dict)  # by who
    audits: dict[str, str] = field(default_factory=dict)  # by who, as HTML
    printed: list[Posed] = field(default_factory=list)  # the questions of the handout
    table_rows: dict[str, int] = field(default_factory=dict)  # by question: the steps that its sheet has room for
    class_list: ClassList | None = None
    grade_column: str = ""
    replaced_grades: dict[str, str] = field(default_factory=dict)  # by student: the roster's, when last marked

    def enter(self, questions: Iterable[Question], marks: list[Mark]) -> None:
        """A mark replaces the same student's on the same question. All others stay."""
        updated = {question.key: self._updated(question) for question in questions}
        self._forget_the_evidence({key for key, question in updated.items() if question.is_hidden})
        self.questions |= updated
        self._place_the_inherited({mark.who for mark in marks})
        taken = {(self.questions[mark.question].directory, mark.algorithm) for mark in marks}
        entered = {}
        for mark in self.marks:
            is_taken = (self.questions[mark.question].directory, mark.algorithm) in taken
            entered[mark.key] = mark._replace(algorithm="") if is_taken else mark
        self.marks = list((entered | {mark.key: mark for mark in with_the_lacks(marks)}).values())
        marked = {mark.question for mark in self.marks}
        self.questions = {key: one for key, one in self.questions.items() if key in marked or one.wants_answers}

    def _forget_the_evidence(self, hidden: set[str]) -> None:
        """A small case or an audit may show a question that is hidden only now."""
        for mark in self.marks:
            if mark.question in hidden and not self.questions[mark.question].is_hidden:
                self.cases.pop(mark.who, None)
                self.audits.pop(mark.who, None)

    def _updated(self, question: Question) -> Question:
        """What a batch did not find out stays as it was."""
        earlier = self.questions.get(question.key, question)
        return question._replace(
            optimum=earlier.optimum if question.optimum is None else question.optimum,
            is_unsolvable=question.is_unsolvable or earlier.is_unsolvable,
            wants_answers=question.wants_answers or earlier.wants_answers,
        )

    def _place_the_inherited(self, marked_again: set[str]) -> None:
        """An inherited mark knows only its problem. It goes to its student's question, once a batch names that."""
        on_problem: dict[str, list[Question]] = {}
        for question in self.questions.values():
            if question.owner != UNKNOWN_OWNER:
                on_problem.setdefault(question.directory, []).append(question)
        roster, placed = Roster(one.owner for some in on_problem.values() for one in some), []
        for mark in self.marks:
            if mark.is_inherited and (known := on_problem.get(self.questions[mark.question].directory)):
                owner = roster.find(mark.who)
                question = min(known, key=lambda question: (question.owner != owner, bool(question.owner)))
                mark = mark._replace(question=question.key, owner=owner)
                if owner and mark.who in marked_again and mark.is_for_another(question):
                    continue
            placed.append(mark)
        self.marks = placed
