"""A user's states and actions as text and as drawings."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Container, Iterable
from typing import Any

from solvers.search.records import Drawing, State

_LONGEST_LABEL, _MOST_LINES, _MOST_LETTERS, _MOST_CELLS, _LONGEST_SYMBOL = 300, 40, 100, 40, 40
_PLAIN = frozenset({int, str, float, bool})


def plain_text(state: State) -> str:
    """The same on every run: with no address in memory, and with a set in order."""
    kind = type(state)
    if kind is tuple and _PLAIN.issuperset(map(type, state)):
        return str(state)
    if kind is frozenset:
        return "{" + ", ".join(sorted(map(_as_a_part, state), key=natural_order)) + "}"
    if kind is tuple:
        return "(" + ", ".join(map(_as_a_part, state)) + ")"
    if kind.__repr__ is object.__repr__ and kind.__str__ is object.__str__:
        names = getattr(state, "__dict__", None) or getattr(kind, "__slots__", ())
        values = {name: getattr(state, name, None) for name in names}
        told = (f"{name}={value!r}" for name, value in values.items() if not isinstance(value, kind))  # no parent
        return re.sub(r" at 0x[0-9a-fA-F]+", "", f"{kind.__name__}({', '.join(told)})")
    return kind.__name__ if callable(state) and " at 0x" in str(state) else str(state)


def _as_a_part(state: State) -> str:
    return repr(state) if isinstance(state, str) else plain_text(state)


def one_line(text: str) -> str:
    if not text.isprintable():
        text = " / ".join(line.strip() for line in text.splitlines() if line.strip()).expandtabs(1)
    return text[: _LONGEST_LABEL - 1] + "…" if text[_LONGEST_LABEL:] else text.strip() or "''"


def action_names(actions: Iterable[object]) -> list[str]:
    """Of one state's actions. Namesakes are numbered, so that a name tells which was taken."""
    actions = tuple(actions)
    try:
        return _names_of(*actions)
    except TypeError:  # an action need not be hashable
        return _names_of.__wrapped__(*actions)


@functools.lru_cache(maxsize=1024, typed=True)
def _names_of(*actions: object) -> list[str]:
    names = [one_line(str(getattr(action, "__name__", "")) or plain_text(action)) for action in actions]
    if len(set(names)) == len(names):
        return names
    unique = dict[str, None]()
    for name in names:
        unique[with_a_number(name, unique)] = None
    return list(unique)


def _first_free(wanted: Iterable[str], numbered: Callable[[int], str], taken: Container[str]) -> str:
    """One of the wanted names, or else one that is numbered from 2."""
    return next(name for name in itertools.chain(wanted, map(numbered, itertools.count(2))) if name not in taken)


def with_a_number(name: str, taken: Container[str]) -> str:
    """If it needs one."""
    return _first_free([name], lambda number: f"{name} ({number})", taken)


def shortened(word: str, lengths: Iterable[int], taken: Container[str]) -> str:
    """To the first of these lengths that is free, or else to its initial and a number."""
    return _first_free((word[:length] for length in lengths), lambda number: f"{word[0]}{number}", taken)


def drawing_of(drawn: str | Iterable[str | Iterable[object]]) -> Drawing:
    """From what `draw` returned. Where it is cut, it has one more row, letter or cell."""
    rows = _cut(drawn.strip("\n").splitlines() if isinstance(drawn, str) else drawn, _MOST_LINES)
    if all(isinstance(row, str) for row in rows):
        return [_printable("".join(_cut(str(row).expandtabs(4), _MOST_LETTERS))) for row in rows]
    return [[_symbol_of(cell) for cell in _cut(row, _MOST_CELLS)] for row in rows]


def _cut(parts: Iterable[Any], most: int) -> list[Any]:
    kept = list(itertools.islice(parts, most + 1))
    return [*kept[:most], "…"] if len(kept) > most else kept


def _symbol_of(cell: object) -> str:
    return "" if cell is None else _printable("".join(_cut(str(cell), _LONGEST_SYMBOL)))


def is_cut(drawing: Drawing) -> bool:
    most = _MOST_LETTERS if isinstance(drawing[0], str) else _MOST_CELLS
    return len(drawing) > _MOST_LINES or any(len(row) > most for row in drawing)


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(letter if letter.isprintable() else "?" for letter in text)


def natural_order(label: str) -> list[int | str]:
    """Numbers go by their value."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split("([0-9]{1,18})", label))]


def name_order(state: State, label: str) -> list[int | str]:
    """A name goes by the alphabet, as a graph's does, and any other state by the numbers in it."""
    if isinstance(state, str) and not label.isdecimal():
        return [unicodedata.normalize("NFKD", label.casefold()), 0, label]
    return natural_order(label)
