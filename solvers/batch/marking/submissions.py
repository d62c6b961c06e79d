"""The programs and the handed-in answers of a batch."""

import functools
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from solvers.formats.entries import Entry, Rejection
from solvers.formats.marking import PLAIN, Marking
from solvers.judge.classroom.questions import each_once
from solvers.judge.classroom.roster import Roster
from solvers.judge.function import Call
from solvers.judge.orders.marker import check_it_can_mark_code
from solvers.judge.programs import Program
from solvers.judge.replies import Reply
from solvers.kinds.table import algorithms_named, checker_of, search_named, solver_for
from solvers.reports.marking.marks import Gradebook
from solvers.runtime.confinement import Allowance
from solvers.runtime.errors import InputError, quoted
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import OTHER_NAMES
from solvers.search.problem import Problem
from solvers.search.user_heuristic import UserHeuristic


class Answer(NamedTuple):
    question: str
    reply: Reply  # no other run on its problem has its run's name


class Attempt(NamedTuple):
    """A program on one problem, as one of its lines asks."""

    program: Program
    run_name: str
    marking: Marking = PLAIN
    file: str = ""


@dataclass(frozen=True)
class Submissions:
    programs: tuple[Program, ...] = ()
    answers: tuple[Answer, ...] = ()
    allowance: Allowance = field(default_factory=Allowance)  # for users' heuristics too
    owners: Mapping[str, str] = field(default_factory=dict)  # by who: their name on the roster, if they have one
    is_a_download: bool = False  # then code that belongs to nobody runs only on the common problems
    variants: Mapping[str, str] = field(default_factory=dict)  # by question: what a program's run adds to its name
    attempts: tuple[Attempt, ...] = ()  # once it is narrowed to one problem

    @classmethod
    def named(
        cls, read: Sequence[tuple[Program, bool]], own: Sequence[str], allowance: Allowance, travel: bool
    ) -> "Submissions":
        """`read` tells of each program whether the user chose its name. `own` names the user's heuristics."""
        programs: dict[str, Program] = {}
        for program, was_chosen in read:
            if was_chosen and _is_ours(program.name, own):
                raise InputError(f"{program.name} names an algorithm of ours. Call your solver my-{program.name}.")
            program = replace(program, name=_apart_from_ours(program.name, own))
            if program.name in programs:
                raise InputError(
                    f'two solvers are named {quoted(program.name)}. Tell them apart, as in "NAME=COMMAND".'
                )
            programs[program.name] = program.with_checksums() if travel else program
        return cls(tuple(programs.values()), (), allowance)

    def with_class(
        self,
        files: Sequence[Path],
        entries: Sequence[Entry],
        roster: Roster,
        own: Sequence[UserHeuristic],
        earlier: Gradebook,
    ) -> tuple["Submissions", list[Rejection]]:
        """With the answers in these files, and with whose problems each submission is set. The entries are numbered."""
        from solvers.judge.classroom.answers import Answers

        self._check_the_lines(entries)
        sheets, own_names = Answers(entries, roster, search_named), [heuristic.name for heuristic in own]
        for file in dict.fromkeys(files):
            sheets.read(file)
        if absent := sheets.absent:
            announce(f"On the roster, but not in these answers: {'; '.join(absent)}.")
        programs, answering = {program.name for program in self.programs}, {who for _, who, _ in sheets.given}
        owners = _owners(roster, programs, {one.who for one in own if one.who}, answering, self.is_a_download)
        programs |= {mark.who for mark in earlier.marks if mark.by == "program"}
        answered = {(mark.question, mark.person) for mark in earlier.marks if mark.by == "answer"}
        name_of, suffixes = functools.cache(lambda who: _apart_from_ours(who, own_names)), _suffixes(entries)
        markings, answers = {entry.question: entry.marking for entry in each_once(entries)}, []
        for (question, who, search), (moves, order, cost) in sheets.given.items():
            name, marking = name_of(who), markings[question]
            if not (moves or order or cost) and (question, (owners[who] or name).casefold()) in answered:
                continue  # an empty cell of a late sheet takes no mark away
            suffix = suffixes[question] or (" (answer)" if name in programs else "")
            suffix += f" ({Algorithm.named(search).title})" if search else ""
            marking = Marking(search, ties=marking.ties, steps=marking.steps or earlier.table_rows.get(question, 0))
            answers.append(
                Answer(question, Reply(name, "answer", moves, name + suffix, marking=marking, order=order, cost=cost))
            )
            owners[name] = owners[who]
        found = replace(self, answers=tuple(answers), owners=owners, variants=_variants(entries))
        return found._without_empty_uploads(earlier), sheets.rejections

    def _without_empty_uploads(self, earlier: Gradebook) -> "Submissions":
        """A late upload that lacks the file, such as a README alone, takes no mark away."""
        marked = {mark.person for mark in earlier.marks if mark.by == "program"}
        empty = [one for one in self.programs if one.lack and (self.owners[one.name] or one.name).casefold() in marked]
        for program in empty:
            announce(f"{program.name} keeps the earlier marks, as this upload cannot be run: {program.lack}")
        return replace(self, programs=tuple(one for one in self.programs if one not in empty))

    def _check_the_lines(self, entries: Sequence[Entry]) -> None:
        has_functions = any(program.function for program in self.programs)
        used = {name for program in self.programs for name in program.placeholders}
        for entry in each_once(entries):
            if self.programs and entry.searched:
                check_it_can_mark_code(entry.marking, entry.searched, has_functions)
            if "file" in used and not entry.file:
                raise InputError(f"{{file}} stands for a problem's own file, and {entry.source} gives none. Use {{}}.")
            if "call" in used and not entry.marking.call:
                raise InputError(
                    f"{{call}} stands for a line's call= or like=, and {entry.source} has neither. Add one."
                )

    def is_set(self, who: str, entry: Entry) -> bool:
        """A student is set their own problems and the common ones."""
        owner = self.owners.get(who, "")
        return entry.owner in ("", owner) or not (owner or self.is_a_download)

    @functools.cached_property
    def _answers_to(self) -> dict[str, list[Answer]]:
        answers: dict[str, list[Answer]] = {}
        for answer in self.answers:
            answers.setdefault(answer.question, []).append(answer)
        return answers

    def of(self, entries: Sequence[Entry]) -> "Submissions":
        """Those that take part in these lines, which give one problem."""
        if not self.programs and not self.answers:
            return self
        attempts: dict[str, Attempt] = {}
        for entry in each_once(entries):
            for program in (program for program in self.programs if self.is_set(program.name, entry)):
                name = program.name + self.variants.get(entry.question, "")
                attempts.setdefault(name, Attempt(program, name, entry.marking.for_judging, entry.file))
        answers = (answer for entry in each_once(entries) for answer in self._answers_to.get(entry.question, ()))
        return Submissions((), tuple(answers), self.allowance, attempts=tuple(attempts.values()))

    @property
    def authors(self) -> dict[str, tuple[str, Literal["program", "answer"]]]:
        """By the name of each run: whose it is, and of what sort."""
        programs = {attempt.run_name: attempt.program.name for attempt in self.attempts}
        programs |= {program.name: program.name for program in self.programs}
        return {name: (who, "program") for name, who in programs.items()} | {
            reply.run_name: (reply.who, reply.by) for _, reply in self.answers
        }

    @property
    def algorithms(self) -> list[str]:
        return [Algorithm.outside(name).name for name in sorted(self.authors, key=lambda name: (name.casefold(), name))]


