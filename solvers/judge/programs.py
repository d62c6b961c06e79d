"""The programs that --solver names, and one run of one."""

import contextlib
import os
import re
import shlex
import shutil
import socket
import subprocess
import time
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Literal

from solvers.judge import globs
from solvers.runtime.confinement import MOST_OUTPUT, Allowance, Confined, tail
from solvers.runtime.errors import Fault, InputError, quoted
from solvers.runtime.process_tags import scratch_folder

_NAMED = re.compile(r"\s*([^=/\\*\"']+?)\s*=\s*(.*)", re.DOTALL)
_SCRIPT = re.compile(r"[^\s{}=]+\.(py|js|mjs|ts|jar|java|sh|rb|pl|lua|jl|php|r)", re.IGNORECASE)
_CODE_FOLLOWS = ("-c", "-e", "--eval")
_KEY_AND_VALUE = re.compile(r"[^\W\d][\w .()-]{0,40}=(?!>)")
_COUNT = re.compile(
    r"(?:\b(?:nodes|states)[ _]|(?<![\w.-]))(expanded|generated)\s*=\s*"
    r"(\d{1,3}(?:[,_]\d{3}){1,5}|\d{1,18}(?:\.\d*)?(?:e\+?\d\d?)?)(?![\w.])",
    re.ASCII | re.IGNORECASE,
)
_LARGEST_COUNT, _SHOWN_OF_THE_OUTPUT = 2**62, 400
_LARGEST_CHECKED_FILE = 64 * 2**20


@dataclass(frozen=True)
class Reply:
    """What a submission gave for one problem."""

    who: str
    by: Literal["program", "answer"]
    answer: str | None = None
    run_name: str = ""  # where `who` would not tell it from another reply
    counts: dict[str, int] = field(default_factory=dict)
    seconds: float | None = None
    fault: Fault | None = None  # of a program that did not end well
    ending: str = ""
    errors: str = ""
    output: str = ""  # its end
    has_more_lines: bool = False  # that might have been meant as the answer


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]
    folder: str = field(default_factory=os.getcwd)
    machine: str = field(default_factory=socket.gethostname)
    checksums: tuple[tuple[str, int], ...] = ()  # of the files in the command, for a cluster

    @property
    def option(self) -> str:
        """The value of --solver that gives it alone."""
        return (
            f"{self.name}={spelt(self.command)}"
            if _NAMED.match(f"{self.name}=") and "=" not in self.name
            else spelt(self.command)
        )

    @property
    def files(self) -> list[str]:
        return [word for word in self.command if os.path.isfile(os.path.join(self.folder, word))]  # noqa: PTH113, PTH118

    def with_checksums(self) -> "Program":
        files = [(word, Path(self.folder, word)) for word in self.files]
        small = [(word, file) for word, file in files if file.is_relative_to(self.folder)]
        small = [(word, file) for word, file in small if file.stat().st_size <= _LARGEST_CHECKED_FILE]
        return replace(self, checksums=tuple((word, zlib.crc32(file.read_bytes())) for word, file in small))

    def launched_with(self, problem_file: Path) -> list[str]:
        """The command as it runs. That is in a folder of its own, so its paths are written in full."""
        program, *arguments = _words(self.command)
        # Windows searches other folders than `which` does, so the program that was found is the one to start.
        found = shutil.which(Path(self.folder, program[0]) if os.path.dirname(program[0]) else program[0])  # noqa: PTH120
        return [
            str(Path(self.folder, found or program[0])),
            *(word if is_code else self._in_full(word).replace("{}", str(problem_file)) for word, is_code in arguments),
        ]

    def _in_full(self, word: str) -> str:
        """A path may follow an option's =, and several may be joined as in Java's class path."""
        option, sign, value = word.partition("=") if word.startswith("-") else ("", "", word)
        for paths in ([value], value.split(os.pathsep)):
            if all(path and os.path.exists(Path(self.folder, path)) for path in paths):  # noqa: PTH110 (any length)
                return option + sign + os.pathsep.join(os.path.join(self.folder, path) for path in paths)  # noqa: PTH118
        return word

    def ask(self, question: bytes, allowance: Allowance) -> Reply:
        reply = Reply(self.name, "program")
        if socket.gethostname() != self.machine and self.with_checksums() != self:
            return replace(reply, fault="crash", ending=f"is not the same at {self.folder} on {socket.gethostname()}")
        if not Path(self.folder).is_dir():
            return replace(reply, fault="crash", ending=f"could not be started: there is no folder {self.folder}")
        with scratch_folder() as folder:
            file, working_folder = Path(folder, "problem.txt"), Path(folder, "work")
            file.write_bytes(question)
            working_folder.mkdir()
            try:
                with file.open("rb") as stream:
                    confined = Confined(self.launched_with(file), stdin=stream, cwd=working_folder)
            except OSError as error:
                return replace(reply, fault="crash", ending=f"could not be started: {error.strerror}")
            with contextlib.closing(confined):
                return _awaited(reply, confined, allowance)


