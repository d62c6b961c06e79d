"""What a level holds besides its ground, and the limits on that."""

import functools
from collections import Counter, namedtuple
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from solvers.formats.grid import Cell, check_size_of_a_level
from solvers.kinds.mechanics import OPTION_OF, ROLES, TABLE
from solvers.runtime.errors import InputError

MOST_THINGS, MOST_BOXES = 1024, 64
MOST_DISTANCES = 1 << 25  # from each cell to each dot and coin

# A folder's name is a hash of these, so they never change.
_HashedThing = namedtuple("Thing", "cells role lock needs name")  # type: ignore[name-match]
_HASHED_IN_PLACE = ("one-way", "portal", "ice", "box", "block", "target")


class Thing(NamedTuple):
    """A piece of a level, such as a key; or, as a fixture, all the cells that are alike, such as its ice."""

    cells: tuple[Cell, ...]
    role: str  # see kinds/mechanics.py
    number: int = 0  # its lock, or its direction
    needs: int = 1  # keys, for a door
    name: str = ""  # as the user's file has it

    @property
    def is_required(self) -> bool:
        return ROLES[self.role].is_required

    @property
    def is_picked_up(self) -> bool:
        return ROLES[self.role].is_picked_up

    @property
    def sort(self) -> str:
        says_its_role = self.role in self.name.lower()
        return self.name if says_its_role else f"{self.role} {self.name}".strip()

    @property
    def title(self) -> str:
        return f"the {self.sort} at {written(self.cells[0])}"


