"""A program or a function that is judged, and one run of it."""

import contextlib
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import time
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from solvers.judge.function import MOST_EXPANSIONS, RESULT_FILE, Outcome
from solvers.judge.replies import Reply, with_output
from solvers.runtime.confinement import MOST_OUTPUT, Allowance, Confined, tail
from solvers.runtime.errors import quoted
from solvers.runtime.process_tags import python_running, scratch_folder

NAMED = re.compile(r"\s*([^=/\\*\"']+?)\s*=\s*(.*)", re.DOTALL)
_CODE_FOLLOWS = ("-c", "-e", "--eval")
PLACEHOLDER = re.compile(r"\{(|start|goal|file|call)}")
_LARGEST_CHECKED_FILE = 64 * 2**20


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]
    folder: str = field(default_factory=os.getcwd)
    machine: str = field(default_factory=socket.gethostname)
    checksums: tuple[tuple[str, int], ...] = ()  # of the files in the command, for a cluster
    function: str = ""  # then the command is its Python file
    helpers: str = ""  # a folder of modules that a function may import, besides its own
    answer_file: str = ""
    answer_after: str = ""
    lack: str = ""  # why it cannot be run

    @property
    def options(self) -> list[str]:
        """Those that give it alone."""
        if self.function:
            return ["--function", f"{self.command[0]}:{self.function}"]
        is_nameable = NAMED.match(f"{self.name}=") and "=" not in self.name
        given = {
            "--solver": f"{self.name}={spelt(self.command)}" if is_nameable else spelt(self.command),
            "--answer-file": self.answer_file,
            "--answer-after": self.answer_after,
        }
        return [word for option, value in given.items() if value for word in (option, value)]

    @property
    def placeholders(self) -> set[str]:
        words = [self.function, *(word for word, is_code in words_of(self.command) if not is_code)]
        return {name for word in words for name in PLACEHOLDER.findall(word)}

    @property
    def files(self) -> list[str]:
        return [word for word in self.command if os.path.isfile(os.path.join(self.folder, word))]  # noqa: PTH113, PTH118

    def with_checksums(self) -> "Program":
        files = [(word, Path(self.folder, word)) for word in self.files]
        small = [(word, file) for word, file in files if file.is_relative_to(self.folder)]
        small = [(word, file) for word, file in small if file.stat().st_size <= _LARGEST_CHECKED_FILE]
        return replace(self, checksums=tuple((word, zlib.crc32(file.read_bytes())) for word, file in small))

    def launched_with(self, values: Mapping[str, str]) -> list[str]:
        """The command as it runs. That is in a folder of its own, so its paths are written in full."""

        def filled(word: str) -> str:
            return PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), word)

        if self.function:
            file, helpers = str(Path(self.folder, self.command[0])), filter(None, [self.helpers])
            return [*python_running("solvers.judge.function"), file, filled(self.function), *helpers]
        program, *arguments = words_of(self.command)
        # Windows searches other folders than `which` does, so the program that was found is the one to start.
        found = shutil.which(Path(self.folder, program[0]) if os.path.dirname(program[0]) else program[0])  # noqa: PTH120
        return [
            str(Path(self.folder, found or program[0])),
            *(word if is_code else filled(self._in_full(word)) for word, is_code in arguments),
        ]

    def _in_full(self, word: str) -> str:
        """A path may follow an option's =, and several may be joined as in Java's class path."""
        option, sign, value = word.partition("=") if word.startswith("-") else ("", "", word)
        for paths in ([value], value.split(os.pathsep)):
            if all(path and os.path.exists(Path(self.folder, path)) for path in paths):  # noqa: PTH110 (any length)
                return option + sign + os.pathsep.join(os.path.join(self.folder, path) for path in paths)  # noqa: PTH118
        return word

    def ask(self, question: bytes, allowance: Allowance, values: Mapping[str, str] | None = None) -> Reply:
        """`values` are what {start} and the like stand for."""
        reply = Reply(self.name, "program")
        if self.lack:
            return replace(reply, fault="crash", ending=f"could not be started: {self.lack}")
        if socket.gethostname() != self.machine and self.with_checksums() != self:
            return replace(reply, fault="crash", ending=f"is not the same at {self.folder} on {socket.gethostname()}")
        if not Path(self.folder).is_dir():
            return replace(reply, fault="crash", ending=f"could not be started: there is no folder {self.folder}")
        with scratch_folder() as folder:
            file, working_folder = Path(folder, "problem.txt"), Path(folder, "work")
            file.write_bytes(question)
            working_folder.mkdir()
            command = self.launched_with({"": str(file), **(values or {})})
            try:
                with file.open("rb") as stream:
                    confined = Confined(command, self._variables, stdin=stream, cwd=working_folder)
            except OSError as error:
                return replace(reply, fault="crash", ending=f"could not be started: {error.strerror}")
            with contextlib.closing(confined):
                return self._read(_awaited(reply, confined, allowance), confined, working_folder, allowance)

    @property
    def _variables(self) -> dict[str, str]:
        """A function numbers the states as it meets them, and the referee must meet them in the same order."""
        return {"PYTHONHASHSEED": "0"} if self.function else {}

    def _read(self, reply: Reply, confined: Confined, folder: Path, allowance: Allowance) -> Reply:
        output = tail(confined.output, MOST_OUTPUT)
        if reply.fault:
            return reply if reply.errors or not self.function else replace(reply, errors=output[-400:].strip())
        if not self.function and not self.answer_file:
            return self._lacking_the_label(with_output(reply, output, output, self.answer_after))
        wanted = RESULT_FILE if self.function else self.answer_file
        if not (folder / wanted).is_file():
            ending = "ended before the function returned" if self.function else f"ended without writing {wanted}"
            return replace(reply, fault="silent", ending=ending, output=output[-400:])
        with (folder / wanted).open("rb") as stream:
            text = tail(stream, MOST_OUTPUT)
        if not self.function:
            return self._lacking_the_label(with_output(reply, output, text, self.answer_after))
        return replied(reply, Outcome(*json.loads(text)), allowance.seconds)

    def _lacking_the_label(self, reply: Reply) -> Reply:
        if reply.answer is None and self.answer_after:
            return replace(reply, fault="silent", ending=f"ended without writing {quoted(self.answer_after, 80)}")
        return reply


