"""The folder of compiled code, and the checksums that tell when a file in it is damaged."""

import contextlib
import functools
import os
import shutil
import time
import zlib
from pathlib import Path

from solvers.runtime.cache import cache_folder, fingerprint, lent_cache, solver_fingerprint

OF_USERS = "own"  # a folder within that of the code
_KEPT_UNUSED_SECONDS = 24 * 3600  # another version may be in use beside this one


@functools.cache
def code_folder() -> Path:
    """Numba notices a change only in a kernel's own file, so the folder is named after all the compiled sources."""
    folder = cache_folder() / f"code-{solver_fingerprint()}"
    with contextlib.suppress(OSError):
        folder.mkdir(exist_ok=True)
        if lent := lent_cache():
            left_out = shutil.ignore_patterns("*.lock", OF_USERS)
            shutil.copytree(lent / folder.name, folder, ignore=left_out, dirs_exist_ok=True)
        os.utime(folder)
        for other in cache_folder().glob("code-*"):
            if time.time() - other.stat().st_mtime > _KEPT_UNUSED_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    return folder


def is_the_first_batch() -> bool:
    """With this version of the code. Only the first to ask is told so."""
    try:
        (code_folder() / "used").touch(exist_ok=False)
    except OSError:
        return False
    return True


class StoredCode:
    """One kernel's files. Numba would run damaged machine code."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.pattern = folder, f"*/*.{name}-*"
        self.lock, self.record = folder / f"{name}.lock", folder / f"{name}.sums"

    def lock_for(self, types: str) -> Path:
        return self.lock.with_suffix(f".{fingerprint(types)}.lock")

    def _checksums(self) -> bytes:
        return repr(
            sorted((file.name, zlib.crc32(file.read_bytes())) for file in self.folder.glob(self.pattern))
        ).encode()

    def _is_whole(self) -> bool:
        return self.record.exists() and self.record.read_bytes() == self._checksums()

    def discard_if_damaged(self) -> None:
        if not self._is_whole():
            for file in list(self.folder.glob(self.pattern)):
                file.unlink()

    def vouch(self) -> None:
        if not self._is_whole():
            self.record.write_bytes(self._checksums())
