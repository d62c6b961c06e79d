"""Gathers the command's files, folders or standard input into entries and rejections."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from solvers.batch.folders import GENERAL_SUFFIXES, SUFFIXES, LeftOut, files_in, is_read, may_be_a_level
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


class _Read(NamedTuple):
    inputs: Inputs
    in_a_folder: Path | None = None  # its file, resolved. A later list or map may turn out to name that


def gather(paths: Sequence[Path], stdin: BinaryIO | None, reader: Reader, out: Path) -> Inputs:
    inputs = Inputs()
    if stdin and not paths:
        inputs.extend(reader.read_stream(stdin))
    if paths and reader.definitions:
        given = (file for path in paths for file in (files_in(path, out)[0] if path.is_dir() else [path]))
        reader.look_ahead(functools.partial(reader.contents.bytes_of, file) for file in given if file.is_file())
    found, total = list[_Read](), 0
    for path in paths:
        for read in _in_a_folder(path, reader, out, inputs) if path.is_dir() else [_of_a_file(path, reader)]:
            found.append(read)
            total += len(read.inputs.entries)
            if total > 2 * MOST_PROBLEMS:
                raise BatchTooLarge

    named = reader.named_files | reader.contents.helpers
    for read in found:
        if read.in_a_folder not in named:
            inputs.extend([*read.inputs.entries, *read.inputs.rejections])
    inputs.extend(reader.unasked())
    if not inputs.entries and not inputs.rejections:  # the files named one another in a ring
        for read in found:
            inputs.extend(read.inputs.rejections)
    read_anyway = named | {path.resolve() for path in paths}
    inputs.left_out = [item for item in inputs.left_out if item.path.resolve() not in read_anyway]
    return inputs


def _of_a_file(file: Path, reader: Reader) -> _Read:
    inputs = Inputs()
    inputs.extend(reader.read_file(file))
    return _Read(inputs)


def _in_a_folder(folder: Path, reader: Reader, out: Path, whole: Inputs) -> Iterator[_Read]:
    """What it leaves out is added to `whole`."""
    is_wanted = functools.partial(may_be_a_level, reader.ignored) if reader.claimant else is_read
    files, left_out = files_in(folder, out, is_wanted)
    is_empty = True
    for file in files:
        read, within = Inputs(), file.relative_to(folder)
        read.extend(reader.read_file(file, within, within.parent))
        if reason := _why_left_out(file, read):
            left_out.append(LeftOut(file, reason, read.rejections[0].origin))
        else:
            is_empty = False
            yield _Read(read, file.resolve())
    whole.left_out += left_out
    if is_empty:
        kinds = ", ".join(SUFFIXES + GENERAL_SUFFIXES)
        whole.rejections.append(Rejection(str(folder), f"the folder has no problem in a {kinds} file. Name another."))


def _why_left_out(file: Path, read: Inputs) -> str:
    holds_no_problem = not read.entries and all(rejection.holds_no_problem for rejection in read.rejections)
    is_spared = holds_no_problem and read.rejections and file.suffix.lower() in GENERAL_SUFFIXES
    return read.rejections[0].message.partition(". ")[0].rstrip(".") if is_spared else ""
