"""The lines `problem NAME`, and the problems of --problem that no line names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import ClassVar, cast

from solvers.formats.entries import Entry, Item
from solvers.formats.text import text_of
from solvers.kinds.custom.reading import OUR_OPTIONS, Definitions, ProblemLine
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.kind import KindReading, ListLine, ProblemList
from solvers.kinds.reading.reader import Reader, guarded
from solvers.runtime.errors import InputError


class CustomReading(KindReading):
    forms: ClassVar = {"problem": OUR_OPTIONS}

    def parse(self, text: str, folder: Path) -> ListLine | None:
        line = ProblemLine.parse(text)
        return line and ListLine("problem", text, line.options)

    def of_a_line(self, reader: Reader, line: ListLine, place: Place, within: ProblemList) -> Iterator[Item]:
        return _entries(reader, cast(ProblemLine, ProblemLine.parse(line.subject)), place)

    def unasked(self, reader: Reader) -> Iterator[Item]:
        for file, line in _definitions_of(reader).unused():
            place = Place(file, Path(), PurePath(file), PurePath(), named_at=f"{file}:1")
            yield from guarded(place, 1, partial(_entries, reader, line, place))


def _definitions_of(reader: Reader) -> Definitions:
    return cast(Definitions, reader.definitions or Definitions())


def _entries(reader: Reader, line: ProblemLine, place: Place) -> Iterator[Item]:
    def text_in(name: str) -> str:
        data = reader.contents.beside(place.folder)(name)
        if data is None:
            raise InputError(f"cannot read {place.folder / name}: there is no such file. Check the path.")
        reader.named_files.add((place.folder / name).resolve())
        return "\n".join(text_of(data).splitlines()) + "\n"

    options = reader.options_for("problem", place.options)
    for problem in _definitions_of(reader).problems(line._replace(options=options), text_in):
        note = f"Made by {line.name} in {problem.code and problem.code.main.file}."
        entry = reader.finished(options, Entry(place.named_at, problem, problem.name, (note,), origin=place.origin))
        yield replace(entry, origin=entry.origin._replace(name=entry.origin.name or problem.name))
