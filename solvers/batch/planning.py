"""Decides what each problem of a batch needs, given what its folder already holds."""

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Protocol

from solvers.batch.keys import Key, heuristic_key, run_key
from solvers.batch.search_job import SearchJob, heuristics_in_play, is_of_an_earlier_submission
from solvers.batch.store import Folder
from solvers.batch.submissions import Submissions
from solvers.formats.entries import Entry, Played
from solvers.judge.host import MOST_HOSTS
from solvers.kinds.table import algorithms_named, part_of
from solvers.reports.charts.choices import FigureChoices
from solvers.reports.pages import report_fingerprint
from solvers.reports.recordings import RECORDING_SUFFIX, stem_of
from solvers.reports.subject import Files, Link, Listed
from solvers.runtime.cache import fingerprint
from solvers.runtime.errors import InputError
from solvers.search.algorithm import Algorithm
from solvers.search.problem import Problem, plan
from solvers.search.records import Audit, Test
from solvers.search.result import Json, Run
from solvers.search.settings import Settings

_FEWEST_SHARING = 8
DEFAULT_PICTURES = 200
_WORKER_MEMORY = 300_000_000  # the interpreter and its libraries


class Job(Protocol):
    """The work on one problem: parts for any workers, and then its folder's files from what they gave."""

    pictured: bool

    def parts(self) -> Sequence[Callable[[], Any]]: ...
    def finish(self, results: list, /) -> Files: ...


@dataclass(frozen=True)
class Options:
    out: Path = Path("out")
    settings: Settings = field(default_factory=Settings)
    algorithms: tuple[Algorithm, ...] | None = None
    pictures: int = DEFAULT_PICTURES
    force: bool = False
    require: tuple[Test | Literal["optimal"], ...] = ()
    submissions: Submissions = field(default_factory=Submissions)
    versus: tuple[str, ...] = ()  # two names, as they were typed
    figures: FigureChoices = field(default_factory=FigureChoices)
    prune: bool = False
    inputs: frozenset[Path] = frozenset()  # the files that were read, resolved; none is ever written over
    has_a_baseline: bool = False

    @property
    def required_tests(self) -> list[Test]:
        """Of heuristics."""
        return [test for test in self.require if test != "optimal"]

    @property
    def has_submissions(self) -> bool:
        return bool(
            self.submissions.programs or self.submissions.answers or any(own.who for own in self.settings.heuristics)
        )

    @functools.cached_property
    def heuristic_files(self) -> int:
        """Files of heuristics."""
        return len(self.settings.by_file())

    @property
    def tries_apart(self) -> bool:
        return self.heuristic_files > MOST_HOSTS

    def wants_all_states(self, entries: Sequence[Entry]) -> bool:
        """Whether a check or a mark may rest on a listing of them."""
        if self.require or self.has_submissions or self.has_a_baseline:
            return True
        return any(entry.surveyed or entry.question or (entry.expect and entry.expect.least) for entry in entries)

    def settings_for(self, entries: Sequence[Entry]) -> Settings:
        """With only the heuristics that take part in these lines."""
        if not self.settings.heuristics or not all(entry.owner for entry in entries):
            return self.settings
        own = (
            one for one in self.settings.heuristics if any(self.submissions.is_set(one.who, entry) for entry in entries)
        )
        return replace(self.settings, heuristics=tuple(own))


@functools.cache
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """One copy of each list of names, however many problems have it."""
    return names


def algorithms_of(entry: Entry, options: Options) -> tuple[str, ...]:
    """A line's `algorithms=` narrows what `--algorithms` allows. Neither leaves out a program or an answer."""
    problem = entry.searched
    if problem is None:
        return ()
    own = options.settings_for([entry]).own(problem.kind)
    names = plan(problem, entry.algorithms or options.algorithms, own)
    if entry.algorithms and options.algorithms is not None:
        allowed = plan(problem, options.algorithms, own)
        names = [name for name in names if name in allowed]
    names += [name for name in counted_searches(entry, options) if name not in names]
    return _shared((*names, *options.submissions.of([entry]).algorithms))


