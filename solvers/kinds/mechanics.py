"""The mechanics of a level. Each is one entry of TABLE: its option, its rule in words, and the roles that it gives.

From that a level is read, stored, written as text and drawn. What a move then does is written in `Level.step`, and in
its compiled twin, `LevelSpace.result`.
"""

import functools
import re
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from solvers.formats import options as option
from solvers.formats.grid import Cell
from solvers.formats.options import Options
from solvers.formats.symbols import Symbol, items_in, shown, symbol_in, symbols_in
from solvers.reports import palette
from solvers.reports.polygons import Shape, arrow, box, cross, disc, square
from solvers.runtime.errors import InputError, quoted
from solvers.search.directions import DOWN, LEFT, NAMES, RIGHT, UP

OF_ITS_LOCK = ""  # in a sprite, for the colour that a key shares with its doors
_GOLD, _WOOD, _DARK_WOOD, _ICE, _GREY, _VIOLET = "#f2c230", "#d9a866", "#6b4a1f", "#d5f0fa", "#6b7280", "#b0309a"
_ARROWS = (("^", UP), ("<", LEFT), (">", RIGHT), ("v", DOWN))
_DIRECTIONS = {"u": UP, "l": LEFT, "r": RIGHT, "d": DOWN, "up": UP, "left": LEFT, "right": RIGHT, "down": DOWN}

Piece = tuple[Cell, ...]  # one symbol of a grid, or one object of a map: its middle, and any other cells that it covers
Pieces = Mapping[Symbol, Sequence[Piece]]


class Role(NamedTuple):
    """What a piece of a level may be."""

    name: str  # as a level's text has it
    nouns: tuple[str, ...]  # for one and for several; none if they are not counted
    sprites: dict[str, Shape]  # its usual look, and any for when its bit is set; or one for each of `number_names`
    is_a_thing: bool = False  # a state has a bit for each: whether it is in `taken`
    verbs: tuple[str, str] = ("takes", "puts back")  # for a move that sets that bit, and for one that clears it
    is_picked_up: bool = False  # entering its cell sets that bit
    is_required: bool = False  # to win
    has_a_lock: bool = False  # its number ties it to its mechanic's other pieces that have the same
    number_names: Sequence[str] = ()  # where its number stands for one of these
    covers: bool = False  # an object is all the cells under it, and not only its middle
    comes_in_pairs: bool = False
    bars_boxes: bool = False


class Naming(NamedTuple):
    """What an option says of one symbol."""

    symbol: Symbol
    role: str
    number: int = 0  # its lock, or its direction
    needs: int = 1  # keys, for a door
    is_spelt_out: bool = True  # and not one of a family, such as the letters


class Mechanic(NamedTuple):
    option: str
    read: Callable[[str], Iterator[Naming]]  # from the option's value
    rule: str  # for the page of a level that has one of its roles
    roles: tuple[Role, ...]


def _each_is(role: str) -> Callable[[str], Iterator[Naming]]:
    return lambda text: (Naming(symbol, role) for symbol in symbols_in(text))


def _pair(name: str, item: str, example: str) -> tuple[str, str]:
    pair = re.fullmatch(r"\s*(.+):(.+)", item)
    if not pair:
        raise InputError(f"{name}= takes pairs, such as {example}, not {quoted(item)}.")
    return pair[1], pair[2]


def _locks(text: str) -> Iterator[Naming]:
    if text.lower() == "letters":
        for lock, letter in enumerate(string.ascii_lowercase):
            yield Naming(letter, "key", lock, is_spelt_out=False)
            yield Naming(letter.upper(), "door", lock, is_spelt_out=False)
        return
    keys: dict[Symbol, int] = {}
    doors: dict[Symbol, Naming] = {}
    for item in items_in(text):
        key, door = _pair("keys", item, "a:A,b:B")
        several = re.fullmatch(r"([1-9][0-9]{0,2})\*(.+)", key)
        needs, key = (int(several[1]), several[2]) if several else (1, key)
        naming = Naming(symbol_in(door), "door", keys.setdefault(symbol_in(key), len(keys)), needs)
        if doors.setdefault(naming.symbol, naming) != naming:
            raise InputError(f"keys= names the door {shown(naming.symbol)} twice. Give it one key.")
    for symbol in doors.keys() & keys:
        raise InputError(f"keys= names {shown(symbol)} as a key and as a door. Give it one meaning.")
    yield from (Naming(symbol, "key", lock) for symbol, lock in keys.items())
    yield from doors.values()


def _boxes(text: str) -> Iterator[Naming]:
    items = items_in(text)
    if not any(":" in item for item in items):
        yield from _each_is("block")(text)
        return
    if not all(":" in item for item in items):
        raise InputError("push= gives some boxes targets and others none. Give targets to all, or to none.")
    for item in items:
        pushed, target = _pair("push", item, "$:.")
        yield Naming(symbol_in(pushed), "box")
        yield Naming(symbol_in(target), "target")


