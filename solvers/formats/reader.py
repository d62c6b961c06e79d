"""Follows files and the lists in them, and yields an Entry or a Rejection for every problem."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import BinaryIO

from solvers.formats import generated, movingai
from solvers.formats import options as option
from solvers.formats.boards import parse_boards
from solvers.formats.ends import complete_maze, complete_puzzle
from solvers.formats.entries import BatchTooLarge, Entry, MazeDraft, Problem, PuzzleDraft, Rejection
from solvers.formats.options import Options
from solvers.formats.recognise import CELLS, FORMATS, KEYWORD, Content, Hints, Listing, Scenario, recognise
from solvers.formats.text import Line
from solvers.puzzle.model import TILE_CHARACTERS, Puzzle
from solvers.search.catalogue import Algorithm
from solvers.search.errors import InputError, quoted

Item = Entry | Rejection
LARGEST_FILE = 256 * 2**20
_SHARED = ("name", "expect", "algorithms", "goal")
_MAZE_RULES = (*_SHARED, "start", "moves", "corners")
_ALLOWED = {
    "a board": (*_SHARED, "size"),
    "puzzle FILE": (*_SHARED, "format", "cells", "size"),
    "puzzle random": (*_SHARED, "size", "seed", "count", "moves"),
    "maze FILE": (*_MAZE_RULES, "format", "cells", "wall"),
    "maze random": (*_MAZE_RULES, "size", "seed", "count", "generator", "loops", "density"),
    "hunt": generated.HUNT_OPTIONS,
}


@dataclass(frozen=True)
class Place:
    """Where text came from."""

    shown: str  # the file, as messages name it
    folder: Path  # what the paths in it are relative to
    level: PurePath  # its path within the batch, which stays the same when the batch is moved
    within: tuple[Path, ...] = ()  # the files being read, outermost first
    options: Options = field(default_factory=dict)  # of the line that named it
    kind: str | None = None
    named_at: str = ""  # that line

    def at(self, line: int | None) -> str:
        return f"{self.shown}:{line or 1}"


def read_bytes(stream: BinaryIO) -> bytes:
    data = stream.read(LARGEST_FILE + 1)
    _check_file_size(len(data))
    return data


def _check_file_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"the file is past the limit of {LARGEST_FILE >> 20} MB.")


class Reader:
    def __init__(self, goal: str | None = None, own_heuristics: tuple[str, ...] = ()) -> None:
        self.goal, self.own_heuristics = goal, own_heuristics
        self.named_files: set[Path] = set()  # those that a list or a scenario names
        self._contents: dict[tuple[Path, Hints], Content | InputError] = {}

    def read_file(self, file: Path, level: PurePath | None = None) -> Iterator[Item]:
        return self._file(file, Place(str(file), file.parent, level or PurePath(file.name)))

    def read_stream(self, stream: BinaryIO, shown: str = "stdin") -> Iterator[Item]:
        place = Place(shown, Path(), PurePath(shown))
        return _guarded(place, 1, lambda: self._content(recognise(read_bytes(stream), Hints()), place))

    def _load(self, file: Path, hints: Hints) -> Content:
        """A file is read once, however many lines name it."""
        try:
            key = file.resolve(), hints
            if key not in self._contents:
                _check_file_size(file.stat().st_size)
                with file.open("rb") as stream:
                    data = read_bytes(stream)
                try:
                    self._contents[key] = recognise(data, hints)
                except InputError as error:
                    self._contents[key] = error
        except InputError:
            raise
        except (OSError, ValueError, RuntimeError) as error:
            raise _Unreadable(f"cannot read {file}: {getattr(error, 'strerror', error)}. Check the path.") from None
        if isinstance(content := self._contents[key], InputError):
            raise InputError(str(content), content.line)
        return content

    def _file(self, file: Path, place: Place) -> Iterator[Item]:
        options = place.options
        hints = Hints(
            place.kind,
            *(option.choice(options, *pair) for pair in (("format", FORMATS), ("cells", CELLS), ("wall", ("0", "1")))),
        )
        try:
            content = self._load(file, hints)
        except InputError as error:
            if isinstance(error, _Unreadable) and place.named_at:
                raise
            named = f" (named at {place.named_at})" if place.named_at else ""
            yield Rejection(place.at(error.line), f"{error}{named}")
            return
        if file.resolve() in place.within:
            raise InputError(f"{file} names itself, directly or through another list. Remove this line.")
        yield from self._content(content, replace(place, within=(*place.within, file.resolve())))

    def _content(self, content: Content, place: Place) -> Iterator[Item]:
        if isinstance(content, Listing):
            for line in content.lines:
                yield from _guarded(place, line.number, lambda line=line: self._line(line, place, content.notes))  # type: ignore[misc]
            return
        kind = "puzzle" if isinstance(content, PuzzleDraft) else "maze"
        if place.kind not in (None, kind):
            raise InputError(f"{place.shown} holds a {kind}. Begin the line with {kind}.")
        if isinstance(content, Scenario):
            if not content.rows:
                yield Rejection(place.at(1), "the scenario has no rows. Add one.")
            for line in content.rows:
                yield from _guarded(place, line.number, lambda line=line: self._scenario_row(line, place))  # type: ignore[misc]
        elif place.named_at:
            yield self._draft(content, place.named_at, place)
        else:
            yield from _guarded(
                place, content.line, lambda: iter([self._draft(content, place.at(content.line), place)])
            )

    def _draft(self, draft: PuzzleDraft | MazeDraft, source: str, place: Place) -> Entry:
        options, notes = place.options, (*draft.notes, f"From {place.shown}.") if place.named_at else draft.notes
        if isinstance(draft, PuzzleDraft):
            return self._puzzle(replace(draft, notes=notes), source, options, place.level.stem if place.within else "")
        name = options.get("name") or (place.level.stem if place.within else "maze")
        maze, assumptions = complete_maze(draft, options, name)
        return self._entry(source, maze, name, notes, assumptions, options, level=place.level.as_posix())

    def _puzzle(self, draft: PuzzleDraft, source: str, options: Options, title: str = "") -> Entry:
        puzzle, assumptions = complete_puzzle(draft, options.get("goal") or self.goal)
        notes = draft.notes
        if not draft.goal and not assumptions and "goal" not in options:
            notes += (f"The goal comes from --goal {self.goal}.",)
        return self._entry(source, puzzle, title or _title(puzzle), notes, assumptions, options)

    def _entry(
        self,
        source: str,
        problem: Problem,
        title: str,
        notes: tuple[str, ...],
        assumptions: list[str],
        options: Options,
        level: str = "",
    ) -> Entry:
        names = options.get("algorithms")
        algorithms = tuple(Algorithm.checked(name, self.own_heuristics) for name in names.split(",")) if names else None
        name = options.get("name")
        return Entry(
            source,
            problem,
            name or title,
            notes,
            tuple(assumptions),
            option.expectation(options),
            algorithms,
            name or level,
        )

    def _line(self, line: Line, place: Place, notes: tuple[str, ...]) -> Iterator[Item]:
        text, source = line.text.strip(" \t,;"), place.at(line.number)
        if re.fullmatch(r'"([^"]|"")*"', text):  # a spreadsheet's cell
            text = text[1:-1].replace('""', '"')
        keyword = KEYWORD.match(text)
        kind = keyword[1].lower() if keyword else "puzzle"
        subject, own = option.split_options(text[keyword.end() :] if keyword else text)
        is_board = kind == "puzzle" and not (keyword and _is_path(subject, place.folder))
        form = (
            "hunt"
            if kind == "hunt"
            else f"{kind} random"
            if keyword and subject.lower() == "random"
            else "a board"
            if is_board
            else f"{kind} FILE"
        )
        option.allow_only(own, _ALLOWED[form], form)
        if place.kind not in (None, kind):
            raise InputError(f"this is a {kind}, but {place.named_at} names the list as one of {place.kind}s.")
        inherited = {key: value for key, value in place.options.items() if key not in ("format", "cells", "wall")}
        options = inherited | own

        if form == "hunt":
            if subject:
                raise InputError(f"a hunt takes only options, not {quoted(subject)}. Write them like games=1000.")
            hunt = generated.read_hunt(options)
            yield self._entry(
                source, hunt, f"Hunt by {hunt.swept}" if hunt.swept else "Rabbit hunt", notes, [], options
            )
        elif form == "puzzle random":
            for puzzle, note in generated.random_puzzles(options, options.get("goal") or self.goal):
                yield self._entry(source, puzzle, _title(puzzle), (note,), [], options)
        elif form == "maze random":
            for count, (draft, name) in enumerate(generated.random_mazes(options), 1):
                if "name" in options:
                    name = f"{options['name']} {count}" if "count" in options else options["name"]
                maze, _ = complete_maze(draft, options, name, generated=True)
                yield self._entry(source, maze, name, draft.notes, [], {**options, "name": name})
        elif not subject:
            raise InputError(f"the line names no {kind}. Give {'a board, ' * (kind == 'puzzle')}a file, or random.")
        elif form == "a board":
            if re.match(r"[^\W\d]{4}", subject) and not re.fullmatch("[0-9a-zA-Z]{16,36}", subject.split()[0]):
                raise InputError(
                    f"{quoted(subject)} is no board. A line holds a board, or begins with puzzle, maze or hunt."
                )
            boards = parse_boards(subject, option.shape(options["size"]) if "size" in options else None)
            if boards.goal and "goal" in own:
                raise InputError("the line has two goals, a board and goal=. Keep one.")
            yield self._puzzle(replace(boards, notes=notes + boards.notes), source, options)
        else:
            path = option.unquoted(subject)
            file = place.folder / path
            yield from self._named(
                file, Place(str(file), file.parent, place.level.parent / path, place.within, options, kind, source)
            )

    def _named(self, file: Path, place: Place) -> Iterator[Item]:
        if file.is_file() and file.resolve() not in place.within:
            self.named_files.add(file.resolve())
        return self._file(file, place)

    def _scenario_row(self, line: Line, place: Place) -> Iterator[Item]:
        if clash := {"start", "goal"} & set(place.options):
            raise InputError(f"a scenario's rows have their own ends. Remove {min(clash)}= from {place.named_at}.")
        row = movingai.read_scenario_row(line)
        name = PurePath(row.map_file).name
        choices = [place.folder / name, place.folder / row.map_file]
        file = next((file for file in choices if file.is_file()), choices[0])
        try:
            draft = self._load(file, Hints("maze", "map"))
        except InputError as error:
            raise InputError(f"its map, {file}{f':{error.line}' * bool(error.line)}, cannot be used: {error}") from None
        self.named_files.add(file.resolve())
        assert isinstance(draft, MazeDraft)
        if (draft.terrain.rows, draft.terrain.columns) != row.shape:
            raise InputError(
                f"the row is for a map {row.shape[1]} wide and {row.shape[0]} high, unlike {name}. Use its own map."
            )
        title = place.options.get("name") or file.stem
        maze, _ = complete_maze(replace(draft, start=row.start, goals=(row.goal,)), place.options, title)
        entry = self._entry(
            place.at(line.number), maze, title, draft.notes, [], place.options, (place.level.parent / name).as_posix()
        )
        published = maze.diagonal and not maze.cuts_corners  # the length holds only under the published rules
        ends = f"{row.start[0]},{row.start[1]} → {row.goal[0]},{row.goal[1]}"
        yield replace(entry, title=f"{title} {ends}", expect=entry.expect or (row.expect if published else None))


class _Unreadable(InputError):
    """The fault lies with the line that names a file, not within the file."""


def _guarded(place: Place, line: int, items: Callable[[], Iterator[Item]]) -> Iterator[Item]:
    """A bad line costs only itself."""
    try:
        yield from items()
    except BatchTooLarge as error:
        error.source = error.source or place.at(line)
        raise
    except InputError as error:
        yield Rejection(place.at(error.line or line), str(error))


def _is_path(subject: str, folder: Path) -> bool:
    """After `puzzle` stands a file, unless it is written as a board is."""
    like_a_board = re.fullmatch(
        r"[\d\s,;/_xX*.()\[\]>=→-]*|[0-9a-zA-Z]{16,36}(\s+(->\s+)?[0-9a-zA-Z]{16,36})?", subject
    )
    return subject.lower() != "random" and (
        not like_a_board or (0 < len(subject) < 100 and (folder / subject).is_file())
    )


def _title(puzzle: Puzzle) -> str:
    if puzzle.cells > len(TILE_CHARACTERS):
        return f"{puzzle.size} puzzle {puzzle.directory.split('-')[1][:8]}"
    if puzzle.cells == 9:
        return " → ".join("".join(map(str, board)) for board in (puzzle.start, puzzle.goal))
    return puzzle.write(puzzle.start).replace("/", " / ")
