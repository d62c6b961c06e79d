"""The output folder. Only this module writes to it, and only over files that it wrote itself.

Each folder has a manifest of our files and their checksums. A write goes in steps, so that a crash
anywhere leaves either the whole report or one without its index.html:

1. every new file is written beside its place, under a temporary name;
2. the manifest claims both the old and the new content, and a file that is neither is given a name of its own;
3. index.html is removed, the files take their places, and index.html comes last;
4. the manifest is cut down to the new content, and says what it was drawn from.

A new folder is simply written under a temporary name, and then renamed.
"""

import contextlib
import json
import os
import shutil
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import filelock

from solvers.batch.migration import migrated_results
from solvers.reports.subject import Files
from solvers.runtime.errors import InputError
from solvers.runtime.notices import announce
from solvers.search.records import FORMAT, RESULTS
from solvers.search.result import Json

MANIFEST, INDEX = "pathfolio.json", "index.html"
SUBFOLDERS = ("assets", "feedback", "figures", "handout")
_PARTIAL = ".pathfolio-part"
_LOCK = ".pathfolio.lock"
_UNFINISHED = ".pathfolio-unfinished"  # holds a new folder while it is written
_MANIFEST_OPENING = b'{"generator": "pathfolio"'
_PAGE_OPENING = b'<!doctype html><html lang="en" data-generator="pathfolio">'


def _checksum(content: bytes) -> str:
    checksum = zlib.crc32(content.replace(b"\r\n", b"\n"))  # git may change the line ends of a committed site
    return f"{checksum:08x}"


