"""Where compiled code and tables are kept, and the fingerprints that tell when they are stale."""

import atexit
import functools
import hashlib
import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent.parent
LENT_CACHE = "PATHFOLIO_LENT_CACHE"  # names the user's cache to a confined process, which may only read it


def lent_cache() -> Path | None:
    return Path(os.environ[LENT_CACHE]) if LENT_CACHE in os.environ else None


def lasting_cache() -> Path | None:
    """The user's, if it can be written."""
    folder = Path(os.environ.get("PATHFOLIO_CACHE") or platformdirs.user_cache_dir("pathfolio"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@functools.cache
def cache_folder() -> Path:
    """The user's cache, or else a temporary one for this command."""
    if folder := lasting_cache():
        return folder
    folder = Path(tempfile.mkdtemp(prefix="pathfolio-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ["PATHFOLIO_CACHE"] = str(folder)  # so that workers share it
    return folder


def fingerprint(*parts: object) -> str:
    """A short hash of values whose repr is their whole content."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def slug_of(name: str, otherwise: str) -> str:
    """A user's name for a problem, as it may stand in a folder's."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or otherwise


def fingerprint_files(files: Iterable[Path]) -> str:
    # Read as text, so that a checkout with other line ends has the same fingerprint.
    return fingerprint(*(file.read_text("utf-8") for file in sorted(files, key=Path.as_posix)))


@functools.cache
def solver_fingerprint() -> str:
    """Changes with any source file that can change a result. A kind keeps those at the top of its package."""
    shared = [*(PACKAGE / "search").rglob("*.py"), *(PACKAGE / "runtime").glob("*.py")]
    packages = {file.parent for name in ("model", "solve") for file in PACKAGE.glob(f"kinds/*/{name}.py")}
    of_kinds = [file for package in packages for file in package.glob("*.py")]
    return fingerprint_files([*shared, *of_kinds, PACKAGE / "kinds" / "mechanics.py"])
