"""Finds the files that --solver, --function and --heuristic name among each student's."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from solvers.classroom.reading.downloads import Handed, Lacking
from solvers.judge.commands import SCRIPT, check_it_exists
from solvers.judge.programs import Program, words_of
from solvers.runtime.errors import InputError, quoted
from solvers.runtime.notices import announce


def programs_of(pattern: Program, students: Sequence[Handed]) -> list[Program]:
    """A word of the command is a student's file if any of them has one of that name."""
    words = [word for word, is_code in words_of(pattern.command) if not is_code]
    theirs = {word for word in words if any(student.has(word) for student in students)}
    if not theirs and students[1:]:
        raise InputError(f"no student's files hold any that {quoted(' '.join(words), 80)} names. Check its spelling.")
    theirs = theirs or set(filter(SCRIPT.fullmatch, words)) or {words[0]}
    if not pattern.function and words[0] not in theirs:
        check_it_exists(words[:1])
    ours = {word: str(Path(word).resolve()) for word in words if word not in theirs and os.path.exists(word)}  # noqa: PTH110
    programs = []
    for student in _latest(students, theirs):
        program = replace(pattern, name=student.who, folder=str(student.folder), is_a_students=True)
        try:
            command = (student.path_of(word) if word in theirs else ours.get(word, word) for word in pattern.command)
            programs.append(replace(program, command=tuple(command)))
        except Lacking as lack:
            programs.append(replace(program, lack=str(lack)))
    return programs


def files_of(students: Sequence[Handed], file: str) -> Iterator[tuple[str, str]]:
    """The path of each student's file of heuristics, and whose it is."""
    if students[1:] and not any(student.has(file) for student in students):
        raise InputError(f"no student's files hold {file}. Check its spelling.")
    for student in _latest(students, {file}):
        try:
            yield os.path.normpath(student.folder / student.path_of(file)), student.who
        except Lacking as lack:
            announce(f"{student.who} has no heuristic: {lack}.")


def _latest(students: Sequence[Handed], files: set[str]) -> list[Handed]:
    """Of several downloads the later wins, unless it lacks the files."""
    latest: dict[str, Handed] = {}
    for student in students:
        if student.who not in latest or all(map(student.has, files)):
            latest[student.who] = student
    return list(latest.values())
