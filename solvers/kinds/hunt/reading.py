"""The line that describes a hunt."""

import dataclasses
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from solvers.formats import options as option
from solvers.formats.entries import Entry, Item
from solvers.formats.options import Options
from solvers.kinds.hunt.model import FOXES, MOST_SWEPT_VALUES, RABBITS, Hunt, Rules, Weights
from solvers.kinds.reading.files import Place
from solvers.kinds.reading.kind import KindReading, ListLine, ProblemList
from solvers.kinds.reading.reader import Reader
from solvers.runtime.errors import InputError, quoted

_SWEEPABLE = ("size", "bushes", "distance", "rounds", "fox")
HUNT_OPTIONS = (*_SWEEPABLE, "games", "seed", "rabbit", "name", *(f"weight-{name}" for name in Weights._fields))


def read_hunt(options: Options) -> Hunt:
    values = {name: _values_of(name, options[name]) for name in _SWEEPABLE if name in options}
    swept = _swept_option(values)
    rabbits = _rabbits(options)
    hunt = Hunt(
        settings=_settings(values, swept),
        swept=swept,
        rabbits=rabbits,
        weights=_weights(options),
        games=option.whole_number("games", options.get("games", str(Hunt.games)), 1),
        seed=option.whole_number("seed", options.get("seed", "0")),
    )
    _try_crowded_fields(hunt)
    return hunt


def _listed(text: str) -> list[str]:
    return [part.strip().lower() for part in text.split(",")]


def _values_of(name: str, text: str) -> list[Any]:
    """Each once, in the order in which they are written."""
    return list(dict.fromkeys(_value(name, part) for part in _listed(text)))


def _value(name: str, text: str) -> int | str | None:
    if name == "fox":
        return option.choice({name: text or "?"}, name, FOXES)
    if name == "size":
        rows, columns = option.shape(text)
        if rows != columns:
            raise InputError(f"a hunt's field is square, not {text}. Give one side, such as size=25.")
        return rows
    if re.fullmatch("0[0-9]+", text):  # such as the end of 1,000
        raise InputError(f"a comma in {name}= makes a sweep. Write a large number without one.")
    least = 0 if name == "bushes" else 1
    return option.whole_number(name, text, least)


def _swept_option(values: dict[str, list[Any]]) -> str:
    """The one that has several values, or nothing."""
    swept = [name for name, choices in values.items() if len(choices) > 1]
    if not swept:
        return ""
    if len(swept) > 1:
        raise InputError(f"a hunt sweeps one option, not {' and '.join(swept)}. Give each sweep a line of its own.")
    count = len(values[swept[0]])
    if count > MOST_SWEPT_VALUES:
        raise InputError(f"a sweep of {count} values is past the limit of {MOST_SWEPT_VALUES}.")
    return swept[0]


def _settings(values: dict[str, list[Any]], swept: str) -> tuple[Rules, ...]:
    first = {name: choices[0] for name, choices in values.items()}
    if not swept:
        return (Rules(**first),)
    return tuple(Rules(**(first | {swept: value})) for value in values[swept])


def _rabbits(options: Options) -> tuple[str, ...]:
    """In our own order, whatever the line's is."""
    if "rabbit" not in options:
        return tuple(RABBITS)
    chosen = [option.choice({"rabbit": text or "?"}, "rabbit", RABBITS) for text in _listed(options["rabbit"])]
    return tuple(rabbit for rabbit in RABBITS if rabbit in chosen)


def _weights(options: Options) -> Weights:
    weights = {}
    for name in Weights._fields:
        key = f"weight-{name}"
        if key in options:
            weights[name] = option.number(f"{key}=", options[key], -math.inf)
    return Weights(**weights)


def _try_crowded_fields(hunt: Hunt) -> None:
    """So that a field which cannot be laid out is refused at once."""
    from solvers.kinds.hunt.game import Arena  # loads Numba, which other input can do without

    for rules in hunt.settings:
        has_many_bushes = rules.bushes > rules.size**2 // 4
        starts_far_apart = rules.distance > rules.size // 2
        if has_many_bushes or starts_far_apart:
            Arena(dataclasses.replace(rules, rounds=1), hunt.seed).lay_out(0)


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
