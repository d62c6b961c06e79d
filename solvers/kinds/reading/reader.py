"""Follows files and the lists in them, and yields an Entry or a Rejection for every problem."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import BinaryIO

from solvers.formats.entries import MOST_PROBLEMS, BatchTooLarge, Entry, Item, Rejection
from solvers.formats.expectations import Expectation
from solvers.formats.marking import MARKING_OPTIONS, Marking
from solvers.formats.options import Options
from solvers.formats.refusals import NoProblem
from solvers.formats.rosters import read_roster
from solvers.formats.symbols import symbols_in
from solvers.formats.text import Line, read_bytes, text_of
from solvers.kinds.hints import READING_OPTIONS, Hints
from solvers.kinds.reading.advice import advised
from solvers.kinds.reading.files import Contents, Place, Unreadable
from solvers.kinds.reading.kind import KindReading, ListLine, ProblemList
from solvers.kinds.reading.list_lines import parse_line, readings
from solvers.kinds.reading.random_lines import RandomLine, random_entries
from solvers.kinds.reading.shared_options import applying_to, has_checks, is_reserved, survey_checks
from solvers.kinds.reading.source import Format, Reading
from solvers.kinds.table import algorithms_named, recognise, search_named
from solvers.runtime.errors import InputError
from solvers.search.rules import RULE_OPTIONS

_LEGEND = ("wall", "open", "cells")
_NO_PART_OF_A_DRAW = ("name", "expect", "algorithms", *MARKING_OPTIONS)


class Reader:
    def __init__(
        self,
        goal: str | None = None,
        user_heuristics: tuple[str, ...] = (),
        shared: Options | None = None,
        definitions: object = None,
        has_a_baseline: bool = False,
    ) -> None:
        """`shared` are the options of --with, and `definitions` what --problem has loaded, if it was given."""
        self.goal, self.user_heuristics, self.shared = goal, user_heuristics, shared or {}
        self.definitions, self.has_a_baseline = definitions, has_a_baseline
        self.named_files: set[Path] = set()  # those that a list or a scenario names
        self.unused = set(self.shared)  # options that have applied to no problem so far
        self.contents = Contents()
        self.claimant: KindReading | None = None  # it reads the files in place of the formats
        self._kinds = readings()
        self._handlers = {content: handler for kind in self._kinds for content, handler in kind.contents.items()}
        self._draws = Counter[tuple]()  # by the random lines so far
        self._is_a_trial = False
        for kind in self._kinds if goal is not None else ():
            kind.check_the_goal(goal or "")

    def read_file(
        self, file: Path, level: PurePath | None = None, level_folder: PurePath | None = None
    ) -> Iterator[Item]:
        place = Place(str(file), file.parent, level or PurePath(file.name), level_folder or PurePath())

        def items() -> Iterator[Item]:
            claimed = self._claimed(self.contents.bytes_of(file), place) if self.claimant else None
            return claimed or self._file(file, place)

        return guarded(place, 1, items)

    def read_stream(self, stream: BinaryIO, shown: str = "stdin") -> Iterator[Item]:
        place = Place(shown, Path(), PurePath(shown), PurePath())

        def items() -> Iterator[Item]:
            data = read_bytes(stream)
            if self.definitions and not data.strip():
                return iter(())
            self.look_ahead([lambda: data])
            claimed = self._claimed(data, place)
            return claimed or self._advised(lambda reader, place: reader._stream(data, place), place)

        return guarded(place, 1, items)

    @property
    def ignored(self) -> set[str]:
        """What ignore= in --with names."""
        return {str(name) for name in symbols_in(self.shared.get("ignore", ""))}

    def look_ahead(self, files: Iterable[Callable[[], bytes]]) -> None:
        """Learn whether the user's own code is to read these files."""

        def texts() -> Iterator[str]:
            for read in files:
                with contextlib.suppress(InputError):  # reading it will tell
                    yield text_of(read())

        self.claimant = next((kind for kind in self._kinds if kind.claims_files(self, texts())), None)

    def _claimed(self, data: bytes, place: Place) -> Iterator[Item] | None:
        return self.claimant.of_a_claimed_file(self, text_of(data), place) if self.claimant else None

    def unasked(self) -> Iterator[Item]:
        """The problems that belong to the batch though no input names them."""
        for kind in self._kinds:
            yield from kind.unasked(self)

    # Files.

    def _stream(self, data: bytes, place: Place) -> Iterator[Item]:
        opener = self.contents.beside(place.folder)
        return guarded(place, 1, lambda: self.items_of(recognise(data, self.hints_at(place), opener), place))

    def _file(self, file: Path, place: Place) -> Iterator[Item]:
        return self._advised(lambda reader, place: reader._file_as_it_is(file, place), place)

    def _advised(self, read: Callable[["Reader", Place], Iterator[Item]], place: Place) -> Iterator[Item]:
        def read_with(options: Options) -> Iterator[Item]:
            reader = Reader(self.goal, self.user_heuristics, self.shared | options, self.definitions)
            reader._is_a_trial = True
            return guarded(place, 1, partial(read, reader, replace(place, options=place.options | options)))

        if self._is_a_trial:
            return read(self, place)
        is_checked = self.has_a_baseline or has_checks(self.shared | place.options)
        return advised(read(self, place), read_with, is_checked, place.named_at)

    def _file_as_it_is(self, file: Path, place: Place) -> Iterator[Item]:
        hints = self.hints_at(place)
        try:
            reading = self.contents.of(file, hints)
        except InputError as error:
            if isinstance(error, Unreadable) and place.named_at:
                raise
            if place.named_at:
                self.named_files.add(file.resolve())
            holds_no_problem = isinstance(error, NoProblem) and not place.named_at
            yield Rejection(place.at(error.line), str(error), holds_no_problem, place.origin, error)
            return
        if file.resolve() in place.within:
            raise InputError(f"{file} names itself, directly or through another list. Remove this line.")
        if place.named_at:
            self.named_files.add(file.resolve())
        yield from self.items_of(reading, replace(place, within=(*place.within, file.resolve())))

    def items_of(self, reading: Reading, place: Place) -> Iterator[Item]:
        form, content = reading
        if not isinstance(content, ProblemList):
            yield from self._handlers[type(content)](self, content, form, place)
            return
        check_count(content.lines, place, self.shared)
        for line in content.lines:
            yield from guarded(place, line.number, partial(self._line, line, place, content))

    # The lines of a list.

    def _line(self, numbered: Line, place: Place, within: ProblemList) -> Iterator[Item]:
        source = place.at(numbered.number)
        kind, line = parse_line(numbered.text, place.folder)
        if place.kind not in (None, kind.keyword):
            what = kind.keyword or line.form
            raise InputError(f"this is a {what}, but {place.named_at} names the list as one of {place.kind}s.")
        options = {name: value for name, value in place.options.items() if name != "format"} | line.options
        if line.form.endswith("FILE"):
            file, level = place.folder / line.subject, place.level_folder / line.subject
            named = Place(str(file), file.parent, level, level.parent, place.within, options, kind.keyword, source)
            return self._file(file, named)
        of_the_line = replace(place, options=options, named_at=source)
        if line.form.endswith("random"):
            return self._random(kind, line, of_the_line)
        return kind.of_a_line(self, line, of_the_line, within)

    def _random(self, kind: KindReading, line: ListLine, place: Place) -> Iterator[Item]:
        options, roster = self.options_for(line.form, place.options), list[str]()
        if "names" in options:
            file = (place.folder if "names" in line.options else Path()) / options["names"]
            self.named_files.add(file.resolve())
            roster = read_roster(file)
        draw = (kind.keyword, *sorted(item for item in options.items() if item[0] not in _NO_PART_OF_A_DRAW))
        repeat = self._draws[draw]
        self._draws[draw] += 1
        asked = RandomLine(options, place.named_at, self.finished, options.get("goal") or self.goal)
        return random_entries(asked, kind.random, roster, repeat)

    # For the kinds.

    def hints_at(self, place: Place) -> Hints:
        shared = applying_to(f"{place.kind} FILE", self.shared, place.options) if place.kind else self.shared
        if place.options.keys() & _LEGEND:  # a line's own legend replaces the batch's
            shared = {name: value for name, value in shared.items() if name not in _LEGEND}
        options = shared | place.options
        if not place.kind:
            options = {name: value for name, value in options.items() if not is_reserved(name, value)}
        return Hints.of(options, place.kind)

    def options_for(self, form: str, own: Options, without: tuple[str, ...] = ()) -> Options:
        """A line's own, and those of --with that apply to it."""
        shared = {name: value for name, value in applying_to(form, self.shared, own).items() if name not in without}
        self.unused -= shared.keys() | own.keys()
        return shared | own

    def is_the_lines_own(self, name: str, options: Options) -> bool:
        return name in options and options[name] != self.shared.get(name)

    def settled(self, place: Place, keyword: str, form: Format, without: tuple[str, ...] = ()) -> Place:
        """Once a file is known to be of this kind and format: its place, with all the options that apply."""
        if place.kind not in (None, keyword):
            raise InputError(f"{place.shown} holds a {keyword}. Begin the line with {keyword}.")
        meaningless = tuple(name for name in READING_OPTIONS if name not in form.options)
        for name in place.options.keys() & meaningless:
            raise InputError(f"{name}= does not apply to {form.title}. Leave it out.")
        return replace(place, options=self.options_for(f"{keyword} FILE", place.options, meaningless + without))

    def of_one_problem(self, place: Place, line: int, completed: Callable[[str, Place], Entry]) -> Iterator[Item]:
        """For a file that holds one. If a list names the file, a fault in its options is that line's."""

        def items() -> Iterator[Item]:
            entry = place.headed(completed(place.named_at or place.at(line), place))
            yield replace(entry, file=str(place.within[-1]) if place.within else "")

        return items() if place.named_at else guarded(place, line, items)

    def overriding(self, replaced: Iterable[str], options: Options) -> tuple[str, ...]:
        """An end in --with is for the files that lack one. In any other it could move an exit that is sealed."""
        return tuple(
            f"The file has a {end} of its own, which {end}={options[end]} in --with replaces. Give that option only "
            "on the lines of the files that need it."
            for end in replaced
            if end in options and not self.is_the_lines_own(end, options)
        )

    def finished(self, options: Options, entry: Entry) -> Entry:
        """Applies the options that every kind of problem takes."""
        problem, title, marking = entry.searched, entry.title, Marking.of(options)
        if problem:
            for kind in self._kinds:
                problem = kind.refined(problem, options)
            if options.keys() & RULE_OPTIONS:
                problem = problem.under(options)
                title += f" ({problem.search_rules.name})" if problem.search_rules.changed else ""
            if marking.like:
                marking = replace(marking, like=search_named(marking.like, problem), call=marking.call or marking.like)
        names = options.get("algorithms")
        entry = replace(
            entry,
            marking=marking,
            problem=problem or entry.problem,
            title=options.get("name", title),
            expect=Expectation.typed(options["expect"]) if "expect" in options else entry.expect,
            algorithms=algorithms_named(names, self.user_heuristics) if names else None,
            origin=entry.origin._replace(name=options.get("name", "")),
            heading=options.get("name", entry.heading),
            surveyed=survey_checks(options),
        )
        return entry.set_for(options["owner"], options.get("name", "")) if "owner" in options else entry


def check_count(lines: list[Line], place: Place, shared: Options) -> None:
    """Refuse a batch that is too large before any of its problems is made."""
    total = 0
    for line in lines:
        count = re.match(r"[^#]*\srandom\s(?:[^#]*\s)?count=([0-9]{1,30})", line.text[:500])
        usual = shared.get("count", "") if " random" in line.text[:500] else ""
        asked = count[1] if count else usual
        total += int(asked) if asked.isdecimal() else 1
        if total > MOST_PROBLEMS:
            raise BatchTooLarge(place.at(line.number))


def guarded(place: Place, line: int, items: Callable[[], Iterator[Item]]) -> Iterator[Item]:
    """A bad line costs only itself."""
    try:
        yield from items()
    except BatchTooLarge:
        raise
    except InputError as error:
        yield Rejection(place.at(error.line or line), str(error), origin=place.origin, cause=error)
