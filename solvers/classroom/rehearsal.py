"""--rehearse: what our own right and wrong searches would score on a list, before it is set."""

import codecs
import functools
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from solvers.batch.runner import Runner
from solvers.batch.workers import Workers
from solvers.classroom.marks.book import Book, Mark, Probed, Question
from solvers.classroom.marks.marking import marks_of
from solvers.classroom.marks.submissions import points_text, submissions_of
from solvers.classroom.probing import Probe, judged, outcome_of, probes_by_search, with_free_ties
from solvers.classroom.reports.sheets import as_csv
from solvers.formats.entries import Entry
from solvers.judge.function import Call, call_function
from solvers.judge.hosted import where_it_may_run
from solvers.judge.orders import specimens
from solvers.judge.orders.disciplines import Discipline, Face, discipline_of, mistaken
from solvers.judge.orders.marker import forms_for_code
from solvers.judge.programs import Program, replied
from solvers.judge.referee import Referee
from solvers.judge.replies import Reply
from solvers.judge.watched import Watched
from solvers.kinds.table import checker_of, solver_for
from solvers.search.algorithm import Algorithm
from solvers.search.records import Judgement
from solvers.search.result import Limits
from solvers.search.settings import Settings

REHEARSAL = "rehearsal.csv"
_TURNS = 3  # of the time limit, for a user's problem: the specimen's search, ours, and the marking
_A_FUNCTION = Program("", ("",), function="search")
RIGHT, ZERO = "none", "a heuristic of 0"


class Row(NamedTuple):
    like: str
    mistake: str
    score: float
    out_of: float
    caught_by: str

    def __str__(self) -> str:
        who = f"{self.like}, {'no mistake' if self.mistake == RIGHT else self.mistake}" if self.like else self.mistake
        score = f"{who}: {points_text(self.score)} of {points_text(self.out_of)}"
        if self.caught_by:
            return f"{score}, {'failed' if self.mistake == RIGHT else 'caught'} by {self.caught_by}."
        return f"{score}." if self.mistake == RIGHT else f"{score}. Nothing catches it."


def as_a_sheet(rows: Sequence[Row]) -> bytes:
    cells = ((*row[:2], points_text(row.score), points_text(row.out_of), row.caught_by) for row in rows)
    return as_csv([Row._fields, *cells]).removeprefix(codecs.BOM_UTF8)  # as results.csv has none


def rehearse(
    questions: Sequence[Entry],
    pattern: Program | None,
    has_heuristics: bool,
    require: Collection[str],
    runner: Runner,
    workers: Workers,
) -> list[Row]:
    """As the first student would be marked. `pattern` is what their code is like; by default, a function."""
    owner = next((entry.owner for entry in questions if entry.owner), "")
    lines = [entry for entry in questions if entry.owner in ("", owner)]
    rehearsal, rows = _Rehearsal(list(map(Question.of, lines)), require, runner, workers), []
    try:
        for _, _, of_a_search, probes in probes_by_search([pattern or _A_FUNCTION], lines, runner, workers):
            rows += rehearsal.of_a_search(of_a_search, probes)
        # A line with like= marks a search. It marks a heuristic too only if it counts expansions, or one is given.
        counted = [line for line in lines if not line.marking.like or line.marking.most_expanded or has_heuristics]
        if counted:
            rows.append(rehearsal.of_no_heuristic(counted))
    except InterruptedError:
        return []
    return rows


