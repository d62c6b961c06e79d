"""A level as text: what an outside solver gets. It reads back as the same level."""

import re

import numpy as np

from solvers.formats.grid import Cell
from solvers.formats.table import cells_where
from solvers.formats.text import Line
from solvers.kinds.level.contents import Contents, Thing
from solvers.kinds.level.model import Level
from solvers.kinds.maze.as_text import number_rows
from solvers.kinds.maze.model import FENCE_BELOW, FENCE_RIGHT, WATER, Terrain
from solvers.runtime.errors import InputError
from solvers.search.directions import NAMES

_HEAD = re.compile(r"level ([0-9]{1,4}) ([0-9]{1,4})\s*")
_FEATURES = {"water": WATER, "wall-right": FENCE_RIGHT, "wall-below": FENCE_BELOW}


def level_as_text(level: Level) -> str:
    terrain, contents = level.terrain, level.contents

    def line(words: str, *cells: Cell) -> str:
        return " ".join([words, *(f"{row} {column}" for row, column in cells)])

    lines = [f"level {terrain.rows} {terrain.columns}", number_rows(terrain), line("start", level.start.cell)]
    lines += (line("goal", cell) for cell in level.goals)
    for thing in contents.things:
        numbers = {"key": f" {thing.lock}", "door": f" {thing.lock} {thing.needs}"}.get(thing.role, "")
        lines.append(line(thing.role + numbers, *thing.cells))
    lines += ["spend"] if contents.spends_keys else []
    lines += (line(f"one-way {NAMES[move]}", cell) for cell, move in contents.arrows)
    lines += (line("portal", *pair) for pair in contents.portals)
    lines += (line("ice", cell) for cell in sorted(contents.ice))
    lines += (line("box" if level.has_targets else "block", cell) for cell in contents.boxes)
    lines += (line("target", cell) for cell in level.targets)
    for word, flag in _FEATURES.items():
        lines += (line(word, cell) for cell in cells_where(terrain.ground & flag))
    return "\n".join([*lines, ""])


def is_level_text(lines: list[Line]) -> bool:
    return bool(_HEAD.fullmatch(lines[0].text)) and any(line.text.startswith("start ") for line in lines)


def read_level_text(lines: list[Line]) -> Level:
    try:
        return _level([line.text.split() for line in lines if not line.is_empty])
    except InputError:
        raise
    except (ValueError, IndexError, KeyError):
        raise InputError("this level is damaged or cut off. Save it again.") from None


def _level(lines: list[list[str]]) -> Level:
    rows, columns = map(int, lines[0][1:])
    costs, features = np.array(lines[1 : 1 + rows], float).reshape(rows, columns), np.zeros((rows, columns), np.uint8)
    plain: dict[str, list[Cell]] = {word: [] for word in ("start", "goal", "ice", "box", "block", "target", "spend")}
    things, arrows, portals = [], [], []
    for word, *rest in lines[1 + rows :]:
        leading = {"key": 1, "door": 2, "one-way": 1}.get(word, 0)
        cells = tuple(zip(map(int, rest[leading::2]), map(int, rest[leading + 1 :: 2]), strict=True))
        if not all(0 <= row < rows and 0 <= column < columns for row, column in cells) or not (
            cells or word == "spend"
        ):
            raise ValueError
        if word in ("dot", "coin", "key", "door"):
            things.append(Thing(cells, word, *map(int, rest[:leading])))  # type: ignore[arg-type]
        elif word == "one-way":
            arrows.append((cells[0], NAMES[:4].index(rest[0])))
        elif word == "portal":
            portals.append((cells[0], cells[1]))
        elif word in _FEATURES:
            features[cells[0]] |= _FEATURES[word]
        else:
            plain[word] += cells or [(0, 0)]
    targets = frozenset(plain["target"]) if plain["box"] else None
    contents = Contents.of(
        things, bool(plain["spend"]), arrows, portals, plain["ice"], plain["box"] + plain["block"], targets
    )
    return Level.of(Terrain.of(costs, features), plain["start"][0], plain["goal"], contents, "level")
