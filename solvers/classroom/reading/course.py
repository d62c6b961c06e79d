"""--course: the course's own files, which lie beside each student's and win over them."""

import filecmp
import os
import shutil
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from solvers.classroom.reading.archives import CLUTTER, Unpacker
from solvers.judge.heuristics import read_code
from solvers.reports.words import counted
from solvers.runtime.errors import InputError
from solvers.runtime.notices import announce


class Course:
    def __init__(self, folder: Path, private: Collection[Path], scratch: Path) -> None:
        """Nothing that is `private` is handed on, even if it lies in the folder."""
        if not folder.is_dir():
            raise InputError(f"--course: there is no folder {folder}. Check the path.")
        self.folder, self._scratch = folder, scratch
        closed = {path.resolve() for path in private}
        self._items = [
            item
            for item in sorted(folder.iterdir())
            if not CLUTTER.fullmatch(item.name) and item.resolve() not in closed
        ]
        self._copies: dict[str, Path] = {}
        self._replaced = Counter[str]()

    def has(self, word: str) -> bool:
        parts = Path(word).parts
        return bool(parts) and not Path(word).is_absolute() and ".." not in parts and os.path.exists(self.folder / word)  # noqa: PTH110 (any length)

    def located(self, word: str) -> str:
        return str(self.folder / word) if self.has(word) else word

    def imports_of(self, words: Iterable[str]) -> list[str]:
        """The files that these of its files import, and that it lacks. They may be the student's."""
        codes = [read_code(self.located(word)) for word in words if word.endswith(".py") and self.has(word)]
        return [f"{name}.py" for name in sorted({name for code in codes for name in code.lacking})]

    def lay_in(self, folder: Path) -> None:
        """Its folders may be large, so they are linked where the system lets us."""
        for item in self._items:
            place = folder / item.name
            if place.is_file() and item.is_file() and not filecmp.cmp(place, item, shallow=False):
                self._replaced[item.name] += 1
            if place.is_dir() != item.is_dir() or place.is_file():
                shutil.rmtree(place) if place.is_dir() else place.unlink(missing_ok=True)
            if item.is_file():
                shutil.copy(item, place)
            elif os.name == "posix" and not place.exists():
                place.symlink_to(item.resolve())
            else:
                shutil.copytree(item, place, dirs_exist_ok=True)

    def beside(self, own: str) -> Path:
        """A folder with its files and a copy of this student's file or folder, which a * matched."""
        if own not in self._copies:
            self._copies[own] = copy = self._scratch / str(len(self._copies))
            copy.mkdir()
            Unpacker().copy(Path(own), copy) if Path(own).is_dir() else shutil.copy(own, copy)
            self.lay_in(copy)
        return self._copies[own]

    def moved(self, word: str, own: str) -> str:
        """Where a path of the student's, or of the course's, lies in that folder. Any other word stays."""
        path, home = Path(word).absolute(), Path(own) if Path(own).is_dir() else Path(own).parent
        for whole, base in ((Path(own), home), (self.folder.absolute(), self.folder.absolute())):
            if path.is_relative_to(whole) and os.path.exists(path):  # noqa: PTH110
                return str(self.beside(own) / path.relative_to(base))
        return word

    def tell_what_it_replaced(self) -> None:
        if self._replaced:
            files = ", ".join(f"{name} ({counted(count, 'student')})" for name, count in self._replaced.most_common(8))
            announce(
                f"The course's files replaced students' own: {files}. "
                f"If one is to be marked, take it out of {self.folder}."
            )