def replied(reply: Reply, outcome: Outcome, seconds: float) -> Reply:
    """With what a function gave."""
    reply = replace(reply, answer=outcome.answer, order=outcome.order, counts={"expanded": len(outcome.order)})
    if outcome.answer is not None:
        return reply
    limit = f"{MOST_EXPANSIONS:,} expansions" if len(outcome.order) >= MOST_EXPANSIONS else f"{seconds:g} s"
    return replace(reply, fault="time", ending=f"was stopped at the limit of {limit}")


def _awaited(reply: Reply, confined: Confined, allowance: Allowance) -> Reply:
    with confined.watched(allowance.seconds, allowance.gigabytes * 1e9):
        code = confined.process.wait()
        seconds = time.perf_counter() - confined.began
    if confined.printed > MOST_OUTPUT:
        confined.fault = "output"
    reply = replace(reply, seconds=round(seconds, 6), errors=confined.last_errors())
    if confined.fault or code:
        return replace(reply, fault=confined.fault or "crash", ending=confined.ending(allowance))
    return reply


def spelt(command: Sequence[str]) -> str:
    """For a shell. Double quotes read better round a word that holds quotes itself."""
    if os.name == "nt":
        return subprocess.list2cmdline(command)
    return " ".join(
        f'"{word}"' if "'" in word and not set(word) & set('"$`\\!') else shlex.quote(word) for word in command
    )


def words_of(command: Sequence[str]) -> list[tuple[str, bool]]:
    """Each, and whether it is a program's text, in which * and {} are its own."""
    return [
        (word, before in _CODE_FOLLOWS and not PLACEHOLDER.fullmatch(word))
        for before, word in zip(["", *command], command)
    ]