def _awaited(reply: Reply, confined: Confined, allowance: Allowance) -> Reply:
    with confined.watched(allowance.seconds, allowance.gigabytes * 1e9):
        code = confined.process.wait()
        seconds = time.perf_counter() - confined.began
    if confined.printed > MOST_OUTPUT:
        confined.fault = "output"
    reply = replace(reply, seconds=round(seconds, 6), errors=confined.last_errors())
    if confined.fault or code:
        return replace(reply, fault=confined.fault or "crash", ending=confined.ending(allowance))
    output = tail(confined.output, MOST_OUTPUT)
    told = {name.lower(): round(Decimal(re.sub("[,_]", "", number))) for name, number in _COUNT.findall(output)}
    lines = (_COUNT.sub("", line).strip() for line in reversed(output.splitlines()))
    answers = (line for line in lines if line and not _KEY_AND_VALUE.match(line))
    answer, before = next(answers, None), next(answers, None)
    counts = {name: count for name, count in told.items() if count < _LARGEST_COUNT}
    return replace(
        reply, answer=answer, counts=counts, output=output[-_SHOWN_OF_THE_OUTPUT:], has_more_lines=bool(before)
    )


def spelt(command: Sequence[str]) -> str:
    """For a shell. Double quotes read better round a word that holds quotes itself."""
    if os.name == "nt":
        return subprocess.list2cmdline(command)
    return " ".join(
        f'"{word}"' if "'" in word and not set(word) & set('"$`\\!') else shlex.quote(word) for word in command
    )


def _words(command: Sequence[str]) -> list[tuple[str, bool]]:
    """Each, and whether it is a program's text, in which * and {} are its own."""
    return [(word, before in _CODE_FOLLOWS and word != "{}") for before, word in zip(["", *command], command)]


def read_programs(options: Sequence[str]) -> list[tuple[Program, bool]]:
    """Each, and whether the user chose its name."""
    groups, read = [_read(option) for option in dict.fromkeys(options)], []
    uses = Counter(program.name for _, programs, _ in groups for program in programs)
    for name, programs, is_a_class in groups:
        for program in programs:
            needs_both = is_a_class and name and uses[program.name] > 1
            read.append(
                (
                    replace(program, name=f"{name}-{program.name}") if needs_both else program,
                    bool(name) and not is_a_class,
                )
            )
    return read


def _read(option: str) -> tuple[str, list[Program], bool]:
    """The name that it gives, its programs, and whether a * matched them."""
    named = _NAMED.fullmatch(option)
    if named and re.search(r"\s-|\.\w+\s", named[1] + " ") and " " in named[1]:
        named = None  # the = is in an argument
    name, text = named.groups() if named else ("", option)
    try:
        command = split_command(text, as_on_windows=os.name == "nt")
    except ValueError:
        raise InputError(f"a quote is not closed in --solver {quoted(option, 80)}. Close it.") from None
    if not command:
        raise InputError(f'--solver {quoted(option)} has no command. Write it like "mine=python solve.py".')
    if shell_word := next((word for word in command if word in ("|", "<", ">", "&&", ";")), None):
        raise InputError(
            f"--solver uses no shell, so {shell_word} means nothing there. Put such a command in a script."
        )
    words = [(os.path.expanduser(word), is_code) for word, is_code in _words(command)]  # noqa: PTH111
    command, patterns = [word for word, _ in words], [word for word, is_code in words if "*" in word and not is_code]
    _check_it_exists(command)
    if not patterns:
        program = Program(name, tuple(command))
        return (
            name,
            [replace(program, name=name or Path((program.files or command)[-1 if program.files else 0]).stem)],
            False,
        )
    programs = [
        Program(
            globs.name_of(parts, path), tuple(_filled(word, parts) if word in patterns else word for word in command)
        )
        for path, parts in globs.matches(patterns[0]).items()
    ]
    return name, programs, True


def split_command(text: str, as_on_windows: bool) -> list[str]:
    """On Windows a backslash belongs to a path, and so does an apostrophe."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if as_on_windows:
        words.escape, words.quotes = "", '"'
    return list(words)


def _filled(pattern: str, parts: tuple[str, ...]) -> str:
    matched = iter(parts)
    return re.sub(r"\*+", lambda star: next(matched, star[0]), pattern)


def _check_it_exists(command: list[str]) -> None:
    program = command[0]
    if "*" not in program and not shutil.which(program):
        mend = "Check its name."
        if Path(program).is_file():
            mend = f"Write ./{program} if it is a program, or put its interpreter first, as in python {program}."
        raise InputError(f"--solver: there is no command {quoted(program, 80)} to run. {mend}")
    script = next((word for word in command[1:2] if "*" not in word and _SCRIPT.fullmatch(word)), None)
    if script and not Path(script).exists():
        raise InputError(f"--solver: there is no file {script}. Check the path.")
