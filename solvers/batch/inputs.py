"""Gathers the command's files, folders or standard input into entries and rejections."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from solvers.batch.folders import GENERAL_SUFFIXES, SUFFIXES, LeftOut, files_in
from solvers.formats.entries import MOST_PROBLEMS, BatchTooLarge, Entry, Item, Rejection
from solvers.kinds.reading.reader import Reader
from solvers.reports.subject import Check


@dataclass
class Inputs:
    entries: list[Entry] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)  # that failed before any search

    def extend(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Entry):
                self.entries.append(item)
            else:
                self.rejections.append(item)
            if len(self.entries) > MOST_PROBLEMS or len(self.rejections) > MOST_PROBLEMS:
                raise BatchTooLarge


def gather(paths: Sequence[Path], stdin: BinaryIO | None, reader: Reader, out: Path) -> Inputs:
    inputs = Inputs()
    if not paths:
        inputs.extend(reader.read_stream(stdin) if stdin else ())
    found: list[tuple[Path | None, Inputs]] = []  # a file of a folder may turn out to be named by a later list
    total = 0
    for path in paths:
        in_folder = path.is_dir()
        files, left_out = files_in(path, out) if in_folder else ([path], [])
        before = len(found)
        for file in files:
            read, level = Inputs(), file.relative_to(path) if in_folder else None
            read.extend(reader.read_file(file, level, level and level.parent))
            if in_folder and (reason := _why_left_out(file, read)):
                left_out.append(LeftOut(file, reason, read.rejections[0].origin))
                continue
            found.append((file.resolve() if in_folder else None, read))
            total += len(read.entries)
            if total > 2 * MOST_PROBLEMS:
                raise BatchTooLarge
        inputs.left_out += left_out
        if len(found) == before:
            kinds = ", ".join(SUFFIXES + GENERAL_SUFFIXES)
            inputs.rejections.append(
                Rejection(str(path), f"the folder has no problem in a {kinds} file. Name another.")
            )
    for listed_file, read in found:
        if listed_file not in reader.named_files and listed_file not in reader.contents.helpers:
            inputs.extend([*read.entries, *read.rejections])
    inputs.extend(reader.unasked())
    if not inputs.entries and not inputs.rejections:  # the files named one another in a ring
        inputs.extend(rejection for _, read in found for rejection in read.rejections)
    read_anyway = reader.named_files | reader.contents.helpers | {path.resolve() for path in paths}
    inputs.left_out = [item for item in inputs.left_out if item.path.resolve() not in read_anyway]
    return inputs


def _why_left_out(file: Path, read: Inputs) -> str:
    holds_no_problem = not read.entries and all(rejection.holds_no_problem for rejection in read.rejections)
    is_spared = holds_no_problem and read.rejections and file.suffix.lower() in GENERAL_SUFFIXES
    return read.rejections[0].message.partition(". ")[0].rstrip(".") if is_spared else ""
