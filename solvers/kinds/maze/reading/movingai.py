"""The Moving AI benchmarks' .map and .scen files."""

import functools
import re
from dataclasses import dataclass

import numpy as np

from solvers.formats.expectations import Expectation
from solvers.formats.grid import Cell, check_shape
from solvers.formats.symbols import shown
from solvers.formats.table import Table
from solvers.formats.text import Line
from solvers.kinds.maze.model import WATER, Terrain
from solvers.kinds.maze.reading.drafts import MazeDraft
from solvers.runtime.errors import InputError

_PASSABLE, _BLOCKED = ".GSW", "@OT"
_ROW = re.compile(r"\d+[\s,;]+(.+?)" + r"[\s,;]+(\d{1,9})" * 6 + r"[\s,;]+([^\s;]+?)[\s,;]*")


def _first_text(lines: list[Line]) -> str:
    return next((line.text.strip(" \t,;").lower() for line in lines if not line.is_empty), "")


def _from_map_header(lines: list[Line]) -> list[Line]:
    """The lines from `type octile` on; none if the file does not begin so, or with a title and then so."""
    is_header = [bool(re.fullmatch(r"type\s+octile", line.text.strip(" \t,;").lower())) for line in lines[:10]]
    return lines[is_header.index(True) :] if any(is_header) else []


def is_map(lines: list[Line]) -> bool:
    return bool(_from_map_header(lines))


def is_scenario(lines: list[Line]) -> bool:
    if not re.fullmatch(r"version[\s,;]+[\d.]+", _first_text(lines)):
        return False
    rows = [line for line in lines[:50] if not line.is_empty][1:]
    return not rows or any(re.match(r"\s*\d+[\s,;]+\S*[^\W\d]", line.text) for line in rows)  # else it is a title


def scenario_rows(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not line.is_empty and not line.text.lstrip().lower().startswith("version")]


def read_map(lines: list[Line]) -> MazeDraft:
    filled = [Line(line.number, line.text.strip().upper()) for line in _from_map_header(lines) if not line.is_empty]
    header = dict(re.findall(r"(HEIGHT|WIDTH)\s+(\d{1,9})\b", " ".join(line.text for line in filled[:3])))
    if len(header) < 2 or len(filled) < 4 or filled[3].text != "MAP":
        raise InputError("a Moving AI map begins with four lines: type octile, height H, width W and map.", 1)
    rows, columns, body = int(header["HEIGHT"]), int(header["WIDTH"]), filled[4:]
    check_shape(rows, columns)
    if len(body) != rows:
        raise InputError(
            f"the header says {rows} rows, but there are {len(body)}. Copy the whole map.", filled[-1].number
        )
    for line in body:
        if len(line.text) != columns:
            raise InputError(
                f"the header says {columns} columns, but this row has {len(line.text)}. Mend it.", line.number
            )
    table = Table.of_rows([line.text for line in body], [line.number for line in body])
    for symbol in (*table.numbers.tolist(), *table.words):
        if symbol not in (*_PASSABLE, *_BLOCKED):
            message = f"{shown(symbol)} has no meaning here. A Moving AI map holds only . G S W @ O and T."
            raise InputError(message, table.line_of(symbol))
    terrain = Terrain.of(~table.mask(*_BLOCKED), table.mask("W") * np.uint8(WATER))
    note = "Read as a Moving AI map: . G and S are passable, and W only from W."
    return MazeDraft(terrain, (note,), diagonal=True, how_to_mark="Give its scenario file")


@functools.lru_cache(maxsize=4)
def scaled(terrain: Terrain, shape: tuple[int, int]) -> Terrain:
    """A scenario's row may be for its map at another size."""
    if shape == (terrain.rows, terrain.columns):
        return terrain
    check_shape(*shape)
    cells = np.ix_(*(np.arange(length) * own // length for length, own in zip(shape, (terrain.rows, terrain.columns))))
    return Terrain.of(terrain.open[cells], terrain.ground[cells])


@dataclass(frozen=True)
class ScenarioRow:
    map_file: str
    shape: tuple[int, int]
    start: Cell
    goal: Cell
    expect: Expectation
    bucket: int


def read_scenario_row(line: Line) -> ScenarioRow:
    row = _ROW.fullmatch(line.text.strip()[:2000])
    if not row:
        raise InputError("a scenario's row is: bucket, map, width, height, start x and y, goal x and y, length.")
    width, height, start_x, start_y, goal_x, goal_y = map(int, row.groups()[1:7])
    expect = Expectation.of_scenario(row[8].replace(",", "."), (start_x, start_y) != (goal_x, goal_y))
    file, bucket = row[1].strip('"').replace("\\", "/"), int(re.split(r"\D", row[0])[0][:9])
    return ScenarioRow(file, (height, width), (start_y, start_x), (goal_y, goal_x), expect, bucket)