class _Rehearsal:
    def __init__(
        self, questions: Sequence[Question], require: Collection[str], runner: Runner, workers: Workers
    ) -> None:
        self._questions, self._require = {question.key: question for question in questions}, require
        self._allowance = runner.options.submissions.allowance
        self._runner, self._workers = runner, workers

    def of_a_search(self, lines: Sequence[Entry], probes: Sequence[Probe]) -> list[Row]:
        """The lines all ask for one search."""
        mistakes = _specimens(lines[0])
        seconds, like = self._allowance.seconds, Algorithm.named(lines[0].marking.like).search.name
        rows = []
        for mistake, discipline in mistakes.items():
            # A line's rules may make another form the right one, and so another the wrong one.
            calls = [
                self._hosted(entry, _searched, _specimens(entry).get(mistake, discipline), seconds) for entry in lines
            ]
            *marks, probed = self._results([*calls, functools.partial(_probed, probes, mistake, discipline, seconds)])
            rows.append(self._row(like, mistake, marks, [probed]))
        return rows

    def of_no_heuristic(self, lines: Sequence[Entry]) -> Row:
        marks = self._results([self._hosted(entry, _with_no_heuristic, self._allowance.seconds) for entry in lines])
        return self._row("", ZERO, marks, [])

    def _hosted(self, entry: Entry, function: Callable[..., Mark], *arguments: object) -> Callable[[], Mark]:
        assert entry.searched
        work = functools.partial(function, entry, self._require, *arguments)
        return functools.partial(where_it_may_run, entry.searched, self._allowance, _TURNS, work)

    def _results(self, calls: list) -> list:
        results = self._runner.results_of(self._workers, calls)
        if self._runner.interrupted:
            raise InterruptedError
        if None in results:
            raise OSError("the rehearsal was not finished, as a worker failed")
        return results

    def _row(self, like: str, mistake: str, marks: list[Mark], probed: list[Probed]) -> Row:
        (submission,) = submissions_of(Book(self._questions, marks, probed))
        catchers = [self._questions[mark.question].title for mark in marks if not mark.passes]
        catchers += [f"a probe ({one.probe})" for one in probed if one.message]
        return Row(like, mistake, submission.score, submission.out_of, "; ".join(catchers))


def _specimens(line: Entry | Probe) -> dict[str, Discipline]:
    """By its mistake. There is none for a search that cannot be followed."""
    problem = line.searched if isinstance(line, Entry) else line.problem
    assert problem
    ours = discipline_of(Algorithm.named(line.marking.like), problem)
    if not ours:
        return {}
    right_forms = forms_for_code(with_free_ties(line.marking), problem)
    wrong = {mistake: forms[0] for mistake, forms in mistaken(right_forms).items()}  # one form of each will do
    return {RIGHT: ours, **wrong}


def _reply(discipline: Discipline, call: Call) -> Reply:
    def function(problem: Watched) -> specimens.Node | None:
        face = Face(problem.start, problem.is_goal, problem.successors, problem.heuristic)
        return specimens.search(discipline, specimens.TIE_BREAKS[0], face)

    return replied(Reply("specimen", "program"), call_function(function, call), call)


def _searched(entry: Entry, require: Collection[str], discipline: Discipline, seconds: float) -> Mark:
    assert entry.searched
    reply = _reply(discipline, Call(entry.searched, entry.marking.like, solver_for, seconds))
    free = replace(with_free_ties(entry.marking), steps=entry.marking.steps)
    run = Referee(checker_of(entry.searched), solver_for, Settings()).judge(replace(reply, marking=free))
    ((_, mark),) = marks_of(entry.question, [run], {}, entry.marking, require)
    return mark._replace(tested="search")


def _probed(probes: Sequence[Probe], mistake: str, discipline: Discipline, seconds: float) -> Probed:
    replies = [_reply(_specimens(probe).get(mistake, discipline), probe.call(seconds)) for probe in probes]
    return outcome_of(judged(probes, replies), Probed("specimen", "", "search"))


def _with_no_heuristic(entry: Entry, require: Collection[str], seconds: float) -> Mark:
    """A* with a heuristic of 0 is Dijkstra's search."""
    assert entry.searched
    settings = Settings(Limits(seconds=seconds), audits_large_spaces=False, measures_depth=False)
    run, judgement = solver_for(entry.searched, settings).run("dijkstra"), Judgement(who="specimen", by="heuristic")
    referee = Referee(checker_of(entry.searched), solver_for, Settings(), [run])
    referee.examiner.note_our_count(judgement)
    ((_, mark),) = marks_of(entry.question, [referee.weigh(run, judgement)], {}, entry.marking, require)
    return mark
