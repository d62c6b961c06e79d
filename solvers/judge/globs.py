"""A * in a path stands for each submission of a class."""

import glob
import os
import re
from pathlib import Path

from solvers.runtime.errors import InputError
from solvers.runtime.notices import announce

MOST_SUBMISSIONS = 2000


def matches(pattern: str) -> dict[str, tuple[str, ...]]:
    """For each path that fits, in order, what each * matched."""
    pieces = re.split(r"\*+", pattern)
    shape = re.compile("([^/]*)".join(re.escape(piece.replace(os.sep, "/")) for piece in pieces), re.IGNORECASE)
    found = {}
    for path in sorted(glob.glob("*".join(map(glob.escape, pieces)))):  # noqa: PTH207 (Path.glob drops a leading ./)
        match = shape.fullmatch(path.replace(os.sep, "/"))
        if match and not {"__pycache__", "__MACOSX"} & set(match.groups()):
            found[path] = match.groups()
    if not found:
        raise InputError(f"{pattern} matches no file. Check the path, which is taken from the current folder.")
    if len(found) > MOST_SUBMISSIONS:
        raise InputError(f"{pattern} matches {len(found):,} files, past the limit of {MOST_SUBMISSIONS:,} submissions.")
    _tell_of_the_absent(pattern, found)
    _tell_of_near_misses(pattern, found)
    return found


def name_of(parts: tuple[str, ...], path: str) -> str:
    return "-".join(filter(None, parts)) or os.path.basename(path)  # noqa: PTH119


def own_part(pattern: str, path: str) -> str:
    """The file or folder that is this match's alone: the path as far as the pattern's last *."""
    last = max(place for place, part in enumerate(Path(pattern).parts) if "*" in part)
    return str(Path(*Path(path).parts[: last + 1]).absolute())


def _tell_of_the_absent(pattern: str, found: dict[str, tuple[str, ...]]) -> None:
    """A student who misnamed the file would else be left out unnoticed."""
    if in_folders := re.fullmatch(r"([^*]*\*[^*/\\]*[/\\])(.+)", pattern):
        folders = glob.glob("*".join(map(glob.escape, in_folders[1].split("*"))))  # noqa: PTH207
        for folder in sorted(folders):
            if "__" not in folder and not any(path.startswith(folder) for path in found):
                announce(f"Left out {folder}: it has no {in_folders[2]}.")


def _tell_of_near_misses(pattern: str, found: dict[str, tuple[str, ...]]) -> None:
    """A second upload, or the file in other letter case, may be the one that was meant."""
    folder, name = os.path.split(pattern)
    stem, suffix = (".*".join(map(re.escape, part.split("*"))) for part in os.path.splitext(name))  # noqa: PTH122
    near = re.compile(rf"{stem}([-_ ]?\(?\d+\)?|[-_ ]+copy( ?\(?\d+\)?)?)?{suffix}(\.txt|{suffix})?", re.IGNORECASE)
    beside = os.path.join("*".join(map(glob.escape, folder.split("*"))), "*")  # noqa: PTH118
    for path in sorted(glob.glob(beside)):  # noqa: PTH207
        if path not in found and "__" not in os.path.dirname(path) and near.fullmatch(os.path.basename(path)):  # noqa: PTH119, PTH120
            announce(f"Left out {path}: it is not named {name}. If it is the one to judge, rename it.")
