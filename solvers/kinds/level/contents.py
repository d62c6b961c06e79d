"""What a level holds besides its ground, and the limits on that."""

import functools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from solvers.formats.grid import Cell, check_size_of_a_level
from solvers.runtime.errors import InputError

MOST_THINGS, MOST_BOXES = 1024, 64
MOST_DISTANCES = 1 << 25  # from each cell to each dot and coin


class Thing(NamedTuple):
    """Dots, coins and keys are taken. A door may cover several cells."""

    cells: tuple[Cell, ...]
    role: Literal["dot", "coin", "key", "door"]
    lock: int = 0  # a key fits the doors with its number
    needs: int = 1  # keys, for a door
    name: str = ""  # as the user's file has it

    @property
    def is_required(self) -> bool:
        return self.role in ("dot", "coin")

    @property
    def title(self) -> str:
        says_its_role = self.role in self.name.lower()
        what = self.name if says_its_role else f"{self.role} {self.name}".strip()
        return f"the {what} at {written(self.cells[0])}"


def written(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


@dataclass(frozen=True)
class Contents:
    things: tuple[Thing, ...] = ()  # those to take, in reading order, and then the doors
    spends_keys: bool = False
    arrows: tuple[tuple[Cell, int], ...] = ()  # each with its direction
    portals: tuple[tuple[Cell, Cell], ...] = ()
    ice: frozenset[Cell] = frozenset()
    boxes: tuple[Cell, ...] = ()  # where they begin
    targets: frozenset[Cell] | None = None  # None where boxes may end anywhere

    @classmethod
    def of(
        cls,
        things: Iterable[Thing],
        spends_keys: bool,
        arrows: Iterable[tuple[Cell, int]],
        portals: Iterable[tuple[Cell, Cell]],
        ice: Iterable[Cell],
        boxes: Iterable[Cell],
        targets: frozenset[Cell] | None,
    ) -> "Contents":
        """In one order, and with the locks numbered from 1, so that the same level always gets the same folder."""
        things, boxes = sorted(things, key=lambda thing: (thing.role == "door", thing.cells, thing.role)), sorted(boxes)
        locks = list(dict.fromkeys(thing.lock for thing in things if not thing.is_required))
        return cls(
            tuple(thing if thing.is_required else thing._replace(lock=1 + locks.index(thing.lock)) for thing in things),
            spends_keys and any(thing.role == "door" for thing in things),
            tuple(sorted(set(arrows))),
            tuple(sorted((min(pair), max(pair)) for pair in portals)),
            frozenset(ice),
            tuple(boxes),
            targets if boxes else None,
        )

    @functools.cached_property
    def pickups_at(self) -> dict[Cell, list[int]]:
        """Things go by their place in `things`."""
        found: dict[Cell, list[int]] = {}
        for number, thing in enumerate(self.things):
            if thing.role != "door":
                found.setdefault(thing.cells[0], []).append(number)
        return found

    @functools.cached_property
    def door_at(self) -> dict[Cell, int]:
        doors = ((number, thing) for number, thing in enumerate(self.things) if thing.role == "door")
        return {cell: number for number, door in doors for cell in door.cells}

    @functools.cached_property
    def arrow_at(self) -> dict[Cell, int]:
        return dict(self.arrows)

    @functools.cached_property
    def twin_of(self) -> dict[Cell, Cell]:
        return dict(self.portals) | {other: one for one, other in self.portals}

    @functools.cached_property
    def barred_to_boxes(self) -> frozenset[Cell]:
        return self.ice.union(self.door_at, self.arrow_at, self.twin_of)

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
        doors = [cell for thing in self.things if thing.role == "door" for cell in thing.cells]
        portals = [cell for pair in self.portals for cell in pair]
        others = {*doors, *self.ice, *self.arrow_at, *self.pickups_at, *goals}
        for clashing, what in (
            (_repeated(doors), "two doors"),
            (_repeated([cell for cell, _ in self.arrows]), "two one-way rules"),
            (_repeated(list(self.boxes)), "two boxes"),
            (_repeated(portals) or others.intersection(portals), "a portal and something else"),
            (self.barred_to_boxes.intersection(self.boxes), "a box on a door, a portal, ice or a one-way cell"),
        ):
            if clashing:
                raise InputError(
                    f"the cell {written(min(clashing))} holds {what}, for which there is no rule. Move one."
                )


def _repeated(cells: list[Cell]) -> set[Cell]:
    return {cell for cell, count in Counter(cells).items() if count > 1}
