"""The letter and the colour that a key shares with its doors. Both follow from its name, and not its place."""

import re
import string
from typing import NamedTuple

from solvers.kinds.level.contents import Contents
from solvers.search.wording import shortened

_BY_WORD = {
    "red": "#d92d20", "green": "#12924f", "purple": "#7a2fc2", "teal": "#0b7f99", "brown": "#8a4f16",
    "pink": "#d1459b", "blue": "#2456d6", "orange": "#e06c00", "grey": "#6b7280", "yellow": "#b89b00",
    "black": "#2b3040", "lime": "#6c9a00",
}  # fmt: skip
_OTHER_WORDS = {
    "gray": "grey", "silver": "grey", "white": "grey", "iron": "black", "gold": "yellow", "golden": "yellow",
    "bronze": "brown", "copper": "brown", "violet": "purple", "magenta": "pink", "cyan": "teal",
}  # fmt: skip
_DARKER = (
    *("#7d130b", "#0a5230", "#43176e", "#064756", "#4d2b0a", "#7a2259", "#13307a"),
    *("#8f4300", "#3c4049", "#665600", "#3a5400", "#e0616f", "#3fa7a0", "#8f7fe0"),
)
COLOURS = (*_BY_WORD.values(), *_DARKER)  # one for each letter


class Lock(NamedTuple):
    letter: str
    colour: str


def locks_of(contents: Contents) -> dict[int, Lock]:
    """By their numbers. Two locks never share a letter, nor a colour while there are others."""
    names = {thing.number: thing.name for thing in [*contents.of_role("door"), *contents.of_role("key")]}
    words = {number: _words_of(name, number) for number, name in names.items()}
    locks: dict[int, Lock] = {}
    letters, colours = set[str](), set[str]()
    ranks = {number: (not _colour_named(words[number]), len(name), words[number]) for number, name in names.items()}
    for number in sorted(names, key=lambda number: ranks[number]):
        word = words[number][-1]
        letter = shortened(word, (1, 2), letters)
        first = (ord(word[0].lower()[0]) - ord("a")) % len(COLOURS)
        choices = [*_colour_named(words[number]), *COLOURS[first:], *COLOURS[:first]]
        locks[number] = Lock(letter, next((one for one in choices if one not in colours), choices[0]))
        letters.add(letter)
        colours.add(locks[number].colour)
    return locks


def _words_of(name: str, number: int) -> list[str]:
    """Those that tell it from other keys, as green does in Key.green. There is at least one."""
    if len(name) == 1:
        return [name]
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)
    telling = [word for word in words if word.lower() not in ("key", "door")]
    return telling or words or [string.ascii_lowercase[(number - 1) % 26]]


def _colour_named(words: list[str]) -> list[str]:
    usual = (_OTHER_WORDS.get(word.lower(), word.lower()) for word in words)
    return [_BY_WORD[word] for word in usual if word in _BY_WORD]
