"""A site's assignment and its marks. They outlive the batch that gave them, so each holds all that its pages show."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from solvers.classroom.questions import Posed
from solvers.classroom.reading.roster import Label, Roster
from solvers.formats.entries import Entry
from solvers.formats.rosters import ClassList
from solvers.runtime.errors import Fault
from solvers.search.result import Json, Status

UNKNOWN_OWNER = "?"
OUTDATED = "outdated"  # terms that no question has
Sort = Literal["program", "answer", "heuristic", "problem"]  # of work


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
    points: float = 1
    is_hidden: bool = False
    shares: Mapping[str, float] = {}
    part: str = ""
    asks: Mapping[Sort, str] = {}  # each sort of work that the class is set, with the terms on which it is judged
    columns: Sequence[str] = ()  # of moves, order and cost, those that any sheet for it has had

    @classmethod
    def of(cls, entry: Entry) -> "Question":
        marking, about = (
            entry.marking,
            (entry.owner, entry.heading, entry.title, entry.problem.kind, entry.problem.size),
        )
        question = cls(*Posed.of(entry), *about, points=marking.points, is_hidden=marking.is_hidden)
        return question._replace(shares=dict(marking.shares), part=marking.part)

    @property
    def posed(self) -> Posed:
        return Posed(self.key, self.name, self.directory, self.number)


class Mark(NamedTuple):
    """How one program, answer or heuristic did on one question."""

    question: str
    who: str
    by: Sort
    algorithm: str  # of its run in the problem's folder; empty once another has taken that name
    status: Status
    cost: float | None
    optimal: bool | None
    fault: Fault | None
    mistake: str
    audit: Json | None  # of its heuristic: admissible, consistent and error
    parts: Mapping[str, float]  # of each that was judged, the share that was right
    owner: str = ""  # the student's name on the roster
    must_be_optimal: bool = False
    finding: str = ""  # what went wrong, as HTML
    is_inherited: bool = False  # from a site that had no sound marks.json
    message: str = ""
    remark: str = ""  # on its count
    terms: str | None = None  # on which it was judged; None if that is not known
    search: str = ""  # that a sheet's row is about
    written: Sequence[str | None] | None = None  # that row's latest moves, order and cost
    tested: str = ""  # the search that code was held against, or the name of a student's problem
    is_out_of_order: bool = False
    fits: Sequence[str] | None = None  # the usual mistakes that would give its order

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
        return min(self.parts.values(), default=0) == 1

    def is_current(self, question: Question) -> bool:
        """Not if its problem, or what is asked of it, has changed since."""
        if self.terms == OUTDATED:
            return False
        return self.terms is None or self.terms == question.asks.get(self.by, self.terms)

    def may_be_explained(self, question: Question) -> bool:
        return not question.is_hidden and not self.is_for_another(question)

    def is_for_another(self, question: Question) -> bool:
        """Whether code was run on a problem that is some other student's."""
        return self.by != "answer" and question.owner not in ("", self.owner)


class Probed(NamedTuple):
    """How one student's code did on the probes of one search."""

    who: str
    owner: str
    tested: str
    message: str = ""  # on the smallest probe that it fails; empty if it fails none
    finding: str = ""  # the same, as HTML
    probe: str = ""  # that one's kind and size
    is_out_of_order: bool = False
    fits: Sequence[str] | None = None  # the usual mistakes that would give all its orders
    unsolved: str = ""  # why it solved no probe, if it did not

    @property
    def key(self) -> tuple[str, str]:
        return self.tested, self.owner.casefold() or self.who


class SmallCase(NamedTuple):
    file: str
    command: str
    problem: str  # its kind and size, in words
    message: str
    finding: str  # as HTML


class Table(NamedTuple):
    """What a question's sheet has room to trace."""

    rows: int
    searches: Sequence[str]


Work = TypeVar("Work", Mark, Probed)


