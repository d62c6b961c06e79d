"""A maze's file as an entry, which is a level if any mechanic acts in it; and the formats that only levels have."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

from solvers.formats import ldtk, sokoban
from solvers.formats.entries import Entry, Item, Rejection
from solvers.formats.options import Options, visits_all
from solvers.kinds.level.as_text import is_level_text, read_level_text
from solvers.kinds.level.model import Level
from solvers.kinds.level.reading.collections import Collection, Member, read_ldtk, read_sokoban
from solvers.kinds.level.reading.levels import known_solution, spare_targets, with_mechanics
from solvers.kinds.maze.model import Maze
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.kinds.maze.reading.ends import complete_maze, placed_ends, reading_for
from solvers.kinds.maze.reading.lines import OPTIONS_OF_MAPS
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.kind import KindReading
from solvers.kinds.reading.reader import Reader
from solvers.kinds.reading.source import Format, Source
from solvers.runtime.errors import InputError, quoted
from solvers.search.problem import Problem


def _is_sokoban(source: Source) -> bool:
    """Unless the options give its symbols other meanings."""
    hints = source.hints
    others = {*hints.named, *hints.mechanics.named} - {
        *hints.mechanics.of_role("box", "block"),
        *hints.mechanics.of_role("target"),
    }
    return not others.intersection("@+$*._-") and sokoban.is_sokoban(source.lines)


def _sokoban(source: Source) -> Collection:
    is_xml = sokoban.is_xml(source.text)
    return read_sokoban(sokoban.read_xml(source.text) if is_xml else sokoban.read_boards(source.lines))


SOKOBAN = Format("sokoban", "a Sokoban level", _is_sokoban, _sokoban, ("push", "level"))
FORMATS = (
    Format("ldtk", "an LDtk project", lambda s: ldtk.is_ldtk(s.text), lambda s: read_ldtk(s.text, s.hints, s.opener),
           (*OPTIONS_OF_MAPS, "level")),
    SOKOBAN._replace(matches=lambda s: sokoban.is_xml(s.text)),
    Format("level", "a level's text", lambda s: s.text.startswith("level ") and is_level_text(s.lines),
           lambda s: read_level_text(s.lines)),
)  # fmt: skip


def _of_a_maze(reader: Reader, draft: MazeDraft, form: Format, place: Place) -> Iterator[Item]:
    return reader.of_one_problem(reader.settled(place, "maze", form), draft.line, partial(_entry, reader, draft))


def _entry(reader: Reader, draft: MazeDraft, source: str, place: Place) -> Entry:
    options, name = place.options, place.name_or("maze")
    start, goals = placed_ends(options)
    draft = reading_for(draft, start, goals)
    maze, assumptions, doubts, marked_ends = complete_maze(draft, options, name)
    problem = with_mechanics(maze, options, draft)
    entry = Entry(
        source,
        problem,
        name,
        draft.notes + place.notes,
        assumptions,
        solution=known_solution(problem, options.get("solution", draft.solution)),
        origin=place.origin._replace(is_query=bool(start or goals)),
        choices=draft.choices,
        doubts=(*doubts, *spare_targets(draft, options), *reader.overriding(draft.replaced_by(start, goals), options)),
        marked_ends=marked_ends,
        backdrop=draft.backdrop,
    )
    return reader.finished(options, entry)


def _of_a_levels_text(reader: Reader, level: Level, form: Format, place: Place) -> Iterator[Item]:
    place = reader.settled(place, "maze", form)
    name = place.options.get("name") or place.level.stem
    entry = Entry(place.named_at or place.at(1), replace(level, name=name), name, origin=place.origin)
    solution = known_solution(level, place.options.get("solution", ""))
    yield reader.finished(place.options, replace(entry, solution=solution))


def _of_a_collection(reader: Reader, collection: Collection, form: Format, place: Place) -> Iterator[Item]:
    place = reader.settled(place, "maze", form)
    chosen = collection.chosen(place.options.get("level"))
    for member in chosen:
        yield _of_a_member(reader, member, place, is_alone=len(collection.members) == 1, is_chosen=len(chosen) == 1)


def _of_a_member(reader: Reader, member: Member, place: Place, is_alone: bool, is_chosen: bool) -> Item:
    """A name= is its own only where no other level of the file could bear it."""
    given, stem = place.options.get("name", ""), place.name_or("level")
    name = stem if is_alone or (given and is_chosen) else f"{stem} {member.title}"
    origin = place.origin._replace(name=given if name == given else "", part=member.key)
    named = replace(place, options=place.options | {"name": name})
    try:
        return replace(_entry(reader, member.read(), place.at(member.line), named), origin=origin)
    except InputError as error:
        where = "" if is_alone else f"in the level {quoted(member.title)}, "
        return Rejection(place.at(error.line or member.line), f"{where}{error}", origin=origin, cause=error)


class LevelReading(KindReading):
    contents: ClassVar = {MazeDraft: _of_a_maze, Level: _of_a_levels_text, Collection: _of_a_collection}

    def check(self, options: Options) -> None:
        visits_all(options)

    def refined(self, problem: Problem, options: Options) -> Problem:
        """For a maze that was made at random, or by a scenario."""
        return with_mechanics(problem, options) if isinstance(problem, Maze) else problem
