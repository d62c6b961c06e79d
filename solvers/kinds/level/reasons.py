"""Why a level cannot be won, where that can be seen without a search."""

import numpy as np

from solvers.kinds.level.contents import Thing, written
from solvers.kinds.level.distances import Distances
from solvers.kinds.level.model import Level
from solvers.runtime.compiled import Array


def plain_reason(level: Level, distances: Distances) -> str:
    """Each is a proof. Nothing, if there is none."""
    return _of_the_boxes(level, distances) or _of_the_doors(level, distances)


def _of_the_boxes(level: Level, distances: Distances) -> str:
    if not level.has_targets:
        return ""
    boxes = level.start.boxes
    if len(boxes) > len(level.targets):
        return f"there are more boxes than targets, {len(boxes)} against {len(level.targets)}"
    stuck = np.flatnonzero(np.isinf(distances.pushes[distances.numbers(boxes)]))
    if len(stuck):
        return f"the box at {written(boxes[stuck[0]])} can be pushed to no target"
    return ""


def _out_of_reach(level: Level, reached: Array) -> str:
    """The first thing that the level needs, and that these cells lack."""
    for number, thing in enumerate(level.contents.things):
        if thing.is_required and number not in level.start.taken and not reached[thing.cells[0]]:
            return thing.title
    if level.goals and not any(reached[goal] for goal in level.goals):
        return f"the goal at {written(level.goals[0])}"
    return ""


def _of_the_doors(level: Level, distances: Distances) -> str:
    """What cannot be reached even with every door open that could ever be opened, and which door is to blame."""
    shut = _doors_that_stay_shut(level, distances)
    reached = _reach(distances, shut)
    lacking = _out_of_reach(level, reached)
    if not lacking:
        return ""
    if walled_in := _out_of_reach(level, _reach(distances, [])):
        return f"{walled_in} cannot be reached"

    to_blame = _doors_to_blame(level, distances, shut)
    door = next((door for door in to_blame if _is_beside(door, reached)), to_blame[0])
    keys = [key for key in _keys_of(level).values() if key.number == door.number]
    if len(keys) < door.needs:
        needs = f"needs {door.needs} keys, and the level has {len(keys)}" if keys else "has no key"
        return f"{door.title} {needs}, so {lacking} cannot be reached"
    lost = [key for key in keys if not reached[key.cells[0]]]
    return _of_the_lost_keys(distances, door, lost, shut)


def _keys_of(level: Level) -> dict[int, Thing]:
    """By their numbers among the level's things."""
    return {number: thing for number, thing in enumerate(level.contents.things) if thing.role == "key"}


def _reach(distances: Distances, shut: list[Thing]) -> Array:
    """The cells that can be reached while these doors are shut."""
    return distances.reach(cell for door in shut for cell in door.cells)


def _doors_that_stay_shut(level: Level, distances: Distances) -> list[Thing]:
    """Doors are opened for as long as their keys can be reached, as if no key were ever used up."""
    taken = level.start.taken
    keys = _keys_of(level)
    shut = [thing for number, thing in enumerate(level.contents.things) if thing.role == "door" and number not in taken]
    while True:
        reached = _reach(distances, shut)
        held = [key.number for number, key in keys.items() if number in taken or reached[key.cells[0]]]
        still_shut = [door for door in shut if held.count(door.number) < door.needs]
        if len(still_shut) == len(shut):
            return shut
        shut = still_shut


def _doors_to_blame(level: Level, distances: Distances, shut: list[Thing]) -> list[Thing]:
    """Open each lock in turn, and leave it open if the level still cannot be won. The rest are to blame."""
    locks_with_keys = {key.number for key in _keys_of(level).values()}
    locks = dict.fromkeys(door.number for door in shut)
    # A lock that has no key comes last, as it is the likeliest cause.
    for lock in sorted(locks, key=lambda lock: lock not in locks_with_keys):
        others = [door for door in shut if door.number != lock]
        if _out_of_reach(level, _reach(distances, others)):
            shut = others
    return shut


def _of_the_lost_keys(distances: Distances, door: Thing, lost: list[Thing], shut: list[Thing]) -> str:
    """Why a door stays shut although the level has enough keys for it."""
    reached_once_open = _reach(distances, [other for other in shut if other.number != door.number])
    for key in lost:
        if reached_once_open[key.cells[0]]:
            return f"{key.title} lies behind its own door, at {written(door.cells[0])}"
    return f"{lost[0].title} cannot be reached, so {door.title} stays shut"


def _is_beside(door: Thing, reached: Array) -> bool:
    return any(reached[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].any() for row, column in door.cells)
