"""A program or a function that is judged, and one run of it."""

import contextlib
import json
import os
import pickle
import re
import shlex
import shutil
import socket
import subprocess
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from solvers.judge.function import RESULT_FILE, Call, Outcome
from solvers.judge.replies import Reply, expansions_in, with_output
from solvers.runtime.errors import quoted
from solvers.runtime.limits import MOST_OUTPUT, Allowance, Supervised, tail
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
    helpers: tuple[str, ...] = ()  # folders of modules that a function may import, besides its own
    answer_file: str = ""
    answer_after: str = ""
    is_an_adapter: bool = False  # its file is the course's
    lack: str = ""  # why it cannot be run
    own: tuple[str, ...] = ()  # if it came from a download or a *: that student's files and folders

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

    def as_its_author_has_it(self) -> "Program":
        """With no path of this machine."""
        places = (Path(self.folder, path).resolve() for path in (*self.own, "."))
        homes = [place if place.is_dir() else place.parent for place in places]

        def shortened(word: str) -> str:
            file = Path(self.folder, word).resolve()
            home = next((home for home in homes if file.is_relative_to(home)), None)
            return str(file.relative_to(home)) if home else Path(word).name

        return replace(self, command=tuple(shortened(word) if word in self.files else word for word in self.command))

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
            file = str(Path(self.folder, self.command[0]))
            return [*python_running("solvers.judge.function"), file, filled(self.function), *self.helpers]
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
        """For a program. `values` are what {start} and the like stand for."""
        with self._run(question, allowance, values or {}) as (reply, output, folder):
            if reply.fault in ("time", "memory"):
                return replace(reply, order=expansions_in(output.rpartition("\n")[0]) or None)
            if reply.fault or not folder:
                return reply
            if not self.answer_file:
                return self._lacking_the_label(with_output(reply, output, output, self.answer_after))
            if not (folder / self.answer_file).is_file():
                ending = f"ended without writing {self.answer_file}"
                return replace(reply, fault="silent", ending=ending, output=output[-400:])
            return self._lacking_the_label(
                with_output(reply, output, _text(folder / self.answer_file), self.answer_after)
            )

    def call(self, calls: Sequence[Call], allowance: Allowance, name: str) -> list[Reply]:
        """For a function. One process makes all the calls. `name` is what {call} stands for."""
        with self._run(pickle.dumps(calls), allowance, {"call": name}) as (reply, output, folder):
            files = (folder and folder / RESULT_FILE.format(place) for place in range(len(calls)))
            outcomes = [_outcome_in(file) if file else None for file in files]
        if reply.fault:
            reply = replace(reply, errors=reply.errors or output[-400:].strip())
        return [_of_a_call(reply, call, outcome, output) for call, outcome in zip(calls, outcomes)]

    @contextlib.contextmanager
    def _run(
        self, question: bytes, allowance: Allowance, values: Mapping[str, str]
    ) -> Iterator[tuple[Reply, str, Path | None]]:
        """How it ended, what it printed, and the folder that it ran in, if it could be started."""
        reply = Reply(self.name, "program")
        if obstacle := self._obstacle():
            yield replace(reply, fault="crash", ending=obstacle), "", None
            return
        with scratch_folder() as folder:
            file, working_folder = Path(folder, "problem.txt"), Path(folder, "work")
            file.write_bytes(question)
            working_folder.mkdir()
            command = self.launched_with({"": str(file), **values})
            own = self.own and (*self.own, str(file), *([values["file"]] if "file" in self.placeholders else []))
            enclosure = allowance.enclosure(own, _paths_in(command[1:]), str(working_folder))
            try:
                with file.open("rb") as stream:
                    child = Supervised(command, self._variables, enclosure, stdin=stream, cwd=working_folder)
            except OSError as error:
                yield replace(reply, fault="crash", ending=f"could not be started: {error.strerror}"), "", None
                return
            with contextlib.closing(child):
                reply = _awaited(reply, child, allowance)
                errors = reply.errors.replace(f"{folder}{os.sep}", "")
                yield replace(reply, errors=errors), tail(child.output, MOST_OUTPUT), working_folder

    def _obstacle(self) -> str:
        if self.lack:
            return f"could not be started: {self.lack}"
        if socket.gethostname() != self.machine and self.with_checksums() != self:
            return f"is not the same at {self.folder} on {socket.gethostname()}"
        if not Path(self.folder).is_dir():
            return f"could not be started: there is no folder {self.folder}"
        return ""

    @property
    def _variables(self) -> dict[str, str]:
        """A function numbers the states as it meets them, and the referee must meet them in the same order."""
        return {"PYTHONHASHSEED": "0"} if self.function else {}

    def _lacking_the_label(self, reply: Reply) -> Reply:
        if reply.answer is None and self.answer_after:
            return replace(reply, fault="silent", ending=f"ended without writing {quoted(self.answer_after, 80)}")
        return reply


def _text(file: Path) -> str:
    with file.open("rb") as stream:
        return tail(stream, MOST_OUTPUT)


def _paths_in(words: Sequence[str]) -> list[str]:
    """Those that `launched_with` has written in full."""
    values = (word.partition("=")[2] if word.startswith("-") else word for word in words)
    paths = (path for value in values for path in value.split(os.pathsep) if Path(path).is_absolute())
    return list(filter(os.path.exists, paths))


def _outcome_in(file: Path) -> Outcome | None:
    """The student's code could have written anything there."""
    with contextlib.suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
        if file.is_file():
            order, returned, has_estimated, is_final, counts = json.loads(_text(file))
            returned = list(map(str, returned)) if isinstance(returned, list) else returned
            counts = counts and {name: int(counts[name]) for name in ("expanded", "generated")}
            return Outcome(list(map(int, order)), returned, bool(has_estimated), bool(is_final), counts)
    return None


def _of_a_call(ended: Reply, call: Call, outcome: Outcome | None, output: str) -> Reply:
    """`ended` tells how the process ended, which may have been after this call."""
    if outcome and outcome.is_final:
        return replied(replace(ended, fault=None, ending=""), outcome, call)
    if outcome and ended.fault in ("time", "memory"):
        return replace(ended, order=outcome.order)
    if ended.fault:
        return ended
    return replace(ended, fault="silent", ending="ended before the function returned", output=output[-400:])


def replied(reply: Reply, outcome: Outcome, call: Call) -> Reply:
    """With what a function gave."""
    counts = outcome.counts or {"expanded": len(outcome.order)}
    reply = replace(reply, order=outcome.order, counts=counts, has_estimated=outcome.has_estimated)
    match outcome.returned:
        case list(actions):
            return replace(reply, answer=", ".join(actions), actions=actions)
        case str(text):
            return replace(reply, answer=text)
        case float(cost):
            return replace(reply, answer=f"{cost:.15g}", cost=f"{cost:.15g}" if not call.like else None)
    is_too_long = len(outcome.order) >= call.most_expansions
    limit = f"{call.most_expansions:,} expansions" if is_too_long else f"{call.seconds:g} s"
    return replace(reply, fault="time", ending=f"was stopped at the limit of {limit}")


def _awaited(reply: Reply, child: Supervised, allowance: Allowance) -> Reply:
    with child.watched(allowance.seconds, allowance.gigabytes * 1e9):
        code = child.process.wait()
        seconds = time.perf_counter() - child.began
    if child.printed > MOST_OUTPUT:
        child.fault = "output"
    reply = replace(reply, seconds=round(seconds, 6), errors=child.last_errors())
    if child.fault or code:
        return replace(reply, fault=child.fault or "crash", ending=child.ending(allowance))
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
