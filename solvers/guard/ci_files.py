"""The files of --junit, --summary and --gradescope. None may replace an input, or a file of another kind."""

import itertools
import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from solvers.batch.store import SUBFOLDERS
from solvers.runtime.errors import InputError

if TYPE_CHECKING:
    from solvers.reports.site.index import Batch

_USUAL = {"--junit": "junit.xml", "--summary": "summary.md", "--gradescope": "results.json"}
_JUNIT = re.compile(rb"\s*(<\?xml[^>]*>\s*)?<testsuite")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
_SITE_FILE = re.compile(
    r"(results|hunts|grades|gradebook|answer-sheet|rehearsal|summary|by-depth|by-bucket)\.(csv|tex)|(batch|marks|pathfolio)\.json|handout\.txt|.*\.(html|js)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class CiFiles:
    junit: Path | None = None
    summary: Path | None = None
    gradescope: Path | None = None

    def check(self, inputs: Collection[Path], out: Path, directories: Collection[str]) -> None:
        """`inputs` are resolved, and `directories` are this batch's folders in `out`."""
        named = {"--junit": self.junit, "--summary": self.summary, "--gradescope": self.gradescope}
        given = {option: file for option, file in named.items() if file}
        for (first, one), (second, other) in itertools.combinations(given.items(), 2):
            if one.resolve() == other.resolve() and not one.is_char_device():
                raise InputError(f"{first} and {second} name the same file. Give each its own.")
        for option, file in given.items():
            place = file.resolve()
            top = place.relative_to(out.resolve()).parts[:1] if place.is_relative_to(out.resolve()) else None
            if place in inputs or (
                file.is_file() and file.stat().st_nlink > 1 and any(map(file.samefile, filter(Path.exists, inputs)))
            ):
                fault = "is an input of this command"
            elif top is not None and (not top or top[0] in (*directories, *SUBFOLDERS) or _SITE_FILE.fullmatch(top[0])):
                fault = "is the site's own"
            elif file.is_dir() or (file.is_file() and not _is_of_its_kind(file, option)):
                fault = "is there already, and is no such report"
            else:
                continue
            raise InputError(
                f"{option} {file} {fault}, so it will not be written. Name another, as in {option} {_USUAL[option]}."
            )

    def write(self, batch: "Batch", for_gradescope: Callable[["Batch"], bytes] | None) -> None:
        from solvers.guard import ci

        files = (
            (self.junit, "wb", ci.junit),
            (self.summary, "ab", ci.markdown),
            (self.gradescope, "wb", for_gradescope),
        )
        for file, mode, content in files:
            if file and content:
                text = content(batch)
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open(mode) as stream:
                    stream.write(text)


def _is_of_its_kind(file: Path, option: str) -> bool:
    with file.open("rb") as stream:
        opening = stream.read(1 << 20)
    if option == "--junit":
        return not opening or bool(_JUNIT.match(opening))
    if option == "--gradescope":
        return not opening or b'"tests"' in opening or b'"score"' in opening
    is_markdown = file.suffix.lower() in _MARKDOWN_SUFFIXES or str(file) == os.environ.get("GITHUB_STEP_SUMMARY")
    return not opening or is_markdown or b"\n## Pathfolio\n" in opening
