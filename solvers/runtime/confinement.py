"""What a student's code may read, write and know."""

import contextlib
import functools
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from solvers.runtime import landlock
from solvers.runtime.cache import LENT_CACHE, PACKAGE, cache_folder
from solvers.runtime.errors import InputError

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/nix/store", "/dev/random", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system", "/sys/fs/cgroup"),
)
_SINKS = ("/dev/null", "/dev/zero")
_USUAL_VARIABLES = re.compile(
    r"PATH|LANG|LANGUAGE|LC_\w+|TZ|JAVA_HOME|LD_LIBRARY_PATH|PYTHON(UTF8|IOENCODING)|PYENV_(ROOT|VERSION)"
    r"|NUMBA_DISABLE_JIT|(OPENBLAS|OMP|MKL)_(NUM_THREADS|CORETYPE|L2_SIZE)"
)
_DENIAL = re.compile(r"permission denied|operation not permitted|PermissionError|AccessDenied", re.IGNORECASE)
DENIED = (
    "Submissions are confined. Code may read its own files, the course's and the system's, and write only in the "
    "folder that it starts in. It may use no network."
)
WAY_OUT = "Mark the class in a container or a virtual machine that you can throw away, and add --unconfined there."


@dataclass(frozen=True)
class Confinement:
    """For one batch."""

    course: str
    private: frozenset[Path]  # these stay closed, even where they lie in a folder that is open

    @classmethod
    def of(cls, course: Path | None, private: Iterable[str | Path]) -> "Confinement":
        usual = [Path.cwd(), Path.home(), Path(tempfile.gettempdir())]
        usual += [PACKAGE.parent] if (PACKAGE.parent / "generate.py").exists() else []
        closed = {Path(path).resolve() for path in (*private, *usual)} - {course and course.resolve()}
        return cls(str(course.resolve()) if course else "", frozenset(closed))


class Enclosure(NamedTuple):
    """For one process of one student's."""

    confinement: Confinement
    own: Sequence[str]  # their files and folders
    named: Sequence[str]  # others, that its command names
    scratch: str

    @property
    def variables(self) -> dict[str, str]:
        usual = {name: value for name, value in os.environ.items() if _USUAL_VARIABLES.fullmatch(name)}
        cache = {"PATHFOLIO_CACHE": f"{self.scratch}/.cache/pathfolio", LENT_CACHE: str(cache_folder())}
        return usual | cache | {"HOME": self.scratch, "TMPDIR": self.scratch}

    @contextlib.contextmanager
    def ruleset(self, program: str) -> Iterator[landlock.Ruleset]:
        if not landlock.version():
            raise InputError(f"students' code cannot be confined here, as this system has no Landlock. {WAY_OUT}")
        private = self.confinement.private
        shared = (*_for_everyone(), self.confinement.course, *_installation_of(program), *self.named)
        with contextlib.closing(landlock.Ruleset()) as ruleset:
            for path in (*self.own, *(part for whole in shared if whole for part in _without(whole, private))):
                ruleset.allow(path, landlock.READ)
            for path in (self.scratch, *_SINKS):
                ruleset.allow(path, landlock.WRITE)
            yield ruleset


def explanation_of(errors: str) -> str:
    """Empty unless they tell of a denial."""
    return DENIED if _DENIAL.search(errors) else ""


@functools.cache
def _for_everyone() -> tuple[str, ...]:
    libraries = [entry for entry in sys.path if Path(entry).is_absolute()]
    return *_SYSTEM, sys.prefix, sys.base_prefix, *libraries, str(PACKAGE), str(cache_folder())


def _installation_of(program: str) -> list[str]:
    """An interpreter in PREFIX/bin needs the rest of PREFIX, and a virtual environment's needs its base too."""
    files = Path(program), Path(program).resolve()
    prefixes = [file.parent.parent for file in files if file.parent.name in ("bin", "shims")]
    is_general = [prefix == Path(prefix.anchor) or prefix.name == ".local" for prefix in prefixes]
    return [program, *(str(prefix) for prefix, skipped in zip(prefixes, is_general) if not skipped)]


@functools.lru_cache(maxsize=256)
def _without(path: str, private: frozenset[Path]) -> list[str]:
    """Landlock can only allow. So a folder that holds something private is opened part by part."""
    place = Path(path).resolve()
    if place in private:
        return []
    if not any(closed.is_relative_to(place) for closed in private):
        return [path]
    parts = [part for part in place.iterdir() if not part.is_symlink()] if os.access(place, os.R_OK) else []
    return [allowed for part in parts for allowed in _without.__wrapped__(str(part), private)]
