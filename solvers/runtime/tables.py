"""Tables that take long to build. Each is built once, kept in the cache folder, and shared by all processes."""

import zlib
from collections.abc import Callable
from pathlib import Path

import filelock
import numpy as np

from solvers.runtime.cache import cache_folder, lent_cache

_CHECKSUM_BYTES = 4


def stored_table(name: str, build: Callable[[], np.ndarray]) -> np.ndarray:
    """Its bytes, which cannot be changed. A damaged file is built again."""
    file = cache_folder() / f"{name}.bin"
    if (lent := lent_cache()) and (table := _mapped(lent / file.name)) is not None:
        return table
    with filelock.FileLock(file.with_suffix(".lock")):
        if (table := _mapped(file)) is not None:
            return table
        table = build().ravel().view(np.uint8)
        _store(table, file)
        table.flags.writeable = False  # to Numba, the same type as a mapped file
        mapped = _mapped(file)
        return table if mapped is None else mapped


def _checksum(table: np.ndarray) -> bytes:
    return zlib.crc32(table.data).to_bytes(_CHECKSUM_BYTES, "little")


def _mapped(file: Path) -> np.ndarray | None:
    """None unless it is whole."""
    try:
        stored = np.asarray(np.memmap(file, np.uint8, "r"))
    except (OSError, ValueError):
        return None
    table = stored[:-_CHECKSUM_BYTES]
    return table if len(table) and stored[-_CHECKSUM_BYTES:].tobytes() == _checksum(table) else None


def _store(table: np.ndarray, file: Path) -> None:
    partial = file.with_suffix(".part")
    try:
        with partial.open("wb") as stream:
            stream.write(table.data)
            stream.write(_checksum(table))
        partial.replace(file)
    except OSError:  # a full disk costs only the saving
        partial.unlink(missing_ok=True)