def _arrows(text: str) -> Iterator[Naming]:
    if text.lower() == "arrows":
        yield from (Naming(symbol, "one-way", move) for symbol, move in _ARROWS)
        return
    for item in items_in(text):
        symbol, direction = _pair("one-way", item, "<:L,>:R")
        if direction.strip().lower() not in _DIRECTIONS:
            raise InputError(f"a direction in one-way= is U, L, R or D, not {quoted(direction)}.")
        yield Naming(symbol_in(symbol), "one-way", _DIRECTIONS[direction.strip().lower()])


_KEY = [(OF_ITS_LOCK, part) for part in (disc(26, -20), box(0, -7, 46, 7), box(32, 0, 46, 24), box(14, 0, 24, 19))]
_DOOR = {
    "door": [(OF_ITS_LOCK, [(-46.0, 46.0), (-46, -20), (-24, -46), (24, -46), (46, -20), (46, 46)])],
    "open door": [(OF_ITS_LOCK, box(-46, -46, -36, 46)), (OF_ITS_LOCK, box(36, -46, 46, 46))],
}
_BOX = {
    "box": [(_DARK_WOOD, square(42)), (_WOOD, square(35)), *cross(_DARK_WOOD, 35, 7)],
    "box on a target": [(palette.MEND, square(42)), (palette.TILE_AT_HOME, square(35)), (palette.MEND, disc(18))],
}
_DOT = Role("dot", ("dot", "dots"), {"dot": [(palette.GOAL, disc(19, corners=12))]},
            is_a_thing=True, is_picked_up=True, is_required=True)  # fmt: skip
TABLE = (
    Mechanic("collect", _each_is("coin"), "Take every coin.", (
        Role("coin", ("coin", "coins"), {"coin": [(palette.WALL, disc(34, corners=4)), (_GOLD, disc(26, corners=4))]},
             is_a_thing=True, is_picked_up=True, is_required=True),
    )),
    Mechanic("keys", _locks, "A door needs a key that bears the same letter.", (
        Role("key", ("key", "keys"), {"key": _KEY}, is_a_thing=True, is_picked_up=True, has_a_lock=True),
        Role("door", ("door", "doors"), _DOOR,
             is_a_thing=True, verbs=("opens", "shuts"), has_a_lock=True, covers=True, bars_boxes=True),
    )),
    Mechanic("push", _boxes, "A box can be pushed onto free floor, one at a time, and never pulled.", (
        Role("box", ("box", "boxes"), _BOX),
        Role("block", ("box", "boxes"), _BOX),  # a box that needs no target
        Role("target", (), {"target": [(palette.MEND, disc(24)), (palette.OPEN, disc(15))]}),
    )),
    Mechanic("portals", _each_is("portal"), "A portal leads to the other one with its number.", (
        Role("portal", ("portal", "portals"),
             {"portal": [(_VIOLET, disc(45, corners=8)), (palette.OPEN, disc(31, corners=8))]},
             comes_in_pairs=True, bars_boxes=True),
    )),
    Mechanic("one-way", _arrows, "An arrow is entered and left only in its direction.", (
        Role("one-way", ("one-way cell", "one-way cells"), {NAMES[move]: [(_GREY, arrow(move))] for move in range(4)},
             number_names=NAMES[:4], covers=True, bars_boxes=True),
    )),
    Mechanic("ice", _each_is("ice"), "On ice a move goes on until it leaves the ice or is blocked.", (
        Role("ice", ("cell of ice", "cells of ice"),
             {"ice": [(_ICE, square(50)), ("#8cc7e0", [(-26, 8), (8, -26), (13, -21), (-21, 13)])]},
             covers=True, bars_boxes=True),
    )),
)  # fmt: skip
ROLES = {role.name: role for role in (_DOT, *(role for mechanic in TABLE for role in mechanic.roles))}
OPTION_OF = {role.name: mechanic.option for mechanic in TABLE for role in mechanic.roles}
MECHANICS = (*(mechanic.option for mechanic in TABLE), "spend")  # the options


class Lock(NamedTuple):
    key: Symbol
    door: Symbol
    needs: int


@dataclass(frozen=True)
class Mechanics:
    """What a line's options say of a level's symbols."""

    namings: tuple[Naming, ...] = ()
    spends_keys: bool = False

    @classmethod
    def of(cls, options: Options) -> "Mechanics":
        if not options.keys() & MECHANICS:
            return NO_MECHANICS
        namings = (naming for one in TABLE if one.option in options for naming in one.read(options[one.option]))
        return cls(tuple(dict.fromkeys(namings)), bool(option.choice(options, "spend", ("keys",))))

    def of_role(self, *roles: str) -> tuple[Symbol, ...]:
        return tuple(dict.fromkeys(naming.symbol for naming in self.namings if naming.role in roles))

    @property
    def locks(self) -> list[Lock]:
        keys = {naming.number: naming.symbol for naming in self.namings if naming.role == "key"}
        return [Lock(keys[door.number], door.symbol, door.needs) for door in self.namings if door.role == "door"]

    @functools.cached_property
    def named(self) -> tuple[Symbol, ...]:
        """Those that the user named one by one."""
        return tuple(naming.symbol for naming in self.namings if naming.is_spelt_out)

    @functools.cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(dict.fromkeys(naming.symbol for naming in self.namings))


NO_MECHANICS = Mechanics()
