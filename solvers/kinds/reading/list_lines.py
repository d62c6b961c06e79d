"""Finds the kind that a line of a problem list belongs to."""

import difflib
import functools
import re
from pathlib import Path

from solvers.kinds.reading.kind import KindReading, ListLine
from solvers.kinds.table import KINDS, part_of
from solvers.runtime.errors import InputError

_WHAT_FOLLOWS_A_KEYWORD = re.compile(r"random\b|[\w-]+=|\S*\w\.[a-z]\w{1,3}\b")


@functools.cache
def _instance_of(reading: type[KindReading]) -> KindReading:
    return reading()


def readings() -> list[KindReading]:
    """In the order of the table of kinds."""
    return [_instance_of(part_of(name, "reading")) for name, kind in KINDS.items() if kind.reading]


def keywords() -> list[str]:
    return [reading.keyword for reading in readings() if reading.keyword]


def reading_of(form: str) -> KindReading:
    return next(reading for reading in readings() if form in reading.forms)


def parse_line(text: str, folder: Path) -> tuple[KindReading, ListLine]:
    """The first kind is asked last, as it takes any line that has no keyword."""
    for reading in reversed(readings()):
        if line := reading.parse(text, folder):
            return reading, line
    raise InputError(f"a line begins with one of {', '.join(keywords())}.")


def misspelt_keyword(text: str) -> str | None:
    """The keyword that a line such as `puzzel random` was meant to begin with."""
    first, _, rest = text[:200].strip(' \t"').partition(" ")
    if not first.isalpha() or not _WHAT_FOLLOWS_A_KEYWORD.match(rest.strip()) or first.lower() in keywords():
        return None
    return next(iter(difflib.get_close_matches(first.lower(), keywords(), 1, 0.5)), None)
