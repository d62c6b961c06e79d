"""How much memory there is to work in."""

import contextlib
from pathlib import Path

import psutil

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_memory() -> int:
    """Bytes free on the machine, or a container's limit where that is less."""
    available = psutil.virtual_memory().available
    for file in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            available = min(available, int(Path(file).read_text()))
    return available


def require_memory(needed: int, purpose: str) -> None:
    if needed > (available := available_memory()):
        raise MemoryError(
            f"{purpose} needs about {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free"
        )
