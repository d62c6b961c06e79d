"""The class page, and a page of feedback for each submission."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from solvers.classroom.marks.book import Mark, Question
from solvers.classroom.marks.submissions import MOST_FINDINGS, Submission, faults_of_each_sort_first, points_text
from solvers.classroom.reports.gradebook import Cell
from solvers.judge.orders.disciplines import in_words
from solvers.reports.pages import render
from solvers.reports.subject import Files
from solvers.search.algorithm import Algorithm

CLASS = "class.html"
_MOST_CELLS, _MOST_COLUMNS, _MOST_ROWS = 30_000, 300, 500


class _Column(NamedTuple):
    """A common question; or the students' own questions of one number."""

    number: int
    title: str
    directory: str  # of a common one
    marks: dict[str, list[Mark]]  # by submission

    @property
    def passed(self) -> int:
        return sum(all(mark.passes for mark in marks) for marks in self.marks.values())


def draw_class(submissions: Sequence[Submission], cells: Mapping[str, Cell], tally: str) -> Files:
    """`cells` are the gradebook's, by who. `tally` is the count of the latest batch's checks."""
    questions = {key: question for submission in submissions for key, question in submission.questions.items()}
    columns = _columns(submissions, questions)
    failed_first = sorted(columns, key=lambda column: column.passed == len(column.marks))
    mistakes = Counter(mistake for submission in submissions for mistake in _mistakes_of(submission))
    page = render(
        "class.html",
        root="",
        submissions=submissions,
        questions=questions,
        columns=sorted(
            failed_first[: max(1, min(_MOST_COLUMNS, _MOST_CELLS // len(submissions)))], key=lambda one: one.number
        ),
        problems=len(columns),
        mistakes=mistakes.most_common(),
        cells=cells,
        tally=tally,
        points_text=points_text,
    )
    files, named_in = {CLASS: page}, _finder_of_names(submissions)
    return files | {submission.page: _feedback(submission, questions, named_in) for submission in submissions}


def _mistakes_of(submission: Submission) -> list[str]:
    """Each once."""
    named = [in_words(fault.mistakes) for fault in submission.faults if fault.mistakes]
    return list(dict.fromkeys([*named, *(mark.mistake for mark in submission.marks if mark.mistake)]))


def _columns(submissions: Sequence[Submission], questions: Mapping[str, Question]) -> list[_Column]:
    columns: dict[object, _Column] = {}
    for submission in submissions:
        for mark in submission.marks:
            question = questions[mark.question]
            if question.owner and question.owner == mark.owner:
                title = question.heading or f"Each student’s problem {question.number}"
                column = columns.setdefault((question.number, title), _Column(question.number, title, "", {}))
            else:
                column = columns.setdefault(
                    question.key,
                    _Column(
                        question.number, question.title, "" if "problem" in question.asks else question.directory, {}
                    ),
                )
            column.marks.setdefault(submission.who, []).append(mark)
    return list(columns.values())


def _finder_of_names(submissions: Sequence[Submission]) -> Callable[[str], set[str]]:
    """A common problem's name= may hold a student's name."""
    names = sorted((re.escape(submission.who.casefold()) for submission in submissions), key=len, reverse=True)
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(names)})(?![^\W_])")
    return functools.cache(lambda title: set(pattern.findall(title.casefold())))


def _feedback(submission: Submission, questions: Mapping[str, Question], named_in: Callable[[str], set[str]]) -> bytes:
    """It shows the submission's own problems and the common ones, and names nobody else."""

    def title_of(mark: Mark) -> str:
        question = questions[mark.question]
        if question.is_hidden:
            return f"Hidden problem {question.number:,}"
        title = question.heading if question.owner else question.title
        if not title or named_in(title) - {submission.who.casefold()}:
            title = f"Problem {question.number:,}" if question.number else "An earlier problem"
        elif question.owner:
            title = f"{question.number:,}. {title}"
        about = ([mark.by] if has_both else []) + ([Algorithm.named(mark.search).title] if mark.search else [])
        return f"{title} ({', '.join(about)})" if about else title

    shown = [mark for mark in submission.marks if not mark.is_for_another(questions[mark.question])]
    has_both = len({mark.by for mark in shown}) > 1
    own = [mark for mark in shown if mark.message and not questions[mark.question].is_hidden]
    faults = faults_of_each_sort_first(own, questions)
    return render(
        "feedback.html",
        submission=submission,
        shown=shown,
        questions=questions,
        title_of=title_of,
        explained=[mark for mark in faults if mark.finding][:MOST_FINDINGS],
        faults=len(faults),
        most=_MOST_ROWS,
        points_text=points_text,
    )