def counted_searches(entry: Entry, options: Options) -> list[str]:
    """With no submission, `most-expanded=` is a check: of the user's heuristics, or else of the problem's own."""
    problem = entry.searched
    if not problem or not entry.marking.most_expanded or options.has_submissions:
        return []
    usual = f"astar-{problem.usual_heuristic}" if problem.usual_heuristic else "dijkstra"
    return [usual, *(f"astar-{name}" for name in options.settings.own(problem.kind))]


def rivals_on(problem: Problem, algorithms: tuple[str, ...], options: Options) -> tuple[str, ...]:
    """The two algorithms of --versus, if both run on this problem."""
    rivals = []
    for typed in options.versus:
        own = [*problem.heuristics, *options.settings.own(problem.kind)]
        names = [name for name in algorithms if Algorithm.named(name).who == typed]
        with contextlib.suppress(InputError):
            names = names or plan(
                problem, algorithms_named(f"astar-{typed}" if typed in own else typed, tuple(own)), own
            )
        if len(names) > 1:
            raise InputError(
                f"--versus takes two algorithms, and {typed} stands for {len(names)}. Choose one, such as {names[0]}."
            )
        rivals += [name for name in names if name in algorithms]
    return _shared(tuple(rivals)) if len(set(rivals)) == 2 else ()


@dataclass(frozen=True)
class Task:
    """One problem of the batch, however many lines give it."""

    directory: str
    listed: Listed
    pictured: bool
    trace: int | None = None

    @property
    def algorithms(self) -> tuple[str, ...]:
        return self.listed.algorithms

    @property
    def drawn_from(self) -> str:
        """Changes with all that the pages show, besides the results."""
        lines = [
            (e.source, e.title, e.notes, e.choices, e.assumptions, e.doubts, e.expect, e.surveyed, e.backdrop)
            for e in self.listed.entries
        ]
        solutions = [entry.solution for entry in self.listed.entries]
        counted = any(entry.marking.most_expanded for entry in self.listed.entries)
        checked = any(entry.expect or entry.solution for entry in self.listed.entries) and self.algorithms
        return fingerprint(
            report_fingerprint(),
            lines,
            solutions,
            checked,
            counted,
            self.trace,
            self.listed.previous,
            self.listed.next,
            self.listed.shared_map,
        )

    def memory(self, options: Options) -> int:
        """About the most bytes that a worker needs for it."""
        problem, algorithms = self.listed.searched, list(map(Algorithm.named, self.algorithms))
        ours = problem.memory(algorithms, options.settings.limits) if problem else 0
        theirs = int(options.submissions.allowance.gigabytes * 1e9) if options.submissions.programs else 0
        hosts = min(options.heuristic_files, MOST_HOSTS)
        if problem and problem.code:
            hosts, ours = hosts + 1, ours + int(options.submissions.allowance.gigabytes * 1e9)
        return _WORKER_MEMORY * (1 + hosts) + max(ours, theirs)


