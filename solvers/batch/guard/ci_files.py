"""The files of --junit and --summary. Neither may take the place of an input, or of a file of another kind."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from solvers.batch.store import SUBFOLDERS
from solvers.runtime.errors import InputError

if TYPE_CHECKING:
    from solvers.reports.site.index import Batch

_JUNIT = re.compile(rb"\s*(<\?xml[^>]*>\s*)?<testsuite")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
_SITE_FILE = re.compile(
    r"(results|hunts|grades|summary|by-depth|by-bucket)\.(csv|tex)|(batch|marks|pathfolio)\.json|handout\.txt|.*\.(html|js)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class CiFiles:
    junit: Path | None = None
    summary: Path | None = None

    def check(self, inputs: Collection[Path], out: Path, directories: Collection[str]) -> None:
        """`inputs` are resolved, and `directories` are this batch's folders in `out`."""
        if (
            self.junit
            and self.summary
            and self.junit.resolve() == self.summary.resolve()
            and not self.junit.is_char_device()
        ):
            raise InputError("--junit and --summary name the same file. Give each its own.")
        for option, file, usual in (("--junit", self.junit, "junit.xml"), ("--summary", self.summary, "summary.md")):
            if file is None:
                continue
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
                f"{option} {file} {fault}, so it will not be written. Name another, as in {option} {usual}."
            )

    def write(self, batch: "Batch") -> None:
        from solvers.reports.site import ci

        for file, mode, content in ((self.junit, "wb", ci.junit), (self.summary, "ab", ci.markdown)):
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open(mode) as stream:
                    stream.write(content(batch))


def _is_of_its_kind(file: Path, option: str) -> bool:
    with file.open("rb") as stream:
        opening = stream.read(1 << 20)
    if option == "--junit":
        return not opening or bool(_JUNIT.match(opening))
    is_markdown = file.suffix.lower() in _MARKDOWN_SUFFIXES or str(file) == os.environ.get("GITHUB_STEP_SUMMARY")
    return not opening or is_markdown or b"\n## Pathfolio\n" in opening
