"""The line that describes a hunt."""

import dataclasses
import math
import re

from solvers.formats import options as option
from solvers.formats.options import Options
from solvers.kinds.hunt.model import FOXES, MOST_SWEPT_VALUES, RABBITS, Hunt, Rules, Weights
from solvers.runtime.errors import InputError

_SWEEPABLE = ("size", "bushes", "distance", "rounds", "fox")
HUNT_OPTIONS = (*_SWEEPABLE, "games", "seed", "rabbit", "name", *(f"weight-{name}" for name in Weights._fields))


def read_hunt(options: Options) -> Hunt:
    def listed(name: str) -> list[str]:
        return list(dict.fromkeys(part.strip().lower() for part in options[name].split(",")))

    def value(name: str, text: str) -> object:
        if name == "fox":
            return option.choice({name: text or "?"}, name, FOXES)
        if name == "size":
            if len(set(sides := option.shape(text))) > 1:
                raise InputError(f"a hunt's field is square, not {text}. Give one side, such as size=25.")
            return sides[0]
        if re.fullmatch("0[0-9]+", text):
            raise InputError(f"a comma in {name}= makes a sweep. Write a large number without one.")
        return option.whole_number(name, text, 0 if name == "bushes" else 1)

    values = {
        name: list(dict.fromkeys(value(name, text) for text in listed(name))) for name in _SWEEPABLE if name in options
    }
    swept = [name for name, choices in values.items() if len(choices) > 1]
    if len(swept) > 1:
        raise InputError(f"a hunt sweeps one option, not {' and '.join(swept)}. Give each sweep a line of its own.")
    count = len(values[swept[0]]) if swept else 1
    if count > MOST_SWEPT_VALUES:
        raise InputError(f"a sweep of {count} values is past the limit of {MOST_SWEPT_VALUES}.")
    chosen: list[dict] = [
        {name: choices[place % len(choices)] for name, choices in values.items()} for place in range(count)
    ]
    rabbits = (
        [option.choice({"rabbit": text or "?"}, "rabbit", RABBITS) for text in listed("rabbit")]
        if "rabbit" in options
        else RABBITS
    )
    weights = {name: options[f"weight-{name}"] for name in Weights._fields if f"weight-{name}" in options}
    hunt = Hunt(
        tuple(Rules(**setting) for setting in chosen),
        swept[0] if swept else "",
        tuple(rabbit for rabbit in RABBITS if rabbit in rabbits),
        Weights(**{name: option.number(f"weight-{name}=", text, -math.inf) for name, text in weights.items()}),
        option.whole_number("games", options.get("games", str(Hunt.games)), 1),
        option.whole_number("seed", options.get("seed", "0")),
    )

    from solvers.kinds.hunt.game import Arena  # loads Numba, which other input can do without

    for rules in hunt.settings:
        if (
            rules.bushes > rules.size**2 // 4 or rules.distance > rules.size // 2
        ):  # crowded: try it now, to refuse at once
            Arena(dataclasses.replace(rules, rounds=1), hunt.seed).lay_out(0)
    return hunt
