"""Data as classic scripts, since a page opened from a file may load nothing else.

A run's recording is stored in that form too, so the players and a later redrawing read the same file.
"""

import dataclasses
import functools
import json
import re

from solvers.runtime.cache import fingerprint, slug_of
from solvers.search.algorithm import Algorithm
from solvers.search.records import Recording

RECORDING_SUFFIX = ".record.js"
_LONGEST_STEM = 120


@functools.cache
def stem_of(algorithm: str) -> str:
    """The start of the names of an algorithm's files: lower-case ASCII, whatever a user's function is called."""
    if who := Algorithm.named(algorithm).who:
        return f"by-{file_name_of(who)}"
    entry = Algorithm.named(algorithm)
    rules = "".join(f"--{name}-{value.lower().replace(',', '.')}" for name, value in entry.rules)
    words = (dataclasses.replace(entry, rules=()).name + rules).replace("@", "-at-")
    stem = re.sub("[^a-z0-9_.-]", lambda mark: f"~{ord(mark[0]):x}", words)
    return stem if len(stem) <= _LONGEST_STEM else file_name_of(algorithm)


def file_name_of(who: str) -> str:
    """No two names share one, whatever their letters."""
    slug = slug_of(who, "entrant")
    is_plain = slug == who and not re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d|.*-(steps|trace|case-\d+)", slug)
    return slug if is_plain else f"{slug}-{fingerprint(who)[:6]}"


def as_script(name: str, data: object) -> bytes:
    return f"Pathfolio.data[{json.dumps(name)}] =\n{json.dumps(data, separators=(',', ':'))}\n".encode()


def from_script(script: bytes) -> Recording:
    return json.loads(script.partition(b"\n")[2])
