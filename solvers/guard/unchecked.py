"""Checks that fail for what they never reached: an option that applied to nothing, or levels that were left out."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from solvers.batch.folders import NEVER_LEVELS, is_ignored
from solvers.batch.inputs import Inputs
from solvers.formats.entries import SURVEY_CHECKS
from solvers.kinds.reading.reader import Reader
from solvers.reports.subject import Check
from solvers.reports.words import counted

_SURELY_LEVELS = (".ldtkl", ".lvl", ".level", ".ber")


def unchecked(inputs: Inputs, reader: Reader) -> Iterator[Check]:
    for name in sorted(reader.unused & {"expect", "solution", *SURVEY_CHECKS}):
        check = f"{name}={reader.shared[name]}"
        yield Check("--with", "", check, "applies to a problem", "it applies to no problem here. Leave it out")
    is_checked = any(entry.surveyed or (entry.expect and not entry.expect.published) for entry in inputs.entries)
    if is_checked or reader.has_a_baseline:
        yield from _levels_left_out(inputs, reader.ignored)


def _levels_left_out(inputs: Inputs, ignored: set[str]) -> Iterator[Check]:
    """For each folder in which most of the files that could be levels were not read."""
    by_folder: dict[Path, list[Path]] = {}
    for path, _, _ in inputs.left_out:
        is_excused = path.name.startswith((".", "~$")) or is_ignored(ignored, path)
        if path.suffix.lower() not in ("", *NEVER_LEVELS) and not is_excused:
            by_folder.setdefault(path.parent, []).append(path)
    read = Counter(Path(file).resolve().parent for file in {entry.origin.path for entry in inputs.entries} if file)
    for folder, files in by_folder.items():
        if len(files) > read[folder.resolve()] or any(file.suffix.lower() in _SURELY_LEVELS for file in files):
            failure = (
                f"{counted(len(files), 'file')} that may hold levels went unchecked, such as {files[0].name}. Give "
                "them by name; or if they are no levels, see docs/batches.md#guarding-levels-in-ci"
            )
            yield Check(str(folder), "", folder.name or str(folder), "has its levels read", failure)
