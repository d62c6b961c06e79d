"""Which files of a folder are read, and why the others are not."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from solvers.batch.store import MANIFEST, Folder
from solvers.formats.entries import Origin
from solvers.runtime.errors import InputError

SUFFIXES = (
    *(".txt", ".csv", ".tsv", ".map", ".scen", ".lay", ".maze", ".gr", ".png", ".bmp", ".gif"),
    *(".tmx", ".tmj", ".ldtk", ".xsb", ".sok", ".slc"),
)
# Files of these kinds are as likely to hold something else, and are then left out with no error.
GENERAL_SUFFIXES = (".json", ".npy", ".xlsx", ".jpg", ".jpeg", ".pgm", ".pbm", ".ppm", ".webp", ".tif", ".tiff")
NEVER_LEVELS = (
    *(".md", ".rst", ".pdf", ".html", ".css", ".py", ".pyc", ".js", ".sh", ".toml", ".lock", ".meta", ".import"),
    *(".tsx", ".tsj", ".tx", ".tj", ".tiled-project", ".tiled-session", ".world"),
    *(".jpg", ".jpeg", ".webp", ".svg", ".psd", ".xcf", ".ase", ".aseprite", ".wav", ".ogg", ".mp3", ".ttf", ".otf"),
)
_PICTURES = (".png", ".bmp", ".gif", ".pgm", ".pbm", ".ppm", ".tif", ".tiff")
_SKIP = ".pathfolio-skip"
_SET_ASIDE = re.compile(r".*-edited-[0-9a-f]{8}\..*|\.pathfolio\.lock|.*\.pathfolio-part")


class LeftOut(NamedTuple):
    path: Path
    reason: str
    origin: Origin = Origin()  # of one that was read, and held no problem


def is_read(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES + GENERAL_SUFFIXES


def is_ignored(ignored: set[str], file: Path) -> bool:
    """By its suffix, its name or a folder's."""
    return not ignored.isdisjoint((file.suffix, *file.parts))


def may_be_a_level(ignored: set[str], file: Path) -> bool:
    """Under a user's own rules, which may read any text."""
    return file.suffix.lower() not in NEVER_LEVELS + _PICTURES and not is_ignored(ignored, file)


def files_in(folder: Path, out: Path, is_wanted: Callable[[Path], bool] = is_read) -> tuple[list[Path], list[LeftOut]]:
    """Both in name order. What Pathfolio wrote itself is in neither."""
    files, left_out = [], list[LeftOut]()

    def unreadable(error: OSError) -> None:
        files.append(Path(error.filename))  # reading it gives the error, and the exit status

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        here = Path(parent)
        for name in list(folders):
            if (reasons := _why_not_entered(here / name, out, here == folder)) is not None:
                folders.remove(name)
                left_out += reasons
        for file in _not_ours(here, names):
            if file.name.startswith((".", "~$")):
                left_out.append(LeftOut(file, "it is hidden"))
            elif not is_wanted(file):
                left_out.append(LeftOut(file, "a folder's files of this kind are not read; give it by name"))
            elif file.is_file() or not file.exists():  # a link to nothing is an error
                files.append(file)
            else:
                left_out.append(LeftOut(file, "it is no ordinary file"))
    return sorted(files, key=lambda file: file.parts), sorted(left_out, key=lambda item: item.path.parts)


def _why_not_entered(folder: Path, out: Path, is_at_the_top: bool) -> list[LeftOut] | None:
    if folder.resolve() == out.resolve():
        return [LeftOut(file, "it is in the output folder") for file in _strangers_in_site(folder)]
    if (folder / MANIFEST).exists():
        is_our_report = is_at_the_top and folder.parent.resolve() == out.resolve()
        strangers = [LeftOut(file, "it is in a site that Pathfolio wrote") for file in _strangers_in_site(folder)]
        return strangers if is_our_report else [LeftOut(folder, "it is a site that Pathfolio wrote"), *strangers]
    if folder.name == "assets" and (folder.parent / MANIFEST).exists():
        return [LeftOut(file, "it is in the output folder") for file in _strangers_in_site(folder)]
    if folder.name.startswith(".") or folder.name == "__MACOSX":
        return [LeftOut(folder, "it is hidden")]
    if (folder / _SKIP).exists():
        return [LeftOut(folder, f"it holds a file {_SKIP}")]
    return [LeftOut(folder, "it is a link to a folder; give it by name")] if folder.is_symlink() else None


def _strangers_in_site(site: Path) -> Iterator[Path]:
    """The files in it that could be levels."""
    for parent, _, names in os.walk(site):
        yield from filter(is_read, _not_ours(Path(parent), names))


def _not_ours(folder: Path, names: list[str]) -> list[Path]:
    if MANIFEST not in names:
        return [folder / name for name in names]
    try:
        ours = Folder(folder).checksums
    except InputError:  # written by a later version
        ours = {}
    return [folder / name for name in names if name not in ours and name != MANIFEST and not _SET_ASIDE.fullmatch(name)]
