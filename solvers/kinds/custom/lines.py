"""The lines `problem NAME`, the files that a class of --problem takes, and the problems that no line names."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import ClassVar, cast

from solvers.formats.entries import Entry, Item, Rejection
from solvers.formats.options import Options, choice, unquoted
from solvers.formats.text import text_of
from solvers.kinds.custom.levels import EMPTY_LINES, Member, grids_in, texts_in
from solvers.kinds.custom.model import Custom
from solvers.kinds.custom.reading import OUR_OPTIONS, Definitions, ProblemLine
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.kind import KindReading, ListLine, ProblemList
from solvers.kinds.reading.reader import Reader, guarded
from solvers.runtime.errors import InputError, quoted


class CustomReading(KindReading):
    forms: ClassVar = {"problem": OUR_OPTIONS}

    def parse(self, text: str, folder: Path) -> ListLine | None:
        line = ProblemLine.parse(text)
        return line and ListLine("problem", text, line.options)

    def of_a_line(self, reader: Reader, line: ListLine, place: Place, within: ProblemList) -> Iterator[Item]:
        return _of_a_line(reader, cast(ProblemLine, ProblemLine.parse(line.subject)), place)

    def unasked(self, reader: Reader) -> Iterator[Item]:
        for file, line in _definitions_of(reader).unused():
            place = Place(file, Path(), PurePath(file), PurePath(), named_at=f"{file}:1")
            yield from guarded(place, 1, partial(_of_a_line, reader, line, place))

    def claims_files(self, reader: Reader, texts: Iterable[str]) -> bool:
        definitions = _definitions_of(reader)
        return bool(definitions) and definitions.choose_those_for_files(texts)

    def of_a_claimed_file(self, reader: Reader, text: str, place: Place) -> Iterator[Item] | None:
        definitions = _definitions_of(reader)
        if definitions.named_in(text):  # it is a list
            return None
        lines = [ProblemLine(name, None, {}, {}) for name in definitions.for_files]
        return (item for line in lines for item in _of_a_file(reader, line, text, place, are_rivals=len(lines) > 1))


def _definitions_of(reader: Reader) -> Definitions:
    return cast(Definitions, reader.definitions or Definitions())


def _of_a_line(reader: Reader, line: ProblemLine, place: Place) -> Iterator[Item]:
    definitions, options = _definitions_of(reader), reader.options_for("problem", place.options)
    text = None
    if "file" in line.arguments:
        file = place.folder / unquoted(line.arguments["file"])
        data = reader.contents.beside(file.parent)(file.name)
        if data is None:
            raise InputError(f"cannot read {file}: there is no such file. Check the path.")
        reader.named_files.add(file.resolve())
        text = text_of(data)
        if definitions.first_parameter(line.name) == "grid":
            level = place.level_folder / unquoted(line.arguments["file"])
            named = Place(str(file), file.parent, level, level.parent, (file,), place.options, None, place.named_at)
            yield from _of_a_file(reader, line, text, named)
            return
        text = "\n".join(text.splitlines()) + "\n"
    for problem in definitions.problems(line._replace(options=options), text):
        entry = _entry(reader, problem, options, place, place.named_at)
        yield replace(entry, origin=entry.origin._replace(name=entry.origin.name or problem.name))


def _entry(reader: Reader, problem: Custom, options: Options, place: Place, source: str) -> Entry:
    note = f"Made by {problem.group} in {problem.code and problem.code.main.file}."
    return reader.finished(options, Entry(source, problem, problem.name, (note, *place.notes), origin=place.origin))


def _of_a_file(reader: Reader, line: ProblemLine, text: str, place: Place, are_rivals: bool = False) -> Iterator[Item]:
    """A problem for each level. With `are_rivals`, other classes get the same file."""
    definitions, options = _definitions_of(reader), reader.options_for("problem", place.options)
    if definitions.first_parameter(line.name) == "grid":
        members = grids_in(
            text, place.level, reader.contents.beside(place.folder), choice(options, "empty-lines", EMPTY_LINES)
        )
    else:
        members = texts_in(text, place.level) if text.strip() else []
    if not members:
        raise InputError("the file has no level.")
    if line.place is not None and line.place >= len(members):
        raise InputError(f"{place.shown} has {len(members):,} levels, which are counted from 0.")

    def entries(member: Member, name: str, part: str) -> Iterator[Item]:
        asked = line._replace(place=None, options=options | {"name": name})
        problems = list(definitions.problems(asked, member.read()))
        for number, problem in enumerate(problems, 1):
            titled = replace(problem, name=f"{name} {number}") if problems[1:] else problem
            own = {option: value for option, value in options.items() if option != "name"}
            entry = _entry(reader, titled, own, place, place.named_at or place.at(member.line))
            given = name if name == options.get("name") and not problems[1:] else ""
            yield replace(entry, origin=place.origin._replace(name=given, part=part), heading=titled.name)

    stem = options.get("name") or place.level.stem
    for member in members if line.place is None else [members[line.place]]:
        is_alone = len(members) == 1 or (line.place is not None and "name" in options)
        name = " ".join(filter(None, (line.name if are_rivals else "", stem, "" if is_alone else member.title)))
        part = f"{line.name} {member.key or member.title}" if are_rivals else member.key
        try:
            yield from entries(member, name, part)
        except InputError as error:
            where = f"in the level {quoted(member.title)}, " if members[1:] else ""
            yield Rejection(place.at(member.line), f"{where}{error}", origin=place.origin._replace(part=part))
