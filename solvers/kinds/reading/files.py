"""Reads each file once, and keeps track of where text came from."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from solvers.formats import sokoban
from solvers.formats.entries import Entry, Origin
from solvers.formats.options import Options
from solvers.formats.text import check_file_size, read_bytes
from solvers.formats.tiled.tilesets import Opener
from solvers.kinds.hints import Hints
from solvers.kinds.reading.source import Reading
from solvers.kinds.table import recognise
from solvers.runtime.errors import InputError

STREAMS = ("stdin", "text")


@dataclass(frozen=True)
class Place:
    """Where text came from."""

    shown: str  # the file, as messages name it
    folder: Path  # what the paths in it are relative to
    level: PurePath  # its path within the batch, which stays the same when the batch is moved
    level_folder: PurePath  # the same for `folder`
    within: tuple[Path, ...] = ()  # the files being read, outermost first
    options: Options = field(default_factory=dict)  # of the line that named it
    kind: str | None = None
    named_at: str = ""  # that line

    @property
    def origin(self) -> Origin:
        """Standard input is no file."""
        if self.shown in STREAMS:
            return Origin(self.options.get("name", ""))
        depth = sum(part != ".." for part in PurePath(os.path.normpath(self.level)).parts)
        return Origin(self.options.get("name", ""), PurePath(os.path.normpath(self.shown)).as_posix(), depth)

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"From {self.shown}.",) if self.named_at else ()

    def name_or(self, otherwise: str) -> str:
        """The line's name=, or else the file's."""
        return self.options.get("name") or (self.level.stem if self.within else otherwise)

    def headed(self, entry: Entry) -> Entry:
        """A handout calls a problem that has no name by its file's."""
        return entry if entry.heading or entry.owner or not self.within else replace(entry, heading=self.level.stem)

    def at(self, line: int | None) -> str:
        return f"{self.shown}:{line or 1}"


class Unreadable(InputError):
    """The fault lies with the line that names a file, not within the file."""


def _require(file: Path) -> None:
    if not os.path.exists(file):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise Unreadable(f"cannot read {file}: there is no such file. Check the path.")


class Contents:
    def __init__(self) -> None:
        self._known: dict[tuple[Path, Hints], Reading | InputError] = {}
        self._opened: set[Path] = set()
        self.helpers: set[Path] = set()  # files that others refer to, such as tilesets; resolved

    @property
    def files(self) -> set[Path]:
        """All that were read, resolved."""
        return self._opened | self.helpers

    def beside(self, folder: Path) -> Opener:
        """For the files that a file in this folder refers to."""

        def opened(name: str, only_note: bool = False) -> bytes | None:
            file = folder / name
            if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
                return None
            self.helpers.add(file.resolve())
            if only_note:
                return None
            with file.open("rb") as stream:
                return read_bytes(stream)

        return opened

    def bytes_of(self, file: Path) -> bytes:
        _require(file)
        self._opened.add(file.resolve())
        try:
            check_file_size(file.stat().st_size)
            with file.open("rb") as stream:
                return read_bytes(stream)
        except OSError as error:
            raise Unreadable(f"cannot read {file}: {error.strerror}. Check the path.") from None

    def of(self, file: Path, hints: Hints) -> Reading:
        _require(file)
        if file.suffix.lower() in sokoban.SUFFIXES:  # a broken first level must not pass for a maze
            hints = replace(hints, format=hints.format or "sokoban")
        key = file.resolve(), hints
        if key not in self._known:
            try:
                self._known[key] = recognise(self.bytes_of(file), hints, self.beside(file.parent))
            except Unreadable:
                raise
            except InputError as error:
                self._known[key] = error.with_traceback(None)
            except OSError as error:
                raise Unreadable(f"cannot read {file}: {error.strerror}. Check the path.") from None
        if isinstance(content := self._known[key], InputError):
            raise content.with_traceback(None)
        return content
