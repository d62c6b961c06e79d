"""Mazes in a problem list, and the formats that only a maze can have. level/ completes a maze's file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import ClassVar, NamedTuple

from solvers.formats import options as option
from solvers.formats.entries import Entry, Item, Origin, Rejection
from solvers.formats.options import Options
from solvers.formats.pictures.pixels import is_picture
from solvers.formats.text import Line
from solvers.formats.tiled.maps import is_tiled, read_tiled
from solvers.kinds.hints import GRID_OPTIONS, LEGEND_OPTIONS, Hints
from solvers.kinds.maze.reading import movingai, pyamaze
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.ends import complete_maze
from solvers.kinds.maze.reading.random_mazes import random_mazes
from solvers.kinds.mechanics import MECHANICS
from solvers.kinds.reading.difficulty import Supply
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.kind import RANDOM_OPTIONS, USUAL_OPTIONS, KindReading
from solvers.kinds.reading.random_lines import RandomLine
from solvers.kinds.reading.reader import Reader, check_count, guarded
from solvers.kinds.reading.shared_options import applying_to, is_reserved
from solvers.kinds.reading.source import Format, Reading, Source
from solvers.runtime.errors import InputError

_OPTIONS = (*USUAL_OPTIONS, "start", "moves", "corners", "visit", "reach", "softlocks")
OPTIONS_OF_MAPS = (*LEGEND_OPTIONS, *MECHANICS, "layer")


@dataclass(frozen=True)
class Scenario:
    rows: list[Line]


@dataclass(frozen=True)
class MazeWithOptions:
    """A file that begins with `# maze OPTIONS`. The rest is read once those have been merged with the user's."""

    options: Options
    read: Callable[[Hints], Reading]


# These two readers are large, so each is loaded only for a file of its own.


def _picture(file: Source) -> MazeDraft:
    from solvers.kinds.maze.reading.pictures.mazes import read_picture

    return read_picture(file.data, file.hints)


def _tiled(file: Source) -> MazeDraft:
    from solvers.kinds.maze.reading.tiled.walls import maze_of_map

    return maze_of_map(read_tiled(file.text, file.opener), file.hints)


PICTURE = Format("picture", "a picture", lambda s: is_picture(s.data), _picture, (*LEGEND_OPTIONS, "cell"))
TILED = Format("tiled", "a Tiled map", lambda s: is_tiled(s.text), _tiled, OPTIONS_OF_MAPS)
TEXT_FORMATS = (
    Format("map", "a Moving AI map", lambda s: movingai.is_map(s.lines), lambda s: movingai.read_map(s.lines)),
    Format("scenario", "a Moving AI scenario", lambda s: movingai.is_scenario(s.lines),
           lambda s: Scenario(movingai.scenario_rows(s.lines))),
    Format("pyamaze", "pyamaze's list of cells", lambda s: pyamaze.is_pyamaze(s.lines),
           lambda s: pyamaze.read_pyamaze(s.lines)),
)  # fmt: skip


def _with_its_options(reader: Reader, maze: MazeWithOptions, _: Format, place: Place) -> Iterator[Item]:
    """The file's options yield to those of the line that names it, and then count as that line's."""
    is_query = bool(place.options.keys() & {"start", "goal"})
    merged = replace(place, options=applying_to("maze FILE", maze.options, place.options) | place.options)

    def items() -> Iterator[Item]:
        for item in reader.items_of(maze.read(reader.hints_at(replace(merged, kind="maze"))), merged):
            yield replace(item, origin=item.origin._replace(is_query=is_query)) if isinstance(item, Entry) else item

    return guarded(place, 1, items)


class _Map(NamedTuple):
    file: Path
    draft: MazeDraft
    origin: Origin


def _of_a_scenario(reader: Reader, scenario: Scenario, form: Format, place: Place) -> Iterator[Item]:
    place = reader.settled(place, "maze", form, without=("start", "goal", "solution"))
    check_count(scenario.rows, place, {})
    if not scenario.rows:
        yield Rejection(place.at(1), "the scenario has no rows. Add one.")
    maps: dict[str, _Map] = {}
    for line in scenario.rows:
        yield from guarded(place, line.number, partial(_scenario_row, reader, line, place, maps))


def _scenario_row(reader: Reader, line: Line, place: Place, maps: dict[str, _Map]) -> Iterator[Item]:
    if clash := {"start", "goal"} & set(place.options):
        raise InputError(f"a scenario's rows have their own ends. Remove {min(clash)}= from {place.named_at}.")
    row = movingai.read_scenario_row(line)
    if row.map_file not in maps:
        maps[row.map_file] = _map(reader, row.map_file, place)
    file, draft, origin = maps[row.map_file]
    terrain, title = movingai.scaled(draft.terrain, row.shape), place.options.get("name") or file.stem
    choices: tuple[str, ...] = ()
    if terrain != draft.terrain:
        choices = (f"{file.name} was scaled to the row's {terrain.rows}×{terrain.columns}.",)
    try:
        draft = replace(draft, terrain=terrain, start=row.start, goals=(row.goal,))
        maze = complete_maze(draft, place.options, title).maze
    except InputError as error:
        raise InputError(f"{error} In a scenario, x is the column and comes first.") from None
    published = row.expect if maze.diagonal and not maze.cuts_corners else None  # only under the published rules
    entry = Entry(place.at(line.number), maze, title, draft.notes, (), published, origin=origin, choices=choices)
    ends = f"{row.start[0]},{row.start[1]} → {row.goal[0]},{row.goal[1]}"
    yield replace(reader.finished(place.options, entry), title=f"{title} {ends}", bucket=row.bucket)


def _map(reader: Reader, named: str, place: Place) -> _Map:
    name = PurePath(named).name
    choices = [place.folder / name, place.folder / named]
    file = next((file for file in choices if file.is_file()), choices[0])
    try:
        draft = reader.contents.of(file, Hints(kind="maze", format="map")).content
    except InputError as error:
        where = f"{file}:{error.line}" if error.line else file
        raise InputError(f"its map, {where}, cannot be used: {error}") from None
    reader.named_files.add(file.resolve())
    assert isinstance(draft, MazeDraft)
    origin = replace(place, shown=str(file), level=place.level_folder / name).origin
    return _Map(file, draft, origin._replace(is_query=True))


class MazeReading(KindReading):
    keyword = "maze"
    forms: ClassVar = {
        "maze FILE": (*_OPTIONS, "owner", "solution", "format", *GRID_OPTIONS),
        "maze random": (*_OPTIONS, *RANDOM_OPTIONS, "generator", "loops", "density"),
    }
    contents: ClassVar = {Scenario: _of_a_scenario, MazeWithOptions: _with_its_options}
    has_directions = True

    def random(self, line: RandomLine) -> Supply:
        return random_mazes(line)

    def takes(self, name: str, options: Options, form: str) -> bool:
        value, generator = options[name], options.get("generator", "dfs").lower()
        if name in ("start", "goal"):
            return not is_reserved(name, value) and (form == "maze FILE" or option.is_place(value))
        conditions = {
            "moves": value in ("4", "8"),
            "corners": options.get("moves") != "4",
            "loops": generator not in ("scatter", "terrain"),
            "density": generator == "scatter",
        }
        return conditions[name] if name in conditions else super().takes(name, options, form)
