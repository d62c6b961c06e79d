"""A path through a level, as a reader sees it: what each move takes, opens and pushes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from solvers.formats.grid import Cell
from solvers.kinds.level.contents import Thing, written
from solvers.kinds.level.model import Level, Step
from solvers.kinds.mechanics import ROLES


class Moment(NamedTuple):
    """After one move."""

    action: str
    cell: Cell
    changed: tuple[int, ...]  # the things whose bit it set or cleared, and the doors that it first passed
    pushed: tuple[Cell, Cell] | None  # from and to
    words: str


def moments_of(level: Level, actions: Sequence[str]) -> Iterator[Moment]:
    """The first is the start."""
    contents, before, passed = level.contents, level.start, set[int]()
    yield Moment("", before.cell, tuple(sorted(before.taken)), None, "")
    for action, (state, _, trail) in zip(actions, level.walk(actions)):
        doors = {contents.door_at[cell] for cell in trail if cell in contents.door_at} - passed
        changed = sorted(doors if state.taken is before.taken else doors | (state.taken ^ before.taken))
        words = [_told(contents.things[number], is_cleared=number in before.taken) for number in changed]
        pushed = (trail[0], min(set(state.boxes) - set(before.boxes))) if state.boxes != before.boxes else None
        if pushed:
            words.append(f"pushes a box to {written(pushed[1])}")
        if trail[1:]:
            words.append(f"slides {len(trail)} cells")
        if state.cell != trail[-1]:
            words.append(f"takes the portal at {written(trail[-1])}")
        yield Moment(action, state.cell, tuple(changed), pushed, "; ".join(words))
        before = state
        passed |= doors


def _told(thing: Thing, is_cleared: bool) -> str:
    sets, clears = ROLES[thing.role].verbs
    return f"{clears if is_cleared else sets} {thing.title}"


def lines_of(start: Cell, steps: Sequence[Step]) -> list[np.ndarray]:
    """The cells that a walk passes. A portal ends one line, and begins the next."""
    lines = [[start]]
    for state, _, trail in steps:
        lines[-1].append(trail[-1])
        if state.cell != trail[-1]:
            lines.append([state.cell])
    return [np.array(line) for line in lines if line[1:]]
