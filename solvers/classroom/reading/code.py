"""Finds the code that --solver, --function, --heuristic and --problem name: the user's, or each student's."""

import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from solvers.classroom.reading.course import Course
from solvers.classroom.reading.downloads import Handed, Lacking
from solvers.judge import globs
from solvers.judge.commands import SCRIPT, check_it_exists, read_pattern, read_programs
from solvers.judge.heuristics import Found
from solvers.judge.programs import Program, words_of
from solvers.runtime.errors import InputError, quoted
from solvers.runtime.notices import announce


class Finder:
    def __init__(self, students: Sequence[Handed], course: Course | None) -> None:
        """A student is there once for each download that has them."""
        self.students, self._course = students, course
        self._homes: dict[Path, Path] = {}  # by a student's folder: where the course's files lie in it

    def is_the_courses(self, word: str) -> bool:
        return bool(self._course and self._course.has(word))

    def is_a_students(self, word: str) -> bool:
        return not self.is_the_courses(word) and any(student.has(word) for student in self.students)

    def located(self, word: str) -> str:
        return self._course.located(word) if self._course else word

    def programs(self, solvers: Sequence[str], functions: Sequence[str]) -> list[tuple[Program, bool]]:
        """Each, and whether the user chose its name."""
        if not self.students:
            return [
                (self._by_the_course(one), is_named)
                for one, is_named in read_programs(solvers, functions, self.located)
            ]
        pattern = read_pattern(solvers, functions)
        return [(program, False) for program in self._programs_like(pattern)] if pattern else []

    def _by_the_course(self, program: Program) -> Program:
        course = self._course
        if not course:
            return program
        if not program.own:
            return replace(program, helpers=(str(course.folder.resolve()), *program.helpers))
        own, copy = program.own[0], str(course.beside(program.own[0]))
        command = tuple(course.moved(word, own) for word in program.command)
        return replace(program, command=command, own=(copy, *program.own), helpers=(copy,))

    def _files_among(self, words: list[str]) -> list[str]:
        """The words of a command that name what lies in a student's folder: their own files, or the course's."""
        if found := [word for word in words if word == "." or self.is_the_courses(word) or self.is_a_students(word)]:
            return found
        if len(self.students) > 1:
            raise InputError(
                f"no student's files hold any that {quoted(' '.join(words), 80)} names. Check its spelling."
            )
        # A single student may simply lack the file, and is then told which. It is the script, or else the program.
        return list(filter(SCRIPT.fullmatch, words)) or words[:1]

    def _programs_like(self, pattern: Program) -> Iterator[Program]:
        words = [word for word, is_code in words_of(pattern.command) if not is_code]
        beside = self._files_among(words)
        if not pattern.function and words[0] not in beside:
            check_it_exists(words[:1])
        # A program runs in another folder, so the instructor's own files are named in full.
        # A link is not followed, as a virtual environment's Python is one.
        in_full = {word: str(Path(word).absolute()) for word in words if word not in beside and os.path.exists(word)}  # noqa: PTH110
        pattern = replace(pattern, is_an_adapter=any(map(self.is_the_courses, words)))
        for student, paths in self._paths_of_each(beside):
            folder = str(student.folder)
            program = replace(pattern, name=student.who, folder=folder, own=(folder,), helpers=())
            if isinstance(paths, Lacking):
                yield replace(program, lack=str(paths))
            else:
                command = tuple((paths | in_full).get(word, word) for word in pattern.command)
                yield replace(program, command=command, helpers=(str(self._homes[student.folder]),))

    def heuristic_files(self, file: str) -> Iterator[Found]:
        if self.students:
            for found in self.files_of_each(file):
                if found.lack:
                    announce(f"{found.who} has no heuristic: {found.lack}.")
                else:
                    yield found
        elif "*" not in file:
            yield Found(os.path.normpath(self.located(file)))
        else:
            for path, parts in globs.matches(file).items():
                who, own = globs.name_of(parts, path), globs.own_part(file, path)
                if self._course:
                    yield Found(self._course.moved(path, own), who, (str(self._course.beside(own)), own))
                else:
                    yield Found(path, who, (own,))

    def files_of_each(self, file: str) -> Iterator[Found]:
        if self.students[1:] and not self.is_the_courses(file) and not self.is_a_students(file):
            raise InputError(f"no student's files hold {file}. Check its spelling.")
        for student, paths in self._paths_of_each([file]):
            if isinstance(paths, Lacking):
                yield Found("", student.who, lack=str(paths))
            else:
                yield Found(os.path.normpath(student.folder / paths[file]), student.who, (str(student.folder),))

    def _paths_of_each(self, words: Sequence[str]) -> Iterator[tuple[Handed, dict[str, str] | Lacking]]:
        """Of several downloads the later wins, unless it lacks the files."""
        named = [word for word in words if word != "." and not self.is_the_courses(word)]
        imported = list(filter(self.is_a_students, self._course.imports_of(words))) if self._course else []
        needed, latest = named + imported, dict[str, Handed]()
        for student in self.students:
            if student.who not in latest or not needed or any(map(student.has, needed)):
                latest[student.who] = student
        for student in latest.values():
            try:
                paths = {word: student.path_of(word) for word in named}
                home = self._set_up_the_home(student, named, imported).relative_to(student.folder).as_posix()
            except Lacking as lack:
                yield student, lack
            else:
                yield student, {word: f"./{Path(home, word).as_posix()}" for word in words} | paths

    def _set_up_the_home(self, student: Handed, named: list[str], imported: list[str]) -> Path:
        """Lay the course's files in the folder of the student's code. Give that folder, and note it in `_homes`."""
        wanted = named or [file for file in imported if student.has(file)] or imported[:1]
        paths = [student.folder / student.path_of(file) for file in wanted]
        if student.folder not in self._homes:
            self._homes[student.folder] = paths[0].parent if paths else student.folder / student.highest_folder
            if self._course:
                self._course.lay_in(self._homes[student.folder])
        home = self._homes[student.folder]
        for file in filter(student.has, imported):  # under the name by which the course imports it
            if (source := student.folder / student.path_of(file)) != home / file:
                shutil.copy(source, home / file)
        return home