def written(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


@dataclass(frozen=True)
class Contents:
    things: tuple[Thing, ...] = ()  # a state has a bit for each. First those to pick up, in reading order
    fixtures: tuple[Thing, ...] = ()  # all else; of boxes, where they begin
    spends_keys: bool = False

    @classmethod
    def of(cls, pieces: Iterable[Thing], spends_keys: bool) -> "Contents":
        """In one order, and with the locks numbered from 1, so that the same level always gets the same folder."""
        pieces = sorted(pieces, key=lambda piece: (not piece.is_picked_up, piece.cells, piece.role))
        locks: dict[tuple[str, int], int] = {}
        for place, piece in enumerate(pieces):
            if ROLES[piece.role].has_a_lock:
                lock = locks.setdefault((OPTION_OF[piece.role], piece.number), len(locks) + 1)
                pieces[place] = piece._replace(number=lock)
        roles = {piece.role for piece in pieces}
        if "box" not in roles:
            pieces = [piece for piece in pieces if piece.role != "target"]
        things = tuple(piece for piece in pieces if ROLES[piece.role].is_a_thing)
        fixtures = _joined(piece for piece in pieces if not ROLES[piece.role].is_a_thing)
        return cls(things, fixtures, spends_keys and "door" in roles)

    def of_role(self, *roles: str) -> list[Thing]:
        return [piece for piece in (*self.things, *self.fixtures) if piece.role in roles]

    def cells_of(self, *roles: str) -> list[Cell]:
        return [cell for piece in self.of_role(*roles) for cell in piece.cells]

    @property
    def rules(self) -> list[str]:
        return [one.rule for one in TABLE if self.of_role(*(role.name for role in one.roles))]

    @property
    def inventory(self) -> str:
        counts = Counter(thing.role for thing in self.things)
        for fixture in self.fixtures:
            counts[fixture.role] += len(fixture.cells)
        counted = ((counts[name], role.nouns) for name, role in ROLES.items() if counts[name] and role.nouns)
        return ", ".join(f"{count:,} {one if count == 1 else several}" for count, (one, several) in counted)

    @property
    def hashed(self) -> tuple:
        """What a level's identity is made of. A role that it does not use adds nothing."""
        things = tuple(_HashedThing(one.cells, one.role, one.number, one.needs, "") for one in self.things)
        portals = tuple(pair.cells for pair in self.of_role("portal"))
        targets = None if self.targets is None else sorted(self.targets)
        others = ((one.role, one.number, one.cells) for one in self.fixtures if one.role not in _HASHED_IN_PLACE)
        return things, self.spends_keys, self.arrows, portals, sorted(self.ice), self.boxes, targets, *others

    # As the rules of movement ask for them. Things go by their place in `things`.

    @functools.cached_property
    def pickups_at(self) -> dict[Cell, list[int]]:
        found: dict[Cell, list[int]] = {}
        for number, thing in enumerate(self.things):
            if thing.is_picked_up:
                found.setdefault(thing.cells[0], []).append(number)
        return found

    @functools.cached_property
    def door_at(self) -> dict[Cell, int]:
        doors = ((number, thing) for number, thing in enumerate(self.things) if thing.role == "door")
        return {cell: number for number, door in doors for cell in door.cells}

    @functools.cached_property
    def arrows(self) -> tuple[tuple[Cell, int], ...]:
        """Each with its direction."""
        return tuple(sorted((cell, alike.number) for alike in self.of_role("one-way") for cell in alike.cells))

    @functools.cached_property
    def arrow_at(self) -> dict[Cell, int]:
        return dict(self.arrows)

    @functools.cached_property
    def twin_of(self) -> dict[Cell, Cell]:
        return {one: other for pair in self.of_role("portal") for one, other in zip(pair.cells, pair.cells[::-1])}

    @functools.cached_property
    def ice(self) -> frozenset[Cell]:
        return frozenset(self.cells_of("ice"))

    @functools.cached_property
    def boxes(self) -> tuple[Cell, ...]:
        """Where they begin."""
        return tuple(self.cells_of("box", "block"))

    @functools.cached_property
    def targets(self) -> frozenset[Cell] | None:
        """None where boxes may end anywhere."""
        return frozenset(self.cells_of("target")) if self.of_role("box") else None

    @functools.cached_property
    def barred_to_boxes(self) -> frozenset[Cell]:
        return frozenset(self.cells_of(*(name for name, role in ROLES.items() if role.bars_boxes)))

    @functools.cached_property
    def required(self) -> list[int]:
        return [number for number, thing in enumerate(self.things) if thing.is_required]

    @functools.cached_property
    def coins(self) -> frozenset[int]:
        return frozenset(number for number, thing in enumerate(self.things) if thing.role == "coin")

    def check(self, cells: int, goals: frozenset[Cell]) -> None:
        """Refuse what is too large, and a cell whose rules would contradict each other."""
        check_size_of_a_level(cells)
        for count, most, what in (
            (len(self.things), MOST_THINGS, "dots, coins, keys and doors"),
            (len(self.boxes), MOST_BOXES, "boxes"),
            (len(self.required), MOST_DISTANCES // cells, "dots and coins on a map of this size"),
        ):
            if count > most:
                raise InputError(f"the level is past the limit of {most:,} {what}: it has {count:,}.")
        portals = self.cells_of("portal")
        others = {*self.cells_of(*ROLES.keys() - {"portal", "box", "block", "target"}), *goals}
        for clashing, what in (
            (_repeated(self.cells_of("door")), "two doors"),
            (_repeated(cell for cell, _ in set(self.arrows)), "two one-way rules"),
            (_repeated(self.boxes), "two boxes"),
            (_repeated(portals) or others.intersection(portals), "a portal and something else"),
            (self.barred_to_boxes.intersection(self.boxes), "a box on a door, a portal, ice or a one-way cell"),
        ):
            if clashing:
                raise InputError(
                    f"the cell {written(min(clashing))} holds {what}, for which there is no rule. Move one."
                )


def _joined(pieces: Iterable[Thing]) -> tuple[Thing, ...]:
    """Those of one role and number become one, unless they come in pairs."""
    pairs, alike = [], dict[tuple[str, int], list[Cell]]()
    for piece in pieces:
        if ROLES[piece.role].comes_in_pairs:
            pairs.append(Thing(tuple(sorted(piece.cells)), piece.role))
        else:
            alike.setdefault((piece.role, piece.number), []).extend(piece.cells)
    fixtures = sorted(pairs)
    for (role, number), cells in sorted(alike.items()):
        distinct = set(cells) if ROLES[role].covers else cells  # areas may overlap, but two boxes are a fault
        fixtures.append(Thing(tuple(sorted(distinct)), role, number))
    return tuple(fixtures)


def _repeated(cells: Iterable[Cell]) -> set[Cell]:
    return {cell for cell, count in Counter(cells).items() if count > 1}
