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
    return f"the box at {written(boxes[stuck[0]])} can be pushed to no target" if len(stuck) else ""


def _out_of_reach(level: Level, reached: Array) -> str:
    """The first thing that the level needs, and that these cells lack."""
    for number, thing in enumerate(level.contents.things):
        if thing.is_required and number not in level.start.taken and not reached[thing.cells[0]]:
            return thing.title
    if level.goals and not any(reached[goal] for goal in level.goals):
        return f"the goal at {written(level.goals[0])}"
    return ""


def _of_the_doors(level: Level, distances: Distances) -> str:
    """Doors are opened for as long as their keys can be reached, as if no key were ever used up."""
    things, taken = level.contents.things, level.start.taken
    shut = [thing for number, thing in enumerate(things) if thing.role == "door" and number not in taken]
    keys = [(number, thing) for number, thing in enumerate(things) if thing.role == "key"]

    def reach(doors: list[Thing]) -> Array:
        return distances.reach(cell for door in doors for cell in door.cells)

    while True:
        reached = reach(shut)
        held = [key.lock for number, key in keys if number in taken or reached[key.cells[0]]]
        still_shut = [door for door in shut if held.count(door.lock) < door.needs]
        if len(still_shut) == len(shut):
            break
        shut = still_shut
    if not (lacking := _out_of_reach(level, reached)):
        return ""
    if walled_in := _out_of_reach(level, reach([])):
        return f"{walled_in} cannot be reached"

    # Open every lock that is not to blame. One that has no key comes last, as it is the likeliest cause.
    keyed = {key.lock for _, key in keys}
    for lock in sorted(dict.fromkeys(door.lock for door in shut), key=lambda lock: lock not in keyed):
        others = [door for door in shut if door.lock != lock]
        shut = others if _out_of_reach(level, reach(others)) else shut
    door = next((door for door in shut if _is_beside(door, reached)), shut[0])
    own = [key for _, key in keys if key.lock == door.lock]
    lost = [key for key in own if not reached[key.cells[0]]]
    if len(own) < door.needs:
        needs = f"needs {door.needs} keys, and the level has {len(own)}" if own else "has no key"
        return f"{door.title} {needs}, so {lacking} cannot be reached"
    beyond = reach([other for other in still_shut if other.lock != door.lock])
    if behind := next((key for key in lost if beyond[key.cells[0]]), None):
        return f"{behind.title} lies behind its own door, at {written(door.cells[0])}"
    return f"{lost[0].title} cannot be reached, so {door.title} stays shut"


def _is_beside(door: Thing, reached: Array) -> bool:
    return any(reached[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].any() for row, column in door.cells)