def _variants(entries: Sequence[Entry]) -> dict[str, str]:
    """Where one problem is set for several searches, a program runs once for each."""
    ways: dict[str, list[Marking]] = {}
    for entry in each_once(entries):
        known = ways.setdefault(entry.problem.directory, [])
        known += [entry.marking.for_judging] if entry.marking.for_judging not in known else []
    variants = {}
    for entry in each_once(entries):
        known, marking = ways[entry.problem.directory], entry.marking.for_judging
        is_telling = marking.call and [one.call for one in known].count(marking.call) == 1
        if known[1:]:
            variants[entry.question] = f" ({marking.call if is_telling else known.index(marking) + 1})"
    return variants


def _owners(
    roster: Roster, programs: set[str], heuristics: set[str], answering: set[str], is_a_download: bool
) -> dict[str, str]:
    """By who: their name on the roster, if they have one."""
    owners = {who: roster.find(who) for who in sorted(programs | heuristics | answering)}
    for coders in (programs, heuristics):
        firsts: dict[str, str] = {}
        for who in sorted(coders):
            if owners[who] and firsts.setdefault(owners[who], who) != who:
                raise InputError(f"{firsts[owners[who]]} and {who} are both the work of {owners[who]}. Keep one.")
    judged = "judged only on the common problems" if is_a_download else "judged on everyone's problems"
    for some, result in ((programs | heuristics, judged), (answering, "added to the class")):
        if roster.names and (strangers := sorted(who for who in some if not owners[who])):
            announce(f"Not named as anyone on the roster, and so {result}: {'; '.join(strangers)}.")
    return owners


def _suffixes(entries: Sequence[Entry]) -> dict[str, str]:
    """By question: what tells an answer to it from the same student's answer to another with the same problem."""
    suffixes, owners_so_far = {}, dict[str, set[str]]()
    for entry in each_once(entries):
        owners = owners_so_far.setdefault(entry.problem.directory, set())
        is_set_again = bool(owners & {"", entry.owner} if entry.owner else owners)
        suffixes[entry.question] = f" (question {entry.number})" if is_set_again else ""
        owners.add(entry.owner)
    return suffixes


def _is_ours(name: str, own: Sequence[str]) -> bool:
    try:
        return "," not in name and name.lower() not in OTHER_NAMES and bool(algorithms_named(name, tuple(own)))
    except InputError:
        return False


def _apart_from_ours(name: str, own: Sequence[str]) -> str:
    if not _is_ours(name, own):
        return name
    announce(f"{name} names an algorithm of ours, so that submission is called own-{name}.")
    return f"own-{name}"


@functools.lru_cache(maxsize=1)
def _question(problem: Problem) -> bytes:
    return checker_of(problem).question().encode()


def ask(attempt: Attempt, problem: Problem, allowance: Allowance) -> Reply:
    program, marking = attempt.program, attempt.marking
    if program.function:
        question = pickle.dumps(Call(problem, marking.like, solver_for, allowance.seconds))
    else:
        question = _question(problem)
    values = checker_of(problem).arguments() if program.placeholders & {"start", "goal"} else {}
    reply = program.ask(question, allowance, values | {"file": attempt.file, "call": marking.call})
    return replace(reply, run_name=attempt.run_name, marking=marking)
