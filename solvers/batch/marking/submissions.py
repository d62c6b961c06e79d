"""The programs and the handed-in answers of a batch."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from solvers.formats.entries import Entry, Rejection
from solvers.judge.programs import Program, Reply, read_programs
from solvers.judge.questions import each_once
from solvers.judge.roster import Roster
from solvers.kinds.table import algorithms_named, checker_of
from solvers.reports.marking.marks import Mark
from solvers.runtime.confinement import Allowance
from solvers.runtime.errors import InputError, quoted
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import OTHER_NAMES
from solvers.search.problem import Problem
from solvers.search.user_heuristic import UserHeuristic


class Answer(NamedTuple):
    who: str
    question: str
    moves: str
    run_name: str  # no other run on its problem has it


@dataclass(frozen=True)
class Submissions:
    programs: tuple[Program, ...] = ()
    answers: tuple[Answer, ...] = ()
    allowance: Allowance = field(default_factory=Allowance)  # for users' heuristics too
    owners: Mapping[str, str] = field(default_factory=dict)  # by who: their name on the roster, if they have one

    @classmethod
    def named(cls, options: Sequence[str], own: Sequence[str], allowance: Allowance, travel: bool) -> "Submissions":
        """`options` are those of --solver, and `own` the names of the user's heuristics."""
        programs: dict[str, Program] = {}
        for program, was_chosen in read_programs(options):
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
        self, files: Sequence[Path], entries: Sequence[Entry], own: Sequence[UserHeuristic], earlier: Sequence[Mark]
    ) -> tuple["Submissions", list[Rejection]]:
        """With the answers in these files, and with whose problems each submission is set. The entries are numbered."""
        from solvers.judge.answers import Answers

        sheets, own_names = Answers(entries), [heuristic.name for heuristic in own]
        for file in dict.fromkeys(files):
            sheets.read(file)
        if absent := sheets.absent:
            announce(f"On the roster, but not in these answers: {'; '.join(absent)}.")
        programs = {program.name for program in self.programs}
        owners = _owners(sheets.roster, programs, {one.who for one in own if one.who}, {who for _, who in sheets.given})
        programs |= {mark.who for mark in earlier if mark.by == "program"}
        answered = {(mark.question, mark.person) for mark in earlier if mark.by == "answer"}
        name_of, suffixes = functools.cache(lambda who: _apart_from_ours(who, own_names)), _suffixes(entries)
        answers = []
        for (question, who), moves in sheets.given.items():
            if not moves and (question, (owners[who] or name_of(who)).casefold()) in answered:
                continue  # an empty cell of a late sheet takes no mark away
            suffix = suffixes[question] or (" (answer)" if name_of(who) in programs else "")
            answers.append(Answer(name_of(who), question, moves, name_of(who) + suffix))
            owners[name_of(who)] = owners[who]
        return replace(self, answers=tuple(answers), owners=owners), sheets.rejections

    def is_set(self, who: str, entry: Entry) -> bool:
        """A student is set their own problems and the common ones."""
        return not entry.owner or self.owners.get(who, "") in ("", entry.owner)

    @functools.cached_property
    def _answers_to(self) -> dict[str, list[Answer]]:
        answers: dict[str, list[Answer]] = {}
        for answer in self.answers:
            answers.setdefault(answer.question, []).append(answer)
        return answers

    def of(self, entries: Sequence[Entry]) -> "Submissions":
        """Those that take part in these lines."""
        if not self.programs and not self.answers:
            return self
        programs = (program for program in self.programs if any(self.is_set(program.name, entry) for entry in entries))
        answers = (answer for entry in each_once(entries) for answer in self._answers_to.get(entry.question, ()))
        return Submissions(tuple(programs), tuple(answers), self.allowance)

    @property
    def algorithms(self) -> list[str]:
        names = {*(program.name for program in self.programs), *(answer.run_name for answer in self.answers)}
        return [Algorithm.outside(name).name for name in sorted(names, key=lambda name: (name.casefold(), name))]


def _owners(roster: Roster, programs: set[str], heuristics: set[str], answering: set[str]) -> dict[str, str]:
    """By who: their name on the roster, if they have one."""
    owners = {who: roster.find(who) for who in sorted(programs | heuristics | answering)}
    for coders in (programs, heuristics):
        firsts: dict[str, str] = {}
        for who in sorted(coders):
            if owners[who] and firsts.setdefault(owners[who], who) != who:
                raise InputError(f"{firsts[owners[who]]} and {who} are both the work of {owners[who]}. Keep one.")
    for some, result in ((programs | heuristics, "judged on everyone's problems"), (answering, "added to the class")):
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


def ask(program: Program, problem: Problem, allowance: Allowance) -> Reply:
    return program.ask(_question(problem), allowance)
