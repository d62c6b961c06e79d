"""Hunts in a problem list."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from solvers.formats.entries import Entry, Item
from solvers.kinds.hunt.line import HUNT_OPTIONS, read_hunt
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.kind import KindReading, ListLine, ProblemList
from solvers.kinds.reading.reader import Reader
from solvers.runtime.errors import InputError, quoted


class HuntReading(KindReading):
    keyword = "hunt"
    forms: ClassVar = {"hunt": HUNT_OPTIONS}

    def form_of(self, subject: str, folder: Path) -> str:
        if subject:
            raise InputError(f"a hunt takes only options, not {quoted(subject)}. Write them like games=1000.")
        return "hunt"

    def of_a_line(self, reader: Reader, line: ListLine, place: Place, within: ProblemList) -> Iterator[Item]:
        options = reader.options_for(line.form, place.options)
        hunt = read_hunt(options)
        title = f"Hunt by {hunt.swept}" if hunt.swept else "Rabbit hunt"
        yield reader.finished(options, Entry(place.named_at, hunt, title, within.notes))
