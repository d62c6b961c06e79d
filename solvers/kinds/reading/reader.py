"""Follows files and the lists in them, and yields an Entry or a Rejection for every problem."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePath
from typing import BinaryIO

from solvers.formats import options as option
from solvers.formats.entries import MOST_PROBLEMS, BatchTooLarge, Entry, Item, Origin, Rejection
from solvers.formats.expectations import Expectation
from solvers.formats.marking import MARKING_OPTIONS, Marking
from solvers.formats.options import Options
from solvers.formats.refusals import NoProblem
from solvers.formats.rosters import read_roster
from solvers.formats.text import Line, read_bytes, text_of
from solvers.kinds.custom.reading import Definitions, ProblemLine
from solvers.kinds.graph.model import Graph
from solvers.kinds.graph.network import composed
from solvers.kinds.graph.reading import arrows
from solvers.kinds.graph.reading.arrows import complete_graph, replaced_ends
from solvers.kinds.graph.reading.drafts import GraphDraft
from solvers.kinds.hints import READING_OPTIONS, Hints
from solvers.kinds.hunt.line import read_hunt
from solvers.kinds.level.model import Level
from solvers.kinds.level.reading.collections import Collection, Member
from solvers.kinds.level.reading.levels import known_solution, spare_targets, visits_all, with_mechanics
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.reading import movingai
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.ends import complete_maze, placed_ends, reading_for
from solvers.kinds.puzzle.reading.boards import PuzzleDraft, parse_boards
from solvers.kinds.puzzle.reading.goals import assumed_goal, board_title, check_goal, complete_puzzle, is_board_goal
from solvers.kinds.reading.advice import advised
from solvers.kinds.reading.files import Contents, Place, Unreadable
from solvers.kinds.reading.list_lines import parse_line
from solvers.kinds.reading.random_lines import random_entries
from solvers.kinds.reading.shared_options import applying_to, has_checks, survey_checks
from solvers.kinds.recognition.lists import Listing, boards_without_goals
from solvers.kinds.recognition.recognise import MazeWithOptions, Reading, Scenario, recognise
from solvers.kinds.table import algorithms_named, search_named
from solvers.kinds.tour.model import Tour
from solvers.runtime.errors import InputError, quoted
from solvers.search.rules import RULE_OPTIONS

_Map = tuple[Path, MazeDraft, Origin]


class Reader:
    def __init__(
        self,
        goal: str | None = None,
        user_heuristics: tuple[str, ...] = (),
        shared: Options | None = None,
        definitions: Definitions | None = None,
        has_a_baseline: bool = False,
    ) -> None:
        """`shared` are the options of --with."""
        if goal is not None:
            check_goal(goal)
        self.goal, self.user_heuristics, self.shared = goal, user_heuristics, shared or {}
        self.has_a_baseline, self._is_a_trial = has_a_baseline, False
        self.named_files: set[Path] = set()  # those that a list or a scenario names
        self.unused = set(self.shared)  # options that have applied to no problem so far
        self.contents, self.definitions = Contents(), definitions or Definitions()
        self._asked = Counter[tuple]()  # by the random lines so far

    def read_file(
        self, file: Path, level: PurePath | None = None, level_folder: PurePath | None = None
    ) -> Iterator[Item]:
        place = Place(str(file), file.parent, level or PurePath(file.name), level_folder or PurePath())
        return _guarded(place, 1, lambda: self._file(file, place))

    def read_stream(self, stream: BinaryIO, shown: str = "stdin") -> Iterator[Item]:
        place = Place(shown, Path(), PurePath(shown), PurePath())

        def items() -> Iterator[Item]:
            data = read_bytes(stream)
            if self.definitions.recipes and not data.strip():
                return iter(())
            return self._advised(lambda reader, place: reader._stream(data, place), place)

        return _guarded(place, 1, items)

    def _stream(self, data: bytes, place: Place) -> Iterator[Item]:
        opener = self.contents.beside(place.folder)
        return _guarded(place, 1, lambda: self._content(recognise(data, self._hints(place), opener), place))

    def _advised(self, read: Callable[["Reader", Place], Iterator[Item]], place: Place) -> Iterator[Item]:
        def read_with(options: Options) -> Iterator[Item]:
            reader = Reader(self.goal, self.user_heuristics, self.shared | options, self.definitions)
            reader._is_a_trial = True
            return _guarded(place, 1, partial(read, reader, replace(place, options=place.options | options)))

        if self._is_a_trial:
            return read(self, place)
        is_checked = self.has_a_baseline or has_checks(self.shared | place.options)
        return advised(read(self, place), read_with, is_checked, place.named_at)

    def unnamed_problems(self) -> Iterator[Item]:
        """Those of --problem that no line has named."""
        for file, line in self.definitions.unused():
            place = Place(file, Path(), PurePath(file), PurePath())
            yield from _guarded(place, 1, partial(self._problem_line, line, place.at(1), place))

    def _problem_line(self, line: ProblemLine, source: str, place: Place) -> Iterator[Item]:
        def text_in(name: str) -> str:
            data = self.contents.beside(place.folder)(name)
            if data is None:
                raise InputError(f"cannot read {place.folder / name}: there is no such file. Check the path.")
            self.named_files.add((place.folder / name).resolve())
            return "\n".join(text_of(data).splitlines()) + "\n"

        options = self._options("problem", place.options | line.options)
        for problem in self.definitions.problems(line._replace(options=options), text_in):
            note = f"Made by {line.name} in {problem.code and problem.code.main.file}."
            entry = self._with(options, Entry(source, problem, problem.name, (note,), origin=place.origin))
            yield replace(entry, origin=entry.origin._replace(name=entry.origin.name or problem.name))

    def _hints(self, place: Place) -> Hints:
        shared = applying_to(f"{place.kind} FILE", self.shared, place.options) if place.kind else self.shared
        if place.options.keys() & {"wall", "open", "cells"}:  # a line's own legend replaces the batch's
            shared = {name: value for name, value in shared.items() if name not in ("wall", "open", "cells")}
        options = shared | place.options
        if not place.kind and is_board_goal(options.get("goal", "-")):  # it is meant for the batch's puzzles
            del options["goal"]
        return Hints.of(options, place.kind)

    def _options(self, form: str, own: Options, without: tuple[str, ...] = ()) -> Options:
        shared = {name: value for name, value in applying_to(form, self.shared, own).items() if name not in without}
        self.unused -= shared.keys() | own.keys()
        return shared | own

    def _file(self, file: Path, place: Place) -> Iterator[Item]:
        return self._advised(lambda reader, place: reader._file_as_it_is(file, place), place)

    def _file_as_it_is(self, file: Path, place: Place) -> Iterator[Item]:
        hints = self._hints(place)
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
        yield from self._content(reading, replace(place, within=(*place.within, file.resolve())))

    def _content(self, reading: Reading, place: Place) -> Iterator[Item]:
        form, content = reading
        if isinstance(content, MazeWithOptions):
            yield from _guarded(place, 1, partial(self._maze_with_options, content, place))
            return
        if isinstance(content, Listing):
            _check_count(content.lines, place, self.shared)
            assumed = cache(lambda: assumed_goal(boards_without_goals(content, self._hints(place).size)))
            for line in content.lines:
                yield from _guarded(place, line.number, partial(self._line, line, place, content, assumed))
            return
        kind = "maze" if isinstance(content, Scenario | Level) else content.kind
        if place.kind not in (None, kind):
            raise InputError(f"{place.shown} holds a {kind}. Begin the line with {kind}.")
        meaningless = tuple(name for name in READING_OPTIONS if name not in form.options)
        for name in place.options.keys() & meaningless:
            raise InputError(f"{name}= does not apply to {form.title}. Leave it out.")
        if isinstance(content, Scenario):
            _check_count(content.rows, place, {})
            if not content.rows:
                yield Rejection(place.at(1), "the scenario has no rows. Add one.")
            place = replace(
                place, options=self._options("maze FILE", place.options, (*meaningless, "start", "goal", "solution"))
            )
            maps: dict[str, _Map] = {}
            for line in content.rows:
                yield from _guarded(place, line.number, partial(self._scenario_row, line, place, maps))
            return
        if isinstance(content, GraphDraft):
            meaningless += _ends_for_others(content, self.shared)
        place = replace(place, options=self._options(f"{kind} FILE", place.options, meaningless))
        if isinstance(content, Collection):
            chosen = content.chosen(place.options.get("level"))
            for member in chosen:
                yield from self._member(member, place, is_alone=len(content.members) == 1, is_chosen=len(chosen) == 1)
        elif isinstance(content, Level):
            name = place.options.get("name") or place.level.stem
            entry = Entry(place.named_at or place.at(1), replace(content, name=name), name, origin=place.origin)
            solution = known_solution(content, place.options.get("solution", ""))
            yield self._with(place.options, replace(entry, solution=solution))
        elif place.named_at:
            yield self._of_a_file(content, place.named_at, place)
        else:
            source = place.at(content.line)
            yield from _guarded(place, content.line, lambda: iter([self._of_a_file(content, source, place)]))

    def _of_a_file(self, draft: PuzzleDraft | MazeDraft | GraphDraft, source: str, place: Place) -> Entry:
        return replace(self._draft(draft, source, place), file=str(place.within[-1]) if place.within else "")

    def _member(self, member: Member, place: Place, is_alone: bool, is_chosen: bool) -> Iterator[Item]:
        """A name= is its own only where no other level of the file could bear it."""
        given, source = place.options.get("name", ""), place.at(member.line)
        stem = given or (place.level.stem if place.within else "level")
        name = stem if is_alone or (given and is_chosen) else f"{stem} {member.title}"
        origin = place.origin._replace(name=given if name == given else "", part=member.key)
        try:
            entry = self._completed(member.read(), source, replace(place, options=place.options | {"name": name}))
        except InputError as error:
            where = "" if is_alone else f"in the level {quoted(member.title)}, "
            yield Rejection(place.at(error.line or member.line), f"{where}{error}", origin=origin, cause=error)
        else:
            yield replace(entry, origin=origin)

    def _maze_with_options(self, maze: MazeWithOptions, place: Place) -> Iterator[Item]:
        """The file's options yield to those of the line that names it, and then count as that line's."""
        is_query = bool(place.options.keys() & {"start", "goal"})
        options = applying_to("maze FILE", maze.options, place.options) | place.options
        place = replace(place, options=options)
        for item in self._content(maze.read(self._hints(replace(place, kind="maze"))), place):
            yield replace(item, origin=item.origin._replace(is_query=is_query)) if isinstance(item, Entry) else item

    def _draft(self, draft: PuzzleDraft | MazeDraft | GraphDraft, source: str, place: Place) -> Entry:
        entry = self._completed(draft, source, place)
        return entry if entry.heading or entry.owner or not place.within else replace(entry, heading=place.level.stem)

    def _completed(self, draft: PuzzleDraft | MazeDraft | GraphDraft, source: str, place: Place) -> Entry:
        options, notes = place.options, ((f"From {place.shown}.",) if place.named_at else ())
        if isinstance(draft, PuzzleDraft):
            title = place.level.stem if place.within else ""
            return self._puzzle(replace(draft, notes=draft.notes + notes), source, options, place.origin, title)
        name = options.get("name") or (place.level.stem if place.within else draft.kind)
        if isinstance(draft, GraphDraft):
            origin = place.origin._replace(is_query=bool(options.keys() & {"start", "goal"}))
            graph = complete_graph(draft, options, name)
            entry = Entry(source, graph, name, draft.notes + notes, origin=origin)
            doubts = self._overriding(replaced_ends(draft, graph), options)
            return self._with(options, replace(entry, choices=draft.choices, doubts=doubts))
        start, goals = placed_ends(options)
        draft = reading_for(draft, start, goals)
        maze, assumptions, doubts, marked_ends = complete_maze(draft, options, name)
        origin = place.origin._replace(is_query=bool(start or goals))
        problem = with_mechanics(maze, options, draft)
        doubts += (*spare_targets(draft, options), *self._overriding(draft.replaced_by(start, goals), options))
        entry = Entry(source, problem, name, draft.notes + notes, assumptions, origin=origin, backdrop=draft.backdrop)
        entry = replace(entry, solution=known_solution(problem, options.get("solution", draft.solution)))
        return self._with(options, replace(entry, choices=draft.choices, doubts=doubts, marked_ends=marked_ends))

    def _overriding(self, replaced: Iterable[str], options: Options) -> tuple[str, ...]:
        """An end in --with is for the files that lack one. In any other it could move an exit that is sealed."""
        return tuple(
            f"The file has a {end} of its own, which {end}={options[end]} in --with replaces. Give that option only "
            "on the lines of the files that need it."
            for end in replaced
            if end in options and options[end] == self.shared.get(end)
        )

    def _puzzle(
        self, draft: PuzzleDraft, source: str, options: Options, origin: Origin, title: str = "", assumed: str = ""
    ) -> Entry:
        """`assumed` is what is said of the goal of the set that the board belongs to."""
        goal, notes, size = options.get("goal") or self.goal, draft.notes, options.get("size")
        puzzle = complete_puzzle(draft, goal)
        assumptions = [] if goal or draft.goal else [assumed or assumed_goal([draft.start])]
        if size not in (None, self.shared.get("size")) and option.shape(size or "") != (puzzle.rows, puzzle.columns):
            raise InputError(f"the board is {puzzle.size}, not size={size}. Make them agree.")
        if draft.goal and options.get("goal") not in (None, self.shared.get("goal")):
            assumptions.append(f"The board has a goal of its own, so goal={options['goal']} was not used.")
        if not draft.goal and not assumptions and "goal" not in options:
            notes += (f"The goal comes from --goal {self.goal}.",)
        published = None if draft.length is None else Expectation.of_board(draft.length)
        entry = Entry(source, puzzle, title or board_title(puzzle), notes, tuple(assumptions), published, origin=origin)
        return self._with(
            options, replace(entry, choices=draft.choices, label="" if "name" in options else draft.label)
        )

    def _with(self, options: Options, entry: Entry) -> Entry:
        """Applies the options that every kind of problem takes."""
        names, problem, title = options.get("algorithms"), entry.searched, entry.title
        if isinstance(problem, Graph) and visits_all(options):
            problem = Tour.of(problem)
        elif isinstance(problem, Maze):  # one that was made at random, or by a scenario
            problem = with_mechanics(problem, options)
        if problem and options.keys() & RULE_OPTIONS:
            problem = problem.under(options)
            if problem.search_rules.changed:
                title += f" ({problem.search_rules.name})"
        marking = Marking.of(options)
        if problem and marking.like:
            marking = replace(marking, like=search_named(marking.like, problem), call=marking.call or marking.like)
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

    def _line(self, numbered: Line, place: Place, listing: Listing, assumed: Callable[[], str]) -> Iterator[Item]:
        source = place.at(numbered.number)
        if place.kind is None and (problem_line := ProblemLine.parse(numbered.text)):
            yield from self._problem_line(problem_line, source, place)
            return
        line = parse_line(numbered.text, place.folder)
        if place.kind not in (None, line.kind):
            raise InputError(f"this is a {line.kind}, but {place.named_at} names the list as one of {place.kind}s.")
        options = {key: value for key, value in place.options.items() if key != "format"} | line.options
        if line.form.endswith("FILE"):
            file, level = place.folder / line.subject, place.level_folder / line.subject
            named = Place(str(file), file.parent, level, level.parent, place.within, options, line.kind, source)
            yield from self._file(file, named)
            return
        if line.form == "a graph":
            graph = arrows.read_one_line(line.subject)
            options = self._options(line.form, options, _ends_for_others(graph, self.shared))
            yield self._draft(graph, source, replace(place, options=options, named_at=""))
            return
        options = self._options(line.form, options)
        if line.form == "hunt":
            hunt = read_hunt(options)
            title = f"Hunt by {hunt.swept}" if hunt.swept else "Rabbit hunt"
            yield self._with(options, Entry(source, hunt, title, listing.notes))
        elif line.form.endswith("random"):
            folder = place.folder if "names" in line.options else Path()
            roster = self._roster(folder / options["names"]) if "names" in options else ()
            asked = (
                line.kind,
                *sorted(
                    item
                    for item in options.items()
                    if item[0] not in ("name", "expect", "algorithms", *MARKING_OPTIONS)
                ),
            )
            repeat, self._asked[asked] = self._asked[asked], self._asked[asked] + 1
            yield from random_entries(
                line.kind, options, source, self._with, roster, repeat, options.get("goal") or self.goal
            )
        else:
            boards = parse_boards(line.subject, option.shape(options["size"]) if "size" in options else None)
            if boards.goal and "goal" in line.options:
                raise InputError("the line has two goals, a board and goal=. Keep one.")
            boards = replace(boards, notes=listing.notes + boards.notes, choices=listing.choices)
            is_of_the_set = not (boards.goal or "goal" in options or self.goal or line.options)
            yield self._puzzle(boards, source, options, place.origin, assumed=assumed() if is_of_the_set else "")

    def _roster(self, file: Path) -> list[str]:
        self.named_files.add(file.resolve())
        return read_roster(file)

    def _map(self, named: str, place: Place) -> _Map:
        name = PurePath(named).name
        choices = [place.folder / name, place.folder / named]
        file = next((file for file in choices if file.is_file()), choices[0])
        try:
            draft = self.contents.of(file, Hints(kind="maze", format="map")).content
        except InputError as error:
            where = f"{file}:{error.line}" if error.line else file
            raise InputError(f"its map, {where}, cannot be used: {error}") from None
        self.named_files.add(file.resolve())
        assert isinstance(draft, MazeDraft)
        origin = replace(place, shown=str(file), level=place.level_folder / name).origin._replace(is_query=True)
        return file, draft, origin

    def _scenario_row(self, line: Line, place: Place, maps: dict[str, _Map]) -> Iterator[Item]:
        if clash := {"start", "goal"} & set(place.options):
            raise InputError(f"a scenario's rows have their own ends. Remove {min(clash)}= from {place.named_at}.")
        row = movingai.read_scenario_row(line)
        if row.map_file not in maps:
            maps[row.map_file] = self._map(row.map_file, place)
        file, draft, origin = maps[row.map_file]
        terrain, title = movingai.scaled(draft.terrain, row.shape), place.options.get("name") or file.stem
        scaling = (
            ()
            if terrain == draft.terrain
            else (f"{file.name} was scaled to the row's {terrain.rows}×{terrain.columns}.",)
        )
        try:
            draft = replace(draft, terrain=terrain, start=row.start, goals=(row.goal,))
            maze = complete_maze(draft, place.options, title).maze
        except InputError as error:
            raise InputError(f"{error} In a scenario, x is the column and comes first.") from None
        published = row.expect if maze.diagonal and not maze.cuts_corners else None  # only under the published rules
        entry = Entry(place.at(line.number), maze, title, draft.notes, (), published, origin=origin, choices=scaling)
        ends = f"{row.start[0]},{row.start[1]} → {row.goal[0]},{row.goal[1]}"
        yield replace(self._with(place.options, entry), title=f"{title} {ends}", bucket=row.bucket)


def _ends_for_others(draft: GraphDraft, shared: Options) -> tuple[str, ...]:
    """The ends in --with that name no node of a graph which has its own."""
    own = {"start": draft.start, "goal": draft.goals}
    given = {end: [shared[end], *shared[end].split(",")] for end in own if own[end] and end in shared}
    return tuple(
        end for end, names in given.items() if not any(composed(name) in draft.network.numbers for name in names)
    )


def _check_count(lines: list[Line], place: Place, shared: Options) -> None:
    """Refuse a batch that is too large before any of its problems is made."""
    total = 0
    for line in lines:
        count = re.match(r"[^#]*\srandom\s(?:[^#]*\s)?count=([0-9]{1,30})", line.text[:500])
        usual = shared.get("count", "") if " random" in line.text[:500] else ""
        total += int(count[1]) if count else int(usual) if usual.isdecimal() else 1
        if total > MOST_PROBLEMS:
            raise BatchTooLarge(place.at(line.number))


def _guarded(place: Place, line: int, items: Callable[[], Iterator[Item]]) -> Iterator[Item]:
    """A bad line costs only itself."""
    try:
        yield from items()
    except BatchTooLarge:
        raise
    except InputError as error:
        yield Rejection(place.at(error.line or line), str(error), origin=place.origin, cause=error)
