"""The key=value options on a line of a problem list."""

import difflib
import math
import re
from collections.abc import Collection

from solvers.formats.grid import Cell
from solvers.runtime.errors import InputError, quoted

Options = dict[str, str]

_QUOTED = r""""[^"]*"|(?<![^\s=])'[^']*'"""
_OF_SYMBOLS = "wall|open|costs|ignore|start|goal|collect|keys|one-way|portals|ice|push"
_KEY = rf"(?:{_OF_SYMBOLS})=|[A-Za-z][\w-]*\s*=(?!>(?![:,]))"  # => is an arrow, unless > is a symbol
_RULES = r"(?<=[\w*])\[[\w-]+=[^]]*]"  # of one search, as in algorithms=astar[ties=oldest reopen=no]
_PIECE = re.compile(rf"""{_QUOTED}|{_RULES}|(?<!\S)(?P<comment>#)|(?<!\S)(?P<key>{_KEY})""")


def split_options(text: str, has_comments: bool = True, as_typed: bool = False) -> tuple[str, Options]:
    """What stands before the options, and the options. A value runs up to the next key or comment.

    `as_typed` keeps the letter case of names and the quotes of values.
    """
    keys = []
    for piece in _PIECE.finditer(text):
        if piece["comment"] and has_comments:
            text = text[: piece.start()]
            break
        if piece["key"]:
            keys.append(piece)
    options: Options = {}
    for key, end in zip(keys, [key.start() for key in keys[1:]] + [len(text)]):
        name, value = key["key"].rstrip("= \t"), text[key.end() : end].strip()
        name, value = name if as_typed else name.lower(), value.rstrip(",;") or value[:1]
        if name in options:
            raise InputError(f"{name}= is given twice. Keep one.")
        options[name] = value if as_typed else unquoted(value)
        if not options[name]:
            raise InputError(f"{name}= has no value. Give it one, or leave it out.")
    return (text[: keys[0].start()] if keys else text).strip(), options


def unquoted(text: str) -> str:
    if text.count('"') % 2:
        raise InputError(f"a quote is not closed in {quoted(text)}. Close it.")
    if re.fullmatch(r'"([^"]|"")*"', text):
        return text[1:-1].replace('""', '"')
    return text[1:-1] if re.fullmatch("'[^']*'", text) else text


def in_quotes(text: str) -> str:
    """As `unquoted` reads it back."""
    return '"' + text.replace('"', '""') + '"'


def allow_only(options: Options, allowed: Collection[str], where: str) -> None:
    for name in options:
        if name not in allowed:
            close = difflib.get_close_matches(name, allowed, n=1)
            mend = f"Did you mean {close[0]}=?" if close else f"It takes {', '.join(allowed)}."
            raise InputError(f"{where} has no option {quoted(name)}. {mend}")


def choice(options: Options, name: str, choices: Collection[str]) -> str | None:
    value = options.get(name, "").lower()
    if value and value not in choices:
        raise InputError(f"{name}= cannot be {quoted(value)}. Choose from {', '.join(choices)}.")
    return value or None


def visits_all(options: Options, usually: bool = False) -> bool:
    chosen = choice(options, "visit", ("all", "any"))
    return chosen == "all" if chosen else usually


def whole_number(name: str, text: str, least: int = 0) -> int:
    if not re.fullmatch("[0-9]{1,30}", digits := text.strip().replace("_", "")) or int(digits) < least:
        raise InputError(f"{name}= must be a whole number from {least} up, not {quoted(text)}.")
    return int(digits)


def number(name: str, text: str, least: float = 0, most: float = math.inf) -> float:
    value = float(text) if re.fullmatch(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", text) else math.nan
    if not (math.isfinite(value) and least <= value <= most):
        span = f" from {least:g} to {most:g}" if most < math.inf else f" from {least:g} up" if least > -math.inf else ""
        raise InputError(f"{name} must be a number{span}, not {quoted(text)}.")
    return value


def shape(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,30})(?:\s*[xX×*]\s*([0-9]{1,30}))?", text)
    if not match:
        raise InputError(f"size= is ROWSxCOLUMNS, such as 4x4, not {quoted(text)}.")
    return int(match[1]), int(match[2] or match[1])


def is_place(text: str) -> bool:
    """Whether an end is given as a cell, even a mistyped one, and not as a symbol."""
    return bool(re.search(r"\d[\s,;]+-?\d|[(\[]\s*\d", text))


def cells(name: str, text: str) -> tuple[Cell, ...]:
    """One cell, or several split by / or ;."""
    matches = [
        re.fullmatch(r"[\s(\[]*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})[\s)\]]*", part) for part in re.split("[/;]", text)
    ]
    found = [(int(match[1]), int(match[2])) for match in matches if match]
    if len(found) < len(matches) or (name == "start" and len(found) > 1):
        raise InputError(f"{name}= is row,column, counted from 0, not {quoted(text)}.")
    return tuple(sorted(set(found)))
