"""Copies and unzips a download, within limits."""

import errno
import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from solvers.formats.text import LARGEST_FILE
from solvers.runtime.errors import InputError, quoted
from solvers.runtime.notices import announce

MOST_BYTES, MOST_FILES = 8 * LARGEST_FILE, 200_000  # of a whole download, unpacked. One student may have LARGEST_FILE
_DEEPEST_ZIP, _DEEPEST_FOLDER, _LONGEST_PATH = 3, 40, 800
_KEPT_OF_A_NAME = 110  # bytes at each end of one that a file system would refuse
CLUTTER = re.compile(r"__MACOSX|__pycache__|\..*|Thumbs\.db|venv|node_modules")


def files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not CLUTTER.fullmatch(name))
        files = (Path(parent, name) for name in sorted(names) if not CLUTTER.fullmatch(name))
        yield from (file for file in files if not file.is_symlink())


def _shortened(name: str) -> str:
    """Its ends tell whose it is, and what sort of file."""
    encoded = name.encode("utf-8", "replace")
    if len(encoded) <= 2 * _KEPT_OF_A_NAME:
        return name
    return (encoded[:_KEPT_OF_A_NAME] + encoded[-_KEPT_OF_A_NAME:]).decode("utf-8", "ignore")


class Unpacker:
    def __init__(self) -> None:
        self.bytes = self.files = 0

    def _allow(self, sizes: list[int], most: int) -> None:
        if sum(sizes) > most:
            raise InputError(f"it unpacks to more than the limit of {most >> 20:,} MB")
        if self.bytes + sum(sizes) > MOST_BYTES or self.files + len(sizes) > MOST_FILES:
            raise InputError(f"the download is past the limit of {MOST_BYTES >> 20:,} MB or {MOST_FILES:,} files")
        self.bytes, self.files = self.bytes + sum(sizes), self.files + len(sizes)

    def copy(self, source: Path, into: Path) -> None:
        files = list(files_in(source))
        self._allow([file.stat().st_size for file in files], MOST_BYTES)
        for file in files:
            copy = into.joinpath(*map(_shortened, file.relative_to(source).parts))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)

    def unzip(self, source: Path, into: Path, most: int) -> int:
        """Give the bytes written. zipfile keeps every name within the folder, and makes no links."""
        try:
            with zipfile.ZipFile(source) as archive:
                for member in archive.infolist():
                    member.filename = "/".join(map(_shortened, re.split(r"[/\\]", member.filename)))
                members = [
                    member
                    for member in archive.infolist()
                    if not any(map(CLUTTER.fullmatch, PurePosixPath(member.filename).parts))
                ]
                self._allow([member.file_size for member in members], most)
                for member in members:
                    _extract(archive, member, into)
                return sum(member.file_size for member in members)
        except InputError:
            raise
        except Exception as error:  # each way of compressing has errors of its own
            raise InputError(f"it cannot be unpacked: {error}") from None

    def unzip_within(self, folder: Path) -> str:
        """A student's archives, and any in those. Give the first fault."""
        left, faults = LARGEST_FILE, []
        for _ in range(_DEEPEST_ZIP):
            for file in [file for file in files_in(folder) if file.suffix.lower() == ".zip"]:
                try:
                    left -= self.unzip(file, file.with_suffix(".unzipped"), left)
                except InputError as error:
                    faults.append(f"{file.name} was handed in, but {error}")
                file.unlink()
        return next(iter(faults), "")


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, into: Path) -> None:
    """A path that cannot be made costs only its own file."""
    try:
        if (
            member.filename.count("/") > _DEEPEST_FOLDER
            or len(member.filename.encode("utf-8", "replace")) > _LONGEST_PATH
        ):
            raise OSError(errno.ENAMETOOLONG, "its path is too long")
        Path(archive.extract(member, into)).chmod(0o700)  # it may be a program
    except OSError as error:
        if error.errno not in (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.EINVAL):
            raise
        announce(f"Left out {quoted(member.filename, 80)} of the download: {error.strerror}.")
