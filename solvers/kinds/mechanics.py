"""The options that give a level's symbols their rules."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from solvers.formats import options as option
from solvers.formats.grid import Cell
from solvers.formats.options import Options
from solvers.formats.symbols import Symbol, items_in, shown, symbol_in, symbols_in
from solvers.runtime.errors import InputError, quoted
from solvers.search.directions import DOWN, LEFT, RIGHT, UP

MECHANICS = ("collect", "keys", "spend", "one-way", "portals", "ice", "push")
_ARROWS = (("^", UP), ("<", LEFT), (">", RIGHT), ("v", DOWN))
_DIRECTIONS = {"u": UP, "l": LEFT, "r": RIGHT, "d": DOWN, "up": UP, "left": LEFT, "right": RIGHT, "down": DOWN}

Piece = tuple[Cell, ...]  # one symbol of a grid, or one object of a map: its middle, and any other cells that it covers
Pieces = Mapping[Symbol, Sequence[Piece]]


class Lock(NamedTuple):
    key: Symbol
    door: Symbol
    needs: int = 1  # keys


_LETTERS = tuple(map(Lock, string.ascii_lowercase, string.ascii_uppercase))


@dataclass(frozen=True)
class Mechanics:
    coins: tuple[Symbol, ...] = ()
    locks: tuple[Lock, ...] = ()
    spends_keys: bool = False
    arrows: tuple[tuple[Symbol, int], ...] = ()
    portals: tuple[Symbol, ...] = ()
    ice: tuple[Symbol, ...] = ()
    boxes: tuple[Symbol, ...] = ()
    targets: tuple[Symbol, ...] = ()

    @classmethod
    def of(cls, options: Options) -> "Mechanics":
        if not options.keys() & MECHANICS:
            return NO_MECHANICS
        keys, one_way = options.get("keys", ""), options.get("one-way", "")
        pushed = [
            _pair("push", item, "$:.") if ":" in item else (item, "") for item in items_in(options.get("push", ""))
        ]
        mechanics = cls(
            symbols_in(options.get("collect", "")),
            _LETTERS if keys.lower() == "letters" else tuple(dict.fromkeys(map(_lock, items_in(keys)))),
            bool(option.choice(options, "spend", ("keys",))),
            _ARROWS if one_way.lower() == "arrows" else tuple(map(_arrow, items_in(one_way))),
            symbols_in(options.get("portals", "")),
            symbols_in(options.get("ice", "")),
            tuple(dict.fromkeys(symbol_in(box) for box, _ in pushed)),
            tuple(dict.fromkeys(symbol_in(target) for _, target in pushed if target)),
        )
        doors = [lock.door for lock in mechanics.locks]
        for door in doors:
            if doors.count(door) > 1:
                raise InputError(f"keys= names the door {shown(door)} twice. Give it one key.")
            if any(door == lock.key for lock in mechanics.locks):
                raise InputError(f"keys= names {shown(door)} as a key and as a door. Give it one meaning.")
        if mechanics.targets and not all(target for _, target in pushed):
            raise InputError("push= gives some boxes targets and others none. Give targets to all, or to none.")
        return mechanics

    @property
    def has_letters(self) -> bool:
        return self.locks == _LETTERS

    @property
    def keys(self) -> tuple[Symbol, ...]:
        return tuple(dict.fromkeys(lock.key for lock in self.locks))

    @property
    def named(self) -> tuple[Symbol, ...]:
        """Those that the user named one by one."""
        locks = () if self.has_letters else (symbol for lock in self.locks for symbol in lock[:2])
        return (*self.coins, *locks, *dict(self.arrows), *self.portals, *self.ice, *self.boxes, *self.targets)

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(dict.fromkeys([*self.named, *(symbol for lock in self.locks for symbol in lock[:2])]))


NO_MECHANICS = Mechanics()


def _pair(name: str, item: str, example: str) -> tuple[str, str]:
    pair = re.fullmatch(r"\s*(.+):(.+)", item)
    if not pair:
        raise InputError(f"{name}= takes pairs, such as {example}, not {quoted(item)}.")
    return pair[1], pair[2]


def _lock(item: str) -> Lock:
    key, door = _pair("keys", item, "a:A,b:B")
    several = re.fullmatch(r"([1-9][0-9]{0,2})\*(.+)", key)
    return Lock(symbol_in(several[2] if several else key), symbol_in(door), int(several[1]) if several else 1)


def _arrow(item: str) -> tuple[Symbol, int]:
    symbol, direction = _pair("one-way", item, "<:L,>:R")
    if direction.strip().lower() not in _DIRECTIONS:
        raise InputError(f"a direction in one-way= is U, L, R or D, not {quoted(direction)}.")
    return symbol_in(symbol), _DIRECTIONS[direction.strip().lower()]