@dataclass
class Book:
    questions: dict[str, Question] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    probed: list[Probed] = field(default_factory=list)
    cases: dict[str, list[SmallCase]] = field(default_factory=dict)  # by who
    audits: dict[str, str] = field(default_factory=dict)  # by who, as HTML
    labels: dict[str, Label] = field(default_factory=dict)  # by who: what their download called their work
    kept_scores: dict[str, list[float]] = field(default_factory=dict)  # by person: an earlier version's, and out of
    printed: list[Posed] = field(default_factory=list)  # the questions of the handout
    tables: dict[str, Table] = field(default_factory=dict)  # by question
    class_list: ClassList | None = None
    grade_column: str = ""
    replaceable: dict[str, list[str]] = field(default_factory=dict)  # by student: the grades that are not to be kept

    def correct(self, replaced: Mapping[str, Entry]) -> None:
        """Put each corrected line in the place of the question with this key. Its marks wait to be given again."""
        for old, entry in replaced.items():
            if question := self.questions.pop(old, None):
                self.questions[entry.question] = Question.of(entry)._replace(
                    asks=question.asks, columns=question.columns
                )
            if table := self.tables.pop(old, None):
                self.tables[entry.question] = Table(
                    table.rows, [entry.marking.like] if entry.marking.like else table.searches
                )
        for place, posed in enumerate(self.printed):
            if posed.key in replaced:
                self.printed[place] = Posed.of(replaced[posed.key])._replace(number=posed.number)
        for place, mark in enumerate(self.marks):
            if mark.question in replaced:
                entry = replaced[mark.question]
                search = mark.search and (entry.marking.like or mark.search)
                self.marks[place] = mark._replace(question=entry.question, search=search, terms=OUTDATED, algorithm="")
                self.kept_scores.pop(mark.person, None)

    def find_the_owners(self, roster: Roster) -> None:
        """Of work that was marked before a roster had its student."""
        owners = {who: self._owners_of(who, roster) for who in {mark.who for mark in self.marks if not mark.owner}}
        for who, names in owners.items():
            if names and who.casefold() in self.kept_scores:
                score = self.kept_scores.pop(who.casefold())
                self.kept_scores |= {name.casefold(): score for name in names}
        self.marks, self.probed = _owned(self.marks, owners), _owned(self.probed, owners)

    def _owners_of(self, who: str, roster: Roster) -> Sequence[str]:
        if who in self.labels and (match := roster.match(self.labels[who])).by != "name":
            return match.names
        return list(filter(None, [roster.find(who)]))

    def set_questions(self, questions: Iterable[Question]) -> None:
        """What earlier commands asked of each, or found out about it, stays."""
        for question in questions:
            earlier = self.questions.get(question.key, question)
            if question.is_hidden and not earlier.is_hidden:  # a small case or an audit may show it
                for who in {mark.who for mark in self.marks if mark.question == question.key}:
                    self.cases.pop(who, None)
                    self.audits.pop(who, None)
            self.questions[question.key] = question._replace(
                optimum=earlier.optimum if question.optimum is None else question.optimum,
                is_unsolvable=question.is_unsolvable or earlier.is_unsolvable,
                asks={**earlier.asks, **question.asks},
                columns=sorted({*earlier.columns, *question.columns}),
            )

    def enter(self, marks: Collection[Mark], probed: Collection[Probed] = ()) -> None:
        """A mark replaces the same student's on the same question. All others stay."""
        taken = {(self.questions[mark.question].directory, mark.algorithm) for mark in marks}
        entered = {}
        for mark in self.marks:
            is_taken = (self.questions[mark.question].directory, mark.algorithm) in taken
            entered[mark.key] = mark._replace(algorithm="") if is_taken else mark
        for mark in marks:
            entered[mark.key] = self._in_place_of(entered, mark)
            self.kept_scores.pop(mark.person, None)
        self.marks = list(entered.values())
        tested_again = {Probed(mark.who, mark.owner, mark.tested).key for mark in marks}
        self.probed = [*(one for one in self.probed if one.key not in tested_again), *probed]
        marked = {mark.question for mark in self.marks}
        self.questions = {key: one for key, one in self.questions.items() if key in marked or one.asks}

    def _in_place_of(self, entered: dict[tuple[str, ...], Mark], mark: Mark) -> Mark:
        """An earlier version kept a row's parts, but not its cells. Those that are not given again stay."""
        if mark.by != "answer":
            return mark
        earlier = entered.get(mark.key) or entered.pop(mark._replace(search="").key, None)
        is_valid = earlier and earlier.is_current(self.questions[mark.question])
        return mark._replace(parts={**earlier.parts, **mark.parts}) if earlier and is_valid else mark


def _owned(works: list[Work], owners: Mapping[str, Sequence[str]]) -> list[Work]:
    """Of two that turn out to be one student's, the later stays."""
    owned = {}
    for work in works:
        names = () if work.owner else owners.get(work.who, ())
        for one in [work._replace(owner=name, who=name if names[1:] else work.who) for name in names] or [work]:
            owned[one.key] = one
    return list(owned.values())
