"""A class's files, as Canvas, Moodle or Gradescope hand them over, sorted into a folder for each student."""

import functools
import os
import re
import shutil
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from solvers.formats.text import LARGEST_FILE
from solvers.judge.classroom.roster import CANVAS, MOODLE, Roster
from solvers.judge.globs import MOST_SUBMISSIONS
from solvers.runtime.errors import InputError
from solvers.runtime.notices import announce

MOST_BYTES, MOST_FILES = 8 * LARGEST_FILE, 200_000  # of a whole download, unpacked. One student may have LARGEST_FILE
_DEEPEST_ZIP = 3
_CLUTTER = re.compile(r"__MACOSX|__pycache__|\..*|Thumbs\.db|venv|node_modules")
_UPLOADED_AGAIN = re.compile(r"(?:-(\d+)|\s*\((\d+)\))(?=\.\w+$)")
_GRADESCOPE = "submission_metadata.yml"


class Lacking(Exception):
    """Why a student's files do not give the one that is wanted."""


@dataclass(frozen=True)
class Handed:
    """What one student handed in."""

    who: str
    folder: Path
    ids: tuple[str, ...] = ()
    is_late: bool = False
    fault: str = ""  # of an archive among the files

    @functools.cached_property
    def _files(self) -> list[PurePosixPath]:
        return [PurePosixPath(file.relative_to(self.folder).as_posix()) for file in _files_in(self.folder)]

    def _fitting(self, wanted: str) -> list[PurePosixPath]:
        """In any letter case, in any folder, and also as a later upload."""
        parts = PurePosixPath(wanted.casefold()).parts
        return [
            file
            for file in self._files
            for spelling in {str(file), _UPLOADED_AGAIN.sub("", str(file))}
            if parts and PurePosixPath(spelling.casefold()).parts[-len(parts) :] == parts
        ]

    def has(self, wanted: str) -> bool:
        return bool(self._fitting(wanted))

    def path_of(self, wanted: str) -> str:
        """The least deep, and of those the last upload."""
        if not (fitting := self._fitting(wanted)):
            raise Lacking(self.fault or f"there is no {wanted} among the files that were handed in")
        highest = [file for file in fitting if len(file.parts) == min(len(one.parts) for one in fitting)]
        if len({file.parent for file in highest}) > 1:
            raise Lacking(f"both {highest[0]} and {highest[-1]} were handed in, and either may be meant")
        return f"./{max(highest, key=lambda file: _upload(file.name))}"


def _upload(name: str) -> int:
    again = _UPLOADED_AGAIN.search(name)
    return int(again[1] or again[2]) if again else 0


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _CLUTTER.fullmatch(name))
        files = (Path(parent, name) for name in sorted(names) if not _CLUTTER.fullmatch(name))
        yield from (file for file in files if not file.is_symlink())


class _Unpacker:
    """Copies and unzips, and counts all of it against the limits."""

    def __init__(self) -> None:
        self.bytes = self.files = 0

    def _allow(self, sizes: list[int], most: int) -> None:
        if sum(sizes) > most:
            raise InputError(f"it unpacks to more than the limit of {most >> 20:,} MB")
        if self.bytes + sum(sizes) > MOST_BYTES or self.files + len(sizes) > MOST_FILES:
            raise InputError(f"the download is past the limit of {MOST_BYTES >> 20:,} MB or {MOST_FILES:,} files")
        self.bytes, self.files = self.bytes + sum(sizes), self.files + len(sizes)

    def copy(self, source: Path, into: Path) -> None:
        files = list(_files_in(source))
        self._allow([file.stat().st_size for file in files], MOST_BYTES)
        for file in files:
            (into / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, into / file.relative_to(source))

    def unzip(self, source: Path, into: Path, most: int) -> int:
        """Give the bytes written. zipfile keeps every name within the folder, and makes no links."""
        try:
            with zipfile.ZipFile(source) as archive:
                members = archive.infolist()
                for member in members:
                    member.filename = member.filename.replace("\\", "/")
                members = [
                    one for one in members if not any(map(_CLUTTER.fullmatch, PurePosixPath(one.filename).parts))
                ]
                self._allow([member.file_size for member in members], most)
                for member in members:
                    Path(archive.extract(member, into)).chmod(0o700)  # it may be a program
                return sum(member.file_size for member in members)
        except InputError:
            raise
        except Exception as error:  # each way of compressing has errors of its own
            raise InputError(f"it cannot be unpacked: {error}") from None

    def unzip_within(self, folder: Path) -> str:
        """A student's archives, and any in those. Give the first fault."""
        left, faults = LARGEST_FILE, []
        for _ in range(_DEEPEST_ZIP):
            for file in [file for file in _files_in(folder) if file.suffix.lower() == ".zip"]:
                try:
                    left -= self.unzip(file, file.with_suffix(".unzipped"), left)
                except InputError as error:
                    faults.append(f"{file.name} was handed in, but {error}")
                file.unlink()
        return next(iter(faults), "")


