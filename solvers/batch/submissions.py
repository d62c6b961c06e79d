"""The programs and the handed-in answers of a batch."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from solvers.formats.entries import Entry, each_once
from solvers.formats.marking import PLAIN, Marking
from solvers.judge.function import Call
from solvers.judge.programs import Program
from solvers.judge.replies import Reply
from solvers.kinds.table import algorithms_named, checker_of, solver_for
from solvers.runtime.errors import InputError, quoted
from solvers.runtime.limits import Allowance
from solvers.runtime.notices import announce
from solvers.search.algorithm import Algorithm
from solvers.search.catalogue import OTHER_NAMES
from solvers.search.problem import Problem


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
            program = replace(program, name=apart_from_ours(program.name, own))
            if program.name in programs:
                raise InputError(
                    f'two solvers are named {quoted(program.name)}. Tell them apart, as in "NAME=COMMAND".'
                )
            programs[program.name] = program.with_checksums() if travel else program
        return cls(tuple(programs.values()), (), allowance)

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


def _is_ours(name: str, own: Sequence[str]) -> bool:
    try:
        return "," not in name and name.lower() not in OTHER_NAMES and bool(algorithms_named(name, tuple(own)))
    except InputError:
        return False


def apart_from_ours(name: str, own: Sequence[str]) -> str:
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
        (reply,) = program.call([Call(problem, marking.like, solver_for, allowance.seconds)], allowance, marking.call)
    else:
        values = checker_of(problem).arguments() if program.placeholders & {"start", "goal"} else {}
        reply = program.ask(_question(problem), allowance, values | {"file": attempt.file, "call": marking.call})
    return replace(reply, run_name=attempt.run_name, marking=marking)