def _read(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return None


def as_json(document: Mapping[str, Any], by_line: Collection[str] = ()) -> bytes:
    """The lists named in `by_line` get a line for each item, for a readable diff."""

    def written(name: str, value: Any) -> str:
        return "[\n" + ",\n".join(map(json.dumps, value)) + "\n]" if name in by_line else json.dumps(value)

    members = (f'"{name}": {written(name, value)}' for name, value in document.items())
    return ("{" + ", ".join(members) + "}\n").encode()


def read_versioned(file: Path) -> Json | None:
    """A JSON file of ours; None if it is missing or damaged. One from a later version is refused."""
    try:
        data = json.loads(_read(file) or b"")
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        return None
    if data["format"] > FORMAT:
        raise InputError(
            f"{file} is in format {data['format']}, and this Pathfolio reads format {FORMAT}. It was left as it is. "
            "Upgrade Pathfolio, or use another --out."
        )
    return data


class Folder:
    def __init__(self, path: Path, inputs: Collection[Path] = ()) -> None:
        """`inputs` are resolved. They stay as they are, even where one began as a file of ours."""
        self.path, self.inputs, self.is_new = path, inputs, not os.path.lexists(path)
        manifest = {} if self.is_new else read_versioned(path / MANIFEST) or {}
        files = manifest.get("files") if manifest.get("generator") == "pathfolio" else None
        listed = files.items() if isinstance(files, dict) else ()
        self.checksums: dict[str, list[str]] = {
            name: sums for name, sums in listed if _stays_inside(name) and isinstance(sums, list)
        }
        self.name = manifest.get("directory")
        self.drawn_from = manifest.get("drawn_from")
        self.pictured = manifest.get("pictured") is True
        # With the manifest damaged or gone, our page or the manifest's first words still show whose folder this is.
        opening = None if self.is_new or self.checksums else _read(path / MANIFEST)
        cut_short = opening is not None and _MANIFEST_OPENING.startswith(opening[: len(_MANIFEST_OPENING)])
        self.orphaned = (
            not self.is_new and not self.checksums and (cut_short or self._page_opening(INDEX) == _PAGE_OPENING)
        )

    def _page_opening(self, name: str) -> bytes | None:
        with contextlib.suppress(OSError), (self.path / name).open("rb") as page:
            return page.read(len(_PAGE_OPENING))
        return None

    def holds(self, name: str) -> bool:
        """Whether a file of ours is there, edited or not."""
        return (name in self.checksums or self.orphaned) and (self.path / name).is_file()

    def read(self, name: str) -> bytes | None:
        """A file's content, if it is just what was written."""
        content = _read(self.path / name) if name in self.checksums else None
        return content if content is not None and _checksum(content) in self.checksums[name] else None

    def results(self) -> Json | None:
        if self.is_new:
            return None
        results = read_versioned(self.path / RESULTS)
        return migrated_results(results) if results and self.read(RESULTS) else None

    def is_whole(self) -> bool:
        return all(self.read(name) is not None or self._is_an_input(name) for name in self.checksums)

    def _is_an_input(self, name: str) -> bool:
        return (self.path / name).resolve() in self.inputs

    def _in_the_way_of(self, name: str) -> Path | None:
        """Whatever of the user's stands where this file, or its folder, would go."""
        file = self.path / name
        if not (file.exists() or file.is_symlink()):
            return next((place for place in (self.path, file.parent) if place.exists() and not place.is_dir()), None)
        is_claimed = name in self.checksums or self.orphaned or (name == MANIFEST and self.checksums)
        if not file.is_file() or not is_claimed:
            return file
        was_replaced = name.endswith(".html") and not _PAGE_OPENING.startswith(self._page_opening(name) or b"")
        return file if was_replaced else None

    def refuse_to_overwrite(self, names: Iterable[str]) -> None:
        for name in () if self.is_new else names:
            if blocker := self._in_the_way_of(name):
                raise InputError(
                    f"{blocker} is not Pathfolio's, so it will not be overwritten. Move it, or use another --out."
                )

    def write(self, files: Files, keeping: Iterable[str] = (), **facts: object) -> None:
        """Make these the folder's files, beside those of ours that it is `keeping`. An unchanged one is not touched."""
        if self.is_new and not os.path.lexists(self.path):
            self._write_anew(files, facts)
            return
        self.is_new = False
        changed, edited = self._changes(files)
        checksums = self._checksums_after(files, keeping)
        stale = [name for name in self.checksums if name not in checksums and self.read(name) is not None]
        if changed:
            self._stage(changed, checksums, {**facts, "drawn_from": None})
            self._replace(changed, edited)
        for name in stale:
            if not self._is_an_input(name):
                (self.path / name).unlink()
        self._write_manifest(checksums, facts)

    def _changes(self, files: Files) -> tuple[Files, dict[str, str]]:
        """The files to write, and the checksums of the edited ones in their places. A user's own file is refused."""
        present = {name: _read(self.path / name) for name in files}
        differing = [name for name, content in files.items() if present[name] != content]
        self.refuse_to_overwrite([MANIFEST, *differing])
        changed: Files = {}
        edited: dict[str, str] = {}
        for name in differing:
            old = present[name]
            if old and self._is_an_input(name):
                continue
            changed[name] = files[name]
            if old and (checksum := _checksum(old)) not in self.checksums.get(name, ()):
                edited[name] = checksum
        return changed, edited

    def _checksums_after(self, files: Files, keeping: Iterable[str]) -> dict[str, list[str]]:
        """What the manifest will list, in the order of the names."""
        checksums = {name: [_checksum(content)] for name, content in files.items()}
        for name in sorted(keeping):
            if name not in files and self.holds(name):
                checksums[name] = self.checksums[name]
        return dict(sorted(checksums.items()))

    def _write_anew(self, files: Files, facts: Json) -> None:
        checksums, partial = (
            {name: [_checksum(files[name])] for name in sorted(files)},
            self.path.parent / _UNFINISHED / "report",
        )
        partial.mkdir(parents=True)
        try:
            for name, content in (*files.items(), (MANIFEST, _manifest(checksums, facts))):
                with open(f"{partial}/{name}", "wb") as file:  # noqa: PTH123 (twice as quick)
                    file.write(content)
            partial.rename(self.path)
        except BaseException:
            shutil.rmtree(partial, ignore_errors=True)
            raise
        self.checksums, self.is_new = checksums, False

    def _stage(self, changed: Files, checksums: dict[str, list[str]], facts: Json) -> None:
        for folder in {(self.path / name).parent for name in changed}:
            folder.mkdir(parents=True, exist_ok=True)
            for leftover in folder.glob(f"*{_PARTIAL}"):
                leftover.unlink()
        try:
            for name, content in changed.items():
                (self.path / f"{name}{_PARTIAL}").write_bytes(content)
            both = {name: self.checksums.get(name, []) + checksums.get(name, []) for name in self.checksums | checksums}
            self._write_manifest(both, facts)
        except BaseException:
            for name in (*changed, MANIFEST):
                (self.path / f"{name}{_PARTIAL}").unlink(missing_ok=True)
            raise

    def _replace(self, changed: Files, edited: dict[str, str]) -> None:
        """A file that another program holds open stays as it is, and holds up no other."""
        held: dict[str, PermissionError] = {}
        kept = []
        for name, checksum in edited.items():
            file = self.path / name
            try:
                kept.append(file.replace(file.with_stem(f"{file.stem}-edited-{checksum}")))
            except PermissionError as error:
                held[name] = error
        if kept:
            announce(f"Kept your edited files, or those that could not be told from yours: {', '.join(map(str, kept))}")
        if INDEX in changed and INDEX not in held and len(changed) > 1:
            (self.path / INDEX).unlink(missing_ok=True)
        for name in sorted(changed.keys() - held.keys(), key=lambda name: (name == INDEX, name)):
            try:
                (self.path / f"{name}{_PARTIAL}").replace(self.path / name)
            except PermissionError as error:
                held[name] = error
        for name in held:
            (self.path / f"{name}{_PARTIAL}").unlink()
        for name, refusal in held.items():
            cause = f"it cannot be replaced ({refusal.strerror}); close it in any other program"
            raise PermissionError(refusal.errno, cause, str(self.path / name))

    def _write_manifest(self, checksums: dict[str, list[str]], facts: Json) -> None:
        content, partial = _manifest(checksums, facts), self.path / f"{MANIFEST}{_PARTIAL}"
        if _read(self.path / MANIFEST) != content:
            partial.write_bytes(content)
            partial.replace(self.path / MANIFEST)
        self.checksums = checksums

    def remove(self) -> None:
        """Delete our files that are as we wrote them, and the folder if that empties it."""
        for name in sorted(self.checksums, key=lambda name: name != INDEX):
            if self.read(name) is not None and not self._is_an_input(name):
                (self.path / name).unlink()
        for leftover in (*self.path.glob(f"*{_PARTIAL}"), self.path / MANIFEST):
            leftover.unlink()
        with contextlib.suppress(OSError):
            self.path.rmdir()


def _manifest(checksums: dict[str, list[str]], facts: Json) -> bytes:
    return json.dumps({"generator": "pathfolio", "format": FORMAT, **facts, "files": checksums}).encode()


def _stays_inside(name: str) -> bool:
    return (
        not set(name) & set("\\:\0")
        and PurePosixPath(name).parent.as_posix() in (".", *SUBFOLDERS)
        and not name.endswith("..")
    )


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """The system releases the lock when its holder ends, however it ends."""
    out.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(out / _LOCK, timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{out} is in use by another Pathfolio command. Wait for it, or use another --out.") from None
    try:
        shutil.rmtree(out / _UNFINISHED, ignore_errors=True)  # left by a crash
        yield
    finally:
        shutil.rmtree(out / _UNFINISHED, ignore_errors=True)
        with contextlib.suppress(OSError):
            (out / _LOCK).unlink()
        lock.release()


def prune(out: Path, kept: Collection[str], inputs: Collection[Path]) -> int:
    """Remove the reports of earlier batches, and return how many. A copy under another name is the user's."""
    removed = 0
    for path in sorted(out.iterdir()):
        if path.name in kept or path.is_symlink() or not path.is_dir():
            continue
        with contextlib.suppress(InputError):  # a later version's report stays
            folder = Folder(path, inputs)
            read_versioned(path / RESULTS)
            if folder.name == path.name:
                folder.remove()
                removed += 1
    return removed
