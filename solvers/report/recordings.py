"""Data as classic scripts, since a page opened from a file may load nothing else.

A run's recording is stored in that form too, so the players and a later redrawing read the same file.
"""

import json
import re

from solvers.search.records import Recording

RECORDING_SUFFIX = ".record.js"


def stem_of(algorithm: str) -> str:
    """The start of the names of an algorithm's files: lower-case ASCII, whatever a user's function is called."""
    return re.sub("[^a-z0-9_.-]", lambda mark: f"~{ord(mark[0]):x}", algorithm.replace("@", "-at-"))


def as_script(name: str, data: object) -> bytes:
    return f"Pathfolio.data[{json.dumps(name)}] =\n{json.dumps(data, separators=(',', ':'))}\n".encode()


def from_script(script: bytes) -> Recording:
    return json.loads(script.partition(b"\n")[2])