def tasks_of(entries: list[Entry], options: Options) -> list[Task]:
    by_directory: dict[str, list[Entry]] = {}
    for entry in entries:
        by_directory.setdefault(entry.problem.directory, []).append(entry)
    links = [None, *(Link(directory, lines[0].title) for directory, lines in by_directory.items()), None]
    count, wanted, tasks = len(by_directory), min(options.pictures, len(by_directory)), []
    pictured = {place * count // wanted for place in range(wanted)}
    shared = _shared_maps(
        {directory: lines for place, (directory, lines) in enumerate(by_directory.items()) if place not in pictured}
    )
    for place, (directory, lines) in enumerate(by_directory.items()):
        names = tuple(dict.fromkeys(name for entry in lines for name in algorithms_of(entry, options)))
        listed = Listed(tuple(lines), _shared(names), links[place], links[place + 2], shared.get(directory, ""))
        is_pictured = place in pictured or (wanted > 0 and not listed.searched)  # a hunt is little without them
        tasks.append(Task(directory, listed, is_pictured, options.settings.trace))
    return tasks


def _shared_maps(unpictured: dict[str, list[Entry]]) -> dict[str, str]:
    """By directory, for the problems that are many on one map."""
    files = {
        directory: maps.map_file(entries[0].problem)
        for directory, entries in unpictured.items()
        if (maps := part_of(entries[0].problem.kind, "maps")) and not any(entry.surveyed for entry in entries)
    }
    uses = Counter(files.values())
    return {directory: file for directory, file in files.items() if file and uses[file] >= _FEWEST_SHARING}


def job_for(task: Task, folder: Folder, stored: Json | None, options: Options) -> Job | None:
    """None if the folder is up to date. Pictures, once drawn, stay."""
    problem, pictured = task.listed.problem, task.pictured or folder.pictured
    is_drawn = stored is not None and folder.drawn_from == task.drawn_from and folder.pictured == pictured
    if isinstance(problem, Played):
        played = part_of(problem.kind, "job").of(problem, task.listed, pictured, None if options.force else stored)
        return None if played.stored and is_drawn and folder.is_whole() else played

    job = _search_job(problem, task, pictured, stored, options)
    # What a program reads cannot be known, so no stored run of one is ever taken for fresh.
    has_work = job.to_run or job.to_audit or job.submissions.algorithms or job.drops_earlier_submissions
    if is_drawn and not has_work and folder.is_whole():
        return None
    for run in job.stored_runs:
        if script := folder.read(stem_of(run.algorithm) + RECORDING_SUFFIX):
            job.stored_recordings[run.algorithm] = script
    return job


def _search_job(problem: Problem, task: Task, pictured: bool, stored: Json | None, options: Options) -> SearchJob:
    settings, submissions = options.settings_for(task.listed.entries), options.submissions.of(task.listed.entries)
    runs = [Run.from_json(run) for run in stored["runs"]] if stored else []
    audits = stored["audits"] if stored else {}
    ours = [name for name in task.algorithms if name not in submissions.algorithms]
    if problem.version:
        lists_in_full = options.wants_all_states(task.listed.entries)
        settings = replace(settings, lists_in_full=lists_in_full, runs_several=len(ours) > 1)
    to_audit = _heuristics_to_audit(problem, task, pictured, settings, bool(options.required_tests))
    if not options.force and all(_is_current(problem, name, audits, settings) for name in to_audit):
        to_audit = []
    return SearchJob(
        problem,
        task.listed,
        settings,
        pictured,
        _to_run(problem, ours, runs, settings, options.force),
        to_audit,
        runs,
        audits,
        submissions,
        tries_apart=options.tries_apart,
        drops_earlier_submissions=options.prune and any(is_of_an_earlier_submission(run, task.listed) for run in runs),
    )


def _to_run(problem: Problem, wanted: list[str], stored: list[Run], settings: Settings, is_forced: bool) -> list[str]:
    fresh = {run.algorithm for run in stored if Key.parse(run.key) == run_key(problem, run.algorithm, settings)}
    stale = [name for name in wanted if is_forced or name not in fresh]
    edited = [run.algorithm for run in stored if _was_edited(problem, run, settings)]
    return list(dict.fromkeys(stale + edited))


def _was_edited(problem: Problem, run: Run, settings: Settings) -> bool:
    """Whether the run is of a user's heuristic that is given again, and has changed since."""
    own = settings.own(problem.kind).get(run.entry.heuristic or "")
    return own is not None and own.key != Key.parse(run.key).heuristic


def _is_current(problem: Problem, heuristic: str, audits: dict[str, Audit], settings: Settings) -> bool:
    audit = audits.get(heuristic, {})
    return "error" not in audit and Key.parse(audit.get("key", "")) == heuristic_key(problem, heuristic, settings)


def _heuristics_to_audit(
    problem: Problem, task: Task, pictured: bool, settings: Settings, is_required: bool
) -> list[str]:
    if settings.assumes_admissible:
        return []
    if is_required or settings.own(problem.kind) or (pictured and problem.is_worth_auditing):
        return heuristics_in_play(problem, task.algorithms, settings)
    return []
