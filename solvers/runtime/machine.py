"""How many cores and how much memory there are to work with, within any container's limits.

loky and Dask read only one level of the control groups, and neither counts the memory that is in use.
"""

import contextlib
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

import psutil

GROUPS, OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# In version 2 and in version 1: the limit, what is in use, and the part of that which is only idle cache.
_MEMORY_FILES = (
    ("memory.max", "memory.current", "inactive_file"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def _groups_of(controller: str) -> Iterator[Path]:
    """The folder of this process's group and of each group above it, as any of them may set a limit."""
    with contextlib.suppress(OSError):
        for line in OWN_GROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(path.lstrip("/"))
                yield from (GROUPS / controllers / group for group in (own, *own.parents))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _groups_of("cpu"):
        for names in _QUOTA_FILES:
            with contextlib.suppress(OSError, ValueError):  # no such file, or "max"
                quota, period = (int(word) for name in names for word in (group / name).read_text().split())
                cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


def available_memory() -> int:
    """In bytes."""
    available = psutil.virtual_memory().available
    for group in _groups_of("memory"):
        for limit, used, idle in _MEMORY_FILES:
            with contextlib.suppress(OSError, ValueError):
                room = int((group / limit).read_text())
                with contextlib.suppress(OSError):
                    room -= int((group / used).read_text())
                    cache = re.search(rf"^{idle} (\d+)", (group / "memory.stat").read_text(), re.MULTILINE)
                    room += int(cache[1]) if cache else 0
                available = min(available, max(room, 0))
    return available


def require_memory(needed: int, purpose: str) -> None:
    if needed > (available := available_memory()):
        raise MemoryError(
            f"{purpose} needs about {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free"
        )
