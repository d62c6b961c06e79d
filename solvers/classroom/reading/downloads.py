"""A class's files, as Canvas, Moodle or Gradescope hand them over, sorted into a folder for each student."""

import functools
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from solvers.classroom.reading.archives import MOST_BYTES, Unpacker, files_in
from solvers.classroom.reading.roster import Label, Roster, labelled
from solvers.judge.globs import MOST_SUBMISSIONS
from solvers.runtime.errors import InputError
from solvers.runtime.notices import announce

_UPLOADED_AGAIN = re.compile(r"(?:-(\d+)|\s*\((\d+)\))(?=\.\w+$)")
_GRADESCOPE = "submission_metadata.yml"
_SUREST_FIRST = ("id", "id alone", "group", "name")


class Lacking(Exception):
    """Why a student's files do not give the one that is wanted."""


@dataclass(frozen=True)
class Handed:
    """What one student handed in."""

    label: Label
    folder: Path
    who: str = ""  # their name on the roster, where that has them
    is_late: bool = False
    fault: str = ""  # of an archive among the files

    @functools.cached_property
    def _files(self) -> list[PurePosixPath]:
        return [PurePosixPath(file.relative_to(self.folder).as_posix()) for file in files_in(self.folder)]

    def _fitting(self, wanted: str) -> list[PurePosixPath]:
        """In any letter case, in any folder, and also as a later upload."""
        parts = PurePosixPath(wanted.casefold()).parts
        return [
            file
            for file in self._files
            for spelling in {str(file), _UPLOADED_AGAIN.sub("", str(file))}
            if parts and PurePosixPath(spelling.casefold()).parts[-len(parts) :] == parts
        ]

    @property
    def highest_folder(self) -> PurePosixPath:
        """That holds a file."""
        return min((file.parent for file in self._files), key=lambda folder: len(folder.parts), default=PurePosixPath())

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


def read_download(
    source: Path, scratch: Path, roster: Roster, known: Mapping[str, Label], is_one_student: bool = False
) -> list[Handed]:
    """The files are put in `scratch`. `known` has the labels of earlier downloads, by who."""
    if not source.exists():
        raise InputError(f"--submissions: there is no {source}. Check the path.")
    unpacker, top = Unpacker(), scratch / "download"
    top.mkdir()
    try:
        unpacker.copy(source, top) if source.is_dir() else unpacker.unzip(source, top, MOST_BYTES)
    except InputError as error:
        raise InputError(f"--submissions {source}: {error}.") from None
    found = [Handed(Label("submission"), top)] if is_one_student else _sorted_out(top, scratch)
    if not 0 < len(found) <= MOST_SUBMISSIONS:
        raise InputError(f"{source} holds the files of {len(found):,} students. Give 1 to {MOST_SUBMISSIONS:,}.")
    students = list(_named([replace(one, fault=unpacker.unzip_within(one.folder)) for one in found], roster, known))
    if late := [one.who for one in students if one.is_late]:
        announce(f"Handed in late: {'; '.join(late)}.")
    return students


def _sorted_out(top: Path, scratch: Path) -> list[Handed]:
    while len(items := sorted(top.iterdir())) == 1 and items[0].is_dir() and _holds_a_class(items[0]):
        top = items[0]
    if (top / _GRADESCOPE).is_file():
        return list(_of_gradescope(top))
    named = {item: labelled(item.name) or (Label(item.stem if item.is_file() else item.name), {}) for item in items}
    students: dict[Label, Handed] = {}
    strays = []
    for item in sorted(items, key=lambda item: int(named[item][1].get("upload", 0))):
        label, parts = named[item]
        if not label.system and item.is_file() and item.suffix.lower() != ".zip":
            strays.append(item.name)
            continue
        student = students.setdefault(label, Handed(label, scratch / str(len(students))))
        students[label] = replace(student, is_late=student.is_late or bool(parts.get("late")))
        student.folder.mkdir(exist_ok=True)
        if item.is_dir():
            shutil.copytree(item, student.folder, dirs_exist_ok=True)
        else:
            _place(item, student.folder, parts.get("file") or item.name)
    if strays:
        announce(f"These files of the download are named after no student, and were left out: {'; '.join(strays)}.")
    return list(students.values())


def _place(file: Path, folder: Path, name: str) -> None:
    """A later upload also takes the name of the first, by which the student's other files import it."""
    shutil.copy(file, folder / _UPLOADED_AGAIN.sub("", name))
    if not name.lower().endswith(".zip"):
        shutil.copy(file, folder / name)


def _holds_a_class(folder: Path) -> bool:
    """As against one student's own files."""
    items = list(folder.iterdir())
    if any(labelled(one.name) or one.name == _GRADESCOPE for one in items):
        return True
    return not labelled(folder.name) and all(one.is_dir() or one.suffix == ".zip" for one in items)


def _of_gradescope(top: Path) -> Iterator[Handed]:
    """Each member of a group gets the group's files."""
    import yaml

    try:
        for name, submission in yaml.load((top / _GRADESCOPE).read_bytes(), yaml.BaseLoader).items():
            for one in submission[":submitters"] if name in {item.name for item in top.iterdir()} else ():
                ids = tuple(filter(None, (one.get(":sid"), one.get(":email"))))
                yield Handed(Label(one[":name"], "school", ids), top / name)
    except (yaml.YAMLError, KeyError, TypeError, AttributeError):
        raise InputError(f"the download's {_GRADESCOPE} is damaged. Export the submissions again.") from None


def _is_surest(matched_by: str, ranks: Sequence[int]) -> bool:
    """Whether no other claim to a name is as sure as this one. The ranks are of all its claims, this one too."""
    return sum(rank <= _SUREST_FIRST.index(matched_by) for rank in ranks) == 1


def _named(works: Sequence[Handed], roster: Roster, known: Mapping[str, Label]) -> Iterator[Handed]:
    """A student gets the work that is most surely theirs. Where two are equally so, they get neither."""
    matches = [roster.match(work.label) for work in works]
    claims: dict[str, list[int]] = {}
    for match in matches:
        for name in match.names:
            claims.setdefault(name, []).append(_SUREST_FIRST.index(match.by))
    namesakes, earlier = Counter(work.label.name for work in works), {label: who for who, label in known.items()}
    for work, match in zip(works, matches):
        label = work.label
        if names := [name for name in match.names if _is_surest(match.by, claims[name])]:
            yield from (replace(work, who=name) for name in names)
            if match.by == "id alone":
                announce(
                    f"The work of {label.name} goes to {names[0]}, who has its id {label.ids[0]} but not its name."
                )
            continue
        is_anonymous = label.name == "anon"  # as Canvas calls everybody under anonymous marking
        is_taken = namesakes[label.name] > 1 or label.name in known or roster.find(label.name) or is_anonymous
        own = f"{label.name} ({label.ids[0]})" if is_taken and label.ids else label.name
        yield replace(work, who=earlier.get(label, own))
