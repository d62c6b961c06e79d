"""The programs and the handed-in answers of a batch."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from solvers.batch.kinds import court_of
from solvers.formats.entries import Entry, Rejection
from solvers.judge.confinement import Allowance
from solvers.judge.programs import Program, Reply, read_programs
from solvers.search.algorithm import Algorithm
from solvers.search.errors import InputError, quoted
from solvers.search.notices import announce
from solvers.search.problem import Problem


@dataclass(frozen=True)
class Entrants:
    programs: tuple[Program, ...] = ()
    answers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by directory, and then by who
    allowance: Allowance = field(default_factory=Allowance)  # for users' heuristics too

    @classmethod
    def named(cls, options: Sequence[str], own: Sequence[str], allowance: Allowance, travel: bool) -> "Entrants":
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
        return cls(tuple(programs.values()), {}, allowance)

    def with_answers(
        self, files: Sequence[Path], entries: Sequence[Entry], own: Sequence[str]
    ) -> tuple["Entrants", list[Rejection]]:
        if not files:
            return self, []
        from solvers.formats.answers import Answers

        sheets, name_of = Answers(entries), functools.cache(lambda who: _apart_from_ours(who, own))
        for file in dict.fromkeys(files):
            sheets.read(file)
        if absent := sheets.absent:
            announce(f"On the roster, but with no answer: {'; '.join(absent)}.")
        answers = {
            place: {name_of(who): moves for who, moves in given.items()} for place, given in sheets.by_directory.items()
        }
        people = {who for given in answers.values() for who in given}
        for name in people & {program.name for program in self.programs}:
            raise InputError(
                f"{quoted(name)} has both a program and answers. Judge them in two batches, or rename one."
            )
        return replace(self, answers=answers), sheets.rejections

    @property
    def names(self) -> list[str]:
        people = (who for given in self.answers.values() for who in given)
        return list(dict.fromkeys([*(program.name for program in self.programs), *people]))

    def of(self, problem: Problem) -> "Entrants":
        """As little as its job needs."""
        given = self.answers.get(problem.directory) if self.answers else None
        return replace(self, answers={problem.directory: given} if given else {})

    def algorithms(self, problem: Problem) -> list[str]:
        names = self.of(problem).names if self.programs or self.answers else ()
        return [Algorithm.outside(who).name for who in sorted(names, key=str.casefold)]

    def handed_in(self, problem: Problem) -> list[Reply]:
        return [
            Reply(who, "answer", moves) for given in self.of(problem).answers.values() for who, moves in given.items()
        ]


def _is_ours(name: str, own: Sequence[str]) -> bool:
    try:
        return "," not in name and bool(Algorithm.typed(name, own))
    except InputError:
        return False


def _apart_from_ours(name: str, own: Sequence[str]) -> str:
    if not _is_ours(name, own):
        return name
    announce(f"{name} names an algorithm of ours, so that entrant is called own-{name}.")
    return f"own-{name}"


@functools.lru_cache(maxsize=1)
def _question(problem: Problem) -> bytes:
    return court_of(problem).question().encode()


def ask(program: Program, problem: Problem, allowance: Allowance) -> Reply:
    return program.ask(_question(problem), allowance)
