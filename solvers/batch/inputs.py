"""Gathers the command's files, folders or standard input into entries and rejections."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import BinaryIO

from solvers.batch.store import MANIFEST
from solvers.formats.entries import MOST_PROBLEMS, BatchTooLarge, Entry, Rejection
from solvers.formats.reader import Item, Reader

SUFFIXES = (".txt", ".csv", ".tsv", ".map", ".scen", ".png", ".bmp", ".gif")
_OUR_TABLES = re.compile(r"(results|hunts)(-edited-\w+)?\.csv")


@dataclass
class Inputs:
    entries: list[Entry] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)

    def extend(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Entry):
                self.entries.append(item)
            else:
                self.rejections.append(item)
            if len(self.entries) > MOST_PROBLEMS or len(self.rejections) > MOST_PROBLEMS:
                raise BatchTooLarge


def gather(paths: Sequence[Path], stdin: BinaryIO, reader: Reader, out: Path) -> Inputs:
    inputs = Inputs()
    if not paths:
        inputs.extend(reader.read_stream(stdin))
    found: list[tuple[Path | None, Inputs]] = []  # a file of a folder may turn out to be named by a later list
    total = 0
    for path in paths:
        in_folder = path.is_dir()
        files = (
            [(file, file.relative_to(path)) for file in _files_in(path, out)]
            if in_folder
            else [(path, _level_of(path))]
        )
        if not files:
            inputs.rejections.append(
                Rejection(str(path), f"the folder has no {', '.join(SUFFIXES)} files. Name another.")
            )
        for file, level in files:
            found.append((file.resolve() if in_folder else None, Inputs()))
            found[-1][1].extend(reader.read_file(file, level, level.parent if in_folder else None))
            total += len(found[-1][1].entries)
            if total > 2 * MOST_PROBLEMS:
                raise BatchTooLarge
    for listed_file, read in found:
        if listed_file not in reader.named_files:
            inputs.extend([*read.entries, *read.rejections])
    if not inputs.entries and not inputs.rejections:  # the files named one another in a ring
        inputs.extend(rejection for _, read in found for rejection in read.rejections)
    return inputs


def _level_of(file: Path) -> PurePath:
    absolute = file.absolute()
    return absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else PurePath(file.name)


def _files_in(folder: Path, out: Path) -> Iterator[Path]:
    """In name order; without hidden files, the output folder, or any other site that this program wrote."""
    files = []
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        folders[:] = [
            name
            for name in folders
            if name[0] != "." and name != "__MACOSX" and (here / name).resolve() != out.resolve()
        ]
        folders[:] = [name for name in folders if not (here / name / MANIFEST).exists()]
        names = [name for name in names if not (MANIFEST in names and _OUR_TABLES.fullmatch(name))]
        files += [here / name for name in names if name.lower().endswith(SUFFIXES) and name[0] != "."]
    return iter(sorted((file for file in files if file.is_file()), key=lambda file: file.parts))
