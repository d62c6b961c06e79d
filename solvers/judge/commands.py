"""Makes programs of what --solver and --function say: one, or one for each student."""

import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from solvers.judge import globs
from solvers.judge.programs import NAMED, Program, words_of
from solvers.runtime.errors import InputError, quoted

SCRIPT = re.compile(r"[^\s{}=]+\.(py|js|mjs|ts|jar|java|sh|rb|pl|lua|jl|php|r)", re.IGNORECASE)


def read_programs(
    solvers: Sequence[str], functions: Sequence[str] = (), located: Callable[[str], str] = str
) -> list[tuple[Program, bool]]:
    """Each, and whether the user chose its name. `located` gives the path for a word that names a file."""
    solvers, functions = list(dict.fromkeys(solvers)), list(dict.fromkeys(functions))
    groups = [*(_read(one, located) for one in solvers), *(_read_function(one, located) for one in functions)]
    read = []
    uses = Counter(program.name for _, programs, _ in groups for program in programs)
    for name, programs, is_a_class in groups:
        for program in programs:
            needs_both = is_a_class and name and uses[program.name] > 1
            full_name = f"{name}-{program.name}" if needs_both else program.name
            read.append((replace(program, name=full_name), bool(name) and not is_a_class))
    return read


def read_pattern(solvers: Sequence[str], functions: Sequence[str]) -> Program | None:
    """What each student's program is like. Its files are not looked for."""
    patterns = {*(Program("", tuple(_split(option)[1])) for option in solvers), *map(_function, functions)}
    if len(patterns) > 1:
        raise InputError(
            "a class takes one --solver or --function. For several searches, write {call} in it, and give "
            "each line its like= or call=."
        )
    return next(iter(patterns), None)


def _function(option: str) -> Program:
    file, _, name = option.rpartition(":")
    if not file or not name.replace("{call}", "call").isidentifier():
        raise InputError(f"--function {option} is not FILE.py:NAME. Write it like search.py:astar.")
    return Program(name, (os.path.expanduser(file),), function=name, helpers=(os.getcwd(),))  # noqa: PTH109, PTH111


def _read_function(option: str, located: Callable[[str], str]) -> tuple[str, list[Program], bool]:
    pattern = _function(option)
    file = located(pattern.command[0])
    if "*" in file:
        programs = [
            replace(
                pattern, name=globs.name_of(parts, path), command=(path,), own=(globs.own_part(file, path),), helpers=()
            )
            for path, parts in globs.matches(file).items()
        ]
        return pattern.name, programs, True
    if not Path(file).is_file():
        raise InputError(f"--function: there is no file {file}. Check the path.")
    name = Path(file).stem if "{call}" in pattern.name else f"{Path(file).stem}.{pattern.name}"
    return "", [replace(pattern, name=name, command=(file,))], False


def _split(option: str) -> tuple[str, list[str]]:
    """The name that it gives, and its command."""
    named = NAMED.fullmatch(option)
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
    return name, list(map(os.path.expanduser, command))


def _read(option: str, located: Callable[[str], str]) -> tuple[str, list[Program], bool]:
    """The name that it gives, its programs, and whether a * matched them."""
    name, words = _split(option)
    command = [word if is_code else located(word) for word, is_code in words_of(words)]
    patterns = [word for word, is_code in words_of(command) if "*" in word and not is_code]
    check_it_exists(command)
    if not patterns:
        program = Program(name, tuple(command))
        return (
            name,
            [replace(program, name=name or Path((program.files or command)[-1 if program.files else 0]).stem)],
            False,
        )
    programs = []
    for path, parts in globs.matches(patterns[0]).items():
        filled = {pattern: _filled(pattern, parts) for pattern in patterns}
        own = tuple(dict.fromkeys(globs.own_part(pattern, word) for pattern, word in filled.items()))
        programs.append(Program(globs.name_of(parts, path), tuple(filled.get(word, word) for word in command), own=own))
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


def check_it_exists(command: list[str]) -> None:
    program = command[0]
    if "*" not in program and not shutil.which(program):
        mend = "Check its name."
        if Path(program).is_file():
            mend = f"Write ./{program} if it is a program, or put its interpreter first, as in python {program}."
        raise InputError(f"--solver: there is no command {quoted(program, 80)} to run. {mend}")
    script = next((word for word in command[1:2] if "*" not in word and SCRIPT.fullmatch(word)), None)
    if script and not Path(script).exists():
        raise InputError(f"--solver: there is no file {script}. Check the path.")