def read_download(source: Path, scratch: Path, roster: Roster, is_one_student: bool) -> list[Handed]:
    """The files are put in `scratch`. Each student goes by their name on the roster, where that has them."""
    if not source.exists():
        raise InputError(f"--submissions: there is no {source}. Check the path.")
    unpacker, top = _Unpacker(), scratch / "download"
    top.mkdir()
    try:
        unpacker.copy(source, top) if source.is_dir() else unpacker.unzip(source, top, MOST_BYTES)
    except InputError as error:
        raise InputError(f"--submissions {source}: {error}.") from None
    found = [Handed("submission", top)] if is_one_student else _sorted_out(top, scratch)
    if not 0 < len(found) <= MOST_SUBMISSIONS:
        raise InputError(f"{source} holds the files of {len(found):,} students. Give 1 to {MOST_SUBMISSIONS:,}.")
    students = _named([replace(one, fault=unpacker.unzip_within(one.folder)) for one in found], roster)
    if late := [one.who for one in students if one.is_late]:
        announce(f"Handed in late: {'; '.join(late)}.")
    return students


def _sorted_out(top: Path, scratch: Path) -> list[Handed]:
    while len(items := sorted(top.iterdir())) == 1 and items[0].is_dir() and _holds_a_class(items[0]):
        top = items[0]
    if (top / _GRADESCOPE).is_file():
        return list(_of_gradescope(top))
    students: dict[tuple[str, tuple[str, ...]], Handed] = {}
    strays = []
    for item in sorted(items, key=lambda item: int(found["upload"]) if (found := CANVAS.fullmatch(item.name)) else 0):
        found = CANVAS.fullmatch(item.name) or MOODLE.fullmatch(item.name)
        if not found and item.is_file() and item.suffix.lower() != ".zip":
            strays.append(item.name)
            continue
        name, ids = (found["name"], (found["id"],)) if found else (item.stem if item.is_file() else item.name, ())
        student = students.setdefault((name, ids), Handed(name, scratch / str(len(students)), ids))
        students[name, ids] = replace(student, is_late=student.is_late or bool(found and found.groupdict().get("late")))
        student.folder.mkdir(exist_ok=True)
        if item.is_dir():
            shutil.copytree(item, student.folder, dirs_exist_ok=True)
        else:
            _place(item, student.folder, (found and found["file"]) or item.name)
    if strays:
        announce(f"These files of the download are named after no student, and were left out: {'; '.join(strays)}.")
    return list(students.values())


def _place(file: Path, folder: Path, name: str) -> None:
    """A later upload also takes the name of the first, by which the student's other files import it."""
    for spelling in (
        {name, _UPLOADED_AGAIN.sub("", name)} if not name.lower().endswith(".zip") else [_UPLOADED_AGAIN.sub("", name)]
    ):
        shutil.copy(file, folder / spelling)


def _holds_a_class(folder: Path) -> bool:
    """As against one student's own files."""
    items = list(folder.iterdir())
    is_named = any(CANVAS.fullmatch(one.name) or MOODLE.fullmatch(one.name) or one.name == _GRADESCOPE for one in items)
    return is_named or (
        not MOODLE.fullmatch(folder.name) and all(one.is_dir() or one.suffix == ".zip" for one in items)
    )


def _of_gradescope(top: Path) -> Iterator[Handed]:
    """Each member of a group gets the group's files."""
    import yaml

    try:
        for name, submission in yaml.load((top / _GRADESCOPE).read_bytes(), yaml.BaseLoader).items():
            for one in submission[":submitters"] if name in {item.name for item in top.iterdir()} else ():
                yield Handed(one[":name"], top / name, tuple(filter(None, (one.get(":sid"), one.get(":email")))))
    except (yaml.YAMLError, KeyError, TypeError, AttributeError):
        raise InputError(f"the download's {_GRADESCOPE} is damaged. Export the submissions again.") from None


def _named(students: list[Handed], roster: Roster) -> list[Handed]:
    """Namesakes are told apart by their ids. Where two would be one student, only an id settles which is."""
    found = [roster.find(one.who, one.ids) for one in students]
    claims, names, named = Counter(found), Counter(one.who for one in students), []
    for one, name in zip(students, found):
        own = f"{one.who} ({one.ids[0]})" if names[one.who] > 1 and one.ids else one.who
        is_sure = name and (claims[name] == 1 or roster.by_id(one.ids) == name)
        named.append(replace(one, who=name if is_sure else own))
    return named
